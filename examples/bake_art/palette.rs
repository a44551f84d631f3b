//! Reduces images to a palette. The arithmetic is in integers, so the result is reproducible.
//!
//! Several variants of one image share their indices: each pixel is a point that has the channels of
//! all the variants, and each variant gets its own palette.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use resvg::tiny_skia::Pixmap;

const CHANNEL_COUNT: usize = 4;
const ALPHA_CHANNEL: usize = 3;
const REFINEMENT_COUNT: usize = 2;

pub struct IndexedImage {
    pub width: u32,
    pub height: u32,
    /// In row-major order.
    pub indices: Vec<u8>,
    /// For each variant, the RGBA color of each index.
    pub palettes: Vec<Vec<[u8; CHANNEL_COUNT]>>,
}

/// The premultiplied RGBA channels of each variant, and the number of pixels that have them.
struct Sample {
    channels: Vec<u8>,
    pixel_count: i64,
}

/// The samples that share one entry of the palette.
struct Cluster<'a> {
    samples: Vec<&'a Sample>,
    /// The channel with the greatest weighted sum of squared deviations, and that sum.
    widest_channel: usize,
    squared_error: i64,
}

/// All of `variants` must have the same size. `max_color_count` is at most 256.
pub fn quantize_images(variants: &[Pixmap], max_color_count: usize) -> IndexedImage {
    let (samples, pixel_samples) = collect_samples(variants);
    let mut clusters = vec![Cluster::new(samples.iter().collect())];
    while clusters.len() < max_color_count
        && let Some(cluster) = clusters.pop_if(|cluster| cluster.squared_error > 0)
    {
        clusters.extend(cluster.split());
        clusters.sort_by_key(|cluster| cluster.squared_error);
    }

    let mut colors: Vec<_> =
        clusters.iter().map(|cluster| select_color(&cluster.samples)).collect();
    let mut assignments = assign_samples(&samples, &colors);
    for _ in 0..REFINEMENT_COUNT {
        let mut groups = vec![Vec::new(); colors.len()];
        for (sample, &index) in samples.iter().zip(&assignments) {
            groups[usize::from(index)].push(sample);
        }
        groups.retain(|group| !group.is_empty());
        colors = groups.iter().map(|group| select_color(group)).collect();
        assignments = assign_samples(&samples, &colors);
    }

    let create_palette = |variant: usize| {
        colors.iter().map(|color| demultiply_color(color.as_chunks().0[variant])).collect()
    };
    IndexedImage {
        width: variants[0].width(),
        height: variants[0].height(),
        indices: pixel_samples.into_iter().map(|sample_index| assignments[sample_index]).collect(),
        palettes: (0..variants.len()).map(create_palette).collect(),
    }
}

/// Returns the distinct samples, and the index of each pixel's sample.
fn collect_samples(variants: &[Pixmap]) -> (Vec<Sample>, Vec<usize>) {
    let mut samples: Vec<Sample> = Vec::new();
    let mut sample_indices = BTreeMap::new();
    let mut pixel_samples: Vec<usize> = Vec::new();
    let mut channels = Vec::new();
    for offset in (0..variants[0].data().len()).step_by(CHANNEL_COUNT) {
        channels.clear();
        for variant in variants {
            channels.extend_from_slice(&variant.data()[offset..offset + CHANNEL_COUNT]);
        }
        let index = match pixel_samples.last() {
            // Most pixels repeat their neighbour, which saves a search.
            Some(&previous) if samples[previous].channels == channels => previous,
            _ => *sample_indices.entry(channels.clone()).or_insert_with(|| {
                samples.push(Sample { channels: channels.clone(), pixel_count: 0 });
                samples.len() - 1
            }),
        };
        samples[index].pixel_count += 1;
        pixel_samples.push(index);
    }
    (samples, pixel_samples)
}

impl<'a> Cluster<'a> {
    fn new(samples: Vec<&'a Sample>) -> Self {
        let compute_error = |channel: usize| {
            let mean = compute_mean(&samples, channel);
            let errors = samples.iter().map(|sample| {
                sample.pixel_count * i64::from(sample.channels[channel].abs_diff(mean)).pow(2)
            });
            (errors.sum::<i64>(), channel)
        };
        let (squared_error, widest_channel) =
            (0..samples[0].channels.len()).map(compute_error).max().unwrap_or_default();
        Self { samples, widest_channel, squared_error }
    }

    /// Divides the samples at the mean of the widest channel. Neither half is empty.
    fn split(self) -> [Self; 2] {
        let channel = self.widest_channel;
        let mean = compute_mean(&self.samples, channel);
        let has_greater_value = self.samples.iter().any(|sample| sample.channels[channel] > mean);
        let max_lower_value = if has_greater_value { mean } else { mean - 1 };
        let (lower, upper) =
            self.samples.iter().partition(|sample| sample.channels[channel] <= max_lower_value);
        [Self::new(lower), Self::new(upper)]
    }
}

fn count_pixels(samples: &[&Sample]) -> i64 {
    samples.iter().map(|sample| sample.pixel_count).sum()
}

fn compute_mean(samples: &[&Sample], channel: usize) -> u8 {
    let values =
        samples.iter().map(|sample| sample.pixel_count * i64::from(sample.channels[channel]));
    let pixel_count = count_pixels(samples);
    ((values.sum::<i64>() + pixel_count / 2) / pixel_count) as u8
}

/// Returns the mean of `samples`, unless most pixels have one color. That keeps flat areas exact.
fn select_color(samples: &[&Sample]) -> Vec<u8> {
    match samples.iter().min_by_key(|sample| Reverse(sample.pixel_count)) {
        Some(mode) if 2 * mode.pixel_count > count_pixels(samples) => mode.channels.clone(),
        _ => (0..samples[0].channels.len()).map(|channel| compute_mean(samples, channel)).collect(),
    }
}

/// Returns the index of the nearest of `colors` for each sample.
fn assign_samples(samples: &[Sample], colors: &[Vec<u8>]) -> Vec<u8> {
    let find_nearest_color = |sample: &Sample| {
        let mut nearest = (u32::MAX, 0);
        for (index, color) in colors.iter().enumerate() {
            let mut distance = 0;
            let mut channel = 0;
            while channel < color.len() && distance < nearest.0 {
                distance += u32::from(color[channel].abs_diff(sample.channels[channel])).pow(2);
                channel += 1;
            }
            if distance < nearest.0 {
                nearest = (distance, index as u8);
            }
        }
        nearest.1
    };
    samples.iter().map(find_nearest_color).collect()
}

/// Also rounds an alpha that is nearly 0 or 255, since a faint background would be visible.
fn demultiply_color(color: [u8; CHANNEL_COUNT]) -> [u8; CHANNEL_COUNT] {
    let alpha = color[ALPHA_CHANNEL];
    let mut result = color.map(|value| {
        let alpha = u32::from(alpha.max(1));
        ((255 * u32::from(value) + alpha / 2) / alpha).min(255) as u8
    });
    result[ALPHA_CHANNEL] = match alpha {
        ..4 => 0,
        248.. => 255,
        alpha => alpha,
    };
    result
}
