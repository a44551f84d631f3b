//! Warns about `Replace` commands whose incoming unit is never a reserve.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use crate::content::diagnostics::Diagnostics;
use crate::content::source::Span;
use crate::rules::condition::UnitSelector;
use crate::rules::{EntryId, Id, Level, Presence, UnitId};

/// One `Replace` command.
pub struct Replacement {
    pub outgoing: UnitSelector,
    pub incoming: UnitId,
    /// The span of the incoming unit's id.
    pub span: Span,
}

/// A replacement can take effect if its incoming unit starts as a reserve, or becomes one as the
/// outgoing unit of a replacement that can take effect. This warns about all others.
pub fn check_replacements(
    level: &Level,
    replacements: &[Replacement],
    diagnostics: &mut Diagnostics,
) {
    // A switch can put any unit in reserve.
    if level.allows_switching() {
        return;
    }
    let entries_by_unit: Vec<EntryId> =
        level.entries.iter().flat_map(|(id, entry)| repeat_n(id, entry.count as usize)).collect();
    // The replacements that are not yet known to take effect, by incoming unit.
    let mut blocked = BTreeMap::<UnitId, Vec<&Replacement>>::new();
    for replacement in replacements {
        blocked.entry(replacement.incoming).or_default().push(replacement);
    }
    let starts_as_reserve =
        |unit: UnitId| level.entries[entries_by_unit[unit.index()]].presence == Presence::Reserve;
    let may_select = |selector: UnitSelector, unit: UnitId| {
        let entry = entries_by_unit[unit.index()];
        match selector {
            UnitSelector::Unit(selected) => selected == unit,
            UnitSelector::Entry(selected) => selected == entry,
            UnitSelector::Group(group) => level.entries[entry].group == Some(group),
            UnitSelector::Me
            | UnitSelector::Foe
            | UnitSelector::Target
            | UnitSelector::Remembered(_)
            | UnitSelector::Character(_)
            | UnitSelector::Side(_)
            | UnitSelector::Leader
            | UnitSelector::In(_) => true,
        }
    };
    let mut worklist: Vec<_> = blocked
        .extract_if(.., |&unit, _| starts_as_reserve(unit))
        .flat_map(|(_, replacements)| replacements)
        .collect();
    while let Some(replacement) = worklist.pop() {
        let unblocked = blocked.extract_if(.., |&unit, _| may_select(replacement.outgoing, unit));
        worklist.extend(unblocked.flat_map(|(_, replacements)| replacements));
    }
    for replacement in blocked.into_values().flatten() {
        let message = "this `Replace` has no effect, because this unit is never a `reserve`";
        diagnostics.add_warning(replacement.span, message);
    }
}
