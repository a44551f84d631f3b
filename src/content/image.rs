//! Decodes the PNG files that a level refers to.

use std::io::Cursor;

use png::{ColorType, Transformations};

use super::asset::AssetKind;
use crate::rules::Rgb;

/// Whether `look` is the path of a PNG file, as opposed to the name of a built-in sprite.
pub fn is_image_path(look: &str) -> bool {
    AssetKind::from_path(look) == Some(AssetKind::Image)
}

/// A decoded image with four 8-bit channels.
pub struct Rgba8Image {
    pub width: u32,
    pub height: u32,
    /// In row-major order.
    pub pixels: Vec<u8>,
}

impl Rgba8Image {
    /// Replaces each of `colors` with the item of `replacements` at the same index. Keeps the alpha.
    pub fn replace_colors(&mut self, colors: &[Rgb], replacements: &[Rgb]) {
        for [rgb @ .., _] in self.pixels.as_chunks_mut::<4>().0 {
            let mut pairs = colors.iter().zip(replacements);
            if let Some((_, replacement)) = pairs.find(|(color, _)| *color == rgb) {
                *rgb = *replacement;
            }
        }
    }
}

/// Returns the width and the height of a PNG file, without decoding its pixels.
pub fn read_png_size(bytes: &[u8]) -> Result<(u32, u32), String> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    Ok(decoder.read_header_info().map_err(describe_png_error)?.size())
}

/// Whether `bytes` are a valid PNG file with no transparent pixel.
pub(super) fn is_opaque_png(bytes: &[u8]) -> bool {
    let image = decode_png(bytes, super::limits::MAX_IMAGE_SIDE);
    image.is_ok_and(|image| image.pixels.iter().skip(3).step_by(4).all(|&alpha| alpha == u8::MAX))
}

fn describe_png_error(error: png::DecodingError) -> String {
    format!("it is not a valid PNG file ({error})")
}

/// Decodes a PNG file of any colour type and bit depth. Fails if the width or height exceeds
/// `max_side` pixels.
pub fn decode_png(bytes: &[u8], max_side: u32) -> Result<Rgba8Image, String> {
    const BYTES_PER_COLOUR: usize = 3;
    const MAX_PALETTE_BYTES: usize = 256 * BYTES_PER_COLOUR;

    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(describe_png_error)?;
    let (width, height) = reader.info().size();
    if width.max(height) > max_side {
        return Err(format!(
            "it is {width} by {height} pixels, and the limit is {max_side} by {max_side}"
        ));
    }
    // The decoder panics on a palette of invalid length.
    if let Some(palette) = &reader.info().palette
        && (palette.len() % BYTES_PER_COLOUR != 0 || palette.len() > MAX_PALETTE_BYTES)
    {
        return Err("it is not a valid PNG file (its palette has an invalid length)".into());
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(describe_png_error)?;
    pixels.truncate(frame.buffer_size());
    if frame.color_type == ColorType::GrayscaleAlpha {
        let (pairs, _) = pixels.as_chunks();
        pixels = pairs.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Ok(Rgba8Image { width: frame.width, height: frame.height, pixels })
}

/// Returns the width and the palette indices of an indexed PNG file with 8 bits per pixel.
pub fn decode_png_indices(bytes: &[u8]) -> Option<(u32, Vec<u8>)> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mut indices = vec![0; reader.output_buffer_size()?];
    let width = reader.next_frame(&mut indices).ok()?.width;
    Some((width, indices))
}
