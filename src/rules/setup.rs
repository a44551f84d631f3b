//! Creates a battle and its units from a level.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::character::{Character, CharacterProgress, Role};
use super::condition::Latches;
use super::name_table::NameTableCache;
use super::script::{ScriptQueue, ScriptTrigger};
use super::spawn_timing::SpawnTiming;
use super::stage::BattleStage;
use super::status_effect::ActiveStatus;
use super::status_usage::StatusUsage;
use super::unit::AiCycle;
use super::unit_table::UnitTable;
use super::{
    Battle, BattleConfig, EntryId, Id, Level, PaletteEntry, Pos, Presence, RefreshCount, SeededRng,
    SideId, StatId, TurnState, Unit, UnitId, derive_seed,
};

impl Battle {
    /// Creates a battle on normal difficulty. See [`Battle::with_config`].
    pub fn new(level: Arc<Level>, seed: u64) -> Self {
        Self::with_config(level, BattleConfig { seed, ..BattleConfig::default() })
    }

    /// Creates a battle with the initial units of `level` on the map. This emits no events, and the
    /// first phase has not started: call [`Battle::step`] to continue.
    pub fn with_config(level: Arc<Level>, config: BattleConfig) -> Self {
        let mut battle = Self::create_empty(level, config);
        battle.create_initial_units();
        battle.place_initial_units();
        for id in (0..battle.units.len()).map(UnitId::new) {
            battle.store_excess_items(id);
        }
        battle.update_conditional_units(&mut |_| {});
        battle.update_all_conditional_statuses(&mut |_| {});
        battle.raise_trigger(ScriptTrigger::Start);
        battle
    }

    /// Makes the battle end as [`Outcome::Undecided`](super::Outcome::Undecided) after `turn_limit`
    /// turns.
    pub fn with_turn_limit(self, turn_limit: u32) -> Self {
        Self { turn_limit: Some(turn_limit), ..self }
    }

    /// Creates a battle with no units, to apply a [checkpoint](super::patch::ChangeTracker::start)
    /// to.
    pub fn create_empty(level: Arc<Level>, config: BattleConfig) -> Self {
        Self {
            map: level.map.clone(),
            units: UnitTable::default(),
            occupants: level.map.with_same_size(None),
            rosters: level.sides.iter().map(|_| Vec::new()).collect(),
            occupancy_hashes: level.sides.iter().map(|_| 0).collect(),
            off_map_index: Arc::default(),
            vars: level.vars.rows().iter().map(|var| var.initial_value.clone()).collect(),
            latches: Latches::default(),
            is_leader_dead: false,
            turn: 1,
            turn_limit: None,
            side: SideId::PARTY,
            stage: BattleStage::Prologue,
            duel: None,
            rng: SeededRng::new(config.seed),
            config,
            stored_items: Vec::new(),
            payloads: Arc::default(),
            script_queue: ScriptQueue::default(),
            needs_outcome_check: false,
            scripted_outcome: None,
            seized_regions: Vec::new(),
            attacked_groups: BTreeSet::new(),
            trap_sides: BTreeMap::new(),
            last_seen_turns: level.vision.map(|_| level.map.with_same_size(0).into()),
            reveal_count: 0,
            awaits_first_enemy: true,
            end_cause: None,
            preview_mode: None,
            may_have_unseen_enemies: false,
            name_table: NameTableCache::default(),
            status_usage: StatusUsage::NONE,
            level,
        }
    }

    fn create_initial_units(&mut self) {
        for (entry_id, entry) in self.level.entries.iter() {
            for index in 0..entry.count {
                let unit = self.create_unit(entry_id, index, entry.get_initial_pos(index));
                self.units.push(Unit { presence: entry.presence, ..unit });
            }
        }
    }

    /// Places clones last, so that they don't take the tile of a unit that is listed after them.
    fn place_initial_units(&mut self) {
        let mut clones = Vec::new();
        for id in (0..self.units.len()).map(UnitId::new) {
            let Unit { pos, presence, .. } = *self.get_unit(id);
            if presence != Presence::OnMap {
                self.add_to_off_map_index(id);
                continue;
            }
            if self.get_unit_at(pos).is_some() {
                clones.push(id);
            } else {
                // Not `spawn_unit`: a level may put a unit on a tile that is impassable for it.
                self.place_unit(id, pos, SpawnTiming::ActsThisPhase, &mut |_| {});
            }
        }
        for id in clones {
            self.units[id].presence = Presence::Hidden;
            self.spawn_unit(id, self.get_unit(id).pos, SpawnTiming::ActsThisPhase, &mut |_| {});
            self.units[id].home_pos = self.get_unit(id).pos;
        }
    }

    /// Creates the unit at `index` within the entry `entry_id`. It is hidden, and the caller must
    /// push it to `self.units` before creating another.
    pub(super) fn create_unit(&self, entry_id: EntryId, index: u32, pos: Pos) -> Unit {
        let data = self.data();
        let entry = &self.level.entries[entry_id];
        let character = self.create_character(entry);

        let get_initial_pool = |stat, entry_value: Option<i32>| match entry_value {
            Some(value) => value.min(character.stats[stat]),
            None if data.get_stat(stat).starts_empty => 0,
            None => character.stats[stat],
        };
        let custom_pools = data
            .iter_stat_ids()
            .filter(|stat| stat.is_pool() && !stat.is_built_in())
            .map(|stat| (stat, get_initial_pool(stat, None)));

        let traits =
            character.traits.iter().filter(|&&id| !data.status_effects[id].is_conditional());
        let status_ids = entry.statuses.iter().chain(traits);
        let mut statuses: Vec<_> =
            status_ids.map(|&id| ActiveStatus::new(id, &data.status_effects[id])).collect();
        statuses.sort_by_key(|active| active.status);
        statuses.dedup();

        Unit {
            entry: entry_id,
            index,
            side: entry.side,
            pos,
            hp: get_initial_pool(StatId::HP, entry.hp),
            sp: get_initial_pool(StatId::SP, entry.sp),
            pools: custom_pools.collect(),
            skill_records: BTreeMap::new(),
            default_attack: data.characters[character.progress.definition].default_attack,
            statuses,
            guard: 0,
            charge: 0,
            ai_cycle: AiCycle::default(),
            actions_taken: 0,
            presence: Presence::Hidden,
            controller: entry.controller,
            home_pos: pos,
            waypoint_index: 0,
            lifetime: None,
            killer: None,
            turn_state: TurnState::Ready,
            has_acted: false,
            was_attacked: false,
            was_revived: false,
            group_sees_enemy: false,
            latches: Latches::default(),
            clipped_pools: BTreeMap::new(),
            has_left_group: false,
            detour_goal: None,
            move_on_points: 0,
            refresh_count: RefreshCount::default(),
            passenger: None,
            memory: None,
            character,
        }
    }

    /// Applies the difficulty, a seed and a random name to the character of `entry`. The seed and
    /// the name depend on the id of the next unit.
    fn create_character(&self, entry: &PaletteEntry) -> Arc<Character> {
        let data = self.data();
        let template = &entry.character.progress;
        let names = &data.characters[template.definition].names;
        let needs_name = entry.is_nameless && !names.is_empty();
        let role = match template.role {
            Role::Enemy(_) => Role::Enemy(self.config.difficulty),
            Role::Party => Role::Party,
        };
        if entry.is_carried_over
            || (role == template.role && !needs_name && !template.depends_on_seed(data))
        {
            return entry.character.clone();
        }

        let unit_index = self.units.len();
        let seed = derive_seed(self.config.seed, unit_index as u64);
        let mut progress = CharacterProgress { seed, role, ..template.clone() };
        if needs_name {
            // Consecutive names from a random offset repeat as late as possible.
            let offset = derive_seed(!self.config.seed, 0) % names.len() as u64;
            progress.name = names[(offset as usize + unit_index) % names.len()].clone();
        }
        Character::create_living(data, progress).into()
    }
}
