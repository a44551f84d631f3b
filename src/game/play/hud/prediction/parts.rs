//! The texts and badges that the prediction's cards and labels share.

use bevy::prelude::*;

use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::ui::widgets::{caption, icon, row};
use crate::game::ui::{Element, theme};
use crate::prediction::enemy_phase::{DeathRisk, IntentAction, PhaseSummary};
use crate::rules::movement_ai::{Action, MovementRule};
use crate::rules::{Battle, Outcome, UnitId};

pub(super) const BADGE_SIZE: f32 = 20.0;
/// An action that is at least this probable is listed without its probability.
const CERTAIN_PROBABILITY: f64 = 0.995;

/// `unit` may be a summoned unit that `battle` lacks.
pub(super) fn format_name(summary: &PhaseSummary, battle: &Battle, unit: UnitId) -> String {
    let summoned_name = summary.summoned_names.get(&unit).cloned();
    summoned_name.unwrap_or_else(|| describe::format_unit_name(battle, unit))
}

/// Formats `action` as the predicate of a sentence about `unit`: `attacks Ilse`.
pub(super) fn format_action(
    summary: &PhaseSummary,
    battle: &Battle,
    unit: UnitId,
    action: IntentAction,
) -> String {
    let format_target = |target| {
        if target == unit { "itself".into() } else { format_name(summary, battle, target) }
    };
    match action {
        IntentAction::Attack(target) => format!("attacks {}", format_target(target)),
        IntentAction::Support(target) => match get_rule(summary, battle, unit) {
            Some(MovementRule { action: Action::Heal(_), .. }) => {
                format!("heals {}", format_target(target))
            }
            Some(rule) if rule.action.is_aimed_at_tile(battle.data()) => {
                format!("uses {}", describe::get_action_name(battle, rule))
            }
            _ => format!("helps {}", format_target(target)),
        },
        IntentAction::Move => "moves".into(),
    }
}

fn get_rule<'a>(
    summary: &PhaseSummary,
    battle: &'a Battle,
    unit: UnitId,
) -> Option<&'a MovementRule> {
    // A summoned unit has no rule index.
    let rule_index = summary.intents.get(&unit).and_then(|intent| intent.rule_index);
    rule_index.and_then(|index| battle.get_movement_rules(unit).get(index))
}

/// Returns `None` for an action that is taken in almost every sample.
pub(super) fn build_probability(probability: f64) -> Option<Element> {
    (probability < CERTAIN_PROBABILITY)
        .then(|| caption(describe::format_percent(probability)).no_wrap())
}

pub(super) fn get_risk_color(summary: &PhaseSummary, risk: DeathRisk) -> Color {
    // Green would suggest that the turn is safe.
    if risk.is_ruled_out() && summary.get_ending(Outcome::Defeat).is_some() {
        return theme::TEXT_MUTED;
    }
    match risk {
        DeathRisk::Safe | DeathRisk::NoVisibleThreat => theme::GREEN,
        DeathRisk::Unknown | DeathRisk::Rare => theme::GOLD,
        DeathRisk::Chance(_) => theme::ORANGE,
    }
}

/// The attacker's number for an attack, and otherwise an icon for the kind of `action`.
pub(super) fn build_action_badge(
    summary: &PhaseSummary,
    unit: UnitId,
    action: IntentAction,
) -> Element {
    match action {
        IntentAction::Attack(_) => {
            let number = summary.intents.get(&unit).and_then(|intent| intent.attacker_number);
            build_attacker_badge(number.unwrap_or_default(), BADGE_SIZE)
        }
        IntentAction::Support(_) => icon(SpriteCell::icon("heart"), BADGE_SIZE),
        IntentAction::Move => icon(SpriteCell::icon("boot"), BADGE_SIZE),
    }
}

/// A disc with an attacker's position in the order of all attackers.
pub(super) fn build_attacker_badge(attacker_number: usize, size: f32) -> Element {
    let font_size = size * if attacker_number < 100 { 0.62 } else { 0.4 };
    let number = Element::text(attacker_number.to_string(), font_size, theme::OUTLINE);
    row(0.0)
        .center()
        .size(size, size)
        .corner_radius(size / 2.0)
        .background(theme::ORANGE)
        .child(number.bold().no_wrap())
}
