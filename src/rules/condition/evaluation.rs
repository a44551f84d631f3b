//! Evaluates conditions against the current state of a battle.

use super::context::RoutMode;
use super::{Condition, ConditionContext, UnitRef, UnitSelector};
use crate::rules::version::RuleChange;
use crate::rules::{
    Combatant, DistanceSet, ESTIMATE_SCALE, EstimateKind, LatchId, Pos, Presence, RegionId, SideId,
    UnitId, Value,
};

impl<'a> ConditionContext<'a> {
    /// Whether every one of `conditions` is true.
    pub fn evaluate_all(self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| self.evaluate_condition(condition))
    }

    /// Whether at least one of `conditions` is true.
    pub fn evaluate_any(self, conditions: &[Condition]) -> bool {
        conditions.iter().any(|condition| self.evaluate_condition(condition))
    }

    /// Whether `condition` is true. A condition on a unit that the context lacks is false.
    ///
    /// Evaluation never sets a latch. Callers do that, with the result of `list_true_latches`.
    pub fn evaluate_condition(self, condition: &Condition) -> bool {
        let battle = self.battle;
        let me = self.me.map(|id| battle.get_unit(id));
        match *condition {
            Condition::HasActed => me.is_some_and(|me| me.has_acted),
            Condition::WasAttacked => me.is_some_and(|me| me.was_attacked),
            Condition::GroupSeesFoe => me.is_some_and(|me| me.group_sees_enemy),
            Condition::GroupAttacked => self.me.is_some_and(|me| self.was_group_attacked(me)),
            Condition::FoeWithin(radius) => {
                self.me.is_some_and(|me| self.has_enemy_within(me, radius))
            }
            Condition::CanBeHurt => self.test_combatant(UnitRef::Me, |me| {
                self.test_combatant(UnitRef::Foe, |enemy| me.can_damage(&enemy))
            }),
            Condition::WouldNotFellMe => self.test_combatant(UnitRef::Me, |me| {
                self.test_combatant(UnitRef::Foe, |enemy| !expects_lethal_damage(&me, &enemy))
            }),
            Condition::Turn(comparison) => comparison.matches_fraction(self.turn.into(), 1),
            Condition::Difficulty(difficulty) => battle.config.difficulty == difficulty,
            Condition::Round(comparison) => comparison.matches(self.round),
            Condition::Actions(comparison) => {
                me.is_some_and(|me| comparison.matches(me.actions_taken + 1))
            }
            Condition::Distance(comparison) => {
                self.get_distance().is_some_and(|distance| comparison.matches(distance as i32))
            }
            Condition::Var(var, comparison) => {
                matches!(battle.vars[var], Value::Number(number) if comparison.matches(number))
            }
            Condition::UnitVar(unit, var, comparison) => self
                .resolve_unit(unit)
                .is_some_and(|id| comparison.matches(battle.get_unit_var(id, var))),
            Condition::Equals(var, ref value) => battle.vars[var] == *value,
            Condition::Level(unit, comparison) => {
                self.test_combatant(unit, |combatant| comparison.matches(combatant.level()))
            }
            Condition::Range(unit, comparison) => self.test_combatant(unit, |combatant| {
                comparison.matches(combatant.compute_all_attack_distances().max_distance() as i32)
            }),
            Condition::State(unit, status) => {
                self.test_combatant(unit, |combatant| combatant.unit.has_status(status))
            }
            Condition::Stat(unit, stat, comparison) => self.test_combatant(unit, |combatant| {
                comparison.matches(combatant.get_current_stat(stat))
            }),
            Condition::Percent(unit, stat, comparison) => self.test_combatant(unit, |combatant| {
                // A stat whose maximum is 0 is at 0%.
                let max_value = combatant.unit.character.stats[stat].max(1);
                let value = i64::from(combatant.get_current_stat(stat));
                comparison.matches_fraction(value * 100, max_value.into())
            }),
            Condition::Class(unit, class) => self.test_combatant(unit, |combatant| {
                let subclass = combatant.character.progress.subclass;
                combatant.character.class == class || subclass.is_some_and(|(id, _)| id == class)
            }),
            Condition::Equipped(unit, item) => self.test_combatant(unit, |combatant| {
                combatant
                    .character
                    .progress
                    .equipment
                    .values()
                    .any(|&equipped| equipped.without_wear() == item)
            }),
            Condition::Carries(unit, item) => self.test_combatant(unit, |combatant| {
                combatant.character.progress.find_item_copy(item).is_some()
            }),
            Condition::Tag(unit, ref tag) => self.test_combatant(unit, |combatant| {
                combatant.character.iter_tags(battle.data()).any(|own_tag| own_tag == tag)
            }),
            Condition::Is(unit, selector) => {
                self.resolve_unit(unit).is_some_and(|id| self.matches_selector(selector, id))
            }
            Condition::Near(unit, region, radius) => self.test_combatant(unit, |combatant| {
                combatant.unit.presence == Presence::OnMap
                    && battle.level.regions[region].distance(combatant.pos) <= radius
            }),
            Condition::Clone(unit, comparison) => self.test_combatant(unit, |combatant| {
                comparison.matches(combatant.unit.index as i32 + 1)
            }),
            Condition::Count(selector, comparison) => {
                comparison.matches(self.count_active_units(selector) as i32)
            }
            Condition::Terrain(unit, terrain) => {
                self.test_combatant(unit, |combatant| battle.map[combatant.unit.pos] == terrain)
            }
            Condition::All(ref operands) => self.evaluate_all(operands),
            Condition::Any(ref operands) => self.evaluate_any(operands),
            // `Not(Fallen(..))` requires a unit to survive, and recruiting it satisfies that.
            Condition::Not(ref operand) => {
                let mut context = self;
                context.counts_recruits = false;
                !context.evaluate_condition(operand)
            }
            Condition::Latch(latch, ref operand) => {
                self.is_latch_set(latch) || self.evaluate_condition(operand)
            }
            Condition::Rout => self.is_rout(),
            Condition::LeaderFallen => battle.is_leader_dead,
            Condition::Fallen(ref units) => units.iter().all(|&id| self.is_defeated(id)),
            Condition::AnyFallen(selector) => self.is_any_defeated(selector),
            Condition::Reaches(selector, region) => self.is_any_in_region(selector, region),
            Condition::Seize(region) => battle.seized_regions.contains(&region),
            Condition::Survive(turn_count) => self.turn > turn_count,
            Condition::Worded(_, ref operand) => self.evaluate_condition(operand),
        }
    }

    /// The subset of `distances` at which all `conditions` would be true.
    pub(in crate::rules) fn filter_distances(
        mut self,
        distances: DistanceSet,
        conditions: &[Condition],
    ) -> DistanceSet {
        let is_distance_term = |term: &Condition| matches!(term, Condition::Distance(_));
        if !conditions.iter().any(|condition| condition.contains(is_distance_term)) {
            return if self.evaluate_all(conditions) { distances } else { DistanceSet::EMPTY };
        }
        let mut result = DistanceSet::EMPTY;
        for distance in 0..=distances.max_distance() {
            self.distance_override = Some(distance);
            if distances.contains(distance) && self.evaluate_all(conditions) {
                result = result | DistanceSet::from_range(distance, distance);
            }
        }
        result
    }

    /// The latches, at any depth in `conditions`, whose conditions are true.
    pub(in crate::rules) fn list_true_latches<'c>(
        self,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> Vec<LatchId> {
        let mut latches = Vec::new();
        for condition in conditions {
            condition.visit(&mut |term| {
                if let Condition::Latch(latch, _) = *term
                    && self.evaluate_condition(term)
                {
                    latches.push(latch);
                }
            });
        }
        latches
    }

    /// Whether the context defines `unit`, and its combatant satisfies `predicate`.
    fn test_combatant(self, unit: UnitRef, predicate: impl FnOnce(Combatant<'a>) -> bool) -> bool {
        self.resolve_unit(unit).is_some_and(|id| predicate(self.battle.get_combatant(id)))
    }

    /// The distance between `Me` and `Foe`, or `None` if the context lacks either.
    fn get_distance(self) -> Option<u32> {
        let actual_distance = self.battle.get_distance(self.me?, self.enemy?);
        Some(self.distance_override.unwrap_or(actual_distance))
    }

    fn is_latch_set(self, latch: LatchId) -> bool {
        match self.latch_owner {
            Some(owner) => self.battle.get_unit(owner).latches.contains(&latch),
            None => self.battle.latches.contains(&latch),
        }
    }

    fn was_group_attacked(self, me: UnitId) -> bool {
        // An attack on an isolated unit is not recorded for its group.
        let group = self.battle.get_signal_group(me);
        self.battle.get_unit(me).was_attacked
            || group.is_some_and(|group| self.battle.attacked_groups.contains(&group))
    }

    fn is_rout(self) -> bool {
        let battle = self.battle;
        let is_map_clear =
            battle.count_enemies(SideId::PARTY) == 0 && !battle.may_have_unseen_enemies;
        match self.rout_mode {
            RoutMode::Full if battle.has_rule(RuleChange::RoutWaitsForEnemies) => {
                is_map_clear && !battle.awaits_first_enemy && !battle.has_pending_reinforcements()
            }
            RoutMode::Full | RoutMode::MapIsClear => is_map_clear,
            RoutMode::Never => false,
        }
    }

    /// Evaluates `AnyFallen`. Recruits count only for a selector that names units, an entry or a
    /// group.
    fn is_any_defeated(self, selector: UnitSelector) -> bool {
        let battle = self.battle;
        match selector {
            UnitSelector::Unit(_) | UnitSelector::Entry(_) | UnitSelector::Character(_) => {
                self.list_units(selector).into_iter().any(|id| self.is_defeated(id))
            }
            // A recruit has left its group, so this looks at the original members.
            UnitSelector::Group(group) if self.counts_recruits => battle
                .iter_units_by_entry(|_, entry| entry.group == Some(group))
                .any(|id| self.is_defeated(id)),
            UnitSelector::Me
            | UnitSelector::Foe
            | UnitSelector::Target
            | UnitSelector::Remembered(_)
            | UnitSelector::Group(_)
            | UnitSelector::Side(_)
            | UnitSelector::Leader
            | UnitSelector::In(_) => {
                self.list_units(selector).into_iter().any(|id| battle.get_unit(id).is_dead())
            }
        }
    }

    /// Evaluates `Reaches`.
    fn is_any_in_region(self, selector: UnitSelector, region: RegionId) -> bool {
        let battle = self.battle;
        // A recruit has left its group, but still meets an objective to bring that group somewhere.
        let is_original_member =
            |id| battle.get_entry(id).group.map(UnitSelector::Group) == Some(selector);
        let tiles = battle.level.regions[region].tiles.iter();
        tiles.filter_map(|&pos| battle.get_unit_at(pos)).any(|id| {
            self.matches_selector(selector, id) || (self.counts_recruits && is_original_member(id))
        })
    }

    /// Whether `me`, or a member of its group on the same side, notices an enemy within `radius`.
    fn has_enemy_within(self, me: UnitId, radius: u32) -> bool {
        let battle = self.battle;
        let get_pos = |id| battle.get_unit(id).pos;
        let side = battle.get_unit(me).side;
        let Some(group) = battle.get_signal_group(me) else {
            let enemy_sides = &battle.level.sides[side].enemies;
            let enemies = battle.list_units_near(enemy_sides, get_pos(me), radius);
            return enemies.into_iter().any(|enemy| battle.can_notice(me, enemy));
        };
        let is_member =
            |id| battle.get_signal_group(id) == Some(group) && battle.get_unit(id).side == side;

        // Only an enemy near the group's bounding box can be near a member.
        let bounds = battle
            .iter_group(group)
            .filter(|&id| is_member(id) && battle.is_on_roster(id))
            .map(get_pos)
            .fold(BoundingBox::from_pos(get_pos(me)), BoundingBox::with_pos);
        let is_near_member = |enemy| {
            (battle.get_distance(me, enemy) <= radius && battle.can_notice(me, enemy))
                || battle
                    .list_units_near(&[side], get_pos(enemy), radius)
                    .into_iter()
                    .any(|id| is_member(id) && battle.can_notice(id, enemy))
        };
        battle
            .iter_enemies(side)
            .filter(|&enemy| bounds.get_distance(get_pos(enemy)) <= radius)
            .any(is_near_member)
    }
}

/// Whether the expected damage from `enemy` would kill `me` at any distance that `me` can attack
/// from.
fn expects_lethal_damage(me: &Combatant, enemy: &Combatant) -> bool {
    let distances = me.compute_all_attack_distances();
    let lethal_damage = i64::from(me.unit.hp) * ESTIMATE_SCALE;
    (1..=distances.max_distance()).filter(|&distance| distances.contains(distance)).any(
        |distance| {
            enemy.estimate_damage_at(me, EstimateKind::Both, Some(distance)) >= lethal_damage
        },
    )
}

/// A rectangle of tiles, including both corners.
#[derive(Clone, Copy)]
struct BoundingBox {
    min: Pos,
    max: Pos,
}

impl BoundingBox {
    fn from_pos(pos: Pos) -> Self {
        Self { min: pos, max: pos }
    }

    /// Extends the rectangle to contain `pos`.
    fn with_pos(self, pos: Pos) -> Self {
        Self {
            min: Pos::new(self.min.x.min(pos.x), self.min.y.min(pos.y)),
            max: Pos::new(self.max.x.max(pos.x), self.max.y.max(pos.y)),
        }
    }

    /// The distance from `pos` to the nearest tile of the rectangle.
    fn get_distance(self, pos: Pos) -> u32 {
        let nearest_x = pos.x.clamp(self.min.x, self.max.x);
        let nearest_y = pos.y.clamp(self.min.y, self.max.y);
        pos.distance(Pos::new(nearest_x, nearest_y))
    }
}
