//! What the window shows of walls, zones of control, auras, contact damage and concealed units.

use super::{Game, TestStore};
use crate::cli::create_temp_directory;

/// Begins a level in which the archer at (0, 0) has a wall to its right, and calls `play` on it.
fn play_level(palette: &str, play: impl FnOnce(&mut Game)) {
    let text = format!(
        r#"(map: [".#....", "......", "......"], rules: (line_of_sight: true, zone_of_control: true),
        characters: {{ "bowman": (class: "ranger"), "spy": (class: "thief", name: "Spy") }},
        party: [
            (id: "bowman", character: "bowman", at: [(0, 0)], sp: 0),
            (id: "knight", character: "knight", at: [(0, 2)], states: ["banner"]),
        ],
        palette: [{palette}])"#
    );
    let directory = create_temp_directory(&[("a.ron", &text)]);
    let store = TestStore::new();
    play(store.open_game(directory.path().join("a.ron")).press_buttons(&["Begin"]));
}

#[test]
fn an_attack_through_a_wall_is_refused_and_one_from_beside_it_is_planned() {
    play_level(r#"(id: "e", character: "bandit", at: [(2, 0)])"#, |game| {
        game.click_tile(1, 0).expect_text("blocks sight");
        game.click_tile(0, 0)
            .click_tile(0, 0)
            .click_tile(2, 0)
            .expect_text("blocks the line of sight");
    });
    play_level(r#"(id: "e", character: "bandit", at: [(2, 0)])"#, |game| {
        game.click_tile(0, 0).click_tile(2, 0).click_tile(2, 0);
        assert_eq!(game.get_captain_tile(), (1, 1));
    });
}

#[test]
fn a_preview_names_the_zone_and_the_contact_damage_and_the_card_names_an_aura() {
    play_level(r#"(id: "e", character: "bandit", at: [(3, 1)], states: ["thorns"])"#, |game| {
        game.use_touch();
        game.click_tile(0, 0).expect_text("Banner nearby").click_tile(2, 1);
        game.expect_text("a foe stops moves here").expect_text("3 damage on contact");
    });
}

#[test]
fn an_untargetable_enemy_is_refused() {
    play_level(r#"(id: "e", character: "bandit", at: [(1, 1)], states: ["sanctuary"])"#, |game| {
        game.click_tile(0, 0).click_tile(1, 1).expect_text("That unit can't be targeted");
    });
}

#[test]
fn an_unseen_enemy_is_shown_only_once_a_unit_is_adjacent() {
    let palette = r#"(id: "e", character: "spy", at: [(3, 1)], states: ["veiled"], ai: (template: "assault"))"#;
    play_level(palette, |game| {
        let text = game.click_tile(3, 1).collect_text();
        assert!(!text.contains("Spy"), "{text}");
        game.click_tile(0, 0).click_tile(4, 1).expect_text("Spy");
        assert_eq!(game.get_captain_tile(), (2, 1));
    });
}
