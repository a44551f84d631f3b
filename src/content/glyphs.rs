//! Warns about characters that no font of the game, the campaign or the level has.

use std::collections::BTreeSet;
use std::ops::Range;

use ron2::__internal::Lexer;

use super::asset::{AssetKind, AssetMap};
use super::bundle::Bundle;
use super::diagnostics::Diagnostics;
use super::file_names::{CAMPAIGN_FILE, NAME_LIST_EXTENSION};
use super::font_file::{CharacterMap, FALLBACK_FONT, REGULAR_FONT, needs_glyph};
use super::font_subsets::{CharRange, GREEK_AND_CYRILLIC, LATIN, SYMBOLS};
use super::fonts::FontPaths;
use super::source::{Source, Span};

/// The fields whose strings are never displayed, and may use any character.
const SYMBOL_FIELDS: [&str; 3] = ["map", "symbol", "file"];
/// Without a font, every line of a translation would have a warning.
const MAX_WARNINGS_PER_FILE: usize = 10;
const MAX_LISTED_CHARACTERS: usize = 8;

/// The builds of the game that have no glyph for a character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MissingIn {
    AllBuilds,
    Browser,
}

/// The fonts in which any text is looked up.
struct FontSet<'a> {
    custom: Vec<CharacterMap<'a>>,
    regular: CharacterMap<'a>,
    fallback: CharacterMap<'a>,
}

impl<'a> FontSet<'a> {
    /// Returns `None` if one of `paths` can't be read, since its characters are then unknown.
    fn new(paths: &FontPaths, assets: &'a AssetMap) -> Option<Self> {
        let custom = paths.iter().map(|path| CharacterMap::parse(assets.get(path)?));
        Some(Self {
            custom: custom.collect::<Option<_>>()?,
            regular: CharacterMap::parse(REGULAR_FONT)?,
            fallback: CharacterMap::parse(FALLBACK_FONT)?,
        })
    }

    fn find_missing_builds(&self, symbol: char) -> Option<MissingIn> {
        if !needs_glyph(symbol) || self.custom.iter().any(|font| font.contains(symbol)) {
            return None;
        }
        let is_in = |ranges: &[CharRange]| ranges.iter().any(|range| range.contains(&symbol));
        match (self.regular.contains(symbol), self.fallback.contains(symbol)) {
            (false, false) => Some(MissingIn::AllBuilds),
            (true, _) if is_in(LATIN) || is_in(GREEK_AND_CYRILLIC) => None,
            (_, true) if is_in(SYMBOLS) => None,
            _ => Some(MissingIn::Browser),
        }
    }
}

/// Checks the level and the data files of `bundle`, which `diagnostics` has read after the built-in data.
pub(super) fn check_level_glyphs(bundle: &Bundle, diagnostics: &mut Diagnostics) {
    for source_index in bundle.built_in_data.len()..diagnostics.sources().len() {
        // The campaign checks its whole file.
        if diagnostics.sources()[source_index].file_name() != CAMPAIGN_FILE {
            check_glyphs(source_index, &bundle.fonts, &bundle.assets, diagnostics);
        }
    }
}

/// Checks the source at `source_index`. Each character is reported at its first use.
pub(super) fn check_glyphs(
    source_index: usize,
    paths: &FontPaths,
    assets: &AssetMap,
    diagnostics: &mut Diagnostics,
) {
    let source = &diagnostics.sources()[source_index];
    if source.text.is_ascii() {
        return;
    }
    let Some(fonts) = FontSet::new(paths, assets) else { return };
    for (range, message) in list_warnings(source, &fonts) {
        diagnostics.add_warning(Span::new(source_index, range), message);
    }
}

fn list_warnings(source: &Source, fonts: &FontSet) -> Vec<(Range<usize>, String)> {
    let mut seen = BTreeSet::new();
    let mut warnings = Vec::new();
    for range in list_displayed_ranges(source) {
        let characters = source.text[range.clone()].char_indices();
        let missing: Vec<_> = characters
            .filter(|&(_, symbol)| !symbol.is_ascii() && seen.insert(symbol))
            .filter_map(|(offset, symbol)| {
                Some((offset, symbol, fonts.find_missing_builds(symbol)?))
            })
            .collect();
        for builds in [MissingIn::AllBuilds, MissingIn::Browser] {
            let matches: Vec<_> = missing.iter().filter(|item| item.2 == builds).collect();
            if let Some(&&(offset, first, _)) = matches.first() {
                let start = range.start + offset;
                let message = format_message(matches.iter().map(|item| item.1).collect(), builds);
                warnings.push((start..start + first.len_utf8(), message));
            }
        }
        if warnings.len() >= MAX_WARNINGS_PER_FILE {
            break;
        }
    }
    warnings
}

/// Lists the byte range of each name in a name list, or of each string that a player may read.
fn list_displayed_ranges(source: &Source) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    if source.name.ends_with(NAME_LIST_EXTENSION) {
        let mut start = 0;
        for line in source.text.split_inclusive('\n') {
            ranges.push(start..start + line.len());
            start += line.len();
        }
        return ranges;
    }
    let (mut field_name, mut previous) = ("", "");
    for token in Lexer::new(&source.text) {
        if token.text == ":" {
            field_name = previous;
        } else if let Some((content, _)) = token.text.rsplit_once('"')
            && !SYMBOL_FIELDS.contains(&field_name)
            && AssetKind::from_path(content).is_none()
        {
            ranges.push(token.span.start_offset..token.span.end_offset);
        }
        previous = token.text;
    }
    ranges
}

fn format_message(characters: Vec<char>, builds: MissingIn) -> String {
    let listed = characters.iter().take(MAX_LISTED_CHARACTERS);
    let mut list = listed.map(|symbol| format!("`{symbol}`")).collect::<Vec<_>>().join(", ");
    if characters.len() > MAX_LISTED_CHARACTERS {
        list += &format!(" or {} more characters", characters.len() - MAX_LISTED_CHARACTERS);
    }
    let subject = match builds {
        MissingIn::AllBuilds => "no font of the game, the campaign or the level",
        MissingIn::Browser => "in a browser, no font of the game, the campaign or the level",
    };
    format!(
        "{subject} has {list}; name a font that does in the `fonts` of {CAMPAIGN_FILE} or the level"
    )
}
