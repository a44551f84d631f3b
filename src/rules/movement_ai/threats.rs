//! A rule's `avoid` field: staying out of the reach of dangerous enemies.

use super::{Action, Actor, MovementRule, TargetRange};
use crate::rules::Pos;
use crate::rules::movement::{Goal, MovementProfile, PathCache, ReachableTile};

/// The tiles that an enemy could attack next turn, ignoring terrain and units.
struct Threat {
    enemy_pos: Pos,
    /// The enemy's movement points plus its longest attack range.
    radius: u32,
}

impl Threat {
    /// The number of steps from `pos` to a tile outside the threat, which is 0 if `pos` is one.
    fn get_exposure(&self, pos: Pos) -> u32 {
        (self.radius + 1).saturating_sub(pos.distance(self.enemy_pos))
    }
}

impl MovementRule {
    /// Whether the rule attacks only from tiles that are not threatened.
    pub(super) fn is_cautious_attack(&self) -> bool {
        !self.avoid.is_empty() && self.range == TargetRange::Reach && self.action == Action::Attack
    }
}

impl Actor<'_> {
    /// The reachable tiles of `goal` that no enemy matching `rule.avoid` could attack next turn.
    pub(super) fn list_unthreatened_tiles(
        &self,
        rule: &MovementRule,
        goal: Goal,
    ) -> Vec<ReachableTile> {
        let threats = self.list_threats(rule);
        let mut tiles = self.get_movement_range(rule.range).list_goal_tiles(self.battle, goal);
        tiles.retain(|tile| threats.iter().all(|threat| threat.get_exposure(tile.pos) == 0));
        tiles
    }

    /// The destination of an `Approach` that has threats: the reachable tile with the lowest
    /// exposure, then the lowest terrain damage, then the lowest remaining path cost to `goal`.
    ///
    /// Returns `None` for other actions, or if no reachable tile is threatened.
    pub(super) fn find_cautious_tile(
        &self,
        rule: &MovementRule,
        goal: Goal,
        path_cache: &mut PathCache,
    ) -> Option<Pos> {
        let threats = self.list_threats(rule);
        if threats.is_empty() || rule.action != Action::Approach {
            return None;
        }
        let get_exposure =
            |pos| threats.iter().map(|threat| threat.get_exposure(pos)).max().unwrap_or(0);
        let tiles = self.list_remaining_costs(rule, goal, path_cache);
        if tiles.iter().all(|(tile, _)| get_exposure(tile.pos) == 0) {
            return None;
        }
        let sort_keys = tiles.iter().map(|&(tile, remaining_cost)| {
            let terrain_damage = self.get_terrain_damage(tile.pos);
            (get_exposure(tile.pos), terrain_damage, remaining_cost, tile.cost, tile.pos)
        });
        sort_keys.min().map(|(.., pos)| pos)
    }

    /// The threats of the enemies that match `rule.avoid` and may cover a reachable tile.
    fn list_threats(&self, rule: &MovementRule) -> Vec<Threat> {
        if rule.avoid.is_empty() {
            return Vec::new();
        }
        let battle = self.battle;
        let find_threat = |enemy| {
            let attack_distances = battle.get_combatant(enemy).compute_all_attack_distances();
            let movement_points = MovementProfile::for_unit(battle, enemy).movement_points;
            let radius = movement_points + attack_distances.max_distance();
            let enemy_pos = battle.get_unit(enemy).pos;
            let is_near = self.pos.distance(enemy_pos) <= radius + self.profile.movement_points;
            (is_near && self.can_see(enemy) && self.evaluate_against(enemy, &rule.avoid))
                .then_some(Threat { enemy_pos, radius })
        };
        battle.iter_enemies(self.get_side()).filter_map(find_threat).collect()
    }
}
