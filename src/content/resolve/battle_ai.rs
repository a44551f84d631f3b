//! Resolves a character's `battle_ai` and `phases`.

use super::Resolver;
use super::condition::Context;
use super::lint::{check_row_fields, check_row_weights};
use crate::content::field::List;
use crate::content::file::{CharacterFile, PhaseFile, RowActionFile, RowFile, Text};
use crate::content::limits::{self, CHANCE_RANGE, PERCENT_RANGE};
use crate::content::source::Span;
use crate::rules::Tags;
use crate::rules::battle_ai::{BattleAi, Row, RowAction};
use crate::rules::condition::Condition;
use crate::rules::data::CombatMode;

const DEFAULT_PRIORITY: i32 = 1;
const DEFAULT_WEIGHT: u32 = 100;

impl Resolver<'_> {
    /// Returns the `phases` of `file`, followed by its `battle_ai` if that has any rows.
    pub(super) fn resolve_battle_ais(&mut self, file: &CharacterFile) -> Vec<BattleAi> {
        self.check_list_length(&file.phases, limits::MAX_AI_PHASES, "a character", "phases");
        let mut battle_ais = Vec::new();
        for (index, (phase, span)) in file.phases.items().take(limits::MAX_AI_PHASES).enumerate() {
            battle_ais.push(self.resolve_ai_phase(phase, span, index));
        }
        let rows = self.resolve_rows(&file.battle_ai);
        if !rows.is_empty() {
            battle_ais.push(BattleAi { name: String::new(), when: Vec::new(), rows });
        }
        // Row indices are unique across all phases of a character.
        for (index, row) in (0..).zip(battle_ais.iter_mut().flat_map(|ai| &mut ai.rows)) {
            row.index = index;
        }
        battle_ais
    }

    fn resolve_ai_phase(&mut self, file: &PhaseFile, span: Span, index: usize) -> BattleAi {
        self.require_field(&file.battle_ai, "battle_ai", span);
        let name = self.resolve_name(&file.name, &format!("phase {}", index + 1));
        let when = self.resolve_conditions(&file.when, Context::Duel);
        if let Some(when_span) = file.when.span
            && when.iter().any(|condition| condition.contains(depends_on_ai_phase))
        {
            self.diagnostics.add_error(
                when_span,
                "a phase's `when` can't use `CanBeHurt` or `WouldNotFellMe`, because they depend \
                 on the current phase",
            );
        }
        BattleAi { name, when, rows: self.resolve_rows(&file.battle_ai) }
    }

    fn resolve_rows(&mut self, list: &List<RowFile>) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut weight_spans = Vec::new();
        for (file, span) in self.take_items(list, "rows") {
            if let Some(row) = self.resolve_row(file, span) {
                rows.push(row);
                weight_spans.push(file.weight.span.unwrap_or(span));
            }
        }
        if self.data.rules.combat == CombatMode::Manual {
            check_row_weights(&rows, &weight_spans, self.diagnostics);
        }
        rows
    }

    /// Resolves a row with an `index` of 0, which the caller replaces.
    fn resolve_row(&mut self, file: &RowFile, span: Span) -> Option<Row> {
        let priority = self.resolve_number(&file.priority, "priority", limits::MODIFIER_RANGE);
        let weight = self.resolve_unsigned(&file.weight, "weight", limits::WEIGHT_RANGE);
        let slot = self.resolve_unsigned(&file.slot, "slot", limits::AI_SLOT_RANGE);
        let when = self.resolve_conditions(&file.when, Context::Duel);
        let tags = self.resolve_action_tags(&file.tags);
        let text = self.resolve_text(&file.text);
        let (action_file, _) = self.require_field(&file.action, "action", span)?;
        let action = self.resolve_row_action(action_file)?;
        let is_counter = file.counter.is_true();
        if let Some((true, continuous_span)) = file.continuous.get()
            && (is_counter || matches!(action, RowAction::Quick(_)))
        {
            let message = "`continuous` can't be `true` for a `counter` or a quick skill";
            self.diagnostics.add_error(continuous_span, message);
        }
        let counter_tag = if is_counter { Tags::COUNTER } else { Tags::NONE };
        let row = Row {
            index: 0,
            action,
            aim: file.aim.value.unwrap_or_default(),
            priority: priority.unwrap_or(DEFAULT_PRIORITY),
            weight: weight.unwrap_or(DEFAULT_WEIGHT),
            when,
            slot: slot.unwrap_or(0),
            is_continuous: file.continuous.is_true(),
            is_counter,
            tags: tags | action.get_tags() | counter_tag,
            is_estimated: file.estimate.value.unwrap_or(true),
            text,
            is_secret: file.secret.is_true(),
        };
        check_row_fields(file, &row, self.diagnostics);
        Some(row)
    }

    fn resolve_row_action(&mut self, file: &RowActionFile) -> Option<RowAction> {
        match file {
            RowActionFile::Attack => Some(RowAction::Attack),
            RowActionFile::Critical => Some(RowAction::Critical),
            RowActionFile::SureCritical => Some(RowAction::SureCritical),
            RowActionFile::Nothing => Some(RowAction::Nothing),
            RowActionFile::Skill(id) => {
                self.skills.look_up_field(id, self.diagnostics).map(RowAction::Skill)
            }
            RowActionFile::Quick(id) => {
                self.skills.look_up_field(id, self.diagnostics).map(RowAction::Quick)
            }
            RowActionFile::Item(id) => self.resolve_item_action(id),
            RowActionFile::Learned(purpose) => Some(RowAction::Learned(*purpose)),
            RowActionFile::Guard(percent) => {
                self.resolve_number(percent, "Guard", CHANCE_RANGE).map(RowAction::Guard)
            }
            RowActionFile::Charge(percent) => {
                self.resolve_number(percent, "Charge", PERCENT_RANGE).map(RowAction::Charge)
            }
            RowActionFile::Escape => Some(RowAction::Escape),
        }
    }

    /// Converts `Item(id)` to an action that uses the item's effect skill.
    fn resolve_item_action(&mut self, field: &Text) -> Option<RowAction> {
        let (id, span) = field.get()?;
        let item = self.items.look_up((id, span), self.diagnostics)?;
        let Some(effect) = self.data.items[item].effect else {
            self.diagnostics.add_error(span, format!("`{id}` has no `effect` to use"));
            return None;
        };
        let is_quick = self.data.skills[effect].is_quick;
        Some(if is_quick { RowAction::Quick(effect) } else { RowAction::Skill(effect) })
    }
}

/// Whether evaluating `condition` itself needs a damage estimate, which selects a battle AI
/// phase. In a phase's `when`, such a condition would recurse without end.
fn depends_on_ai_phase(condition: &Condition) -> bool {
    match condition {
        Condition::CanBeHurt | Condition::WouldNotFellMe => true,
        Condition::HasActed
        | Condition::WasAttacked
        | Condition::GroupSeesFoe
        | Condition::GroupAttacked
        | Condition::FoeWithin(_)
        | Condition::Turn(_)
        | Condition::Round(_)
        | Condition::Actions(_)
        | Condition::Distance(_)
        | Condition::Var(..)
        | Condition::Equals(..)
        | Condition::Difficulty(_)
        | Condition::Level(..)
        | Condition::Range(..)
        | Condition::State(..)
        | Condition::Stat(..)
        | Condition::Percent(..)
        | Condition::Class(..)
        | Condition::Equipped(..)
        | Condition::Carries(..)
        | Condition::Tag(..)
        | Condition::Is(..)
        | Condition::Near(..)
        | Condition::Clone(..)
        | Condition::UnitVar(..)
        | Condition::Count(..)
        | Condition::Terrain(..)
        | Condition::All(_)
        | Condition::Any(_)
        | Condition::Not(_)
        | Condition::Latch(..)
        | Condition::Rout
        | Condition::LeaderFallen
        | Condition::Fallen(_)
        | Condition::AnyFallen(_)
        | Condition::Reaches(..)
        | Condition::Seize(_)
        | Condition::Survive(_)
        | Condition::Worded(..) => false,
    }
}
