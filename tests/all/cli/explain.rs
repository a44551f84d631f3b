//! Tests of `sortie explain`.

use insta::assert_snapshot;

use super::{create_temp_directory, normalize_lines, run_sortie, run_with_level};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// `e` can attack either party unit, and can attack `p` from a hill. `far` can reach neither.
const TWO_TARGET_LEVEL: LevelFixture = LevelFixture {
    map: r#"".n........", "..........""#,
    party: r#"(id: "p", character: "p", at: [(0, 0)], hp: 12),
        (id: "q", character: "p", at: [(3, 1)])"#,
    palette: r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "assault")),
        (id: "far", character: "e", at: [(9, 0)], ai: (template: "intercept"))"#,
    ..DEFAULT_LEVEL
};

/// Returns `line_count` lines of `text`, from the line that starts with `first_line` after its
/// indentation.
fn extract_lines(text: &str, first_line: &str, line_count: usize) -> String {
    let lines = text.lines().skip_while(|line| !line.trim_start().starts_with(first_line));
    lines.take(line_count).collect::<Vec<_>>().join("\n")
}

#[test]
fn prints_the_map_and_why_each_rule_of_the_selected_unit_fails() {
    assert_snapshot!(run_with_level(TWO_TARGET_LEVEL, "explain a.ron --unit far"), @"
    Turn 1, enemy phase

         0  1  2  3  4  5  6  7  8  9
      0 (a)[c] .  .  .  .  .  .  . [d]
      1  .  .  . (b) .  .  .  .  .  .

      (a)  p    level 1 Foot  HP 5/20   (0, 0)
      (b)  q    level 1 Foot  HP 20/20  (3, 1)
      [c]  e    level 1 Foot  HP 15/20  (1, 0)
      [d]  far  level 1 Foot  HP 20/20  (9, 0)

    far at (9, 0)
      1. Attacks the foe in reach that it can leave weakest
        Fails: no foe is in reach this turn.
      2. Chases the closest foe, once it has acted
        Fails: it runs only if it has acted.
    > No rule succeeds, so it waits.
    ");
}

#[test]
fn prints_the_scores_of_the_candidates_and_the_tiles() {
    let stdout = run_with_level(TWO_TARGET_LEVEL, "explain a.ron");
    assert_snapshot!(extract_lines(&stdout, "e at", 11), @"
    e at (2, 0)
    > 1. Attacks the foe in reach that it can leave weakest
      > Succeeds. Target: lowest expected remaining HP, then lowest path cost.
        > p: expected remaining HP 5.0, path cost 1, distance 2
          q: expected remaining HP 15.0, path cost 1, distance 2
      > Stops on (1, 0): highest damage dealt, then lowest damage taken, then lowest movement cost.
        > (1, 0): damage dealt 7.0, damage taken 5.0, movement cost 1
          (0, 1): damage dealt 5.0, damage taken 5.0, movement cost 3
      2. Chases the closest foe
        Not evaluated.
      e attacks p
    ");
}

#[test]
fn prints_the_result_of_each_battle_ai_row() {
    let enemy_fields = r#"battle_ai: [
        (action: Guard(50), priority: 3, when: [Percent(Me, Hp, AtMost(50))]),
        (action: Skill("mend"), priority: 3),
        (action: Attack, priority: 2, weight: 3), (action: Critical, priority: 2, weight: 1),
        (action: Nothing),
    ]"#;
    let stdout = run_with_level(LevelFixture { enemy_fields, ..DEFAULT_LEVEL }, "explain a.ron");
    let lines = normalize_lines(&extract_lines(&stdout, "e selects an action", 6));
    assert_snapshot!(lines.join("\n"), @"
    e selects an action
    1. Guard, taking 50% less: it runs only if its HP is 50% or less
    2. Mend: unavailable: out of range, unaffordable, disabled or without effect
    > 3. Cut: 75% chance, by weight
    > 4. A critical Cut: 25% chance, by weight
    5. Nothing: priority 1 is not the highest
    ");
}

/// Returns the lines of `output` that report a duel or a hit in the enemy phase of `turn`.
fn list_combat_lines(output: &str, turn: u32) -> Vec<String> {
    let heading = format!("Turn {turn}, enemy phase");
    normalize_lines(output)
        .into_iter()
        .skip_while(|line| *line != heading)
        .skip(1)
        .take_while(|line| !line.starts_with("Turn "))
        .filter(|line| line.contains(" attacks ") || line.contains(" damage and has "))
        .collect()
}

/// Asserts that `explain` and `run` report the same duels in the first two enemy phases.
#[track_caller]
fn assert_matches_run(level: LevelFixture, args: &str) {
    let log = run_with_level(level, &format!("run a.ron {args}"));
    for turn in 1..=2 {
        let explanation = run_with_level(level, &format!("explain a.ron --turn {turn} {args}"));
        let actual = list_combat_lines(&explanation, turn);
        assert!(!actual.is_empty(), "no duel on turn {turn} in:\n{explanation}");
        assert_eq!(actual, list_combat_lines(&log, turn), "turn {turn} of:\n{log}");
    }
}

#[test]
fn matches_run_for_each_bot() {
    let fields = r#"attack: "wild", stats: (hp: 40)"#;
    let level = LevelFixture {
        player_fields: fields,
        enemy_fields: fields,
        skills: r#""wild": (kind: Physical, power: 4, critical: 50)"#,
        ..TWO_TARGET_LEVEL
    };
    for player in ["idle", "careless", "bot"] {
        assert_matches_run(level, &format!("--player {player} --seed 7"));
    }
}

#[test]
fn matches_run_when_a_move_reveals_an_enemy() {
    // The bot plans to wait after its move, and selects a new action when the enemy is revealed.
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "defense"))"#,
        player_fields: "stats: (hp: 60)",
        enemy_fields: "stats: (hp: 60)",
        extra_fields: "vision: 1",
        ..DEFAULT_LEVEL
    };
    assert_matches_run(level, "--player careless");
}

#[test]
fn matches_run_when_the_lookahead_extends_past_the_explained_turn() {
    let level = LevelFixture {
        map: r#""......", "......""#,
        party: r#"(id: "p", character: "p", at: [(0, 0), (0, 1)])"#,
        palette: r#"(id: "e", character: "e", at: [(4, 0), (5, 1)], ai: (template: "assault"))"#,
        player_fields: "stats: (hp: 30)",
        enemy_fields: "stats: (hp: 30)",
        ..DEFAULT_LEVEL
    };
    assert_matches_run(level, "--player bot");
}

/// Asserts that `explain` fails for the default level with `args`, and returns its standard error.
#[track_caller]
fn capture_error(args: &str) -> String {
    let directory = create_temp_directory(&[("a.ron", &DEFAULT_LEVEL.to_ron())]);
    let (status, _, stderr) = run_sortie(directory.path(), &format!("explain a.ron {args}"));
    assert_eq!(status, 1, "{stderr}");
    assert!(stderr.ends_with('\n'), "{stderr:?}");
    stderr
}

#[test]
fn fails_for_an_unknown_unit() {
    assert_snapshot!(capture_error("--unit x"), @"error: unknown unit `x`; expected one of: e, p");
}

#[test]
fn fails_for_a_player_controlled_unit() {
    assert_snapshot!(
        capture_error("--unit p"),
        @"error: `p` evaluates no orders on turn 1: it is player-controlled or not on the map"
    );
}

#[test]
fn fails_for_a_turn_after_the_battle_ends() {
    assert_snapshot!(
        capture_error("--turn 9"),
        @"error: the battle ends on turn 4, before a decision on turn 9; try another --seed or --player"
    );
}

#[test]
fn looter_is_explained_with_its_command_and_its_exit() {
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(4, 0)], ai: (template: "looter", destination: "exit"))"#,
        extra_fields: r#"places: { "exit": [(5, 0)] }, events: [(use: "chest", at: [(3, 0)])]"#,
        ..DEFAULT_LEVEL
    };
    let stdout = run_with_level(level, "explain a.ron --unit e");
    for expected in [
        "Heads for the closest tile at which it can use Open, and uses it there",
        "there is no free tile where it could use the command",
        "Heads for the exit, and leaves the map there",
    ] {
        assert!(stdout.contains(expected), "{stdout}");
    }
}
