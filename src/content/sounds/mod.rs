//! Loads the built-in instruments, sound effects and music. `docs/sound.md` describes the files.

mod harmony;
mod notation;
mod selection;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::deserialize::deserialize_source;
use super::diagnostics::Diagnostics;
use super::source::Source;
use notation::Notation;
pub use selection::select_battle_track;

const INSTRUMENTS: &[u8] = include_bytes!("../../../assets/sounds/instruments.ron");
const EFFECTS: &[u8] = include_bytes!("../../../assets/sounds/sounds.ron");
const MUSIC: &[u8] = include_bytes!("../../../assets/sounds/music.ron");

/// The volume of a note that doesn't start a bar, relative to one that does.
const UNACCENTED_VOLUME: f32 = 0.85;

/// The names of the sounds that an event can play.
pub static EFFECT_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    parse_file::<SoundFile>("sounds.ron", EFFECTS).unwrap_or_default().into_keys().collect()
});

/// The names of the built-in music tracks.
pub static TRACK_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    parse_file::<SoundFile>("music.ron", MUSIC).unwrap_or_default().into_keys().collect()
});

/// Sounds by name.
pub type SoundCatalog = BTreeMap<String, Arc<Sound>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct SoundFile {
    /// The duration of one step, in milliseconds.
    step: i32,
    /// The number of steps in a bar, or 0 if there are no bars.
    bar: i32,
    /// In decibels.
    gain: i32,
    /// In percent.
    reverb: i32,
    terrain: Vec<String>,
    chords: String,
    patterns: BTreeMap<String, String>,
    voices: Vec<VoiceFile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VoiceFile {
    instrument: String,
    /// In percent.
    volume: i32,
    /// From -100 (left) to 100 (right).
    pan: i32,
    /// The time added to each note, in milliseconds.
    ring: i32,
    /// In semitones.
    slide: i32,
    notes: String,
}

/// One oscillator of an instrument, with its envelope. Times are in milliseconds.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    /// The amplitude of each harmonic, in percent.
    pub harmonics: Vec<i32>,
    /// The amplitude of band-pass noise, in percent. It applies if there are no `harmonics`.
    pub noise: i32,
    /// The offset from the note's pitch, in cents.
    pub detune: i32,
    /// The depth of the vibrato, in cents.
    pub vibrato: i32,
    /// An offset at the start of the note that quickly decays, in cents.
    pub bend: i32,
    pub attack: i32,
    /// The time constant of the exponential decay, or 0 for a sustained note.
    pub decay: i32,
    pub release: i32,
}

/// What the notes of one part have in common.
pub struct Voice {
    pub layers: Vec<Layer>,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// How far the pitch rises over the duration of each note.
    pub slide_semitones: f32,
}

#[derive(Clone, Copy)]
pub struct Note {
    /// An index into [`Sound::voices`].
    pub voice_index: usize,
    /// The offset from the start of the sound.
    pub start_seconds: f32,
    /// The time until the release starts.
    pub duration_seconds: f32,
    /// The MIDI note number, where A4 is 69.
    pub pitch: i32,
    /// The amplitude, where 1 is full scale.
    pub volume: f32,
}

/// A sound effect or a music track.
pub struct Sound {
    pub voices: Vec<Voice>,
    /// Sorted by start time.
    pub notes: Vec<Note>,
    /// The time at which music loops. The last notes may extend past it.
    pub duration_seconds: f32,
    /// The amplitude of the reverb's input, from 0 to 1.
    pub reverb: f32,
    /// The terrain sprites that select this track for a battle.
    pub terrain: Vec<String>,
}

/// Parses the built-in sound effects. The error is a rendered message.
pub fn load_sound_effects() -> Result<SoundCatalog, String> {
    load_sounds("sounds.ron", EFFECTS)
}

/// Parses the built-in music tracks. The error is a rendered message.
pub fn load_music() -> Result<SoundCatalog, String> {
    load_sounds("music.ron", MUSIC)
}

fn load_sounds(file_name: &str, bytes: &[u8]) -> Result<SoundCatalog, String> {
    let instruments = parse_file("instruments.ron", INSTRUMENTS)?;
    let mut sounds = BTreeMap::new();
    for (name, file) in parse_file(file_name, bytes)? {
        let sound = parse_sound(file, &instruments)
            .map_err(|message| format!("{file_name}: `{name}`: {message}"))?;
        sounds.insert(name, Arc::new(sound));
    }
    Ok(sounds)
}

fn parse_file<T: DeserializeOwned>(
    file_name: &str,
    bytes: &[u8],
) -> Result<BTreeMap<String, T>, String> {
    let mut diagnostics = Diagnostics::default();
    match deserialize_source(Source::new(file_name, bytes), &mut diagnostics) {
        Some((entries, _)) if !diagnostics.has_errors() => Ok(entries),
        _ => Err(diagnostics.render(false)),
    }
}

fn parse_sound(
    file: SoundFile,
    instruments: &BTreeMap<String, Vec<Layer>>,
) -> Result<Sound, String> {
    let step_seconds = file.step as f32 / 1000.0;
    let gain = 10f32.powf(file.gain as f32 / 20.0);
    let steps_per_bar = file.bar.unsigned_abs() as usize;
    let notation = Notation::new(steps_per_bar, &file.chords, &file.patterns)?;
    let (mut voices, mut notes, mut step_count) = (Vec::new(), Vec::new(), 0);
    for (voice_index, voice) in file.voices.iter().enumerate() {
        let add_context = |message| format!("voice {voice_index}: {message}");
        let layers = instruments
            .get(&voice.instrument)
            .ok_or_else(|| add_context(format!("unknown instrument `{}`", voice.instrument)))?;
        voices.push(Voice {
            layers: layers.clone(),
            pan: voice.pan as f32 / 100.0,
            slide_semitones: voice.slide as f32,
        });
        let part = notation.parse_part(&voice.notes).map_err(add_context)?;
        step_count = part.step_count.max(step_count);
        for note in part.notes {
            let is_accented = steps_per_bar == 0 || note.step_index.is_multiple_of(steps_per_bar);
            let accent = if is_accented { 1.0 } else { UNACCENTED_VOLUME };
            notes.push(Note {
                voice_index,
                start_seconds: note.step_index as f32 * step_seconds,
                duration_seconds: note.step_count as f32 * step_seconds
                    + voice.ring as f32 / 1000.0,
                pitch: note.pitch,
                volume: gain * accent * voice.volume as f32 / 100.0,
            });
        }
    }
    notes.sort_unstable_by(|first, second| first.start_seconds.total_cmp(&second.start_seconds));
    Ok(Sound {
        voices,
        notes,
        duration_seconds: step_count as f32 * step_seconds,
        reverb: file.reverb as f32 / 100.0,
        terrain: file.terrain,
    })
}
