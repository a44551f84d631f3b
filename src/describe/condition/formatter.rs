//! Noun phrases for the units in a condition.

use super::phrase::{Phrase, Subject};
use crate::describe::labels::format_region;
use crate::describe::text::format_with_article;
use crate::describe::unit_memory::format_target_slot;
use crate::describe::unit_name::format_character_ref;
use crate::describe::unit_name::format_unit_name;
use crate::rules::condition::{ConditionContext, UnitRef, UnitSelector};
use crate::rules::{Battle, SideId, UnitId};

/// Formats conditions with given noun phrases for the units that depend on the context.
#[derive(Clone, Copy)]
pub struct ConditionFormatter<'a> {
    pub battle: &'a Battle,
    /// The noun phrase for `Foe`.
    pub enemy_name: &'a str,
    /// The noun phrase for `Target`.
    pub target_name: &'a str,
    /// Whether a death is worded as an event (`Ilse falls`), instead of a state (`Ilse has fallen`).
    pub describes_events: bool,
}

impl<'a> ConditionFormatter<'a> {
    /// Creates a formatter that calls both `Foe` and `Target` "the foe".
    pub fn new(battle: &'a Battle) -> Self {
        Self { battle, enemy_name: "the foe", target_name: "the foe", describes_events: false }
    }

    /// Formats `phrase` as a statement: `the foe is a Mage`.
    pub fn format_statement(self, phrase: &Phrase) -> String {
        phrase.format(&|subject| self.format_subject(subject))
    }

    pub fn format_subject(self, subject: Subject) -> String {
        let format_unit = |unit| match unit {
            UnitRef::Me => "it".into(),
            UnitRef::Foe => self.enemy_name.into(),
            UnitRef::Target => self.target_name.into(),
            UnitRef::Unit(unit) => format_unit_name(self.battle, unit),
            UnitRef::Remembered(slot) => format_target_slot(self.battle, slot),
        };
        match subject {
            Subject::Unit(unit) => format_unit(unit),
            Subject::Owner(UnitRef::Me) => "its".into(),
            Subject::Owner(unit) => format!("{}'s", format_unit(unit)),
            Subject::None => String::new(),
        }
    }

    /// Formats all of `units`, which share a character: `Ilse`, or `every Bandit`.
    pub fn format_all_units(self, units: &[UnitId]) -> String {
        self.format_quantified_units("every", units)
    }

    /// Formats the name of a single unit, or else `quantifier` and the character of `units`.
    pub fn format_quantified_units(self, quantifier: &str, units: &[UnitId]) -> String {
        if let [unit] = *units {
            return format_unit_name(self.battle, unit);
        }
        let definition = units.first().map(|&unit| self.battle.get_definition(unit));
        format!("{quantifier} {}", definition.map_or("", |definition| &definition.label.name))
    }

    /// Formats any one unit that `selector` matches: `an enemy`, `any Bandit`.
    pub fn format_any_unit(self, selector: UnitSelector) -> String {
        match selector {
            UnitSelector::Side(SideId::ENEMY) => "an enemy".into(),
            UnitSelector::In(region) => {
                format!("anyone in {}", format_region(self.battle.level(), region))
            }
            _ => self.format_selected_units("any", "one", selector),
        }
    }

    /// Formats the subject of a clause that is true for no unit of `selector`: `no enemy`. Returns
    /// `None` for a single unit, whose verb must be negated instead.
    pub fn format_no_unit(self, selector: UnitSelector) -> Option<String> {
        match selector {
            _ if self.format_single_unit(selector).is_some() => None,
            UnitSelector::Side(SideId::ENEMY) => Some("no enemy".into()),
            _ => Some(self.format_selected_units("no", "none", selector)),
        }
    }

    /// Formats `{determiner} Bandit` for an entry, and otherwise `{pronoun} of your party`.
    fn format_selected_units(
        self,
        determiner: &str,
        pronoun: &str,
        selector: UnitSelector,
    ) -> String {
        self.format_single_unit(selector).unwrap_or_else(|| match selector {
            UnitSelector::Entry(entry) => {
                format!("{determiner} {}", self.battle.level().entries[entry].character.label.name)
            }
            UnitSelector::Character(id) => {
                format!("{determiner} {}", format_character_ref(self.battle.data(), id))
            }
            _ => format!("{pronoun} of {}", self.format_unit_set(selector)),
        })
    }

    /// Formats the units of `selector` as a collective: `your party`.
    pub fn format_unit_set(self, selector: UnitSelector) -> String {
        let level = self.battle.level();
        match selector {
            UnitSelector::Entry(entry) => {
                format!("the {} units", level.entries[entry].character.label.name)
            }
            UnitSelector::Group(group) => {
                format!("{} group", format_with_article(&level.groups[group]).trim_suffix(" group"))
            }
            UnitSelector::Character(id) => {
                format!("the {} units", format_character_ref(&level.data, id))
            }
            UnitSelector::Side(SideId::PARTY) => "your party".into(),
            UnitSelector::Side(SideId::ENEMY) => "the enemy".into(),
            UnitSelector::Side(side) => format_with_article(&level.sides[side].name),
            UnitSelector::Leader => "your leaders".into(),
            UnitSelector::In(region) => format!("those in {}", format_region(level, region)),
            UnitSelector::Me
            | UnitSelector::Foe
            | UnitSelector::Target
            | UnitSelector::Unit(_)
            | UnitSelector::Remembered(_) => self.format_single_unit(selector).unwrap_or_default(),
        }
    }

    /// Returns `None` if `selector` can match several units.
    pub fn format_single_unit(self, selector: UnitSelector) -> Option<String> {
        let list_units = || ConditionContext::for_level(self.battle).list_units(selector);
        let unit = match selector {
            UnitSelector::Me => UnitRef::Me,
            UnitSelector::Foe => UnitRef::Foe,
            UnitSelector::Target => UnitRef::Target,
            UnitSelector::Unit(unit) => UnitRef::Unit(unit),
            UnitSelector::Remembered(slot) => UnitRef::Remembered(slot),
            UnitSelector::Entry(_) | UnitSelector::Character(_) | UnitSelector::Leader => {
                match list_units()[..] {
                    [] if selector == UnitSelector::Leader => return Some("your leader".into()),
                    [unit] => UnitRef::Unit(unit),
                    _ => return None,
                }
            }
            UnitSelector::Group(_) | UnitSelector::Side(_) | UnitSelector::In(_) => return None,
        };
        Some(self.format_subject(Subject::Unit(unit)))
    }
}
