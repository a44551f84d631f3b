//! Loads the images that a level uses. Every terrain, class and item is resolved, used or not, so their
//! images are loaded last, when it is known which of them the level refers to.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::Arc;

use super::Resolver;
use crate::content::asset::AssetKind;
use crate::content::field::Spanned;
use crate::content::image::{is_image_path, is_opaque_png, read_png_size};
use crate::content::source::Span;
use crate::rules::{Id, TerrainId};

#[derive(Default)]
pub(super) struct ImageUses {
    pub selection: ImageSelection,
    /// The images of each look: a qualified id of an art table, or the path of an image.
    pub references: BTreeMap<String, Vec<ImageReference>>,
    /// The looks that are used whichever terrain, classes and items the level refers to.
    pub required_looks: BTreeSet<String>,
}

/// The images that are loaded.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum ImageSelection {
    #[default]
    Used,
    All,
    /// All that are valid, without diagnostics.
    Valid,
}

/// One occurrence of an image's path in a file.
pub(super) struct ImageReference {
    pub path: String,
    pub span: Span,
    /// The `frame` of a sheet.
    pub frame_size: Option<((u32, u32), Span)>,
    /// The greatest frame index that is taken from the sheet.
    pub last_frame: Option<(u32, Span)>,
}

impl ImageReference {
    pub fn for_image((path, span): Spanned<String>) -> Self {
        Self { path: path.clone(), span, frame_size: None, last_frame: None }
    }

    /// Verifies that an image of `width` by `height` pixels has the frames.
    fn check_frames(&self, (width, height): (u32, u32)) -> Result<(), (Span, String)> {
        let Some(((frame_width, frame_height), size_span)) = self.frame_size else { return Ok(()) };
        let path = &self.path;
        if !width.is_multiple_of(frame_width) || !height.is_multiple_of(frame_height) {
            let message = format!(
                "`{path}` is {width} by {height} pixels, which is not a whole number of frames \
                 of {frame_width} by {frame_height}"
            );
            return Err((size_span, message));
        }
        let frame_count = (width / frame_width) * (height / frame_height);
        match self.last_frame {
            Some((index, span)) if index >= frame_count => {
                let last_index = frame_count - 1;
                Err((span, format!("`{path}` has the frames 0 to {last_index}, not {index}")))
            }
            _ => Ok(()),
        }
    }
}

impl Resolver<'_> {
    /// Loads the images of the used looks. Of the others, it verifies only that the files exist.
    pub(super) fn load_used_images(&mut self) {
        let ImageUses { selection, references, mut required_looks } = take(&mut self.image_uses);
        if references.is_empty() {
            return;
        }
        required_looks.extend(self.list_referenced_looks());
        // A campaign's party can bring any class or item into the level.
        let class_looks = self.data.classes.rows().iter().flat_map(|class| &class.profile.sprite);
        let item_looks = self.data.items.rows().iter().map(|item| &item.sprite);
        let party_looks: BTreeSet<_> = class_looks.chain(item_looks).cloned().collect();

        for (look, references) in references {
            for reference in references {
                let is_used = selection != ImageSelection::Used
                    || required_looks.contains(&look)
                    || (party_looks.contains(&look)
                        && self.assets.is_for_campaign(&reference.path));
                let result = if is_used {
                    self.load_image(&reference)
                } else {
                    let result = self.assets.check_path(&reference.path, AssetKind::Image);
                    result.map_err(|message| (reference.span, message))
                };
                if let Err((span, message)) = result
                    && selection != ImageSelection::Valid
                {
                    self.diagnostics.add_error(span, message);
                }
            }
        }
        self.find_opaque_terrain_images();
    }

    fn load_image(&mut self, reference: &ImageReference) -> Result<(), (Span, String)> {
        let asset = self.assets.load_asset(&reference.path, AssetKind::Image);
        let asset = asset.map_err(|message| (reference.span, message))?;
        read_png_size(&asset).map_or(Ok(()), |size| reference.check_frames(size))
    }

    /// Lists the looks of the characters, and of the terrain, classes and items that are referred to.
    fn list_referenced_looks(&self) -> Vec<String> {
        let data = &self.data;
        let mut looks = Vec::new();
        // The first terrain is the ground of a map that has no other.
        for id in self.terrain.iter_referenced().chain([TerrainId::new(0)]) {
            let Some(terrain) = data.terrain.rows().get(id.index()) else { continue };
            looks.extend([&terrain.sprite, &terrain.duel_backdrop]);
            looks.extend(data.art.tiles.get(&terrain.sprite).map(|tile| &tile.ground));
        }
        for character in data.characters.rows() {
            looks.extend(character.profile.sprite.iter().chain([&character.appearance.sprite]));
        }
        looks
            .extend(self.classes.iter_referenced().flat_map(|id| &data.classes[id].profile.sprite));
        looks.extend(self.items.iter_referenced().map(|id| &data.items[id].sprite));
        looks.into_iter().cloned().collect()
    }

    /// An opaque image is a ground, and one with transparent pixels is a prop.
    fn find_opaque_terrain_images(&mut self) {
        let looks = self.data.terrain.rows().iter().map(|terrain| &terrain.sprite);
        let mut paths: BTreeSet<_> = looks.filter(|look| is_image_path(look)).cloned().collect();
        paths.retain(|path| self.assets.get_loaded(path).is_some_and(|png| is_opaque_png(png)));
        Arc::make_mut(&mut self.data.art).opaque_images = paths;
    }
}
