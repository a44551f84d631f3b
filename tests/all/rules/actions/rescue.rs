//! Rescuing and dropping an ally.

use serde_json::json;
use sortie::rules::{Command, CommandError, Pos, Presence, TileAction};

use crate::rules::fixtures::{CharacterFixture, TestSession, create_fixture, list_diagnostics};
use crate::support::{assert_events, select_events};

/// Starts a session in which `p` has rescued `q`.
fn start_with_passenger(fixture: CharacterFixture) -> TestSession {
    let party = r#"(id: "q", character: "p", at: [(0, 1)])"#;
    let mut session =
        CharacterFixture { class_a: r#"commands: ["attack", "rescue"]"#, party, ..fixture }
            .start_session();
    let [unit, target] = ["p", "q"].map(|id| session.find_unit_id(id));
    assert_events(
        &session.run_command(Command::Rescue { unit, target }),
        [
            json!({"event": "rescue", "unit": "p", "passenger": "q"}),
            json!({"event": "gain", "unit": "p", "state": "carrying"}),
        ],
    );
    session
}

#[test]
fn a_passenger_leaves_the_map_until_it_is_dropped_on_a_free_adjacent_tile() {
    let mut session = start_with_passenger(create_fixture());
    assert_eq!(session.battle.get_unit_at(Pos::new(0, 1)), None);
    session.run_command(Command::EndPhase);
    let mut session = session.save_and_reload();
    session.run_command(session.create_move_command("p", 1, 1));

    let unit = session.find_unit_id("p");
    let create_drop =
        |x, y| Command::UseOnTile { unit, action: TileAction::Drop, pos: Pos::new(x, y) };
    assert_eq!(session.battle.check_command(create_drop(1, 0)), Err(CommandError::InvalidTile));
    assert_eq!(session.battle.check_command(create_drop(3, 1)), Err(CommandError::OutOfRange));
    assert_events(
        &session.run_command(create_drop(2, 1)),
        [
            json!({"event": "drop", "unit": "p", "passenger": "q", "at": [2, 1]}),
            json!({"event": "lose", "unit": "p", "state": "carrying"}),
        ],
    );
    assert_eq!(session.battle.iter_actionable_units().count(), 0);
}

#[test]
fn a_reserve_that_replaces_a_carrier_takes_its_tile_before_the_passenger() {
    let fixture = CharacterFixture {
        palette: r#"(id: "r", character: "e", reserve: true)"#,
        extra_fields: r#"events: [(on: PhaseEnd(Enemy), then: [Replace(Unit("p"), "r")])]"#,
        ..create_fixture()
    };
    assert_events(
        &start_with_passenger(fixture).run_enemy_phase(&["appear", "drop"]),
        [json!({"unit": "r", "at": [0, 0]}), json!({"passenger": "q", "at": [0, 1]})],
    );
}

#[test]
fn a_passenger_takes_the_tile_of_its_dead_carrier() {
    let fixture = CharacterFixture {
        player_entry: "hp: 5",
        enemy_entry: r#"ai: (template: "assault")"#,
        ..create_fixture()
    };
    assert_events(
        &start_with_passenger(fixture).run_enemy_phase(&["fall", "drop", "end"]),
        [
            json!({"event": "fall", "unit": "p"}),
            json!({"event": "drop", "passenger": "q", "at": [0, 0]}),
        ],
    );
}

#[test]
fn a_passenger_is_withdrawn_with_its_carrier() {
    let extra_fields = r#"victory: [Count(Party, Is(0))], events: [(on: PhaseStart(Enemy), then: [Withdraw(Unit("p"))])]"#;
    let mut session = start_with_passenger(CharacterFixture { extra_fields, ..create_fixture() });
    assert_events(
        &session.run_enemy_phase(&["withdraw", "end"]),
        [json!({"unit": "p"}), json!({"unit": "q"}), json!({"result": "victory"})],
    );
}

#[test]
fn a_passenger_that_changes_sides_is_dropped() {
    let extra_fields = r#"events: [(on: PhaseStart(Enemy), then: [Join(Unit("q"), Enemy)])]"#;
    let mut session = start_with_passenger(CharacterFixture { extra_fields, ..create_fixture() });
    assert_events(
        &session.run_enemy_phase(&["drop", "join"]),
        [json!({"event": "drop"}), json!({"event": "join"})],
    );
}

#[test]
fn an_enemy_carries_a_friend_to_its_destination() {
    let mut session = CharacterFixture {
        enemy_entry: r#"ai: (destination: "camp", rules: [
            (range: Reach, target: Destination, action: Drop),
            (range: Adjacent, target: WeakestFriend, action: Rescue)])"#,
        palette: r#"(id: "f", character: "e", at: [(2, 0)], hp: 1, ai: (template: "assault"))"#,
        extra_fields: r#"places: { "camp": [(5, 0)] }"#,
        ..create_fixture()
    }
    .start_session();
    assert_events(&session.run_enemy_phase(&["rescue", "duel"]), [json!({"passenger": "f"})]);
    assert_eq!(session.battle.get_unit(session.find_unit_id("f")).presence, Presence::Carried);
    let log = session.run_command(Command::EndPhase);
    assert_events(
        &select_events(&log, &["move", "drop"]),
        [json!({"unit": "e", "to": [4, 0]}), json!({"passenger": "f", "at": [5, 0]})],
    );
}

#[test]
fn an_enemy_that_can_be_carried_across_water_is_not_reported_as_unreachable() {
    let level = r#"(map: ["..~~~.."], characters: { "roc": (class: "harpy") },
        party: [(id: "p", character: "knight", at: [(0, 0)])],
        palette: [(id: "e", character: "bandit", at: [(6, 0)], ai: (template: "assault")),
            (id: "roc", character: "roc", at: [(5, 0)],
                ai: (rules: [(range: Reach, target: ClosestFriend, action: Rescue)]))])"#;
    assert_eq!(list_diagnostics(level), [""; 0]);
    assert_eq!(list_diagnostics(&level.replace("Rescue", "Approach")).len(), 1);
}

#[test]
fn the_passenger_of_an_expired_summon_acts_in_its_next_phase() {
    let extra_fields = r#"events: [(on: Start, then: [Summon((character: "e", at: Tile(2, 0), turns: 1,
        ai: (rules: [(range: Adjacent, target: ClosestFriend, action: Rescue)])))])]"#;
    let enemy_entry = r#"ai: (template: "defense")"#;
    let mut session =
        CharacterFixture { extra_fields, enemy_entry, ..create_fixture() }.start_session();
    assert_eq!(session.run_enemy_phase(&["rescue", "drop"]).len(), 2);
    assert_events(&session.run_enemy_phase(&["decide"]), [json!({"unit": "e"})]);
}
