//! The row of buttons that is always shown in a battle.

use bevy::prelude::*;

use super::context::HudContext;
use super::replay_bar::{build_replay_buttons, build_seek_bar};
use super::tool_button::{build_captioned_button, build_tool_button, build_tool_icon};
use crate::game::input::InputAction;
use crate::game::menus::{ChangeSetting, Setting};
use crate::game::play::dialogs::{PauseDialog, RewindDialog, ToggleLogCard};
use crate::game::play::selection::BattleAction;
use crate::game::state::{NavigationAction, ReturnTarget};
use crate::game::ui::widgets::{column, row};
use crate::game::ui::{Action, DialogAction, Element, theme};
use crate::storage::settings::AnimationSpeed;

pub(super) const BUTTON_GAP: f32 = 2.0;

/// In a replay, it has the replay's controls in place of the commands.
pub(super) fn build_toolbar(hud: &HudContext) -> Element {
    let menu_button = build_tool_button("Menu", "menu", DialogAction::open(PauseDialog).into())
        .shortcut(InputAction::Menu);
    let log_button = build_toggle("Log", "log", ToggleLogCard.into(), hud.log_card.is_open)
        .tooltip("Show what has happened")
        .shortcut(InputAction::Log)
        .enabled(!hud.is_deploying());
    let buttons = row(BUTTON_GAP).children([menu_button, build_speed_button(hud), log_button]);
    match hud.playback.get_replay() {
        Some(replay) => column(0.0)
            .children([build_seek_bar(replay), buttons.children(build_replay_buttons(replay))]),
        None => buttons.children(build_view_toggles(hud)).children(build_command_buttons(hud)),
    }
}

pub(super) fn build_designer_buttons(hud: &HudContext) -> Vec<Element> {
    let mut buttons = Vec::new();
    if hud.session.return_target == ReturnTarget::Editor {
        let edit_button = build_tool_button("Edit", "scroll", NavigationAction::ShowTitle.into());
        buttons.push(edit_button.background(theme::PURPLE));
    }
    // The panel may have been left open in an earlier battle, and must then be closable.
    let is_panel_open = hud.selection.shows_test_panel;
    if hud.session.has_test_panel || is_panel_open {
        let action = BattleAction::ToggleTestPanel.into();
        buttons.push(
            build_toggle("Test", "potion", action, is_panel_open).shortcut(InputAction::Test),
        );
    }
    buttons
}

fn build_toggle(label: &str, icon_name: &str, action: Action, is_on: bool) -> Element {
    build_tool_button(label, icon_name, action)
        .background(if is_on { theme::PURPLE } else { theme::BUTTON })
        .accessible_label(format!("{label}, {}", if is_on { "on" } else { "off" }))
        .repeatable()
}

fn build_view_toggles(hud: &HudContext) -> [Element; 2] {
    let toggle_danger = BattleAction::ToggleDangerZone.into();
    let toggle_foresight = ChangeSetting { setting: Setting::Foresight, offset: 1 }.into();
    [
        build_toggle("Danger", "danger", toggle_danger, hud.selection.shows_danger_zone)
            .tooltip("Show every tile that the enemy could attack")
            .shortcut(InputAction::Danger),
        build_toggle("Foresight", "eye", toggle_foresight, hud.settings.foresight)
            .tooltip("Show what the enemy would do if the turn ended now")
            .shortcut(InputAction::Foresight),
    ]
}

fn build_command_buttons(hud: &HudContext) -> [Element; 3] {
    let playback = &hud.playback;
    let accepts_commands = playback.is_awaiting_command() && !hud.is_deploying();
    let undo_point = playback.history().find_undo_point(playback.get_live_battle());
    [
        // The controls handle the key, so that it can say why there is nothing to undo.
        build_tool_button("Undo", "undo", BattleAction::Undo.into())
            .tooltip("Take back the last move, for free")
            .repeatable()
            .enabled(accepts_commands && undo_point.is_some()),
        build_rewind_button(hud),
        build_tool_button("End turn", "hourglass", BattleAction::EndTurn.into())
            .background(theme::BLUE)
            .shortcut(InputAction::EndTurn)
            .enabled(accepts_commands),
    ]
}

fn build_rewind_button(hud: &HudContext) -> Element {
    let playback = &hud.playback;
    let rewinds_left = playback.history().rewinds_left;
    let count_text = rewinds_left.map(|count| {
        let color = if count == 0 { theme::ORANGE } else { theme::GOLD };
        Element::text(count.to_string(), 14.0, color).bold().no_wrap().flash_on_change(count)
    });
    let symbol = row(0.0).child(build_tool_icon("rewind")).children(count_text);
    let remainder = rewinds_left.map_or("unlimited".into(), |count| format!("{count} left"));
    let can_rewind = (playback.is_awaiting_command() || playback.is_awaiting_duel_action())
        && !hud.selection.is_ending_turn()
        && !playback.history().rewind_points().is_empty();
    build_captioned_button("Rewind", "Rewind", symbol, DialogAction::open(RewindDialog).into())
        .accessible_label(format!("Rewind, {remainder}"))
        .tooltip(format!("Go back to an earlier position ({remainder})"))
        .shortcut(InputAction::Rewind)
        .enabled(can_rewind)
}

fn build_speed_button(hud: &HudContext) -> Element {
    let speed_text = match hud.settings.animation_speed {
        AnimationSpeed::Normal => "1×",
        AnimationSpeed::Fast => "2×",
        AnimationSpeed::Faster => "4×",
        AnimationSpeed::Instant => "Max",
    };
    // A replay's buttons use the speed icon for whole turns, so the value takes its place.
    let symbol = Element::text(speed_text, 13.0, theme::GOLD).bold().no_wrap();
    let symbol = row(0.0).style(|node| node.height = px(22)).child(symbol);
    let action = ChangeSetting { setting: Setting::AnimationSpeed, offset: 1 };
    build_captioned_button("Speed", "Speed", symbol, action.into())
        .accessible_label(format!("Speed, {speed_text}"))
        .shortcut(InputAction::AnimationSpeed)
        .repeatable()
}
