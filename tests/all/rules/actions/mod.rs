//! Trading, extra turns, moving on, rescuing, durability, and items in movement rules.

mod durability;
mod extra_turns;
mod rescue;
mod trade;

use serde_json::Value;
use sortie::rules::{Command, Pos, UnitId};

use super::fixtures::TestSession;
use crate::support::{find_unit, select_events};

impl TestSession {
    fn find_unit_id(&self, id: &str) -> UnitId {
        find_unit(&self.battle, id)
    }

    fn create_move_command(&self, id: &str, x: i32, y: i32) -> Command {
        Command::Move { unit: self.find_unit_id(id), to: Pos::new(x, y) }
    }

    fn create_wait_command(&self, id: &str) -> Command {
        Command::Wait { unit: self.find_unit_id(id) }
    }

    /// Ends the party's phase, and returns the events with one of `names` until the next one.
    fn run_enemy_phase(&mut self, names: &[&str]) -> Vec<Value> {
        select_events(&self.run_command(Command::EndPhase), names)
    }
}
