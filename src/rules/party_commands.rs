//! The commands that take units off the map: switching with a reserve, leaving, and retreating.

use super::data::{MenuAction, MenuCommand};
use super::movement::MovementProfile;
use super::movement_ai::Action;
use super::spawn_timing::SpawnTiming;
use super::{
    Battle, CommandError, Event, EventSink, Level, Outcome, PaletteEntry, Presence, RandomSource,
    SideId, Tags, UnitId,
};

impl Level {
    /// Whether the menu of an entry or a movement rule can switch a unit with a reserve.
    pub fn allows_switching(&self) -> bool {
        let has_command = |entry: &PaletteEntry| {
            let mut commands = entry.character.commands.iter();
            commands.any(|&id| self.data.commands[id].action == MenuAction::Switch)
        };
        let mut rules = self.controllers.rows().iter().flat_map(|rules| rules.movement_rules());
        self.entries.rows().iter().any(has_command)
            || rules.any(|rule| rule.action == Action::Switch)
    }
}

impl Battle {
    /// The commands in the menu of `unit`.
    pub fn iter_menu_commands(&self, unit: UnitId) -> impl Iterator<Item = &MenuCommand> {
        self.get_character(unit).commands.iter().map(|&id| &self.data().commands[id])
    }

    /// The first command of `unit` whose action satisfies `predicate`, and that no status effect
    /// disables. The command moves the unit, so disabling `move` disables it too.
    pub(super) fn find_movement_command(
        &self,
        unit: UnitId,
        predicate: fn(MenuAction) -> bool,
    ) -> Result<&MenuCommand, CommandError> {
        let combatant = self.get_combatant(unit);
        let mut commands =
            self.iter_menu_commands(unit).filter(|command| predicate(command.action)).peekable();
        commands.peek().ok_or(CommandError::InvalidSkill)?;
        commands
            .find(|command| !combatant.has_disabled_tag(command.tags | Tags::MOVE))
            .ok_or(CommandError::Disabled)
    }

    /// Checks that `unit` may go into reserve, whichever unit replaces it.
    pub fn check_switch_out(&self, unit: UnitId) -> Result<(), CommandError> {
        let entry = self.get_entry(unit);
        let is_player_controlled = self.is_player_controlled(unit);
        if is_player_controlled {
            self.find_movement_command(unit, |action| action == MenuAction::Switch)?;
        } else if self.get_combatant(unit).has_disabled_tag(Tags::ACT | Tags::MOVE | Tags::SWAP) {
            return Err(CommandError::Disabled);
        }
        let is_summoned = self.get_unit(unit).index >= entry.count;
        let is_required = entry.must_deploy || (is_player_controlled && self.is_leader(unit));
        if is_summoned || is_required || self.get_passenger(unit).is_some() {
            return Err(CommandError::MustStay);
        }
        Ok(())
    }

    /// The reserves that could replace `unit`, sorted by id. The player's units are replaced by the
    /// player's, and the others by those of their own group.
    pub fn iter_substitutes(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        let is_player_controlled = self.is_player_controlled(unit);
        self.iter_reserves(self.get_unit(unit).side).filter(move |&reserve| {
            self.is_player_controlled(reserve) == is_player_controlled
                && (is_player_controlled || self.get_group(reserve) == self.get_group(unit))
        })
    }

    pub(super) fn check_switch(&self, unit: UnitId, reserve: UnitId) -> Result<(), CommandError> {
        self.check_switch_out(unit)?;
        self.iter_substitutes(unit).any(|id| id == reserve).ok_or(CommandError::NotInReserve)?;
        self.can_take_tile(reserve, unit).ok_or(CommandError::CannotStand)
    }

    /// The reserve that the movement AI or a bot switches `unit` with: the first of those with the
    /// most HP, if it has at least as much as `unit`. `None` if there is none, or `unit` can't switch.
    pub fn select_substitute(&self, unit: UnitId) -> Option<UnitId> {
        self.check_switch_out(unit).ok()?;
        self.iter_substitutes(unit)
            .filter(|&reserve| self.can_take_tile(reserve, unit))
            .min_by_key(|&reserve| -self.get_unit(reserve).hp)
            .filter(|&reserve| self.get_unit(reserve).hp >= self.get_unit(unit).hp)
    }

    /// Whether the terrain under `occupant` is passable for `mover`.
    pub(super) fn can_take_tile(&self, mover: UnitId, occupant: UnitId) -> bool {
        MovementProfile::for_unit_without_statuses(self, mover)
            .get_entry_cost(self.get_terrain(self.get_unit(occupant).pos))
            .is_some()
    }

    pub(super) fn execute_switch(
        &mut self,
        unit: UnitId,
        reserve: UnitId,
        emit: &mut impl EventSink,
    ) {
        self.begin_action(unit);
        self.replace_with_reserve(unit, reserve, SpawnTiming::WaitsForNextPhase, emit);
        self.update_visibility(reserve);
        self.finish_turn(unit, emit);
    }

    pub(super) fn execute_leave(&mut self, unit: UnitId, emit: &mut impl EventSink) {
        self.begin_action(unit);
        self.withdraw_unit(unit, Presence::Withdrawn, emit);
        self.finish_turn(unit, emit);
    }

    /// The percent chance that a retreat which `unit` calls succeeds, or why it can't call one.
    pub fn get_retreat_chance(&self, unit: UnitId) -> Result<i32, CommandError> {
        let is_retreat = |action| matches!(action, MenuAction::Retreat(_));
        match self.find_movement_command(unit, is_retreat)?.action {
            MenuAction::Retreat(chance) => Ok(chance),
            _ => Err(CommandError::InvalidSkill),
        }
    }

    /// A failed retreat ends the turn of `unit`. A successful one ends the battle, and no objective
    /// is checked, since an empty map could satisfy one.
    pub(super) fn execute_retreat(
        &mut self,
        unit: UnitId,
        rng: &mut impl RandomSource,
        emit: &mut impl EventSink,
    ) {
        let is_success = rng.roll_percent(self.get_retreat_chance(unit).unwrap_or(0));
        self.begin_action(unit);
        emit(Event::RetreatAttempted { unit, is_success });
        if !is_success {
            self.finish_turn(unit, emit);
            return;
        }
        // A carrier that withdraws puts its passenger on the roster.
        while let Some(&member) = self.get_roster(SideId::PARTY).first() {
            self.withdraw_unit(member, Presence::Escaped, emit);
        }
        self.end_battle(Outcome::Retreat, None, emit);
    }
}
