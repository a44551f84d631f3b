//! The title screen and its dialogs.

use super::LayoutTest;
use crate::cli::create_temp_directory;
use crate::game::app::{LEVEL, TestStore};

#[test]
fn the_title_screen_and_its_dialogs_fit() {
    let store = TestStore::new();
    store.start_game().press_buttons(&["Single battles", "The Quarry", "Begin", "Skip"]);
    let mut test = LayoutTest::start(&store, None);
    test.inspect_menu("title");
    test.press_buttons(&["Single battles"]).inspect_menu("levels").go_back();
    test.press_buttons(&["How to play"]).inspect_menu("help").go_back();
    test.press_buttons(&["Bestiary"]).inspect_menu("bestiary");
    test.press_buttons(&["Gorm"]).inspect_menu("bestiary page").go_back().go_back();
    test.press_buttons(&["Settings"]).inspect_menu("settings");
    test.press_buttons(&["Keys"]).inspect_menu("keys").go_back().go_back();
    test.press_buttons(&["Saves and replays"]).inspect_menu("load");
    let delete_label = test.game.list_buttons().pop().unwrap().to_owned();
    test.press_buttons(&[&delete_label]).inspect_menu("delete");
    let confirm_label = test.game.list_buttons().pop().unwrap().to_owned();
    test.press_buttons(&[&confirm_label, "Backups"]).inspect_menu("backups");
    test.assert_no_faults();
}

#[test]
fn the_errors_of_a_level_fit() {
    let directory = create_temp_directory(&[("a.ron", &LEVEL.replace("\"crate\",", "\"crat\","))]);
    let mut test = LayoutTest::open_path(&TestStore::new(), directory.path().join("a.ron"));
    test.inspect_menu("problems").assert_no_faults();
}

#[test]
fn the_question_before_resetting_the_keys_fits() {
    let store = TestStore::new();
    let defaults = store.get_repository().read_settings().unwrap();
    let mut settings = defaults.clone();
    settings.key_bindings.insert(super::InputAction::Menu, vec!["KeyK".into()]);
    store.get_repository().update_settings(&defaults, &settings).unwrap();
    let mut test = LayoutTest::start(&store, None);
    test.press_buttons(&["Settings", "Keys", "Reset all keys…"]).inspect_menu("reset keys");
    test.assert_no_faults();
}
