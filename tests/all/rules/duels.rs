//! Attack stats, action counts and skill costs in a duel.

use serde_json::json;
use sortie::rules::{AttackStats, SkillSelection};

use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, filter_events, find_skill, find_unit,
    list_used_skills, select_events,
};

/// A level with an inaccurate skill `axe`, in which `e` has 4 more Skl than `p` has Rea.
const AXE_LEVEL: LevelFixture = LevelFixture {
    skills: r#""axe": (kind: Physical, accuracy: 70, critical: 5)"#,
    enemy_fields: "stats: (skl: 6)",
    player_fields: "stats: (rea: 2)",
    ..DEFAULT_LEVEL
};

/// The stats of an attack by `e` on `p` with the skill `skill_id`.
fn compute_attack_stats(level: LevelFixture, skill_id: &str) -> AttackStats {
    let battle = level.start_battle();
    let attacker = battle.get_combatant(find_unit(&battle, "e"));
    let defender = battle.get_combatant(find_unit(&battle, "p"));
    let selection = SkillSelection::Skill(find_skill(&battle, skill_id));
    attacker.compute_attack_stats(selection, &defender).unwrap()
}

/// Asserts that `unit_id` uses exactly the skills `expected` in `turn_count` turns of `level`.
#[track_caller]
fn assert_used_skills(level: LevelFixture, turn_count: u32, unit_id: &str, expected: &[&str]) {
    assert_eq!(list_used_skills(&level.run_json_log(turn_count), unit_id), expected);
}

#[test]
fn skl_minus_rea_raises_the_hit_and_critical_chances() {
    let expected = AttackStats { damage: 0, hit_chance: 82, critical_chance: 13 };
    assert_eq!(compute_attack_stats(AXE_LEVEL, "axe"), expected);
}

#[test]
fn a_skill_without_accuracy_or_critical_always_hits_and_is_never_critical() {
    let expected = AttackStats { damage: 5, hit_chance: 100, critical_chance: 0 };
    assert_eq!(compute_attack_stats(AXE_LEVEL, "cut"), expected);
}

#[test]
fn the_hit_and_critical_chances_are_at_least_zero() {
    let level = LevelFixture { player_fields: "stats: (rea: 99)", ..AXE_LEVEL };
    let expected = AttackStats { damage: 0, hit_chance: 0, critical_chance: 0 };
    assert_eq!(compute_attack_stats(level, "axe"), expected);
}

#[test]
fn magic_damage_subtracts_res_before_the_element_multiplier() {
    let level = LevelFixture {
        skills: r#""fire": (kind: Magic, power: 4, element: "fire")"#,
        enemy_fields: "stats: (mag: 3, atk: 50)",
        player_fields: "stats: (res: 2, def: 99)",
        ..DEFAULT_LEVEL
    };
    assert_eq!(compute_attack_stats(level, "fire").damage, 7);
    assert_eq!(compute_attack_stats(level, "cut").damage, 0);
}

#[test]
fn a_critical_hit_doubles_the_rounded_damage() {
    let level = LevelFixture {
        skills: r#""fire": (kind: Magic, power: 5, critical: 100, element: "fire")"#,
        enemy_fields: r#"attack: "fire""#,
        ..DEFAULT_LEVEL
    };
    let hits = filter_events(&level.run_json_log(1), json!({"event": "hit", "unit": "p"}));
    assert_events(&hits, [json!({"damage": 14, "critical": true, "hp": 6})]);
}

#[test]
fn agility_adds_actions_up_to_the_limit() {
    for (agility, expected_units) in [(7, &["e", "p", "p"][..]), (40, &["e", "p", "p", "p"])] {
        let player_fields = &format!("stats: (agi: {agility})");
        let log = LevelFixture { player_fields, ..DEFAULT_LEVEL }.run_json_log(1);
        let create_action = |unit| json!({"unit": unit, "skill": "cut", "counter": false});
        assert_events(&select_events(&log, &["act"]), expected_units.iter().map(create_action));
    }
}

#[test]
fn a_skill_costs_sp_even_if_it_misses() {
    let level = LevelFixture {
        skills: r#""wild": (kind: Physical, accuracy: 0, sp: 3)"#,
        enemy_fields: r#"skills: ["wild"]"#,
        ..DEFAULT_LEVEL
    };
    assert_used_skills(level, 2, "e", &["wild", "cut"]);
}

#[test]
fn the_normal_attack_ignores_the_costs_of_its_skill() {
    let level = LevelFixture {
        skills: r#""costly": (kind: Physical, sp: 99, uses: 1)"#,
        enemy_fields: r#"attack: "costly""#,
        ..DEFAULT_LEVEL
    };
    assert_used_skills(level, 2, "e", &["costly", "costly"]);
}

#[test]
fn a_unit_whose_default_is_the_normal_attack_does_not_use_its_skills() {
    let level = LevelFixture {
        skills: r#""lunge": (kind: Physical, sp: 1)"#,
        player_fields: r#"skills: ["lunge"], readied: Attack"#,
        ..DEFAULT_LEVEL
    };
    assert_used_skills(level, 1, "p", &["cut"]);
}

#[test]
fn the_round_counts_only_the_units_own_actions() {
    let level = LevelFixture {
        enemy_fields: r#"battle_ai: [(action: Skill("jab"), when: [Round(Is(2))])]"#,
        skills: r#""jab": (kind: Physical)"#,
        rules: "actions: (base: 3, most: 3)",
        ..DEFAULT_LEVEL
    };
    assert_used_skills(level, 1, "e", &["cut", "jab", "cut"]);
}

#[test]
fn a_battle_ai_latch_stays_set_in_later_duels() {
    let level = LevelFixture {
        enemy_fields: r#"battle_ai: [(action: Skill("jab"), when: [Latch(Stat(Foe, Hp, Is(15)))])]"#,
        skills: r#""jab": (kind: Physical, power: 1)"#,
        ..DEFAULT_LEVEL
    };
    assert_used_skills(level, 3, "e", &["cut", "jab", "jab"]);
}

/// A level in which `e` has one row, which heals it for 6 HP.
const HEALER_LEVEL: LevelFixture =
    LevelFixture { enemy_fields: r#"battle_ai: [(action: Skill("mend"))]"#, ..DEFAULT_LEVEL };

#[test]
fn a_heal_row_is_unavailable_at_full_hp() {
    assert_used_skills(HEALER_LEVEL, 2, "e", &["cut", "mend"]);
}

#[test]
fn a_heal_restores_at_most_the_missing_hp() {
    let heals = select_events(&HEALER_LEVEL.run_json_log(2), &["heal"]);
    assert_events(&heals, [json!({"unit": "e", "amount": 5, "hp": 20})]);
}

#[test]
fn a_quick_attack_that_kills_ends_the_duel() {
    let level = LevelFixture {
        enemy_fields: r#"battle_ai: [(action: Quick("cut"))]"#,
        player_fields: "stats: (hp: 5)",
        ..DEFAULT_LEVEL
    };
    let actions = select_events(&level.run_json_log(1), &["act"]);
    assert_events(&actions, [json!({"unit": "e", "action": "quick", "skill": "cut"})]);
}
