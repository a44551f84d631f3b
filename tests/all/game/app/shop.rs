//! Buying, returning and equipping items in few presses.

use std::fs;

use sortie::rules::StatId;
use tempfile::TempDir;

use super::{Game, LEVEL, TestStore, create_campaign_directory};

/// The reward of the first level.
const INITIAL_MONEY: i32 = 900;

/// Returns the game on the map, after the first victory.
fn start_with_money(store: &TestStore) -> (Game, TempDir) {
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).win_level();
    (game, directory)
}

fn get_money(store: &TestStore) -> i32 {
    store.list_progress()[0].party.get_money()
}

fn get_captain_attack(game: &Game) -> i32 {
    game.get_playback().unwrap().battle().units().rows()[0].character.stats[StatId::ATK]
}

#[test]
fn one_press_in_the_shop_buys_and_equips_an_item() {
    let store = TestStore::new();
    let (mut game, _directory) = start_with_money(&store);
    let initial_attack = get_captain_attack(game.press_buttons(&["Set out"]));
    game.press_buttons(&["Menu", "Leave the battle", "Shop"]).expect_text("Replaces Sword: Atk +2");

    let purchase_presses = ["Buy Steel sword for Ilse"];
    game.press_buttons(&purchase_presses);
    assert_eq!(get_money(&store), INITIAL_MONEY - 300);
    game.press_buttons(&["Close"]).start_battle();
    assert_eq!(get_captain_attack(&game), initial_attack + 2);
}

#[test]
fn the_shop_reverses_trades_until_the_player_leaves() {
    let store = TestStore::new();
    let (mut game, _directory) = start_with_money(&store);
    game.press_buttons(&["Shop", "Buy Steel sword for Ilse", "Sell Sword", "Buy back Sword"]);
    game.press_buttons(&["Return Steel sword", "Buy Potion", "Sell Potion"]);
    assert_eq!(get_money(&store), INITIAL_MONEY);
    assert!(store.list_progress()[0].party.inventory.is_empty());

    game.press_buttons(&["Buy Potion", "Close", "Shop", "Sell Potion"]);
    assert_eq!(get_money(&store), INITIAL_MONEY - 20);
}

#[test]
fn two_windows_cannot_both_refund_one_purchase() {
    let store = TestStore::new();
    let (mut first, directory) = start_with_money(&store);
    first.press_buttons(&["Shop", "Buy Potion", "Close", "Shop", "Buy Potion"]);
    let mut second = store.open_game(directory.path().join("tale"));
    second.press_buttons(&["Shop"]).expect_text("sell for 40");

    first.press_buttons(&["Sell Potion"]);
    // The other potion is worth half, so it is not sold at the press that showed the full price.
    second.press_buttons(&["Sell Potion"]).expect_text("sell for 20");
    assert_eq!(get_money(&store), INITIAL_MONEY - 40);
    assert_eq!(store.list_progress()[0].party.inventory, ["potion"]);
}

#[test]
fn gear_that_is_changed_while_deploying_enters_the_battle() {
    let store = TestStore::new();
    let (mut game, _directory) = start_with_money(&store);
    game.press_buttons(&["Shop", "Buy Steel sword", "Close", "Set out"]);
    let initial_attack = get_captain_attack(&game);
    game.click_tile(0, 0).click_tile(1, 1);
    game.press_buttons(&["Gear", "Hand", "Steel sword", "Close"]);
    assert_eq!(get_captain_attack(&game), initial_attack + 2);

    game.press_buttons(&["March"]);
    assert_eq!((get_captain_attack(&game), game.get_captain_tile()), (initial_attack + 2, (1, 1)));
    game.finish_battle();
    assert_eq!(store.list_progress()[0].party.inventory, ["sword"]);
}

#[test]
fn a_campaign_shows_the_briefing_only_on_the_map_and_in_the_menu() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let level = LEVEL.replace("map:", r#"description: "Cross over.", map:"#);
    fs::write(directory.path().join("tale/1.ron"), level).unwrap();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).expect_text("Cross over.");
    for label in ["Set out", "March"] {
        assert!(!game.press_buttons(&[label]).collect_text().contains("Cross over."));
    }
    game.press_buttons(&["Menu"]).expect_text("Cross over.");
}
