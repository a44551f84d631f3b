//! Selects a duel action from battle AI rows.
//!
//! A row is a candidate if it applies to the current slot, its conditions are true, and its action
//! is available. Among the candidates with the highest priority, one is drawn by weight.

use std::cmp::Reverse;

use super::{Aim, BattleAi, Purpose, Row, RowAction, RowCategory};
use crate::rules::character::{FallbackAction, Personality};
use crate::rules::condition::{Condition, ConditionContext};
use crate::rules::data::{CombatMode, Skill};
use crate::rules::duel::DuelAction;
use crate::rules::status_effect::ExpiryEvent;
use crate::rules::version::RuleChange;
use crate::rules::{Battle, Combatant, RandomSource, SkillKind, SkillSelection, UnitId};

/// A row whose weight is less than the total weight divided by this is never drawn.
const MIN_WEIGHT_DIVISOR: u32 = 100;

/// The reason that a row can't be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejectionReason {
    /// Combat is `Auto`, which uses only the first available `Skill` row.
    AutoCombat,
    /// The row doesn't apply to the current slot of the cycle.
    NotDue,
    /// A condition in `when` is false.
    Conditions,
    /// The action is disabled, unusable or out of range, or would have no effect.
    Unavailable,
    /// Another row has a higher priority.
    Priority,
    /// The row has less than 1% of the total weight.
    Weight,
}

/// Selects the next action of one unit in a duel.
pub struct ActionSelector<'a> {
    /// The context in which the conditions of rows and phases are evaluated.
    pub context: ConditionContext<'a>,
    actor: Combatant<'a>,
    enemy: UnitId,
    /// An ally can be a skill's target only if all of these are true with it as `Target`.
    ally_filter: &'a [Condition],
}

impl<'a> ActionSelector<'a> {
    /// Creates a selector for action number `round`, from 1, of `unit` in a duel with `enemy`.
    pub fn new(battle: &'a Battle, unit: UnitId, enemy: UnitId, round: i32) -> Self {
        Self {
            context: ConditionContext::for_duel(battle, unit, enemy, round),
            actor: battle.get_combatant(unit),
            enemy,
            ally_filter: &[],
        }
    }

    /// The index of the character's first battle AI whose conditions are true.
    pub fn find_phase_index(&self) -> Option<usize> {
        self.actor.character.battle_ais.iter().position(|ai| self.context.evaluate_all(&ai.when))
    }

    /// The active battle AI and the next slot of its cycle. A change of phase resets the slot to 1.
    pub fn find_cycle_position(&self) -> Option<(&'a BattleAi, u32)> {
        let phase_index = self.find_phase_index()?;
        let cycle = self.actor.unit.ai_cycle;
        let slot = if cycle.phase == Some(phase_index) { cycle.slot } else { 1 };
        Some((&self.actor.character.battle_ais[phase_index], slot))
    }

    /// Selects a row of `category` and its action. Draws from `rng` only if there are several.
    pub(in crate::rules) fn select_action(
        &self,
        category: RowCategory,
        rng: &mut impl RandomSource,
    ) -> Option<(&'a Row, DuelAction)> {
        let mut candidates = self.list_candidate_rows(category, &mut |_, _| {});
        if candidates.len() <= 1 {
            return candidates.pop();
        }
        let weights: Vec<u32> = candidates.iter().map(|(row, _)| row.weight).collect();
        candidates.get(rng.choose_weighted(&weights)).copied()
    }

    /// The rows of `category` that can be drawn, each with its action. Calls `on_rejection` for
    /// each other row of `category`. A preview skips secret rows.
    pub fn list_candidate_rows(
        &self,
        category: RowCategory,
        on_rejection: &mut impl FnMut(&'a Row, RejectionReason),
    ) -> Vec<(&'a Row, DuelAction)> {
        let Some((ai, slot)) = self.find_cycle_position() else { return Vec::new() };
        let is_auto_combat = self.actor.data().rules.combat == CombatMode::Auto;
        let mut candidates = Vec::new();
        let is_hidden = |row: &Row| row.is_secret && self.actor.battle.is_preview();
        for row in ai.rows.iter().filter(|row| row.get_category() == category && !is_hidden(row)) {
            let result = if is_auto_combat {
                let is_skill_row =
                    category == RowCategory::Action && matches!(row.action, RowAction::Skill(_));
                if is_skill_row && candidates.is_empty() {
                    self.resolve_row_action(row).ok_or(RejectionReason::Unavailable)
                } else {
                    Err(RejectionReason::AutoCombat)
                }
            } else if ai.is_due(row, slot) {
                self.evaluate_row(row)
            } else {
                Err(RejectionReason::NotDue)
            };
            match result {
                Ok(action) => candidates.push((row, action)),
                Err(reason) => on_rejection(row, reason),
            }
        }
        if candidates.len() > 1 {
            filter_by_priority_and_weight(&mut candidates, on_rejection);
        }
        candidates
    }

    /// The action of a unit that has battle AI but no candidate row.
    pub(in crate::rules) fn select_fallback_action(&self) -> DuelAction {
        match self.actor.character.fallback_action {
            FallbackAction::Attack => self
                .resolve_skill_action(SkillSelection::Normal, Aim::Auto)
                .unwrap_or(DuelAction::Nothing),
            FallbackAction::Nothing => DuelAction::Nothing,
        }
    }

    /// The action of a unit without battle AI that is given no command. `opening_selection` is the
    /// skill that it started the duel with.
    pub(in crate::rules) fn select_default_action(
        &self,
        opening_selection: Option<SkillSelection>,
    ) -> DuelAction {
        if let Some(selection) = opening_selection {
            if let Some(action) = self.resolve_skill_action(selection, Aim::Auto) {
                return action;
            }
            // A unit that started the duel to put the enemy to sleep must not wake it.
            let is_debuff = self
                .actor
                .get_skill(selection)
                .is_some_and(|skill| skill.kind == SkillKind::Debuff);
            if is_debuff && self.would_damage_end_enemy_status() {
                return DuelAction::Nothing;
            }
        }
        match self.aim_at_enemy().select_default_attack(Some(self.get_enemy_distance())) {
            Some(selection) => DuelAction::UseSkill { selection, target: self.enemy },
            None => DuelAction::Nothing,
        }
    }

    /// The action that uses `selection` on the target that `aim` selects. Returns `None` if the
    /// skill is unusable, or no target is in range and would be affected.
    pub(in crate::rules) fn resolve_skill_action(
        &self,
        selection: SkillSelection,
        aim: Aim,
    ) -> Option<DuelAction> {
        let battle = self.actor.battle;
        let selection =
            self.aim_at_enemy().select_weapon(selection, Some(self.get_enemy_distance()));
        let skill = self.actor.get_usable_skill(selection)?;
        let is_valid_target = |&target: &UnitId| self.is_valid_target(skill, target);
        let target = match aim {
            Aim::Auto if skill.is_hostile() => Some(self.enemy).filter(is_valid_target),
            Aim::Foe => Some(self.enemy).filter(is_valid_target),
            Aim::Auto | Aim::Me => Some(self.actor.id).filter(is_valid_target),
            Aim::Friend | Aim::OtherFriend => battle
                .list_units_near(&[self.actor.unit.side], self.actor.unit.pos, skill.range.1)
                .into_iter()
                .filter(|&ally| ally != self.actor.id || aim == Aim::Friend)
                .filter(is_valid_target)
                .filter(|&ally| self.context.with_target(ally).evaluate_all(self.ally_filter))
                .min_by_key(|&ally| battle.get_unit(ally).hp),
        }?;
        Some(DuelAction::UseSkill { selection, target })
    }

    /// Whether the unit's personality lets it use `skill` on `target`. Only a `Plain` unit uses a
    /// skill that would be reflected or absorbed.
    pub(in crate::rules) fn accepts_reflection_risk(&self, skill: &Skill, target: UnitId) -> bool {
        self.actor.character.personality == Personality::Plain
            || !self.would_be_reflected_or_absorbed(skill, target)
    }

    /// Tests the conditions of `row`, and resolves its action.
    fn evaluate_row(&self, row: &'a Row) -> Result<DuelAction, RejectionReason> {
        let filters_allies = row.aim.selects_ally()
            && self.actor.battle.has_rule(RuleChange::RowsTestTheirTarget)
            && row.when.iter().any(|condition| condition.contains(Condition::refers_to_target));
        if !filters_allies {
            if !self.context.evaluate_all(&row.when) {
                return Err(RejectionReason::Conditions);
            }
            return self.resolve_row_action(row).ok_or(RejectionReason::Unavailable);
        }
        let filtering_selector = Self { ally_filter: &row.when, ..*self };
        match filtering_selector.resolve_row_action(row) {
            Some(action) => Ok(action),
            None if self.resolve_row_action(row).is_some() => Err(RejectionReason::Conditions),
            None => Err(RejectionReason::Unavailable),
        }
    }

    /// The action of `row`, or `None` if it is unavailable.
    fn resolve_row_action(&self, row: &Row) -> Option<DuelAction> {
        if self.actor.has_disabled_tag(row.tags) {
            return None;
        }
        match row.action {
            RowAction::Nothing => Some(DuelAction::Nothing),
            RowAction::Guard(percent) => Some(DuelAction::Guard(percent)),
            RowAction::Charge(percent) => Some(DuelAction::Charge(percent)),
            RowAction::Escape => Some(DuelAction::Escape),
            RowAction::Learned(purpose) => self.select_learned_skill(purpose, row.aim),
            RowAction::Attack
            | RowAction::Critical
            | RowAction::SureCritical
            | RowAction::Skill(_)
            | RowAction::Quick(_) => {
                self.resolve_skill_action(row.action.get_skill_selection()?, row.aim)
            }
        }
    }

    /// Whether `target` is active and in range of `skill`, and using the skill on it has a point.
    fn is_valid_target(&self, skill: &Skill, target: UnitId) -> bool {
        let battle = self.actor.battle;
        let actor_id = self.actor.id;
        let has_effect_on = |unit| {
            let recipient = battle.get_combatant(unit);
            if self.actor.character.has_battle_ai() {
                recipient.is_useful_target(skill)
            } else {
                recipient.is_affected_by(skill)
            }
        };
        (target == actor_id || skill.is_in_range(battle.get_distance(actor_id, target)))
            && battle.get_unit(target).is_active()
            && battle.has_line_of_fire(skill, self.actor.pos, battle.get_unit(target).pos)
            && self.accepts_reflection_risk(skill, target)
            && (skill.is_attack()
                || battle.iter_recipients(actor_id, skill, target).any(has_effect_on))
    }

    /// The action of the learned skill that best serves `purpose`. Ties go to the skill that was
    /// learned first.
    fn select_learned_skill(&self, purpose: Purpose, aim: Aim) -> Option<DuelAction> {
        let learned_skills = self.actor.character.iter_learned_skills();
        learned_skills
            .filter_map(|id| self.score_learned_skill(SkillSelection::Skill(id), purpose, aim))
            .min_by_key(|&(score, _)| Reverse(score))
            .map(|(_, action)| action)
    }

    /// The score of `selection` for `purpose`, where higher is better, and its action. Returns
    /// `None` if the skill is unavailable or doesn't serve `purpose`.
    fn score_learned_skill(
        &self,
        selection: SkillSelection,
        purpose: Purpose,
        aim: Aim,
    ) -> Option<(i64, DuelAction)> {
        let skill = self.actor.get_skill(selection)?;
        if skill.item.is_some() || !purpose.matches_skill(skill) {
            return None;
        }
        let action = self.resolve_skill_action(selection, aim)?;
        let DuelAction::UseSkill { target, .. } = action else { return None };
        let target = self.actor.battle.get_combatant(target);
        let score = match purpose {
            Purpose::Strongest | Purpose::Cheapest
                if self.would_be_reflected_or_absorbed(skill, target.id) =>
            {
                return None;
            }
            Purpose::Strongest => {
                self.actor.compute_attack_stats(selection, &target)?.compute_expected_damage()
            }
            Purpose::Cheapest => i64::from(-skill.sp_cost),
            Purpose::Healing => i64::from(self.actor.compute_healing(skill, &target)),
            Purpose::Debuff | Purpose::Buff => {
                let adds_new_status =
                    skill.inflicts.iter().any(|&(status, _)| !target.unit.has_status(status));
                i64::from(adds_new_status)
            }
        };
        Some((score, action))
    }

    fn aim_at_enemy(&self) -> Combatant<'a> {
        self.actor.aim_at(self.actor.battle.get_unit(self.enemy).pos)
    }

    fn get_enemy_distance(&self) -> u32 {
        self.actor.battle.get_distance(self.actor.id, self.enemy)
    }

    fn would_damage_end_enemy_status(&self) -> bool {
        let enemy = self.actor.battle.get_combatant(self.enemy);
        enemy
            .iter_status_effects()
            .any(|status| status.expiry_events.contains(&ExpiryEvent::Damaged))
    }

    fn would_be_reflected_or_absorbed(&self, skill: &Skill, target: UnitId) -> bool {
        let battle = self.actor.battle;
        battle.iter_recipients(self.actor.id, skill, target).any(|unit| {
            unit != self.actor.id && battle.get_combatant(unit).reflects_or_absorbs(skill)
        })
    }
}

/// Removes the `candidates` below the highest priority, then those with less than 1% of the
/// remaining weight. Calls `on_rejection` for each.
fn filter_by_priority_and_weight<'a>(
    candidates: &mut Vec<(&'a Row, DuelAction)>,
    on_rejection: &mut impl FnMut(&'a Row, RejectionReason),
) {
    let max_priority = candidates.iter().map(|(row, _)| row.priority).max();
    for (row, _) in candidates.extract_if(.., |(row, _)| Some(row.priority) != max_priority) {
        on_rejection(row, RejectionReason::Priority);
    }
    let total_weight: u32 = candidates.iter().map(|(row, _)| row.weight).sum();
    let is_negligible = |row: &Row| row.weight * MIN_WEIGHT_DIVISOR < total_weight;
    for (row, _) in candidates.extract_if(.., |(row, _)| is_negligible(row)) {
        on_rejection(row, RejectionReason::Weight);
    }
}

impl Purpose {
    /// Whether `skill` can serve this purpose.
    pub fn matches_skill(self, skill: &Skill) -> bool {
        match self {
            Self::Strongest | Self::Cheapest => skill.is_attack(),
            Self::Debuff => skill.is_hostile() && !skill.inflicts.is_empty(),
            Self::Buff => !skill.is_hostile() && !skill.inflicts.is_empty(),
            Self::Healing => {
                skill.kind == SkillKind::Heal || (!skill.is_hostile() && !skill.cures.is_empty())
            }
        }
    }
}
