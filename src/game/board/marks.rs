//! Draws the path and the marks of [`BoardOverlays`].

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::coordinates::{Layer, TILE_SIZE, create_tile_transform, get_tile_center};
use super::model::{BoardOverlays, Mark, MarkKind};
use crate::game::assets::{GameAssets, SpriteCell};
use crate::game::state::FrameSet;
use crate::rules::Pos;

pub(super) fn render_plugin(app: &mut App) {
    app.add_systems(
        Update,
        draw_marks.in_set(FrameSet::SyncEntities).run_if(resource_changed::<BoardOverlays>),
    );
}

#[derive(Component)]
struct MarkSprite;

/// The cells of the path's art. Each points right, and the bend turns clockwise.
#[derive(Clone, Copy)]
enum PathShape {
    Start,
    Straight,
    Bend,
    Head,
}

fn draw_marks(
    overlays: Res<BoardOverlays>,
    assets: Res<GameAssets>,
    drawn_sprites: Query<Entity, With<MarkSprite>>,
    mut commands: Commands,
) {
    for entity in &drawn_sprites {
        commands.entity(entity).despawn();
    }
    let path = &overlays.path;
    let path_sprites = (0..path.len()).filter_map(|index| get_path_sprite(path, index));
    for (cell, transform) in path_sprites.chain(overlays.marks.iter().map(get_mark_sprite)) {
        commands.spawn((MarkSprite, assets.create_sprite(cell, TILE_SIZE), transform));
    }
}

/// Returns the sprite for `path[index]`, or `None` if that is the path's only tile.
fn get_path_sprite(path: &[Pos], index: usize) -> Option<(SpriteCell, Transform)> {
    let pos = path[index];
    let get_direction = |from, to| (get_tile_center(to) - get_tile_center(from)) / TILE_SIZE;
    let incoming = index.checked_sub(1).map(|previous| get_direction(path[previous], pos));
    let outgoing = path.get(index + 1).map(|&next| get_direction(pos, next));
    let (shape, angle) = match (incoming, outgoing) {
        (None, None) => return None,
        (None, Some(outgoing)) => (PathShape::Start, outgoing.to_angle()),
        (Some(incoming), None) => (PathShape::Head, incoming.to_angle()),
        (Some(incoming), Some(outgoing)) if incoming == outgoing => {
            (PathShape::Straight, incoming.to_angle())
        }
        (Some(incoming), Some(outgoing)) if incoming.perp_dot(outgoing) < 0.0 => {
            (PathShape::Bend, incoming.to_angle())
        }
        (Some(incoming), Some(_)) => (PathShape::Bend, incoming.to_angle() - FRAC_PI_2),
    };
    let transform =
        create_tile_transform(pos, Layer::Path).with_rotation(Quat::from_rotation_z(angle));
    Some((SpriteCell::new("route", "route", shape as u32), transform))
}

fn get_mark_sprite(mark: &Mark) -> (SpriteCell, Transform) {
    let (icon_name, layer, scale) = match mark.kind {
        MarkKind::Cursor => ("cursor", Layer::Cursor, 1.0),
        MarkKind::Target => ("target", Layer::Cursor, 1.0),
        MarkKind::GroupMember => ("cursor", Layer::Path, 0.9),
        MarkKind::Pin => ("pin", Layer::Cursor, 0.4),
        MarkKind::KnockbackDestination => ("puff", Layer::Cursor, 0.7),
        MarkKind::LethalDestination => ("skull", Layer::Cursor, 0.7),
        MarkKind::Collision => ("burst", Layer::Cursor, 0.7),
    };
    let mut transform = create_tile_transform(mark.pos, layer).with_scale(Vec3::splat(scale));
    if mark.kind == MarkKind::Pin {
        // It goes above the unit's head.
        transform.translation.y += 0.42 * TILE_SIZE;
    }
    (SpriteCell::icon(icon_name), transform)
}
