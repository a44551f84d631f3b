//! Explains which movement rule a unit runs, and which target and tile that rule selects.

use std::collections::BTreeMap;

use super::ExplanationLine;
use super::movement_scores::{
    get_target_criteria, get_tile_criteria, list_candidate_lines, list_tile_lines,
};
use super::rule_failures::describe_failure;
use crate::describe::movement_rule::format_rule_definition;
use crate::rules::movement::PathCache;
use crate::rules::movement_ai::{
    CandidateScore, DecisionObserver, Deviation, MovementRule, RuleFailure, SelectedTarget,
    TileScore,
};
use crate::rules::{Battle, UnitId};

// The indentation levels of a rule and of its result.
const RULE_DEPTH: usize = 0;
const RESULT_DEPTH: usize = 1;

/// What the movement AI reported during one decision.
#[derive(Default)]
struct DecisionTrace {
    /// Keyed by rule index.
    rules: BTreeMap<usize, RuleTrace>,
    deviation: Option<Deviation>,
}

#[derive(Default)]
struct RuleTrace {
    failure: Option<RuleFailure>,
    candidates: Vec<CandidateScore>,
    tiles: Vec<TileScore>,
}

impl DecisionObserver for DecisionTrace {
    const TRACES_CANDIDATES: bool = true;
    const SEES_SECRET_RULES: bool = true;

    fn record_failure(&mut self, rule_index: usize, failure: RuleFailure) {
        self.rules.entry(rule_index).or_default().failure = Some(failure);
    }

    fn record_candidate(&mut self, rule_index: usize, score: CandidateScore) {
        self.rules.entry(rule_index).or_default().candidates.push(score);
    }

    fn record_tile(&mut self, rule_index: usize, score: TileScore) {
        self.rules.entry(rule_index).or_default().tiles.push(score);
    }

    fn record_deviation(&mut self, deviation: Deviation) {
        self.deviation = Some(deviation);
    }
}

/// Lists each movement rule of `unit` with its result, as if it were that unit's turn in `battle`.
pub fn explain_movement_decision(
    battle: &Battle,
    unit: UnitId,
    path_cache: &mut PathCache,
) -> Vec<ExplanationLine> {
    let mut trace = DecisionTrace::default();
    let decision = battle.preview_decision(unit, path_cache, &mut trace);
    let rules = battle.get_movement_rules(unit);
    let mut lines = list_order_changes(battle, unit);
    for (index, rule) in rules.iter().enumerate() {
        let mut rule_trace = trace.rules.remove(&index).unwrap_or_default();
        // The movement AI reports nothing for a rule after the selected one.
        if battle.is_rule_suspended(unit, index) {
            rule_trace.failure = Some(RuleFailure::Suspended);
        }
        let selected = decision
            .selection
            .and_then(|(selected_index, target)| (selected_index == index).then_some(target));
        let is_chosen = selected.is_some();

        let heading = format!("{}. {}", index + 1, format_rule_definition(battle, rule));
        lines.push(ExplanationLine { depth: RULE_DEPTH, text: heading, is_chosen });
        let result = describe_result(battle, unit, rule, &rule_trace, selected);
        lines.push(ExplanationLine { depth: RESULT_DEPTH, text: result, is_chosen });
        lines.extend(list_candidate_lines(battle, rule.target, rule_trace.candidates, selected));
        if !is_chosen {
            continue;
        }

        let reason = match trace.deviation {
            Some(deviation) => describe_deviation(deviation),
            None => {
                format!("{}, then lowest movement cost", get_tile_criteria(battle, rule.action))
            }
        };
        let text = format!("Stops on {}: {reason}.", decision.destination);
        lines.push(ExplanationLine { depth: RESULT_DEPTH, text, is_chosen });
        if trace.deviation.is_none() {
            lines.extend(list_tile_lines(
                battle,
                rule.action,
                rule_trace.tiles,
                decision.destination,
            ));
        }
    }
    if decision.selection.is_none() {
        let reason = if rules.is_empty() { "It has no orders" } else { "No rule succeeds" };
        let text = format!("{reason}, so it waits.");
        lines.push(ExplanationLine { depth: RULE_DEPTH, text, is_chosen: true });
    }
    lines
}

/// Says whether a status effect forges the orders of `unit`, or isolates it from its group.
fn list_order_changes(battle: &Battle, unit: UnitId) -> Vec<ExplanationLine> {
    let forged_controller = battle.find_forged_controller(unit);
    let mut texts = Vec::new();
    for effect in battle.get_combatant(unit).iter_status_effects() {
        let id = &effect.label.id;
        if forged_controller.is_some() && effect.forged_controller == forged_controller {
            texts.push(format!("The state `{id}` replaces its orders with these forged ones."));
        }
        if effect.isolates
            && let Some(group) = battle.get_group(unit)
        {
            let group_id = &battle.level().groups[group];
            texts.push(format!("The state `{id}` cuts it off from the group `{group_id}`."));
        }
    }
    let create_line = |text| ExplanationLine { depth: RULE_DEPTH, text, is_chosen: false };
    texts.into_iter().map(create_line).collect()
}

/// Says whether `rule` runs, fails or isn't evaluated. `selected` is its target if it runs.
fn describe_result(
    battle: &Battle,
    unit: UnitId,
    rule: &MovementRule,
    trace: &RuleTrace,
    selected: Option<SelectedTarget>,
) -> String {
    const NO_LEADER: &str = "Succeeds. No leader is available as a target, so it selects";
    match (trace.failure, selected) {
        // The rule failed for a leader, and was retried with another target.
        (Some(_), Some(SelectedTarget::Unit(target))) => {
            format!("{NO_LEADER} {}.", battle.format_unit_id(target))
        }
        (Some(failure), _) => {
            let has_candidates = !trace.candidates.is_empty();
            format!("Fails: {}.", describe_failure(battle, unit, rule, failure, has_candidates))
        }
        (None, Some(SelectedTarget::Unit(target)))
            if rule.is_redirected && !battle.is_leader(target) =>
        {
            format!("{NO_LEADER} the closest foe.")
        }
        (None, Some(SelectedTarget::Tile(pos))) if rule.action.is_aimed_at_tile(battle.data()) => {
            format!("Succeeds. It aims at {pos}, the valid tile that is nearest to its target.")
        }
        (None, Some(SelectedTarget::Unit(target)))
            if rule.action.get_siege_weapon(battle.data()).is_some() =>
        {
            format!("Succeeds. It fires at {}.", battle.format_unit_id(target))
        }
        (None, Some(_)) => format!("Succeeds. Target: {}.", get_target_criteria(rule.target)),
        (None, None) => "Not evaluated.".into(),
    }
}

fn describe_deviation(deviation: Deviation) -> String {
    match deviation {
        Deviation::Detour(goal) => {
            format!("its shortest route is blocked, so it goes round to {goal}")
        }
        Deviation::Hazard => "a closer tile would damage it and give no advantage".into(),
        Deviation::Threat => "the closest of the tiles least exposed to the foes in `avoid`".into(),
    }
}
