//! A player that gives arbitrary legal commands, including those that no bot would.
//!
//! `proptest` generates its choices, so a failing sequence of commands shrinks to a minimal one.

use std::cell::RefCell;

use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use proptest::{collection, option};
use sortie::rules::movement::MovementRange;
use sortie::rules::{Battle, Command, SkillSelection, UnitId};

use super::party::list_party_commands;
use crate::support::DEFAULT_LEVEL;

/// Several times the number of commands in a typical battle, so that few sequences end early.
const MAX_CHOICE_COUNT: usize = 500;
const MAX_SHRINK_ITERATION_COUNT: u32 = 2_000;
/// The weight of the move command relative to each other one. Without it, units would seldom move.
const MOVE_WEIGHT: usize = 8;
const MAX_TARGET_DISTANCE: u32 = 3;

/// The choices that determine one command. Each is an index into the options that the battle offers
/// at that time, so any sequence of them is legal, however it is shrunk.
#[derive(Clone, Debug)]
struct Choice {
    unit: Index,
    destination: Index,
    /// The inventory item to equip, or `None` to unequip.
    item: Option<Index>,
    command: Index,
}

fn create_choice_strategy() -> impl Strategy<Value = Choice> {
    (any::<Index>(), any::<Index>(), option::weighted(0.75, any::<Index>()), any::<Index>())
        .prop_map(|(unit, destination, item, command)| Choice { unit, destination, item, command })
}

pub struct RandomPlayer {
    choices: std::vec::IntoIter<Choice>,
    prints_commands: bool,
}

impl RandomPlayer {
    /// Selects a legal command for `battle`, which must accept commands. When the choices run out,
    /// it selects the default duel action or ends the phase.
    pub fn select_command(&mut self, battle: &Battle) -> Command {
        let chosen_command = self.choices.next().and_then(|choice| {
            let mut commands = list_commands(battle, &choice);
            commands.retain(|&command| battle.check_command(command).is_ok());
            get_element(&commands, choice.command)
        });
        let command = chosen_command.unwrap_or(match battle.get_choosing_unit() {
            Some(_) => Command::DuelAction(None),
            None => Command::EndPhase,
        });
        if self.prints_commands {
            println!("{command:?}");
        }
        command
    }
}

/// Calls `property` with a player that `seed` determines. If it panics, shrinks the player's
/// choices, and runs it again on the minimal ones with their commands printed.
pub fn check_property(seed: u64, mut property: impl FnMut(RandomPlayer)) {
    if let Some(choices) = find_minimal_failure(seed, &mut property) {
        println!("seed {seed}: the minimal failing sequence has {} choices:", choices.len());
        property(RandomPlayer { choices: choices.into_iter(), prints_commands: true });
        panic!("seed {seed}: the failure did not recur with the minimal sequence");
    }
}

/// Returns the shrunk choices with which `property` panics, or `None` if it passes.
fn find_minimal_failure(seed: u64, property: impl FnMut(RandomPlayer)) -> Option<Vec<Choice>> {
    let mut runner = TestRunner::new(Config {
        cases: 1,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: MAX_SHRINK_ITERATION_COUNT,
        ..Config::default()
    });
    let strategy = collection::vec(create_choice_strategy(), 0..=MAX_CHOICE_COUNT);
    let property = RefCell::new(property);
    let result = runner.run(&strategy, |choices| {
        let player = RandomPlayer { choices: choices.into_iter(), prints_commands: false };
        property.borrow_mut()(player);
        Ok(())
    });
    match result {
        Ok(()) => None,
        Err(TestError::Fail(_, choices)) => Some(choices),
        Err(TestError::Abort(reason)) => panic!("seed {seed}: proptest aborted: {reason}"),
    }
}

/// The commands that `choice` selects among. They may be illegal.
fn list_commands(battle: &Battle, choice: &Choice) -> Vec<Command> {
    if battle.get_choosing_unit().is_some() {
        let options = battle.list_duel_options().into_iter().map(|option| Some(option.command));
        return std::iter::once(None).chain(options).map(Command::DuelAction).collect();
    }
    let units = Vec::from_iter(battle.iter_actionable_units());
    get_element(&units, choice.unit).map_or_default(|unit| list_map_commands(battle, unit, choice))
}

/// The commands for `unit` outside a duel. Shrinking prefers the first, which is to wait.
fn list_map_commands(battle: &Battle, unit: UnitId, choice: &Choice) -> Vec<Command> {
    let character = battle.get_character(unit);
    let skills: Vec<_> = character
        .iter_learned_skills()
        .chain(character.item_skills.iter().copied())
        .chain(battle.get_siege_weapon(unit))
        .collect();
    let to = *choice.destination.get(MovementRange::for_unit(battle, unit).positions());

    let mut commands = vec![Command::Wait { unit }];
    commands.extend([Command::Move { unit, to }; MOVE_WEIGHT]);
    commands.extend(list_party_commands(battle, unit));
    for (target, _) in battle.units().iter() {
        if battle.get_distance(unit, target) > MAX_TARGET_DISTANCE {
            continue;
        }
        commands.push(Command::Swap { unit, with: target });
        commands.push(Command::Rescue { unit, target });
        let [give, take] = [unit, target].map(|owner| {
            get_element(&battle.get_character(owner).progress.inventory, choice.destination)
        });
        for (give, take) in [(give, None), (None, take), (give, take)] {
            commands.push(Command::Trade { unit, with: target, give, take });
        }
        commands.push(Command::Attack { unit, target, selection: None });
        for &skill in &skills {
            let selection = Some(SkillSelection::Skill(skill));
            commands.push(Command::UseSkill { unit, target, skill });
            commands.push(Command::UseSkillOption { unit, target, skill, option_index: 1 });
            commands.push(Command::Attack { unit, target, selection });
        }
        for script in battle.list_script_commands() {
            commands.push(Command::Interact { unit, script, target });
        }
    }
    for action in battle.list_tile_actions(unit) {
        let pos = get_element(&battle.list_tile_targets(unit, action), choice.destination);
        commands.extend(pos.map(|pos| Command::UseOnTile { unit, action, pos }));
    }
    for &skill in &skills {
        commands.push(Command::SetDefaultAttack { unit, selection: SkillSelection::Skill(skill) });
    }
    let item = choice.item.and_then(|index| get_element(&character.progress.inventory, index));
    for (slot, _) in battle.data().slots.iter() {
        commands.push(Command::Equip { unit, slot, item });
    }
    commands
}

/// The element of `elements` that `index` selects, or `None` if there are none.
fn get_element<T: Copy>(elements: &[T], index: Index) -> Option<T> {
    (!elements.is_empty()).then(|| *index.get(elements))
}

#[test]
fn a_failing_sequence_shrinks_to_the_choice_that_causes_the_failure() {
    let battle = DEFAULT_LEVEL.start_battle();
    let never_attacks = |mut player: RandomPlayer| {
        for _ in 0..MAX_CHOICE_COUNT {
            assert!(!matches!(player.select_command(&battle), Command::Attack { .. }));
        }
    };
    assert_eq!(find_minimal_failure(0, never_attacks).map(|choices| choices.len()), Some(1));
}
