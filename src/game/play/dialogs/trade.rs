//! The dialog that moves items between the inventories of two adjacent units.

use bevy::prelude::*;

use crate::describe::{format_item_name, format_unit_name};
use crate::game::battle::BattlePlayback;
use crate::game::play::character_sheet::build_item_entry;
use crate::game::play::selection::BattleAction;
use crate::game::ui::widgets::{
    caption, dialog, dialog_header, empty_button, responsive_columns, section,
};
use crate::game::ui::{Action, DialogAction, Element, Layout, View, ViewAppExt};
use crate::rules::{Battle, Command, ItemId, UnitId};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_trade_dialog);
}

/// Shows the inventory of `unit` beside that of `partner`.
#[derive(Clone, Copy)]
pub struct TradeDialog {
    pub unit: UnitId,
    pub partner: UnitId,
    /// An item of `unit` that the full inventory of `partner` has no space for. If it is set, the
    /// dialog asks which item to take in exchange.
    pub offered_item: Option<ItemId>,
}

impl View for TradeDialog {}

fn build_trade_dialog(
    InRef(&view): InRef<TradeDialog>,
    playback: Res<BattlePlayback>,
    layout: Res<Layout>,
) -> Element {
    let battle = playback.battle();
    let partner_section = build_inventory(battle, view.partner, |item| {
        view.build_trade_button(battle, "Take", item, view.offered_item, Some(item))
    });
    if let Some(item) = view.offered_item {
        let title = format!("Exchange {} for", format_item_name(battle.data(), item));
        return dialog("exchange", 520.0, [dialog_header(&title), partner_section]);
    }
    let partner = &battle.get_character(view.partner).progress;
    let own_section = build_inventory(battle, view.unit, |item| {
        if partner.has_inventory_space(battle.data()) {
            view.build_trade_button(battle, "Give", item, Some(item), None)
        } else {
            let action = DialogAction::open(TradeDialog { offered_item: Some(item), ..view });
            build_item_button(battle, "Exchange", item, action.into())
        }
    });
    let children = [
        dialog_header("Trade"),
        caption("Choose an item to pass it over. Trading ends the move, but not the turn."),
        responsive_columns(&layout, [own_section, partner_section]),
    ];
    dialog("trade", 820.0, children)
}

impl TradeDialog {
    /// The button is disabled if the trade is invalid.
    fn build_trade_button(
        self,
        battle: &Battle,
        verb: &str,
        item: ItemId,
        give: Option<ItemId>,
        take: Option<ItemId>,
    ) -> Element {
        let Self { unit, partner: with, .. } = self;
        build_item_button(battle, verb, item, BattleAction::Trade { unit, with, give, take }.into())
            .enabled(battle.check_command(Command::Trade { unit, with, give, take }).is_ok())
    }
}

fn build_inventory(
    battle: &Battle,
    unit: UnitId,
    build_button: impl Fn(ItemId) -> Element,
) -> Element {
    let items = &battle.get_character(unit).progress.inventory;
    let capacity = battle.data().rules.inventory_size;
    section(&format!("{} ({} of {capacity})", format_unit_name(battle, unit), items.len()))
        .children(items.iter().copied().map(build_button))
        .children(items.is_empty().then(|| caption("The pack is empty.")))
}

fn build_item_button(battle: &Battle, verb: &str, item: ItemId, action: Action) -> Element {
    let data = battle.data();
    empty_button(format!("{verb} {}", data.items[item].label.name), action)
        .padding(8.0, 4.0)
        .children(build_item_entry(data, item, &verb.to_lowercase()))
}
