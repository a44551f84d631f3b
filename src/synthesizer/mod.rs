//! Converts a sound's notes to stereo samples, one short block at a time, while it plays.

mod file_player;
mod oscillator;
mod reverb;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::content::sounds::Sound;
pub use file_player::FilePlayer;
use oscillator::Oscillator;
use reverb::Reverb;

pub const SAMPLE_RATE: u32 = 32_000;
pub const CHANNEL_COUNT: u16 = 2;
/// Notes start, and envelopes and pitches are computed, once in this many frames.
const BLOCK_FRAMES: usize = 64;
const BLOCK_SAMPLES: usize = BLOCK_FRAMES * CHANNEL_COUNT as usize;
const BLOCK_SECONDS: f32 = BLOCK_FRAMES as f32 / SAMPLE_RATE as f32;
const FADE_IN_SECONDS: f32 = 0.4;
const FADE_OUT_SECONDS: f32 = 0.9;
/// An effect ends this long after its last note, as its reverb fades out.
const TAIL_SECONDS: f32 = 0.4;

/// Interleaved left and right samples.
type Block = [f32; BLOCK_SAMPLES];

/// Fades out and ends a looping [`Synthesizer`] or [`FilePlayer`], from any thread.
#[derive(Clone, Default)]
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    pub fn request_stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn is_stop_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// An iterator over the interleaved samples of a [`Sound`].
pub struct Synthesizer {
    sound: Arc<Sound>,
    /// `None` for a sound that plays once.
    stop_signal: Option<StopSignal>,
    /// Counted from the start of the current repetition.
    block_index: u32,
    next_note_index: usize,
    oscillators: Vec<Oscillator>,
    reverb: Reverb,
    /// The gain of the fade, from 0 to 1.
    gain: f32,
    block: Block,
    sample_index: usize,
}

impl Synthesizer {
    /// With a `stop_signal` the sound fades in, and loops until that signal. Otherwise it plays once.
    pub fn new(sound: Arc<Sound>, stop_signal: Option<StopSignal>) -> Self {
        Self {
            sound,
            gain: if stop_signal.is_some() { 0.0 } else { 1.0 },
            stop_signal,
            block_index: 0,
            next_note_index: 0,
            oscillators: Vec::new(),
            reverb: Reverb::new(),
            block: [0.0; BLOCK_SAMPLES],
            sample_index: BLOCK_SAMPLES,
        }
    }

    fn start_due_notes(&mut self) {
        let mut seconds = self.block_index as f32 * BLOCK_SECONDS;
        // The oscillators and the reverb continue across the loop point, so it has no click.
        if self.stop_signal.is_some() && seconds >= self.sound.duration_seconds {
            (self.block_index, self.next_note_index, seconds) = (0, 0, 0.0);
        }
        self.block_index += 1;
        while let Some(note) = self.sound.notes.get(self.next_note_index)
            && note.start_seconds < seconds + BLOCK_SECONDS
        {
            self.next_note_index += 1;
            let voice = &self.sound.voices[note.voice_index];
            for layer in &voice.layers {
                let seed = self.block_index + self.oscillators.len() as u32;
                self.oscillators.push(Oscillator::new(note, voice, layer, seed));
            }
        }
    }

    /// Returns the change of `gain` in each second.
    fn get_fade_rate(&self) -> f32 {
        let has_notes =
            self.next_note_index < self.sound.notes.len() || !self.oscillators.is_empty();
        match &self.stop_signal {
            Some(signal) if signal.is_stop_requested() => -1.0 / FADE_OUT_SECONDS,
            None if !has_notes => -1.0 / TAIL_SECONDS,
            _ => 1.0 / FADE_IN_SECONDS,
        }
    }

    /// Returns `None` once the sound has faded out.
    fn render_block(&mut self) -> Option<()> {
        let fade_rate = self.get_fade_rate();
        if fade_rate < 0.0 && self.gain == 0.0 {
            return None;
        }
        self.start_due_notes();
        self.block = [0.0; BLOCK_SAMPLES];
        self.oscillators.retain_mut(|oscillator| oscillator.add_block(&mut self.block));
        self.reverb.add_reflections(&mut self.block, self.sound.reverb);
        if fade_rate < 0.0 || self.gain < 1.0 {
            let gain_step = fade_rate * BLOCK_SECONDS / BLOCK_SAMPLES as f32;
            for sample in &mut self.block {
                self.gain = (self.gain + gain_step).clamp(0.0, 1.0);
                *sample *= self.gain;
            }
        }
        self.sample_index = 0;
        Some(())
    }
}

impl Iterator for Synthesizer {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.sample_index == BLOCK_SAMPLES {
            self.render_block()?;
        }
        self.sample_index += 1;
        Some(self.block[self.sample_index - 1])
    }
}
