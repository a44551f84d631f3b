//! The part of a simulation's report that covers choices.

use serde::Serialize;

use super::counters::SimulationCounters;
use crate::rules::script::{Instruction, TextSegment};
use crate::rules::{Level, Outcome, ScriptId};

/// The battles in which one answer of a choice was taken. The serialized field names are keys of
/// `sim --json`.
#[derive(Debug, Serialize)]
pub struct AnswerSummary {
    #[serde(rename = "event")]
    pub script_name: String,
    pub question: String,
    /// The one-based position among the answers of its choice.
    pub number: usize,
    pub answer: String,
    pub battles: u64,
    pub victories: u64,
    /// `None` if no battle took the answer.
    pub win_rate: Option<f64>,
}

impl AnswerSummary {
    /// Formats `win_rate`, as in `62.5% won`.
    pub fn format_win_rate(&self) -> String {
        self.win_rate.map_or("never".into(), |rate| format!("{:.1}% won", 100.0 * rate))
    }
}

/// Lists each answer of each choice in the script `id`.
pub(super) fn summarize_answers(
    level: &Level,
    id: ScriptId,
    counters: &SimulationCounters,
) -> Vec<AnswerSummary> {
    let script = &level.scripts[id];
    let mut summaries = Vec::new();
    for (instruction_index, instruction) in (0..).zip(&script.then) {
        let Instruction::Choice(choice) = instruction else { continue };
        for (answer_index, (text, _)) in (0..).zip(&choice.answers) {
            let key = (id, instruction_index, answer_index);
            let counts = counters.answer_counts.iter().filter(|((other, _), _)| *other == key);
            let battles = counts.map(|(_, count)| count).sum();
            let victories = *counters.answer_counts.get(&(key, Outcome::Victory)).unwrap_or(&0);
            summaries.push(AnswerSummary {
                script_name: script.name.clone(),
                question: format_source_text(level, &choice.question),
                number: usize::from(answer_index) + 1,
                answer: format_source_text(level, text),
                battles,
                victories,
                win_rate: (battles > 0).then(|| victories as f64 / battles as f64),
            });
        }
    }
    summaries
}

/// Formats `segments` with a placeholder for each value, since those differ between battles.
fn format_source_text(level: &Level, segments: &[TextSegment]) -> String {
    let format_segment = |segment: &TextSegment| match segment {
        TextSegment::Text(text) => text.clone(),
        TextSegment::Var(var) => format!("{{{}}}", level.vars[*var].id),
        TextSegment::UnitVar(_, var) => format!("{{{}}}", level.data.unit_vars[*var].id),
        TextSegment::Name(_) => "{unit}".into(),
        TextSegment::Expression(_) => String::new(),
    };
    segments.iter().map(format_segment).collect()
}
