//! The notice that shows a level-up's gains while the battle continues.

use bevy::prelude::*;

use crate::describe;
use crate::game::assets::{Expression, SpriteCell, Team};
use crate::game::ui::widgets::{body_text, caption, column, icon, row};
use crate::game::ui::{Element, theme};
use crate::rules::{Battle, EventPayload, PayloadId, UnitId};

/// In real time, whatever the speed setting.
const DISPLAY_SECONDS: f32 = 4.0;
const FADE_SECONDS: f32 = 0.25;

pub(super) struct GrowthNotice {
    portrait: SpriteCell,
    title: String,
    gains: String,
    pub elapsed_seconds: f32,
}

impl GrowthNotice {
    /// Returns `None` unless the player controls `unit`, and `payload` holds its growth.
    pub fn from_payload(battle: &Battle, unit: UnitId, payload: PayloadId) -> Option<Self> {
        if !battle.is_player_controlled(unit) {
            return None;
        }
        let EventPayload::Growth { before, after } = battle.get_payload(payload) else {
            return None;
        };
        let data = battle.data();
        let name = describe::format_unit_name(battle, unit);
        let title = if after.level() > before.level() {
            format!("{name} reaches level {}", after.level())
        } else if after.progress.battle_boosts != before.progress.battle_boosts {
            format!("{name}, for this battle")
        } else {
            format!("{name}, {}", describe::format_classes(data, after))
        };
        let mut gains = describe::list_stat_gains(data, before, after);
        if after.progress.max_level != before.progress.max_level {
            gains.push(format!("Can reach level {}", after.progress.max_level));
        }
        let team = Team::for_unit(battle, unit);
        let portrait = SpriteCell::for_portrait(after, team, Expression::Happy);
        Some(Self { portrait, title, gains: gains.join(", "), elapsed_seconds: 0.0 })
    }

    pub fn is_expired(&self) -> bool {
        self.elapsed_seconds >= DISPLAY_SECONDS
    }

    fn build_card(&self) -> Element {
        let gains =
            (!self.gains.is_empty()).then(|| caption(&self.gains).color(theme::GREEN).bold());
        let text = column(0.0)
            .style(|node| node.flex_shrink = 1.0)
            .child(body_text(&self.title).bold().color(theme::GOLD))
            .children(gains);
        row(8.0)
            .padding(10.0, 5.0)
            .corner_radius(10.0)
            .background(theme::PANEL)
            .border(theme::GOLD, 1.0)
            .style(|node| node.max_width = percent(100))
            .announce()
            .children([icon(self.portrait, 44.0), text])
            .opacity(((DISPLAY_SECONDS - self.elapsed_seconds) / FADE_SECONDS).min(1.0))
    }
}

/// Stacks `notices` at the top of the viewport. They don't block the pointer.
pub(super) fn build_growth_notices(notices: &[GrowthNotice]) -> Element {
    Element::overlay()
        .padding(8.0, 8.0)
        .style(|node| {
            node.flex_direction = FlexDirection::Column;
            node.align_items = AlignItems::Center;
            node.row_gap = px(4);
        })
        .children(notices.iter().map(GrowthNotice::build_card))
}
