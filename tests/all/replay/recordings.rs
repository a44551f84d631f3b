//! A recording yields the same battle after its rules change, and a damaged one is rejected.

use std::io::{Read, Write};

use data_encoding::BASE64;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use sortie::content::{self, Source};
use sortie::describe::log;
use sortie::replay::History;
use sortie::replay::recording::RecordingError;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, Pos};
use sortie::simulation::BotPolicy;
use sortie::storage::{ResumedBattle, SaveFile, SaveKind};

use super::PASSIVE_ENEMY_LEVEL;
use crate::rules::random::{get_seeds, scripted};
use crate::support::{DEFAULT_LEVEL, LevelFixture, format_state, play_to_json_log, serialize_save};

/// The index of the patch in a step, which is `[is_command, events, patch]`.
const PATCH_INDEX: usize = 2;

/// Plays a level with `policy` for at most `turn_limit` turns, and returns the text of its replay.
fn record_replay(level_text: &str, policy: BotPolicy, turn_limit: u32) -> String {
    let loaded = content::load_level(Source::new("test.ron", level_text.as_bytes()));
    let mut battle = Battle::new(loaded.level.unwrap(), 1).with_turn_limit(turn_limit);
    let mut history = History::new(loaded.bundle, None);
    history.record_bot_battle(policy, &mut battle, &mut |_| {});
    serialize_save(SaveKind::Replay, "a", &history, &battle)
}

/// Opens a replay without verifying its checksum, as if whoever edited it had computed a new one.
fn open_unchecked(text: &str) -> Result<ResumedBattle, String> {
    ron::from_str::<SaveFile>(text).unwrap().open()
}

/// Verifies the whole recording, and returns its JSON log.
fn verify_recording(resumed: &ResumedBattle) -> Result<Vec<String>, RecordingError> {
    let mut lines = Vec::new();
    resumed.history.verify(&resumed.battle, |battle, event| {
        // Formatting a decoded event as text must not panic either.
        log::format_text(battle, event);
        lines.push(log::format_json(battle, event));
    })?;
    Ok(lines)
}

/// Returns the replay `text` with `edit` applied to the decompressed steps of the block at `block_index`.
fn edit_block(text: &str, block_index: usize, edit: impl FnOnce(String) -> String) -> String {
    let following_text = text.split("steps: \"").nth(block_index + 1).unwrap();
    let (encoded_steps, _) = following_text.split_once('"').unwrap();
    let compressed_steps = BASE64.decode(encoded_steps.as_bytes()).unwrap();
    let mut steps = String::new();
    DeflateDecoder::new(&compressed_steps[..]).read_to_string(&mut steps).unwrap();
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(edit(steps).as_bytes()).unwrap();
    text.replacen(encoded_steps, &BASE64.encode(&encoder.finish().unwrap()), 1)
}

/// Opens a replay twice: as it was recorded, and with changes to its embedded level.
fn open_original_and_changed() -> [ResumedBattle; 2] {
    let palette = r#"(id: "e", character: "e", at: [(5, 0)], ai: (template: "assault"))"#;
    let text =
        record_replay(&LevelFixture { palette, ..DEFAULT_LEVEL }.to_ron(), BotPolicy::Careless, 9);
    // Different damage, stats, action counts and movement AI, and a new skill that shifts the indices.
    let changed_text = text
        .replace("power: 5", "power: 1")
        .replace("hp: 20", "hp: 7")
        .replace("base: 1", "base: 2")
        .replace("assault", "coward")
        .replace(r#"skills: { "cut""#, r#"skills: { "aaa": (kind: Heal, power: 1), "cut""#);
    [text, changed_text].map(|text| open_unchecked(&text).unwrap())
}

/// Lists the position, HP and maximum HP of each unit.
fn summarize_units(battle: &Battle) -> Vec<(Pos, i32, i32)> {
    battle.units().rows().iter().map(|unit| (unit.pos, unit.hp, unit.max_hp())).collect()
}

#[test]
fn changed_rules_give_the_same_log_and_final_state() {
    let [original, changed] = open_original_and_changed();
    assert_eq!(verify_recording(&changed), verify_recording(&original));
    assert_eq!(summarize_units(&changed.battle), summarize_units(&original.battle));
}

#[test]
fn changed_rules_give_the_same_state_after_each_rewind() {
    let [original, changed] = open_original_and_changed();
    for index in 0..original.history.rewind_points().len() {
        let [expected, actual] = [&original, &changed]
            .map(|resumed| resumed.history.clone().rewind(&resumed.battle, index).unwrap());
        assert_eq!(summarize_units(&actual), summarize_units(&expected));
    }
}

#[test]
fn play_continues_under_the_changed_rules() {
    let [original_log, changed_log] = open_original_and_changed().map(|mut resumed| {
        let mut battle = resumed.history.rewind(&resumed.battle, 0).unwrap();
        play_to_json_log(&mut battle, BotPolicy::Careless)
    });
    assert_ne!(changed_log, original_log);
}

/// Opens a replay of 300 turns twice: intact, and with invalid steps before its last checkpoint.
fn open_intact_and_damaged() -> [ResumedBattle; 2] {
    let text = record_replay(&PASSIVE_ENEMY_LEVEL.to_ron(), BotPolicy::Idle, 300);
    let blocks: Vec<_> = text.split("checkpoint: ").skip(1).collect();
    let last_checkpoint_index = blocks.iter().rposition(|block| block.starts_with("true")).unwrap();
    assert!(last_checkpoint_index > 4);
    let mut damaged_text = text.clone();
    for index in 0..last_checkpoint_index {
        damaged_text = edit_block(&damaged_text, index, |_| format!("x{index}"));
    }
    [text, damaged_text].map(|text| open_unchecked(&text).unwrap())
}

#[test]
fn opening_reads_no_step_before_the_last_checkpoint() {
    let [intact, damaged] = open_intact_and_damaged();
    assert_eq!(format_state(&damaged.battle), format_state(&intact.battle));
}

#[test]
fn a_rewind_into_a_damaged_block_fails_and_changes_nothing() {
    let [intact, mut damaged] = open_intact_and_damaged();
    assert!(damaged.history.rewind(&damaged.battle, 0).is_none());
    assert_eq!(damaged.history.rewind_points(), intact.history.rewind_points());
    assert_eq!(damaged.history.rewind(&damaged.battle, 299).unwrap().turn(), 300);
}

#[test]
fn verification_covers_state_that_no_event_shows() {
    const FLAGS_INDEX: usize = 7;
    const STORED_ITEMS_INDEX: usize = 2;
    let text = record_replay(&PASSIVE_ENEMY_LEVEL.to_ron(), BotPolicy::Idle, 100);
    // No step changes the stored items, so only the next checkpoint can reveal this.
    let damaged_text = edit_block(&text, 0, |steps| {
        let mut checkpoint: Value = serde_json::from_str(&steps).unwrap();
        checkpoint[PATCH_INDEX][FLAGS_INDEX][STORED_ITEMS_INDEX] = json!(["potion"]);
        checkpoint.to_string()
    });
    assert!(
        SaveFile::parse("a", damaged_text.as_bytes()).unwrap_err().contains("has been changed")
    );
    assert_eq!(
        verify_recording(&open_unchecked(&damaged_text).unwrap()),
        Err(RecordingError::Inconsistent)
    );
}

/// Replaces a random descendant of `value`, usually a leaf, with a plausible or an extreme value.
fn mutate_value(value: &mut Value, rng: &mut Pcg32) {
    const NUMBERS: [i32; 9] = [0, 1, 2, 3, 9, 99, -1, i32::MAX, i32::MIN];
    const STRINGS: [&str; 8] =
        ["enemy", "party", "done", "ready", "hidden", "player", "none", "obstacles"];
    match value {
        Value::Array(items) if !items.is_empty() && rng.random_bool(0.95) => {
            let index = rng.random_range(0..items.len());
            mutate_value(&mut items[index], rng);
        }
        Value::Number(_) => *value = json!(NUMBERS[rng.random_range(0..NUMBERS.len())]),
        Value::String(_) => *value = json!(STRINGS[rng.random_range(0..STRINGS.len())]),
        _ => {
            let replacements = [json!(null), json!([]), json!(1), json!([0, 1])];
            *value = replacements[rng.random_range(0..replacements.len())].clone();
        }
    }
}

/// Mutates the events or the patch of one random line of `steps_text`.
fn mutate_steps(steps_text: &str, rng: &mut Pcg32) -> String {
    let mut steps: Vec<Value> =
        steps_text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let step_index = rng.random_range(0..steps.len());
    // The first step may be a checkpoint, which has no events.
    let part_index = if step_index == 0 { PATCH_INDEX } else { rng.random_range(1..3) };
    mutate_value(&mut steps[step_index][part_index], rng);
    steps.iter().map(|step| format!("{step}\n")).collect()
}

#[test]
fn a_mutated_recording_is_rejected_or_plays_without_a_panic() {
    let mut accepted_count = 0;
    let mut rejected_count = 0;
    for seed in get_seeds(4) {
        let text = record_replay(&scripted::generate_level(seed), BotPolicy::Careless, 2);
        let rng = &mut Pcg32::seed_from_u64(seed);
        for _ in 0..25 {
            let block_index = rng.random_range(0..2);
            let mutated_text = edit_block(&text, block_index, |steps| mutate_steps(&steps, rng));
            let Ok(resumed) = open_unchecked(&mutated_text) else {
                rejected_count += 1;
                continue;
            };
            accepted_count += 1;
            let _ = verify_recording(&resumed);
            for index in [0, resumed.history.rewind_points().len() / 2] {
                if let Some(mut battle) = resumed.history.clone().rewind(&resumed.battle, index) {
                    BotPolicy::Careless.play_battle(
                        &mut battle,
                        &mut PathCache::default(),
                        &mut |_| {},
                    );
                }
            }
        }
    }
    assert!(accepted_count > 10 && rejected_count > 10, "{accepted_count}, {rejected_count}");
}

#[test]
fn an_invalid_command_is_not_recorded() {
    let loaded = content::load_level(Source::new("test.ron", DEFAULT_LEVEL.to_ron().as_bytes()));
    let mut history = History::new(loaded.bundle, None);
    let mut battle = DEFAULT_LEVEL.start_battle();
    assert!(history.apply_command(&mut battle, Command::DuelAction(None), &mut |_| {}).is_err());
    assert!(history.commands().is_empty());
}

#[test]
fn a_replay_does_not_embed_the_built_in_data() {
    let byte_count = record_replay(&DEFAULT_LEVEL.to_ron(), BotPolicy::Careless, 9).len();
    assert!(byte_count < 5_000, "{byte_count}");
}
