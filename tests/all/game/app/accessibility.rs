//! What the host page is told about the screen, and the input that it passes back.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde_json::{Value, json};
use sortie::storage::settings::InputAction::{Help, Menu, Right};

use super::{Game, LEVEL, MockPage, TestStore};

static UPDATES: Mutex<Vec<Value>> = Mutex::new(Vec::new());
static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub(super) fn record_update(json: &str) {
    UPDATES.lock().unwrap().push(serde_json::from_str(json).unwrap());
}

pub(super) fn take_messages() -> Vec<String> {
    std::mem::take(&mut MESSAGES.lock().unwrap())
}

fn send_message(game: &mut Game, message: Value) {
    MESSAGES.lock().unwrap().push(message.to_string());
    game.run_until_idle();
}

fn load_game(page: &MockPage, level: Option<&str>) -> Game {
    UPDATES.lock().unwrap().clear();
    let mut game = page.load_game(&TestStore::new());
    if let Some(level) = level {
        page.drop_files(&mut game, &[("a.ron", level)]);
        game.press_buttons(&["Begin"]);
    }
    game
}

/// Returns the last value of `field` that is not null.
fn get_latest(field: &str) -> Value {
    let updates = UPDATES.lock().unwrap();
    let mut values = updates.iter().map(|update| &update[field]);
    values.rfind(|value| !value.is_null()).cloned().unwrap_or_default()
}

/// Applies all updates, as the page does.
fn list_nodes() -> Vec<Value> {
    let mut nodes = BTreeMap::new();
    for update in UPDATES.lock().unwrap().iter() {
        for node in update["nodes"].as_array().unwrap() {
            nodes.insert(node["id"].as_u64(), node.clone());
        }
    }
    get_latest("order").as_array().unwrap().iter().map(|id| nodes[&id.as_u64()].clone()).collect()
}

fn find_node(role: &str, name: &str) -> Option<Value> {
    list_nodes().into_iter().find(|node| node["role"] == role && node["name"] == name)
}

#[test]
fn a_reader_opens_a_dialog_which_hides_the_screen_until_back() {
    let page = MockPage::acquire();
    let mut game = load_game(&page, None);
    send_message(&mut game, json!({"press": find_node("button", "Settings").unwrap()["id"]}));
    game.expect_menu("settings");
    assert!(find_node("heading", "Settings").is_some());
    assert_eq!(find_node("button", "Single battles"), None);
    assert_eq!(get_latest("focus"), find_node("button", "Close").unwrap()["id"]);

    game.press_buttons(&["Keys"]);
    assert!(find_node("button", "Danger zone, X").is_some());
    assert_eq!(get_latest("dialog_name"), "Keys");
    assert_eq!(get_latest("dialog_depth"), 2);
    for depth in [1, 0] {
        send_message(&mut game, json!({"action": "Back"}));
        assert_eq!(get_latest("dialog_depth"), depth);
    }
    assert!(find_node("button", "Single battles").is_some());
}

#[test]
fn only_changes_are_sent() {
    let page = MockPage::acquire();
    let mut game = load_game(&page, None);
    let id = find_node("button", "Settings").unwrap()["id"].clone();
    UPDATES.lock().unwrap().clear();
    game.run_until_idle();
    send_message(&mut game, json!({"focus": id}));
    let updates = UPDATES.lock().unwrap().clone();
    let [update] = &updates[..] else { panic!("expected one update: {updates:?}") };
    assert_eq!(
        [&update["nodes"], &update["order"], &update["focus"]],
        [&json!([]), &json!(null), &id]
    );
}

#[test]
fn a_late_request_presses_nothing() {
    let page = MockPage::acquire();
    let mut game = load_game(&page, None);
    let id = find_node("button", "Single battles").unwrap()["id"].clone();
    send_message(game.press_buttons(&["Settings"]), json!({"press": id}));
    game.expect_menu("settings");
}

#[test]
fn the_tile_under_the_cursor_is_announced_without_a_unit_in_fog() {
    let page = MockPage::acquire();
    let level = LEVEL.replace("(3, 1)", "(1, 0)");
    let mut game = load_game(&page, Some(&level));
    let get_announcement = || get_latest("announcement").as_str().unwrap().to_owned();
    game.press_keys(&[Right]);
    assert!(get_announcement().contains("Crate, obstacle"), "{}", get_announcement());
    assert!(get_announcement().ends_with("Column 1, row 0"));

    let level = LEVEL.replace("(3, 1)", "(3, 0)").replace("spare_tiles", "vision: 1, spare_tiles");
    let mut game = load_game(&page, Some(&level));
    game.press_keys(&[Right, Right, Right]);
    assert!(get_announcement().contains("In fog"), "{}", get_announcement());
    assert!(!get_announcement().contains("Crate"));
}

#[test]
fn a_dialog_over_a_battle_hides_its_buttons() {
    let page = MockPage::acquire();
    let mut game = load_game(&page, Some(LEVEL));
    assert!(find_node("button", "End turn").is_some(), "{:#?}", list_nodes());
    game.press_keys(&[Help]);
    assert_eq!(find_node("button", "End turn"), None);
}

#[test]
fn the_text_from_the_page_names_a_save() {
    let page = MockPage::acquire();
    let mut game = load_game(&page, Some(LEVEL));
    game.press_keys(&[Menu]).press_buttons(&["Save"]);
    send_message(&mut game, json!({"text": "日本"}));
    let field = find_node("text_field", "Save the battle").unwrap();
    assert_eq!([&field["value"], &field["id"]], [&json!("日本"), &get_latest("focus")]);
    send_message(&mut game, json!({"action": "Confirm"}));
    assert!(get_latest("announcement").as_str().unwrap().contains("日本"));
}

#[test]
fn a_line_of_dialogue_is_announced_with_its_markup_applied() {
    let page = MockPage::acquire();
    let mut game = load_game(&page, Some(&LEVEL.replace("Done.", "It is *done*, at last.")));
    game.take_winning_action();
    assert!(find_node("text", "It is done, at last.").is_some(), "{:#?}", list_nodes());
    assert!(get_latest("announcement").as_str().unwrap().contains("It is done, at last."));
}
