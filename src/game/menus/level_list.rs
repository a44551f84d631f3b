//! The screen that lists the embedded levels.

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;

use super::backdrop::build_menu_screen;
use super::build_open_file_button;
use crate::content::{LevelOrigin, shipped};
use crate::game::assets::{Posture, SpriteCell, Team};
use crate::game::input::InputAction;
use crate::game::state::{NavigationAction, OpenRequest, Screen};
use crate::game::ui::widgets::{button, empty_button, heading, icon, row, title};
use crate::game::ui::{Element, Layout, ViewAppExt, theme};
use crate::rules::{Level, SideId, StatId};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(EmbeddedLevelCache(LazyLock::new(load_embedded_levels)))
        .add_screen(Screen::LevelList, build_level_list_screen);
}

/// The levels that are built into the program. They are loaded when they are first listed.
#[derive(Resource)]
struct EmbeddedLevelCache(LazyLock<Vec<EmbeddedLevel>>);

struct EmbeddedLevel {
    origin: LevelOrigin,
    level: Arc<Level>,
}

fn load_embedded_levels() -> Vec<EmbeddedLevel> {
    shipped::list_level_ids()
        .into_iter()
        .map(LevelOrigin::Shipped)
        .filter_map(|origin| Some(EmbeddedLevel { level: origin.load().level?, origin }))
        .collect()
}

fn build_level_list_screen(cache: Res<EmbeddedLevelCache>, layout: Res<Layout>) -> Element {
    let back_button = button("Back", NavigationAction::ShowTitle).shortcut(InputAction::Back);
    let header = row(8.0)
        .flex_wrap()
        .child(title("Choose a battle").style(|node| node.flex_grow = 1.0))
        .child(back_button)
        .child(build_open_file_button());

    let levels = cache.0.iter().enumerate().map(|(index, level)| build_level_button(index, level));
    build_menu_screen(&layout, "levels", "", 520.0, [header, row(8.0).flex_wrap().children(levels)])
}

fn build_level_button(index: usize, EmbeddedLevel { origin, level }: &EmbeddedLevel) -> Element {
    empty_button(&level.name, NavigationAction::Open(OpenRequest::Level(origin.clone())))
        .background(theme::PANEL)
        .style(|node| {
            node.flex_basis = px(230);
            node.flex_grow = 1.0;
        })
        .autofocus(index == 0)
        .children(find_boss_sprite(level).map(|cell| icon(cell, 56.0)))
        .child(heading(format!("{}. {}", index + 1, level.name)).grow())
}

/// Returns the sprite of the enemy with the most HP, or `None` if `level` has no enemies.
fn find_boss_sprite(level: &Level) -> Option<SpriteCell> {
    let enemy_sides = &level.sides[SideId::PARTY].enemies;
    let boss = level
        .entries
        .rows()
        .iter()
        .filter(|entry| enemy_sides.contains(&entry.side))
        .map(|entry| &entry.character)
        .max_by_key(|character| character.stats[StatId::HP])?;
    Some(SpriteCell::for_unit_sprite(&boss.appearance.sprite, Team::Enemy, Posture::Standing))
}
