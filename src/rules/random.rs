//! Random number generation.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// The source of every roll in the rules. A forecast implements it to enumerate the branches of the
/// same code that a real battle runs.
pub trait RandomSource {
    /// Returns an index into `weights`, with a probability proportional to its weight. At least two
    /// of `weights` must be above 0.
    fn draw_index(&mut self, weights: &[u32]) -> usize;

    /// Like [`RandomSource::draw_index`], but accepts any `weights`. If all are 0, the choice is
    /// uniform. If only one is above 0, no roll is consumed.
    fn choose_weighted(&mut self, weights: &[u32]) -> usize {
        let mut candidates = (0..weights.len()).filter(|&index| weights[index] > 0);
        match (candidates.next(), candidates.next()) {
            (None, _) => self.choose_uniform(weights.len()),
            (Some(index), None) => index,
            (Some(_), Some(_)) => self.draw_index(weights),
        }
    }

    /// Returns a uniformly distributed index below `count`, or 0 if `count` is 0.
    fn choose_uniform(&mut self, count: usize) -> usize {
        if count > 1 { self.draw_index(&vec![1; count]) } else { 0 }
    }

    /// Returns true with a probability of `percent`, which must be in `0..=100`.
    fn roll_percent(&mut self, percent: i32) -> bool {
        self.choose_weighted(&[percent as u32, 100 - percent as u32]) == 0
    }
}

/// A PCG32 generator. A seed gives the same sequence on every platform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeededRng(Pcg32);

impl SeededRng {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }
}

impl RandomSource for SeededRng {
    fn draw_index(&mut self, weights: &[u32]) -> usize {
        let roll = self.0.random_range(0..weights.iter().sum::<u32>());
        let mut cumulative_weight = 0;
        weights
            .iter()
            .take_while(|&&weight| {
                cumulative_weight += weight;
                cumulative_weight <= roll
            })
            .count()
    }
}

/// A pseudorandom value that depends only on `seed` and `key`. Use it for results, such as growth,
/// that must not consume or depend on the battle's rolls.
pub fn derive_seed(seed: u64, key: u64) -> u64 {
    /// 2⁶⁴ divided by the golden ratio, which spreads consecutive keys over all bits.
    const KEY_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    Pcg32::seed_from_u64(seed ^ key.wrapping_add(1).wrapping_mul(KEY_MULTIPLIER)).random()
}
