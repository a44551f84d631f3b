//! Warns about a `Refresh` that runs between phases, when no unit can take another turn.

use super::instruction_effects::has_effect;
use crate::content::diagnostics::Diagnostics;
use crate::content::source::Span;
use crate::rules::Level;
use crate::rules::script::{Instruction, Timing};

/// Checks the first `spans.len()` scripts of `level`, which are those that a file defines.
pub fn check_refreshes(level: &Level, spans: &[Span], diagnostics: &mut Diagnostics) {
    // A unit that arrives at the start of its phase counts as having acted.
    let has_arrivals = level.has_appearances || has_effect(level, |effects| effects.adds_unit);
    for (script, &span) in level.scripts.rows().iter().zip(spans) {
        let mut is_between_phases = match script.on {
            Timing::Start | Timing::PhaseEnd(_) => true,
            Timing::PhaseStart(_) => !has_arrivals,
            _ => false,
        };
        let has_ineffective_refresh = script.then.iter().enumerate().any(|(index, instruction)| {
            if script.is_unconditional_wait(index) {
                is_between_phases = !has_arrivals;
            }
            is_between_phases && matches!(instruction, Instruction::Refresh(_))
        });
        if has_ineffective_refresh {
            let message = "`Refresh` has no effect at the start or the end of a phase; \
                           use a timing such as `Acted`";
            diagnostics.add_warning(span, message);
        }
    }
}
