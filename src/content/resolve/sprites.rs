//! Resolves `look` and `portrait` fields and backdrops, which name a built-in image, a definition in an
//! art table or a PNG file.

use std::sync::Arc;

use super::Resolver;
use super::image_uses::ImageReference;
use crate::content::backdrops::iter_backdrop_names;
use crate::content::file::Text;
use crate::content::image::is_image_path;
use crate::content::sprites::SPRITE_CATALOG;
use crate::rules::art::ArtTable;

/// What a name selects an image for.
#[derive(Clone, Copy)]
pub(super) enum LookKind {
    Terrain,
    Figure,
    Icon,
    Portrait,
    Backdrop,
}

impl LookKind {
    fn get_table(self) -> Option<ArtTable> {
        match self {
            Self::Terrain => Some(ArtTable::Tiles),
            Self::Figure | Self::Icon => Some(ArtTable::Sprites),
            Self::Portrait => Some(ArtTable::Portraits),
            Self::Backdrop => None,
        }
    }

    fn iter_built_in_names(self) -> Box<dyn Iterator<Item = &'static str>> {
        match self {
            Self::Terrain => Box::new(SPRITE_CATALOG.iter_terrain_names()),
            Self::Figure => Box::new(SPRITE_CATALOG.iter_figure_names()),
            Self::Icon => Box::new(SPRITE_CATALOG.iter_icon_names()),
            Self::Portrait => Box::new(SPRITE_CATALOG.iter_portrait_names()),
            Self::Backdrop => Box::new(iter_backdrop_names()),
        }
    }

    /// The kind, as diagnostics name it.
    fn get_name(self) -> &'static str {
        match self {
            Self::Terrain | Self::Figure | Self::Icon => "look",
            Self::Portrait => "portrait",
            Self::Backdrop => "backdrop",
        }
    }
}

impl Resolver<'_> {
    /// Returns the look that `field` gives. If `field` has no value, returns the first of
    /// `fallback_ids` that names a look. Its images are loaded only if the level turns out to use it.
    pub(super) fn resolve_look(
        &mut self,
        kind: LookKind,
        field: &Text,
        fallback_ids: &[&str],
    ) -> Option<String> {
        let Some((name, span)) = field.get() else {
            return fallback_ids.iter().find_map(|id| self.find_look(kind, id));
        };
        if is_image_path(name) {
            let references = self.image_uses.references.entry(name.clone()).or_default();
            if references.iter().all(|reference| reference.span != span) {
                references.push(ImageReference::for_image((name, span)));
            }
            return Some(name.clone());
        }
        let look = self.find_look(kind, name);
        if look.is_none() {
            let prefix = kind.get_table().map(|table| table.qualify_id(""));
            let custom_looks = self.image_uses.references.keys();
            let custom_ids = custom_looks.filter_map(|look| look.strip_prefix(prefix.as_ref()?));
            let mut names: Vec<_> = kind.iter_built_in_names().map(String::from).collect();
            names.extend(custom_ids.filter(|id| !is_image_path(id)).map(String::from));
            self.diagnostics.add_unknown_name(span, kind.get_name(), name, names);
        }
        look
    }

    /// Returns the look `id`. A definition in an art table replaces the built-in one.
    pub(super) fn find_look(&self, kind: LookKind, id: &str) -> Option<String> {
        let references = &self.image_uses.references;
        let table = kind.get_table().filter(|_| !references.is_empty() && !is_image_path(id));
        let custom_look = table.map(|table| table.qualify_id(id));
        custom_look
            .filter(|look| references.contains_key(look))
            .or_else(|| kind.iter_built_in_names().any(|name| name == id).then(|| id.into()))
    }

    /// Like [`Self::resolve_look`], but its images are always loaded.
    fn require_look(
        &mut self,
        kind: LookKind,
        field: &Text,
        fallback_ids: &[&str],
    ) -> Option<String> {
        let look = self.resolve_look(kind, field, fallback_ids)?;
        if self.image_uses.references.contains_key(&look) {
            self.image_uses.required_looks.insert(look.clone());
        }
        Some(look)
    }

    /// No portrait is an empty string, which also lets a character remove an inherited one.
    pub(super) fn resolve_portrait(&mut self, field: &Text) -> String {
        if field.value.as_deref() == Some("") {
            return String::new();
        }
        self.require_look(LookKind::Portrait, field, &[]).unwrap_or_default()
    }

    /// Resolves the name of a built-in backdrop, or the path of an image.
    pub(super) fn resolve_backdrop(&mut self, field: &Text) -> Option<String> {
        self.require_look(LookKind::Backdrop, field, &[])
    }

    pub(super) fn resolve_level_backdrop(&mut self, field: &Text) {
        if let Some(backdrop) = self.resolve_backdrop(field) {
            Arc::make_mut(&mut self.data.art).duel_backdrop = backdrop;
        }
    }

    /// No icon is an empty string.
    pub(super) fn resolve_icon(&mut self, field: &Text, fallback_id: Option<&str>) -> String {
        self.require_look(LookKind::Icon, field, fallback_id.as_slice()).unwrap_or_default()
    }

    /// Resolves a unit's figure as [`Self::resolve_look`] does.
    pub(super) fn resolve_figure(&mut self, field: &Text, fallback_ids: &[&str]) -> Option<String> {
        self.resolve_look(LookKind::Figure, field, fallback_ids)
    }
}
