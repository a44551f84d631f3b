//! The `aptitude` of a class or a character.

use serde_json::json;
use sortie::rules::SkillSelection;

use super::fixtures::{CharacterFixture, assert_character_diagnostic, create_fixture};
use super::log_queries::collect_field;
use crate::support::{find_skill, find_unit};

const SKILLS: &str = r#"
    "hymn": (kind: Heal, power: 4, tags: ["song"]),
    "jinx": (kind: Debuff, accuracy: 60, gives: { "poison": 100 }),"#;

#[test]
fn an_aptitude_scales_damage_healing_and_the_hit_chance_of_a_debuff() {
    let fixture = CharacterFixture {
        class_a: r#"aptitude: { "physical": 50, "heal": 150, "debuff": 50 }"#,
        player_fields: r#"aptitude: { "physical": 200, "song": 200 }, skills: ["hymn"], items: ["potion"]"#,
        player_entry: "hp: 3",
        skills: SKILLS,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    let battle = &session.battle;
    let [player, enemy] = ["p", "e"].map(|id| battle.get_combatant(find_unit(battle, id)));
    let compute_healing =
        |id| player.compute_healing(&battle.data().skills[find_skill(battle, id)], &player);
    // 4 × 150% × 200%. The potion's 12 is not scaled.
    assert_eq!([compute_healing("hymn"), compute_healing("item.potion")], [12, 12]);
    let jinx = SkillSelection::Skill(find_skill(battle, "jinx"));
    assert_eq!(player.compute_attack_stats(jinx, &enemy).unwrap().hit_chance, 30);

    let log = session.run_attack();
    assert_eq!(collect_field(&log, json!({"event": "hit"}), "damage"), json!([10, 2]));
}

#[test]
fn an_aptitude_scales_the_chance_to_learn() {
    let fixture = CharacterFixture {
        class_a: r#"aptitude: { "heal": 200, "debuff": 0 }, sense: 200,
            learns: [(skill: "hymn", chance: 25), (skill: "jinx", chance: 100)]"#,
        skills: SKILLS,
        ..create_fixture()
    };
    for battle in fixture.iter_battles(20) {
        let skills = &battle.get_character(find_unit(&battle, "p")).skills;
        assert_eq!(*skills, [find_skill(&battle, "hymn")]);
    }
}

#[test]
fn invalid_aptitudes_are_reported() {
    assert_character_diagnostic(
        r#"aptitude: { "magic": §1001 }"#,
        "`aptitude` must be from 0 to 1000, not 1001",
    );
    assert_character_diagnostic(
        r#"aptitude: { §"magick": 150 }"#,
        "warning: no skill has the tag `magick`",
    );
}
