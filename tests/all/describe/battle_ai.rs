//! A row's description takes account of whether the unit can use it.

use super::list_row_texts;
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// `e` prefers `action` to its normal attack.
fn list_texts(action: &str, entry_fields: &str) -> Vec<String> {
    let level = LevelFixture {
        palette: &format!(r#"(id: "e", character: "e", at: [(1, 0)], {entry_fields})"#),
        enemy_fields: &format!("battle_ai: [(action: {action}, priority: 2), (action: Attack)]"),
        skills: r#""bolt": (kind: Magic, power: 9, sp: 3, range: (2, 3))"#,
        ..DEFAULT_LEVEL
    };
    list_row_texts(&level.start_battle())
}

#[test]
fn a_first_choice_states_its_range() {
    let expected = ["Bolt / its first choice at range 2 to 3", "Cut / otherwise"];
    assert_eq!(list_texts(r#"Skill("bolt")"#, ""), expected);
}

#[test]
fn an_unusable_row_is_not_the_first_choice() {
    for (action, entry_fields, reason) in [
        (r#"Skill("bolt")"#, "sp: 2", "not enough SP"),
        (r#"Skill("bolt")"#, r#"states: ["silence"]"#, "a state prevents it"),
        (r#"Item("potion")"#, "", "none left"),
        ("Escape", r#"states: ["snare"]"#, "a state prevents it"),
        ("Learned(Healing)", "", "it knows no such skill"),
    ] {
        let texts = list_texts(action, entry_fields);
        assert!(texts[0].ends_with(&format!(" / can't be used now: {reason}")), "{texts:?}");
        assert_eq!(texts[1], "Cut");
    }
}
