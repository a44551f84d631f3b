//! Explains why a rule disregards an enemy that is on the map.

use crate::rules::movement_ai::{Action, MovementRule};
use crate::rules::{Battle, UnitId};

/// Returns a parenthesis on the nearest enemy of `unit`, if it is unseen, untargetable or behind
/// terrain that blocks sight. Otherwise, or if `rule` doesn't target enemies, the result is empty.
pub(super) fn describe_exclusions(battle: &Battle, unit: UnitId, rule: &MovementRule) -> String {
    let actor = battle.get_unit(unit);
    let enemies = battle.iter_enemies(actor.side).filter(|_| rule.target.is_enemy());
    let Some(enemy) = enemies.min_by_key(|&enemy| battle.get_distance(unit, enemy)) else {
        return String::new();
    };
    let reason = if battle.is_concealed_from(enemy, actor.side) {
        "is unseen"
    } else if rule.action != Action::Retreat && battle.is_untargetable_by(enemy, unit) {
        "is untargetable"
    } else if !battle.has_line_of_sight(actor.pos, battle.get_unit(enemy).pos) {
        "is out of its line of sight"
    } else {
        return String::new();
    };
    format!(" ({} {reason})", battle.format_unit_id(enemy))
}
