//! Converts each kind of condition to a phrase, or to the phrase of its negation.

use super::comparison::{
    format_action_number, format_comparison, format_distance, format_turn, normalize_comparison,
};
use super::formatter::ConditionFormatter;
use super::phrase::{Operator, Phrase, Subject};
use crate::describe::labels::{format_region, format_variable_name, get_stat_name};
use crate::describe::text::{format_count, format_with_indefinite_article};
use crate::describe::unit_memory::format_unit_var_name;
use crate::rules::condition::{Comparison, Condition, UnitRef, UnitSelector};
use crate::rules::{SideId, Value};

impl ConditionFormatter<'_> {
    /// Creates the phrase that states `condition`, or its negation if `is_true` is false.
    pub fn create_phrase(self, condition: &Condition, is_true: bool) -> Phrase {
        let level = self.battle.level();
        let data = &level.data;
        let select = |positive: &'static str, negative| if is_true { positive } else { negative };
        let is = select("is", "is not");
        let has = select("has", "has not");
        let compare = |comparison| format_comparison(comparison, is_true, "");
        let format_tiles = |distance: u32| format_count(distance.into(), "tile");
        let describe_unit = |unit, predicate| Phrase::Clause(Subject::Unit(unit), predicate);
        let describe_attribute = |unit, attribute: &str, value: String| {
            Phrase::Clause(Subject::Owner(unit), format!("{attribute} is {value}"))
        };

        match *condition {
            Condition::HasActed => describe_unit(UnitRef::Me, format!("{has} acted")),
            Condition::WasAttacked => describe_unit(UnitRef::Me, format!("{has} been attacked")),
            Condition::GroupSeesFoe => {
                Phrase::from_text(format!("its group can reach {} foe", select("a", "no")))
            }
            Condition::GroupAttacked => Phrase::from_text(format!("its group {has} been attacked")),
            Condition::FoeWithin(distance) => {
                let article = select("a", "no");
                let sight = if data.rules.has_line_of_sight { "in sight " } else { "" };
                let tiles = format_tiles(distance);
                Phrase::from_text(format!("{article} foe is {sight}within {tiles}"))
            }
            Condition::CanBeHurt => {
                let adjective = select("vulnerable", "immune");
                describe_unit(UnitRef::Foe, format!("is {adjective} to its attacks"))
            }
            Condition::WouldNotFellMe => {
                let adjective = select("unlikely", "likely");
                describe_unit(UnitRef::Foe, format!("is {adjective} to defeat it"))
            }

            Condition::Turn(comparison) => Phrase::from_text(format_turn(comparison, is_true)),
            Condition::Difficulty(difficulty) => {
                Phrase::from_text(format!("the difficulty {is} {difficulty:?}"))
            }
            Condition::Round(comparison) => {
                Phrase::from_text(format_action_number(comparison, is_true, "the duel"))
            }
            Condition::Actions(comparison) => {
                Phrase::from_text(format_action_number(comparison, is_true, "the battle"))
            }
            Condition::Distance(comparison) => {
                describe_unit(UnitRef::Foe, format_distance(comparison, is_true))
            }

            Condition::Var(var, comparison) => {
                let name = format_variable_name(&level.vars[var]);
                Phrase::from_text(format!("{name} is {}", compare(comparison)))
            }
            Condition::UnitVar(unit, var, comparison) => describe_attribute(
                unit,
                &format_unit_var_name(self.battle, var),
                compare(comparison),
            ),
            Condition::Equals(var, ref value) => {
                let name = format_variable_name(&level.vars[var]);
                Phrase::from_text(match *value {
                    Value::Switch(is_on) => {
                        format!("{name} is {}", Value::Switch(is_on == is_true))
                    }
                    Value::Number(_) | Value::Text(_) => format!("{name} {is} “{value}”"),
                })
            }

            Condition::Level(unit, comparison) => {
                describe_attribute(unit, "level", compare(comparison))
            }
            Condition::Range(unit, comparison) => {
                describe_attribute(unit, "range", compare(comparison))
            }
            Condition::Clone(unit, comparison) => {
                describe_attribute(unit, "number in line", compare(comparison))
            }
            Condition::Stat(unit, stat, comparison) => {
                describe_attribute(unit, get_stat_name(data, stat), compare(comparison))
            }
            Condition::Percent(unit, stat, comparison) => {
                let percentage = format_comparison(comparison, is_true, "%");
                describe_attribute(unit, get_stat_name(data, stat), percentage)
            }
            Condition::Class(unit, class) => {
                let class_name = format_with_indefinite_article(&data.classes[class].label.name);
                describe_unit(unit, format!("{is} {class_name}"))
            }
            Condition::State(unit, status) => {
                let name = &data.status_effects[status].label.name;
                let is_participle = name.ends_with("ed") || name.ends_with("ing");
                let predicate = if is_participle {
                    format!("{is} {name}")
                } else {
                    format!("{} the {name} state", select("has", "lacks"))
                };
                describe_unit(unit, predicate)
            }
            Condition::Equipped(unit, item) => {
                let item_name = &data.items[item].label.name;
                describe_unit(unit, format!("{} {item_name} equipped", select("has the", "has no")))
            }
            Condition::Carries(unit, item) => {
                let name = &data.items[item].label.name;
                let object = if is_true {
                    format_with_indefinite_article(name)
                } else {
                    format!("no {name}")
                };
                describe_unit(unit, format!("carries {object}"))
            }
            Condition::Tag(unit, ref tag) => {
                describe_unit(unit, format!("{is} of the {} kind", tag.replace('_', " ")))
            }
            Condition::Is(unit, UnitSelector::In(region)) | Condition::Near(unit, region, 0) => {
                describe_unit(unit, format!("{is} at {}", format_region(level, region)))
            }
            Condition::Is(unit, selector) => {
                let noun = match selector {
                    UnitSelector::Me => "itself".into(),
                    UnitSelector::Side(SideId::PARTY) => "in your party".into(),
                    _ => self.format_any_unit(selector),
                };
                let noun =
                    noun.strip_prefix("any ").map_or(noun.clone(), format_with_indefinite_article);
                describe_unit(unit, format!("{is} {noun}"))
            }
            Condition::Near(unit, region, distance) => {
                let (distance, region) = (format_tiles(distance), format_region(level, region));
                describe_unit(unit, format!("{is} within {distance} of {region}"))
            }
            Condition::Terrain(unit, terrain) => {
                let terrain_name = data.terrain[terrain].label.name.to_lowercase();
                describe_unit(unit, format!("{is} on a tile of {terrain_name}"))
            }
            Condition::Count(selector, comparison) => {
                self.create_count_phrase(selector, comparison, is_true)
            }

            Condition::All(ref operands) => self.create_list(Operator::And, operands, is_true),
            Condition::Any(ref operands) => self.create_list(Operator::Or, operands, is_true),
            Condition::Not(ref operand) => self.create_phrase(operand, !is_true),
            Condition::Latch(_, ref operand) => {
                let formatter = Self { describes_events: false, ..self };
                let phrase = formatter.create_phrase(operand, true);
                let event = phrase.format_operand(&|subject| self.format_subject(subject));
                let verb = select("has", "has never");
                Phrase::from_text(format!("it {verb} happened that {event}"))
            }
            Condition::Worded(ref text, _) => {
                Phrase::from_text(format!("{}{text}", select("", "it is not the case that ")))
            }

            Condition::Rout => Phrase::from_text(select("no enemy is left", "an enemy is left")),
            Condition::LeaderFallen => {
                self.create_phrase(&Condition::AnyFallen(UnitSelector::Leader), is_true)
            }
            Condition::Fallen(ref units) if is_true => Phrase::from_text(format!(
                "{} {}",
                self.format_all_units(units),
                self.get_death_verb()
            )),
            Condition::Fallen(ref units) => {
                let subject = self.format_quantified_units("at least one", units);
                Phrase::from_text(format!("{subject} is still standing"))
            }
            Condition::AnyFallen(selector) => {
                let verbs = [self.get_death_verb(), "is still standing"];
                Phrase::from_text(self.format_existence(selector, is_true, verbs))
            }
            Condition::Reaches(selector, region) => {
                let verb = if self.describes_events && is_true { "reaches" } else { "is at" };
                let clause = self.format_existence(selector, is_true, [verb, "is not at"]);
                Phrase::from_text(format!("{clause} {}", format_region(level, region)))
            }
            Condition::Seize(region) => {
                Phrase::from_text(format!("{} {is} seized", format_region(level, region)))
            }
            Condition::Survive(turn) if self.describes_events && is_true => {
                Phrase::from_text(format!("turn {turn} ends"))
            }
            Condition::Survive(turn) => Phrase::from_text(format!("turn {turn} {has} ended")),
        }
    }

    fn create_list(self, operator: Operator, operands: &[Condition], is_true: bool) -> Phrase {
        let phrases = operands.iter().map(|operand| self.create_phrase(operand, is_true));
        Phrase::from_operands(operator.with_polarity(is_true), phrases.collect())
    }

    fn create_count_phrase(
        self,
        selector: UnitSelector,
        comparison: Comparison,
        is_true: bool,
    ) -> Phrase {
        let verbs = ["is on the map", "is off the map"];
        let units = self.format_unit_set(selector);
        let format_quantity = |qualifier: &str, count: i32| {
            let verb = if count == 1 { "is" } else { "are" };
            format!("{qualifier} {count} of {units} {verb} on the map")
        };
        Phrase::from_text(match normalize_comparison(comparison, is_true) {
            (Comparison::Is(0) | Comparison::AtMost(0), _) => {
                self.format_existence(selector, false, verbs)
            }
            (Comparison::IsNot(0) | Comparison::AtLeast(1), _) => {
                self.format_existence(selector, true, verbs)
            }
            (Comparison::Is(count), _) => format_quantity("exactly", count),
            (Comparison::AtLeast(min), _) => format_quantity("at least", min),
            (Comparison::AtMost(max), _) => format_quantity("at most", max),
            (comparison, is_true) => {
                let count = format_comparison(comparison, is_true, "");
                format!("the number of {units} on the map is {count}")
            }
        })
    }

    /// States that `predicate` is true for a unit of `selector`, or for none if `is_true` is false.
    fn format_existence(
        self,
        selector: UnitSelector,
        is_true: bool,
        [predicate, negated_predicate]: [&str; 2],
    ) -> String {
        match self.format_no_unit(selector) {
            _ if is_true => format!("{} {predicate}", self.format_any_unit(selector)),
            Some(subject) => format!("{subject} {predicate}"),
            None => format!("{} {negated_predicate}", self.format_any_unit(selector)),
        }
    }

    fn get_death_verb(self) -> &'static str {
        if self.describes_events { "falls" } else { "has fallen" }
    }
}
