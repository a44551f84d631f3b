//! Falls back to the system's fonts. They are searched in a task, and only once a text has a character
//! that no loaded font has.

use std::collections::BTreeSet;
use std::env;
use std::mem::take;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use bevy::text::{EditableText, FontCx};

use crate::content::font_file::{CharacterMap, needs_glyph, validate_font};
use crate::game::assets::Fonts;
use crate::game::state::FrameSet;

/// A family whose name has one of these words matches the built-in text face.
const SANS_SERIF_WORDS: [&str; 4] = ["Sans", "Gothic", "Hei", "UI"];
/// This family of macOS has a placeholder for every character.
const PLACEHOLDER_FAMILY: &str = "LastResort";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, load_system_fonts.in_set(FrameSet::SyncEntities));
}

/// Without this resource, no font is searched for.
#[derive(Resource)]
pub(super) struct SystemFonts {
    directories: Vec<PathBuf>,
    /// The characters that have been compared with the current [`Fonts`].
    seen: BTreeSet<char>,
    /// The characters that await a search.
    queued: Vec<char>,
    /// The characters of all searches, so that none is repeated.
    requested: BTreeSet<char>,
    search: Option<Task<Vec<Font>>>,
}

impl SystemFonts {
    pub fn new(directories: Vec<PathBuf>) -> Self {
        Self { directories, seen: default(), queued: default(), requested: default(), search: None }
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some() || !self.queued.is_empty()
    }
}

/// Lists the directories in which Linux, macOS and Windows install fonts.
pub(super) fn list_font_directories() -> Vec<PathBuf> {
    let mut directories = Vec::new();
    if let Some(user) = directories::BaseDirs::new() {
        directories.extend([".fonts", "Library/Fonts"].map(|path| user.home_dir().join(path)));
        directories.push(user.data_dir().join("fonts"));
        directories.push(user.data_local_dir().join("Microsoft/Windows/Fonts"));
    }
    directories.extend(env::var_os("WINDIR").map(|path| PathBuf::from(path).join("Fonts")));
    let data_directories = env::var_os("XDG_DATA_DIRS").unwrap_or_default();
    let data_directories = env::split_paths(&data_directories).filter(|path| path.is_absolute());
    directories.extend(data_directories.map(|path| path.join("fonts")));
    let shared =
        ["/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"];
    directories.extend(shared.map(PathBuf::from));
    directories.sort();
    directories.dedup();
    directories
}

fn load_system_fonts(
    mut system_fonts: If<ResMut<SystemFonts>>,
    texts: Query<&Text, Changed<Text>>,
    fields: Query<&EditableText, Changed<EditableText>>,
    mut fonts: ResMut<Fonts>,
    mut assets: ResMut<Assets<Font>>,
) {
    let SystemFonts { directories, seen, queued, requested, search } = &mut **system_fonts;
    if fonts.is_changed() {
        seen.clear();
    }
    let field_texts = fields.iter().map(|field| field.editor().raw_text());
    let texts = texts.iter().map(|text| text.as_str()).chain(field_texts);
    for symbol in texts.filter(|text| !text.is_ascii()).flat_map(str::chars) {
        let has_glyph = |handle| assets.get(handle).is_some_and(|font| has_character(font, symbol));
        if needs_glyph(symbol)
            && seen.insert(symbol)
            && !fonts.iter_shared_faces().any(has_glyph)
            && requested.insert(symbol)
        {
            queued.push(symbol);
        }
    }

    if let Some(found_fonts) = search.as_mut().and_then(check_ready) {
        *search = None;
        for font in found_fonts {
            queued.retain(|&symbol| !has_character(&font, symbol));
            fonts.add_fallback(assets.add(font));
        }
    }
    if search.is_none() && !queued.is_empty() {
        let (directories, characters) = (directories.clone(), take(queued));
        *search =
            Some(IoTaskPool::get().spawn(async move { find_fonts(&directories, characters) }));
    }
}

fn has_character(font: &Font, symbol: char) -> bool {
    CharacterMap::parse(font.data.data()).is_some_and(|map| map.contains(symbol))
}

/// Selects few fonts from `directories` that together have as many of `characters` as possible.
fn find_fonts(directories: &[PathBuf], mut characters: Vec<char>) -> Vec<Font> {
    let mut collection = FontCx::default().context.collection;
    collection.load_fonts_from_paths(directories);
    let mut names: Vec<String> = collection.family_names().map(String::from).collect();
    names.retain(|name| !name.contains(PLACEHOLDER_FAMILY));
    names.sort_by_cached_key(|name| {
        (!SANS_SERIF_WORDS.iter().any(|word| name.contains(word)), name.clone())
    });

    // The files are mapped into memory, so only their character maps are read.
    let load_family = |name: &String| {
        let data = collection.family_by_name(name)?.default_font()?.load(None)?;
        let font = Font { data, alias: String::new() };
        let is_useful = characters.iter().any(|&symbol| has_character(&font, symbol));
        (is_useful && validate_font(font.data.data()).is_ok()).then_some(font)
    };
    let candidates: Vec<Font> = names.iter().filter_map(load_family).collect();

    let mut selected = Vec::new();
    loop {
        let count_characters =
            |font: &Font| characters.iter().filter(|&&symbol| has_character(font, symbol)).count();
        // `max_by_key` returns the last maximum, and the first candidate is preferred.
        let best = candidates.iter().rev().max_by_key(|font| count_characters(font));
        let Some(font) = best.filter(|font| count_characters(font) > 0) else { return selected };
        characters.retain(|&symbol| !has_character(font, symbol));
        selected.push(font.clone());
    }
}
