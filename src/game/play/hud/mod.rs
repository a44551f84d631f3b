//! The battle screen: the viewport onto the board, the bars and the side panel around it, and the
//! labels over it.

mod action_menu;
mod aim_menu;
mod battle_ai_card;
mod card_parts;
mod context;
mod duel_menu;
mod duel_scene;
mod forecast;
mod hints;
mod hp_chart;
mod log;
mod menu_position;
mod movement_rules_card;
mod notices;
mod prediction;
mod replay_bar;
mod side_panel;
mod skill_card;
mod skill_text;
mod status_bar;
mod test_panel;
mod tile_aim;
mod tool_button;
mod toolbar;
mod top_bar;
mod unit_card;
mod weapon_triangle;

use bevy::prelude::*;

pub use prediction::build_prediction_card;
pub use side_panel::DeploymentPanel;

use crate::game::board::VisualEffects;
use crate::game::stage::{StageBackground, StageDialog};
use crate::game::state::Screen;
use crate::game::ui::widgets::{column, row};
use crate::game::ui::{DialogStack, Element, ViewAppExt, ViewportMode, theme};
use context::HudContext;
use notices::Notices;
use prediction::UnitLetters;

const SIDE_PANEL_WIDTH: f32 = 330.0;
/// In portrait orientation the panel is below the map, and takes this much of the window's height.
const PORTRAIT_PANEL_HEIGHT: Val = Val::Percent(36.0);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((notices::plugin, prediction::plugin, duel_scene::plugin))
        .add_screen(Screen::Battle, build_battle_screen);
}

fn build_battle_screen(
    hud: HudContext,
    notices: Res<Notices>,
    letters: Res<UnitLetters>,
    effects: Res<VisualEffects>,
    time: Res<Time>,
    dialogs: Res<DialogStack>,
) -> Element {
    // The stage's own dialog has the backdrop. It is the last child, so it moves no other.
    let backdrop = (!dialogs.is_top::<StageDialog>()).then(|| Element::view(StageBackground));
    let viewport = Element::default()
        .grow()
        .viewport(get_viewport_mode(&hud))
        .clip()
        .child(prediction::build_map_labels(&hud, &letters))
        .child(duel_scene::build_duel_scene(&hud, &effects, time.elapsed_secs()))
        .child(notices::build_notices(&hud, &notices))
        .children(action_menu::build_floating_menu(&hud));
    let main_column = column(0.0).grow().children([
        top_bar::build_top_bar(&hud),
        viewport,
        status_bar::build_status_bar(&hud),
    ]);
    let panel = side_panel::build_side_panel(&hud);

    let screen = row(0.0).style(|node| {
        node.width = percent(100);
        node.height = percent(100);
        node.align_items = AlignItems::Stretch;
    });
    if !hud.layout.is_portrait() {
        let panel = panel.style(|node| node.width = px(SIDE_PANEL_WIDTH));
        return screen.children([main_column, panel]).children(backdrop);
    }

    let panel = panel.style(|node| {
        node.height = PORTRAIT_PANEL_HEIGHT;
        node.padding.top = px(2);
    });
    let toolbar = toolbar::build_toolbar(&hud).padding(4.0, 4.0).background(theme::BACKGROUND);
    screen
        .style(|node| node.flex_direction = FlexDirection::Column)
        .children([main_column, panel, toolbar])
        .children(backdrop)
}

/// Input that arrives while the selected unit walks is meant for the menu that follows the walk.
fn get_viewport_mode(hud: &HudContext) -> ViewportMode {
    if hud.selection.mode.get_unit().is_some() && !hud.playback.is_awaiting_command() {
        ViewportMode::DeferInput
    } else {
        ViewportMode::Pan
    }
}
