//! Resolves conditions, and verifies that each is valid in its context.

use super::Resolver;
use crate::content::field::{Identifier, List, Spanned, SpannedField};
use crate::content::file::{ConditionFile, Text, UnitSelectorField};
use crate::content::limits::{self, COUNT_RANGE, DISTANCE_RANGE};
use crate::content::source::Span;
use crate::rules::condition::{Comparison, Condition};
use crate::rules::{Id, LatchId, StatId, Value};

/// The values that are available where a condition is evaluated. Each variant includes the values
/// of the variants before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Context {
    /// No unit, as in `victory` and `defeat`.
    Level,
    /// `Me`, as in a movement rule's `when`.
    Unit,
    /// `Target` and `Foe`, as in `only` or an event between two units.
    UnitPair,
    /// `Round`, in battle AI.
    Duel,
}

impl Resolver<'_> {
    /// Resolves a top-level list, and enforces [`limits::MAX_CONDITIONS`].
    pub(super) fn resolve_conditions(
        &mut self,
        list: &List<ConditionFile>,
        context: Context,
    ) -> Vec<Condition> {
        let conditions = self.resolve_operands(list, context);
        let max_count = limits::MAX_CONDITIONS;
        if let Some(span) = list.span
            && count_conditions(&conditions) > max_count
        {
            let message =
                format!("a list may have at most {max_count} conditions, counting nested ones");
            self.diagnostics.add_error(span, message);
        }
        conditions
    }

    /// Reports an error and returns `None` if `actual` lacks the values of `required`. `syntax` is
    /// the text that needs them.
    pub(super) fn require_context(
        &mut self,
        required: Context,
        actual: Context,
        span: Span,
        syntax: &str,
    ) -> Option<()> {
        let valid_uses = match required {
            Context::Level => return Some(()),
            _ if actual >= required => return Some(()),
            Context::Unit => "movement rules, battle AI, `appears`, and events about a unit",
            Context::UnitPair => "battle AI, `only`, and events between two units",
            Context::Duel => "battle AI",
        };
        self.diagnostics.add_error(span, format!("`{syntax}` can be used only in {valid_uses}"));
        None
    }

    /// Wraps `condition` in a latch with a new id.
    pub(super) fn create_latch(&mut self, condition: Condition) -> Condition {
        self.latch_count += 1;
        Condition::Latch(LatchId::new(self.latch_count), Box::new(condition))
    }

    fn resolve_operands(&mut self, list: &List<ConditionFile>, context: Context) -> Vec<Condition> {
        list.items().filter_map(|item| self.resolve_condition(item, context)).collect()
    }

    /// Each arm resolves all its arguments before it applies `?` to any, so that one run reports
    /// an error in each.
    fn resolve_condition(
        &mut self,
        (file, span): Spanned<ConditionFile>,
        context: Context,
    ) -> Option<Condition> {
        Some(match file {
            ConditionFile::HasActed => {
                self.require_context(Context::Unit, context, span, "HasActed")?;
                Condition::HasActed
            }
            ConditionFile::WasAttacked => {
                self.require_context(Context::Unit, context, span, "WasAttacked")?;
                Condition::WasAttacked
            }
            ConditionFile::GroupSeesFoe => {
                self.require_context(Context::Unit, context, span, "GroupSeesFoe")?;
                Condition::GroupSeesFoe
            }
            ConditionFile::GroupAttacked => {
                self.require_context(Context::Unit, context, span, "GroupAttacked")?;
                Condition::GroupAttacked
            }
            ConditionFile::FoeWithin(radius) => {
                self.require_context(Context::Unit, context, span, "FoeWithin")?;
                Condition::FoeWithin(self.resolve_unsigned(radius, "FoeWithin", DISTANCE_RANGE)?)
            }
            ConditionFile::CanBeHurt => {
                self.require_context(Context::UnitPair, context, span, "CanBeHurt")?;
                Condition::CanBeHurt
            }
            ConditionFile::WouldNotFellMe => {
                self.require_context(Context::UnitPair, context, span, "WouldNotFellMe")?;
                Condition::WouldNotFellMe
            }
            ConditionFile::Turn(comparison) => {
                Condition::Turn(self.resolve_comparison(comparison)?)
            }
            ConditionFile::Round(comparison) => {
                self.require_context(Context::Duel, context, span, "Round")?;
                Condition::Round(self.resolve_comparison(comparison)?)
            }
            ConditionFile::Actions(comparison) => {
                self.require_context(Context::Unit, context, span, "Actions")?;
                Condition::Actions(self.resolve_comparison(comparison)?)
            }
            ConditionFile::Distance(comparison) => {
                self.require_context(Context::UnitPair, context, span, "Distance")?;
                Condition::Distance(self.resolve_comparison(comparison)?)
            }
            ConditionFile::Var(name, comparison) => {
                let var = self.resolve_number_var(name.get()?);
                let comparison = self.resolve_comparison(comparison);
                Condition::Var(var?, comparison?)
            }
            ConditionFile::UnitVar(unit, name, comparison) => {
                let unit = self.resolve_unit_ref(unit, context);
                let var = self.resolve_unit_var(name);
                let comparison = self.resolve_comparison(comparison);
                Condition::UnitVar(unit?, var?, comparison?)
            }
            ConditionFile::Switch(name) => {
                let value = Value::Switch(true);
                Condition::Equals(self.resolve_var(name.get()?, &value)?, value)
            }
            ConditionFile::Text(name, text) => {
                let value = Value::Text(text.value.clone()?);
                Condition::Equals(self.resolve_var(name.get()?, &value)?, value)
            }
            ConditionFile::Level(unit, comparison) => {
                let unit = self.resolve_unit_ref(unit, context);
                let comparison = self.resolve_comparison(comparison);
                Condition::Level(unit?, comparison?)
            }
            ConditionFile::Range(unit, comparison) => {
                let unit = self.resolve_unit_ref(unit, context);
                let comparison = self.resolve_comparison(comparison);
                Condition::Range(unit?, comparison?)
            }
            ConditionFile::State(unit, id) => {
                let unit = self.resolve_unit_ref(unit, context);
                let status = self.statuses.look_up_field(id, self.diagnostics);
                Condition::State(unit?, status?)
            }
            ConditionFile::Stat(unit, stat, comparison) => {
                let unit = self.resolve_unit_ref(unit, context);
                let stat = self.resolve_stat_argument(stat);
                let comparison = self.resolve_comparison(comparison);
                Condition::Stat(unit?, stat?, comparison?)
            }
            ConditionFile::Percent(unit, stat, comparison) => {
                let unit = self.resolve_unit_ref(unit, context);
                let stat = self.resolve_pool_stat(stat);
                let comparison = self.resolve_comparison(comparison);
                Condition::Percent(unit?, stat?, comparison?)
            }
            ConditionFile::Class(unit, id) => {
                let unit = self.resolve_unit_ref(unit, context);
                let class = self.classes.look_up_field(id, self.diagnostics);
                Condition::Class(unit?, class?)
            }
            ConditionFile::Equipped(unit, id) => {
                let unit = self.resolve_unit_ref(unit, context);
                let item = self.items.look_up_field(id, self.diagnostics);
                Condition::Equipped(unit?, item?)
            }
            ConditionFile::Carries(unit, id) => {
                let unit = self.resolve_unit_ref(unit, context);
                let item = self.items.look_up_field(id, self.diagnostics);
                Condition::Carries(unit?, item?)
            }
            ConditionFile::Tag(unit, tag) => self.resolve_tag_condition(unit, tag, context)?,
            ConditionFile::Terrain(unit, id) => {
                let unit = self.resolve_unit_ref(unit, context);
                let terrain = self.terrain.look_up_field(id, self.diagnostics);
                Condition::Terrain(unit?, terrain?)
            }
            ConditionFile::Is(unit, selector) => {
                let unit = self.resolve_unit_ref(unit, context);
                let selector = self.resolve_unit_selector(selector, context);
                Condition::Is(unit?, selector?)
            }
            ConditionFile::Near(unit, region, radius) => {
                let unit = self.resolve_unit_ref(unit, context);
                let region = self.resolve_region(region.get()?);
                let radius = self.resolve_unsigned(radius, "Near", DISTANCE_RANGE);
                Condition::Near(unit?, region?, radius?)
            }
            ConditionFile::Clone(unit, comparison) => {
                let unit = self.resolve_unit_ref(unit, context);
                let comparison = self.resolve_comparison(comparison);
                Condition::Clone(unit?, comparison?)
            }
            ConditionFile::Count(selector, comparison) => {
                let selector = self.resolve_unit_selector(selector, context);
                let comparison = self.resolve_comparison(comparison);
                Condition::Count(selector?, comparison?)
            }
            ConditionFile::All(list) => Condition::All(self.resolve_operands(list, context)),
            ConditionFile::Any(list) => Condition::Any(self.resolve_operands(list, context)),
            ConditionFile::Not(operand) => {
                Condition::Not(Box::new(self.resolve_condition(operand.get()?, context)?))
            }
            ConditionFile::Latch(operand) => {
                let operand = self.resolve_condition(operand.get()?, context)?;
                self.create_latch(operand)
            }
            ConditionFile::Difficulty(difficulty) => Condition::Difficulty(difficulty.value?),
            // A campaign's conditions are lowered to switches before they get here.
            ConditionFile::Won(_) | ConditionFile::Challenge(_) | ConditionFile::Member(_) => {
                let message = "`Won`, `Challenge` and `Member` are valid only in `campaign.ron`; \
                               set one of its `switches` there, and test that";
                self.diagnostics.add_error(span, message);
                return None;
            }
            ConditionFile::Rout => Condition::Rout,
            ConditionFile::LeaderFallen => Condition::LeaderFallen,
            ConditionFile::Fallen(id) => Condition::Fallen(self.resolve_units(id)?),
            ConditionFile::AnyFallen(selector) => {
                Condition::AnyFallen(self.resolve_unit_selector(selector, context)?)
            }
            ConditionFile::Reaches(selector, region) => {
                let selector = self.resolve_unit_selector(selector, context);
                let region = self.resolve_region(region.get()?);
                Condition::Reaches(selector?, region?)
            }
            ConditionFile::Seize(region) => {
                let region = self.resolve_region(region.get()?)?;
                self.seize_regions.insert(region);
                Condition::Seize(region)
            }
            ConditionFile::Survive(turns) => {
                Condition::Survive(self.resolve_unsigned(turns, "Survive", COUNT_RANGE)?)
            }
            ConditionFile::Worded(text, operand) => {
                let text = self.resolve_text(text);
                Condition::Worded(text, Box::new(self.resolve_condition(operand.get()?, context)?))
            }
        })
    }

    fn resolve_tag_condition(
        &mut self,
        unit: &UnitSelectorField,
        tag: &Text,
        context: Context,
    ) -> Option<Condition> {
        let (tag, span) = tag.get()?;
        // Movement rules clone their conditions, so an oversized tag is dropped to save memory.
        if tag.chars().count() > limits::MAX_NAME_LENGTH {
            self.check_name(tag, span);
            return None;
        }
        self.check_character_tag((tag, span));
        Some(Condition::Tag(self.resolve_unit_ref(unit, context)?, tag.clone()))
    }

    /// Resolves a stat that must be consumable.
    fn resolve_pool_stat(&mut self, field: &SpannedField<Identifier>) -> Option<StatId> {
        let stat = self.resolve_stat_argument(field)?;
        if !stat.is_pool() {
            let message = "only a consumable stat, such as `Hp` or `Sp`, has a percentage";
            self.diagnostics.add_error(field.span?, message);
        }
        Some(stat)
    }

    fn resolve_comparison(&mut self, field: &SpannedField<Comparison>) -> Option<Comparison> {
        let (&comparison, span) = field.get()?;
        match comparison {
            Comparison::MultipleOf(divisor) if divisor <= 0 => {
                let message = format!("`MultipleOf` needs a number above 0, not {divisor}");
                self.diagnostics.add_error(span, message);
            }
            Comparison::Between(min, max) if min > max => {
                let message =
                    format!("`Between` needs the lower number first: `Between({max}, {min})`");
                self.diagnostics.add_error(span, message);
            }
            _ => {}
        }
        Some(comparison)
    }
}

/// Counts `conditions` and all conditions nested in them.
pub(super) fn count_conditions(conditions: &[Condition]) -> usize {
    let mut count = 0;
    for condition in conditions {
        condition.visit(&mut |_| count += 1);
    }
    count
}
