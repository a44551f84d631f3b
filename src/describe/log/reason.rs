//! The `reason` of a battle's last log entry.
//!
//! Scripts compare this text, so it is part of the log format. It doesn't follow the wording that
//! the player reads.

use crate::describe::condition::format_condition;
use crate::describe::labels::{format_region, get_stat_name};
use crate::describe::objective::format_end_cause;
use crate::describe::text::{format_count, format_with_article};
use crate::describe::unit_name::format_character_ref;
use crate::describe::unit_name::get_unit_name;
use crate::rules::condition::{Comparison, Condition, ConditionContext, UnitRef, UnitSelector};
use crate::rules::{Battle, EndCause, Outcome, SideId, StatId, UnitId, Value, VarId};

pub(super) fn format_reason(battle: &Battle, outcome: Outcome, cause: EndCause) -> String {
    match cause {
        EndCause::Objective(index) => {
            let objective = battle.level().get_objectives(outcome).get(index);
            objective
                .map_or_default(|condition| ReasonFormatter { battle }.format_condition(condition))
        }
        EndCause::Unwinnable(Some(unit)) => {
            format!("without {}, the objective can no longer be met", get_unit_name(battle, unit))
        }
        EndCause::Script | EndCause::NoPartyLeft | EndCause::Unwinnable(None) => {
            format_end_cause(battle, outcome, cause)
        }
    }
}

/// Formats objectives, which can't refer to `Me`, `Foe` or `Target`.
#[derive(Clone, Copy)]
struct ReasonFormatter<'a> {
    battle: &'a Battle,
}

impl<'a> ReasonFormatter<'a> {
    /// Joins `conditions` with `conjunction`, and puts nested lists in parentheses.
    fn join_conditions(self, conditions: &[Condition], conjunction: &str) -> String {
        let format_operand = |condition: &Condition| match condition {
            Condition::All(nested) | Condition::Any(nested)
                if nested.len() > 1 && conditions.len() > 1 =>
            {
                format!("({})", self.format_condition(condition))
            }
            _ => self.format_condition(condition),
        };
        conditions.iter().map(format_operand).collect::<Vec<_>>().join(conjunction)
    }

    fn format_condition(self, condition: &Condition) -> String {
        let level = self.battle.level();
        let data = &level.data;
        match condition {
            Condition::Turn(Comparison::AtLeast(turn)) => format!("turn {turn} has come"),
            Condition::Turn(Comparison::AtMost(turn)) => format!("it is turn {turn} or earlier"),
            Condition::Turn(comparison) => format!("the turn is {}", format_number(*comparison)),

            Condition::Var(var, comparison) => {
                format!("{} is {}", self.format_var(*var), format_number(*comparison))
            }
            Condition::Equals(var, Value::Text(text)) => {
                format!("{} is “{text}”", self.format_var(*var))
            }
            Condition::Equals(var, _) => format!("{} is on", self.format_var(*var)),

            Condition::UnitVar(unit, var, comparison) => {
                let (owner, id) = (self.format_possessive(*unit), &data.unit_vars[*var].id);
                format!("{owner} {id} is {}", format_number(*comparison))
            }
            Condition::Level(unit, comparison) => {
                format!("{} level is {}", self.format_possessive(*unit), format_number(*comparison))
            }
            Condition::Range(unit, comparison) => {
                format!("{} range is {}", self.format_possessive(*unit), format_number(*comparison))
            }
            Condition::Clone(unit, comparison) => {
                let owner = self.format_possessive(*unit);
                format!("{owner} number is {}", format_number(*comparison))
            }
            Condition::Stat(unit, stat, comparison) => {
                format!("{} is {}", self.format_stat(*unit, *stat), format_number(*comparison))
            }
            Condition::Percent(unit, stat, comparison) => {
                let percentage = format_comparison(*comparison, "%");
                format!("{} is {percentage}", self.format_stat(*unit, *stat))
            }
            Condition::Class(unit, class) => {
                let class_name = &data.classes[*class].label.name;
                format!("{} class is {class_name}", self.format_possessive(*unit))
            }
            Condition::State(unit, status) => {
                let status_name = &data.status_effects[*status].label.name;
                format!("{} has the state {status_name}", self.get_subject(*unit))
            }
            Condition::Equipped(unit, item) => {
                format!("{} has {} equipped", self.get_subject(*unit), data.items[*item].label.name)
            }
            Condition::Carries(unit, item) => {
                format!("{} carries {}", self.get_subject(*unit), data.items[*item].label.name)
            }
            Condition::Tag(unit, tag) => format!("{} is {tag}", self.get_subject(*unit)),
            Condition::Is(unit, UnitSelector::In(region)) | Condition::Near(unit, region, 0) => {
                format!("{} is in {}", self.get_subject(*unit), format_region(level, *region))
            }
            Condition::Is(unit, selector) => {
                format!("{} is {}", self.get_subject(*unit), self.format_any_unit(*selector))
            }
            Condition::Near(unit, region, distance) => {
                let distance = format_count((*distance).into(), "tile");
                let region = format_region(level, *region);
                format!("{} is within {distance} of {region}", self.get_subject(*unit))
            }
            Condition::Terrain(unit, terrain) => {
                let terrain_name = data.terrain[*terrain].label.name.to_lowercase();
                format!("{} stands on {terrain_name}", self.get_subject(*unit))
            }
            Condition::Count(selector, comparison) => {
                self.format_unit_count(*selector, *comparison)
            }

            Condition::All(operands) if operands.is_empty() => "always".into(),
            Condition::Any(operands) if operands.is_empty() => "never".into(),
            Condition::All(operands) => self.join_conditions(operands, " and "),
            Condition::Any(operands) => self.join_conditions(operands, " or "),
            Condition::Not(operand) => self.format_negation(operand),
            Condition::Latch(_, operand) => {
                format!("{} (from then on)", self.format_condition(operand))
            }
            Condition::Worded(text, _) => self.battle.expand_text(text).into_owned(),

            Condition::Rout => "no enemy is left".into(),
            Condition::LeaderFallen => {
                format!("{} falls", self.format_any_unit(UnitSelector::Leader))
            }
            Condition::Fallen(units) => format!("{} falls", self.format_all_units(units)),
            Condition::AnyFallen(selector) => format!("{} falls", self.format_any_unit(*selector)),
            Condition::Reaches(selector, region) => {
                let units = self.format_any_unit(*selector);
                format!("{units} reaches {}", format_region(level, *region))
            }
            Condition::Seize(region) => format!("{} is seized", format_region(level, *region)),
            Condition::Survive(turn) => format!("turn {turn} ends"),
            // No objective has these.
            _ => format_condition(self.battle, condition),
        }
    }

    /// Formats the negation of `condition`, with an idiomatic phrase for the common cases.
    fn format_negation(self, condition: &Condition) -> String {
        match *condition {
            Condition::Equals(var, Value::Switch(_)) => format!("{} is off", self.format_var(var)),
            Condition::Percent(unit, stat, Comparison::AtMost(percent)) => {
                format!("{} is over {percent}%", self.format_stat(unit, stat))
            }
            _ => format!("not ({})", self.format_condition(condition)),
        }
    }

    fn format_unit_count(self, selector: UnitSelector, comparison: Comparison) -> String {
        let units = self.format_any_unit(selector);
        match comparison {
            Comparison::Is(0) | Comparison::AtMost(0) => {
                format!("there is no longer {units} on the map")
            }
            Comparison::AtLeast(1) => format!("{units} is on the map"),
            _ => format!("the number that are {units} is {}", format_number(comparison)),
        }
    }

    /// Formats all of `units`, which share a character: `Ilse`, or `every Bandit`.
    fn format_all_units(self, units: &[UnitId]) -> String {
        if let [unit] = *units {
            return get_unit_name(self.battle, unit).into();
        }
        let definition = units.first().map(|&unit| self.battle.get_definition(unit));
        format!("every {}", definition.map_or("", |definition| &definition.label.name))
    }

    /// Formats any one unit that `selector` matches: `an enemy`, `any Bandit`.
    fn format_any_unit(self, selector: UnitSelector) -> String {
        let level = self.battle.level();
        let list_names = || -> Vec<&str> {
            let units = ConditionContext::for_level(self.battle).list_units(selector);
            units.into_iter().map(|unit| get_unit_name(self.battle, unit)).collect()
        };
        match selector {
            UnitSelector::Me
            | UnitSelector::Foe
            | UnitSelector::Target
            | UnitSelector::Remembered(_) => "it".into(),
            UnitSelector::Unit(unit) => get_unit_name(self.battle, unit).into(),
            UnitSelector::Entry(entry) => match list_names()[..] {
                [name] => name.into(),
                _ => format!("any {}", level.entries[entry].character.label.name),
            },
            UnitSelector::Character(id) => match list_names()[..] {
                [name] => name.into(),
                _ => format!("any {}", format_character_ref(&level.data, id)),
            },
            UnitSelector::Group(group) => {
                format!("one of {}", format_with_article(&level.groups[group]))
            }
            UnitSelector::Side(SideId::PARTY) => "one of the party".into(),
            UnitSelector::Side(SideId::ENEMY) => "an enemy".into(),
            UnitSelector::Side(side) => format!("one of the {}", level.sides[side].name),
            UnitSelector::Leader => {
                let names = list_names();
                if names.is_empty() { "the party's leader".into() } else { names.join(" or ") }
            }
            UnitSelector::In(region) => format!("someone in {}", format_region(level, region)),
        }
    }

    fn get_subject(self, unit: UnitRef) -> &'a str {
        match unit {
            UnitRef::Me | UnitRef::Foe | UnitRef::Target | UnitRef::Remembered(_) => "it",
            UnitRef::Unit(unit) => get_unit_name(self.battle, unit),
        }
    }

    fn format_possessive(self, unit: UnitRef) -> String {
        format!("{}'s", self.get_subject(unit))
    }

    /// Formats a unit's stat: `Ilse's HP`.
    fn format_stat(self, unit: UnitRef, stat: StatId) -> String {
        format!("{} {}", self.format_possessive(unit), get_stat_name(self.battle.data(), stat))
    }

    fn format_var(self, var: VarId) -> String {
        self.battle.level().vars[var].id.replace('_', " ")
    }
}

fn format_number(comparison: Comparison) -> String {
    format_comparison(comparison, "")
}

/// Formats the values that satisfy `comparison`, with a `suffix` such as `%`.
fn format_comparison(comparison: Comparison, suffix: &str) -> String {
    match comparison {
        Comparison::Is(value) => format!("{value}{suffix}"),
        Comparison::IsNot(value) => format!("not {value}{suffix}"),
        Comparison::AtLeast(min) => format!("{min}{suffix} or more"),
        Comparison::AtMost(max) => format!("{max}{suffix} or less"),
        Comparison::Between(min, max) => format!("{min} to {max}{suffix}"),
        Comparison::MultipleOf(divisor) => format!("a multiple of {divisor}{suffix}"),
    }
}
