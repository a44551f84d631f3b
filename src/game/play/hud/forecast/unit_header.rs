//! The row that identifies a unit in a forecast.

use crate::game::play::hud::context::HudContext;
use crate::game::ui::Element;
use crate::game::ui::widgets::{column, icon, row};
use crate::rules::UnitId;

/// Shows the portrait and the name of `unit`, with `subtitle` below the name.
pub(super) fn build_unit_header(hud: &HudContext, unit: UnitId, subtitle: Element) -> Element {
    let name = Element::text(hud.get_unit_name(unit), 16.0, hud.get_team_color(unit)).bold();
    row(8.0).children([
        icon(hud.get_portrait(unit), 44.0),
        column(0.0).grow().children([name, subtitle]),
    ])
}
