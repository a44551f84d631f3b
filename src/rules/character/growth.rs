//! Stat growth curves and experience costs.

use serde::{Deserialize, Serialize};

use super::curve_segments::{CurvePoint, interpolate_points};
use crate::rules::random::derive_seed;

/// The fixed-point scale of a curve: this value represents 1 stat point.
const FIXED_POINT_SCALE: i64 = 1_000;
/// The fixed-point scale of the increase in [`GrowthCurve::Increase`]. It is large enough to keep
/// the increase exact for as long as it could be a whole number.
const INCREASE_SCALE: i128 = 1_000_000_000_000_000_000;
const MAX_INCREASE: i128 = 1_000_000 * INCREASE_SCALE;
/// The cap on the cost of one level in [`LevelCost::Cubic`].
const MAX_CUBIC_COST: i64 = 120_000;

/// A stat as a function of the level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum GrowthCurve {
    /// Goes from the initial value to this value at the final level, and is constant after it.
    Final(i32, GrowthTiming),
    /// Gains this increase at each level. It is multiplied by the type's factor before every gain.
    Increase(i32, GrowthType),
    /// The value at each level, starting at 1. Later levels use the last value.
    Table(Vec<i32>),
    /// Goes from the initial value through each point, and is constant after the last.
    Points(Vec<CurvePoint>),
    /// Gains this percentage of a point at each level.
    Rate(i32),
}

/// The easing of [`GrowthCurve::Final`]: quadratic ease-out, linear, or quadratic ease-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GrowthTiming {
    Early,
    Even,
    Late,
}

/// The factor of [`GrowthCurve::Increase`]. The discriminant is a percentage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GrowthType {
    Accelerated = 102,
    SlightlyAccelerated = 101,
    Average = 100,
    SlightlyDecelerated = 99,
    Decelerated = 98,
}

impl GrowthCurve {
    /// The value at level 1. `base_value` is the profile's entry in `stats`, which a table ignores.
    pub fn get_initial_value(&self, base_value: i32) -> i32 {
        match self {
            Self::Table(values) => values.first().copied().unwrap_or(0),
            Self::Points(points) if let [CurvePoint { level: 1, value, .. }, ..] = points[..] => {
                value
            }
            Self::Final(..) | Self::Increase(..) | Self::Points(_) | Self::Rate(_) => base_value,
        }
    }

    /// The total gain from level 1 to `level`, rounded to the nearest point.
    ///
    /// With a `seed`, the gain at each level is a random 50% to 150% of the curve's, and its
    /// fractional part is the chance of one more point. A `Rate` has only the second roll.
    pub fn compute_gain(
        &self,
        base_value: i32,
        level: i32,
        final_level: i32,
        seed: Option<u64>,
    ) -> i64 {
        let totals = self.iter_cumulative_gains(base_value, final_level).take(level as usize - 1);
        let Some(seed) = seed else {
            let total = totals.last().unwrap_or(0);
            return (total + FIXED_POINT_SCALE / 2).div_euclid(FIXED_POINT_SCALE);
        };
        let roll = |key| (derive_seed(seed, key) >> 1) as i64;
        let mut previous_total = 0;
        let mut random_total = 0;
        for (index, total) in (0..).zip(totals) {
            let percent = if let Self::Rate(_) = self { 100 } else { 50 + roll(2 * index) % 101 };
            let rounding_offset = roll(2 * index + 1) % FIXED_POINT_SCALE;
            let gain = (total - previous_total) * percent / 100;
            random_total += (gain + rounding_offset).div_euclid(FIXED_POINT_SCALE);
            previous_total = total;
        }
        random_total
    }

    /// Whether no level has a lower value than the level before it.
    pub fn never_decreases(&self, base_value: i32) -> bool {
        match self {
            Self::Final(final_value, _) => *final_value >= base_value,
            Self::Increase(..) | Self::Rate(_) => true,
            Self::Points(points) => {
                let values = points.iter().map(|point| point.value);
                std::iter::once(self.get_initial_value(base_value)).chain(values).is_sorted()
            }
            Self::Table(values) => values.is_sorted(),
        }
    }

    /// The total gain at each level from 2, multiplied by `FIXED_POINT_SCALE`. The iterator is
    /// infinite.
    fn iter_cumulative_gains(
        &self,
        base_value: i32,
        final_level: i32,
    ) -> impl Iterator<Item = i64> {
        let mut current_increase = None;
        let mut total = 0;
        (1..).map(move |levels_gained: i64| match self {
            Self::Final(final_value, timing) => {
                let span = i64::from(final_level - 1).max(1);
                let elapsed = levels_gained.min(span);
                // The fraction of the full gain, over a denominator of `span * span`.
                let numerator = match timing {
                    GrowthTiming::Early => elapsed * (2 * span - elapsed),
                    GrowthTiming::Even => elapsed * span,
                    GrowthTiming::Late => elapsed * elapsed,
                };
                i64::from(final_value - base_value) * FIXED_POINT_SCALE * numerator / (span * span)
            }
            Self::Increase(base_increase, growth_type) => {
                let increase =
                    current_increase.get_or_insert(i128::from(*base_increase) * INCREASE_SCALE);
                *increase = (*increase * *growth_type as i128 / 100).min(MAX_INCREASE);
                total += (*increase / INCREASE_SCALE) as i64 * FIXED_POINT_SCALE;
                total
            }
            Self::Points(points) => {
                let initial_value = self.get_initial_value(base_value);
                interpolate_points(initial_value, points, levels_gained + 1, FIXED_POINT_SCALE)
                    - i64::from(initial_value) * FIXED_POINT_SCALE
            }
            Self::Rate(percent) => levels_gained * i64::from(*percent) * FIXED_POINT_SCALE / 100,
            Self::Table(values) => {
                let value =
                    values.get(levels_gained as usize).or(values.last()).copied().unwrap_or(0);
                i64::from(value - self.get_initial_value(base_value)) * FIXED_POINT_SCALE
            }
        })
    }
}

/// The experience that each level costs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum LevelCost {
    /// The same cost for every level.
    Flat(i32),
    /// A cubic function of the level, up to a cap.
    #[default]
    Cubic,
    /// The cost of each level, starting at 2. Later levels use the last cost.
    Table(Vec<i32>),
}

/// Scales a [`LevelCost`]. The discriminant is a percentage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LevelingSpeed {
    Early = 98,
    SlightlyEarly = 99,
    #[default]
    Average = 100,
    SlightlyLate = 101,
    Late = 102,
}

impl LevelCost {
    /// The experience needed to go from `level - 1` to `level`, at least 1. `level` must be at
    /// least 2.
    pub fn get_cost(&self, level: i32, speed: LevelingSpeed) -> i32 {
        let cost = match self {
            Self::Flat(cost) => (*cost).into(),
            Self::Cubic => {
                let level = i64::from(level);
                (level.pow(3) - 3 * level.pow(2) + 28 * level - 26).min(MAX_CUBIC_COST)
            }
            Self::Table(costs) => {
                costs.get(level as usize - 2).or(costs.last()).map_or(1, |&cost| cost.into())
            }
        };
        (cost * speed as i64 / 100).max(1) as i32
    }
}
