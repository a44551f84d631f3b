//! Decides when a duel waits for the player to select an action.

use crate::replay::History;
use crate::rules::data::CombatMode;
use crate::rules::{Battle, Command, UnitId};
use crate::storage::settings::DuelPromptMode;

/// The player's preference for prompts, in general and for the current duel.
pub struct DuelPrompt {
    pub(super) mode: DuelPromptMode,
    /// The player has asked to select every action of the current or the imminent duel.
    pub is_requested: bool,
}

impl DuelPrompt {
    /// A `battle` that was saved at a choice in the player's own duel resumes with that choice.
    pub(super) fn new(battle: &Battle) -> Self {
        let is_requested = battle.get_choosing_unit().is_some_and(|unit| is_attacker(battle, unit));
        Self { mode: DuelPromptMode::default(), is_requested }
    }

    /// Returns whether setting `is_requested` could add prompts for `unit`.
    pub fn can_request(&self, battle: &Battle, unit: UnitId) -> bool {
        let character = battle.get_character(unit);
        self.mode != DuelPromptMode::Never
            && !self.is_requested
            && battle.data().rules.combat == CombatMode::Manual
            && battle.is_player_controlled(unit)
            && !character.has_battle_ai()
            && !character.commands.is_empty()
    }

    /// Returns whether the player is to select the next action of the current duel.
    pub(super) fn is_due(&self, battle: &Battle, history: &History) -> bool {
        let Some(unit) = battle.get_choosing_unit() else { return false };
        // The attacker's first action was selected while aiming.
        let is_selected = is_attacker(battle, unit)
            && matches!(history.commands().last(), Some(Command::Attack { .. }));
        let is_enabled = match self.mode {
            DuelPromptMode::Never => false,
            _ if self.is_requested => true,
            DuelPromptMode::OnRequest => false,
            DuelPromptMode::OwnDuels => is_attacker(battle, unit) && !is_selected,
            DuelPromptMode::Always => !is_selected,
        };
        is_enabled && has_alternative_action(battle)
    }
}

fn is_attacker(battle: &Battle, unit: UnitId) -> bool {
    battle.get_duel_units().is_some_and(|(attacker, _)| attacker == unit)
}

/// Returns whether the duel menu has an enabled option other than the default action.
fn has_alternative_action(battle: &Battle) -> bool {
    let default_action = battle.get_default_duel_action();
    let mut actions =
        battle.list_duel_options().into_iter().filter_map(|option| option.action.ok());
    actions.any(|action| Some(action) != default_action)
}
