//! Stat changes that last for one battle.

use serde_json::json;
use sortie::campaign::party::Party;
use sortie::rules::{EntryId, Id, StatId};

use super::fixtures::{CharacterFixture, TestSession, create_fixture};
use crate::support::{assert_events, select_events};

fn start_session(grants: &str) -> TestSession {
    let fixture = CharacterFixture {
        class_a: "stats: (atk: 5)",
        class_b: "stats: (hp: 20, atk: 3)",
        player_fields: r#"skills: ["gift"]"#,
        skills: &format!(r#""gift": (kind: Buff, grants: [{grants}])"#),
        ..create_fixture()
    };
    fixture.start_session()
}

/// The `atk` of `p` in the campaign's next battle.
fn get_carried_over_atk(session: &TestSession) -> i32 {
    let party = Party::default().with_battle_result(&session.battle, false);
    party.create_character(session.battle.level(), EntryId::new(0)).unwrap().stats[StatId::ATK]
}

#[test]
fn a_change_stacks_and_is_saved_but_does_not_carry_over() {
    let mut session = start_session("StatForBattle(Atk, 3), Stat(Atk, 1)");
    assert_events(
        &select_events(&session.use_skill_on_self("gift"), &["grow"]),
        [json!({"gains": {"atk": 3}}), json!({"gains": {"atk": 1}})],
    );
    let mut session = session.save_and_reload();
    session.use_skill_on_self("gift");
    assert_eq!(session.get_stat("p", "atk"), 13);
    assert_eq!(get_carried_over_atk(&session), 7);
}

#[test]
fn a_class_change_keeps_the_stats_from_before_the_change() {
    let mut session = start_session(r#"StatForBattle(Atk, -9), Class("b")"#);
    session.use_skill_on_self("gift");
    assert_eq!(session.get_stat("p", "atk"), 0);
    assert_eq!(get_carried_over_atk(&session), 5);
}

#[test]
fn lowering_the_maximum_hp_does_not_kill() {
    let mut session = start_session("StatForBattle(Hp, -99)");
    session.use_skill_on_self("gift");
    assert_eq!([session.get_hp("p"), session.get_stat("p", "hp")], [1, 1]);
}
