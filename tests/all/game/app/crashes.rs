//! The game is killed at random writes of a campaign, and opened again.

use std::sync::atomic::Ordering;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Game, TestStore, create_campaign_directory};

/// What the player has done, in an order in which every action but a purchase advances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    victory_count: usize,
    potion_count: usize,
    /// `None` between battles.
    command_count: Option<usize>,
}

/// Takes one action that writes, and returns the position that it leads to.
fn take_action(game: &mut Game, position: Position, rng: &mut Pcg32) -> Position {
    let Some(command_count) = position.command_count else {
        if position.victory_count > 0 && rng.random_bool(0.4) {
            game.press_buttons(&["Shop", "Buy Potion", "Close"]);
            return Position { potion_count: position.potion_count + 1, ..position };
        }
        game.start_battle();
        return Position { command_count: Some(0), ..position };
    };
    let (x, y) = game.get_captain_tile();
    if !game.has_button("Wait") {
        let goal = if rng.random_bool(0.6) {
            (3, 0)
        } else if x == 1 {
            (2, 0)
        } else {
            (1, 0)
        };
        game.click_tile(x, y).click_tile(goal.0, goal.1);
        return Position { command_count: Some(command_count + 1), ..position };
    }
    game.press_buttons(&["Wait"]);
    if (x, y) == (3, 0) {
        game.press_buttons(&["Skip", "To the map"]);
        return Position {
            victory_count: position.victory_count + 1,
            command_count: None,
            ..position
        };
    }
    Position {
        command_count: Some(game.get_playback().unwrap().history().commands().len()),
        ..position
    }
}

fn reopen_game(store: &TestStore) -> (Game, Position) {
    store.set_write_budget(i64::MAX);
    let mut game = store.start_game();
    assert!(!game.collect_text().contains("damaged"), "{}", game.collect_text());
    let is_in_battle = game.has_button("Continue");
    let progress = &store.list_progress()[0];
    let mut position = Position {
        victory_count: progress.completed_levels.len(),
        potion_count: progress.party.inventory.len(),
        command_count: None,
    };
    game.press_buttons(&[if is_in_battle { "Continue" } else { "Tale" }]);
    position.command_count =
        game.get_playback().map(|playback| playback.history().commands().len());
    (game, position)
}

#[test]
fn a_killed_game_loses_at_most_the_action_that_was_being_written() {
    let mut kill_count = 0;
    for seed in crate::rules::random::get_seeds(6) {
        let store = TestStore::new();
        let directory = create_campaign_directory();
        let rng = &mut Pcg32::seed_from_u64(seed);
        store.open_game(directory.path().join("tale")).press_buttons(&["Begin"]);
        let (mut game, mut position) = reopen_game(&store);
        while position.victory_count < 3 {
            store.set_write_budget(if rng.random_bool(0.5) {
                rng.random_range(0..3)
            } else {
                i64::MAX
            });
            let next = take_action(&mut game, position, rng);
            let was_written = store.0.write_budget.load(Ordering::Relaxed) >= 0;
            if was_written && rng.random_bool(0.6) {
                position = next;
                continue;
            }
            store.set_write_budget(0);
            drop(game);
            kill_count += 1;
            let earliest = if was_written { next } else { position };
            (game, position) = reopen_game(&store);
            assert!(
                (earliest..=next).contains(&position),
                "seed {seed}: {position:?}, not {next:?}"
            );
            // Ending the turn follows at once from the last unit's action.
            if game
                .get_playback()
                .is_some_and(|playback| playback.battle().iter_actionable_units().next().is_none())
            {
                game.press_buttons(&["End turn"]);
                position.command_count =
                    game.get_playback().map(|playback| playback.history().commands().len());
            }
        }
        assert_eq!(store.list_victory_counts(), [3], "seed {seed}");
    }
    assert!(kill_count > 20, "{kill_count}");
}
