//! Determines whether scripts could invalidate the damage bound before the player's next turn.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::rules::condition::{Condition, ConditionContext, UnitRef, UnitSelector};
use crate::rules::script::{Instruction, Owner, Phase, Script, Timing};
use crate::rules::{Battle, Controller, Presence, ScriptId, SideId, UnitId, VarId};

/// Whether no script that may run can increase the damage to the party.
///
/// `battle` must be in the enemy phase, in which no party unit moves. `may_fight` must return
/// `true` for every unit that may use a skill or be affected by one.
pub(super) fn are_scripts_harmless(battle: &Battle, may_fight: impl Fn(UnitId) -> bool) -> bool {
    if battle.units().rows().iter().any(|unit| unit.presence == Presence::AwaitingConditions) {
        return false;
    }
    let level = battle.level();
    let mut unchecked_scripts: Vec<_> = level
        .scripts
        .iter()
        .filter(|&(script_id, script)| can_be_triggered(battle, script_id, script, &may_fight))
        .map(|(_, script)| script)
        .collect();
    let definitions = level.data.characters.rows().iter();
    let rewards = definitions.flat_map(|definition| &definition.reward.vars);
    let mut written_vars: BTreeSet<_> = rewards.map(|&(var, _)| var).collect();
    for delayed in battle.get_delayed_scripts() {
        let script = &level.scripts[delayed.invocation.script];
        if script.is_secret || (delayed.turn, delayed.side) > (battle.turn() + 1, SideId::PARTY) {
            continue;
        }
        let instructions = delayed.get_remaining_instructions(script);
        if !are_instructions_harmless(battle, instructions, delayed.side == SideId::PARTY) {
            return false;
        }
        written_vars.extend(instructions.iter().filter_map(Instruction::get_written_var));
    }

    // One script can write a variable that another tests, so iterate to a fixed point.
    loop {
        let runnable_scripts: Vec<_> = unchecked_scripts
            .extract_if(.., |script| may_conditions_hold(battle, script, &written_vars))
            .collect();
        if !runnable_scripts.iter().all(|script| is_script_harmless(battle, script)) {
            return false;
        }
        let previous_count = written_vars.len();
        let instructions = runnable_scripts.iter().flat_map(|script| &script.then);
        written_vars.extend(instructions.filter_map(Instruction::get_written_var));
        if written_vars.len() == previous_count {
            return true;
        }
    }
}

/// When a [`Timing`] can occur between the start of the enemy phase and the player's next turn.
#[derive(Clone, Copy, PartialEq)]
enum TriggerKind {
    Never,
    /// At a phase boundary in the current turn.
    CurrentTurn,
    /// At the start of the next party phase.
    NextTurn,
    /// At a phase boundary in either turn.
    EitherTurn,
    /// When a unit moves or acts.
    UnitTurn,
    /// When a unit uses a skill or is affected by one.
    Combat,
}

impl TriggerKind {
    fn from_timing(timing: &Timing) -> Self {
        match timing {
            Timing::Start
            | Timing::Victory
            | Timing::Defeat
            | Timing::CommandOn(_)
            | Timing::PhaseEnd(Phase::Of(SideId::PARTY)) => Self::Never,
            Timing::PhaseStart(Phase::Of(SideId::PARTY)) => Self::NextTurn,
            Timing::PhaseStart(Phase::Of(_)) | Timing::PhaseEnd(_) => Self::CurrentTurn,
            Timing::PhaseStart(Phase::Own) => Self::EitherTurn,
            Timing::Moved
            | Timing::Acted
            | Timing::Enters(_)
            | Timing::StopsIn(_)
            | Timing::Command(_)
            | Timing::CommandAt(_) => Self::UnitTurn,
            Timing::BeforeDuel
            | Timing::AfterDuel
            | Timing::Meets(..)
            | Timing::DealsDamage
            | Timing::TakesDamage
            | Timing::Strikes
            | Timing::Struck
            | Timing::Pushes
            | Timing::Pushed
            | Timing::Falls => Self::Combat,
        }
    }

    /// Returns a range that contains every turn in which the trigger can occur.
    fn get_turn_range(self, current_turn: u32) -> RangeInclusive<u32> {
        let next_turn = current_turn + 1;
        match self {
            Self::CurrentTurn => current_turn..=current_turn,
            Self::NextTurn => next_turn..=next_turn,
            Self::Never | Self::EitherTurn | Self::UnitTurn | Self::Combat => {
                current_turn..=next_turn
            }
        }
    }
}

/// Whether `script` is public and enabled, and its trigger can occur.
fn can_be_triggered(
    battle: &Battle,
    script_id: ScriptId,
    script: &Script,
    may_fight: impl Fn(UnitId) -> bool,
) -> bool {
    let trigger = TriggerKind::from_timing(&script.on);
    if trigger == TriggerKind::Never || script.is_secret {
        return false;
    }
    if let Some(name) = script.get_tile_command_name() {
        let controllers = battle.level().controllers.rows().iter();
        if controllers.flat_map(Controller::movement_rules).all(|rule| rule.command != name) {
            return false;
        }
    }
    if let Timing::Command(name) = &script.on
        && !has_rule_with_command(battle, name)
    {
        return false;
    }
    match script.owner {
        Owner::Level => battle.is_script_enabled(script_id, None),
        Owner::Entry(_) | Owner::Character(_) => {
            let sides = battle.level().sides.iter();
            sides.flat_map(|(side, _)| battle.get_roster(side)).any(|&unit| {
                battle.owns_script(unit, script)
                    && battle.is_script_enabled(script_id, Some(unit))
                    && (trigger != TriggerKind::Combat || may_fight(unit))
            })
        }
    }
}

/// Whether an own or a forged movement rule of a unit on the map uses the named command `name`.
fn has_rule_with_command(battle: &Battle, name: &str) -> bool {
    let sides = battle.level().sides.iter();
    sides.flat_map(|(side, _)| battle.get_roster(side)).any(|&unit| {
        let own_rules =
            battle.level().controllers[battle.get_unit(unit).controller].movement_rules();
        own_rules.iter().chain(battle.get_movement_rules(unit)).any(|rule| rule.command == name)
    })
}

/// Returns `false` only if a condition of `script` is certain to be false when it is triggered.
fn may_conditions_hold(battle: &Battle, script: &Script, written_vars: &BTreeSet<VarId>) -> bool {
    let context = ConditionContext::for_level(battle);
    let trigger = TriggerKind::from_timing(&script.on);
    script.when.iter().all(|condition| {
        if trigger == TriggerKind::UnitTurn
            && let Condition::Is(UnitRef::Me, selector) = *condition
        {
            return !selects_only_party(battle, selector);
        }
        condition.contains(|term| is_unpredictable(term, written_vars))
            || trigger
                .get_turn_range(battle.turn())
                .any(|turn| context.with_future_turn(turn).evaluate_condition(condition))
    })
}

/// Whether `selector` can match only party units for the rest of the phase.
fn selects_only_party(battle: &Battle, selector: UnitSelector) -> bool {
    if matches!(selector, UnitSelector::Me | UnitSelector::Remembered(_) | UnitSelector::In(_)) {
        return false;
    }
    let units = ConditionContext::for_level(battle).list_units(selector);
    units.iter().all(|&unit| battle.get_unit(unit).side == SideId::PARTY)
}

/// Whether `term`, ignoring its operands, may change for any reason other than the turn number.
fn is_unpredictable(term: &Condition, written_vars: &BTreeSet<VarId>) -> bool {
    match term {
        Condition::Var(var, _) | Condition::Equals(var, _) => written_vars.contains(var),
        Condition::Turn(_) | Condition::Survive(_) | Condition::Difficulty(_) => false,
        Condition::All(_) | Condition::Any(_) | Condition::Not(_) | Condition::Worded(..) => false,
        // `true` is the conservative answer for any condition.
        _ => true,
    }
}

fn is_script_harmless(battle: &Battle, script: &Script) -> bool {
    // No attack follows such a script, so only direct damage matters: its own, or that of a script
    // that it triggers.
    let runs_after_attacks = TriggerKind::from_timing(&script.on) == TriggerKind::NextTurn;
    are_instructions_harmless(battle, &script.then, runs_after_attacks)
}

fn are_instructions_harmless(
    battle: &Battle,
    instructions: &[Instruction],
    runs_after_attacks: bool,
) -> bool {
    let is_hidden = |unit| battle.get_unit(unit).presence == Presence::Hidden;
    instructions.iter().all(|instruction| match instruction {
        Instruction::Hurt(..) | Instruction::Move(..) => false,
        Instruction::Say(..)
        | Instruction::Backdrop(_)
        | Instruction::Choice(_)
        | Instruction::JumpUnless(..)
        | Instruction::Jump(_)
        | Instruction::Camera(_)
        | Instruction::Sound(_)
        | Instruction::Music(_)
        | Instruction::Effect(..)
        | Instruction::Set(..)
        | Instruction::Add(..)
        | Instruction::Roll(..)
        | Instruction::Compute(..)
        | Instruction::ComputeFor(..)
        | Instruction::Remember(..)
        | Instruction::Wait(_)
        | Instruction::Give(..)
        | Instruction::Take(..)
        | Instruction::Heal(..)
        | Instruction::Withdraw(_)
        | Instruction::Seize(_)
        | Instruction::Switch(_, false)
        | Instruction::Win
        | Instruction::Lose => true,
        // A preview never spawns hidden units.
        Instruction::Show(group) => runs_after_attacks || battle.iter_group(*group).all(is_hidden),
        Instruction::Summon(_)
        | Instruction::Replace(..)
        | Instruction::Revive(..)
        | Instruction::Join(..)
        | Instruction::Orders(..)
        | Instruction::Change(..)
        | Instruction::Refresh(_)
        | Instruction::AddState(..)
        | Instruction::RemoveState(..)
        | Instruction::Terrain(..)
        | Instruction::Switch(_, true) => runs_after_attacks,
    })
}
