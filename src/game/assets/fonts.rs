//! The typefaces: a level's or a campaign's own, the built-in ones, and the system's.

use bevy::prelude::*;

use super::ActiveMedia;
use crate::content::font_file::{FALLBACK_FONT, REGULAR_FONT};
use crate::content::{Asset, FontPaths};

static BOLD_FONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bold.ttf"));
static DISPLAY_FONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/display.ttf"));

/// Each `get_` method returns a face, followed by the faces that supply the characters it lacks.
#[derive(Resource)]
pub struct Fonts {
    regular: Handle<Font>,
    bold: Handle<Font>,
    display: Handle<Font>,
    /// The built-in fallback, then the system's fonts that have been needed.
    fallbacks: Vec<Handle<Font>>,
    /// The files of [`ActiveMedia::find_fonts`], and their handles.
    custom: [Option<(Asset, Handle<Font>)>; FontPaths::COUNT],
}

impl FromWorld for Fonts {
    fn from_world(world: &mut World) -> Self {
        let mut fonts = world.resource_mut::<Assets<Font>>();
        let [regular, bold, display, fallback] =
            [REGULAR_FONT, BOLD_FONT, DISPLAY_FONT, FALLBACK_FONT]
                .map(|bytes| fonts.add(Font::from_bytes(bytes.into())));
        Self { regular, bold, display, fallbacks: vec![fallback], custom: default() }
    }
}

impl Fonts {
    pub fn get_regular(&self) -> FontSource {
        self.create_source(None, &[&self.regular])
    }

    pub fn get_bold(&self) -> FontSource {
        self.create_source(None, &[&self.bold, &self.regular])
    }

    pub fn get_display(&self) -> FontSource {
        let [_, headings] = self.get_custom_handles();
        self.create_source(headings, &[&self.display, &self.bold, &self.regular])
    }

    /// Whether the level or the campaign has a font of its own.
    pub fn has_custom_font(&self) -> bool {
        self.custom.iter().any(Option::is_some)
    }

    /// Iterates over the faces of [`Self::get_regular`], which every other face falls back to.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn iter_shared_faces(&self) -> impl Iterator<Item = &Handle<Font>> {
        let custom = self.get_custom_handles().into_iter().flatten();
        custom.chain([&self.regular]).chain(&self.fallbacks)
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn add_fallback(&mut self, font: Handle<Font>) {
        self.fallbacks.push(font);
    }

    fn get_custom_handles(&self) -> [Option<&Handle<Font>>; FontPaths::COUNT] {
        self.custom.each_ref().map(|custom| Some(&custom.as_ref()?.1))
    }

    fn create_source(
        &self,
        first: Option<&Handle<Font>>,
        built_in: &[&Handle<Font>],
    ) -> FontSource {
        let [text, headings] = self.get_custom_handles();
        let mut faces = Vec::from_iter(first);
        faces.extend(text);
        faces.extend(built_in);
        faces.extend(headings);
        faces.extend(&self.fallbacks);
        FontSource::list(faces.into_iter().cloned())
    }
}

/// Changes [`Fonts`] if [`ActiveMedia`] has other fonts than it does.
pub fn load_custom_fonts(
    media: Res<ActiveMedia>,
    mut fonts: ResMut<Fonts>,
    mut assets: ResMut<Assets<Font>>,
) {
    for (index, file) in media.find_fonts().into_iter().enumerate() {
        if file != fonts.custom[index].as_ref().map(|(loaded_file, _)| loaded_file) {
            fonts.custom[index] =
                file.map(|file| (file.clone(), assets.add(Font::from_bytes(file.to_vec()))));
        }
    }
}
