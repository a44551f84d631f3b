//! A movement rule: its range, target, action and conditions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::rules::condition::Condition;
use crate::rules::data::Database;
use crate::rules::{EstimateKind, ItemId, RegionId, SkillId, UnitId};

/// "Within `range`, select `target`, and do `action`." The fields are named as in level files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MovementRule {
    pub range: TargetRange,
    pub target: Target,
    pub action: Action,
    /// The rule fails unless all of these are true. Entries with the same template share the list.
    pub when: Arc<[Condition]>,
    /// A unit is a candidate only if all of these are true with it as `Target`.
    pub only: Arc<[Condition]>,
    /// The name of the command that [`Action::Command`] or [`Target::CommandTile`] uses, or empty.
    pub command: String,
    /// The regions that [`Target::Patrol`] visits, in order.
    pub route: Vec<RegionId>,
    /// The reference point of `within` and [`Target::Post`].
    pub post: Post,
    /// The maximum distance from `post` at which the move may end.
    pub within: Option<u32>,
    /// Whether `Approach` prefers a path around enemies.
    pub detour: bool,
    /// Whether the unit leaves the map when it arrives at [`Target::Destination`].
    pub leaves: bool,
    /// Whether the rule applies only to the move after the unit's action.
    pub after_acting: bool,
    /// `Approach` and `Attack` stay out of reach of each enemy for which all of these are true. An
    /// empty list matches no enemy.
    pub avoid: Arc<[Condition]>,
    /// Whether the rule was written for `ClosestFoe`, and `target: Leader` in the entry's `ai`
    /// replaced that.
    pub is_redirected: bool,
    /// The designer's wording, which the player reads instead of a generated one. May be empty.
    pub text: String,
    /// Whether the rule is hidden from the player, and skipped in previews.
    pub is_secret: bool,
}

/// The tile or unit that a rule keeps a unit near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Post {
    /// The unit's initial tile.
    #[default]
    Start,
    /// A leader of the unit's own side.
    Leader,
    /// The nearest tile of the region.
    Place(RegionId),
    Unit(UnitId),
}

/// How far a rule looks for candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TargetRange {
    /// Any target that there is a path to.
    Map,
    /// Targets that the unit can get to this turn.
    Reach,
    /// Targets at a distance of at most 1. The unit doesn't move.
    Adjacent,
    /// Targets that the unit can act on from its tile. The unit doesn't move.
    InPlace,
}

impl TargetRange {
    pub fn allows_moving(self) -> bool {
        match self {
            Self::Map | Self::Reach => true,
            Self::Adjacent | Self::InPlace => false,
        }
    }
}

/// Which units or tiles are candidates, and how one is selected. "Closest" means the lowest path
/// cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    ClosestFoe,
    /// The enemy with the lowest HP after the expected damage.
    MostEffective(EstimateKind),
    LowestHpFoe,
    /// The closest enemy leader.
    Leader,
    RandomFoe,
    /// The closest ally other than the unit itself.
    ClosestFriend,
    /// The damaged ally with the lowest HP, which may be the unit itself.
    WeakestFriend,
    Me,
    /// The closest tile of the region.
    Destination(RegionId),
    /// The closest tile of the next region in [`MovementRule::route`].
    Patrol,
    /// [`MovementRule::post`].
    Post,
    ClosestObstacle,
    /// The closest tile on which the unit could use [`MovementRule::command`]. It does so on arrival.
    CommandTile,
}

/// What the candidates of a [`Target`] are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CandidateKind {
    Enemy,
    Ally,
    Obstacle,
    /// A tile, or a unit that serves as a post.
    Location,
}

/// The first criterion by which a [`Target`] selects among its candidates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ranking {
    LowestPathCost,
    LowestHp,
    LowestHpAfterDamage(EstimateKind),
    Random,
}

impl Target {
    /// Whether the candidates are enemies. Obstacles don't count as enemies.
    pub fn is_enemy(self) -> bool {
        self.get_candidate_kind() == CandidateKind::Enemy
    }

    /// Whether the candidates are allies, or the unit itself.
    pub fn is_ally(self) -> bool {
        self.get_candidate_kind() == CandidateKind::Ally
    }

    pub(super) fn get_candidate_kind(self) -> CandidateKind {
        match self {
            Self::ClosestFoe
            | Self::MostEffective(_)
            | Self::LowestHpFoe
            | Self::Leader
            | Self::RandomFoe => CandidateKind::Enemy,
            Self::ClosestFriend | Self::WeakestFriend | Self::Me => CandidateKind::Ally,
            Self::ClosestObstacle => CandidateKind::Obstacle,
            Self::Destination(_) | Self::Patrol | Self::Post | Self::CommandTile => {
                CandidateKind::Location
            }
        }
    }

    pub(super) fn get_ranking(self) -> Ranking {
        match self {
            Self::ClosestFoe
            | Self::Leader
            | Self::ClosestFriend
            | Self::Me
            | Self::Destination(_)
            | Self::Patrol
            | Self::Post
            | Self::CommandTile
            | Self::ClosestObstacle => Ranking::LowestPathCost,
            Self::LowestHpFoe | Self::WeakestFriend => Ranking::LowestHp,
            Self::MostEffective(kind) => Ranking::LowestHpAfterDamage(kind),
            Self::RandomFoe => Ranking::Random,
        }
    }

    /// The kind of damage estimate that the target ranks candidates by, if it uses one.
    pub(super) fn get_estimate_kind(self) -> Option<EstimateKind> {
        match self.get_ranking() {
            Ranking::LowestHpAfterDamage(kind) => Some(kind),
            Ranking::LowestPathCost | Ranking::LowestHp | Ranking::Random => None,
        }
    }
}

/// What a unit does with the selected target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Approach,
    /// Like `Approach` with `detour`, but fails if the unit can get no closer.
    Advance,
    /// Moves away from the nearest enemy.
    Retreat,
    Attack,
    Heal(SkillId),
    /// Uses a buff or a debuff.
    Use(SkillId),
    /// Exchanges the unit for a reserve, without moving.
    Switch,
    Assist(Assist),
    /// Aims [`MovementRule::command`] at a tile.
    Command,
}

/// An action that moves an item or a passenger, at a distance of 1 from its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Assist {
    /// Hands the item to an ally that has none in its inventory.
    Give(ItemId),
    /// Takes the item from an ally, if the unit has none in its inventory.
    Take(ItemId),
    Rescue,
    /// Drops the unit's passenger on the target tile, or as near to the target unit as possible.
    Drop,
}

impl Action {
    /// Whether the unit waits after its move.
    pub fn is_move_only(self) -> bool {
        match self {
            Self::Approach | Self::Advance | Self::Retreat => true,
            Self::Attack
            | Self::Heal(_)
            | Self::Use(_)
            | Self::Assist(_)
            | Self::Command
            | Self::Switch => false,
        }
    }

    /// Whether the unit only moves toward the target.
    pub fn is_approach(self) -> bool {
        match self {
            Self::Approach | Self::Advance => true,
            Self::Retreat
            | Self::Attack
            | Self::Heal(_)
            | Self::Use(_)
            | Self::Assist(_)
            | Self::Command
            | Self::Switch => false,
        }
    }

    /// Whether the action attacks an enemy target, or moves toward it in order to.
    pub(super) fn leads_to_attack(self) -> bool {
        match self {
            Self::Approach | Self::Advance | Self::Attack => true,
            Self::Retreat
            | Self::Heal(_)
            | Self::Use(_)
            | Self::Assist(_)
            | Self::Command
            | Self::Switch => false,
        }
    }

    /// The skill that the action aims at a tile, if it does.
    pub fn get_tile_skill(self, data: &Database) -> Option<SkillId> {
        let Self::Use(skill) = self else { return None };
        data.skills[skill].tile_effect.is_some().then_some(skill)
    }

    /// Whether the action aims a skill or a named command at a tile.
    pub fn is_aimed_at_tile(self, data: &Database) -> bool {
        self == Self::Command || self.get_tile_skill(data).is_some()
    }

    /// The attack that the action uses on the map, which only a siege weapon allows.
    pub fn get_siege_weapon(self, data: &Database) -> Option<SkillId> {
        let Self::Use(skill) = self else { return None };
        data.skills[skill].is_attack().then_some(skill)
    }

    /// The skill that the action uses on the map, outside a duel.
    pub fn get_skill(self) -> Option<SkillId> {
        match self {
            Self::Heal(skill) | Self::Use(skill) => Some(skill),
            Self::Approach
            | Self::Advance
            | Self::Retreat
            | Self::Attack
            | Self::Assist(_)
            | Self::Command
            | Self::Switch => None,
        }
    }
}
