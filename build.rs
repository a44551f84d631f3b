//! Embeds the built-in data, levels, sprite sheets and fonts in the executable.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

#[path = "src/content/file_filter.rs"]
mod file_filter;
#[path = "src/content/font_subsets.rs"]
mod font_subsets;

use font_subsets::{CharRange, GREEK_AND_CYRILLIC, LATIN, SYMBOLS};

fn main() -> Result<(), Box<dyn Error>> {
    let output_directory = env::var("OUT_DIR")?;
    let output_directory = Path::new(&output_directory);
    embed_directory("assets/data", &[".ron", ".txt"], &output_directory.join("data.rs"))?;
    embed_directory("assets/archive", &[".ron", ".txt"], &output_directory.join("archive.rs"))?;
    embed_directory("assets/sheets", &[".png"], &output_directory.join("sheets.rs"))?;
    embed_directory("levels", &[".ron"], &output_directory.join("levels.rs"))?;
    embed_directory("levels/data", &[".ron", ".txt"], &output_directory.join("level_data.rs"))?;
    write_backdrop_list(&output_directory.join("backdrops.rs"))?;

    // The last element is the characters that `trim-fonts` keeps.
    let fonts: [(&str, &[u8], &[CharRange]); 4] = [
        (
            "regular",
            &hide_glyph_classes(notosans::REGULAR_TTF),
            &[LATIN, GREEK_AND_CYRILLIC].concat(),
        ),
        ("bold", &hide_glyph_classes(notosans::BOLD_TTF), &[LATIN, GREEK_AND_CYRILLIC].concat()),
        ("display", find_display_font()?, LATIN),
        ("fallback", dejavu::sans::regular(), SYMBOLS),
    ];
    for (name, font, characters) in fonts {
        fs::write(output_directory.join(format!("{name}.ttf")), subset_font(font, characters)?)?;
    }
    Ok(())
}

/// Writes a slice expression of `(file_name, bytes)` pairs, sorted by name, to `output_path`.
fn embed_directory(
    directory: &str,
    extensions: &[&str],
    output_path: &Path,
) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={directory}");
    let mut code = String::from("&[\n");
    for file_name in list_file_names(directory, extensions)? {
        let path = format!("/{directory}/{file_name}");
        writeln!(
            code,
            "({file_name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),"
        )?;
    }
    Ok(fs::write(output_path, code + "]")?)
}

/// Writes a slice expression of the `(name, file_stem)` pair of each baked backdrop to `output_path`.
fn write_backdrop_list(output_path: &Path) -> Result<(), Box<dyn Error>> {
    let file_names = list_file_names("assets/sheets", &[".png"])?;
    let file_stems = file_names.iter().filter_map(|file_name| file_name.strip_suffix(".png"));
    let pairs: Vec<_> =
        file_stems.filter_map(|stem| Some((stem.strip_prefix("duel_")?, stem))).collect();
    Ok(fs::write(output_path, format!("&{pairs:?}"))?)
}

/// Lists the files in `directory` that have one of `extensions`, sorted by name.
fn list_file_names(directory: &str, extensions: &[&str]) -> Result<Vec<String>, Box<dyn Error>> {
    let mut file_names = Vec::new();
    for entry in fs::read_dir(directory)? {
        let file_name = entry?.file_name().to_string_lossy().into_owned();
        if file_filter::is_content_file(&file_name, extensions) {
            file_names.push(file_name);
        }
    }
    file_names.sort();
    Ok(file_names)
}

/// Renames the table `GDEF`, so that the shaper derives the glyph classes from Unicode. Noto Sans
/// classes spacing accents, such as the backtick, as combining marks, which then get no width.
fn hide_glyph_classes(font: &[u8]) -> Vec<u8> {
    let mut font = font.to_vec();
    // The table directory comes first, and the new tag keeps it sorted.
    if let Some(index) = font.array_windows().position(|tag| tag == b"GDEF") {
        font[index..][..4].copy_from_slice(b"GDEX");
    }
    font
}

/// The crate lists its fonts without names, so this searches for the PostScript name.
fn find_display_font() -> Result<&'static [u8], String> {
    let name = "LibertinusSerif-Bold";
    typst_assets::fonts()
        .find(|font| font.windows(name.len()).any(|bytes| bytes == name.as_bytes()))
        .ok_or_else(|| format!("typst-assets has no font named {name}"))
}

#[cfg(not(feature = "trim-fonts"))]
fn subset_font(font: &[u8], _: &[CharRange]) -> Result<Vec<u8>, Box<dyn Error>> {
    Ok(font.into())
}

/// Reduces `font` to `characters`.
#[cfg(feature = "trim-fonts")]
fn subset_font(font: &[u8], characters: &[CharRange]) -> Result<Vec<u8>, Box<dyn Error>> {
    use allsorts::font::{Font, MatchingPresentation};
    use allsorts::subset::{CmapTarget, SubsetProfile, subset};
    use allsorts::{binary::read::ReadScope, font_data::FontData};

    let mut font = Font::new(ReadScope::new(font).read::<FontData>()?.table_provider(0)?)?;
    // Glyph 0 is the fallback for missing characters. `subset` requires it to come first.
    let mut glyphs = std::collections::BTreeSet::from([0]);
    for symbol in characters.iter().cloned().flatten() {
        let (glyph, _) = font.lookup_glyph_index(symbol, MatchingPresentation::NotRequired, None);
        glyphs.insert(glyph);
    }
    let glyphs = Vec::from_iter(glyphs);
    Ok(subset(&font.font_table_provider, &glyphs, &SubsetProfile::Minimal, CmapTarget::Unicode)?)
}
