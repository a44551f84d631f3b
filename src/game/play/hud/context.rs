//! [`HudContext`], the read-only state that the HUD is built from.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::duel_scene::DuelSceneState;
use crate::describe;
use crate::game::assets::{Expression, SpriteCell, Team};
use crate::game::battle::{BattlePlayback, GridPosition, Health, StatusEffects, UnitEntityMap};
use crate::game::board::{BoardCamera, UnitAnimation};
use crate::game::input::InputDevice;
use crate::game::play::log_view::LogCardState;
use crate::game::play::prediction::{ApproachPreview, HighlightedUnit, TurnPrediction};
use crate::game::play::preview::SelectionPreview;
use crate::game::play::selection::{PlannedAction, Selection, SelectionMode, TargetedAction};
use crate::game::state::{BattleMode, BattleSession, UserSettings};
use crate::game::ui::{Element, Layout, ScreenIndex, theme};
use crate::prediction::forecast::DuelForecast;
use crate::rules::{Battle, Pos, UnitId};

/// Below this layout height, only the top of the side panel is visible.
const MIN_FULL_HEIGHT: f32 = 600.0;

/// The resources and components that the parts of the HUD share.
#[derive(SystemParam)]
pub(super) struct HudContext<'w, 's> {
    pub playback: Res<'w, BattlePlayback>,
    pub session: Res<'w, BattleSession>,
    pub settings: Res<'w, UserSettings>,
    pub selection: Res<'w, Selection>,
    pub preview: Res<'w, SelectionPreview>,
    pub prediction: Res<'w, TurnPrediction>,
    pub duel_scene: Res<'w, DuelSceneState>,
    pub log_card: Res<'w, LogCardState>,
    pub layout: Res<'w, Layout>,
    pub device: Res<'w, InputDevice>,
    pub camera: Res<'w, BoardCamera>,
    approach: Res<'w, ApproachPreview>,
    battle_mode: Res<'w, State<BattleMode>>,
    screen_index: Res<'w, ScreenIndex>,
    unit_entities: Res<'w, UnitEntityMap>,
    units: Query<'w, 's, DisplayedUnit>,
}

/// A unit as of the last published event. The battle itself may be one step ahead.
#[derive(QueryData)]
pub(super) struct DisplayedUnit {
    pub position: &'static GridPosition,
    pub health: &'static Health,
    pub status_effects: &'static StatusEffects,
    pub animation: &'static UnitAnimation,
}

/// An action that the player is aiming, or that a press on the unit under the cursor would lead to.
#[derive(Clone, Copy)]
pub(super) struct Aim<'a> {
    /// The battle with `unit` on the tile that it would act from.
    pub battle: &'a Battle,
    pub unit: UnitId,
    pub action: TargetedAction,
    pub target: UnitId,
    /// `None` unless the action starts a duel.
    pub duel_forecast: Option<&'a DuelForecast>,
}

impl HudContext<'_, '_> {
    pub fn battle(&self) -> &Battle {
        self.playback.battle()
    }

    /// Returns the selection's mode, or `None` unless the battle waits for a command.
    pub fn get_active_mode(&self) -> Option<SelectionMode> {
        self.playback.is_awaiting_command().then_some(self.selection.mode)
    }

    pub fn is_deploying(&self) -> bool {
        *self.battle_mode.get() == BattleMode::Deploying
    }

    pub fn get_aim(&self) -> Option<Aim<'_>> {
        if let SelectionMode::Aiming { unit, action, target } = self.get_active_mode()? {
            let duel_forecast = self.preview.attack_forecast.as_ref();
            return Some(Aim { battle: self.battle(), unit, action, target, duel_forecast });
        }
        let approach = self.approach.0.as_ref()?;
        let PlannedAction { unit, action, target, .. } = approach.planned_action;
        let duel_forecast = approach.duel_forecast.as_ref();
        Some(Aim { battle: &approach.battle, unit, action, target, duel_forecast })
    }

    /// Returns whether the side panel shows only its first card or two without scrolling.
    pub fn is_panel_short(&self) -> bool {
        self.layout.is_portrait() || self.layout.size.y < MIN_FULL_HEIGHT
    }

    /// Returns the unit whose line in the panel is pointed at.
    pub fn get_highlighted_unit(&self) -> Option<UnitId> {
        self.screen_index.get_hovered_value().map(|&HighlightedUnit(unit)| unit)
    }

    pub fn get_unit_name(&self, unit: UnitId) -> String {
        describe::format_unit_name(self.battle(), unit)
    }

    /// The portrait looks hurt at a quarter of the unit's HP or less.
    pub fn get_portrait(&self, unit: UnitId) -> SpriteCell {
        let battle = self.battle();
        let is_hurt = 4 * self.get_displayed_hp(unit) <= battle.get_unit(unit).max_hp();
        let expression = if is_hurt { Expression::Hurt } else { Expression::Neutral };
        SpriteCell::for_portrait(
            battle.get_character(unit),
            Team::for_unit(battle, unit),
            expression,
        )
    }

    pub fn get_team_color(&self, unit: UnitId) -> Color {
        theme::get_team_color(Team::for_unit(self.battle(), unit))
    }

    pub fn get_displayed_unit(&self, unit: UnitId) -> Option<DisplayedUnitItem<'_, '_>> {
        self.units.get(self.unit_entities[unit]).ok()
    }

    pub fn get_displayed_hp(&self, unit: UnitId) -> i32 {
        let displayed_unit = self.get_displayed_unit(unit);
        displayed_unit.map_or(self.battle().get_unit(unit).hp, |unit| unit.health.hp)
    }

    /// In layout units.
    pub fn get_viewport_size(&self) -> Vec2 {
        self.screen_index.viewport.size() / self.layout.scale
    }

    /// Returns a tile's bounds in layout units, relative to the viewport.
    pub fn get_tile_rect(&self, pos: Pos) -> Rect {
        let center = self.camera.get_window_position(pos) - self.screen_index.viewport.min;
        let size = Vec2::splat(self.camera.get_tile_size());
        Rect::from_center_size(center / self.layout.scale, size / self.layout.scale)
    }

    /// Like [`Self::get_tile_rect`], but returns `None` if the tile's center is outside the viewport.
    pub fn find_visible_tile_rect(&self, pos: Pos) -> Option<Rect> {
        let is_visible = self.screen_index.viewport.contains(self.camera.get_window_position(pos));
        is_visible.then(|| self.get_tile_rect(pos))
    }

    /// Positions `label` with the center of its top edge at `anchor`, shifted if necessary to stay
    /// within the viewport. Returns `None` if `anchor` is to the left or right of the viewport.
    pub fn build_anchored_label(&self, anchor: Vec2, label: Element) -> Option<Element> {
        let viewport_width = self.get_viewport_size().x;
        if !(0.0..=viewport_width).contains(&anchor.x) {
            return None;
        }
        // Flexbox shrinks items in proportion to their width, so this factor shrinks both equally.
        let build_gap = |width: f32| {
            let flex_shrink = viewport_width / width.max(1.0);
            Element::new(Node { width: px(width), flex_shrink, ..default() })
        };
        let label = label.style(|node| node.flex_shrink = 0.0);
        let container = Element::new(Node { width: px(viewport_width), ..default() })
            .position(Vec2::new(0.0, anchor.y.max(0.0)))
            .children([build_gap(anchor.x), label, build_gap(viewport_width - anchor.x)]);
        Some(container)
    }
}
