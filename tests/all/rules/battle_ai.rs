//! How battle AI selects actions: weights, cycles, phases, counters, aims and conditions.

use std::collections::BTreeMap;

use serde_json::json;
use sortie::prediction::forecast;
use sortie::rules::movement::PathCache;
use sortie::rules::{ActionReport, Battle, Command, Event, PendingStep};
use sortie::simulation::BotPolicy;

use super::log_queries::{assert_moves, collect_field};
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, collect_events, filter_events, find_unit,
    select_events,
};

/// A level in which `p` survives many attacks, and deals no damage.
const HARMLESS_PLAYER_LEVEL: LevelFixture = LevelFixture {
    player_fields: r#"stats: (hp: 999), attack: "tap""#,
    skills: r#""tap": (kind: Physical),
        "jab": (kind: Physical, power: 1), "smash": (kind: Physical, power: 9, sp: 3),
        "fire": (kind: Magic, power: 2, sp: 1), "quake": (kind: Physical, power: 3, area: 2),
        "lull": (kind: Debuff, gives: { "snare": 100 }),
        "rally": (kind: Buff, gives: { "valour": 100 })"#,
    ..DEFAULT_LEVEL
};

/// [`HARMLESS_PLAYER_LEVEL`], with `enemy_fields` in the character of `e`.
fn create_level(enemy_fields: &str) -> LevelFixture<'_> {
    LevelFixture { enemy_fields, ..HARMLESS_PLAYER_LEVEL }
}

/// The palette of the default level, with `entry_fields` added to the entry of `e`.
fn format_palette(entry_fields: &str) -> String {
    format!(r#"(id: "e", character: "e", at: [(1, 0)], ai: (template: "assault"), {entry_fields})"#)
}

/// The id of the action's skill, or else its kind, such as `Guard(50)`. A counter or a certain
/// critical hit has a prefix.
fn format_action(battle: &Battle, action: &ActionReport) -> String {
    let prefix = if action.is_counter {
        "counter "
    } else if action.attack_stats.is_some_and(|stats| stats.critical_chance == 100) {
        "critical "
    } else {
        ""
    };
    match action.skill {
        Some(skill) => format!("{prefix}{}", battle.data().skills[skill].label.id),
        None => format!("{prefix}{:?}", action.kind),
    }
}

/// For each of `round_count` rounds of one duel, the actions that `e` may take. Each is followed by
/// its exact probability, unless it is certain.
fn forecast_actions(level: LevelFixture, round_count: usize) -> Vec<String> {
    let rules = &format!("actions: (base: {round_count}, most: 32)");
    let mut battle = LevelFixture { rules, ..level }.start_battle();
    battle.apply_command(Command::EndPhase, &mut |_| {}).unwrap();
    while battle.get_pending_step() != PendingStep::Duel {
        battle.step(&mut PathCache::default(), &mut |_| {});
    }
    let forecast = forecast::forecast_duel(&battle).unwrap();
    assert!(forecast.is_exact);
    let mut actions_by_round = BTreeMap::<_, Vec<_>>::new();
    for action in &forecast.attacker.actions {
        for (round, probability) in forecast.attacker.iter_round_chances(action) {
            let mut text = format_action(&battle, &action.report);
            if probability <= 0.9999 {
                text += &format!(" {:.0}%", 100.0 * probability);
            }
            actions_by_round.entry(round).or_default().push(text);
        }
    }
    actions_by_round.into_values().map(|actions| actions.join(", ")).collect()
}

/// Asserts that [`forecast_actions`] gives `expected` for an enemy with ample SP and these `rows`.
#[track_caller]
fn assert_forecast(rows: &str, expected: &[&str]) {
    let enemy_fields = format!("stats: (sp: 99), battle_ai: [{rows}]");
    assert_eq!(forecast_actions(create_level(&enemy_fields), expected.len()), expected);
}

/// The actions and phase changes of `e` in `turn_count` turns, with one action in each duel.
fn list_enemy_actions(level: LevelFixture, turn_count: u32) -> Vec<String> {
    let battle = level.create_battle(1).with_turn_limit(turn_count);
    let enemy = find_unit(&battle, "e");
    let format_event = |event| match event {
        Event::ActionStarted(action) if action.unit == enemy => {
            Some(format_action(&battle, &action))
        }
        Event::AiPhaseChanged { unit, phase } if unit == enemy => {
            Some(format!("phase {}", battle.get_character(unit).battle_ais[phase].name))
        }
        _ => None,
    };
    collect_events(battle.clone(), BotPolicy::Idle).into_iter().filter_map(format_event).collect()
}

#[test]
fn probabilities_are_proportional_to_weights() {
    let rows = r#"(action: Skill("jab"), weight: 10), (action: Skill("smash"), weight: 20)"#;
    assert_forecast(rows, &["jab 33%, smash 67%"]);
}

#[test]
fn the_default_weight_is_100() {
    let rows = "(action: Attack), (action: Attack, weight: 50), (action: Guard(50))";
    assert_forecast(rows, &["cut 60%, Guard(50) 40%"]);
}

#[test]
fn a_row_with_less_than_one_percent_of_the_weight_is_never_drawn() {
    let format_rows = |jab_weight, attack_weight| {
        format!(
            r#"(action: Skill("jab"), weight: {jab_weight}), (action: Attack, weight: {attack_weight})"#
        )
    };
    assert_forecast(&format_rows(1, 100), &["cut"]);
    assert_forecast(&format_rows(1, 99), &["jab 1%, cut 99%"]);
    assert_forecast(&format_rows(0, 9_999_999), &["cut"]);
}

#[test]
fn rows_are_equally_likely_if_all_weights_are_zero() {
    let rows = r#"(action: Skill("jab"), weight: 0), (action: Attack, weight: 0)"#;
    assert_forecast(rows, &["jab 50%, cut 50%"]);
    assert_forecast(r#"(action: Skill("jab"), weight: 0)"#, &["jab"]);
}

#[test]
fn repeated_rows_add_their_weights() {
    let rows = "(action: Attack), ".repeat(4) + r#"(action: Critical), (action: Skill("fire"))"#;
    assert_forecast(&rows, &["cut 67%, critical cut 17%, fire 17%"; 2]);
}

#[test]
fn a_cycle_of_one_slot_never_uses_slot_0() {
    assert_forecast(r#"(action: Attack), (action: Skill("jab"), slot: 1)"#, &["jab"; 3]);
}

#[test]
fn slot_0_applies_to_the_slots_that_no_row_names() {
    let rows = "(action: Attack), (action: Critical, slot: 1), (action: Guard(50), slot: 3)";
    assert_forecast(rows, &["critical cut", "cut", "Guard(50)"].repeat(2));
}

/// A cycle that charges, attacks, and then selects by the unit's HP and SP.
const CHARGE_CYCLE_ROWS: &str = r#"
    (action: Attack), (action: Attack), (action: Attack), (action: Attack), (action: Attack),
    (action: Critical),
    (action: Charge(30), slot: 1, when: [Actions(Between(1, 3))]),
    (action: Charge(60), slot: 1, when: [Actions(AtLeast(4))]),
    (action: Attack, slot: 3),
    (action: Skill("fire"), slot: 3, when: [Percent(Me, Sp, AtLeast(50))]),
    (action: Skill("mend"), slot: 3, when: [Percent(Me, Hp, AtMost(50)), Percent(Me, Sp, AtLeast(10))])"#;

#[test]
fn the_action_count_selects_among_the_rows_of_a_slot() {
    let attack = "cut 83%, critical cut 17%";
    let expected = ["Charge(30)", attack, "cut 50%, fire 50%", "Charge(60)", attack];
    assert_forecast(CHARGE_CYCLE_ROWS, &expected);
}

#[test]
fn hp_and_sp_select_among_the_rows_of_a_slot() {
    let enemy_fields = format!("battle_ai: [{CHARGE_CYCLE_ROWS}]");
    let palette = &format_palette("hp: 9, sp: 1");
    let level = LevelFixture { palette, ..create_level(&enemy_fields) };
    assert_eq!(forecast_actions(level, 3)[2], "cut 50%, mend 50%");
}

/// Forecasts three rounds of an enemy whose rows depend on the switch `orb`, a status effect and
/// HP.
fn forecast_boss_actions(is_orb_on: bool, entry_fields: &str) -> Vec<String> {
    let level = LevelFixture {
        enemy_fields: r#"battle_ai: [
            (action: Skill("jab"), slot: 1),
            (action: Skill("quake"), slot: 3, when: [Switch("orb")]),
            (action: Attack),
            (action: Skill("fire"), when: [State(Me, "burn")]),
            (action: Attack, counter: true, when: [Percent(Me, Hp, AtMost(70))]),
        ]"#,
        palette: &format_palette(entry_fields),
        extra_fields: &format!(r#"switches: {{ "orb": {is_orb_on} }}"#),
        ..HARMLESS_PLAYER_LEVEL
    };
    forecast_actions(level, 3)
}

#[test]
fn a_switch_enables_a_row() {
    assert_eq!(forecast_boss_actions(true, ""), ["jab", "cut", "quake"]);
}

#[test]
fn a_status_effect_enables_a_row() {
    assert_eq!(forecast_boss_actions(false, r#"states: ["burn"]"#)[1], "cut 50%, fire 50%");
}

#[test]
fn low_hp_enables_a_counter() {
    let expected = ["jab, counter cut", "cut, counter cut", "cut, counter cut"];
    assert_eq!(forecast_boss_actions(false, "hp: 14"), expected);
}

const CHARGE_THEN_ATTACK_TWICE: &str = "stats: (atk: 10),
    battle_ai: [(action: Charge(50), slot: 1), (action: Attack, slot: 2), (action: Attack, slot: 3)]";

#[test]
fn the_cycle_continues_in_the_next_duel() {
    let actions = list_enemy_actions(create_level(CHARGE_THEN_ATTACK_TWICE), 4);
    assert_eq!(actions, ["Charge(50)", "cut", "cut", "Charge(50)"]);
}

#[test]
fn a_charge_applies_to_one_attack_in_the_next_duel() {
    let log = create_level(CHARGE_THEN_ATTACK_TWICE).run_json_log(3);
    assert_events(
        &filter_events(&log, json!({"event": "hit", "unit": "p"})),
        [json!({"damage": 20, "hp": 979}), json!({"damage": 15, "hp": 964})],
    );
}

#[test]
fn a_continuous_row_runs_the_next_slot_immediately() {
    let level = create_level(
        r#"battle_ai: [(action: Skill("jab"), slot: 1, continuous: true),
        (action: Attack, slot: 2), (action: Nothing, slot: 3)]"#,
    );
    assert_eq!(list_enemy_actions(level, 2), ["jab", "cut", "Nothing"]);
}

#[test]
fn continuous_rows_stop_after_one_full_cycle() {
    let level = create_level(
        r#"battle_ai: [(action: Skill("jab"), slot: 1, continuous: true),
        (action: Attack, slot: 2, continuous: true), (action: Nothing, slot: 3, continuous: true)]"#,
    );
    assert_eq!(list_enemy_actions(level, 1), ["jab", "cut", "Nothing"]);
}

#[test]
fn a_counter_applies_to_its_slot_and_to_slots_without_an_action() {
    let rows = r#"(action: Guard(1), slot: 1), (action: Guard(3), slot: 3),
        (action: Skill("jab"), slot: 3, counter: true)"#;
    assert_forecast(rows, &["Guard(1), counter jab", "cut, counter jab", "Guard(3)"]);
}

#[test]
fn a_counter_does_not_trigger_another_counter() {
    let fields = "stats: (hp: 99), battle_ai: [(action: Attack, counter: true)]";
    let level = LevelFixture { player_fields: fields, enemy_fields: fields, ..DEFAULT_LEVEL };
    let expected = [("e", false), ("p", true), ("p", false), ("e", true)]
        .map(|(unit, is_counter)| json!({"unit": unit, "skill": "cut", "counter": is_counter}));
    assert_events(&select_events(&level.run_json_log(1), &["act"]), expected);
}

#[test]
fn a_counter_neither_benefits_from_a_charge_nor_consumes_it() {
    let enemy_fields = "stats: (atk: 2), battle_ai: [(action: Charge(100), slot: 1),
        (action: Attack, slot: 2), (action: Attack, counter: true)]";
    let log = LevelFixture { enemy_fields, ..DEFAULT_LEVEL }.run_json_log(2);
    let damages = collect_field(&log, json!({"event": "hit", "unit": "p"}), "damage");
    assert_eq!(damages.as_array().unwrap()[..2], [7, 9]);
}

#[test]
fn the_first_phase_whose_conditions_are_true_starts_at_slot_1() {
    let level = create_level(
        r#"battle_ai: [(action: Attack, slot: 1), (action: Nothing, slot: 3)], phases: [
            (name: "Last", when: [Turn(Is(4))], battle_ai: [(action: Escape)]),
            (name: "Rage", when: [Turn(AtLeast(2))],
                battle_ai: [(action: Skill("jab"), slot: 1), (action: Guard(9), slot: 2)]),
        ]"#,
    );
    let expected = ["cut", "phase Rage", "jab", "Guard(9)", "phase Last", "Escape"];
    assert_eq!(list_enemy_actions(level, 9), expected);
}

#[test]
fn the_fallback_action_applies_when_no_row_is_available() {
    let level = create_level(r#"otherwise: Nothing, battle_ai: [(action: Skill("smash"))]"#);
    assert_eq!(forecast_actions(level, 2), ["smash", "Nothing"]);
}

#[test]
fn a_learned_skill_is_selected_by_its_purpose() {
    for (purpose, expected) in [
        ("Strongest", ["smash", "fire"]),
        ("Cheapest", ["jab", "jab"]),
        ("Debuff", ["lull", "cut"]),
        ("Buff", ["rally", "cut"]),
        ("Healing", ["mend", "cut"]),
    ] {
        let enemy_fields = format!(
            r#"skills: ["fire", "smash", "jab", "lull", "rally", "mend"],
            battle_ai: [(action: Learned({purpose}))]"#
        );
        let palette = &format_palette("hp: 19");
        let level = LevelFixture { palette, ..create_level(&enemy_fields) };
        assert_eq!(forecast_actions(level, 2), expected, "{purpose}");
    }
}

#[test]
fn an_ally_aim_selects_the_lowest_hp_in_range() {
    let palette = r#"(id: "e", character: "e", at: [(1, 0)], hp: 9, ai: (template: "defense")),
        (id: "near", character: "e", at: [(2, 0)], hp: 12),
        (id: "far", character: "e", at: [(3, 0)], hp: 1)"#;
    for (aim, expected) in [
        ("Friend", json!({"unit": "e", "amount": 6, "hp": 15})),
        ("OtherFriend", json!({"unit": "near", "amount": 6, "hp": 18})),
    ] {
        let enemy_fields = &format!(r#"battle_ai: [(action: Skill("mend"), aim: {aim})]"#);
        let log = LevelFixture { enemy_fields, palette, ..DEFAULT_LEVEL }.run_json_log(1);
        assert_events(&select_events(&log, &["heal"]), [expected]);
    }
}

#[test]
fn a_cunning_unit_avoids_a_skill_that_would_be_reflected() {
    let party = r#"(id: "p", character: "p", at: [(0, 0)], states: ["mirror"])"#;
    for (personality, expected) in [("Plain", "fire"), ("Cunning", "cut")] {
        let enemy_fields =
            format!(r#"personality: {personality}, battle_ai: [(action: Skill("fire"))]"#);
        let level = LevelFixture { party, ..create_level(&enemy_fields) };
        assert_eq!(forecast_actions(level, 1), [expected]);
    }
}

#[test]
fn row_conditions_read_texts_levels_distance_and_range() {
    let all_true = r#"Text("mood", "grim"), Level(Foe, Is(1)), Distance(Is(1)), Range(Foe, Is(1))"#;
    let all_false =
        r#"Any([Text("mood", "glad"), Level(Me, Is(2)), Distance(Is(2)), Range(Me, Is(2))])"#;
    for (conditions, expected) in [(all_true, "jab"), (all_false, "cut")] {
        let enemy_fields = format!(r#"battle_ai: [(action: Skill("jab"), when: [{conditions}])]"#);
        let extra_fields = r#"texts: { "mood": "grim" }"#;
        let level = LevelFixture { extra_fields, ..create_level(&enemy_fields) };
        assert_eq!(forecast_actions(level, 1), [expected]);
    }
}

#[test]
fn a_unit_moves_to_where_a_distance_condition_is_true() {
    let level = LevelFixture {
        skills: r#""bow": (kind: Physical, range: (1, 3))"#,
        enemy_fields: r#"otherwise: Nothing,
            battle_ai: [(action: Skill("bow"), when: [Distance(Is(2))])]"#,
        palette: r#"(id: "e", character: "e", at: [(5, 0)], ai: (template: "assault"))"#,
        ..DEFAULT_LEVEL
    };
    assert_moves(level, 1, &[("e", [2, 0])]);
}
