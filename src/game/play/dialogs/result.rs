//! The dialog at the end of a battle or a replay.

use bevy::prelude::*;

use super::exit_actions::ExitActions;
use super::member_results::build_member_results;
use super::portraits::build_portraits;
use super::rewind::RewindDialog;
use crate::describe;
use crate::game::battle::{BattlePlayback, ReplayAction};
use crate::game::input::InputAction;
use crate::game::menus::{StorageAction, build_button_row, build_scroll_area};
use crate::game::state::{BattleSession, NavigationAction, OpenRequest};
use crate::game::ui::widgets::{body_text, button, column, dialog, heading, primary_button};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::rules::{Battle, Outcome, PendingStep, Presence, SideId, UnitId};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_result_dialog);
}

pub(super) struct ResultDialog;

impl View for ResultDialog {}

/// The list of what the party has gained, embedded in the result of a victory. The campaign plugin
/// registers its system.
pub struct VictoryRewards;

impl View for VictoryRewards {}

fn build_result_dialog(
    _: InRef<ResultDialog>,
    playback: Res<BattlePlayback>,
    session: Res<BattleSession>,
    exit_actions: ExitActions,
) -> Element {
    let battle = playback.battle();
    if playback.is_replay() {
        return build_replay_result(battle, &session);
    }

    let (menu_name, title, title_color) = if is_victory(battle) {
        ("victory", "Victory", theme::GOLD)
    } else if is_retreat(battle) {
        ("retreated", "Retreat", theme::LIGHT_BLUE)
    } else {
        ("defeat", "Defeat", theme::ORANGE)
    };
    let summary = body_text(format_summary(battle)).justify(Justify::Center);
    let header = column(0.0).announce().children([
        Element::text(title, 36.0, title_color).display_font().justify(Justify::Center),
        summary,
    ]);
    let (width, content) = if is_victory(battle) || is_retreat(battle) {
        let members = iter_party(battle).filter(|&unit| battle.is_player_controlled(unit));
        (880.0, vec![build_member_results(battle, members), Element::view(VictoryRewards)])
    } else {
        (560.0, vec![build_portraits(battle, iter_party(battle))])
    };

    let mut buttons = build_buttons(&playback, &session, &exit_actions).into_iter();
    let first_button = buttons.next().map(|first| first.background(theme::BLUE));
    let buttons = build_button_row(first_button.into_iter().chain(buttons));
    let content = build_scroll_area(10.0).children(content);
    // No button has the `Back` shortcut, because that key skips the preceding duel and dialogue.
    dialog(menu_name, width, [header, content, buttons])
}

fn build_replay_result(battle: &Battle, session: &BattleSession) -> Element {
    let ending = match battle.get_pending_step() {
        PendingStep::Finished(Outcome::Victory) => "Victory",
        PendingStep::Finished(Outcome::Defeat) => "Defeat",
        PendingStep::Finished(Outcome::Retreat) => "Retreat",
        PendingStep::Finished(Outcome::Undecided) => "Undecided",
        _ => "It stops",
    };
    let children = [
        heading("The replay is over"),
        body_text(format!("{ending} on turn {}.", battle.turn())),
        primary_button("Title screen", NavigationAction::ShowTitle),
        button("Watch again", ReplayAction::Restart).shortcut(InputAction::Restart),
        button("Back to the replay", ReplayAction::Pause).shortcut(InputAction::Back),
        button(
            "Play this level",
            NavigationAction::Open(OpenRequest::Level(session.origin.clone())),
        ),
    ];
    dialog("replay over", 400.0, children)
}

fn is_victory(battle: &Battle) -> bool {
    battle.get_pending_step() == PendingStep::Finished(Outcome::Victory)
}

fn is_retreat(battle: &Battle) -> bool {
    battle.get_outcome() == Some(Outcome::Retreat)
}

/// Iterates over the party's units that have taken part, dead or alive.
fn iter_party(battle: &Battle) -> impl Iterator<Item = UnitId> {
    battle.units().iter().filter_map(|(id, unit)| {
        let has_taken_part = matches!(
            unit.presence,
            Presence::OnMap | Presence::Withdrawn | Presence::Escaped | Presence::Carried
        ) || unit.has_acted;
        (unit.side == SideId::PARTY && has_taken_part).then_some(id)
    })
}

fn format_summary(battle: &Battle) -> String {
    let turn = battle.turn();
    if is_victory(battle) {
        return match iter_party(battle).filter(|&unit| battle.get_unit(unit).is_dead()).count() {
            0 => format!("Won on turn {turn}, and nobody fell."),
            dead_count => format!("Won on turn {turn}, with {dead_count} fallen."),
        };
    }
    match battle.get_end_cause() {
        Some(cause) => {
            format!("Turn {turn}: {}.", describe::format_end_cause(battle, Outcome::Defeat, cause))
        }
        None if is_retreat(battle) => format!("The party got away on turn {turn}."),
        None => format!("Lost on turn {turn}."),
    }
}

/// Returns the buttons, starting with the one that the player most probably needs.
fn build_buttons(
    playback: &BattlePlayback,
    session: &BattleSession,
    exit_actions: &ExitActions,
) -> Vec<Element> {
    let mut buttons = Vec::new();
    if is_victory(playback.battle()) {
        if !exit_actions.has_campaign()
            && let Some(origin) = session.origin.find_next_shipped()
        {
            buttons.push(button("Next battle", NavigationAction::Open(OpenRequest::Level(origin))));
        }
        buttons.push(build_leave_button(exit_actions));
        buttons.push(button("Play it again", exit_actions.create_restart_action()));
    } else if is_retreat(playback.battle()) {
        buttons.push(build_leave_button(exit_actions));
        buttons.push(button("Try again", exit_actions.create_restart_action()));
    } else {
        if playback.history().can_rewind(playback.battle(), 0) {
            let action = DialogAction::open(RewindDialog);
            buttons.push(button("Rewind", action).shortcut(InputAction::Rewind));
        }
        buttons.push(button("Try again", exit_actions.create_restart_action()));
        buttons.push(build_leave_button(exit_actions));
    }
    buttons.push(button("Save a replay", StorageAction::SaveReplay));
    buttons
}

fn build_leave_button(exit_actions: &ExitActions) -> Element {
    let label = if exit_actions.has_campaign() {
        "To the map"
    } else if exit_actions.is_test_play() {
        "Back to the editor"
    } else {
        "Choose a battle"
    };
    button(label, exit_actions.create_leave_action(NavigationAction::ShowLevelList))
}
