//! The RNG, and the probabilities of random choices.

use serde_json::{Value, json};
use sortie::rules::{Battle, RandomSource, SeededRng};
use sortie::simulation::BotPolicy;

use crate::support::{DEFAULT_LEVEL, LevelFixture, has_fields, load_level, play_to_json_log};

/// The percentage of seeds, rounded up, whose first turn has an event with the fields of
/// `expected`.
pub fn measure_event_percent(fixture: LevelFixture, expected: Value) -> usize {
    const SEED_COUNT: usize = 3_000;
    let level = load_level(&fixture.to_ron());
    let has_event = |&seed: &usize| {
        let mut battle = Battle::new(level.clone(), seed as u64).with_turn_limit(1);
        let log = play_to_json_log(&mut battle, BotPolicy::Idle);
        log.iter().any(|event| has_fields(event, &expected))
    };
    (100 * (0..SEED_COUNT).filter(has_event).count()).div_ceil(SEED_COUNT)
}

#[track_caller]
pub fn assert_percent_near(actual: usize, expected: usize) {
    const TOLERANCE: usize = 3;
    assert!(
        actual.abs_diff(expected) <= TOLERANCE,
        "expected {expected}% ± {TOLERANCE}, got {actual}%"
    );
}

/// The percentage of battles in which `e` selects its `jab` row over its `Attack` row.
fn measure_jab_percent(jab_weight: u32, attack_weight: u32) -> usize {
    let enemy_fields = &format!(
        r#"battle_ai: [(action: Skill("jab"), weight: {jab_weight}), (action: Attack, weight: {attack_weight})]"#
    );
    let fixture =
        LevelFixture { enemy_fields, skills: r#""jab": (kind: Physical)"#, ..DEFAULT_LEVEL };
    measure_event_percent(fixture, json!({"event": "act", "unit": "e", "skill": "jab"}))
}

#[test]
fn seeded_rng_sequence_is_stable() {
    let mut rng = SeededRng::new(1);
    assert_eq!([(); 8].map(|()| rng.choose_uniform(100)), [20, 49, 79, 6, 97, 16, 86, 10]);
}

#[test]
fn miss_and_critical_rates_match_the_skill() {
    let fixture = LevelFixture {
        skills: r#""axe": (kind: Physical, power: 1, accuracy: 60, critical: 25)"#,
        enemy_fields: r#"attack: "axe""#,
        ..DEFAULT_LEVEL
    };
    let miss = json!({"event": "miss", "unit": "p"});
    let critical_hit =
        json!({"event": "hit", "unit": "p", "damage": 2, "critical": true, "hp": 18});
    assert_percent_near(measure_event_percent(fixture, miss), 40);
    assert_percent_near(measure_event_percent(fixture, critical_hit), 15);
}

#[test]
fn rows_are_selected_in_proportion_to_weight() {
    assert_percent_near(measure_jab_percent(10, 20), 33);
}

#[test]
fn rows_are_selected_uniformly_if_all_weights_are_zero() {
    assert_percent_near(measure_jab_percent(0, 0), 50);
}

#[test]
fn row_below_one_percent_is_never_selected() {
    assert_eq!(measure_jab_percent(1, 100), 0);
    assert!(measure_jab_percent(1, 99) > 0);
}

#[test]
fn random_foe_selects_uniformly_among_reachable_enemies() {
    let fixture = LevelFixture {
        map: r#"".#.....""#,
        party: r#"(id: "p", character: "p", at: [(0, 0), (2, 0), (6, 0)])"#,
        palette: r#"(id: "e", character: "e", at: [(3, 0)], ai: (rules: [(range: Map, target: RandomFoe, action: Approach)]))"#,
        ..DEFAULT_LEVEL
    };
    let measure_target_percent = |target| {
        let decision = json!({"event": "decide", "unit": "e", "rule": 1, "target": target});
        measure_event_percent(fixture, decision)
    };
    assert_eq!(measure_target_percent("p.1"), 0);
    assert_percent_near(measure_target_percent("p.3"), 50);
}
