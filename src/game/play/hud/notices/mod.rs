//! Temporary text over the map: the phase banner, level-ups, and the labels that rise from units.

mod event_label;
mod growth;
mod state;

use bevy::prelude::*;

pub(super) use state::{Notices, plugin};

use super::context::HudContext;
use super::duel_scene::DuelSceneLayout;
use crate::game::battle::PHASE_BANNER_SECONDS;
use crate::game::ui::widgets::row;
use crate::game::ui::{Element, theme};
use crate::rules::{Battle, SideId};
use state::{FloatingLabel, PhaseBanner};

/// The factor by which labels are enlarged in the duel scene.
const SCENE_FONT_SCALE: f32 = 1.4;
/// A label's initial distance from the top of its unit, and how far it rises, in sprite heights.
const LABEL_START_OFFSET: f32 = 0.25;
const LABEL_RISE: f32 = 0.4;
/// The fraction of a label's lifetime over which it fades out.
const LABEL_FADE_FRACTION: f32 = 0.25;
const BANNER_FADE_SECONDS: f32 = 0.125;

pub(super) fn build_notices(hud: &HudContext, notices: &Notices) -> Element {
    let scene = DuelSceneLayout::compute(hud);
    let labels =
        notices.labels.iter().filter_map(|label| build_floating_label(hud, label, scene.as_ref()));
    let banner = notices.banner.as_ref().map(|banner| build_banner(hud.battle(), banner));
    let growth_notices = growth::build_growth_notices(&notices.growth_notices);
    Element::overlay().center().child(growth_notices).children(labels).children(banner)
}

/// The label rises from its unit's sprite in `scene`, or from its tile if `scene` is `None`.
fn build_floating_label(
    hud: &HudContext,
    floating: &FloatingLabel,
    scene: Option<&DuelSceneLayout>,
) -> Option<Element> {
    let label = &floating.label;
    let (unit_rect, font_scale) = match scene {
        // The scene has its own caption for the current action.
        Some(_) if floating.is_action_name => return None,
        Some(scene) => (scene.get_unit_rect(label.unit)?, SCENE_FONT_SCALE),
        None => (hud.get_tile_rect(hud.get_displayed_unit(label.unit)?.position.0), 1.0),
    };
    let progress = floating.get_progress();
    let offset = (LABEL_START_OFFSET - LABEL_RISE * progress.sqrt()) * unit_rect.height();
    let anchor = Vec2::new(unit_rect.center().x, unit_rect.min.y + offset);

    let text = Element::text(&label.text, label.font_size * font_scale, label.color);
    let element = row(0.0)
        .padding(8.0, 0.0)
        .background(theme::OUTLINE.with_alpha(0.92))
        .corner_radius(8.0)
        .child(text.bold().no_wrap())
        .opacity(((1.0 - progress) / LABEL_FADE_FRACTION).min(1.0));
    hud.build_anchored_label(anchor, element)
}

fn build_banner(battle: &Battle, banner: &PhaseBanner) -> Element {
    let title = match banner.side {
        SideId::PARTY => "Your turn".into(),
        side => format!("{} phase", battle.level().sides[side].name),
    };
    let color = match banner.side {
        SideId::PARTY => theme::BLUE,
        SideId::ENEMY => theme::RED,
        _ => theme::PURPLE,
    };
    let remaining_seconds = PHASE_BANNER_SECONDS - banner.elapsed_seconds;
    let opacity = (banner.elapsed_seconds.min(remaining_seconds) / BANNER_FADE_SECONDS).min(1.0);
    row(0.0)
        .center()
        .background(color.with_alpha(0.94))
        .style(|node| {
            node.width = percent(100);
            node.min_height = px(72);
        })
        .child(Element::text(title, 32.0, theme::TEXT).display_font().justify(Justify::Center))
        .announce()
        .opacity(opacity)
}
