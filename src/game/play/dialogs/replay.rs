//! How a replay's controls interact with dialogs, the camera and the keys that have no button.

use bevy::prelude::*;

use crate::game::battle::{BattlePlayback, BattleRewound, ReplayAction};
use crate::game::board::BoardCamera;
use crate::game::input::InputAction;
use crate::game::ui::{DialogStack, UnhandledAction};
use crate::rules::SideId;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(close_dialogs).add_observer(reveal_party).add_observer(restart_on_rewind_key);
}

/// A dialog with a replay's control, such as the one at its end, must not stay over the replay.
fn close_dialogs(_: On<ReplayAction>, mut dialogs: ResMut<DialogStack>) {
    dialogs.clear();
}

/// After a seek, the party may be far from where the camera was.
fn reveal_party(
    _: On<BattleRewound>,
    playback: Res<BattlePlayback>,
    mut camera: ResMut<BoardCamera>,
) {
    let battle = playback.battle();
    if playback.is_replay()
        && let Some(&unit) = battle.get_roster(SideId::PARTY).first()
    {
        camera.reveal_tile(battle.get_unit(unit).pos);
    }
}

/// A gamepad has no button for [`InputAction::Restart`].
fn restart_on_rewind_key(
    action: On<UnhandledAction>,
    playback: If<Res<BattlePlayback>>,
    mut commands: Commands,
) {
    if action.0 == InputAction::Rewind && playback.is_replay() {
        commands.trigger(ReplayAction::Restart);
    }
}
