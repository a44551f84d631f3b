//! A skill's `cooldown`.

use sortie::describe::explain::explain_movement_decision;
use sortie::prediction::ThreatMap;
use sortie::rules::movement::PathCache;
use sortie::rules::{Command, CommandError, Pos, SideId};

use super::fixtures::{CharacterFixture, assert_diagnostic, create_fixture};
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit, list_used_skills};

const SLAM: &str = r#""slam": (kind: Physical, power: 1, range: (1, 3), cooldown: 2),"#;
const SLAM_ROW: &str = r#"battle_ai: [(action: Skill("slam"))]"#;
const LEVEL: LevelFixture =
    LevelFixture { skills: SLAM, player_fields: "stats: (hp: 99)", ..DEFAULT_LEVEL };

#[test]
fn a_skill_is_unusable_for_that_many_of_its_user_s_turns() {
    let enemy_fields = &format!("stats: (hp: 99), {SLAM_ROW}");
    let log = LevelFixture { enemy_fields, ..LEVEL }.run_json_log(5);
    assert_eq!(list_used_skills(&log, "e"), ["slam", "cut", "cut", "slam", "cut"]);
}

#[test]
fn a_skill_is_used_once_in_a_duel() {
    let enemy_fields = &format!("stats: (mov: 0), {SLAM_ROW}");
    let level = LevelFixture { enemy_fields, rules: "actions: (base: 3)", ..LEVEL };
    assert_eq!(list_used_skills(&level.run_json_log(1), "e"), ["slam", "cut", "cut"]);
}

#[test]
fn a_reply_is_unusable_until_the_last_counted_turn_ends() {
    let player_fields = r#"stats: (hp: 99), skills: ["slam"]"#;
    let log = LevelFixture { player_fields, ..LEVEL }.run_json_log(3);
    assert_eq!(list_used_skills(&log, "p"), ["slam", "cut", "slam"]);
}

#[test]
fn a_cooldown_survives_a_save_and_is_undone_by_a_rewind() {
    let player_fields = r#"skills: ["slam"]"#;
    let mut session =
        CharacterFixture { skills: SLAM, player_fields, ..create_fixture() }.start_session();
    let attack = session.create_skill_attack_command("slam");
    session.run_command(attack);
    for expected in [Err(CommandError::OnCooldown(4)), Err(CommandError::OnCooldown(4)), Ok(())] {
        session.run_command(Command::EndPhase);
        session = session.save_and_reload();
        assert_eq!(session.battle.check_command(attack), expected);
    }
    session.run_command(attack);
    session.rewind(0);
    assert_eq!(session.battle.check_command(attack), Ok(()));
}

#[test]
fn a_threat_map_includes_a_skill_in_the_turn_in_which_it_is_ready() {
    let fixture = CharacterFixture {
        skills: SLAM,
        enemy_fields: &format!("stats: (mov: 0), {SLAM_ROW}"),
        enemy_entry: r#"ai: (template: "assault")"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    let threat_counts = [(); 4].map(|()| {
        let threats = ThreatMap::new(&session.battle, [find_unit(&session.battle, "e")]);
        let attacker_count = threats.iter_attackers(&session.battle, Pos::new(4, 0)).count();
        session.run_command(Command::EndPhase);
        attacker_count
    });
    assert_eq!(threat_counts, [1, 0, 0, 1]);
}

#[test]
fn the_explanation_of_a_rule_names_the_turn_in_which_its_skill_is_ready() {
    let mut session = CharacterFixture {
        skills: r#""rest": (kind: Heal, power: 1, cooldown: 2)"#,
        enemy_fields: r#"skills: ["rest"]"#,
        enemy_entry: r#"hp: 5, ai: (template: "heal", skill: "rest")"#,
        ..create_fixture()
    }
    .start_session();
    session.run_command(Command::EndPhase);
    let battle = session.battle.clone_for_phase(SideId::ENEMY);
    let lines =
        explain_movement_decision(&battle, find_unit(&battle, "e"), &mut PathCache::default());
    let expected = "Fails: it can't use the skill now (ready on turn 4).";
    assert!(lines.iter().any(|line| line.text == expected));
}

#[test]
fn a_negative_cooldown_is_reported() {
    assert_diagnostic(
        r#"skills: { "x": (kind: Physical, cooldown: §-1) }"#,
        "`cooldown` must be from 0 to 9999, not -1",
    );
}
