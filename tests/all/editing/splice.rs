//! Generic edits to RON values, and the preservation of comments.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sortie::editing::{Change, Edge, EditError, EntryRef, NodePath, UnitList};
use sortie::rules::Pos;

use super::{ENTRY_A, ENTRY_B, LEVEL, apply_changes, assert_diff, parse_source};

#[test]
fn comments_move_with_swapped_entries() {
    let text = apply_changes(LEVEL, &[Change::Swap(UnitList::Palette.to_path(), 0, 1)]).unwrap();
    let expected = r#"[
        (id: "b", extends: "a", at: [(2, 0)]), // A twin.
        // He wakes first.
        (id: "a""#;
    assert!(text.contains(expected), "{text}");
}

#[test]
fn swapping_twice_restores_the_text() {
    let path = UnitList::Palette.to_path();
    assert_diff(&[Change::Swap(path.clone(), 0, 1), Change::Swap(path, 1, 0)], &[]);
}

#[test]
fn adding_a_defeat_condition_keeps_the_implicit_one() {
    assert_diff(
        &[Change::Push(NodePath::from_field("defeat"), "Turn(Is(9))".into())],
        &["+    defeat: [LeaderFallen, Turn(Is(9))],"],
    );
}

#[test]
fn a_value_on_one_line_has_no_comments_and_unchanged_strings() {
    let source = parse_source(
        "(when: Any([ // either\r  Fallen(\"a  // b\"), /* or */\r\n Turn(Is(-2)),\n]))",
    );
    let node = source.get_node(&NodePath::from_field("when")).unwrap();
    assert_eq!(source.format_single_line(node), r#"Any([Fallen("a  // b"), Turn(Is(-2))])"#);
}

fn create_random_change(rng: &mut Pcg32) -> Change {
    let [from, to] =
        std::array::from_fn(|_| Pos::new(rng.random_range(0..4), rng.random_range(0..3)));
    let entry = *[ENTRY_A, ENTRY_B].choose(rng).unwrap();
    let edge = *[Edge::Left, Edge::Top, Edge::Right, Edge::Bottom].choose(rng).unwrap();
    let EntryRef(list, _) = entry;
    let conditions_path =
        entry.to_path().join_field("ai").join_field("rules").join_index(0).join_field("when");
    let changes = [
        Change::Paint(vec![from, to], '"'),
        Change::GrowMap(edge),
        Change::ShrinkMap(edge),
        Change::AddRegionTile("x".into(), to),
        Change::RemoveRegionTile("x".into(), to),
        Change::AddEntry(list, "wolf".into(), to),
        Change::CopyEntry(entry, to),
        Change::PlaceUnit(entry, to),
        Change::MoveUnit(from, to),
        Change::RemoveUnit(from),
        Change::InlineTemplate(entry),
        Change::SaveTemplate(entry, "t".into()),
        Change::Swap(list.to_path(), 0, 1),
        Change::Push(conditions_path.clone(), "HasActed".into()),
        Change::Remove(conditions_path.join_index(0)),
        Change::Set(NodePath::from_field("name"), r#""x""#.into()),
    ];
    changes.choose(rng).unwrap().clone()
}

#[test]
fn random_changes_keep_every_comment_and_never_break_the_syntax() {
    // Inserting a field into a list is a syntax error.
    const LIST_ROOT: &str = "[3]";
    let initial_texts = [
        LEVEL.into(),
        LEVEL.replace(", ", " /* c */ ,\n "),
        r#"(map:["..",".."])"#.into(),
        "()".into(),
        LIST_ROOT.into(),
    ];
    let count_comments = |text: &str| text.matches("//").count();
    for (seed, mut text) in (0..40).zip(initial_texts.into_iter().cycle()) {
        let rng = &mut Pcg32::seed_from_u64(seed);
        for _ in 0..40 {
            let change = create_random_change(rng);
            match apply_changes(&text, std::slice::from_ref(&change)) {
                Ok(edited_text) => {
                    assert_eq!(
                        count_comments(&edited_text),
                        count_comments(&text),
                        "{change:?}\n{text}\n{edited_text}"
                    );
                    text = edited_text;
                }
                Err(error) => assert!(
                    error != EditError::InvalidRon || text == LIST_ROOT,
                    "{change:?}\n{text}"
                ),
            }
        }
    }
}
