//! Picks up an ally as a passenger, and puts it back on the map.

use super::data::MenuAction;
use super::movement::MovementProfile;
use super::script::ScriptTrigger;
use super::spawn_timing::SpawnTiming;
use super::stage::BattleStage;
use super::{Battle, CommandError, Event, EventSink, Pos, Presence, TurnState, UnitId};

impl Battle {
    /// The unit that `carrier` carries.
    pub fn get_passenger(&self, carrier: UnitId) -> Option<UnitId> {
        self.get_unit(carrier).passenger.filter(|&id| {
            self.get_unit(id).presence == Presence::Carried && !self.get_unit(id).is_dead()
        })
    }

    /// Whether `carrier` could drop its passenger on `pos`, if it were next to that tile. Its own
    /// tile counts as free, since it may move first.
    pub fn can_drop_on(&self, carrier: UnitId, pos: Pos) -> bool {
        let Some(passenger) = self.get_passenger(carrier) else { return false };
        let profile = MovementProfile::for_unit_without_statuses(self, passenger);
        self.occupants.get(pos).is_some_and(|occupant| occupant.is_none_or(|id| id == carrier))
            && profile.get_entry_cost(self.get_terrain(pos)).is_some()
    }

    pub(super) fn check_rescue(&self, unit: UnitId, target: UnitId) -> Result<(), CommandError> {
        self.check_menu_action(unit, MenuAction::Rescue)?;
        self.check_adjacent_ally(unit, target)?;
        let has_passenger = self.get_passenger(unit).or(self.get_passenger(target)).is_some();
        (!has_passenger).ok_or(CommandError::AlreadyCarrying)
    }

    pub(super) fn execute_rescue(
        &mut self,
        unit: UnitId,
        passenger: UnitId,
        emit: &mut impl EventSink,
    ) {
        self.begin_action(unit);
        self.units[unit].passenger = Some(passenger);
        self.units[passenger].presence = Presence::Carried;
        self.remove_if_inactive(passenger);
        emit(Event::Rescued { unit, passenger });
        if let Some(status) = self.data().rules.carrier_status {
            self.add_status(unit, status, false, emit);
        }
        self.finish_turn(unit, emit);
    }

    /// Unloads the passenger of `carrier` if `carrier` is no longer on the map. The passenger leaves
    /// with a carrier that escapes or that a script withdraws, and otherwise takes its tile.
    #[inline]
    pub(super) fn release_passenger_if_inactive(
        &mut self,
        carrier: UnitId,
        emit: &mut impl EventSink,
    ) {
        let unit = self.get_unit(carrier);
        if unit.passenger.is_none() || unit.is_active() {
            return;
        }
        let has_left = matches!(unit.presence, Presence::Withdrawn | Presence::Escaped);
        if has_left && unit.lifetime != Some(0) {
            self.unload_passenger(carrier, None, emit);
        } else {
            self.drop_passenger_nearby(carrier, emit);
        }
    }

    /// Unloads `id` if it is a passenger, or else its own passenger, if any.
    pub(super) fn separate_from_carrier_or_passenger(
        &mut self,
        id: UnitId,
        emit: &mut impl EventSink,
    ) {
        let is_carried = self.get_unit(id).presence == Presence::Carried;
        let carrier = is_carried.then(|| self.units.find(|unit| unit.passenger == Some(id)));
        self.drop_passenger_nearby(carrier.flatten().unwrap_or(id), emit);
    }

    fn drop_passenger_nearby(&mut self, carrier: UnitId, emit: &mut impl EventSink) {
        let Some(passenger) = self.get_passenger(carrier) else { return };
        let pos = self.find_free_tile_for_unit(self.get_unit(carrier).pos, passenger);
        self.unload_passenger(carrier, pos, emit);
    }

    /// Puts the passenger of `carrier` on the free tile `pos`, or withdraws it if `pos` is `None`.
    pub(super) fn unload_passenger(
        &mut self,
        carrier: UnitId,
        pos: Option<Pos>,
        emit: &mut impl EventSink,
    ) {
        let Some(passenger) = self.get_passenger(carrier) else { return };
        self.units[carrier].passenger = None;
        let from = self.get_unit(passenger).pos;
        if let Some(pos) = pos {
            // Unlike a spawn, a drop reveals no unit, so it can be undone for free.
            let reveal_count = self.reveal_count;
            self.place_unit(passenger, pos, SpawnTiming::WaitsForNextPhase, &mut |_| {});
            // The end of a phase may already have reset the turn states for the next one.
            if matches!(self.stage, BattleStage::PhaseEnding | BattleStage::PhasePending) {
                self.units[passenger].turn_state = TurnState::Ready;
            }
            self.reveal_count = reveal_count;
            self.update_visibility(passenger);
            emit(Event::Dropped { unit: carrier, passenger, pos });
            self.raise_trigger(ScriptTrigger::create_warp(passenger, from, pos));
        } else {
            let unit = self.get_unit(carrier);
            let (pos, has_escaped) = (unit.pos, unit.presence == Presence::Escaped);
            let unit = &mut self.units[passenger];
            unit.pos = pos;
            unit.presence = if has_escaped { Presence::Escaped } else { Presence::Withdrawn };
            emit(Event::Withdrawn { unit: passenger });
        }
        if let Some(status) = self.data().rules.carrier_status {
            self.remove_status(carrier, status, emit);
        }
    }
}
