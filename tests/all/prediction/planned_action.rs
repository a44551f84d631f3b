//! Tests of predictions that start with an action of the player, and of their summaries.

use sortie::prediction::enemy_phase::{
    DeathRisk, EnemyPhasePrediction, IntentAction, PhaseSummary,
};
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, CommandError, Outcome, Pos};

use crate::support::{DEFAULT_LEVEL, LevelFixture, find_skill, find_unit};

fn run_to_summary(mut prediction: EnemyPhasePrediction) -> PhaseSummary {
    prediction.run_while(&mut PathCache::default(), |_| true);
    PhaseSummary::clone(prediction.get_summary().unwrap())
}

fn create_attack(battle: &Battle) -> Command {
    let [unit, target] = ["p", "e"].map(|id| find_unit(battle, id));
    Command::Attack { unit, target, selection: None }
}

/// Predicts the turn in which `p` attacks `e`. Also returns the death risk of `p`.
fn predict_attack(level: LevelFixture) -> (PhaseSummary, DeathRisk) {
    let battle = level.start_battle();
    let summary =
        run_to_summary(EnemyPhasePrediction::new(&battle, [create_attack(&battle)]).unwrap());
    let risk = summary.risks[&find_unit(&battle, "p")].death_risk;
    (summary, risk)
}

#[test]
fn target_attacks_only_in_the_samples_that_it_survives() {
    let (summary, _) = predict_attack(LevelFixture {
        skills: r#""axe": (kind: Physical, power: 99, accuracy: 70)"#,
        player_fields: r#"attack: "axe""#,
        ..DEFAULT_LEVEL
    });
    let [attack] = summary.actions[..] else { panic!("{:?}", summary.actions) };
    assert!((attack.probability - 0.3).abs() < 0.08, "{attack:?}");
    let victory_chance = summary.get_ending(Outcome::Victory).unwrap().chance;
    // The reply to the enemy's attack is a second chance to win.
    assert!((victory_chance - 0.91).abs() < 0.05, "{victory_chance}");
}

#[test]
fn safety_accounts_for_the_rolls_of_the_players_own_duel() {
    // The reply and the enemy's own attack each deal 1 damage, or 2 with a probability of 1%.
    let predict_risk = |hp: i32| {
        let level = LevelFixture {
            skills: r#""axe": (kind: Physical, power: 1, critical: 1)"#,
            player_fields: &format!("stats: (hp: {hp})"),
            enemy_fields: r#"attack: "axe""#,
            ..DEFAULT_LEVEL
        };
        predict_attack(level).1
    };
    assert_eq!(predict_risk(4), DeathRisk::Rare);
    assert_eq!(predict_risk(5), DeathRisk::Safe);
}

#[test]
fn unit_is_not_safe_if_its_lethal_attack_can_miss() {
    let predict_risk = |accuracy: i32| {
        let level = LevelFixture {
            skills: &format!(r#""axe": (kind: Physical, power: 99, accuracy: {accuracy})"#),
            player_fields: r#"attack: "axe", stats: (hp: 5)"#,
            ..DEFAULT_LEVEL
        };
        predict_attack(level).1
    };
    assert!(!predict_risk(99).is_ruled_out());
    assert_eq!(predict_risk(100), DeathRisk::Safe);
}

#[test]
fn each_sample_makes_its_own_rolls_for_a_buff() {
    let level = LevelFixture {
        skills: r#""pray": (kind: Buff, range: (0, 0), gives: { "stone": 50 })"#,
        extra_fields: r#"states: { "stone": (bonus: (def: 50)) }"#,
        player_fields: r#"skills: ["pray"], stats: (hp: 5)"#,
        ..DEFAULT_LEVEL
    };
    let battle = level.start_battle();
    let unit = find_unit(&battle, "p");
    let command = Command::UseSkill { unit, target: unit, skill: find_skill(&battle, "pray") };
    let summary = run_to_summary(EnemyPhasePrediction::new(&battle, [command]).unwrap());
    let risk = summary.risks[&unit].death_risk;
    assert!(matches!(risk, DeathRisk::Chance(chance) if (chance - 0.5).abs() < 0.1), "{risk:?}");
}

#[test]
fn action_is_validated_and_played_after_the_move() {
    let palette = r#"(id: "e", character: "e", at: [(3, 0)], ai: (template: "assault"))"#;
    let battle = LevelFixture { palette, ..DEFAULT_LEVEL }.start_battle();
    let unit = find_unit(&battle, "p");
    let predict = |x| {
        let commands = [Command::Move { unit, to: Pos::new(x, 0) }, create_attack(&battle)];
        EnemyPhasePrediction::new(&battle, commands)
    };
    assert_eq!(predict(1).err(), Some(CommandError::OutOfRange));

    let summary = run_to_summary(predict(2).unwrap());
    assert_eq!(summary.risks[&unit].pos, Pos::new(2, 0));
    assert_eq!(summary.risks[&unit].hp_distribution, [(10, 1.0)].into());
    let intent = &summary.intents[&find_unit(&battle, "e")];
    assert_eq!(intent.actions, [(IntentAction::Attack(unit), 1.0)]);
    assert_eq!((intent.attacker_number, intent.rule_index), (Some(1), Some(0)));
}

#[test]
fn deployment_prediction_runs_the_opening_scripts() {
    let extra_fields = "events: [(on: Start, then: [Hurt(Party, 16)])]";
    let battle = LevelFixture { extra_fields, ..DEFAULT_LEVEL }.create_battle(1);
    let mut preview = battle.clone_for_prediction(0);
    preview.skip_to_player_stage();
    let summary = run_to_summary(EnemyPhasePrediction::for_deployment(&preview));
    assert_eq!(summary.risks[&find_unit(&battle, "p")].death_risk, DeathRisk::Chance(1.0));
}

#[test]
fn summary_reports_no_chance_from_a_single_sample() {
    let battle = LevelFixture { player_fields: "stats: (hp: 5)", ..DEFAULT_LEVEL }.start_battle();
    let mut prediction = EnemyPhasePrediction::new(&battle, None).unwrap();
    prediction.run_while(&mut PathCache::default(), |prediction| prediction.sample_count() < 1);
    let summary = prediction.get_summary().unwrap();
    assert_eq!(summary.risks[&find_unit(&battle, "p")].death_risk, DeathRisk::Unknown);
    assert!(summary.get_ending(Outcome::Defeat).is_none());
    assert_eq!(summary.iter_attacks().count(), 1);
}

#[test]
fn one_sample_gives_no_hp_distribution() {
    let battle = DEFAULT_LEVEL.start_battle();
    let mut prediction = EnemyPhasePrediction::new(&battle, None).unwrap();
    prediction.run_while(&mut PathCache::default(), |prediction| prediction.sample_count() < 1);
    let risk = &prediction.get_summary().unwrap().risks[&find_unit(&battle, "p")];
    assert!(risk.hp_distribution.is_empty());
}
