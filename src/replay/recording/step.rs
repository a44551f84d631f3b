//! Encodes and decodes one step of a recording.

use serde_json::{Value, json};

use super::RecordingError;
use super::codec::{Codec, Decoder, Encoder, Result, create_error, get_items};
use super::names::NameTables;
use crate::rules::patch::StatePatch;
use crate::rules::{Battle, Command, Event};

const IS_COMMAND_INDEX: usize = 0;
const EVENTS_INDEX: usize = 1;
const PATCH_INDEX: usize = 2;

/// One line of a block: the JSON array `[is_command, events, patch]`. Its parts are decoded on demand.
pub struct Step(Value);

impl Step {
    /// Encodes a step as one line of JSON, with its newline. `is_command` is true if the step applied
    /// a command of the player's.
    pub fn format_line(
        is_command: bool,
        events: &[Event],
        patch: &StatePatch,
        encoder: &Encoder,
    ) -> String {
        let events = events.iter().map(|event| event.encode(encoder)).collect();
        let step = Value::Array(vec![is_command.encode(encoder), events, patch.encode(encoder)]);
        format!("{step}\n")
    }

    /// Parses `line` as JSON, without checking its structure.
    pub fn parse(line: &str) -> Result<Self> {
        serde_json::from_str(line).map(Self).map_err(RecordingError::from_syntax_error)
    }

    /// Returns whether the step applied a command of the player's.
    pub fn is_command(&self) -> bool {
        self.0[IS_COMMAND_INDEX] == json!(1)
    }

    /// Applies the step's state changes to `battle`.
    pub fn apply_patch(&self, names: &NameTables, battle: &mut Battle) -> Result<()> {
        // The patch may add units, so `Battle::apply_patch` checks their indices.
        let decoder = &mut Decoder { names, battle, unit_count: Battle::MAX_UNITS };
        let patch = StatePatch::decode(&self.0[PATCH_INDEX], decoder)?;
        Ok(battle.apply_patch(patch)?)
    }

    /// Decodes the step's events. `battle` is the state after the step.
    pub fn decode_events(&self, names: &NameTables, battle: &mut Battle) -> Result<Vec<Event>> {
        let decoder = &mut Decoder::new(names, battle);
        let mut events = Vec::new();
        for value in get_items(&self.0[EVENTS_INDEX])? {
            let event = Event::decode(value, decoder)?;
            if let Event::AiPhaseChanged { unit, phase } = event
                && phase >= decoder.battle.get_character(unit).battle_ais.len()
            {
                return Err(create_error("a battle AI phase index", value));
            }
            events.push(event);
        }
        Ok(events)
    }

    /// Returns the move that the step begins with, if any. `battle` is the state before the step.
    pub fn decode_move(&self, names: &NameTables, battle: &mut Battle) -> Option<Command> {
        let first_event = &self.0[EVENTS_INDEX][0];
        // Decoding another kind of event could add its payload to `battle`.
        if first_event[0] != "move" {
            return None;
        }
        match Event::decode(first_event, &mut Decoder::new(names, battle)) {
            Ok(Event::Moved { unit, to, .. }) => Some(Command::Move { unit, to }),
            _ => None,
        }
    }
}
