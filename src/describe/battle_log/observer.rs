//! Decides which units and phases the battle log may mention.

use crate::describe::format_unit_name;
use crate::rules::{Battle, Presence, SideId, UnitId};

/// The name of a unit in fog that acts on a visible one, or that a visible one acts on.
const UNSEEN_NAME: &str = "someone unseen";

/// The party's and the enemy's phases are always shown. Another side's is shown only while a unit of
/// that side is visible.
pub fn is_phase_visible(battle: &Battle, side: SideId) -> bool {
    side <= SideId::ENEMY
        || battle.get_roster(side).iter().any(|&unit| battle.is_unit_visible(unit))
}

/// The party's view of the state directly after a step.
#[derive(Clone, Copy)]
pub(super) struct Observer<'a>(pub &'a Battle);

impl Observer<'_> {
    /// Unlike [`Battle::is_unit_visible`], it includes a unit that has just died, escaped or been
    /// picked up.
    pub fn can_see(self, id: UnitId) -> bool {
        matches!(
            self.0.get_unit(id).presence,
            Presence::OnMap | Presence::Escaped | Presence::Carried
        ) && self.can_see_last_tile(id)
    }

    /// Returns whether the party would see the unit `id` if it were still on the map.
    pub fn can_see_last_tile(self, id: UnitId) -> bool {
        self.0.is_in_view(id)
    }

    /// Returns `None` if the party sees neither of `units`.
    pub fn format_names(self, units: [UnitId; 2]) -> Option<[String; 2]> {
        let names = units.map(|unit| self.can_see(unit).then(|| format_unit_name(self.0, unit)));
        let is_any_seen = names.iter().any(Option::is_some);
        is_any_seen.then(|| names.map(|name| name.unwrap_or_else(|| UNSEEN_NAME.into())))
    }
}
