//! Decodes an Ogg Vorbis file while it plays, with the looping and the fades of a synthesized sound.

use std::vec;

use super::{FADE_IN_SECONDS, FADE_OUT_SECONDS, StopSignal};
use crate::content::Asset;
use crate::content::vorbis::VorbisDecoder;

/// An iterator over the interleaved samples of an audio file. It ends at a packet that can't be decoded.
pub struct FilePlayer {
    file: Asset,
    /// `None` once the sound has ended.
    decoder: Option<VorbisDecoder<Asset>>,
    /// `None` for a sound that plays once.
    stop_signal: Option<StopSignal>,
    /// The rest of the current packet.
    samples: vec::IntoIter<f32>,
    /// The gain of the fade, from 0 to 1.
    gain: f32,
    channel_count: u16,
    sample_rate: u32,
}

impl FilePlayer {
    /// With a `stop_signal` the sound fades in, and loops until that signal. Otherwise it plays once.
    /// Returns `None` if the headers of `file` are invalid.
    pub fn new(file: Asset, stop_signal: Option<StopSignal>) -> Option<Self> {
        let decoder = VorbisDecoder::new(file.clone()).ok()?;
        Some(Self {
            file,
            channel_count: decoder.get_channel_count(),
            sample_rate: decoder.get_sample_rate(),
            decoder: Some(decoder),
            gain: if stop_signal.is_some() { 0.0 } else { 1.0 },
            stop_signal,
            samples: Vec::new().into_iter(),
        })
    }

    pub fn get_channel_count(&self) -> u16 {
        self.channel_count
    }

    pub fn get_sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// Returns `None` once the sound has ended or faded out.
    fn decode_packet(&mut self) -> Option<Vec<f32>> {
        let mut decoder = self.decoder.take()?;
        let is_stopping = self.stop_signal.as_ref().is_some_and(StopSignal::is_stop_requested);
        if is_stopping && self.gain == 0.0 {
            return None;
        }
        let mut packet = decoder.decode_packet().ok()?;
        if packet.is_none() && self.stop_signal.is_some() {
            decoder = VorbisDecoder::new(self.file.clone()).ok()?;
            packet = decoder.decode_packet().ok()?;
        }
        let mut samples = packet?;
        self.decoder = Some(decoder);

        let fade_seconds = if is_stopping { -FADE_OUT_SECONDS } else { FADE_IN_SECONDS };
        let samples_per_second = self.sample_rate as f32 * f32::from(self.channel_count);
        let gain_step = 1.0 / (fade_seconds * samples_per_second);
        for sample in &mut samples {
            self.gain = (self.gain + gain_step).clamp(0.0, 1.0);
            // The format doesn't bound a sample.
            *sample = if sample.is_finite() { sample.clamp(-1.0, 1.0) * self.gain } else { 0.0 };
        }
        Some(samples)
    }
}

impl Iterator for FilePlayer {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.samples.as_slice().is_empty() {
            self.samples = self.decode_packet()?.into_iter();
        }
        self.samples.next()
    }
}
