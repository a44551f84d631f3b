//! The wear of a weapon between battles.

use sortie::campaign::{CampaignProgress, InventoryCommand, Trade};

use super::{CampaignFixture, ChapterFixture};

#[test]
fn wear_carries_over_through_the_stored_progress_and_lowers_the_sell_price() {
    let mut fixture = CampaignFixture::with_chapters(
        [ChapterFixture::with_fields(
            r#"items: { "stick": (tags: ["weapon"], attack: "hit", durability: 4, price: 80) },
        characters: { "hero": (class: "foot", equipment: { "hand": "stick" }) }"#,
        ); 3],
    );
    fixture.win_level(0);
    let text = ron::to_string(&fixture.progress).unwrap();
    fixture.progress = ron::from_str::<CampaignProgress>(&text).unwrap();
    fixture.win_level(1);

    let hand = fixture.find_slot("hand");
    let worn_stick = fixture.find_item("stick").with_wear(2);
    assert_eq!(fixture.get_member("hero").equipment[&hand], worn_stick);
    fixture.apply_command(InventoryCommand::Equip(fixture.find_entry("hero"), hand, None)).unwrap();
    let money = fixture.get_money();
    assert!(fixture.apply_trade(Trade::Sell(worn_stick.without_wear())).is_err());
    fixture.apply_trade(Trade::Sell(worn_stick)).unwrap();
    assert_eq!(fixture.get_money(), money + 20);
}
