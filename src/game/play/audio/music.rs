//! Plays the selected music track, and fades between tracks.

use bevy::prelude::*;

use super::library::{SoundLibrary, percent_to_volume};
use super::source::{Clip, Score};
use super::track_selection::{TrackSelection, select_track};
use crate::content::sounds::select_battle_track;
use crate::game::assets::ActiveMedia;
use crate::game::battle::{BattlePlayback, BattleStarted};
use crate::game::state::{FrameSet, Screen, UserSettings};
use crate::synthesizer::StopSignal;

pub(super) fn plugin(app: &mut App) {
    let systems = (select_clip, play_clip).chain().after(select_track);
    app.init_resource::<ClipSelection>()
        .add_observer(clear_battle_track)
        .add_systems(Update, systems.in_set(FrameSet::SyncEntities));
}

#[derive(Resource, Default)]
struct ClipSelection {
    /// The track that should be playing.
    current: Option<Clip>,
    /// The battle's default track. Cached, because selecting it reads the whole map.
    battle_track: Option<String>,
}

/// The track that is playing. It is removed when the track starts to fade out.
#[derive(Component)]
struct MusicTrack {
    clip: Clip,
    stop_signal: StopSignal,
}

fn clear_battle_track(_: On<BattleStarted>, mut selection: ResMut<ClipSelection>) {
    selection.battle_track = None;
}

fn select_clip(
    screen: Res<State<Screen>>,
    playback: Option<Res<BattlePlayback>>,
    track: Res<TrackSelection>,
    media: Res<ActiveMedia>,
    library: Res<SoundLibrary>,
    selection: ResMut<ClipSelection>,
) {
    let ClipSelection { current, battle_track } = selection.into_inner();
    let name = match (&track.requested, screen.get(), playback) {
        (Some(name), ..) => name.as_str(),
        (None, Screen::Battle, Some(playback)) => battle_track.get_or_insert_with(|| {
            select_battle_track(playback.battle().level(), &library.tracks).into()
        }),
        (None, Screen::CampaignMap | Screen::Editor, _) => "map",
        (None, ..) => "title",
    };
    *current = library.find_track(name, &media);
}

fn play_clip(
    selection: Res<ClipSelection>,
    settings: Res<UserSettings>,
    mut scores: ResMut<Assets<Score>>,
    mut tracks: Query<(Entity, &MusicTrack, Option<&mut AudioSink>)>,
    mut started_clip: Local<Option<Clip>>,
    mut commands: Commands,
) {
    let current = selection.current.as_ref().filter(|_| settings.music_volume > 0);
    let volume = percent_to_volume(settings.music_volume);
    for (entity, track, sink) in &mut tracks {
        if current == Some(&track.clip) {
            if let Some(mut sink) = sink {
                sink.set_volume(volume);
            }
        } else if sink.is_some() {
            // The engine despawns the entity when the fade ends.
            track.stop_signal.request_stop();
            commands.entity(entity).remove::<MusicTrack>();
        } else {
            commands.entity(entity).despawn();
        }
    }

    // A file that has ended at a decoding error is not restarted.
    if current == started_clip.as_ref() {
        return;
    }
    *started_clip = current.cloned();
    if let Some(clip) = current {
        let stop_signal = StopSignal::default();
        let score = Score { clip: clip.clone(), stop_signal: Some(stop_signal.clone()) };
        commands.spawn((
            MusicTrack { clip: clip.clone(), stop_signal },
            AudioPlayer(scores.add(score)),
            PlaybackSettings::DESPAWN.with_volume(volume),
        ));
    }
}
