//! Each campaign has its own progress, and is found again on a later run.

use std::fs;

use super::{CAMPAIGN, CAMPAIGN_FILES, MockPage, TestStore, create_campaign_directory};
use crate::cli::{create_temp_directory, run_sortie};
use crate::support::{get_repository_root, list_files};

#[test]
fn an_own_campaign_is_continued_and_listed_after_a_restart() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    store
        .open_game(directory.path().join("tale"))
        .press_buttons(&["Begin"])
        .start_battle()
        .play_turn();
    let mut game = store.start_game();
    game.press_buttons(&["Continue"])
        .finish_battle()
        .press_buttons(&["To the map"])
        .expect_text("Tale");
    game.press_buttons(&["Leave"])
        .expect_text("1 victory · from tale")
        .press_buttons(&["Tale"])
        .expect_menu("camp");
}

#[test]
fn a_dropped_campaign_is_continued_after_a_reload_and_after_an_update() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let mut game = page.load_game(&store);
    page.drop_files(&mut game, &CAMPAIGN_FILES);
    game.press_buttons(&["Begin"]).start_battle().play_turn();
    drop(game);

    let mut game = page.load_game(&store);
    game.press_buttons(&["Continue"])
        .finish_battle()
        .press_buttons(&["To the map", "Leave", "Tale"])
        .expect_text("2. ");
    let mut files = CAMPAIGN_FILES;
    let updated = format!("{CAMPAIGN} // Version 2");
    files[0].1 = &updated;
    page.drop_files(&mut game, &files);
    game.expect_menu("camp").expect_text("2. ");
    assert_eq!(store.list_victory_counts(), [1]);
}

#[test]
fn a_moved_campaign_keeps_its_progress() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let [old_path, new_path] = ["tale", "saga"].map(|name| directory.path().join(name));
    store.open_game(&old_path).press_buttons(&["Begin"]).win_level();
    fs::rename(old_path, &new_path).unwrap();
    store.open_game(new_path).expect_menu("camp").expect_text("2. ");
}

#[test]
fn a_copy_asks_once_whether_it_shares_progress() {
    for (answer, expected_counts) in [("Start separately", &[0, 1][..]), ("Continue 1", &[1])] {
        let store = TestStore::new();
        let [original, copy] = [(); 2].map(|()| create_campaign_directory());
        store.open_game(original.path().join("tale")).press_buttons(&["Begin"]).win_level();
        store
            .open_game(copy.path().join("tale"))
            .expect_menu("which progress")
            .press_buttons(&[answer]);
        store.open_game(copy.path().join("tale")).expect_menu("camp");
        assert_eq!(store.list_victory_counts(), expected_counts);
    }
}

#[test]
fn a_copy_of_the_shipped_campaign_asks_too() {
    let store = TestStore::new();
    let copy = create_temp_directory(&[]);
    for (source, destination) in [("levels", ""), ("levels/data", "data")] {
        let output_directory = copy.path().join(destination);
        fs::create_dir_all(&output_directory).unwrap();
        for path in list_files(source, "ron") {
            fs::copy(&path, output_directory.join(path.file_name().unwrap())).unwrap();
        }
    }
    store.start_game().press_buttons(&["Campaign", "Begin"]);
    store
        .open_game(copy.path())
        .expect_text("built in")
        .press_buttons(&["Start separately"])
        .expect_menu("welcome");
    assert_eq!(store.list_progress().len(), 2);
}

#[test]
fn two_new_campaigns_have_separate_progress_in_a_browser() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let directory = create_temp_directory(&[]);
    let mut game = page.load_game(&store);
    for name in ["first", "second"] {
        assert_eq!(run_sortie(directory.path(), &format!("new {name} --campaign")).0, 0);
        let paths = [
            "campaign.ron",
            "01_bridge.ron",
            "02_camp.ron",
            "data/characters.ron",
            "data/items.ron",
        ];
        let files = paths.map(|path| {
            (path.trim_prefix("data/"), fs::read(directory.path().join(name).join(path)).unwrap())
        });
        page.drop_files(&mut game, &files);
        game.expect_menu("welcome");
    }
    assert_eq!(store.list_progress().len(), 2);
}

#[test]
fn format_1_progress_and_its_battle_are_continued() {
    let store = TestStore::new();
    for name in ["campaign-standing-orders-7f172c09.ron", "save.sortie"] {
        let bytes = fs::read(get_repository_root().join("tests/format_1").join(name)).unwrap();
        store.0.files.lock().unwrap().insert(name.into(), bytes);
    }
    let before = store.list_progress();
    let mut game = store.start_game();
    game.press_buttons(&["Continue"]).expect_menu("duel").press_buttons(&["Finish"]);
    drop(game);
    store
        .start_game()
        .press_buttons(&["Campaign"])
        // The first edition had no scene after the latest victory.
        .expect_menu("scene")
        .press_buttons(&["Skip"])
        .expect_menu("camp")
        .expect_text("Resume from turn");
    let [after] = &store.list_progress()[..] else { panic!() };
    let mut expected_party = before[0].party.clone();
    expected_party.scene_count = 1;
    expected_party.campaign_vars.insert("forged".into(), sortie::rules::Value::Switch(false));
    assert_eq!(
        (&after.party, &after.completed_levels),
        (&expected_party, &before[0].completed_levels)
    );
}
