//! A fixture for tests of characters, growth and items, and a session that plays it.

use serde_json::Value;
use sortie::content::{self, LocatedDiagnostic, Source};
use sortie::replay::History;
use sortie::rules::character::{Character, Difficulty};
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, BattleConfig, Command, CommandError, Event, SkillSelection};
use sortie::storage::{SaveFile, SaveKind};

use crate::content::diagnostics::assert_diagnostic_with_fields;
use crate::support::{find_skill, find_unit, serialize_save, to_json_log};

/// A level with the party unit `p` next to the enemy `e`, which acts only when it is attacked.
///
/// Both have class `a`: 20 HP, one duel action, and the normal attack `blow`, which always hits for
/// 5. Class `b` is empty. Each field is a RON fragment that is appended to one part of the level.
#[derive(Clone, Copy, Default)]
pub struct CharacterFixture<'a> {
    pub class_a: &'a str,
    pub class_b: &'a str,
    /// Fields of the character `p`.
    pub player_fields: &'a str,
    /// Fields of the character `e`.
    pub enemy_fields: &'a str,
    /// Fields of the party entry `p`.
    pub player_entry: &'a str,
    /// Fields of the palette entry `e`.
    pub enemy_entry: &'a str,
    pub party: &'a str,
    pub palette: &'a str,
    pub skills: &'a str,
    pub items: &'a str,
    pub rules: &'a str,
    /// Top-level fields of the level.
    pub extra_fields: &'a str,
}

pub fn create_fixture<'a>() -> CharacterFixture<'a> {
    CharacterFixture::default()
}

impl CharacterFixture<'_> {
    pub fn to_ron(self) -> String {
        let Self {
            class_a,
            class_b,
            player_fields,
            enemy_fields,
            player_entry,
            enemy_entry,
            party,
            palette,
            skills,
            items,
            rules,
            extra_fields,
        } = self;
        format!(
            r#"(map: ["......", "n....."], rules: (actions: (base: 1, most: 1), {rules}),
            party: [(id: "p", character: "p", at: [(0, 0)], {player_entry}), {party}],
            palette: [(id: "e", character: "e", at: [(1, 0)], {enemy_entry}), {palette}],
            skills: {{ "blow": (kind: Physical, power: 5, accuracy: 1000), {skills} }}, items: {{ {items} }},
            classes: {{
                "base": (stats: (hp: 20, sp: 4, mov: 3), attack: "blow"),
                "a": (extends: "base", {class_a}), "b": ({class_b}),
            }},
            characters: {{ "p": (class: "a", {player_fields}), "e": (class: "a", {enemy_fields}) }},
            {extra_fields})"#
        )
    }

    /// Starts a session with seed 1 on normal difficulty.
    #[track_caller]
    pub fn start_session(self) -> TestSession {
        self.start_session_with(1, Difficulty::Normal)
    }

    #[track_caller]
    pub fn start_session_with(self, seed: u64, difficulty: Difficulty) -> TestSession {
        let config = BattleConfig { seed, difficulty, ..BattleConfig::default() };
        TestSession::from_ron(&self.to_ron(), config)
    }

    /// A new battle for each seed in `0..seed_count`.
    pub fn iter_battles(self, seed_count: u64) -> impl Iterator<Item = Battle> {
        let level = self.start_session().battle.level().clone();
        (0..seed_count).map(move |seed| Battle::new(level.clone(), seed))
    }
}

/// A battle and its history. The `create_*_command` methods build commands for the unit `p`.
#[derive(Clone)]
pub struct TestSession {
    pub battle: Battle,
    pub history: History,
}

impl TestSession {
    /// Loads `text`, which must have no diagnostics, and runs to the player's first choice.
    #[track_caller]
    pub fn from_ron(text: &str, config: BattleConfig) -> Self {
        let loaded = content::load_level(Source::new("test.ron", text.as_bytes()));
        assert_eq!(loaded.diagnostics.render(false), "");
        let mut battle = Battle::with_config(loaded.level.unwrap(), config);
        battle.run_to_choice(&mut PathCache::default(), &mut |_| {});
        Self { battle, history: History::new(loaded.bundle, None) }
    }

    /// Applies `command`, and runs to the player's next choice, which may be in a duel.
    #[track_caller]
    pub fn apply_command(&mut self, command: Command) -> Vec<Event> {
        let mut events = Vec::new();
        let emit = &mut |event| events.push(event);
        self.history.apply_command(&mut self.battle, command, emit).unwrap();
        self.history.run_to_choice(&mut self.battle, &mut PathCache::default(), emit);
        events
    }

    /// Applies `command`, and finishes any duel with default actions.
    #[track_caller]
    fn collect_events(&mut self, command: Command) -> Vec<Event> {
        let mut events = self.apply_command(command);
        while self.battle.get_choosing_unit().is_some() {
            events.extend(self.apply_command(Command::DuelAction(None)));
        }
        events
    }

    /// Applies `command`, finishes any duel with default actions, and returns the JSON log.
    #[track_caller]
    pub fn run_command(&mut self, command: Command) -> Vec<Value> {
        let events = self.collect_events(command);
        to_json_log(&self.battle, &events)
    }

    /// Runs a duel of `p` against `e`, and returns the JSON log.
    #[track_caller]
    pub fn run_attack(&mut self) -> Vec<Value> {
        self.run_command(self.create_attack_command("e"))
    }

    /// Makes `p` use the skill `skill_id` on itself, then ends the phase. Returns the JSON log of
    /// the skill.
    #[track_caller]
    pub fn use_skill_on_self(&mut self, skill_id: &str) -> Vec<Value> {
        let log = self.run_command(self.create_skill_command(skill_id, "p"));
        self.run_command(Command::EndPhase);
        log
    }

    /// Equips `item_id` in `slot_id`, and returns the JSON log. An empty `item_id` empties the
    /// slot.
    #[track_caller]
    pub fn equip_item(&mut self, slot_id: &str, item_id: &str) -> Vec<Value> {
        self.run_command(self.create_equip_command(slot_id, item_id))
    }

    /// Validates [`TestSession::equip_item`] without applying it.
    pub fn check_equip(&self, slot_id: &str, item_id: &str) -> Result<(), CommandError> {
        self.battle.check_command(self.create_equip_command(slot_id, item_id))
    }

    /// Validates [`TestSession::create_skill_command`] without applying it.
    pub fn check_skill(&self, skill_id: &str, target_id: &str) -> Result<(), CommandError> {
        self.battle.check_command(self.create_skill_command(skill_id, target_id))
    }

    pub fn create_attack_command(&self, target_id: &str) -> Command {
        let unit = find_unit(&self.battle, "p");
        Command::Attack { unit, target: find_unit(&self.battle, target_id), selection: None }
    }

    /// An attack on `e` with the skill `skill_id`.
    pub fn create_skill_attack_command(&self, skill_id: &str) -> Command {
        Command::Attack {
            unit: find_unit(&self.battle, "p"),
            target: find_unit(&self.battle, "e"),
            selection: Some(SkillSelection::Skill(find_skill(&self.battle, skill_id))),
        }
    }

    /// A heal or a buff on the map.
    pub fn create_skill_command(&self, skill_id: &str, target_id: &str) -> Command {
        Command::UseSkill {
            unit: find_unit(&self.battle, "p"),
            target: find_unit(&self.battle, target_id),
            skill: find_skill(&self.battle, skill_id),
        }
    }

    /// The option for the skill `skill_id` in the current duel menu.
    pub fn create_duel_command(&self, skill_id: &str) -> Command {
        let skill = find_skill(&self.battle, skill_id);
        let options = self.battle.list_duel_options();
        let option = options.iter().find(|option| option.command.skill == Some(skill)).unwrap();
        Command::DuelAction(Some(option.command))
    }

    fn create_equip_command(&self, slot_id: &str, item_id: &str) -> Command {
        let data = self.battle.data();
        let find_item = || data.items.find(|item| item.label.id == item_id).unwrap();
        Command::Equip {
            unit: find_unit(&self.battle, "p"),
            slot: data.slots.find(|slot| slot.label.id == slot_id).unwrap(),
            item: (!item_id.is_empty()).then(find_item),
        }
    }

    pub fn get_character(&self, unit_id: &str) -> &Character {
        self.battle.get_character(find_unit(&self.battle, unit_id))
    }

    pub fn get_stat(&self, unit_id: &str, stat_id: &str) -> i32 {
        get_stat(&self.battle, unit_id, stat_id)
    }

    /// The current HP. `get_stat` returns the maximum.
    pub fn get_hp(&self, unit_id: &str) -> i32 {
        self.battle.get_unit(find_unit(&self.battle, unit_id)).hp
    }

    /// The ids of the items in the inventory of `unit_id`.
    pub fn list_inventory(&self, unit_id: &str) -> Vec<&str> {
        let inventory = self.get_character(unit_id).progress.inventory.iter();
        inventory.map(|&item| self.battle.data().items[item].label.id.as_str()).collect()
    }

    pub fn serialize_save(&self) -> String {
        serialize_save(SaveKind::Save, "a", &self.history, &self.battle)
    }

    /// The session after a round trip through a save file.
    pub fn save_and_reload(&self) -> Self {
        let save = SaveFile::parse("a", self.serialize_save().as_bytes()).unwrap();
        let resumed = save.open().unwrap();
        Self { battle: resumed.battle, history: resumed.history }
    }

    /// Restores the battle to the rewind point at `index`.
    pub fn rewind(&mut self, index: usize) {
        self.battle = self.history.rewind(&self.battle, index).unwrap();
    }
}

/// The stat `stat_id` of `unit_id`, with all modifiers.
pub fn get_stat(battle: &Battle, unit_id: &str, stat_id: &str) -> i32 {
    let stat = battle.data().stats.iter().find(|stat| stat.label.id == stat_id).unwrap();
    battle.get_combatant(find_unit(battle, unit_id)).get_stat(stat.id)
}

/// Asserts that adding `fields` to a valid level gives one diagnostic, with `expected_message`, at
/// the position that `§` marks.
#[track_caller]
pub fn assert_diagnostic(fields: &str, expected_message: &str) {
    let column = fields.find('§').unwrap() + 1;
    assert_diagnostic_with_fields(
        &fields.replace('§', ""),
        &format!("2:{column} {expected_message}"),
    );
}

/// Like [`assert_diagnostic`], for `fields` of a character.
#[track_caller]
pub fn assert_character_diagnostic(fields: &str, expected_message: &str) {
    let level_fields = format!(r#"characters: {{ "x": (class: "soldier", {fields}) }}"#);
    assert_diagnostic(&level_fields, expected_message);
}

/// Formats each diagnostic of the level `text` as `SEVERITY at TOKEN: MESSAGE`, where `TOKEN` is
/// the source from its position to the next comma or closing parenthesis.
pub fn list_diagnostics(text: &str) -> Vec<String> {
    let diagnostics = content::load_level(Source::new("test.ron", text.as_bytes())).diagnostics;
    let format_diagnostic = |diagnostic: LocatedDiagnostic| {
        let line = text.lines().nth(diagnostic.line - 1).unwrap();
        let token = line[diagnostic.column - 1..].split([',', ')']).next().unwrap();
        format!("{:?} at {token}: {}", diagnostic.severity, diagnostic.message)
    };
    diagnostics.iter().map(format_diagnostic).collect()
}
