//! How cooldowns, absorption, conditional traits and hidden stats are shown.

use tempfile::TempDir;

use super::{Game, TestStore};
use crate::cli::create_temp_directory;

const LEVEL: &str = r#"(
    map: ["....", "F..."],
    party: [(id: "hero", character: "hero", at: [(0, 0)], hp: 10, leader: true, items: ["tonic"])],
    palette: [(id: "newt", character: "newt", at: [(1, 0)], hp: 10)],
    stats: { "luck": (), "doom": (hidden: true) },
    skills: { "flame": (kind: Magic, power: 6, element: "fire"), "salve": (kind: Heal, power: 1, cooldown: 2) },
    states: { "woodwise": (bonus: (def: 2), while: [Terrain(Me, "forest")]) },
    classes: { "plain": (look: "mage", stats: (hp: 20, mov: 3)) },
    characters: {
        "hero": (class: "plain", attack: "flame", stats: (luck: 3, doom: 4), skills: ["salve"],
            traits: ["woodwise"], aptitude: { "magic": 150 }),
        "newt": (class: "plain", absorbs: { "fire": 100 }),
    },
)"#;

fn start_game() -> (Game, TempDir) {
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let mut game = TestStore::new().open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]);
    (game, directory)
}

#[test]
fn the_unit_card_shows_an_inactive_trait_and_no_hidden_stat() {
    let (mut game, _directory) = start_game();
    game.click_tile(0, 0).expect_text("Luck").expect_text("150% at magic skills");
    game.expect_text("Woodwise · not now");
    assert!(!game.collect_text().contains("Doom"));

    game.click_tile(0, 1).press_buttons(&["Wait"]).click_tile(0, 1).expect_text("Woodwise");
    assert!(!game.collect_text().contains("not now"));
}

#[test]
fn the_menu_says_when_a_skill_is_ready() {
    let (mut game, _directory) = start_game();
    game.click_tile(0, 0).click_tile(0, 0).press_buttons(&["Salve"]);
    game.click_tile(0, 0).click_tile(0, 0).expect_text("Ready on turn 4");
}

#[test]
fn the_forecast_says_that_an_attack_is_absorbed() {
    let (mut game, _directory) = start_game();
    game.click_tile(0, 0).click_tile(1, 0).expect_text("absorbed: heals 9");
}
