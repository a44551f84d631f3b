//! Resolves a rule's post, and the next waypoint of its patrol route.

use super::{MovementRule, Post, SelectedTarget, Target};
use crate::rules::{Battle, Pos, RegionId, UnitId};

impl MovementRule {
    /// The post of `unit` under this rule, and its position. Returns `None` if the post is `unit`
    /// itself, or a unit that is not on the map.
    pub fn find_post(&self, battle: &Battle, unit: UnitId) -> Option<(SelectedTarget, Pos)> {
        let create_tile_post = |pos| (SelectedTarget::Tile(pos), pos);
        let create_unit_post = |other| (SelectedTarget::Unit(other), battle.get_unit(other).pos);
        match self.post {
            Post::Start => Some(create_tile_post(battle.get_unit(unit).home_pos)),
            Post::Place(region) => {
                let unit_pos = battle.get_unit(unit).pos;
                let tiles = battle.level.regions[region].tiles.iter().copied();
                tiles.min_by_key(|pos| pos.distance(unit_pos)).map(create_tile_post)
            }
            Post::Leader => battle
                .iter_leaders()
                .find(|&leader| {
                    leader != unit && battle.are_allies(unit, leader) && battle.is_on_roster(leader)
                })
                .map(create_unit_post),
            Post::Unit(other) => {
                let is_valid = other != unit && battle.get_unit(other).is_active();
                is_valid.then(|| create_unit_post(other))
            }
        }
    }

    /// The position of `unit`'s post and the maximum distance from it. Returns `None` if the rule
    /// has no `within`, or the unit has no post.
    #[inline]
    pub fn find_leash(&self, battle: &Battle, unit: UnitId) -> Option<(Pos, u32)> {
        let radius = self.within?;
        let (_, post_pos) = self.find_post(battle, unit)?;
        Some((post_pos, radius))
    }

    /// The next region of `route` that `unit` has not reached, and its index. A unit has reached a
    /// region if it is in it, or adjacent to it while all its tiles are occupied.
    pub fn find_waypoint(&self, battle: &Battle, unit: UnitId) -> Option<(usize, RegionId)> {
        let unit = battle.get_unit(unit);
        let is_reached = |region: RegionId| {
            let region = &battle.level.regions[region];
            let is_full = || region.tiles.iter().all(|&pos| battle.get_unit_at(pos).is_some());
            let distance = region.distance(unit.pos);
            distance == 0 || (distance == 1 && is_full())
        };
        let waypoints = self.route.iter().copied().enumerate().cycle();
        waypoints
            .skip(unit.waypoint_index as usize)
            .take(self.route.len())
            .find(|&(_, region)| !is_reached(region))
    }
}

impl Battle {
    /// Advances the `waypoint_index` of `unit` past the regions that it has reached, by its first
    /// `Patrol` rule.
    pub(in crate::rules) fn update_waypoint(&mut self, unit: UnitId) {
        let rules = self.get_movement_rules(unit);
        if let Some(rule) = rules.iter().find(|rule| rule.target == Target::Patrol)
            && let Some((index, _)) = rule.find_waypoint(self, unit)
        {
            self.units[unit].waypoint_index = index as u32;
        }
    }
}
