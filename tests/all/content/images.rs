//! Loading and decoding the PNG files that a level refers to.

use std::fs;

use png::{BitDepth, ColorType};
use sortie::content::image::decode_png;
use sortie::content::{Bundle, LevelOrigin};

use super::pictures::encode_blank_png;
use crate::cli::{create_temp_directory, run_sortie};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

const VALID_PNG: &[u8] = include_bytes!("../../../assets/sheets/logo.png");
const INVALID_PNG_PREFIX: &str = "it is not a valid PNG file";

fn build_level_with_look(look: &str) -> String {
    LevelFixture { player_fields: &format!("look: {look:?}"), ..DEFAULT_LEVEL }.to_ron()
}

/// Checks a level that uses `look`, with `bytes` as `hero.png` beside it. `link.png` is a symbolic
/// link to `../outside.png`. Returns the reason that the image is rejected, or an empty string.
fn check_image(look: &str, bytes: &[u8]) -> String {
    let root = create_temp_directory(&[("level/a.ron", &build_level_with_look(look))]);
    fs::write(root.path().join("level/hero.png"), bytes).unwrap();
    fs::write(root.path().join("outside.png"), VALID_PNG).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.png", root.path().join("level/link.png")).unwrap();
    let (_, _, stderr) = run_sortie(root.path(), "check level/a.ron");
    stderr.lines().next().unwrap_or_default().replace("error: the image can't be used: ", "")
}

/// Encodes an image of one pixel. An empty `palette` is omitted.
fn encode_png(colour_type: ColorType, depth: BitDepth, palette: &[u8], pixel: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(colour_type);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    encoder.write_header().unwrap().write_image_data(pixel).unwrap();
    bytes
}

#[test]
fn valid_image_beside_the_level_is_accepted() {
    assert_eq!(check_image("hero.png", VALID_PNG), "");
}

#[test]
fn truncated_image_is_rejected() {
    let reason = check_image("hero.png", &VALID_PNG[..VALID_PNG.len() / 2]);
    assert!(reason.starts_with(INVALID_PNG_PREFIX), "{reason}");
}

#[test]
fn image_with_a_malformed_palette_is_rejected() {
    let bytes = encode_png(ColorType::Indexed, BitDepth::Eight, &[0x88; 4], &[0]);
    let reason = check_image("hero.png", &bytes);
    assert!(reason.starts_with(INVALID_PNG_PREFIX), "{reason}");
}

#[test]
fn image_dimensions_are_limited() {
    assert_eq!(
        check_image("hero.png", &encode_blank_png(2049, 1, 0)),
        "it is 2049 by 1 pixels, and the limit is 2048 by 2048"
    );
}

#[test]
fn image_outside_the_level_directory_is_rejected() {
    let symlink_path = cfg!(unix).then_some("link.png");
    for path in ["../outside.png", "/outside.png"].into_iter().chain(symlink_path) {
        assert_eq!(
            check_image(path, VALID_PNG),
            "it must be in the level's directory or a subdirectory of it",
            "{path}"
        );
    }
}

#[test]
fn path_with_a_backslash_is_rejected() {
    assert_eq!(
        check_image(r".\hero.png", VALID_PNG),
        r"its path has `\`, which only Windows reads; write `/`"
    );
}

#[test]
fn replay_embeds_its_images() {
    let directory = create_temp_directory(&[("a.ron", &build_level_with_look("hero.png"))]);
    let get_status = |command| run_sortie(directory.path(), command).0;
    let image_path = directory.path().join("hero.png");
    fs::write(&image_path, VALID_PNG).unwrap();
    assert_eq!(get_status("run a.ron --record a.sortie"), 0);

    fs::remove_file(&image_path).unwrap();
    assert_eq!(get_status("replay a.sortie"), 0);
    assert_eq!(get_status("check a.ron"), 1);
}

#[test]
fn every_colour_type_and_depth_decodes_to_rgba8() {
    let rgba16_pixel = [0x88, 0x88, 0x88, 0x88, 0x88, 0x88, 0xff, 0xff];
    let cases: [(_, _, &[u8], &[u8]); _] = [
        (ColorType::Grayscale, BitDepth::Four, &[], &[0x80]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[], &[0x88; 2]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[], &[0x88, 0xff]),
        (ColorType::Rgb, BitDepth::Eight, &[], &[0x88; 3]),
        (ColorType::Rgb, BitDepth::Sixteen, &[], &[0x88; 6]),
        (ColorType::Rgba, BitDepth::Sixteen, &[], &rgba16_pixel),
        (ColorType::Indexed, BitDepth::One, &[0x88; 3], &[0]),
        (ColorType::Indexed, BitDepth::Eight, &[0x88; 6], &[1]),
    ];
    for (colour_type, depth, palette, pixel) in cases {
        let image = decode_png(&encode_png(colour_type, depth, palette, pixel), 1).unwrap();
        assert_eq!(image.pixels, [0x88, 0x88, 0x88, 0xff], "{colour_type:?}, {depth:?}");
    }
}

#[test]
fn composed_path_matches_decomposed_names_on_disk() {
    let directory =
        create_temp_directory(&[("a.ron", &build_level_with_look("caf\u{e9}/h\u{e9}ros.png"))]);
    fs::create_dir(directory.path().join("cafe\u{301}")).unwrap();
    fs::write(directory.path().join("cafe\u{301}/he\u{301}ros.png"), VALID_PNG).unwrap();
    assert_eq!(run_sortie(directory.path(), "check a.ron").0, 0);
}

#[test]
fn composed_path_matches_a_decomposed_file_name_in_a_bundle() {
    let level = build_level_with_look("caf\u{e9}/h\u{e9}ros.png");
    let files = vec![("a.ron".into(), level.into()), ("he\u{301}ros.png".into(), VALID_PNG.into())];
    let origin = LevelOrigin::Bundle(Bundle::from_files(files).unwrap().into());
    assert!(origin.load().level.is_some());
}
