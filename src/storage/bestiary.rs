//! The enemies that the player has encountered. Each page stores its display text, so it does not
//! depend on the level that defined the enemy.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::describe;
use crate::rules::character::{BestiaryUnlock, Character};
use crate::rules::data::Database;
use crate::rules::{Battle, Unit, UnitId};

/// The last format version that changed this file.
const FORMAT: u32 = 1;

/// The content of the bestiary file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bestiary {
    format: u32,
    /// Keyed by character id.
    pub pages: BTreeMap<String, BestiaryPage>,
    /// The enemies that have been seen and have no page yet, keyed by character id.
    #[serde(rename = "locked", skip_serializing_if = "BTreeMap::is_empty")]
    pub locked_pages: BTreeMap<String, LockedPage>,
}

/// What the player knows of an enemy whose page is not unlocked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LockedPage {
    pub name: String,
    #[serde(rename = "look")]
    pub sprite: String,
    pub unlock: BestiaryUnlock,
}

/// The description of one enemy, as it was when the player unlocked it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Page", default, deny_unknown_fields)]
pub struct BestiaryPage {
    pub name: String,
    pub description: String,
    #[serde(rename = "look")]
    pub sprite: String,
    pub class: String,
    pub tags: Vec<String>,
    pub habitats: Vec<String>,
    /// The name of the level in which the enemy was first encountered.
    #[serde(rename = "met_in")]
    pub first_level_name: String,
    /// The enemy's experience level.
    pub level: i32,
    /// The name and value of each stat.
    pub stats: Vec<(String, i32)>,
    /// The name and description of each skill.
    pub skills: Vec<(String, String)>,
    pub defences: Vec<String>,
    /// Each item's name followed by its drop chance.
    pub drops: Vec<String>,
}

impl Default for Bestiary {
    fn default() -> Self {
        Self { format: FORMAT, pages: BTreeMap::new(), locked_pages: BTreeMap::new() }
    }
}

impl Bestiary {
    /// Adds a page, or a locked one, for each of `units` whose character has `habitats` and no page
    /// yet. Returns whether anything was added.
    pub fn add_units(&mut self, battle: &Battle, units: impl IntoIterator<Item = UnitId>) -> bool {
        let mut has_changed = false;
        for unit in units {
            let definition = battle.get_definition(unit);
            let id = &definition.label.id;
            let Some(habitats) = &definition.habitats else { continue };
            if self.pages.contains_key(id) {
                continue;
            }
            if get_reached_unlock(battle.get_unit(unit)) >= definition.bestiary_unlock {
                self.locked_pages.remove(id);
                self.pages.insert(id.clone(), create_page(battle, unit, habitats));
                has_changed = true;
            } else if !self.locked_pages.contains_key(id) {
                let page = LockedPage {
                    name: definition.label.name.clone(),
                    sprite: battle.get_character(unit).appearance.sprite.clone(),
                    unlock: definition.bestiary_unlock,
                };
                self.locked_pages.insert(id.clone(), page);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Adds the pages of `other`, which take precedence. A page that is unlocked in either bestiary
    /// stays unlocked.
    pub fn merge(&mut self, other: Self) {
        self.pages.extend(other.pages);
        self.locked_pages.extend(other.locked_pages);
        self.locked_pages.retain(|id, _| !self.pages.contains_key(id));
    }
}

/// Returns the strictest [`BestiaryUnlock`] that `unit`, which has been seen, satisfies.
fn get_reached_unlock(unit: &Unit) -> BestiaryUnlock {
    if unit.is_dead() || unit.was_revived {
        BestiaryUnlock::Felled
    } else if unit.was_attacked || unit.actions_taken > 0 {
        BestiaryUnlock::Fought
    } else {
        BestiaryUnlock::Seen
    }
}

fn create_page(battle: &Battle, unit: UnitId, habitats: &[String]) -> BestiaryPage {
    let data = battle.data();
    let definition = battle.get_definition(unit);
    let character = battle.get_character(unit);
    let format_drop = |&(item, chance)| format!("{} {chance}%", data.items[item].label.name);
    BestiaryPage {
        name: definition.label.name.clone(),
        description: battle.expand_text(&definition.label.description).into_owned(),
        sprite: character.appearance.sprite.clone(),
        class: describe::format_classes(data, character),
        tags: character.iter_tags(data).cloned().collect(),
        habitats: habitats.into(),
        first_level_name: battle.level().name.clone(),
        level: character.level(),
        stats: describe::iter_visible_stats(data, character)
            .map(|stat| (describe::get_stat_name(data, stat).into(), character.stats[stat]))
            .collect(),
        skills: describe_skills(data, character),
        defences: [
            describe::list_defences(data, &character.defences),
            describe::list_aptitudes(data, character),
        ]
        .concat(),
        drops: definition.reward.drops.iter().map(format_drop).collect(),
    }
}

/// Lists the name and description of the normal attack and of each learned skill, without duplicates.
fn describe_skills(data: &Database, character: &Character) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    for skill_id in character.attack.into_iter().chain(character.iter_learned_skills()) {
        let skill = &data.skills[skill_id];
        let row = (skill.label.name.clone(), describe::format_skill(data, skill));
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    rows
}
