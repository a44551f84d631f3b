//! Renders every music track and sound effect to a WAV file, and prints the time that each took.
//!
//! `cargo run --no-default-features --example render_sounds -- OUTPUT_DIRECTORY`

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs};

use sortie::content::sounds::{load_music, load_sound_effects};
use sortie::synthesizer::{CHANNEL_COUNT, SAMPLE_RATE, Synthesizer};

const SAMPLES_PER_SECOND: u32 = SAMPLE_RATE * CHANNEL_COUNT as u32;

fn main() -> Result<(), Box<dyn Error>> {
    let output_directory: PathBuf =
        env::args_os().nth(1).ok_or("usage: render_sounds OUTPUT_DIRECTORY")?.into();
    for (kind, sounds) in [("music", load_music()?), ("effects", load_sound_effects()?)] {
        fs::create_dir_all(output_directory.join(kind))?;
        for (name, sound) in sounds {
            let start_time = Instant::now();
            let samples: Vec<f32> = Synthesizer::new(sound, None).collect();
            let seconds = samples.len() as f32 / SAMPLES_PER_SECOND as f32;
            let cost = 1000.0 * start_time.elapsed().as_secs_f32() / seconds;
            println!("{kind}/{name}: {seconds:.1} s, {cost:.1} ms for each second");
            fs::write(output_directory.join(format!("{kind}/{name}.wav")), encode_wav(&samples))?;
        }
    }
    Ok(())
}

/// Encodes `samples` as 32-bit floats, which add no quantization noise.
fn encode_wav(samples: &[f32]) -> Vec<u8> {
    const FLOAT_FORMAT: u16 = 3;
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let data_size = data.len() as u32;
    let chunks: [&[u8]; _] = [
        b"RIFF",
        &(38 + data_size).to_le_bytes(),
        b"WAVEfmt ",
        &18u32.to_le_bytes(),
        &FLOAT_FORMAT.to_le_bytes(),
        &CHANNEL_COUNT.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &(4 * SAMPLES_PER_SECOND).to_le_bytes(),
        &(4 * CHANNEL_COUNT).to_le_bytes(),
        &32u16.to_le_bytes(),
        &0u16.to_le_bytes(),
        b"data",
        &data_size.to_le_bytes(),
        &data,
    ];
    chunks.concat()
}
