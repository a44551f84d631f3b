//! Warnings about movement rules that always fail or are never evaluated.

use crate::content::diagnostics::Diagnostics;
use crate::content::source::Span;
use crate::rules::character::Character;
use crate::rules::condition::Condition;
use crate::rules::data::Database;
use crate::rules::movement_ai::{Action, Assist, MovementRule, Target, TargetRange};
use crate::rules::{SkillId, SkillKind};

/// A longer list of conditions is not compared with others, because comparing is quadratic.
const MAX_COMPARED_CONDITIONS: usize = 16;

/// Warns at `span` if `rule` can never succeed, or if one of `earlier_rules` shadows it.
/// `character` is the rule's user, if that is known.
pub fn check_movement_rule(
    rule: &MovementRule,
    earlier_rules: &[MovementRule],
    character: Option<&Character>,
    data: &Database,
    span: Span,
    diagnostics: &mut Diagnostics,
) {
    if let Some(reason) = find_failure_reason(rule, character, data) {
        diagnostics.add_warning(span, format!("a rule can never succeed: {reason}"));
    }
    if let Some(index) = earlier_rules.iter().position(|earlier| is_shadowed_by(rule, earlier)) {
        let number = earlier_rules.len() + 1;
        let earlier_number = index + 1;
        let message = format!(
            "rule {number} is never used, because rule {earlier_number} comes first and succeeds \
             whenever rule {number} would"
        );
        diagnostics.add_warning(span, message);
    }
}

/// Describes why `rule` always fails, or returns `None` if it may succeed.
fn find_failure_reason(
    rule: &MovementRule,
    character: Option<&Character>,
    data: &Database,
) -> Option<String> {
    let target = rule.target;
    let is_obstacle = character
        .is_some_and(|character| data.characters[character.progress.definition].is_obstacle);
    match rule.action {
        _ if is_obstacle && target.is_enemy() => Some("an obstacle has no foes".into()),
        action if rule.after_acting && !action.is_move_only() => {
            Some("`after_acting` needs the `action` `Approach`, `Advance` or `Retreat`".into())
        }
        Action::Assist(Assist::Drop) => (target == Target::ClosestObstacle)
            .then(|| "`Drop` needs a `target` that is not an obstacle".into()),
        Action::Assist(_) => (!target.is_ally() || target == Target::Me)
            .then(|| "its `action` needs a `target` that is another friend".into()),
        Action::Attack if !target.is_enemy() && target != Target::ClosestObstacle => {
            Some("`Attack` needs a `target` that is a foe or an obstacle".into())
        }
        Action::Retreat if !target.is_enemy() => {
            Some("`Retreat` needs a `target` that is a foe".into())
        }
        Action::Retreat | Action::Advance if !rule.range.allows_moving() => {
            Some("its `action` needs a `range` that allows moving: `Map` or `Reach`".into())
        }
        Action::Heal(_) if !target.is_ally() => {
            Some("`Heal` needs a `target` that is a friend".into())
        }
        Action::Heal(skill) if data.skills[skill].kind != SkillKind::Heal => {
            Some(format!("the `kind` of `{}` is not `Heal`", data.skills[skill].label.id))
        }
        Action::Heal(skill) | Action::Use(skill) => {
            find_skill_failure_reason(skill, target, character, data)
        }
        Action::Switch => (target != Target::Me).then(|| "`Switch` needs the `target` `Me`".into()),
        Action::Approach | Action::Advance | Action::Retreat | Action::Attack | Action::Command => {
            None
        }
    }
}

fn find_skill_failure_reason(
    skill_id: SkillId,
    target: Target,
    character: Option<&Character>,
    data: &Database,
) -> Option<String> {
    let skill = &data.skills[skill_id];
    let name = &skill.label.id;
    if data.terrain.rows().iter().any(|terrain| terrain.weapon == Some(skill_id)) {
        let is_valid = target.is_enemy() || target == Target::ClosestObstacle;
        (!is_valid).then(|| format!("`{name}` needs a `target` that is a foe or an obstacle"))
    } else if skill.is_attack() {
        Some(format!("`{name}` is an attack, which can be used only in a duel"))
    } else if skill.is_hostile() && !target.is_enemy() {
        Some(format!("`{name}` needs a `target` that is a foe"))
    } else if !skill.is_hostile() && !target.is_ally() && skill.tile_effect.is_none() {
        Some(format!("`{name}` needs a `target` that is a friend"))
    } else if skill.revives && target == Target::Me {
        Some(format!("`{name}` revives, so it needs a `target` other than `Me`"))
    } else if let Some(character) = character
        && !character.knows_skill(skill_id)
// A unit may receive an item later.
&& skill.item.is_none()
    {
        Some(format!("`{}` hasn't learned `{name}`", character.label.id))
    } else {
        None
    }
}

/// Whether `earlier` is known to succeed whenever `rule` would.
fn is_shadowed_by(rule: &MovementRule, earlier: &MovementRule) -> bool {
    let has_compatible_leash =
        earlier.within.is_none() || (earlier.post == rule.post && earlier.within == rule.within);
    let can_decline_attack = earlier.action == Action::Attack && !earlier.avoid.is_empty();
    covers_action(earlier, rule)
        && has_compatible_leash
        && (rule.after_acting || !earlier.after_acting)
        && !can_decline_attack
        && is_subset(&earlier.when, &rule.when)
        && is_subset(&earlier.only, &rule.only)
}

/// Whether the range, target and action of `earlier` succeed whenever those of `rule` would.
fn covers_action(earlier: &MovementRule, rule: &MovementRule) -> bool {
    let covers_enemy_target =
        earlier.target.is_enemy() && earlier.target != Target::Leader && rule.target.is_enemy();
    match (earlier.range, earlier.target, earlier.action) {
        // Staying in place always succeeds.
        (_, Target::Me, Action::Approach) => true,
        (
            TargetRange::Map,
            Target::ClosestFoe | Target::LowestHpFoe | Target::RandomFoe,
            Action::Approach,
        ) => {
            covers_enemy_target
                && matches!(rule.action, Action::Approach | Action::Attack)
                && rule.range != TargetRange::Adjacent
        }
        (TargetRange::Reach, _, Action::Attack) if covers_enemy_target => {
            rule.action == Action::Attack
        }
        // Otherwise only an identical, deterministic rule is known to be covered.
        (range, target, action) => {
            (range, target, action) == (rule.range, rule.target, rule.action)
                && earlier.command == rule.command
                && earlier.route == rule.route
                && earlier.post == rule.post
                && target != Target::RandomFoe
        }
    }
}

fn is_subset(subset: &[Condition], superset: &[Condition]) -> bool {
    subset.len() <= MAX_COMPARED_CONDITIONS
        && subset.iter().all(|condition| superset.contains(condition))
}
