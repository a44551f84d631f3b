//! The built-in backdrops, and the selection of a duel's backdrop.

use super::sprites::SPRITE_CATALOG;
use crate::rules::data::Database;
use crate::rules::{Grid, Pos, TerrainId};

/// The backdrop of a duel on terrain that has none.
pub const DEFAULT_BACKDROP: &str = "field";

/// The name of each built-in backdrop, and the stem of its file in `assets/sheets`.
static BACKDROPS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/backdrops.rs"));

pub fn iter_backdrop_names() -> impl Iterator<Item = &'static str> + Clone {
    BACKDROPS.iter().map(|&(name, _)| name)
}

/// Returns the file stem of the built-in backdrop `name`.
pub fn find_backdrop_file(name: &str) -> Option<&'static str> {
    BACKDROPS.iter().find(|&&(other, _)| other == name).map(|&(_, file_stem)| file_stem)
}

/// Returns the backdrop of a duel whose defender is at `pos`: a built-in name, or an image's path.
pub fn select_duel_backdrop<'a>(data: &'a Database, map: &Grid<TerrainId>, pos: Pos) -> &'a str {
    let get_backdrop = |&terrain: &TerrainId| {
        let terrain = &data.terrain[terrain];
        let look_backdrop = SPRITE_CATALOG.terrain.get(&terrain.sprite).map(|look| &look.backdrop);
        let names = [&terrain.duel_backdrop, &data.art.duel_backdrop].into_iter();
        names.chain(look_backdrop).find(|name| !name.is_empty()).map(String::as_str)
    };
    // A built-in prop has the backdrop of the ground that it stands on.
    let get_surrounding_backdrop = || {
        let has_ground = |&terrain: &TerrainId| {
            let look = SPRITE_CATALOG.terrain.get(&data.terrain[terrain].sprite);
            look.is_none_or(|look| !look.ground.is_empty() && look.prop.is_empty())
        };
        if map.get(pos).is_none_or(has_ground) {
            return None;
        }
        let neighbours = pos.neighbours().into_iter().filter_map(|pos| map.get(pos));
        neighbours.filter(|terrain| has_ground(terrain)).find_map(get_backdrop)
    };
    map.get(pos)
        .and_then(get_backdrop)
        .or_else(get_surrounding_backdrop)
        .unwrap_or(DEFAULT_BACKDROP)
}
