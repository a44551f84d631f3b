//! The `Join` instruction, which moves a unit to another side.

use crate::rules::character::{CharacterProgress, Role};
use crate::rules::reward::Refill;
use crate::rules::spawn_timing::SpawnTiming;
use crate::rules::version::RuleChange;
use crate::rules::{
    Battle, ControllerId, Event, EventSink, Presence, SideId, SkillSelection, TurnState, UnitId,
};

impl Battle {
    /// Moves the unit `id` to `side`. It leaves its group, unless `is_whole_group` says that all
    /// members change side together.
    pub(super) fn change_side(
        &mut self,
        id: UnitId,
        side: SideId,
        is_whole_group: bool,
        spawn_timing: SpawnTiming,
        emit: &mut impl EventSink,
    ) {
        let old_side = self.get_unit(id).side;
        // An AI-controlled party unit that joins the party becomes player-controlled.
        if old_side == side && (side != SideId::PARTY || self.is_player_controlled(id)) {
            return;
        }
        if old_side != side {
            self.separate_from_carrier_or_passenger(id, emit);
        }
        let resets_allegiance =
            old_side != side && self.has_rule(RuleChange::SideChangeResetsAllegiance);
        let is_on_map = self.rosters[old_side].contains(&id);
        self.remove_from_roster(id);

        let unit = &mut self.units[id];
        unit.side = side;
        unit.turn_state = TurnState::Ready;
        if side == SideId::PARTY {
            unit.controller = ControllerId::PLAYER;
        } else if unit.controller == ControllerId::PLAYER {
            unit.controller = ControllerId::NO_RULES;
        }
        // A hidden unit stays in its group, because only `Show(group)` can put it on the map.
        if resets_allegiance && !is_whole_group && unit.presence != Presence::Hidden {
            unit.has_left_group = true;
        }
        if side == SideId::PARTY {
            self.convert_to_party_member(id, resets_allegiance);
        }

        if is_on_map {
            self.add_to_roster(id, spawn_timing);
        }
        emit(Event::SideChanged { unit: id, side });
    }

    /// Gives the character of the unit `id` the party role. With `disables_battle_ai`, the player
    /// also takes over its duel actions.
    fn convert_to_party_member(&mut self, id: UnitId, disables_battle_ai: bool) {
        let unit = &mut self.units[id];
        let mut progress =
            CharacterProgress { role: Role::Party, ..unit.character.progress.clone() };
        if disables_battle_ai && unit.character.has_battle_ai() {
            progress.ignores_battle_ai = true;
            unit.ai_cycle = Default::default();
            unit.default_attack = Some(SkillSelection::Normal);
        }
        self.set_character_progress(id, progress, Refill::Yes);
    }
}
