//! The list of reserves that a unit can switch with, and the confirmation of a retreat.

use bevy::prelude::*;

use super::portraits::build_unit_portrait;
use crate::describe;
use crate::game::battle::BattlePlayback;
use crate::game::input::InputAction;
use crate::game::menus::build_scroll_area;
use crate::game::play::selection::BattleAction;
use crate::game::ui::widgets::{
    body_text, button, caption, column, danger_button, dialog, dialog_header, empty_button,
    heading, row,
};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::rules::{Battle, Command, Expression, UnitId};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_switch_dialog).add_view(build_retreat_dialog);
}

/// Holds the unit that goes into reserve.
pub struct SwitchDialog(pub UnitId);

impl View for SwitchDialog {}

/// Holds the unit that calls the retreat.
pub struct RetreatDialog(pub UnitId);

impl View for RetreatDialog {}

fn build_switch_dialog(
    InRef(&SwitchDialog(unit)): InRef<SwitchDialog>,
    playback: Res<BattlePlayback>,
) -> Element {
    let battle = playback.battle();
    let name = describe::format_unit_name(battle, unit);
    let buttons =
        battle.iter_substitutes(unit).map(|reserve| build_reserve_button(battle, unit, reserve));
    let children = [
        dialog_header("Reserves"),
        caption(format!("Whoever you choose takes the place of {name}, and acts next turn.")),
        build_scroll_area(6.0).children(buttons),
    ];
    dialog("switch", 460.0, children)
}

fn build_reserve_button(battle: &Battle, unit: UnitId, reserve: UnitId) -> Element {
    let state = battle.get_unit(reserve);
    let name = &state.character.label.name;
    let classes = describe::format_classes(battle.data(), &state.character);
    let level = state.character.level();
    let summary = format!("{classes} · Lv {level} · HP {}/{}", state.hp, state.max_hp());
    let error = battle.check_command(Command::SwitchMember { unit, reserve }).err();
    let details = column(0.0)
        .grow()
        .children([body_text(name).bold(), caption(summary)])
        .children(error.map(|error| caption(error.to_string()).color(theme::ORANGE)));
    empty_button(name, BattleAction::SwitchMember(reserve))
        .padding(8.0, 4.0)
        .children([build_unit_portrait(battle, reserve, Expression::Neutral, 48.0), details])
        .enabled(error.is_none())
}

fn build_retreat_dialog(
    InRef(&RetreatDialog(unit)): InRef<RetreatDialog>,
    playback: Res<BattlePlayback>,
) -> Element {
    let battle = playback.battle();
    let mut text = String::from("The whole party leaves, and the battle is not won.");
    if playback.history().deployment.is_some() {
        text += " The party keeps what it has gained and lost here.";
    }
    let chance = battle.get_retreat_chance(unit).unwrap_or(0);
    let risk = (chance < 100).then(|| {
        let name = describe::format_unit_name(battle, unit);
        caption(format!("{chance}% to get away. If it fails, the turn of {name} ends."))
    });
    let buttons = row(8.0).children([
        button("Keep fighting", DialogAction::Close)
            .shortcut(InputAction::Back)
            .autofocus(true)
            .grow(),
        danger_button("Retreat now", BattleAction::Retreat).grow(),
    ]);
    let children = [heading("Call a retreat?"), body_text(text)].into_iter().chain(risk);
    dialog("retreat", 420.0, children.chain([buttons]))
}
