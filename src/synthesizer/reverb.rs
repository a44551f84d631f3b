//! A stereo reverb: two all-pass diffusers, and a feedback delay network of four lines.

use super::{BLOCK_SAMPLES, Block};

/// The delays are primes, in frames, so that their echoes don't coincide.
const DIFFUSER_DELAYS: [usize; 2] = [173, 419];
const LINE_DELAYS: [usize; 4] = [1123, 1453, 1777, 2039];
/// A power of two that is above every delay.
const BUFFER_LENGTH: usize = 2048;
const DIFFUSION: f32 = 0.6;
/// The gain of one pass through the network. The reverb falls by 60 dB in about 1.6 s.
const FEEDBACK: f32 = 0.8;
/// The coefficient of the low-pass filter in each line.
const DAMPING: f32 = 0.55;
/// The coefficient of the high-pass filter that keeps the bass out, at about 200 Hz.
const BASS_CUTOFF: f32 = 0.04;

pub struct Reverb {
    /// A ring buffer with a column for each of the four lines and the two diffusers.
    history: Box<[[f32; 6]; BUFFER_LENGTH]>,
    /// The row that is written next. It decreases, so a delay is a positive offset.
    position: usize,
    line_outputs: [f32; 4],
    bass: f32,
}

impl Reverb {
    pub fn new() -> Self {
        let history = Box::new([[0.0; 6]; BUFFER_LENGTH]);
        Self { history, position: 0, line_outputs: [0.0; 4], bass: 0.0 }
    }

    /// Feeds `block` into the reverb at `input_gain`, and adds the output to it.
    pub fn add_reflections(&mut self, block: &mut Block, input_gain: f32) {
        const MASK: usize = BUFFER_LENGTH - 1;
        let Self { history, position, line_outputs: [a, b, c, d], bass } = self;
        let mut index = 0;
        while index < BLOCK_SAMPLES {
            let mut input = 0.5 * input_gain * (block[index] + block[index + 1]);
            *bass += (input - *bass) * BASS_CUTOFF;
            input -= *bass;

            let delayed = history[(*position + DIFFUSER_DELAYS[0]) & MASK][4];
            let first_diffuser = input + DIFFUSION * delayed;
            input = delayed - DIFFUSION * first_diffuser;
            let delayed = history[(*position + DIFFUSER_DELAYS[1]) & MASK][5];
            let second_diffuser = input + DIFFUSION * delayed;
            input = delayed - DIFFUSION * second_diffuser;

            *a += (history[(*position + LINE_DELAYS[0]) & MASK][0] - *a) * DAMPING;
            *b += (history[(*position + LINE_DELAYS[1]) & MASK][1] - *b) * DAMPING;
            *c += (history[(*position + LINE_DELAYS[2]) & MASK][2] - *c) * DAMPING;
            *d += (history[(*position + LINE_DELAYS[3]) & MASK][3] - *d) * DAMPING;
            // The Hadamard matrix is orthogonal once it is halved.
            let gain = 0.5 * FEEDBACK;
            history[*position] = [
                input + gain * (*a + *b + *c + *d),
                input + gain * (*a - *b + *c - *d),
                input + gain * (*a + *b - *c - *d),
                input + gain * (*a - *b - *c + *d),
                first_diffuser,
                second_diffuser,
            ];
            *position = (*position + MASK) & MASK;

            block[index] += 0.5 * (*a - *c);
            block[index + 1] += 0.5 * (*b - *d);
            index += 2;
        }
    }
}
