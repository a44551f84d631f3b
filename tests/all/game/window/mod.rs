//! The real window, under Xvfb.

mod campaign;
mod driver;
mod editor;
mod platform;
mod random_input;
mod reload;

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::cli::{SORTIE_BINARY, create_temp_directory};
use driver::Window;

const SKIRMISH: &str = include_str!("../../../levels/skirmish.ron");

fn open_skirmish() -> (Window, TempDir) {
    let directory = create_temp_directory(&[("a.ron", SKIRMISH)]);
    (Window::open(Path::new(SORTIE_BINARY), directory.path(), &["play", "a.ron"]), directory)
}

#[test]
fn a_level_is_won_by_mouse() {
    let (mut game, _directory) = open_skirmish();
    game.press_button("Begin")
        .wait_for_screen("browsing")
        .click_tile(0, 1)
        .wait_for_screen("moving")
        .click_tile(1, 0)
        .press_button("Take move back");
    game.wait_for_screen("moving")
        .click_tile(0, 1)
        .press_button("Reply with")
        .press_button("Jab")
        .press_button("Wait")
        .wait_for_screen("browsing");
    game.click_tile(0, 2).wait_for_screen("moving").click_tile(0, 2).press_button("Mend");
    game.wait_until(|screen| screen["name"] == "watching").wait_for_screen("browsing");
    game.click_tile(0, 1)
        .wait_for_screen("moving")
        .click_tile(1, 1)
        .wait_for_screen("aiming")
        .press_button("Cut")
        .press_button("Attack")
        .wait_for_screen("victory");
    assert_eq!(game.list_event_fields("act", "skill"), ["mend", "cut", "jab", "cut"]);
    assert_eq!(game.list_event_fields("end", "result"), ["victory"]);
}

#[test]
fn a_double_right_click_closes_one_dialog() {
    let (mut game, _directory) = open_skirmish();
    game.press_button("Begin").press_button("Menu").press_button("Settings");
    let click_count = game.wait_for_last_click().screen["last_click"]["count"].as_u64().unwrap();
    game.send_mouse_input("click --repeat 2 --delay 1 3")
        .wait_until(|screen| screen["last_click"]["count"] == click_count + 2);
    assert_eq!(game.screen["name"], "pause");
}

#[test]
fn one_drag_moves_a_unit_and_attacks() {
    let (mut game, _directory) = open_skirmish();
    game.press_button("Begin")
        .wait_for_screen("browsing")
        .drag_between((0, 1), (4, 1))
        .wait_for_screen("defeat");
    assert_eq!(game.list_event_fields("move", "to"), [json!([3, 1])]);
    assert_eq!(game.list_event_fields("act", "skill"), ["cut", "cut"]);
}

#[test]
fn a_level_is_lost_rewound_and_won_by_keyboard() {
    let (mut game, _directory) = open_skirmish();
    game.wait_for_screen("briefing").press_keys("Return").wait_for_screen("browsing");
    game.press_keys("e")
        .wait_for_screen("peril")
        .press_keys("e Left Return")
        .wait_for_screen("defeat");
    game.press_keys("Return")
        .wait_for_screen("rewind")
        .press_keys("Return")
        .wait_for_screen("browsing")
        .press_keys("Tab Right Right Right Return")
        .wait_for_screen("actions");
    game.press_keys("Return")
        .wait_for_screen("aiming")
        .press_keys("Tab Tab Return")
        .wait_for_screen("victory");
    assert_eq!(game.list_event_fields("move", "to").last(), Some(&json!([3, 1])));
    assert_eq!(game.list_event_fields("end", "result"), ["defeat", "victory"]);
}

#[test]
fn the_program_alone_plays_a_shipped_level_and_pans_and_zooms() {
    let directory = create_temp_directory(&[]);
    let copy = directory.path().join("sortie");
    assert!(
        std::process::Command::new("cp").arg(SORTIE_BINARY).arg(&copy).status().unwrap().success()
    );
    let mut game = Window::open(&copy, directory.path(), &["play"]);
    game.press_button("Single battles")
        .press_button("The Ford")
        .press_button("Begin")
        .skip_dialogue_until("browsing");
    let side = game.screen["tile_side"].as_f64();
    game.send_mouse_input("mousemove 400 400 click 4")
        .wait_until(|screen| screen["tile_side"].as_f64() > side);
    let corner = game.screen["first_tile"].clone();
    game.send_mouse_input("mousedown 1 mousemove 360 400 mouseup 1")
        .wait_until(|screen| screen["first_tile"] != corner);
    game.press_keys("f f f e e").wait_for_screen("watching").skip_dialogue_until("browsing");
    assert_eq!(game.list_event_fields("phase", "turn"), [1, 1, 2]);
    game.press_button("Menu")
        .press_button("Leave the battle")
        .press_button("Single battles")
        .press_button("The Mill")
        .press_button("Begin")
        .skip_dialogue_until("browsing");
}

#[test]
fn renders_with_opengl_when_there_is_no_vulkan_driver() {
    let directory = create_temp_directory(&[("a.ron", SKIRMISH)]);
    let environment = [("VK_DRIVER_FILES", "/none"), ("VK_ICD_FILENAMES", "/none")];
    let program = Path::new(SORTIE_BINARY);
    let args = ["play", "a.ron"];
    let mut game = Window::open_with_environment(program, directory.path(), &args, &environment);
    game.press_button("Begin")
        .wait_for_screen("browsing")
        .click_tile(0, 1)
        .wait_for_screen("moving");
    assert_eq!(game.get_exit_success(), None);
}

#[test]
fn a_broken_level_shows_its_errors_and_plays_once_fixed() {
    let directory = create_temp_directory(&[("a.ron", &SKIRMISH.replace("assault", "asault"))]);
    let mut game = Window::open(Path::new(SORTIE_BINARY), directory.path(), &["play", "a.ron"]);
    assert!(
        game.wait_for_screen("problems").screen["problems"]
            .as_str()
            .unwrap()
            .contains("did you mean `assault`?")
    );
    std::fs::write(directory.path().join("a.ron"), SKIRMISH).unwrap();
    game.wait_for_screen("briefing");
}

#[test]
fn a_battle_and_the_keys_survive_a_restart_and_a_replay_is_watched() {
    let (mut game, directory) = open_skirmish();
    game.press_button("Begin")
        .wait_for_screen("browsing")
        .press_button("Menu")
        .press_button("Settings")
        .press_button("Keys")
        .press_button("Up");
    game.wait_until(|screen| screen["typing"] == true)
        .press_keys("i")
        .press_button("Close")
        .wait_for_screen("settings")
        .press_keys("Escape Escape")
        .wait_for_screen("browsing");
    game.click_tile(0, 1)
        .wait_for_screen("moving")
        .click_tile(4, 1)
        .wait_for_screen("aiming")
        .press_button("Step by step")
        .wait_for_screen("duel");
    game.wait_until(|screen| screen["saving"] == false);
    drop(game);
    std::fs::remove_file(directory.path().join("a.ron")).unwrap();

    let mut game = Window::open(Path::new(SORTIE_BINARY), directory.path(), &["play"]);
    game.press_button("Continue")
        .wait_for_screen("duel")
        .press_button("Lunge")
        .wait_for_screen("victory");
    game.press_button("Save a replay").wait_until(|screen| screen["message"].is_string());
    game.press_button("Choose a battle")
        .press_button("Back")
        .press_button("Saves and replays")
        .press_button("Replay Skirmish, replay 1")
        .wait_for_screen("replay over");
    assert_eq!(game.list_event_fields("end", "result"), ["victory", "victory"]);
    assert!(
        std::fs::read_to_string(directory.path().join("saves/settings.ron"))
            .unwrap()
            .contains(r#"Up: ["i"]"#)
    );
}

#[test]
fn a_likely_defeat_and_a_failed_save_are_both_reported() {
    let directory =
        create_temp_directory(&[("a.ron", SKIRMISH), ("saves", "a file is in the way")]);
    let mut game = Window::open(Path::new(SORTIE_BINARY), directory.path(), &["play", "a.ron"]);
    game.press_button("Begin")
        .wait_for_screen("browsing")
        .press_keys("Tab Return")
        .press_button("Wait")
        .wait_for_screen("browsing");
    game.wait_until(|screen| {
        screen["message"].as_str().is_some_and(|text| text.contains("could not be saved"))
    });
    game.press_keys("Tab Return")
        .press_button("Wait")
        .wait_for_screen("peril")
        .press_button("Not yet")
        .wait_for_screen("browsing")
        .press_keys("u Tab")
        .wait_for_screen("moving");
    assert_eq!(game.list_event_fields("phase", "side"), ["party"]);
}
