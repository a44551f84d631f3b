//! The bar with the turn, the objective and the score. Its text wraps, and is never cut.

use bevy::prelude::*;

use super::context::HudContext;
use super::log::build_log_announcement;
use super::toolbar::{BUTTON_GAP, build_designer_buttons, build_toolbar};
use crate::describe;
use crate::game::ui::widgets::{caption, column, heading, row};
use crate::game::ui::{Element, theme};

/// A narrower window has no room for the level's name, which the pause menu shows too.
const MIN_WIDE_LAYOUT_WIDTH: f32 = 1150.0;
const WIDE_TOOLBAR_WIDTH: f32 = 440.0;
const NARROW_TOOLBAR_WIDTH: f32 = 340.0;

/// It includes the toolbar only in landscape orientation.
pub(super) fn build_top_bar(hud: &HudContext) -> Element {
    let is_portrait = hud.layout.is_portrait();
    let is_wide = !is_portrait && hud.layout.size.x >= MIN_WIDE_LAYOUT_WIDTH;
    let turn = hud.battle().turn();
    let turn_text = caption(format!("Turn {turn}")).color(theme::GOLD).bold().no_wrap();
    let summary = row(8.0).children([
        turn_text.flash_on_change(turn),
        caption(format_summary(hud)).color(theme::TEXT).grow(),
    ]);
    let name = is_wide.then(|| heading(&hud.battle().level().name));
    let bar = row(BUTTON_GAP)
        .background(theme::BACKGROUND)
        .padding(10.0, 3.0)
        .block_pointer()
        .child(build_log_announcement(hud))
        .child(column(0.0).grow().padding(2.0, 0.0).children(name).child(summary))
        .child(row(BUTTON_GAP).children(build_designer_buttons(hud)));
    if is_portrait {
        return bar;
    }
    let min_width = if is_wide { WIDE_TOOLBAR_WIDTH } else { NARROW_TOOLBAR_WIDTH };
    let toolbar = build_toolbar(hud).style(|node| node.min_width = px(min_width));
    bar.child(toolbar).style(|node| node.padding.right = px(0))
}

fn format_summary(hud: &HudContext) -> String {
    let battle = hud.battle();
    let mut parts = Vec::from_iter(hud.playback.is_replay().then(|| "Replay".to_string()));
    parts.extend(describe::format_victory_conditions(battle));
    parts.extend(describe::iter_party_variables(battle));
    parts.join(" · ")
}
