//! Painting and resizing the map, and editing regions.

use sortie::editing::{Change, Edge, EditError};
use sortie::rules::Pos;

use super::{LEVEL, apply_changes, assert_diff, parse_source};
use crate::support::load_level;

const EDGES: [Edge; 4] = [Edge::Left, Edge::Top, Edge::Right, Edge::Bottom];
const REGION_TILES: [Pos; 2] = [Pos::new(1, 0), Pos::new(1, 1)];

#[test]
fn painting_changes_only_the_affected_rows() {
    let tiles = parse_source(LEVEL).find_connected_tiles(Pos::new(2, 1));
    assert_diff(&[Change::Paint(tiles, 'F')], &[r#"-        "..~.","#, r#"+        "..F.","#]);
}

#[test]
fn growing_the_map_keeps_every_position_on_its_terrain() {
    let text = apply_changes(LEVEL, &EDGES.map(Change::GrowMap)).unwrap();
    let level = load_level(&text);
    assert_eq!((level.map.width(), level.map.height()), (6, 4));
    assert_eq!(level.entries.rows()[0].tiles[0], Pos::new(1, 1));
    assert!(text.contains("Camera(Tile(2, 2))"));
}

#[test]
fn shrinking_the_map_reverses_growing_it() {
    let grown_text = apply_changes(LEVEL, &EDGES.map(Change::GrowMap)).unwrap();
    assert_eq!(apply_changes(&grown_text, &EDGES.map(Change::ShrinkMap)).unwrap(), LEVEL);
}

#[test]
fn a_column_with_a_unit_cannot_be_removed() {
    let result = apply_changes(LEVEL, &[Change::ShrinkMap(Edge::Right)]);
    assert_eq!(result, Err(EditError::TileInUse(Pos::new(3, 0))));
}

#[test]
fn a_region_is_created_with_its_first_tile() {
    let additions = REGION_TILES.map(|pos| Change::AddRegionTile("gate".into(), pos));
    assert_diff(
        &additions,
        &["+    places: {", r#"+        "gate": [(1, 0), (1, 1)],"#, "+    },"],
    );
}

#[test]
fn a_region_is_removed_with_its_last_tile() {
    let additions = REGION_TILES.map(|pos| Change::AddRegionTile("gate".into(), pos));
    let removals = REGION_TILES.map(|pos| Change::RemoveRegionTile("gate".into(), pos));
    assert_diff(&[additions, removals].concat(), &[]);
}

#[test]
fn a_rectangle_is_kept_when_painted_split_when_erased_and_moved_with_the_map() {
    let build_text = |map: &str, tiles: &str, chest: &str| {
        format!(
            r#"(map: [{map}], places: {{ "yard": [{tiles}] }}, events: [(use: "chest", at: [{chest}])])"#
        )
    };
    let map = r#""...", "...", "...""#;
    let text = build_text(map, "Rect((0, 0), (2, 2))", "(1, 1)");
    let cases = [
        (Change::AddRegionTile("yard".into(), Pos::new(1, 1)), text.clone()),
        (
            Change::RemoveRegionTile("yard".into(), Pos::new(1, 0)),
            build_text(map, "(0, 0), (2, 0), Rect((0, 1), (2, 2))", "(1, 1)"),
        ),
        (
            Change::GrowMap(Edge::Left),
            build_text(&map.replace("...", "...."), "Rect((1, 0), (3, 2))", "(2, 1)"),
        ),
    ];
    for (change, expected) in cases {
        assert_eq!(apply_changes(&text, &[change]), Ok(expected));
    }
    assert_eq!(super::parse_source(&text).iter_regions().next().unwrap().1.len(), 9);
}
