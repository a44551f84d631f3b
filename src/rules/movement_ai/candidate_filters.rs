//! Tests whether a rule's action, range and `only` list accept a candidate.

use super::candidates::Candidate;
use super::rule::CandidateKind;
use super::{Action, Actor, Assist, MovementRule, RuleFailure, Target, TargetRange};
use crate::rules::data::Skill;
use crate::rules::movement::Goal;
use crate::rules::{DistanceSet, SkillSelection};

impl Actor<'_> {
    /// Whether the action of `rule` applies to its kind of target.
    pub(super) fn accepts_target(&self, rule: &MovementRule) -> bool {
        let kind = rule.target.get_candidate_kind();
        match rule.action {
            Action::Approach | Action::Advance | Action::Command => true,
            Action::Retreat => kind == CandidateKind::Enemy,
            Action::Assist(Assist::Drop) => kind != CandidateKind::Obstacle,
            Action::Attack => kind == CandidateKind::Enemy || kind == CandidateKind::Obstacle,
            Action::Use(skill) if self.battle.data().skills[skill].is_hostile() => {
                kind == CandidateKind::Enemy
            }
            Action::Heal(_) | Action::Use(_) | Action::Assist(_) => kind == CandidateKind::Ally,
            Action::Switch => rule.target == Target::Me,
        }
    }

    /// The skill that `rule` uses on the map, or `Ok(None)` if its action has none.
    pub(super) fn get_rule_skill(
        &self,
        rule: &MovementRule,
    ) -> Result<Option<&Skill>, RuleFailure> {
        let usable_skill = match rule.action {
            Action::Approach
            | Action::Advance
            | Action::Retreat
            | Action::Attack
            | Action::Command => {
                return Ok(None);
            }
            Action::Assist(assist) => return self.check_assist(assist).map(|()| None),
            Action::Switch => {
                let reserve = self.battle.select_substitute(self.id);
                return reserve.map(|_| None).ok_or(RuleFailure::NoReserve);
            }
            Action::Heal(id) => self.battle.get_combatant(self.id).get_usable_heal(id),
            Action::Use(id) => {
                let actor = self.battle.get_combatant(self.id);
                let is_allowed =
                    !actor.data().skills[id].is_attack() && actor.character.knows_skill(id);
                actor.get_usable_skill(SkillSelection::Skill(id)).filter(|_| is_allowed)
            }
        };
        usable_skill.map(Some).ok_or(RuleFailure::NoUsableSkill)
    }

    pub(super) fn is_in_range(&self, rule: &MovementRule, candidate: &Candidate) -> bool {
        let is_move_only = rule.action.is_move_only();
        let is_on_goal_tile = || candidate.goal.contains(self.battle, self.pos);
        match rule.range {
            TargetRange::Map => true,
            TargetRange::Reach if is_move_only && let Some(unit) = candidate.get_unit() => {
                let range = self.get_movement_range(rule.range);
                // A move ends in an enemy's zone of control before it gets to the enemy's tile.
                if self.profile.is_stopped_by_zones && self.battle.are_enemies(self.id, unit) {
                    let zone = Goal::Around(candidate.pos, DistanceSet::ADJACENT);
                    return range.intersects_goal(self.battle, zone);
                }
                range.can_enter(candidate.pos)
            }
            // The first two tests often make it unnecessary to compute the movement range.
            TargetRange::Reach => {
                is_on_goal_tile()
                    || (candidate.goal.estimate_min_cost(self.pos) <= self.profile.movement_points
                        && self
                            .get_movement_range(rule.range)
                            .intersects_goal(self.battle, candidate.goal))
            }
            TargetRange::Adjacent => {
                self.pos.distance(candidate.pos) <= 1 && (is_move_only || is_on_goal_tile())
            }
            TargetRange::InPlace => is_on_goal_tile(),
        }
    }

    /// Whether `candidate` satisfies `rule.only`, and `skill` would have an effect on it. A tile
    /// always passes.
    pub(super) fn passes_filters(
        &self,
        rule: &MovementRule,
        skill: Option<&Skill>,
        candidate: &Candidate,
    ) -> bool {
        let Some(unit) = candidate.get_unit() else { return true };
        self.can_select(rule, unit)
            && (rule.only.is_empty() || self.evaluate_against(unit, &rule.only))
            && skill.is_none_or(|skill| self.battle.get_combatant(unit).is_useful_target(skill))
    }
}
