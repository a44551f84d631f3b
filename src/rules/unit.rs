//! The per-unit state of a battle.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::character::Character;
use super::condition::Latches;
use super::status_effect::ActiveStatus;
use super::{
    ControllerId, EntryId, Pos, SideId, SkillId, SkillRecord, SkillSelection, StatId, StatusId,
    UnitId, UnitMemory,
};

/// The current state of one unit, from [`Battle::get_unit`](super::Battle::get_unit).
///
/// A unit exists for the whole battle, even if it is dead or off the map: see [`Unit::is_active`].
/// For its stats with terrain and status effects applied, use a [`Combatant`](super::Combatant).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unit {
    /// The palette entry that the unit was created from.
    pub entry: EntryId,
    /// The index among the units of `entry`, including clones and summoned copies.
    pub index: u32,
    /// The base stats, skills and equipment. Replaced as a whole when any of them changes.
    pub character: Arc<Character>,
    pub side: SideId,
    /// The current tile. For an inactive unit, its last or initial tile.
    pub pos: Pos,
    /// The current HP. The unit is dead at 0.
    pub hp: i32,
    /// The current SP.
    pub sp: i32,
    /// The current value of each custom pool.
    pub pools: BTreeMap<StatId, i32>,
    /// A record for each skill that the unit has used, if it has `max_uses` or a `cooldown`.
    pub skill_records: BTreeMap<SkillId, SkillRecord>,
    /// The preferred attack for duel actions that the player doesn't choose.
    pub default_attack: Option<SkillSelection>,
    /// The active status effects, including traits, sorted by id.
    pub statuses: Vec<ActiveStatus>,
    /// The percentage subtracted from incoming damage until the unit's next duel action.
    pub guard: i32,
    /// The percentage of the offensive stat that is added to a normal attack in the next duel
    /// action.
    pub charge: i32,
    pub ai_cycle: AiCycle,
    /// The total number of duel actions that the unit has taken.
    pub actions_taken: i32,
    pub presence: Presence,
    /// The source of the unit's commands. Scripts can change it.
    pub controller: ControllerId,
    /// The initial tile.
    pub home_pos: Pos,
    /// The index of the next waypoint of its patrol.
    pub waypoint_index: u32,
    /// For a temporary summon, the number of its side's phases until it is withdrawn.
    pub lifetime: Option<u32>,
    /// The unit that is credited with killing this one.
    pub killer: Option<UnitId>,
    pub turn_state: TurnState,
    /// Whether the unit has moved or used an action at any time in the battle.
    pub has_acted: bool,
    /// Whether the unit has been attacked at any time in the battle.
    pub was_attacked: bool,
    /// Whether the unit has been revived, so that killing it again gives no second reward.
    pub was_revived: bool,
    /// The cached value of the `GroupSeesFoe` condition.
    pub group_sees_enemy: bool,
    /// The closed latches of the unit's own conditions.
    pub latches: Latches,
    /// The amount that each pool lost when its maximum fell. It is returned if the maximum rises.
    pub clipped_pools: BTreeMap<StatId, i32>,
    /// Whether the unit left the group of its entry by changing sides.
    pub has_left_group: bool,
    /// The goal of the detour that the unit takes because its shortest path was blocked.
    pub detour_goal: Option<Pos>,
    /// The movement points that the unit may use after its action. See [`TurnState::MovingOn`].
    pub move_on_points: u8,
    pub refresh_count: RefreshCount,
    /// The unit that this one carries. Read it with [`Battle::get_passenger`](super::Battle::get_passenger).
    pub passenger: Option<UnitId>,
    /// `None` until a script writes a variable or a remembered target of the unit.
    pub memory: Option<Arc<UnitMemory>>,
}

impl Unit {
    /// Whether the unit is alive and on the map.
    pub fn is_active(&self) -> bool {
        !self.is_dead() && self.presence == Presence::OnMap
    }

    pub fn is_dead(&self) -> bool {
        self.hp == 0
    }

    /// Whether `hp` is below the maximum.
    pub fn is_damaged(&self) -> bool {
        self.hp < self.max_hp()
    }

    pub fn max_hp(&self) -> i32 {
        self.character.stats[StatId::HP]
    }

    pub fn has_status(&self, status: StatusId) -> bool {
        self.statuses.iter().any(|active| active.status == status)
    }

    /// Whether the unit has `status`, and it is not a trait.
    pub(super) fn has_removable_status(&self, status: StatusId) -> bool {
        self.has_status(status) && !self.character.traits.contains(&status)
    }

    /// The current value of the pool `stat`.
    pub fn get_pool(&self, stat: StatId) -> i32 {
        match stat {
            StatId::HP => self.hp,
            StatId::SP => self.sp,
            _ => self.pools.get(&stat).copied().unwrap_or(0),
        }
    }

    /// The change that adding `amount` would make to the pool `stat`, after clamping to its bounds.
    /// A living unit keeps at least 1 HP.
    pub fn clamp_pool_change(&self, stat: StatId, amount: i32) -> i32 {
        let current = self.get_pool(stat);
        let minimum = i32::from(stat == StatId::HP && self.hp > 0);
        let maximum = self.character.stats[stat];
        (current + amount).min(maximum).max(minimum) - current
    }

    /// Adds `amount` to the pool `stat`, and returns the change after clamping.
    pub(super) fn add_to_pool(&mut self, stat: StatId, amount: i32) -> i32 {
        let change = self.clamp_pool_change(stat, amount);
        let pool = match stat {
            StatId::HP => &mut self.hp,
            StatId::SP => &mut self.sp,
            _ => self.pools.entry(stat).or_default(),
        };
        *pool += change;
        change
    }
}

/// A unit's position in the cycle of its battle AI. It persists between duels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AiCycle {
    /// The index in [`Character::battle_ais`] of the battle AI that the unit last used.
    pub phase: Option<usize>,
    /// The slot of the next action, starting at 1.
    pub slot: u32,
}

/// The number of extra turns that a unit has been granted in one turn of the battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RefreshCount {
    /// In any other turn, `count` doesn't apply.
    pub turn: u32,
    pub count: u8,
}

/// Whether a unit is on the map, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Presence {
    /// On the map. A unit that dies there keeps this value.
    OnMap,
    /// Off the map until a script shows its group.
    Hidden,
    /// Off the map until its appearance conditions are true.
    AwaitingConditions,
    /// Off the map until it replaces another unit.
    Reserve,
    /// Not part of this battle.
    Absent,
    /// Removed by a script, which may show it again, or by the end of its `lifetime`.
    Withdrawn,
    /// Left by the `Escape` duel action, or in a retreat.
    Escaped,
    /// Off the map while it is the passenger of another unit.
    Carried,
}

/// A unit's progress through its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TurnState {
    /// The unit can move and act.
    Ready,
    /// The unit can no longer move.
    Moved,
    /// The unit has acted. It may make one move of up to [`Unit::move_on_points`], and then waits.
    MovingOn,
    /// The unit has finished its turn.
    Done,
}
