//! The components of a battle's entities.
//!
//! Each is a read-only projection of the [`Battle`] as of the last published event. The battle
//! itself may be one step ahead, and modifying a component has no effect on it.

use std::ops::Deref;
use std::sync::Arc;

use bevy::prelude::*;

use crate::rules::movement_ai::{Decision, MovementRule};
use crate::rules::{
    Battle, ControllerId, Grid, GroupId, Level, Pos, SideId, StatusId, Table, TerrainId, Unit,
    UnitId,
};

/// Marks an entity that is despawned when the battle stops.
#[derive(Component, Default)]
pub struct BattleEntity;

/// The terrain of each tile. One entity has it.
#[derive(Component)]
#[require(BattleEntity)]
pub struct BattleMap(pub Arc<Grid<TerrainId>>);

/// Identifies the unit that an entity represents. A dead or absent unit has an entity too.
#[derive(Component)]
#[require(BattleEntity)]
pub struct BattleUnit(pub UnitId);

/// The entity of each unit.
#[derive(Resource, Default, Deref)]
pub struct UnitEntityMap(pub(super) Table<UnitId, Entity>);

/// The tile that a unit is on, or is walking to.
#[derive(Component)]
pub struct GridPosition(pub Pos);

/// The side that a unit fights for.
#[derive(Component)]
pub struct UnitSide(pub SideId);

/// The group whose members' movement rules can react to each other, if the unit is in one.
#[derive(Component)]
pub struct UnitGroup(pub Option<GroupId>);

/// A unit's hit points.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    pub hp: i32,
    pub max_hp: i32,
}

/// A unit's status effects, oldest first.
#[derive(Component)]
pub struct StatusEffects(pub Vec<StatusId>);

/// False until the unit enters the map. It stays true while its death or exit is animated.
#[derive(Component)]
pub struct HasAppeared(pub bool);

/// A unit's movement rules, in priority order. A unit that the player controls has none.
#[derive(Component)]
pub struct MovementRules {
    level: Arc<Level>,
    controller: ControllerId,
}

/// The result of the latest evaluation of a unit's [`MovementRules`].
#[derive(Component)]
pub struct LastDecision(pub Decision);

impl Health {
    pub fn from_unit(unit: &Unit) -> Self {
        Self { hp: unit.hp, max_hp: unit.max_hp() }
    }
}

impl StatusEffects {
    pub fn from_unit(unit: &Unit) -> Self {
        Self(unit.statuses.iter().map(|active| active.status).collect())
    }
}

impl MovementRules {
    pub(super) fn new(battle: &Battle, unit: UnitId) -> Self {
        Self { level: battle.level().clone(), controller: battle.get_effective_controller(unit) }
    }
}

impl Deref for MovementRules {
    type Target = [MovementRule];

    fn deref(&self) -> &[MovementRule] {
        self.level.controllers[self.controller].movement_rules()
    }
}
