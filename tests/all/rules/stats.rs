//! How a stat is computed from its sources, and custom stats.

use serde_json::json;
use sortie::rules::character::{Difficulty, StatContribution};
use sortie::rules::{Command, CommandError, Pos, StatId};

use super::fixtures::{
    CharacterFixture, TestSession, assert_character_diagnostic, assert_diagnostic, create_fixture,
};
use crate::support::{assert_events, expect_hit, filter_events, find_unit};

const CUSTOM_STATS: &str =
    r#"stats: { "luck": (), "rage": (consumable: true, starts_empty: true, per_turn: 2) }"#;

#[test]
fn class_stats_are_combined_according_to_the_character_fields() {
    let fixture = CharacterFixture {
        class_a: "stats: (atk: 20, def: 20, mag: 20), growth: (atk: By(10, Average), def: By(10, Average))",
        class_b: "stats: (atk: 40, def: 40, mag: 40, mov: 9), growth: (atk: By(20, Average))",
        player_fields: r#"subclass: "b", level: 2, class_level: 3, subclass_level: 4,
            stats: (atk: 5, def: 5), growth: (atk: By(1, Average))"#,
        rules: "reflection: (class: 50, subclass: 25)",
        ..create_fixture()
    };
    let session = fixture.start_session();
    // With its own growth, both classes are added at their rates.
    assert_eq!(session.get_stat("p", "atk"), 6 + 40 / 2 + 100 / 4);
    // Its own value with no growth replaces those of the classes.
    assert_eq!(session.get_stat("p", "def"), 5);
    // With neither, the class counts in full.
    assert_eq!(session.get_stat("p", "mag"), 20 + 40 / 4);
    // A subclass never changes `mov`.
    assert_eq!(session.get_stat("p", "mov"), 3);
}

#[test]
fn enemy_percent_and_difficulty_scale_only_the_class_stats_of_enemies() {
    let fixture = CharacterFixture {
        class_a: "stats: (atk: 80, def: 100), growth: (atk: By(20, Average))",
        player_fields: "level: 2",
        enemy_fields: "level: 2, stats: (def: 7)",
        rules: "enemy_percent: (atk: 80, def: 80), difficulty: (easy: (atk: 50), hard: (atk: 150, def: 150))",
        ..create_fixture()
    };
    for (difficulty, expected_atk) in
        [(Difficulty::Easy, 40), (Difficulty::Normal, 80), (Difficulty::Hard, 120)]
    {
        let session = fixture.start_session_with(1, difficulty).save_and_reload();
        let enemy_stats = ["atk", "def", "mov"].map(|stat| session.get_stat("e", stat));
        assert_eq!(enemy_stats, [expected_atk, 7, 3], "{difficulty:?}");
        assert_eq!(session.get_hp("e"), session.get_stat("e", "hp"), "{difficulty:?}");
        assert_eq!(session.get_stat("p", "atk"), 100, "{difficulty:?}");
    }
}

#[test]
fn scaling_leaves_an_enemy_at_least_1_hp() {
    let fixture = CharacterFixture { rules: "enemy_percent: (hp: 1)", ..create_fixture() };
    assert_eq!(fixture.start_session_with(1, Difficulty::Easy).get_hp("e"), 1);
}

#[test]
fn custom_stat_is_usable_in_costs_and_formulas() {
    let fixture = CharacterFixture {
        player_fields: r#"stats: (luck: 3, rage: 5), skills: ["burst"]"#,
        skills: r#""burst": (kind: Physical, costs: (rage: 3, hp: 2), formula: "me.luck + me.rage + me.max_rage")"#,
        extra_fields: CUSTOM_STATS,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    let attack = session.create_skill_attack_command("burst");
    assert_eq!(session.battle.check_command(attack), Err(CommandError::InsufficientPool));

    assert_events(
        &filter_events(&session.run_command(Command::EndPhase), json!({"stat": "rage"})),
        [json!({"event": "pool", "unit": "p", "change": 2, "left": 4})],
    );
    assert_events(
        &session.run_command(attack)[2..5],
        [
            expect_hit("e", 12, 8),
            json!({"event": "pool", "unit": "p", "stat": "rage", "change": -3, "left": 1}),
            json!({"event": "pool", "unit": "p", "stat": "hp", "change": -2, "left": 18}),
        ],
    );
}

#[test]
fn custom_stat_is_usable_in_conditions() {
    for (condition, expected) in [
        ("Stat(Me, Luck, Is(3))", true),
        ("Stat(Foe, Luck, Is(3))", false),
        ("Percent(Foe, Rage, Is(50))", true),
        ("Stat(Me, Rage, AtLeast(1))", false),
    ] {
        let fixture = CharacterFixture {
            player_fields: "stats: (rage: 4)",
            enemy_fields: &format!(
                "stats: (luck: 3, rage: 4), battle_ai: [(action: Nothing, when: [{condition}])]"
            ),
            extra_fields: CUSTOM_STATS,
            ..create_fixture()
        };
        let log = fixture.start_session().run_attack();
        let is_row_selected =
            !filter_events(&log, json!({"unit": "e", "action": "nothing"})).is_empty();
        assert_eq!(is_row_selected, expected, "{condition}");
    }
}

/// Between them, `p` and `e` have every kind of stat contribution.
fn start_contribution_session() -> TestSession {
    let fixture = CharacterFixture {
        class_a: "stats: (atk: 7, def: 5), growth: (hp: To(77), atk: EarlyTo(31)), random_growth: true",
        class_b: "stats: (atk: 13, def: 9)",
        player_fields: r#"level: 7, subclass: "b", stats: (atk: 3), growth: (atk: By(1, Average)),
            items: ["whetstone", "curse"], equipment: { "hand": "steel_sword", "body": "mail" }"#,
        enemy_fields: r#"level: 5, subclass: "b""#,
        player_entry: r#"states: ["up"]"#,
        items: r#""curse": (tags: ["charm"], bonus: (hp: -999))"#,
        rules: "enemy_percent: (atk: 90)",
        extra_fields: r#"states: { "up": (bonus: (atk: 3), percent: (atk: 50, def: -50)) }"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session_with(1, Difficulty::Hard);
    let hill = Pos::new(0, 1);
    session.run_command(Command::Move { unit: find_unit(&session.battle, "p"), to: hill });
    session.equip_item("charm", "curse");
    session.use_skill_on_self("item.whetstone");
    session
}

#[test]
fn stat_contributions_sum_to_the_stat() {
    let battle = start_contribution_session().battle;
    for unit_id in ["p", "e"] {
        let combatant = battle.get_combatant(find_unit(&battle, unit_id));
        for stat in &battle.data().stats {
            let contributions = combatant.list_stat_contributions(stat.id);
            let sum: i32 = contributions.iter().map(|(_, amount)| amount).sum();
            assert_eq!(sum, combatant.get_stat(stat.id), "{} of {unit_id}", stat.label.id);
        }
    }
}

#[test]
fn stat_contributions_list_each_source_in_order() {
    use StatContribution as Source;

    let battle = start_contribution_session().battle;
    let list_atk_sources = |unit_id| -> Vec<Source> {
        let combatant = battle.get_combatant(find_unit(&battle, unit_id));
        combatant
            .list_stat_contributions(StatId::ATK)
            .into_iter()
            .map(|(source, _)| source)
            .collect()
    };
    std::assert_matches!(
        list_atk_sources("p")[..],
        [
            Source::Class(_),
            Source::ClassLevels,
            Source::Subclass(_),
            Source::Own,
            Source::OwnLevels,
            Source::Boosts,
            Source::Item(_),
            Source::Terrain,
            Source::Status(_),
        ]
    );
    std::assert_matches!(
        list_atk_sources("e")[..],
        [
            Source::Class(_),
            Source::ClassLevels,
            Source::Subclass(_),
            Source::Enemy,
            Source::Difficulty
        ]
    );
}

#[test]
fn invalid_pool_settings_are_reported() {
    assert_diagnostic(
        r#"stats: { §"atk": (consumable: true) }"#,
        "`consumable` can't be changed for a built-in stat",
    );
    assert_diagnostic(r#"stats: { §"hp": (starts_empty: true) }"#, "HP can't start empty");
    assert_diagnostic(
        r#"stats: { §"luck": (per_turn: 1) }"#,
        "only a `consumable` stat has `per_turn` or `starts_empty`",
    );
}

#[test]
fn invalid_stat_ids_are_reported() {
    for id in ["Luck", "level", "max_luck"] {
        assert_diagnostic(
            &format!(r#"stats: {{ §"{id}": () }}"#),
            "a stat's id must be a lowercase word such as `luck`, and not `level`, `number` or `max_...`",
        );
    }
}

#[test]
fn stat_count_is_limited() {
    let stats: String = (11..32).map(|index| format!(r#""s{index}": (), "#)).collect();
    assert_diagnostic(
        &format!(r#"stats: {{ {stats} §"z": () }}"#),
        "there may be at most 32 stats, counting the built-in ones",
    );
}

#[test]
fn stat_of_the_wrong_kind_for_a_field_is_reported() {
    assert_diagnostic(
        "rules: (enemy_percent: (§mov: 50))",
        "this field can't modify the stat `mov`",
    );
    assert_diagnostic(
        "rules: (difficulty: (hard: (§mov: 150)))",
        "this field can't modify the stat `mov`",
    );
    assert_diagnostic(
        r#"skills: { "x": (kind: Magic, costs: (§atk: 1)) }"#,
        "this field can't modify the stat `atk`",
    );
    assert_diagnostic(
        r#"skills: { "x": (kind: Buff, restores: (§hp: 1)) }"#,
        "this field can't modify the stat `hp`",
    );
    assert_character_diagnostic(
        "battle_ai: [(action: Attack, when: [Percent(Me, §Atk, Is(1))])]",
        "only a consumable stat, such as `Hp` or `Sp`, has a percentage",
    );
}
