//! The state of a battle, and read-only queries on it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::character::{Character, CharacterDefinition, Difficulty};
use super::condition::Latches;
use super::data::{Database, Terrain};
use super::duel::Duel;
use super::movement_ai::MovementRule;
use super::name_table::NameTableCache;
use super::off_map_index::OffMapIndex;
use super::script::ScriptQueue;
use super::stage::BattleStage;
use super::status_usage::StatusUsage;
use super::unit_table::UnitTable;
use super::{
    ControllerId, EndCause, EntryId, EventPayload, Grid, GroupId, Id, ItemId, Level, Outcome,
    PaletteEntry, PayloadId, Pos, PreviewMode, RegionId, SeededRng, SideId, Table, TerrainId,
    TurnState, Unit, UnitId, Value, VarId,
};

/// The settings that a battle is created with, in addition to its [`Level`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct BattleConfig {
    /// Seeds the battle's RNG, and the random growth and names of its units.
    pub seed: u64,
    /// Scales the stats of enemies.
    pub difficulty: Difficulty,
    /// Enables the scripts that are marked for test play only.
    pub is_test: bool,
}

/// The complete state of one battle.
///
/// A `Battle` is a plain, deterministic value: the same level, config and commands always produce
/// the same [`Event`](super::Event)s. Clone it to take a snapshot.
///
/// - [`Battle::get_pending_step`] tells what happens next.
/// - [`Battle::step`] performs one automatic step: a phase transition, a movement AI decision, a
///   planned command, a duel step or a script instruction.
/// - [`Battle::apply_command`] validates and executes a [`Command`](super::Command) of the player.
///
/// The fields are private to `rules`, so every change goes through its methods. Methods that take
/// an id or a [`Pos`] and return no `Option` or `Result` panic if it doesn't belong to this battle.
/// See the [module documentation](super) for an example.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Battle {
    pub(super) level: Arc<Level>,
    /// Copy-on-write, and shared between clones. The path cache is keyed on its address.
    pub(super) map: Arc<Grid<TerrainId>>,
    pub(super) units: UnitTable,
    /// The unit on each tile.
    pub(super) occupants: Grid<Option<UnitId>>,
    /// The units of each side that occupy a tile, sorted by id.
    pub(super) rosters: Table<SideId, Vec<UnitId>>,
    /// One hash for each roster. See [`Battle::get_occupancy_hash`].
    pub(super) occupancy_hashes: Table<SideId, u64>,
    /// Copy-on-write, and shared between clones.
    pub(super) off_map_index: Arc<OffMapIndex>,
    pub(super) vars: Table<VarId, Value>,
    /// The closed latches of the victory and defeat conditions.
    pub(super) latches: Latches,
    /// Whether a leader of the party has died.
    pub(super) is_leader_dead: bool,
    pub(super) turn: u32,
    pub(super) turn_limit: Option<u32>,
    pub(super) side: SideId,
    pub(super) stage: BattleStage,
    pub(super) duel: Option<Duel>,
    pub(super) rng: SeededRng,
    pub(super) config: BattleConfig,
    pub(super) stored_items: Vec<ItemId>,
    pub(super) payloads: Arc<Table<PayloadId, EventPayload>>,
    pub(super) script_queue: ScriptQueue,
    /// Whether to check for victory and defeat once `script_queue` is empty.
    pub(super) needs_outcome_check: bool,
    /// The outcome set by a `Win` or `Lose` instruction.
    pub(super) scripted_outcome: Option<Outcome>,
    pub(super) seized_regions: Vec<RegionId>,
    pub(super) attacked_groups: BTreeSet<GroupId>,
    /// The side that set each trap, for those that a unit set.
    #[serde(default)]
    pub(super) trap_sides: BTreeMap<Pos, SideId>,
    /// The last turn in which the party saw each tile. `None` if the level has no fog.
    pub(super) last_seen_turns: Option<Arc<Grid<u32>>>,
    pub(super) reveal_count: u32,
    /// True until an enemy of the party has been on the map.
    pub(super) awaits_first_enemy: bool,
    pub(super) end_cause: Option<EndCause>,
    /// `None` unless this battle is a copy from [`Battle::create_preview`].
    pub(super) preview_mode: Option<PreviewMode>,
    /// In a preview, whether the real battle may have enemies on the map that the preview omits.
    pub(super) may_have_unseen_enemies: bool,
    #[serde(skip)]
    pub(super) name_table: NameTableCache,
    #[serde(skip)]
    pub(super) status_usage: StatusUsage,
}

impl Battle {
    /// The level that the battle was created from.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The level's definitions: terrain, skills, characters and so on.
    pub fn data(&self) -> &Database {
        &self.level.data
    }

    /// The config that the battle was created with.
    pub fn config(&self) -> BattleConfig {
        self.config
    }

    /// The current turn, starting at 1. A turn is one phase for each side.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The limit set by [`Battle::with_turn_limit`].
    pub fn turn_limit(&self) -> Option<u32> {
        self.turn_limit
    }

    /// The side whose phase it is.
    pub fn side(&self) -> SideId {
        self.side
    }

    /// The current terrain, including changes made by scripts.
    pub fn map(&self) -> &Grid<TerrainId> {
        &self.map
    }

    /// The `Arc` that holds [`Battle::map`]. A clone of it stays pointer-equal until a tile
    /// changes.
    pub fn get_shared_map(&self) -> &Arc<Grid<TerrainId>> {
        &self.map
    }

    /// The definition of the terrain at `pos`.
    pub fn get_terrain(&self, pos: Pos) -> &Terrain {
        &self.level.data.terrain[self.map[pos]]
    }

    /// The current value of each script variable.
    pub fn vars(&self) -> &Table<VarId, Value> {
        &self.vars
    }

    /// The current value of the script variable `id`.
    pub fn get_var(&self, id: VarId) -> &Value {
        &self.vars[id]
    }

    /// The items that the party has gained and no unit could carry.
    pub fn stored_items(&self) -> &[ItemId] {
        &self.stored_items
    }

    /// The data that an event refers to in its `payload` field.
    pub fn get_payload(&self, id: PayloadId) -> &EventPayload {
        &self.payloads[id]
    }

    pub(super) fn store_payload(&mut self, payload: EventPayload) -> PayloadId {
        Arc::make_mut(&mut self.payloads).push(payload)
    }

    /// Every unit, including those that are dead or off the map. Units are never removed, so a
    /// [`UnitId`] stays valid for the whole battle.
    pub fn units(&self) -> &Table<UnitId, Unit> {
        &self.units
    }

    /// The current state of the unit `id`.
    pub fn get_unit(&self, id: UnitId) -> &Unit {
        &self.units[id]
    }

    /// The palette entry that the unit `id` was created from.
    pub fn get_entry(&self, id: UnitId) -> &PaletteEntry {
        &self.level.entries[self.units[id].entry]
    }

    /// The current stats, skills and equipment of the unit `id`.
    pub fn get_character(&self, id: UnitId) -> &Character {
        &self.units[id].character
    }

    /// The definition that the character of the unit `id` was created from.
    pub fn get_definition(&self, id: UnitId) -> &CharacterDefinition {
        &self.level.data.characters[self.get_character(id).progress.definition]
    }

    /// The movement rules of the unit `id`, which may be forged. Empty if the player controls it.
    pub fn get_movement_rules(&self, id: UnitId) -> &[MovementRule] {
        self.level.controllers[self.get_effective_controller(id)].movement_rules()
    }

    /// Whether an active movement rule of the unit `id` is secret.
    pub fn has_secret_rules(&self, id: UnitId) -> bool {
        self.iter_active_rules(id).any(|rule| rule.is_secret)
    }

    /// The group of the unit `id`. `None` if its entry has none, or the unit has left it.
    pub fn get_group(&self, id: UnitId) -> Option<GroupId> {
        self.get_entry(id).group.filter(|_| !self.units[id].has_left_group)
    }

    /// The identifier of the unit `id` in files and logs, such as `scout.2`.
    pub fn format_unit_id(&self, id: UnitId) -> String {
        let entry = self.get_entry(id);
        PaletteEntry::format_unit_id(&entry.id, self.units[id].index as usize, entry.count as usize)
    }

    /// Whether the player, and not the movement AI, issues the commands of the unit `id`.
    pub fn is_player_controlled(&self, id: UnitId) -> bool {
        self.units[id].controller == ControllerId::PLAYER
    }

    /// Whether the unit `id` is a leader. A summoned copy of a leader is not, nor is a leader that
    /// has changed sides.
    pub fn is_leader(&self, id: UnitId) -> bool {
        let entry = self.get_entry(id);
        let unit = &self.units[id];
        entry.is_leader && unit.side == entry.side && unit.index < entry.count
    }

    /// Whether the unit `id` belongs to [`SideId::OBSTACLES`].
    pub fn is_obstacle(&self, id: UnitId) -> bool {
        self.units[id].side == SideId::OBSTACLES
    }

    /// Whether the sides of `unit` and `other` are hostile to each other.
    pub fn are_enemies(&self, unit: UnitId, other: UnitId) -> bool {
        self.level.sides[self.units[unit].side].enemies.contains(&self.units[other].side)
    }

    /// Whether `unit` and `other` belong to the same side.
    pub fn are_allies(&self, unit: UnitId, other: UnitId) -> bool {
        self.units[unit].side == self.units[other].side
    }

    /// Whether `target` is an enemy of `unit`, or an obstacle other than `unit`. Ignores range.
    pub fn can_attack(&self, unit: UnitId, target: UnitId) -> bool {
        self.are_enemies(unit, target) || (self.is_obstacle(target) && unit != target)
    }

    /// The Manhattan distance between `unit` and `other`.
    pub fn get_distance(&self, unit: UnitId, other: UnitId) -> u32 {
        self.units[unit].pos.distance(self.units[other].pos)
    }

    /// The units of `side` that occupy a tile, sorted by id.
    pub fn get_roster(&self, side: SideId) -> &[UnitId] {
        &self.rosters[side]
    }

    /// The rosters of all sides that are hostile to `side`, concatenated in side order.
    pub fn iter_enemies(&self, side: SideId) -> impl Iterator<Item = UnitId> {
        let enemy_sides = self.level.sides[side].enemies.iter();
        enemy_sides.flat_map(|&enemy_side| self.rosters[enemy_side].iter().copied())
    }

    /// The number of units in [`Battle::iter_enemies`].
    pub fn count_enemies(&self, side: SideId) -> usize {
        let enemy_sides = self.level.sides[side].enemies.iter();
        enemy_sides.map(|&enemy_side| self.rosters[enemy_side].len()).sum()
    }

    /// The units whose palette entry satisfies `predicate`, on the map or not, sorted by id.
    pub fn iter_units_by_entry(
        &self,
        predicate: impl Fn(EntryId, &PaletteEntry) -> bool + Copy,
    ) -> impl Iterator<Item = UnitId> {
        // The initial units of an entry have consecutive ids, so only summoned units need a scan.
        let mut end = 0;
        let initial_indices = self.level.entries.iter().flat_map(move |(id, entry)| {
            let start = end;
            end += entry.count as usize;
            if predicate(id, entry) { start..end } else { 0..0 }
        });
        let summoned_units = (self.level.count_initial_units()..self.units.len())
            .map(UnitId::new)
            .filter(move |&id| predicate(self.units[id].entry, self.get_entry(id)));
        initial_indices.map(UnitId::new).chain(summoned_units)
    }

    /// The members of `group`, on the map or not, sorted by id.
    pub fn iter_group(&self, group: GroupId) -> impl Iterator<Item = UnitId> {
        let original_members = self.iter_units_by_entry(move |_, entry| entry.group == Some(group));
        original_members.filter(|&id| !self.units[id].has_left_group)
    }

    /// The leaders of all sides, on the map or not, sorted by id.
    pub fn iter_leaders(&self) -> impl Iterator<Item = UnitId> {
        self.iter_units_by_entry(|_, entry| entry.is_leader).filter(|&id| self.is_leader(id))
    }

    /// The player-controlled units that have not finished their turn.
    pub fn iter_actionable_units(&self) -> impl Iterator<Item = UnitId> {
        self.rosters[SideId::PARTY].iter().copied().filter(|&id| {
            self.is_player_controlled(id) && self.units[id].turn_state != TurnState::Done
        })
    }

    /// A hash of the state that the rules read. It is equal for two states of one battle that would
    /// continue identically given the same rolls.
    pub fn compute_fingerprint(&self) -> u64 {
        // Exhaustive, so that a new field doesn't compile until it is hashed or listed here.
        let Self {
            map,
            units,
            vars,
            latches,
            is_leader_dead,
            turn,
            side,
            stage,
            duel,
            script_queue,
            needs_outcome_check,
            scripted_outcome,
            seized_regions,
            attacked_groups,
            trap_sides,
            awaits_first_enemy,
            end_cause,
            may_have_unseen_enemies,
            // Constant.
            level,
            config: _,
            turn_limit: _,
            preview_mode: _,
            // Derived from the units.
            occupants: _,
            rosters: _,
            occupancy_hashes: _,
            status_usage: _,
            off_map_index: _,
            // No rule reads these.
            rng: _,
            stored_items: _,
            payloads: _,
            last_seen_turns: _,
            reveal_count: _,
            name_table: _,
        } = self;
        let changed_map = (!Arc::ptr_eq(map, &level.map)).then_some(map);
        let mut hasher = DefaultHasher::new();
        (changed_map, units.rows(), vars.rows(), latches, is_leader_dead).hash(&mut hasher);
        (turn, side, stage, duel, script_queue).hash(&mut hasher);
        (needs_outcome_check, scripted_outcome, end_cause).hash(&mut hasher);
        (seized_regions, attacked_groups, trap_sides).hash(&mut hasher);
        (awaits_first_enemy, may_have_unseen_enemies).hash(&mut hasher);
        hasher.finish()
    }
}
