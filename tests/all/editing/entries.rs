//! Adding, moving, renaming and removing entries and their units.

use sortie::editing::{Change, EditError, NodePath, UnitList};
use sortie::rules::Pos;

use super::{
    ENTRY_A, ENTRY_B, LEVEL, apply_changes, assert_diff, parse_source, read_shipped_levels,
};
use crate::support::load_level;

const VACANT_TILE: Pos = Pos::new(1, 1);

#[test]
fn moving_one_enemy_of_a_shipped_level_changes_one_line() {
    for text in read_shipped_levels() {
        let source = parse_source(&text);
        let mut entries = source.iter_entries_in(UnitList::Palette);
        let from = entries.find_map(|entry| source.iter_entry_positions(entry).next()).unwrap();
        let grid = source.build_symbol_grid();
        let to = grid.iter_positions().find(|&pos| source.find_unit_at(pos).is_none()).unwrap();

        let edited_text = apply_changes(&text, &[Change::MoveUnit(from, to)]).unwrap();
        assert_eq!(edited_text.lines().count(), text.lines().count());
        assert_eq!(
            edited_text.lines().zip(text.lines()).filter(|(new, old)| new != old).count(),
            1
        );
    }
}

#[test]
fn adding_an_entry_adds_one_line() {
    assert_diff(
        &[Change::AddEntry(UnitList::Palette, "wolf".into(), VACANT_TILE)],
        &[r#"+        (id: "wolf", character: "wolf", at: [(1, 1)], ai: (template: "assault")),"#],
    );
}

#[test]
fn copying_an_entry_adds_one_line_with_an_unused_id() {
    assert_diff(
        &[Change::CopyEntry(ENTRY_A, VACANT_TILE)],
        &[
            r#"+        (id: "a_2", character: "bandit", at: [(1, 1)], ai: (template: "intercept")),"#,
        ],
    );
}

#[test]
fn removing_a_unit_reverses_copying_or_placing_it() {
    let changes = [
        Change::CopyEntry(ENTRY_A, VACANT_TILE),
        Change::RemoveUnit(VACANT_TILE),
        Change::PlaceUnit(ENTRY_B, VACANT_TILE),
        Change::RemoveUnit(VACANT_TILE),
    ];
    assert_diff(&changes, &[]);
}

#[test]
fn deleting_an_entry_keeps_its_comment() {
    assert_diff(
        &[Change::DeleteEntry(ENTRY_B)],
        &[r#"-        (id: "b", extends: "a", at: [(2, 0)]), // A twin."#, "+        // A twin."],
    );
}

#[test]
fn a_unit_cannot_be_placed_on_an_occupied_tile() {
    let result = apply_changes(LEVEL, &[Change::PlaceUnit(ENTRY_A, Pos::new(0, 0))]);
    assert_eq!(result, Err(EditError::TileOccupied));
}

#[test]
fn renaming_an_entry_updates_the_references_to_it() {
    let new_id = r#"Hobb's "own""#;
    let text = apply_changes(LEVEL, &[Change::RenameEntry(ENTRY_A, new_id.into())]).unwrap();
    assert_eq!(load_level(&text).entries.rows()[1].id, new_id);
    assert!(text.contains(r#"Say(Unit("Hobb's \"own\".2"), "a")"#));
}

#[test]
fn an_entry_cannot_take_the_id_of_another() {
    let result = apply_changes(LEVEL, &[Change::RenameEntry(ENTRY_A, "p".into())]);
    assert_eq!(result, Err(EditError::DuplicateId("p".into())));
}

#[test]
fn removing_a_unit_renumbers_the_references_to_later_ones() {
    let changes = [Change::PlaceUnit(ENTRY_A, VACANT_TILE), Change::RemoveUnit(Pos::new(3, 0))];
    assert!(apply_changes(LEVEL, &changes).unwrap().contains(r#"Unit("a.1")"#));
}

#[test]
fn a_reference_to_the_only_remaining_unit_loses_its_number() {
    let text = apply_changes(LEVEL, &[Change::RemoveUnit(Pos::new(3, 0))]).unwrap();
    assert!(text.contains(r#"Unit("a")"#));
}

#[test]
fn a_referenced_unit_cannot_be_removed() {
    let result = apply_changes(LEVEL, &[Change::RemoveUnit(Pos::new(3, 1))]);
    assert_eq!(result, Err(EditError::StillReferenced("a.2".into())));
}

#[test]
fn a_referenced_entry_cannot_be_deleted() {
    let result = apply_changes(LEVEL, &[Change::DeleteEntry(ENTRY_A)]);
    assert_eq!(result, Err(EditError::StillReferenced("a".into())));

    let add_objective = Change::Push(NodePath::from_field("victory"), r#"Fallen("b")"#.into());
    let result = apply_changes(LEVEL, &[add_objective, Change::RemoveUnit(Pos::new(2, 0))]);
    assert_eq!(result, Err(EditError::StillReferenced("b".into())));
}
