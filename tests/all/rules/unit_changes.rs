//! Changes of side, class and equipment, and the items of a dead unit.

use serde_json::{Value, json};
use sortie::content::{LevelOrigin, shipped};
use sortie::rules::character::{Category, Character, CharacterProgress, Difficulty, Role};
use sortie::rules::movement::PathCache;
use sortie::rules::{Command, StatId};

use crate::support::{
    DEFAULT_LEVEL, LevelFixture, assert_events, expect_hit, filter_events, find_skill, find_unit,
    list_used_skills, select_events,
};

/// `e` has no movement rules, so no duel occurs.
const PASSIVE_LEVEL: LevelFixture =
    LevelFixture { palette: r#"(id: "e", character: "e", at: [(5, 0)])"#, ..DEFAULT_LEVEL };

/// The level field for a script that runs `instructions` at the start of the battle.
fn format_start_script(instructions: &str) -> String {
    format!("events: [(on: Start, then: [{instructions}])]")
}

/// The withdrawals if `selector` joins the party, and then the group of `a` and `b` is withdrawn.
fn list_withdrawals_after_join(selector: &str) -> Vec<Value> {
    let fixture = LevelFixture {
        palette: r#"(id: "a", character: "e", at: [(4, 0)], group: "g"), (id: "b", character: "e", at: [(5, 0)], group: "g")"#,
        extra_fields: &format_start_script(&format!(
            r#"Join({selector}, Party), Withdraw(Group("g"))"#
        )),
        ..DEFAULT_LEVEL
    };
    select_events(&fixture.run_json_log(1), &["withdraw"])
}

#[test]
fn unit_that_changes_side_alone_leaves_its_group() {
    assert_events(&list_withdrawals_after_join(r#"Unit("a")"#), [json!({"unit": "b"})]);
}

#[test]
fn group_that_changes_side_keeps_its_members() {
    let withdrawals = list_withdrawals_after_join(r#"Group("g")"#);
    assert_events(&withdrawals, [json!({"unit": "a"}), json!({"unit": "b"})]);
}

/// `e` joins the party at the start, and summons a `minion` in the party's phase.
const RECRUIT_LEVEL: LevelFixture = LevelFixture {
    palette: r#"(id: "minion", character: "e", reserve: true), (id: "other", character: "unarmed", at: [(3, 0)]),
        (id: "e", character: "e", at: [(5, 0)], events: [(on: PhaseStart(Party), then: [Summon(copy: "minion", at: At(Me))])])"#,
    enemy_fields: r#"battle_ai: [(action: Skill("smash"))]"#,
    extra_fields: r#"events: [(on: Start, then: [Join(Unit("e"), Party)])]"#,
    ..DEFAULT_LEVEL
};

#[test]
fn recruit_loses_its_battle_ai_and_keeps_its_skills() {
    let battle = RECRUIT_LEVEL.start_battle();
    let recruit = battle.get_character(find_unit(&battle, "e"));
    assert!(!recruit.has_battle_ai());
    assert_eq!(recruit.skills, [find_skill(&battle, "smash")]);
}

#[test]
fn recruit_summons_units_for_its_new_side() {
    let battle = RECRUIT_LEVEL.start_battle();
    assert!(battle.are_allies(find_unit(&battle, "e"), find_unit(&battle, "minion.2")));
}

#[test]
fn area_attack_on_an_obstacle_hits_nearby_enemies() {
    let fixture = LevelFixture {
        skills: r#""storm": (kind: Magic, power: 2, area: 1)"#,
        player_fields: r#"attack: "storm""#,
        party: r#"(id: "p", character: "p", at: [(0, 0)], ai: (rules: [(range: InPlace, target: ClosestObstacle, action: Attack)]))"#,
        palette: r#"(id: "box", character: "crate", at: [(1, 0)]), (id: "e", character: "e", at: [(2, 0)])"#,
        ..DEFAULT_LEVEL
    };
    let hits = filter_events(&fixture.run_json_log(1), json!({"event": "hit", "unit": "e"}));
    assert_events(&hits, [expect_hit("e", 2, 18)]);
}

#[test]
fn row_that_targets_an_ally_evaluates_its_conditions_for_that_ally() {
    let fixture = LevelFixture {
        skills: r#""heal_ally": (kind: Heal, power: 1, range: (1, 3))"#,
        enemy_fields: r#"battle_ai: [(action: Skill("heal_ally"), aim: OtherFriend, priority: 2,
            when: [Stat(Target, Hp, AtLeast(5)), Is(Foe, Party)]), (action: Attack)]"#,
        palette: r#"(id: "e", character: "e", at: [(1, 0)], ai: (template: "assault")),
            (id: "excluded", character: "unarmed", at: [(2, 0)], hp: 2),
            (id: "eligible", character: "unarmed", at: [(3, 0)], hp: 9)"#,
        ..DEFAULT_LEVEL
    };
    let heals = select_events(&fixture.run_json_log(1), &["heal"]);
    assert_events(&heals, [json!({"unit": "eligible", "amount": 1, "hp": 10})]);
}

#[test]
fn gold_is_clamped_at_zero() {
    let extra_fields = &format_start_script(r#"Add("gold", 3), Add("gold", -5), Set("gold", -1)"#);
    let log = LevelFixture { extra_fields, ..PASSIVE_LEVEL }.run_json_log(1);
    assert_events(
        &filter_events(&log, json!({"var": "gold"})),
        [
            json!({"event": "earn", "amount": 3}),
            json!({"event": "earn", "amount": -3}),
            json!({"event": "set", "value": 0}),
        ],
    );
}

#[test]
fn other_party_variables_can_be_negative() {
    let extra_fields = &format_start_script(r#"Add("score", -5)"#);
    let log = LevelFixture { extra_fields, ..PASSIVE_LEVEL }.run_json_log(1);
    let changes = filter_events(&log, json!({"var": "score"}));
    assert_events(&changes, [json!({"event": "earn", "amount": -5})]);
}

const KEY_CARRIER: &str = r#"(id: "e", character: "e", at: [(5, 0)], hp: 1, items: ["key"])"#;

/// Asserts that the only item transfer in the first turn gives the key to `unit_id`.
#[track_caller]
fn assert_key_recipient(fixture: LevelFixture, unit_id: &str) {
    assert_events(
        &select_events(&fixture.run_json_log(1), &["loot", "part"]),
        [json!({"event": "loot", "unit": unit_id, "item": "key", "stored": false})],
    );
}

#[test]
fn item_of_an_enemy_killed_by_a_script_goes_to_the_party() {
    let extra_fields = &format_start_script("Hurt(Enemy, 9)");
    assert_key_recipient(LevelFixture { palette: KEY_CARRIER, extra_fields, ..DEFAULT_LEVEL }, "p");
}

#[test]
fn item_of_an_enemy_killed_by_a_third_side_goes_to_the_killer() {
    let fixture = LevelFixture {
        palette: &format!(
            r#"{KEY_CARRIER}, (id: "wolf", character: "e", side: "beasts", at: [(4, 0)], ai: (template: "defense"))"#
        ),
        extra_fields: r#"sides: [(id: "beasts", foes: ["party", "enemy"])]"#,
        ..DEFAULT_LEVEL
    };
    assert_key_recipient(fixture, "wolf");
}

#[test]
fn dead_party_member_transfers_only_items_that_the_level_refers_to() {
    let fixture = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "p", at: [(1, 0)], items: ["key", "potion"])"#,
        extra_fields: r#"events: [(on: Start, then: [Hurt(Unit("q"), 99)]), (on: Command("Open"), then: [Take(Me, "key")])]"#,
        ..PASSIVE_LEVEL
    };
    assert_key_recipient(fixture, "p");
}

#[test]
fn initial_items_beyond_the_inventory_size_are_stored() {
    let player_fields = r#"items: ["key", "key", "potion"]"#;
    let battle =
        LevelFixture { player_fields, rules: "pack_size: 2", ..PASSIVE_LEVEL }.start_battle();
    assert_eq!(battle.get_character(find_unit(&battle, "p")).progress.inventory.len(), 2);
    assert_eq!(battle.stored_items().len(), 1);
}

#[test]
fn reclass_can_lower_stats_and_class_change_cannot() {
    let get_max_hp_after = |change| {
        let extra_fields = &format_start_script(&format!(r#"Change(Party, {change}("villager"))"#));
        let battle = LevelFixture { extra_fields, ..PASSIVE_LEVEL }.start_battle();
        battle.get_unit(find_unit(&battle, "p")).max_hp()
    };
    assert_eq!(get_max_hp_after("Class"), 20);
    assert_eq!(get_max_hp_after("Reclass"), 14);
}

#[test]
fn unequipping_and_reequipping_armour_preserves_hp() {
    let extra_fields = r#"items: { "plate": (tags: ["armour"], bonus: (hp: 5)) }"#;
    for hp in [1, 20, 22, 25] {
        let party = &format!(
            r#"(id: "p", character: "p", at: [(0, 0)], hp: {hp}, equipment: {{ "body": "plate" }})"#
        );
        let mut battle = LevelFixture { party, extra_fields, ..PASSIVE_LEVEL }.start_battle();
        let unit = find_unit(&battle, "p");
        let (&slot, &plate) =
            battle.get_character(unit).progress.equipment.first_key_value().unwrap();
        for item in [None, Some(plate), None, Some(plate)] {
            battle.apply_command(Command::Equip { unit, slot, item }, &mut |_| {}).unwrap();
            battle.run_to_player_turn(&mut PathCache::default(), &mut |_| {});
        }
        assert_eq!(battle.get_unit(unit).hp, hp);
    }
}

#[test]
fn off_hand_weapon_attacks_once_if_the_first_is_out_of_range() {
    let player_fields = r#"equipment: { "hand": "bow", "off_hand": "dagger" }"#;
    let log = LevelFixture { player_fields, ..DEFAULT_LEVEL }.run_json_log(1);
    assert_eq!(list_used_skills(&log, "p"), ["stab"]);
}

#[test]
fn every_shipped_enemy_scales_with_difficulty_and_level() {
    for level_id in shipped::list_level_ids() {
        let level = LevelOrigin::Shipped(level_id).load().level.unwrap();
        let data = &level.data;
        for (id, definition) in data.characters.iter() {
            if definition.category != Category::Enemy || definition.is_obstacle {
                continue;
            }
            let get_max_hp = |level, difficulty| {
                let progress =
                    CharacterProgress::new(data, id, Some(level), Role::Enemy(difficulty));
                Character::new(data, progress).stats[StatId::HP]
            };
            let baseline = get_max_hp(5, Difficulty::Normal);
            assert!(get_max_hp(5, Difficulty::Hard) > baseline, "{}", definition.label.id);
            assert!(get_max_hp(20, Difficulty::Normal) > baseline, "{}", definition.label.id);
        }
    }
}
