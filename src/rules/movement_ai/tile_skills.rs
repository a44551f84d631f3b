//! Evaluates a rule that aims a skill or a named command at a tile.
//!
//! The rule's target is a reference point: the unit aims at the valid tile that is nearest to it.
//! No path to it is required, since such an action can cross or change terrain.

use std::collections::BTreeMap;

use super::candidates::Candidate;
use super::{
    Actor, INFINITE_COST, MovementRule, RuleFailure, RuleOutcome, SelectedTarget, TargetRange,
};
use crate::rules::{DistanceSet, Pos, RandomSource, TileAction, TileEffect, UnitId};

/// Ranks the tiles that a unit can act from: the terrain damage, the path cost, and the tile.
type OriginKey = (i32, u32, Pos);

/// One action of a rule, with the tiles that the unit can aim it at in this turn.
struct TileOption {
    action: TileAction,
    /// The unit that `action` teleports.
    warped_unit: Option<UnitId>,
    /// Maps each valid tile to the best tile to aim at it from.
    origins: BTreeMap<Pos, OriginKey>,
}

impl Actor<'_> {
    /// Selects the tile that `rule` aims at, and the tile where the move ends.
    pub(super) fn evaluate_tile_rule(
        &self,
        rule: &MovementRule,
        rng: &mut impl RandomSource,
    ) -> Result<RuleOutcome, RuleFailure> {
        let battle = self.battle;
        let mut actions = match rule.action.get_skill() {
            Some(skill) => battle.list_skill_actions(self.id, skill, self.profile.movement_points),
            None => battle.list_named_tile_commands(&rule.command),
        };
        actions.retain(|&action| battle.check_tile_action_usable(self.id, action).is_ok());
        let distances = actions.iter().map(|&action| battle.get_tile_action_distances(action));
        let max_distance = distances.map(DistanceSet::max_distance).max();
        let max_distance = max_distance.ok_or(RuleFailure::NoUsableSkill)?;
        let options: Vec<_> =
            actions.into_iter().map(|action| self.create_tile_option(rule, action)).collect();

        let max_move_distance = match rule.range {
            TargetRange::Map => INFINITE_COST,
            // A unit may be 1 tile farther away than the tile that is aimed at.
            TargetRange::Reach => self.profile.movement_points + 1,
            TargetRange::Adjacent | TargetRange::InPlace => 1,
        };
        let distances = DistanceSet::from_range(0, max_distance);
        let mut candidates = self.list_candidates_without_paths(rule, distances, max_move_distance);
        candidates.retain(|candidate| self.is_reference_in_range(rule, candidate, &options));
        let reference =
            self.select_by_distance(rule, &candidates, rng).ok_or(RuleFailure::NoCandidate)?.pos;

        let find_best_tile = |option: &TileOption| {
            let tiles =
                option.origins.iter().map(|(&pos, &origin)| (pos.distance(reference), origin, pos));
            let key = tiles.min()?;
            let is_closer = |unit| key.0 < battle.get_unit(unit).pos.distance(reference);
            option.warped_unit.is_none_or(is_closer).then_some((key, option.action))
        };
        let best = options.iter().filter_map(find_best_tile).min_by_key(|&(key, _)| key);
        let ((_, (.., destination), pos), action) = best.ok_or(RuleFailure::NoTile)?;
        let outcome = RuleOutcome::create_direct(SelectedTarget::Tile(pos), destination);
        Ok(RuleOutcome { tile_action: Some(action), ..outcome })
    }

    /// No warp ends on a trap that the unit knows of, and its own also respects its leash.
    fn create_tile_option(&self, rule: &MovementRule, action: TileAction) -> TileOption {
        let battle = self.battle;
        let is_warp = action.get_skill().is_some_and(|skill| {
            matches!(battle.data().skills[skill].tile_effect, Some(TileEffect::Warp))
        });
        let warped_unit = action.get_sent_ally().or(is_warp.then_some(self.id));
        let leash = self.leash.filter(|_| is_warp);
        let distances = battle.get_tile_action_distances(action);
        let mut origins = BTreeMap::new();
        for tile in self.get_movement_range(rule.range).iter_tiles() {
            let key = (self.get_terrain_damage(tile.pos), tile.cost, tile.pos);
            distances.for_each_around(tile.pos, |pos| {
                if origins.get(&pos).is_none_or(|best_key| key < *best_key)
                    && leash.is_none_or(|(post, radius)| pos.distance(post) <= radius)
                    && battle.check_tile_target(self.id, tile.pos, action, pos).is_ok()
                    && warped_unit
                        .is_none_or(|unit| battle.find_known_trap(unit, pos, self.id).is_none())
                {
                    origins.insert(pos, key);
                }
            });
        }
        TileOption { action, warped_unit, origins }
    }

    /// Outside the range `Map`, a tile must be a valid target, and a unit must be on or next to one.
    fn is_reference_in_range(
        &self,
        rule: &MovementRule,
        candidate: &Candidate,
        options: &[TileOption],
    ) -> bool {
        let is_valid = |pos: &Pos| options.iter().any(|option| option.origins.contains_key(pos));
        let is_covered = || {
            is_valid(&candidate.pos)
                || (candidate.get_unit().is_some()
                    && candidate.pos.neighbours().iter().any(is_valid))
        };
        match rule.range {
            TargetRange::Map => true,
            TargetRange::Reach | TargetRange::InPlace => is_covered(),
            TargetRange::Adjacent => self.pos.distance(candidate.pos) <= 1 && is_covered(),
        }
    }
}
