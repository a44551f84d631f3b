//! Returns dead units to the map.

use super::character::{Ability, CharacterChange, CharacterProgress};
use super::reward::Refill;
use super::script::Instruction;
use super::spawn_timing::SpawnTiming;
use super::status_effect::ActiveStatus;
use super::{Battle, Event, EventSink, ItemId, Presence, SideId, SkillId, Unit, UnitId};

impl Battle {
    /// Whether the unit `id` has died on the map and has freed its tile. A temporary summon is
    /// never revivable.
    pub(super) fn is_revivable(&self, id: UnitId) -> bool {
        let unit = self.get_unit(id);
        unit.is_dead()
            && unit.presence == Presence::OnMap
            && unit.lifetime.is_none()
            && !self.is_on_roster(id)
    }

    /// Places the unit `id` on the free tile nearest to where it died, with `hp` clamped to the
    /// range from 1 to its maximum. Does nothing if it is not revivable, or there is no such tile.
    pub(super) fn revive_unit(
        &mut self,
        id: UnitId,
        hp: i32,
        timing: SpawnTiming,
        emit: &mut impl EventSink,
    ) {
        if !self.is_revivable(id) {
            return;
        }
        let Some(pos) = self.find_spawn_tile(id, self.get_unit(id).pos) else { return };
        self.reset_dead_unit(id, hp);
        self.place_unit(id, pos, timing, &mut |_| {});
        self.update_visibility(id);
        if self.is_leader_dead && self.is_leader(id) {
            let is_dead_in_party = |unit: &Unit| unit.side == SideId::PARTY && unit.is_dead();
            let is_any_leader_dead =
                self.iter_leaders().any(|leader| is_dead_in_party(self.get_unit(leader)));
            self.is_leader_dead = is_any_leader_dead;
        }
        emit(Event::Revived { unit: id, pos, hp: self.get_unit(id).hp });
    }

    /// Gives the dead unit `id` its `hp`, and removes what doesn't outlast a death.
    fn reset_dead_unit(&mut self, id: UnitId, hp: i32) {
        // The killer has a copy of the inventory, unless the unit is in the party.
        if self.get_unit(id).side != SideId::PARTY {
            let progress = self.get_character(id).progress.clone();
            let progress = CharacterProgress { inventory: Vec::new(), ..progress };
            self.set_character_progress(id, progress, Refill::No);
        }
        let data = &self.level.data;
        let unit = &mut self.units[id];
        unit.hp = hp.clamp(1, unit.max_hp());
        // The pools of a dead unit are not clamped when its maximums change.
        for stat in data.iter_stat_ids().filter(|stat| stat.is_pool()) {
            unit.add_to_pool(stat, 0);
        }
        let traits = unit.character.traits.iter();
        let traits = traits.filter(|&&status| !data.status_effects[status].is_conditional());
        unit.statuses =
            traits.map(|&status| ActiveStatus::new(status, &data.status_effects[status])).collect();
        unit.statuses.sort_by_key(|active| active.status);
        unit.guard = 0;
        unit.charge = 0;
        unit.killer = None;
        unit.detour_goal = None;
        unit.was_revived = true;
    }

    /// Whether any unit has a skill that revives, or could get one from a level-up, an item, a
    /// drop or a script.
    pub(super) fn has_revival_source(&self) -> bool {
        let data = self.data();
        let is_reviving_skill = |skill: SkillId| data.skills[skill].revives;
        let is_reviving_item =
            |item: ItemId| data.items[item].effect.is_some_and(is_reviving_skill);
        let is_reviving_ability =
            |ability| matches!(ability, Ability::Skill(skill) if is_reviving_skill(skill));
        let is_source = |unit: &Unit| {
            let progress = &unit.character.progress;
            let mut unlocks =
                progress.iter_profiles(data).flat_map(|(profile, _)| &profile.unlocks);
            let drops = data.characters[progress.definition].reward.drops.iter();
            let mut items = progress.inventory.iter().chain(drops.map(|(item, _)| item));
            unit.character.iter_learned_skills().any(is_reviving_skill)
                || unlocks.any(|unlock| is_reviving_ability(unlock.ability))
                || items.any(|&item| is_reviving_item(item))
        };
        let grants_source = |instruction: &Instruction| match *instruction {
            Instruction::Give(_, item) => is_reviving_item(item),
            Instruction::Change(_, CharacterChange::Learn(ability)) => is_reviving_ability(ability),
            _ => false,
        };
        self.units.rows().iter().filter(|unit| !unit.is_dead()).any(is_source)
            || self.level.scripts.rows().iter().flat_map(|script| &script.then).any(grants_source)
    }
}
