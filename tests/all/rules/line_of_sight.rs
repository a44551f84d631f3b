//! Line of sight, skills that arc, and a unit's own sight radius.

use sortie::describe::explain::explain_movement_decision;
use sortie::prediction::ThreatMap;
use sortie::rules::movement::PathCache;
use sortie::rules::{Command, CommandError, Pos, SideId};

use super::log_queries::assert_moves;
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_skill, find_unit, list_used_skills};

/// A wall separates two archers, and neither has orders.
const WALL_LEVEL: LevelFixture = LevelFixture {
    map: r#"".#....", "......""#,
    palette: r#"(id: "e", character: "e", at: [(2, 0)])"#,
    player_fields: r#"attack: "bow""#,
    enemy_fields: r#"attack: "bow""#,
    skills: r#""bow": (kind: Physical, power: 5, range: (2, 2)), "mortar": (extends: "bow", arcs: true),
        "pray": (kind: Heal, range: (1, 2))"#,
    rules: "line_of_sight: true, actions: (base: 1, most: 1)",
    ..DEFAULT_LEVEL
};
const ASSAULT_PALETTE: &str =
    r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "assault"))"#;

fn check_attack(level: LevelFixture) -> Result<(), CommandError> {
    let battle = level.start_battle();
    let [unit, target] = ["p", "e"].map(|id| find_unit(&battle, id));
    battle.check_command(Command::Attack { unit, target, selection: None })
}

#[test]
fn a_wall_blocks_an_attack_unless_it_arcs_or_the_rule_is_off() {
    assert_eq!(check_attack(WALL_LEVEL), Err(CommandError::NoLineOfSight));
    assert_eq!(
        check_attack(LevelFixture { player_fields: r#"attack: "mortar""#, ..WALL_LEVEL }),
        Ok(())
    );
    assert_eq!(check_attack(LevelFixture { rules: "", ..WALL_LEVEL }), Ok(()));
}

#[test]
fn a_wall_blocks_a_heal() {
    let party = r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "p", at: [(2, 0)], hp: 1)"#;
    let level =
        LevelFixture { party, palette: "", player_fields: r#"skills: ["pray"]"#, ..WALL_LEVEL };
    let battle = level.start_battle();
    let [unit, target] = ["p", "q"].map(|id| find_unit(&battle, id));
    let command = Command::UseSkill { unit, target, skill: find_skill(&battle, "pray") };
    assert_eq!(battle.check_command(command), Err(CommandError::NoLineOfSight));
}

#[test]
fn a_corner_blocks_only_between_two_walls() {
    let palette = r#"(id: "e", character: "e", at: [(1, 1)])"#;
    assert_eq!(check_attack(LevelFixture { palette, ..WALL_LEVEL }), Ok(()));
    let level = LevelFixture { map: r##"".#", "#.""##, palette, ..WALL_LEVEL };
    assert_eq!(check_attack(level), Err(CommandError::NoLineOfSight));
}

#[test]
fn a_reply_and_a_counter_need_a_line_of_sight() {
    let list_replies = |player_fields: &str| {
        let enemy_fields = r#"attack: "mortar""#;
        let palette = r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "defense"))"#;
        let log =
            LevelFixture { palette, player_fields, enemy_fields, ..WALL_LEVEL }.run_json_log(1);
        assert_eq!(list_used_skills(&log, "e"), ["mortar"]);
        list_used_skills(&log, "p").join(" ")
    };
    assert_eq!(list_replies(r#"attack: "bow""#), "");
    assert_eq!(list_replies(r#"skills: ["bow", "mortar"]"#), "mortar");
    assert_eq!(list_replies(r#"battle_ai: [(action: Skill("bow"), counter: true)]"#), "");
    assert_eq!(list_replies(r#"battle_ai: [(action: Skill("mortar"), counter: true)]"#), "mortar");
}

#[test]
fn an_enemy_moves_to_a_tile_with_a_line_of_sight() {
    assert_moves(LevelFixture { palette: ASSAULT_PALETTE, ..WALL_LEVEL }, 1, &[("e", [1, 1])]);
}

#[test]
fn an_enemy_whose_attack_arcs_prefers_a_tile_without_a_reply() {
    let palette = r#"(id: "e", character: "e", at: [(1, 1)], ai: (template: "assault"))"#;
    let level = LevelFixture { palette, enemy_fields: r#"attack: "mortar""#, ..WALL_LEVEL };
    assert_moves(level, 1, &[("e", [2, 0])]);
}

#[test]
fn the_threat_map_and_the_explanation_respect_walls() {
    let palette = r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "defense"))"#;
    let battle = LevelFixture { palette, ..WALL_LEVEL }.start_battle();
    let zone =
        ThreatMap::new(&battle, battle.iter_enemies(SideId::PARTY)).compute_danger_zone(&battle);
    assert_eq!(Vec::from_iter(zone), [Pos::new(4, 0), Pos::new(1, 1), Pos::new(3, 1)]);

    let lines =
        explain_movement_decision(&battle, find_unit(&battle, "e"), &mut PathCache::default());
    assert!(lines[1].text.ends_with("(p is out of its line of sight)."), "{}", lines[1].text);
}

#[test]
fn a_wall_or_a_short_sight_radius_keeps_a_unit_asleep() {
    let palette =
        r#"(id: "e", character: "e", at: [(3, 0)], ai: (template: "assault", wakes_within: 3))"#;
    let level = LevelFixture { palette, ..WALL_LEVEL };
    assert_moves(level, 1, &[]);
    let level = LevelFixture { map: r#""......""#, ..level };
    assert_moves(level, 1, &[("e", [2, 0])]);
    assert_moves(LevelFixture { enemy_fields: "vision: 2", ..level }, 1, &[]);
}

#[test]
fn fog_depends_on_walls_and_on_a_units_own_sight_radius() {
    let list_visible_columns = |level: LevelFixture| {
        let battle = LevelFixture { extra_fields: "vision: 2", ..level }.start_battle();
        let columns: Vec<_> = (0..6).filter(|&x| battle.is_tile_visible(Pos::new(x, 0))).collect();
        assert!(
            (0..6).filter(|&x| battle.get_last_seen_turn(Pos::new(x, 0)) == 1).eq(columns.clone())
        );
        columns
    };
    assert_eq!(list_visible_columns(WALL_LEVEL), [0, 1]);
    assert_eq!(list_visible_columns(DEFAULT_LEVEL), [0, 1, 2]);
    assert_eq!(
        list_visible_columns(LevelFixture { player_fields: "vision: 4", ..DEFAULT_LEVEL }),
        [0, 1, 2, 3, 4]
    );
}
