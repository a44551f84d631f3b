//! The growth curves `Through` and `Percent`.

use std::collections::BTreeSet;

use super::fixtures::{CharacterFixture, assert_character_diagnostic, create_fixture, get_stat};
use super::growth::sample_atk;

#[test]
fn the_coefficient_bends_the_curve_between_two_points() {
    for (coefficient, midpoint) in
        [(0, 90), (100, 50), (-100, 130), (50, 70), (200, 30), (-200, 150)]
    {
        let class_a = &format!(
            "stats: (atk: 2), growth: (atk: Through([(level: 5, value: 10),
                (level: 15, value: 170, coefficient: {coefficient}), (level: 17, value: 100)]))"
        );
        let fixture = CharacterFixture { class_a, ..create_fixture() };
        let values = sample_atk(fixture, [1, 3, 5, 10, 15, 16, 17, 20]);
        assert_eq!(values, [2, 6, 10, midpoint, 170, 135, 100, 100], "{coefficient}");
    }
}

#[test]
fn the_largest_curve_does_not_overflow() {
    let class_a = "growth: (hp: Through([(level: 1, value: 7), (level: 999, value: 999999, coefficient: -500)]))";
    for (player_entry, expected) in [("level: 1", 7), ("level: 998", 999_999)] {
        let fixture = CharacterFixture { class_a, player_entry, ..create_fixture() };
        assert_eq!(fixture.start_session().get_stat("p", "hp"), expected);
    }
}

#[test]
fn a_percentage_accumulates() {
    let class_a = "stats: (atk: 5), growth: (atk: Percent(40))";
    let fixture = CharacterFixture { class_a, ..create_fixture() };
    assert_eq!(sample_atk(fixture, [1, 2, 3, 6, 11]), [5, 5, 6, 7, 9]);
}

#[test]
fn with_random_growth_a_percentage_is_the_chance_of_a_point() {
    let class_a = "random_growth: true, growth: (atk: Percent(130))";
    let fixture = CharacterFixture { class_a, player_fields: "level: 2", ..create_fixture() };
    let gains: Vec<_> =
        fixture.iter_battles(500).map(|battle| get_stat(&battle, "p", "atk")).collect();
    assert_eq!(BTreeSet::from_iter(gains.clone()), [1, 2].into());
    let double_count = gains.iter().filter(|&&gain| gain == 2).count();
    assert!((120..180).contains(&double_count), "expected about 150, got {double_count}");
}

#[test]
fn invalid_curves_are_reported() {
    for (curve, message) in [
        ("Through(§[])", "`Through` needs at least one point"),
        (
            "Through([(level: 5, value: 1), (level: §5, value: 2)])",
            "`level` must be above the previous point's 5, not 5",
        ),
        (
            "Through([(level: 5, value: 1, coefficient: §501)])",
            "`coefficient` must be from -500 to 500, not 501",
        ),
        ("Percent(§-1)", "`Percent` must be from 0 to 9999, not -1"),
    ] {
        assert_character_diagnostic(&format!("growth: (atk: {curve})"), message);
    }
}
