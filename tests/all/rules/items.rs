//! Equipment, item restrictions and consumable items.

use serde_json::json;
use sortie::rules::character::Difficulty;
use sortie::rules::{BattleConfig, Command, CommandError, Pos};

use super::fixtures::{
    CharacterFixture, TestSession, assert_character_diagnostic, assert_diagnostic, create_fixture,
    list_diagnostics,
};
use crate::cli::{create_temp_directory, run_sortie};
use crate::support::{
    assert_events, expect_hit, filter_events, find_unit, list_used_skills, select_events,
    to_json_log,
};

const DART: &str = r#""dart": (effect: (extends: "fire", accuracy: 100))"#;

/// Validates equipping a sword. `restrictions` and `levels` are for the character, the class and
/// the subclass, in that order. An empty restriction is omitted.
fn check_sword(restrictions: [&str; 3], levels: [i32; 3]) -> Result<(), CommandError> {
    let [own_fields, class_fields, subclass_fields] = restrictions.map(|fields| match fields {
        "" => String::new(),
        _ => format!(r#"restrictions: [(item: "sword", {fields})]"#),
    });
    let [level, class_level, subclass_level] = levels;
    let fixture = CharacterFixture {
        player_fields: &format!(
            r#"items: ["sword"], subclass: "b",
            level: {level}, class_level: {class_level}, subclass_level: {subclass_level}, {own_fields}"#
        ),
        class_a: &class_fields,
        class_b: &subclass_fields,
        ..create_fixture()
    };
    fixture.start_session().check_equip("hand", "sword")
}

#[test]
fn class_can_allow_an_item_that_the_character_forbids() {
    let restrictions = ["usable: false", "level: 4", "level: 3"];
    assert_eq!(check_sword(restrictions, [9, 3, 9]), Err(CommandError::LevelTooLow(4)));
    assert_eq!(check_sword(restrictions, [1, 4, 1]), Ok(()));
}

#[test]
fn class_can_forbid_an_item_that_the_character_and_subclass_allow() {
    let restrictions = ["level: 2", "usable: false", "level: 3"];
    assert_eq!(check_sword(restrictions, [20; 3]), Err(CommandError::Forbidden));
}

#[test]
fn class_level_requirement_overrides_lower_ones() {
    let restrictions = ["level: 2", "level: 4", "level: 3"];
    assert_eq!(check_sword(restrictions, [3; 3]), Err(CommandError::LevelTooLow(4)));
    assert_eq!(check_sword(restrictions, [4; 3]), Ok(()));
}

#[test]
fn restriction_falls_back_to_the_subclass_then_the_character() {
    assert_eq!(
        check_sword(["level: 2", "", "level: 3"], [9, 9, 2]),
        Err(CommandError::LevelTooLow(3))
    );
    assert_eq!(check_sword(["level: 2", "", ""], [1, 9, 9]), Err(CommandError::LevelTooLow(2)));
    assert_eq!(check_sword(["", "", ""], [1; 3]), Ok(()));
}

#[test]
fn restriction_by_id_overrides_restriction_by_tag() {
    let player_fields = r#"items: ["sword", "rapier"],
        restrictions: [(tag: "sword", usable: false), (item: "rapier", usable: true)]"#;
    let session = CharacterFixture { player_fields, ..create_fixture() }.start_session();
    assert_eq!(session.check_equip("hand", "sword"), Err(CommandError::Forbidden));
    assert_eq!(session.check_equip("hand", "rapier"), Ok(()));
}

#[test]
fn restriction_applies_to_consumable_items() {
    let fixture = CharacterFixture {
        player_fields: r#"items: ["potion"], restrictions: [(item: "potion", level: 2)]"#,
        player_entry: "hp: 1",
        ..create_fixture()
    };
    assert!(fixture.start_session().check_skill("item.potion", "p").is_err());
}

#[test]
fn class_change_unequips_forbidden_items() {
    let fixture = CharacterFixture {
        class_b: r#"stats: (hp: 20), restrictions: [(tag: "sword", usable: false)]"#,
        player_fields: r#"equipment: { "hand": "sword", "body": "mail" }, items: ["promotion"]"#,
        items: r#""promotion": (effect: (kind: Buff, grants: [Class("b")]))"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    session.use_skill_on_self("item.promotion");
    assert_eq!(session.list_inventory("p"), ["sword"]);
    assert_eq!(session.get_stat("p", "def"), 2);
}

/// The damage of each hit of `p` against 4 `def`. `p` has 14 `atk` without weapons, the weapon
/// `first` in its hand, and `off_hand_item` in its off hand. The slots' modifiers are 80% and 50%.
fn list_dual_wield_damage(modifier_target: &str, off_hand_item: &str) -> Vec<i64> {
    let fixture = CharacterFixture {
        player_fields: &format!(
            r#"stats: (atk: 10), equipment: {{ "hand": "first", "off_hand": "{off_hand_item}", "body": "spikes" }}"#
        ),
        enemy_fields: "stats: (hp: 999, def: 4)",
        skills: r#""one": (kind: Physical, formula: "me.atk * modifier / 50 - foe.def"),
            "two": (kind: Physical, formula: "me.atk * 3 * modifier / 100 - foe.def"),
            "far": (kind: Physical, range: (2, 2))"#,
        items: r#""first": (tags: ["weapon"], attack: "one", bonus: (atk: 16)),
            "second": (tags: ["weapon"], attack: "two", bonus: (atk: 6)),
            "sling": (tags: ["weapon"], attack: "far"),
            "spikes": (tags: ["armour"], bonus: (atk: 4))"#,
        extra_fields: &format!(
            r#"slots: {{ "hand": (takes: ["weapon"], modifier: 80, modifies: {modifier_target}),
                "off_hand": (takes: ["weapon"], modifier: 50, modifies: {modifier_target}) }}"#
        ),
        ..create_fixture()
    };
    let log = fixture.start_session().run_attack();
    let hits = filter_events(&log, json!({"event": "hit", "unit": "e"}));
    hits.iter().map(|hit| hit["damage"].as_i64().unwrap()).collect()
}

#[test]
fn each_of_two_weapons_uses_its_own_bonus_formula_and_modifier() {
    // The total `atk` is 14 + 16 for the first weapon, and 14 + 6 for the second.
    for (modifier_target, expected) in [
        ("Damage", [(30 * 2 - 4) * 80 / 100, (20 * 3 - 4) / 2]),
        ("TotalAttack", [24 * 2 - 4, 10 * 3 - 4]),
        ("WeaponAttack", [(14 + 12) * 2 - 4, (14 + 3) * 3 - 4]),
        ("Formula", [30 * 80 / 50 - 4, 20 * 3 / 2 - 4]),
    ] {
        assert_eq!(
            list_dual_wield_damage(modifier_target, "second"),
            expected,
            "{modifier_target}"
        );
    }
}

#[test]
fn slot_modifier_is_ignored_if_only_one_weapon_attacks() {
    for modifier_target in ["Damage", "TotalAttack", "WeaponAttack", "Formula"] {
        assert_eq!(list_dual_wield_damage(modifier_target, ""), [56], "{modifier_target}");
        assert_eq!(list_dual_wield_damage(modifier_target, "sling"), [56], "{modifier_target}");
    }
}

#[test]
fn weapon_replaces_the_range_critical_rate_and_formula_of_the_unarmed_attack() {
    let fixture = CharacterFixture {
        player_fields: r#"attack: "fist", items: ["club"]"#,
        palette: r#"(id: "far", character: "e", at: [(2, 0)])"#,
        skills: r#""fist": (kind: Physical, range: (1, 2), critical: 100, formula: "3")"#,
        items: r#""club": (tags: ["weapon"], attack: "blow")"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    let ranged_attack = session.create_attack_command("far");
    assert_events(
        &select_events(&session.clone().run_command(ranged_attack), &["hit"]),
        [json!({"unit": "far", "damage": 6, "critical": true, "hp": 14})],
    );

    assert_events(
        &session.equip_item("hand", "club"),
        [json!({"event": "equip", "unit": "p", "slot": "hand", "item": "club"})],
    );
    assert_eq!(session.battle.check_command(ranged_attack), Err(CommandError::OutOfRange));
    assert_events(
        &filter_events(&session.run_attack(), json!({"event": "hit", "unit": "e"})),
        [expect_hit("e", 5, 15)],
    );
}

/// `p` has a full inventory, a hand that can't be empty, and fixed armour.
fn start_equipment_session() -> TestSession {
    let fixture = CharacterFixture {
        player_fields: r#"equipment: { "hand": "sword", "body": "mail", "charm": "ring" },
            items: ["axe", "cloak"], locks: { "hand": NeverEmpty }"#,
        rules: "pack_size: 2",
        extra_fields: r#"slots: { "body": (takes: ["armour"], lock: Fixed) }"#,
        ..create_fixture()
    };
    fixture.start_session()
}

#[test]
fn invalid_equip_command_returns_the_specific_error() {
    let session = start_equipment_session();
    for (slot, item, expected) in [
        ("hand", "", CommandError::SlotNeverEmpty),
        ("body", "", CommandError::SlotFixed),
        ("body", "cloak", CommandError::SlotFixed),
        ("hand", "cloak", CommandError::WrongSlot),
        ("hand", "bow", CommandError::NotInInventory),
        ("charm", "", CommandError::InventoryFull),
    ] {
        assert_eq!(session.check_equip(slot, item), Err(expected), "slot {slot:?}, item {item:?}");
    }
}

#[test]
fn equip_moves_the_previous_item_to_the_inventory() {
    let mut session = start_equipment_session();
    session.equip_item("hand", "axe");
    assert_eq!(session.list_inventory("p"), ["cloak", "sword"]);
}

#[test]
fn equip_is_rejected_after_the_unit_turn() {
    let mut session = start_equipment_session();
    session.run_command(Command::Wait { unit: find_unit(&session.battle, "p") });
    assert_eq!(session.check_equip("hand", "axe"), Err(CommandError::AlreadyDone));
}

#[test]
fn item_bonuses_and_traits_apply_only_while_equipped() {
    let fixture = CharacterFixture {
        player_fields: r#"equipment: { "body": "plate" }"#,
        items: r#""plate": (tags: ["armour"], bonus: (hp: 5), traits: ["hard"])"#,
        extra_fields: r#"states: { "hard": (bonus: (def: 3)) }"#,
        ..create_fixture()
    };
    let get_hp_max_hp_and_def = |session: &TestSession| {
        [session.get_hp("p"), session.get_stat("p", "hp"), session.get_stat("p", "def")]
    };
    let mut session = fixture.start_session();
    assert_eq!(get_hp_max_hp_and_def(&session), [25, 25, 3]);
    session.equip_item("body", "");
    assert_eq!(get_hp_max_hp_and_def(&session), [20, 20, 0]);
    session.equip_item("body", "plate");
    assert_eq!(get_hp_max_hp_and_def(&session), [25, 25, 3]);
}

#[test]
fn item_used_on_the_map_is_consumed_and_ends_the_turn() {
    let fixture = CharacterFixture {
        player_fields: r#"items: ["potion", "ether"]"#,
        player_entry: "sp: 1",
        party: r#"(id: "q", character: "p", at: [(0, 1)], hp: 3)"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    assert_eq!(session.check_skill("item.potion", "p"), Err(CommandError::NoEffect));
    assert_events(
        &session.run_command(session.create_skill_command("item.potion", "q")),
        [
            json!({"event": "act", "unit": "p", "skill": "item.potion"}),
            json!({"event": "heal", "unit": "q", "amount": 12, "hp": 15}),
        ],
    );
    assert_eq!(session.check_skill("item.ether", "p"), Err(CommandError::AlreadyDone));

    session.run_command(Command::EndPhase);
    assert!(session.check_skill("item.potion", "q").is_err());
    assert_events(
        &session.use_skill_on_self("item.ether"),
        [
            json!({"event": "act", "unit": "p", "skill": "item.ether"}),
            json!({"event": "pool", "unit": "p", "stat": "sp", "change": 3, "left": 4}),
        ],
    );
    assert!(session.list_inventory("p").is_empty());
    assert_eq!(session.list_inventory("q"), ["potion", "ether"]);
}

/// Each unit has two duel actions. `p` has 12 HP, two darts, and a herb, which is a quick item.
fn start_duel_item_session() -> TestSession {
    let fixture = CharacterFixture {
        player_fields: r#"items: ["dart", "dart", "herb"]"#,
        player_entry: "hp: 12, sp: 0",
        items: DART,
        ..create_fixture()
    };
    let text = fixture.to_ron().replace("base: 1, most: 1", "base: 2");
    TestSession::from_ron(&text, BattleConfig::default())
}

#[test]
fn quick_item_takes_no_action_and_a_chosen_item_is_used_once() {
    let mut session = start_duel_item_session();
    session.apply_command(session.create_attack_command("e"));

    let events = session.apply_command(session.create_duel_command("item.herb"));
    assert_events(
        &select_events(&to_json_log(&session.battle, &events), &["act"]),
        [json!({"unit": "p", "action": "quick", "skill": "item.herb"})],
    );
    let log = session.run_command(session.create_duel_command("item.dart"));
    assert_eq!(list_used_skills(&log, "p"), ["item.dart", "blow"]);
    assert_eq!(session.list_inventory("p"), ["dart"]);
    assert_eq!(session.get_hp("p"), 12 + 5 - 10);
    assert_eq!(session.get_hp("e"), 10);
}

#[test]
fn item_selected_for_an_attack_is_used_once() {
    let mut session = start_duel_item_session();
    let log = session.run_command(session.create_skill_attack_command("item.dart"));
    assert_eq!(list_used_skills(&log, "p"), ["item.dart", "blow"]);
}

#[test]
fn battle_ai_uses_an_item_until_none_is_left() {
    let enemy_fields = r#"items: ["potion"], battle_ai: [(action: Item("potion"))]"#;
    let mut session = CharacterFixture { enemy_fields, ..create_fixture() }.start_session();
    assert_eq!(list_used_skills(&session.run_attack(), "e"), ["item.potion"]);
    session.run_command(Command::EndPhase);
    assert_eq!(list_used_skills(&session.run_attack(), "e"), ["blow"]);
}

#[test]
fn status_effect_can_disable_all_items() {
    let fixture = CharacterFixture {
        player_fields: r#"items: ["potion"]"#,
        player_entry: r#"hp: 1, states: ["s"]"#,
        extra_fields: r#"states: { "s": (disables: ["item"]) }"#,
        ..create_fixture()
    };
    assert_eq!(
        fixture.start_session().check_skill("item.potion", "p"),
        Err(CommandError::Disabled)
    );
}

#[test]
fn status_effect_can_disable_an_item_by_a_custom_tag() {
    let fixture = CharacterFixture {
        player_fields: r#"items: ["ale"]"#,
        player_entry: r#"hp: 1, states: ["s"]"#,
        items: r#""ale": (effect: (kind: Heal, power: 1, tags: ["drink"]))"#,
        extra_fields: r#"states: { "s": (disables: ["drink"]) }"#,
        ..create_fixture()
    };
    assert_eq!(fixture.start_session().check_skill("item.ale", "p"), Err(CommandError::Disabled));
}

#[test]
fn conditions_test_equipment_inventory_and_tags() {
    for (condition, expected) in [
        (r#"Equipped(Foe, "mail")"#, true),
        (r#"Equipped(Foe, "key")"#, false),
        (r#"Carries(Foe, "key")"#, true),
        (r#"Carries(Foe, "mail")"#, false),
        (r#"Tag(Me, "of_class")"#, true),
        (r#"Tag(Foe, "own")"#, true),
        (r#"Tag(Me, "own")"#, false),
    ] {
        let fixture = CharacterFixture {
            class_a: r#"tags: ["of_class"]"#,
            player_fields: r#"tags: ["own"], equipment: { "body": "mail" }, items: ["key"]"#,
            enemy_fields: &format!("battle_ai: [(action: Nothing, when: [{condition}])]"),
            ..create_fixture()
        };
        let log = fixture.start_session().run_attack();
        let is_row_selected =
            !filter_events(&log, json!({"unit": "e", "action": "nothing"})).is_empty();
        assert_eq!(is_row_selected, expected, "{condition}");
    }
}

/// A session on hard difficulty in which `p` has equipped, unequipped and consumed items.
fn play_item_session() -> TestSession {
    let fixture = CharacterFixture {
        player_fields: r#"items: ["mail", "dart", "potion"], equipment: { "charm": "ring" }"#,
        items: DART,
        ..create_fixture()
    };
    let mut session = fixture.start_session_with(3, Difficulty::Hard);
    session.equip_item("body", "mail");
    session.equip_item("charm", "");
    session.apply_command(session.create_attack_command("e"));
    session.run_command(session.create_duel_command("item.dart"));
    session.run_command(Command::EndPhase);
    session.use_skill_on_self("item.potion");
    session
}

#[test]
fn save_preserves_equipment_inventory_and_difficulty() {
    let session = play_item_session();
    let reloaded = session.save_and_reload();
    assert_eq!(reloaded.battle.compute_fingerprint(), session.battle.compute_fingerprint());
    assert_eq!(reloaded.list_inventory("p"), ["ring"]);
    assert_eq!(reloaded.get_stat("e", "hp"), 23);
}

#[test]
fn replay_includes_equip_events() {
    let directory = create_temp_directory(&[("a.sortie", &play_item_session().serialize_save())]);
    let (status, stdout, _) = run_sortie(directory.path(), "replay a.sortie --json");
    assert_eq!(status, 0);
    assert!(
        stdout.contains(r#"{"event":"equip","unit":"p","slot":"charm","item":null}"#),
        "{stdout}"
    );
}

#[test]
fn undoing_a_move_keeps_later_equipment_changes() {
    let player_fields = r#"items: ["mail"]"#;
    let mut session = CharacterFixture { player_fields, ..create_fixture() }.start_session();
    let unit = find_unit(&session.battle, "p");
    session.run_command(Command::Move { unit, to: Pos::new(0, 1) });
    session.equip_item("body", "mail");
    session.rewind(0);
    assert_eq!(session.battle.get_unit(unit).pos, Pos::new(0, 0));
    assert_eq!(session.save_and_reload().get_stat("p", "def"), 2);
}

#[test]
fn equipment_in_the_wrong_slot_is_reported() {
    assert_character_diagnostic(
        r#"equipment: { "off_hand": §"bow" }"#,
        "`off_hand` takes only an item that has the tag `shield` or `dagger`",
    );
}

#[test]
fn unknown_slots_and_items_are_reported() {
    assert_character_diagnostic(
        r#"locks: { §"hnad": Fixed }"#,
        "unknown slot `hnad` (did you mean `hand`?)",
    );
    assert_character_diagnostic(
        r#"items: [§"potoin"]"#,
        "unknown item `potoin` (did you mean `potion`?)",
    );
}

#[test]
fn invalid_restrictions_are_reported() {
    assert_character_diagnostic(
        "restrictions: [§(level: 2)]",
        "this needs exactly one of `item`, `tag`",
    );
    assert_character_diagnostic(
        r#"restrictions: [§(item: "bow")]"#,
        "this needs exactly one of `usable`, `level`",
    );
    assert_character_diagnostic(
        r#"restrictions: [(tag: §"nope", level: 2)]"#,
        "warning: no item has the tag `nope`",
    );
}

#[test]
fn item_row_needs_an_item_with_an_effect() {
    assert_character_diagnostic(
        r#"battle_ai: [(action: Item(§"key"))]"#,
        "`key` has no `effect` to use",
    );
}

#[test]
fn weapon_with_a_non_attack_skill_is_a_warning() {
    assert_diagnostic(
        r#"items: { "x": (attack: §"mend") }"#,
        "warning: `mend` is not an attack skill, so it gives no normal attack",
    );
}

#[test]
fn initial_equipment_that_violates_a_restriction_or_a_lock_is_a_warning() {
    let list_warnings = |player_fields| {
        list_diagnostics(&CharacterFixture { player_fields, ..create_fixture() }.to_ron())
    };
    assert_eq!(
        list_warnings(r#"equipment: { "hand": "bow" }, restrictions: [(tag: "bow", level: 2)]"#),
        [r#"Warning at "p": `p` starts with `bow`, which it may not use"#]
    );
    assert_eq!(
        list_warnings(r#"locks: { "hand": NeverEmpty }"#),
        [r#"Warning at "p": `p` starts with nothing in `hand`, but that slot must never be empty"#]
    );
}

#[test]
fn slot_count_is_limited() {
    let slots: String = (4..32).map(|index| format!(r#""s{index}": (), "#)).collect();
    assert_diagnostic(
        &format!(r#"slots: {{ {slots} §"z": () }}"#),
        "there may be at most 32 slots",
    );
}
