//! Shared test helpers: a minimal level fixture, and assertions on event logs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use sortie::content::{self, LevelOrigin, Source};
use sortie::describe::log;
use sortie::replay::History;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Event, Level, SkillId, UnitId};
use sortie::simulation::BotPolicy;
use sortie::storage::{SaveFile, SaveKind};

pub fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The sorted paths of the files with `extension` in `directory`, which is relative to the
/// repository root. Panics if there are none.
pub fn list_files(directory: &str, extension: &str) -> Vec<PathBuf> {
    let entries = get_repository_root().join(directory).read_dir().unwrap();
    let mut files: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|actual| actual == extension))
        .collect();
    assert!(!files.is_empty(), "no .{extension} files in {directory}");
    files.sort();
    files
}

/// Loads the level `text`. Panics with its diagnostics if it has an error.
#[track_caller]
pub fn load_level(text: &str) -> Arc<Level> {
    let loaded = content::load_level(Source::new("test.ron", text.as_bytes()));
    loaded.level.unwrap_or_else(|| panic!("{}\n{text}", loaded.diagnostics.render(false)))
}

/// A level with the party unit `p` and the enemy `e`. Each field is a RON fragment. Override those
/// of [`DEFAULT_LEVEL`].
#[derive(Clone, Copy)]
pub struct LevelFixture<'a> {
    pub map: &'a str,
    pub party: &'a str,
    pub palette: &'a str,
    /// Additional fields of the character `p`.
    pub player_fields: &'a str,
    /// Additional fields of the character `e`.
    pub enemy_fields: &'a str,
    pub skills: &'a str,
    pub rules: &'a str,
    /// Additional top-level fields of the level.
    pub extra_fields: &'a str,
}

/// `p` and `e` are adjacent, with 20 HP and one duel action each. `e` uses the `assault` template.
/// The normal attack, `cut`, always hits for 5.
pub const DEFAULT_LEVEL: LevelFixture = LevelFixture {
    map: r#""......""#,
    party: r#"(id: "p", character: "p", at: [(0, 0)])"#,
    palette: r#"(id: "e", character: "e", at: [(1, 0)], ai: (template: "assault"))"#,
    player_fields: "",
    enemy_fields: "",
    skills: "",
    rules: "combat: Manual, actions: (base: 1, per_agility: 4, most: 3)",
    extra_fields: "",
};

impl LevelFixture<'_> {
    pub fn to_ron(self) -> String {
        let Self { map, party, palette, player_fields, enemy_fields, skills, rules, extra_fields } =
            self;
        format!(
            r#"(map: [{map}], party: [{party}], palette: [{palette}],
            rules: (hit_per_skill: 3, critical_per_skill: 2, {rules}),
            terrain: {{
                "forest": (symbol: 'F', cost: 2, bonus: (def: 2)), "hill": (symbol: 'n', bonus: (atk: 2)),
                "embers": (symbol: '^', per_turn: -3), "shrine": (symbol: '+', per_turn: 5),
            }},
            skills: {{ "cut": (kind: Physical, power: 5), "mend": (kind: Heal, power: 6, sp: 1), {skills} }},
            classes: {{
                "foot": (stats: (hp: 20, sp: 4, mov: 3), attack: "cut", damage_taken: {{ "fire": 150 }}),
                "unarmed": (stats: (hp: 20, sp: 4, mov: 3)),
            }},
            characters: {{
                "p": (class: "foot", {player_fields}), "e": (class: "foot", {enemy_fields}), "unarmed": (class: "unarmed"),
            }},
            {extra_fields})"#
        )
    }

    #[track_caller]
    pub fn create_battle(self, seed: u64) -> Battle {
        Battle::new(load_level(&self.to_ron()), seed)
    }

    /// Creates a battle with seed 1, and runs it to the player's first command.
    #[track_caller]
    pub fn start_battle(self) -> Battle {
        let mut battle = self.create_battle(1);
        battle.run_to_player_turn(&mut PathCache::default(), &mut |_| {});
        battle
    }

    /// The JSON log of `turn_count` turns with an idle player.
    #[track_caller]
    pub fn run_json_log(self, turn_count: u32) -> Vec<Value> {
        play_to_json_log(&mut self.create_battle(1).with_turn_limit(turn_count), BotPolicy::Idle)
    }
}

fn play_to_end(battle: &mut Battle, policy: BotPolicy) -> Vec<Event> {
    let mut events = Vec::new();
    policy.play_battle(battle, &mut PathCache::default(), &mut |event| events.push(event));
    events
}

/// Plays `battle` to its end, and returns its events.
pub fn collect_events(mut battle: Battle, policy: BotPolicy) -> Vec<Event> {
    play_to_end(&mut battle, policy)
}

/// Plays `battle` to its end, and returns its JSON log.
pub fn play_to_json_log(battle: &mut Battle, policy: BotPolicy) -> Vec<Value> {
    let events = play_to_end(battle, policy);
    to_json_log(battle, &events)
}

/// One JSON object for each of `events`, as `run --json` prints them.
pub fn to_json_log(battle: &Battle, events: &[Event]) -> Vec<Value> {
    events
        .iter()
        .map(|&event| serde_json::from_str(&log::format_json(battle, event)).unwrap())
        .collect()
}

/// The entries of `json_log` whose `event` field is one of `names`, in order.
pub fn select_events(json_log: &[Value], names: &[&str]) -> Vec<Value> {
    let is_selected = |entry: &&Value| names.iter().any(|name| entry["event"] == *name);
    json_log.iter().filter(is_selected).cloned().collect()
}

/// The entries of `json_log` that [have the fields](has_fields) of `pattern`, in order.
pub fn filter_events(json_log: &[Value], pattern: Value) -> Vec<Value> {
    json_log.iter().filter(|entry| has_fields(entry, &pattern)).cloned().collect()
}

/// The id of each skill that `unit_id` uses in `json_log`, including normal attacks, in order.
pub fn list_used_skills<'a>(json_log: &'a [Value], unit_id: &str) -> Vec<&'a str> {
    let actions =
        json_log.iter().filter(|entry| entry["event"] == "act" && entry["unit"] == unit_id);
    actions.filter_map(|entry| entry["skill"].as_str()).collect()
}

/// The expected entry for a non-critical hit that leaves `unit_id` with `hp`.
pub fn expect_hit(unit_id: &str, damage: i32, hp: i32) -> Value {
    json!({"event": "hit", "unit": unit_id, "damage": damage, "critical": false, "hp": hp})
}

/// Whether `actual` has every top-level field of the object `expected`, with an equal value.
pub fn has_fields(actual: &Value, expected: &Value) -> bool {
    let fields = expected.as_object().expect("`expected` must be a JSON object");
    fields.iter().all(|(key, value)| actual.get(key) == Some(value))
}

/// Asserts that `actual` has one entry for each of `expected`, in order, that [has its
/// fields](has_fields).
#[track_caller]
pub fn assert_events(actual: &[Value], expected: impl IntoIterator<Item = Value>) {
    let expected = Vec::from_iter(expected);
    let format_log = || actual.iter().map(|entry| format!("\n{entry}")).collect::<String>();
    for (index, (entry, fields)) in actual.iter().zip(&expected).enumerate() {
        let is_match = has_fields(entry, fields);
        assert!(is_match, "event {index}: expected {fields}, got {entry}, in:{}", format_log());
    }
    assert_eq!(actual.len(), expected.len(), "wrong event count in:{}", format_log());
}

/// Serializes `battle` for comparison, without its level and the payloads of past events.
pub fn format_state(battle: &Battle) -> String {
    let text = ron::to_string(battle).unwrap();
    let level = ron::to_string(battle.level()).unwrap();
    let (before_payloads, rest) = text.rsplit_once(",payloads:").unwrap();
    before_payloads.replacen(&level, "", 1) + &rest[rest.rfind(",script_queue:").unwrap()..]
}

/// The contents of the file from [`create_save`].
pub fn serialize_save(kind: SaveKind, name: &str, history: &History, battle: &Battle) -> String {
    create_save(kind, name, history, battle).serialize(name).unwrap().0
}

/// A save that embeds the level files of `history`.
pub fn create_save(kind: SaveKind, name: &str, history: &History, battle: &Battle) -> SaveFile {
    let origin = LevelOrigin::Bundle(history.bundle.clone());
    SaveFile::create(kind, name, &origin, history, battle).unwrap().0
}

/// The unit that files and logs call `id`, such as `scout.2`.
#[track_caller]
pub fn find_unit(battle: &Battle, id: &str) -> UnitId {
    let mut units = battle.units().iter().map(|(unit, _)| unit);
    units.find(|&unit| battle.format_unit_id(unit) == id).expect("no unit has this `id`")
}

#[track_caller]
pub fn find_skill(battle: &Battle, id: &str) -> SkillId {
    battle.data().skills.find(|skill| skill.label.id == id).expect("no skill has this `id`")
}
