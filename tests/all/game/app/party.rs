//! Switching, retreating, reviving, required members and locked bestiary pages.

use sortie::rules::SideId;
use sortie::storage::settings::InputAction::{Confirm, Right};
use tempfile::TempDir;

use super::{CAMPAIGN, Game, TestStore};
use crate::cli::create_temp_directory;

/// `knight` and `archer` fall next to `cleric` at the start, and `marshal` can kill `rat`.
pub const LEVEL: &str = r#"(
    map: ["......", "......", "......"],
    party: [
        (id: "marshal", character: "marshal", at: [(3, 0)]),
        (id: "cleric", character: "healer", at: [(0, 1)], must_deploy: true),
        (id: "knight", character: "knight", at: [(0, 0)]),
        (id: "archer", character: "archer", at: [(0, 2)]),
        (id: "mage", character: "mage", reserve: true),
    ],
    palette: [(id: "rat", character: "rat", at: [(4, 0), (5, 2)])],
    rules: (bodies: true, bestiary_unlock: Felled, hit_per_skill: 100),
    commands: { "retreat": (does: Retreat(100)) },
    characters: {
        "healer": (class: "cleric", skills: ["revive"]),
        "rat": (class: "thing", look: "wolf", stats: (hp: 1)),
    },
    events: [(on: Start, then: [Hurt(Unit("knight"), 99), Hurt(Unit("archer"), 99), Add("gold", 70)])],
)"#;

fn open_level(store: &TestStore) -> (Game, TempDir) {
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let mut game = store.open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]);
    (game, directory)
}

fn open_campaign(store: &TestStore) -> (Game, TempDir) {
    let files = [("campaign.ron", CAMPAIGN), ("1.ron", LEVEL), ("2.ron", LEVEL), ("3.ron", LEVEL)];
    let directory = create_temp_directory(&files);
    let mut game = store.open_game(directory.path());
    game.press_buttons(&["Begin", "Set out"]);
    (game, directory)
}

fn list_party(game: &Game) -> Vec<String> {
    let battle = game.get_playback().unwrap().battle();
    battle.get_roster(SideId::PARTY).iter().map(|&unit| battle.format_unit_id(unit)).collect()
}

#[test]
fn a_reserve_is_switched_in_from_the_action_menu() {
    let (mut game, _directory) = open_level(&TestStore::new());
    game.click_tile(3, 0).click_tile(2, 0).press_buttons(&["Switch out"]).expect_menu("switch");
    game.press_buttons(&["Oswin"]);
    assert_eq!(list_party(&game), ["cleric", "mage"]);
}

#[test]
fn a_body_is_described_and_revived_by_pointer_or_by_keys() {
    let (mut game, _directory) = open_level(&TestStore::new());
    game.click_tile(0, 2).expect_text("Fallen");
    game.click_tile(0, 1).click_tile(0, 1).click_tile(0, 2).expect_text("HP 0 → 9");
    game.click_tile(0, 2);
    assert_eq!(list_party(&game), ["marshal", "cleric", "archer"]);

    let (mut game, _directory) = open_level(&TestStore::new());
    game.click_tile(0, 1).click_tile(0, 1).press_buttons(&["Revive"]).press_keys(&[Right, Confirm]);
    assert_eq!(list_party(&game), ["marshal", "cleric", "archer"]);
}

#[test]
fn a_retreat_keeps_the_gains_and_leaves_the_level_incomplete() {
    let store = TestStore::new();
    let (mut game, _directory) = open_campaign(&store);
    game.press_buttons(&["March"]).click_tile(3, 0).click_tile(3, 0);
    game.press_buttons(&["Retreat", "Keep fighting", "Retreat", "Retreat now"]);
    game.expect_menu("retreated").expect_text("+70 gold").press_buttons(&["To the map"]);
    assert!(game.has_button("Set out"));
    assert_eq!(store.list_victory_counts(), [0]);
    assert_eq!(store.list_progress()[0].party.get_money(), 70);
    assert!(!store.start_game().has_button("Continue"));
}

#[test]
fn a_required_member_is_marked_and_stays_deployed() {
    let (mut game, _directory) = open_campaign(&TestStore::new());
    game.expect_text("Required").press_buttons(&["Oswin"]).click_tile(0, 1);
    game.expect_text("That member must deploy").press_buttons(&["March"]);
    assert_eq!(list_party(&game), ["marshal", "cleric"]);
}

#[test]
fn a_bestiary_page_is_unlocked_by_a_kill() {
    let (mut game, _directory) = open_level(&TestStore::new());
    game.press_buttons(&["Menu", "Bestiary"]).expect_text("Defeat one");
    assert!(!game.has_button("Rat"));
    game.press_buttons(&["Close", "Resume"]).click_tile(3, 0).click_tile(4, 0).click_tile(4, 0);
    game.press_buttons(&["Menu", "Bestiary", "Rat"]).expect_menu("bestiary page");
}
