//! Tests of the bots and the simulator.

mod bot_actions;
mod bots;
