//! The screens between a campaign's battles.

use super::LayoutTest;
use crate::game::app::campaign_scenes::create_story_directory;
use crate::game::app::{TestStore, create_campaign_directory};

#[test]
fn the_shipped_campaign_fits() {
    let mut test = LayoutTest::start(&TestStore::new(), None);
    test.press_buttons(&["Campaign"]).inspect_menu("welcome");
    test.press_buttons(&["Begin"]).inspect_menu("scene");
    test.press_buttons(&["Skip"]).inspect_menu("camp");
    test.press_buttons(&["Party"]).inspect_menu("party");
    test.press_buttons(&["Pack"]).inspect_menu("pack").go_back().go_back();
    test.press_buttons(&["Set out"]).inspect_screen("deployment");
    test.assert_no_faults();
}

#[test]
fn the_screens_after_a_victory_fit() {
    let store = TestStore::new();
    let [original, copy] = [(); 2].map(|()| create_campaign_directory());
    store.open_game(original.path().join("tale")).press_buttons(&["Begin"]).win_level();

    let mut test = LayoutTest::open_path(&store, copy.path().join("tale"));
    test.inspect_menu("which progress").press_buttons(&["Continue 1"]);
    test.press_buttons(&["Shop", "Buy Steel sword for Ilse"]).inspect_menu("shop").go_back();
    test.game.win_level().start_battle().finish_battle();
    test.inspect_menu("victory").press_buttons(&["To the map"]).inspect_menu("ending");
    test.press_buttons(&["To the map"]).inspect_menu("camp");
    test.press_buttons(&["Options"]).inspect_menu("options");
    test.press_buttons(&["Start over…"]).inspect_menu("go back");
    test.assert_no_faults();
}

#[test]
fn the_warning_of_an_outdated_battle_fits() {
    let directory = create_campaign_directory();
    let mut test = LayoutTest::open_path(&TestStore::new(), directory.path().join("tale"));
    test.game.press_buttons(&["Begin"]).win_level().start_battle().play_turn();
    test.press_buttons(&["Menu", "Leave the battle", "Options", "Start over…", "Erase 1 victory"]);
    test.press_buttons(&["Leave", "Saves and replays", "Autosave Tale: 2"]);
    test.inspect_menu("outdated").assert_no_faults();
}

#[test]
fn the_screens_of_a_story_fit() {
    let directory = create_story_directory();
    let mut test = LayoutTest::open_path(&TestStore::new(), directory.path());
    test.press_buttons(&["Begin", "Menu"]).inspect_menu("scene menu").go_back();
    test.press_buttons(&["Skip", "Home"]).inspect_menu("camp");
    test.press_buttons(&["Journal (1 new)"]).inspect_menu("journal").assert_no_faults();
}
