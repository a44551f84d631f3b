//! The schema of the JSON log.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::rules::Outcome;

/// A tile position, as `[x, y]`.
pub(super) type Coordinates = [i32; 2];

/// An [`Event`](crate::rules::Event) whose indices are replaced by the ids from the level file.
///
/// The variant and field names are the documented JSON format, so they must not change.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum LogEntry<'a> {
    Phase {
        turn: u32,
        side: &'a str,
    },
    /// An HP change from terrain.
    Terrain {
        unit: String,
        change: i32,
        hp: i32,
    },
    /// An HP change from a status effect.
    Upkeep {
        unit: String,
        state: &'a str,
        change: i32,
        hp: i32,
    },
    Swap {
        unit: String,
        with: String,
    },
    /// `unit` hands `item` to `to`.
    Trade {
        unit: String,
        to: String,
        item: &'a str,
    },
    Rescue {
        unit: String,
        passenger: String,
    },
    Drop {
        unit: String,
        passenger: String,
        at: Coordinates,
    },
    /// A unit gets another turn.
    Refresh {
        unit: String,
    },
    /// A weapon reaches its `durability`.
    Break {
        unit: String,
        item: &'a str,
    },
    /// A movement AI decision. `rule` is one-based.
    Decide {
        unit: String,
        rule: Option<usize>,
        target: Option<LogTarget>,
        to: Coordinates,
    },
    Move {
        unit: String,
        from: Coordinates,
        to: Coordinates,
    },
    /// A new default attack.
    Ready {
        unit: String,
        skill: Option<&'a str>,
    },
    Duel {
        attacker: String,
        defender: String,
    },
    /// A change of battle AI phase.
    Shift {
        unit: String,
        phase: &'a str,
    },
    Act {
        unit: String,
        action: &'a str,
        skill: Option<&'a str>,
        target: String,
        counter: bool,
    },
    Reflect {
        unit: String,
    },
    Absorb {
        unit: String,
        amount: i32,
        hp: i32,
    },
    /// A status effect is added.
    Gain {
        unit: String,
        state: &'a str,
    },
    Resist {
        unit: String,
        state: &'a str,
    },
    /// A status effect is removed.
    Lose {
        unit: String,
        state: &'a str,
    },
    Push {
        unit: String,
        from: Coordinates,
        to: Coordinates,
    },
    Collide {
        unit: String,
        at: Coordinates,
        with: Option<String>,
    },
    /// A unit springs a trap, or is pushed onto lethal terrain.
    Hazard {
        unit: String,
        terrain: &'a str,
    },
    BreakOff {
        unit: String,
        success: bool,
    },
    /// A unit escapes from the map.
    Leave {
        unit: String,
    },
    DuelEnd,
    Hit {
        unit: String,
        damage: i32,
        critical: bool,
        hp: i32,
    },
    Miss {
        unit: String,
    },
    Heal {
        unit: String,
        amount: i32,
        hp: i32,
    },
    /// A unit dies.
    Fall {
        unit: String,
    },
    /// A change to a pool stat, such as SP.
    Pool {
        unit: String,
        stat: &'a str,
        change: i32,
        left: i32,
    },
    Equip {
        unit: String,
        slot: &'a str,
        item: Option<&'a str>,
    },
    Experience {
        unit: String,
        amount: i32,
    },
    /// A change to a character, such as a level-up.
    Grow {
        unit: String,
        level: i32,
        class: &'a str,
        class_level: i32,
        gains: BTreeMap<&'a str, i32>,
        learns: Vec<&'a str>,
    },
    Loot {
        unit: String,
        item: &'a str,
        stored: bool,
    },
    /// A change to a party variable.
    Earn {
        var: &'a str,
        amount: i32,
    },
    /// An item is removed from a unit.
    Part {
        unit: String,
        item: &'a str,
    },
    /// `by` steals an item from `unit`.
    Steal {
        unit: String,
        item: &'a str,
        by: String,
    },
    Script {
        id: &'a str,
        unit: Option<String>,
    },
    /// A script continues after a `Wait`.
    Resume {
        id: &'a str,
        unit: Option<String>,
    },
    /// A chain of scripts exceeded the script limit.
    Runaway {
        id: &'a str,
    },
    /// A unit uses a named command.
    Command {
        unit: String,
        name: &'a str,
        target: String,
    },
    Say {
        unit: Option<String>,
        text: &'a str,
    },
    /// A character speaks in a scene, without a unit.
    SayAs {
        character: &'a str,
        text: &'a str,
    },
    /// `name` is empty if the board is shown again.
    Backdrop {
        name: &'a str,
    },
    /// A choice is answered. `answer` is one-based.
    Choice {
        question: &'a str,
        answer: usize,
        text: &'a str,
    },
    Camera {
        at: Coordinates,
    },
    Sound {
        name: &'a str,
    },
    Music {
        name: &'a str,
    },
    Effect {
        name: &'a str,
        at: Coordinates,
    },
    Set {
        var: &'a str,
        value: serde_json::Value,
    },
    /// A unit's own variable is assigned.
    SetFor {
        unit: String,
        var: &'a str,
        value: i32,
    },
    Remember {
        unit: String,
        name: &'a str,
        target: Option<String>,
    },
    Appear {
        unit: String,
        at: Coordinates,
    },
    Revive {
        unit: String,
        at: Coordinates,
        hp: i32,
    },
    Retreat {
        unit: String,
        success: bool,
    },
    Withdraw {
        unit: String,
    },
    Warp {
        unit: String,
        from: Coordinates,
        to: Coordinates,
    },
    /// A unit changes side.
    Join {
        unit: String,
        side: &'a str,
    },
    /// A unit gets a new controller.
    Orders {
        unit: String,
    },
    /// A movement rule is suspended. `rule` is one-based.
    Suspend {
        unit: String,
        rule: usize,
    },
    /// A tile's terrain changes.
    Reshape {
        at: Coordinates,
        terrain: &'a str,
    },
    End {
        result: Outcome,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
}

/// The target of a movement rule.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum LogTarget {
    Unit(String),
    Tile(Coordinates),
}
