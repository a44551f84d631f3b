//! Simulates the enemy phase after a candidate turn, which only a unit that can change orders does.

use std::cmp::Reverse;
use std::rc::Rc;

use super::{CandidateCollector, OBJECTIVE_BONUS};
use crate::rules::{Battle, Command, Outcome, Pos};
use crate::simulation::bot::legality::preview_move;
use crate::simulation::bot::rollout_rng::{LIKELIEST_ROLLOUT, RolloutRng};
use crate::simulation::bot::unit_turn::UnitTurn;

/// The maximum number of moves that are simulated in one decision.
const MAX_SIMULATED_MOVES: usize = 8;

impl CandidateCollector<'_> {
    /// Adds the move that gets nearest to the actor's destination, of those that end on a threatened
    /// tile where it would not in fact be attacked. A threat map counts sleeping enemies too.
    pub(super) fn add_unnoticed_move(&mut self) {
        let (battle, unit) = (self.battle, self.actor.id);
        if self.weights.iter_destinations(battle, unit).next().is_none()
            || !self.can_change_orders()
        {
            return;
        }
        let mut moves = Vec::new();
        for &pos in self.movement_range.positions() {
            if self.threats.iter_attackers(battle, pos).next().is_some() {
                moves.push((pos, self.score_progress(pos)));
            }
        }
        moves.retain(|&(_, progress_score)| progress_score > 0);
        moves.sort_by_key(|&(_, progress_score)| Reverse(progress_score));
        for (pos, progress_score) in moves.into_iter().take(MAX_SIMULATED_MOVES) {
            let Some(future) = self.predict_wait(pos) else { continue };
            let score = match future.get_outcome() {
                Some(Outcome::Victory) => OBJECTIVE_BONUS,
                None if future.get_unit(unit).hp >= self.actor.unit.hp => progress_score,
                _ => continue,
            };
            self.turns.push(UnitTurn {
                unit,
                destination: pos,
                action: Command::Wait { unit },
                end_pos: pos,
                score,
                long_term_score: progress_score,
            });
            return;
        }
    }

    fn can_change_orders(&self) -> bool {
        let data = self.battle.data();
        self.actor.character.skills.iter().map(|&skill| &data.skills[skill]).any(|skill| {
            skill.is_map_only
                && skill.iter_status_effects(data).any(|effect| effect.changes_orders())
        })
    }

    /// Like [`Self::predict_next_turn`] with `Wait`. The result for each `origin` is cached.
    pub(super) fn predict_wait(&mut self, origin: Pos) -> Option<Rc<Battle>> {
        if let Some((_, future)) = self.wait_predictions.iter().find(|&&(pos, _)| pos == origin) {
            return Some(Rc::clone(future));
        }
        let action = Command::Wait { unit: self.actor.id };
        let future = Rc::new(self.predict_next_turn(origin, action)?);
        self.wait_predictions.push((origin, Rc::clone(&future)));
        Some(future)
    }

    /// Returns the likeliest state at the start of the next turn, if the actor takes `action` at
    /// `origin` and the rest of the party waits. Returns `None` if `action` is illegal there.
    pub(super) fn predict_next_turn(&mut self, origin: Pos, action: Command) -> Option<Battle> {
        let mut preview = preview_move(self.battle, self.actor.id, origin)?;
        let mut rng = RolloutRng::for_rollout(LIKELIEST_ROLLOUT, &preview);
        for command in [action, Command::EndPhase] {
            if preview.get_outcome().is_none() {
                preview.apply_command_with_rng(command, &mut rng, &mut |_| {}).ok()?;
                rng.run_to_player_command(&mut preview, self.path_cache);
            }
        }
        Some(preview)
    }
}
