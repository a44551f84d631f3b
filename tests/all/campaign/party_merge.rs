//! Changes made in camp while a battle is suspended are merged with that battle's results.

use sortie::campaign::InventoryCommand::{Equip, GiveToMember, TakeFromMember};
use sortie::campaign::Trade::Sell;

use super::{CampaignFixture, ChapterFixture, format_start_event};

#[test]
fn equipment_and_inventory_changes_in_camp_are_merged_with_the_loot() {
    let mut fixture = CampaignFixture::new();
    let deployment = fixture.create_deployment(0);
    let [hero, squire] = ["hero", "squire"].map(|id| fixture.find_entry(id));
    let [stick, salve] = ["stick", "salve"].map(|id| fixture.find_item(id));
    let hand = fixture.find_slot("hand");
    fixture.buy_item(salve).unwrap();
    for command in
        [Equip(squire, hand, None), Equip(hero, hand, Some(stick)), GiveToMember(hero, salve)]
    {
        fixture.apply_command(command).unwrap();
    }
    assert!(fixture.record_result(&deployment, &fixture.play_to_victory(&deployment)));

    let hero = fixture.get_member("hero");
    assert_eq!(hero.equipment[&hand], stick);
    assert_eq!(hero.inventory, [salve, salve]);
    assert_eq!(hero.own_level.experience, 60);
    assert_eq!(fixture.get_money(), 30 - 20 + 25);
    assert!(fixture.get_member("squire").equipment.is_empty());
    assert!(fixture.get_inventory().is_empty());
}

#[test]
fn an_item_that_the_battle_consumed_cannot_also_be_sold() {
    let event = format_start_event(r#"Take(Unit("squire"), "salve")"#);
    let mut fixture = CampaignFixture::with_first_chapter(ChapterFixture::with_fields(&event));
    let squire = fixture.find_entry("squire");
    let salve = fixture.find_item("salve");
    fixture.buy_item(salve).unwrap();
    fixture.apply_command(GiveToMember(squire, salve)).unwrap();
    let deployment = fixture.create_deployment(0);
    fixture.apply_command(TakeFromMember(squire, salve)).unwrap();
    fixture.apply_trade(Sell(salve)).unwrap();
    assert!(fixture.record_result(&deployment, &fixture.play_to_victory(&deployment)));

    // The salve that the rat dropped covers the sale.
    assert!(fixture.get_member("hero").inventory.is_empty());
    assert!(fixture.get_inventory().is_empty());
    assert_eq!(fixture.get_money(), 30 - 20 + 10 + 25);
}
