//! The dialogs that show each member's stats, skills and equipment.

use bevy::prelude::*;

use super::action::CampaignAction;
use super::pack::PackDialog;
use super::session::CampaignSession;
use super::widgets::{build_member_tab, build_tab_row, build_tall_dialog, get_member_portrait};
use crate::campaign::InventoryCommand;
use crate::game::assets::SpriteCell;
use crate::game::menus::build_scroll_area;
use crate::game::play::character_sheet;
use crate::game::ui::widgets::{
    caption, column, dialog_header, empty_button, icon, responsive_columns, section, spacer,
};
use crate::game::ui::{DialogAction, Element, Layout, View, ViewAppExt, theme};
use crate::rules::character::{Ability, Character};
use crate::rules::data::Database;
use crate::rules::{CommandError, EntryId, SlotId};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_party_dialog).add_view(build_slot_dialog);
}

/// Shows one member's character sheet, with a tab for each member.
#[derive(Default)]
pub struct PartyDialog {
    /// `None` selects the first member.
    pub member: Option<EntryId>,
}

impl View for PartyDialog {}

/// Lists the items that `member` could equip in `slot`.
struct SlotDialog {
    member: EntryId,
    slot: SlotId,
}

impl View for SlotDialog {}

fn build_party_dialog(
    InRef(view): InRef<PartyDialog>,
    session: Res<CampaignSession>,
    layout: Res<Layout>,
) -> Option<Element> {
    let members = session.list_members();
    let selected_index =
        members.iter().position(|&(id, _)| view.member.is_none_or(|member| member == id))?;
    let (member, character) = &members[selected_index];

    let tabs = members.iter().map(|(member, character)| {
        let dialog = PartyDialog { member: Some(*member) };
        build_member_tab(character, DialogAction::replace_top(dialog))
    });
    let data = &session.get_party_level().data;
    let mut columns =
        [build_stats_column(data, character), build_equipment_column(data, *member, character)];
    // A phone shows only the top of the first column.
    if layout.is_portrait() {
        columns.reverse();
    }
    let children = [
        dialog_header(&character.label.name),
        build_tab_row(tabs.collect(), selected_index),
        build_scroll_area(0.0).key(member).child(responsive_columns(&layout, columns)),
    ];
    Some(build_tall_dialog("party", 940.0, children))
}

fn build_stats_column(data: &Database, character: &Character) -> Element {
    let list_contributions = |stat| {
        let mut contributions = Vec::new();
        character.progress.compute_stat(data, stat, &mut |contribution, amount| {
            contributions.push((contribution, amount));
        });
        contributions
    };
    column(8.0)
        .child(character_sheet::build_summary(data, character, get_member_portrait(character)))
        .child(character_sheet::build_stats(data, character, list_contributions))
        .children(character_sheet::build_ability_unlocks(data, character))
}

fn build_equipment_column(data: &Database, member: EntryId, character: &Character) -> Element {
    let create_slot_action = |slot| Some(DialogAction::open(SlotDialog { member, slot }).into());
    let equipment = character_sheet::build_equipment(data, character, create_slot_action)
        .unwrap_or_else(|| section("Equipment"))
        .child(build_pack_button(data, member, character));

    let skill_rows = character.skills.iter().map(|&skill| {
        let sp = data.skills[skill].sp_cost;
        let cost = if sp > 0 { format!("{sp} SP") } else { String::new() };
        character_sheet::build_ability_row(data, Ability::Skill(skill), &cost)
    });
    column(8.0).child(equipment).children(character_sheet::build_list_section("Skills", skill_rows))
}

fn build_pack_button(data: &Database, member: EntryId, character: &Character) -> Element {
    let items = &character.progress.inventory;
    let item_icons = items.iter().map(|&item| icon(SpriteCell::for_item(&data.items[item]), 26.0));
    let label = format!("Pack, {} of {}", items.len(), data.rules.inventory_size);
    empty_button("Pack", DialogAction::open(PackDialog { member }))
        .padding(8.0, 4.0)
        .flex_wrap()
        .children(item_icons)
        .children([spacer(), caption(label).color(theme::LIGHT_BLUE).no_wrap()])
}

fn build_slot_dialog(
    InRef(&SlotDialog { member, slot }): InRef<SlotDialog>,
    session: Res<CampaignSession>,
) -> Option<Element> {
    let level = session.get_party_level();
    let character = session.create_character(member)?;
    let stored_items = session.count_stored_items().into_iter().map(|(item, _)| item);
    let items: Vec<_> = stored_items.chain(character.progress.inventory.iter().copied()).collect();

    let create_command = |item| InventoryCommand::Equip(member, slot, item);
    let preview_item = |item| {
        let party = session.progress.preview_command(level, create_command(item))?;
        let character = party.create_character(level, member);
        Ok(character.ok_or(CommandError::NotPlayerControlled)?.progress)
    };
    let create_action = |item| CampaignAction::ChangeInventory(create_command(item)).into();
    Some(character_sheet::build_slot_choices(
        &level.data,
        &character,
        slot,
        &items,
        preview_item,
        create_action,
    ))
}
