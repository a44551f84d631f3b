//! Plays the music, and a sound effect for each input and battle event. Without an audio device the
//! engine plays nothing.

mod effects;
mod library;
mod music;
mod source;
pub(super) mod track_selection;

use bevy::audio::AddAudioSource;
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_audio_source::<source::Score>()
        .init_resource::<library::SoundLibrary>()
        .add_plugins((effects::plugin, music::plugin));
}
