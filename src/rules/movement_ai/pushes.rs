//! Values the knockback of a rule's action, which depends on the side that the unit acts from.

use super::candidates::Candidate;
use super::{Action, Actor, MovementRule};
use crate::rules::{EstimateKind, Pos, SkillSelection, UnitId};

impl Actor<'_> {
    /// The expected damage of the knockback of `rule` on `enemy` from `pos`, times
    /// [`ESTIMATE_SCALE`](crate::rules::ESTIMATE_SCALE).
    #[inline]
    pub(super) fn estimate_knockback_damage(
        &self,
        rule: &MovementRule,
        pos: Pos,
        enemy: UnitId,
    ) -> i64 {
        if !self.may_deal_knockback_damage() {
            return 0;
        }
        let (actor, enemy) =
            (self.battle.get_combatant_at(self.id, pos), self.battle.get_combatant(enemy));
        if let Action::Use(skill) = rule.action {
            return actor.estimate_knockback_damage(SkillSelection::Skill(skill), &enemy);
        }
        let kind = rule.target.get_estimate_kind().unwrap_or(EstimateKind::Both);
        actor.estimate_duel_knockback_damage(&enemy, kind)
    }

    /// Whether `rule` attacks `candidate`, and deals knockback damage from an allowed goal tile.
    pub(super) fn can_damage_by_knockback(
        &self,
        rule: &MovementRule,
        candidate: &Candidate,
    ) -> bool {
        let Some(enemy) = candidate.get_unit() else { return false };
        rule.action == Action::Attack && self.may_deal_knockback_damage() && {
            let tiles =
                self.get_movement_range(rule.range).list_goal_tiles(self.battle, candidate.goal);
            tiles.iter().any(|tile| self.estimate_knockback_damage(rule, tile.pos, enemy) > 0)
        }
    }

    #[inline]
    fn may_deal_knockback_damage(&self) -> bool {
        *self
            .has_harmful_knockback
            .get_or_init(|| self.battle.get_combatant(self.id).may_deal_knockback_damage())
    }
}
