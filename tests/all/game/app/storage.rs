//! Settings, replays, failed writes, and export and import.

use std::sync::atomic::Ordering;

use sortie::storage::Store;

use super::{CAMPAIGN_FILES, LEVEL, MockPage, TestStore, create_campaign_directory};
use crate::cli::create_temp_directory;

#[test]
fn two_windows_keep_each_others_settings() {
    let store = TestStore::new();
    let mut first = store.start_game();
    let mut second = store.start_game();
    first.press_buttons(&["Settings", "Foresight"]);
    second.press_buttons(&["Settings", "Reduced motion"]);
    let settings = store.get_repository().read_settings().unwrap();
    assert_eq!((settings.foresight, settings.reduced_motion), (false, true));
}

#[test]
fn a_panic_of_the_writer_is_reported_and_the_next_action_is_saved() {
    let store = TestStore::new();
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let mut game = store.open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]);
    let files = store.0.files.lock().unwrap().clone();
    store.0.panics.store(true, Ordering::Relaxed);
    game.click_tile(0, 0).click_tile(1, 0).expect_text("could not be saved: the writer panicked");
    assert_eq!(*store.0.files.lock().unwrap(), files);
    store.0.panics.store(false, Ordering::Relaxed);
    game.press_buttons(&["Wait"]);
    assert_eq!(store.start_game().press_buttons(&["Continue"]).get_captain_tile(), (1, 0));
}

#[test]
fn a_briefing_does_not_replace_the_autosave_that_it_offers() {
    let store = TestStore::new();
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let path = directory.path().join("a.ron");
    store.open_game(&path).press_buttons(&["Begin"]).play_turn();
    store.open_game(&path).press_buttons(&["How to play", "Close"]);
    assert_eq!(
        store.open_game(&path).press_buttons(&["Resume from turn 2"]).get_captain_tile(),
        (1, 0)
    );
}

#[test]
fn a_loaded_battle_is_rewound_and_its_replay_is_watched() {
    let store = TestStore::new();
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    store.open_game(directory.path().join("a.ron")).press_buttons(&["Begin"]).play_turn();
    let mut game = store.start_game();
    game.press_buttons(&["Continue", "Rewind", "Start of turn 1"]);
    assert_eq!(game.get_captain_tile(), (0, 0));
    game.finish_battle().press_buttons(&[
        "Save a replay",
        "Choose a battle",
        "Back",
        "Saves and replays",
    ]);
    game.press_buttons(&["Replay A, replay 1", "Skip"])
        .expect_menu("replay over")
        .expect_text("Victory on turn 1");
    assert_eq!(game.get_captain_tile(), (3, 0));
}

#[test]
fn a_deleted_campaign_is_restored_from_its_backup() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).win_level().press_buttons(&["Leave", "Saves and replays"]);
    let delete =
        game.list_buttons().into_iter().find(|label| label.starts_with("Delete campaign-"));
    let delete = delete.unwrap().to_owned();
    game.press_buttons(&[&delete, "Delete"]);
    assert!(store.list_progress().is_empty());
    game.press_buttons(&["Backups", "Restore Tale, 1 victory"]);
    assert_eq!(store.list_victory_counts(), [1]);
}

#[test]
fn an_export_moves_everything_and_an_old_one_overwrites_no_newer_progress() {
    let source = TestStore::new();
    let target = TestStore::new();
    let page = MockPage::acquire();
    let mut game = page.load_game(&source);
    page.drop_files(&mut game, &CAMPAIGN_FILES);
    game.press_buttons(&["Begin"]).win_level().start_battle().play_turn().press_buttons(&[
        "Menu",
        "Load",
        "Export all",
    ]);
    let (name, archive) = page.take_download();
    drop(game);

    let mut game = page.load_game(&target);
    page.drop_files(&mut game, &[(&name, &archive)]);
    assert_eq!(target.0.list_names().unwrap(), source.0.list_names().unwrap());
    game.press_buttons(&["Continue"])
        .finish_battle()
        .press_buttons(&["To the map"])
        .expect_menu("camp");
    page.drop_files(&mut game, &[(&name, &archive)]);
    game.expect_text("went to Backups");
    assert_eq!(target.list_victory_counts(), [2]);
}
