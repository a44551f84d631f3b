//! The oracle's rules that aim a skill or a named command at a tile, or fire a siege weapon.

use sortie::rules::condition::ConditionContext;
use sortie::rules::movement_ai::{Action, MovementRule, SelectedTarget, Target, TargetRange};
use sortie::rules::{ESTIMATE_SCALE, Pos, SkillSelection, TileAction, TileEffect, UnitId};

use super::{Oracle, RuleOutcome};

impl Oracle<'_> {
    /// The outcome for each target that `rule` may select, which is `None` if the rule then fails.
    /// Returns `None` for any other kind of rule.
    pub fn list_positional_outcomes(
        &self,
        rule: &MovementRule,
    ) -> Option<Vec<Option<RuleOutcome>>> {
        let data = self.battle.data();
        if rule.action.is_aimed_at_tile(data) {
            return Some(self.list_tile_outcomes(rule));
        }
        let weapon = rule.action.get_siege_weapon(data)?;
        let find_outcome = |target| {
            let SelectedTarget::Unit(unit) = target else { return None };
            let mut tiles = self.list_allowed_tiles(rule);
            tiles.retain(|tile| {
                self.battle.check_siege_attack(self.actor, tile.pos, weapon, unit).is_ok()
            });
            let destination = tiles.iter().min_by_key(|tile| (tile.cost, tile.pos))?.pos;
            Some(RuleOutcome { target, destination, is_blocked: false })
        };
        let targets = self.select_by_distance(rule, |target| find_outcome(target).is_some());
        Some(targets.into_iter().map(find_outcome).collect())
    }

    /// Each action of `rule`, with the unit that it teleports.
    fn list_tile_actions(&self, rule: &MovementRule) -> Vec<(TileAction, Option<UnitId>)> {
        let battle = self.battle;
        let Some(skill) = rule.action.get_skill() else {
            let actions = battle.list_named_tile_commands(&rule.command).into_iter();
            return actions.map(|action| (action, None)).collect();
        };
        match battle.data().skills[skill].tile_effect {
            Some(TileEffect::Send) => {
                let units = battle.units().iter();
                units.map(|(ally, _)| (TileAction::Send { skill, ally }, Some(ally))).collect()
            }
            Some(TileEffect::Warp) => vec![(TileAction::Skill(skill), Some(self.actor))],
            _ => vec![(TileAction::Skill(skill), None)],
        }
    }

    fn list_tile_outcomes(&self, rule: &MovementRule) -> Vec<Option<RuleOutcome>> {
        let battle = self.battle;
        let mut options = Vec::new();
        for (action, warped_unit) in self.list_tile_actions(rule) {
            let leash =
                rule.find_leash(battle, self.actor).filter(|_| warped_unit == Some(self.actor));
            for tile in self.list_allowed_tiles(rule) {
                for pos in battle.list_tile_targets_from(self.actor, tile.pos, action) {
                    if leash.is_none_or(|(post, radius)| pos.distance(post) <= radius)
                        && warped_unit.is_none_or(|unit| self.compute_trap_hazard(unit, pos) == 0)
                    {
                        options.push((tile, pos, warped_unit));
                    }
                }
            }
        }
        let is_in_range = |target| {
            let max_distance = u32::from(matches!(target, SelectedTarget::Unit(_)));
            rule.range == TargetRange::Map
                || options
                    .iter()
                    .any(|(_, pos, _)| pos.distance(self.get_pos(target)) <= max_distance)
        };
        let find_outcome = |reference: Pos| {
            let useful_options = options.iter().filter(|(_, pos, warped_unit)| {
                warped_unit.is_none_or(|unit| {
                    pos.distance(reference) < battle.get_unit(unit).pos.distance(reference)
                })
            });
            let &(tile, pos, _) = useful_options.min_by_key(|&&(tile, pos, _)| {
                (
                    pos.distance(reference),
                    self.get_terrain_damage(tile.pos),
                    tile.cost,
                    tile.pos,
                    pos,
                )
            })?;
            Some(RuleOutcome {
                target: SelectedTarget::Tile(pos),
                destination: tile.pos,
                is_blocked: false,
            })
        };
        let targets = self.select_by_distance(rule, is_in_range);
        targets.into_iter().map(|target| find_outcome(self.get_pos(target))).collect()
    }

    /// The targets that `rule` may select among those that satisfy `is_in_range`.
    fn select_by_distance(
        &self,
        rule: &MovementRule,
        is_in_range: impl Fn(SelectedTarget) -> bool,
    ) -> Vec<SelectedTarget> {
        let battle = self.battle;
        let is_estimated = matches!(rule.target, Target::MostEffective(_));
        // An approach without a move applies to every target.
        let mut targets = self.list_candidates_at_any_range(&MovementRule {
            action: Action::Approach,
            range: TargetRange::InPlace,
            target: if is_estimated { Target::ClosestFoe } else { rule.target },
            ..rule.clone()
        });
        let get_distance = |target| self.start.distance(self.get_pos(target));
        targets.retain(|&target| {
            is_in_range(target)
                && (rule.range != TargetRange::Adjacent || get_distance(target) <= 1)
        });
        if rule.target == Target::RandomFoe {
            return targets;
        }
        let compute_rank = |target| {
            let SelectedTarget::Unit(unit) = target else { return 0 };
            let hp = i64::from(battle.get_unit(unit).hp);
            let stats = rule.action.get_skill().and_then(|skill| {
                battle
                    .get_combatant(self.actor)
                    .compute_attack_stats(SkillSelection::Skill(skill), &battle.get_combatant(unit))
            });
            match rule.target {
                Target::LowestHpFoe | Target::WeakestFriend => hp,
                Target::MostEffective(_) => {
                    hp * ESTIMATE_SCALE - stats.map_or(0, |stats| stats.compute_expected_damage())
                }
                _ => 0,
            }
        };
        Vec::from_iter(
            targets.into_iter().min_by_key(|&target| (compute_rank(target), get_distance(target))),
        )
    }

    fn list_candidates_at_any_range(&self, rule: &MovementRule) -> Vec<SelectedTarget> {
        let battle = self.battle;
        let mut targets = self.list_targets(rule);
        targets.retain(|&target| {
            let SelectedTarget::Unit(unit) = target else { return true };
            !battle.is_concealed_from(unit, battle.get_unit(self.actor).side)
                && !battle.is_untargetable_by(unit, self.actor)
                && ConditionContext::for_duel(battle, self.actor, unit, 1).evaluate_all(&rule.only)
        });
        targets
    }
}
