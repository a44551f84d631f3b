//! Terrain costs for tags, and zones of control.

use sortie::rules::movement::MovementRange;
use sortie::rules::{Battle, Command, Pos};

use super::fixtures::{CharacterFixture, assert_diagnostic, create_fixture};
use super::log_queries::assert_moves;
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit, load_level};

/// `p` is in the top row, and `e` is below its third tile.
const ZONE_LEVEL: LevelFixture = LevelFixture {
    map: r####""......", "##.###""####,
    palette: r#"(id: "e", character: "e", at: [(2, 1)])"#,
    rules: "zone_of_control: true",
    ..DEFAULT_LEVEL
};

fn get_move_cost(level: LevelFixture, x: i32, y: i32) -> Option<u32> {
    let battle = level.start_battle();
    let range = MovementRange::for_unit(&battle, find_unit(&battle, "p"));
    range.get_tile(Pos::new(x, y)).map(|tile| tile.cost)
}

#[test]
fn a_unit_pays_the_lowest_cost_among_its_tags() {
    let get_cost = |terrain_fields: &str, class_a: &str| {
        let extra_fields = &format!(
            r#"terrain: {{ "x": (symbol: 'n', cost_for: {{ "horse": 3, "woodland": 1 }}, {terrain_fields}) }}"#
        );
        let text = CharacterFixture { class_a, extra_fields, ..create_fixture() }.to_ron();
        let level = load_level(&text.replace("at: [(0, 0)]", "at: [(1, 1)]"));
        let battle = Battle::new(level, 1);
        let range = MovementRange::for_unit(&battle, find_unit(&battle, "p"));
        range.get_tile(Pos::new(0, 1)).map(|tile| tile.cost)
    };
    assert_eq!(get_cost("cost: 2", ""), Some(2));
    assert_eq!(get_cost("cost: 2", r#"tags: ["horse"]"#), Some(3));
    assert_eq!(get_cost("cost: 2", r#"tags: ["horse", "woodland"]"#), Some(1));
    assert_eq!(get_cost("cost: 2", r#"tags: ["horse"], flies: true"#), Some(3));
    assert_eq!(get_cost("impassable: true", ""), None);
    assert_eq!(get_cost("impassable: true", r#"tags: ["horse"]"#), Some(3));
}

#[test]
fn two_enemies_with_different_tags_take_different_routes() {
    let level = LevelFixture {
        map: r#""....bb.", ".......""#,
        palette: r#"(id: "e", character: "e", at: [(6, 0)], ai: (template: "assault"))"#,
        ..DEFAULT_LEVEL
    };
    assert_moves(
        LevelFixture { enemy_fields: r#"tags: ["woodland"]"#, ..level },
        1,
        &[("e", [3, 0])],
    );
    assert_moves(LevelFixture { enemy_fields: r#"tags: ["horse"]"#, ..level }, 1, &[("e", [4, 1])]);
}

#[test]
fn an_invalid_cost_or_an_unused_tag_is_reported() {
    assert_diagnostic(
        r#"terrain: { "x": (symbol: 'x', cost_for: { "horse": §0 }) }"#,
        "`cost_for` must be from 1 to 9999, not 0",
    );
    assert_diagnostic(
        r#"terrain: { "x": (symbol: 'x', cost_for: { §"hors": 2 }) }"#,
        "warning: no class or character has the tag `hors`",
    );
}

#[test]
fn a_move_ends_next_to_an_enemy() {
    assert_eq!(get_move_cost(ZONE_LEVEL, 2, 0), Some(2));
    assert_eq!(get_move_cost(ZONE_LEVEL, 3, 0), None);
    assert_eq!(get_move_cost(LevelFixture { rules: "", ..ZONE_LEVEL }, 3, 0), Some(3));
}

#[test]
fn a_unit_can_leave_a_zone_and_may_ignore_zones() {
    let party = r#"(id: "p", character: "p", at: [(2, 0)])"#;
    assert_eq!(get_move_cost(LevelFixture { party, ..ZONE_LEVEL }, 5, 0), Some(3));
    let party = r#"(id: "p", character: "p", at: [(0, 0)], states: ["nimble"])"#;
    assert_eq!(get_move_cost(LevelFixture { party, ..ZONE_LEVEL }, 3, 0), Some(3));
}

#[test]
fn an_obstacle_has_no_zone() {
    let palette = r#"(id: "e", character: "crate", at: [(2, 1)])"#;
    assert_eq!(get_move_cost(LevelFixture { palette, ..ZONE_LEVEL }, 3, 0), Some(3));
}

#[test]
fn the_zone_of_an_enemy_in_fog_stops_a_planned_move() {
    let mut battle = LevelFixture { extra_fields: "vision: 1", ..ZONE_LEVEL }.start_battle();
    let unit = find_unit(&battle, "p");
    battle.apply_command(Command::Move { unit, to: Pos::new(3, 0) }, &mut |_| {}).unwrap();
    assert_eq!(battle.get_unit(unit).pos, Pos::new(2, 0));
}

#[test]
fn an_enemy_stops_in_the_zone_of_a_party_unit() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(2, 1)])"#,
        palette: r#"(id: "e", character: "e", at: [(0, 0)],
            ai: (rules: [(range: Map, target: Destination, action: Approach)], destination: "exit"))"#,
        extra_fields: r#"places: { "exit": [(5, 0)] }"#,
        ..ZONE_LEVEL
    };
    assert_moves(level, 2, &[("e", [2, 0]), ("e", [5, 0])]);
}
