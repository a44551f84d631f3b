//! Keys reach the focused button, the dialog on top, or the current screen's plugin.

use sortie::game::{DocumentSource, OpenRequest};
use sortie::storage::settings::InputAction::{Back, Confirm, Down, Help, Left, Play, Right};

use super::{LEVEL, TestStore};
use crate::cli::create_temp_directory;

#[test]
fn left_and_right_adjust_the_focused_setting() {
    let store = TestStore::new();
    let has_foresight = || store.get_repository().read_settings().unwrap().foresight;
    let mut game = store.start_game();
    // The focus starts on Close, and the difficulty comes before foresight.
    game.press_buttons(&["Settings"]).press_keys(&[Down, Down, Right]);
    assert!(!has_foresight());
    game.press_keys(&[Left]);
    assert!(has_foresight());
}

#[test]
fn back_closes_only_the_top_dialog() {
    let mut game = TestStore::new().start_game();
    game.press_buttons(&["Settings", "Keys"]).press_keys(&[Back]).expect_menu("settings");
    game.press_keys(&[Back]).expect_menu("title");
}

#[test]
fn a_dialog_blocks_keys_from_the_battle() {
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let mut game = TestStore::new().open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]).press_keys(&[Help]).expect_menu("help");
    game.press_keys(&[Right, Back, Confirm, Right, Confirm]).press_buttons(&["Wait"]);
    assert_eq!(game.get_captain_tile(), (1, 0));
}

#[test]
fn the_play_key_starts_a_test_play_and_returns_even_from_a_dialog() {
    let store = TestStore::new();
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let source = DocumentSource::Path(directory.path().join("a.ron"));
    let mut game = store.launch_game(Some(OpenRequest::Document(source)), None);
    assert!(game.get_playback().is_none());

    game.press_keys(&[Play]).play_turn().press_buttons(&["Menu"]).expect_menu("pause");
    game.press_keys(&[Play]);
    assert!(game.get_playback().is_none());
    assert_eq!(game.get_menu_name(), None);
    assert_eq!(game.get_editor_text(), Some(LEVEL));
    assert!(store.get_repository().list_saves().unwrap().is_empty());
}
