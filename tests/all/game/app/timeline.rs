//! Undo, the rewind dialog, the controls of a replay, and the battle log.

use sortie::storage::settings::InputAction;
use tempfile::TempDir;

use super::{Game, LEVEL, TestStore};
use crate::cli::create_temp_directory;

/// The first wait shows a tip. The cleric keeps the turn from ending.
const TIP_LEVEL: &str = r#"(
    map: ["....", "...."],
    party: [(id: "captain", character: "captain", at: [(0, 0)]), (id: "cleric", character: "cleric", at: [(0, 1)])],
    palette: [(id: "crate", character: "crate", at: [(3, 1)])],
    victory: [Survive(9)],
    events: [(on: Acted, once: true, then: [Narrate("A *tip*.")])],
)"#;

fn start_level(store: &TestStore, level: &str) -> (Game, TempDir) {
    let directory = create_temp_directory(&[("a.ron", level)]);
    let mut game = store.open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]);
    (game, directory)
}

impl Game {
    /// Moves the captain to (`x`, 0), and waits there.
    #[track_caller]
    fn wait_in_column(&mut self, x: i32) -> &mut Self {
        let (from_x, from_y) = self.get_captain_tile();
        self.click_tile(from_x, from_y).click_tile(x, 0).press_buttons(&["Wait"])
    }

    fn get_rewinds_left(&self) -> Option<u32> {
        self.get_playback().unwrap().history().rewinds_left
    }

    fn list_logged_moves(&self) -> Vec<&str> {
        let lines = self.get_playback().unwrap().get_log_lines().iter();
        lines
            .map(|line| line.sentence.text.as_str())
            .filter(|text| text.contains("moves"))
            .collect()
    }
}

#[test]
fn undo_is_free_after_a_tip_and_does_not_show_it_again() {
    let (mut game, _directory) = start_level(&TestStore::new(), TIP_LEVEL);
    assert!(!game.has_button("Undo"));
    game.wait_in_column(1).expect_menu("dialogue").press_buttons(&["Skip", "Log"]);
    game.expect_text("A tip.").press_buttons(&["Undo"]);
    assert_eq!((game.get_captain_tile(), game.get_rewinds_left()), ((0, 0), Some(5)));
    assert!(game.list_logged_moves().is_empty());

    assert_eq!(game.wait_in_column(2).get_menu_name(), None);
}

#[test]
fn the_rewind_dialog_previews_the_focused_row_and_closing_it_changes_nothing() {
    let (mut game, _directory) = start_level(&TestStore::new(), LEVEL);
    game.wait_in_column(1).wait_in_column(2).press_buttons(&["Rewind"]);
    assert_eq!(game.list_buttons(), ["Close", "Start of turn 2", "Start of turn 1"]);
    assert_eq!(game.get_captain_tile(), (1, 0));
    assert_eq!(game.press_keys(&[InputAction::Down]).get_captain_tile(), (0, 0));

    game.press_keys(&[InputAction::Back]).expect_text("Turn 3");
    assert_eq!((game.get_captain_tile(), game.get_rewinds_left()), ((2, 0), Some(5)));
}

#[test]
fn closing_the_preview_returns_to_the_menu_of_a_moved_unit() {
    let (mut game, _directory) = start_level(&TestStore::new(), LEVEL);
    game.click_tile(0, 0).click_tile(1, 0).press_buttons(&["Rewind", "Close", "Wait"]);
    assert_eq!(game.expect_text("Turn 2").get_captain_tile(), (1, 0));
}

#[test]
fn the_default_rewind_after_a_defeat_lets_a_unit_act() {
    let level = LEVEL
        .replace("events: [", "events: [(on: PhaseStart(Enemy), secret: true, then: [Lose]), ");
    let (mut game, _directory) = start_level(&TestStore::new(), &level);
    game.wait_in_column(1).expect_menu("defeat").press_buttons(&["Rewind", "Close"]);
    game.expect_menu("defeat").press_buttons(&["Rewind"]).press_keys(&[InputAction::Confirm]);
    assert_eq!(game.get_rewinds_left(), Some(4));
    game.finish_battle();
}

#[test]
fn closing_the_preview_keeps_an_aimed_action() {
    let (mut game, _directory) = start_level(&TestStore::new(), TIP_LEVEL);
    game.wait_in_column(1).press_buttons(&["Skip"]);
    game.click_tile(0, 1).click_tile(3, 1).press_buttons(&["Rewind", "Close"]);
    assert!(game.has_button("Attack"));
}

#[test]
fn the_back_key_does_not_leave_the_result() {
    let (mut game, _directory) = start_level(&TestStore::new(), LEVEL);
    game.finish_battle().press_keys(&[InputAction::Back]).expect_menu("victory");
}

#[test]
fn a_tap_previews_a_rewind_and_a_button_commits_it() {
    let (mut game, _directory) = start_level(&TestStore::new(), LEVEL);
    game.wait_in_column(1).wait_in_column(2).use_touch();
    game.press_buttons(&["Rewind", "Start of turn 1"]).expect_menu("rewind");
    assert_eq!((game.get_captain_tile(), game.get_rewinds_left()), ((0, 0), Some(5)));
    game.press_buttons(&["Rewind to here"]);
    assert_eq!((game.get_captain_tile(), game.get_rewinds_left()), ((0, 0), Some(4)));
}

#[test]
fn the_log_is_complete_after_a_load() {
    let store = TestStore::new();
    let (mut game, _directory) = start_level(&store, LEVEL);
    game.wait_in_column(2).wait_in_column(1);
    let expected = game.get_playback().unwrap().get_log_lines().to_vec();
    drop(game);

    let mut game = store.start_game();
    game.press_buttons(&["Continue", "Menu", "Battle log"]).expect_text("Ilse moves west.");
    assert_eq!(game.get_playback().unwrap().get_log_lines(), expected);
}

#[test]
fn a_replay_seeks_steps_and_restarts_with_its_log() {
    use InputAction::{Confirm, Down, Left, Rewind, Right, Up};

    let store = TestStore::new();
    let (mut game, _directory) = start_level(&store, LEVEL);
    game.wait_in_column(2).wait_in_column(1).finish_battle().press_buttons(&["Save a replay"]);
    drop(game);
    let mut game = store.start_game();
    game.press_buttons(&["Saves and replays", "Replay A, replay 1", "Skip", "Back to the replay"]);

    for (key, x, move_count) in
        [(Up, 1, 2), (Up, 2, 1), (Right, 1, 2), (Left, 2, 1), (Up, 0, 0), (Down, 2, 1)]
    {
        game.press_keys(&[key]);
        assert_eq!((game.get_captain_tile().0, game.list_logged_moves().len()), (x, move_count));
    }
    assert_eq!(game.press_buttons(&["Seek to 100%"]).get_captain_tile(), (3, 0));
    assert_eq!(game.press_buttons(&["Seek to 0%"]).get_captain_tile(), (0, 0));
    for key in [Confirm, Rewind] {
        game.press_keys(&[key]).expect_menu("dialogue").press_buttons(&["Skip"]);
        game.expect_menu("replay over").press_buttons(&["Back to the replay"]);
    }
}
