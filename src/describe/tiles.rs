//! Descriptions of the actions that are aimed at a tile, of pushes, and of terrain hazards.

use super::text::format_count;
use super::unit_name::format_unit_name;
use crate::rules::data::{Database, Skill, Terrain, Trap};
use crate::rules::{Battle, Collision, Knockback, TileAction, TileEffect};

pub fn get_tile_action_name(battle: &Battle, action: TileAction) -> &str {
    match action {
        TileAction::Skill(skill) | TileAction::Send { skill, .. } => {
            &battle.data().skills[skill].label.name
        }
        TileAction::Drop => "Drop",
        TileAction::Script(script) => {
            battle.level().scripts[script].get_command_name().unwrap_or_default()
        }
    }
}

/// The name of `action`, followed by that of the ally that it sends: `Send: Ilse`.
pub fn format_tile_action(battle: &Battle, action: TileAction) -> String {
    let name = get_tile_action_name(battle, action);
    match action.get_sent_ally() {
        Some(ally) => format!("{name}: {}", format_unit_name(battle, ally)),
        None => name.into(),
    }
}

/// Returns `None` if `skill` is not aimed at a tile.
pub(super) fn format_tile_effect(data: &Database, skill: &Skill) -> Option<String> {
    let get_name = |terrain| data.terrain[terrain].label.name.as_str();
    let names: Vec<_> = skill.target_terrain.iter().copied().map(get_name).collect();
    let tile = if names.is_empty() { "a free tile".into() } else { names.join(" or ") };
    Some(match skill.tile_effect.as_ref()? {
        TileEffect::Warp => format!("warps to {tile}"),
        TileEffect::Send => format!("sends an adjacent friend to {tile}"),
        TileEffect::Terrain(terrain) => format!("turns {tile} into {}", get_name(*terrain)),
        TileEffect::Summon(summon) => {
            let duration = summon.lifetime.map_or_default(|turn_count| {
                format!(" for {}", format_count(turn_count.into(), "turn"))
            });
            let limit = summon.max_count.map_or_default(|count| format!(", {count} at a time"));
            format!("summons {} on {tile}{duration}{limit}", summon.name)
        }
    })
}

pub fn get_knockback_verb(skill: &Skill) -> &'static str {
    if skill.knockback < 0 { "pulls" } else { "pushes" }
}

/// Describes the predicted `knockback` of `skill`: `Bandit is pushed 1 tile, hits Wall: 3 damage`.
pub fn format_knockback(battle: &Battle, skill: &Skill, knockback: Knockback) -> String {
    let Knockback { unit, destination, collision, is_lethal } = knockback;
    let victim = battle.get_combatant_at(unit, destination);
    let distance = victim.unit.pos.distance(destination);
    let terrain_name = &victim.terrain.label.name;
    let mut clauses = Vec::new();
    if distance > 0 {
        let verb = if skill.knockback < 0 { "pulled" } else { "pushed" };
        clauses.push(format!("is {verb} {}", format_count(distance.into(), "tile")));
    }
    if is_lethal {
        clauses.push(format!("falls in {terrain_name}"));
    }
    if let Some(Collision { pos, unit: other }) = collision {
        let damage = battle.data().rules.collision_damage;
        clauses.push(match other {
            Some(other) => {
                format!("hits {} ({damage} damage each)", format_unit_name(battle, other))
            }
            None => format!("hits {} ({damage} damage)", battle.get_terrain(pos).label.name),
        });
    }
    if let Some(trap) = victim.get_trap().filter(|_| distance > 0 && !is_lethal) {
        clauses.push(format!("springs {terrain_name} ({})", format_trap(battle.data(), trap)));
    }
    format!("{} {}", format_unit_name(battle, unit), clauses.join(" and "))
}

pub(super) fn list_terrain_hazards(data: &Database, terrain: &Terrain) -> Vec<String> {
    let lethality = terrain.is_lethal.then(|| "fells a walker pushed in".into());
    let trap = terrain.trap.as_ref().map(|trap| format!("trap: {}", format_trap(data, trap)));
    let weapon = terrain.weapon.map(|weapon| {
        let Skill { label, range: (min, max), .. } = &data.skills[weapon];
        format!("its occupant can fire {}, range {min}–{max}", label.name)
    });
    lethality.into_iter().chain(trap).chain(weapon).collect()
}

fn format_trap(data: &Database, trap: &Trap) -> String {
    let damage = (trap.damage > 0).then(|| format!("{} damage", trap.damage));
    let statuses = trap.statuses.iter().map(|&id| data.status_effects[id].label.name.clone());
    damage.into_iter().chain(statuses).collect::<Vec<_>>().join(", ")
}
