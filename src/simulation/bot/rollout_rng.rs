//! The rolls with which a bot simulates the future.

use std::cmp::Reverse;

use crate::rules::movement::PathCache;
use crate::rules::{Battle, PendingStep, RandomSource, SeededRng, SideId};

/// The maximum number of rollouts of one plan.
pub(super) const ROLLOUT_COUNT: u64 = 8;
/// The index of the rollout in which every roll has its most likely result.
pub(super) const LIKELIEST_ROLLOUT: u64 = 0;
/// The index of the rollout in which rolls favour the enemy. It lasts only one turn.
pub(super) const PESSIMISTIC_ROLLOUT: u64 = 1;

/// The random source of a rollout. It is independent of the real battle's.
pub(super) enum RolloutRng {
    /// A percentage roll succeeds if its chance is at least the acting side's threshold. Any other
    /// draw gives the index with the highest weight.
    Threshold {
        party_percent: u32,
        enemy_percent: u32,
        is_party_acting: bool,
    },
    Seeded(SeededRng),
}

impl RolloutRng {
    pub fn for_rollout(rollout_index: u64, battle: &Battle) -> Self {
        match rollout_index {
            LIKELIEST_ROLLOUT => {
                Self::Threshold { party_percent: 50, enemy_percent: 50, is_party_acting: true }
            }
            PESSIMISTIC_ROLLOUT => {
                Self::Threshold { party_percent: 85, enemy_percent: 25, is_party_acting: true }
            }
            _ => {
                let seed = rollout_index + ROLLOUT_COUNT * u64::from(battle.turn());
                Self::Seeded(SeededRng::new(seed))
            }
        }
    }

    /// Steps `battle` until the player must give a command on the map, or the battle ends.
    pub fn run_to_player_command(&mut self, battle: &mut Battle, path_cache: &mut PathCache) {
        while !matches!(
            battle.get_pending_step(),
            PendingStep::PlayerCommand | PendingStep::Finished(_)
        ) {
            if let Self::Threshold { is_party_acting, .. } = self {
                let next_action = battle.iter_remaining_actions().next();
                *is_party_acting = next_action
                    .is_some_and(|(actor, _)| battle.get_unit(actor).side == SideId::PARTY);
            }
            battle.step_with_rng(self, path_cache, &mut |_| {});
        }
    }
}

impl RandomSource for RolloutRng {
    fn draw_index(&mut self, weights: &[u32]) -> usize {
        let threshold = match *self {
            Self::Seeded(ref mut rng) => return rng.draw_index(weights),
            Self::Threshold { party_percent, is_party_acting: true, .. } => party_percent,
            Self::Threshold { enemy_percent, is_party_acting: false, .. } => enemy_percent,
        };
        match *weights {
            [success, failure] if success + failure == 100 => usize::from(success < threshold),
            _ => (0..weights.len()).min_by_key(|&index| Reverse(weights[index])).unwrap_or(0),
        }
    }
}
