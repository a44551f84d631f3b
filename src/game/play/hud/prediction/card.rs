//! The card that lists the predicted actions and risks.

use bevy::prelude::*;

use super::parts::{
    BADGE_SIZE, build_action_badge, build_probability, format_action, format_name, get_risk_color,
};
use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::play::hud::card_parts::build_card_title;
use crate::game::play::hud::hp_chart::build_hp_chart;
use crate::game::play::prediction::{HighlightedUnit, TurnPlan};
use crate::game::ui::widgets::{caption, card, column, icon, row};
use crate::game::ui::{Element, theme};
use crate::prediction::enemy_phase::{
    EnemyPhasePrediction, IntentAction, PhaseSummary, PredictedAction, UnitRisk,
};
use crate::rules::{Battle, Outcome, UnitId};

/// The limit on the listed actions, waking units and risks.
const MAX_ROW_COUNT: usize = 8;
/// A plain move that is less probable is not listed.
const MIN_MOVE_PROBABILITY: f64 = 0.5;
/// The height of a line that highlights a unit. It is large enough to tap.
const ROW_HEIGHT: f32 = 26.0;

/// Describes `prediction`, which assumes that the turn ends with `unit` on its tile. Returns `None`
/// until it has a sample.
pub fn build_prediction_card(
    prediction: &EnemyPhasePrediction,
    battle: &Battle,
    unit: UnitId,
) -> Option<Element> {
    let plan = Some(TurnPlan { unit, destination: None, action: None });
    Some(TurnCard { summary: prediction.get_summary()?, battle, plan, highlighted: None }.build())
}

pub(super) struct TurnCard<'a> {
    pub summary: &'a PhaseSummary,
    pub battle: &'a Battle,
    pub plan: Option<TurnPlan>,
    pub highlighted: Option<UnitId>,
}

impl TurnCard<'_> {
    pub fn build(&self) -> Element {
        let title = match self.plan {
            None => "If the turn ended now".into(),
            Some(TurnPlan { action: Some(_), .. }) => "If the turn ends after this".into(),
            Some(plan) => format!("If the turn ends with {} here", self.format_name(plan.unit)),
        };
        card()
            .style(|node| node.row_gap = px(4))
            .child(build_card_title(title))
            .children(self.build_ending_row(Outcome::Defeat))
            .children(self.build_ending_row(Outcome::Victory))
            .children(self.build_waking_row())
            .child(column(0.0).children(self.build_action_rows()))
            .children(self.build_risks())
    }

    fn format_name(&self, unit: UnitId) -> String {
        format_name(self.summary, self.battle, unit)
    }

    /// Returns `None` if no sample ends in `outcome`.
    fn build_ending_row(&self, outcome: Outcome) -> Option<Element> {
        let text = describe::format_predicted_ending(outcome, &self.summary.get_ending(outcome)?);
        let (icon_name, color) = match outcome {
            Outcome::Defeat => ("skull", theme::ORANGE),
            Outcome::Victory => ("flag", theme::GREEN),
            Outcome::Undecided | Outcome::Retreat => return None,
        };
        Some(row(8.0).children([
            icon(SpriteCell::icon(icon_name), BADGE_SIZE),
            Element::text(text, 14.0, color).bold().grow(),
        ]))
    }

    fn build_waking_row(&self) -> Option<Element> {
        let units = &self.summary.waking_units;
        let names: Vec<_> =
            units.iter().take(MAX_ROW_COUNT).map(|&unit| self.format_name(unit)).collect();
        let mut text = format!("Wakes: {}", names.join(", "));
        if units.len() > names.len() {
            text += &format!(" and {} more", units.len() - names.len());
        }
        (!units.is_empty()).then(|| {
            row(8.0).children([
                icon(SpriteCell::icon("alert"), BADGE_SIZE),
                Element::text(text, 14.0, theme::TEXT).grow(),
            ])
        })
    }

    fn build_action_rows(&self) -> Vec<Element> {
        let mut actions = self.summary.actions.iter().filter(|entry| {
            entry.action != IntentAction::Move || entry.probability >= MIN_MOVE_PROBABILITY
        });
        let mut rows = Vec::new();
        if self.summary.iter_attacks().next().is_none() {
            rows.push(caption("Nobody attacks."));
        }
        rows.extend(actions.by_ref().take(MAX_ROW_COUNT).map(|entry| self.build_action_row(entry)));
        match actions.count() {
            0 => {}
            remaining_count => rows.push(caption(format!("and {remaining_count} more"))),
        }
        rows
    }

    fn build_action_row(&self, entry: &PredictedAction) -> Element {
        let PredictedAction { unit, action, probability } = *entry;
        let predicate = format_action(self.summary, self.battle, unit, action);
        let is_relevant = match (action, self.plan) {
            (IntentAction::Attack(target), Some(plan)) => target == plan.unit,
            (action, _) => matches!(action, IntentAction::Attack(_)),
        };
        let color = if is_relevant { theme::TEXT } else { theme::TEXT_MUTED };
        self.build_unit_row(unit)
            .child(build_action_badge(self.summary, unit, action))
            .child(
                Element::text(format!("{} {predicate}", self.format_name(unit)), 14.0, color)
                    .grow(),
            )
            .children(build_probability(probability))
    }

    /// An empty line that highlights `unit` on the map while it is pointed at.
    fn build_unit_row(&self, unit: UnitId) -> Element {
        let is_highlighted = self.highlighted == Some(unit);
        row(8.0)
            .padding(4.0, 0.0)
            .corner_radius(6.0)
            .background(if is_highlighted { theme::BUTTON } else { Color::NONE })
            .hover_value(HighlightedUnit(unit))
            .style(|node| {
                node.min_height = px(ROW_HEIGHT);
                node.margin = UiRect::horizontal(px(-4));
            })
    }

    /// Shows the HP and the risk of the plan's unit, then the risk of each other endangered member.
    fn build_risks(&self) -> Option<Element> {
        let planned_unit = self.plan.map(|plan| plan.unit);
        let other_units = self
            .summary
            .endangered_units
            .iter()
            .copied()
            .filter(|&unit| Some(unit) != planned_unit);
        let mut rows = Vec::new();
        for unit in planned_unit.into_iter().chain(other_units).take(MAX_ROW_COUNT) {
            let Some(risk) = self.summary.risks.get(&unit) else { continue };
            let state = self.battle.get_unit(unit);
            let can_change_hp = risk.hp_distribution.keys().any(|&hp| hp != state.hp);
            rows.push(self.build_risk_row(unit, risk, can_change_hp));
            if can_change_hp && Some(unit) == planned_unit {
                rows.push(build_hp_chart(&risk.hp_distribution, state.max_hp()));
            }
        }
        let frame = column(0.0).padding(10.0, 4.0).background(theme::BACKGROUND).corner_radius(8.0);
        (!rows.is_empty()).then(|| frame.children(rows))
    }

    fn build_risk_row(&self, unit: UnitId, risk: &UnitRisk, shows_hp: bool) -> Element {
        let color = get_risk_color(self.summary, risk.death_risk);
        let text = describe::format_death_risk(risk.death_risk);
        let hp_range = shows_hp.then(|| caption(describe::format_hp_range(&risk.hp_distribution)));
        self.build_unit_row(unit)
            .flex_wrap()
            .style(|node| {
                node.row_gap = px(0);
                node.align_content = AlignContent::Center;
            })
            .child(
                caption(self.format_name(unit))
                    .color(theme::TEXT)
                    .style(|node| node.flex_grow = 1.0),
            )
            .children(hp_range.map(Element::no_wrap))
            .child(Element::text(text, 14.0, color).bold().no_wrap())
    }
}
