//! Draws a battle's map and its units as text.

use std::io::{self, Write};

use super::table::write_table;
use crate::describe::format_classes;
use crate::rules::{Battle, Pos, SideId, UnitId};

/// The characters that identify units, in order. Any further unit is drawn as `?`.
const UNIT_KEYS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// Writes a heading, the map with coordinates, and a legend of the units.
///
/// A tile shows its terrain symbol or its unit's key: `(a)` for the party, `[a]` for other sides.
pub(super) fn write_map(writer: &mut impl Write, battle: &Battle) -> io::Result<()> {
    let active_units: Vec<UnitId> =
        battle.units().iter().filter(|(_, unit)| unit.is_active()).map(|(id, _)| id).collect();
    let format_key = |unit: UnitId| {
        let index = active_units.binary_search(&unit).ok();
        let key = index.and_then(|index| UNIT_KEYS.get(index)).map_or('?', |&key| key.into());
        let is_party = battle.get_unit(unit).side == SideId::PARTY;
        if is_party { format!("({key})") } else { format!("[{key}]") }
    };
    let format_tile = |pos: Pos| match battle.get_unit_at(pos) {
        Some(unit) => format_key(unit),
        None => format!(" {} ", battle.get_terrain(pos).symbol),
    };

    let map = battle.map();
    writeln!(writer, "Turn {}, {} phase\n", battle.turn(), battle.level().sides[battle.side()].id)?;
    let column_numbers: String = (0..map.width()).map(|x| format!("{:^3}", x % 100)).collect();
    writeln!(writer, "    {}", column_numbers.trim_end())?;
    for y in 0..map.height() {
        let tiles: String = (0..map.width()).map(|x| format_tile(Pos::new(x, y))).collect();
        writeln!(writer, "{y:>3} {}", tiles.trim_end())?;
    }
    writeln!(writer)?;

    let legend: Vec<_> = active_units
        .iter()
        .take(UNIT_KEYS.len())
        .map(|&unit| create_legend_row(battle, unit, format_key(unit)))
        .collect();
    write_table(writer, &legend)
}

fn create_legend_row(battle: &Battle, unit_id: UnitId, key: String) -> Vec<String> {
    let unit = battle.get_unit(unit_id);
    let character = battle.get_character(unit_id);
    vec![
        key,
        battle.format_unit_id(unit_id),
        format!("level {} {}", character.level(), format_classes(battle.data(), character)),
        format!("HP {}/{}", unit.hp, unit.max_hp()),
        unit.pos.to_string(),
    ]
}
