//! The dialogue box.

use super::TestStore;
use crate::cli::create_temp_directory;

#[test]
fn lines_show_their_speaker_and_text_without_the_expression() {
    let level = r#"(map: ["...."],
        party: [(id: "captain", character: "captain", at: [(0, 0)])],
        palette: [(id: "foe", character: "bandit", at: [(3, 0)])],
        events: [(on: Start, then: [
            Say(Unit("captain"), "{angry}Halt!"), Say(Unit("foe"), "{happy}No."), Narrate("Silence."),
        ])])"#;
    let directory = create_temp_directory(&[("a.ron", level)]);
    let mut game = TestStore::new().open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]).expect_menu("dialogue").expect_text("Ilse\nHalt!");
    game.press_buttons(&["Next"]).expect_text("Bandit\nNo.");
    game.press_buttons(&["Go on"]).expect_text("Silence.");
    assert_eq!(game.press_buttons(&["Next"]).get_menu_name(), None);
}
