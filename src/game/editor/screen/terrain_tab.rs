//! The tab that paints terrain and resizes the map.

use bevy::prelude::*;

use crate::content::terrain_layers::TerrainLayers;
use crate::describe::format_terrain;
use crate::editing::{Change, Edge};
use crate::game::assets::SpriteCell;
use crate::game::editor::action::EditorAction;
use crate::game::editor::session::EditorSession;
use crate::game::editor::tools::PaintMode;
use crate::game::editor::widgets::{
    build_empty_chip, build_label, build_panel, build_panel_title, build_step_chip,
    build_toggle_chip,
};
use crate::game::ui::widgets::{caption, icon, row};
use crate::game::ui::{Element, theme};
use crate::rules::TerrainId;

const SWATCH_SIZE: f32 = 35.0;

pub fn build_panels(session: &EditorSession) -> Vec<Element> {
    vec![build_paint_panel(session), build_size_panel(session)]
}

fn build_paint_panel(session: &EditorSession) -> Element {
    let mode_chips = PaintMode::ALL.map(|mode| {
        let action = EditorAction::SelectPaintMode(mode);
        build_toggle_chip(mode.get_label(), session.paint_mode == mode, action).grow()
    });

    let database = session.analysis.database();
    let terrain_by_symbol = &session.analysis.catalog.symbols;
    let mut symbols = Vec::from_iter(terrain_by_symbol);
    symbols.sort_by_key(|&(_, &terrain_id)| terrain_id);
    let layers = TerrainLayers::new(database);
    let terrain_chips = symbols.into_iter().map(|(&symbol, &terrain_id)| {
        let terrain = &database.terrain[terrain_id];
        build_empty_chip(&terrain.label.name, EditorAction::SelectTerrain(symbol))
            .padding(2.0, 2.0)
            .corner_radius(4.0)
            .background(if session.terrain_symbol == symbol { theme::GOLD } else { theme::PANEL })
            .child(build_swatch(&layers, terrain_id))
    });

    let description = terrain_by_symbol
        .get(&session.terrain_symbol)
        .map(|&terrain_id| build_label(format_terrain(database, &database.terrain[terrain_id])));
    build_panel()
        .child(row(4.0).children(mode_chips))
        .child(row(2.0).flex_wrap().children(terrain_chips))
        .children(description)
}

/// Stacks the first cell of each of the terrain's sprite layers.
fn build_swatch(layers: &TerrainLayers, terrain: TerrainId) -> Element {
    let sprites = &layers.sprites[terrain];
    let ground = layers.get_ground_name((!sprites.ground.is_empty()).then_some(terrain));
    let names = [
        ("ground", ground),
        ("joins", &sprites.join),
        ("spans", &sprites.span),
        ("props", &sprites.prop),
    ];
    let icons = names
        .into_iter()
        .filter(|(_, name)| !name.is_empty())
        .map(|(directory, name)| SpriteCell::new(directory, name, 0))
        .map(|cell| icon(cell, SWATCH_SIZE).position(Vec2::ZERO));
    Element::default().size(SWATCH_SIZE, SWATCH_SIZE).children(icons)
}

fn build_size_panel(session: &EditorSession) -> Element {
    let map = &session.analysis.map;
    build_panel().children([
        build_panel_title(&format!("Size: {} by {}", map.width(), map.height())),
        row(8.0)
            .child(build_edge_controls("Left", Edge::Left))
            .child(build_edge_controls("Right", Edge::Right)),
        row(8.0)
            .child(build_edge_controls("Top", Edge::Top))
            .child(build_edge_controls("Bottom", Edge::Bottom)),
    ])
}

fn build_edge_controls(label: &str, edge: Edge) -> Element {
    row(4.0).grow().children([
        caption(label).justify(Justify::Right).grow(),
        build_step_chip(label, "−", EditorAction::ApplyChange(Change::ShrinkMap(edge))),
        build_step_chip(label, "+", EditorAction::ApplyChange(Change::GrowMap(edge))),
    ])
}
