//! The effect of hovering over or clicking a tile in each selection mode.

use super::controller::BattleController;
use crate::game::input::InputDevice;
use crate::game::play::selection::{PendingPress, PlannedAction, SelectionMode, TargetedAction};
use crate::rules::movement::MovementRange;
use crate::rules::{Command, Pos, SideId, TurnState, UnitId};

impl BattleController<'_, '_> {
    /// Moves the cursor to `pos`, unless that is outside the map.
    pub fn hover_tile(&mut self, pos: Pos) {
        if !self.battle().map().contains(pos) || pos == self.selection.cursor {
            return;
        }
        self.selection.cursor = pos;
        self.selection.error_message = None;
        self.selection.pending_press = None;
        self.aim_at_cursor();

        if let Some(unit) = self.battle().get_visible_unit_at(pos) {
            self.selection.inspected_unit = Some(unit);
        }
        // Without a drag, the tiles that the cursor crosses on its way to a target are accidental.
        if let SelectionMode::Moving(unit) = self.selection.mode
            && self.selection.drag.is_some()
            && MovementRange::for_unit(self.battle(), unit).get_tile(pos).is_some()
        {
            self.selection.preferred_destination = Some(pos);
        }
    }

    pub fn click_tile(&mut self, pos: Pos) {
        if let SelectionMode::AimingAtTile { unit, action, pos: aimed_pos } = self.selection.mode {
            return self.click_aimed_tile(unit, action, aimed_pos, pos);
        }
        let was_hovered = self.selection.cursor == pos;
        let pending_press = self.selection.pending_press;
        self.hover_tile(pos);

        let clicked = self.find_body_target(pos).or(self.battle().get_visible_unit_at(pos));
        match (self.selection.mode, clicked) {
            (SelectionMode::Idle, Some(clicked)) if self.battle().is_player_controlled(clicked) => {
                self.select_unit(clicked);
            }
            (SelectionMode::Idle, clicked) => {
                self.selection.inspected_unit = clicked;
                // A touch screen has no hover, so the first tap on an enemy only inspects it.
                if was_hovered && let Some(clicked) = clicked {
                    self.toggle_pin(clicked);
                }
            }
            (SelectionMode::Moving(unit), Some(clicked)) if clicked != unit => {
                self.click_other_unit(unit, clicked);
            }
            (SelectionMode::Moving(unit), _) => self.click_destination(unit, pos, pending_press),
            (SelectionMode::Aiming { unit, action, target }, Some(clicked))
                if clicked == target =>
            {
                self.submit_command(action.to_command(unit, target));
            }
            (
                SelectionMode::ChoosingAction(unit) | SelectionMode::Aiming { unit, .. },
                Some(clicked),
            ) => {
                // A unit that has moved must act or take its move back first.
                let can_switch = clicked != unit
                    && self.battle().get_unit(clicked).is_active()
                    && self.battle().is_player_controlled(clicked)
                    && self.battle().get_unit(unit).turn_state == TurnState::Ready;
                if !self.select_target(unit, clicked) && can_switch {
                    self.select_unit(clicked);
                }
            }
            (SelectionMode::ChoosingAction(_), None) | (SelectionMode::AimingAtTile { .. }, _) => {}
            (SelectionMode::Aiming { .. } | SelectionMode::ChoosingDefaultAttack(_), _) => {
                self.go_back();
            }
        }
    }

    /// Returns a body at `pos` that the aimed action can target. With the action menu open, returns one
    /// that any action can target, unless a unit stands on it.
    fn find_body_target(&self, pos: Pos) -> Option<UnitId> {
        let battle = self.battle();
        let mut bodies = battle.iter_visible_bodies_at(pos);
        match self.selection.mode {
            SelectionMode::Aiming { unit, action, target } => bodies
                .filter(|&body| action.is_valid(battle, unit, body))
                .min_by_key(|&body| body != target),
            SelectionMode::ChoosingAction(unit) if battle.get_visible_unit_at(pos).is_none() => {
                bodies.find(|&body| !TargetedAction::list_valid(battle, unit, body).is_empty())
            }
            _ => None,
        }
    }

    /// The first press on a target aims at it, and the second confirms.
    fn click_other_unit(&mut self, unit: UnitId, clicked: UnitId) {
        if let Some(plan) = self.selection.plan_action(self.battle()) {
            match self.selection.pending_press {
                Some(PendingPress::Target(_)) => self.confirm_action(plan),
                _ => self.aim_plan(plan),
            }
        } else if self.battle().is_player_controlled(clicked) {
            self.select_unit(clicked);
        } else if self.battle().can_attack(unit, clicked) {
            self.show_attack_error(unit, clicked);
        }
    }

    /// `pending_press` is the one from before this press.
    fn click_destination(&mut self, unit: UnitId, pos: Pos, pending_press: Option<PendingPress>) {
        let is_own_tile = pos == self.battle().get_unit(unit).pos;
        let is_previewed = match pending_press {
            Some(PendingPress::Target(aimed)) if pos != aimed.destination => {
                // Another tile in range of the target changes only where the unit acts from.
                let plan =
                    PlannedAction::new(self.battle(), unit, aimed.action, aimed.target, Some(pos));
                if let Some(plan) = plan.filter(|plan| plan.destination == pos) {
                    return self.aim_plan(plan);
                }
                false
            }
            Some(PendingPress::Target(_)) => *self.device != InputDevice::Touch,
            Some(PendingPress::Tile(previewed_pos)) if previewed_pos == pos => true,
            // A touch screen has no hover, so the first tap previews the tile.
            Some(PendingPress::Tile(_)) | None => *self.device != InputDevice::Touch,
        };

        if is_own_tile {
            self.move_unit(unit, pos);
        } else if let Err(error) = self.battle().check_command(Command::Move { unit, to: pos }) {
            self.show_error(error);
        } else if is_previewed {
            self.move_unit(unit, pos);
        } else {
            self.selection.pending_press = Some(PendingPress::Tile(pos));
            self.selection.preferred_destination = Some(pos);
        }
    }

    /// A unit of the party cannot be pinned.
    fn toggle_pin(&mut self, unit: UnitId) {
        if self.battle().get_unit(unit).side == SideId::PARTY {
            return;
        }
        let was_pinned = self.selection.pinned_units.remove(&unit);
        if !was_pinned {
            self.selection.pinned_units.insert(unit);
        }
    }
}
