//! The geometry of a line of sight.

use std::cmp::Ordering;

use super::Pos;

/// Whether the segment between the centres of `from` and `to` avoids every tile that satisfies
/// `is_opaque`, other than those two. The result is symmetric.
///
/// Where the segment passes exactly through a corner, it is blocked only if the tiles on both sides
/// are opaque.
pub(super) fn is_line_clear(from: Pos, to: Pos, is_opaque: impl Fn(Pos) -> bool) -> bool {
    let (width, height) = ((to.x - from.x).abs(), (to.y - from.y).abs());
    let (dx, dy) = ((to.x - from.x).signum(), (to.y - from.y).signum());
    let mut pos = from;
    while pos != to {
        // The segment leaves the column at (2i + 1) / (2 × width) of its length, and the row at
        // (2j + 1) / (2 × height). Both fractions are multiplied by their common denominator.
        let column_exit = (2 * (pos.x - from.x).abs() + 1) * height;
        let row_exit = (2 * (pos.y - from.y).abs() + 1) * width;
        let (horizontal, vertical) = (pos.offset(dx, 0), pos.offset(0, dy));
        pos = match column_exit.cmp(&row_exit) {
            Ordering::Less => horizontal,
            Ordering::Greater => vertical,
            Ordering::Equal if is_opaque(horizontal) && is_opaque(vertical) => return false,
            Ordering::Equal => pos.offset(dx, dy),
        };
        if pos != to && is_opaque(pos) {
            return false;
        }
    }
    true
}
