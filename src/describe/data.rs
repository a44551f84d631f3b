//! Descriptions of terrain, skills and status effects.

use super::condition::format_condition;
use super::labels::{get_ability_name, get_stat_name};
use super::text::{PROPERTY_SEPARATOR, capitalize, format_count};
use super::tiles::{format_tile_effect, get_knockback_verb, list_terrain_hazards};
use crate::rules::character::CharacterChange;
use crate::rules::data::{Database, Skill, Terrain};
use crate::rules::status_effect::{Aura, AuraTarget, ExpiryEvent, StatusEffect};
use crate::rules::{Battle, Defences, SkillKind, Stats, Tags};

/// Terrain that costs at least this much is described as passable only by flying.
const FLIERS_ONLY_COST: u32 = 99;
/// A `move_on` of at least this much limits no unit.
const MAX_MOVE_ON_POINTS: u32 = 99;

/// Formats the non-zero `modifiers` of visible stats with `suffix`, as in `Atk +2` or `Def -50%`.
pub(super) fn iter_stat_modifiers(
    data: &Database,
    modifiers: Stats,
    suffix: &str,
) -> impl Iterator<Item = String> {
    data.iter_stat_ids()
        .filter(move |&stat| modifiers[stat] != 0 && data.is_stat_visible(stat))
        .map(move |stat| format!("{} {:+}{suffix}", get_stat_name(data, stat), modifiers[stat]))
}

fn format_hp_per_turn(change: i32) -> Option<String> {
    (change != 0).then(|| format!("{change:+} HP a turn"))
}

/// Formats the name, the movement cost and the effects of `terrain`.
pub fn format_terrain(data: &Database, terrain: &Terrain) -> String {
    let cost = if terrain.is_impassable {
        "impassable".into()
    } else if terrain.cost >= FLIERS_ONLY_COST {
        "fliers only".into()
    } else {
        format!("cost {}", terrain.cost)
    };
    let mut properties = vec![terrain.label.name.clone(), cost];
    for &(tag, cost) in &terrain.tag_costs {
        let name = &data.movement_tags[tag.ilog2() as usize];
        properties.push(if cost >= FLIERS_ONLY_COST {
            format!("closed to {name}")
        } else {
            format!("{name} {cost}")
        });
    }
    if terrain.blocks_sight && data.rules.has_line_of_sight {
        properties.push("blocks sight".into());
    }
    properties.extend(iter_stat_modifiers(data, terrain.bonus, ""));
    properties.extend(format_hp_per_turn(terrain.hp_per_turn));
    properties.extend(list_terrain_hazards(data, terrain));
    properties.join(PROPERTY_SEPARATOR)
}

/// Formats the properties of `skill` that don't depend on its user.
pub fn format_skill(data: &Database, skill: &Skill) -> String {
    let mut properties = Vec::from_iter(format_power(data, skill));
    if skill.is_hostile() {
        properties.push(format!("{}% hit", skill.accuracy));
    }
    properties.push(match skill.range {
        (0, 0) => "on itself".into(),
        (min, max) if min == max => format!("range {min}"),
        (min, max) => format!("range {min}–{max}"),
    });
    if skill.arcs {
        properties.push("arcs over walls".into());
    }
    properties.extend(skill.style.map(|style| data.styles[style].clone()));
    properties.extend(skill.element.map(|element| data.elements[element].clone()));
    if skill.area_radius > 0 {
        properties.push(format!("area {}", skill.area_radius));
    }
    if skill.drain_percent > 0 {
        properties.push(format!("drains {}%", skill.drain_percent));
    }
    if skill.knockback != 0 {
        properties.push(format!("{} {}", get_knockback_verb(skill), skill.knockback.abs()));
    }
    properties.extend(list_secondary_effects(data, skill));
    properties.extend(format_tile_effect(data, skill));
    properties.extend(skill.cooldown.map(|turn_count| format!("{turn_count}-turn cooldown")));
    if skill.is_quick {
        properties.push("quick".into());
    }
    properties.extend(skill.is_map_only.then(|| "no duel".into()));
    properties.extend(skill.is_covert.then(|| "raises no alarm".into()));
    properties.join(PROPERTY_SEPARATOR)
}

/// Formats the damage or the healing of `skill`. Returns `None` for a buff or a debuff.
fn format_power(data: &Database, skill: &Skill) -> Option<String> {
    let has_formula = skill.formula.is_some();
    let heal_verb = if skill.revives { "Revives and heals" } else { "Heals" };
    let power = match skill.kind {
        SkillKind::Buff | SkillKind::Debuff => return None,
        SkillKind::Heal if has_formula => format!("{heal_verb} {}", format_formula(data, skill)),
        SkillKind::Heal => format!("{heal_verb} Mag{:+}", skill.power),
        SkillKind::Magic | SkillKind::Physical if has_formula => {
            format!("Damage {}", format_formula(data, skill))
        }
        SkillKind::Magic => format!("Mag{:+}", skill.power),
        SkillKind::Physical => format!("Atk{:+}", skill.power),
    };
    Some(power)
}

/// Lists the status effects that `skill` inflicts or cures, and what it restores or grants.
fn list_secondary_effects(data: &Database, skill: &Skill) -> Vec<String> {
    let get_status_name = |status| data.status_effects[status].label.name.as_str();
    let mut effects = Vec::new();
    for &(status, percent) in &skill.inflicts {
        let name = get_status_name(status);
        effects.push(if percent >= 100 { name.into() } else { format!("{percent}% {name}") });
    }
    if !skill.cures.is_empty() {
        let names: Vec<_> = skill.cures.iter().map(|&status| get_status_name(status)).collect();
        effects.push(format!("cures {}", names.join(", ")));
    }
    for &(stat, amount) in skill.restores.iter().filter(|&&(stat, _)| data.is_stat_visible(stat)) {
        effects.push(format!("{} {amount:+}", get_stat_name(data, stat)));
    }
    if skill.refreshes {
        effects.push("grants another turn".into());
    }
    let visible_changes = skill.grants.iter().copied().filter(|&change| match change {
        CharacterChange::Stat(stat, _) | CharacterChange::StatForBattle(stat, _) => {
            data.is_stat_visible(stat)
        }
        _ => true,
    });
    effects.extend(visible_changes.map(|change| format_character_change(data, change)));
    effects.extend(skill.steals.then(|| "steals an item".into()));
    effects
}

/// Formats the formula of `skill`: `me.atk * 2 - foe.def` becomes `Atk × 2 - foe's Def`.
fn format_formula(data: &Database, skill: &Skill) -> String {
    let is_operand_char =
        |character: char| character.is_alphanumeric() || matches!(character, '.' | '_');
    let characters: Vec<char> = skill.formula_text.replace('*', "×").chars().collect();
    characters
        .chunk_by(|&left, &right| is_operand_char(left) == is_operand_char(right))
        .map(|token| format_formula_token(data, skill, &String::from_iter(token)))
        .collect()
}

/// Replaces `power` by its value and a stat reference by its name. Other tokens are unchanged.
fn format_formula_token(data: &Database, skill: &Skill, token: &str) -> String {
    let Some((unit, field)) = token.split_once('.') else {
        return if token == "power" { skill.power.to_string() } else { token.into() };
    };
    let owner = match unit {
        "foe" | "target" if skill.is_hostile() => "foe's ",
        "foe" | "target" => "its target's ",
        _ => "",
    };
    let (qualifier, stat_id) = match field.strip_prefix("max_") {
        Some(stat_id) => ("full ", stat_id),
        None => ("", field),
    };
    let stat = data.stats.iter().find(|stat| stat.label.id == stat_id);
    let name = stat.map_or(stat_id, |stat| &stat.label.name);
    format!("{owner}{qualifier}{name}")
}

/// Lists the elemental damage rates and absorption, and each resistance. Omits neutral values.
pub fn list_defences(data: &Database, defences: &Defences) -> Vec<String> {
    let mut properties = Vec::new();
    let is_absorbed =
        |element| defences.absorption.get(element).is_some_and(|&percent| percent > 0);
    let damage_rates = defences.damage_taken.iter();
    for (&element, percent) in damage_rates.filter(|&(id, &rate)| rate != 100 && !is_absorbed(id)) {
        properties.push(format!("takes {percent}% from {}", data.elements[element]));
    }
    for (&element, percent) in defences.absorption.iter().filter(|&(id, _)| is_absorbed(id)) {
        properties.push(format!("absorbs {percent}% of {}", data.elements[element]));
    }
    match defences.per_turn_resistance {
        None | Some(0) => {}
        Some(100..) => properties.push("takes no damage over time".into()),
        Some(percent) => properties.push(format!("takes {}% of damage over time", 100 - percent)),
    }
    for (&status, &percent) in &defences.status_resistance {
        let name = &data.status_effects[status].label.name;
        properties.push(match percent {
            ..0 => format!("prone to {name}"),
            0 => continue,
            1..100 => format!("resists {name} by {percent}%"),
            100.. => format!("never {name}"),
        });
    }
    if let Some(tile_count @ 1..) = defences.knockback_resistance {
        properties.push(format!("resists {} of a push", format_count(tile_count as u64, "tile")));
    }
    properties.extend(defences.discipline.filter(|&percent| percent != 0).map(|percent| {
        match percent {
            ..0 => "its orders are easy to tamper with".into(),
            0..100 => format!("resists tampering with its orders by {percent}%"),
            100.. => "its orders can't be tampered with".into(),
        }
    }));
    properties
}

/// Formats the properties of `status` and its conditions, but not its duration.
pub fn format_status_effect(battle: &Battle, status: &StatusEffect) -> String {
    let mut properties = list_status_modifiers(battle.data(), status);
    for condition in &status.active_conditions {
        properties.push(format!("while {}", format_condition(battle, condition)));
    }
    for condition in status.expiry_conditions.iter() {
        properties.push(format!("until {}", format_condition(battle, condition)));
    }
    capitalize(&properties.join(PROPERTY_SEPARATOR))
}

/// Lists the properties of `status` where there is no battle to describe its conditions with.
pub fn list_status_properties(data: &Database, status: &StatusEffect) -> Vec<String> {
    let mut properties = list_status_modifiers(data, status);
    if status.is_conditional() {
        let description = &status.label.description;
        let summary = if description.is_empty() { "only at times" } else { description };
        properties.push(summary.into());
    }
    properties
}

/// Lists the effects of `status` on its unit, and the events that remove it.
fn list_status_modifiers(data: &Database, status: &StatusEffect) -> Vec<String> {
    let mut properties: Vec<_> = iter_stat_modifiers(data, status.bonus, "").collect();
    properties.extend(iter_stat_modifiers(data, status.percent, "%"));
    properties.extend(format_hp_per_turn(status.hp_per_turn));
    properties.extend(status.forged_controller.map(|_| "follows forged orders".into()));
    properties.extend(status.suspends_rule.then(|| "one of its orders is switched off".into()));
    properties.extend(status.isolates.then(|| "cut off from its group's signal".into()));
    if status.is_invincible {
        properties.push("can't be harmed".into());
    }
    properties.extend(list_positional_properties(data, status));
    if status.damage_reduction > 0 {
        properties.push(format!("takes {}% less damage", status.damage_reduction));
    }
    match status.move_on_points {
        0 => {}
        MAX_MOVE_ON_POINTS.. => properties.push("moves on after acting".into()),
        points => properties.push(format!("moves on up to {points} after acting")),
    }
    for kind in &status.reflects {
        properties.push(format!("reflects {kind:?}").to_lowercase());
    }
    properties.extend(list_defences(data, &status.defences));
    for (index, tag) in data.tags.iter().take(Tags::MAX_COUNT).enumerate() {
        if status.disables.intersects(Tags::from_index(index)) {
            let is_verb = matches!(tag.as_str(), "act" | "move");
            properties.push(if is_verb { format!("can't {tag}") } else { format!("no {tag}") });
        }
    }
    for event in &status.expiry_events {
        properties.push(match event {
            ExpiryEvent::Damaged => "ends when hurt".into(),
            ExpiryEvent::DuelEnds => "ends with the duel".into(),
        });
    }
    properties
}

/// Lists the effects of `status` that involve the units around its bearer.
fn list_positional_properties(data: &Database, status: &StatusEffect) -> Vec<String> {
    let flags = [
        (status.is_untargetable, "can't be targeted"),
        (status.is_unseen, "unseen unless a foe is adjacent"),
        (status.ignores_zones, "slips past foes"),
    ];
    let mut properties: Vec<_> =
        flags.into_iter().filter(|&(is_set, _)| is_set).map(|(_, text)| text.into()).collect();
    if status.contact_damage > 0 {
        properties.push(format!("{} damage to foes on contact", status.contact_damage));
    }
    if let Some(aura) = &status.aura {
        let targets = match aura.target {
            AuraTarget::Friends => "friends",
            AuraTarget::Foes => "foes",
            AuraTarget::Everyone => "everyone",
        };
        let radius = format_count(aura.radius.into(), "tile");
        properties.push(format!("{} to {targets} within {radius}", format_aura(data, aura)));
    }
    properties
}

/// Formats the effect of `aura` on each unit that it applies to.
pub fn format_aura(data: &Database, aura: &Aura) -> String {
    let mut effects: Vec<_> = iter_stat_modifiers(data, aura.bonus, "").collect();
    effects.extend(format_hp_per_turn(aura.hp_per_turn));
    effects.join(", ")
}

/// Formats a lasting change to a character, such as `Atk +2 for good`.
pub fn format_character_change(data: &Database, change: CharacterChange) -> String {
    match change {
        CharacterChange::Stat(stat, amount) => {
            format!("{} {amount:+} for good", get_stat_name(data, stat))
        }
        CharacterChange::StatForBattle(stat, amount) => {
            format!("{} {amount:+} for this battle", get_stat_name(data, stat))
        }
        CharacterChange::Experience(amount) => format!("{amount} experience"),
        CharacterChange::Class(class) | CharacterChange::Reclass(class) => {
            format!("becomes a {}", data.classes[class].label.name)
        }
        CharacterChange::Subclass(class) => {
            format!("also trains as a {}", data.classes[class].label.name)
        }
        CharacterChange::RaiseMaxLevel(level_count) => format!("highest level {level_count:+}"),
        CharacterChange::Learn(ability) => format!("teaches {}", get_ability_name(data, ability)),
    }
}
