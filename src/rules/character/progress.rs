//! The state of a character that persists between battles.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::distinct::collect_unique;
use super::{Ability, AbilityUnlock, CharacterChange, Profile};
use crate::rules::data::Database;
use crate::rules::difficulty::Difficulty;
use crate::rules::random::derive_seed;
use crate::rules::version::RuleChange;
use crate::rules::{Aptitudes, CharacterId, ClassId, Id, ItemId, SlotId, StatId};

/// The levels, classes and items of one individual. Its stats and skills are derived from these.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CharacterProgress {
    pub definition: CharacterId,
    pub name: String,
    pub role: Role,
    /// Determines its random growth and its random ability unlocks.
    pub seed: u64,
    /// The level cap of the character, and of a class that defines none.
    pub max_level: i32,
    pub own_level: LevelProgress,
    pub class: (ClassId, LevelProgress),
    pub subclass: Option<(ClassId, LevelProgress)>,
    /// The permanent stat changes from items and scripts.
    pub boosts: BTreeMap<StatId, i32>,
    /// The stat changes that end with the battle. A campaign doesn't store them.
    pub battle_boosts: BTreeMap<StatId, i32>,
    /// The abilities that were granted directly, or unlocked by a previous class.
    pub retained_abilities: Vec<Ability>,
    pub equipment: BTreeMap<SlotId, ItemId>,
    pub inventory: Vec<ItemId>,
    /// True for a recruit. The skills of its battle AI become ordinary skills that the player
    /// selects.
    pub ignores_battle_ai: bool,
}

/// The level and experience of a character, a class or a subclass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LevelProgress {
    pub level: i32,
    /// The experience gained since reaching `level`.
    pub experience: i32,
}

impl LevelProgress {
    pub fn from_level(level: i32) -> Self {
        Self { level, experience: 0 }
    }
}

/// Selects the growth rules of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Party,
    /// The stats from its class are scaled, and its levels unlock no skills.
    Enemy(Difficulty),
}

impl CharacterProgress {
    /// The upper bound of every level and level cap.
    pub const MAX_LEVEL: i32 = 999;

    /// The initial progress of the character `id`. `level` defaults to that of its definition.
    pub fn new(data: &Database, id: CharacterId, level: Option<i32>, role: Role) -> Self {
        let definition = &data.characters[id];
        let level = level.unwrap_or(definition.level);
        // An explicit class level keeps its offset from the character's level.
        let create_class_progress = |(class, explicit_level): (ClassId, Option<i32>)| {
            let offset = explicit_level.map_or(0, |class_level| class_level - definition.level);
            (class, LevelProgress::from_level((level + offset).clamp(1, Self::MAX_LEVEL)))
        };
        Self {
            definition: id,
            name: definition.label.name.clone(),
            role,
            seed: 0,
            max_level: definition.profile.max_level.unwrap_or(data.rules.growth.max_level),
            own_level: LevelProgress::from_level(level),
            class: create_class_progress(definition.class),
            subclass: definition.subclass.map(create_class_progress),
            boosts: BTreeMap::new(),
            battle_boosts: BTreeMap::new(),
            retained_abilities: Vec::new(),
            equipment: definition.equipment.clone(),
            inventory: definition.inventory.clone(),
            ignores_battle_ai: false,
        }
    }

    /// The profiles of the class, the subclass and the character, in that order, each with its
    /// level.
    pub fn iter_profiles<'a>(
        &self,
        data: &'a Database,
    ) -> impl Iterator<Item = (&'a Profile, i32)> + use<'a> {
        self.iter_classes()
            .map(|(class, progress)| (&data.classes[class].profile, progress.level))
            .chain([(&data.characters[self.definition].profile, self.own_level.level)])
    }

    fn iter_classes(&self) -> impl Iterator<Item = (ClassId, LevelProgress)> + use<> {
        [self.class].into_iter().chain(self.subclass)
    }

    /// The result of `get_field` for the character's profile, or else for that of its class.
    pub fn get_setting<'a, T>(
        &self,
        data: &'a Database,
        get_field: impl Fn(&'a Profile) -> Option<T>,
    ) -> Option<T> {
        get_field(&data.characters[self.definition].profile)
            .or_else(|| get_field(&data.classes[self.class.0].profile))
    }

    /// The aptitudes of the class, overridden by those of the character.
    pub(super) fn merge_aptitudes(&self, data: &Database) -> Aptitudes {
        let class_aptitudes = &data.classes[self.class.0].profile.aptitudes;
        class_aptitudes.with_overrides(&data.characters[self.definition].profile.aptitudes)
    }

    /// Whether `seed` can affect the character, at its current level or a later one.
    pub fn depends_on_seed(&self, data: &Database) -> bool {
        let is_random = |(profile, _): (&Profile, i32)| {
            profile.random_growth == Some(true)
                || profile.unlocks.iter().any(|unlock| unlock.chance.is_some())
        };
        (self.role == Role::Party && self.has_growth(data))
            || self.iter_profiles(data).any(is_random)
    }

    /// Whether gaining a level can change the character. If not, it gains no experience.
    pub fn has_growth(&self, data: &Database) -> bool {
        self.iter_profiles(data).any(|(profile, _)| {
            !profile.growth.is_empty()
                || !profile.unlocks.is_empty()
                || profile.restrictions.iter().any(|restriction| restriction.min_level > Some(1))
        })
    }

    /// Whether no future level can lower a stat or add a trait, either of which could increase the
    /// damage that the character takes.
    pub fn never_weakens(&self, data: &Database) -> bool {
        self.iter_profiles(data).all(|(profile, level)| {
            let get_base_value = |stat| profile.stats.get(stat).copied().unwrap_or(0);
            let is_future_trait = |unlock: &AbilityUnlock| {
                matches!(unlock.ability, Ability::Trait(_))
                    && (unlock.level > level || unlock.chance.is_some())
            };
            profile.growth.iter().all(|(stat, curve)| curve.never_decreases(get_base_value(stat)))
                && !profile.unlocks.iter().any(is_future_trait)
        })
    }

    /// The retained abilities, then the unlocked ones in order of level. May contain duplicates.
    pub fn list_learned_abilities(&self, data: &Database) -> Vec<Ability> {
        let sense = self.get_setting(data, |profile| profile.unlock_chance_percent).unwrap_or(100);
        let aptitudes = self.merge_aptitudes(data);
        let mut unlocked = Vec::new();
        for (profile, level) in self.iter_profiles(data) {
            for unlock in &profile.unlocks {
                let chance_percent = match unlock.ability {
                    Ability::Skill(id) => {
                        aptitudes.scale_amount(data.skills[id].tags, sense.into()) as i32
                    }
                    Ability::Trait(_) => sense,
                };
                if let Some(unlock_level) = self.find_unlock_level(unlock, level, chance_percent) {
                    unlocked.push((unlock_level, unlock.ability));
                }
            }
        }
        unlocked.sort_by_key(|&(level, _)| level);
        let unlocked_abilities = unlocked.into_iter().map(|(_, ability)| ability);
        self.retained_abilities.iter().copied().chain(unlocked_abilities).collect()
    }

    /// The first level up to `current_level` at which the roll for `unlock` succeeds.
    fn find_unlock_level(
        &self,
        unlock: &AbilityUnlock,
        current_level: i32,
        chance_percent: i32,
    ) -> Option<i32> {
        let applies_to_enemies =
            unlock.chance.is_none() && matches!(unlock.ability, Ability::Trait(_));
        if self.role != Role::Party && !applies_to_enemies {
            return None;
        }
        let ability_key = match unlock.ability {
            Ability::Skill(skill) => 2 * skill.index(),
            Ability::Trait(status) => 2 * status.index() + 1,
        };
        let seed = derive_seed(!self.seed, ability_key as u64);
        (unlock.level..=current_level).find(|&level| {
            // The threshold is a product of two percentages.
            let roll = (derive_seed(seed, level as u64) % (100 * 100)) as i32;
            unlock.chance.is_none_or(|chance| roll < chance * chance_percent)
        })
    }

    /// The experience needed to go from `level` to the next level of `class`, or of the character
    /// if `class` is `None`. Returns `None` at the level cap.
    pub fn get_next_level_cost(
        &self,
        data: &Database,
        class: Option<ClassId>,
        level: i32,
    ) -> Option<i32> {
        let class_profile = class.map(|class| &data.classes[class].profile);
        let max_level =
            class_profile.and_then(|profile| profile.max_level).unwrap_or(self.max_level);
        if level >= max_level {
            return None;
        }
        let level_cost = class_profile
            .and_then(|profile| profile.level_cost.as_ref())
            .or_else(|| self.get_setting(data, |profile| profile.level_cost.as_ref()))
            .unwrap_or(&data.rules.growth.level_cost);
        let speed = class_profile
            .and_then(|profile| profile.leveling_speed)
            .or_else(|| self.get_setting(data, |profile| profile.leveling_speed))
            .unwrap_or_default();
        Some(level_cost.get_cost(level + 1, speed))
    }

    /// Whether the character is in the party, has growth, and has a level that is below its cap.
    pub fn can_gain_experience(&self, data: &Database) -> bool {
        let is_below_cap = |class, progress: LevelProgress| {
            self.get_next_level_cost(data, class, progress.level).is_some()
        };
        self.role == Role::Party
            && self.has_growth(data)
            && (self.iter_classes().any(|(class, progress)| is_below_cap(Some(class), progress))
                || is_below_cap(None, self.own_level))
    }

    /// Returns a copy with `change` applied. It equals `self` if `change` has no effect.
    pub fn with_change(&self, data: &Database, change: CharacterChange) -> Self {
        let mut updated = self.clone();
        match change {
            CharacterChange::Stat(stat, amount) => add_boost(&mut updated.boosts, stat, amount),
            CharacterChange::StatForBattle(stat, amount) => {
                add_boost(&mut updated.battle_boosts, stat, amount);
            }
            CharacterChange::Experience(amount) => {
                if self.can_gain_experience(data) {
                    updated.own_level = self.add_experience(data, None, self.own_level, amount);
                    let classes = [&mut updated.class].into_iter().chain(&mut updated.subclass);
                    for (class, progress) in classes {
                        *progress = self.add_experience(data, Some(*class), *progress, amount);
                    }
                }
            }
            CharacterChange::Class(class) | CharacterChange::Reclass(class) => {
                if class != self.class.0 {
                    updated.class = (class, LevelProgress::from_level(1));
                    let keeps_stats = change == CharacterChange::Class(class);
                    updated.finish_class_change(data, self, keeps_stats);
                }
            }
            CharacterChange::Subclass(class) => {
                if self.subclass.is_none_or(|(current, _)| current != class) {
                    updated.subclass = Some((class, LevelProgress::from_level(1)));
                    updated.finish_class_change(data, self, true);
                }
            }
            CharacterChange::RaiseMaxLevel(amount) => {
                updated.max_level = (self.max_level + amount).min(Self::MAX_LEVEL);
            }
            CharacterChange::Learn(ability) => {
                if !self.has_ability(data, ability) {
                    updated.retained_abilities.push(ability);
                }
            }
        }
        updated
    }

    /// Returns `progress` with `amount` added and converted to levels. The excess at the cap is
    /// lost.
    fn add_experience(
        &self,
        data: &Database,
        class: Option<ClassId>,
        progress: LevelProgress,
        amount: i32,
    ) -> LevelProgress {
        let mut level = progress.level;
        let mut experience = progress.experience + amount;
        while let Some(cost) = self.get_next_level_cost(data, class, level) {
            if experience < cost {
                return LevelProgress { level, experience };
            }
            experience -= cost;
            level += 1;
        }
        LevelProgress::from_level(level)
    }

    fn has_ability(&self, data: &Database, ability: Ability) -> bool {
        let definition = &data.characters[self.definition];
        let is_innate = match ability {
            Ability::Skill(skill) => definition.skills.contains(&skill),
            Ability::Trait(status) => definition.traits.contains(&status),
        };
        is_innate || self.list_learned_abilities(data).contains(&ability)
    }

    /// Carries the abilities of `previous` over to the new class, and also its stats if
    /// `keeps_stats`.
    fn finish_class_change(&mut self, data: &Database, previous: &Self, keeps_stats: bool) {
        if keeps_stats && data.has_rule(RuleChange::PromotionKeepsStats) {
            self.raise_stats_to(data, previous);
        }
        self.retained_abilities = collect_unique(previous.list_learned_abilities(data));
        self.unequip_forbidden_items(data);
    }

    /// Adds a boost to each stat that is lower than in `previous`.
    fn raise_stats_to(&mut self, data: &Database, previous: &Self) {
        // A battle boost that takes a stat to its limit would hide a permanent loss.
        let [previous, current] = [previous, &*self]
            .map(|progress| Self { battle_boosts: BTreeMap::new(), ..progress.clone() });
        for stat in data.iter_stat_ids() {
            let previous_value = previous.compute_stat(data, stat, &mut |_, _| {});
            let value = current.compute_stat(data, stat, &mut |_, _| {});
            if value < previous_value {
                add_boost(&mut self.boosts, stat, previous_value - value);
            }
        }
    }
}

fn add_boost(boosts: &mut BTreeMap<StatId, i32>, stat: StatId, amount: i32) {
    let boost = boosts.entry(stat).or_default();
    *boost = (*boost + amount).clamp(-stat.max_value(), stat.max_value());
}
