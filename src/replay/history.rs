//! The history of a battle: the player's commands, its recording, and rewinding to an earlier action.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::recording::{
    Block, Playback, RecordedCommand, Recording, RecordingError, is_same_state,
};
use super::serialized_command::SerializedCommand;
use crate::campaign::{Deployment, create_unique_id};
use crate::content::Bundle;
use crate::rules::movement::PathCache;
use crate::rules::{
    Battle, Command, CommandError, Event, EventSink, Id, Outcome, PendingStep, TileAction,
    TurnState, UnitId,
};
use crate::simulation::{AnswerPolicy, Bot, BotPolicy};

/// Records a battle so that it can be saved, replayed and rewound.
///
/// Every change to the battle must go through [`History::step`], [`History::record`] or [`History::apply_command`].
#[derive(Clone)]
pub struct History {
    /// The files that the battle's level was loaded from.
    pub bundle: Arc<Bundle>,
    /// How many more rewinds the player may use, not counting free ones. `None` is unlimited.
    pub rewinds_left: Option<u32>,
    /// In a campaign, the party that replaces the level's own.
    pub deployment: Option<Arc<Deployment>>,
    /// A unique id, generated each time that a battle is started or a save is opened.
    pub session_id: String,
    /// The checksum of the save that this session was opened from.
    pub source_checksum: Option<String>,
    commands: Vec<Command>,
    rewind_points: Vec<RewindPoint>,
    /// `None` before the first step.
    recording: Option<Recording>,
}

/// A unit's turn, or the end of the player's phase. The player can rewind to the state before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RewindPoint {
    /// The index of its first command in [`History::commands`].
    pub command_index: usize,
    pub turn: u32,
    /// [`Battle::reveal_count`] before its first command.
    reveal_count: u32,
    /// Its latest command: the unit's move, until an action follows that.
    pub command: Command,
}

impl RewindPoint {
    /// Returns whether the command is of a kind that draws no random numbers.
    fn is_deterministic(self) -> bool {
        match self.command {
            Command::Move { .. }
            | Command::Wait { .. }
            | Command::Swap { .. }
            | Command::Trade { .. }
            | Command::Rescue { .. }
            | Command::UseOnTile { action: TileAction::Drop, .. } => true,
            Command::Attack { .. }
            | Command::UseSkill { .. }
            | Command::UseOnTile { .. }
            | Command::UseSkillOption { .. }
            | Command::Interact { .. }
            | Command::DuelAction(_)
            | Command::Answer(_)
            | Command::SwitchMember { .. }
            | Command::Retreat { .. }
            | Command::Leave { .. }
            | Command::SetDefaultAttack { .. }
            | Command::Equip { .. }
            | Command::SetVar { .. }
            | Command::EndPhase => false,
        }
    }
}

/// How a command relates to rewinding.
#[derive(PartialEq)]
enum RewindBehavior {
    /// It starts a rewind point, or completes the one that its unit's move started.
    Action,
    /// It is undone with the rewind point before it.
    Continuation,
    /// It does not use up the unit's turn, so it is applied again after a free rewind.
    Reapplied,
}

fn get_rewind_behavior(command: Command) -> RewindBehavior {
    match command {
        Command::Move { .. }
        | Command::Attack { .. }
        | Command::UseSkill { .. }
        | Command::UseOnTile { .. }
        | Command::UseSkillOption { .. }
        | Command::Swap { .. }
        | Command::Trade { .. }
        | Command::Rescue { .. }
        | Command::SwitchMember { .. }
        | Command::Retreat { .. }
        | Command::Leave { .. }
        | Command::Interact { .. }
        | Command::Wait { .. }
        | Command::EndPhase => RewindBehavior::Action,
        Command::DuelAction(_) | Command::Answer(_) | Command::SetVar { .. } => {
            RewindBehavior::Continuation
        }
        Command::SetDefaultAttack { .. } | Command::Equip { .. } => RewindBehavior::Reapplied,
    }
}

impl History {
    /// Creates an empty history. A `rewind_limit` of `None` is unlimited.
    pub fn new(bundle: Arc<Bundle>, rewind_limit: Option<u32>) -> Self {
        Self {
            bundle,
            rewinds_left: rewind_limit,
            deployment: None,
            session_id: create_unique_id(),
            source_checksum: None,
            commands: Vec::new(),
            rewind_points: Vec::new(),
            recording: None,
        }
    }

    /// Loads a saved recording into this history, which must be empty, and returns its last state.
    /// `template` provides the level and the configuration.
    pub(crate) fn load_blocks(
        &mut self,
        blocks: &[Arc<Block>],
        template: &Battle,
    ) -> Result<Battle, RecordingError> {
        let (recording, mut battle) = Recording::load(blocks, template)?;
        for command in recording.decode_commands(&mut battle)? {
            self.push_command(command);
        }
        self.recording = Some(recording);
        Ok(battle)
    }

    /// Returns copies of the recording and of `battle`, both advanced until the battle accepts a
    /// command or ends.
    pub(crate) fn finish_recording(&self, battle: &Battle) -> (Recording, Battle) {
        let mut battle = battle.clone();
        let recording = self.recording.clone();
        let mut history = Self { recording, ..Self::new(self.bundle.clone(), None) };
        history.run_to_choice(&mut battle, &mut PathCache::default(), &mut |_| {});
        let mut recording = history.recording.unwrap_or_else(|| Recording::start(&battle));
        recording.record_position(&battle);
        (recording, battle)
    }

    /// Returns the blocks of [`History::finish_recording`].
    pub(crate) fn finish_blocks(&self, battle: &Battle) -> Result<Vec<Arc<Block>>, RecordingError> {
        let (recording, _) = self.finish_recording(battle);
        recording.get_blocks()
    }

    /// Returns a playback of the recording that leads to `battle`, and its first state.
    pub fn start_playback(&self, battle: &Battle) -> Result<(Playback, Battle), RecordingError> {
        let (recording, _) = self.finish_recording(battle);
        recording.start_playback(battle)
    }

    /// Plays the whole recording, and checks that it matches each checkpoint and ends at `battle`.
    /// Calls `on_event` with each event and the state after its step.
    pub fn verify(
        &self,
        battle: &Battle,
        mut on_event: impl FnMut(&Battle, Event),
    ) -> Result<(), RecordingError> {
        let (mut playback, mut replayed_battle) = self.start_playback(battle)?;
        while !playback.is_finished() {
            for event in playback.play_step(&mut replayed_battle)? {
                on_event(&replayed_battle, event);
            }
        }
        is_same_state(&replayed_battle, battle).ok_or(RecordingError::Inconsistent)
    }

    /// The player's commands, oldest first.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// Returns whether any step has been recorded.
    pub fn has_steps(&self) -> bool {
        self.recording.is_some()
    }

    /// The points that the player can rewind to, oldest first.
    pub fn rewind_points(&self) -> &[RewindPoint] {
        &self.rewind_points
    }

    /// Calls [`Battle::step`] and records the result.
    pub fn step(
        &mut self,
        battle: &mut Battle,
        path_cache: &mut PathCache,
        sink: &mut impl EventSink,
    ) {
        self.record(battle, sink, |battle, mut sink| battle.step(path_cache, &mut sink));
    }

    /// Records one step, which `step` performs through an entry point that [`Battle::step`] composes.
    pub fn record(
        &mut self,
        battle: &mut Battle,
        sink: &mut impl EventSink,
        step: impl FnOnce(&mut Battle, &mut dyn EventSink),
    ) {
        self.record_step(battle, None, sink, step);
    }

    /// Calls [`Battle::apply_command`] and records the result. An invalid `command` is not recorded.
    pub fn apply_command(
        &mut self,
        battle: &mut Battle,
        command: Command,
        sink: &mut impl EventSink,
    ) -> Result<(), CommandError> {
        battle.check_command(command)?;
        let recorded_command =
            RecordedCommand { command, turn: battle.turn(), reveal_count: battle.reveal_count() };
        self.push_command(recorded_command);
        let mut result = Ok(());
        self.record_step(battle, Some(recorded_command), sink, |battle, mut sink| {
            result = battle.apply_command(command, &mut sink);
        });
        result
    }

    /// Like [`Battle::run_to_choice`], but records each step.
    pub fn run_to_choice(
        &mut self,
        battle: &mut Battle,
        path_cache: &mut PathCache,
        sink: &mut impl EventSink,
    ) {
        while !battle.accepts_commands() && battle.get_outcome().is_none() {
            self.step(battle, path_cache, sink);
        }
    }

    /// Runs `step`, records its events and state changes, and then forwards the events to `sink`.
    fn record_step(
        &mut self,
        battle: &mut Battle,
        command: Option<RecordedCommand>,
        sink: &mut impl EventSink,
        step: impl FnOnce(&mut Battle, &mut dyn EventSink),
    ) {
        let recording = self.recording.get_or_insert_with(|| Recording::start(battle));
        let mut events = Vec::new();
        let dirty_ids = battle.track_units(|battle| step(battle, &mut |event| events.push(event)));
        recording.record_step(battle, command, &events, &dirty_ids);
        events.into_iter().for_each(sink);
    }

    /// Appends a command, and starts or updates its rewind point.
    fn push_command(&mut self, recorded_command: RecordedCommand) {
        let RecordedCommand { command, turn, reveal_count } = recorded_command;
        let command_index = self.commands.len();
        self.commands.push(command);
        if get_rewind_behavior(command) != RewindBehavior::Action {
            return;
        }
        if let Some(last_point) = self.rewind_points.last_mut()
            && let Command::Move { unit, .. } | Command::Trade { unit, .. } = last_point.command
            && command.get_unit() == Some(unit)
        {
            last_point.command = command;
        } else {
            self.rewind_points.push(RewindPoint { command_index, turn, reveal_count, command });
        }
    }

    /// Simulates and records `commands` from the start of `battle`. Stops at the first invalid one.
    pub(crate) fn replay_commands(
        &mut self,
        battle: &mut Battle,
        commands: &[SerializedCommand],
    ) -> Result<(), String> {
        let path_cache = &mut PathCache::default();
        let mut unit_ids = BTreeMap::new();
        let mut unit_count = 0;
        self.run_to_choice(battle, path_cache, &mut |_| {});
        for (number, serialized_command) in (1..).zip(commands) {
            // A script may have summoned units since the previous command.
            let new_units = battle.units().iter().skip(unit_count);
            unit_ids.extend(new_units.map(|(unit, _)| (battle.format_unit_id(unit), unit)));
            unit_count = battle.units().len();

            let format_error =
                |cause: &str| format!("command {number}, {serialized_command:?}, {cause}");
            let command = serialized_command
                .to_command(battle, |id| unit_ids.get(id).copied())
                .ok_or_else(|| format_error("refers to an id that the level does not define"))?;
            self.apply_command(battle, command, &mut |_| {})
                .map_err(|error| format_error(&format!("is invalid: {error}")))?;
            self.run_to_choice(battle, path_cache, &mut |_| {});
        }
        Ok(())
    }

    /// Plays `battle` to its end with `policy` and the first answer to each choice, and records it.
    pub fn record_bot_battle(
        &mut self,
        policy: BotPolicy,
        battle: &mut Battle,
        sink: &mut impl EventSink,
    ) -> Outcome {
        self.record_bot(Bot::new(policy, AnswerPolicy::default()), battle, sink)
    }

    /// Plays `battle` to its end with `bot`, and records it.
    pub fn record_bot(
        &mut self,
        mut bot: Bot,
        battle: &mut Battle,
        sink: &mut impl EventSink,
    ) -> Outcome {
        // The bot plays a copy, because it steps the battle without recording.
        let mut bot_battle = battle.clone();
        let path_cache = &mut PathCache::default();
        let mut commands = Vec::new();
        loop {
            let on_command = &mut |_: &Battle, command| commands.push(command);
            let outcome = bot.advance_battle(&mut bot_battle, path_cache, on_command, &mut |_| {});
            self.follow_bot(battle, &commands, path_cache, sink);
            commands.clear();
            if let Some(outcome) = outcome {
                return outcome;
            }
        }
    }

    /// Applies and records on `battle` the `commands` that one call of [`BotPolicy::advance_battle`]
    /// applied to a copy of it.
    pub fn follow_bot(
        &mut self,
        battle: &mut Battle,
        commands: &[Command],
        path_cache: &mut PathCache,
        sink: &mut impl EventSink,
    ) {
        self.run_to_choice(battle, path_cache, sink);
        for &command in commands {
            // A bot ends the phase in place of an invalid command.
            if self.apply_command(battle, command, sink).is_err() {
                let _ = self.apply_command(battle, Command::EndPhase, sink);
            }
        }
    }

    /// Replays this history's commands, which were given in `old_battle`, on `new_battle`, a new battle
    /// of an edited level that was loaded from `bundle`. Stops at the first command that is no longer
    /// valid, and returns the history of `new_battle`.
    pub fn replay_on_level(
        &self,
        old_battle: &Battle,
        bundle: Arc<Bundle>,
        new_battle: &mut Battle,
    ) -> Self {
        let mut history = Self::new(bundle, self.rewinds_left);
        history.deployment = self.deployment.clone();
        if history.replay_commands(new_battle, &self.serialize_commands(old_battle)).is_ok() {
            // No command was lost, so the next autosave need not back up this session's.
            history.session_id.clone_from(&self.session_id);
        }
        history
    }

    /// `battle` is the one that the commands were given in.
    pub(super) fn serialize_commands(&self, battle: &Battle) -> Vec<SerializedCommand> {
        self.commands
            .iter()
            .map(|&command| SerializedCommand::from_command(battle, command))
            .collect()
    }

    /// Returns whether rewinding to the point at `index` leaves `rewinds_left` unchanged. It does if
    /// the commands since then drew no random numbers and revealed nothing.
    pub fn is_rewind_free(&self, battle: &Battle, index: usize) -> bool {
        let is_free = |point: &RewindPoint| {
            point.is_deterministic() && point.reveal_count == battle.reveal_count()
        };
        battle.get_pending_step() == PendingStep::PlayerCommand
            && self.rewind_points.get(index..).is_some_and(|points| points.iter().all(is_free))
    }

    /// Returns whether there is a point at `index`, and the player can afford to rewind to it.
    pub fn can_rewind(&self, battle: &Battle, index: usize) -> bool {
        index < self.rewind_points.len()
            && (self.rewinds_left != Some(0) || self.is_rewind_free(battle, index))
    }

    /// Returns the index of the last point, if the player can undo it for free.
    pub fn find_undo_point(&self, battle: &Battle) -> Option<usize> {
        self.rewind_points.len().checked_sub(1).filter(|&index| self.is_rewind_free(battle, index))
    }

    /// Returns the battle as it was before the point at `index`, and changes nothing. Returns `None`
    /// if there is no such point, or the recording is damaged.
    pub fn restore_point(&self, current_battle: &Battle, index: usize) -> Option<Battle> {
        let command_index = self.rewind_points.get(index)?.command_index;
        let (_, battle) = self.recording.as_ref()?.truncate(command_index, current_battle).ok()?;
        Some(battle)
    }

    /// Discards the history from the point at `index` on, and returns the battle as it was before that
    /// point, including its RNG state. If the rewind is not allowed or the recording is damaged, it
    /// returns `None` and changes nothing.
    pub fn rewind(&mut self, current_battle: &Battle, index: usize) -> Option<Battle> {
        if !self.can_rewind(current_battle, index) {
            return None;
        }
        let is_free = self.is_rewind_free(current_battle, index);
        let command_index = self.rewind_points[index].command_index;
        let (recording, mut battle) =
            self.recording.as_ref()?.truncate(command_index, current_battle).ok()?;
        // In a damaged recording, a remaining command may refer to a unit that does not exist yet.
        let has_unknown_unit = self.commands[..command_index]
            .iter()
            .flat_map(|command| command.iter_unit_ids())
            .any(|unit| unit.index() >= battle.units().len());
        if has_unknown_unit {
            return None;
        }

        self.recording = Some(recording);
        self.rewind_points.truncate(index);
        let undone_commands = self.commands.split_off(command_index);
        if !is_free {
            self.rewinds_left = self.rewinds_left.map(|count| count - 1);
            return Some(battle);
        }
        for command in undone_commands {
            if get_rewind_behavior(command) == RewindBehavior::Reapplied {
                // A command that is invalid in the earlier state is dropped.
                let _ = self.apply_command(&mut battle, command, &mut |_| {});
            }
        }
        Some(battle)
    }

    /// Returns the unit of the last rewind point, if it has moved and is waiting for an action.
    pub fn find_moved_unit(&self, battle: &Battle) -> Option<UnitId> {
        let command = self.rewind_points.last()?.command;
        let unit = command.get_unit()?;
        let has_moved_on = battle.is_moving_on(unit) && matches!(command, Command::Move { .. });
        let is_waiting = (battle.get_unit(unit).turn_state == TurnState::Moved || has_moved_on)
            && battle.get_pending_step() == PendingStep::PlayerCommand;
        is_waiting.then_some(unit)
    }
}
