//! Detects victory and defeat.

use super::condition::{Condition, ConditionContext};
use super::stage::BattleStage;
use super::version::RuleChange;
use super::{Battle, EndCause, Event, EventSink, Outcome, Presence, SideId, Unit};

impl Battle {
    /// Why the battle ended. `None` unless it has been won or lost.
    pub fn get_end_cause(&self) -> Option<EndCause> {
        self.end_cause
    }

    /// Whether the outcome is decided. The battle ends once its `Victory` or `Defeat` scripts have run.
    pub fn is_decided(&self) -> bool {
        matches!(self.stage, BattleStage::Finished(_))
    }

    /// Whether the battle is won, and the level has a challenge whose conditions are all true.
    pub fn is_challenge_met(&self) -> bool {
        let Some(challenge) = &self.level.challenge else { return false };
        self.get_outcome() == Some(Outcome::Victory)
            && ConditionContext::for_victory(self).evaluate_all(&challenge.conditions)
    }

    /// Ends the battle if it is won or lost. Returns whether it did.
    pub(super) fn check_outcome(&mut self, emit: &mut impl EventSink) -> bool {
        self.update_conditional_units(emit);
        let result = self.find_outcome(|_| true).or_else(|| {
            let cause = EndCause::Unwinnable(self.check_winnable().err()?);
            self.has_rule(RuleChange::UnwinnableBattleIsLost).then_some((Outcome::Defeat, cause))
        });
        self.close_objective_latches();
        let Some((outcome, cause)) = result else { return false };
        self.end_battle(outcome, Some(cause), emit);
        true
    }

    /// Checks the objectives that contain `Survive`, before the first phase of a new turn starts.
    pub(super) fn check_survival_objectives(&mut self, emit: &mut impl EventSink) {
        let contains_survive = |objective: &Condition| {
            objective.contains(|condition| matches!(condition, Condition::Survive(_)))
        };
        if self.has_rule(RuleChange::SurviveIsTestedBeforeNextTurn)
            && self.level.victory.iter().chain(&self.level.defeat).any(contains_survive)
            && let Some((outcome, cause)) = self.find_outcome(contains_survive)
        {
            self.close_objective_latches();
            self.end_battle(outcome, Some(cause), emit);
        }
    }

    pub(super) fn end_battle(
        &mut self,
        outcome: Outcome,
        cause: Option<EndCause>,
        emit: &mut impl EventSink,
    ) {
        self.stage = BattleStage::Finished(outcome);
        self.end_cause = cause;
        if !self.queue_ending_scripts(outcome) {
            emit(Event::BattleEnded { outcome, cause });
        }
    }

    /// Checks, in order of precedence: the scripted outcome, the defeat objectives, an empty party
    /// and the victory objectives. Evaluates only the objectives that satisfy `filter`.
    fn find_outcome(&self, filter: impl Fn(&Condition) -> bool) -> Option<(Outcome, EndCause)> {
        if let Some(outcome) = self.scripted_outcome
            && (outcome == Outcome::Defeat || self.has_rule(RuleChange::ScriptedWinOverridesDefeat))
        {
            return Some((outcome, EndCause::Script));
        }

        let find_objective = |context: ConditionContext, objectives: &[Condition]| {
            let is_met = |objective| filter(objective) && context.evaluate_condition(objective);
            objectives.iter().position(is_met).map(EndCause::Objective)
        };
        if let Some(cause) = find_objective(ConditionContext::for_level(self), &self.level.defeat) {
            return Some((Outcome::Defeat, cause));
        }

        let victory_cause =
            find_objective(ConditionContext::for_victory(self), &self.level.victory)
                .or(self.scripted_outcome.map(|_| EndCause::Script));
        if self.get_roster(SideId::PARTY).is_empty() {
            let has_won_by_leaving = victory_cause.is_some() && self.has_withdrawn_party_unit();
            if !has_won_by_leaving {
                return Some((Outcome::Defeat, EndCause::NoPartyLeft));
            }
        }
        victory_cause.map(|cause| (Outcome::Victory, cause))
    }

    /// Whether a script has removed a party unit from the map. An expired summon doesn't count.
    fn has_withdrawn_party_unit(&self) -> bool {
        let is_expired = |unit: &Unit| {
            unit.lifetime == Some(0) && self.has_rule(RuleChange::ExpiredSummonsDoNotEscape)
        };
        self.units.rows().iter().any(|unit| {
            unit.side == SideId::PARTY && unit.presence == Presence::Withdrawn && !is_expired(unit)
        })
    }

    /// Records which latches in the objectives and the challenge are true, so that they stay true.
    fn close_objective_latches(&mut self) {
        let level = &self.level;
        let challenge_conditions =
            level.challenge.iter().flat_map(|challenge| &challenge.conditions);
        let victory_latches = ConditionContext::for_victory(self)
            .list_true_latches(level.victory.iter().chain(challenge_conditions));
        let defeat_latches = ConditionContext::for_level(self).list_true_latches(&level.defeat);
        self.latches.extend(victory_latches.into_iter().chain(defeat_latches));
    }
}
