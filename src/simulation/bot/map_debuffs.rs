//! Heuristic values of the debuffs that the party uses on the map, without a duel.

use super::HP;
use super::action_value::{ActionValue, BUFF_VALUE, ITEM_VALUE, get_resource_cost};
use crate::prediction::{Stance, ThreatMap, classify_stance};
use crate::rules::data::Skill;
use crate::rules::movement_ai::{Action, MovementRule, Target};
use crate::rules::status_effect::StatusEffect;
use crate::rules::{Combatant, EstimateKind, SideId, SkillId, SkillSelection};

/// Evaluates the use of the debuff `skill_id` on `target`. Returns the index of the best option and
/// its value, or `None` unless the benefit exceeds the cost.
pub(super) fn evaluate_map_debuff(
    user: &Combatant,
    skill_id: SkillId,
    target: &Combatant,
) -> Option<(u8, ActionValue)> {
    let selection = SkillSelection::Skill(skill_id);
    let skill = user.get_skill(selection)?;
    if !is_debuff_target(user, skill, target) {
        return None;
    }
    let threatened_damage = estimate_threatened_damage(target);
    let mut option_index = 0;
    let mut status_score = 0;
    for &(status, base_chance) in &skill.inflicts {
        let effect = &user.data().status_effects[status];
        let benefit = if !effect.changes_orders() {
            threatened_damage.min(BUFF_VALUE)
        } else if let Some(index) = find_disarming_option(target, effect) {
            option_index = option_index.max(index);
            2 * threatened_damage
        } else {
            0
        };
        status_score +=
            benefit * i64::from(target.compute_status_chance(status, base_chance)) / 100;
    }
    let can_steal = skill.steals && !target.character.progress.inventory.is_empty();
    let theft_score = if can_steal { ITEM_VALUE } else { 0 };

    let hit_chance = i64::from(user.compute_attack_stats(selection, target)?.hit_chance);
    let value = ActionValue {
        immediate_score: status_score * hit_chance / 100 - get_resource_cost(user, selection),
        long_term_score: theft_score * hit_chance / 100,
        ..ActionValue::default()
    };
    (value.immediate_score + value.long_term_score >= HP).then_some((option_index, value))
}

/// Whether `user` can aim the debuff `skill` at `target`, and it would have an effect.
pub(super) fn is_debuff_target(user: &Combatant, skill: &Skill, target: &Combatant) -> bool {
    !target.reflects_skill(skill)
        && target.is_useful_target(skill)
        && !user.battle.is_untargetable_by(target.id, user.id)
}

/// Returns the highest expected damage of `enemy` to a party unit that it threatens.
fn estimate_threatened_damage(enemy: &Combatant) -> i64 {
    let battle = enemy.battle;
    let first_rule = battle.iter_active_rules(enemy.id).next();
    // A unit that only doesn't chase is also classified as asleep, but it still attacks.
    if first_rule.is_some_and(|rule| rule.target == Target::Me && rule.action == Action::Approach)
        && classify_stance(battle, enemy.id) == Stance::Asleep
    {
        return 0;
    }
    // The bot's own threat map is empty for a unit that ignores risk.
    let threats = ThreatMap::new(battle, [enemy.id]);
    let party = battle.get_roster(SideId::PARTY).iter().map(|&unit| battle.get_combatant(unit));
    party
        .filter(|member| threats.iter_attackers(battle, member.pos).next().is_some())
        .map(|member| enemy.estimate_duel_damage(&member, EstimateKind::Both, None))
        .max()
        .unwrap_or(0)
}

/// Returns the option with which `effect` leaves `enemy` without a public attack rule, if any.
fn find_disarming_option(enemy: &Combatant, effect: &StatusEffect) -> Option<u8> {
    let battle = enemy.battle;
    let is_attack = |rule: &MovementRule| rule.action == Action::Attack && !rule.is_secret;
    if let Some(controller) = effect.forged_controller {
        let rules = battle.level().controllers[controller].movement_rules();
        return (!rules.iter().any(is_attack)).then_some(0);
    }
    let rules = (0..=u8::MAX).zip(battle.get_movement_rules(enemy.id));
    let mut attack_rules = rules.filter(|&(index, rule)| {
        is_attack(rule) && !battle.is_rule_suspended(enemy.id, index.into())
    });
    let (index, _) = attack_rules.next()?;
    let is_suspendable = effect.suspends_rule && battle.find_forged_controller(enemy.id).is_none();
    (is_suspendable && attack_rules.next().is_none()).then_some(index)
}
