//! Heuristic values of attacks and support skills, before the risk of the destination is applied.

use super::HP;
use crate::prediction::ThreatMap;
use crate::rules::character::CharacterChange;
use crate::rules::data::Skill;
use crate::rules::{
    Battle, Combatant, EstimateKind, SkillId, SkillKind, SkillSelection, StatId, UnitId,
};

const KILL_BONUS: i64 = 12 * HP;
/// Makes any useful attack outscore a move that is equally safe.
const ACTION_BONUS: i64 = 10 * HP;
/// The cost of consuming an item.
pub(super) const ITEM_VALUE: i64 = 14 * HP;
/// The value of a permanent upgrade, or of restoring the SP of a caster that has run out.
const UPGRADE_VALUE: i64 = 3 * ITEM_VALUE;
/// The value of a buff on an ally that an enemy threatens.
pub(super) const BUFF_VALUE: i64 = 4 * HP;
/// The value of another turn for an ally, which is about that of an attack.
const REFRESH_VALUE: i64 = 2 * ACTION_BONUS;

/// The value of an action, excluding the progress and the threats at its tile.
#[derive(Clone, Copy, Default)]
pub(super) struct ActionValue {
    pub immediate_score: i64,
    /// The value that a one-turn rollout would not show.
    pub long_term_score: i64,
    /// The expected damage to the acting unit during the action.
    pub damage_taken: i64,
    /// The enemy that the action is expected to kill.
    pub killed_enemy: Option<UnitId>,
}

/// Evaluates a duel that `attacker` starts from its position. Returns `None` if it has no effect.
///
/// `selection` is `None` if the attacker's battle AI selects its actions. `damage_weight` is in
/// percent.
pub(super) fn evaluate_attack(
    battle: &Battle,
    attacker: &Combatant,
    defender: &Combatant,
    selection: Option<SkillSelection>,
    damage_weight: i64,
) -> Option<ActionValue> {
    let distance = Some(attacker.pos.distance(defender.pos));
    let selection = selection.map(|selection| attacker.select_weapon(selection, distance));
    let skill = selection.and_then(|selection| attacker.get_skill(selection));
    let (damage, area_damage) = match selection.zip(skill) {
        Some((selection, skill)) => estimate_damage(battle, attacker, defender, selection, skill),
        None => (attacker.estimate_duel_damage(defender, EstimateKind::Both, distance), 0),
    };
    if damage <= 0 && !skill.is_some_and(|skill| may_inflict_status(skill, defender)) {
        return None;
    }

    let defender_hp = i64::from(defender.unit.hp) * HP;
    let effective_damage = damage.min(defender_hp);
    let is_lethal = damage >= defender_hp;
    let kill_bonus = if is_lethal { KILL_BONUS } else { 0 };
    let damage_score = (2 * (effective_damage + area_damage) + kill_bonus) * damage_weight / 100;
    // This makes the party focus on the weakest enemy.
    let high_hp_penalty = (defender_hp / 4).min(ACTION_BONUS / 2);
    let cost = selection.map_or(0, |selection| get_resource_cost(attacker, selection));

    let mut damage_taken = defender.estimate_duel_damage(attacker, EstimateKind::Both, distance);
    if is_lethal {
        // The attacker acts first, so the defender acts once for each hit that it survives. An
        // eighth of its damage is added for the risk that the estimate is wrong.
        let attacker_actions = i64::from(attacker.count_actions_against(defender)).max(1);
        let defender_actions = i64::from(defender.count_actions_against(attacker)).max(1);
        let survived_hits = (defender_hp * attacker_actions - 1) / damage.max(1);
        damage_taken = damage_taken * survived_hits.min(defender_actions) / defender_actions
            + damage_taken / 8;
    }
    Some(ActionValue {
        immediate_score: ACTION_BONUS + damage_score - high_hp_penalty - cost,
        long_term_score: if battle.is_obstacle(defender.id) { effective_damage } else { 0 },
        damage_taken,
        killed_enemy: is_lethal.then_some(defender.id),
    })
}

/// Evaluates one attack with `selection` that gets no reply. Returns `None` if it has no effect.
pub(super) fn evaluate_siege_attack(
    attacker: &Combatant,
    defender: &Combatant,
    selection: SkillSelection,
    damage_weight: i64,
) -> Option<ActionValue> {
    let damage = attacker.compute_attack_stats(selection, defender)?.compute_expected_damage();
    let is_reflected = defender.reflects_skill(attacker.get_skill(selection)?);
    let defender_hp = i64::from(defender.unit.hp) * HP;
    let is_lethal = damage >= defender_hp;
    let kill_bonus = if is_lethal { KILL_BONUS } else { 0 };
    let damage_score = (2 * damage.min(defender_hp) + kill_bonus) * damage_weight / 100;
    (damage_score > 0 && !is_reflected).then(|| ActionValue {
        immediate_score: ACTION_BONUS + damage_score - get_resource_cost(attacker, selection),
        killed_enemy: is_lethal.then_some(defender.id),
        ..ActionValue::default()
    })
}

/// Returns the expected damage of a whole duel with `skill`: to `defender`, and to the other units
/// in the skill's area.
fn estimate_damage(
    battle: &Battle,
    attacker: &Combatant,
    defender: &Combatant,
    selection: SkillSelection,
    skill: &Skill,
) -> (i64, i64) {
    let has_cooldown = skill.cooldown.is_some() && !selection.is_normal_attack();
    let use_count = if skill.item.is_some() || has_cooldown {
        1
    } else if selection.is_normal_attack() || skill.sp_cost == 0 {
        attacker.count_actions_against(defender)
    } else {
        attacker.count_actions_against(defender).min(attacker.unit.sp / skill.sp_cost)
    };
    let estimate_hit = |selection, target: &Combatant| {
        let stats = attacker.compute_attack_stats(selection, target);
        stats.map_or(0, |stats| stats.compute_expected_damage())
    };
    let follow_up_damage: i64 = attacker
        .iter_follow_ups(selection, defender)
        .map(|follow_up| estimate_hit(follow_up, defender))
        .sum();
    // The first recipient is `defender`.
    let area_damage: i64 = battle
        .iter_recipients(attacker.id, skill, defender.id)
        .skip(1)
        .map(|bystander| estimate_hit(selection, &battle.get_combatant(bystander)))
        .sum();
    let direct_damage = estimate_hit(selection, defender) + follow_up_damage;
    // The actions that the cooldown leaves over use the normal attack.
    let distance = Some(attacker.pos.distance(defender.pos));
    let mut remaining_damage = 0;
    if has_cooldown && attacker.get_usable_attack(SkillSelection::Normal, distance).is_some() {
        let action_count = (attacker.count_actions_against(defender) - 1).max(0);
        remaining_damage = estimate_hit(SkillSelection::Normal, defender) * i64::from(action_count);
    }
    (direct_damage * i64::from(use_count) + remaining_damage, area_damage * i64::from(use_count))
}

fn may_inflict_status(skill: &Skill, target: &Combatant) -> bool {
    skill.inflicts.iter().any(|&(status, percent)| {
        !target.unit.has_status(status) && target.compute_status_chance(status, percent) > 0
    })
}

/// Evaluates the use of a non-hostile skill on `target`. Returns `None` unless its benefit exceeds
/// its cost.
pub(super) fn evaluate_support(
    battle: &Battle,
    user: &Combatant,
    skill_id: SkillId,
    skill: &Skill,
    target: UnitId,
    threats: &ThreatMap,
) -> Option<ActionValue> {
    let benefit: i64 = battle
        .iter_recipients(user.id, skill, target)
        .map(|recipient| score_recipient(user, skill, &battle.get_combatant(recipient), threats))
        .sum();
    let cost_factor = if skill.item.is_some() { 2 } else { 1 };
    let score = benefit - cost_factor * get_resource_cost(user, SkillSelection::Skill(skill_id));
    if score <= 0 {
        None
    } else if !grants_permanent_change(skill) && !skill.revives {
        Some(ActionValue { immediate_score: score, ..ActionValue::default() })
    } else {
        Some(ActionValue { long_term_score: score, ..ActionValue::default() })
    }
}

/// Returns the reserve to switch `actor` with, and the value of that. Returns `None` unless `actor`
/// has at most a third of its HP, and the reserve has at least twice as much as `actor`.
pub(super) fn evaluate_switch(battle: &Battle, actor: &Combatant) -> Option<(UnitId, ActionValue)> {
    let hp = actor.unit.hp;
    if 3 * hp > actor.unit.max_hp() {
        return None;
    }
    let reserve = battle.select_substitute(actor.id)?;
    let gained_hp = battle.get_unit(reserve).hp - hp;
    let long_term_score = i64::from(gained_hp) * HP;
    (gained_hp >= hp).then(|| (reserve, ActionValue { long_term_score, ..ActionValue::default() }))
}

/// A change for one battle is valued as a buff, since a skill may repeat it in every turn.
fn grants_permanent_change(skill: &Skill) -> bool {
    skill.grants.iter().any(|change| !matches!(change, CharacterChange::StatForBattle(..)))
}

/// Returns the benefit of `skill` to one `recipient`.
fn score_recipient(
    user: &Combatant,
    skill: &Skill,
    recipient: &Combatant,
    threats: &ThreatMap,
) -> i64 {
    if !recipient.is_useful_target(skill) {
        0
    } else if skill.refreshes && recipient.battle.can_be_refreshed(recipient.id) {
        REFRESH_VALUE
    } else if skill.kind == SkillKind::Heal {
        let is_at_most_half_hp = 2 * recipient.unit.hp <= recipient.unit.max_hp();
        let score_per_hp = if is_at_most_half_hp { 4 * HP } else { 2 * HP };
        i64::from(user.compute_healing(skill, recipient)) * score_per_hp
    } else if grants_permanent_change(skill) {
        UPGRADE_VALUE
    } else if !skill.restores.is_empty() {
        let is_exhausted_caster = recipient.unit.sp < 2 && recipient.get_stat(StatId::SP) > 6;
        if is_exhausted_caster { UPGRADE_VALUE } else { 0 }
    } else if threats.iter_attackers(user.battle, recipient.pos).next().is_some() {
        BUFF_VALUE
    } else {
        0
    }
}

/// Returns the cost of the item, the SP or the limited use that `selection` consumes.
pub(super) fn get_resource_cost(user: &Combatant, selection: SkillSelection) -> i64 {
    if selection.is_normal_attack() {
        return 0;
    }
    match user.get_skill(selection) {
        Some(skill) if skill.item.is_some() => ITEM_VALUE,
        Some(skill) => {
            let is_limited = skill.max_uses.is_some() || skill.cooldown.is_some();
            let limited_use_cost = if is_limited { HP } else { 0 };
            i64::from(skill.sp_cost) * HP / 2 + limited_use_cost
        }
        None => 0,
    }
}
