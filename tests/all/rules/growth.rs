//! Growth curves and random growth.

use sortie::rules::Command;
use sortie::rules::character::Difficulty;

use super::experience::{GRANTING_SKILLS, NO_ACTION_EXPERIENCE};
use super::fixtures::{
    CharacterFixture, TestSession, assert_character_diagnostic, create_fixture, get_stat,
};

const RANDOM_GROWTH: &str = "random_growth: true, growth: (hp: By(9, Average), atk: To(30))";

/// The `atk` of `p` at each of `levels`.
#[track_caller]
pub(super) fn sample_atk<const N: usize>(fixture: CharacterFixture, levels: [i32; N]) -> [i32; N] {
    levels.map(|level| {
        let player_entry = &format!("level: {level}");
        CharacterFixture { player_entry, ..fixture }.start_session().get_stat("p", "atk")
    })
}

#[test]
fn increase_curve_gains_only_the_integer_part() {
    let class_a = "stats: (atk: 10), growth: (atk: By(3, Accelerated))";
    let fixture = CharacterFixture { class_a, ..create_fixture() };
    // 3 × 1.02ⁿ first exceeds 4 at n = 15, which is the gain for level 16.
    assert_eq!(sample_atk(fixture, [1, 2, 3, 15, 16]), [10, 13, 16, 52, 56]);
}

#[test]
fn growth_type_multiplies_the_increase_at_each_level() {
    for (growth_type, expected_gains) in [
        ("Accelerated", [1020, 1040, 1061]),
        ("SlightlyAccelerated", [1010, 1020, 1030]),
        ("Average", [1000, 1000, 1000]),
        ("SlightlyDecelerated", [990, 980, 970]),
        ("Decelerated", [980, 960, 941]),
    ] {
        let class_a = &format!("growth: (atk: By(1000, {growth_type}))");
        let values = sample_atk(CharacterFixture { class_a, ..create_fixture() }, [2, 3, 4]);
        let gains = [values[0], values[1] - values[0], values[2] - values[1]];
        assert_eq!(gains, expected_gains, "{growth_type}");
    }
}

#[test]
fn early_and_late_curves_have_the_same_endpoints() {
    for (curve, expected) in [
        ("To", [10, 60, 110, 110]),
        ("EarlyTo", [10, 85, 110, 110]),
        ("LateTo", [10, 35, 110, 110]),
    ] {
        let class_a = &format!("stats: (atk: 10), growth: (atk: {curve}(110))");
        let fixture = CharacterFixture { class_a, rules: "final_level: 11", ..create_fixture() };
        assert_eq!(sample_atk(fixture, [1, 6, 11, 15]), expected, "{curve}");
    }
}

#[test]
fn table_curve_sets_the_value_at_each_level() {
    let class_a = "stats: (atk: 99), growth: (atk: Table([4, 9, 7]))";
    let fixture = CharacterFixture { class_a, ..create_fixture() };
    assert_eq!(sample_atk(fixture, [1, 2, 3, 9]), [4, 9, 7, 7]);
}

#[test]
fn random_growth_varies_around_the_curve() {
    let fixture =
        CharacterFixture { class_a: RANDOM_GROWTH, player_fields: "level: 20", ..create_fixture() };
    let values: Vec<_> =
        fixture.iter_battles(500).map(|battle| get_stat(&battle, "p", "atk")).collect();
    let mean = f64::from(values.iter().sum::<i32>()) / values.len() as f64;
    assert!((mean - 30.0).abs() < 0.49, "expected a mean of about 30, got {mean}");
    assert!(values.iter().any(|&atk| atk < 27));
    assert!(values.iter().any(|&atk| atk > 33));
}

#[test]
fn random_growth_depends_only_on_the_seed() {
    let fixture = CharacterFixture {
        class_a: RANDOM_GROWTH,
        player_fields: r#"skills: ["gain_experience"]"#,
        enemy_fields: r#"attack: "inaccurate""#,
        skills: &format!(r#"{GRANTING_SKILLS} "inaccurate": (kind: Physical, accuracy: 50)"#),
        rules: NO_ACTION_EXPERIENCE,
        ..create_fixture()
    };
    let gain_five_levels =
        |session: &mut TestSession| [(); 5].map(|()| session.use_skill_on_self("gain_experience"));
    let mut session = fixture.start_session();
    let mut reloaded = session.save_and_reload();
    let expected = gain_five_levels(&mut session);

    assert_eq!(gain_five_levels(&mut reloaded), expected);
    assert_eq!(
        session.save_and_reload().get_character("p").stats,
        session.get_character("p").stats
    );

    // The duel consumes rolls from the battle's RNG.
    session.rewind(0);
    session.run_attack();
    session.run_command(Command::EndPhase);
    assert_eq!(gain_five_levels(&mut session), expected);

    assert_ne!(gain_five_levels(&mut fixture.start_session_with(2, Difficulty::Normal)), expected);
}

#[test]
fn invalid_growth_and_level_costs_are_reported() {
    assert_character_diagnostic(
        "growth: (§atkk: To(3))",
        "unknown stat `atkk` (did you mean `atk`?)",
    );
    assert_character_diagnostic(
        "growth: (atk: Table(§[]))",
        "a table must have from 1 to 999 values",
    );
    assert_character_diagnostic("level_cost: Flat(§0)", "`Flat` must be from 1 to 9999999, not 0");
}
