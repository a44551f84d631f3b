//! The human-readable log.

use super::convert::create_entry;
use super::entry::{LogEntry, LogTarget};
use crate::rules::{ActionKind, Battle, EndCause, Event};

/// Formats `event` as one indented line. Returns `None` for an event that the text log omits.
///
/// `battle` can be any state of the battle at or after `event`.
pub fn format_text(battle: &Battle, event: Event) -> Option<String> {
    let text = match create_entry(battle, event) {
        LogEntry::Phase { turn, side } => format!("Turn {turn}, {side} phase"),
        LogEntry::Terrain { unit, change, hp } => format_upkeep(&unit, "the terrain", change, hp),
        LogEntry::Upkeep { unit, state, change, hp } => format_upkeep(&unit, state, change, hp),
        LogEntry::Swap { unit, with } => format!("  {unit} swaps places with {with}"),
        LogEntry::Trade { unit, to, item } => format!("  {unit} hands {item} to {to}"),
        LogEntry::Rescue { unit, passenger } => format!("  {unit} picks up {passenger}"),
        LogEntry::Drop { unit, passenger, at: [x, y] } => {
            format!("  {unit} drops {passenger} at ({x}, {y})")
        }
        LogEntry::Refresh { unit } => format!("      {unit} gets another turn"),
        LogEntry::Break { unit, item } => format!("      the {item} of {unit} breaks"),
        LogEntry::Decide { unit, rule, target, .. } => match rule.zip(target) {
            Some((rule, LogTarget::Unit(target))) => {
                format!("  {unit} follows rule {rule} and picks {target}")
            }
            Some((rule, LogTarget::Tile([x, y]))) => {
                format!("  {unit} follows rule {rule} and picks ({x}, {y})")
            }
            None => format!("  {unit} waits"),
        },
        LogEntry::Move { unit, to: [x, y], .. } => format!("  {unit} moves to ({x}, {y})"),
        LogEntry::Ready { unit, skill } => {
            format!("  {unit} readies {}", skill.unwrap_or("nothing"))
        }
        LogEntry::Duel { attacker, defender } => format!("  {attacker} attacks {defender}"),
        LogEntry::Shift { unit, phase } => format!("    {unit} changes to {phase}"),
        LogEntry::Act { unit, skill, counter, .. } => {
            let Event::ActionStarted(report) = event else { return None };
            let suffix = if counter { " as a counter" } else { "" };
            format!("    {unit} {}{suffix}", format_action(report.kind, skill))
        }
        LogEntry::Reflect { unit } => format!("      {unit} reflects it"),
        LogEntry::Absorb { unit, amount, hp } => {
            format!("      {unit} absorbs it and recovers {amount} HP, now at {hp}")
        }
        LogEntry::Gain { unit, state } => format!("      {unit} now has {state}"),
        LogEntry::Resist { unit, state } => format!("      {unit} resists {state}"),
        LogEntry::Lose { unit, state } => format!("      {unit} no longer has {state}"),
        LogEntry::Push { unit, to: [x, y], .. } => format!("      {unit} is pushed to ({x}, {y})"),
        LogEntry::Collide { unit, at: [x, y], with } => {
            format!(
                "      {unit} collides with {} at ({x}, {y})",
                with.as_deref().unwrap_or("the terrain")
            )
        }
        LogEntry::Hazard { unit, terrain } => format!("      {unit} lands on {terrain}"),
        LogEntry::BreakOff { success, .. } => {
            format!("      it {}", if success { "succeeds" } else { "fails" })
        }
        LogEntry::Leave { unit } => format!("      {unit} leaves the map"),
        LogEntry::DuelEnd => return None,
        LogEntry::Hit { unit, damage, critical, hp } => {
            let qualifier = if critical { " critical" } else { "" };
            format!("      {unit} takes {damage}{qualifier} damage and has {hp} HP")
        }
        LogEntry::Miss { unit } => format!("      it misses {unit}"),
        LogEntry::Heal { unit, amount, hp } => {
            format!("      {unit} gains {amount} HP and has {hp}")
        }
        LogEntry::Fall { unit } => format!("      {unit} falls"),
        LogEntry::Revive { unit, at: [x, y], hp } => {
            format!("      {unit} is revived at ({x}, {y}) with {hp} HP")
        }
        LogEntry::Retreat { unit, success } => {
            format!(
                "  {unit} calls a retreat, which {}",
                if success { "succeeds" } else { "fails" }
            )
        }
        LogEntry::Pool { unit, stat, change, left } => {
            format!("      {unit} has {left} {stat} ({change:+})")
        }
        LogEntry::Equip { unit, slot, item } => {
            format!("  {unit} equips {} in {slot}", item.unwrap_or("nothing"))
        }
        LogEntry::Experience { unit, amount } => format!("    {unit} gains {amount} experience"),
        LogEntry::Grow { unit, level, class, gains, learns, .. } => {
            let gains: String =
                gains.iter().map(|(stat, gain)| format!(", {stat} {gain:+}")).collect();
            let learns: String = learns.iter().map(|id| format!(", learns {id}")).collect();
            format!("    {unit} is now a level {level} {class}{gains}{learns}")
        }
        LogEntry::Loot { unit, item, stored: false } => format!("    {unit} gets {item}"),
        LogEntry::Loot { item, .. } => format!("    {item} goes to the stores"),
        LogEntry::Earn { var, amount } => format!("    the party's {var} changes by {amount:+}"),
        LogEntry::Part { unit, item } => format!("    {unit} gives up {item}"),
        LogEntry::Steal { unit, item, by } => format!("      {by} steals {item} from {unit}"),
        LogEntry::Script { id, unit: None } => format!("  {id} runs"),
        LogEntry::Script { id, unit: Some(unit) } => format!("  {id} runs for {unit}"),
        LogEntry::Runaway { id } => format!("  {}", format_script_limit_warning(id)),
        LogEntry::Command { unit, name, target } if unit == target => {
            format!("  {unit} chooses {name}")
        }
        LogEntry::Command { unit, name, target } => format!("  {unit} chooses {name} on {target}"),
        LogEntry::Say { unit: Some(unit), text } => format!("    {unit}: {text}"),
        LogEntry::Say { text, .. } => format!("    {text}"),
        LogEntry::SayAs { character, text } => format!("    {character}: {text}"),
        LogEntry::Backdrop { name: "" } => "    the scene ends".into(),
        LogEntry::Backdrop { name } => format!("    the backdrop is now {name}"),
        LogEntry::Choice { question, answer, text } => {
            format!("    {}", format!("{question} Answer {answer}: {text}").trim_start())
        }
        LogEntry::Camera { at: [x, y] } => format!("    the camera moves to ({x}, {y})"),
        LogEntry::Music { name: "" } => "    the music stops".into(),
        LogEntry::Music { name } => format!("    the music {name} plays"),
        LogEntry::Sound { name } => format!("    the sound {name} plays"),
        LogEntry::Effect { name, at: [x, y] } => format!("    {name} shows at ({x}, {y})"),
        LogEntry::Set { var, value } => format!("    {var} is now {value}"),
        LogEntry::SetFor { unit, var, value } => format!("    {var} of {unit} is now {value}"),
        LogEntry::Remember { unit, name, target } => {
            format!("    {name} of {unit} is now {}", target.as_deref().unwrap_or("nobody"))
        }
        LogEntry::Resume { id, unit: None } => format!("  {id} resumes"),
        LogEntry::Resume { id, unit: Some(unit) } => format!("  {id} resumes for {unit}"),
        LogEntry::Appear { unit, at: [x, y] } => format!("    {unit} appears at ({x}, {y})"),
        LogEntry::Withdraw { unit } => format!("    {unit} withdraws"),
        LogEntry::Warp { unit, to: [x, y], .. } => format!("    {unit} is moved to ({x}, {y})"),
        LogEntry::Join { unit, side } => format!("    {unit} joins {side}"),
        LogEntry::Orders { unit } => format!("    {unit} has new orders"),
        LogEntry::Suspend { unit, rule } => format!("      rule {rule} of {unit} is switched off"),
        LogEntry::Reshape { at: [x, y], terrain } => format!("    ({x}, {y}) becomes {terrain}"),
        // Any other cause is evident from the preceding lines.
        LogEntry::End { result, reason: Some(reason) }
            if matches!(event, Event::BattleEnded { cause: Some(EndCause::Unwinnable(_)), .. }) =>
        {
            format!("{result:?}: {reason}")
        }
        LogEntry::End { result, .. } => format!("{result:?}"),
    };
    Some(text)
}

/// Formats the warning for a chain of scripts that exceeded the script limit at `script_name`.
pub fn format_script_limit_warning(script_name: &str) -> String {
    format!(
        "events kept setting each other off, so they were stopped, and {script_name} is switched off"
    )
}

fn format_upkeep(unit: &str, source: &str, change: i32, hp: i32) -> String {
    let verb = if change < 0 { "loses" } else { "gains" };
    format!("  {unit} {verb} {} HP from {source} and has {hp}", change.abs())
}

fn format_action(kind: ActionKind, skill_id: Option<&str>) -> String {
    if let Some(skill_id) = skill_id {
        let verb = if kind == ActionKind::Quick { "quickly uses" } else { "uses" };
        return format!("{verb} {skill_id}");
    }
    match kind {
        ActionKind::Guard(percent) => format!("guards for {percent}%"),
        ActionKind::Charge(percent) => format!("charges by {percent}%"),
        ActionKind::BreakOff => "tries to break off".into(),
        ActionKind::Escape => "escapes".into(),
        ActionKind::Attack
        | ActionKind::OffHand
        | ActionKind::Skill
        | ActionKind::Quick
        | ActionKind::Nothing => "does nothing".into(),
    }
}
