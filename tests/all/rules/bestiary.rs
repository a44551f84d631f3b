//! The bestiary pages that must be unlocked.

use std::sync::Arc;

use sortie::rules::Command;
use sortie::storage::SaveRepository;
use sortie::storage::bestiary::Bestiary;
use sortie::storage::disk::DirectoryStore;

use super::fixtures::{CharacterFixture, create_fixture};
use crate::support::find_unit;

/// The bestiary after `e` has been seen, after it has been attacked, and after it has died.
fn list_bestiary_states(rules: &str, enemy_fields: &str) -> [Bestiary; 3] {
    let level = CharacterFixture { rules, enemy_fields, enemy_entry: "hp: 10", ..create_fixture() };
    let mut session = level.start_session();
    let enemy = find_unit(&session.battle, "e");
    let mut bestiary = Bestiary::default();
    [0, 1, 2].map(|attack_count| {
        if attack_count == 2 {
            session.run_command(Command::EndPhase);
        }
        if attack_count > 0 {
            session.run_attack();
        }
        bestiary.add_units(&session.battle, [enemy]);
        bestiary.clone()
    })
}

#[test]
fn a_page_is_locked_until_its_condition_is_met() {
    let cases = [
        ("", "", [true, true, true]),
        ("bestiary_unlock: Fought", "", [false, true, true]),
        ("bestiary_unlock: Fought", "bestiary_unlock: Felled", [false, false, true]),
    ];
    for (rules, enemy_fields, expected) in cases {
        let states = list_bestiary_states(rules, enemy_fields);
        assert_eq!(states.each_ref().map(|state| state.pages.contains_key("e")), expected);
        assert_eq!(states.map(|state| state.locked_pages.is_empty()), expected);
    }
}

#[test]
fn a_window_with_a_locked_page_never_locks_an_unlocked_one() {
    let [locked, _, unlocked] = list_bestiary_states("bestiary_unlock: Felled", "");
    let directory = tempfile::tempdir().unwrap();
    let repository = SaveRepository(Arc::new(DirectoryStore(directory.path().into())));
    for (written, expected) in [(&locked, &locked), (&unlocked, &unlocked), (&locked, &unlocked)] {
        repository.add_to_bestiary(written.clone()).unwrap();
        assert_eq!(&repository.read_bestiary().unwrap(), expected);
    }
}
