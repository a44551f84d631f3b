//! `sortie explain`: plays a battle up to a turn, and explains the AI decisions of that turn.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use super::battle_args::BattleArgs;
use super::text_map::write_map;
use super::{load_and_report, print_events};
use crate::content::suggest_name;
use crate::describe::explain::{
    ExplanationLine, explain_action_selection, explain_movement_decision,
};
use crate::rules::movement::PathCache;
use crate::rules::{Battle, Event, PendingStep, SideId, UnitId};
use crate::simulation::Bot;

#[derive(clap::Args)]
#[command(
    mut_arg("player", |player| player.default_value("idle")),
    mut_arg("json", |json| json.hide(true).conflicts_with("level")),
)]
pub struct Args {
    #[command(flatten)]
    battle: BattleArgs,
    /// Explain only this unit, or the units of this entry [default: all units with orders]
    #[arg(long, value_name = "ID")]
    unit: Option<String>,
    /// The turn to explain; the battle is played up to it first
    #[arg(long, default_value_t = 1, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=9_999))]
    turn: u32,
}

/// Prints the explanations. Fails if no selected unit makes a decision in the turn.
pub fn main(args: Args) -> io::Result<ExitCode> {
    let Some(level) = load_and_report(&args.battle.level).level else {
        return Ok(ExitCode::FAILURE);
    };
    // The turn limit must equal that of `run`, since the bot's decisions depend on it.
    let turn_limit = args.battle.turns.max(args.turn);
    let bot = args.battle.create_bot();
    let mut explainer = Explainer {
        battle: Battle::with_config(level, args.battle.to_battle_config())
            .with_turn_limit(turn_limit),
        path_cache: PathCache::default(),
        turn: args.turn,
        unit_filter: args.unit,
        last_explained_side: None,
    };
    let mut stdout = BufWriter::new(io::stdout().lock());
    explainer.play_battle(bot, &mut stdout)?;
    stdout.flush()?;
    match explainer.last_explained_side {
        Some(_) => Ok(ExitCode::SUCCESS),
        None => Err(io::Error::other(explainer.describe_missing_decision())),
    }
}

struct Explainer {
    battle: Battle,
    path_cache: PathCache,
    /// The turn to explain.
    turn: u32,
    /// The id of a unit or of a palette entry. `None` selects every unit.
    unit_filter: Option<String>,
    /// The side of the latest explained decision. The map is printed once for each side.
    last_explained_side: Option<SideId>,
}

impl Explainer {
    /// Plays until the battle finishes or `self.turn` has ended.
    fn play_battle(&mut self, mut bot: Bot, writer: &mut impl Write) -> io::Result<()> {
        while self.battle.turn() <= self.turn {
            match self.battle.get_pending_step() {
                PendingStep::Finished(_) => break,
                step if step == PendingStep::PlayerCommand || self.battle.is_awaiting_answer() => {
                    let Self { battle, path_cache, .. } = self;
                    bot.advance_battle(battle, path_cache, &mut |_, _| {}, &mut |_| {});
                }
                _ => self.explain_step(writer)?,
            }
        }
        Ok(())
    }

    /// Explains the pending step if it involves a selected unit, and then runs it.
    fn explain_step(&mut self, writer: &mut impl Write) -> io::Result<()> {
        let duel_units = self.battle.get_duel_units();
        let is_duel_logged =
            duel_units.is_some_and(|(attacker, defender)| self.is_logged_duel(attacker, defender));
        if let PendingStep::Decision(unit) = self.battle.get_pending_step()
            && self.battle.turn() == self.turn
            && self.is_selected(unit)
        {
            self.write_decision(unit, writer)?;
        } else if is_duel_logged
            && let Some((unit, selector, category)) = self.battle.get_next_action_selector()
            && self.is_selected(unit)
        {
            let lines = explain_action_selection(&self.battle, unit, &selector, category);
            write_lines(writer, 1, &lines)?;
        }

        let mut events = Vec::new();
        self.battle.step(&mut self.path_cache, &mut |event| events.push(event));
        events.retain(|event| match *event {
            Event::BattleEnded { .. } => false,
            Event::DuelStarted { attacker, defender, .. } => {
                is_duel_logged || self.is_logged_duel(attacker, defender)
            }
            _ => is_duel_logged,
        });
        print_events(writer, &self.battle, events, false)
    }

    fn write_decision(&mut self, unit: UnitId, writer: &mut impl Write) -> io::Result<()> {
        let battle = &self.battle;
        if self.last_explained_side != Some(battle.side()) {
            self.last_explained_side = Some(battle.side());
            write_map(writer, battle)?;
        }
        writeln!(writer, "\n{} at {}", battle.format_unit_id(unit), battle.get_unit(unit).pos)?;
        write_lines(writer, 0, &explain_movement_decision(battle, unit, &mut self.path_cache))
    }

    fn is_selected(&self, unit: UnitId) -> bool {
        self.unit_filter.as_ref().is_none_or(|id| {
            self.battle.format_unit_id(unit) == *id || self.battle.get_entry(unit).id == *id
        })
    }

    fn is_logged_duel(&self, attacker: UnitId, defender: UnitId) -> bool {
        self.battle.turn() == self.turn
            && (self.is_selected(attacker) || self.is_selected(defender))
    }

    /// Returns the reason that no decision was explained.
    fn describe_missing_decision(&self) -> String {
        const HINT: &str = "try another --seed or --player";
        let Self { battle, turn, .. } = self;
        if let Some(message) =
            self.unit_filter.as_ref().and_then(|id| check_unit_id(battle, id).err())
        {
            return message;
        }
        if battle.turn() <= *turn {
            let final_turn = battle.turn();
            return format!(
                "the battle ends on turn {final_turn}, before a decision on turn {turn}; {HINT}"
            );
        }
        let Some(id) = &self.unit_filter else {
            return format!("no unit evaluates orders on turn {turn}");
        };
        let mut selected_units = battle.units().iter().filter(|&(unit, _)| self.is_selected(unit));
        if selected_units.all(|(_, unit)| unit.is_dead()) {
            format!("`{id}` falls before its orders are evaluated on turn {turn}; {HINT}")
        } else {
            format!(
                "`{id}` evaluates no orders on turn {turn}: it is player-controlled or not on the map"
            )
        }
    }
}

/// Fails with a suggestion unless `id` is the id of a unit or of a unit's palette entry.
fn check_unit_id(battle: &Battle, id: &str) -> Result<(), String> {
    let known_ids: BTreeSet<_> = battle
        .units()
        .iter()
        .flat_map(|(unit, _)| [battle.get_entry(unit).id.clone(), battle.format_unit_id(unit)])
        .collect();
    if known_ids.contains(id) {
        return Ok(());
    }
    let message = format!("unknown unit `{}`", id.escape_debug());
    match suggest_name(id, known_ids) {
        Some(suggestion) => Err(format!("{message}; {}", suggestion.help)),
        None => Err(message),
    }
}

/// Writes `lines` indented by `base_depth` extra levels, and marks the chosen ones with `>`.
fn write_lines(
    writer: &mut impl Write,
    base_depth: usize,
    lines: &[ExplanationLine],
) -> io::Result<()> {
    for line in lines {
        let indent = "  ".repeat(base_depth + line.depth);
        let marker = if line.is_chosen { '>' } else { ' ' };
        writeln!(writer, "{indent}{marker} {}", line.text)?;
    }
    Ok(())
}
