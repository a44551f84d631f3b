//! The list of earlier positions that the battle can be rewound to. It covers the side panel, so that
//! the map can preview them.

mod state;

use bevy::prelude::*;

pub use state::{RewindDialog, SelectRewindPoint};

use crate::game::assets::SpriteCell;
use crate::game::battle::{BattlePlayback, BattleStarted};
use crate::game::input::{InputAction, InputDevice};
use crate::game::state::{FrameSet, Screen};
use crate::game::ui::widgets::{
    badge, body_text, button, caption, card, column, empty_button, heading, icon, primary_button,
    row,
};
use crate::game::ui::{DialogAction, Element, Layout, ScreenIndex, ViewAppExt, theme};
use crate::rules::Battle;
use state::{RewindList, RewindRow, RowIndex};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_rewind_dialog)
        .add_observer(state::press_row)
        .add_observer(state::select_rewind_point)
        .add_observer(remove_rewind_list)
        .add_systems(
            Update,
            state::sync_rewind_preview
                .after(FrameSet::ApplyTransitions)
                .before(FrameSet::AdvanceBattle)
                .run_if(in_state(Screen::Battle)),
        );
}

fn remove_rewind_list(_: On<BattleStarted>, mut commands: Commands) {
    commands.remove_resource::<RewindList>();
}

fn build_rewind_dialog(
    _: InRef<RewindDialog>,
    list: If<Res<RewindList>>,
    playback: Res<BattlePlayback>,
    device: Res<InputDevice>,
    layout: Res<Layout>,
    screen_index: Res<ScreenIndex>,
) -> Element {
    let previewed_point = playback.get_previewed_point();
    let previewed_row = list.rows.iter().find(|row| Some(row.index) == previewed_point);
    let viewport = Rect {
        min: screen_index.viewport.min / layout.scale,
        max: screen_index.viewport.max / layout.scale,
    };

    let rows = build_rows(playback.get_live_battle(), &list.rows, previewed_point);
    let panel = card()
        .padding(10.0, 10.0)
        .menu("rewind")
        .style(|node| {
            node.position_type = PositionType::Absolute;
            (node.right, node.bottom) = (px(0), px(0));
            (node.left, node.top) = if layout.is_portrait() {
                (px(0), px(viewport.max.y))
            } else {
                (px(viewport.max.x), px(0))
            };
        })
        .child(build_header(playback.history().rewinds_left))
        .child(rows)
        .child(build_footer(*device, previewed_row));

    let frame = previewed_row.map(|row| build_preview_frame(viewport, row));
    Element::overlay().backdrop().child(panel).children(frame)
}

fn build_header(rewinds_left: Option<u32>) -> Element {
    let count = rewinds_left.map_or("unlimited".into(), |count| count.to_string());
    let titles = [heading("Rewind").color(theme::GOLD), caption(format!("Rewinds left: {count}"))];
    row(8.0)
        .child(column(0.0).grow().children(titles))
        .child(button("Close", DialogAction::Close).shortcut(InputAction::Back).skip_focus())
}

fn build_footer(device: InputDevice, previewed_row: Option<&RewindRow>) -> Element {
    let usage = match device {
        InputDevice::Touch => {
            let Some(row) = previewed_row else { return caption("Tap a position to see it.") };
            let label = if row.is_free { "Rewind to here, for free" } else { "Rewind to here" };
            return primary_button(label, SelectRewindPoint(row.index))
                .skip_focus()
                .enabled(row.is_affordable);
        }
        InputDevice::Mouse => "Point at a position to see it, and click to go back to it.",
        InputDevice::Keyboard | InputDevice::Gamepad => {
            "The map shows the chosen position. Confirm to go back to it."
        }
    };
    let text = format!("{usage} The dice go back too: the same action ends the same way.");
    column(0.0).child(caption(text))
}

fn build_rows(battle: &Battle, rows: &[RewindRow], previewed_point: Option<usize>) -> Element {
    let build_row = |row: &RewindRow| build_row(battle, row, Some(row.index) == previewed_point);
    column(4.0)
        .grow()
        .padding(4.0, 2.0)
        .scroll_y()
        .children(rows.iter().map(build_row))
        .children(rows.is_empty().then(|| caption("There is no earlier position to act in.")))
}

/// The start of a turn follows its actions, and closes their group.
fn build_row(battle: &Battle, row: &RewindRow, is_previewed: bool) -> Element {
    let cell = match row.unit {
        Some(unit) => SpriteCell::for_unit(battle, unit),
        None => SpriteCell::icon(if row.is_turn_start { "flag" } else { "hourglass" }),
    };
    let (label, text, margin) = if row.is_turn_start {
        (row.text.clone(), body_text(&row.text).bold().color(theme::GOLD), UiRect::bottom(px(6)))
    } else {
        (format!("Turn {}: {}", row.turn, row.text), body_text(&row.text), UiRect::left(px(14)))
    };
    empty_button(label, RowIndex(row.index))
        .padding(8.0, 2.0)
        .background(if is_previewed { theme::BLUE } else { theme::BUTTON })
        .style(|node| node.margin = margin)
        .hover_value(RowIndex(row.index))
        .children([icon(cell, 28.0), text.grow()])
        .children(row.is_free.then(|| badge("free", theme::GREEN)))
        .enabled(row.is_affordable)
}

/// Marks the map as not being the current position.
fn build_preview_frame(viewport: Rect, previewed_row: &RewindRow) -> Element {
    row(0.0)
        .size(viewport.width(), viewport.height())
        .position(viewport.min)
        .border(theme::GOLD, 3.0)
        .padding(4.0, 4.0)
        .style(|node| node.align_items = AlignItems::Start)
        .child(badge(format!("Preview of turn {}", previewed_row.turn), theme::GOLD))
}
