//! Conditions, tested as the `when` of a movement rule. `random` covers ranges, targets and
//! actions.

use serde_json::json;
use sortie::content::{Source, load_level};
use sortie::rules::character::Difficulty;
use sortie::rules::{Battle, BattleConfig};

use crate::support::{DEFAULT_LEVEL, LevelFixture, filter_events};

/// The turns, out of three, in which a rule of `e` with `conditions` as its `when` succeeds.
#[track_caller]
fn list_true_turns(level: LevelFixture, conditions: &str) -> Vec<u32> {
    let rule = format!("(range: Map, target: Me, action: Approach, when: [{conditions}])");
    let palette = &format!(r#"(id: "e", character: "e", at: [(1, 0)], ai: (rules: [{rule}]))"#);
    let log = LevelFixture { palette, ..level }.run_json_log(3);
    let decisions = filter_events(&log, json!({"event": "decide", "unit": "e"}));
    (1..).zip(decisions).filter(|(_, entry)| entry["rule"] == 1).map(|(turn, _)| turn).collect()
}

#[test]
fn comparisons_match_their_operands_inclusively() {
    assert_eq!(list_true_turns(DEFAULT_LEVEL, "Turn(IsNot(2))"), [1, 3]);
    assert_eq!(list_true_turns(DEFAULT_LEVEL, "Turn(Between(2, 3))"), [2, 3]);
    assert_eq!(list_true_turns(DEFAULT_LEVEL, "Turn(MultipleOf(3))"), [3]);
    assert_eq!(list_true_turns(DEFAULT_LEVEL, "Turn(AtLeast(2)), Turn(AtMost(2))"), [2]);
}

#[test]
fn logical_operators_nest() {
    let condition = "Any([Turn(Is(1)), All([Not(Turn(Is(2)))])])";
    assert_eq!(list_true_turns(DEFAULT_LEVEL, condition), [1, 3]);
}

#[test]
fn a_percentage_is_not_rounded() {
    // After one turn on the terrain, `e` has 6 of its 9 HP.
    let level = LevelFixture { map: r#"".^""#, enemy_fields: "stats: (hp: 9)", ..DEFAULT_LEVEL };
    assert_eq!(list_true_turns(level, "Percent(Me, Hp, AtMost(66))"), [2, 3]);
    assert_eq!(list_true_turns(level, "Percent(Me, Hp, AtMost(67))"), [1, 2, 3]);
}

#[test]
fn conditions_read_stats_terrain_class_and_variables() {
    let level =
        LevelFixture { map: r#"".F""#, extra_fields: r#"vars: { "alarm": 4 }"#, ..DEFAULT_LEVEL };
    let all_true =
        r#"Stat(Me, Def, Is(2)), Terrain(Me, "forest"), Class(Me, "foot"), Var("alarm", Is(4))"#;
    let all_false = r#"Any([Terrain(Me, "plain"), Class(Me, "unarmed")])"#;
    assert_eq!(list_true_turns(level, all_true), [1, 2, 3]);
    assert!(list_true_turns(level, all_false).is_empty());
}

#[test]
fn a_latch_is_set_even_if_an_earlier_condition_is_false() {
    assert_eq!(list_true_turns(DEFAULT_LEVEL, "Turn(Is(3)), Latch(Turn(Is(1)))"), [3]);
}

#[test]
fn being_attacked_does_not_count_as_acting() {
    let party = r#"(id: "p", character: "p", at: [(0, 0)],
        ai: (rules: [(range: Reach, target: ClosestFoe, action: Attack, when: [Turn(Is(2))])]))"#;
    let level = LevelFixture { party, ..DEFAULT_LEVEL };
    assert_eq!(list_true_turns(level, "WasAttacked"), [2, 3]);
    assert!(list_true_turns(level, "HasActed").is_empty());
}

#[test]
fn a_unit_can_appear_on_one_difficulty() {
    let text = r#"(map: ["..."], party: [(id: "p", character: "captain", at: [(0, 0)])],
        palette: [(id: "e", character: "bandit", at: [(2, 0)], appears: [Difficulty(Hard)])])"#;
    let level = load_level(Source::new("a.ron", text.as_bytes())).level.unwrap();
    for (difficulty, expected) in [(Difficulty::Normal, false), (Difficulty::Hard, true)] {
        let battle = Battle::with_config(
            level.clone(),
            BattleConfig { difficulty, ..BattleConfig::default() },
        );
        assert_eq!(battle.units().rows()[1].is_active(), expected);
        assert!(!battle.has_pending_reinforcements());
    }
}
