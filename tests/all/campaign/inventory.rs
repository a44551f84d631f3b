//! The shop, equipment and the members' inventories.

use sortie::campaign::InventoryCommand::{Equip, GiveToMember, TakeFromMember};
use sortie::campaign::Trade::Sell;
use sortie::rules::{CommandError, StatId};

use super::CampaignFixture;
use crate::support::find_unit;

#[test]
fn the_shop_keeps_the_items_of_earlier_levels() {
    let mut fixture = CampaignFixture::new();
    assert_eq!(fixture.progress.list_shop_items(&fixture.campaign), [fixture.find_item("salve")]);
    for chapter_index in 0..3 {
        fixture.win_level(chapter_index);
        let expected = ["blade", "salve"].map(|id| fixture.find_item(id));
        assert_eq!(fixture.progress.list_shop_items(&fixture.campaign), expected);
    }
}

#[test]
fn buying_costs_the_full_price() {
    let mut fixture = CampaignFixture::new();
    let salve = fixture.find_item("salve");
    fixture.buy_item(salve).unwrap();
    assert_eq!(fixture.get_money(), 10);
    assert_eq!(fixture.get_inventory(), ["salve"]);
    assert_eq!(fixture.buy_item(salve), Err(CommandError::InsufficientPool));
}

#[test]
fn selling_returns_half_the_price() {
    let mut fixture = CampaignFixture::new();
    let salve = fixture.find_item("salve");
    fixture.buy_item(salve).unwrap();
    fixture.apply_trade(Sell(salve)).unwrap();
    assert_eq!(fixture.get_money(), 20);
    assert!(fixture.get_inventory().is_empty());
    assert_eq!(fixture.apply_trade(Sell(salve)), Err(CommandError::NotInInventory));
}

#[test]
fn all_the_money_can_be_spent_and_the_next_battle_starts_with_none() {
    let mut fixture = CampaignFixture::new();
    let salve = fixture.find_item("salve");
    fixture.buy_item(salve).unwrap();
    fixture.apply_trade(Sell(salve)).unwrap();
    fixture.progress.end_shop_visit();
    fixture.buy_item(salve).unwrap();
    fixture.win_level(0);
    assert_eq!(fixture.get_money(), 25);
}

#[test]
fn equipping_requires_an_owned_item_that_fits_the_slot() {
    let mut fixture = CampaignFixture::new();
    let squire = fixture.find_entry("squire");
    let [hand, body] = ["hand", "body"].map(|id| fixture.find_slot(id));
    let blade = Some(fixture.find_item("blade"));
    assert_eq!(
        fixture.apply_command(Equip(squire, hand, blade)),
        Err(CommandError::NotInInventory)
    );
    fixture.progress.party.inventory.push("blade".into());
    assert_eq!(fixture.apply_command(Equip(squire, body, blade)), Err(CommandError::WrongSlot));
}

#[test]
fn equipment_is_exchanged_with_the_party_inventory_and_applies_in_the_next_battle() {
    let mut fixture = CampaignFixture::new();
    let squire = fixture.find_entry("squire");
    let hand = fixture.find_slot("hand");
    fixture.progress.party.inventory.push("blade".into());
    fixture.apply_command(Equip(squire, hand, Some(fixture.find_item("blade")))).unwrap();
    assert_eq!(fixture.get_inventory(), ["stick"]);

    let battle = fixture.start_level(0);
    assert_eq!(battle.get_character(find_unit(&battle, "squire")).stats[StatId::ATK], 3);

    fixture.apply_command(Equip(squire, hand, None)).unwrap();
    assert_eq!(fixture.get_inventory(), ["stick", "blade"]);
}

#[test]
fn moving_items_respects_capacity_and_neither_creates_nor_loses_any() {
    let mut fixture = CampaignFixture::new();
    fixture.progress.party.inventory = ["blade", "salve", "salve"].map(String::from).into();
    let squire = fixture.find_entry("squire");
    let [blade, salve] = ["blade", "salve"].map(|id| fixture.find_item(id));
    fixture.apply_command(GiveToMember(squire, blade)).unwrap();
    assert_eq!(
        fixture.apply_command(GiveToMember(squire, blade)),
        Err(CommandError::NotInInventory)
    );
    fixture.apply_command(GiveToMember(squire, salve)).unwrap();
    assert_eq!(
        fixture.apply_command(GiveToMember(squire, salve)),
        Err(CommandError::InventoryFull)
    );
    fixture.apply_command(Equip(squire, fixture.find_slot("hand"), Some(blade))).unwrap();
    assert_eq!(fixture.get_member("squire").inventory, [salve]);
    fixture.apply_command(TakeFromMember(squire, salve)).unwrap();
    assert_eq!(
        fixture.apply_command(TakeFromMember(squire, salve)),
        Err(CommandError::NotInInventory)
    );
    assert_eq!(fixture.get_inventory(), ["salve", "stick", "salve"]);
}

#[test]
fn an_item_cannot_be_given_to_an_enemy() {
    let mut fixture = CampaignFixture::new();
    fixture.progress.party.inventory.push("salve".into());
    let command = GiveToMember(fixture.find_entry("rat"), fixture.find_item("salve"));
    assert_eq!(fixture.apply_command(command), Err(CommandError::NotPlayerControlled));
}
