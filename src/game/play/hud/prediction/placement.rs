//! Places labels on the map so that none overlaps another.

use bevy::prelude::*;

use crate::game::ui::Element;

/// The labels that have been placed. Positions are in layout units, relative to the viewport.
pub(super) struct LabelLayout {
    viewport_size: Vec2,
    occupied_rects: Vec<Rect>,
    pub labels: Vec<Element>,
}

impl LabelLayout {
    pub fn new(viewport_size: Vec2) -> Self {
        Self { viewport_size, occupied_rects: Vec::new(), labels: Vec::new() }
    }

    /// Gives `label` the size `size`, at the first of `centers` that is free. It is omitted if none is.
    pub fn add_label(&mut self, label: Element, size: Vec2, centers: &[Vec2]) {
        if let Some(rect) = self.reserve_rect(size, centers) {
            self.labels.push(label.size(size.x, size.y).position(rect.min));
        }
    }

    /// Reserves a rectangle of `size` around the first of `centers` at which it overlaps no other, after
    /// it is shifted into the viewport.
    pub fn reserve_rect(&mut self, size: Vec2, centers: &[Vec2]) -> Option<Rect> {
        let max_corner = self.viewport_size - size;
        if max_corner.min_element() < 0.0 {
            return None;
        }
        let corners =
            centers.iter().map(|&center| (center - size / 2.0).clamp(Vec2::ZERO, max_corner));
        let rect =
            corners.map(|corner| Rect::from_corners(corner, corner + size)).find(|rect| {
                self.occupied_rects.iter().all(|other| other.intersect(*rect).is_empty())
            })?;
        self.occupied_rects.push(rect);
        Some(rect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn label_takes_the_first_free_position_inside_the_viewport_or_is_omitted() {
        let mut layout = LabelLayout::new(Vec2::splat(100.0));
        let centers = [Vec2::new(-50.0, 10.0), Vec2::new(30.0, 10.0), Vec2::new(20.0, 30.0)];
        let mut reserve = || layout.reserve_rect(Vec2::new(40.0, 20.0), &centers);
        assert_eq!(reserve(), Some(Rect::new(0.0, 0.0, 40.0, 20.0)));
        assert_eq!(reserve(), Some(Rect::new(0.0, 20.0, 40.0, 40.0)));
        assert_eq!(reserve(), None);
    }
}
