//! Skills that steal an item.

use serde_json::json;
use sortie::rules::{Command, CommandError};

use super::fixtures::{CharacterFixture, create_fixture};
use crate::support::{assert_events, find_skill, find_unit, select_events};

fn create_theft_fixture<'a>() -> CharacterFixture<'a> {
    CharacterFixture {
        player_fields: r#"skills: ["steal"]"#,
        enemy_fields: r#"skills: ["steal"]"#,
        enemy_entry: r#"items: ["potion", "bomb"]"#,
        skills: r#""steal": (extends: "steal", accuracy: 100)"#,
        ..create_fixture()
    }
}

#[test]
fn the_player_steals_the_selected_item_without_a_duel() {
    let mut session = create_theft_fixture().start_session();
    let [unit, target] = ["p", "e"].map(|id| find_unit(&session.battle, id));
    let skill = find_skill(&session.battle, "steal");
    let log = session.run_command(Command::from_skill_option(unit, target, skill, 1));
    assert_events(
        &select_events(&log, &["duel", "steal", "loot"]),
        [
            json!({"event": "steal", "unit": "e", "item": "bomb", "by": "p"}),
            json!({"event": "loot", "unit": "p", "item": "bomb", "stored": false}),
        ],
    );
    assert_eq!(["p", "e"].map(|id| session.list_inventory(id)), [["bomb"], ["potion"]]);
}

#[test]
fn an_empty_inventory_is_not_a_target() {
    let session = CharacterFixture { enemy_entry: "", ..create_theft_fixture() }.start_session();
    assert_eq!(session.check_skill("steal", "e"), Err(CommandError::NoEffect));
}

#[test]
fn an_item_that_does_not_fit_goes_to_the_stores() {
    let rules = "pack_size: 1";
    let fixture =
        CharacterFixture { rules, player_entry: r#"items: ["herb"]"#, ..create_theft_fixture() };
    let mut session = fixture.start_session();
    let log = session.run_command(session.create_skill_command("steal", "e"));
    assert_events(&select_events(&log, &["loot"]), [json!({"item": "potion", "stored": true})]);
}

#[test]
fn an_enemy_steals_through_its_orders_and_drops_the_item_when_it_dies() {
    let mut session = CharacterFixture {
        rules: "pack_size: 1",
        player_entry: r#"items: ["herb"]"#,
        enemy_entry: r#"hp: 1, items: ["bomb"],
            ai: (rules: [(range: Reach, target: ClosestFoe, action: Use, skill: "steal")])"#,
        ..create_theft_fixture()
    }
    .start_session();
    session.run_command(Command::EndPhase);
    assert_eq!(session.list_inventory("e"), ["bomb", "herb"]);
    assert_events(
        &select_events(&session.run_attack(), &["loot"]),
        [json!({"item": "bomb"}), json!({"item": "herb"})],
    );
}
