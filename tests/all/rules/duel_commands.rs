//! The player's commands in a duel, and the swap command.

use serde_json::Value;
use sortie::prediction::forecast;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, CommandError, DuelOption, Pos, SkillSelection};

use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, expect_hit, find_skill, find_unit, select_events,
    to_json_log,
};

/// A level with two actions for each unit, in which the normal attack of `p` deals 9 damage.
const LEVEL: LevelFixture = LevelFixture {
    skills: r#""feint": (kind: Physical, power: 1, quick: true),
        "lunge": (kind: Physical, power: 8, sp: 9)"#,
    player_fields: r#"stats: (atk: 4), skills: ["feint", "lunge", "mend"]"#,
    enemy_fields: "stats: (hp: 99)",
    rules: "actions: (base: 2)",
    ..DEFAULT_LEVEL
};

const ADJACENT_ALLIES_LEVEL: LevelFixture = LevelFixture {
    party: r#"(id: "p", character: "p", at: [(2, 0)]), (id: "q", character: "p", at: [(3, 0)])"#,
    ..DEFAULT_LEVEL
};

/// Starts `level`, and commands `p` to attack `e`.
fn start_duel(level: LevelFixture) -> Battle {
    let mut battle = level.start_battle();
    attack_enemy(&mut battle, None);
    battle
}

fn attack_enemy(battle: &mut Battle, selection: Option<SkillSelection>) {
    let unit = find_unit(battle, "p");
    let target = find_unit(battle, "e");
    battle.apply_command(Command::Attack { unit, target, selection }, &mut |_| {}).unwrap();
}

/// The menu option with this `id`, which is that of its skill if it has one, or else of its
/// command.
fn find_option(battle: &Battle, id: &str) -> DuelOption {
    let data = battle.data();
    let has_id = |option: &DuelOption| match option.command.skill {
        Some(skill) => data.skills[skill].label.id == id,
        None => data.commands[option.command.command].label.id == id,
    };
    battle.list_duel_options().into_iter().find(has_id).unwrap()
}

/// Selects the menu options `option_ids` in order, and returns the resulting `hit` events.
fn select_options(battle: &mut Battle, option_ids: &[&str]) -> Vec<Value> {
    let mut events = Vec::new();
    for id in option_ids {
        let command = Command::DuelAction(Some(find_option(battle, id).command));
        battle.apply_command(command, &mut |event| events.push(event)).unwrap();
        battle.run_to_choice(&mut PathCache::default(), &mut |event| events.push(event));
    }
    select_events(&to_json_log(battle, &events), &["hit"])
}

fn create_swap_command(battle: &Battle) -> Command {
    Command::Swap { unit: find_unit(battle, "p"), with: find_unit(battle, "q") }
}

#[test]
fn a_charge_strengthens_the_next_attack() {
    let hits = select_options(&mut start_duel(LEVEL), &["charge", "attack"]);
    assert_events(&hits[1..2], [expect_hit("e", 13, 86)]);
}

#[test]
fn a_guard_lasts_until_the_units_next_action() {
    let hits = select_options(&mut start_duel(LEVEL), &["guard", "attack"]);
    assert_events(&hits, [expect_hit("p", 2, 18), expect_hit("e", 9, 90), expect_hit("p", 5, 13)]);
}

#[test]
fn one_quick_skill_is_allowed_before_each_action() {
    let mut battle = start_duel(LEVEL);
    assert_events(&select_options(&mut battle, &["feint"]), [expect_hit("e", 5, 94)]);
    assert_eq!(find_option(&battle, "feint").action, Err(CommandError::QuickSkillUsed));
    assert_eq!(select_options(&mut battle, &["attack", "feint", "attack"]).len(), 5);
}

#[test]
fn the_last_selected_skill_becomes_the_default() {
    let player_fields = r#"stats: (sp: 99), skills: ["lunge"], readied: Attack"#;
    let mut battle = start_duel(LevelFixture { player_fields, ..LEVEL });
    select_options(&mut battle, &["lunge"]);
    assert_eq!(battle.get_default_duel_action(), find_option(&battle, "lunge").action.ok());
}

#[test]
fn an_unavailable_option_gives_the_reason() {
    let party = r#"(id: "p", character: "p", at: [(0, 0)], states: ["snare"])"#;
    let battle = start_duel(LevelFixture { party, ..LEVEL });
    assert_eq!(find_option(&battle, "lunge").action, Err(CommandError::InsufficientSp));
    assert_eq!(find_option(&battle, "mend").action, Err(CommandError::NoEffect));
    assert_eq!(find_option(&battle, "break_off").action, Err(CommandError::Disabled));
}

#[test]
fn agility_raises_the_chance_to_break_off() {
    let battle = start_duel(LevelFixture { player_fields: "stats: (agi: 2)", ..LEVEL });
    let command = find_option(&battle, "break_off").command;
    let forecast = forecast::forecast_duel_with_command(&battle, command).unwrap();
    let undamaged_probability = forecast.attacker.hp_distribution[&20];
    assert!((undamaged_probability - 0.7).abs() < 1e-9, "{forecast:?}");
}

#[test]
fn a_level_can_define_a_characters_commands() {
    let mut battle = start_duel(LevelFixture {
        player_fields: r#"commands: ["gift"]"#,
        extra_fields: r#"commands: { "gift": (does: FreeSkill("lunge")) }"#,
        ..LEVEL
    });
    assert_eq!(battle.list_duel_options().len(), 1);
    assert_events(&select_options(&mut battle, &["gift"])[..1], [expect_hit("e", 8, 91)]);
}

#[test]
fn a_character_without_commands_has_no_menu() {
    let battle = start_duel(LevelFixture { player_fields: "commands: []", ..LEVEL });
    assert_eq!(battle.get_choosing_unit(), None);
}

#[test]
fn auto_combat_has_no_menu() {
    let battle = start_duel(LevelFixture { rules: "combat: Auto", ..LEVEL });
    assert_eq!(battle.get_choosing_unit(), None);
}

#[test]
fn a_swap_exchanges_two_allies_and_ends_only_the_first_ones_turn() {
    let mut battle = ADJACENT_ALLIES_LEVEL.start_battle();
    battle.apply_command(create_swap_command(&battle), &mut |_| {}).unwrap();
    let ally = find_unit(&battle, "q");
    assert_eq!(battle.get_unit_at(Pos::new(2, 0)), Some(ally));
    assert_eq!(Vec::from_iter(battle.iter_actionable_units()), [ally]);
}

#[test]
fn a_unit_without_the_swap_command_cannot_swap() {
    let level = LevelFixture { player_fields: "commands: []", ..ADJACENT_ALLIES_LEVEL };
    let battle = level.start_battle();
    assert_eq!(battle.check_command(create_swap_command(&battle)), Err(CommandError::InvalidSkill));
}

#[test]
fn the_default_action_does_not_wake_an_enemy_that_the_unit_put_to_sleep() {
    let level = LevelFixture {
        skills: r#""lull": (kind: Debuff, gives: { "sleep": 100 })"#,
        player_fields: r#"skills: ["lull"]"#,
        ..LEVEL
    };
    let mut battle = level.start_battle();
    let selection = SkillSelection::Skill(find_skill(&battle, "lull"));
    attack_enemy(&mut battle, Some(selection));
    battle.run_to_player_turn(&mut PathCache::default(), &mut |_| {});
    let enemy = battle.get_unit(find_unit(&battle, "e"));
    assert_eq!(enemy.hp, 99);
    assert_eq!(enemy.statuses.len(), 1);
}
