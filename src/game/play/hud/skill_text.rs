//! The lists, icons and short descriptions of skills that the HUD's menus and cards share.

use crate::describe;
use crate::game::assets::SpriteCell;
use crate::rules::data::{Database, Skill};
use crate::rules::{ActionReport, AttackStats, Combatant, SkillSelection, StatId};

/// Returns the normal attack, the off-hand attacks, and each learned skill once.
pub(super) fn list_skill_selections(combatant: &Combatant) -> Vec<SkillSelection> {
    let character = combatant.character;
    let mut selections = Vec::new();
    if character.attack.is_some() {
        selections.push(SkillSelection::Normal);
    }
    selections.extend((1..character.weapons.len() as u8).map(SkillSelection::OffHand));
    for selection in character.iter_learned_skills().map(SkillSelection::Skill) {
        if !selections.contains(&selection) {
            selections.push(selection);
        }
    }
    selections
}

pub(super) fn get_action_icon(data: &Database, action: &ActionReport) -> SpriteCell {
    match action.skill {
        Some(skill) => SpriteCell::for_skill(data, &data.skills[skill]),
        None => SpriteCell::for_action(action.kind),
    }
}

/// Formats the costs, the remaining uses and the cooldown. The result is empty for a free skill.
pub(super) fn format_cost(combatant: &Combatant, selection: SkillSelection) -> String {
    let SkillSelection::Skill(id) = selection else {
        return format_durability(combatant, selection);
    };
    let data = combatant.data();
    let skill = &data.skills[id];

    let mut parts = Vec::new();
    if skill.sp_cost > 0 && data.is_stat_visible(StatId::SP) {
        parts.push(format!("{} SP", skill.sp_cost));
    }
    for &(stat, cost) in &skill.costs {
        if cost > 0 && data.is_stat_visible(stat) {
            parts.push(format!("{cost} {}", describe::get_stat_name(data, stat)));
        }
    }
    if let Some(use_count) = combatant.get_remaining_uses(id) {
        parts.push(format!("{use_count} left"));
    }
    if let Some(ready_turn) = combatant.get_ready_turn(id) {
        parts.push(format!("ready on turn {ready_turn}"));
    }
    parts.join(", ")
}

/// Formats the attacks left in the weapon of `selection`. The result is empty if it never breaks.
fn format_durability(combatant: &Combatant, selection: SkillSelection) -> String {
    let remaining = combatant.character.get_weapon(selection).and_then(|weapon| {
        combatant.data().items[weapon.item].get_remaining_durability(weapon.item)
    });
    remaining.map_or_default(|count| format!("{count} left"))
}

/// Formats the minimum and the maximum damage of a hit. A negative value is absorbed healing.
pub(super) fn format_damage((min, max): (i32, i32)) -> String {
    let format_range = |min: i32, max: i32| {
        if min == max { min.to_string() } else { format!("{min}–{max}") }
    };
    if min >= 0 {
        format!("{} damage", format_range(min, max))
    } else if max <= 0 {
        format!("absorbed: heals {}", format_range(-max, -min))
    } else {
        format!("up to {max} damage, or absorbed")
    }
}

/// Lists the damage if `skill` deals any, the hit chance, and the critical chance if it isn't 0.
/// `damage_range` holds the minimum and the maximum.
pub(super) fn list_attack_stats(
    skill: &Skill,
    stats: AttackStats,
    damage_range: (i32, i32),
) -> Vec<String> {
    let mut parts = Vec::new();
    if skill.is_attack() {
        parts.push(format_damage(damage_range));
    }
    parts.push(format!("{}% hit", stats.hit_chance));
    if stats.critical_chance > 0 {
        parts.push(format!("{}% crit", stats.critical_chance));
    }
    parts
}

/// Lists the status effects that `skill` inflicts, each with its chance against `target` if that isn't
/// 100%.
pub(super) fn list_inflicted_statuses(skill: &Skill, target: &Combatant) -> Vec<String> {
    let descriptions = skill.inflicts.iter().map(|&(status, base_chance)| {
        let name = &target.data().status_effects[status].label.name;
        match target.compute_status_chance(status, base_chance) {
            100 => name.clone(),
            chance => format!("{chance}% {name}"),
        }
    });
    descriptions.collect()
}
