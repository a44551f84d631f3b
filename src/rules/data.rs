//! The definitions that a level is played with.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::art::Art;
use super::character::growth::LevelCost;
use super::character::item::{Item, Slot};
use super::character::{BestiaryUnlock, CharacterChange, CharacterDefinition, Class};
use super::formula::Formula;
use super::status_effect::StatusEffect;
use super::version::RuleChange;
use super::{
    CharacterId, CharacterRefId, ClassId, CommandId, DistanceSet, ElementId, Grid, ItemId, Label,
    RulesVersion, SkillId, SkillKind, SkillSelection, SlotId, Stat, StatId, Stats, StatusId,
    StyleId, Table, Tags, TargetSlotId, TerrainId, TileEffect, UnitVar, UnitVarId,
};

/// The definition tables of a level. The loader guarantees that every id in them is valid.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Database {
    pub rules: Rules,
    /// Indexed by [`StatId::index`].
    pub stats: Vec<Stat>,
    pub terrain: Table<TerrainId, Terrain>,
    pub skills: Table<SkillId, Skill>,
    pub status_effects: Table<StatusId, StatusEffect>,
    pub commands: Table<CommandId, MenuCommand>,
    pub classes: Table<ClassId, Class>,
    pub characters: Table<CharacterId, CharacterDefinition>,
    pub items: Table<ItemId, Item>,
    pub slots: Table<SlotId, Slot>,
    /// The name of each replaced sound effect, and the path of its audio file.
    pub sounds: Vec<(String, String)>,
    pub elements: Table<ElementId, String>,
    pub styles: Table<StyleId, String>,
    pub unit_vars: Table<UnitVarId, UnitVar>,
    /// The names under which units remember other units.
    pub target_slots: Table<TargetSlotId, String>,
    /// The ids that `Character` selectors name. `characters` may lack such a character.
    pub character_refs: Table<CharacterRefId, String>,
    /// The name of each bit of [`Tags`].
    pub tags: Vec<String>,
    /// The character tags that some terrain has a cost for. The one at index `i` has the bit
    /// `1 << i` in [`Terrain::tag_costs`].
    pub movement_tags: Vec<String>,
    pub art: Arc<Art>,
    /// Not settable from a file.
    pub rules_version: RulesVersion,
}

impl Database {
    /// Whether `character` is the one that `id` names, or extends it.
    pub fn is_character(&self, character: CharacterId, id: CharacterRefId) -> bool {
        self.characters[character].inheritance_chain.contains(&self.character_refs[id])
    }

    /// Returns the character that `id` names, if the level has loaded it.
    pub fn find_character(&self, id: CharacterRefId) -> Option<CharacterId> {
        self.characters.find(|character| character.label.id == self.character_refs[id])
    }

    pub fn iter_stat_ids(&self) -> impl Iterator<Item = StatId> + Clone {
        self.stats.iter().map(|stat| stat.id)
    }

    pub fn get_stat(&self, id: StatId) -> &Stat {
        &self.stats[id.index()]
    }

    /// Whether the player may be shown the value of the stat `id`, and changes to it.
    pub fn is_stat_visible(&self, id: StatId) -> bool {
        !self.get_stat(id).appearance.is_hidden
    }

    /// Whether any tile of `map` is lethal.
    pub fn has_lethal_terrain_in(&self, map: &Grid<TerrainId>) -> bool {
        map.rows().flatten().any(|&terrain| self.terrain[terrain].is_lethal)
    }

    /// Whether any tile of `map` has a trap.
    pub fn has_trap_in(&self, map: &Grid<TerrainId>) -> bool {
        map.rows().flatten().any(|&terrain| self.terrain[terrain].trap.is_some())
    }

    /// Whether `rules_version` includes the given change. All changes belong to the same version.
    #[inline]
    pub(super) fn has_rule(&self, _: RuleChange) -> bool {
        self.rules_version == RulesVersion::Current
    }
}

/// The constants of the combat formulas, from the `rules` field of a level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rules {
    pub combat: CombatMode,
    /// The number of duel actions of a unit with no agility lead.
    pub base_actions: i32,
    /// The agility lead that adds one duel action. At least 1.
    pub agility_per_action: i32,
    pub max_actions: i32,
    /// Hit chance added for each point of the attacker's `skl` above the target's `rea`.
    pub hit_per_skill: i32,
    /// Critical chance added for each point of the same difference.
    pub critical_per_skill: i32,
    /// Break-off chance added for each point of agility lead.
    pub break_off_per_agility: i32,
    /// Pairs of a winning style and the style that it beats.
    pub style_advantages: Vec<(StyleId, StyleId)>,
    /// Whether [`Terrain::blocks_sight`] has an effect.
    pub has_line_of_sight: bool,
    /// Whether a move ends on entering a tile next to an enemy.
    pub has_zone_of_control: bool,
    /// Damage added for the winning style, and subtracted for the losing one.
    pub advantage_power: i32,
    /// Hit chance added for the winning style, and subtracted for the losing one.
    pub advantage_hit: i32,
    /// The menu of a character if neither it nor its class defines one.
    pub commands: Vec<CommandId>,
    /// The traits of every character that is not an obstacle.
    pub traits: Vec<StatusId>,
    /// The number of items that a unit can carry, excluding equipped ones.
    pub inventory_size: i32,
    /// The number of extra turns that one unit can be granted in one phase.
    pub max_refreshes: i32,
    /// The status effect that a unit has while it carries another.
    pub carrier_status: Option<StatusId>,
    /// The default of [`CharacterDefinition::leaves_body`].
    pub leaves_bodies: bool,
    /// The default of [`CharacterDefinition::bestiary_unlock`].
    pub bestiary_unlock: BestiaryUnlock,
    /// The damage to a unit whose push is blocked, and to the unit that blocks it.
    pub collision_damage: i32,
    pub growth: GrowthRules,
}

/// The constants for experience, levels and stat scaling.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GrowthRules {
    /// The level cap of a character that defines none.
    pub max_level: i32,
    /// The level at which a growth curve reaches its final value.
    pub final_level: i32,
    pub level_cost: LevelCost,
    /// The experience for a kill.
    pub kill_experience: Formula,
    /// The experience for an action that kills no unit.
    pub action_experience: Formula,
    /// The percentage of a class's stat that is added to a character with its own growth curve.
    pub class_rate: i32,
    /// The percentage of a subclass's stat that is added to a character.
    pub subclass_rate: i32,
    /// Scales the stats that an enemy gets from its class.
    pub enemy_percent: Stats,
    /// Applied after `enemy_percent`. Indexed by [`Difficulty`](super::character::Difficulty).
    pub difficulty_percent: [Stats; 3],
}

impl Default for GrowthRules {
    fn default() -> Self {
        Self {
            max_level: 99,
            final_level: 99,
            level_cost: LevelCost::default(),
            kill_experience: Formula::Number(0),
            action_experience: Formula::Number(0),
            class_rate: 100,
            subclass_rate: 0,
            enemy_percent: Stats::splat(100),
            difficulty_percent: [Stats::splat(100); 3],
        }
    }
}

/// How duel actions are selected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CombatMode {
    /// The player may choose each action, and battle AI uses all of its features.
    #[default]
    Manual,
    /// Duels run without input, and battle AI uses only its skill rows.
    Auto,
}

/// A type of map tile.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Terrain {
    pub label: Label,
    /// The character that represents it in a level's `map`.
    pub symbol: char,
    pub sprite: String,
    /// Empty if the level or `sprite` selects the backdrop of a duel on it.
    pub duel_backdrop: String,
    /// The movement cost of entering the tile. At least 1.
    pub cost: u32,
    /// Bits for [`Database::movement_tags`], each with the cost for a unit that has that tag.
    pub tag_costs: Vec<(u32, u32)>,
    pub blocks_sight: bool,
    pub is_impassable: bool,
    /// Added to the stats of the occupant.
    pub bonus: Stats,
    /// The HP that the occupant gains at the start of its phase. Negative for damage.
    pub hp_per_turn: i32,
    /// Whether it kills a walker that is pushed onto it.
    pub is_lethal: bool,
    pub trap: Option<Trap>,
    /// The attack that the occupant can use without a duel.
    pub weapon: Option<SkillId>,
}

/// The effect of a terrain on a walker that stops on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trap {
    pub damage: i32,
    pub statuses: Vec<StatusId>,
}

impl Terrain {
    /// The HP that the occupant loses each turn. 0 for terrain that heals.
    pub fn get_damage_per_turn(&self) -> i32 {
        (-self.hp_per_turn).max(0)
    }
}

/// An attack, heal, buff or debuff. Normal attacks and item effects are skills too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Skill {
    pub label: Label,
    /// The image of its visual effect. If empty, the default for `kind` is used.
    pub sprite: String,
    pub kind: SkillKind,
    pub power: i32,
    /// Replaces the default formula, such as `power + atk - def`.
    pub formula: Option<Formula>,
    /// The source text of `formula`.
    pub formula_text: String,
    /// The base hit chance, in percent.
    pub accuracy: i32,
    /// The base critical chance, in percent. If 0, no stat raises it.
    pub critical_chance: i32,
    /// The minimum and maximum distance to the target, inclusive.
    pub range: (u32, u32),
    /// If true, it needs no line of sight to the target.
    pub arcs: bool,
    /// The radius of the area of effect around the target. See
    /// [`Battle::iter_recipients`](super::Battle::iter_recipients).
    pub area_radius: u32,
    /// The SP cost.
    pub sp_cost: i32,
    /// The costs in pools other than SP. A negative cost is a gain.
    pub costs: Vec<(StatId, i32)>,
    /// The item that this skill is the effect of. Each use consumes one.
    pub item: Option<ItemId>,
    /// The number of times that each unit may use it in a battle.
    pub max_uses: Option<u32>,
    /// The number of its user's turns in which it can't be used again.
    pub cooldown: Option<u32>,
    /// If true, a unit without battle AI uses it before an action at no action cost, and never as
    /// the action itself.
    pub is_quick: bool,
    pub element: Option<ElementId>,
    pub style: Option<StyleId>,
    /// The percentage of the target's lost HP that the user gains.
    pub drain_percent: i32,
    /// The number of tiles that it pushes the target. A negative number pulls.
    pub knockback: i32,
    /// The status effects that it adds, each with its chance in percent.
    pub inflicts: Vec<(StatusId, i32)>,
    /// If true, the skill is a heal that targets only a body, and returns that unit to the map.
    pub revives: bool,
    /// If true, an ability unlock that names a tag doesn't include it.
    pub is_rare: bool,
    /// The status effects that it removes.
    pub cures: Vec<StatusId>,
    /// The amounts that it adds to pools other than HP.
    pub restores: Vec<(StatId, i32)>,
    /// The permanent changes that it makes to the target's character.
    pub grants: Vec<CharacterChange>,
    /// If set, the skill is aimed at a tile, and is unusable on a unit or in a duel.
    pub tile_effect: Option<TileEffect>,
    /// If not empty, `tile_effect` applies only to these terrains.
    pub target_terrain: Vec<TerrainId>,
    /// Whether it grants another turn to a unit that has finished its own.
    pub refreshes: bool,
    /// If true, it moves an item from the target's inventory to the user's.
    pub steals: bool,
    /// If true, the player uses it only on the map, without a duel, even if it is a debuff.
    pub is_map_only: bool,
    /// If true, using it on the map doesn't count as an attack on its recipients.
    pub is_covert: bool,
    /// Includes the tag for `kind`.
    pub tags: Tags,
}

impl Skill {
    /// Whether the skill deals damage.
    pub fn is_attack(&self) -> bool {
        match self.kind {
            SkillKind::Physical | SkillKind::Magic => true,
            SkillKind::Heal | SkillKind::Buff | SkillKind::Debuff => false,
        }
    }

    /// Whether the skill targets enemies.
    pub fn is_hostile(&self) -> bool {
        self.is_attack() || self.kind == SkillKind::Debuff
    }

    pub fn is_in_range(&self, distance: u32) -> bool {
        (self.range.0..=self.range.1).contains(&distance)
    }

    /// `range` as a set.
    pub fn get_distances(&self) -> DistanceSet {
        DistanceSet::from_range(self.range.0, self.range.1)
    }
}

/// An item in the menu of a player-controlled unit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MenuCommand {
    pub label: Label,
    /// Its icon in menus. If empty, the default for `action` is used.
    pub sprite: String,
    pub action: MenuAction,
    /// A status effect that disables any of these tags disables the command.
    pub tags: Tags,
}

/// What a [`MenuCommand`] does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MenuAction {
    #[default]
    Nothing,
    /// Uses the normal attack.
    Attack,
    /// Lists the unit's skills, except quick ones.
    Skills,
    /// Lists the unit's quick skills.
    QuickSkills,
    /// Lists the usable items in the unit's inventory.
    Items,
    /// Uses this skill, whether or not the unit has learned it.
    UseSkill(SkillSelection),
    /// Sets [`Unit::guard`](super::Unit::guard) to this percentage.
    Guard(i32),
    /// Sets [`Unit::charge`](super::Unit::charge) to this percentage.
    Charge(i32),
    /// Tries to end the duel, with this percent chance before agility is applied.
    BreakOff(i32),
    /// Exchanges positions with an adjacent ally. Not available in a duel.
    Swap,
    /// Exchanges items with an adjacent ally. Not available in a duel.
    Trade,
    /// Picks up an adjacent ally, and drops it later. Not available in a duel.
    Rescue,
    /// Exchanges the unit for a reserve. Not available in a duel.
    Switch,
    /// Takes the party out of the battle, with this percent chance. Not available in a duel.
    Retreat(i32),
}
