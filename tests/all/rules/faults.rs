//! One regression test for each level in `tests/faults`, run through the command line. The comment
//! in each level gives its model-labelled result.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use test_each_file::test_each_path;

use super::log_queries::collect_field;
use crate::cli::run_sortie;
use crate::support::{filter_events, get_repository_root, list_files};

const DIRECTORY: &str = "tests/faults";

test_each_path! { for ["ron"] in "./tests/faults" => assert_expected_output }

fn assert_expected_output([path]: [&Path; 1]) {
    let name = get_level_name(path);
    let Some((_, arguments, is_expected)) = CASES.iter().find(|(other, ..)| *other == name) else {
        panic!("`CASES` has no entry for {name}");
    };
    let working_directory = get_repository_root().join(DIRECTORY);
    let (_, stdout, _) = run_sortie(&working_directory, &format!("{arguments} {name}.ron --json"));
    let output = Output(stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect());
    assert!(is_expected(&output), "unexpected output for {name}:\n{stdout}");
}

#[test]
fn the_cases_and_the_level_files_have_the_same_names() {
    let paths = list_files(DIRECTORY, "ron");
    let file_names: BTreeSet<_> = paths.iter().map(|path| get_level_name(path)).collect();
    assert_eq!(BTreeSet::from(CASES.map(|(name, ..)| name)), file_names);
}

fn get_level_name(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// The JSON lines that a subcommand printed. A `pattern` matches the lines that have its fields.
struct Output(Vec<Value>);

impl Output {
    fn count(&self, pattern: Value) -> usize {
        filter_events(&self.0, pattern).len()
    }

    fn contains(&self, pattern: Value) -> bool {
        self.count(pattern) > 0
    }

    fn collect_field(&self, pattern: Value, field: &str) -> Value {
        collect_field(&self.0, pattern, field)
    }
}

/// The level's name, the subcommand with its options, and a predicate on the output.
type Case = (&'static str, &'static str, fn(&Output) -> bool);

#[rustfmt::skip]
const CASES: [Case; 30] = [
    ("area_spares_third_side", "run --player idle --turns 1", |output| {
        output.contains(json!({"event": "hit", "unit": "wolf"})) && !output.contains(json!({"event": "hit", "unit": "knight"}))
    }),
    ("army_freezes_behind_archer", "run --player idle --turns 30", |output| {
        output.contains(json!({"event": "duel", "attacker": "spear.1"}))
    }),
    ("boss_escapes_no_end", "run --player careless --turns 30", |output| {
        output.contains(json!({"result": "defeat", "reason": "without Cutpurse, the objective can no longer be met"}))
    }),
    ("bot_repeats_command", "run --player careless --turns 20", |output| {
        output.contains(json!({"event": "duel"})) && !output.contains(json!({"event": "script"}))
    }),
    ("class_change_overfills_pack", "run --player idle --turns 1", |output| {
        output.count(json!({"event": "part"})) == 5 && output.count(json!({"event": "loot", "stored": true})) == 3
    }),
    ("coward_walks_up", "run --player idle --turns 3", |output| {
        output.contains(json!({"event": "decide"})) && !output.contains(json!({"event": "move"}))
    }),
    ("difficulty_skips_boss", "run --player idle --turns 1 --difficulty hard", |output| {
        output.count(json!({"event": "hit"})) == 2 && !output.contains(json!({"event": "fall"}))
    }),
    ("experience_for_nothing", "run --player careless --turns 2", |output| {
        output.contains(json!({"event": "duel"})) && !output.contains(json!({"event": "experience"}))
    }),
    ("fog_caps_movement", "run --player careless --turns 1", |output| {
        output.contains(json!({"result": "victory"}))
    }),
    ("healers_follow_each_other", "run --player idle --turns 6", |output| {
        output.contains(json!({"event": "move", "unit": "healer.1"})) && output.contains(json!({"event": "move", "unit": "healer.2"}))
    }),
    ("leader_hunter_stalls", "run --player idle --turns 6", |output| {
        output.collect_field(json!({"event": "duel"}), "defender")[0] == "captain"
    }),
    ("misleading_hints", "check", |output| {
        output.collect_field(json!({}), "help") == json!(["did you mean `palette`?", "did you mean `agi`?", "did you mean `PhaseStart`?"])
    }),
    ("move_ignores_own_tile", "run --player idle --turns 1", |output| {
        output.contains(json!({"event": "script"})) && !output.contains(json!({"event": "warp"}))
    }),
    ("one_turn_snare_lasts_two", "run --player idle --turns 2", |output| {
        output.count(json!({"event": "move"})) == 1
    }),
    ("picks_unhurtable_target", "run --player idle --turns 1", |output| {
        output.collect_field(json!({"event": "duel"}), "defender") == json!(["mage"])
    }),
    ("promotion_lowers_stats", "run --player idle --turns 1", |output| {
        output.collect_field(json!({"event": "grow"}), "gains")[0].as_object().unwrap().values().all(|gain| gain.as_i64() > Some(0))
    }),
    ("recruit_deserts", "run --player idle --turns 1", |output| {
        output.contains(json!({"event": "duel", "defender": "thief"})) && !output.contains(json!({"event": "leave"}))
    }),
    ("reflected_kill_names_victim", "run --player idle --turns 1", |output| {
        output.contains(json!({"event": "say", "unit": "hero"})) && output.contains(json!({"event": "loot", "unit": "hero", "item": "key"}))
    }),
    ("ron_no_outer_brackets", "check", |output| {
        output.contains(json!({"message": "the file's fields must be within `(` and `)`"}))
    }),
    ("rout_before_reinforcements", "run --player careless --turns 9", |output| {
        output.contains(json!({"event": "appear"}))
    }),
    ("second_weapon_cannot_open", "run --player idle --turns 1", |output| {
        output.contains(json!({"event": "act", "unit": "scout", "skill": "stab"}))
    }),
    ("string_continuation", "run --player idle --turns 1", |output| {
        output.contains(json!({"text": "The gate is shut."}))
    }),
    ("summoned_into_lake", "run --player careless --turns 20", |output| {
        output.contains(json!({"event": "appear", "at": [4, 1]})) && output.contains(json!({"result": "victory"}))
    }),
    ("survived_then_lost", "run --player idle --turns 9", |output| {
        output.contains(json!({"result": "victory"})) && !output.contains(json!({"turn": 3}))
    }),
    ("unclosed_quote_far", "check", |output| {
        output.contains(json!({"line": 3, "column": 11}))
    }),
    ("unreachable_event_place", "check", |output| {
        output.count(json!({"message": "this event can never run: no unit has a path into `village`"})) == 2
    }),
    ("waits_in_embers", "run --player idle --turns 9", |output| {
        output.contains(json!({"event": "move", "unit": "second"})) && !output.contains(json!({"event": "terrain"}))
    }),
    ("walks_through_trigger", "run --player careless --turns 5", |output| {
        output.contains(json!({"event": "script"})) && output.contains(json!({"event": "move", "to": [4, 0]}))
    }),
    ("ward_cannot_be_renewed", "run --player idle --turns 2", |output| {
        output.collect_field(json!({"event": "hit", "unit": "knight"}), "damage") == json!([6, 6])
    }),
    ("wipeout_wins_after_summon", "run --player idle --turns 9", |output| {
        output.contains(json!({"result": "defeat"}))
    }),
];
