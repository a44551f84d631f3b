//! The backdrop and the portraits of a scene.

use bevy::prelude::*;

use super::state::Stage;
use crate::game::ui::widgets::{backdrop, icon, row};
use crate::game::ui::{Element, Layout, View, theme};

/// In portrait orientation the backdrop takes this much of the height, since it would be cropped to a
/// narrow strip otherwise.
const NARROW_BACKDROP_FRACTION: f32 = 0.56;
const MAX_PORTRAIT_SIZE: f32 = 270.0;
/// The scale and the tint of a portrait whose speaker is silent.
const INACTIVE_SCALE: f32 = 0.88;
const INACTIVE_TINT: Color = Color::srgb(0.5, 0.48, 0.52);
pub(super) const MARGIN: f32 = 12.0;

/// The backdrop alone, which a screen embeds so that it shows behind a dialog that interrupts a scene.
pub struct StageBackground;

impl View for StageBackground {}

pub(super) fn build_stage_background(
    _: InRef<StageBackground>,
    stage: Res<Stage>,
    layout: Res<Layout>,
) -> Option<Element> {
    build_backdrop(&stage, *layout)
}

pub(super) fn get_backdrop_size(layout: Layout) -> Vec2 {
    let height_fraction = if layout.is_portrait() { NARROW_BACKDROP_FRACTION } else { 1.0 };
    layout.size * Vec2::new(1.0, height_fraction)
}

/// Covers the window. Returns `None` outside a scene.
pub(super) fn build_backdrop(stage: &Stage, layout: Layout) -> Option<Element> {
    let image = backdrop(stage.backdrop.as_ref()?, get_backdrop_size(layout));
    Some(Element::overlay().background(theme::BACKGROUND).child(image))
}

/// Returns the left and the right portrait, each with the same size even if it is absent.
pub(super) fn build_portraits(stage: &Stage, layout: Layout) -> [Element; 2] {
    let max_size = if layout.is_portrait() {
        layout.size * Vec2::new(0.44, 0.3)
    } else {
        layout.size * Vec2::new(0.22, 0.4)
    };
    let size = max_size.min_element().min(MAX_PORTRAIT_SIZE);
    [0, 1].map(|index| {
        let is_active = stage.get_active_speaker_index() == Some(index);
        let image = stage.speakers[index].as_ref().map(|speaker| {
            let (scale, tint) =
                if is_active { (1.0, Color::WHITE) } else { (INACTIVE_SCALE, INACTIVE_TINT) };
            // Portraits face right.
            icon(speaker.portrait, scale * size).color(tint).flip_x(index == 1)
        });
        row(0.0).size(size, size).children(image).style(|node| {
            node.align_items = AlignItems::End;
            node.align_self = AlignSelf::End;
            node.justify_content = [JustifyContent::Start, JustifyContent::End][index];
        })
    })
}
