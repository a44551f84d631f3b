//! Fits the duel scene into the viewport.

use bevy::prelude::*;

use crate::game::battle::has_duel_scene;
use crate::game::play::hud::context::HudContext;
use crate::rules::{SideId, UnitId};

pub(super) const HEADER_HEIGHT: f32 = 40.0;
pub(super) const FOOTER_HEIGHT: f32 = 68.0;
/// The sum of the margins on the two sides of the scene.
const TOTAL_MARGIN: f32 = 16.0;
const MIN_SCALE: f32 = 0.1;
const MAX_SCALE: f32 = 1.2;

/// The distance from a sprite's center to its feet, relative to its height.
pub(super) const FEET_OFFSET: f32 = 0.375;

// These are in the coordinates of the backdrop's art.
pub(super) const BACKDROP_SIZE: Vec2 = Vec2::new(640.0, 240.0);
/// The backdrop is cropped to this width before it is scaled down.
const MIN_VISIBLE_WIDTH: f32 = 440.0;
const SPRITE_SIZE: f32 = 168.0;
const GROUND_Y: f32 = 208.0;
/// The horizontal distance from the stage's center to each unit.
const MELEE_UNIT_OFFSET: f32 = 90.0;
const RANGED_UNIT_OFFSET: f32 = 135.0;

/// The geometry of the duel scene, in layout units relative to the viewport.
pub struct DuelSceneLayout {
    /// From left to right. A unit of the party is on the left.
    pub(super) units: [UnitId; 2],
    /// The visible part of the backdrop.
    pub(super) stage: Rect,
    /// Layout units per unit of the backdrop's art.
    pub(super) scale: f32,
    /// The horizontal distance from the stage's center to each unit.
    unit_offset: f32,
}

impl DuelSceneLayout {
    /// Returns `None` if no scene is shown.
    pub(in crate::game::play::hud) fn compute(hud: &HudContext) -> Option<Self> {
        let battle = hud.battle();
        let mut units = hud.duel_scene.units?;
        if !has_duel_scene(battle, &hud.settings, units) {
            return None;
        }
        units.sort_by_key(|&unit| battle.get_unit(unit).side != SideId::PARTY);

        let viewport_size = hud.get_viewport_size();
        let reserved_size = Vec2::new(TOTAL_MARGIN, TOTAL_MARGIN + HEADER_HEIGHT + FOOTER_HEIGHT);
        let available_size = viewport_size - reserved_size;
        let fitting_scale =
            (available_size / BACKDROP_SIZE.with_x(MIN_VISIBLE_WIDTH)).min_element();
        let scale = fitting_scale.clamp(MIN_SCALE, MAX_SCALE);

        let size = (BACKDROP_SIZE * scale).min(available_size.max(Vec2::ONE));
        let center = (viewport_size + Vec2::Y * (HEADER_HEIGHT - FOOTER_HEIGHT)) / 2.0;
        let offset = if hud.duel_scene.is_ranged { RANGED_UNIT_OFFSET } else { MELEE_UNIT_OFFSET };
        let stage = Rect::from_center_size(center, size);
        Some(Self { units, stage, scale, unit_offset: offset * scale })
    }

    /// Returns the bounds of the resting sprite of `unit`, or `None` if it is not in the duel.
    pub fn get_unit_rect(&self, unit: UnitId) -> Option<Rect> {
        let index = self.units.iter().position(|&other| other == unit)?;
        let offset_x = if index == 0 { -self.unit_offset } else { self.unit_offset };
        let center = Vec2::new(
            self.stage.center().x + offset_x,
            self.stage.min.y + (GROUND_Y - FEET_OFFSET * SPRITE_SIZE) * self.scale,
        );
        Some(Rect::from_center_size(center, Vec2::splat(SPRITE_SIZE * self.scale)))
    }
}
