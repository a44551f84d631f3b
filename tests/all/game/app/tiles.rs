//! Aiming at a tile, the preview of a push, and siege weapons.

use sortie::rules::{Command, Pos};
use sortie::storage::settings::InputAction::{Back, Confirm, Right};

use super::{Game, TestStore};
use crate::cli::create_temp_directory;

const LEVEL: &str = r##"(
    map: ["L.....", "..U...", "#....."],
    rules: (collision_damage: 3),
    party: [
        (id: "mage", character: "caster", at: [(0, 0)]),
        (id: "guard", character: "shover", at: [(0, 1), (2, 2)]),
    ],
    palette: [(id: "foe", character: "bandit", at: [(1, 1), (1, 2), (5, 0)])],
    characters: {
        "caster": (class: "mage", skills: ["blink"]),
        "shover": (class: "knight", attack: "bash"),
    },
)"##;

/// Opens `LEVEL`, and passes the game to `test`.
fn run_level(test: impl FnOnce(&mut Game)) {
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let mut game = TestStore::new().open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]);
    test(&mut game);
}

fn get_last_command(game: &Game) -> Option<Command> {
    game.get_playback()?.history().commands().last().copied()
}

fn get_aimed_tile(game: &Game) -> Option<Pos> {
    let Command::UseOnTile { pos, .. } = get_last_command(game)? else { return None };
    Some(pos)
}

#[test]
fn a_click_aims_a_skill_only_at_a_valid_tile() {
    run_level(|game| {
        game.click_tile(0, 0).click_tile(0, 0).press_buttons(&["Blink"]).click_tile(2, 1);
        assert!(game.collect_text().contains("It can't be used on that tile"));
        assert_eq!(get_aimed_tile(game.click_tile(3, 0)), Some(Pos::new(3, 0)));
    });
}

#[test]
fn a_tap_previews_the_tile_and_a_second_one_confirms() {
    run_level(|game| {
        game.use_touch();
        game.click_tile(0, 0).click_tile(0, 0).press_buttons(&["Blink"]);
        assert_eq!(get_aimed_tile(game.click_tile(3, 0)), None);
        assert_eq!(get_aimed_tile(game.click_tile(3, 0)), Some(Pos::new(3, 0)));
    });
}

#[test]
fn the_keys_move_the_aim_and_go_back() {
    run_level(|game| {
        game.click_tile(0, 0).click_tile(0, 0).press_buttons(&["Blink"]).press_keys(&[Back]);
        game.press_buttons(&["Blink"]).press_keys(&[Right, Confirm]);
        assert_eq!(get_aimed_tile(game), Some(Pos::new(2, 0)));
    });
}

#[test]
fn the_forecast_shows_the_result_of_a_push() {
    run_level(|game| {
        let text = game.click_tile(0, 1).click_tile(0, 1).click_tile(1, 1).collect_text();
        assert!(text.contains("is pushed 1 tile and falls in Chasm"), "{text}");
        game.press_keys(&[Back, Back, Back]);
        let text = game.click_tile(2, 2).click_tile(2, 2).click_tile(1, 2).collect_text();
        assert!(text.contains("hits Wall (3 damage)"), "{text}");
    });
}

#[test]
fn a_siege_weapon_shows_its_damage_before_it_fires() {
    run_level(|game| {
        let text = game.click_tile(0, 0).click_tile(0, 0).click_tile(5, 0).collect_text();
        assert!(text.contains("damage") && text.contains("% hit"), "{text}");
        assert_eq!(get_last_command(game), None);
        game.click_tile(5, 0);
        assert!(matches!(get_last_command(game), Some(Command::UseSkill { .. })));
    });
}
