//! One unit's move and action, and the commands that perform them.

use super::weapons::find_weapon_slot;
use crate::rules::{Battle, Command, Pos, SideId, UnitId};

/// A candidate turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct UnitTurn {
    pub unit: UnitId,
    pub destination: Pos,
    pub action: Command,
    /// The tile on which the turn ends. It differs from `destination` after a warp.
    pub end_pos: Pos,
    /// The heuristic score.
    pub score: i64,
    /// The part of `score` that a one-turn rollout would not show.
    pub long_term_score: i64,
}

impl UnitTurn {
    /// Returns the move command, unless the unit stays on its tile, followed by the action.
    pub fn to_commands(self, battle: &Battle) -> Vec<Command> {
        let Self { unit, destination, .. } = self;
        let action = replace_blocked_action(battle, self.action);
        let mut commands = if destination == battle.get_unit(unit).pos {
            vec![action]
        } else {
            vec![Command::Move { unit, to: destination }, action]
        };
        if let Command::Trade { take: item @ Some(weapon), .. } = action
            && let Some(slot) = find_weapon_slot(battle, unit, weapon)
        {
            commands.push(Command::Equip { unit, slot, item });
        }
        commands
    }

    pub fn has_same_commands(&self, other: &Self) -> bool {
        self.destination == other.destination && self.action == other.action
    }

    pub fn is_move_only(&self) -> bool {
        matches!(self.action, Command::Wait { .. })
    }
}

/// Returns `Wait` if `action` is aimed at the tile of a concealed unit, and otherwise `action`.
fn replace_blocked_action(battle: &Battle, action: Command) -> Command {
    let Command::UseOnTile { unit, pos, .. } = action else { return action };
    let is_concealed = |occupant| battle.is_concealed_from(occupant, SideId::PARTY);
    if battle.get_unit_at(pos).is_some_and(is_concealed) { Command::Wait { unit } } else { action }
}
