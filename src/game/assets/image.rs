//! Converts PNG files to Bevy images.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::content::image::{Rgba8Image, decode_png, decode_png_indices};

const BYTES_PER_PIXEL: usize = 4;

/// Returns a white pixel if `png` is invalid. The loader has already rejected a level with such a file.
pub(super) fn decode_image(png: &[u8]) -> Image {
    decode_png(png, u32::MAX).map_or_default(create_image)
}

/// Decodes the indexed file `png` once for each row of `palettes_png`, with that row as its palette.
pub(super) fn decode_palette_variants(png: &[u8], palettes_png: &[u8]) -> Option<Vec<Image>> {
    let (width, indices) = decode_png_indices(png)?;
    let height = indices.len() as u32 / width;
    let palettes = decode_png(palettes_png, u32::MAX).ok()?;
    let (colors, _) = palettes.pixels.as_chunks::<BYTES_PER_PIXEL>();
    let variants = colors.chunks(palettes.width as usize).map(|palette| {
        let pixels: Vec<_> = indices.iter().map(|&index| palette[usize::from(index)]).collect();
        create_image(Rgba8Image { width, height, pixels: pixels.into_flattened() })
    });
    Some(variants.collect())
}

pub(super) fn create_image(Rgba8Image { width, height, pixels }: Rgba8Image) -> Image {
    let image = Image::new(
        Extent3d { width, height, depth_or_array_layers: 1 },
        TextureDimension::D2,
        pixels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    Image { sampler: ImageSampler::linear(), ..image }
}

/// Appends `level_count` box-filtered mipmaps. Without them, outlines alias in a reduced image.
pub(super) fn add_mipmaps(mut image: Image, level_count: u32) -> Image {
    let mut width = image.width() as usize;
    let mut height = image.height() as usize;
    let Some(bytes) = &mut image.data else { return image };
    let mut source_offset = 0;
    for _ in 0..level_count {
        let mipmap = downsample_pixels(&bytes[source_offset..], width, height);
        source_offset = bytes.len();
        bytes.extend(mipmap);
        width /= 2;
        height /= 2;
    }
    image.texture_descriptor.mip_level_count += level_count;
    image
}

/// Averages each 2x2 block of an RGBA image.
fn downsample_pixels(pixels: &[u8], width: usize, height: usize) -> Vec<u8> {
    let row_length = width * BYTES_PER_PIXEL;
    let block_offsets = [0, BYTES_PER_PIXEL, row_length, row_length + BYTES_PER_PIXEL];
    let mut result = Vec::with_capacity(pixels.len() / 4);
    for y in 0..height / 2 {
        for x in 0..width / 2 {
            let block_start = 2 * (y * row_length + x * BYTES_PER_PIXEL);
            for channel in 0..BYTES_PER_PIXEL {
                let values = block_offsets.map(|offset| pixels[block_start + offset + channel]);
                result.push((values.map(u32::from).iter().sum::<u32>() / 4) as u8);
            }
        }
    }
    result
}
