//! Buying for a member, and reversing a trade during the same visit.

use sortie::campaign::Destination::{MemberInventory, PartyInventory, Slot};
use sortie::campaign::Trade::{Buy, BuyBack, Refund, Sell};
use sortie::campaign::party::MONEY;
use sortie::rules::CommandError;

use super::CampaignFixture;

fn create_fixture_with_money(money: i32) -> CampaignFixture {
    let mut fixture = CampaignFixture::new();
    fixture.progress.party.vars.insert(MONEY.into(), money);
    fixture
}

#[test]
fn a_refund_restores_the_money_and_the_replaced_equipment() {
    let mut fixture = create_fixture_with_money(50);
    let initial = fixture.progress.clone();
    let (squire, hand) = (fixture.find_entry("squire"), fixture.find_slot("hand"));
    let blade = fixture.find_item("blade");
    fixture.apply_trade(Buy(blade, Slot(squire, hand))).unwrap();
    assert_eq!(fixture.get_member("squire").equipment[&hand], blade);
    assert_eq!((fixture.get_money(), fixture.get_inventory()), (0, &["stick".into()][..]));

    fixture.apply_trade(Refund(blade, squire)).unwrap();
    assert_eq!(fixture.progress, initial);
    assert_eq!(fixture.apply_trade(Refund(blade, squire)), Err(CommandError::NotInInventory));
}

#[test]
fn a_refund_takes_the_item_from_the_member_that_it_was_bought_for() {
    let mut fixture = create_fixture_with_money(40);
    let [hero, squire] = ["hero", "squire"].map(|id| fixture.find_entry(id));
    let salve = fixture.find_item("salve");
    for member in [hero, squire] {
        fixture.apply_trade(Buy(salve, MemberInventory(member))).unwrap();
    }
    fixture.apply_trade(Refund(salve, hero)).unwrap();
    assert!(fixture.get_member("hero").inventory.is_empty());
    assert_eq!(fixture.get_member("squire").inventory, [salve]);
}

#[test]
fn a_purchase_that_cannot_be_equipped_costs_nothing() {
    let mut fixture = create_fixture_with_money(50);
    let initial = fixture.progress.clone();
    let destination = Slot(fixture.find_entry("squire"), fixture.find_slot("body"));
    let result = fixture.apply_trade(Buy(fixture.find_item("blade"), destination));
    assert_eq!((result, fixture.progress), (Err(CommandError::WrongSlot), initial));
}

#[test]
fn only_as_many_items_as_were_bought_sell_at_the_full_price() {
    let mut fixture = create_fixture_with_money(20);
    fixture.progress.party.inventory.push("salve".into());
    let salve = fixture.find_item("salve");
    let trades = [Buy(salve, PartyInventory), Sell(salve), Sell(salve), BuyBack(salve)];
    for (trade, expected_money) in trades.into_iter().zip([0, 20, 30, 20]) {
        fixture.apply_trade(trade).unwrap();
        assert_eq!(fixture.get_money(), expected_money, "after {trade:?}");
    }
    assert_eq!(fixture.apply_trade(BuyBack(salve)), Err(CommandError::NotInInventory));
}

#[test]
fn a_victory_makes_the_trades_final() {
    let mut fixture = CampaignFixture::new();
    let salve = fixture.find_item("salve");
    fixture.apply_trade(Buy(salve, PartyInventory)).unwrap();
    fixture.win_level(0);
    let data = &fixture.get_last_unlocked_level().data;
    assert_eq!(fixture.progress.get_trade_price(data, Sell(salve)), 10);
}

#[test]
fn no_sequence_of_five_trades_makes_money() {
    let mut fixture = create_fixture_with_money(120);
    fixture.progress.party.inventory.push("blade".into());
    let (squire, hand) = (fixture.find_entry("squire"), fixture.find_slot("hand"));
    let blade = fixture.find_item("blade");
    let trades = [
        Buy(blade, PartyInventory),
        Buy(blade, Slot(squire, hand)),
        Buy(blade, MemberInventory(squire)),
        Sell(blade),
        Refund(blade, squire),
        BuyBack(blade),
    ];
    let level = fixture.get_last_unlocked_level();
    let mut states = vec![fixture.progress.clone()];
    for _ in 0..5 {
        let successors = states.iter().flat_map(|state| {
            trades.iter().filter_map(|&trade| {
                let mut state = state.clone();
                state.apply_trade(level, trade).ok().map(|()| state)
            })
        });
        states = successors.collect();
        assert!(!states.is_empty());
        for state in &states {
            let member = state.party.create_character(level, squire).unwrap().progress;
            let blade_count = state.party.inventory.iter().filter(|id| *id == "blade").count()
                + member.inventory.len()
                + usize::from(member.equipment.get(&hand) == Some(&blade));
            // A blade from before the visit sells for 25.
            assert!(state.party.get_money() + 25 * blade_count as i32 <= 120 + 25, "{state:?}");
        }
    }
}
