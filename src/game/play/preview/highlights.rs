//! Computes the tiles that are highlighted in each selection mode.

use std::collections::BTreeSet;

use crate::game::play::selection::{Selection, SelectionMode, TargetedAction};
use crate::prediction::ThreatMap;
use crate::rules::movement::{Goal, MovementRange, find_move_path};
use crate::rules::{Battle, DistanceSet, Knockback, Pos, UnitId};

/// The highlighted tiles that depend on the selection.
#[derive(Default)]
pub struct TileHighlights {
    pub move_range: BTreeSet<Pos>,
    pub attack_range: BTreeSet<Pos>,
    pub support_range: BTreeSet<Pos>,
    /// The path that the selected unit would take on a click.
    pub path: Vec<Pos>,
    pub targets: Vec<Pos>,
    /// The pushes or pulls of the aimed skill, if it hits.
    pub knockbacks: Vec<Knockback>,
    /// The other members of the group of the enemy under the cursor.
    pub group_members: Vec<Pos>,
}

impl TileHighlights {
    pub(super) fn for_selection(
        battle: &Battle,
        selection: &Selection,
        menu_actions: &[(TargetedAction, Vec<UnitId>)],
    ) -> Self {
        let mut highlights = Self::default();
        match selection.mode {
            SelectionMode::Idle => highlights.add_hovered_unit(battle, selection.cursor),
            SelectionMode::Moving(unit) => highlights.add_movement(battle, unit, selection),
            SelectionMode::ChoosingAction(unit) => {
                highlights.add_valid_targets(battle, unit, menu_actions)
            }
            SelectionMode::ChoosingDefaultAttack(_) => {}
            SelectionMode::AimingAtTile { unit, action, pos } => {
                highlights.support_range.extend(battle.list_tile_targets(unit, action));
                highlights.targets = battle.list_affected_tiles(unit, action, pos);
            }
            SelectionMode::Aiming { unit, action, target } => {
                highlights.add_aimed_action(battle, unit, action, target);
            }
        }
        highlights
    }

    /// Marks the two units of the current duel.
    pub(super) fn for_duel(battle: &Battle) -> Self {
        let targets = battle.get_duel_units().map_or_default(|(attacker, defender)| {
            vec![battle.get_unit(attacker).pos, battle.get_unit(defender).pos]
        });
        Self { targets, ..Self::default() }
    }

    /// Adds the auras of the unit at `cursor`, and its danger zone and group if it is an AI unit.
    fn add_hovered_unit(&mut self, battle: &Battle, cursor: Pos) {
        let Some(unit) = battle.get_visible_unit_at(cursor) else { return };
        self.add_auras(battle, unit);
        if battle.is_player_controlled(unit) {
            return;
        }
        self.attack_range = ThreatMap::new(battle, [unit]).compute_danger_zone(battle);

        let Some(group) = battle.get_group(unit) else { return };
        for &ally in battle.get_roster(battle.get_unit(unit).side) {
            if ally != unit && battle.get_group(ally) == Some(group) {
                self.group_members.push(battle.get_unit(ally).pos);
            }
        }
    }

    /// Adds the tiles that the auras of `unit` cover.
    fn add_auras(&mut self, battle: &Battle, unit: UnitId) {
        let bearer = battle.get_combatant(unit);
        for aura in bearer.iter_status_effects().filter_map(|status| status.aura.as_ref()) {
            let area = Goal::Around(bearer.pos, DistanceSet::from_range(1, aura.radius));
            area.for_each_tile(battle, |pos| {
                self.support_range.insert(pos);
            });
        }
    }

    /// Adds the reachable tiles, the units that a press would aim at, and the planned action.
    fn add_movement(&mut self, battle: &Battle, unit: UnitId, selection: &Selection) {
        let range = MovementRange::for_unit(battle, unit);
        self.move_range = range.iter_tiles().map(|tile| tile.pos).collect();

        let unit_pos = battle.get_unit(unit).pos;
        let move_distance = self.move_range.iter().map(|pos| pos.distance(unit_pos)).max();
        let sides: Vec<_> = battle.level().sides.iter().map(|(side, _)| side).collect();
        for action in TargetedAction::list_all(battle, unit) {
            let (TargetedAction::Attack(_) | TargetedAction::Support(_)) = action else { continue };
            let distances = action.compute_distances(battle, unit);
            let max_distance = move_distance.unwrap_or(0) + distances.max_distance();
            for target in battle.list_units_near(&sides, unit_pos, max_distance) {
                let pos = battle.get_unit(target).pos;
                if target != unit
                    && action.is_implicit(battle, unit, target)
                    && range.intersects_goal(battle, action.create_goal(battle, unit, pos))
                {
                    self.get_range_mut(action.is_hostile(battle, unit)).insert(pos);
                }
            }
        }

        self.path =
            find_move_path(battle, unit, selection.get_previewed_tile()).unwrap_or_default();
        if let Some(plan) = selection.planned_action
            && let Some(battle) = plan.apply_move(battle.clone_for_prediction(0))
        {
            self.add_recipients(&battle, unit, plan.action, plan.target);
        }
    }

    /// Adds the units that the open menu can attack or support.
    fn add_valid_targets(
        &mut self,
        battle: &Battle,
        unit: UnitId,
        menu_actions: &[(TargetedAction, Vec<UnitId>)],
    ) {
        for (action, targets) in menu_actions {
            if let TargetedAction::Attack(_) | TargetedAction::Support(_) = action {
                let positions = targets.iter().map(|&target| battle.get_unit(target).pos);
                self.get_range_mut(action.is_hostile(battle, unit)).extend(positions);
            }
        }
    }

    /// Adds the range of `action`, the units that it would affect, and the knockback.
    fn add_aimed_action(
        &mut self,
        battle: &Battle,
        unit: UnitId,
        action: TargetedAction,
        target: UnitId,
    ) {
        let range = self.get_range_mut(action.is_hostile(battle, unit));
        action.create_goal(battle, unit, battle.get_unit(unit).pos).for_each_tile(battle, |pos| {
            range.insert(pos);
        });
        self.add_recipients(battle, unit, action, target);
    }

    fn add_recipients(
        &mut self,
        battle: &Battle,
        unit: UnitId,
        action: TargetedAction,
        target: UnitId,
    ) {
        if let Some(skill) = action.get_skill(battle, unit) {
            let recipients = battle.iter_recipients(unit, skill, target);
            self.targets.extend(recipients.map(|recipient| battle.get_unit(recipient).pos));
            self.knockbacks = battle.list_knockbacks(unit, skill, target);
        }
        self.targets.push(battle.get_unit(target).pos);
    }

    fn get_range_mut(&mut self, is_hostile: bool) -> &mut BTreeSet<Pos> {
        if is_hostile { &mut self.attack_range } else { &mut self.support_range }
    }
}
