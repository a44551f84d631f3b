//! Skills and traits that are unlocked by levels and items.

use serde_json::json;
use sortie::rules::{Battle, Command};

use super::fixtures::{
    CharacterFixture, assert_character_diagnostic, assert_diagnostic, create_fixture,
};
use super::probabilities::assert_percent_near;
use crate::support::{
    assert_events, filter_events, find_skill, find_unit, list_used_skills, load_level,
    select_events,
};

fn knows_skill(battle: &Battle, unit_id: &str, skill_id: &str) -> bool {
    battle.get_character(find_unit(battle, unit_id)).knows_skill(find_skill(battle, skill_id))
}

/// Whether `p` knows a skill that is unlocked at `unlock_levels`, when it is at `levels`. Both
/// arrays are for the character, the class and the subclass, in that order.
fn is_skill_unlocked(unlock_levels: [i32; 3], levels: [i32; 3]) -> bool {
    let [own_unlock, class_unlock, subclass_unlock] =
        unlock_levels.map(|level| format!(r#"learns: [(level: {level}, skill: "fire")]"#));
    let [level, class_level, subclass_level] = levels;
    let fixture = CharacterFixture {
        player_fields: &format!(
            r#"{own_unlock}, subclass: "b", level: {level}, class_level: {class_level}, subclass_level: {subclass_level}"#
        ),
        class_a: &class_unlock,
        class_b: &subclass_unlock,
        ..create_fixture()
    };
    knows_skill(&fixture.start_session().battle, "p", "fire")
}

/// The percentage of seeds, rounded up, in which `unit_id` knows a skill that its class unlocks
/// with a 40% chance from level 2.
fn measure_unlock_percent(unit_id: &str, class_fields: &str, character_fields: &str) -> usize {
    const SEED_COUNT: usize = 2_000;
    let fixture = CharacterFixture {
        class_a: &format!(r#"learns: [(level: 2, skill: "fire", chance: 40)], {class_fields}"#),
        player_fields: character_fields,
        enemy_fields: character_fields,
        ..create_fixture()
    };
    let battles = fixture.iter_battles(SEED_COUNT as u64);
    let unlock_count = battles.filter(|battle| knows_skill(battle, unit_id, "fire")).count();
    (100 * unlock_count).div_ceil(SEED_COUNT)
}

#[test]
fn skill_unlocks_at_the_character_level_if_that_is_lowest() {
    assert!(!is_skill_unlocked([2, 3, 4], [1, 1, 1]));
    assert!(is_skill_unlocked([2, 3, 4], [2, 2, 2]));
}

#[test]
fn skill_unlocks_at_the_class_level_if_that_is_lowest() {
    assert!(!is_skill_unlocked([5, 3, 4], [2, 2, 2]));
    assert!(is_skill_unlocked([5, 3, 4], [3, 3, 3]));
}

#[test]
fn each_unlock_is_compared_with_the_level_of_its_own_profile() {
    assert!(!is_skill_unlocked([5, 3, 4], [4, 2, 3]));
    assert!(is_skill_unlocked([5, 3, 4], [5, 1, 1]));
    assert!(is_skill_unlocked([5, 3, 4], [1, 3, 1]));
    assert!(is_skill_unlocked([5, 3, 4], [1, 1, 4]));
}

#[test]
fn level_up_unlocks_tagged_skills_and_activates_traits() {
    let fixture = CharacterFixture {
        class_a: r#"learns: [(level: 2, tag: "art"), (level: 2, trait: "strong"), (level: 3, skill: "fire")]"#,
        skills: r#""x": (kind: Magic, tags: ["art"]), "y": (kind: Magic, tags: ["art"]), "z": (kind: Magic)"#,
        rules: r#"experience: (acting: "100")"#,
        extra_fields: r#"states: { "strong": (bonus: (atk: 3)) }"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    assert_events(
        &select_events(&session.run_attack(), &["grow", "gain"]),
        [
            json!({"unit": "p", "level": 2, "class": "a", "gains": {}, "learns": ["x", "y", "strong"]}),
        ],
    );
    assert_eq!(session.get_stat("p", "atk"), 3);
}

#[test]
fn trait_cannot_be_cured() {
    let fixture = CharacterFixture {
        player_fields: r#"traits: ["mending"]"#,
        enemy_fields: r#"attack: "strip""#,
        skills: r#""strip": (kind: Physical, power: 9, cures: ["mending"])"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    assert_events(&select_events(&session.run_attack(), &["lose"]), []);
    assert_events(
        &filter_events(&session.run_command(Command::EndPhase), json!({"state": "mending"})),
        [json!({"event": "upkeep", "unit": "p", "change": 2, "hp": 13})],
    );
}

#[test]
fn item_grants_a_skill_or_a_trait_only_once() {
    let fixture = CharacterFixture {
        player_fields: r#"items: ["tome", "tome"]"#,
        items: r#""tome": (effect: (kind: Buff, grants: [Skill("fire"), Trait("steady")]))"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    assert_events(
        &select_events(&session.use_skill_on_self("item.tome"), &["grow", "gain"]),
        ["fire", "steady"].map(
            |ability| json!({"unit": "p", "level": 1, "class": "a", "gains": {}, "learns": [ability]}),
        ),
    );
    assert!(session.check_skill("item.tome", "p").is_err());
}

#[test]
fn unlock_chance_is_rolled_at_each_level() {
    assert_eq!(measure_unlock_percent("p", "", "level: 1"), 0);
    assert_percent_near(measure_unlock_percent("p", "", "level: 2"), 40);
    assert_percent_near(measure_unlock_percent("p", "", "level: 3"), 64);
}

#[test]
fn class_sense_scales_the_unlock_chance() {
    assert_percent_near(measure_unlock_percent("p", "sense: 50", "level: 2"), 20);
    assert_eq!(measure_unlock_percent("p", "sense: 0", "level: 20"), 0);
}

#[test]
fn character_sense_overrides_class_sense() {
    assert_percent_near(measure_unlock_percent("p", "sense: 50", "level: 2, sense: 200"), 80);
}

#[test]
fn enemy_never_gains_a_random_unlock() {
    assert_eq!(measure_unlock_percent("e", "sense: 1000", "level: 20"), 0);
}

#[test]
fn enemy_unlocks_traits_but_not_skills() {
    let fixture = CharacterFixture {
        class_a: r#"learns: [(skill: "class_skill"), (trait: "steady")]"#,
        enemy_fields: r#"skills: ["own_skill"],
            battle_ai: [(action: Learned(Strongest)), (action: Skill("row_skill"), priority: 0)]"#,
        skills: r#""class_skill": (kind: Magic, power: 9), "own_skill": (kind: Magic, power: 6),
            "row_skill": (kind: Magic, power: 1)"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    assert!(!knows_skill(&session.battle, "e", "class_skill"));
    assert!(knows_skill(&session.battle, "e", "own_skill"));
    assert!(knows_skill(&session.battle, "e", "row_skill"));
    assert_eq!(session.get_character("e").traits.len(), 1);
    assert_eq!(list_used_skills(&session.run_attack(), "e"), ["own_skill"]);
}

#[test]
fn an_unlock_by_tag_omits_rare_skills() {
    let fixture = CharacterFixture {
        class_a: r#"learns: [(tag: "heal"), (tag: "buff")]"#,
        skills: r#""x": (kind: Heal), "y": (kind: Heal, rare: true)"#,
        ..create_fixture()
    };
    let battle = fixture.start_session().battle;
    let known_skills = ["x", "y", "revive", "encore"].map(|id| knows_skill(&battle, "p", id));
    assert_eq!(known_skills, [true, false, false, false]);
}

/// The indices seed the rolls of `chance`, so they must equal those of format 1.
#[test]
fn new_built_in_definitions_do_not_change_the_indices_of_a_level() {
    let level = load_level(
        r#"(
            map: [".."], party: [(id: "p", character: "captain", at: [(0, 0)])],
            skills: { "x": (kind: Magic), "revive": (kind: Heal) }, states: { "y": () },
        )"#,
    );
    let skills = &level.data.skills.rows()[49..];
    assert_eq!([&skills[0].label.id, &skills[1].label.id], ["x", "revive"]);
    assert!(!skills[1].revives);
    assert_eq!(level.data.status_effects.rows()[14].label.id, "y");
}

#[test]
fn unlock_needs_exactly_one_ability() {
    let message = "this needs exactly one of `skill`, `tag`, `trait`";
    assert_character_diagnostic("learns: [§(level: 2)]", message);
    assert_character_diagnostic(r#"learns: [§(skill: "fire", trait: "steady")]"#, message);
}

#[test]
fn unlock_of_an_unused_tag_is_a_warning() {
    assert_character_diagnostic(
        r#"learns: [(tag: §"nope")]"#,
        "warning: no skill has the tag `nope`",
    );
}

#[test]
fn trait_must_be_a_permanent_status_effect() {
    let message = "`poison` is a state that ends, so it can't be a trait";
    assert_character_diagnostic(r#"learns: [(trait: §"poison")]"#, message);
    assert_character_diagnostic(r#"traits: [§"poison"]"#, message);
}

#[test]
fn unlock_count_is_limited() {
    let skills: String =
        (0..129).map(|index| format!(r#""s{index}": (kind: Magic, tags: ["t"]), "#)).collect();
    assert_diagnostic(
        &format!(
            r#"skills: {{ {skills} }}, classes: {{ "x": (learns: [(tag: "t"), §(tag: "t")]) }}"#
        ),
        "`learns` may give at most 256 skills and traits",
    );
}
