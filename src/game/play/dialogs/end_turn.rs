//! The confirmation before a turn ends with units that have not acted, or in a likely defeat.

use bevy::prelude::*;

use super::portraits::build_portraits;
use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::battle::BattlePlayback;
use crate::game::input::InputAction;
use crate::game::play::prediction::TurnPrediction;
use crate::game::play::selection::BattleAction;
use crate::game::state::UserSettings;
use crate::game::ui::widgets::{body_text, button, caption, column, dialog, heading, icon, row};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::prediction::enemy_phase::PredictedEnding;
use crate::rules::Outcome;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_end_turn_dialog);
}

pub struct EndTurnDialog;

impl View for EndTurnDialog {}

fn build_end_turn_dialog(
    _: InRef<EndTurnDialog>,
    playback: Res<BattlePlayback>,
    prediction: Res<TurnPrediction>,
    settings: Res<UserSettings>,
) -> Element {
    let battle = playback.battle();
    let likely_defeat = prediction.get_likely_defeat();

    let mut children = vec![heading("End the turn?")];
    if let Some(defeat) = &likely_defeat {
        children.push(build_defeat_warning(defeat, settings.foresight));
    }
    if battle.iter_actionable_units().next().is_some() {
        children.push(column(8.0).children([
            caption("These units have yet to act."),
            build_portraits(battle, battle.iter_actionable_units()),
        ]));
    }
    children.push(build_buttons(likely_defeat.is_some()));

    let menu_name = if likely_defeat.is_some() { "peril" } else { "end turn" };
    dialog(menu_name, 420.0, children)
}

fn build_defeat_warning(defeat: &PredictedEnding, shows_probability: bool) -> Element {
    let text = if shows_probability {
        format!("{}.", describe::format_predicted_ending(Outcome::Defeat, defeat))
    } else {
        let cause = describe::format_end_cause(defeat.battle, Outcome::Defeat, defeat.cause);
        format!("You may lose: {cause}.")
    };
    row(10.0).padding(10.0, 8.0).background(theme::DARK_RED).corner_radius(8.0).children([
        icon(SpriteCell::icon("skull"), 30.0),
        body_text(text).bold().color(theme::ORANGE).grow(),
    ])
}

fn build_buttons(is_defeat_likely: bool) -> Element {
    let confirm = button("End turn", BattleAction::ConfirmEndTurn).grow();
    let cancel = button("Not yet", DialogAction::Close).shortcut(InputAction::Back).grow();
    // Pressing the same key twice must not be enough to lose the battle.
    row(8.0).children(if is_defeat_likely {
        [confirm.background(theme::RED), cancel.autofocus(true)]
    } else {
        [confirm.background(theme::BLUE).shortcut(InputAction::EndTurn), cancel]
    })
}
