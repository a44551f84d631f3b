//! Mapping a diagnostic's line and column to an entry and tiles.

use sortie::content::{self, Source};
use sortie::editing::MapLocation;
use sortie::rules::Pos;

use super::{ENTRY_A, LEVEL, parse_source};

#[test]
fn a_diagnostic_maps_to_the_tiles_that_it_describes() {
    // An unknown symbol, a unit on a wall, and an unknown template.
    let text = LEVEL.replace("..~.", ".?~#").replace("intercept", "nonesuch").replace('\n', "\r\n");
    let source = parse_source(&text);
    let diagnostics = content::load_level(Source::new("a.ron", text.as_bytes())).diagnostics;
    let actual: Vec<_> = diagnostics
        .iter()
        .map(|diagnostic| source.find_map_location(diagnostic.line, diagnostic.column))
        .collect();
    let expected = [
        MapLocation { entry: None, tiles: vec![Pos::new(1, 1)] },
        MapLocation { entry: Some(ENTRY_A), tiles: vec![Pos::new(3, 1)] },
        MapLocation { entry: Some(ENTRY_A), tiles: vec![Pos::new(3, 0), Pos::new(3, 1)] },
    ];
    assert_eq!(actual, expected);
}
