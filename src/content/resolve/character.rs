//! Resolves character definitions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Resolver;
use super::lint::{check_character_fields, check_learned_rows};
use super::names::Definition;
use super::sprites::LookKind;
use crate::content::field::{Map, SpannedField};
use crate::content::file::{CharacterFile, ReadiedFile, Text};
use crate::content::limits::{self, AMOUNT_RANGE, CHANCE_RANGE, LEVEL_RANGE, SIZE_RANGE};
use crate::content::sprites::SPRITE_CATALOG;
use crate::rules::character::item::SlotLock;
use crate::rules::character::{Appearance, CharacterDefinition, Flight, Reward};
use crate::rules::script::Owner;
use crate::rules::{CharacterId, SkillId, SkillSelection, SlotId};

const DEFAULT_SIZE_PERCENT: i32 = 100;

impl<'a> Resolver<'a> {
    /// Adds the character at `definition_index` in [`Resolver::characters`] to the database, unless
    /// it is already there, and returns its index in the database.
    pub(super) fn resolve_character(
        &mut self,
        definition_index: CharacterId,
    ) -> Option<CharacterId> {
        if let Some(&cached_id) = self.cache.characters.get(&definition_index) {
            return cached_id;
        }
        let definition = self.characters[definition_index];
        let id = self.build_character(definition).map(|built| self.data.characters.push(built));
        self.cache.characters.insert(definition_index, id);
        if let (Some(id), Some(file)) = (id, definition.file) {
            self.pending_events.push((Owner::Character(id), &file.events));
        }
        id
    }

    fn build_character(
        &mut self,
        Definition { id, span, file, .. }: Definition<'a, CharacterFile>,
    ) -> Option<CharacterDefinition> {
        let file = file?;
        self.require_field(&file.class, "class", span);
        let class = self.classes.look_up_field(&file.class, self.diagnostics);
        let subclass = self.classes.look_up_field(&file.subclass, self.diagnostics);
        let class_level = self.resolve_number(&file.class_level, "class_level", LEVEL_RANGE);
        let subclass_level =
            self.resolve_number(&file.subclass_level, "subclass_level", LEVEL_RANGE);
        self.check_list_length(&file.habitats, limits::MAX_HABITATS, "a character", "habitats");
        let habitats = self.resolve_names(&file.habitats, "habitats");
        let is_in_bestiary = file.bestiary.value.unwrap_or(true);
        let leaves_body_by_default = self.data.rules.leaves_bodies && !file.obstacle.is_true();
        let mut character = CharacterDefinition {
            locks: self.resolve_locks(&file.locks),
            label: self.resolve_label(id, span, &file.name, &file.description),
            inheritance_chain: Vec::from_iter(
                self.characters.list_inheritance_chain(id).into_iter().map(String::from),
            ),
            profile: self.resolve_profile(file.as_profile()),
            appearance: self.resolve_appearance(file),
            is_obstacle: file.obstacle.is_true(),
            is_pushable: file.pushable.is_true(),
            category: file.category.value.unwrap_or_default(),
            names: self.resolve_name_list(&file.names).unwrap_or_default(),
            habitats: is_in_bestiary.then_some(habitats),
            bestiary_unlock: file.bestiary_unlock.value.unwrap_or(self.data.rules.bestiary_unlock),
            leaves_body: file.leaves_body.value.unwrap_or(leaves_body_by_default),
            level: self.resolve_number(&file.level, "level", LEVEL_RANGE).unwrap_or(1),
            class: (class.unwrap_or_default(), class_level),
            subclass: subclass.map(|subclass| (subclass, subclass_level)),
            skills: self.resolve_skill_list(&file.skills),
            traits: self.resolve_trait_list(&file.traits),
            equipment: BTreeMap::new(),
            inventory: self.resolve_item_list(&file.items),
            reward: self.resolve_reward(file),
            default_attack: None,
            battle_ais: self.resolve_battle_ais(file).into(),
            fallback_action: file.otherwise.value.unwrap_or_default(),
            personality: file.personality.value.unwrap_or_default(),
        };
        self.apply_equipment(&file.equipment, &mut character.equipment);
        character.default_attack = self.resolve_default_attack(&file.readied, &character.skills);

        let class_file = self.classes[class?].file?;
        if !class_file.look.is_given() && character.profile.sprite.is_none() {
            let fallback_ids = self.characters.list_inheritance_chain(id);
            character.profile.sprite = self.resolve_figure(&file.look, &fallback_ids);
        }
        let others = self.characters.as_slice().iter().filter(|other| other.id != id);
        let other_files = others.filter_map(|other| other.file);
        check_character_fields(file, &character, other_files, self.diagnostics);
        // After an error, the character may lack a skill that it should have.
        if !self.diagnostics.has_errors() {
            check_learned_rows(file, &character, &self.data, self.diagnostics);
        }
        let figure = self.select_fallback_figure(&character);
        character.appearance.sprite = self.find_look(LookKind::Figure, figure).unwrap_or_default();
        Some(character)
    }

    fn resolve_locks(&mut self, locks: &Map<SlotLock>) -> BTreeMap<SlotId, SlotLock> {
        locks
            .pairs()
            .filter_map(|(slot_id, span, lock)| {
                self.slots.look_up((slot_id, span), self.diagnostics).zip(lock.value)
            })
            .collect()
    }

    /// Leaves `sprite` empty, because the fallback figure depends on the complete character.
    fn resolve_appearance(&mut self, file: &CharacterFile) -> Appearance {
        let size = self.resolve_number(&file.size, "size", SIZE_RANGE);
        Appearance {
            sprite: String::new(),
            portrait: self.resolve_portrait(&file.portrait),
            size: size.unwrap_or(DEFAULT_SIZE_PERCENT),
            spawn_effect: self.resolve_icon(&file.on_appearing, None),
            critical_effect: self.resolve_icon(&file.on_critical, None),
            death_effect: self.resolve_icon(&file.on_falling, None),
        }
    }

    /// Selects a figure from the class's movement type and the attack with the longest range.
    fn select_fallback_figure(&self, character: &CharacterDefinition) -> &'static str {
        let (class_id, _) = character.class;
        let class = &self.data.classes[class_id];
        let rows = character.battle_ais.iter().flat_map(|ai| &ai.rows);
        let unarmed_attack = character.profile.attack.or(class.profile.attack).flatten();
        let weapon_attacks =
            character.equipment.values().filter_map(|&item| self.data.items[item].attack);
        let longest_attack = rows
            .filter_map(|row| row.action.get_skill())
            .chain(character.skills.iter().copied())
            .chain(unarmed_attack)
            .chain(weapon_attacks)
            .map(|id| &self.data.skills[id])
            .filter(|skill| skill.is_attack())
            .max_by_key(|skill| skill.range.1);
        SPRITE_CATALOG.select_figure_fallback(class.flight != Flight::None, longest_attack)
    }

    /// Returns `None` for an empty id, which lets a character remove an inherited list.
    fn resolve_name_list(&mut self, field: &Text) -> Option<Arc<[String]>> {
        let (id, span) = field.get().filter(|(id, _)| !id.is_empty())?;
        let index = self.name_lists.look_up((id, span), self.diagnostics)?;
        if !self.cache.name_lists.contains_key(&index) {
            let mut names = Vec::new();
            for (name, span) in self.name_lists[index].file?.iter().filter_map(SpannedField::get) {
                self.check_name(name, span);
                names.push(name.clone());
            }
            self.cache.name_lists.insert(index, names.into());
        }
        let names = Arc::clone(&self.cache.name_lists[&index]);
        if names.is_empty() {
            self.diagnostics.add_error(span, format!("the list `{id}` has no names"));
        }
        Some(names)
    }

    fn resolve_reward(&mut self, file: &CharacterFile) -> Reward {
        let vars = file.reward.pairs().filter_map(|(name, span, amount)| {
            let var = self.resolve_number_var((name, span));
            var.zip(self.resolve_number(amount, "reward", AMOUNT_RANGE))
        });
        let vars = vars.collect();
        let drops = file.drops.pairs().filter_map(|(item_id, span, chance)| {
            let item = self.items.look_up((item_id, span), self.diagnostics);
            item.zip(self.resolve_number(chance, "drops", CHANCE_RANGE))
        });
        let drops = drops.collect();
        let experience = self.resolve_number(&file.experience, "experience", AMOUNT_RANGE);
        Reward { vars, drops, experience }
    }

    /// Resolves `readied`. A skill must be one of `known_skills`.
    fn resolve_default_attack(
        &mut self,
        field: &SpannedField<ReadiedFile>,
        known_skills: &[SkillId],
    ) -> Option<SkillSelection> {
        let (file, span) = field.get()?;
        let skill_id = match file {
            ReadiedFile::Attack => return Some(SkillSelection::Normal),
            ReadiedFile::Skill(id) => self.skills.look_up_field(id, self.diagnostics)?,
        };
        let skill = &self.data.skills[skill_id];
        if !known_skills.contains(&skill_id) || !skill.is_attack() || skill.is_quick {
            let message =
                "`readied` must be an attack that is in the character's `skills` and isn't `quick`";
            self.diagnostics.add_error(span, message);
        }
        Some(SkillSelection::Skill(skill_id))
    }
}
