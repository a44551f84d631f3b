//! The close-up view of a duel, which is shown over the map.

mod footer;
mod layout;
mod stage;
mod state;

use std::cmp::Ordering;

use bevy::prelude::*;

pub(super) use layout::DuelSceneLayout;
pub(super) use state::{DuelSceneState, plugin};

use super::context::HudContext;
use super::skill_text::get_action_icon;
use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::board::VisualEffects;
use crate::game::ui::widgets::{column, icon, row};
use crate::game::ui::{Element, theme};
use crate::rules::ActionKind;
use layout::HEADER_HEIGHT;

/// The side of an action's icon in the header, and the gap between two of them.
const ACTION_SIZE: f32 = 34.0;
const ACTION_GAP: f32 = 5.0;
const BORDER_WIDTH: f32 = 2.0;

/// Returns an empty overlay if no scene is shown. `elapsed_seconds` drives the idle animation.
pub(super) fn build_duel_scene(
    hud: &HudContext,
    effects: &VisualEffects,
    elapsed_seconds: f32,
) -> Element {
    let Some(layout) = DuelSceneLayout::compute(hud) else { return Element::overlay() };
    let width = layout.stage.width();

    let header = build_timeline(hud, width).size(width, HEADER_HEIGHT);
    let stage = stage::build_stage(hud, &layout, effects, elapsed_seconds)
        .child(footer::build_status_icons(hud, &layout))
        .children(build_action_caption(hud, &layout));
    let footer = footer::build_footer(hud, &layout);

    let card = column(0.0)
        .background(theme::PANEL)
        .border(theme::FRAME, BORDER_WIDTH)
        .corner_radius(10.0)
        .position(layout.stage.min - Vec2::Y * HEADER_HEIGHT - BORDER_WIDTH)
        .block_pointer()
        .children([header, stage, footer]);
    Element::overlay()
        .background(theme::BACKGROUND.with_alpha(0.6))
        .child(card)
        .opacity(hud.duel_scene.opacity)
}

/// Shows the actor of each action that fits in `width`, and highlights the current action.
fn build_timeline(hud: &HudContext, width: f32) -> Element {
    let scene = &hud.duel_scene;
    // Actions are numbered from 1, so this is 0 before the first one.
    let current_number = if hud.playback.is_awaiting_duel_action() {
        let remaining_count = hud.battle().iter_remaining_actions().count();
        scene.action_order.len().saturating_sub(remaining_count) + 1
    } else {
        scene.started_action_count
    };

    let max_length = (width / (ACTION_SIZE + ACTION_GAP)) as usize;
    let skipped_count = current_number.saturating_sub(max_length / 2 + 1);
    let actions = (1..).zip(&scene.action_order).skip(skipped_count).take(max_length);
    let portraits = actions.map(|(number, &(unit, _))| {
        let portrait = row(0.0)
            .center()
            .size(ACTION_SIZE, ACTION_SIZE)
            .corner_radius(8.0)
            .child(icon(SpriteCell::for_unit(hud.battle(), unit), 30.0));
        match usize::cmp(&number, &current_number) {
            Ordering::Less => portrait.background(theme::BUTTON).opacity(0.25),
            Ordering::Equal => portrait.background(theme::GOLD),
            Ordering::Greater => portrait.background(theme::BUTTON),
        }
    });
    row(ACTION_GAP).center().children(portraits)
}

/// Shows the name of the current action, on its actor's side of the stage.
fn build_action_caption(hud: &HudContext, layout: &DuelSceneLayout) -> Option<Element> {
    let action = hud.duel_scene.current_action?;
    if hud.playback.is_awaiting_duel_action() {
        return None;
    }

    let battle = hud.battle();
    let prefix = match action.kind {
        _ if action.is_counter => "Counter: ",
        ActionKind::Quick => "Quick: ",
        _ => "",
    };
    let text = format!("{prefix}{}", describe::format_action_name(battle, &action));
    let label = row(6.0)
        .padding(12.0, 4.0)
        .corner_radius(8.0)
        .background(theme::OUTLINE.with_alpha(0.95))
        .style(|node| node.flex_shrink = 1.0)
        .child(icon(get_action_icon(battle.data(), &action), 22.0))
        .child(Element::text(text, 17.0, hud.get_team_color(action.unit)).bold());

    let is_on_left = action.unit == layout.units[0];
    Some(Element::overlay().padding(8.0, 8.0).child(label).style(|node| {
        node.justify_content = if is_on_left { JustifyContent::Start } else { JustifyContent::End };
        node.align_items = AlignItems::Start;
    }))
}
