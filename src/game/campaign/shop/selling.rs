//! The shop's lists of items to sell, and of trades to reverse.

use super::offers::Offers;
use crate::campaign::Trade;
use crate::game::assets::SpriteCell;
use crate::game::campaign::action::CampaignAction;
use crate::game::campaign::session::CampaignSession;
use crate::game::campaign::widgets::build_item_button;
use crate::game::play::character_sheet::{build_item_entry, build_list_section};
use crate::game::ui::Element;
use crate::game::ui::widgets::{caption, column, list_entry, section};
use crate::rules::ItemId;

pub fn build_sell_sections(session: &CampaignSession, offers: &Offers) -> Element {
    let reversals = list_refund_buttons(session, offers).chain(list_buy_back_buttons(session));
    column(10.0)
        .child(build_inventory_section(session))
        .children(build_list_section("Until you leave", reversals))
}

fn build_inventory_section(session: &CampaignSession) -> Element {
    let data = &session.get_party_level().data;
    let buttons = session.count_stored_items().into_iter().map(|(item, count)| {
        let trade = Trade::Sell(item);
        let price = session.progress.get_trade_price(data, trade);
        build_item_button("Sell", &data.items[item], CampaignAction::Trade(trade))
            .children(build_item_entry(data, item, &format!("×{count} · sell for {price}")))
    });
    section("The party's stores")
        .child(caption("Until you leave, the shop reverses any trade at the same price."))
        .children(buttons)
}

fn list_refund_buttons(
    session: &CampaignSession,
    offers: &Offers,
) -> impl Iterator<Item = Element> {
    let purchases = session.progress.list_member_purchases(session.get_party_level());
    purchases.into_iter().filter_map(|(item, member)| {
        let (_, character) = offers.members.iter().find(|(id, _)| *id == member)?;
        let description = format!("Bought for {}", character.label.name);
        Some(build_reversal_button(
            session,
            "Return",
            item,
            Trade::Refund(item, member),
            &description,
        ))
    })
}

fn list_buy_back_buttons(session: &CampaignSession) -> impl Iterator<Item = Element> {
    let items = session.progress.list_sold_items(&session.get_party_level().data);
    items.into_iter().map(|item| {
        build_reversal_button(
            session,
            "Buy back",
            item,
            Trade::BuyBack(item),
            "Sold from the stores",
        )
    })
}

/// The button is disabled if `trade` is a purchase that the party cannot afford.
fn build_reversal_button(
    session: &CampaignSession,
    verb: &str,
    item: ItemId,
    trade: Trade,
    description: &str,
) -> Element {
    let data = &session.get_party_level().data;
    let item = &data.items[item];
    let price = session.progress.get_trade_price(data, trade);
    let title = format!("{verb} {}", item.label.name);
    let is_refund = matches!(trade, Trade::Refund(..));
    build_item_button(verb, item, CampaignAction::Trade(trade))
        .children(list_entry(
            SpriteCell::for_item(item),
            &title,
            &format!("{price} gold"),
            description,
        ))
        .enabled(is_refund || price <= session.progress.party.get_money())
}
