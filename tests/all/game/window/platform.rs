//! Keyboard layouts, held keys, text editing and the file dialog.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::driver::Window;
use super::{SKIRMISH, open_skirmish};
use crate::cli::{SORTIE_BINARY, create_temp_directory};

/// X11's codes for the positions of Z, V, A and M on a US keyboard, and for the key to the right of L.
const US_Z: u8 = 52;
const US_V: u8 = 55;
const US_A: u8 = 38;
const US_M: u8 = 58;
const US_SEMICOLON: u8 = 47;

fn open_save_dialog(game: &mut Window) -> &mut Window {
    game.press_button("Begin").wait_for_screen("browsing").press_keys("m");
    game.press_button("Save").wait_for_screen("save")
}

#[track_caller]
fn wait_for_text<'a>(game: &'a mut Window, expected: &str) -> &'a mut Window {
    game.wait_until(|screen| screen["text"] == expected)
}

#[test]
fn the_key_labelled_m_opens_the_menu_on_each_layout() {
    let (mut game, _directory) = open_skirmish();
    game.press_button("Begin").wait_for_screen("browsing");
    for (layout, code) in [("fr", US_SEMICOLON), ("ru", US_M)] {
        game.set_keyboard_layout(layout).press_keys(&code.to_string()).wait_for_screen("pause");
        game.press_keys("Escape").wait_for_screen("browsing");
    }
}

#[test]
fn text_is_selected_cut_and_pasted_on_a_cyrillic_layout() {
    let (mut game, _directory) = open_skirmish();
    open_save_dialog(&mut game).set_keyboard_layout("ru");
    wait_for_text(game.press_keys(&format!("{US_Z} {US_V} {US_A}")), "ямф");
    game.press_keys(&format!("shift+Left shift+Left ctrl+{} Home ctrl+{US_V}", US_Z + 1));
    wait_for_text(&mut game, "мфя");
    wait_for_text(game.press_keys(&format!("ctrl+{US_A} {US_M}")), "ь");
}

#[test]
fn a_held_key_confirms_and_goes_back_only_once() {
    let (mut game, _directory) = open_skirmish();
    // X11 repeats a key after 0.66 s, 25 times a second.
    let hold_key = |game: &mut Window, key| {
        game.send_mouse_input(&format!("keydown {key} sleep 1.2 keyup {key}"));
    };
    game.press_button("Begin").wait_for_screen("browsing").press_keys("m");
    game.wait_until(|screen| screen["buttons"]["Save"].is_array() && screen["animating"] == false);
    let point = game.screen["buttons"]["Save"].clone();
    game.send_mouse_input(&format!("mousemove {} {}", point[0], point[1]));
    // A repeat of Return would submit the dialog that it opens.
    hold_key(&mut game, "Return");
    wait_for_text(game.wait_for_screen("save").press_keys("a"), "a");
    // A repeat of Escape would also close the menu.
    hold_key(&mut game, "Escape");
    game.press_keys("h").wait_for_screen("help").press_keys("Escape");
    game.wait_until(|screen| screen["name"] != "help");
    assert_eq!(game.screen["name"], "pause");
}

#[test]
fn the_file_dialog_opens_a_level_or_says_what_is_missing() {
    let directory = create_temp_directory(&[("a.ron", SKIRMISH)]);
    let path = directory.path().to_str().unwrap();
    // Without a session bus there is no portal, and the fallback is the `zenity` in `PATH`.
    let bus_address = format!("unix:path={path}/bus");
    let environment = [("PATH", path), ("DBUS_SESSION_BUS_ADDRESS", &bus_address)];
    let program = Path::new(SORTIE_BINARY);
    let mut game =
        Window::open_with_environment(program, directory.path(), &["play"], &environment);
    game.press_button("Single battles").press_button("Open a level file");
    game.wait_until(|screen| {
        screen["message"].as_str().is_some_and(|text| text.contains("zenity"))
    });

    let mock_path = directory.path().join("zenity");
    std::fs::write(&mock_path, format!("#!/bin/sh\necho '{path}/a.ron'\n")).unwrap();
    std::fs::set_permissions(mock_path, std::fs::Permissions::from_mode(0o755)).unwrap();
    game.press_button("Open a level file").wait_for_screen("briefing");
}
