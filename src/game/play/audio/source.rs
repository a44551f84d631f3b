//! Connects the synthesizer and the file player to the engine's mixer, which pulls samples as it needs
//! them.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use bevy::audio::{ChannelCount, SampleRate, Source};
use bevy::prelude::*;

use crate::content::sounds::Sound;
use crate::synthesizer::{CHANNEL_COUNT, FilePlayer, SAMPLE_RATE, StopSignal, Synthesizer};

/// A built-in sound, or an audio file.
#[derive(Clone)]
pub enum Clip {
    Notes(Arc<Sound>),
    File(crate::content::Asset),
}

impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Notes(first), Self::Notes(second)) => Arc::ptr_eq(first, second),
            (Self::File(first), Self::File(second)) => first == second,
            _ => false,
        }
    }
}

/// An audio asset. With a `stop_signal` it loops until that signal.
#[derive(Asset, TypePath)]
pub struct Score {
    pub clip: Clip,
    pub stop_signal: Option<StopSignal>,
}

impl Decodable for Score {
    type Decoder = SampleStream;

    fn decoder(&self) -> SampleStream {
        let stop_signal = self.stop_signal.clone();
        match &self.clip {
            Clip::Notes(sound) => SampleStream::new(Synthesizer::new(sound.clone(), stop_signal)),
            Clip::File(file) => match FilePlayer::new(file.clone(), stop_signal) {
                Some(player) => SampleStream {
                    channel_count: player.get_channel_count(),
                    sample_rate: player.get_sample_rate(),
                    samples: Box::new(player),
                },
                None => SampleStream::new(std::iter::empty()),
            },
        }
    }
}

pub struct SampleStream {
    /// Interleaved.
    samples: Box<dyn Iterator<Item = f32> + Send>,
    channel_count: u16,
    sample_rate: u32,
}

impl SampleStream {
    /// `samples` must be in the synthesizer's format.
    fn new(samples: impl Iterator<Item = f32> + Send + 'static) -> Self {
        Self { samples: Box::new(samples), channel_count: CHANNEL_COUNT, sample_rate: SAMPLE_RATE }
    }
}

impl Iterator for SampleStream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.samples.next()
    }
}

impl Source for SampleStream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        NonZero::new(self.channel_count).unwrap_or(NonZero::<u16>::MIN)
    }

    fn sample_rate(&self) -> SampleRate {
        NonZero::new(self.sample_rate).unwrap_or(NonZero::<u32>::MIN)
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
