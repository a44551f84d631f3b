//! One test for each level in `tests/cases`, which compares its JSON log with the model-labelled
//! log beside it.
//!
//! The directory is listed at compile time, so touch this file after adding a case.

use serde_json::Value;
use sortie::rules::Battle;
use sortie::simulation::BotPolicy;
use test_each_file::test_each_file;

use crate::support::{assert_events, load_level, play_to_json_log, select_events};

/// The events that an expected log lists. Other events, and fields that it omits, are ignored.
const COMPARED_EVENTS: [&str; 9] =
    ["phase", "decide", "duel", "act", "hit", "miss", "heal", "fall", "end"];

test_each_file! { for ["ron", "jsonl"] in "./tests/cases" => assert_expected_log }

/// Plays the level with an idle player, up to the last turn in `expected_text`.
fn assert_expected_log([level_text, expected_text]: [&str; 2]) {
    let expected: Vec<Value> =
        expected_text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let turn_count = expected.iter().filter_map(|entry| entry["turn"].as_u64()).max().unwrap();
    let mut battle = Battle::new(load_level(level_text), 1).with_turn_limit(turn_count as u32);
    let log = play_to_json_log(&mut battle, BotPolicy::Idle);
    assert_events(&select_events(&log, &COMPARED_EVENTS), expected);
}
