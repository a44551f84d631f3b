//! Draws the terrain layers that come from a level's own images. They are sprites, because a tilemap
//! has one tile size, one filter and at most 256 frames.

use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::coordinates::{Layer, TILE_SIZE, get_tile_center};
use crate::game::assets::{BatchedSprite, GameAssets, SpriteCell};
use crate::game::state::{FrameSet, UserSettings};
use crate::rules::Pos;
use crate::rules::art::{TileArt, TileLayer};

pub(super) fn render_plugin(app: &mut App) {
    app.add_systems(Update, animate_tiles.in_set(FrameSet::SyncEntities));
}

/// The frames of an animated part of a tile.
#[derive(Component)]
pub struct TileAnimation {
    rects: Vec<Option<Rect>>,
    frames_per_second: u32,
}

/// The components of one part of a tile.
pub struct TileSprite {
    pub components: (BatchedSprite, Anchor, Transform),
    pub animation: Option<TileAnimation>,
}

/// One layer of one tile of the map.
pub struct CustomTile<'a> {
    pub assets: &'a GameAssets,
    /// The look, which is a key of the level's tiles or the path of an image.
    pub name: &'a str,
    /// `None` for an image.
    pub art: Option<&'a TileArt>,
    pub pos: Pos,
}

impl CustomTile<'_> {
    /// Creates a ground or a prop. `variant` selects among the variants.
    pub fn create_whole(&self, layer: Layer, variant: u32) -> TileSprite {
        let frames = match self.art {
            Some(TileArt { frames, frames_per_second: 0, .. }) => {
                vec![frames[variant as usize % frames.len()]]
            }
            Some(art) => art.frames.clone(),
            None => vec![0],
        };
        let mut tile = self.create_part(layer, &frames, None);
        if self.art.is_some_and(|art| art.layer == TileLayer::Prop) {
            let (sprite, _, transform) = &mut tile.components;
            sprite.size = self.assets.get_standing_size(SpriteCell::icon(self.name), TILE_SIZE);
            if sprite.size.y > TILE_SIZE {
                // It overlaps the row above.
                transform.translation.z += 1.0 + self.pos.y as f32 / 1e2;
            }
        }
        tile
    }

    /// Creates the quarter at `corner` of a join, from the frame at `frame_offset` among its five.
    pub fn create_quarter(&self, corner: UVec2, frame_offset: u32) -> TileSprite {
        let frames = self.art.iter().flat_map(|art| &art.frames).skip(frame_offset as usize);
        let frames: Vec<_> = frames.step_by(TileArt::JOIN_FRAME_COUNT).copied().collect();
        self.create_part(Layer::Joins, &frames, Some(corner))
    }

    /// Without `corner`, the part fills the tile.
    fn create_part(&self, layer: Layer, frames: &[u32], corner: Option<UVec2>) -> TileSprite {
        let cell = SpriteCell::icon(self.name);
        let (scale, offset) = corner.map_or((1.0, Vec2::ZERO), |corner| (0.5, corner.as_vec2()));
        let rects = frames.iter().map(|&frame| {
            let rect = self.assets.get_rect(cell.with_frame(frame));
            let min = rect.min + offset * scale * rect.size();
            Some(Rect::from_corners(min, min + scale * rect.size()))
        });
        let rects: Vec<_> = rects.collect();
        let size = Vec2::splat(scale * TILE_SIZE);
        let rect = rects.first().copied().flatten();
        let sprite = BatchedSprite { image: self.assets.get_image(cell), rect, size, ..default() };

        let top_left = get_tile_center(self.pos) + Vec2::new(-0.5, 0.5) * TILE_SIZE;
        let bottom_center = top_left + size * Vec2::new(offset.x + 0.5, -offset.y - 1.0);
        // Sprites are batched only if those with the same image are adjacent in depth.
        let z = layer.get_z() + cell.compute_batch_depth();
        let transform = Transform::from_translation(bottom_center.extend(z));
        let frames_per_second = self.art.map_or(0, |art| art.frames_per_second);
        TileSprite {
            components: (sprite, Anchor::BOTTOM_CENTER, transform),
            animation: (rects.len() > 1).then_some(TileAnimation { rects, frames_per_second }),
        }
    }
}

fn animate_tiles(
    time: Res<Time>,
    settings: Res<UserSettings>,
    mut tiles: Query<(&TileAnimation, &mut BatchedSprite)>,
) {
    let seconds = if settings.reduced_motion { 0.0 } else { time.elapsed_secs() };
    for (TileAnimation { rects, frames_per_second }, mut sprite) in &mut tiles {
        let rect = rects[(seconds * *frames_per_second as f32) as usize % rects.len()];
        // The bounds, which change detection updates, don't depend on `rect`.
        sprite.bypass_change_detection().rect = rect;
    }
}
