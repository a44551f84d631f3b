//! Computes what each item on sale would do for each member.

use crate::campaign::{Destination, Trade};
use crate::describe::list_stat_gains;
use crate::game::campaign::session::CampaignSession;
use crate::rules::character::Character;
use crate::rules::data::Database;
use crate::rules::{EntryId, ItemId};

/// The shop's stock. It is cached, because it derives a character for each item and member.
#[derive(Default)]
pub struct Offers {
    /// The result of [`CampaignSession::get_progress_revision`] when they were computed.
    progress_revision: Option<u64>,
    pub members: Vec<(EntryId, Character)>,
    pub items: Vec<Offer>,
}

pub struct Offer {
    pub item: ItemId,
    pub price: i32,
    /// Those with the same `effect` are adjacent.
    pub recipients: Vec<Recipient>,
}

/// A member that an item can be bought for.
pub struct Recipient {
    /// An index into [`Offers::members`].
    pub member_index: usize,
    /// `None` if the member has the item equipped already.
    pub destination: Option<Destination>,
    /// What the purchase changes, as in `Replaces Sword: Atk +2`.
    pub effect: String,
}

impl Offers {
    /// Computes the offers again if the progress of `session` has changed.
    pub fn refresh_offers(&mut self, session: &CampaignSession) {
        let progress_revision = Some(session.get_progress_revision());
        if self.progress_revision == progress_revision {
            return;
        }
        let members = session.list_members();
        let items = session.progress.list_shop_items(&session.campaign);
        let items = items.into_iter().map(|item| create_offer(session, item, &members)).collect();
        *self = Self { progress_revision, members, items };
    }
}

fn create_offer(
    session: &CampaignSession,
    item: ItemId,
    members: &[(EntryId, Character)],
) -> Offer {
    let data = &session.get_party_level().data;
    let is_equipment = data.slots.rows().iter().any(|slot| slot.accepts_item(&data.items[item]));
    let plan_purchase = if is_equipment { plan_equipping } else { plan_packing };
    let mut recipients: Vec<Recipient> = Vec::new();
    for (member_index, (member, character)) in members.iter().enumerate() {
        if let Some((destination, effect)) = plan_purchase(data, item, *member, character) {
            let last_match = recipients.iter().rposition(|other| other.effect == effect);
            let index = last_match.map_or(recipients.len(), |index| index + 1);
            recipients.insert(index, Recipient { member_index, destination, effect });
        }
    }
    let trade = Trade::Buy(item, Destination::PartyInventory);
    Offer { item, price: session.progress.get_trade_price(data, trade), recipients }
}

/// Returns `None` if `character` cannot use `item`, or has no space for it.
fn plan_packing(
    data: &Database,
    item: ItemId,
    member: EntryId,
    character: &Character,
) -> Option<(Option<Destination>, String)> {
    let progress = &character.progress;
    (progress.check_item_allowed(data, item).is_ok() && progress.has_inventory_space(data))
        .then(|| (Some(Destination::MemberInventory(member)), "Into the pack".into()))
}

/// Prefers an empty slot. Returns `None` if `character` cannot equip `item`.
fn plan_equipping(
    data: &Database,
    item: ItemId,
    member: EntryId,
    character: &Character,
) -> Option<(Option<Destination>, String)> {
    let equipment = &character.progress.equipment;
    if equipment.values().any(|&equipped_item| equipped_item == item) {
        return Some((None, "Equipped".into()));
    }
    let mut owner = character.progress.clone();
    owner.inventory.push(item);
    let (slot, progress) = data
        .slots
        .iter()
        .filter_map(|(slot, _)| Some((slot, owner.with_equipment(data, slot, Some(item)).ok()?)))
        .min_by_key(|(slot, _)| equipment.contains_key(slot))?;

    let gains = list_stat_gains(data, character, &Character::create_living(data, progress));
    let placement = match equipment.get(&slot) {
        Some(&replaced_item) => format!("Replaces {}", data.items[replaced_item].label.name),
        None => data.slots[slot].label.name.clone(),
    };
    let effect =
        if gains.is_empty() { placement } else { format!("{placement}: {}", gains.join(", ")) };
    Some((Some(Destination::Slot(member, slot)), effect))
}
