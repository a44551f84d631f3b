//! The dialog for a new class or ability. Any other growth gets only a notice.

use bevy::prelude::*;

use crate::describe;
use crate::game::assets::{Expression, SpriteCell, Team};
use crate::game::battle::BattlePlayback;
use crate::game::input::InputAction;
use crate::game::menus::build_scroll_area;
use crate::game::play::character_sheet::build_ability_row;
use crate::game::ui::widgets::{
    body_text, caption, column, dialog, heading, icon, primary_button, row, spacer, stat_name,
    title,
};
use crate::game::ui::{DialogAction, Element, View, ViewAppExt, theme};
use crate::rules::character::{Character, CharacterProgress};
use crate::rules::data::Database;
use crate::rules::{Battle, ClassId, EventPayload, PayloadId, Stat, UnitId};

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_growth_dialog);
}

pub(super) struct GrowthDialog {
    pub unit: UnitId,
    /// Holds the character before and after the change.
    pub payload: PayloadId,
}

impl View for GrowthDialog {}

/// Returns whether the growth in `payload` has a new class or ability for the player to read about.
pub(super) fn needs_dialog(battle: &Battle, payload: PayloadId) -> bool {
    let EventPayload::Growth { before, after } = battle.get_payload(payload) else { return false };
    get_classes(&before.progress) != get_classes(&after.progress)
        || !describe::list_new_abilities(before, after).is_empty()
}

fn build_growth_dialog(
    InRef(view): InRef<GrowthDialog>,
    playback: Res<BattlePlayback>,
) -> Option<Element> {
    let battle = playback.battle();
    let data = battle.data();
    let EventPayload::Growth { before, after } = battle.get_payload(view.payload) else {
        return None;
    };

    let mut children = Vec::new();
    for ability in describe::list_new_abilities(before, after) {
        children.push(build_ability_row(data, ability, "learned"));
    }
    if after.progress.max_level != before.progress.max_level {
        children.push(caption(format!("It can now reach level {}.", after.progress.max_level)));
    }
    let children = [
        build_header(data, before, after, Team::for_unit(battle, view.unit)),
        build_scroll_area(12.0).children(children).child(build_stat_grid(data, before, after)),
        primary_button("Continue", DialogAction::Close).shortcut(InputAction::Back),
    ];
    Some(dialog("level up", 420.0, children))
}

fn build_header(data: &Database, before: &Character, after: &Character, team: Team) -> Element {
    let level = if before.level() == after.level() {
        format!("Level {}", after.level())
    } else {
        format!("Level {} → {}", before.level(), after.level())
    };
    let classes = describe::format_classes(data, after);
    let details = column(2.0).grow().children([
        title(get_title(&before.progress, &after.progress)),
        heading(&after.label.name),
        body_text(format!("{level} · {classes}")).color(theme::TEXT_MUTED),
    ]);
    let portrait = SpriteCell::for_portrait(after, team, Expression::Happy);
    row(14.0).children([icon(portrait, 88.0), details])
}

fn get_classes(progress: &CharacterProgress) -> (ClassId, Option<ClassId>) {
    (progress.class.0, progress.subclass.map(|(id, _)| id))
}

fn get_title(before: &CharacterProgress, after: &CharacterProgress) -> &'static str {
    let get_levels = |progress: &CharacterProgress| {
        let subclass_level = progress.subclass.map(|(_, subclass)| subclass.level);
        (progress.own_level.level, progress.class.1.level, subclass_level)
    };
    if get_classes(before) != get_classes(after) {
        "A new class"
    } else if get_levels(before) != get_levels(after) {
        "Level up"
    } else {
        "Changed for good"
    }
}

fn build_stat_grid(data: &Database, before: &Character, after: &Character) -> Element {
    let cells = describe::iter_visible_stats(data, after)
        .map(|stat| build_stat_cell(data.get_stat(stat), before.stats[stat], after.stats[stat]));
    row(4.0).flex_wrap().style(|node| node.column_gap = percent(2.9)).children(cells)
}

fn build_stat_cell(stat: &Stat, old_value: i32, new_value: i32) -> Element {
    let change = new_value - old_value;
    let change_text = if change == 0 { String::new() } else { format!("{change:+}") };
    let change_color = if change < 0 { theme::ORANGE } else { theme::GREEN };
    let value = body_text(new_value.to_string())
        .bold()
        .no_wrap()
        .justify(Justify::Right)
        .style(|node| node.min_width = px(24));
    row(8.0)
        .padding(10.0, 5.0)
        .corner_radius(6.0)
        .background(theme::BACKGROUND)
        .style(|node| node.width = percent(48.5))
        .children([
            stat_name(stat),
            spacer(),
            body_text(change_text).color(change_color).bold().no_wrap(),
            value,
        ])
}
