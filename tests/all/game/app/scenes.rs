//! Scenes and choices in a battle, and the variables in its texts.

use sortie::storage::settings::InputAction;

use super::{Game, TestStore};
use crate::cli::{create_temp_directory, run_sortie};

pub(super) const SCENE_LEVEL: &str = r#"(map: ["....", "...."],
    description: "The toll is {toll}.", vars: { "toll": 10 }, places: { "goal": [(3, 0)] },
    party: [(id: "captain", character: "captain", at: [(0, 0)], leader: true)],
    palette: [(id: "crate", character: "crate", at: [(3, 1)])],
    victory: [Worded("bring {toll} coins", Reaches(Leader, "goal"))],
    events: [
        (on: Start, then: [
            Backdrop("hall"), Say(Character("captain"), "{happy}Write {{toll}."),
            Say(Character("bandit"), "Pay up."), Narrate("A pause."),
            Choice("Pay {toll}?", [("Yes", []), ("No, and never, whatever the *rest* of you may think", []),
                ("Haggle", [Set("toll", 7), Narrate("It is {toll} now."), Narrate("Good.")])]),
        ]),
        (on: Command("Pay {toll}"), then: []),
        (on: Victory, then: [Say(Leader, "Rest?"), Choice("", [("Camp", []), ("March on", [])])]),
    ])"#;

fn open_level(store: &TestStore) -> (Game, tempfile::TempDir) {
    let directory = create_temp_directory(&[("a.ron", SCENE_LEVEL)]);
    (store.open_game(directory.path().join("a.ron")), directory)
}

#[test]
fn skip_stops_at_a_choice_and_the_skipped_lines_can_be_read() {
    let (mut game, _directory) = open_level(&TestStore::new());
    game.press_buttons(&["Begin"]).expect_menu("scene").expect_text("Ilse\nWrite {toll}.");
    game.press_buttons(&["Skip"]).expect_menu("choice").expect_text("Pay 10?");
    game.press_buttons(&["Earlier lines"]).expect_text("Bandit\nPay up.").press_buttons(&["Close"]);
    game.press_buttons(&["Haggle"]).expect_menu("scene").expect_text("It is 7 now.");
    assert_eq!(game.press_buttons(&["Go on", "Next"]).get_menu_name(), None);
}

#[test]
fn the_key_that_continues_selects_no_answer_until_the_focus_moves() {
    use InputAction::{Confirm, Down};
    let (mut game, _directory) = open_level(&TestStore::new());
    game.press_buttons(&["Begin"]).press_keys(&[Confirm; 2]).expect_text("A pause.");
    game.expect_menu("scene").press_keys(&[Confirm; 3]).expect_menu("choice");
    game.press_keys(&[Down, Down, Down, Confirm]).expect_text("It is 7 now.");
}

#[test]
fn every_text_shows_the_current_value_of_a_variable() {
    let (mut game, _directory) = open_level(&TestStore::new());
    game.expect_text("The toll is 10.").press_buttons(&["Begin", "Skip", "Haggle", "Skip"]);
    assert!(game.expect_text("7 coins").click_tile(0, 0).click_tile(1, 0).has_button("Pay 7"));
}

#[test]
fn a_game_that_is_closed_at_a_closing_choice_resumes_there() {
    let store = TestStore::new();
    let (mut game, _directory) = open_level(&store);
    game.press_buttons(&["Begin", "Skip", "Yes"]).take_winning_action();
    game.press_buttons(&["Next"]).expect_menu("choice").expect_text("Rest?");
    let mut game = store.start_game();
    let label = game
        .list_buttons()
        .into_iter()
        .find(|label| label.starts_with("Continue"))
        .map(String::from);
    game.press_buttons(&[&label.unwrap()]).expect_menu("choice");
    game.press_buttons(&["Menu"]).expect_menu("pause").press_buttons(&["Resume", "March on"]);
    game.expect_menu("victory");
}

#[test]
fn a_replay_shows_the_recorded_answer() {
    let directory = create_temp_directory(&[("a.ron", SCENE_LEVEL)]);
    run_sortie(directory.path(), "run a.ron --answers 3 --record a.sortie");
    let mut game = TestStore::new().open_game(directory.path().join("a.sortie"));
    game.expect_menu("scene").press_buttons(&["Next"; 3]).expect_text("The answer: Haggle");
    game.press_buttons(&["Next"]).expect_text("It is 7 now.");
}
