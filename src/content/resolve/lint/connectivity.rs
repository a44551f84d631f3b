//! Static reachability on a level's map, by connected components.
//!
//! A tile whose terrain an event changes counts as passable, and units never block a path. A query
//! that exceeds the work budget answers "reachable".

use std::collections::BTreeSet;

use pathfinding::prelude::bfs_reach;
use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction_effects::{has_effect, iter_instructions};
use crate::rules::character::Character;
use crate::rules::data::MenuAction;
use crate::rules::movement::MovementProfile;
use crate::rules::movement_ai::{Action, Assist};
use crate::rules::script::{Instruction, TileSelector};
use crate::rules::{Controller, DistanceSet, Grid, Level, PaletteEntry, Pos, Presence, RegionId};

/// Each movement profile costs a search of the whole map, so no more than this many are analysed.
const MAX_PROFILE_COUNT: usize = 16;
/// The budget of tile visits for all queries on one analysis.
const MAX_TILE_VISITS: usize = 2_000_000;
/// The largest distance that a [`DistanceSet`] can hold.
const MAX_ATTACK_DISTANCE: u32 = 127;
/// The component label of impassable tiles.
const IMPASSABLE: u32 = 0;

/// Answers reachability queries for one level.
pub struct Connectivity<'a> {
    level: &'a Level,
    /// The tiles whose terrain an event can change.
    mutable_tiles: Grid<bool>,
    /// The component label of each tile, computed on first use for each profile.
    components: FxHashMap<MovementProfile, Grid<u32>>,
    tile_visit_count: usize,
    /// Whether an event can add a unit, or change a unit's side or class.
    can_roster_change: bool,
}

impl<'a> Connectivity<'a> {
    /// Returns `None` if an event, a skill or a rescue can move units or change terrain at arbitrary
    /// positions, or if a siege weapon extends the range of an attack.
    pub fn new(level: &'a Level) -> Option<Self> {
        if has_effect(level, |effects| effects.invalidates_connectivity)
            || has_tile_skill(level)
            || has_rescuer(level)
            || has_siege_weapon(level)
        {
            return None;
        }
        Some(Self {
            level,
            mutable_tiles: find_mutable_tiles(level),
            components: FxHashMap::default(),
            tile_visit_count: 0,
            can_roster_change: has_effect(level, |effects| effects.changes_roster),
        })
    }

    /// Whether a unit of `entry` can reach a tile of `region`.
    pub fn can_reach_region(&mut self, entry: &PaletteEntry, region: RegionId) -> bool {
        self.can_reach_any_tile(entry, &self.level.regions[region].tiles)
    }

    /// Whether any unit can reach a tile of `region`, or any party unit if `is_party_only` is set.
    /// If the roster can change, this tests only whether one of those tiles is passable.
    pub fn can_any_unit_reach(&mut self, region: RegionId, is_party_only: bool) -> bool {
        let level = self.level;
        let tiles = &level.regions[region].tiles;
        let entries = level.entries.rows();
        self.tile_visit_count += tiles.len() + entries.len();
        if self.is_over_budget() {
            return true;
        }
        if self.can_roster_change {
            let profiles: FxHashSet<_> =
                entries.iter().filter(|entry| !entry.is_skill_summon).map(get_profile).collect();
            return tiles.iter().any(|&pos| {
                self.mutable_tiles[pos]
                    || profiles.iter().any(|&profile| can_enter(level, profile, pos))
            });
        }
        entries
            .iter()
            .filter(|entry| !entry.is_skill_summon && (!is_party_only || entry.is_in_party()))
            .any(|entry| self.can_reach_region(entry, region))
    }

    /// Whether either entry can move to within the attack range of `attacker` from the other.
    pub fn can_engage(&mut self, attacker: &PaletteEntry, enemy: &PaletteEntry) -> bool {
        if self.is_over_budget() {
            return true;
        }
        let distance = compute_max_attack_distance(self.level, &attacker.character);
        // This approximates the number of tiles within `distance`.
        self.tile_visit_count += 2 * distance.pow(2) as usize;
        let Some(&enemy_pos) = enemy.tiles.first() else { return true };
        // A unit that appears later on an impassable tile is moved to the nearest passable one.
        let is_relocated = enemy.presence != Presence::OnMap
            && !can_enter(self.level, get_profile(enemy), enemy_pos);
        is_relocated
            || self.can_reach_any_tile(attacker, &list_tiles_near(enemy, distance))
            || self.can_reach_any_tile(enemy, &list_tiles_near(attacker, distance))
    }

    fn is_over_budget(&self) -> bool {
        self.tile_visit_count > MAX_TILE_VISITS
    }

    /// Whether a unit of `entry` can reach one of `goals`, which may be off the map.
    fn can_reach_any_tile(&mut self, entry: &PaletteEntry, goals: &[Pos]) -> bool {
        let profile = get_profile(entry);
        let exceeds_profile_limit =
            self.components.len() == MAX_PROFILE_COUNT && !self.components.contains_key(&profile);
        if entry.tiles.is_empty() || self.is_over_budget() || exceeds_profile_limit {
            return true;
        }
        let labels = self
            .components
            .entry(profile)
            .or_insert_with(|| label_components(self.level, profile, &self.mutable_tiles));
        // Neighbours count too, because a unit can leave a start tile that it could not enter.
        let start_labels: BTreeSet<u32> = entry
            .tiles
            .iter()
            .flat_map(|&pos| pos.neighbours().into_iter().chain([pos]))
            .inspect(|_| self.tile_visit_count += 1)
            .filter_map(|pos| labels.get(pos).copied())
            .filter(|&label| label != IMPASSABLE)
            .collect();
        goals.iter().any(|&goal| {
            self.tile_visit_count += 1;
            labels.get(goal).is_some_and(|label| start_labels.contains(label))
                || entry.tiles.first() == Some(&goal)
        })
    }
}

fn has_siege_weapon(level: &Level) -> bool {
    level.map.rows().flatten().any(|&terrain| level.data.terrain[terrain].weapon.is_some())
}

/// Whether a unit starts with a skill that is aimed at a tile, or an event gives it an item with one.
fn has_tile_skill(level: &Level) -> bool {
    let characters = level.entries.rows().iter().map(|entry| &entry.character);
    let known_skills = characters.flat_map(|character| {
        character.iter_learned_skills().chain(character.item_skills.iter().copied())
    });
    let given_skills = iter_instructions(level).filter_map(|instruction| match *instruction {
        Instruction::Give(_, item) => level.data.items[item].effect,
        _ => None,
    });
    known_skills.chain(given_skills).any(|skill| level.data.skills[skill].tile_effect.is_some())
}

/// Whether a unit can carry another, which may take that across terrain that it can't enter.
fn has_rescuer(level: &Level) -> bool {
    let mut commands = level.entries.rows().iter().flat_map(|entry| &entry.character.commands);
    let mut rules = level.controllers.rows().iter().flat_map(Controller::movement_rules);
    commands.any(|&command| level.data.commands[command].action == MenuAction::Rescue)
        || rules.any(|rule| rule.action == Action::Assist(Assist::Rescue))
}

fn get_profile(entry: &PaletteEntry) -> MovementProfile {
    MovementProfile::for_character(&entry.character)
}

/// Whether `profile` can enter the initial terrain at `pos`, which must be on the map.
fn can_enter(level: &Level, profile: MovementProfile, pos: Pos) -> bool {
    profile.get_entry_cost(&level.data.terrain[level.map[pos]]).is_some()
}

fn find_mutable_tiles(level: &Level) -> Grid<bool> {
    let mut mutable_tiles = level.map.with_same_size(false);
    let mut regions = BTreeSet::new();
    for instruction in iter_instructions(level) {
        let Instruction::Terrain(selector, _) = instruction else { continue };
        match *selector {
            TileSelector::Tile(pos) => mutable_tiles[pos] = true,
            TileSelector::Place(region) => {
                regions.insert(region);
            }
            // `Connectivity::new` rejects a level that has this.
            TileSelector::At(_) | TileSelector::Aimed => {}
        }
    }
    for &pos in regions.into_iter().flat_map(|region| &level.regions[region].tiles) {
        mutable_tiles[pos] = true;
    }
    mutable_tiles
}

/// Gives the tiles of each connected component the same label, and all others [`IMPASSABLE`].
fn label_components(
    level: &Level,
    profile: MovementProfile,
    mutable_tiles: &Grid<bool>,
) -> Grid<u32> {
    let is_passable = |&pos: &Pos| {
        level.map.contains(pos) && (mutable_tiles[pos] || can_enter(level, profile, pos))
    };
    let mut labels = level.map.with_same_size(IMPASSABLE);
    for (label, start) in (IMPASSABLE + 1..).zip(level.map.iter_positions().filter(is_passable)) {
        if labels[start] == IMPASSABLE {
            for pos in bfs_reach(start, |pos| pos.neighbours().into_iter().filter(is_passable)) {
                labels[pos] = label;
            }
        }
    }
    labels
}

/// The longest distance at which a skill of `character` has an effect, and at least 1.
fn compute_max_attack_distance(level: &Level, character: &Character) -> u32 {
    character
        .iter_learned_skills()
        .chain(character.attack)
        .chain(character.item_skills.iter().copied())
        .map(|id| &level.data.skills[id])
        .map(|skill| skill.range.1 + skill.area_radius)
        .max()
        .unwrap_or(0)
        .clamp(1, MAX_ATTACK_DISTANCE)
}

/// Lists the positions within `distance` of the first tile of `entry`, on the map or not.
fn list_tiles_near(entry: &PaletteEntry, distance: u32) -> Vec<Pos> {
    let mut tiles = Vec::new();
    if let Some(&centre) = entry.tiles.first() {
        DistanceSet::from_range(0, distance).for_each_around(centre, |pos| tiles.push(pos));
    }
    tiles
}
