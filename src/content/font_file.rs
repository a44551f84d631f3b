//! Reads the tables of TrueType and OpenType files.

use ttf_parser::{RawFace, Tag, cmap};

/// The game's face for text, which `build.rs` takes from its crate.
pub static REGULAR_FONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/regular.ttf"));
/// Supplies the characters that the game's other faces lack.
pub static FALLBACK_FONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fallback.ttf"));

/// The tables without which text can't be laid out.
const REQUIRED_TABLES: [&[u8; 4]; 6] = [b"cmap", b"head", b"hhea", b"hmtx", b"maxp", b"name"];
const OUTLINE_TABLES: [&[u8; 4]; 3] = [b"glyf", b"CFF ", b"CFF2"];

/// The set of characters that a font has glyphs for.
pub struct CharacterMap<'a>(cmap::Table<'a>);

impl<'a> CharacterMap<'a> {
    /// Parses the font in `bytes`, or the first one if they are a collection.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let table = RawFace::parse(bytes, 0).ok()?.table(Tag::from_bytes(b"cmap"))?;
        cmap::Table::parse(table).map(Self)
    }

    pub fn contains(&self, symbol: char) -> bool {
        // Glyph 0 is the placeholder for missing characters.
        self.iter_unicode_subtables()
            .any(|subtable| subtable.glyph_index(symbol.into()).is_some_and(|glyph| glyph.0 != 0))
    }

    fn iter_unicode_subtables(&self) -> impl Iterator<Item = cmap::Subtable<'a>> {
        self.0.subtables.into_iter().filter(cmap::Subtable::is_unicode)
    }
}

/// Whether `symbol` is drawn as a box if no font has it. Control characters, joiners, direction marks
/// and variation selectors are not.
pub fn needs_glyph(symbol: char) -> bool {
    !symbol.is_control()
        && !matches!(symbol, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        && !matches!(symbol, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}

/// Checks that `bytes` are a complete font with outlines. The error is the reason that they are not.
pub fn validate_font(bytes: &[u8]) -> Result<(), String> {
    let face = RawFace::parse(bytes, 0).map_err(|_| "it is not a TrueType or OpenType font")?;
    if let Some(record) =
        face.table_records.into_iter().find(|record| face.table(record.tag).is_none())
    {
        return Err(format!("its table `{}` is incomplete", record.tag.to_bytes().escape_ascii()));
    }
    let has_table = |tag: &[u8; 4]| face.table(Tag::from_bytes(tag)).is_some();
    if let Some(tag) = REQUIRED_TABLES.into_iter().find(|tag| !has_table(tag)) {
        return Err(format!("it has no table `{}`", tag.escape_ascii()));
    }
    if !OUTLINE_TABLES.into_iter().any(has_table) {
        return Err("it has no outlines".into());
    }
    let has_unicode =
        CharacterMap::parse(bytes).is_some_and(|map| map.iter_unicode_subtables().next().is_some());
    has_unicode.ok_or_else(|| "it has no Unicode character map".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_face_is_valid_without_its_faulty_glyph_classes() {
        assert_eq!(validate_font(REGULAR_FONT), Ok(()));
        assert_eq!(RawFace::parse(REGULAR_FONT, 0).unwrap().table(Tag::from_bytes(b"GDEF")), None);
    }
}
