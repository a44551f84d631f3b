//! Steppers, confirmations, the briefing and the help.

use sortie::storage::settings::Difficulty;
use sortie::storage::settings::InputAction::Confirm;

use super::{LEVEL, TestStore, create_campaign_directory};
use crate::cli::create_temp_directory;

#[test]
fn a_setting_steps_both_ways_by_its_arrows() {
    let store = TestStore::new();
    let get_volume = || store.get_repository().read_settings().unwrap().music_volume;
    let mut game = store.start_game();
    game.press_buttons(&["Settings", "Music: previous"]);
    assert_eq!(get_volume(), 40);
    game.press_buttons(&["Music: next", "Music: next"]);
    assert_eq!(get_volume(), 80);
}

#[test]
fn the_difficulty_of_a_campaign_steps_both_ways() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Difficulty: previous"]);
    assert_eq!(store.list_progress()[0].difficulty, Difficulty::Easy);
    game.press_buttons(&["Difficulty: next"]);
    assert_eq!(store.list_progress()[0].difficulty, Difficulty::Normal);
}

#[test]
fn confirming_twice_does_not_erase_a_victory() {
    let store = TestStore::new();
    let directory = create_campaign_directory();
    let mut game = store.open_game(directory.path().join("tale"));
    game.press_buttons(&["Begin"]).win_level().press_buttons(&["Options", "Start over…"]);
    assert_eq!(game.list_buttons(), ["Cancel", "Erase 1 victory"]);
    game.press_keys(&[Confirm]).expect_menu("options");
    assert_eq!(store.list_victory_counts(), [1]);
}

#[test]
fn playing_a_single_battle_again_skips_its_briefing() {
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let mut game = TestStore::new().open_game(directory.path().join("a.ron"));
    game.expect_menu("briefing").press_buttons(&["Begin"]).finish_battle();
    game.press_buttons(&["Play it again"]);
    assert_eq!((game.get_menu_name(), game.get_captain_tile()), (None, (0, 0)));
}

#[test]
fn the_help_describes_the_weapon_triangle_of_the_current_data() {
    let store = TestStore::new();
    store
        .start_game()
        .press_buttons(&["How to play"])
        .expect_text("Sword beats axe, axe beats spear");

    let rules = r#"rules: (beats: { "whip": ["fist"] }, edge: (power: 2, hit: 15)), map:"#;
    let directory = create_temp_directory(&[("a.ron", &LEVEL.replace("map:", rules))]);
    let mut game = store.open_game(directory.path().join("a.ron"));
    game.press_buttons(&["How to play"])
        .expect_text("Whip beats fist. The winner gets +2 damage and +15% to hit");
}
