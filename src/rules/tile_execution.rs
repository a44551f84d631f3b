//! Executes the actions that are aimed at a tile.

use std::sync::Arc;

use super::script::ScriptTrigger;
use super::spawn_timing::SpawnTiming;
use super::{
    Battle, DuelAction, Event, EventSink, Pos, SkillId, SkillSelection, TileAction, TileEffect,
    UnitId,
};

impl Battle {
    /// Applies `action` of `unit` to `pos`, which must be a valid target.
    pub(super) fn apply_tile_action(
        &mut self,
        unit: UnitId,
        action: TileAction,
        pos: Pos,
        emit: &mut impl EventSink,
    ) {
        match action {
            TileAction::Skill(skill) | TileAction::Send { skill, .. } => {
                self.apply_tile_skill(
                    unit,
                    skill,
                    action.get_sent_ally().unwrap_or(unit),
                    pos,
                    emit,
                );
            }
            TileAction::Drop => self.unload_passenger(unit, Some(pos), emit),
            TileAction::Script(script) => {
                emit(Event::Interacted { unit, script, target: unit });
                self.raise_trigger(ScriptTrigger::TileCommand { script, unit, pos });
            }
        }
    }

    /// `target` is the ally that the skill sends, or else `user`.
    fn apply_tile_skill(
        &mut self,
        user: UnitId,
        skill_id: SkillId,
        target: UnitId,
        pos: Pos,
        emit: &mut impl EventSink,
    ) {
        let level = Arc::clone(&self.level);
        let skill = &level.data.skills[skill_id];
        let Some(effect) = &skill.tile_effect else { return };
        let action = DuelAction::UseSkill { selection: SkillSelection::Skill(skill_id), target };
        emit(Event::ActionStarted(self.create_action_report(user, action, target)));
        self.pay_skill_costs(user, skill_id, emit);
        match effect {
            TileEffect::Warp | TileEffect::Send => self.warp_unit(target, &[pos], emit),
            TileEffect::Terrain(terrain) => {
                let tiles = self.list_affected_tiles(user, TileAction::Skill(skill_id), pos);
                self.replace_terrain(&tiles, *terrain, Some(user), emit);
            }
            TileEffect::Summon(summon) => {
                let Some(entry) = summon.entry else { return };
                let side = self.get_skill_summon_side(user, summon);
                let index = self.units.rows().iter().filter(|unit| unit.entry == entry).count();
                let timing = SpawnTiming::WaitsForNextPhase;
                let unit = self.create_summoned_unit(entry, index as u32, pos, side);
                self.spawn_summoned_unit(unit, summon.lifetime, timing, emit);
            }
        }
        // A free skill could be repeated for unlimited experience.
        if skill.item.is_none() && (skill.sp_cost > 0 || skill.max_uses.is_some()) {
            self.reward_action(user, user, true, emit);
        }
    }
}
