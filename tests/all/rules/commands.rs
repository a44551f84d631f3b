//! Validation and execution of the player's commands.

use serde_json::Value;
use sortie::prediction::ThreatMap;
use sortie::rules::movement::{PathCache, find_move_path};
use sortie::rules::{Battle, Command, CommandError, Pos, SideId, SkillSelection};

use crate::support::{
    DEFAULT_LEVEL, LevelFixture, find_skill, find_unit, list_used_skills, to_json_log,
};

/// Each unit has two duel actions. `p` has enough SP for one `lunge`, and `q` has none.
const LEVEL: LevelFixture = LevelFixture {
    map: r#"".F....", "......""#,
    party: r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "p", at: [(0, 1)], hp: 10, sp: 0)"#,
    palette: r#"(id: "e", character: "e", at: [(3, 0)], ai: (template: "assault"))"#,
    player_fields: r#"skills: ["mend", "lunge"], readied: Attack"#,
    skills: r#""lunge": (kind: Physical, power: 8, sp: 3)"#,
    rules: "actions: (base: 2)",
    ..DEFAULT_LEVEL
};

/// Applies each of `commands` and runs to the next command. Returns the JSON log.
fn run_commands(battle: &mut Battle, commands: &[Command]) -> Vec<Value> {
    let mut events = Vec::new();
    let emit = &mut |event| events.push(event);
    for &command in commands {
        battle.apply_command(command, emit).unwrap();
        battle.run_to_player_turn(&mut PathCache::default(), emit);
    }
    to_json_log(battle, &events)
}

#[track_caller]
fn assert_rejected(battle: &mut Battle, command: Command, expected: CommandError) {
    let actual =
        battle.apply_command(command, &mut |event| panic!("{command:?} emitted {event:?}"));
    assert_eq!(actual, Err(expected), "{command:?}");
}

#[test]
fn command_before_the_player_phase_is_rejected() {
    assert_rejected(&mut LEVEL.create_battle(1), Command::EndPhase, CommandError::NotPlayerTurn);
}

#[test]
fn command_for_an_enemy_is_rejected() {
    let mut battle = LEVEL.start_battle();
    let unit = find_unit(&battle, "e");
    assert_rejected(&mut battle, Command::Wait { unit }, CommandError::NotPlayerControlled);
}

#[test]
fn move_to_an_occupied_distant_or_invalid_tile_is_rejected() {
    let mut battle = LEVEL.start_battle();
    let unit = find_unit(&battle, "p");
    for to in [Pos::new(0, 1), Pos::new(3, 1), Pos::new(i32::MIN, i32::MAX)] {
        assert_rejected(&mut battle, Command::Move { unit, to }, CommandError::Unreachable);
    }
}

#[test]
fn attack_is_validated_for_range_side_and_cost() {
    let mut battle = LEVEL.start_battle();
    let [player, ally, enemy] = ["p", "q", "e"].map(|id| find_unit(&battle, id));
    let lunge = SkillSelection::Skill(find_skill(&battle, "lunge"));
    for (unit, target, selection, expected) in [
        (player, enemy, None, CommandError::OutOfRange),
        (player, ally, None, CommandError::NotAnEnemy),
        (ally, enemy, Some(lunge), CommandError::InsufficientSp),
    ] {
        assert_rejected(&mut battle, Command::Attack { unit, target, selection }, expected);
    }
}

#[test]
fn map_skill_is_validated_for_side_effect_and_kind() {
    let mut battle = LEVEL.start_battle();
    let [unit, ally, enemy] = ["p", "q", "e"].map(|id| find_unit(&battle, id));
    let [mend, lunge] = ["mend", "lunge"].map(|id| find_skill(&battle, id));
    for (target, skill, expected) in [
        (enemy, mend, CommandError::NotAnAlly),
        (unit, mend, CommandError::NoEffect),
        (ally, lunge, CommandError::InvalidSkill),
    ] {
        assert_rejected(&mut battle, Command::UseSkill { unit, target, skill }, expected);
    }
}

#[test]
fn default_attack_must_be_a_learned_skill() {
    let mut battle = LEVEL.start_battle();
    let unit = find_unit(&battle, "p");
    let selection = SkillSelection::Skill(find_skill(&battle, "cut"));
    let command = Command::SetDefaultAttack { unit, selection };
    assert_rejected(&mut battle, command, CommandError::InvalidSkill);
}

#[test]
fn second_move_is_rejected() {
    let mut battle = LEVEL.start_battle();
    let command = Command::Move { unit: find_unit(&battle, "p"), to: Pos::new(1, 0) };
    run_commands(&mut battle, &[command]);
    assert_rejected(&mut battle, command, CommandError::AlreadyMoved);
}

#[test]
fn command_after_the_unit_turn_is_rejected() {
    let mut battle = LEVEL.start_battle();
    let command = Command::Wait { unit: find_unit(&battle, "q") };
    run_commands(&mut battle, &[command]);
    assert_rejected(&mut battle, command, CommandError::AlreadyDone);
}

#[test]
fn selected_skill_is_used_until_sp_is_insufficient() {
    let mut battle = LEVEL.start_battle();
    let [unit, target] = ["p", "e"].map(|id| find_unit(&battle, id));
    let selection = Some(SkillSelection::Skill(find_skill(&battle, "lunge")));
    let commands =
        [Command::Move { unit, to: Pos::new(2, 0) }, Command::Attack { unit, target, selection }];
    let log = run_commands(&mut battle, &commands);
    assert_eq!(list_used_skills(&log, "p"), ["lunge", "cut"]);
}

#[test]
fn default_attack_can_be_set_after_the_unit_turn() {
    let mut battle = LEVEL.start_battle();
    let [unit, ally] = ["p", "q"].map(|id| find_unit(&battle, id));
    let selection = SkillSelection::Skill(find_skill(&battle, "lunge"));
    let commands = [
        Command::Move { unit, to: Pos::new(2, 0) },
        Command::Wait { unit },
        Command::SetDefaultAttack { unit, selection },
        // Keeps `q` out of the enemy's range.
        Command::Move { unit: ally, to: Pos::new(0, 0) },
        Command::EndPhase,
    ];
    let log = run_commands(&mut battle, &commands);
    assert_eq!(list_used_skills(&log, "p"), ["lunge", "cut"]);
}

#[test]
fn move_path_has_the_lowest_cost_and_few_corners() {
    let battle = LEVEL.start_battle();
    let path = find_move_path(&battle, find_unit(&battle, "p"), Pos::new(2, 1)).unwrap();
    assert_eq!(path, [(0, 0), (0, 1), (1, 1), (2, 1)].map(|(x, y)| Pos::new(x, y)));
}

#[test]
fn each_threatened_tile_counts_its_attackers() {
    let palette = r#"(id: "e", character: "e", at: [(2, 0), (4, 0)], ai: (template: "defense"))"#;
    let battle = LevelFixture { palette, ..DEFAULT_LEVEL }.start_battle();
    let threats = ThreatMap::new(&battle, battle.iter_enemies(SideId::PARTY));
    let counts: Vec<_> =
        threats.count_threats(&battle).iter().map(|(pos, &count)| (pos.x, count)).collect();
    assert_eq!(counts, [(1, 1), (3, 2), (5, 1)]);
}

#[test]
fn danger_zone_depends_on_movement_rules() {
    let list_danger_columns = |ai_fields: &str| -> Vec<i32> {
        let palette = &format!(r#"(id: "e", character: "e", at: [(5, 0)], ai: ({ai_fields}))"#);
        let battle = LevelFixture { palette, ..DEFAULT_LEVEL }.start_battle();
        let threats = ThreatMap::new(&battle, [find_unit(&battle, "e")]);
        threats.compute_danger_zone(&battle).iter().map(|pos| pos.x).collect()
    };
    assert_eq!(list_danger_columns(r#"template: "intercept""#), [1, 2, 3, 4, 5]);
    assert_eq!(list_danger_columns(r#"template: "defense""#), [4]);
    assert!(list_danger_columns("").is_empty());
}
