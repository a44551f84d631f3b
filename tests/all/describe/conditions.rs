//! The wording of each kind of condition, and of its negation.

use sortie::describe::{
    format_condition, format_rule_definition, format_victory_conditions, list_defeat_conditions,
};
use sortie::rules::condition::Condition;
use sortie::simulation::BotPolicy;

use super::start_battle_with_rules;
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit, play_to_json_log};

/// Each line is a condition, its description and the description of its negation.
const CONDITION_CASES: &str = r#"HasActed | it has acted | it has not acted
WasAttacked | it has been attacked | it has not been attacked
GroupSeesFoe | its group can reach a foe | its group can reach no foe
GroupAttacked | its group has been attacked | its group has not been attacked
FoeWithin(2) | a foe is within 2 tiles | no foe is within 2 tiles
CanBeHurt | the foe is vulnerable to its attacks | the foe is immune to its attacks
WouldNotFellMe | the foe is unlikely to defeat it | the foe is likely to defeat it
Turn(AtLeast(3)) | turn 3 has come | it is turn 2 or earlier
Turn(MultipleOf(2)) | the turn number is a multiple of 2 | the turn number is not a multiple of 2
Round(Is(1)) | this is its first action of the duel | this is not its first action of the duel
Actions(AtMost(2)) | this is one of its first 2 actions of the battle | this is at least its 3rd action of the battle
Distance(AtMost(2)) | the foe is within 2 tiles | the foe is 3 or more tiles away
Var("wave_count", Is(3)) | Wave count is 3 | Wave count is not 3
Switch("alarm") | Alarm is on | Alarm is off
Difficulty(Hard) | the difficulty is Hard | the difficulty is not Hard
Level(Foe, AtLeast(5)) | the foe's level is 5 or more | the foe's level is under 5
Range(Foe, IsNot(1)) | the foe's range is not 1 | the foe's range is 1
State(Me, "poison") | it is Poisoned | it is not Poisoned
State(Me, "valour") | it has the Valour state | it lacks the Valour state
Stat(Me, Hp, Between(1, 5)) | its HP is from 1 to 5 | its HP is not from 1 to 5
Percent(Me, Hp, AtMost(50)) | its HP is 50% or less | its HP is over 50%
Class(Foe, "mage") | the foe is a Mage | the foe is not a Mage
Equipped(Foe, "yew_bow") | the foe has the Yew bow equipped | the foe has no Yew bow equipped
Carries(Foe, "potion") | the foe carries a Potion | the foe carries no Potion
Tag(Foe, "beast") | the foe is of the beast kind | the foe is not of the beast kind
Is(Foe, Party) | the foe is in your party | the foe is not in your party
Near(Me, "north_gate", 1) | it is within 1 tile of the north gate | it is not within 1 tile of the north gate
Clone(Me, Is(2)) | its number in line is 2 | its number in line is not 2
Count(Enemy, AtLeast(3)) | at least 3 of the enemy are on the map | at most 2 of the enemy are on the map
Count(Enemy, Is(0)) | no enemy is on the map | an enemy is on the map
Terrain(Me, "forest") | it is on a tile of forest | it is not on a tile of forest
All([HasActed, Switch("alarm")]) | it has acted and Alarm is on | it has not acted or Alarm is off
Any([All([HasActed, WasAttacked]), Rout]) | no enemy is left, or both it has acted and it has been attacked | an enemy is left, and either it has not acted or it has not been attacked
Not(HasActed) | it has not acted | it has acted
Latch(Switch("alarm")) | it has happened that Alarm is on | it has never happened that Alarm is on
Rout | no enemy is left | an enemy is left
LeaderFallen | your leader has fallen | your leader is still standing
Fallen("p") | P has fallen | P is still standing
AnyFallen(Party) | one of your party has fallen | none of your party has fallen
Reaches(Enemy, "north_gate") | an enemy is at the north gate | no enemy is at the north gate
Seize("north_gate") | the north gate is seized | the north gate is not seized
Survive(3) | turn 3 has ended | turn 3 has not ended
Worded("the bell rings", HasActed) | the bell rings | it is not the case that the bell rings"#;

#[test]
fn every_condition_is_worded_plainly_and_negated() {
    let mut actual_lines = Vec::new();
    for line in CONDITION_CASES.lines() {
        let (source, _) = line.split_once(" | ").unwrap();
        let level = LevelFixture {
            enemy_fields: &format!("battle_ai: [(action: Attack, when: [{source}])]"),
            extra_fields: r#"places: { "north_gate": [(5, 0)] }, vars: { "wave_count": 0 }, switches: { "alarm": false }"#,
            ..DEFAULT_LEVEL
        };
        let battle = level.create_battle(1);
        let condition =
            &battle.get_character(find_unit(&battle, "e")).battle_ais[0].rows[0].when[0];
        let negation = Condition::Not(Box::new(condition.clone()));
        let texts = [condition, &negation].map(|condition| format_condition(&battle, condition));
        actual_lines.push(format!("{source} | {}", texts.join(" | ")));
    }
    actual_lines.retain(|actual| CONDITION_CASES.lines().all(|expected| expected != actual));
    assert!(actual_lines.is_empty(), "unexpected wording:\n{}", actual_lines.join("\n"));
}

#[test]
fn filters_and_conditions_are_part_of_the_sentence() {
    for (fields, expected) in [
        (r#"only: [Not(Is(Target, Unit("p")))]"#, "the closest foe in reach, other than P"),
        (r#"only: [Is(Target, Unit("p"))]"#, "P when in reach"),
        (
            r#"only: [Class(Target, "mage"), Not(Carries(Target, "potion"))]"#,
            "the closest foe in reach that is a Mage and carries no Potion",
        ),
        (
            "only: [Not(Percent(Target, Hp, AtMost(50)))]",
            "the closest foe in reach whose HP is over 50%",
        ),
        (
            "only: [Any([CanBeHurt, FoeWithin(1)])]",
            "the closest foe in reach, if that foe is vulnerable to its attacks or a foe is within 1 tile",
        ),
        (
            "when: [HasActed, Not(Latch(FoeWithin(1)))]",
            "the closest foe in reach, once it has acted, until a foe is within 1 tile",
        ),
        (
            r#"when: [Not(Worded("it rains", HasActed))]"#,
            "the closest foe in reach, unless it rains",
        ),
    ] {
        let rule = format!("(range: Reach, target: ClosestFoe, action: Attack, {fields})");
        let battle = start_battle_with_rules(&rule);
        let rule = &battle.get_movement_rules(find_unit(&battle, "e"))[0];
        assert_eq!(format_rule_definition(&battle, rule), format!("Attacks {expected}"));
    }
}

#[test]
fn the_log_keeps_its_own_wording_of_an_objective() {
    let extra_fields = r#"victory: [All([Survive(3), Not(Fallen("e"))])],
        defeat: [All([Survive(1), Not(Fallen("e"))])]"#;
    let mut battle = LevelFixture { extra_fields, ..DEFAULT_LEVEL }.create_battle(1);
    assert_eq!(format_victory_conditions(&battle).unwrap(), "Survive 3 turns and keep E standing");
    assert_eq!(list_defeat_conditions(&battle), ["turn 1 ends and E is still standing"]);
    let log = play_to_json_log(&mut battle, BotPolicy::Idle);
    assert_eq!(log.last().unwrap()["reason"], "turn 1 ends and not (E falls)");
}
