//! Weapons that wear out.

use serde_json::json;
use sortie::rules::{Command, ItemId};

use crate::rules::fixtures::{CharacterFixture, TestSession, assert_diagnostic, create_fixture};
use crate::support::{assert_events, expect_hit, select_events};

fn start_session(player_fields: &str) -> TestSession {
    let items = r#""shard": (tags: ["weapon"], attack: "blow", bonus: (atk: 2), durability: 2)"#;
    CharacterFixture {
        items,
        player_fields,
        enemy_fields: r#"attack: "blow", stats: (hp: 99)"#,
        ..create_fixture()
    }
    .start_session()
}

fn get_weapon(session: &TestSession) -> Option<ItemId> {
    session.get_character("p").weapons.first().map(|weapon| weapon.item)
}

#[test]
fn a_weapon_breaks_after_its_last_attack() {
    let mut session = start_session(r#"equipment: { "hand": "shard" }"#);
    let mut log = Vec::new();
    for _ in 0..3 {
        log.extend(session.run_attack());
        session.run_command(Command::EndPhase);
    }
    log.retain(|entry| entry["unit"] == "e" || entry["event"] == "break");
    assert_events(
        &select_events(&log, &["hit", "break"]),
        [
            expect_hit("e", 7, 92),
            expect_hit("e", 7, 85),
            json!({"event": "break", "unit": "p", "item": "shard"}),
            expect_hit("e", 5, 80),
        ],
    );
}

#[test]
fn a_spare_weapon_replaces_a_broken_one() {
    let mut session =
        start_session(r#"equipment: { "hand": "shard" }, items: ["potion", "shard"]"#);
    session.run_attack();
    session.run_command(Command::EndPhase);
    session.run_attack();
    assert_eq!(get_weapon(&session).map(ItemId::wear), Some(0));
    assert_eq!(session.list_inventory("p"), ["potion"]);
}

#[test]
fn wear_stays_with_its_copy_through_a_change_of_equipment_and_a_save() {
    let mut session = start_session(r#"equipment: { "hand": "shard" }, items: ["shard"]"#);
    session.run_attack();
    session.run_command(Command::EndPhase);
    session.equip_item("hand", "shard");
    let session = session.save_and_reload();
    assert_eq!(get_weapon(&session).map(ItemId::wear), Some(0));
    assert_eq!(session.get_character("p").progress.inventory[0].wear(), 1);
}

#[test]
fn conditions_match_a_worn_copy() {
    let mut session = CharacterFixture {
        player_fields: r#"equipment: { "hand": "glass_sword" }"#,
        extra_fields: r#"victory: [Equipped(Unit("p"), "sword")], events: [(on: Acted, when: [Equipped(Me, "glass_sword")], then: [Win])]"#,
        ..create_fixture()
    }
    .start_session();
    assert_events(&select_events(&session.run_attack(), &["end"]), [json!({"result": "victory"})]);
    assert_eq!(get_weapon(&session).map(ItemId::wear), Some(1));
}

#[test]
fn invalid_durability_is_reported() {
    assert_diagnostic(
        r#"items: { "x": (attack: "cut", durability: §0) }"#,
        "`durability` must be from 1 to 999, not 0",
    );
    assert_diagnostic(
        r#"items: { "x": (durability: §3) }"#,
        "`durability` is valid only for an item that has an `attack` and no `effect`",
    );
}
