//! The context of an evaluation, and the units that references and selectors resolve to in it.

use std::collections::BTreeSet;

use super::{UnitRef, UnitSelector};
use crate::rules::version::RuleChange;
use crate::rules::{Battle, SideId, UnitId};

/// A battle, and the values of `Me`, `Foe` and the other inputs of a condition.
///
/// The loader rejects a condition that needs an input which its context won't have.
#[derive(Clone, Copy)]
pub struct ConditionContext<'a> {
    pub(super) battle: &'a Battle,
    pub(super) me: Option<UnitId>,
    /// The value of `Foe`.
    pub(super) enemy: Option<UnitId>,
    /// The number of the current action of `me` in a duel, from 1, or 0 outside a duel.
    pub(super) round: i32,
    /// The unit whose latches apply, or `None` for those of the level.
    pub(super) latch_owner: Option<UnitId>,
    /// Replaces the distance between `me` and `enemy`.
    pub(super) distance_override: Option<u32>,
    /// Replaces `enemy` as the value of `Target`.
    target_override: Option<UnitId>,
    pub(super) turn: u32,
    pub(super) rout_mode: RoutMode,
    /// Whether an enemy that has joined the party counts as dead.
    pub(super) counts_recruits: bool,
}

/// The meaning of the `Rout` condition.
#[derive(Clone, Copy)]
pub(super) enum RoutMode {
    /// No enemy is on the map or due to arrive, and at least one has been on the map.
    Full,
    /// No enemy is on the map. This is for conditions that spawn units, since `Full` would wait for
    /// those same units.
    MapIsClear,
    /// Always false.
    Never,
}

impl<'a> ConditionContext<'a> {
    /// A context with neither `Me` nor `Foe`.
    pub fn for_level(battle: &'a Battle) -> Self {
        Self {
            battle,
            me: None,
            enemy: None,
            round: 0,
            latch_owner: None,
            distance_override: None,
            target_override: None,
            turn: battle.turn,
            rout_mode: RoutMode::Full,
            counts_recruits: false,
        }
    }

    /// The context of a level's `victory` and `challenge`, where a recruited enemy counts as dead.
    pub fn for_victory(battle: &'a Battle) -> Self {
        let counts_recruits = battle.has_rule(RuleChange::RecruitsCountAsDefeated);
        Self { counts_recruits, ..Self::for_level(battle) }
    }

    /// A context with `me` as `Me`, which uses that unit's latches.
    pub fn for_unit(battle: &'a Battle, me: UnitId) -> Self {
        Self { me: Some(me), latch_owner: Some(me), ..Self::for_level(battle) }
    }

    /// The context of action number `round`, from 1, of `me` in a duel with `enemy`.
    pub fn for_duel(battle: &'a Battle, me: UnitId, enemy: UnitId, round: i32) -> Self {
        Self { enemy: Some(enemy), round, ..Self::for_unit(battle, me) }
    }

    /// The context of a script, with `target` as `Foe` and `Target`. It uses the level's latches.
    pub fn for_script(battle: &'a Battle, me: Option<UnitId>, target: Option<UnitId>) -> Self {
        Self { me, enemy: target, ..Self::for_level(battle) }
    }

    /// The context of the appearance conditions of `me`.
    pub(in crate::rules) fn for_appearance(battle: &'a Battle, me: UnitId) -> Self {
        Self::for_unit(battle, me).with_spawn_rout_mode()
    }

    /// Makes `Rout` ignore the enemies that have not arrived yet.
    pub(in crate::rules) fn with_spawn_rout_mode(self) -> Self {
        Self { rout_mode: RoutMode::MapIsClear, ..self }
    }

    /// Assumes that the battle reaches `turn` with no other change, and so without a rout.
    pub fn with_future_turn(self, turn: u32) -> Self {
        Self { turn, rout_mode: RoutMode::Never, ..self }
    }

    /// Sets `Target` without changing `Foe`.
    pub(in crate::rules) fn with_target(self, target: UnitId) -> Self {
        Self { target_override: Some(target), ..self }
    }

    /// Uses the latches of `latch_owner`, or those of the level if it is `None`.
    pub fn with_latch_owner(self, latch_owner: Option<UnitId>) -> Self {
        Self { latch_owner, ..self }
    }

    /// Returns `None` if the context doesn't define `unit`.
    pub(super) fn resolve_unit(self, unit: UnitRef) -> Option<UnitId> {
        match unit {
            UnitRef::Me => self.me,
            UnitRef::Foe => self.enemy,
            UnitRef::Target => self.get_target(),
            UnitRef::Unit(id) => Some(id),
            UnitRef::Remembered(slot) => self.battle.get_remembered_unit(self.me?, slot),
        }
    }

    fn get_target(self) -> Option<UnitId> {
        self.target_override.or(self.enemy)
    }

    /// Whether `selector` selects the unit `id`.
    pub fn matches_selector(self, selector: UnitSelector, id: UnitId) -> bool {
        let battle = self.battle;
        let unit = battle.get_unit(id);
        match selector {
            UnitSelector::Me => self.me == Some(id),
            UnitSelector::Foe => self.enemy == Some(id),
            UnitSelector::Target => self.get_target() == Some(id),
            UnitSelector::Unit(selected_id) => selected_id == id,
            UnitSelector::Remembered(slot) => {
                self.resolve_unit(UnitRef::Remembered(slot)) == Some(id)
            }
            UnitSelector::Entry(entry) => unit.entry == entry,
            UnitSelector::Character(character) => {
                battle.data().is_character(unit.character.progress.definition, character)
            }
            UnitSelector::Group(group) => battle.get_group(id) == Some(group),
            UnitSelector::Side(side) => unit.side == side,
            UnitSelector::Leader => unit.side == SideId::PARTY && battle.is_leader(id),
            UnitSelector::In(region) => {
                battle.get_unit_at(unit.pos) == Some(id)
                    && battle.level.regions[region].contains(unit.pos)
            }
        }
    }

    /// The units that `selector` selects, in file order, including those that are not on the map.
    pub fn list_units(self, selector: UnitSelector) -> Vec<UnitId> {
        let battle = self.battle;
        match selector {
            UnitSelector::Me => Vec::from_iter(self.me),
            UnitSelector::Foe => Vec::from_iter(self.enemy),
            UnitSelector::Target => Vec::from_iter(self.get_target()),
            UnitSelector::Unit(id) => vec![id],
            UnitSelector::Remembered(slot) => {
                Vec::from_iter(self.resolve_unit(UnitRef::Remembered(slot)))
            }
            UnitSelector::Entry(entry) => battle.iter_units_by_entry(|id, _| id == entry).collect(),
            UnitSelector::Character(_) => {
                let ids = battle.units.iter().map(|(id, _)| id);
                ids.filter(|&id| self.matches_selector(selector, id)).collect()
            }
            UnitSelector::Group(group) => battle.iter_group(group).collect(),
            UnitSelector::Side(side) => {
                let units = battle.units.iter();
                units.filter(|(_, unit)| unit.side == side).map(|(id, _)| id).collect()
            }
            UnitSelector::Leader => {
                battle.iter_leaders().filter(|&id| self.matches_selector(selector, id)).collect()
            }
            UnitSelector::In(region) => {
                let tiles = battle.level.regions[region].tiles.iter();
                let occupants: BTreeSet<_> =
                    tiles.filter_map(|&pos| battle.get_unit_at(pos)).collect();
                Vec::from_iter(occupants)
            }
        }
    }

    /// The units that `selector` selects and that are alive on the map, in file order.
    pub fn list_active_units(self, selector: UnitSelector) -> Vec<UnitId> {
        let mut units = self.list_units(selector);
        units.retain(|&id| self.battle.get_unit(id).is_active());
        units
    }

    /// The length of [`Self::list_active_units`], without allocating for a side or a group.
    pub(super) fn count_active_units(self, selector: UnitSelector) -> usize {
        let battle = self.battle;
        let is_active = |&id: &UnitId| battle.get_unit(id).is_active();
        // A unit that dies in a duel stays on the roster until the duel ends.
        if let UnitSelector::Side(side) = selector
            && battle.duel.is_none()
        {
            debug_assert!(battle.get_roster(side).iter().all(is_active));
            battle.get_roster(side).len()
        } else if let UnitSelector::Group(group) = selector {
            battle.iter_group(group).filter(is_active).count()
        } else {
            self.list_active_units(selector).len()
        }
    }

    /// Whether the unit `id` is dead, or is a recruit that this context counts as dead.
    pub(super) fn is_defeated(self, id: UnitId) -> bool {
        let unit = self.battle.get_unit(id);
        let is_recruit = || unit.side == SideId::PARTY && !self.battle.get_entry(id).is_in_party();
        unit.is_dead() || (self.counts_recruits && is_recruit())
    }
}
