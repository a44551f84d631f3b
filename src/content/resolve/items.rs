//! Resolves items, equipment slots, equipment and item restrictions.

use std::collections::BTreeMap;

use super::Resolver;
use super::names::Definition;
use super::sprites::LookKind;
use crate::content::field::{List, Map, Spanned};
use crate::content::file::{ItemFile, RestrictionFile, SkillFile, SlotFile};
use crate::content::inheritable::Inherit;
use crate::content::limits::{
    AMOUNT_RANGE, DURABILITY_RANGE, LEVEL_RANGE, MODIFIER_RANGE, PERCENT_RANGE,
};
use crate::rules::character::item::{Item, Restriction, RestrictionTarget, Slot};
use crate::rules::data::Skill;
use crate::rules::{ItemId, Label, SkillId, SlotId, StatId, Tags};

const DEFAULT_SLOT_MODIFIER_PERCENT: i32 = 100;

impl Resolver<'_> {
    pub(super) fn resolve_item(
        &mut self,
        Definition { id, span, file, .. }: Definition<ItemFile>,
    ) -> Option<Item> {
        let file = file?;
        let label = self.resolve_label(id, span, &file.name, &file.description);
        let get_bonus_range = |stat: StatId| match stat {
            StatId::MOV => Some(-stat.max_value()..=stat.max_value()),
            _ => Some(MODIFIER_RANGE),
        };
        Some(Item {
            sprite: self.resolve_look(LookKind::Icon, &file.look, &[id]).unwrap_or_default(),
            tags: self.resolve_names(&file.tags, "tags"),
            price: self.resolve_number(&file.price, "price", AMOUNT_RANGE).unwrap_or(0),
            bonus: self.resolve_stats(&file.bonus, get_bonus_range),
            traits: self.resolve_trait_list(&file.traits),
            attack: self.resolve_normal_attack(&file.attack),
            durability: self.resolve_durability(file),
            effect: file.effect.get().and_then(|effect| self.add_effect_skill(effect, &label)),
            label,
        })
    }

    fn resolve_durability(&mut self, file: &ItemFile) -> Option<u16> {
        if let Some(span) = file.durability.span
            && (!file.attack.is_given() || file.effect.is_given())
        {
            let message =
                "`durability` is valid only for an item that has an `attack` and no `effect`";
            self.diagnostics.add_error(span, message);
        }
        self.resolve_number(&file.durability, "durability", DURABILITY_RANGE)
            .map(|count| count as u16)
    }

    /// Adds an item's `effect` to the skill table, as a skill that has the item's name and
    /// consumes the item.
    fn add_effect_skill(
        &mut self,
        (own_file, span): Spanned<SkillFile>,
        item_label: &Label,
    ) -> Option<SkillId> {
        let mut file = own_file.clone();
        if let Some(parent_id) = own_file.extends.get() {
            let parent = self.skills.look_up(parent_id, self.diagnostics)?;
            file.inherit_from(self.skills[parent].file?);
            // The item is the cost, so the parent's costs are not inherited.
            file.sp = own_file.sp.clone();
            file.costs = own_file.costs.clone();
            file.cooldown = own_file.cooldown.clone();
        }
        let id = &item_label.id;
        let skill =
            self.resolve_skill(Definition { id, span, layer_index: 0, file: Some(&file) })?;
        let skill = Skill {
            label: Label { id: format!("item.{id}"), ..item_label.clone() },
            item: self.items.look_up((id, span), self.diagnostics),
            max_uses: None,
            tags: skill.tags | Tags::ITEM,
            ..skill
        };
        Some(self.data.skills.push(skill))
    }

    pub(super) fn resolve_item_list(&mut self, list: &List<String>) -> Vec<ItemId> {
        let ids = self.take_items(list, "items");
        ids.filter_map(|id| self.items.look_up(id, self.diagnostics)).collect()
    }

    pub(super) fn resolve_slot(
        &mut self,
        Definition { id, span, file, .. }: Definition<SlotFile>,
    ) -> Option<Slot> {
        let file = file?;
        Some(Slot {
            label: self.resolve_label(id, span, &file.name, &file.description),
            accepted_tags: if file.takes.is_given() {
                self.resolve_names(&file.takes, "tags")
            } else {
                vec![id.into()]
            },
            lock: file.lock.value.unwrap_or_default(),
            modifier: self
                .resolve_number(&file.modifier, "modifier", PERCENT_RANGE)
                .unwrap_or(DEFAULT_SLOT_MODIFIER_PERCENT),
            modifier_target: file.modifies.value.unwrap_or_default(),
        })
    }

    /// Applies the slot-to-item pairs of `field` to `equipment`. An empty item id clears its slot.
    pub(super) fn apply_equipment(
        &mut self,
        field: &Map<String>,
        equipment: &mut BTreeMap<SlotId, ItemId>,
    ) {
        for (slot_id, slot_span, item_field) in field.pairs() {
            let slot = self.slots.look_up((slot_id, slot_span), self.diagnostics);
            let (Some(slot), Some((item_id, item_span))) = (slot, item_field.get()) else {
                continue;
            };
            equipment.remove(&slot);
            if item_id.is_empty() {
                continue;
            }
            let Some(item) = self.items.look_up((item_id, item_span), self.diagnostics) else {
                continue;
            };
            // A malformed item or slot has no tags, which would cause a spurious error.
            let is_well_formed = self.items[item].file.is_some() && self.slots[slot].file.is_some();
            if is_well_formed && !self.data.slots[slot].accepts_item(&self.data.items[item]) {
                let tags = self.data.slots[slot].accepted_tags.join("` or `");
                let message = format!("`{slot_id}` takes only an item that has the tag `{tags}`");
                self.diagnostics.add_error(item_span, message);
            }
            equipment.insert(slot, item);
        }
    }

    pub(super) fn resolve_restrictions(
        &mut self,
        list: &List<RestrictionFile>,
    ) -> Vec<Restriction> {
        let files = self.take_items(list, "restrictions");
        files.filter_map(|file| self.resolve_restriction(file)).collect()
    }

    fn resolve_restriction(
        &mut self,
        (file, span): Spanned<RestrictionFile>,
    ) -> Option<Restriction> {
        self.require_exactly_one(&[("item", file.item.span), ("tag", file.tag.span)], span);
        self.require_exactly_one(&[("usable", file.usable.span), ("level", file.level.span)], span);
        // `usable: true` is equivalent to `level: 1`, and `None` forbids the item at every level.
        let min_level = self
            .resolve_number(&file.level, "level", LEVEL_RANGE)
            .or(file.usable.is_true().then_some(1));
        let target = if let Some((tag, tag_span)) = file.tag.get() {
            self.check_item_tag((tag, tag_span));
            RestrictionTarget::Tag(tag.clone())
        } else {
            RestrictionTarget::Item(self.items.look_up_field(&file.item, self.diagnostics)?)
        };
        Some(Restriction { target, min_level })
    }
}
