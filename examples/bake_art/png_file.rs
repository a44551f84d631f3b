//! Writes indexed images as small PNG files.

use std::fs;
use std::num::NonZero;
use std::path::Path;

use sortie::content::image::{decode_png, decode_png_indices};

use super::Result;
use super::palette::IndexedImage;

/// More iterations save less than 1%.
const ZOPFLI_ITERATION_COUNT: NonZero<u64> = NonZero::new(2).unwrap();
/// The byte before each row of a PNG file that selects no filter.
const NO_FILTER: u8 = 0;

/// Writes `NAME.png` with the first palette. If there are several, `NAME_palettes.png` gets a row for
/// each.
pub fn write_indexed_png(image: &IndexedImage, directory: &Path, name: &str) -> Result<()> {
    let palettes = &image.palettes;
    if palettes.len() > 1 {
        let file = fs::File::create(directory.join(format!("{name}_palettes.png")))?;
        let mut encoder = png::Encoder::new(file, palettes[0].len() as u32, palettes.len() as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(palettes.concat().as_flattened())?;
    }

    let path = directory.join(format!("{name}.png"));
    let palette = &palettes[0];
    // Compression is slow, so a file that has the same content is kept.
    let existing = fs::read(&path).unwrap_or_default();
    let pixels: Vec<_> = image.indices.iter().map(|&index| palette[usize::from(index)]).collect();
    if decode_png_indices(&existing)
        .is_some_and(|indices| indices == (image.width, image.indices.clone()))
        && decode_png(&existing, u32::MAX)?.pixels == pixels.as_flattened()
    {
        return Ok(());
    }

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>());
    encoder.set_trns(palette.iter().map(|&[.., alpha]| alpha).collect::<Vec<_>>());
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::IDAT, &compress_rows(image)?)?;
    writer.finish()?;
    Ok(fs::write(path, bytes)?)
}

fn compress_rows(image: &IndexedImage) -> Result<Vec<u8>> {
    let mut rows = Vec::new();
    for row in image.indices.chunks(image.width as usize) {
        rows.push(NO_FILTER);
        rows.extend_from_slice(row);
    }
    let options = zopfli::Options { iteration_count: ZOPFLI_ITERATION_COUNT, ..Default::default() };
    let mut compressed = Vec::new();
    zopfli::compress(options, zopfli::Format::Zlib, rows.as_slice(), &mut compressed)?;
    Ok(compressed)
}
