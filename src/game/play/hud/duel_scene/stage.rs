//! The duel scene's backdrop, sprites and effects.

use bevy::prelude::*;

use super::layout::{BACKDROP_SIZE, DuelSceneLayout, FEET_OFFSET};
use crate::content::backdrops::select_duel_backdrop;
use crate::game::assets::{SpriteCell, Team};
use crate::game::board::{EffectAnchor, VisualEffects};
use crate::game::play::hud::context::HudContext;
use crate::game::ui::widgets::{backdrop, icon};
use crate::game::ui::{Element, ImageSource, theme};
use crate::rules::UnitId;

const IDLE_CYCLES_PER_SECOND: f32 = 0.55;
/// The right unit's idle animation is ahead by this many cycles, so that the two are not in step.
const IDLE_PHASE_OFFSET: f32 = 0.4;
/// The length of an attack's lunge, in sprite widths.
const LUNGE_DISTANCE: f32 = 0.42;
/// The backdrop is larger than the stage by this factor, so that a shake doesn't reveal its edge.
const BACKDROP_OVERSCAN: f32 = 1.06;
/// A larger sprite would not fit on the stage.
const MAX_SPRITE_SCALE: f32 = 1.35;
/// The size of a designer's frame relative to a built-in figure's cell, which has margins.
const FRAME_SCALE: f32 = 0.8;
/// The shadow's size, and the offset of its corner from the feet, in sprite widths.
const SHADOW_SIZE: Vec2 = Vec2::new(0.56, 0.09);
const SHADOW_OFFSET: Vec2 = Vec2::new(-0.28, -0.04);

pub(super) fn build_stage(
    hud: &HudContext,
    layout: &DuelSceneLayout,
    effects: &VisualEffects,
    elapsed_seconds: f32,
) -> Element {
    let sprites =
        layout.units.into_iter().filter_map(|unit| build_unit(hud, layout, unit, elapsed_seconds));
    let sprite_size = layout.get_unit_rect(layout.units[0]).map_or_default(|rect| rect.width());
    // A critical hit darkens the backdrop, so that the units and the particles stand out.
    let shade = theme::OUTLINE.with_alpha(0.85 * effects.get_critical_strength());
    let content = Element::overlay()
        .position(effects.get_shake_offset() * sprite_size)
        .child(build_backdrop(hud, layout).child(Element::overlay().background(shade)))
        .children(sprites)
        .child(Element::overlay().children(build_effects(layout, effects)));
    Element::default().size(layout.stage.width(), layout.stage.height()).clip().child(content)
}

/// Uses the backdrop of the defender's tile.
fn build_backdrop(hud: &HudContext, layout: &DuelSceneLayout) -> Element {
    let battle = hud.battle();
    let [_, defender] = hud.duel_scene.units.unwrap_or(layout.units);
    let name = select_duel_backdrop(battle.data(), battle.map(), battle.get_unit(defender).pos);
    let size = BACKDROP_SIZE * layout.scale * BACKDROP_OVERSCAN;
    backdrop(name, size).position((layout.stage.size() - size) / 2.0)
}

/// Shows the sprite of `unit` in its current pose, and its shadow.
fn build_unit(
    hud: &HudContext,
    layout: &DuelSceneLayout,
    unit: UnitId,
    elapsed_seconds: f32,
) -> Option<Element> {
    let faces_left = unit == layout.units[1];
    let phase_offset = if faces_left { IDLE_PHASE_OFFSET } else { 0.0 };
    let idle_phase = elapsed_seconds * IDLE_CYCLES_PER_SECOND + phase_offset;
    let animation = hud.get_displayed_unit(unit)?.animation;
    let mut pose = animation.compute_pose(faces_left, idle_phase, hud.settings.reduced_motion);

    let appearance = &hud.battle().get_character(unit).appearance;
    let team = Team::for_unit(hud.battle(), unit);
    let mut cell = SpriteCell::for_unit_sprite(&appearance.sprite, team, pose.posture);
    let (mut relative_size, mut feet_offset) = (Vec2::ONE, FEET_OFFSET);
    if let Some(art) = hud.battle().data().art.sprites.get(&appearance.sprite) {
        let loop_seconds = if hud.settings.reduced_motion { 0.0 } else { elapsed_seconds };
        cell = pose.select_frame(cell, art, loop_seconds);
        let frame_size = UVec2::from(art.sheet.frame_size).as_vec2();
        relative_size = FRAME_SCALE * frame_size / frame_size.max_element();
        feet_offset = 0.5;
    }

    let lunge_x = pose.lunge * if faces_left { -LUNGE_DISTANCE } else { LUNGE_DISTANCE };
    let rect = layout.get_unit_rect(unit)?;
    let offset = Vec2::new(pose.offset.x + lunge_x, -pose.offset.y) * rect.width();

    let sprite_scale = (appearance.size as f32 / 100.0).min(MAX_SPRITE_SCALE);
    let size = rect.size() * relative_size * Vec2::new(1.0, pose.scale_y) * sprite_scale;
    let feet = rect.center() + Vec2::Y * FEET_OFFSET * rect.height() - layout.stage.min;

    let sprite = Element::image(ImageSource::Cell(cell))
        .size(size.x, size.y)
        .position(feet + offset - size * Vec2::new(0.5, 0.5 + feet_offset))
        .flip_x(faces_left)
        .rotation(-pose.rotation)
        .color(pose.color);
    let shadow = build_shadow(feet + offset.with_y(0.0), size.x, pose.color.alpha());
    Some(Element::overlay().children([shadow, sprite]))
}

fn build_shadow(feet: Vec2, sprite_width: f32, sprite_opacity: f32) -> Element {
    let size = SHADOW_SIZE * sprite_width;
    Element::default()
        .size(size.x, size.y)
        .position(feet + SHADOW_OFFSET * sprite_width)
        .corner_radius(sprite_width)
        .background(theme::OUTLINE.with_alpha(0.3 * sprite_opacity))
}

/// Shows the particles of the effects on the units of the duel.
fn build_effects(layout: &DuelSceneLayout, effects: &VisualEffects) -> Vec<Element> {
    // Particles have `y` pointing up.
    let flip_y = Vec2::new(1.0, -1.0);
    let mut elements = Vec::new();
    for effect in &effects.playing {
        let EffectAnchor::Unit { source, target } = effect.anchor else { continue };
        let Some(target) = layout.get_unit_rect(target) else { continue };
        let source = layout.get_unit_rect(source).unwrap_or(target);
        let [from, to] = [source, target].map(|rect| (rect.center() - layout.stage.min) * flip_y);
        for particle in effect.list_particles(from, to, target.width()) {
            let element = icon(effect.cell, particle.size)
                .position(particle.center * flip_y - particle.size / 2.0)
                .rotation(-particle.rotation)
                .color(particle.color);
            elements.push(element);
        }
    }
    elements
}
