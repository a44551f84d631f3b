//! A campaign's scenes, routes and journal on its map.

use tempfile::TempDir;

use super::{Game, LEVEL, TestStore};
use crate::cli::create_temp_directory;

const STORY_CAMPAIGN: &str = r#"(id: "saga", name: "Saga", switches: { "hills": false }, texts: { "motto": "none" },
    opening: [Say(Character("captain"), "It begins."), Add("gold", 5),
        Choice("Motto?", [("Onward", [Text("motto", "onward")]), ("Home", [Text("motto", "home")])])],
    levels: [
        (file: "1.ron", place: "Ash Ford", before: [Narrate("At the ford.")],
            after: [Choice("Where?", [("Valley", []), ("Hills", [Switch("hills", true)])])]),
        (file: "hills.ron", place: "The High Road", when: [Switch("hills")]),
        (file: "valley.ron", place: "The Low Road", when: [Not(Switch("hills"))]),
    ],
    scenes: [(id: "fire", name: "By the fire", at: (640, 600), then: [Narrate("Warm."), Give(Party, "potion")])],
    endings: [(id: "high", name: "The summit", when: [Won("hills.ron")], then: [Narrate("High.")]), (id: "low", then: [])],
    ending: ["Their motto was {motto}."])"#;

pub(super) fn create_story_directory() -> TempDir {
    let levels = ["1.ron", "hills.ron", "valley.ron"].map(|name| (name, LEVEL));
    create_temp_directory(&[&levels[..], &[("campaign.ron", STORY_CAMPAIGN)]].concat())
}

/// Plays the opening.
fn begin_story(store: &TestStore, directory: &TempDir) -> Game {
    let mut game = store.open_game(directory.path());
    game.press_buttons(&["Begin"]).expect_menu("scene").expect_text("It begins.");
    game.press_buttons(&["Skip", "Home"]).expect_menu("camp");
    game
}

/// Stops at the choice after the first level.
fn win_first_level(game: &mut Game) -> &mut Game {
    game.press_buttons(&["Set out"]).expect_text("At the ford.").press_buttons(&["Next", "March"]);
    game.finish_battle().press_buttons(&["To the map"]).expect_menu("choice")
}

#[test]
fn a_choice_selects_the_route_and_its_ending() {
    let directory = create_story_directory();
    let mut game = begin_story(&TestStore::new(), &directory);
    win_first_level(game.expect_text("Ash Ford")).press_buttons(&["Hills"]).expect_text("2. Hills");
    assert!(!game.has_button("Valley"));
    game.win_level().expect_text("High.").press_buttons(&["Next"]).expect_menu("ending");
    game.expect_text("The summit").expect_text("Their motto was home.");
    game.press_buttons(&["To the map"]).expect_menu("camp");
}

#[test]
fn an_ending_without_lines_shows_the_final_dialog() {
    let directory = create_story_directory();
    let mut game = begin_story(&TestStore::new(), &directory);
    win_first_level(&mut game).press_buttons(&["Valley"]).win_level().expect_menu("ending");
}

#[test]
fn the_journal_repeats_a_scene_and_its_answer_without_its_effects() {
    let (store, directory) = (TestStore::new(), create_story_directory());
    let mut game = begin_story(&store, &directory);
    game.press_buttons(&["By the fire", "Next"]).expect_text("Received: Potion");
    assert!(!game.has_button("By the fire"));
    let expected = store.list_progress();
    game.press_buttons(&["Journal", "Opening", "Next"]).expect_text("You answered: Home");
    game.press_buttons(&["Next"]).expect_menu("journal").press_buttons(&["By the fire", "Skip"]);
    assert_eq!(store.list_progress(), expected);
    assert_eq!(expected[0].party.inventory, ["potion"]);
}

#[test]
fn an_interrupted_scene_has_no_effect_and_starts_again() {
    let (store, directory) = (TestStore::new(), create_story_directory());
    let mut game = store.open_game(directory.path());
    game.press_buttons(&["Begin"]);
    let expected = store.list_progress();
    game.press_buttons(&["Skip", "Menu", "Leave the campaign"]);
    assert_eq!(store.list_progress(), expected);
    game.press_buttons(&["Saga"]).expect_text("It begins.").press_buttons(&["Skip", "Home"]);
    game.press_buttons(&["Set out", "Menu", "Leave the scene", "Set out"])
        .expect_text("At the ford.");
}

#[test]
fn only_the_first_of_two_windows_answers_a_choice() {
    let (store, directory) = (TestStore::new(), create_story_directory());
    let mut first = begin_story(&store, &directory);
    win_first_level(&mut first);
    let mut second = store.open_game(directory.path());
    first.press_buttons(&["Hills"]);
    second.press_buttons(&["Valley"]).expect_text("changed elsewhere").expect_text("2. Hills");
    assert_eq!(store.list_progress()[0].journal.last().unwrap().answers, [1]);
}

#[test]
fn starting_over_repeats_the_opening_even_without_a_victory() {
    let directory = create_story_directory();
    let mut game = begin_story(&TestStore::new(), &directory);
    game.press_buttons(&["Options", "Start over…", "Erase 1 scene"]).expect_text("It begins.");
}
