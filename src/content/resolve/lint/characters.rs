//! Warnings about a character's battle AI, category and starting equipment.

use std::iter::once;

use crate::content::diagnostics::Diagnostics;
use crate::content::file::{CharacterFile, RowActionFile};
use crate::content::source::Span;
use crate::rules::battle_ai::Row;
use crate::rules::character::item::SlotLock;
use crate::rules::character::{Ability, Category, CharacterDefinition};
use crate::rules::data::Database;
use crate::rules::{PaletteEntry, SideId, SkillId};

/// Warns about each of `rows` whose weight is under 1% of the total that it competes with, because
/// battle AI discards such a row. `weight_spans` has one span for each row.
pub fn check_row_weights(rows: &[Row], weight_spans: &[Span], diagnostics: &mut Diagnostics) {
    for (row, &span) in rows.iter().zip(weight_spans) {
        let competitors = rows.iter().filter(|other| always_competes_with(other, row));
        let total: u32 = competitors.map(|other| other.weight).sum();
        let weight = row.weight;
        if weight * 100 < total {
            let message = format!(
                "`weight` is {weight}, which is under 1% of the total of {total}, so this row is \
                 never selected while its competing rows are available"
            );
            diagnostics.add_warning(span, message);
        }
    }
}

/// Whether `other` is in the same weighted draw whenever the conditions of `row` are true.
fn always_competes_with(other: &Row, row: &Row) -> bool {
    other.slot == row.slot
        && other.get_category() == row.get_category()
        && other.priority == row.priority
        && other.when.iter().all(|condition| row.when.contains(condition))
}

/// Warns about each `Learned` row of `file` that matches no skill that `character` can know.
pub fn check_learned_rows(
    file: &CharacterFile,
    character: &CharacterDefinition,
    data: &Database,
    diagnostics: &mut Diagnostics,
) {
    for row in file.iter_ai_rows() {
        if let Some((RowActionFile::Learned(purpose), span)) = row.action.get()
            && !iter_possible_skills(character, data)
                .any(|skill| purpose.matches_skill(&data.skills[skill]))
        {
            let id = &character.label.id;
            let message = format!("`{id}` can learn no skill that matches this `Learned` action");
            diagnostics.add_warning(span, message);
        }
    }
}

/// Iterates over the skills that `character` starts with, uses in a row, or unlocks at any level.
fn iter_possible_skills<'a>(
    character: &'a CharacterDefinition,
    data: &'a Database,
) -> impl Iterator<Item = SkillId> {
    let classes = once(character.class).chain(character.subclass);
    let unlocked_skills = classes
        .map(|(class, _)| &data.classes[class].profile)
        .chain([&character.profile])
        .flat_map(|profile| &profile.unlocks)
        .filter_map(|unlock| match unlock.ability {
            Ability::Skill(skill) => Some(skill),
            Ability::Trait(_) => None,
        });
    let rows = character.battle_ais.iter().flat_map(|ai| &ai.rows);
    let row_skills = rows.filter_map(|row| row.action.get_skill());
    row_skills.chain(character.skills.iter().copied()).chain(unlocked_skills)
}

/// Warns at `span` if the character of `entry` has the wrong category for its side, or starts with
/// invalid equipment. `is_hostile` is whether that side is an enemy of the party.
pub fn check_entry_character(
    entry: &PaletteEntry,
    is_hostile: bool,
    span: Span,
    data: &Database,
    diagnostics: &mut Diagnostics,
) {
    let progress = &entry.character.progress;
    let id = &entry.character.label.id;
    let category = data.characters[progress.definition].category;
    let is_wrong_side = match category {
        Category::Ally => is_hostile,
        Category::Enemy => entry.side == SideId::PARTY,
        Category::Both => false,
        Category::Neither => is_hostile || entry.is_player_controlled(),
    };
    if is_wrong_side && entry.side != SideId::OBSTACLES {
        let message = format!("`{id}` is not meant for this side: its category is `{category:?}`");
        diagnostics.add_warning(span, message);
    }
    for (slot_id, slot) in data.slots.iter() {
        if let Some(&item) = progress.equipment.get(&slot_id) {
            if progress.check_item_allowed(data, item).is_err() {
                let item_name = &data.items[item].label.id;
                let message = format!("`{id}` starts with `{item_name}`, which it may not use");
                diagnostics.add_warning(span, message);
            }
        } else if entry.side == SideId::PARTY
            && progress.get_slot_lock(data, slot_id) == SlotLock::NeverEmpty
        {
            let slot_name = &slot.label.id;
            let message = format!(
                "`{id}` starts with nothing in `{slot_name}`, but that slot must never be empty"
            );
            diagnostics.add_warning(span, message);
        }
    }
}
