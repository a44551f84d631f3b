//! Numbers the units that share a name, so that the player can tell them apart.

use super::name_table::{NameCounts, NameTable, UnitCategory};
use super::{Battle, Id, Presence, SideId, Unit, UnitId};

/// The position of a unit among the units of its name. It is constant for a whole battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameIndex {
    /// Unique among the units of the name.
    pub index: usize,
    /// The number of units of the name that the party sees at the start, which have the lowest
    /// indices. Showing a higher `index` would reveal the number of hidden units before it.
    pub known_count: usize,
}

impl Battle {
    /// Returns `None` if the name of `unit` identifies it without an index. Takes constant time,
    /// except on the first call.
    pub fn get_name_index(&self, unit: UnitId) -> Option<NameIndex> {
        let table = self.name_table.0.get_or_init(|| NameTable::new(self));
        let name = &self.get_character(unit).label.name;
        let counts = table.counts_by_name.get(name).copied().unwrap_or_default();
        let regular_count = counts.known + counts.unknown;
        let initial_count = regular_count + counts.reserve;
        let (is_unique, index) = match table.unit_indices.get(unit.index()) {
            Some(&(UnitCategory::Known, index)) => (counts.known == 1, index),
            Some(&(UnitCategory::Unknown, index)) => (regular_count == 1, counts.known + index),
            Some(&(UnitCategory::Reserve, index)) => {
                (counts.reserve == 1 && regular_count <= 1, regular_count + index)
            }
            Some((UnitCategory::Absent, _)) => return None,
            None => {
                let is_first_copy = self.get_unit(unit).index == 0 && counts.summon_entries == 1;
                let summon_index = unit.index() - table.unit_indices.len();
                (initial_count == 0 && is_first_copy, initial_count + summon_index)
            }
        };
        (!is_unique).then_some(NameIndex { index, known_count: counts.known })
    }
}

impl NameTable {
    fn new(battle: &Battle) -> Self {
        let mut table = Self::default();
        for entry in battle.level.entries.rows().iter().filter(|entry| entry.count == 0) {
            table.get_counts_mut(&entry.character.label.name).summon_entries += 1;
        }
        for unit in battle.units.rows().iter().take(battle.level.count_initial_units()) {
            let category = categorize_unit(battle, unit);
            let counts = table.get_counts_mut(&unit.character.label.name);
            let count = match category {
                UnitCategory::Known => &mut counts.known,
                UnitCategory::Unknown => &mut counts.unknown,
                UnitCategory::Reserve => &mut counts.reserve,
                UnitCategory::Absent => &mut 0,
            };
            let index = *count;
            *count += 1;
            table.unit_indices.push((category, index));
        }
        table
    }

    fn get_counts_mut(&mut self, name: &str) -> &mut NameCounts {
        self.counts_by_name.entry(name.into()).or_default()
    }
}

/// Reads the entry of `unit` instead of its state, so that the result is the same in every turn.
fn categorize_unit(battle: &Battle, unit: &Unit) -> UnitCategory {
    let entries = &battle.level.entries;
    let entry = &entries[unit.entry];
    let is_in_sight = |vision| {
        let pos = entry.get_initial_pos(unit.index);
        let party = entries.rows().iter().filter(|other| other.side == SideId::PARTY);
        party
            .filter(|other| other.presence == Presence::OnMap && other.count > 0)
            .flat_map(|other| other.tiles.iter().map(|&tile| (tile, other.character.vision)))
            .any(|(tile, own_vision)| {
                tile.distance(pos) <= own_vision.unwrap_or(vision)
                    && battle.data().has_line_of_sight(&battle.level.map, tile, pos)
            })
    };
    match entry.presence {
        Presence::OnMap if battle.level.starts_unseen(entry) => UnitCategory::Unknown,
        Presence::OnMap if battle.level.vision.is_none_or(is_in_sight) => UnitCategory::Known,
        Presence::Reserve => UnitCategory::Reserve,
        Presence::Absent => UnitCategory::Absent,
        Presence::OnMap
        | Presence::Hidden
        | Presence::AwaitingConditions
        | Presence::Withdrawn
        | Presence::Escaped
        | Presence::Carried => UnitCategory::Unknown,
    }
}
