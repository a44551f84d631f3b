//! The panel shows the enemy's intent in every selection mode.

use sortie::rules::Pos;
use sortie::storage::settings::InputAction::{Foresight, Right};
use tempfile::TempDir;

use super::{Game, TestStore};
use crate::cli::create_temp_directory;
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// Far more than a prediction of three units needs, since each update runs at least one step.
const MAX_UPDATE_COUNT: usize = 500;

/// The two enemies share a name, and only the first can reach `p`, whose attack kills either.
const LEVEL: LevelFixture = LevelFixture {
    map: r#""..............", "..............""#,
    palette: r#"(id: "e", character: "e", at: [(3, 0), (13, 0)], ai: (template: "assault"))"#,
    player_fields: r#"name: "Pia", attack: "axe""#,
    enemy_fields: r#"name: "Raider", attack: "jab""#,
    skills: r#""axe": (kind: Physical, power: 99, style: "sword"),
        "jab": (kind: Physical, power: 5, style: "axe")"#,
    ..DEFAULT_LEVEL
};

/// The directory must outlive the game, which watches the level's file.
pub(super) fn open_level(level: LevelFixture) -> (TempDir, Game) {
    let directory = create_temp_directory(&[("a.ron", &level.to_ron())]);
    let mut game = TestStore::new().open_game(directory.path().join("a.ron"));
    game.press_buttons(&["Begin"]);
    (directory, game)
}

impl Game {
    /// Runs frames until the screen has `text`, because a prediction is spread over several.
    #[track_caller]
    pub(super) fn wait_for_prediction(&mut self, text: &str) -> &mut Self {
        for _ in 0..MAX_UPDATE_COUNT {
            if self.collect_text().contains(text) {
                break;
            }
            self.run_until_idle();
        }
        self.expect_text(text)
    }
}

#[test]
fn the_enemy_turn_is_listed_with_nothing_selected_until_the_key_hides_it() {
    let (_directory, mut game) = open_level(LEVEL);
    game.wait_for_prediction("Raider A attacks Pia")
        .expect_text("Raider B moves")
        .expect_text("If the turn ended now");
    game.press_keys(&[Foresight]);
    assert!(!game.collect_text().contains("Raider A attacks"));
    game.press_keys(&[Foresight]).wait_for_prediction("Raider A attacks Pia");
}

#[test]
fn an_enemy_card_starts_with_its_intent_and_orders() {
    let (_directory, mut game) = open_level(LEVEL);
    let text = game.click_tile(3, 0).wait_for_prediction("Now: attacks Pia").collect_text();
    let offsets = ["Now: attacks Pia", "Orders", "Atk"].map(|part| text.find(part).unwrap());
    assert!(offsets.is_sorted(), "{text}");
    game.expect_text("Axe loses to sword");
}

#[test]
fn pointing_at_a_reachable_enemy_predicts_the_approach_and_the_attack() {
    let (_directory, mut game) = open_level(LEVEL);
    game.click_tile(0, 0)
        .press_keys(&[Right])
        .wait_for_prediction("If the turn ends with Pia here");
    game.press_keys(&[Right, Right])
        .wait_for_prediction("If the turn ends after this")
        .expect_text("Nobody attacks.")
        .expect_text("Sword beats axe")
        .expect_text("HP left afterwards");
    // The tile behind the enemy is out of reach.
    game.press_keys(&[Right]).wait_for_prediction("If the turn ended now");
    game.expect_text("Raider A attacks Pia");
}

#[test]
fn only_an_off_screen_attacker_has_an_edge_marker() {
    let (_directory, mut game) = open_level(LevelFixture {
        map: &format!(r#""{0}", "{0}""#, ".".repeat(60)),
        palette: r#"(id: "e", character: "e", at: [(3, 0), (50, 0)], ai: (template: "assault"))"#,
        enemy_fields: r#"name: "Raider", stats: (mov: 60)"#,
        ..LEVEL
    });
    // The first call gives the board a viewport.
    game.get_tile_position(Pos::default());
    game.wait_for_prediction("Raider B attacks Pia").expect_text("Raider A attacks Pia");
    assert!(game.has_button("Show Raider B"));
    assert!(!game.has_button("Show Raider A"));
}

#[test]
fn the_nearest_enemy_has_an_edge_marker_while_none_is_on_screen() {
    let (_directory, mut game) = open_level(LevelFixture {
        map: &format!(r#""{0}", "{0}""#, ".".repeat(60)),
        palette: r#"(id: "e", character: "e", at: [(59, 0), (50, 0)], ai: (template: "defense"))"#,
        enemy_fields: r#"name: "Raider""#,
        ..LEVEL
    });
    game.get_tile_position(Pos::default());
    game.wait_for_prediction("Nobody attacks").press_buttons(&["Show Raider B"]);
    assert!(!game.has_button("Show Raider A"));
}
