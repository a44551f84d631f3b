//! Properties of random levels that use every feature at once.
//!
//! A debug build also checks each command of the movement AI for legality, and all arithmetic for
//! overflow.

use std::collections::BTreeSet;

use sortie::content::{self, Source};
use sortie::describe::log;
use sortie::replay::History;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, Event, Outcome, PendingStep, Presence};
use sortie::simulation::BotPolicy;
use sortie::storage::{ResumedBattle, SaveFile, SaveKind};

use super::random_player::{self, RandomPlayer};
use super::{get_seeds, get_variant_name, oracle, scripted};
use crate::support::{format_state, load_level, serialize_save};

const TURN_LIMIT: u32 = 4;
/// Far more steps than any of these battles needs.
const MAX_STEP_COUNT: usize = 50_000;

enum Player {
    CarelessBot,
    Random(RandomPlayer),
}

impl Player {
    /// The player's next command, or `None` if the battle should take its next step without one.
    fn select_command(&mut self, battle: &Battle, path_cache: &mut PathCache) -> Option<Command> {
        match self {
            Self::CarelessBot if battle.get_pending_step() == PendingStep::PlayerCommand => {
                Some(BotPolicy::Careless.select_commands(battle, path_cache)[0])
            }
            Self::CarelessBot => None,
            Self::Random(player) => {
                battle.accepts_commands().then(|| player.select_command(battle))
            }
        }
    }
}

/// One step of a battle, or one command of the player.
struct Step<'a> {
    before: &'a Battle,
    command: Option<Command>,
    events: &'a [Event],
    after: &'a Battle,
}

fn create_battle(seed: u64) -> Battle {
    Battle::new(load_level(&scripted::generate_level(seed)), seed).with_turn_limit(TURN_LIMIT)
}

/// Calls `property` with each of `seed_count` seeds and its player: a random one for an even seed,
/// and the careless bot for an odd one.
fn for_each_seed(seed_count: u64, mut property: impl FnMut(u64, Player)) {
    for seed in get_seeds(seed_count) {
        if seed.is_multiple_of(2) {
            random_player::check_property(seed, |player| property(seed, Player::Random(player)));
        } else {
            property(seed, Player::CarelessBot);
        }
    }
}

/// Plays the battle of `seed` to its end with one path cache, and calls `on_step` after each step.
/// Returns the outcome and the last turn.
fn play_battle(seed: u64, mut player: Player, mut on_step: impl FnMut(Step)) -> (Outcome, u32) {
    let mut battle = create_battle(seed);
    let mut path_cache = PathCache::default();
    for _ in 0..MAX_STEP_COUNT {
        if let PendingStep::Finished(outcome) = battle.get_pending_step() {
            return (outcome, battle.turn());
        }
        let command = player.select_command(&battle, &mut path_cache);
        let before = battle.clone();
        let mut events = Vec::new();
        let emit = &mut |event| events.push(event);
        match command {
            Some(command) => {
                assert_eq!(battle.apply_command(command, emit), Ok(()), "seed {seed}: {command:?}");
            }
            None => battle.step(&mut path_cache, emit),
        }
        on_step(Step { before: &before, command, events: &events, after: &battle });
    }
    panic!("seed {seed}: the battle did not end within {MAX_STEP_COUNT} steps");
}

/// Asserts that the rosters, the map's occupants and the units' own state agree.
#[track_caller]
fn assert_consistent_state(battle: &Battle, seed: u64) {
    let mut roster_entries = Vec::new();
    for (side, _) in battle.level().sides.iter() {
        let roster = battle.get_roster(side);
        assert!(roster.is_sorted(), "seed {seed}");
        assert!(roster.iter().all(|&unit| battle.get_unit(unit).side == side), "seed {seed}");
        roster_entries.extend(roster.iter().map(|&unit| (unit, battle.get_unit(unit).pos)));
    }
    roster_entries.sort();
    let mut occupants: Vec<_> = battle
        .map()
        .iter_positions()
        .filter_map(|pos| Some((battle.get_unit_at(pos)?, pos)))
        .collect();
    occupants.sort();
    assert_eq!(occupants, roster_entries, "seed {seed}");

    for (id, unit) in battle.units().iter() {
        // A unit that dies in a duel keeps its tile until the duel ends.
        let may_await_removal = battle.get_duel_units().is_some() && !unit.is_active();
        let carrier_count =
            battle.units().rows().iter().filter(|other| other.passenger == Some(id)).count();
        assert_eq!(
            carrier_count,
            usize::from(unit.presence == Presence::Carried),
            "seed {seed}: {id:?}"
        );
        assert!(unit.passenger.is_none() || battle.is_on_roster(id), "seed {seed}: {id:?}");
        let is_roster_correct = unit.is_active() == battle.is_on_roster(id);
        assert!(may_await_removal || is_roster_correct, "seed {seed}: {id:?}");
        assert!((0..=unit.max_hp()).contains(&unit.hp), "seed {seed}: {id:?}");
        assert!(!battle.is_body(id) || unit.is_dead(), "seed {seed}: {id:?}");
        let is_reserve = unit.presence == Presence::Reserve && !unit.is_dead();
        assert_eq!(battle.iter_reserves(unit.side).any(|other| other == id), is_reserve);
    }
}

#[test]
fn battles_end_and_keep_a_consistent_state() {
    let mut timings = BTreeSet::new();
    let mut instructions = BTreeSet::new();
    let mut outcomes = BTreeSet::new();
    let mut event_names = BTreeSet::new();
    for_each_seed(170, |seed, player| {
        let (outcome, last_turn) = play_battle(seed, player, |Step { events, after, .. }| {
            assert_consistent_state(after, seed);
            for &event in events {
                // Formatting must not panic on any event.
                log::format_text(after, event);
                event_names.insert(get_variant_name(&event));
                if let Event::ScriptStarted { script, .. } = event {
                    let script = &after.level().scripts[script];
                    timings.insert(get_variant_name(&script.on));
                    instructions.extend(script.then.iter().map(get_variant_name));
                }
            }
        });
        assert!(last_turn <= TURN_LIMIT || outcome == Outcome::Undecided, "seed {seed}");
        outcomes.insert(outcome);
    });
    // Exact counts, so that the generator can't stop covering a variant unnoticed.
    assert_eq!(timings.len(), 20, "{timings:?}");
    assert_eq!(instructions.len(), 32, "{instructions:?}");
    assert_eq!(outcomes.len(), 4, "{outcomes:?}");
    for name in ["Traded", "Refreshed", "Rescued", "Dropped", "ItemBroke", "Revived"] {
        assert!(event_names.contains(name), "no {name} in {event_names:?}");
    }
}

#[test]
fn decisions_match_the_oracle_and_an_empty_cache() {
    let mut targets = BTreeSet::new();
    let mut actions = BTreeSet::new();
    let mut changed_map_count = 0;
    for_each_seed(140, |seed, player| {
        play_battle(seed, player, |Step { before, events, .. }| {
            let [Event::DecisionMade { unit, decision }] = *events else { return };
            let allowed_decisions = oracle::list_allowed_decisions(before, unit);
            assert!(allowed_decisions.contains(&decision), "seed {seed}: {events:?}");

            let mut uncached_events = Vec::new();
            let emit = &mut |event| uncached_events.push(event);
            before.clone().step(&mut PathCache::default(), emit);
            assert_eq!(events, uncached_events, "seed {seed}");

            changed_map_count += usize::from(!std::ptr::eq(before.map(), &*before.level().map));
            if let Some((rule_index, _)) = decision.selection {
                let rule = &before.get_movement_rules(unit)[rule_index];
                targets.insert(get_variant_name(&rule.target));
                actions.insert(get_variant_name(&rule.action));
            }
        });
    });
    assert_eq!(targets.len(), 12, "{targets:?}");
    assert_eq!(actions.len(), 9, "{actions:?}");
    assert!(changed_map_count > 100, "only {changed_map_count} decisions were on a changed map");
}

#[test]
fn the_bots_give_only_legal_commands() {
    // One battle with the full bot takes as long as dozens with the careless one.
    for (policy, seed_count) in [(BotPolicy::Careless, 30), (BotPolicy::Bot, 2)] {
        for seed in get_seeds(seed_count) {
            let mut battle = create_battle(seed).with_turn_limit(2);
            let mut path_cache = PathCache::default();
            let assert_legal = &mut |battle: &Battle, command| {
                assert_eq!(battle.check_command(command), Ok(()), "seed {seed}: {command:?}");
            };
            let outcome = (0..MAX_STEP_COUNT).find_map(|_| {
                policy.advance_battle(&mut battle, &mut path_cache, assert_legal, &mut |_| {})
            });
            assert!(outcome.is_some(), "seed {seed}: no end within {MAX_STEP_COUNT} steps");
        }
    }
}

fn save_and_reload(history: &History, battle: &Battle, seed: u64) -> ResumedBattle {
    let text = serialize_save(SaveKind::Save, "a", history, battle);
    let result = SaveFile::parse("a", text.as_bytes()).unwrap().open();
    result.unwrap_or_else(|error| panic!("seed {seed}: {error}"))
}

#[test]
fn a_save_restores_the_state_the_log_and_the_rewind_points() {
    /// The number of commands between two reloads.
    const RELOAD_INTERVAL: u64 = 12;
    const REWIND_POINT_INTERVAL: usize = 7;
    for_each_seed(16, |seed, player| {
        // The recorded battle mirrors the played one, and is replaced by its own save at intervals.
        let loaded =
            content::load_level(Source::new("test.ron", scripted::generate_level(seed).as_bytes()));
        let mut recorded = Battle::new(loaded.level.unwrap(), seed).with_turn_limit(TURN_LIMIT);
        let mut history = History::new(loaded.bundle, None);
        let mut expected_log = Vec::new();
        let mut rewind_states = Vec::new();
        play_battle(seed, player, |Step { before, command, events, after }| {
            expected_log.extend(events.iter().map(|&event| log::format_json(after, event)));
            let Some(command) = command else {
                history.step(&mut recorded, &mut PathCache::default(), &mut |_| {});
                return;
            };
            if history.commands().len() as u64 % RELOAD_INTERVAL == seed % RELOAD_INTERVAL {
                let resumed = save_and_reload(&history, &recorded, seed);
                history = resumed.history;
                recorded = resumed.battle;
                assert_eq!(format_state(&recorded), format_state(before), "seed {seed}");
            }
            history.apply_command(&mut recorded, command, &mut |_| {}).unwrap();
            if history.rewind_points().len() > rewind_states.len() {
                rewind_states.push(before.clone());
            }
        });

        let mut resumed = save_and_reload(&history, &recorded, seed);
        let mut actual_log = Vec::new();
        let on_event = |battle: &Battle, event| actual_log.push(log::format_json(battle, event));
        resumed.history.verify(&resumed.battle, on_event).unwrap();
        assert_eq!(actual_log, expected_log, "seed {seed}");
        let rewind_states = rewind_states.iter().enumerate().rev();
        for (index, expected) in rewind_states.step_by(REWIND_POINT_INTERVAL) {
            // The battle is over, so the rewind is not a free undo, and repeats no command.
            let actual = resumed.history.rewind(&resumed.battle, index).unwrap();
            assert_eq!(format_state(&actual), format_state(expected), "seed {seed}");
        }
    });
}
