//! The party between battles. It refers to data by string id, because each level has its own indices.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::content::limits;
use crate::rules::character::{Ability, Character, CharacterProgress, LevelProgress, Role};
use crate::rules::data::Database;
use crate::rules::{
    Battle, ClassId, EntryId, Id, ItemId, Level, PaletteEntry, Presence, SideId, SlotId, UnitId,
    Value, Var, derive_seed,
};

/// The id of the party variable that holds its money.
pub const MONEY: &str = Var::MONEY;
/// Precedes the wear in the string id of an item. No id in a level contains a control character.
const WEAR_SEPARATOR: char = '\t';

/// The members, items and variables that carry over from one battle to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Company", default, deny_unknown_fields)]
pub struct Party {
    /// Increases with each victory. A battle counts only if it began with the current value.
    #[serde(rename = "battles")]
    pub victory_count: u32,
    /// A unique id that changes with each victory and each revert. It distinguishes branches of
    /// progress that have the same `victory_count`.
    pub epoch: String,
    /// Keyed by entry id.
    pub members: BTreeMap<String, PartyMember>,
    /// The entry ids of the members that have died permanently.
    #[serde(rename = "lost")]
    pub dead_member_ids: BTreeSet<String>,
    /// The ids of the items that no member carries.
    #[serde(rename = "stores")]
    pub inventory: Vec<String>,
    /// The values of the party variables, by id.
    pub vars: BTreeMap<String, i32>,
    /// The values of the campaign variables, by id.
    #[serde(rename = "story", skip_serializing_if = "BTreeMap::is_empty")]
    pub campaign_vars: BTreeMap<String, Value>,
    /// The number of scenes in the journal whose effects this party includes.
    #[serde(rename = "scenes", skip_serializing_if = "is_zero")]
    pub scene_count: usize,
}

/// A level, and the experience towards the next one.
type SerializedLevel = (i32, i32);
/// A class id, and the member's level in that class.
type SerializedClass = (String, SerializedLevel);

/// The serializable form of a [`CharacterProgress`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Member", default, deny_unknown_fields)]
pub struct PartyMember {
    name: String,
    seed: u64,
    max_level: i32,
    level: SerializedLevel,
    pub(super) class: SerializedClass,
    pub(super) subclass: Option<SerializedClass>,
    /// Permanent stat changes, by stat id.
    boosts: BTreeMap<String, i32>,
    skills: BTreeSet<String>,
    traits: BTreeSet<String>,
    /// Item ids, by slot id.
    pub(super) equipment: BTreeMap<String, String>,
    /// The ids of the items that are carried but not equipped.
    #[serde(rename = "pack")]
    pub(super) inventory: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ignores_battle_ai: bool,
}

/// Returns the item with the string id `id`. The inverse of [`format_item_id`].
pub fn find_item(data: &Database, id: &str) -> Option<ItemId> {
    let (id, wear) = match id.split_once(WEAR_SEPARATOR) {
        Some((id, wear)) => (id, wear.parse().ok()?),
        None => (id, 0),
    };
    Some(data.items.find(|item| item.label.id == id)?.with_wear(wear))
}

/// Returns the string id of `item`: that of its definition, followed by its wear if it has any.
pub fn format_item_id(data: &Database, item: ItemId) -> String {
    let id = &data.items[item].label.id;
    if item.wear() == 0 { id.clone() } else { format!("{id}{WEAR_SEPARATOR}{}", item.wear()) }
}

/// Returns what the shop pays for `item`: half its price, scaled by its remaining durability.
pub fn get_sell_price(data: &Database, item: ItemId) -> i32 {
    let definition = &data.items[item];
    let remaining = definition.get_remaining_durability(item).unwrap_or(1);
    let durability = definition.durability.unwrap_or(1);
    (i64::from(definition.price) * i64::from(remaining) / (2 * i64::from(durability))) as i32
}

fn find_class(data: &Database, id: &str) -> Option<ClassId> {
    data.classes.find(|class| class.label.id == id)
}

pub(super) fn find_slot(data: &Database, id: &str) -> Option<SlotId> {
    data.slots.find(|slot| slot.label.id == id)
}

/// Returns whether `entry` is a party member: a single, player-controlled unit on the party's side.
pub fn is_member_entry(entry: &PaletteEntry) -> bool {
    entry.side == SideId::PARTY && entry.is_player_controlled() && entry.count == 1
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

fn clamp_level(level: i32) -> i32 {
    level.clamp(1, CharacterProgress::MAX_LEVEL)
}

fn deserialize_level((level, experience): SerializedLevel) -> LevelProgress {
    LevelProgress {
        level: clamp_level(level),
        experience: experience.clamp(0, *limits::AMOUNT_RANGE.end()),
    }
}

impl PartyMember {
    fn from_progress(data: &Database, progress: &CharacterProgress) -> Self {
        let serialize_level = |level: LevelProgress| (level.level, level.experience);
        let serialize_class =
            |(class, level)| (data.classes[class].label.id.clone(), serialize_level(level));
        let serialize_item = |&item: &ItemId| format_item_id(data, item);
        let mut skills = BTreeSet::new();
        let mut traits = BTreeSet::new();
        for ability in progress.list_learned_abilities(data) {
            match ability {
                Ability::Skill(skill) => skills.insert(data.skills[skill].label.id.clone()),
                Ability::Trait(status) => {
                    traits.insert(data.status_effects[status].label.id.clone())
                }
            };
        }
        Self {
            name: progress.name.clone(),
            seed: progress.seed,
            max_level: progress.max_level,
            level: serialize_level(progress.own_level),
            class: serialize_class(progress.class),
            subclass: progress.subclass.map(serialize_class),
            boosts: progress
                .boosts
                .iter()
                .map(|(&stat, &boost)| (data.get_stat(stat).label.id.clone(), boost))
                .collect(),
            skills,
            traits,
            equipment: progress
                .equipment
                .iter()
                .map(|(&slot, item)| (data.slots[slot].label.id.clone(), serialize_item(item)))
                .collect(),
            inventory: progress.inventory.iter().map(serialize_item).collect(),
            ignores_battle_ai: progress.ignores_battle_ai,
        }
    }

    /// Resolves the ids against `data` and omits those that it does not define. `entry_progress` is
    /// that of the level's own entry, and provides the definition and the fallback class. Numbers are
    /// clamped, because they come from a file.
    fn to_progress(
        &self,
        data: &Database,
        entry_progress: &CharacterProgress,
    ) -> CharacterProgress {
        let resolve_class = |(id, level): &SerializedClass| {
            Some((find_class(data, id)?, deserialize_level(*level)))
        };
        let resolve_boost = |(id, &boost): (&String, &i32)| {
            let stat = data.stats.iter().find(|stat| stat.label.id == *id)?.id;
            Some((stat, boost.clamp(-stat.max_value(), stat.max_value())))
        };
        let skills = data
            .skills
            .iter()
            .filter(|(_, skill)| self.skills.contains(&skill.label.id))
            .map(|(id, _)| Ability::Skill(id));
        let traits = data
            .status_effects
            .iter()
            .filter(|(_, status)| self.traits.contains(&status.label.id) && status.is_permanent())
            .map(|(id, _)| Ability::Trait(id));
        let name_characters = self.name.chars().filter(|character| !character.is_control());
        CharacterProgress {
            definition: entry_progress.definition,
            name: name_characters.take(limits::MAX_NAME_LENGTH).collect(),
            role: Role::Party,
            seed: self.seed,
            max_level: clamp_level(self.max_level),
            own_level: deserialize_level(self.level),
            class: resolve_class(&self.class).unwrap_or(entry_progress.class),
            subclass: self.subclass.as_ref().and_then(resolve_class),
            boosts: self.boosts.iter().filter_map(resolve_boost).collect(),
            battle_boosts: BTreeMap::new(),
            retained_abilities: skills.chain(traits).collect(),
            equipment: self
                .equipment
                .iter()
                .filter_map(|(slot, item)| find_slot(data, slot).zip(find_item(data, item)))
                .collect(),
            inventory: self.inventory.iter().filter_map(|id| find_item(data, id)).collect(),
            ignores_battle_ai: self.ignores_battle_ai,
        }
    }

    /// Iterates over the ids of the equipped items, then those of the carried ones.
    pub(super) fn iter_items(&self) -> impl Iterator<Item = &String> {
        self.equipment.values().chain(&self.inventory)
    }

    /// Iterates over the items that [`PartyMember::to_progress`] omits: those that `data` does not
    /// define, then those in a slot that it does not define.
    fn iter_unresolved_items(&self, data: &Database) -> impl Iterator<Item = &String> {
        let unknown_items = self.iter_items().filter(|item| find_item(data, item).is_none());
        let items_in_unknown_slots = self
            .equipment
            .iter()
            .filter(|(slot, item)| {
                find_slot(data, slot).is_none() && find_item(data, item).is_some()
            })
            .map(|(_, item)| item);
        unknown_items.chain(items_in_unknown_slots)
    }
}

impl Party {
    /// Adds the members and party variables that `level` introduces. Each new member's random seed is
    /// derived from `campaign_seed`. An entry with `joins` is added only if `is_deploying` is true.
    pub fn add_new_members(&mut self, level: &Level, campaign_seed: u64, is_deploying: bool) {
        let member_entries = level.entries.rows().iter().filter(|entry| is_member_entry(entry));
        for entry in member_entries.clone() {
            let is_dead = !entry.is_leader && self.dead_member_ids.contains(&entry.id);
            let is_deferred = entry.only_if_recruited || (entry.joins_in_battle && !is_deploying);
            if is_deferred || is_dead || self.members.contains_key(&entry.id) {
                continue;
            }
            let member_index = self.members.len() + self.dead_member_ids.len();
            let seed = derive_seed(campaign_seed, member_index as u64);
            let progress = CharacterProgress { seed, ..entry.character.progress.clone() };
            self.update_member(&level.data, entry, &progress);
        }

        // This level may have a smaller `pack_size` than the previous one.
        let capacity = level.data.rules.inventory_size as usize;
        for entry in member_entries {
            if let Some(member) = self.members.get_mut(&entry.id)
                && member.inventory.len() > capacity
            {
                self.inventory.extend(member.inventory.drain(capacity..));
            }
        }

        for var in level.vars.rows().iter().filter(|var| var.is_party_var) {
            if let Value::Number(initial_value) = var.initial_value {
                self.vars.entry(var.id.clone()).or_insert(initial_value);
            }
        }
    }

    /// Lists the entries of `level` that correspond to a current member.
    pub fn list_member_entries<'a>(&self, level: &'a Level) -> Vec<(EntryId, &'a PaletteEntry)> {
        level
            .entries
            .iter()
            .filter(|(_, entry)| is_member_entry(entry) && self.members.contains_key(&entry.id))
            .collect()
    }

    /// Builds a member's character from the data of `level`. Returns `None` if `entry_id` is not a member.
    pub fn create_character(&self, level: &Level, entry_id: EntryId) -> Option<Character> {
        let entry = level.entries.rows().get(entry_id.index())?;
        let member = self.members.get(&entry.id)?;
        let progress = member.to_progress(&level.data, &entry.character.progress);
        Some(Character::create_living(&level.data, progress))
    }

    /// Stores `progress` as the member for `entry`. The member keeps any class, ability or boost that
    /// `data` does not define, and such items move to the party's inventory.
    pub fn update_member(
        &mut self,
        data: &Database,
        entry: &PaletteEntry,
        progress: &CharacterProgress,
    ) {
        let previous = self.members.remove(&entry.id).unwrap_or_default();
        let mut member = PartyMember::from_progress(data, progress);
        self.inventory.extend(previous.iter_unresolved_items(data).cloned());

        // The entry's class was only a fallback for an unknown one, unless it has changed since.
        let (previous_class_id, _) = &previous.class;
        let (current_class, _) = progress.class;
        let had_unknown_class =
            !previous_class_id.is_empty() && find_class(data, previous_class_id).is_none();
        if had_unknown_class && current_class == entry.character.class {
            member.class = previous.class;
        }
        member.subclass = member.subclass.or(previous.subclass);
        member.skills.extend(previous.skills);
        member.traits.extend(previous.traits);
        member.boosts = previous.boosts.into_iter().chain(member.boosts).collect();
        self.members.insert(entry.id.clone(), member);
    }

    /// Returns the value of the [`MONEY`] variable, or 0 if it is not set.
    pub fn get_money(&self) -> i32 {
        self.vars.get(MONEY).copied().unwrap_or(0)
    }

    /// Removes one `item_id` from the party's inventory. Returns `None` if there is none.
    pub fn take_item(&mut self, item_id: &str) -> Option<String> {
        let index = self.inventory.iter().position(|id| id == item_id)?;
        Some(self.inventory.remove(index))
    }

    /// Returns the party after winning or retreating from `battle`. Unless `revives_dead` is true, dead members other than
    /// a leader leave the party, and their items move to its inventory.
    pub fn with_battle_result(mut self, battle: &Battle, revives_dead: bool) -> Self {
        let data = battle.data();
        for (unit_id, unit) in battle.units().iter() {
            let entry = battle.get_entry(unit_id);
            let is_member = is_member_entry(entry) || self.is_new_recruit(battle, unit_id);
            if !is_member || unit.presence == Presence::Absent || unit.index > 0 {
                continue;
            }
            self.update_member(data, entry, &unit.character.progress);
            if unit.is_dead() && !revives_dead && !entry.is_leader {
                self.remove_dead_member(&entry.id);
            }
        }
        let stored_items = battle.stored_items().iter();
        self.inventory.extend(stored_items.map(|&item| format_item_id(data, item)));
        for (var_id, var) in battle.level().vars.iter().filter(|(_, var)| var.is_party_var) {
            if let Value::Number(amount) = battle.get_var(var_id) {
                self.vars.insert(var.id.clone(), *amount);
            }
        }
        self.victory_count = self.victory_count.saturating_add(1);
        self
    }

    /// Returns whether `unit_id` is a unique, player-controlled unit that has never been a member.
    fn is_new_recruit(&self, battle: &Battle, unit_id: UnitId) -> bool {
        let entry = battle.get_entry(unit_id);
        battle.is_player_controlled(unit_id)
            && entry.count == 1
            && !self.members.contains_key(&entry.id)
            && !self.dead_member_ids.contains(&entry.id)
    }

    fn remove_dead_member(&mut self, member_id: &str) {
        if let Some(member) = self.members.remove(member_id) {
            self.inventory.extend(member.iter_items().cloned());
        }
        self.dead_member_ids.insert(member_id.into());
    }
}
