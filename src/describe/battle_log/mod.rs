//! The battle log that the player reads: sentences about what the party could see.

mod clauses;
mod observer;

use super::text::capitalize;
use super::{format_action_name, format_end_cause, format_unit_name};
use crate::content::markup::{MarkupSpan, parse_markup};
use crate::rules::{
    ActionKind, ActionReport, Battle, EndCause, Event, Outcome, Pos, SideId, UnitId,
};
use clauses::{format_clause, join_clauses};
use observer::Observer;
pub use observer::is_phase_visible;

/// The moves of a side that has more units than this are omitted, unless the player makes them.
const MAX_MOVING_UNIT_COUNT: usize = 30;

/// What a [`Sentence`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SentenceKind {
    /// The start of a phase, or the end of the battle.
    Phase,
    Move,
    /// A duel's start, a skill on the map, or a command that the level defines.
    Action,
    Dialogue,
    /// A blow in a duel, or any other change.
    Effect,
}

/// One line of the battle log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    pub kind: SentenceKind,
    /// Whether it belongs to the entry that an earlier sentence started, such as a duel.
    pub is_detail: bool,
    pub text: String,
}

/// Describes the `events` of one step. `battle` must be the state directly after that step, because
/// it determines what is in fog.
pub fn describe_step(battle: &Battle, events: &[Event]) -> Vec<Sentence> {
    let observer = Observer(battle);
    let is_in_duel = battle.get_duel_units().is_some() || events.contains(&Event::DuelEnded);
    let mut is_in_entry = is_in_duel;
    let mut sentences = Vec::new();
    // Each group is one event followed by its effects.
    for group in events.chunk_by(|_, &next| !starts_sentence(next)) {
        let effects = group.iter().filter_map(|&event| format_clause(observer, event));
        let effects = join_clauses(effects);
        let Some((mut kind, text)) = format_opening(observer, group[0], is_in_duel) else {
            sentences.extend(effects.map(|text| create_effect(&text, is_in_entry)));
            continue;
        };

        if let Event::ActionStarted(_) = group[0] {
            if is_in_entry {
                kind = SentenceKind::Effect;
            }
            let text = match effects {
                Some(effects) => format!("{text}: {effects}."),
                None => format!("{text}."),
            };
            sentences.push(Sentence { kind, is_detail: is_in_entry, text: capitalize(&text) });
            is_in_entry = true;
            continue;
        }
        let starts_duel = matches!(group[0], Event::DuelStarted { .. });
        let is_detail = is_in_duel && !starts_duel && kind != SentenceKind::Phase;
        sentences.push(Sentence { kind, is_detail, text: capitalize(&text) });
        sentences.extend(effects.map(|text| create_effect(&text, kind != SentenceKind::Phase)));
    }
    sentences
}

fn create_effect(text: &str, is_detail: bool) -> Sentence {
    Sentence { kind: SentenceKind::Effect, is_detail, text: capitalize(text) + "." }
}

fn starts_sentence(event: Event) -> bool {
    matches!(
        event,
        Event::PhaseStarted { .. }
            | Event::BattleEnded { .. }
            | Event::Moved { .. }
            | Event::Swapped { .. }
            | Event::Traded { .. }
            | Event::Rescued { .. }
            | Event::Dropped { .. }
            | Event::RetreatAttempted { .. }
            | Event::DuelStarted { .. }
            | Event::ActionStarted(_)
            | Event::Interacted { .. }
            | Event::DialogueShown { .. }
            | Event::CharacterSpoke { .. }
            | Event::ChoiceAnswered { .. }
    )
}

/// Returns `None` if `event` starts no sentence, or the party doesn't see it.
fn format_opening(
    observer: Observer,
    event: Event,
    is_in_duel: bool,
) -> Option<(SentenceKind, String)> {
    use SentenceKind::{Action, Dialogue, Move, Phase};

    let Observer(battle) = observer;
    Some(match event {
        Event::PhaseStarted { side: SideId::PARTY, .. } => (Phase, "Your turn".into()),
        Event::PhaseStarted { side, .. } if is_phase_visible(battle, side) => {
            (Phase, format!("{} phase", battle.level().sides[side].name))
        }
        Event::BattleEnded { outcome, cause } => (Phase, format_ending(battle, outcome, cause)),
        Event::Moved { unit, from, to } => (Move, format_move(observer, unit, from, to)?),
        Event::Swapped { unit, with } => {
            let [name, other_name] = observer.format_names([unit, with])?;
            (Move, format!("{name} swaps places with {other_name}."))
        }
        Event::Traded { unit, to, item } => {
            let [name, other_name] = observer.format_names([unit, to])?;
            let item_name = &battle.data().items[item].label.name;
            (Action, format!("{name} hands {item_name} to {other_name}."))
        }
        Event::Rescued { unit, passenger } => {
            let [name, passenger_name] = observer.format_names([unit, passenger])?;
            (Action, format!("{name} picks up {passenger_name}."))
        }
        Event::Dropped { unit, passenger, .. } => {
            let [name, passenger_name] = observer.format_names([unit, passenger])?;
            (Action, format!("{name} drops {passenger_name}."))
        }
        Event::RetreatAttempted { unit, is_success } => {
            let name = super::format_unit_name(battle, unit);
            let suffix = if is_success { "" } else { ", but the party can't get away" };
            (Action, format!("{name} calls a retreat{suffix}."))
        }
        Event::DuelStarted { attacker, defender, .. } => {
            let [name, target_name] = observer.format_names([attacker, defender])?;
            (Action, format!("{name} attacks {target_name}."))
        }
        Event::ActionStarted(report) => (Action, format_action(observer, &report, is_in_duel)?),
        Event::Interacted { unit, script, target } => {
            let command_name =
                battle.expand_text(battle.level().scripts[script].get_command_name()?);
            let [name, target_name] = observer.format_names([unit, target])?;
            let suffix = if unit == target { String::new() } else { format!(" on {target_name}") };
            (Action, format!("{name} uses {command_name}{suffix}."))
        }
        // The dialogue box names its speaker even in fog.
        Event::DialogueShown { unit, payload } => {
            let speaker = unit.map(|unit| format!("{}: ", format_unit_name(battle, unit)));
            let text = strip_markup(battle.get_payload(payload).as_text());
            (Dialogue, speaker.unwrap_or_default() + &text)
        }
        Event::CharacterSpoke { character, payload } => {
            let name = &battle.data().characters[character].label.name;
            (Dialogue, format!("{name}: {}", strip_markup(battle.get_payload(payload).as_text())))
        }
        Event::ChoiceAnswered { answer_index, payload, .. } => {
            let prompt = battle.get_payload(payload);
            let text =
                format!("{} You answer: {}", prompt.as_text(), prompt.get_answer(answer_index));
            (Dialogue, strip_markup(&text))
        }
        _ => return None,
    })
}

fn format_ending(battle: &Battle, outcome: Outcome, cause: Option<EndCause>) -> String {
    match (outcome, cause) {
        (Outcome::Victory, _) => "Victory".into(),
        (Outcome::Defeat, Some(cause)) => {
            format!("Defeat: {}", format_end_cause(battle, outcome, cause))
        }
        (Outcome::Defeat, None) => "Defeat".into(),
        (Outcome::Retreat, _) => "The party retreats".into(),
        (Outcome::Undecided, _) => "The battle ends undecided".into(),
    }
}

/// Gives the direction only if the party saw both `from` and `to`.
fn format_move(observer: Observer, unit: UnitId, from: Pos, to: Pos) -> Option<String> {
    let Observer(battle) = observer;
    let side = battle.get_unit(unit).side;
    let exceeds_unit_limit = battle.get_roster(side).len() > MAX_MOVING_UNIT_COUNT;
    if from == to || (exceeds_unit_limit && !battle.is_player_controlled(unit)) {
        return None;
    }
    let is_seen = |pos| battle.is_in_view_at(unit, pos);
    let movement = match (is_seen(from), is_seen(to)) {
        (true, true) => format!("moves {}", format_direction(from, to)),
        (true, false) => "moves out of sight".into(),
        (false, true) => "comes into sight".into(),
        (false, false) => return None,
    };
    Some(format!("{} {movement}.", super::format_unit_name(battle, unit)))
}

/// Returns the nearest of the eight compass directions. `from` must differ from `to`.
fn format_direction(from: Pos, to: Pos) -> String {
    let (x, y) = (to.x - from.x, to.y - from.y);
    let vertical = (2 * y.abs() >= x.abs()).then_some(if y < 0 { "north" } else { "south" });
    let horizontal = (2 * x.abs() >= y.abs()).then_some(if x < 0 { "west" } else { "east" });
    vertical.into_iter().chain(horizontal).collect::<Vec<_>>().join("-")
}

/// Returns a sentence without its final punctuation.
fn format_action(observer: Observer, report: &ActionReport, is_in_duel: bool) -> Option<String> {
    let [name, target_name] = observer.format_names([report.unit, report.target])?;
    let action = match report.kind {
        _ if report.skill.is_some() => {
            let verb = if report.is_counter { "counters with" } else { "uses" };
            let skill_name = format_action_name(observer.0, report);
            if is_in_duel || report.unit == report.target {
                format!("{verb} {skill_name}")
            } else {
                format!("{verb} {skill_name} on {target_name}")
            }
        }
        ActionKind::Guard(_) => "guards".into(),
        ActionKind::Charge(_) => "charges".into(),
        ActionKind::BreakOff => "tries to break off".into(),
        ActionKind::Escape
        | ActionKind::Attack
        | ActionKind::OffHand
        | ActionKind::Skill
        | ActionKind::Quick
        | ActionKind::Nothing => return None,
    };
    Some(format!("{name} {action}"))
}

fn strip_markup(text: &str) -> String {
    let get_text = |span| match span {
        MarkupSpan::Plain(text) | MarkupSpan::Emphasis(text) => text,
        MarkupSpan::Icon(_) => "",
    };
    let plain_text: String = parse_markup(text).into_iter().map(get_text).collect();
    plain_text.split_whitespace().collect::<Vec<_>>().join(" ")
}
