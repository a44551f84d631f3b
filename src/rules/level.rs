//! The immutable input of a battle.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::character::Character;
use super::condition::Condition;
use super::data::Database;
use super::movement_ai::MovementRule;
use super::script::{Instruction, Script};
use super::{
    ControllerId, EntryId, Grid, GroupId, ItemId, Outcome, Pos, Presence, RegionId, ScriptId,
    SideId, StatusId, Table, TerrainId, Value, VarId,
};

/// A validated level, with every name resolved to a typed id.
///
/// Load one with [`load_level`](crate::content::load_level), and pass it to
/// [`Battle::new`](super::Battle::new). A battle never changes its level, so any number of battles
/// can share one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    /// The title that is shown to the player.
    pub name: String,
    pub description: String,
    /// The built-in definitions, merged with those of the data directory and the level file.
    pub data: Database,
    /// The initial terrain. [`Battle::map`](super::Battle::map) has the current one.
    pub map: Arc<Grid<TerrainId>>,
    /// In phase order. Starts with the party, the enemy and the obstacles.
    pub sides: Table<SideId, Side>,
    /// The entries of the file's `party`, then those of its `palette`.
    pub entries: Table<EntryId, PaletteEntry>,
    /// The name of each unit group.
    pub groups: Table<GroupId, String>,
    /// The file's `places`.
    pub regions: Table<RegionId, Region>,
    pub vars: Table<VarId, Var>,
    /// The party wins when any of these is true.
    pub victory: Vec<Condition>,
    /// The party loses when any of these is true. Checked before `victory`.
    pub defeat: Vec<Condition>,
    /// Every controller that an entry or a script can assign to a unit.
    pub controllers: Table<ControllerId, Controller>,
    /// The scripts of the level, then those of its entries, then those of its characters.
    pub scripts: Table<ScriptId, Script>,
    /// The default sight radius of a party unit. `None` if the level has no fog.
    pub vision: Option<u32>,
    /// Whether any entry has `appearance_conditions`.
    pub has_appearances: bool,
    /// Whether any script, or the skill of any movement rule, grants another turn.
    pub has_refreshes: bool,
    /// Whether any tile of `map` has a trap.
    pub has_traps: bool,
    /// Whether any tile of `map` is lethal.
    pub has_lethal_terrain: bool,
    pub challenge: Option<Challenge>,
    /// Additional deployment tiles for the party in a campaign.
    pub spare_tiles: Vec<Pos>,
    /// The name or path of the initial music, which is empty for silence. If `None`, it depends on the
    /// map and the enemies.
    pub music: Option<String>,
}

impl Level {
    /// Whether the level has anything that a preview omits: fog, hidden groups, unseen entries, or
    /// secret scripts, movement rules or battle AI rows.
    pub fn has_secrets(&self) -> bool {
        let mut rules = self.controllers.rows().iter().flat_map(Controller::movement_rules);
        self.vision.is_some()
            || self.entries.rows().iter().any(|entry| self.starts_unseen(entry))
            || self.entries.rows().iter().any(|entry| entry.presence == Presence::Hidden)
            || self.scripts.rows().iter().any(|script| script.is_secret)
            || rules.any(|rule| rule.is_secret)
            || self.entries.rows().iter().any(|entry| entry.character.has_secret_rows())
    }

    /// Whether the units of `entry` are outside the party, and start with an unseen status effect.
    pub(super) fn starts_unseen(&self, entry: &PaletteEntry) -> bool {
        let mut statuses = entry.statuses.iter().chain(&entry.character.traits);
        !entry.is_in_party() && statuses.any(|&status| self.data.status_effects[status].is_unseen)
    }

    /// The `victory` conditions for a victory, and otherwise the `defeat` conditions.
    pub fn get_objectives(&self, outcome: Outcome) -> &[Condition] {
        if outcome == Outcome::Victory { &self.victory } else { &self.defeat }
    }

    /// Whether an objective or a script has a `Carries` condition or a `Take` instruction for
    /// `item`.
    pub fn refers_to_item(&self, item: ItemId) -> bool {
        let item = item.without_wear();
        let scripts = self.scripts.rows();
        let objectives = self.victory.iter().chain(&self.defeat);
        let mut conditions = objectives.chain(scripts.iter().flat_map(Script::iter_conditions));
        let mut instructions = scripts.iter().flat_map(|script| &script.then);
        let tests_item =
            |condition: &Condition| matches!(condition, Condition::Carries(_, id) if *id == item);
        let takes_item = |instruction: &Instruction| matches!(instruction, Instruction::Take(_, id) if *id == item);
        conditions.any(|condition| condition.contains(tests_item)) || instructions.any(takes_item)
    }

    /// The number of units that a battle starts with, on the map or not.
    pub fn count_initial_units(&self) -> usize {
        self.entries.rows().iter().map(|entry| entry.count as usize).sum()
    }
}

/// An optional objective, which is evaluated when the battle is won.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Challenge {
    pub description: String,
    /// All of these must be true.
    pub conditions: Vec<Condition>,
    pub reward_items: Vec<ItemId>,
}

/// A faction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Side {
    /// The identifier in files and logs.
    pub id: String,
    pub name: String,
    /// The hostile sides, sorted. The relation is symmetric.
    pub enemies: Vec<SideId>,
}

/// One element of a level's `party` or `palette`: a template for one or more units.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PaletteEntry {
    /// The identifier in files and logs.
    pub id: String,
    pub side: SideId,
    /// The character on normal difficulty, before a seed or a random name is applied.
    pub character: Arc<Character>,
    /// The initial positions of its units.
    pub tiles: Vec<Pos>,
    /// The number of initial units: the same number on each tile, 1 for a reserve, or 0.
    pub count: u32,
    /// The initial presence of its units.
    pub presence: Presence,
    /// Its units are on the map only while all of these are true.
    pub appearance_conditions: Vec<Condition>,
    /// If true, its units take their names from the definition's `names`, unless that is empty.
    pub is_nameless: bool,
    /// The initial HP. `None` is the maximum.
    pub hp: Option<i32>,
    /// The initial SP. `None` is the default for the pool.
    pub sp: Option<i32>,
    /// The initial status effects, sorted by id.
    pub statuses: Vec<StatusId>,
    pub is_leader: bool,
    /// If true, a campaign includes the entry only if its character has already joined the party.
    pub only_if_recruited: bool,
    /// If true, the entry joins a campaign's party with this level's battle, and not when the level
    /// is unlocked.
    pub joins_in_battle: bool,
    /// If true, neither deployment nor a switch can put its units in reserve.
    pub must_deploy: bool,
    /// Whether `character` comes from an earlier battle. If so, it is used unchanged.
    pub is_carried_over: bool,
    /// Whether a skill's `Summon` defines the entry. Every level has these, whether or not a unit
    /// knows the skill.
    pub is_skill_summon: bool,
    pub group: Option<GroupId>,
    /// The initial controller of its units.
    pub controller: ControllerId,
}

impl PaletteEntry {
    pub fn is_player_controlled(&self) -> bool {
        self.controller == ControllerId::PLAYER
    }

    pub fn is_in_party(&self) -> bool {
        self.side == SideId::PARTY
    }

    /// The tile of the initial unit at `index`, which must be less than `count`.
    pub(super) fn get_initial_pos(&self, index: u32) -> Pos {
        let tile_index = index as usize * self.tiles.len() / self.count as usize;
        self.tiles.get(tile_index).copied().unwrap_or_default()
    }

    /// The identifier of the unit at `index` in an entry with `unit_count` initial units:
    /// `entry_id` for a single unit, and otherwise `entry_id.N`, where `N` is `index + 1`.
    pub fn format_unit_id(entry_id: &str, index: usize, unit_count: usize) -> String {
        if index == 0 && unit_count == 1 {
            entry_id.into()
        } else {
            format!("{entry_id}.{}", index + 1)
        }
    }
}

/// The source of a unit's commands on the map.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Controller {
    Player,
    /// The entry's own movement rules, then those of its template.
    MovementAi(Vec<MovementRule>),
}

impl Controller {
    /// Empty for [`Controller::Player`].
    pub fn movement_rules(&self) -> &[MovementRule] {
        match self {
            Self::Player => &[],
            Self::MovementAi(rules) => rules,
        }
    }
}

/// A named set of tiles.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub id: String,
    pub tiles: Vec<Pos>,
}

impl Region {
    pub fn contains(&self, pos: Pos) -> bool {
        self.tiles.contains(&pos)
    }

    /// The distance from `pos` to the nearest tile. `u32::MAX` if the region is empty.
    pub fn distance(&self, pos: Pos) -> u32 {
        self.tiles.iter().map(|tile| tile.distance(pos)).min().unwrap_or(u32::MAX)
    }
}

/// The declaration of a script variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Var {
    pub id: String,
    pub initial_value: Value,
    /// A party variable, such as gold, is shown to the player and persists between battles.
    pub is_party_var: bool,
    /// A campaign variable persists between battles, and is not shown to the player.
    pub is_campaign_var: bool,
    /// For a text variable, every value that occurs in the level.
    pub texts: Vec<String>,
}

impl Var {
    /// The id of the party variable that shops use as currency.
    pub const MONEY: &str = "gold";

    /// Whether `value` has this variable's type.
    pub fn accepts_value(&self, value: &Value) -> bool {
        std::mem::discriminant(&self.initial_value) == std::mem::discriminant(value)
    }

    /// Converts the `value` of [`Command::SetVar`](super::Command::SetVar) to this variable's type.
    ///
    /// A switch is on unless `encoded` is 0. For a text, `encoded` is an index into `texts`, and
    /// the result is `None` if it is out of bounds.
    pub fn decode_value(&self, encoded: i32) -> Option<Value> {
        match self.initial_value {
            Value::Number(_) => Some(Value::Number(encoded)),
            Value::Switch(_) => Some(Value::Switch(encoded != 0)),
            Value::Text(_) => {
                let index = usize::try_from(encoded).ok()?;
                self.texts.get(index).cloned().map(Value::Text)
            }
        }
    }
}
