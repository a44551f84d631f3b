//! The sections that describe a character. A battle's unit sheet and a campaign's party dialog share
//! them.

use bevy::prelude::*;

use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::ui::widgets::{
    body_text, caption, column, dialog, dialog_header, empty_button, icon, list_entry,
    progress_bar, rich_text, row, section, stat_icon, stat_name,
};
use crate::game::ui::{Action, Element, theme};
use crate::rules::character::{Ability, Character, CharacterProgress, Role, StatContribution};
use crate::rules::data::Database;
use crate::rules::{CommandError, ItemId, Label, SlotId, StatId};

/// Shows the character's `portrait`, level, classes, tags, experience and description.
pub fn build_summary(data: &Database, character: &Character, portrait: SpriteCell) -> Element {
    let mut facts =
        vec![format!("Level {} {}", character.level(), describe::format_classes(data, character))];
    facts.extend(character.iter_tags(data).map(|tag| describe::capitalize(tag)));

    let progress = &character.progress;
    let experience_bar = progress
        .get_next_level_cost(data, None, progress.own_level.level)
        .filter(|_| progress.can_gain_experience(data))
        .map(|cost| progress_bar("Exp", progress.own_level.experience, cost, theme::GOLD));

    let details = column(3.0)
        .grow()
        .child(body_text(facts.join(" · ")).bold())
        .children(experience_bar)
        .child(rich_text(&character.label.description, 13.0, theme::TEXT_MUTED));
    row(12.0).children([icon(portrait, 84.0), details])
}

/// Shows each visible stat as the sum of the terms that `list_contributions` returns for it.
pub fn build_stats(
    data: &Database,
    character: &Character,
    list_contributions: impl Fn(StatId) -> Vec<(StatContribution, i32)>,
) -> Element {
    let rows = describe::iter_visible_stats(data, character)
        .map(|stat| build_stat_row(data, stat, &list_contributions(stat)));
    section("Stats").style(|node| node.row_gap = px(4)).children(rows)
}

fn build_stat_row(
    data: &Database,
    stat: StatId,
    contributions: &[(StatContribution, i32)],
) -> Element {
    let total: i32 = contributions.iter().map(|(_, amount)| amount).sum();
    let label = &data.get_stat(stat).label;
    // The description is written out here, because a keyboard or a gamepad can't open a tooltip.
    let description = (!label.description.is_empty())
        .then(|| rich_text(&label.description, 12.0, theme::TEXT_FAINT));
    let terms = caption(describe::format_stat_contributions(data, contributions));
    row(6.0).children([
        stat_icon(data.get_stat(stat), 20.0),
        stat_name(data.get_stat(stat)).style(|node| node.min_width = px(30)),
        body_text(total.to_string()).bold().no_wrap().style(|node| node.min_width = px(26)),
        column(0.0).grow().child(terms).children(description),
    ])
}

/// Explains the stat with `label`. The result is empty if it has no description.
pub fn format_stat_tooltip(label: &Label) -> String {
    if label.description.is_empty() {
        String::new()
    } else {
        format!("{}: {}", label.name, label.description)
    }
}

/// Returns the children of a list row for `item`, with `suffix` to the right of its name.
pub fn build_item_entry(data: &Database, item: ItemId, suffix: &str) -> [Element; 2] {
    let name = describe::format_item_name(data, item);
    let item = &data.items[item];
    let properties = describe::format_item(data, item);
    let description = if properties.is_empty() { &item.label.description } else { &properties };
    list_entry(SpriteCell::for_item(item), &name, suffix, description)
}

/// Lists the equipment. A slot for which `create_action` returns an action is a button, and is listed
/// even if it is empty. Returns `None` if no slot is listed.
pub fn build_equipment(
    data: &Database,
    character: &Character,
    create_action: impl Fn(SlotId) -> Option<Action>,
) -> Option<Element> {
    let rows = data
        .slots
        .iter()
        .filter_map(|(slot, _)| build_slot_row(data, character, slot, create_action(slot)));
    build_list_section("Equipment", rows)
}

fn build_slot_row(
    data: &Database,
    character: &Character,
    slot: SlotId,
    action: Option<Action>,
) -> Option<Element> {
    let slot_name = &data.slots[slot].label.name;
    let equipped_item = character.progress.equipment.get(&slot);
    let entry = equipped_item.map(|&item| build_item_entry(data, item, slot_name));
    let Some(action) = action else { return Some(row(8.0).children(entry?)) };

    let entry = entry.unwrap_or_else(|| {
        [caption("Nothing").grow(), caption(slot_name).color(theme::LIGHT_BLUE).no_wrap()]
    });
    Some(empty_button(slot_name, action).padding(8.0, 4.0).children(entry))
}

/// Lists the character's traits, and for a party member the abilities that later levels unlock.
pub fn build_ability_unlocks(data: &Database, character: &Character) -> Option<Element> {
    let has_ability = |ability| match ability {
        Ability::Skill(skill) => character.skills.contains(&skill),
        Ability::Trait(status) => character.traits.contains(&status),
    };
    let mut unlocks: Vec<_> = character
        .progress
        .iter_profiles(data)
        .flat_map(|(profile, _)| &profile.unlocks)
        .filter(|unlock| character.progress.role == Role::Party && !has_ability(unlock.ability))
        .collect();
    unlocks.sort_by_key(|unlock| unlock.level);

    let trait_rows = character
        .traits
        .iter()
        .map(|&status| build_ability_row(data, Ability::Trait(status), "trait"));
    let unlock_rows = unlocks.into_iter().map(|unlock| {
        let prefix = if unlock.chance.is_some() { "perhaps, from" } else { "at" };
        let suffix = format!("{prefix} level {}", unlock.level);
        build_ability_row(data, unlock.ability, &suffix).opacity(0.6)
    });
    build_list_section("Traits, and what it will learn", trait_rows.chain(unlock_rows))
}

/// Describes `ability`, with `suffix` to the right of its name.
pub fn build_ability_row(data: &Database, ability: Ability, suffix: &str) -> Element {
    let (cell, description) = match ability {
        Ability::Skill(id) => {
            let skill = &data.skills[id];
            (SpriteCell::for_skill(data, skill), describe::format_skill(data, skill))
        }
        Ability::Trait(id) => {
            let status = &data.status_effects[id];
            let properties = describe::list_status_properties(data, status);
            (SpriteCell::for_status(status), properties.join(" · "))
        }
    };
    let name = describe::get_ability_name(data, ability);
    row(8.0).children(list_entry(cell, name, suffix, &describe::capitalize(&description)))
}

/// Returns `None` if `rows` is empty.
pub fn build_list_section(title: &str, rows: impl Iterator<Item = Element>) -> Option<Element> {
    let mut rows = rows.peekable();
    rows.peek()?;
    Some(section(title).children(rows))
}

/// A dialog of the `available_items` that fit `slot`, each with the stat changes or the error that
/// `try_equip` results in. The callbacks get `None` for the choice that empties the slot.
pub fn build_slot_choices(
    data: &Database,
    character: &Character,
    slot: SlotId,
    available_items: &[ItemId],
    try_equip: impl Fn(Option<ItemId>) -> Result<CharacterProgress, CommandError>,
    create_action: impl Fn(Option<ItemId>) -> Action,
) -> Element {
    let mut items = available_items.to_vec();
    items.retain(|&item| data.slots[slot].accepts_item(&data.items[item]));
    items.sort();
    items.dedup();

    let equipped_item = character.progress.equipment.get(&slot);
    let equipped_row = equipped_item
        .map(|&item| row(8.0).padding(8.0, 0.0).children(build_item_entry(data, item, "equipped")));
    let empty_notice = items.is_empty().then(|| caption("There is nothing else that goes here."));
    let choices = items.into_iter().map(Some).chain(equipped_item.is_some().then_some(None));
    let buttons = choices
        .map(|item| build_slot_choice(data, character, item, try_equip(item), create_action(item)));

    let list = column(6.0).children(equipped_row).children(empty_notice).children(buttons);
    dialog("slot", 520.0, [dialog_header(&data.slots[slot].label.name), list])
}

fn build_slot_choice(
    data: &Database,
    character: &Character,
    item: Option<ItemId>,
    equip_result: Result<CharacterProgress, CommandError>,
    action: Action,
) -> Element {
    let is_enabled = equip_result.is_ok();
    let suffix = match equip_result {
        Ok(progress) => {
            describe::list_stat_gains(data, character, &Character::new(data, progress)).join(", ")
        }
        Err(error) => error.to_string(),
    };
    let (label, entry) = match item {
        Some(item) => (data.items[item].label.name.as_str(), build_item_entry(data, item, &suffix)),
        None => ("Take it off", list_entry(SpriteCell::icon("hand"), "Take it off", &suffix, "")),
    };
    empty_button(label, action)
        .padding(8.0, 4.0)
        .children(entry)
        .autofocus(true)
        .enabled(is_enabled)
}
