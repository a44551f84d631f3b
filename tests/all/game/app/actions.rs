//! Trading, rescuing, dropping, refreshing and moving on, through the game's buttons and tiles.

use sortie::rules::{Pos, Unit};

use super::{Game, TestStore};
use crate::cli::create_temp_directory;
use crate::support::find_unit;

pub(super) const LEVEL: &str = r#"(
    map: ["........", "........", "........"],
    rules: (pack_size: 2),
    characters: {
        "rider": (class: "courier", name: "Ada", equipment: { "hand": "glass_sword" }),
        "singer": (class: "cleric", name: "Bo", skills: ["encore"]),
    },
    party: [
        (id: "rider", character: "rider", at: [(1, 1)], items: ["potion"]),
        (id: "singer", character: "singer", at: [(0, 1)], items: ["herb", "key"]),
    ],
    palette: [(id: "foe", character: "golem", at: [(2, 1)], items: [])],
    skills: { "maul": (kind: Physical, formula: "1") },
)"#;

fn play_level(play: impl FnOnce(&mut Game)) {
    let directory = create_temp_directory(&[("a.ron", LEVEL)]);
    let mut game = TestStore::new().open_game(directory.path().join("a.ron"));
    play(game.press_buttons(&["Begin"]));
}

fn get_unit(game: &Game, id: &str) -> Unit {
    let battle = game.get_playback().unwrap().battle();
    battle.get_unit(find_unit(battle, id)).clone()
}

#[test]
fn the_trade_dialog_exchanges_takes_and_gives_items() {
    play_level(|game| {
        game.click_tile(1, 1).click_tile(1, 1).press_buttons(&["Trade: Bo", "Exchange Potion"]);
        game.expect_menu("exchange").press_buttons(&["Take Key"]).expect_menu("trade");
        game.press_buttons(&["Take Herb"]).expect_text("Ada (2 of 2)");
        game.press_buttons(&["Give Key"]).expect_text("Bo (2 of 2)");
    });
}

#[test]
fn a_unit_rescues_an_ally_and_drops_it_in_a_later_turn() {
    play_level(|game| {
        game.click_tile(1, 1).click_tile(1, 1).press_buttons(&["Rescue"]);
        game.click_tile(1, 0).expect_text("Passenger: Bo").press_buttons(&["Wait"]);
        game.click_tile(1, 0).click_tile(1, 0).press_buttons(&["Drop"]).click_tile(2, 0);
        let passenger = get_unit(game, "singer");
        assert!(passenger.is_active());
        assert_eq!(passenger.pos, Pos::new(2, 0));
    });
}

#[test]
fn a_unit_is_selected_to_move_on_after_its_attack_and_acts_again_when_refreshed() {
    play_level(|game| {
        game.click_tile(1, 1).expect_text("8 left").click_tile(2, 1).click_tile(2, 1);
        game.click_tile(0, 0);
        assert!(!game.has_button("Trade: Bo"));
        game.press_buttons(&["Take move back"]).click_tile(0, 2).press_buttons(&["Wait"]);
        assert_eq!(get_unit(game, "rider").pos, Pos::new(0, 2));

        game.click_tile(0, 1).click_tile(0, 2).expect_text("acts again").click_tile(0, 2);
        game.click_tile(0, 2).click_tile(3, 2);
        assert_eq!(get_unit(game, "rider").pos, Pos::new(3, 2));
    });
}
