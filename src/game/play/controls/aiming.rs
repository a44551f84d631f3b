//! Choosing the action and the target, and confirming them.

use bevy::prelude::*;

use super::controller::BattleController;
use crate::game::battle::BattlePlayback;
use crate::game::play::selection::{
    PendingPress, PlannedAction, Selection, SelectionMode, TargetedAction,
};
use crate::rules::{Command, CommandError, UnitId};

impl BattleController<'_, '_> {
    /// Aims from the current tile of `unit`.
    pub fn aim_action(&mut self, unit: UnitId, action: TargetedAction, target: UnitId) {
        self.selection.mode = SelectionMode::Aiming { unit, action, target };
        self.focus_unit(target);
    }

    /// Holds `plan` until it is confirmed. The unit doesn't move before that, so nothing needs undoing.
    pub fn aim_plan(&mut self, plan: PlannedAction) {
        self.selection.mode = SelectionMode::Moving(plan.unit);
        self.selection.preferred_destination = Some(plan.destination);
        self.selection.pending_press = Some(PendingPress::Target(plan));
        self.focus_unit(plan.target);
    }

    /// Aims at `target` with the current action if that is valid, or else with the default one.
    /// Returns false if there is neither.
    pub fn select_target(&mut self, unit: UnitId, target: UnitId) -> bool {
        let battle = self.battle();
        let actions = TargetedAction::list_valid(battle, unit, target);
        let action = match self.selection.mode {
            SelectionMode::Aiming { action, .. } if actions.contains(&action.with_option(0)) => {
                Some(action.with_option(0))
            }
            _ => actions
                .into_iter()
                .filter(|action| action.is_implicit(battle, unit, target))
                .min_by_key(|action| action.get_priority(battle, unit)),
        };
        if let Some(action) = action {
            self.aim_action(unit, action, target);
        } else if battle.can_attack(unit, target) {
            self.show_attack_error(unit, target);
        }
        action.is_some()
    }

    /// Shows why `unit` can't attack the enemy `target`.
    pub fn show_attack_error(&mut self, unit: UnitId, target: UnitId) {
        let error =
            match self.battle().check_command(Command::Attack { unit, target, selection: None }) {
                Err(error @ (CommandError::NoLineOfSight | CommandError::Untargetable)) => error,
                _ => CommandError::OutOfRange,
            };
        self.show_error(error);
    }

    /// Replaces the aimed action. A unit that has not moved gets a new destination if it needs one.
    pub fn switch_action(&mut self, aimed: PlannedAction, action: TargetedAction) {
        let Some(plan) = aimed.with_action(self.battle(), action) else { return };
        if self.selection.pending_press.is_none() && plan.destination == aimed.destination {
            self.aim_action(plan.unit, action, plan.target);
        } else {
            self.aim_plan(plan);
        }
    }

    /// An action with one possible target is executed at once, except a hostile one, whose forecast
    /// the player has yet to see.
    pub fn choose_action(&mut self, unit: UnitId, action: TargetedAction) {
        match action.list_targets(self.battle(), unit)[..] {
            [target] if !action.is_hostile(self.battle(), unit) => {
                self.submit_command(action.to_command(unit, target));
            }
            [target, ..] => self.aim_action(unit, action, target),
            [] => {}
        }
    }

    /// Starts the move of `plan`. [`execute_confirmed_action`] queues its action afterwards.
    pub fn confirm_action(&mut self, plan: PlannedAction) {
        self.move_unit(plan.unit, plan.destination);
        self.selection.confirmed_action = Some(plan);
    }
}

/// Queues the confirmed action once its unit has arrived. If a script or a hidden enemy has stopped
/// the unit or changed the target, the unit's menu opens instead.
pub fn execute_confirmed_action(
    mut playback: ResMut<BattlePlayback>,
    mut selection: ResMut<Selection>,
) {
    let Some(plan) = selection.confirmed_action else { return };
    if !playback.is_awaiting_command() {
        return;
    }
    selection.confirmed_action = None;

    let PlannedAction { unit, destination, action, target } = plan;
    let battle = playback.battle();
    if battle.get_unit(unit).pos == destination && action.is_valid(battle, unit, target) {
        playback.queue_command(action.to_command(unit, target));
        selection.mode = SelectionMode::Idle;
    } else {
        playback.duel_prompt.is_requested = false;
    }
}
