//! The description of what the board shows. Play, deployment and the editor each write it in
//! [`FrameSet::WriteBoardModel`](crate::game::state::FrameSet::WriteBoardModel).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::prediction::BoardPrediction;
use crate::content::AssetMap;
use crate::game::assets::{SpriteCell, Team};
use crate::game::state::Screen;
use crate::rules::{Grid, Level, Pos, TerrainId};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BoardTerrain>()
        .init_resource::<BoardOverlays>()
        .init_resource::<BoardPrediction>()
        .init_resource::<BoardStamps>()
        .add_systems(OnExit(Screen::Battle), clear_model)
        .add_systems(OnExit(Screen::Editor), clear_model);
}

/// Write access to what the board shows. Each part is a resource, and is redrawn only in a frame in
/// which it is mutated. All parts are cleared when the screen changes.
#[derive(SystemParam)]
pub struct BoardModel<'w> {
    pub terrain: ResMut<'w, BoardTerrain>,
    pub overlays: ResMut<'w, BoardOverlays>,
    pub prediction: ResMut<'w, BoardPrediction>,
    pub stamps: ResMut<'w, BoardStamps>,
}

/// `None` while no map is shown.
#[derive(Resource, Default)]
pub struct BoardTerrain(pub Option<TerrainModel>);

#[derive(Clone)]
pub struct TerrainModel {
    pub map: Arc<Grid<TerrainId>>,
    /// Defines the terrain that `map` refers to. Its own map is not used.
    pub level: Arc<Level>,
    /// Has the level's own images.
    pub assets: AssetMap,
}

/// Highlighted tiles.
#[derive(Resource, Default)]
pub struct BoardOverlays {
    /// The tile that a new camera centers on. It is drawn only if `marks` includes it.
    pub cursor: Pos,
    pub fog: BTreeSet<Pos>,
    /// The danger zone, with the number of enemies that could attack each of its tiles.
    pub threat_counts: BTreeMap<Pos, u8>,
    pub move_range: BTreeSet<Pos>,
    pub attack_range: BTreeSet<Pos>,
    pub support_range: BTreeSet<Pos>,
    /// Drawn as an arrow if it has at least two tiles.
    pub path: Vec<Pos>,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub pos: Pos,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// The cursor, or a target that is in the party.
    Cursor,
    /// A target that is not in the party.
    Target,
    /// A unit of the selected group or palette entry.
    GroupMember,
    /// An enemy whose danger zone stays visible.
    Pin,
    KnockbackDestination,
    /// The end of a knockback, on terrain that kills the unit.
    LethalDestination,
    /// The tile that blocks a knockback.
    Collision,
}

/// Sprites that belong to no entity, in three layers from back to front. A layer is redrawn only if
/// it differs from what is drawn.
#[derive(Resource, Default)]
pub struct BoardStamps {
    pub ground: Vec<Stamp>,
    pub units: Vec<Stamp>,
    /// For the few stamps that change with the cursor.
    pub transient: Vec<Stamp>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stamp {
    /// The lines between the tiles of a map of this size.
    Grid {
        width: i32,
        height: i32,
    },
    Tint {
        pos: Pos,
        color: Color,
    },
    /// A unit's sprite on its team's base.
    Unit {
        pos: Pos,
        cell: SpriteCell,
        team: Team,
        opacity: f32,
    },
    /// A small icon in the tile's top right corner.
    Badge {
        pos: Pos,
        cell: SpriteCell,
    },
    /// A dead unit's sprite, lying on the ground.
    Body {
        pos: Pos,
        cell: SpriteCell,
    },
}

fn clear_model(mut model: BoardModel) {
    *model.terrain = default();
    *model.overlays = default();
    *model.prediction = default();
    *model.stamps = default();
}
