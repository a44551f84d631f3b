//! The oracle's bodies and reserves.

use sortie::rules::movement::MovementProfile;
use sortie::rules::movement_ai::Action;
use sortie::rules::{Presence, Tags, UnitId};

use super::Oracle;

impl Oracle<'_> {
    /// Whether the unit `id` is a body, if `action` revives, and otherwise whether it is active.
    pub fn is_present(&self, action: Action, id: UnitId) -> bool {
        let battle = self.battle;
        let unit = battle.get_unit(id);
        if !action.get_skill().is_some_and(|skill| battle.data().skills[skill].revives) {
            return unit.is_active();
        }
        unit.is_dead()
            && unit.presence == Presence::OnMap
            && unit.lifetime.is_none()
            && battle.get_definition(id).leaves_body
    }

    /// Whether the actor can go into reserve, and a reserve can replace it.
    pub fn has_substitute(&self) -> bool {
        let battle = self.battle;
        let actor = battle.get_combatant(self.actor);
        let entry = battle.get_entry(self.actor);
        let can_leave = !entry.must_deploy
            && actor.unit.index < entry.count
            && battle.get_passenger(self.actor).is_none()
            && !actor.has_disabled_tag(Tags::ACT | Tags::MOVE | Tags::SWAP);
        can_leave
            && battle.units().iter().any(|(id, unit)| {
                let profile = MovementProfile::for_character(&unit.character);
                unit.presence == Presence::Reserve
                    && unit.hp >= actor.unit.hp
                    && unit.side == actor.unit.side
                    && !battle.is_player_controlled(id)
                    && battle.get_group(id) == battle.get_group(self.actor)
                    && profile.get_entry_cost(actor.terrain).is_some()
            })
    }
}
