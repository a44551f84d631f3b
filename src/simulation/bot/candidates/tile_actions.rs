//! The candidate turns that aim at a tile.

use super::{CandidateCollector, INTERACTION_BONUS};
use crate::rules::{Command, Pos, SideId, TileAction, TileEffect};
use crate::simulation::bot::HP;
use crate::simulation::bot::action_value::ActionValue;

/// More than an attack that deals little damage, and less than a kill.
const SUMMON_VALUE: i64 = 20 * HP;
/// A bot summons only if an enemy is within this distance, since a summon may expire.
const MAX_SUMMON_ENEMY_DISTANCE: u32 = 8;

impl CandidateCollector<'_> {
    pub(super) fn add_tile_actions(&mut self) {
        let battle = self.battle;
        for action in battle.list_tile_actions(self.actor.id) {
            if battle.check_tile_action_usable(self.actor.id, action).is_err() {
                continue;
            }
            match action {
                TileAction::Skill(skill) => match battle.data().skills[skill].tile_effect {
                    Some(TileEffect::Summon(_)) => self.add_summon(action),
                    Some(TileEffect::Warp) => self.add_warps(skill),
                    Some(TileEffect::Terrain(terrain)) => self.add_terrain_changes(skill, terrain),
                    Some(TileEffect::Send) | None => {}
                },
                TileAction::Script(_) => self.add_tile_command(action),
                TileAction::Drop => self.add_drops(),
                TileAction::Send { .. } => {}
            }
        }
    }

    /// Adds `action` from the actor's own tile, aimed at the tile nearest to the nearest enemy.
    fn add_summon(&mut self, action: TileAction) {
        let (battle, unit, origin) = (self.battle, self.actor.id, self.actor.pos);
        let enemy_sides = &battle.level().sides[SideId::PARTY].enemies;
        let enemies = battle.list_units_near(enemy_sides, origin, MAX_SUMMON_ENEMY_DISTANCE);
        let enemy_tiles = enemies.into_iter().map(|enemy| battle.get_unit(enemy).pos);
        let Some(enemy_pos) = enemy_tiles.min_by_key(|pos| pos.distance(origin)) else { return };
        let tiles = battle.list_tile_targets(unit, action).into_iter();
        if let Some(pos) = tiles.min_by_key(|pos| pos.distance(enemy_pos)) {
            let value = ActionValue { immediate_score: SUMMON_VALUE, ..ActionValue::default() };
            self.add_turn(origin, Command::UseOnTile { unit, action, pos }, value);
        }
    }

    /// Adds `action` from the first reachable tile that has a target, if it makes progress there.
    fn add_tile_command(&mut self, action: TileAction) {
        let TileAction::Script(script) = action else { return };
        let unit = self.actor.id;
        let find_target = |&origin: &Pos| {
            Some((origin, *self.battle.list_tile_targets_from(unit, origin, action).first()?))
        };
        let Some((destination, pos)) = self.movement_range.positions().iter().find_map(find_target)
        else {
            return;
        };
        let command = Command::UseOnTile { unit, action, pos };
        if self.makes_progress(destination, script, command) {
            let value =
                ActionValue { long_term_score: INTERACTION_BONUS, ..ActionValue::default() };
            self.add_turn(destination, command, value);
        }
    }
}
