//! Level-ups during a battle, and the experience on its victory dialog.

use tempfile::TempDir;

use super::{Game, LEVEL, TestStore};
use crate::cli::create_temp_directory;

/// Starts a single battle in which the captain gains `experience` at the start.
fn start_with_experience(store: &TestStore, experience: i32) -> (Game, TempDir) {
    let event = format!("events: [(on: Start, then: [Change(Leader, Experience({experience}))]),");
    let directory = create_temp_directory(&[("a.ron", &LEVEL.replace("events: [", &event))]);
    let mut game = store.open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]);
    (game, directory)
}

fn format_expected_gains(game: &Game) -> String {
    let battle = game.get_playback().unwrap().battle();
    let after = &battle.units().rows()[0].character;
    let initial = &battle.level().entries.rows()[0].character.progress;
    let mut progress = initial.clone();
    progress.seed = after.progress.seed;
    let before = sortie::rules::character::Character::new(battle.data(), progress);
    let gains = sortie::describe::list_stat_gains(battle.data(), &before, after);
    assert!(!gains.is_empty());
    gains.join(", ")
}

#[test]
fn a_level_up_shows_its_gains_without_a_dialog() {
    let (mut game, _directory) = start_with_experience(&TestStore::new(), 230);
    assert_eq!(game.get_menu_name(), None);
    let expected_gains = format_expected_gains(&game);
    game.expect_text("Ilse reaches level 3").expect_text(&expected_gains);
}

#[test]
fn a_new_skill_opens_a_dialog() {
    let (mut game, _directory) = start_with_experience(&TestStore::new(), 500);
    game.expect_menu("level up").expect_text("Sweep");
}

#[test]
fn the_victory_dialog_shows_the_experience_from_before_a_resumed_save() {
    let store = TestStore::new();
    let (mut game, _directory) = start_with_experience(&store, 230);
    game.play_turn();
    let expected_gains = format_expected_gains(&game);
    drop(game);

    let mut game = store.start_game();
    game.press_buttons(&["Continue"]).finish_battle();
    for text in ["Level 1 → 3", "+230 Exp", "30/100"].into_iter().chain(expected_gains.split(", "))
    {
        game.expect_text(text);
    }
}

#[test]
fn a_campaign_s_victory_dialog_omits_the_experience_of_earlier_battles() {
    let store = TestStore::new();
    let directory = super::create_campaign_directory();
    let level = LEVEL.replace("Say(Me,", "Change(Me, Experience(70)), Say(Me,");
    for name in ["tale/1.ron", "tale/2.ron"] {
        std::fs::write(directory.path().join(name), &level).unwrap();
    }
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).win_level().start_battle().play_turn();
    drop(game);

    let mut game = store.start_game();
    game.press_buttons(&["Continue"]).finish_battle();
    game.expect_text("Level 1 → 2").expect_text("+70 Exp").expect_text("40/100");
}
