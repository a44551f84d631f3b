//! The baked sheets, and the catalog of visual effects.

use std::collections::BTreeSet;
use std::fs;

use sortie::content::effects::{load_effects, select_effect_name};
use sortie::content::image::{decode_png, decode_png_indices};
use sortie::content::limits::MAX_IMAGE_SIDE;
use sortie::content::sprites::{SPRITE_CATALOG, SpriteSheet};

use crate::support::{
    DEFAULT_LEVEL, LevelFixture, find_skill, get_repository_root, list_files, load_level,
};

/// The limits that every WebGL2 device supports.
const MAX_TEXTURE_SIDE: u32 = 2048;
const MAX_TEXTURE_LAYER_COUNT: u32 = 256;

fn read_sheet(name: &str) -> Vec<u8> {
    fs::read(get_repository_root().join(format!("assets/sheets/{name}.png"))).unwrap()
}

#[test]
fn every_image_fits_a_webgl2_texture() {
    const { assert!(MAX_IMAGE_SIDE <= MAX_TEXTURE_SIDE) };
    let paths = list_files("assets/sheets", "png");
    assert!(paths.len() > SpriteSheet::ALL.len());
    for path in paths {
        let result = decode_png(&fs::read(&path).unwrap(), MAX_TEXTURE_SIDE);
        assert_eq!(result.err(), None, "{}", path.display());
    }
}

#[test]
fn every_tilemap_fits_a_webgl2_texture_array() {
    for sheet in SpriteSheet::ALL {
        let Some(tiles_per_side) = sheet.tiles_per_side() else { continue };
        let image =
            decode_png(&read_sheet(&format!("{sheet:?}").to_lowercase()), u32::MAX).unwrap();
        let layer_count =
            image.width * image.height / (sheet.cell_pixels() / tiles_per_side).pow(2);
        assert!(layer_count <= MAX_TEXTURE_LAYER_COUNT, "{sheet:?} has {layer_count} layers");
    }
}

#[test]
fn each_side_has_its_own_complete_palette_for_the_figures() {
    let (_, indices) = decode_png_indices(&read_sheet("figures")).unwrap();
    let palettes = decode_png(&read_sheet("figures_palettes"), u32::MAX).unwrap();
    assert!(indices.iter().all(|&index| u32::from(index) < palettes.width));
    let distinct_rows: BTreeSet<_> = palettes.pixels.chunks(4 * palettes.width as usize).collect();
    assert_eq!(distinct_rows.len(), 4);
}

#[test]
fn every_effect_names_existing_sprites() {
    let effects =
        load_effects().unwrap_or_else(|diagnostics| panic!("{}", diagnostics.render(false)));
    for (name, effect) in effects {
        assert!(!effect.emitters.is_empty(), "{name}");
        let projectile = Some(&effect.projectile).filter(|sprite| !sprite.is_empty());
        for sprite in effect.emitters.iter().map(|emitter| &emitter.sprite).chain(projectile) {
            assert!(SPRITE_CATALOG.cells.contains_key(sprite), "{name}: {sprite}");
        }
    }
}

#[test]
fn every_built_in_element_and_style_has_a_distinct_effect() {
    let level = load_level(&DEFAULT_LEVEL.to_ron());
    let effects = load_effects().unwrap_or_default();
    let mut signatures = Vec::new();
    for name in level.data.elements.rows().iter().chain(level.data.styles.rows()) {
        let effect = effects.get(name).unwrap_or_else(|| panic!("{name} has no effect"));
        let signature: Vec<_> =
            effect.emitters.iter().map(|emitter| (&emitter.sprite, emitter.motion)).collect();
        assert!(!signatures.contains(&signature), "{name} looks like another effect");
        signatures.push(signature);
    }
    assert!(signatures.len() >= 7);
}

#[test]
fn a_skill_selects_its_effect_by_element_look_tag_style_and_kind() {
    let cases = [
        (r#"kind: Physical, element: "ice", look: "hex", style: "axe""#, "ice"),
        (r#"kind: Magic, element: "storm", look: "bolt""#, "bolt"),
        (r#"kind: Physical, tags: ["poison"], style: "axe""#, "poison"),
        (r#"kind: Physical, element: "acid", style: "axe""#, "other_element"),
        (r#"kind: Physical, look: "star", style: "axe""#, "axe"),
        (r#"kind: Physical, style: "whip""#, "physical"),
        ("kind: Magic", "magic"),
    ];
    for (fields, expected) in cases {
        let skills = &format!(r#""test": (power: 1, {fields})"#);
        let battle = LevelFixture { skills, ..DEFAULT_LEVEL }.create_battle(1);
        let skill = &battle.data().skills[find_skill(&battle, "test")];
        assert_eq!(select_effect_name(battle.data(), skill), expected, "{fields}");
    }
}
