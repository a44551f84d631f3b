//! A sprite that is drawn by Bevy's instanced 2D pipeline.
//!
//! Bevy's own `Sprite` has a material for each distinct color, size and rectangle, and so takes a draw
//! call for nearly every part of every unit. Here neighbours in depth that share an image take one.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{VisibilityClass, VisibilitySystems, add_visibility_class};
use bevy::prelude::*;
use bevy::render::{Extract, RenderApp};
use bevy::sprite::Anchor;
use bevy::sprite_render::{
    ExtractedSlice, ExtractedSlices, ExtractedSprite, ExtractedSpriteKind, ExtractedSprites,
    extract_text2d_sprite,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, update_bounds.in_set(VisibilitySystems::CalculateBounds));
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        // Bevy's system clears the lists.
        render_app.add_systems(ExtractSchedule, extract_sprites.after(extract_text2d_sprite));
    }
}

#[derive(Component, Default)]
#[require(Transform, Visibility, VisibilityClass, Anchor, Aabb)]
#[component(on_add = add_visibility_class::<Sprite>)]
pub struct BatchedSprite {
    /// The default image is white.
    pub image: Handle<Image>,
    /// In pixels. `None` is the whole image.
    pub rect: Option<Rect>,
    pub color: Color,
    pub size: Vec2,
    pub flip_x: bool,
}

impl BatchedSprite {
    pub fn from_color(color: Color, size: Vec2) -> Self {
        Self { color, size, ..default() }
    }

    fn get_center(&self, anchor: &Anchor) -> Vec2 {
        -anchor.as_vec() * self.size
    }
}

type HasNewBounds = Or<(Changed<BatchedSprite>, Changed<Anchor>)>;

fn update_bounds(mut sprites: Query<(&BatchedSprite, &Anchor, &mut Aabb), HasNewBounds>) {
    for (sprite, anchor, mut bounds) in &mut sprites {
        bounds.set_if_neq(Aabb {
            center: sprite.get_center(anchor).extend(0.0).into(),
            half_extents: (sprite.size / 2.0).extend(0.0).into(),
        });
    }
}

type SpriteData = (
    Entity,
    &'static ViewVisibility,
    &'static BatchedSprite,
    &'static Anchor,
    &'static GlobalTransform,
);

fn extract_sprites(
    sprites: Extract<Query<SpriteData>>,
    images: Extract<Res<Assets<Image>>>,
    mut extracted_sprites: ResMut<ExtractedSprites>,
    mut extracted_slices: ResMut<ExtractedSlices>,
) {
    for (entity, visibility, sprite, anchor, transform) in &sprites {
        if !visibility.get() {
            continue;
        }
        let get_whole_image =
            || Some(Rect::from_corners(Vec2::ZERO, images.get(&sprite.image)?.size_f32()));
        let Some(rect) = sprite.rect.or_else(get_whole_image) else { continue };
        let size = if sprite.flip_x { sprite.size.with_x(-sprite.size.x) } else { sprite.size };
        let index = extracted_slices.slices.len();
        extracted_slices.slices.push(ExtractedSlice {
            offset: sprite.get_center(anchor),
            rect,
            size,
        });
        extracted_sprites.sprites.push(ExtractedSprite {
            main_entity: entity,
            // The pipeline uses it only as a key.
            render_entity: entity,
            transform: *transform,
            color: sprite.color.into(),
            image_handle_id: sprite.image.id(),
            flip_y: false,
            kind: ExtractedSpriteKind::Slices { indices: index..index + 1 },
        });
    }
}
