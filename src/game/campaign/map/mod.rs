//! The campaign's main screen: the map, and a sidebar for the selected chapter.

mod chart;
mod markers;
mod sidebar;

use bevy::prelude::*;

use super::session::CampaignSession;
use crate::game::persistence::SaveManager;
use crate::game::stage::{StageBackground, StageDialog};
use crate::game::state::{FrameSet, Screen};
use crate::game::ui::{DialogStack, Element, Layout, TextVariables, ViewAppExt, theme};

/// In landscape orientation.
const SIDEBAR_WIDTH: f32 = 380.0;
/// The fraction of the window's height that the map takes in portrait orientation.
const PORTRAIT_HEIGHT_FRACTION: f32 = 0.33;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::CampaignMap, build_map_screen)
        .add_systems(OnExit(Screen::CampaignMap), |mut variables: ResMut<TextVariables>| {
            variables.clear()
        })
        .add_systems(
            Update,
            copy_variables.in_set(FrameSet::SyncEntities).run_if(in_state(Screen::CampaignMap)),
        );
}

/// The briefing may also name the selected level's own variables.
fn copy_variables(session: Res<CampaignSession>, mut variables: ResMut<TextVariables>) {
    let stored_values = session.summary.variables.iter().map(|(id, value)| (id, value));
    let level_vars = session.get_selected_chapter().level.vars.rows().iter();
    variables
        .set_variables(stored_values.chain(level_vars.map(|var| (&var.id, &var.initial_value))));
}

fn build_map_screen(
    session: Res<CampaignSession>,
    saves: Res<SaveManager>,
    layout: Res<Layout>,
    dialogs: Res<DialogStack>,
) -> Element {
    if dialogs.contains::<StageDialog>() {
        // The stage's own dialog has the backdrop.
        let backdrop = (!dialogs.is_top::<StageDialog>()).then(|| Element::view(StageBackground));
        return Element::overlay().background(theme::BACKGROUND).children(backdrop);
    }
    let (direction, chart_size) = if layout.is_portrait() {
        (FlexDirection::Column, layout.size * Vec2::new(1.0, PORTRAIT_HEIGHT_FRACTION))
    } else {
        (FlexDirection::Row, layout.size - Vec2::X * SIDEBAR_WIDTH)
    };
    Element::overlay()
        .background(theme::BACKGROUND)
        .modal()
        .menu("camp")
        .style(|node| node.flex_direction = direction)
        .child(chart::build_chart(&session, chart_size))
        .child(sidebar::build_sidebar(&session, &saves))
}
