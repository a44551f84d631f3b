//! The dialog that moves items between a member's inventory and the party's.

use bevy::prelude::*;

use super::action::CampaignAction;
use super::session::CampaignSession;
use super::widgets::build_item_button;
use crate::campaign::InventoryCommand;
use crate::game::play::character_sheet::build_item_entry;
use crate::game::ui::widgets::{caption, dialog, dialog_header, responsive_columns, section};
use crate::game::ui::{Element, Layout, View, ViewAppExt};
use crate::rules::{EntryId, ItemId};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_pack_dialog);
}

/// Shows the inventory of `member` beside the party's.
pub struct PackDialog {
    pub member: EntryId,
}

impl View for PackDialog {}

fn build_pack_dialog(
    InRef(&PackDialog { member }): InRef<PackDialog>,
    session: Res<CampaignSession>,
    layout: Res<Layout>,
) -> Option<Element> {
    let character = session.create_character(member)?;
    let sections = [
        build_member_inventory(&session, member, &character.progress.inventory),
        build_party_inventory(&session, member),
    ];
    let children = [
        dialog_header(&format!("{}'s pack", character.label.name)),
        caption("Only what a unit carries can be used in battle."),
        responsive_columns(&layout, sections),
    ];
    Some(dialog("pack", 820.0, children))
}

fn build_member_inventory(session: &CampaignSession, member: EntryId, items: &[ItemId]) -> Element {
    let capacity = session.get_party_level().data.rules.inventory_size;
    let buttons = items.iter().map(|&item| {
        let command = InventoryCommand::TakeFromMember(member, item);
        build_transfer_button(session, "Store", item, "to the stores", command)
    });
    section(&format!("Carries ({} of {capacity})", items.len())).children(buttons)
}

fn build_party_inventory(session: &CampaignSession, member: EntryId) -> Element {
    let item_counts = session.count_stored_items();
    let placeholder = item_counts.is_empty().then(|| caption("They are empty."));
    let buttons = item_counts.into_iter().map(|(item, count)| {
        let command = InventoryCommand::GiveToMember(member, item);
        build_transfer_button(session, "Take", item, &format!("×{count}"), command)
    });
    section("The party's stores").children(buttons).children(placeholder)
}

/// The button is disabled if `command` is invalid. `suffix` is shown beside the name of `item`.
fn build_transfer_button(
    session: &CampaignSession,
    verb: &str,
    item: ItemId,
    suffix: &str,
    command: InventoryCommand,
) -> Element {
    let level = session.get_party_level();
    build_item_button(verb, &level.data.items[item], CampaignAction::ChangeInventory(command))
        .children(build_item_entry(&level.data, item, suffix))
        .enabled(session.progress.preview_command(level, command).is_ok())
}
