//! No edit is lost, in a browser or on the desktop.

use std::fs;

use sortie::game::{DocumentSource, OpenRequest};

use super::{Game, LEVEL, MockPage, TestStore};
use crate::cli::create_temp_directory;

const IMAGE: &[u8] = include_bytes!("../../../../assets/sheets/logo.png");

/// `LEVEL` with its first row replaced.
fn with_first_row(row: &str) -> String {
    LEVEL.replacen("....", row, 1)
}

fn open_editor(page: &MockPage, store: &TestStore, text: &str) -> Game {
    let mut game = page.load_game(store);
    page.drop_files(game.press_buttons(&["Level editor"]), &[("a.ron", text)]);
    game
}

#[test]
fn work_that_lost_a_conflict_is_reachable_on_a_later_visit() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    open_editor(&page, &store, LEVEL).click_tile(1, 0);
    let mut game = open_editor(&page, &store, &with_first_row("..n."));
    game.expect_menu("overruled");
    assert!(!game.collect_text().contains("recovered"));
    drop(game);

    let mut game = page.load_game(&store);
    game.press_buttons(&["Level editor", "a.ron", "Versions", "Version 1"]);
    assert_eq!(game.get_editor_text().unwrap(), with_first_row(".F.."));
    game.press_buttons(&["Versions", "Version 1"]);
    assert_eq!(game.get_editor_text().unwrap(), with_first_row("..n."));
}

#[test]
fn downloaded_edits_are_listed_and_survive_reopening_the_original() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    open_editor(&page, &store, LEVEL).click_tile(1, 0).press_buttons(&["Download", "Leave"]);
    let (_, downloaded) = page.take_download();
    assert_eq!(
        page.load_game(&store).press_buttons(&["Level editor", "a.ron"]).get_editor_text(),
        Some(&*downloaded)
    );

    let mut game = open_editor(&page, &store, LEVEL);
    assert_eq!(game.get_editor_text(), Some(&*downloaded));
    assert_eq!(game.press_buttons(&["Undo"]).get_editor_text(), Some(LEVEL));
}

#[test]
fn another_file_of_the_same_name_keeps_the_downloaded_one_as_a_version() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    open_editor(&page, &store, LEVEL).click_tile(1, 0).press_buttons(&["Download"]);
    let mut game = open_editor(&page, &store, &with_first_row("..n."));
    game.press_buttons(&["Versions", "Version 1"]);
    assert_eq!(game.get_editor_text().unwrap(), with_first_row(".F.."));
}

#[test]
fn dropped_data_and_images_join_the_level_and_are_kept_with_it() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let level = LEVEL.replace(r#"character: "captain""#, r#"character: "hero""#);
    let mut game = open_editor(&page, &store, &level);
    game.click_tile(1, 0).expect_text("1 error");
    page.drop_files(
        &mut game,
        &[("characters.ron", r#"{ "hero": (extends: "captain", look: "hero.png") }"#)],
    );
    game.expect_text("1 error");
    page.drop_files(&mut game, &[("hero.png", IMAGE)]);
    game.expect_text("Nothing is wrong").expect_text("Not saved");
    drop(game);
    page.load_game(&store)
        .press_buttons(&["Level editor", "a.ron"])
        .expect_text("Nothing is wrong");
}

#[test]
fn with_storage_full_opening_another_level_asks_first() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let mut game = open_editor(&page, &store, LEVEL);
    store.set_write_budget(0);
    page.drop_files(game.click_tile(1, 0), &[("b.ron", LEVEL)]);
    game.expect_menu("unsaved").press_buttons(&["Download and leave"]).expect_text("b.ron");
    assert_eq!(page.take_download(), ("a.ron".into(), with_first_row(".F..")));
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_level_open() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let mut game = open_editor(&page, &store, LEVEL);
    page.drop_files(game.click_tile(1, 0), &[("b.ron", "(map: [")]);
    game.expect_menu("problems").press_buttons(&["Close", "Undo"]);
    assert_eq!(game.get_editor_text(), Some(LEVEL));
}

#[test]
fn two_tabs_on_one_level_keep_each_others_work() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let mut first = open_editor(&page, &store, LEVEL);
    let mut second = open_editor(&page, &store, LEVEL);
    first.click_tile(1, 0);
    second.click_tile(2, 0).press_buttons(&["Versions", "Version 1"]);
    assert_eq!(second.get_editor_text().unwrap(), with_first_row(".F.."));
}

#[test]
fn discarded_work_is_a_version_and_a_dropped_image_is_copied_beside_the_level() {
    let store = TestStore::new();
    let directory = create_temp_directory(&[("level/a.ron", LEVEL)]);
    let open_game = || {
        let source = DocumentSource::Path(directory.path().join("level/a.ron"));
        store.launch_game(Some(OpenRequest::Document(source)), None)
    };
    open_game().click_tile(1, 0).press_buttons(&["Leave", "Discard the changes"]);
    let mut game = open_game();
    assert_eq!(game.get_editor_text(), Some(LEVEL));
    game.press_buttons(&["Versions", "Version 1"]);

    fs::write(directory.path().join("hero.png"), IMAGE).unwrap();
    game.drop_file(&directory.path().join("hero.png"));
    assert_eq!(game.get_editor_text().unwrap(), with_first_row(".F.."));
    assert_eq!(fs::read(directory.path().join("level/hero.png")).unwrap(), IMAGE);
}

#[test]
fn resizing_the_map_cancels_a_half_drawn_rectangle() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let mut game = open_editor(&page, &store, &LEVEL.replace(r#""....", "#, r#""....", "....", "#));
    game.press_buttons(&["Rectangle"]).click_tile(1, 2).expect_text("Now the opposite corner");
    game.press_buttons(&["Bottom −"]);
    assert!(!game.collect_text().contains("Now the opposite corner"));
}

#[test]
fn a_restarted_test_play_returns_to_the_editor_and_is_not_saved() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let mut game = open_editor(&page, &store, LEVEL);
    game.press_buttons(&["Play", "Menu", "Restart"]).play_turn();
    game.press_buttons(&["Menu", "Back to the editor"]);
    assert_eq!(game.get_editor_text(), Some(LEVEL));
    assert!(store.get_repository().list_saves().unwrap().is_empty());
}
