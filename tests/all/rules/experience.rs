//! Experience, level costs, level-ups and class changes.

use serde_json::json;
use sortie::rules::CommandError;
use sortie::rules::character::{CharacterChange, CharacterProgress, LevelProgress};

use super::fixtures::{CharacterFixture, TestSession, create_fixture};
use crate::support::{assert_events, find_skill, select_events};

/// The total experience needed to reach each level from 1, with the cubic cost at average speed.
const CUMULATIVE_EXPERIENCE: [i32; 99] = [
    0, 26, 84, 186, 350, 600, 966, 1_484, 2_196, 3_150, 4_400, 6_006, 8_034, 10_556, 13_650,
    17_400, 21_896, 27_234, 33_516, 40_850, 49_350, 59_136, 70_334, 83_076, 97_500, 113_750,
    131_976, 152_334, 174_986, 200_100, 227_850, 258_416, 291_984, 328_746, 368_900, 412_650,
    460_206, 511_784, 567_606, 627_900, 692_900, 762_846, 837_984, 918_566, 1_004_850, 1_097_100,
    1_195_586, 1_300_584, 1_412_376, 1_531_250, 1_651_250, 1_771_250, 1_891_250, 2_011_250,
    2_131_250, 2_251_250, 2_371_250, 2_491_250, 2_611_250, 2_731_250, 2_851_250, 2_971_250,
    3_091_250, 3_211_250, 3_331_250, 3_451_250, 3_571_250, 3_691_250, 3_811_250, 3_931_250,
    4_051_250, 4_171_250, 4_291_250, 4_411_250, 4_531_250, 4_651_250, 4_771_250, 4_891_250,
    5_011_250, 5_131_250, 5_251_250, 5_371_250, 5_491_250, 5_611_250, 5_731_250, 5_851_250,
    5_971_250, 6_091_250, 6_211_250, 6_331_250, 6_451_250, 6_571_250, 6_691_250, 6_811_250,
    6_931_250, 7_051_250, 7_171_250, 7_291_250, 7_411_250,
];
const LINEAR_GROWTH: &str = "growth: (atk: By(1, Average))";
const CUBIC_COST_RULES: &str = "level_cost: Cubic, max_level: 99";
pub(super) const NO_ACTION_EXPERIENCE: &str = r#"experience: (acting: "0")"#;
pub(super) const GRANTING_SKILLS: &str = r#"
    "gain_experience": (kind: Buff, grants: [Experience(100)]),
    "raise_cap": (kind: Buff, grants: [RaiseCap(1)]),
    "change_class": (kind: Buff, grants: [Class("b")]),
    "change_subclass": (kind: Buff, grants: [Subclass("b")]),"#;

/// The progress that `p` would have with `amount` more experience.
fn add_experience(session: &TestSession, amount: i32) -> CharacterProgress {
    let progress = &session.get_character("p").progress;
    progress.with_change(session.battle.data(), CharacterChange::Experience(amount))
}

#[test]
fn cubic_cost_matches_the_experience_table() {
    let fixture =
        CharacterFixture { class_a: LINEAR_GROWTH, rules: CUBIC_COST_RULES, ..create_fixture() };
    let session = fixture.start_session();
    assert_eq!(CUMULATIVE_EXPERIENCE[98], 7_411_250);
    assert_eq!(add_experience(&session, 0).own_level.level, 1);
    for (level, total) in (1..).zip(CUMULATIVE_EXPERIENCE).skip(1) {
        assert_eq!(add_experience(&session, total - 1).own_level.level, level - 1);
        assert_eq!(add_experience(&session, total).own_level, LevelProgress::from_level(level));
    }
}

#[test]
fn growth_speed_scales_the_level_cost() {
    for (speed, cost) in [
        ("Early", 117_600),
        ("SlightlyEarly", 118_800),
        ("Average", 120_000),
        ("SlightlyLate", 121_200),
        ("Late", 122_400),
    ] {
        let fixture = CharacterFixture {
            class_a: LINEAR_GROWTH,
            player_fields: &format!("level: 60, growth_speed: {speed}"),
            rules: CUBIC_COST_RULES,
            ..create_fixture()
        };
        let session = fixture.start_session();
        assert_eq!(add_experience(&session, cost - 1).own_level.level, 60, "{speed}");
        assert_eq!(add_experience(&session, cost).own_level.level, 61, "{speed}");
    }
}

#[test]
fn flat_table_and_default_level_costs_carry_over_excess_experience() {
    for (player_fields, amount, expected) in [
        ("level_cost: Flat(30)", 95, LevelProgress { level: 4, experience: 5 }),
        ("level_cost: Table([10, 20])", 55, LevelProgress { level: 4, experience: 5 }),
        ("", 250, LevelProgress { level: 3, experience: 50 }),
    ] {
        let fixture =
            CharacterFixture { class_a: LINEAR_GROWTH, player_fields, ..create_fixture() };
        let actual = add_experience(&fixture.start_session(), amount).own_level;
        assert_eq!(actual, expected, "{player_fields}");
    }
}

#[test]
fn character_class_and_subclass_have_separate_levels_and_caps() {
    let fixture = CharacterFixture {
        class_a: "growth: (atk: By(1, Average)), max_level: 3",
        class_b: "level_cost: Flat(250)",
        player_fields: r#"subclass: "b", max_level: 5"#,
        ..create_fixture()
    };
    let progress = add_experience(&fixture.start_session(), 950);
    assert_eq!(progress.own_level, LevelProgress::from_level(5));
    assert_eq!(progress.class.1.level, 3);
    assert_eq!(progress.subclass.unwrap().1.level, 4);
}

/// `p` has 10 of 20 HP, gains 4 maximum HP per level, and has a level cap of 2.
fn start_level_up_session() -> TestSession {
    let fixture = CharacterFixture {
        class_a: "growth: (hp: By(4, Average))",
        player_fields: r#"max_level: 2, skills: ["gain_experience", "raise_cap"]"#,
        player_entry: "hp: 10",
        skills: GRANTING_SKILLS,
        rules: NO_ACTION_EXPERIENCE,
        ..create_fixture()
    };
    fixture.start_session()
}

#[test]
fn level_up_adds_the_gain_in_maximum_hp_to_current_hp() {
    let mut session = start_level_up_session();
    assert_events(
        &session.use_skill_on_self("gain_experience"),
        [
            json!({"event": "act", "unit": "p", "skill": "gain_experience"}),
            json!({"event": "experience", "unit": "p", "amount": 100}),
            json!({"event": "grow", "unit": "p", "level": 2, "class": "a", "gains": {"hp": 4}, "learns": []}),
        ],
    );
    assert_eq!(session.get_hp("p"), 14);
}

#[test]
fn experience_has_no_effect_at_the_cap_until_it_is_raised() {
    let mut session = start_level_up_session();
    session.use_skill_on_self("gain_experience");
    assert_eq!(session.check_skill("gain_experience", "p"), Err(CommandError::NoEffect));

    session.use_skill_on_self("raise_cap");
    assert_events(
        &select_events(&session.use_skill_on_self("gain_experience"), &["grow"]),
        [json!({"unit": "p", "level": 3, "class": "a", "gains": {"hp": 4}, "learns": []})],
    );
}

/// `p` is at level 4 of class `a`, and can take `b` as its class or its subclass.
fn start_class_change_session() -> TestSession {
    let fixture = CharacterFixture {
        class_a: r#"growth: (atk: By(2, Average)), learns: [(level: 2, skill: "fire"), (level: 9, skill: "hex")]"#,
        class_b: r#"stats: (hp: 40, atk: 20), growth: (atk: By(5, Average)), learns: [(skill: "mend")]"#,
        player_fields: r#"level: 4, skills: ["change_class", "change_subclass"]"#,
        skills: GRANTING_SKILLS,
        rules: r#"experience: (acting: "0"), reflection: (subclass: 50)"#,
        ..create_fixture()
    };
    fixture.start_session()
}

#[test]
fn class_change_starts_at_class_level_1_and_keeps_learned_skills() {
    let mut session = start_class_change_session();
    assert_events(
        &select_events(&session.use_skill_on_self("change_class"), &["grow"]),
        [
            json!({"unit": "p", "level": 4, "class": "b", "gains": {"atk": 14, "hp": 20}, "learns": ["mend"]}),
        ],
    );
    let character = session.get_character("p");
    assert_eq!(character.progress.class.1.level, 1);
    assert!(character.knows_skill(find_skill(&session.battle, "fire")));
    assert!(!character.knows_skill(find_skill(&session.battle, "hex")));
}

#[test]
fn subclass_change_adds_its_skills_and_scaled_stats() {
    let log = start_class_change_session().use_skill_on_self("change_subclass");
    assert_events(
        &select_events(&log, &["grow"]),
        [
            json!({"unit": "p", "level": 4, "class": "a", "gains": {"atk": 10, "hp": 20}, "learns": ["mend"]}),
        ],
    );
}
