//! The effects of skills and status effects.

use serde_json::{Value, json};

use super::probabilities::{assert_percent_near, measure_event_percent};
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, expect_hit, filter_events, list_used_skills,
    select_events,
};

/// The JSON log of `turn_count` turns in which `e` uses the skill `x`, defined by `skill_fields`,
/// once, and then its normal attack.
#[track_caller]
fn run_with_enemy_skill(fixture: LevelFixture, skill_fields: &str, turn_count: u32) -> Vec<Value> {
    let skills = &format!(r#""x": (uses: 1, {skill_fields}), {}"#, fixture.skills);
    let enemy_fields = &format!(r#"battle_ai: [(action: Skill("x"))], {}"#, fixture.enemy_fields);
    LevelFixture { skills, enemy_fields, ..fixture }.run_json_log(turn_count)
}

/// The JSON log of `turn_count` turns in which `p` starts with the status effect `s`, defined by
/// `status_fields`.
#[track_caller]
fn run_with_player_status(
    fixture: LevelFixture,
    status_fields: &str,
    turn_count: u32,
) -> Vec<Value> {
    let party = r#"(id: "p", character: "p", at: [(0, 0)], states: ["s"])"#;
    let extra_fields = &format!(r#"states: {{ "s": ({status_fields}) }}"#);
    LevelFixture { party, extra_fields, ..fixture }.run_json_log(turn_count)
}

/// Asserts the damage and the remaining HP of every hit on `unit_id`. None may be critical.
#[track_caller]
fn assert_hits(log: &[Value], unit_id: &str, expected: &[(i32, i32)]) {
    let hits = filter_events(log, json!({"event": "hit", "unit": unit_id}));
    assert_events(&hits, expected.iter().map(|&(damage, hp)| expect_hit(unit_id, damage, hp)));
}

#[test]
fn bonuses_are_added_before_percentages() {
    let fixture =
        LevelFixture { map: r#""n.""#, player_fields: "stats: (atk: 4)", ..DEFAULT_LEVEL };
    let log = run_with_player_status(fixture, "bonus: (atk: 1), percent: (atk: 50)", 1);
    assert_hits(&log, "e", &[(15, 5)]);
}

#[test]
fn percentage_does_not_change_a_negative_stat() {
    let log = run_with_player_status(DEFAULT_LEVEL, "bonus: (def: -10), percent: (def: -50)", 1);
    assert_hits(&log, "p", &[(15, 5)]);
}

#[test]
fn element_multipliers_and_reductions_each_round_down() {
    let fixture = LevelFixture {
        skills: r#""fire": (kind: Magic, power: 7, element: "fire")"#,
        enemy_fields: r#"attack: "fire""#,
        ..DEFAULT_LEVEL
    };
    let log = run_with_player_status(fixture, r#"damage_taken: { "fire": 150 }, reduction: 30"#, 1);
    assert_hits(&log, "p", &[(10, 10)]);
}

#[test]
fn guard_rounds_down_and_lasts_until_the_next_action() {
    let enemy_fields = "battle_ai: [(action: Guard(50), slot: 1), (action: Nothing, slot: 2)]";
    let log = LevelFixture { enemy_fields, ..DEFAULT_LEVEL }.run_json_log(2);
    assert_hits(&log, "e", &[(2, 18), (5, 13)]);
}

#[test]
fn damage_per_turn_expires_and_never_kills() {
    let palette = r#"(id: "e", character: "e", at: [(5, 0)])"#;
    let fixture = LevelFixture { palette, ..DEFAULT_LEVEL };
    let log = run_with_player_status(fixture, "per_turn: -12, turns: 3", 5);
    assert_events(
        &filter_events(&log, json!({"unit": "p"})),
        [
            json!({"event": "upkeep", "state": "s", "change": -12, "hp": 8}),
            json!({"event": "upkeep", "state": "s", "change": -7, "hp": 1}),
            json!({"event": "lose", "state": "s"}),
        ],
    );
}

#[test]
fn sleep_prevents_duel_actions_until_the_unit_is_damaged() {
    let log = run_with_enemy_skill(DEFAULT_LEVEL, r#"kind: Debuff, gives: { "sleep": 100 }"#, 2);
    assert_events(
        &filter_events(&log, json!({"unit": "p"})),
        [
            json!({"event": "gain", "state": "sleep"}),
            json!({"event": "act", "action": "nothing"}),
            expect_hit("p", 5, 15),
            json!({"event": "lose", "state": "sleep"}),
            json!({"event": "act", "action": "attack", "skill": "cut"}),
        ],
    );
}

#[test]
fn sleep_prevents_movement_until_it_expires() {
    let palette =
        r#"(id: "e", character: "e", at: [(4, 0)], states: ["sleep"], ai: (template: "assault"))"#;
    let log = LevelFixture { palette, ..DEFAULT_LEVEL }.run_json_log(3);
    assert_events(
        &filter_events(&log, json!({"unit": "e"}))[..4],
        [
            json!({"event": "decide", "rule": null}),
            json!({"event": "decide", "rule": null}),
            json!({"event": "lose", "state": "sleep"}),
            json!({"event": "decide", "rule": 1, "target": "p"}),
        ],
    );
}

#[test]
fn duration_excludes_the_phase_or_action_that_adds_the_effect() {
    for duration in ["turns: 1", "actions: 1"] {
        let extra_fields = &format!(r#"states: {{ "s": (bonus: (atk: 1), {duration}) }}"#);
        let fixture = LevelFixture { extra_fields, ..DEFAULT_LEVEL };
        let log = run_with_enemy_skill(fixture, r#"kind: Buff, gives: { "s": 100 }"#, 3);
        assert_hits(&log, "p", &[(6, 14), (5, 9)]);
    }
}

#[test]
fn status_effect_can_expire_at_the_end_of_a_duel() {
    let log = run_with_player_status(DEFAULT_LEVEL, "ends: [DuelEnds]", 1);
    assert_events(&select_events(&log, &["lose"]), [json!({"unit": "p", "state": "s"})]);
}

#[test]
fn status_effect_expires_when_its_condition_becomes_true() {
    let list_removals = |turn_count| {
        let status_fields = "until: [Stat(Me, Hp, AtMost(10))]";
        select_events(&run_with_player_status(DEFAULT_LEVEL, status_fields, turn_count), &["lose"])
    };
    assert_events(&list_removals(1), []);
    assert_events(&list_removals(2), [json!({"unit": "p", "state": "s"})]);
}

#[test]
fn skill_cures_a_status_effect() {
    let palette =
        r#"(id: "e", character: "e", at: [(1, 0)], states: ["snare"], ai: (template: "defense"))"#;
    let fixture = LevelFixture { palette, ..DEFAULT_LEVEL };
    let log = run_with_enemy_skill(fixture, r#"kind: Buff, cures: ["snare"]"#, 1);
    assert_events(
        &log[4..6],
        [
            json!({"event": "act", "unit": "e", "skill": "x"}),
            json!({"event": "lose", "unit": "e", "state": "snare"}),
        ],
    );
}

#[test]
fn resistance_scales_the_chance_of_a_status_effect() {
    let fixture = LevelFixture {
        player_fields: r#"resists: { "poison": 25 }"#,
        enemy_fields: r#"battle_ai: [(action: Skill("x"))]"#,
        skills: r#""x": (uses: 1, kind: Physical, gives: { "poison": 80 })"#,
        ..DEFAULT_LEVEL
    };
    let poisoned = json!({"event": "gain", "unit": "p", "state": "poison"});
    assert_percent_near(measure_event_percent(fixture, poisoned), 60);
}

#[test]
fn status_effect_disables_a_skill_by_a_custom_tag() {
    let fixture = LevelFixture {
        skills: r#""kick": (kind: Physical, tags: ["legs"])"#,
        player_fields: r#"skills: ["kick"]"#,
        ..DEFAULT_LEVEL
    };
    let log = run_with_player_status(fixture, r#"disables: ["legs"], actions: 1"#, 2);
    assert_eq!(list_used_skills(&log, "p"), ["cut", "kick"]);
}

#[test]
fn disabled_menu_command_is_not_used_as_the_default_action() {
    let fixture = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)], states: ["s"])"#,
        extra_fields: r#"commands: { "attack": (does: Attack, tags: ["arms"]) },
            states: { "s": (disables: ["arms"]) }"#,
        ..DEFAULT_LEVEL
    };
    let actions = filter_events(&fixture.run_json_log(1), json!({"event": "act", "unit": "p"}));
    assert_events(&actions, [json!({"action": "nothing"})]);
}

#[test]
fn drain_is_a_percentage_of_the_hp_that_the_target_loses() {
    let palette = r#"(id: "e", character: "e", at: [(1, 0)], hp: 1, ai: (template: "assault"))"#;
    let fixture = LevelFixture { palette, ..DEFAULT_LEVEL };
    let log = run_with_enemy_skill(fixture, "kind: Magic, power: 99, drain: 50", 1);
    assert_events(&select_events(&log, &["heal"]), [json!({"unit": "e", "amount": 10, "hp": 11})]);
}

const LETHAL_MAGIC_LEVEL: LevelFixture = LevelFixture {
    skills: r#""fire": (kind: Magic, power: 30)"#,
    enemy_fields: r#"attack: "fire""#,
    ..DEFAULT_LEVEL
};

#[test]
fn reflected_skill_damages_its_user() {
    let log = run_with_player_status(LETHAL_MAGIC_LEVEL, "reflects: [Magic]", 1);
    assert_events(
        &select_events(&log, &["decide", "reflect", "fall"]),
        [
            json!({"event": "decide", "unit": "e", "rule": 1, "target": "p"}),
            json!({"event": "reflect", "unit": "p"}),
            json!({"event": "fall", "unit": "e"}),
        ],
    );
}

#[test]
fn estimate_avoids_a_target_that_reflects() {
    let party = r#"(id: "p", character: "p", at: [(0, 0)], states: ["mirror"]), (id: "q", character: "p", at: [(3, 0)])"#;
    let log = LevelFixture { party, ..LETHAL_MAGIC_LEVEL }.run_json_log(1);
    assert_events(
        &select_events(&log, &["decide"]),
        [json!({"unit": "e", "rule": 1, "target": "q"})],
    );
}

#[test]
fn style_advantage_applies_to_both_units() {
    let fixture = LevelFixture {
        skills: r#""axe": (kind: Physical, power: 5, style: "a"), "spear": (kind: Physical, power: 5, style: "b")"#,
        rules: r#"actions: (base: 1), beats: { "a": ["b"] }, edge: (power: 2, hit: 0)"#,
        player_fields: r#"attack: "spear""#,
        enemy_fields: r#"attack: "axe""#,
        ..DEFAULT_LEVEL
    };
    let hits = select_events(&fixture.run_json_log(1), &["hit"]);
    assert_events(&hits, [expect_hit("p", 7, 13), expect_hit("e", 3, 17)]);
}

const KNOCKBACK_LEVEL: LevelFixture =
    LevelFixture { party: r#"(id: "p", character: "p", at: [(2, 0)])"#, ..DEFAULT_LEVEL };

#[test]
fn knockback_resistance_reduces_the_distance() {
    let fixture = LevelFixture { player_fields: "impact: 1", ..KNOCKBACK_LEVEL };
    let log = run_with_enemy_skill(fixture, "kind: Physical, knockback: 3", 1);
    assert_events(
        &filter_events(&log, json!({"unit": "p"})),
        [
            expect_hit("p", 0, 20),
            json!({"event": "push", "to": [4, 0]}),
            json!({"event": "act", "action": "nothing"}),
        ],
    );
}

#[test]
fn knockback_stops_at_a_wall() {
    let fixture = LevelFixture { map: r#""....#.""#, ..KNOCKBACK_LEVEL };
    let log = run_with_enemy_skill(fixture, "kind: Physical, knockback: 3", 1);
    assert_events(&select_events(&log, &["push"]), [json!({"unit": "p", "to": [3, 0]})]);
}

#[test]
fn area_attack_can_kill_allies_of_the_target() {
    let fixture = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(2, 0)]), (id: "q", character: "p", at: [(3, 0), (4, 0)], hp: 2, leader: true)"#,
        palette: r#"(id: "e", character: "e", at: [(1, 0)], ai: (template: "defense"))"#,
        ..DEFAULT_LEVEL
    };
    let log = run_with_enemy_skill(fixture, "kind: Physical, power: 3, area: 1", 1);
    assert_events(
        &filter_events(&log, json!({"event": "hit", "damage": 3})),
        [expect_hit("p", 3, 17), expect_hit("q.1", 3, 0)],
    );
    assert_events(&select_events(&log, &["end"]), [json!({"result": "defeat"})]);
}

#[test]
fn estimate_includes_every_unit_in_the_area() {
    let party = r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "p", at: [(4, 0), (5, 0)])"#;
    let fixture = LevelFixture { party, ..DEFAULT_LEVEL };
    let log = run_with_enemy_skill(fixture, "kind: Physical, power: 3, area: 1", 1);
    assert_events(
        &select_events(&log, &["decide"]),
        [json!({"unit": "e", "rule": 1, "target": "q.1"})],
    );
}

#[test]
fn formula_replaces_the_default_damage() {
    let fixture = LevelFixture {
        player_fields: "stats: (hp: 90, def: 2)",
        enemy_fields: "stats: (atk: 3, hp: 30)",
        ..DEFAULT_LEVEL
    };
    for (formula, expected_damage) in [
        ("power + me.atk * 2 - foe.def", 11),
        ("min(foe.hp / 4, (me.max_hp - 1) * distance)", 22),
        ("10 + -7 / 2 + 5 / foe.mag", 6),
        ("999999999 * 999999999 * 999999999 * me.level", 9_999_999),
    ] {
        let skill_fields = format!("kind: Physical, power: 7, formula: {formula:?}");
        let log = run_with_enemy_skill(fixture, &skill_fields, 1);
        let hits = filter_events(&log, json!({"event": "hit", "unit": "p"}));
        assert_eq!(hits[0]["damage"], expected_damage, "{formula}");
    }
}
