//! Marks the units and regions that decide the battle, and those where a named command is available.

use bevy::prelude::*;

use super::coordinates::{Layer, TILE_SIZE, get_tile_center};
use crate::game::assets::{GameAssets, SpriteCell};
use crate::game::battle::{BattleEntity, BattlePlayback, UnitEntityMap};
use crate::game::state::{FrameSet, UserSettings};
use crate::prediction::Objectives;
use crate::rules::{Battle, InteractionLocation, InteractionPoint, Pos, UnitId};

/// A floating marker's height above the center of its tile and the amplitude of its motion, in tiles.
const FLOAT_HEIGHT: f32 = 0.4;
const FLOAT_AMPLITUDE: f32 = 0.04;
const FLOAT_RADIANS_PER_SECOND: f32 = 3.0;

pub(super) fn render_plugin(app: &mut App) {
    app.add_systems(
        Update,
        (sync_markers, animate_markers)
            .chain()
            .in_set(FrameSet::Draw)
            .run_if(resource_exists::<BattlePlayback>),
    );
}

#[derive(Component, Clone, Copy, PartialEq)]
#[require(BattleEntity)]
struct ObjectiveMarker {
    icon_name: &'static str,
    anchor: MarkerAnchor,
}

#[derive(Clone, Copy, PartialEq)]
enum MarkerAnchor {
    OnGround(Pos),
    AboveTile(Pos),
    AboveUnit(UnitId),
}

#[derive(Default)]
struct DrawnMarkers {
    /// The playback's revision when the markers were last listed.
    revision: u64,
    markers: Vec<ObjectiveMarker>,
}

fn list_markers(battle: &Battle) -> Vec<ObjectiveMarker> {
    let objectives = Objectives::from_battle(battle);
    let mut markers = Vec::new();
    let mut add_marker = |icon_name, anchor| markers.push(ObjectiveMarker { icon_name, anchor });
    let get_tiles = |region| &battle.level().regions[region].tiles;

    for (icon_name, regions) in
        [("flag", &objectives.destinations), ("shield", &objectives.defended_regions)]
    {
        for &pos in regions.iter().flat_map(|&(_, region)| get_tiles(region)) {
            add_marker(icon_name, MarkerAnchor::OnGround(pos));
        }
    }
    for (icon_name, units) in
        [("skull", &objectives.kill_targets), ("heart", &objectives.protected_units)]
    {
        for &unit in units {
            add_marker(icon_name, MarkerAnchor::AboveUnit(unit));
        }
    }
    for point in InteractionPoint::find_all(battle) {
        match point.location {
            InteractionLocation::Region(region, _) => {
                let has_flag = objectives.destinations.iter().any(|&(_, other)| other == region);
                if !has_flag {
                    for &pos in get_tiles(region) {
                        add_marker("hand", MarkerAnchor::AboveTile(pos));
                    }
                }
            }
            InteractionLocation::AdjacentTo(unit) => {
                add_marker("talk", MarkerAnchor::AboveUnit(unit));
            }
        }
    }
    markers.dedup();
    markers
}

fn sync_markers(
    playback: Res<BattlePlayback>,
    assets: Res<GameAssets>,
    unit_entities: Res<UnitEntityMap>,
    entities: Query<Entity, With<ObjectiveMarker>>,
    mut drawn: Local<DrawnMarkers>,
    mut commands: Commands,
) {
    let has_new_state =
        playback.get_pending_step().is_some() && drawn.revision != playback.revision();
    // A marker is despawned with the sprites of its unit, and when the battle stops.
    let are_entities_intact = entities.count() == drawn.markers.len() && !playback.is_added();
    if are_entities_intact && !has_new_state {
        return;
    }
    if has_new_state {
        drawn.revision = playback.revision();
    }
    let markers = list_markers(playback.battle());
    if are_entities_intact && markers == drawn.markers {
        return;
    }

    for entity in &entities {
        commands.entity(entity).despawn();
    }
    for &marker in &markers {
        let (size, translation) = match marker.anchor {
            MarkerAnchor::OnGround(pos) => {
                (0.66, get_tile_center(pos).extend(Layer::Regions.get_z()))
            }
            MarkerAnchor::AboveTile(pos) => {
                (0.42, get_tile_center(pos).extend(Layer::Cursor.get_z()))
            }
            MarkerAnchor::AboveUnit(_) => (0.34, Vec3::new(-0.33 * TILE_SIZE, 0.0, 8.0)),
        };
        let sprite = assets.create_sprite(SpriteCell::icon(marker.icon_name), size * TILE_SIZE);
        let mut entity = commands.spawn((marker, sprite, Transform::from_translation(translation)));
        if let MarkerAnchor::AboveUnit(unit) = marker.anchor {
            entity.insert(ChildOf(unit_entities[unit]));
        }
    }
    drawn.markers = markers;
}

fn animate_markers(
    time: Res<Time>,
    settings: Res<UserSettings>,
    mut markers: Query<(&ObjectiveMarker, &mut Transform)>,
) {
    let amplitude = if settings.reduced_motion { 0.0 } else { FLOAT_AMPLITUDE };
    let phase = FLOAT_RADIANS_PER_SECOND * time.elapsed_secs();
    let height = (FLOAT_HEIGHT + amplitude * phase.sin()) * TILE_SIZE;
    for (marker, mut transform) in &mut markers {
        match marker.anchor {
            MarkerAnchor::OnGround(_) => {}
            MarkerAnchor::AboveTile(pos) => {
                transform.translation.y = get_tile_center(pos).y + height
            }
            MarkerAnchor::AboveUnit(_) => transform.translation.y = height,
        }
    }
}
