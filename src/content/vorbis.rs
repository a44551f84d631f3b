//! Validates and decodes Ogg Vorbis files.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lewton::VorbisError;
use lewton::inside_ogg::OggStreamReader;
use lewton::samples::InterleavedSamples;

const MAX_CHANNEL_COUNT: u16 = 2;
/// In hertz.
const SAMPLE_RATE_RANGE: RangeInclusive<u32> = 8_000..=192_000;

/// Decodes a file in memory, one packet at a time.
pub struct VorbisDecoder<T: AsRef<[u8]>>(OggStreamReader<Cursor<T>>);

impl<T: AsRef<[u8]>> VorbisDecoder<T> {
    /// Reads the headers of `bytes`. The error is the reason that they are invalid.
    pub fn new(bytes: T) -> Result<Self, String> {
        catch_errors(|| OggStreamReader::new(Cursor::new(bytes))).map(Self)
    }

    pub fn get_channel_count(&self) -> u16 {
        self.0.ident_hdr.audio_channels.into()
    }

    pub fn get_sample_rate(&self) -> u32 {
        self.0.ident_hdr.audio_sample_rate
    }

    /// Returns the interleaved samples of the next packet that has any, or `None` at the end.
    pub fn decode_packet(&mut self) -> Result<Option<Vec<f32>>, String> {
        loop {
            match catch_errors(|| self.0.read_dec_packet_generic::<InterleavedSamples<f32>>())? {
                Some(packet) if packet.samples.is_empty() => {}
                packet => return Ok(packet.map(|packet| packet.samples)),
            }
        }
    }
}

/// Runs `decode`, and describes its error. The decoder panics on some malformed streams.
fn catch_errors<T>(decode: impl FnOnce() -> Result<T, VorbisError>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(decode)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(VorbisError::OggError(_))) => Err("it is damaged, or is not an Ogg file".into()),
        _ => Err("it is not a valid Vorbis stream (Opus and FLAC are not supported)".into()),
    }
}

/// Checks the headers and the first samples of `bytes`, and the checksum of every page. That detects
/// damage at a small fraction of the cost of decoding it all.
pub(super) fn validate_vorbis(bytes: &[u8]) -> Result<(), String> {
    let mut decoder = VorbisDecoder::new(bytes)?;
    let channel_count = decoder.get_channel_count();
    if channel_count > MAX_CHANNEL_COUNT {
        return Err(format!(
            "it has {channel_count} channels, and the limit is {MAX_CHANNEL_COUNT}"
        ));
    }
    let sample_rate = decoder.get_sample_rate();
    if !SAMPLE_RATE_RANGE.contains(&sample_rate) {
        let (min, max) = SAMPLE_RATE_RANGE.into_inner();
        return Err(format!("its sample rate must be from {min} to {max} Hz, not {sample_rate}"));
    }
    decoder.decode_packet()?.ok_or("it has no samples")?;

    let stream_serial = decoder.0.stream_serial();
    // A new reader, because the first one may have consumed the last packet.
    let mut packets = VorbisDecoder::new(bytes)?.0.into_inner();
    let mut is_complete = false;
    while let Some(packet) = catch_errors(|| Ok(packets.read_packet()?))? {
        if packet.stream_serial() != stream_serial {
            return Err("it has more than one stream".into());
        }
        is_complete = packet.last_in_stream();
    }
    is_complete.ok_or_else(|| "it is damaged: its end is missing".into())
}
