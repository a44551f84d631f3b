//! The lines of an AI unit's card that say what it would do now.

use super::parts::{BADGE_SIZE, build_action_badge, build_probability, format_action};
use crate::game::assets::SpriteCell;
use crate::game::play::prediction::HighlightedUnit;
use crate::game::ui::widgets::{body_text, caption, column, icon, row};
use crate::game::ui::{Element, theme};
use crate::prediction::enemy_phase::{IntentAction, PhaseSummary};
use crate::rules::{Battle, UnitId};

/// The least probable actions beyond this count are omitted.
const MAX_ROW_COUNT: usize = 3;

pub(super) fn build_intent(summary: &PhaseSummary, battle: &Battle, unit: UnitId) -> Element {
    let mut actions = summary.intents.get(&unit).map_or_default(|intent| intent.actions.clone());
    actions.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    let attacks = actions.iter().any(|(action, _)| matches!(action, IntentAction::Attack(_)));

    let total_probability: f64 = actions.iter().map(|(_, probability)| probability).sum();
    let mut rows = Vec::new();
    for (action, probability) in actions.into_iter().take(MAX_ROW_COUNT) {
        let prefix = match rows.is_empty() {
            true if summary.waking_units.contains(&unit) => "Now: wakes and",
            true => "Now:",
            // A unit with several turns takes more than one of the actions.
            false if total_probability > 1.5 => "and",
            false => "or",
        };
        let text = format!("{prefix} {}", format_action(summary, battle, unit, action));
        let badge = build_action_badge(summary, unit, action);
        rows.push(build_row(badge, &text).children(build_probability(probability)));
    }
    if rows.is_empty() {
        rows.push(build_row(icon(SpriteCell::icon("hourglass"), BADGE_SIZE), "Now: does nothing"));
    }
    if battle.has_secret_rules(unit) {
        rows.push(caption("unless its secret order applies"));
    }
    column(2.0)
        .padding(8.0, 4.0)
        .corner_radius(6.0)
        .background(if attacks { theme::DARK_RED } else { theme::BACKGROUND })
        .hover_value(HighlightedUnit(unit))
        .children(rows)
}

fn build_row(badge: Element, text: &str) -> Element {
    row(8.0).children([badge, body_text(text).bold().grow()])
}
