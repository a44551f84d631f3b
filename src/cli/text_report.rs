//! The text output of `sortie sim`.

use std::io::{self, Write};

use super::table::{TableRow, write_table};
use crate::describe::format_count;
use crate::simulation::{AnswerSummary, DeathSummary, SimulationReport, UsageCount};

/// The number of killers that are listed for each palette entry.
const MAX_KILLERS: usize = 3;

/// Writes the outcomes, the deaths and the usage counts of a simulation that took `seconds`.
pub(super) fn write_report(
    writer: &mut impl Write,
    level_name: &str,
    report: &SimulationReport,
    seconds: f64,
) -> io::Result<()> {
    writeln!(writer, "{level_name}: {} in {seconds:.2} s", format_count(report.battles, "battle"))?;
    write_table(writer, &list_summary_rows(report, seconds))?;
    if report.script_limit_count > 0 {
        let count = format_count(report.script_limit_count, "time");
        writeln!(writer, "  An endless chain of events was stopped {count}.")?;
    }

    let death_rows = report.deaths.iter().map(|deaths| create_death_row(report, deaths));
    write_section(writer, "Falls", &Vec::from_iter(death_rows))?;
    for (title, usages) in report.get_usage_sections() {
        let usage_rows = usages.iter().map(|usage| create_usage_row(report, usage));
        write_section(writer, title, &Vec::from_iter(usage_rows))?;
    }
    if !report.answers.is_empty() {
        writeln!(writer, "\nChoices, with the battles that took each answer")?;
        write_table(writer, &Vec::from_iter(report.answers.iter().map(create_answer_row)))?;
    }
    Ok(())
}

/// Writes a table with a heading, or nothing if `rows` is empty.
fn write_section(writer: &mut impl Write, title: &str, rows: &[TableRow]) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(writer, "\n{title}, in an average battle")?;
    write_table(writer, rows)
}

fn list_summary_rows(report: &SimulationReport, seconds: f64) -> Vec<TableRow> {
    let create_rate_row = |name: &str, count: u64, note: &str| {
        let rate = format!("{:.1}%", 100.0 * report.compute_mean(count));
        vec![name.into(), count.to_string(), rate, note.into()]
    };
    let undecided_note = if report.undecided > 0 { "a stalemate, or too few --turns" } else { "" };
    let mut rows = vec![
        create_rate_row("Victories", report.victories, &report.format_win_interval()),
        create_rate_row("Defeats", report.defeats, ""),
        create_rate_row("Undecided", report.undecided, undecided_note),
    ];
    if report.retreats > 0 {
        rows.push(create_rate_row("Retreats", report.retreats, ""));
    }
    if let Some(count) = report.challenges {
        rows.push(create_rate_row("Challenge", count, ""));
    }

    let [min_turns, median_turns, max_turns] = report.turn_range;
    let turns_note = format!("the median, of {min_turns} to {max_turns}");
    rows.push(vec!["Turns".into(), median_turns.to_string(), String::new(), turns_note]);
    let speed_note = format!("{:.0} a second", report.decisions as f64 / seconds);
    rows.push(vec!["Decisions".into(), report.decisions.to_string(), String::new(), speed_note]);
    rows
}

fn create_death_row(report: &SimulationReport, deaths: &DeathSummary) -> TableRow {
    let mean = report.compute_mean(deaths.count);
    vec![deaths.entry.clone(), format!("{mean:.2}"), deaths.format_killers(MAX_KILLERS)]
}

fn create_usage_row(report: &SimulationReport, usage: &UsageCount) -> TableRow {
    let frequency = match report.compute_mean(usage.count) {
        0.0 => "never".into(),
        ..0.005 => "<0.01".into(),
        mean => format!("{mean:.2}"),
    };
    let mut row = vec![usage.owner.clone()];
    // A script has no description, and is identified by its name alone.
    if !usage.description.is_empty() {
        row.push(usage.number.to_string());
    }
    row.push(format!("{frequency:>6}"));
    row.push(usage.description.clone());
    row
}

fn create_answer_row(summary: &AnswerSummary) -> TableRow {
    vec![
        summary.script_name.clone(),
        summary.number.to_string(),
        summary.battles.to_string(),
        summary.format_win_rate(),
        format!("{} {}", summary.question, summary.answer).trim_start().into(),
    ]
}
