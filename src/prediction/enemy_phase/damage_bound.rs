//! A fast upper bound on the damage that each party unit can take in the enemy phase.
//!
//! The bound assumes that every enemy that can reach a unit attacks it, and that every hit deals
//! maximum damage. It is conservative: if the battle uses a feature that it doesn't model, the unit
//! isn't reported as safe.

use std::collections::BTreeSet;

use super::positional_effects::{has_positional_status, is_positional};
use super::scripts::are_scripts_harmless;
use crate::rules::battle_ai::{Row, RowAction};
use crate::rules::data::Skill;
use crate::rules::movement::{Goal, MovementProfile, PathCache};
use crate::rules::movement_ai::{Action, MovementRule, Target};
use crate::rules::status_effect::StatusEffect;
use crate::rules::{Battle, Combatant, DistanceSet, SideId, StatId, Stats, UnitId};

/// The bound is skipped if there are more pairs of a party unit and an enemy, to limit its cost.
const MAX_UNIT_PAIRS: usize = 5_000;
/// The greatest distance that a [`DistanceSet`] can hold.
const MAX_DISTANCE: u32 = 127;

/// Returns the party units whose HP exceeds the bound, and which therefore survive until the player's
/// next turn. In `battle`, the first enemy's decision must be pending.
pub(super) fn find_safe_units(battle: &Battle, path_cache: &mut PathCache) -> BTreeSet<UnitId> {
    // A third side could damage, push or wake the enemy.
    if count_unit_pairs(battle) > MAX_UNIT_PAIRS || count_active_sides(battle) > 2 {
        return BTreeSet::new();
    }

    // A trap can add a status effect or kill a unit outside a duel, and an obstacle can use skills.
    if battle.has_traps() || battle.has_obstacle_phase() {
        return BTreeSet::new();
    }

    let engagements = Engagements::new(battle, path_cache);
    let has_area_skill = engagements.iter_all_skills().any(|skill| skill.area_radius > 0);
    let may_fight = |unit| has_area_skill || engagements.may_duel(unit);
    if engagements.may_extend_reach()
        || engagements.may_change_combatants()
        || !are_scripts_harmless(battle, may_fight)
    {
        return BTreeSet::new();
    }

    let is_damage_stable = engagements.is_damage_stable() && !has_positional_status(battle);
    engagements
        .attackers_by_unit
        .iter()
        .filter(|(unit, attackers)| {
            attackers.is_empty() || (is_damage_stable && survives_attacks(battle, *unit, attackers))
        })
        .map(|(unit, _)| *unit)
        .collect()
}

/// Returns the cost of [`find_safe_units`], as a number of unit clones.
pub(super) fn estimate_work(battle: &Battle) -> usize {
    count_unit_pairs(battle).min(MAX_UNIT_PAIRS)
}

fn count_unit_pairs(battle: &Battle) -> usize {
    battle.get_roster(SideId::PARTY).len() * battle.count_enemies(SideId::PARTY)
}

/// Counts the sides that have a unit on the map, excluding obstacles.
fn count_active_sides(battle: &Battle) -> usize {
    let sides = battle.level().sides.iter();
    sides
        .filter(|&(side, _)| side != SideId::OBSTACLES && !battle.get_roster(side).is_empty())
        .count()
}

/// The duels that are possible in the enemy phase.
struct Engagements<'a> {
    battle: &'a Battle,
    /// Each party unit, with the enemies that could attack it.
    attackers_by_unit: Vec<(UnitId, Vec<UnitId>)>,
}

impl<'a> Engagements<'a> {
    fn new(battle: &'a Battle, path_cache: &mut PathCache) -> Self {
        let mut attackers_by_unit = Vec::new();
        for &unit in battle.get_roster(SideId::PARTY) {
            let enemies = battle.iter_enemies(SideId::PARTY);
            let attackers = enemies.filter(|&enemy| may_attack(battle, enemy, unit, path_cache));
            attackers_by_unit.push((unit, attackers.collect()));
        }
        Self { battle, attackers_by_unit }
    }

    /// Iterates over the skills of every attacker, and the skills in enemies' movement rules.
    fn iter_enemy_skills(&self) -> impl Iterator<Item = &'a Skill> {
        let battle = self.battle;
        let attackers = self.attackers_by_unit.iter().flat_map(|(_, attackers)| attackers);
        let duel_skills =
            attackers.flat_map(move |&enemy| iter_skills(battle.get_combatant(enemy)));
        let map_skills = battle
            .iter_enemies(SideId::PARTY)
            .flat_map(move |enemy| iter_possible_rules(battle, enemy))
            .filter_map(move |rule| Some(&battle.data().skills[rule.action.get_skill()?]));
        duel_skills.chain(map_skills)
    }

    /// Iterates over the skills that party units could use when they are attacked.
    fn iter_party_skills(&self) -> impl Iterator<Item = &'a Skill> {
        let battle = self.battle;
        battle.get_roster(SideId::PARTY).iter().flat_map(move |&unit| {
            let combatant = battle.get_combatant(unit);
            // A unit without battle AI responds only with attacks.
            let has_battle_ai = combatant.character.has_battle_ai();
            iter_skills(combatant).filter(move |skill| has_battle_ai || skill.is_attack())
        })
    }

    fn iter_all_skills(&self) -> impl Iterator<Item = &'a Skill> {
        self.iter_enemy_skills().chain(self.iter_party_skills())
    }

    fn iter_inflicted_statuses(&self) -> impl Iterator<Item = &'a StatusEffect> {
        let statuses = &self.battle.data().status_effects;
        self.iter_all_skills()
            .flat_map(|skill| &skill.inflicts)
            .map(move |&(status, _)| &statuses[status])
    }

    /// Whether `unit` may be the attacker or the defender in a duel.
    fn may_duel(&self, unit: UnitId) -> bool {
        let mut rules = iter_possible_rules(self.battle, unit);
        self.battle.is_obstacle(unit)
            || rules.any(|rule| rule.target == Target::ClosestObstacle)
            || self.attackers_by_unit.iter().any(|(defender, attackers)| {
                attackers.contains(&unit) || (*defender == unit && !attackers.is_empty())
            })
    }

    /// Whether an enemy could attack a unit that [`may_attack`] excluded.
    fn may_extend_reach(&self) -> bool {
        let battle = self.battle;
        let has_side_effect = |skill: &Skill| {
            !skill.grants.is_empty() || skill.costs.iter().any(|(stat, _)| *stat == StatId::HP)
        };
        let has_movement_bonus = |enemy| {
            let enemy = battle.get_combatant(enemy);
            let effects = &battle.data().status_effects;
            let conditional_effects = enemy.iter_conditional_statuses().map(|id| &effects[id]);
            enemy.iter_status_effects().chain(conditional_effects).any(increases_movement)
        };
        let fires_siege_weapon = |enemy| {
            let mut rules = iter_possible_rules(battle, enemy);
            rules.any(|rule| rule.action.get_siege_weapon(battle.data()).is_some())
        };
        let has_collisions = battle.data().rules.collision_damage > 0;
        let has_battle_ai = |&unit: &UnitId| battle.get_character(unit).has_battle_ai();
        self.iter_enemy_skills().any(|skill| skill.knockback != 0)
            || battle.iter_enemies(SideId::PARTY).any(fires_siege_weapon)
            || self.iter_enemy_skills().any(|skill| skill.tile_effect.is_some())
            || self.may_add_enemy()
            || self.iter_all_skills().any(has_side_effect)
            || self
                .iter_party_skills()
                .any(|skill| skill.knockback != 0 && (skill.area_radius > 0 || has_collisions))
            || self.iter_inflicted_statuses().any(increases_movement)
            || self.iter_inflicted_statuses().any(|status| status.forged_controller.is_some())
            || battle.iter_enemies(SideId::PARTY).any(has_movement_bonus)
            || battle.get_roster(SideId::PARTY).iter().any(has_battle_ai)
    }

    /// Whether a unit could get another turn, enter the map, or have other items than it has now.
    fn may_change_combatants(&self) -> bool {
        let battle = self.battle;
        let has_assist_rule = |enemy| {
            iter_possible_rules(battle, enemy).any(|rule| matches!(rule.action, Action::Assist(_)))
        };
        let max_actions = battle.data().rules.max_actions as usize;
        self.iter_enemy_skills().any(|skill| skill.refreshes)
            || battle
                .iter_enemies(SideId::PARTY)
                .any(|enemy| has_assist_rule(enemy) || battle.get_passenger(enemy).is_some())
            || self.attackers_by_unit.iter().any(|(unit, attackers)| {
                battle.get_passenger(*unit).is_some()
                    || battle.may_break_weapon(*unit, attackers.len() * max_actions)
                    // Counters and continuous rows add attacks without a fixed limit.
                    || attackers.iter().any(|&enemy| battle.may_break_weapon(enemy, usize::MAX))
            })
    }

    /// Whether an enemy could revive a unit or switch with a reserve. The bound omits such a unit.
    fn may_add_enemy(&self) -> bool {
        let enemies = self.battle.iter_enemies(SideId::PARTY);
        let mut rules = enemies.flat_map(|enemy| iter_possible_rules(self.battle, enemy));
        rules.any(|rule| rule.action == Action::Switch)
            || self.iter_enemy_skills().any(|skill| skill.revives)
    }

    /// Whether the damage of each attack can be computed from the current stats.
    fn is_damage_stable(&self) -> bool {
        // A party unit's area skill can be reflected by any enemy that it hits.
        let may_be_reflected = || {
            let mut enemies = self.battle.iter_enemies(SideId::PARTY);
            self.iter_party_skills().any(|skill| skill.area_radius > 0)
                && enemies.any(|enemy| has_unmodelled_status(self.battle, enemy))
        };
        !self.iter_inflicted_statuses().any(affects_damage) && !may_be_reflected()
    }
}

/// Whether `unit` is certain to survive one duel against each of `attackers`.
fn survives_attacks(battle: &Battle, unit: UnitId, attackers: &[UnitId]) -> bool {
    let defender = battle.get_combatant(unit);
    if has_unmodelled_status(battle, unit)
        || defender.unit.guard != 0
        || !defender.character.progress.never_weakens(battle.data())
        || attackers.iter().any(|&attacker| has_unmodelled_status(battle, attacker))
    {
        return false;
    }
    let max_damage: Option<i64> = attackers
        .iter()
        .map(|&attacker| compute_max_duel_damage(battle.get_combatant(attacker), &defender))
        .sum();
    max_damage.is_some_and(|damage| damage < defender.unit.hp.into())
}

/// Whether `unit` has a status effect that can expire, is conditional or reflects skills. Any other
/// trait never expires, so its modifiers are constant.
fn has_unmodelled_status(battle: &Battle, unit: UnitId) -> bool {
    let combatant = battle.get_combatant(unit);
    combatant.unit.statuses.len() > combatant.character.traits.len()
        || combatant.iter_conditional_statuses().next().is_some()
        || combatant.iter_status_effects().any(|status| !status.reflects.is_empty())
}

fn increases_movement(status: &StatusEffect) -> bool {
    status.bonus[StatId::MOV] > 0 || status.percent[StatId::MOV] > 0
}

fn affects_damage(status: &StatusEffect) -> bool {
    let changes_combat_stat = |mut modifiers: Stats| {
        modifiers[StatId::MOV] = 0;
        modifiers != Stats::default()
    };
    changes_combat_stat(status.bonus)
        || changes_combat_stat(status.percent)
        || !status.defences.damage_taken.is_empty()
        || is_positional(status)
        || !status.reflects.is_empty()
}

fn iter_skills(combatant: Combatant<'_>) -> impl Iterator<Item = &Skill> {
    combatant.iter_skill_selections().filter_map(move |selection| combatant.get_skill(selection))
}

/// Iterates over the own and the forged rules of `unit`, including suspended ones, because a status
/// effect may end before the unit's turn.
fn iter_possible_rules(battle: &Battle, unit: UnitId) -> impl Iterator<Item = &MovementRule> {
    let effects = battle.get_combatant(unit).iter_status_effects();
    let forged_controllers = effects.filter_map(|effect| effect.forged_controller);
    let forged_rules =
        forged_controllers.flat_map(|id| battle.level().controllers[id].movement_rules());
    battle.get_own_rules(unit).iter().chain(forged_rules)
}

fn starts_duel(action: Action) -> bool {
    match action {
        Action::Attack => true,
        Action::Approach
        | Action::Advance
        | Action::Retreat
        | Action::Heal(_)
        | Action::Use(_)
        | Action::Assist(_)
        | Action::Command
        | Action::Switch => false,
    }
}

/// Whether `enemy` could hit `unit` in this phase. The path ignores other units, since a blocker
/// may die first.
fn may_attack(battle: &Battle, enemy: UnitId, unit: UnitId, path_cache: &mut PathCache) -> bool {
    let rules = iter_possible_rules(battle, enemy);
    let mut attack_rules =
        rules.filter(|rule| !rule.is_secret && starts_duel(rule.action)).peekable();
    if attack_rules.peek().is_none() {
        return false;
    }
    let skills = iter_skills(battle.get_combatant(enemy));
    let Some(max_range) = skills.map(|skill| skill.range.1 + skill.area_radius).max() else {
        return false;
    };
    if max_range > MAX_DISTANCE {
        return true;
    }
    let profile = MovementProfile::for_unit_without_statuses(battle, enemy);
    let can_move = attack_rules.any(|rule| rule.range.allows_moving());
    let max_cost = if can_move { profile.movement_points } else { 0 };
    let start = battle.get_unit(enemy).pos;
    let goal = Goal::Around(battle.get_unit(unit).pos, DistanceSet::from_range(0, max_range));
    goal.estimate_min_cost(start) <= max_cost
        && path_cache.find_path_cost(battle, profile, start, goal, max_cost).is_some()
}

/// Whether `row` can add hits or damage in a way that the bound doesn't model.
fn is_unmodelled_row(row: &Row) -> bool {
    match row.action {
        RowAction::Charge(_) => true,
        RowAction::Attack
        | RowAction::Critical
        | RowAction::SureCritical
        | RowAction::Nothing
        | RowAction::Skill(_)
        | RowAction::Quick(_)
        | RowAction::Learned(_)
        | RowAction::Guard(_)
        | RowAction::Escape => row.is_continuous || row.is_counter,
    }
}

/// Returns the maximum damage that `attacker` can deal to `defender` in one duel, or `None` if
/// `attacker` uses a feature that the bound doesn't model.
fn compute_max_duel_damage(attacker: Combatant, defender: &Combatant) -> Option<i64> {
    let character = attacker.character;
    if attacker.unit.charge > 0
        || character.weapons.len() > 1
        || character.iter_ai_rows().any(is_unmodelled_row)
        || iter_skills(attacker).any(|skill| skill.formula.is_some() || skill.area_radius > 0)
    {
        return None;
    }

    // The attacker could move onto any terrain, or be pushed onto it.
    let mut max_hit_damage = 0;
    let mut max_action_count = 0;
    for terrain in attacker.data().terrain.rows() {
        let attacker = Combatant { terrain, ..attacker };
        for selection in attacker.iter_skill_selections() {
            if let Some(stats) = attacker.compute_attack_stats(selection, defender) {
                max_hit_damage = max_hit_damage.max(stats.get_max_damage());
            }
        }
        max_action_count = max_action_count.max(attacker.count_actions_against(defender));
    }
    let has_quick_skill =
        character.iter_ai_rows().any(|row| matches!(row.action, RowAction::Quick(_)));
    let hits_per_action = if has_quick_skill { 2 } else { 1 };
    Some(i64::from(max_hit_damage) * i64::from(max_action_count) * hits_per_action)
}
