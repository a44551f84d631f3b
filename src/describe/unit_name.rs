//! The display names of units, with a suffix for those that share a name.

use crate::content::format_id_as_name;
use crate::rules::data::Database;
use crate::rules::{Battle, CharacterRefId, NameIndex, UnitId, derive_seed};

const LETTER_COUNT: usize = 26;
/// More units of one name than this are listed as a count.
const MAX_LISTED_PER_NAME: usize = 3;

/// Formats the name of `unit` and its [suffix](get_unit_suffix): `Picket A`.
pub fn format_unit_name(battle: &Battle, unit: UnitId) -> String {
    let name = get_unit_name(battle, unit);
    match get_unit_suffix(battle, unit) {
        Some(suffix) => format!("{name} {suffix}"),
        None => name.into(),
    }
}

/// Returns the letters that distinguish `unit` from the others of its name, if it needs any. They
/// are constant for a whole battle.
///
/// The units that are visible at the start are `A`, `B` and so on, with `AA` after `Z`. The others
/// take the remaining letters in a shuffled order, so that a gap reveals no hidden unit.
pub fn get_unit_suffix(battle: &Battle, unit: UnitId) -> Option<String> {
    let NameIndex { index, known_count } = battle.get_name_index(unit)?;
    if index < known_count {
        return Some(format_letters(index));
    }
    // Shuffling only within a block of `LETTER_COUNT` indices keeps the suffixes short.
    let block_start = index - index % LETTER_COUNT;
    let first_index = block_start.max(known_count);
    let name_bytes = get_unit_name(battle, unit).bytes();
    let seed = name_bytes.fold(0, |seed, byte| derive_seed(seed, byte.into()));
    let mut indices = Vec::from_iter(first_index..block_start + LETTER_COUNT);
    indices.sort_unstable_by_key(|&index| derive_seed(seed, index as u64));
    Some(format_letters(indices[index - first_index]))
}

/// Lists the names of `units`: `Bandit A, Bandit C, Archer ×5`.
pub fn format_unit_names(battle: &Battle, units: impl IntoIterator<Item = UnitId>) -> String {
    let mut groups: Vec<(&str, Vec<UnitId>)> = Vec::new();
    for unit in units {
        let name = get_unit_name(battle, unit);
        match groups.iter_mut().find(|(group_name, _)| *group_name == name) {
            Some((_, members)) => members.push(unit),
            None => groups.push((name, vec![unit])),
        }
    }
    let mut names = Vec::new();
    for (name, members) in groups {
        if members.len() > MAX_LISTED_PER_NAME {
            names.push(format!("{name} ×{}", members.len()));
        } else {
            names.extend(members.into_iter().map(|unit| format_unit_name(battle, unit)));
        }
    }
    names.join(", ")
}

/// Returns the name of `unit` without a suffix.
pub(super) fn get_unit_name(battle: &Battle, unit: UnitId) -> &str {
    &battle.get_character(unit).label.name
}

/// Formats `index` in bijective base 26: 0 is `A`, and 26 is `AA`.
fn format_letters(index: usize) -> String {
    let mut letters = (index / LETTER_COUNT).checked_sub(1).map_or_default(format_letters);
    letters.push(char::from(b'A' + (index % LETTER_COUNT) as u8));
    letters
}

/// Returns the name of the character that a `Character` selector names.
pub(super) fn format_character_ref(data: &Database, id: CharacterRefId) -> String {
    match data.find_character(id) {
        Some(character) => data.characters[character].label.name.clone(),
        None => format_id_as_name(&data.character_refs[id]),
    }
}
