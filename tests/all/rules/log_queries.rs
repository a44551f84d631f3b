//! Queries on a JSON log. A `pattern` is a JSON object, and matches the entries that have its
//! fields.

use serde_json::{Value, json};

use crate::support::{LevelFixture, assert_events, filter_events};

/// The value of `field` in each entry of `log` that matches `pattern`, as a JSON array.
pub fn collect_field(log: &[Value], pattern: Value, field: &str) -> Value {
    filter_events(log, pattern).iter().map(|entry| entry[field].clone()).collect()
}

/// Asserts that the moves in `turn_count` turns of `level` are `expected`, each given as the unit's
/// id and its destination.
#[track_caller]
pub fn assert_moves(level: LevelFixture, turn_count: u32, expected: &[(&str, [i32; 2])]) {
    let moves = filter_events(&level.run_json_log(turn_count), json!({"event": "move"}));
    assert_events(&moves, expected.iter().map(|(unit, to)| json!({"unit": unit, "to": to})));
}
