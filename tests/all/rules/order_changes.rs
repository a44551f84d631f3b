//! States that forge orders, suspend a rule or isolate a unit, and the skills that give them.

use serde_json::{Value, json};
use sortie::describe::explain::explain_movement_decision;
use sortie::prediction::ThreatMap;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, BattleConfig, Command, CommandError, Pos, SideId};
use sortie::simulation::BotPolicy;

use super::fixtures::{TestSession, assert_diagnostic};
use super::log_queries::collect_field;
use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, filter_events, find_skill, find_unit, select_events,
};

/// `e` is two tiles from `p`, and would attack it.
const LEVEL: LevelFixture = LevelFixture {
    map: r#""..........""#,
    palette: r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "assault"))"#,
    player_fields: r#"skills: ["false_retreat", "false_advance", "countermand", "cut_signal"], stats: (sp: 9)"#,
    ..DEFAULT_LEVEL
};

/// `e.1` can reach `p`, and `e.2` can't.
const GROUP_ENTRY: &str = r#"id: "e", character: "e", at: [(2, 0), (9, 0)], group: "band""#;

fn start_session(level: LevelFixture) -> TestSession {
    TestSession::from_ron(&level.to_ron(), BattleConfig::default())
}

fn create_option_command(battle: &Battle, option_index: u8) -> Command {
    let [unit, target] = ["p", "e"].map(|id| find_unit(battle, id));
    Command::from_skill_option(unit, target, find_skill(battle, "countermand"), option_index)
}

/// Ends the phase, and returns the number of the rule that each enemy follows.
fn list_followed_rules(session: &mut TestSession) -> Value {
    collect_field(&session.run_command(Command::EndPhase), json!({"event": "decide"}), "rule")
}

fn explain_unit(battle: &Battle, unit_id: &str) -> Vec<String> {
    let battle = battle.clone_for_phase(SideId::ENEMY);
    let unit = find_unit(&battle, unit_id);
    let lines = explain_movement_decision(&battle, unit, &mut PathCache::default());
    lines.into_iter().map(|line| line.text).collect()
}

#[test]
fn forged_orders_replace_the_own_ones_for_one_turn() {
    let mut session = start_session(LEVEL);
    let log = session.run_command(session.create_skill_command("false_retreat", "e"));
    let expected = [json!({"event": "gain", "unit": "e", "state": "forged_retreat"})];
    assert_events(&select_events(&log, &["duel", "gain"]), expected);
    assert!(explain_unit(&session.battle, "e")[0].contains("`forged_retreat` replaces its orders"));

    let log = session.run_command(Command::EndPhase);
    let expected = [json!({"event": "move", "to": [5, 0]}), json!({"event": "lose", "unit": "e"})];
    assert_events(&select_events(&log, &["move", "duel", "lose"]), expected);
    let log = session.run_command(Command::EndPhase);
    assert_events(&select_events(&log, &["move"]), [json!({"to": [2, 0]})]);
}

#[test]
fn a_new_forgery_replaces_the_previous_one() {
    let palette = r#"(id: "e", character: "e", at: [(2, 0)], states: ["forged_retreat"])"#;
    let mut session = start_session(LevelFixture { palette, ..LEVEL });
    session.run_command(session.create_skill_command("false_advance", "e"));
    let log = session.run_command(Command::EndPhase);
    assert_events(&select_events(&log, &["move", "duel"]), [json!({"to": [1, 0]})]);
}

#[test]
fn the_selected_rule_is_suspended_and_survives_a_save() {
    let palette = r#"(id: "e", character: "e", at: [(9, 0)], ai: (template: "assault"))"#;
    let skills = r#""countermand": (extends: "countermand", range: (1, 9))"#;
    for (option_index, expected) in [(0, json!([2])), (1, json!([null]))] {
        let mut session = start_session(LevelFixture { palette, skills, ..LEVEL });
        let log = session.run_command(create_option_command(&session.battle, option_index));
        let suspension = json!({"unit": "e", "rule": option_index + 1});
        assert_events(&select_events(&log, &["suspend"]), [suspension]);
        let mut session = session.save_and_reload();
        assert_eq!(list_followed_rules(&mut session), expected);
        assert_eq!(list_followed_rules(&mut session), json!([2]));
    }
}

#[test]
fn a_suspended_attack_rule_is_explained_and_threatens_no_tile() {
    let mut session = start_session(LEVEL);
    let count_threats = |battle: &Battle| {
        ThreatMap::new(battle, [find_unit(battle, "e")])
            .iter_attackers(battle, Pos::new(0, 0))
            .count()
    };
    assert_eq!(count_threats(&session.battle), 1);
    session.run_command(create_option_command(&session.battle, 0));
    assert_eq!(count_threats(&session.battle), 0);
    assert_eq!(explain_unit(&session.battle, "e")[1], "Fails: a state has switched this rule off.");
}

#[test]
fn an_option_beyond_the_last_rule_is_rejected() {
    let battle = LEVEL.start_battle();
    assert_eq!(
        battle.check_command(create_option_command(&battle, 2)),
        Err(CommandError::NoEffect)
    );
}

#[test]
fn an_isolated_unit_neither_sends_nor_receives_a_signal() {
    let skills = r#""cut_signal": (extends: "cut_signal", range: (1, 9))"#;
    for (ai, awake_rule, idle_rule) in [
        (r#"template: "group_intercept""#, json!(3), json!(null)),
        (r#"template: "assault", wakes_within: 2"#, json!(3), json!(1)),
    ] {
        let palette = &format!("({GROUP_ENTRY}, ai: ({ai}))");
        let session = start_session(LevelFixture { palette, skills, ..LEVEL });
        assert_eq!(list_followed_rules(&mut session.clone())[1], awake_rule, "{ai}");
        for target_id in ["e.1", "e.2"] {
            let mut session = session.clone();
            session.run_command(session.create_skill_command("cut_signal", target_id));
            assert!(explain_unit(&session.battle, target_id)[0].contains("the group `band`"));
            assert_eq!(list_followed_rules(&mut session)[1], idle_rule, "{ai}, {target_id}");
        }
    }
}

#[test]
fn only_an_overt_skill_on_a_connected_unit_alerts_its_group() {
    let ai = "ai: (rules: [(range: InPlace, target: Me, action: Approach, when: [GroupAttacked])])";
    for (is_covert, states, expected) in [
        (false, "", json!([1, 1])),
        (true, "", json!([null, null])),
        (false, r#""cut_off""#, json!([1, null])),
    ] {
        let mut session = start_session(LevelFixture {
            palette: &format!("({GROUP_ENTRY}, states: [{states}], {ai})"),
            player_fields: r#"skills: ["curse"]"#,
            skills: &format!(
                r#""curse": (kind: Debuff, duel: false, covert: {is_covert}, range: (1, 2), gives: {{ "poison": 100 }})"#
            ),
            ..LEVEL
        });
        session.run_command(session.create_skill_command("curse", "e.1"));
        assert_eq!(list_followed_rules(&mut session), expected);
    }
}

#[test]
fn discipline_resists_only_the_states_that_change_orders() {
    let battle = LevelFixture { enemy_fields: "discipline: 40", ..LEVEL }.start_battle();
    let compute_chance = |status_id: &str| {
        let status = battle.data().status_effects.find(|effect| effect.label.id == status_id);
        battle.get_combatant(find_unit(&battle, "e")).compute_status_chance(status.unwrap(), 100)
    };
    // `e` has no group to be cut off from.
    let status_ids = ["forged_retreat", "countermanded", "poison", "cut_off"];
    assert_eq!(status_ids.map(compute_chance), [60, 60, 100, 0]);

    let session = start_session(LevelFixture { enemy_fields: "discipline: 100", ..LEVEL });
    assert_eq!(session.check_skill("false_retreat", "e"), Err(CommandError::NoEffect));
}

#[test]
fn an_enemy_forges_the_orders_of_a_guest_but_not_of_a_player_unit() {
    let log = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(5, 0)]),
            (id: "guest", character: "p", at: [(3, 0)], ai: ())"#,
        palette: r#"(id: "e", character: "e", at: [(6, 0)], ai: (rules: [
            (range: InPlace, target: ClosestFoe, action: Use, skill: "false_retreat")]))"#,
        enemy_fields: r#"skills: ["false_retreat"]"#,
        ..LEVEL
    }
    .run_json_log(2);
    assert_events(&select_events(&log, &["gain"]), [json!({"unit": "guest"})]);
    assert_events(&filter_events(&log, json!({"event": "move"})), [json!({"to": [0, 0]})]);
}

#[test]
fn a_map_only_skill_is_not_available_in_a_duel_or_against_a_unit_in_fog() {
    let mut session = start_session(LevelFixture { palette: DEFAULT_LEVEL.palette, ..LEVEL });
    let attack = session.create_skill_attack_command("countermand");
    assert_eq!(session.battle.check_command(attack), Err(CommandError::InvalidSkill));
    session.apply_command(session.create_attack_command("e"));
    let options = session.battle.list_duel_options();
    assert!(!options.is_empty() && options.iter().all(|option| option.command.skill.is_none()));

    let session = start_session(LevelFixture { extra_fields: "vision: 1", ..LEVEL });
    assert_eq!(session.check_skill("countermand", "e"), Err(CommandError::NotOnMap));
}

#[test]
fn foresight_includes_the_aimed_forgery() {
    let battle = LevelFixture { enemy_fields: "stats: (atk: 99)", ..LEVEL }.start_battle();
    let [unit, target] = ["p", "e"].map(|id| find_unit(&battle, id));
    let forgery = Command::UseSkill { unit, target, skill: find_skill(&battle, "false_retreat") };
    for (command, expected) in [
        (forgery, DeathRisk::Safe),
        (create_option_command(&battle, 0), DeathRisk::Safe),
        (create_option_command(&battle, 1), DeathRisk::Chance(1.0)),
    ] {
        let mut prediction = EnemyPhasePrediction::new(&battle, [command]).unwrap();
        prediction.run_while(&mut PathCache::default(), |_| true);
        assert_eq!(prediction.get_death_risk(unit), expected, "{command:?}");
    }
}

#[test]
fn a_unit_is_not_safe_if_an_enemy_can_cure_the_forgery() {
    let battle = LevelFixture {
        palette: r#"(id: "medic", character: "e", at: [(3, 0)], ai: (rules: [
                (range: InPlace, target: ClosestFriend, action: Use, skill: "verify")])),
            (id: "e", character: "e", at: [(2, 0)], states: ["forged_retreat"], ai: (template: "assault"))"#,
        enemy_fields: r#"skills: ["verify"], stats: (atk: 99)"#,
        skills: r#""verify": (kind: Buff, cures: ["forged_retreat"])"#,
        ..LEVEL
    }
    .start_battle();
    let mut prediction = EnemyPhasePrediction::new(&battle, None).unwrap();
    prediction.run_while(&mut PathCache::default(), |_| true);
    assert_eq!(prediction.get_death_risk(find_unit(&battle, "p")), DeathRisk::Chance(1.0));
}

#[test]
fn the_bot_suspends_the_attack_rule_of_an_enemy_that_it_cannot_damage() {
    let battle = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(2, 0)], ai: (template: "assault", wakes_within: 9))"#,
        player_fields: r#"skills: ["countermand"]"#,
        enemy_fields: "stats: (atk: 10, def: 99)",
        ..LEVEL
    }
    .start_battle();
    let commands = BotPolicy::Careless.select_commands(&battle, &mut PathCache::default());
    assert_eq!(commands.last(), Some(&create_option_command(&battle, 1)));
}

#[test]
fn contradictory_skill_fields_are_errors() {
    assert_diagnostic(
        r#"skills: { "x": (kind: Magic, duel: §false) }"#,
        "`duel: false` is valid only if `kind` is `Heal`, `Buff` or `Debuff`",
    );
    assert_diagnostic(
        r#"skills: { "x": (kind: Buff, steals: §true) }"#,
        "`steals` is valid only if `kind` is `Physical`, `Magic` or `Debuff`",
    );
}
