//! Trading, and the items that movement rules use.

use serde_json::json;
use sortie::campaign::party::find_item;
use sortie::rules::{Command, CommandError};

use crate::rules::fixtures::{CharacterFixture, TestSession, assert_diagnostic, create_fixture};
use crate::support::assert_events;

/// `p` has a potion, and its neighbour `q` has a full inventory.
fn start_session() -> TestSession {
    CharacterFixture {
        class_a: r#"commands: ["attack", "trade"]"#,
        player_entry: r#"items: ["potion"]"#,
        party: r#"(id: "q", character: "p", at: [(0, 1)], items: ["herb", "key"])"#,
        rules: "pack_size: 2",
        ..create_fixture()
    }
    .start_session()
}

fn create_trade(session: &TestSession, partner_id: &str, give: &str, take: &str) -> Command {
    let [give, take] = [give, take].map(|id| find_item(session.battle.data(), id));
    Command::Trade {
        unit: session.find_unit_id("p"),
        with: session.find_unit_id(partner_id),
        give,
        take,
    }
}

#[test]
fn a_trade_ends_the_move_but_not_the_turn_and_is_undone_for_free() {
    let mut session = start_session();
    let log = session.run_command(create_trade(&session, "q", "potion", "key"));
    assert_events(
        &log,
        [
            json!({"event": "trade", "unit": "p", "to": "q", "item": "potion"}),
            json!({"event": "trade", "unit": "q", "to": "p", "item": "key"}),
        ],
    );
    session.run_command(create_trade(&session, "q", "", "herb"));
    let mut session = session.save_and_reload();
    assert_eq!(session.list_inventory("p"), ["key", "herb"]);
    assert_eq!(
        session.battle.check_command(session.create_move_command("p", 1, 1)),
        Err(CommandError::AlreadyMoved)
    );
    assert_eq!(session.battle.check_command(session.create_attack_command("e")), Ok(()));

    assert_eq!(session.history.find_undo_point(&session.battle), Some(0));
    session.rewind(0);
    assert_eq!(session.list_inventory("p"), ["potion"]);
}

#[test]
fn a_trade_needs_an_ally_the_items_and_space() {
    let session = start_session();
    let check = |partner_id, give, take| {
        session.battle.check_command(create_trade(&session, partner_id, give, take))
    };
    assert_eq!(check("q", "potion", ""), Err(CommandError::InventoryFull));
    assert_eq!(check("q", "", "potion"), Err(CommandError::NotInInventory));
    assert_eq!(check("q", "", ""), Err(CommandError::NoEffect));
    assert_eq!(check("e", "potion", ""), Err(CommandError::NotAnAlly));
}

#[test]
fn an_enemy_hands_over_a_potion_that_another_then_uses() {
    let mut session = CharacterFixture {
        enemy_entry: r#"items: ["potion", "potion"], ai: (rules: [(range: Reach, target: WeakestFriend, action: Give, item: "potion")])"#,
        palette: r#"(id: "f", character: "e", at: [(4, 0)], hp: 3, ai: (template: "stationary_heal", item: "potion"))"#,
        ..create_fixture()
    }
    .start_session();
    assert_events(
        &session.run_enemy_phase(&["move", "trade", "heal"]),
        [
            json!({"event": "move", "unit": "e", "to": [3, 0]}),
            json!({"event": "trade", "unit": "e", "to": "f", "item": "potion"}),
            json!({"event": "heal", "unit": "f", "hp": 15}),
        ],
    );
    assert!(session.list_inventory("f").is_empty());
}

#[test]
fn an_unarmed_enemy_equips_the_weapon_that_it_takes() {
    let mut session = CharacterFixture {
        enemy_entry: r#"ai: (rules: [(range: Reach, target: ClosestFriend, action: Take, item: "bow")])"#,
        palette: r#"(id: "f", character: "e", at: [(2, 0)], items: ["bow"])"#,
        ..create_fixture()
    }
    .start_session();
    assert_events(
        &session.run_enemy_phase(&["trade", "equip"]),
        [
            json!({"event": "trade", "unit": "f", "to": "e"}),
            json!({"event": "equip", "unit": "e", "item": "bow"}),
        ],
    );
}

#[test]
fn a_rule_cannot_use_an_item_without_an_effect() {
    assert_diagnostic(
        r#"templates: { "x": (rules: [(range: Map, target: Me, action: Use, item: §"key")]) }"#,
        "`key` has no `effect`, so a rule can't use it",
    );
}
