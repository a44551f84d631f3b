//! The editor's screen: the map between two bars, and a sidebar with a tab for each task.

mod bars;
mod level_tab;
mod map_labels;
mod regions_tab;
mod terrain_tab;
mod test_tab;
mod units_tab;

use bevy::prelude::*;

use super::action::EditorAction;
use super::dialogs::DiagnosticsDialog;
use super::preview::PreviewBattle;
use super::session::EditorSession;
use super::simulation::SimulationTask;
use super::tools::{EditorCursor, Tab};
use super::widgets::{build_empty_chip, build_toggle_chip};
use crate::content::Severity;
use crate::describe::format_count;
use crate::game::assets::SpriteCell;
use crate::game::state::{LaunchOptions, Screen};
use crate::game::ui::widgets::{column, icon, row};
use crate::game::ui::{Element, Layout, ViewAppExt, ViewportMode, theme};
use map_labels::MapProjection;

const SIDEBAR_WIDTH: f32 = 372.0;
/// In portrait orientation the sidebar is below the map.
const SIDEBAR_HEIGHT_PERCENT: f32 = 44.0;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Editor, build_editor_screen);
}

fn build_editor_screen(
    session: Res<EditorSession>,
    cursor: Res<EditorCursor>,
    preview: Res<PreviewBattle>,
    simulation: Res<SimulationTask>,
    options: Res<LaunchOptions>,
    layout: Res<Layout>,
    projection: MapProjection,
) -> Element {
    let viewport = Element::default()
        .grow()
        .viewport(ViewportMode::Draw)
        .clip()
        .children(map_labels::build_map_labels(&session, &projection));
    let map_column = column(0.0).grow().children([
        bars::build_toolbar(&session, &options),
        viewport,
        bars::build_status_bar(&session, cursor.0, &layout),
    ]);

    let panels = match session.tab {
        Tab::Terrain => terrain_tab::build_panels(&session),
        Tab::Regions => regions_tab::build_panels(&session),
        Tab::Units => units_tab::build_panels(&session),
        Tab::Level => level_tab::build_panels(&session),
        Tab::Test => test_tab::build_panels(&session, &preview, &simulation),
    };
    let sidebar = build_sidebar(&session, panels);

    let screen = Element::overlay().style(|node| node.align_items = AlignItems::Stretch);
    if layout.is_portrait() {
        let sidebar = sidebar.style(|node| node.height = percent(SIDEBAR_HEIGHT_PERCENT));
        screen
            .style(|node| node.flex_direction = FlexDirection::Column)
            .children([map_column, sidebar])
    } else {
        screen.children([map_column, sidebar.style(|node| node.width = px(SIDEBAR_WIDTH))])
    }
}

fn build_sidebar(session: &EditorSession, panels: Vec<Element>) -> Element {
    let tab_chips = Tab::ALL.map(|tab| {
        build_toggle_chip(tab.get_label(), session.tab == tab, EditorAction::SelectTab(tab))
            .padding(4.0, 2.0)
            .style(|node| node.flex_grow = 1.0)
    });
    column(8.0).background(theme::BACKGROUND).padding(8.0, 8.0).block_pointer().children([
        row(4.0).children(tab_chips),
        column(8.0).grow().scroll_y().key(session.tab).children(panels),
        build_diagnostics_summary(session),
    ])
}

/// Shows the number of errors and warnings, and the first one's message.
fn build_diagnostics_summary(session: &EditorSession) -> Element {
    let diagnostics = &session.analysis.diagnostics;
    let Some(first) = diagnostics.first() else {
        return build_summary_chip("check", "Nothing is wrong with the level", theme::PANEL);
    };
    let error_count =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let counts: Vec<_> = [(error_count, "error"), (diagnostics.len() - error_count, "warning")]
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| format_count(count as u64, noun))
        .collect();
    let background = if error_count > 0 { theme::DARK_RED } else { theme::BUTTON };
    build_summary_chip("alert", &format!("{}: {}", counts.join(", "), first.message), background)
}

fn build_summary_chip(icon_name: &str, text: &str, background: Color) -> Element {
    build_empty_chip("Findings", EditorAction::open_dialog(DiagnosticsDialog))
        .background(background)
        .child(icon(SpriteCell::icon(icon_name), 20.0))
        .child(Element::text(text, 13.0, theme::TEXT).grow())
}
