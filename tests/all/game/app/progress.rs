//! No victory or purchase in a campaign is lost.

use std::fs;

use super::{LEVEL, TestStore, create_campaign_directory};

#[test]
fn a_victory_counts_if_the_game_is_killed_in_its_closing_dialogue() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).start_battle().take_winning_action();
    store.set_write_budget(0);
    drop(game);
    let [progress] = &store.list_progress()[..] else { panic!() };
    assert!(progress.completed_levels.contains_key("1.ron") && progress.party.get_money() >= 900);
    store.start_game().press_buttons(&["Tale"]).expect_text("2. ");
}

#[test]
fn a_victory_by_default_actions_counts_if_the_game_is_killed_in_its_closing_dialogue() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let level = r#"(map: [".."], party: [(id: "captain", character: "captain", at: [(0, 0)], leader: true)],
        characters: { "rat": (extends: "bandit", stats: (hp: 1, skl: 0, agi: 0, rea: 0)) },
        palette: [(id: "rat", character: "rat", at: [(1, 0)], events: [(on: Falls, then: [Say(Me, "Ah.")])])])"#;
    fs::write(directory.path().join("tale/1.ron"), level).unwrap();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin", "Set out"])
        .click_tile(0, 0)
        .click_tile(1, 0)
        .press_buttons(&["Attack"]);
    assert!(!game.has_button("To the map"));
    assert_eq!(store.list_victory_counts(), [1]);
}

#[test]
fn an_older_window_does_not_erase_victories() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let path = directory.path().join("tale");
    let mut newer = store.open_game(&path);
    newer.press_buttons(&["Begin"]).win_level();
    let mut shopper = store.open_game(&path);
    shopper.press_buttons(&["Shop"]);
    let mut restarter = store.open_game(&path);
    restarter.press_buttons(&["Options", "Start over…"]);
    let mut watcher = store.open_game(&path);
    newer.win_level();

    shopper.press_buttons(&["Buy Potion"]).expect_text("changed elsewhere").expect_text("3. ");
    restarter.press_buttons(&["Erase 1 victory"]).expect_text("changed elsewhere");
    watcher.focus_window();
    watcher.expect_text("3. ");
    assert_eq!(store.list_victory_counts(), [2]);
}

#[test]
fn two_windows_keep_each_others_purchases() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let path = directory.path().join("tale");
    let mut first = store.open_game(&path);
    first.press_buttons(&["Begin"]).win_level().press_buttons(&["Shop"]);
    let mut second = store.open_game(&path);
    second.press_buttons(&["Shop", "Buy Potion"]);
    first.press_buttons(&["Buy Steel sword"]);
    assert_eq!(store.list_progress()[0].party.inventory, ["potion", "steel_sword"]);
}

#[test]
fn a_battle_resumes_and_counts_after_its_campaign_is_renamed_or_broken() {
    for is_renamed in [true, false] {
        let store = TestStore::new();
        let directory = create_campaign_directory();
        let path = directory.path().join("tale");
        let mut game = store.open_game(&path);
        game.press_buttons(&["Begin"])
            .start_battle()
            .play_turn()
            .press_buttons(&["Menu", "Leave the battle"]);
        let expected_error = if is_renamed {
            fs::rename(&path, directory.path().join("saga")).unwrap();
            "is no longer in"
        } else {
            fs::write(path.join("3.ron"), LEVEL.replace("victory", "victroy")).unwrap();
            "victroy"
        };
        game.press_buttons(&["Resume from turn 2"]).expect_text(expected_error);
        game.finish_battle().expect_text("+900 gold");
        game.press_buttons(&["To the map"]).expect_menu("problems").expect_text(expected_error);
        assert_eq!(store.list_victory_counts(), [1]);
    }
}

#[test]
fn purchases_made_while_a_battle_is_suspended_are_kept() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"])
        .win_level()
        .start_battle()
        .play_turn()
        .press_buttons(&["Menu", "Leave the battle"]);
    game.press_buttons(&["Shop", "Buy Steel sword", "Close"]);
    let money = store.list_progress()[0].party.get_money();
    game.press_buttons(&["Resume from turn 2"]).finish_battle();
    let party = &store.list_progress()[0].party;
    assert_eq!(
        (party.get_money(), &party.inventory[..]),
        (money + 900, &["steel_sword".into()][..])
    );
}

#[test]
fn starting_over_invalidates_the_battle_and_a_backup_restores_both() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"])
        .win_level()
        .start_battle()
        .play_turn()
        .press_buttons(&["Menu", "Leave the battle"]);
    game.press_buttons(&["Options", "Start over…", "Erase 1 victory", "Leave"]);
    assert!(!game.has_button("Continue"));

    game.press_buttons(&["Saves and replays"]).expect_text("No longer counts");
    game.press_buttons(&["Autosave Tale: 2"])
        .expect_menu("outdated")
        .press_buttons(&["Leave", "Leave"]);
    game.press_buttons(&[
        "Saves and replays",
        "Backups",
        "Restore Tale, 1 victory",
        "Close",
        "Close",
    ]);
    game.press_buttons(&["Continue"]).finish_battle();
    assert_eq!(store.list_victory_counts(), [2]);
}

#[test]
fn a_battle_that_no_longer_counts_lists_no_rewards() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"])
        .start_battle()
        .press_buttons(&["Menu", "Save", "Save", "Resume"])
        .finish_battle();
    game.press_buttons(&[
        "To the map",
        "Leave",
        "Saves and replays",
        "Save 1, turn 1",
        "Play it anyway",
    ]);
    game.finish_battle().expect_text("nothing is added");
    assert!(!game.collect_text().contains("+900"));
}

#[test]
fn restarting_asks_and_keeps_the_first_attempt() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).start_battle().play_turn();
    game.press_buttons(&["Menu", "Restart", "Keep playing", "Resume"]);
    assert_eq!(game.get_captain_tile(), (1, 0));
    for _ in 0..2 {
        game.press_buttons(&["Menu", "Restart", "Restart battle", "March"]);
    }
    game.press_buttons(&[
        "Menu",
        "Load",
        "Backups",
        "Restore Tale: 1",
        "Close",
        "Autosave Tale: 1",
    ]);
    assert_eq!(game.get_captain_tile(), (1, 0));
}

#[test]
fn starting_a_battle_saves_the_battle_and_the_lineup() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin", "Set out"])
        .click_tile(0, 0)
        .click_tile(1, 1)
        .press_buttons(&["March"]);
    drop(game);

    let mut game = store.start_game();
    assert_eq!(game.press_buttons(&["Continue"]).get_captain_tile(), (1, 1));
    game.press_buttons(&["Menu", "Leave the battle", "Set out"]);
    assert_eq!(game.get_captain_tile(), (1, 1));
}

#[test]
fn progress_that_could_not_be_written_is_written_later() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).start_battle();
    store.set_write_budget(0);
    game.finish_battle().expect_text("could not be saved");
    game.press_buttons(&["To the map", "Shop", "Buy Potion"]);
    assert_eq!(store.list_victory_counts(), [0]);
    store.set_write_budget(i64::MAX);
    drop(game);
    assert_eq!(store.list_victory_counts(), [1]);
    assert_eq!(store.list_progress()[0].party.inventory, ["potion"]);
}

#[test]
fn a_won_save_is_counted_at_the_next_start() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).start_battle();
    let mut progress_files = store.0.files.lock().unwrap().clone();
    progress_files.retain(|name, _| name.starts_with("campaign-"));
    game.take_winning_action();
    drop(game);
    store.0.files.lock().unwrap().extend(progress_files);
    assert_eq!(store.list_victory_counts(), [0]);
    store.start_game();
    assert_eq!(store.list_victory_counts(), [1]);
}
