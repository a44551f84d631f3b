//! The battle screen in each of its modes, and its dialogs.

use super::LayoutTest;
use crate::cli::create_temp_directory;
use crate::game::app::{LEVEL, TestStore, party};

/// Every enemy can reach the party, so foresight's labels are crowded. The top bar has a long
/// objective, gold and a score.
const CROWDED_LEVEL: &str = r#"(
    name: "The Crowded Crossing",
    map: ["........", "..F.....", "........", "........"],
    places: { "far_bank": [(7, 3)] },
    party: [
        (id: "captain", character: "captain", at: [(1, 1)], leader: true),
        (id: "cleric", character: "cleric", at: [(1, 2)]),
        (id: "mage", character: "mage", at: [(2, 2)]),
    ],
    palette: [
        (id: "bandit", character: "bandit", level: 6, at: [(4, 1), (4, 2), (5, 1)], ai: (template: "assault")),
        (id: "archer", character: "crossbowman", level: 6, at: [(6, 0), (6, 2)], ai: (template: "intercept")),
        (id: "ogre", character: "ogre", at: [(5, 3)], ai: (template: "assault")),
    ],
    victory: [Reaches(Leader, "far_bank"), Survive(12), Rout],
    events: [(on: Start, then: [Add("gold", 1250), Add("score", 10400)])],
)"#;

fn open_level(store: &TestStore, level: &str) -> (LayoutTest, tempfile::TempDir) {
    let directory = create_temp_directory(&[("a.ron", level)]);
    (LayoutTest::open_path(store, directory.path().join("a.ron")), directory)
}

#[test]
fn the_screen_fits_while_the_player_commands_a_unit() {
    let (mut test, _directory) = open_level(&TestStore::new(), CROWDED_LEVEL);
    test.press_buttons(&["Begin"]).inspect_screen("no selection");
    test.click_tile(5, 3).inspect_screen("an enemy's card");
    test.game.use_touch();
    test.click_tile(1, 1).click_tile(2, 1).inspect_screen("a previewed move");
    test.click_tile(4, 1).inspect_screen("aiming");
    test.press_buttons(&["Step by step"]).inspect_menu("duel");
    test.press_buttons(&["Finish"]).click_tile(2, 2).click_tile(2, 2).inspect_menu("actions");
    test.press_buttons(&["Reply with"]).inspect_menu("replies").go_back();
    test.press_buttons(&["Gear"]).inspect_menu("sheet");
    test.press_buttons(&["Hand"]).inspect_menu("slot");
    test.assert_no_faults();
}

#[test]
fn the_floating_menu_covers_none_of_its_targets() {
    let (mut test, _directory) = open_level(&TestStore::new(), CROWDED_LEVEL);
    test.press_buttons(&["Begin"]).click_tile(2, 2).click_tile(3, 2).inspect_menu("actions");
    test.assert_no_faults();
}

#[test]
fn the_dialogs_of_a_battle_fit() {
    let (mut test, _directory) = open_level(&TestStore::new(), CROWDED_LEVEL);
    test.press_buttons(&["Begin"]).click_tile(1, 1).click_tile(4, 1).click_tile(4, 1);
    test.press_buttons(&["Rewind"]).inspect_menu("rewind").go_back();
    test.press_buttons(&["Log"]).inspect_screen("the log's card").press_buttons(&["Log"]);
    test.press_buttons(&["Test"]).inspect_screen("the test-play panel").press_buttons(&["Test"]);
    test.press_buttons(&["Menu"]).inspect_menu("pause");
    test.press_buttons(&["Battle log"]).inspect_menu("log").go_back();
    test.press_buttons(&["Save"]).inspect_menu("save").go_back();
    test.press_buttons(&["Restart"]).inspect_menu("restart").go_back().go_back();
    test.press_buttons(&["End turn"]).inspect_screen("ending the turn");
    test.press_buttons(&["End turn"]).inspect_menu("defeat");
    test.assert_no_faults();
}

#[test]
fn the_opening_of_a_shipped_level_fits() {
    let mut test = LayoutTest::start(&TestStore::new(), None);
    test.press_buttons(&["Single battles", "The Town"]).inspect_menu("briefing");
    test.press_buttons(&["Begin"]).inspect_menu("dialogue");
    test.press_buttons(&["Skip"]).inspect_screen("a large map");
    test.assert_no_faults();
}

#[test]
fn a_level_up_a_victory_and_its_replay_fit() {
    let event = "events: [(on: Start, then: [Change(Leader, Experience(500))]),";
    let (mut test, _directory) = open_level(&TestStore::new(), &LEVEL.replace("events: [", event));
    test.press_buttons(&["Begin"]).inspect_menu("level up").press_buttons(&["Continue"]);
    test.game.finish_battle();
    test.inspect_menu("victory");
    test.press_buttons(&["Save a replay", "Choose a battle", "Back", "Saves and replays"]);
    test.press_buttons(&["Replay A, replay 1", "Skip"]).inspect_menu("replay over");
    test.press_buttons(&["Back to the replay"]).inspect_screen("a replay's controls");
    test.assert_no_faults();
}

#[test]
fn the_warning_of_an_endless_event_fits() {
    let event = r#"events: [(on: Start, then: [Hurt(Leader, 1)]),
        (on: TakesDamage, then: [Heal(Me, 1), Hurt(Me, 1)]),"#;
    let (mut test, _directory) = open_level(&TestStore::new(), &LEVEL.replace("events: [", event));
    test.press_buttons(&["Begin"]).inspect_menu("runaway").assert_no_faults();
}

#[test]
fn the_trade_dialogs_fit() {
    let (mut test, _directory) = open_level(&TestStore::new(), crate::game::app::actions::LEVEL);
    test.press_buttons(&["Begin"]).click_tile(1, 1).click_tile(1, 1).inspect_menu("actions");
    test.press_buttons(&["Trade: Bo"]).inspect_menu("trade");
    test.press_buttons(&["Exchange Potion"]).inspect_menu("exchange").assert_no_faults();
}

#[test]
fn the_dialogs_of_the_party_commands_fit() {
    let (mut test, _directory) = open_level(&TestStore::new(), party::LEVEL);
    test.press_buttons(&["Begin", "Menu", "Bestiary"]).inspect_menu("bestiary").go_back().go_back();
    test.click_tile(3, 0).click_tile(3, 0).inspect_menu("actions");
    test.press_buttons(&["Switch out"]).inspect_menu("switch").go_back();
    test.press_buttons(&["Retreat"]).inspect_menu("retreat");
    test.press_buttons(&["Retreat now"]).inspect_menu("retreated").assert_no_faults();
}

#[test]
fn a_scene_and_its_choices_fit() {
    let (mut test, _directory) =
        open_level(&TestStore::new(), crate::game::app::scenes::SCENE_LEVEL);
    test.press_buttons(&["Begin", "Next"]).inspect_menu("scene");
    test.press_buttons(&["Skip"]).inspect_menu("choice");
    test.press_buttons(&["Earlier lines"]).inspect_menu("transcript").go_back();
    test.press_buttons(&["Yes"]).game.take_winning_action();
    test.inspect_menu("dialogue").press_buttons(&["Next"]).inspect_menu("choice");
    test.assert_no_faults();
}
