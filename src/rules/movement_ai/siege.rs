//! Evaluates a rule that fires a siege weapon.

use super::candidates::Candidate;
use super::rule::CandidateKind;
use super::{Actor, MovementRule, RuleFailure, RuleOutcome, TargetRange};
use crate::rules::{RandomSource, SkillId, SkillSelection};

impl Actor<'_> {
    /// Selects a target that `weapon` can hit from a tile that the unit can reach, and that tile.
    pub(super) fn evaluate_siege_rule(
        &self,
        rule: &MovementRule,
        weapon: SkillId,
        rng: &mut impl RandomSource,
    ) -> Result<RuleOutcome, RuleFailure> {
        let battle = self.battle;
        let kind = rule.target.get_candidate_kind();
        if kind != CandidateKind::Enemy && kind != CandidateKind::Obstacle {
            return Err(RuleFailure::WrongTarget);
        }
        let skill = battle.get_combatant(self.id).get_usable_skill(SkillSelection::Skill(weapon));
        let mut tiles: Vec<_> = self.get_movement_range(rule.range).iter_tiles().collect();
        tiles.retain(|tile| battle.get_terrain(tile.pos).weapon == Some(weapon));
        tiles.sort_by_key(|tile| (tile.cost, tile.pos));
        let skill = skill.filter(|_| !tiles.is_empty()).ok_or(RuleFailure::NoUsableSkill)?;

        let find_origin = |candidate: &Candidate| {
            let target = candidate.get_unit()?;
            let mut origins = tiles.iter().map(|tile| tile.pos);
            origins.find(|&pos| battle.check_siege_attack(self.id, pos, weapon, target).is_ok())
        };
        let mut candidates = self.list_candidates_without_paths(
            rule,
            skill.get_distances(),
            self.profile.movement_points,
        );
        candidates.retain(|candidate| {
            (rule.range != TargetRange::Adjacent || self.pos.distance(candidate.pos) <= 1)
                && find_origin(candidate).is_some()
        });
        let selected = self.select_by_distance(rule, &candidates, rng);
        selected
            .and_then(|selected| {
                Some(RuleOutcome::create_direct(selected.target, find_origin(&selected)?))
            })
            .ok_or(RuleFailure::NoCandidate)
    }
}
