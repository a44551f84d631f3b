//! Finds text that the computed layout clips, overlaps or breaks within a word. Only tests run it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::text::ComputedTextBlock;

use super::line_breaks::is_wide;
use super::{DialogStack, Layout, ScreenIndex};

/// In layout units. It covers the rounding of each node to whole pixels.
const TOLERANCE: f32 = 1.5;
/// The part of a line's height, above and below its letters, that may be clipped or overlapped.
const LEADING_FRACTION: f32 = 0.15;

/// What a node inherits from its ancestors. Rectangles are in physical pixels.
#[derive(Clone, Copy)]
struct Ancestry {
    /// The area in which text can be read, after scrolling if necessary.
    readable_area: Rect,
    /// The area that is visible at the current scroll positions.
    visible_area: Rect,
    /// Whether an ancestor blocks the pointer. Such a panel may cover the labels on the board.
    is_on_panel: bool,
}

struct VisibleLine<'a> {
    entity: Entity,
    text: &'a str,
    rect: Rect,
    is_on_panel: bool,
}

#[derive(Default)]
struct Findings<'a> {
    faults: Vec<String>,
    lines: Vec<VisibleLine<'a>>,
}

#[derive(SystemParam)]
pub struct Inspector<'w, 's> {
    index: Res<'w, ScreenIndex>,
    layout: Res<'w, Layout>,
    nodes: Query<'w, 's, (&'static Node, &'static ComputedNode, &'static UiGlobalTransform)>,
    backgrounds: Query<'w, 's, &'static BackgroundColor>,
    texts: Query<'w, 's, (&'static Text, &'static TextLayout, &'static ComputedTextBlock)>,
    children: Query<'w, 's, &'static Children>,
}

/// Returns a description of each fault. Layers, such as a tooltip and a dialog, may overlap.
pub fn find_layout_faults(
    layers: Single<&Children, (With<Node>, Without<ChildOf>)>,
    dialogs: Res<DialogStack>,
    inspector: Inspector,
) -> Vec<String> {
    let window = Rect::from_corners(Vec2::ZERO, inspector.layout.size * inspector.layout.scale);
    let mut faults = Vec::new();
    // The screen beneath a dialog is inspected when it is shown alone.
    for layer in layers.iter().skip(usize::from(!dialogs.is_empty())) {
        let mut findings = Findings::default();
        let ancestry = Ancestry { readable_area: window, visible_area: window, is_on_panel: false };
        inspector.inspect_node(layer, ancestry, &mut findings);
        faults.extend(findings.faults);
        faults.extend(list_overlaps(&findings.lines, inspector.get_tolerance()));
    }
    faults.dedup();
    faults
}

impl Inspector<'_, '_> {
    fn get_tolerance(&self) -> f32 {
        TOLERANCE * self.layout.scale
    }

    fn inspect_node<'a>(
        &'a self,
        entity: Entity,
        mut ancestry: Ancestry,
        findings: &mut Findings<'a>,
    ) {
        let Ok((node, computed, transform)) = self.nodes.get(entity) else { return };
        let rect = Rect::from_center_size(transform.translation, computed.size);
        self.inspect_text(entity, rect, ancestry, findings);

        let has_background = self.backgrounds.get(entity).is_ok_and(|color| color.0.alpha() > 0.0);
        if has_background || !node.overflow.is_visible() {
            ancestry.readable_area = ancestry.readable_area.intersect(rect);
        }
        if !node.overflow.is_visible() {
            ancestry.visible_area = ancestry.visible_area.intersect(rect);
        }
        if node.overflow.y == OverflowAxis::Scroll {
            let area = &mut ancestry.readable_area;
            // Scrolling can't reveal the part of the container that is itself clipped.
            area.min.y -= computed.scroll_position.y;
            area.max.y += (computed.content_size.y - computed.size.y).max(0.0);
        }
        ancestry.is_on_panel |= self
            .index
            .entries
            .iter()
            .any(|entry| entry.entity == entity && entry.input.blocks_pointer);
        for child in self.children.relationship_sources::<Children>(entity) {
            self.inspect_node(child, ancestry, findings);
        }
    }

    fn inspect_text<'a>(
        &'a self,
        entity: Entity,
        node_rect: Rect,
        ancestry: Ancestry,
        findings: &mut Findings<'a>,
    ) {
        let Ok((text, text_layout, block)) = self.texts.get(entity) else { return };
        let readable_area = ancestry.readable_area.inflate(self.get_tolerance());
        // Measuring a text leaves it broken at a trial width, so this repeats the renderer's layout.
        let mut lines = block.buffer().clone();
        let wraps = text_layout.linebreak != LineBreak::NoWrap;
        lines.break_all_lines(wraps.then_some(node_rect.width()));
        lines.align(text_layout.justify.into(), default());

        let mut top = node_rect.min.y;
        for line in lines.lines() {
            let metrics = line.metrics();
            let left = node_rect.min.x + metrics.offset;
            let leading = LEADING_FRACTION * metrics.line_height;
            let width = metrics.advance - metrics.trailing_whitespace;
            let rect =
                Rect::new(left, top + leading, left + width, top + metrics.line_height - leading);
            top += metrics.line_height;

            if let Some((before, after)) = text.split_at_checked(line.text_range().end)
                && before.ends_with(char::is_alphanumeric)
                && after.starts_with(char::is_alphanumeric)
                && !(before.ends_with(is_wide) || after.starts_with(is_wide))
            {
                findings.faults.push(format!("{:?} breaks within a word", text.0));
            }
            if width > 0.0
                && !(readable_area.contains(rect.min) && readable_area.contains(rect.max))
            {
                findings.faults.push(format!("{:?} is clipped, or outside its box", text.0));
            }
            let rect = rect.intersect(ancestry.visible_area);
            findings.lines.push(VisibleLine {
                entity,
                text,
                rect,
                is_on_panel: ancestry.is_on_panel,
            });
        }
    }
}

fn list_overlaps(lines: &[VisibleLine], tolerance: f32) -> Vec<String> {
    let mut faults = Vec::new();
    for (index, below) in lines.iter().enumerate() {
        for above in &lines[index + 1..] {
            let is_covered_by_panel = above.is_on_panel && !below.is_on_panel;
            if above.entity != below.entity
                && !is_covered_by_panel
                && above.rect.intersect(below.rect).size().min_element() > tolerance
            {
                faults.push(format!("{:?} overlaps {:?}", above.text, below.text));
            }
        }
    }
    faults
}
