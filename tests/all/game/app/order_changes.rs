//! Aiming a skill that changes an enemy's orders or steals from it.

use sortie::storage::settings::InputAction::{Confirm, Next};

use super::foresight::open_level;
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// The first raider would attack Pia, and wake the second. Sam keeps the turn from ending.
const LEVEL: LevelFixture = LevelFixture {
    map: r#""..........", "..........""#,
    party: r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "unarmed", name: "Sam", at: [(0, 1)])"#,
    palette: r#"(id: "e", character: "e", at: [(1, 0), (9, 0)], group: "band", items: ["potion", "bomb"],
        ai: (template: "group_intercept", only: [Is(Target, Unit("p"))]))"#,
    player_fields: r#"name: "Pia", skills: ["false_retreat", "countermand", "cut_signal", "steal"], stats: (skl: 9)"#,
    enemy_fields: r#"name: "Raider""#,
    ..DEFAULT_LEVEL
};

#[test]
fn a_forgery_is_predicted_before_it_is_confirmed_and_then_shown_on_the_card() {
    let (_directory, mut game) = open_level(LEVEL);
    game.click_tile(0, 0).click_tile(0, 0).press_buttons(&["False retreat"]);
    game.expect_text("Runs from its foes").wait_for_prediction("Now: wakes and moves");
    game.press_buttons(&["Use"]).click_tile(1, 0);
    game.expect_text("Forged orders").expect_text("In place of").expect_text("Told to retreat");
}

#[test]
fn the_rule_to_suspend_is_selected_by_its_button_or_by_a_key() {
    let (_directory, mut game) = open_level(LEVEL);
    game.click_tile(0, 0).click_tile(1, 0).press_buttons(&["Countermand"]);
    game.expect_text("Which order to switch off").wait_for_prediction("Now: does nothing");
    game.press_keys(&[Next]).wait_for_prediction("Now: wakes and attacks Pia");
    game.press_buttons(&["Order 1: Attacks Pia when in reach"]);
    game.wait_for_prediction("Now: does nothing").press_keys(&[Next, Confirm]);
    game.click_tile(1, 0).expect_text("Chases Pia\nswitched off");
}

#[test]
fn an_isolated_enemy_is_marked_on_its_card() {
    let (_directory, mut game) = open_level(LEVEL);
    game.wait_for_prediction("Raider B moves");
    game.click_tile(0, 0).click_tile(1, 0).press_buttons(&["Cut signal", "Use"]);
    game.click_tile(1, 0).expect_text("Cut off from Band group");
    game.click_tile(9, 0).wait_for_prediction("Now: does nothing");
}

#[test]
fn the_item_to_steal_is_selected_by_its_button() {
    let (_directory, mut game) = open_level(LEVEL);
    game.click_tile(0, 0).click_tile(1, 0).press_buttons(&["Steal"]).expect_text("What to steal");
    let data = game.get_playback().unwrap().battle().data();
    let bomb = data.items.find(|item| item.label.id == "bomb").unwrap();
    let name = data.items[bomb].label.name.clone();
    game.press_buttons(&[&name, "Use"]);
    let thief = &game.get_playback().unwrap().battle().units().rows()[0];
    assert_eq!(thief.character.progress.inventory, [bomb]);
}

#[test]
fn a_card_names_the_remembered_unit_that_its_orders_refer_to() {
    let (_directory, mut game) = open_level(LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(5, 0)], ai: (template: "vendetta"))"#,
        extra_fields: r#"events: [(on: Start, then: [Remember(Enemy, "attacker", Unit("q"))])]"#,
        ..LEVEL
    });
    game.click_tile(5, 0).expect_text("Chases its attacker").expect_text("Its attacker is Sam");
}
