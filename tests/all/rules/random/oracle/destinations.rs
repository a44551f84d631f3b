//! The oracle's selection of the tile where a move ends, before any fallback.

use std::cell::LazyCell;

use sortie::rules::movement::ReachableTile;
use sortie::rules::movement_ai::{
    Action, Assist, MovementRule, SelectedTarget, Target, TargetRange,
};
use sortie::rules::{ESTIMATE_SCALE, EstimateKind, Pos, SkillSelection, UnitId};

use super::{Oracle, find_min_cost};

impl Oracle<'_> {
    /// The best tile for applying `rule` to `target`, or `None` if the action fails.
    pub fn select_destination(&self, rule: &MovementRule, target: SelectedTarget) -> Option<Pos> {
        let remaining_costs = LazyCell::new(|| self.compute_remaining_costs(rule, target));
        // The action's two criteria, in order. The lowest wins.
        let compute_key = |pos: Pos| {
            let terrain_damage = i64::from(self.get_terrain_damage(pos));
            match rule.action {
                Action::Approach | Action::Advance => {
                    (i64::from(find_min_cost(&remaining_costs, [pos])), terrain_damage)
                }
                Action::Retreat => (-i64::from(self.find_enemy_distance(pos)), terrain_damage),
                Action::Attack => self.compute_attack_key(rule, target, pos),
                Action::Use(_) if let SelectedTarget::Unit(unit) = target => {
                    (-self.estimate_knockback_damage(rule, pos, unit), terrain_damage)
                }
                Action::Heal(_)
                | Action::Use(_)
                | Action::Assist(_)
                | Action::Command
                | Action::Switch => (0, terrain_damage),
            }
        };
        let mut tiles = if rule.action.is_move_only() {
            self.list_allowed_tiles(rule)
        } else {
            self.list_action_tiles(rule, target)
        };
        if rule.action == Action::Assist(Assist::Drop) {
            tiles.retain(|tile| {
                tile.pos.neighbours().into_iter().any(|pos| self.accepts_passenger(pos))
            });
        }
        let best_tile = tiles
            .into_iter()
            .min_by_key(|tile| (compute_key(tile.pos), tile.cost, tile.pos.y, tile.pos.x))?;
        let must_improve = match rule.action {
            Action::Advance | Action::Retreat => true,
            Action::Approach
            | Action::Attack
            | Action::Heal(_)
            | Action::Use(_)
            | Action::Assist(_)
            | Action::Command
            | Action::Switch => false,
        };
        let is_improvement = || compute_key(best_tile.pos).0 < compute_key(self.start).0;
        (!must_improve || is_improvement()).then_some(best_tile.pos)
    }

    /// The goal tiles of `target` where `rule` allows the move to end.
    pub fn list_allowed_goal_tiles(
        &self,
        rule: &MovementRule,
        target: SelectedTarget,
    ) -> Vec<ReachableTile> {
        let goal_tiles = self.list_goal_tiles(rule, target);
        let mut tiles = self.list_allowed_tiles(rule);
        tiles.retain(|tile| goal_tiles.contains(&tile.pos));
        tiles
    }

    /// The allowed goal tiles of `target`, without the threatened ones for a `Reach` attack.
    pub fn list_action_tiles(
        &self,
        rule: &MovementRule,
        target: SelectedTarget,
    ) -> Vec<ReachableTile> {
        let mut tiles = self.list_allowed_goal_tiles(rule, target);
        if rule.range == TargetRange::Reach && rule.action == Action::Attack {
            tiles.retain(|tile| self.compute_exposure(rule, tile.pos) == 0);
        }
        tiles
    }

    /// The expected damage of an attack on `enemy` from `pos`, times [`ESTIMATE_SCALE`].
    pub fn estimate_damage_from(&self, pos: Pos, enemy: UnitId, kind: EstimateKind) -> i64 {
        let actor = self.battle.get_combatant_at(self.actor, pos);
        let distance = pos.distance(self.battle.get_unit(enemy).pos);
        actor.estimate_duel_damage(&self.battle.get_combatant(enemy), kind, Some(distance))
    }

    /// The expected damage of the knockback of `rule` on `enemy` from `pos`.
    pub fn estimate_knockback_damage(&self, rule: &MovementRule, pos: Pos, enemy: UnitId) -> i64 {
        let actor = self.battle.get_combatant_at(self.actor, pos);
        let enemy = self.battle.get_combatant(enemy);
        match (rule.action, rule.target) {
            (Action::Use(skill), _) => {
                actor.estimate_knockback_damage(SkillSelection::Skill(skill), &enemy)
            }
            (_, Target::MostEffective(kind)) => actor.estimate_duel_knockback_damage(&enemy, kind),
            _ => actor.estimate_duel_knockback_damage(&enemy, EstimateKind::Both),
        }
    }

    /// The negated damage dealt, and the damage taken, for an attack on `target` from `pos`.
    fn compute_attack_key(
        &self,
        rule: &MovementRule,
        target: SelectedTarget,
        pos: Pos,
    ) -> (i64, i64) {
        let SelectedTarget::Unit(enemy) = target else { panic!("cannot attack {target:?}") };
        let kind =
            if let Target::MostEffective(kind) = rule.target { kind } else { EstimateKind::Both };
        let actor = self.battle.get_combatant_at(self.actor, pos);
        let distance = Some(pos.distance(self.get_pos(target)));
        let enemy_damage = self.battle.get_combatant(enemy).estimate_duel_damage(
            &actor,
            EstimateKind::Both,
            distance,
        );
        let terrain_damage = i64::from(self.get_terrain_damage(pos)) * ESTIMATE_SCALE;
        let damage = self.estimate_damage_from(pos, enemy, kind)
            + self.estimate_knockback_damage(rule, pos, enemy);
        (-damage, terrain_damage + enemy_damage)
    }

    /// The distance from `pos` to the nearest enemy.
    fn find_enemy_distance(&self, pos: Pos) -> u32 {
        self.iter_enemies()
            .filter(|&enemy| self.can_see(enemy))
            .map(|enemy| self.battle.get_unit(enemy).pos.distance(pos))
            .min()
            .unwrap()
    }
}
