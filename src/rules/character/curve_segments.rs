//! Interpolates a stat between the points of a growth curve.

use serde::{Deserialize, Serialize};

/// The end of one segment of a curve. The segment starts at the previous point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CurvePoint {
    pub level: i32,
    pub value: i32,
    /// The easing of the segment: 0 is linear, and each 100 adds 1 to the exponent. A positive
    /// value eases in, and a negative one eases out.
    pub coefficient: i32,
}

/// The value at `level`, multiplied by `scale`. The curve starts at `initial_value` at level 1, and
/// is constant after the last of `points`, whose levels must be increasing.
pub(super) fn interpolate_points(
    initial_value: i32,
    points: &[CurvePoint],
    level: i64,
    scale: i64,
) -> i64 {
    let (mut start_level, mut start_value) = (1, i64::from(initial_value));
    for point in points {
        let (end_level, end_value) = (i64::from(point.level), i64::from(point.value));
        if level < end_level {
            let (numerator, denominator) = compute_eased_fraction(
                level - start_level,
                end_level - start_level,
                point.coefficient,
            );
            let gain = i128::from((end_value - start_value) * scale) * numerator / denominator;
            return start_value * scale + gain as i64;
        }
        (start_level, start_value) = (end_level, end_value);
    }
    start_value * scale
}

/// The fraction of a segment's gain after `elapsed` of its `span` levels, as a numerator and a
/// denominator. A fractional exponent is a weighted mean of the two nearest integer powers.
fn compute_eased_fraction(elapsed: i64, span: i64, coefficient: i32) -> (i128, i128) {
    if coefficient < 0 {
        let (remainder, denominator) = compute_eased_fraction(span - elapsed, span, -coefficient);
        return (denominator - remainder, denominator);
    }
    let (elapsed, span) = (i128::from(elapsed), i128::from(span));
    let exponent = 1 + coefficient.unsigned_abs() / 100;
    let weight = i128::from(coefficient % 100);
    let numerator = elapsed.pow(exponent) * ((100 - weight) * span + weight * elapsed);
    (numerator, 100 * span.pow(exponent + 1))
}
