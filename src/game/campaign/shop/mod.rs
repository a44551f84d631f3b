//! The dialog that buys items for the members or the party's inventory, and sells items from that.

mod buying;
mod offers;
mod selling;

use bevy::prelude::*;

use super::action::CampaignAction;
use super::session::CampaignSession;
use super::widgets::{build_member_tab, build_tab_row, build_tall_dialog};
use crate::game::assets::SpriteCell;
use crate::game::input::InputAction;
use crate::game::menus::{build_button_row, build_scroll_area};
use crate::game::ui::widgets::{
    body_text, button, icon, primary_button, responsive_columns, row, title,
};
use crate::game::ui::{DialogAction, Element, Layout, View, ViewAppExt, theme};
use buying::build_buy_section;
use offers::Offers;
use selling::build_sell_sections;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_shop_dialog);
}

/// Shows the items for sale beside the party's inventory.
#[derive(Default)]
pub struct ShopDialog {
    /// In landscape orientation, only the items for the member at this index are listed.
    member_index: Option<usize>,
    /// In portrait orientation, the party's inventory is shown in place of the items for sale.
    is_selling: bool,
}

impl View for ShopDialog {}

fn build_shop_dialog(
    InRef(view): InRef<ShopDialog>,
    session: Res<CampaignSession>,
    layout: Res<Layout>,
    mut offers: Local<Offers>,
) -> Element {
    offers.refresh_offers(&session);
    let (tabs, content) = if !layout.is_portrait() {
        let sections = [
            build_buy_section(&session, &offers, view.member_index),
            build_sell_sections(&session, &offers),
        ];
        (build_member_tabs(&offers, view.member_index), responsive_columns(&layout, sections))
    } else if view.is_selling {
        (build_mode_tabs(true), build_sell_sections(&session, &offers))
    } else {
        (build_mode_tabs(false), build_buy_section(&session, &offers, None))
    };
    let content = build_scroll_area(0.0).key((view.member_index, view.is_selling)).child(content);
    let dialog = build_tall_dialog("shop", 900.0, [build_header(&session), tabs, content]);
    // A press outside the dialog must not make the trades final.
    if session.progress.has_reversible_trades() { dialog.ignore_outside_press() } else { dialog }
}

fn build_header(session: &CampaignSession) -> Element {
    let money = session.progress.party.get_money();
    let balance = body_text(format!("{money} gold")).bold().color(theme::GOLD).no_wrap();
    row(8.0).children([
        title("Shop").grow(),
        icon(SpriteCell::icon("coin"), 24.0),
        balance.flash_on_change(money).announce(),
        primary_button("Close", CampaignAction::LeaveShop).shortcut(InputAction::Back),
    ])
}

fn build_member_tabs(offers: &Offers, selected_index: Option<usize>) -> Element {
    let create_action =
        |member_index| DialogAction::replace_top(ShopDialog { member_index, is_selling: false });
    let mut tabs = vec![button("Everyone", create_action(None))];
    for (index, (_, character)) in offers.members.iter().enumerate() {
        tabs.push(build_member_tab(character, create_action(Some(index))));
    }
    build_tab_row(tabs, selected_index.map_or(0, |index| index + 1))
}

fn build_mode_tabs(is_selling: bool) -> Element {
    build_button_row([("Buy", false), ("Sell or return", true)].map(|(label, sells)| {
        let dialog = ShopDialog { member_index: None, is_selling: sells };
        let color = if sells == is_selling { theme::BLUE } else { theme::BUTTON };
        button(label, DialogAction::replace_top(dialog)).background(color)
    }))
}
