//! The `text` and `secret` fields of a movement rule, on the unit's card and in the editor.

use super::{LEVEL, MockPage, TestStore};
use crate::cli::create_temp_directory;

fn create_level_text() -> String {
    let entry = r#"palette: [(id: "hunter", character: "bandit", at: [(3, 0)], ai: (rules: [
        (range: Reach, target: Leader, action: Attack, when: [FoeWithin(7)], secret: true),
        (range: Map, target: ClosestFoe, action: Approach, text: "Prowls"),
    ])), "#;
    LEVEL.replace("palette: [", entry)
}

#[test]
fn the_card_shows_the_wording_and_hides_a_secret_rule() {
    let directory = create_temp_directory(&[("a.ron", &create_level_text())]);
    let store = TestStore::new();
    let mut game = store.open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]).click_tile(3, 0);
    let text = game.expect_text("A secret order").expect_text("Prowls").collect_text();
    for hidden_text in ["foes' leader", "within 7", "Chases"] {
        assert!(!text.contains(hidden_text), "{text}");
    }
}

#[test]
fn the_editor_shows_the_real_rule_and_keeps_its_wording() {
    let store = TestStore::new();
    let page = MockPage::acquire();
    let mut game = page.load_game(&store);
    page.drop_files(game.press_buttons(&["Level editor"]), &[("a.ron", create_level_text())]);
    game.press_buttons(&["Units", "hunter", "Orders"]).expect_text("Attacks its foes' leader");

    game.press_buttons(&["Rule 2 target", "LowestHpFoe", "Rule 2 secret", "Rule 1 secret"]);
    let text = game.get_editor_text().unwrap();
    assert!(text.contains("when: [FoeWithin(7)]),"), "{text}");
    assert!(
        text.contains(r#"LowestHpFoe, action: Approach, text: "Prowls", secret: true"#),
        "{text}"
    );
}
