//! The `sprites`, `tiles` and `portraits` tables, and which images a level loads.

use std::fs;

use sortie::content::backdrops::select_duel_backdrop;
use sortie::content::image::{Rgba8Image, decode_png};
use sortie::content::terrain_layers::{TerrainLayers, get_look_layers};
use sortie::content::{self, LevelOrigin, LoadResult, limits};
use sortie::rules::{Level, Pos};

use crate::cli::create_temp_directory;
use crate::support::load_level;

const SHEET: &str = r#"sheet: "sheet.png", frame: (2, 2)"#;

/// Encodes a grey image whose pixels all have `alpha`.
pub fn encode_blank_png(width: u32, height: u32, alpha: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    let pixels = [0x88, alpha].repeat((width * height) as usize);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

fn build_level(rows: &[&str], fields: &str) -> String {
    format!(r#"(map: {rows:?}, party: [(id: "p", character: "captain", at: [(0, 0)])], {fields})"#)
}

/// Loads a level beside `text_files`, `sheet.png`, which has 8 frames, and `a.png` to `d.png`.
fn load_beside(rows: &[&str], fields: &str, text_files: &[(&str, &str)]) -> LoadResult {
    let directory = create_temp_directory(text_files);
    fs::write(directory.path().join("level.ron"), build_level(rows, fields)).unwrap();
    for name in ["sheet", "a", "b", "c", "d"] {
        let png = encode_blank_png(8, 4, if name == "d" { 0 } else { u8::MAX });
        fs::write(directory.path().join(format!("{name}.png")), png).unwrap();
    }
    LevelOrigin::File(directory.path().join("level.ron")).load()
}

#[track_caller]
fn load_valid(rows: &[&str], fields: &str) -> Level {
    let result = load_beside(rows, fields, &[]);
    assert_eq!(result.diagnostics.render(false), "");
    Level::clone(&result.level.unwrap())
}

fn list_images(result: &LoadResult) -> Vec<&str> {
    assert_eq!(result.diagnostics.render(false), "");
    result.bundle.assets.keys().map(String::as_str).collect()
}

fn get_ground(level: &Level, x: i32, y: i32) -> String {
    let layers = TerrainLayers::new(&level.data);
    layers.get_ground_name(layers.select_grounds(&level.map)[Pos::new(x, y)]).into()
}

#[test]
fn an_id_replaces_the_built_in_look_and_an_omitted_expression_is_neutral() {
    let fields = format!(
        r##"sprites: {{ "captain": ({SHEET}, walk: [2, 3], side_colors: ["#010203"]) }},
        portraits: {{ "face": (neutral: "a.png", angry: "b.png") }},
        characters: {{ "captain": (extends: "captain", portrait: "face") }}"##
    );
    let level = load_valid(&[".."], &fields);
    let appearance = &level.entries.rows()[0].character.appearance;
    let sprite = &level.data.art.sprites[&appearance.sprite];
    assert_eq!((&sprite.idle[..], &sprite.walk[..]), (&[0][..], &[2, 3][..]));
    assert_eq!(sprite.side_colors, [[1, 2, 3]]);
    let paths = &level.data.art.portraits[&appearance.portrait];
    assert_eq!(paths, &["a.png", "a.png", "b.png", "a.png"]);
}

#[test]
fn invalid_definitions_are_reported_once() {
    let cases = [
        ("variants: [8]", "`sheet.png` has the frames 0 to 7, not 8"),
        ("variants: [-1]", "`variants` must be from 0 to 65535, not -1"),
        ("frames: []", "`frames` needs at least one frame"),
        ("frames: [0], fps: 0", "`fps` must be from 1 to 60, not 0"),
        ("variants: [0], fps: 2", "`fps` has no effect on `variants`"),
        ("joins: [0, 1]", "`joins` needs 5 frames"),
        ("prop: true", "this needs exactly one of `variants`, `frames`, `joins`"),
        (r#"variants: [0], ground: "plain""#, "`plain` stands on a ground itself"),
        (r#"variants: [0], ground: "snwo""#, "unknown tile `snwo`"),
        (r#"variants: [0], meets: "snow""#, "`snow` has no `joins`"),
    ];
    let tile_cases = cases.map(|(fields, message)| (format!("{SHEET}, {fields}"), message));
    let sheet_cases = [
        (r#"sheet: "sheet.png", frame: (3, 2)"#, "not a whole number of frames of 3 by 2"),
        (r#"sheet: "sheet.png", frame: (0, 2)"#, "`frame` must be from (1, 1)"),
        (r#"sheet: "sheet.gif", frame: (2, 2)"#, "the path of a `.png` file"),
        (r#"sheet: "../sheet.png", frame: (2, 2)"#, "must be in the level's directory"),
    ]
    .map(|(fields, message)| (format!("{fields}, variants: [0]"), message));
    for (tile, expected) in tile_cases.into_iter().chain(sheet_cases) {
        let result = load_beside(&[".."], &format!(r#"tiles: {{ "plain": ({tile}) }}"#), &[]);
        let messages: Vec<_> = result.diagnostics.iter().map(|item| item.message).collect();
        assert!(matches!(&messages[..], [only] if only.contains(expected)), "{tile}: {messages:?}");
    }
}

const OPTIONAL_LOOKS: &str = r#"terrain: { "lava": (symbol: '*', look: "a.png", duel_backdrop: "d.png") },
    classes: { "pilot": (look: "b.png") }, items: { "wrench": (look: "c.png") }"#;

#[test]
fn only_the_used_images_are_loaded() {
    assert_eq!(list_images(&load_beside(&[".."], OPTIONAL_LOOKS, &[])), [""; 0]);
    assert_eq!(list_images(&load_beside(&[".*"], OPTIONAL_LOOKS, &[])), ["a.png", "d.png"]);
    let fields = format!(
        r#"{OPTIONAL_LOOKS}, characters: {{ "captain": (extends: "captain", items: ["wrench"]) }}"#
    );
    assert_eq!(list_images(&load_beside(&[".."], &fields, &[])), ["c.png"]);
}

#[test]
fn a_campaign_level_loads_every_class_and_item_and_its_bundle_keeps_them() {
    let result = load_beside(&[".."], OPTIONAL_LOOKS, &[("campaign.ron", "()")]);
    assert_eq!(list_images(&result), ["b.png", "c.png"]);
    let reloaded = content::load_bundle((*result.bundle).clone(), None);
    assert_eq!(list_images(&reloaded), ["b.png", "c.png"]);
}

#[test]
fn the_catalog_loads_unused_images_for_the_editor() {
    let files = vec![
        ("level.ron".into(), build_level(&[".."], OPTIONAL_LOOKS).into()),
        ("a.png".into(), encode_blank_png(1, 1, 0)),
    ];
    let bundle = content::Bundle::from_files(files).unwrap();
    let catalog = content::Catalog::from_bundle(bundle, None).0.unwrap();
    assert_eq!(Vec::from_iter(catalog.assets.keys()), ["a.png"]);
}

#[test]
fn a_missing_file_is_reported_even_if_unused() {
    let result = load_beside(&[".."], r#"portraits: { "face": (neutral: "e.png") }"#, &[]);
    assert!(result.diagnostics.render(false).contains("the image can't be used"));
}

#[test]
fn the_total_of_pixels_is_limited() {
    let side = limits::MAX_IMAGE_SIDE;
    let count = limits::MAX_TOTAL_PIXELS / u64::from(side * side) + 1;
    let skills: String = (0..count)
        .map(|index| format!(r#""s{index}": (kind: Magic, look: "{index}.png"),"#))
        .collect();
    let level = build_level(&[".."], &format!("skills: {{ {skills} }}"));
    let mut bundle = content::Bundle::from_files(vec![("a.ron".into(), level.into())]).unwrap();
    let asset = content::Asset::from(encode_blank_png(side, side, 0));
    bundle.assets.extend((0..count).map(|index| (format!("{index}.png"), asset.clone())));
    let rendered = content::load_bundle(bundle, None).diagnostics.render(false);
    assert_eq!(rendered.matches("at most 200 million pixels").count(), 1, "{rendered}");
}

#[test]
fn a_built_in_prop_stands_on_the_ground_around_it() {
    let fields =
        r#"terrain: { "s": (symbol: 's', look: "snow"), "h": (symbol: 'h', look: "floor") }"#;
    let cases: [(&[&str], _); _] = [
        (&["sss", "sQs", "sss"], "snow"),
        (&["s.s", "sQs", "sss"], "snow"),
        (&["sss", "sFF", "sss"], "snow"),
        (&["sss", "sFF", "ss."], "grass"),
        (&["...", ".I.", "..."], "grass"),
        // The grass is nearer than the floor, but behind a wall.
        (&[".####", "#$$$h", ".####"], "floor"),
    ];
    for (rows, expected) in cases {
        assert_eq!(get_ground(&load_level(&build_level(rows, fields)), 1, 1), expected, "{rows:?}");
    }
}

#[test]
fn a_prop_stands_on_a_designers_floor_and_not_on_a_wall_or_a_hazard() {
    let fields = format!(
        r#"tiles: {{ "deck": ({SHEET}, variants: [0]), "crate": ({SHEET}, variants: [1], prop: true) }},
        terrain: {{ "deck": (symbol: '.'), "crate": (symbol: 'c'), "tile": (symbol: 't', look: "a.png"),
            "rock": (symbol: '#', look: "b.png", impassable: true), "tree": (symbol: 'F', look: "d.png"),
            "lava": (symbol: '*', look: "c.png", per_turn: -1) }}"#
    );
    let cases: [(&[&str], _); _] = [
        (&[".##", ".c#", "###"], "tiles/deck"),
        (&[".**", ".$*", "***"], "tiles/deck"),
        (&["ttt", "tFt", "ttt"], "a.png"),
    ];
    for (rows, expected) in cases {
        assert_eq!(get_ground(&load_valid(rows, &fields), 1, 1), expected, "{rows:?}");
    }
}

#[test]
fn a_door_meets_a_wall_that_has_a_built_in_ground() {
    let fields = format!(
        r#"tiles: {{ "wall": ({SHEET}, joins: [0, 1, 2, 3, 4], ground: "snow"),
            "door": ({SHEET}, variants: [5], prop: true, meets: "wall") }}"#
    );
    let level = load_valid(&[".#D"], &fields);
    let [wall, door] = [1, 2].map(|x| {
        get_look_layers(&level.data.art, &level.data.terrain[level.map[Pos::new(x, 0)]].sprite)
    });
    assert_eq!((&*wall.join, &*wall.ground), ("tiles/wall", "snow"));
    assert_eq!((&*door.prop, &*door.meets), ("tiles/door", "tiles/wall"));
}

#[test]
fn a_duel_has_the_backdrop_of_its_terrain_then_its_level_then_its_look() {
    let terrain = r#"terrain: { "s": (symbol: 's', look: "snow"), "p": (symbol: 'p', duel_backdrop: "a.png") }"#;
    let list_backdrops = |fields: &str| {
        let level = load_valid(&["s$#p"], fields);
        [0, 1, 3].map(|x| select_duel_backdrop(&level.data, &level.map, Pos::new(x, 0)).to_owned())
    };
    assert_eq!(list_backdrops(terrain), ["snow", "snow", "a.png"]);
    let fields = format!(r#"{terrain}, duel_backdrop: "cave""#);
    assert_eq!(list_backdrops(&fields), ["cave", "cave", "a.png"]);
}

#[test]
fn side_colors_are_replaced_once_and_keep_their_alpha() {
    let pixels = vec![1, 1, 1, 9, 2, 2, 2, 255, 3, 3, 3, 255];
    let mut image = Rgba8Image { pixels, ..decode_png(&encode_blank_png(3, 1, 0), 3).unwrap() };
    image.replace_colors(&[[1; 3], [2; 3]], &[[2; 3], [7; 3], [8; 3]]);
    assert_eq!(image.pixels, [2, 2, 2, 9, 7, 7, 7, 255, 3, 3, 3, 255]);
}

#[test]
fn an_uploaded_level_may_have_the_name_of_an_art_table() {
    assert!(content::is_level_resource("tiles.ron", b"// Tiles\n{}"));
    assert!(!content::is_level_resource("tiles.ron", build_level(&[".."], "").as_bytes()));
}
