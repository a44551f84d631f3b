//! Reloading, and the test-play panel.

use std::fs::write;

use super::{SKIRMISH, open_skirmish};

#[test]
fn a_saved_level_is_shown_at_once_and_a_broken_one_leaves_the_last() {
    let (mut game, directory) = open_skirmish();
    let file = directory.path().join("a.ron");
    game.press_button("Begin").wait_for_screen("browsing");
    write(&file, SKIRMISH.replace("assault", "asault")).unwrap();
    assert!(
        game.wait_for_screen("problems").screen["problems"]
            .as_str()
            .unwrap()
            .contains("did you mean `assault`?")
    );
    game.press_button("Close").wait_for_screen("browsing");
    write(&file, SKIRMISH.replace("assault", "defense")).unwrap();
    game.wait_until(|screen| screen["message"] == "Reloaded");

    game.press_button("Test").press_button("Step through the enemy").press_button("End turn");
    game.wait_for_screen("end turn").press_keys("e");
    game.wait_until(|screen| screen["buttons"]["Step"].is_array());
    assert_eq!(game.list_event_fields("decide", "unit").len(), 0);
    game.press_button("Step").wait_for_screen("browsing");
    assert_eq!(
        (
            game.list_event_fields("decide", "unit").len(),
            game.list_event_fields("move", "unit").len()
        ),
        (1, 0)
    );
}
