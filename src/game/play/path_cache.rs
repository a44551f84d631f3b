//! The path cache that the selection's preview and the turn prediction share.

use bevy::prelude::*;

use crate::game::battle::{BattleRewound, BattleStarted, reset_resource};
use crate::rules::movement::PathCache;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SharedPathCache>()
        .add_observer(reset_resource::<BattleStarted, SharedPathCache>)
        .add_observer(reset_resource::<BattleRewound, SharedPathCache>);
}

/// Caches the path searches of hypothetical enemy turns. The playback has its own cache for the real
/// ones.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct SharedPathCache(PathCache);
