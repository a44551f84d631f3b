//! Selects the music track for the current screen.

use bevy::prelude::*;

use crate::game::assets::ActiveMedia;
use crate::game::battle::{BattleEvent, BattlePlayback, BattleRewound, BattleStarted};
use crate::game::state::{FrameSet, Screen};
use crate::rules::Event;

pub(in crate::game::play) fn plugin(app: &mut App) {
    app.init_resource::<TrackSelection>()
        .add_observer(clear_event_track::<BattleStarted>)
        .add_observer(clear_event_track::<BattleRewound>)
        .add_systems(Update, select_track.in_set(FrameSet::SyncEntities));
}

#[derive(Resource, Default)]
pub struct TrackSelection {
    /// The name or path of the track that the level or the campaign selects. It is empty for silence,
    /// and `None` for the screen's default track.
    pub requested: Option<String>,
    /// The track of the latest [`Event::MusicChanged`]. The battle's own state can be ahead of the
    /// animation, and a replay restores it only between actions.
    event_track: Option<String>,
}

fn clear_event_track<E: bevy::prelude::Event>(_: On<E>, mut selection: ResMut<TrackSelection>) {
    selection.event_track = None;
}

pub(super) fn select_track(
    screen: Res<State<Screen>>,
    playback: Option<Res<BattlePlayback>>,
    media: Res<ActiveMedia>,
    mut events: MessageReader<BattleEvent>,
    selection: ResMut<TrackSelection>,
) {
    let TrackSelection { requested, event_track } = selection.into_inner();
    for &BattleEvent(event) in events.read() {
        if let (Event::MusicChanged { payload }, Some(playback)) = (event, &playback) {
            *event_track = Some(playback.battle().get_payload(payload).as_text().into());
        }
    }
    let name = match (screen.get(), &playback) {
        (Screen::Battle, Some(playback)) if !playback.is_finished() => {
            event_track.as_deref().or(playback.battle().get_music())
        }
        (Screen::Battle, _) => Some(""),
        _ => media.music.as_deref(),
    };
    // A save may lack the file.
    let name = name.filter(|name| !media.is_missing(name));
    if requested.as_deref() != name {
        *requested = name.map(String::from);
    }
}
