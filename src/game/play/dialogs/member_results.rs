//! The victory dialog's cards, which show the experience that each member has gained.

use bevy::prelude::*;

use crate::describe;
use crate::game::assets::{Expression, SpriteCell, Team};
use crate::game::ui::widgets::{badge, body_text, caption, column, icon, progress_bar, row};
use crate::game::ui::{Element, theme};
use crate::rules::character::{Character, CharacterProgress};
use crate::rules::data::Database;
use crate::rules::{Battle, UnitId};

/// Each card derives a character in every frame.
const MAX_CARD_COUNT: usize = 24;
const CARD_WIDTH: f32 = 230.0;
const DEAD_UNIT_OPACITY: f32 = 0.55;

/// Builds a card for each of the first [`MAX_CARD_COUNT`] of `units`.
pub(super) fn build_member_results(
    battle: &Battle,
    units: impl Iterator<Item = UnitId>,
) -> Element {
    let cards = units.take(MAX_CARD_COUNT).map(|unit| build_card(battle, unit));
    Element::new(Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::minmax(
            GridTrackRepetition::AutoFit,
            MinTrackSizingFunction::Px(CARD_WIDTH),
            MaxTrackSizingFunction::Fraction(1.0),
        ),
        row_gap: px(6),
        column_gap: px(6),
        flex_shrink: 0.0,
        ..default()
    })
    .children(cards)
}

fn build_card(battle: &Battle, unit: UnitId) -> Element {
    let data = battle.data();
    let after = battle.get_character(unit);
    let before = create_initial_character(battle, unit);
    let is_dead = battle.get_unit(unit).is_dead();

    let level = if after.level() > before.level() {
        badge(format!("Level {} → {}", before.level(), after.level()), theme::GOLD)
    } else {
        caption(format!("Level {}", after.level())).no_wrap()
    };
    let name = body_text(describe::format_unit_name(battle, unit)).bold();
    let header = row(4.0).flex_wrap().children([name.style(|node| node.flex_grow = 1.0), level]);
    let gains = list_gains(data, &before, after);
    let gains = gains.into_iter().map(|gain| caption(gain).color(theme::GREEN));
    let details = column(1.0)
        .grow()
        .child(header)
        .children(build_experience_bar(data, &before.progress, &after.progress))
        .child(row(0.0).flex_wrap().style(|node| node.column_gap = px(8)).children(gains));

    let expression = if is_dead { Expression::Hurt } else { Expression::Happy };
    let portrait = SpriteCell::for_portrait(after, Team::for_unit(battle, unit), expression);
    row(8.0)
        .padding(8.0, 6.0)
        .corner_radius(8.0)
        .border(theme::BUTTON, 1.0)
        .child(icon(portrait, 52.0).opacity(if is_dead { DEAD_UNIT_OPACITY } else { 1.0 }))
        .child(details)
}

/// Returns the character of `unit` without the growth from this battle. It keeps the unit's own seed,
/// items and battle boosts, so that its stats differ from the unit's only by that growth.
fn create_initial_character(battle: &Battle, unit: UnitId) -> Character {
    let current = &battle.get_character(unit).progress;
    let progress = CharacterProgress {
        role: current.role,
        seed: current.seed,
        battle_boosts: current.battle_boosts.clone(),
        equipment: current.equipment.clone(),
        inventory: current.inventory.clone(),
        ignores_battle_ai: current.ignores_battle_ai,
        ..battle.get_entry(unit).character.progress.clone()
    };
    Character::create_living(battle.data(), progress)
}

/// Lists the changes to the stats, and then the new abilities.
fn list_gains(data: &Database, before: &Character, after: &Character) -> Vec<String> {
    let abilities = describe::list_new_abilities(before, after).into_iter();
    let mut gains = describe::list_stat_gains(data, before, after);
    gains.extend(
        abilities.map(|ability| format!("Learned {}", describe::get_ability_name(data, ability))),
    );
    gains
}

/// Returns `None` if the character neither gained experience nor can gain any.
fn build_experience_bar(
    data: &Database,
    before: &CharacterProgress,
    after: &CharacterProgress,
) -> Option<Element> {
    let get_cost = |level| after.get_next_level_cost(data, None, level);
    let levels = before.own_level.level..after.own_level.level;
    let gained_experience = levels.filter_map(get_cost).map(i64::from).sum::<i64>()
        + i64::from(after.own_level.experience - before.own_level.experience);
    let label = format!("{gained_experience:+} Exp");
    match get_cost(after.own_level.level).filter(|_| after.can_gain_experience(data)) {
        Some(cost) => Some(progress_bar(&label, after.own_level.experience, cost, theme::GOLD)),
        None => (gained_experience > 0).then(|| caption(format!("{label}, to the highest level"))),
    }
}
