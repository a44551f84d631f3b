//! The shop's list of items for sale.

use bevy::prelude::*;

use super::offers::{Offer, Offers, Recipient};
use crate::campaign::{Destination, Trade};
use crate::game::campaign::action::CampaignAction;
use crate::game::campaign::session::CampaignSession;
use crate::game::campaign::widgets::{build_item_button, build_member_icon};
use crate::game::play::character_sheet::build_item_entry;
use crate::game::ui::widgets::{badge, caption, column, empty_button, row, section};
use crate::game::ui::{Element, theme};

const UNAFFORDABLE_OPACITY: f32 = 0.45;

/// Lists only the items for the member at `member_index`, unless that is `None`.
pub fn build_buy_section(
    session: &CampaignSession,
    offers: &Offers,
    member_index: Option<usize>,
) -> Element {
    let rows = offers.items.iter().filter_map(|offer| {
        let recipients: Vec<_> = offer
            .recipients
            .iter()
            .filter(|recipient| member_index.is_none_or(|index| index == recipient.member_index))
            .collect();
        (member_index.is_none() || !recipients.is_empty())
            .then(|| build_offer(session, offers, offer, &recipients))
    });
    section("For sale")
        .style(|node| node.row_gap = px(10))
        .child(caption("Choose a face to buy and equip, or the item to buy it for the stores."))
        .children(rows)
}

fn build_offer(
    session: &CampaignSession,
    offers: &Offers,
    offer: &Offer,
    recipients: &[&Recipient],
) -> Element {
    let data = &session.get_party_level().data;
    let item = &data.items[offer.item];
    let create_action = |destination| CampaignAction::Trade(Trade::Buy(offer.item, destination));
    let item_button = build_item_button("Buy", item, create_action(Destination::PartyInventory))
        .children(build_item_entry(data, offer.item, &format!("{} gold", offer.price)));

    let build_recipient_button = |recipient: &&Recipient| {
        let (_, character) = &offers.members[recipient.member_index];
        let portrait = build_member_icon(character, 36.0);
        let Some(destination) = recipient.destination else {
            return row(0.0)
                .padding(2.0, 2.0)
                .accessible_label(&character.label.name)
                .child(portrait);
        };
        let inventory = character.progress.inventory.iter();
        let carried_count = inventory.filter(|&&carried| carried == offer.item).count();
        let count_badge = (carried_count > 0)
            .then(|| badge(carried_count.to_string(), theme::GOLD).position(Vec2::splat(20.0)));
        let label = format!("Buy {} for {}", item.label.name, character.label.name);
        empty_button(&label, create_action(destination))
            .padding(1.0, 1.0)
            .accessible_label(format!("{label}. {}", recipient.effect))
            .tooltip(label)
            .child(portrait)
            .children(count_badge)
    };
    let groups = recipients.chunk_by(|first, second| first.effect == second.effect).map(|group| {
        let color = if group[0].destination.is_some() { theme::TEXT } else { theme::GREEN };
        let effect = caption(&group[0].effect).color(color).grow();
        row(4.0)
            .flex_wrap()
            .children(group.iter().map(build_recipient_button))
            .child(effect.style(|node| node.flex_basis = px(110)))
    });

    // The buttons stay enabled, so that the focus doesn't jump when the gold runs out.
    let is_affordable = offer.price <= session.progress.party.get_money();
    column(3.0).child(item_button).children(groups).opacity(if is_affordable {
        1.0
    } else {
        UNAFFORDABLE_OPACITY
    })
}
