//! A designer's campaign, from its welcome to its ending.

use std::path::Path;

use super::Window;
use crate::cli::{SORTIE_BINARY, create_temp_directory};

const CAMPAIGN: &str =
    r#"(levels: [(file: "1.ron"), (file: "2.ron", shop: ["steel_sword"])], ending: ["Home."])"#;
const LEVEL: &str = r#"(
    map: ["....", "...."],
    spare_tiles: [(1, 1)],
    party: [(id: "captain", character: "captain", at: [(0, 0)], leader: true)],
    palette: [(id: "crate", character: "crate", at: [(3, 1)])],
    victory: [Reaches(Leader, "goal")],
    places: { "goal": [(3, 0)] },
    events: [(on: Start, then: [Add("gold", 900)])],
)"#;

fn win_level(game: &mut Window) {
    game.press_button("Set out")
        .wait_for_screen("browsing")
        .click_tile(0, 0)
        .click_tile(1, 1)
        .press_button("March");
    game.wait_until(|screen| screen["buttons"]["March"].is_null() && screen["name"] == "browsing");
    game.click_tile(1, 1)
        .wait_for_screen("moving")
        .click_tile(3, 0)
        .press_button("Wait")
        .wait_for_screen("victory")
        .press_button("To the map");
}

#[test]
fn the_party_deploys_wins_shops_and_continues_after_a_restart() {
    let directory =
        create_temp_directory(&[("campaign.ron", CAMPAIGN), ("1.ron", LEVEL), ("2.ron", LEVEL)]);
    let open_game = || Window::open(Path::new(SORTIE_BINARY), directory.path(), &["play", "."]);
    let mut game = open_game();
    win_level(game.wait_for_screen("welcome").press_button("Begin"));
    game.press_button("Shop").press_button("Buy Steel sword").wait_until(|screen| {
        screen["buttons"]["Sell Steel sword"].is_array() && screen["saving"] == false
    });
    drop(game);

    let mut game = open_game();
    game.wait_for_screen("camp")
        .press_button("Shop")
        .wait_until(|screen| screen["buttons"]["Sell Steel sword"].is_array());
    win_level(game.press_button("Close"));
    game.wait_for_screen("ending");
    assert_eq!(game.list_event_fields("move", "from"), [serde_json::json!([1, 1])]);
}
