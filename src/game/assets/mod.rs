//! The images and fonts that are built into the program, and a level's own images.

mod active_media;
pub mod batched_sprite;
mod cell;
mod custom;
mod fonts;
mod illustration;
mod image;
mod portrait;
mod team;

use std::collections::BTreeMap;

use bevy::prelude::*;

pub use active_media::{ActiveMedia, SoundRequest};
pub use batched_sprite::BatchedSprite;
pub use cell::{Posture, SpriteCell};
pub use custom::ArtSource;
pub use fonts::{Fonts, load_custom_fonts};
pub use illustration::Illustration;
pub use team::Team;

pub use crate::rules::Expression;

use crate::content::shipped::{EmbeddedFiles, get_embedded_file};
use crate::content::sprites::SpriteSheet;
use crate::game::state::FrameSet;
use custom::{CustomImages, Frame};
use image::{add_mipmaps, decode_image, decode_palette_variants};

static EMBEDDED_IMAGES: EmbeddedFiles = include!(concat!(env!("OUT_DIR"), "/sheets.rs"));

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<GameAssets>().init_resource::<Fonts>().add_plugins(batched_sprite::plugin);
    app.add_systems(Update, decode_requested_images.after(FrameSet::Draw));
}

/// Whose images a set of [`ArtSource`]s has. An image is searched for in the order of the variants.
#[derive(Clone, Copy)]
pub enum ArtScope {
    /// The level that the board shows.
    Level,
    Campaign,
}

/// Handles to the game's images. A headless game doesn't have this resource.
#[derive(Resource)]
pub struct GameAssets {
    /// The variants of each sheet. The figures have one for each [`Team`].
    sheets: [Vec<Handle<Image>>; SpriteSheet::ALL.len()],
    /// Full-size illustrations by name. Each is decoded when it is first shown.
    scenes: BTreeMap<String, Handle<Image>>,
    /// Indexed by [`ArtScope`].
    custom_images: [CustomImages; 2],
}

impl FromWorld for GameAssets {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        let sheets = SpriteSheet::ALL
            .map(|sheet| load_sheet(sheet).into_iter().map(|image| images.add(image)).collect());
        Self { sheets, scenes: BTreeMap::new(), custom_images: default() }
    }
}

fn decode_requested_images(mut assets: ResMut<GameAssets>, mut images: ResMut<Assets<Image>>) {
    for custom_images in &mut assets.bypass_change_detection().custom_images {
        custom_images.decode_requested(&mut images);
    }
}

fn load_sheet(sheet: SpriteSheet) -> Vec<Image> {
    // More mipmaps would blur a cell that is drawn at its usual size.
    let (name, mipmap_count) = match sheet {
        SpriteSheet::Sprites => ("sprites", 2),
        SpriteSheet::Figures => ("figures", 1),
        SpriteSheet::Portraits => ("portraits", 2),
        SpriteSheet::Tiles => ("tiles", 0),
        SpriteSheet::Joins => ("joins", 0),
        SpriteSheet::Overlays => ("overlays", 0),
    };
    let variants = if sheet == SpriteSheet::Figures {
        let palettes = get_embedded_png(&format!("{name}_palettes"));
        decode_palette_variants(get_embedded_png(name), palettes).unwrap_or_default()
    } else {
        vec![decode_image(get_embedded_png(name))]
    };
    variants.into_iter().map(|image| add_mipmaps(image, mipmap_count)).collect()
}

fn get_embedded_png(name: &str) -> &'static [u8] {
    get_embedded_file(EMBEDDED_IMAGES, &format!("{name}.png"))
}

impl GameAssets {
    pub fn get_sheet(&self, sheet: SpriteSheet) -> Handle<Image> {
        self.get_variant(sheet, Team::Party)
    }

    fn get_variant(&self, sheet: SpriteSheet, team: Team) -> Handle<Image> {
        self.sheets[sheet as usize].get(team as usize).cloned().unwrap_or_default()
    }

    fn find_frame(&self, key: u64, offset: u32) -> Option<(&CustomImages, Frame)> {
        self.custom_images.iter().find_map(|images| Some((images, images.find_frame(key, offset)?)))
    }

    fn find_cell_frame(&self, cell: SpriteCell) -> Option<(&CustomImages, Frame)> {
        let custom = cell.custom?;
        let (images, mut frame) = self.find_frame(custom.key, custom.offset)?;
        frame.index = custom.frame_index.unwrap_or(frame.index);
        Some((images, frame))
    }

    /// Returns the image that contains `cell`.
    pub fn get_image(&self, cell: SpriteCell) -> Handle<Image> {
        match self.find_cell_frame(cell) {
            Some((images, frame)) => images.request_image(frame, cell.team),
            None => self.get_variant(cell.sheet, cell.team),
        }
    }

    /// Returns the pixels of `cell` within its image.
    pub fn get_rect(&self, cell: SpriteCell) -> Rect {
        let frame = self.find_cell_frame(cell);
        frame.map_or_else(|| cell.get_built_in_rect(), |(_, frame)| frame.get_rect())
    }

    /// Returns the largest size with the aspect ratio of `cell` that fits into `bounds`.
    fn fit_cell(&self, cell: SpriteCell, bounds: Vec2) -> Vec2 {
        let size = self.find_cell_frame(cell).map_or(Vec2::ONE, |(_, frame)| frame.size.as_vec2());
        size * (bounds / size).min_element()
    }

    /// Returns the size of `cell` when it stands on a tile. A tall one extends into the row above.
    pub fn get_standing_size(&self, cell: SpriteCell, tile_size: f32) -> Vec2 {
        self.fit_cell(cell, Vec2::new(1.0, 2.0) * tile_size)
    }

    /// Replaces the images of `scope` with those of `sources`.
    pub fn set_art(&mut self, scope: ArtScope, sources: &[ArtSource], images: &Assets<Image>) {
        self.custom_images[scope as usize] = CustomImages::new(sources, images);
    }

    /// Returns the image of `illustration`, and its size in pixels.
    pub fn load_illustration(
        &mut self,
        illustration: Illustration,
        images: &mut Assets<Image>,
    ) -> (Handle<Image>, Vec2) {
        if let Some((custom_images, frame)) = self.find_frame(illustration.custom_key, 0) {
            return (custom_images.request_image(frame, Team::Party), frame.size.as_vec2());
        }
        let handle = self.load_scene(illustration.built_in_name, images);
        let size = images.get(&handle).map_or(Vec2::ONE, Image::size_f32);
        (handle, size)
    }

    /// Returns the full-size illustration with `name`, and decodes it on the first call.
    pub fn load_scene(&mut self, name: &str, images: &mut Assets<Image>) -> Handle<Image> {
        let entry = self.scenes.entry(name.into());
        entry.or_insert_with(|| images.add(decode_image(get_embedded_png(name)))).clone()
    }

    /// Returns a sprite of `cell` that fits into a square. `size` is its side, in world units.
    pub fn create_sprite(&self, cell: SpriteCell, size: f32) -> BatchedSprite {
        BatchedSprite {
            image: self.get_image(cell),
            rect: Some(self.get_rect(cell)),
            size: self.fit_cell(cell, Vec2::splat(size)),
            ..default()
        }
    }
}
