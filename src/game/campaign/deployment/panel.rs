//! The HUD's panel during the deployment phase.

use bevy::prelude::*;

use super::state::{DeploymentAction, DeploymentState};
use crate::campaign::Deployment;
use crate::game::campaign::widgets::build_member_icon;
use crate::game::input::{InputAction, InputDevice};
use crate::game::menus::build_button_row;
use crate::game::play::DeploymentPanel;
use crate::game::state::UserSettings;
use crate::game::ui::widgets::{button, caption, card, column, empty_button, primary_button, row};
use crate::game::ui::{Element, ViewAppExt, theme};
use crate::rules::EntryId;

const RESERVE_OPACITY: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_deployment_panel);
}

fn build_deployment_panel(
    _: InRef<DeploymentPanel>,
    state: Res<DeploymentState>,
    settings: Res<UserSettings>,
    device: Res<InputDevice>,
) -> Element {
    let members = state.deployment.party.list_member_entries(&state.level);
    let member_buttons = members.into_iter().filter_map(|(id, _)| build_member_button(&state, id));
    let hint = if state.selected_member.is_some() {
        "Now choose a blue tile. Whoever is on it swaps."
    } else {
        "Choose someone to move, here or on the map. The faded are in reserve."
    };

    card().children([
        build_title(&state),
        build_action_buttons(&state, |action| device.get_control_name(&settings, action)),
        row(4.0).flex_wrap().children(member_buttons),
        caption(hint),
    ])
}

fn build_title(DeploymentState { deployment, level, .. }: &DeploymentState) -> Element {
    let deployed_count = deployment
        .list_deployable_entries(level)
        .iter()
        .filter(|entry| deployment.get_position(&entry.id).is_some())
        .count();
    let max_count = Deployment::get_max_member_count(level);
    Element::text(format!("Deploy: {deployed_count} of {max_count}"), 17.0, theme::GOLD)
        .display_font()
}

fn build_action_buttons(
    state: &DeploymentState,
    get_key_name: impl Fn(InputAction) -> Option<String>,
) -> Element {
    let can_move_to_reserve = state.selected_member.is_some_and(|member| {
        let entry = &state.level.entries[member];
        state.get_position(member).is_some() && !entry.is_leader && !entry.must_deploy
    });
    // The panel has no focus, so each button needs a key. Nothing can be rewound yet.
    let buttons = [
        (
            button("To reserve", DeploymentAction::MoveToReserve),
            InputAction::Undo,
            can_move_to_reserve,
        ),
        (button("Gear", DeploymentAction::OpenGear), InputAction::Rewind, true),
        (primary_button("March", DeploymentAction::StartBattle), InputAction::EndTurn, true),
    ];
    build_button_row(buttons.map(|(button, action, is_enabled)| {
        let key_hint = get_key_name(action).map(|name| caption(name).color(theme::GOLD).no_wrap());
        button.padding(8.0, 4.0).shortcut(action).children(key_hint).enabled(is_enabled)
    }))
}

fn build_member_button(state: &DeploymentState, member: EntryId) -> Option<Element> {
    let character = state.deployment.party.create_character(&state.level, member)?;
    let name = &character.label.name;
    let is_deployed = state.get_position(member).is_some();
    let must_deploy = state.level.entries[member].must_deploy;
    let content = column(0.0)
        .center()
        .child(build_member_icon(&character, 44.0))
        .child(
            caption(name)
                .color(theme::TEXT)
                .justify(Justify::Center)
                .style(|node| node.max_width = px(140)),
        )
        .children(must_deploy.then(|| caption("Required").color(theme::GOLD).no_wrap()))
        .opacity(if is_deployed { 1.0 } else { RESERVE_OPACITY });

    let is_selected = state.selected_member == Some(member);
    Some(
        empty_button(name, DeploymentAction::ToggleMember(member))
            .background(if is_selected { theme::BLUE } else { theme::BUTTON })
            .padding(2.0, 2.0)
            .center()
            .style(|node| node.min_width = px(62))
            .child(content),
    )
}
