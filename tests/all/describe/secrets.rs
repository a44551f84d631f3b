//! The `text` and `secret` fields of movement rules and battle AI rows.

use sortie::describe::{self, explain::explain_movement_decision};
use sortie::prediction::ThreatMap;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::prediction::forecast::forecast_attack;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, Outcome, SideId};
use sortie::simulation::BotPolicy;

use super::{list_row_texts, start_battle_with_rules};
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit, list_used_skills};

const SECRET_ATTACK: &str = "(range: Reach, target: ClosestFoe, action: Attack, secret: true)";

#[test]
fn the_player_reads_the_wording_and_the_designer_reads_the_rule() {
    for (fields, expected) in [
        (r#"text: "Bites""#, "Bites"),
        ("secret: true", "A secret order"),
        (r#"text: "Bites", secret: true"#, "A secret order: Bites"),
    ] {
        let battle = start_battle_with_rules(&format!(
            "(range: Reach, target: ClosestFoe, action: Attack, when: [FoeWithin(3)], {fields})"
        ));
        let unit = find_unit(&battle, "e");
        let rule = &battle.get_movement_rules(unit)[0];
        assert_eq!(describe::format_movement_rule(&battle, rule), expected);
        assert_eq!(describe::format_rule_conditions(&battle, rule), None);

        let preview = battle.clone_for_phase(SideId::ENEMY);
        let lines = explain_movement_decision(&preview, unit, &mut PathCache::default());
        assert_eq!(
            lines[0].text,
            "1. Attacks the closest foe in reach, if a foe is within 3 tiles"
        );
        assert!(lines[0].is_chosen);
    }
}

#[test]
fn foresight_omits_a_secret_rule_and_does_not_claim_safety() {
    let mut battle = start_battle_with_rules(SECRET_ATTACK);
    let path_cache = &mut PathCache::default();
    let mut prediction = EnemyPhasePrediction::new(&battle, None).unwrap();
    prediction.run_while(path_cache, |_| true);
    assert_eq!(prediction.iter_turns().count(), 0);
    assert_eq!(prediction.get_death_risk(find_unit(&battle, "p")), DeathRisk::NoVisibleThreat);
    assert_eq!(BotPolicy::Idle.play_battle(&mut battle, path_cache, &mut |_| {}), Outcome::Defeat);
}

#[test]
fn the_danger_zone_of_a_secret_rule_is_the_worst_case() {
    let compute_zone = |rules| {
        let battle: Battle = start_battle_with_rules(rules);
        ThreatMap::new(&battle, [find_unit(&battle, "e")]).compute_danger_zone(&battle)
    };
    let expected = compute_zone("(range: Reach, target: ClosestFoe, action: Attack)");
    assert_eq!(expected.len(), 6);
    assert_eq!(compute_zone(SECRET_ATTACK), expected);
    assert_eq!(
        compute_zone("(range: InPlace, target: Me, action: Approach, secret: true)"),
        expected
    );
}

#[test]
fn a_secret_row_is_used_but_neither_described_nor_forecast() {
    let level = LevelFixture {
        enemy_fields: r#"battle_ai: [(action: Skill("doom"), priority: 2, secret: true),
            (action: Attack, when: [Turn(AtLeast(1))], text: "Slashes")]"#,
        skills: r#""doom": (kind: Physical, power: 99)"#,
        ..DEFAULT_LEVEL
    };
    let battle = level.start_battle();
    assert_eq!(list_row_texts(&battle), ["A secret move", "Slashes"]);

    let [unit, target] = ["p", "e"].map(|id| find_unit(&battle, id));
    let attack = Command::Attack { unit, target, selection: None };
    let forecast = forecast_attack(&battle, attack).unwrap().unwrap();
    assert_eq!(forecast.attacker.get_death_chance(), 0.0);
    assert!(forecast.attacker.has_secret_threat && !forecast.defender.has_secret_threat);
    assert_eq!(list_used_skills(&level.run_json_log(1), "e"), ["doom"]);
}
