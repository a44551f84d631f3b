//! Generates one layer of one note.
//!
//! The loops over samples use `while` and no calls, because iterators are several times slower in an
//! unoptimized build.

use std::f32::consts::{FRAC_PI_4, PI, TAU};
use std::sync::LazyLock;

use super::{BLOCK_FRAMES, BLOCK_SECONDS, Block, SAMPLE_RATE};
use crate::content::sounds::{Layer, Note, Voice};

const TABLE_LENGTH: usize = 512;
/// The number of fractional bits in a wavetable position.
const FRACTION_BITS: u32 = 16;
/// Harmonics above this are omitted. It is far enough below the Nyquist frequency for any vibrato.
const MAX_HERTZ: f32 = 10_000.0;
/// Harmonics roll off by 12 dB per octave above this, so that high notes aren't shrill.
const ROLLOFF_HERTZ: f32 = 4_500.0;
const VIBRATO_HERTZ: f32 = 5.2;
/// The time in which the vibrato reaches its depth.
const VIBRATO_ONSET_SECONDS: f32 = 0.5;
/// The time constant of a layer's `bend`.
const BEND_SECONDS: f32 = 0.03;
/// An exponential decay is at -56 dB after this many time constants.
const DECAY_LIMIT: f32 = 6.5;
/// The constants of the linear congruential generator that produces noise.
const NOISE_MULTIPLIER: u64 = 1_664_525;
const NOISE_INCREMENT: u64 = 1_013_904_223;

static SINE_TABLE: LazyLock<[f32; TABLE_LENGTH]> =
    LazyLock::new(|| std::array::from_fn(|index| (TAU * index as f32 / TABLE_LENGTH as f32).sin()));

type MonoBlock = [f32; BLOCK_FRAMES];

pub struct Oscillator {
    generator: Generator,
    frequency_hertz: f32,
    slide_octaves: f32,
    vibrato_octaves: f32,
    bend_octaves: f32,
    attack_seconds: f32,
    /// The reciprocal of the decay's time constant.
    decay_rate: f32,
    duration_seconds: f32,
    release_seconds: f32,
    channel_gains: [f32; 2],
    elapsed_seconds: f32,
    /// The envelope at `elapsed_seconds`.
    level: f32,
}

enum Generator {
    /// `table` is one cycle, followed by its first sample. `position` is a fixed-point index.
    Wavetable {
        table: Box<[f32; TABLE_LENGTH + 1]>,
        position: u32,
    },
    Noise {
        amplitude: f32,
        random_state: u32,
        filter_states: [f32; 3],
    },
}

impl Oscillator {
    /// `seed` varies the noise between notes.
    pub fn new(note: &Note, voice: &Voice, layer: &Layer, seed: u32) -> Self {
        let to_octaves = |cents: i32| cents as f32 / 1200.0;
        let to_seconds = |milliseconds: i32| (milliseconds as f32 / 1000.0).max(BLOCK_SECONDS);
        let frequency_hertz = 440.0 * to_octaves(100 * (note.pitch - 69) + layer.detune).exp2();
        let (slide_octaves, bend_octaves) = (voice.slide_semitones / 12.0, to_octaves(layer.bend));
        let generator = if layer.harmonics.is_empty() {
            let amplitude = layer.noise as f32 / 100.0;
            let random_state = seed.wrapping_mul(0x9e37_79b9);
            Generator::Noise { amplitude, random_state, filter_states: [0.0; 3] }
        } else {
            let max_hertz = frequency_hertz * slide_octaves.max(bend_octaves).max(0.0).exp2();
            Generator::Wavetable { table: build_table(&layer.harmonics, max_hertz), position: 0 }
        };
        let pan_angle = (voice.pan + 1.0) * FRAC_PI_4;
        Self {
            generator,
            frequency_hertz,
            slide_octaves,
            vibrato_octaves: to_octaves(layer.vibrato),
            bend_octaves,
            attack_seconds: to_seconds(layer.attack),
            decay_rate: if layer.decay > 0 { to_seconds(layer.decay).recip() } else { 0.0 },
            duration_seconds: note.duration_seconds,
            release_seconds: to_seconds(layer.release),
            channel_gains: [note.volume * pan_angle.cos(), note.volume * pan_angle.sin()],
            elapsed_seconds: 0.0,
            level: 0.0,
        }
    }

    /// Adds the next samples to `block`, and returns whether any more follow.
    pub fn add_block(&mut self, block: &mut Block) -> bool {
        let mut samples = [0.0; BLOCK_FRAMES];
        let cycles_per_frame = self.compute_frequency() / SAMPLE_RATE as f32;
        self.generator.generate_samples(cycles_per_frame, &mut samples);

        self.elapsed_seconds += BLOCK_SECONDS;
        let mut level = self.level;
        self.level = self.compute_level();
        let level_step = (self.level - level) / BLOCK_FRAMES as f32;
        let [left_gain, right_gain] = self.channel_gains;
        let mut index = 0;
        while index < BLOCK_FRAMES {
            level += level_step;
            let (sample, left_index) = (samples[index] * level, index << 1);
            block[left_index] += sample * left_gain;
            block[left_index | 1] += sample * right_gain;
            index += 1;
        }
        self.level > 0.0
    }

    fn compute_frequency(&self) -> f32 {
        let seconds = self.elapsed_seconds;
        let vibrato_index = (seconds * VIBRATO_HERTZ * TABLE_LENGTH as f32) as usize;
        let vibrato =
            SINE_TABLE[vibrato_index % TABLE_LENGTH] * (seconds / VIBRATO_ONSET_SECONDS).min(1.0);
        let octaves = self.slide_octaves * (seconds / self.duration_seconds).min(1.0)
            + self.vibrato_octaves * vibrato
            + self.bend_octaves * (-seconds / BEND_SECONDS).exp();
        (self.frequency_hertz * octaves.exp2()).min(MAX_HERTZ)
    }

    fn compute_level(&self) -> f32 {
        let seconds = self.elapsed_seconds;
        let decay = seconds * self.decay_rate;
        if decay > DECAY_LIMIT {
            return 0.0;
        }
        let attack = (seconds / self.attack_seconds).min(1.0);
        let release = 1.0 - (seconds - self.duration_seconds) / self.release_seconds;
        let release = release.clamp(0.0, 1.0);
        attack * (-decay).exp() * release * release
    }
}

impl Generator {
    fn generate_samples(&mut self, cycles_per_frame: f32, samples: &mut MonoBlock) {
        let mut index = 0;
        match self {
            Self::Wavetable { table, position } => {
                const ONE: u32 = 1 << FRACTION_BITS;
                const CYCLE: u32 = TABLE_LENGTH as u32 * ONE;
                let increment = (cycles_per_frame * CYCLE as f32) as u32;
                while index < BLOCK_FRAMES {
                    let table_index = (*position >> FRACTION_BITS) as usize;
                    let fraction = (*position & const { ONE - 1 }) as f32 / ONE as f32;
                    let first = table[table_index];
                    samples[index] = first + (table[table_index + 1] - first) * fraction;
                    *position = (*position + increment) & const { CYCLE - 1 };
                    index += 1;
                }
            }
            // A trapezoidal state-variable band-pass filter with a Q of 1, and a one-pole low-pass.
            Self::Noise { amplitude, random_state, filter_states: [band, low, output] } => {
                let cutoff = (PI * cycles_per_frame).tan();
                let feedback = 1.0 / (1.0 + cutoff * (cutoff + 1.0));
                let smoothing = 1.0 - (-TAU * cycles_per_frame).exp();
                // A lower band is narrower, so it needs more gain for the same power.
                let gain = *amplitude / cycles_per_frame.sqrt() / i32::MAX as f32;
                while index < BLOCK_FRAMES {
                    *random_state =
                        (*random_state as u64 * NOISE_MULTIPLIER + NOISE_INCREMENT) as u32;
                    let input = *random_state as i32 as f32 * gain;
                    let band_pass = feedback * (*band + cutoff * (input - *low));
                    *band = 2.0 * band_pass - *band;
                    *low += 2.0 * cutoff * band_pass;
                    *output += (band_pass - *output) * smoothing;
                    samples[index] = *output;
                    index += 1;
                }
            }
        }
    }
}

/// Sums the `harmonics` that stay below [`MAX_HERTZ`] for a fundamental of `fundamental_hertz`.
fn build_table(harmonics: &[i32], fundamental_hertz: f32) -> Box<[f32; TABLE_LENGTH + 1]> {
    let sines = &*SINE_TABLE;
    let mut table = Box::new([0.0; TABLE_LENGTH + 1]);
    for (number, &percent) in (1..).zip(harmonics) {
        let hertz = number as f32 * fundamental_hertz;
        if hertz > MAX_HERTZ {
            break;
        }
        let amplitude = percent as f32 / 100.0 / (1.0 + (hertz / ROLLOFF_HERTZ).powi(2));
        let mut index = 0;
        while index <= TABLE_LENGTH {
            table[index] += amplitude * sines[number * index % TABLE_LENGTH];
            index += 1;
        }
    }
    table
}
