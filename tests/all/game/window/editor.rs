//! A level is made in the editor.

use std::fs::{read_to_string, write};
use std::path::Path;

use super::{SKIRMISH, Window};
use crate::cli::{SORTIE_BINARY, create_temp_directory};

#[test]
fn a_level_is_built_saved_and_won() {
    let directory = create_temp_directory(&[]);
    let mut game = Window::open(Path::new(SORTIE_BINARY), directory.path(), &["play"]);
    game.press_button("Level editor")
        .press_button("New level")
        .wait_for_screen("typing")
        .press_keys("b r o o k Return")
        .wait_for_screen("editor");
    game.press_button("Water")
        .drag_between((7, 0), (7, 8))
        .press_button("Bridge")
        .click_tile(7, 4)
        .press_button("Rectangle")
        .press_button("Forest")
        .drag_between((12, 0), (13, 1));
    game.press_button("Fill")
        .click_tile(0, 0)
        .press_keys("ctrl+z")
        .press_button("Units")
        .drag_between((1, 4), (5, 4));
    game.press_button("Add an enemy")
        .press_button("wolf")
        .wait_for_screen("editor")
        .click_tile(8, 4)
        .wait_until(|screen| screen["buttons"]["wolf"].is_array())
        .press_button("Orders")
        .press_button("Template")
        .press_button("invasion");
    game.press_button("A new place…")
        .wait_for_screen("typing")
        .press_keys("d e n Return")
        .wait_for_screen("editor")
        .click_tile(13, 8);
    game.press_button("Level")
        .press_button("Add a way to victory")
        .press_button("Survive(5)")
        .wait_for_screen("editor");
    game.press_button("Victory if 2")
        .wait_for_screen("typing")
        .press_keys("Left BackSpace 1 Return")
        .wait_for_screen("editor");
    game.press_keys("ctrl+s").wait_until(|screen| screen["message"] == "Saved brook.ron");
    let level = r#"(
    format: 1,
    map: [
        ".......~....FF",
        ".......~....FF",
        ".......~......",
        ".......~......",
        ".......=......",
        ".......~......",
        ".......~......",
        ".......~......",
        ".......~......",
    ],
    places: {
        "den": [(13, 8)],
    },
    party: [
        (id: "captain", character: "captain", at: [(5, 4)], leader: true),
    ],
    palette: [
        (id: "wolf", character: "wolf", at: [(8, 4)], ai: (template: "invasion", destination: "den")),
    ],
    victory: [Rout, Survive(1)],
)
"#;
    assert_eq!(read_to_string(directory.path().join("brook.ron")).unwrap(), level);
    game.press_keys("p")
        .wait_for_screen("browsing")
        .press_keys("p")
        .wait_for_screen("editor")
        .press_button("Leave")
        .wait_for_screen("title");
    drop(game);

    let mut game = Window::open(Path::new(SORTIE_BINARY), directory.path(), &["play", "brook.ron"]);
    game.press_button("Begin")
        .wait_for_screen("browsing")
        .press_keys("f f f e")
        .wait_for_screen("end turn")
        .press_keys("e")
        .wait_for_screen("victory");
}

#[test]
fn unsaved_work_survives_a_crash_and_merges_with_an_external_edit() {
    let directory = create_temp_directory(&[("a.ron", SKIRMISH)]);
    let file = directory.path().join("a.ron");
    let open_game = || Window::open(Path::new(SORTIE_BINARY), directory.path(), &["edit", "a.ron"]);
    let mut game = open_game();
    game.wait_for_screen("editor")
        .click_tile(3, 0)
        .press_button("Leave")
        .wait_for_screen("unsaved")
        .wait_until(|screen| screen["saving"] == false);
    drop(game);

    let mut game = open_game();
    let external_text = format!("// Mine.\n{SKIRMISH}");
    let has_message = |expected: &'static str| {
        move |screen: &serde_json::Value| {
            screen["message"].as_str().is_some_and(|text| text.contains(expected))
        }
    };
    game.wait_until(has_message("recovered"));
    write(&file, &external_text).unwrap();
    game.wait_until(has_message("with your unsaved changes"))
        .press_button("Leave")
        .press_button("Save and leave")
        .wait_for_screen("title");
    let saved = read_to_string(file).unwrap();
    assert_eq!(saved.len(), external_text.len());
    assert_eq!(
        saved
            .chars()
            .zip(external_text.chars())
            .filter(|(new, old)| new != old)
            .collect::<Vec<_>>(),
        [('F', '.')]
    );
}

#[test]
fn orders_ask_for_all_they_need_and_can_be_undone_and_saved_where_they_are() {
    let directory = create_temp_directory(&[]);
    let file = directory.path().join("a.ron");
    let mut game = Window::open(Path::new(SORTIE_BINARY), directory.path(), &["edit", "a.ron"]);
    game.press_button("Units")
        .press_button("Add an enemy")
        .press_button("acolyte")
        .wait_for_screen("editor")
        .click_tile(8, 4);
    game.press_button("Orders")
        .press_button("Template")
        .press_button("heal_invasion")
        .press_button("mend");
    game.press_button("A new place…")
        .wait_for_screen("typing")
        .press_keys("Return")
        .wait_for_screen("editor")
        .click_tile(13, 8);
    game.press_button("Units").press_button("Orders").press_button("Add a rule");
    game.wait_until(|screen| screen["buttons"]["Rule 1 range"].is_array())
        .press_keys("ctrl+z ctrl+s");
    game.wait_until(|screen| screen["message"] == "Saved a.ron").wait_for_screen("orders");
    let saved = read_to_string(&file).unwrap();
    assert!(
        saved
            .contains(r#"ai: (template: "heal_invasion", skill: "mend", destination: "place_1"))"#),
        "{saved}"
    );

    // The selection follows its entry down the list.
    write(
        &file,
        saved.replace("palette: [", r#"palette: [(id: "w", character: "wolf", at: [(9, 1)]),"#),
    )
    .unwrap();
    game.wait_for_screen("editor").press_button("Delete");
    game.wait_until(|screen| !screen["buttons"]["Delete"].is_array()).press_keys("ctrl+s");
    // The first save's message may still be shown, so wait on the file.
    game.wait_for_file(&file, |text| !text.contains("acolyte"));
    let saved = read_to_string(file).unwrap();
    assert!(saved.contains("wolf") && !saved.contains("acolyte"), "{saved}");
}
