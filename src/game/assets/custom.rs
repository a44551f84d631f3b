//! The textures of a level's or a campaign's own images. Each is decoded when it is first shown.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Team;
use super::image::{add_mipmaps, create_image};
use crate::content::image::{decode_png, is_image_path, read_png_size};
use crate::content::limits::MAX_IMAGE_SIDE;
use crate::content::sprites::TEAM_COLORS;
use crate::content::{Asset, AssetMap};
use crate::rules::Rgb;
use crate::rules::art::{Art, FrameSheet};

/// The part of a frame's edge that is not sampled, in pixels, so that no adjacent frame is read.
const PIXEL_ART_INSET: f32 = 0.02;
const SMOOTH_INSET: f32 = 0.5;
/// A whole image has mipmaps down to about this many pixels on a side.
const MIN_MIPMAP_SIDE: u32 = 64;

/// The definitions of a level's own art, and the files that they refer to.
#[derive(Clone, Copy)]
pub struct ArtSource<'a> {
    pub art: &'a Art,
    pub assets: &'a AssetMap,
}

/// How large an image is shown, which decides whether it is pixel art.
#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub(super) enum ImageRole {
    /// A unit, a tile, an icon or a portrait.
    Cell,
    Illustration,
}

impl ImageRole {
    /// Identifies the image or the definition `name` in this role.
    pub fn compute_key(self, name: &str) -> u64 {
        FxBuildHasher.hash_one((self, name))
    }

    fn is_pixel_art(self, size: UVec2) -> bool {
        size.max_element() <= if self == Self::Cell { 96 } else { 640 }
    }
}

/// One frame of an image.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The party's texture. If the image has side colors, those of the other teams follow it.
    texture_index: usize,
    pub size: UVec2,
    column_count: u32,
    pub index: u32,
    inset: f32,
}

impl Frame {
    /// Returns the frame's pixels within its image.
    pub fn get_rect(self) -> Rect {
        let coordinates =
            UVec2::new(self.index % self.column_count, self.index / self.column_count);
        let min = (coordinates * self.size).as_vec2();
        Rect::from_corners(min, min + self.size.as_vec2()).inflate(-self.inset)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct TextureSettings {
    path: String,
    is_pixel_art: bool,
    mipmap_count: u32,
    side_colors: Vec<Rgb>,
}

struct Texture {
    handle: Handle<Image>,
    png: Asset,
    settings: TextureSettings,
    team_colors: [Rgb; 3],
    is_requested: AtomicBool,
    is_decoded: bool,
}

#[derive(Default)]
pub(super) struct CustomImages {
    /// By key: the one frame of an image or a tile, or a frame for each posture or expression.
    frames: FxHashMap<u64, Vec<Frame>>,
    textures: Vec<Texture>,
    texture_indices: BTreeMap<TextureSettings, usize>,
}

impl CustomImages {
    /// If several of `sources` define a name, the first one that has its image is used.
    pub fn new(sources: &[ArtSource], images: &Assets<Image>) -> Self {
        let mut result = Self::default();
        for &source in sources {
            let mut loader = FrameLoader { result: &mut result, source, images };
            loader.add_definitions();
        }
        result
    }

    /// Returns the frame at `offset`, modulo their count, of the image with `key`.
    pub fn find_frame(&self, key: u64, offset: u32) -> Option<Frame> {
        let frames = self.frames.get(&key)?;
        frames.get(offset as usize % frames.len()).copied()
    }

    /// Returns the image that contains `frame`, which the next [`Self::decode_requested`] fills.
    pub fn request_image(&self, frame: Frame, team: Team) -> Handle<Image> {
        let has_teams = !self.textures[frame.texture_index].settings.side_colors.is_empty();
        let texture = &self.textures[frame.texture_index + usize::from(has_teams) * team as usize];
        texture.is_requested.store(true, Ordering::Relaxed);
        texture.handle.clone()
    }

    pub fn decode_requested(&mut self, images: &mut ResMut<Assets<Image>>) {
        for texture in &mut self.textures {
            if *texture.is_requested.get_mut() && !texture.is_decoded {
                texture.is_decoded = true;
                // The id is valid for as long as `handle` exists.
                images.insert(&texture.handle, texture.decode().unwrap_or_default()).ok();
            }
        }
    }
}

impl Texture {
    fn decode(&self) -> Option<Image> {
        let TextureSettings { is_pixel_art, mipmap_count, side_colors, .. } = &self.settings;
        let mut decoded = decode_png(&self.png, MAX_IMAGE_SIDE).ok()?;
        decoded.replace_colors(side_colors, &self.team_colors);
        let mut image = add_mipmaps(create_image(decoded), *mipmap_count);
        if *is_pixel_art {
            image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
                mag_filter: ImageFilterMode::Nearest,
                min_filter: ImageFilterMode::Nearest,
                ..default()
            });
        }
        Some(image)
    }
}

/// Adds the frames of one source.
struct FrameLoader<'a> {
    result: &'a mut CustomImages,
    source: ArtSource<'a>,
    images: &'a Assets<Image>,
}

impl FrameLoader<'_> {
    fn add_definitions(&mut self) {
        let ArtSource { art, assets } = self.source;
        for path in assets.keys().filter(|path| is_image_path(path)) {
            for role in [ImageRole::Cell, ImageRole::Illustration] {
                let frame = self.create_frame(role, path, None, &[]);
                self.insert_frames(role, path, &[frame]);
            }
        }
        for (name, paths) in &art.portraits {
            let frames =
                paths.each_ref().map(|path| self.create_frame(ImageRole::Cell, path, None, &[]));
            self.insert_frames(ImageRole::Cell, name, &frames);
        }
        for (name, sprite) in &art.sprites {
            let frame = self.create_sheet_frame(&sprite.sheet, &sprite.side_colors);
            // These are in the order of `Posture`.
            let indices = [sprite.idle.first(), sprite.attack.last().or(sprite.idle.first())];
            let frames = indices.map(|index| Some(Frame { index: *index?, ..frame? }));
            self.insert_frames(ImageRole::Cell, name, &frames);
        }
        for (name, tile) in &art.tiles {
            let frame = self.create_sheet_frame(&tile.sheet, &[]);
            let first = tile.frames.first().and_then(|&index| Some(Frame { index, ..frame? }));
            self.insert_frames(ImageRole::Cell, name, &[first]);
        }
    }

    /// Does nothing if one of `frames` is `None`.
    fn insert_frames(&mut self, role: ImageRole, name: &str, frames: &[Option<Frame>]) {
        if let Some(frames) = frames.iter().copied().collect() {
            self.result.frames.entry(role.compute_key(name)).or_insert(frames);
        }
    }

    fn create_sheet_frame(&mut self, sheet: &FrameSheet, side_colors: &[Rgb]) -> Option<Frame> {
        self.create_frame(ImageRole::Cell, &sheet.path, Some(sheet.frame_size.into()), side_colors)
    }

    /// Returns the first frame of the image at `path`, or `None` if the level doesn't use that image.
    /// Without `frame_size`, the frame is the whole image.
    fn create_frame(
        &mut self,
        role: ImageRole,
        path: &str,
        frame_size: Option<UVec2>,
        side_colors: &[Rgb],
    ) -> Option<Frame> {
        let png = self.source.assets.get(path)?;
        let image_size = UVec2::from(read_png_size(png).ok()?);
        let size = frame_size.unwrap_or(image_size);
        let is_pixel_art = self.source.art.is_pixel_art.unwrap_or(role.is_pixel_art(size));
        // A mipmap of a sheet would mix adjacent frames.
        let has_mipmaps = role == ImageRole::Cell && frame_size.is_none() && !is_pixel_art;
        let reduction = if has_mipmaps { size.min_element() / MIN_MIPMAP_SIDE } else { 0 };
        let texture_index = self.add_textures(
            png,
            TextureSettings {
                path: path.into(),
                is_pixel_art,
                mipmap_count: reduction.checked_ilog2().unwrap_or(0),
                side_colors: side_colors.into(),
            },
        );
        let inset = match frame_size {
            None => 0.0,
            Some(_) if is_pixel_art => PIXEL_ART_INSET,
            Some(_) => SMOOTH_INSET,
        };
        let column_count = (image_size.x / size.x).max(1);
        Some(Frame { texture_index, size, column_count, index: 0, inset })
    }

    /// Returns the index of the first texture with `settings`.
    fn add_textures(&mut self, png: &Asset, settings: TextureSettings) -> usize {
        let CustomImages { textures, texture_indices, .. } = &mut *self.result;
        *texture_indices.entry(settings).or_insert_with_key(|settings| {
            let first_index = textures.len();
            let team_count = if settings.side_colors.is_empty() { 1 } else { TEAM_COLORS.len() };
            textures.extend(TEAM_COLORS[..team_count].iter().map(|&team_colors| Texture {
                handle: self.images.reserve_handle(),
                png: png.clone(),
                settings: settings.clone(),
                team_colors,
                is_requested: AtomicBool::new(false),
                is_decoded: false,
            }));
            first_index
        })
    }
}
