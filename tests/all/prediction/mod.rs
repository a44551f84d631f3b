//! Tests of duel forecasts and enemy-phase predictions.

mod enemy_phase;
mod forecast;
mod planned_action;
