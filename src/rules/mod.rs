//! The game rules, as a deterministic state machine. This module uses no Bevy, I/O, floating-point
//! arithmetic or clock.
//!
//! - A [`Level`] is the immutable input: the map, the definitions and the initial units.
//! - A [`Battle`] is the mutable state. It has a [`Unit`] for each figure on the map.
//! - A [`Command`] is an input from the player, which [`Battle::apply_command`] executes.
//! - [`Battle::step`] performs everything else, one [`PendingStep`] at a time.
//! - Both report what happened as [`Event`]s.
//!
//! # Example
//!
//! ```
//! use sortie::content::{self, Source};
//! use sortie::rules::movement::PathCache;
//! use sortie::rules::{Battle, Command, Event, PendingStep};
//!
//! let text = r#"(
//!     map: ["......"],
//!     party: [(id: "hero", character: "captain", at: [(0, 0)])],
//!     palette: [(id: "raider", character: "bandit", at: [(5, 0)], ai: (template: "assault"))],
//! )"#;
//! let level = content::load_level(Source::new("example.ron", text.as_bytes())).level.unwrap();
//! let mut battle = Battle::new(level, 1).with_turn_limit(20);
//! let mut path_cache = PathCache::default();
//! let mut events = Vec::new();
//! let mut emit = |event| events.push(event);
//!
//! loop {
//!     match battle.get_pending_step() {
//!         PendingStep::Finished(_) => break,
//!         PendingStep::PlayerCommand => battle.apply_command(Command::EndPhase, &mut emit)?,
//!         _ => battle.step(&mut path_cache, &mut emit),
//!     }
//! }
//! assert!(events.iter().any(|event| matches!(event, Event::DuelStarted { .. })));
//! # Ok::<(), sortie::rules::CommandError>(())
//! ```

mod absorption;
mod aptitude;
pub mod art;
mod attack;
mod attack_distances;
mod attack_stats;
mod auras;
mod battle;
pub mod battle_ai;
pub mod character;
mod combatant;
mod command;
mod command_execution;
mod command_validation;
mod concealment;
pub mod condition;
mod conditional_status;
mod contact;
mod cooldown;
mod damage_over_time;
pub mod data;
mod defences;
mod difficulty;
mod duel;
mod durability;
mod effect;
mod end_cause;
mod estimate;
mod estimate_kind;
mod event;
mod expression;
mod flow;
pub mod formula;
mod formula_evaluation;
mod formula_inputs;
mod grid;
mod impact;
mod interaction;
mod inventory;
mod item_id;
mod knockback;
mod knockback_estimate;
mod label;
mod level;
mod line_of_sight;
pub mod movement;
pub mod movement_ai;
mod moving_on;
mod name_index;
mod name_table;
mod occupancy;
mod off_map_index;
mod off_map_units;
mod order_changes;
mod outcome;
mod party_commands;
pub mod patch;
mod phase;
mod presence;
mod preview_mode;
mod random;
mod refresh;
mod rescue;
mod revival;
mod reward;
pub mod script;
mod setup;
mod siege;
mod sight_line;
mod skill_kind;
mod skill_options;
mod skill_record;
mod skill_selection;
mod skill_usage;
mod spawn_timing;
mod stage;
mod stats;
mod status_changes;
pub mod status_effect;
mod status_usage;
mod table;
mod tags;
mod theft;
mod tile_action;
mod tile_execution;
mod tile_targeting;
mod trade;
mod traps;
mod traversal;
mod unit;
mod unit_memory;
mod unit_table;
mod value;
mod version;
mod version_gate;
mod visibility;

pub use aptitude::Aptitudes;
pub use attack_stats::AttackStats;
pub use battle::{Battle, BattleConfig};
pub use combatant::Combatant;
pub use command::{Command, CommandError};
pub use defences::Defences;
pub use duel::{DuelAction, DuelBrancher, DuelCommand, DuelOption, DuelState};
pub use end_cause::EndCause;
pub use estimate::ESTIMATE_SCALE;
pub use estimate_kind::EstimateKind;
pub use event::{ActionKind, ActionReport, ChoicePrompt, Event, EventPayload, EventSink, Outcome};
pub use expression::Expression;
pub use flow::PendingStep;
pub use grid::{DistanceSet, Grid, Pos};
pub use interaction::{InteractionLocation, InteractionPoint};
pub use item_id::ItemId;
pub use knockback::{Collision, Knockback};
pub use label::Label;
pub use level::{Challenge, Controller, Level, PaletteEntry, Region, Side, Var};
pub use name_index::NameIndex;
pub use preview_mode::PreviewMode;
pub use random::{RandomSource, SeededRng, derive_seed};
pub use skill_kind::SkillKind;
pub use skill_options::SkillOption;
pub use skill_record::SkillRecord;
pub use skill_selection::SkillSelection;
pub use stats::{Rgb, Stat, StatAppearance, StatId, Stats};
pub use table::{
    CharacterId, CharacterRefId, ClassId, CommandId, ControllerId, ElementId, EntryId, GroupId, Id,
    LatchId, PayloadId, RegionId, ScriptId, SideId, SkillId, SlotId, StatusId, StyleId, Table,
    TargetSlotId, TerrainId, UnitId, UnitVarId, VarId,
};
pub use tags::Tags;
pub use tile_action::{SkillSummon, TileAction, TileEffect};
pub use unit::{Presence, RefreshCount, TurnState, Unit};
pub use unit_memory::{UnitMemory, UnitVar};
pub use value::{Value, expand_variables};
pub use version::RulesVersion;
