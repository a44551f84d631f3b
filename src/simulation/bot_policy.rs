//! The policies that can play the party in place of a human.

use super::answer_policy::AnswerPolicy;
use super::bot;
use crate::rules::movement::PathCache;
use crate::rules::{Battle, Command, EventSink, Outcome, PendingStep};

/// How a bot selects the party's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum BotPolicy {
    /// Ends each phase immediately, and fights only when attacked
    Idle,
    /// Pursues the objectives, selecting the action with the best immediate score
    Careless,
    /// Pursues the objectives, simulating its best actions for three turns before it selects one
    #[cfg_attr(not(target_arch = "wasm32"), value(alias = "careful"))]
    Bot,
}

impl BotPolicy {
    /// Returns the next commands of the player's phase: one unit's turn, or `EndPhase`.
    pub fn select_commands(self, battle: &Battle, path_cache: &mut PathCache) -> Vec<Command> {
        let commands = match self {
            Self::Idle => None,
            Self::Careless => bot::select_greedy_commands(battle, path_cache),
            Self::Bot => bot::select_lookahead_commands(battle, path_cache),
        };
        commands.unwrap_or_else(|| vec![Command::EndPhase])
    }

    /// Calls [`Bot::advance_battle`] with a bot that takes the first answer of every choice.
    pub fn advance_battle(
        self,
        battle: &mut Battle,
        path_cache: &mut PathCache,
        on_command: &mut impl FnMut(&Battle, Command),
        sink: &mut impl EventSink,
    ) -> Option<Outcome> {
        Bot::new(self, AnswerPolicy::default()).advance_battle(battle, path_cache, on_command, sink)
    }

    /// Plays `battle` to its end. Set a turn limit first, since both sides may wait indefinitely.
    pub fn play_battle(
        self,
        battle: &mut Battle,
        path_cache: &mut PathCache,
        sink: &mut impl EventSink,
    ) -> Outcome {
        loop {
            let outcome = battle
                .run_to_player_turn(path_cache, sink)
                .or_else(|| self.advance_battle(battle, path_cache, &mut |_, _| {}, sink));
            if let Some(outcome) = outcome {
                return outcome;
            }
        }
    }
}

/// The player of one battle.
#[derive(Clone, Copy)]
pub struct Bot {
    policy: BotPolicy,
    answer_policy: AnswerPolicy,
    answered_count: usize,
}

impl Bot {
    pub fn new(policy: BotPolicy, answer_policy: AnswerPolicy) -> Self {
        Self { policy, answer_policy, answered_count: 0 }
    }

    /// Runs `battle` until it needs input, and then applies the next commands, calling `on_command`
    /// before each one. Returns the outcome if the battle finished before it needed input.
    pub fn advance_battle(
        &mut self,
        battle: &mut Battle,
        path_cache: &mut PathCache,
        on_command: &mut impl FnMut(&Battle, Command),
        sink: &mut impl EventSink,
    ) -> Option<Outcome> {
        battle.run_to_choice(path_cache, sink);
        let commands = match battle.get_pending_step() {
            PendingStep::Finished(outcome) => return Some(outcome),
            PendingStep::PlayerCommand => self.policy.select_commands(battle, path_cache),
            PendingStep::Script => {
                let answer_index = self.answer_policy.select_answer(battle, self.answered_count);
                self.answered_count += 1;
                vec![Command::Answer(answer_index)]
            }
            // The only other input is a duel action, for which a bot takes the default.
            _ => vec![Command::DuelAction(None)],
        };
        let reveal_count = battle.reveal_count();
        for command in commands {
            // If a move triggered a script or revealed a unit, the next call selects a new action.
            if !battle.accepts_commands() || battle.reveal_count() != reveal_count {
                break;
            }
            on_command(battle, command);
            if let Err(error) = battle.apply_command(command, sink) {
                debug_assert!(false, "the bot selected the illegal command {command:?}: {error}");
                let _ = battle.apply_command(Command::EndPhase, sink);
            }
        }
        None
    }
}
