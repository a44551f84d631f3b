//! Describes what keeps a unit from using a battle AI row.

use super::labels::get_stat_name;
use crate::rules::battle_ai::{Row, RowAction};
use crate::rules::{Combatant, SkillSelection};

/// Formats the reason that `user` can't use `row` against any opponent: a state, a cost, a cooldown
/// or a spent item. Returns `None` if it can.
pub(super) fn format_unavailability(user: &Combatant, row: &Row) -> Option<String> {
    if user.has_disabled_tag(row.tags) {
        return Some("a state prevents it".into());
    }
    let RowAction::Learned(purpose) = row.action else {
        return format_skill_unavailability(user, row.action.get_skill_selection()?);
    };
    let skills = &user.battle.data().skills;
    let reasons: Option<Vec<_>> = user
        .character
        .iter_learned_skills()
        .filter(|&skill| skills[skill].item.is_none() && purpose.matches_skill(&skills[skill]))
        .map(|skill| format_skill_unavailability(user, SkillSelection::Skill(skill)))
        .collect();
    Some(reasons?.into_iter().next().unwrap_or_else(|| "it knows no such skill".into()))
}

/// Formats the distances at which `user` can use `row` on an opponent: `at range 1`. Returns `None`
/// if the row has no fixed hostile skill.
pub(super) fn format_row_range(user: &Combatant, row: &Row) -> Option<String> {
    let selection = row.action.get_skill_selection()?;
    // A second weapon can replace the normal attack, with another range.
    let has_spare_weapon = selection.is_normal_attack() && user.character.weapons.len() > 1;
    let skill =
        user.get_skill(selection).filter(|skill| skill.is_hostile() && !has_spare_weapon)?;
    Some(match skill.range {
        (min, max) if min == max => format!("at range {min}"),
        (min, max) => format!("at range {min} to {max}"),
    })
}

/// Formats the reason that `user` can't use `selection`, which it knows. Returns `None` if it can.
pub(super) fn format_skill_unavailability(
    user: &Combatant,
    selection: SkillSelection,
) -> Option<String> {
    if user.get_usable_skill(user.select_weapon(selection, None)).is_some() {
        return None;
    }
    let Some(skill) = user.get_skill(selection) else { return Some("it has no attack".into()) };
    Some(match user.find_insufficient_pool(skill) {
        _ if user.is_disabled(selection) => "a state prevents it".into(),
        Some(stat) => format!("not enough {}", get_stat_name(user.battle.data(), stat)),
        None if let SkillSelection::Skill(id) = selection
            && let Some(ready_turn) = user.get_ready_turn(id)
            && user.get_remaining_uses(id) != Some(0) =>
        {
            format!("ready on turn {ready_turn}")
        }
        None if skill.item.is_some() => "none left".into(),
        None => "no uses left".into(),
    })
}
