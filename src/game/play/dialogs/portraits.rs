//! The portraits of units in dialogs.

use crate::describe::format_unit_name;
use crate::game::assets::{SpriteCell, Team};
use crate::game::ui::Element;
use crate::game::ui::widgets::{caption, column, icon, row};
use crate::rules::{Battle, Expression, Outcome, UnitId};

/// More portraits would push a dialog's buttons out of view.
const MAX_PORTRAIT_COUNT: usize = 12;
const DEAD_UNIT_OPACITY: f32 = 0.3;

/// Shows the first [`MAX_PORTRAIT_COUNT`] of `units`, with their names.
pub(super) fn build_portraits(battle: &Battle, units: impl Iterator<Item = UnitId>) -> Element {
    let portraits = units.take(MAX_PORTRAIT_COUNT).map(|unit| build_named_portrait(battle, unit));
    row(8.0).flex_wrap().center().children(portraits)
}

/// A square image whose sides are `size` long.
pub(super) fn build_unit_portrait(
    battle: &Battle,
    unit: UnitId,
    expression: Expression,
    size: f32,
) -> Element {
    let team = Team::for_unit(battle, unit);
    icon(SpriteCell::for_portrait(battle.get_character(unit), team, expression), size)
}

fn build_named_portrait(battle: &Battle, unit: UnitId) -> Element {
    let is_dead = battle.get_unit(unit).is_dead();
    let expression = match battle.get_outcome() {
        _ if is_dead => Expression::Hurt,
        Some(Outcome::Defeat) => Expression::Hurt,
        Some(Outcome::Victory) => Expression::Happy,
        Some(Outcome::Undecided | Outcome::Retreat) | None => Expression::Neutral,
    };
    column(2.0)
        .center()
        .child(build_unit_portrait(battle, unit, expression, 60.0))
        .child(caption(format_unit_name(battle, unit)))
        .opacity(if is_dead { DEAD_UNIT_OPACITY } else { 1.0 })
}
