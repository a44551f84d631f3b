//! Warns about events that can never run.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::connectivity::Connectivity;
use super::instruction_effects::iter_instructions;
use crate::content::diagnostics::Diagnostics;
use crate::content::resolve::condition::count_conditions;
use crate::content::source::Span;
use crate::rules::condition::{Condition, ConditionContext, UnitRef, UnitSelector};
use crate::rules::script::{Instruction, Owner, Script, Timing};
use crate::rules::{Battle, BattleConfig, Level, RegionId, ScriptId, VarId};

/// A `when` with more conditions than this is not evaluated for future turns.
const MAX_ANALYSED_CONDITIONS: usize = 16;

/// Checks the first `spans.len()` scripts of `level`, which are those that a file defines.
pub fn check_unreachable_events(
    level: &Level,
    spans: &[Span],
    data_scripts: &BTreeSet<ScriptId>,
    diagnostics: &mut Diagnostics,
) {
    if spans.is_empty() {
        return;
    }
    let mutable_vars = collect_mutable_vars(level);
    let enabled_scripts = collect_enabled_scripts(level);
    let battle = Battle::create_empty(Arc::new(level.clone()), BattleConfig::default());
    let mut connectivity = Connectivity::new(level);
    for ((id, script), &span) in level.scripts.iter().zip(spans) {
        // An event of a character or of the data may be intended for another level.
        if matches!(script.owner, Owner::Character(_)) || data_scripts.contains(&id) {
            continue;
        }
        let reason = if !script.starts_enabled && !enabled_scripts.contains(&id) {
            "`enabled` is `false`, and no `Enable` command names it".into()
        } else if !script.test_only && !can_conditions_hold(&battle, script, &mutable_vars) {
            "its `when` is false in every turn that it could run in, and no event changes that"
                .into()
        } else if let Some(connectivity) = &mut connectivity
            && let Some(region) = find_unreachable_region(script, connectivity)
        {
            format!("no unit has a path into `{}`", level.regions[region].id)
        } else {
            continue;
        };
        diagnostics.add_warning(span, format!("this event can never run: {reason}"));
    }
}

/// Collects the variables that can differ from their initial values.
fn collect_mutable_vars(level: &Level) -> BTreeSet<VarId> {
    let script_vars = iter_instructions(level).filter_map(Instruction::get_written_var);
    let rewards = level.data.characters.rows().iter().flat_map(|character| &character.reward.vars);
    let carried_vars = level.vars.iter().filter(|(_, var)| var.is_party_var || var.is_campaign_var);
    script_vars.chain(rewards.map(|&(var, _)| var)).chain(carried_vars.map(|(id, _)| id)).collect()
}

/// Collects the scripts that an `Enable` command names.
fn collect_enabled_scripts(level: &Level) -> BTreeSet<ScriptId> {
    let mut enabled_scripts = BTreeSet::new();
    // Many instructions can share one long list, so each list is read only once.
    let mut visited_lists = BTreeSet::new();
    for instruction in iter_instructions(level) {
        if let Instruction::Switch(scripts, true) = instruction
            && visited_lists.insert(Arc::as_ptr(scripts).cast::<()>())
        {
            enabled_scripts.extend(scripts.iter().copied());
        }
    }
    enabled_scripts
}

/// Evaluates the conditions of `script` that depend only on the turn and on constant variables.
fn can_conditions_hold(battle: &Battle, script: &Script, mutable_vars: &BTreeSet<VarId>) -> bool {
    let is_dynamic = |condition: &Condition| match condition {
        Condition::Var(var, _) | Condition::Equals(var, _) => mutable_vars.contains(var),
        Condition::Turn(_)
        | Condition::Survive(_)
        | Condition::All(_)
        | Condition::Any(_)
        | Condition::Not(_)
        | Condition::Worded(..) => false,
        // Treating a condition as dynamic is always safe: it can only suppress the warning.
        _ => true,
    };
    let static_conditions: Vec<_> =
        script.when.iter().filter(|condition| !condition.contains(is_dynamic)).cloned().collect();
    let context = ConditionContext::for_level(battle);
    if matches!(script.on, Timing::Start) {
        return context.evaluate_all(&static_conditions);
    }
    count_conditions(&static_conditions) > MAX_ANALYSED_CONDITIONS
        || context.is_eventually_true(&static_conditions)
}

fn find_unreachable_region(script: &Script, connectivity: &mut Connectivity) -> Option<RegionId> {
    // Only the party uses menu commands.
    let is_party_only = script.get_command_name().is_some();
    iter_required_regions(script)
        .find(|&region| !connectivity.can_any_unit_reach(region, is_party_only))
}

/// Iterates over the regions that `Me` is known to have to be in for `script` to run.
fn iter_required_regions(script: &Script) -> impl Iterator<Item = RegionId> {
    let from_timing = match script.on {
        Timing::Enters(region) | Timing::StopsIn(region) => Some(region),
        _ => None,
    };
    let from_conditions = script.when.iter().filter_map(|condition| match *condition {
        Condition::Is(UnitRef::Me, UnitSelector::In(region))
        | Condition::Reaches(UnitSelector::Me, region) => Some(region),
        _ => None,
    });
    from_timing.into_iter().chain(from_conditions)
}
