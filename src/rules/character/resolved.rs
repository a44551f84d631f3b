//! A character with its derived stats, skills and weapons.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::distinct::collect_unique;
use super::{Ability, Appearance, CharacterProgress, FallbackAction, Flight, Personality};
use crate::rules::battle_ai::{BattleAi, Row};
use crate::rules::condition::Condition;
use crate::rules::data::Database;
use crate::rules::{
    Aptitudes, ClassId, CommandId, Defences, ItemId, Label, SkillId, SkillSelection, SlotId,
    StatId, Stats, StatusId,
};

/// A [`CharacterProgress`] and everything that is derived from it. Equality and hashing use only
/// `progress`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Character {
    pub progress: CharacterProgress,
    pub label: Label,
    pub appearance: Appearance,
    pub class: ClassId,
    pub flight: Flight,
    /// The bits of its tags in [`Database::movement_tags`].
    pub movement_tags: u32,
    /// The sight radius, if it has its own.
    pub vision: Option<u32>,
    /// Includes equipment, but not terrain or status effects. For a pool, the value is its maximum.
    pub stats: Stats,
    pub defences: Defences,
    pub aptitudes: Aptitudes,
    /// The normal attack: that of the first weapon, or else the unarmed one. Its kind is always
    /// `Physical` or `Magic`.
    pub attack: Option<SkillId>,
    /// The equipped weapons, in slot order.
    pub weapons: Vec<Weapon>,
    /// The innate and learned skills.
    pub skills: Vec<SkillId>,
    /// The effects of the items in the inventory that the character may use.
    pub item_skills: Vec<SkillId>,
    /// The permanent status effects: innate, learned and from equipment.
    pub traits: Vec<StatusId>,
    /// The menu, if the player controls the character.
    pub commands: Vec<CommandId>,
    /// The battle AI phases, then the plain `battle_ai`. The first whose conditions are true is
    /// used.
    pub battle_ais: Arc<[BattleAi]>,
    pub fallback_action: FallbackAction,
    pub personality: Personality,
    pub range_dependency: RangeDependency,
}

impl Character {
    /// Derives a character from `progress` and the definitions in `data`.
    pub fn new(data: &Database, progress: CharacterProgress) -> Self {
        let definition = &data.characters[progress.definition];
        let class = &data.classes[progress.class.0];

        let mut stats = Stats::default();
        for stat in data.iter_stat_ids() {
            stats[stat] = progress.compute_stat(data, stat, &mut |_, _| {});
        }
        let (skills, traits) = list_skills_and_traits(data, &progress);
        let weapons: Vec<_> = progress
            .equipment
            .iter()
            .filter_map(|(&slot, &item)| {
                Some(Weapon { slot, item, attack: data.items[item].attack? })
            })
            .collect();
        let item_skills = progress
            .inventory
            .iter()
            .filter(|&&item| progress.check_item_allowed(data, item).is_ok())
            .filter_map(|&item| data.items[item].effect);
        let battle_ais =
            if progress.ignores_battle_ai { Arc::default() } else { definition.battle_ais.clone() };
        let unarmed_attack = progress.get_setting(data, |profile| profile.attack).flatten();
        let sprite = progress.get_setting(data, |profile| profile.sprite.as_ref());
        let commands = progress.get_setting(data, |profile| profile.commands.as_ref());

        Self {
            label: Label { name: progress.name.clone(), ..definition.label.clone() },
            appearance: Appearance {
                sprite: sprite.unwrap_or(&definition.appearance.sprite).clone(),
                ..definition.appearance.clone()
            },
            class: progress.class.0,
            flight: class.flight,
            movement_tags: compute_movement_tags(data, &progress),
            vision: progress.get_setting(data, |profile| profile.vision),
            stats,
            defences: class.profile.defences.with_overrides(&definition.profile.defences),
            aptitudes: progress.merge_aptitudes(data),
            attack: weapons.first().map(|weapon| weapon.attack).or(unarmed_attack),
            weapons,
            skills,
            item_skills: collect_unique(item_skills),
            traits,
            commands: commands.unwrap_or(&data.rules.commands).clone(),
            fallback_action: definition.fallback_action,
            personality: definition.personality,
            range_dependency: RangeDependency::from_battle_ais(
                data,
                &battle_ais,
                definition.personality,
            ),
            battle_ais,
            progress,
        }
    }

    /// Like [`Character::new`], but raises the maximum HP to at least 1.
    pub fn create_living(data: &Database, progress: CharacterProgress) -> Self {
        let mut character = Self::new(data, progress);
        character.stats[StatId::HP] = character.stats[StatId::HP].max(1);
        character
    }

    /// The character's own level, as opposed to that of its class.
    pub fn level(&self) -> i32 {
        self.progress.own_level.level
    }

    /// The weapon that makes the attack `selection`. `None` for a skill or an unarmed attack.
    pub fn get_weapon(&self, selection: SkillSelection) -> Option<&Weapon> {
        match selection {
            SkillSelection::Normal | SkillSelection::Critical | SkillSelection::SureCritical => {
                self.weapons.first()
            }
            SkillSelection::OffHand(index) => self.weapons.get(usize::from(index)),
            SkillSelection::Skill(_) | SkillSelection::Free(_) => None,
        }
    }

    pub fn has_battle_ai(&self) -> bool {
        !self.battle_ais.is_empty()
    }

    /// Whether a row of any of its battle AIs is secret.
    pub fn has_secret_rows(&self) -> bool {
        self.battle_ais.iter().flat_map(|battle_ai| &battle_ai.rows).any(|row| row.is_secret)
    }

    /// The rows of all its battle AIs.
    pub fn iter_ai_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.battle_ais.iter().flat_map(|battle_ai| &battle_ai.rows)
    }

    /// The conditions of its battle AI phases, then those of all their rows.
    pub fn iter_ai_conditions(&self) -> impl Iterator<Item = &Condition> {
        let phase_conditions = self.battle_ais.iter().flat_map(|battle_ai| &battle_ai.when);
        phase_conditions.chain(self.iter_ai_rows().flat_map(|row| &row.when))
    }

    /// The skills in its battle AI rows, then `skills`. May contain duplicates.
    pub fn iter_learned_skills(&self) -> impl Iterator<Item = SkillId> {
        let row_skills = self.iter_ai_rows().filter_map(|row| row.action.get_skill());
        row_skills.chain(self.skills.iter().copied())
    }

    /// Whether `skill` is a learned skill, or the effect of a usable item in the inventory.
    pub fn knows_skill(&self, skill: SkillId) -> bool {
        self.iter_learned_skills().any(|learned| learned == skill)
            || self.item_skills.contains(&skill)
    }

    /// The tags of the class, the subclass and the character.
    pub fn iter_tags<'a>(&self, data: &'a Database) -> impl Iterator<Item = &'a String> + use<'a> {
        self.progress.iter_profiles(data).flat_map(|(profile, _)| &profile.tags)
    }
}

impl PartialEq for Character {
    fn eq(&self, other: &Self) -> bool {
        self.progress == other.progress
    }
}

impl Eq for Character {}

impl Hash for Character {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.progress.hash(hasher);
    }
}

/// The value of [`Character::movement_tags`] for `progress`.
fn compute_movement_tags(data: &Database, progress: &CharacterProgress) -> u32 {
    let tags = progress.iter_profiles(data).flat_map(|(profile, _)| &profile.tags);
    let indices = tags.filter_map(|tag| data.movement_tags.iter().position(|other| other == tag));
    indices.fold(0, |bits, index| bits | 1 << index)
}

/// The values of [`Character::skills`] and [`Character::traits`] for `progress`.
fn list_skills_and_traits(
    data: &Database,
    progress: &CharacterProgress,
) -> (Vec<SkillId>, Vec<StatusId>) {
    let definition = &data.characters[progress.definition];
    let mut skills = definition.skills.clone();
    let mut traits = definition.traits.clone();
    if !definition.is_obstacle {
        traits.extend(&data.rules.traits);
    }
    if progress.ignores_battle_ai {
        let rows = definition.battle_ais.iter().flat_map(|battle_ai| &battle_ai.rows);
        let row_skills = rows.filter_map(|row| row.action.get_skill());
        skills.extend(row_skills.filter(|&skill| data.skills[skill].item.is_none()));
    }
    for ability in progress.list_learned_abilities(data) {
        match ability {
            Ability::Skill(skill) => skills.push(skill),
            Ability::Trait(status) => traits.push(status),
        }
    }
    traits.extend(progress.equipment.values().flat_map(|&item| &data.items[item].traits));
    (collect_unique(skills), collect_unique(traits))
}

/// An equipped item that has an attack.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Weapon {
    pub slot: SlotId,
    pub item: ItemId,
    pub attack: SkillId,
}

/// The inputs that a character's attack distances depend on. The movement AI uses this to avoid
/// computing them for each target.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum RangeDependency {
    /// Only which skills are usable.
    UsableSkills,
    /// Also the battle AI phase, the slot, or conditions that don't refer to the target.
    OwnState,
    /// Also the target.
    Target,
}

impl RangeDependency {
    fn from_battle_ais(data: &Database, battle_ais: &[BattleAi], personality: Personality) -> Self {
        let can_attack =
            |row: &&Row| row.action.get_skill().is_none_or(|skill| data.skills[skill].is_attack());
        let iter_attack_rows =
            || battle_ais.iter().flat_map(|battle_ai| &battle_ai.rows).filter(can_attack);
        let iter_phase_conditions = || battle_ais.iter().flat_map(|battle_ai| &battle_ai.when);

        let phase_depends_on_target = iter_phase_conditions().any(|condition| {
            condition
                .contains(|term| term.refers_to_enemy() || matches!(term, Condition::Distance(_)))
        });
        let row_depends_on_target = iter_attack_rows()
            .flat_map(|row| &row.when)
            .any(|condition| condition.contains(Condition::refers_to_enemy));
        if phase_depends_on_target || row_depends_on_target || personality != Personality::Plain {
            return Self::Target;
        }

        let is_unconditional = iter_phase_conditions().next().is_none()
            && iter_attack_rows().all(|row| row.when.is_empty() && row.slot == 0);
        if is_unconditional { Self::UsableSkills } else { Self::OwnState }
    }
}
