//! The actions that move an item or a passenger: their candidates, tiles and commands.

use super::candidates::Candidate;
use super::{Actor, Assist, RuleFailure, SelectedTarget};
use crate::rules::movement::Goal;
use crate::rules::{Battle, Command, DistanceSet, ItemId, Pos, Tags, TileAction, UnitId};

impl Actor<'_> {
    /// Checks the requirements of `assist` that don't depend on its target.
    pub(super) fn check_assist(&self, assist: Assist) -> Result<(), RuleFailure> {
        let battle = self.battle;
        let is_possible = match assist {
            Assist::Give(item) => has_item(battle, self.id, item),
            Assist::Take(item) => needs_item(battle, self.id, item),
            Assist::Rescue => battle.get_passenger(self.id).is_none(),
            Assist::Drop => battle.get_passenger(self.id).is_some(),
        };
        let can_act = !battle.get_combatant(self.id).has_disabled_tag(Tags::ACT);
        (is_possible && can_act).ok_or(RuleFailure::CannotAssist)
    }

    /// Removes the `candidates` that `assist` doesn't apply to. The goal of a tile becomes its
    /// neighbours.
    pub(super) fn filter_assist_candidates(&self, assist: Assist, candidates: &mut Vec<Candidate>) {
        let battle = self.battle;
        candidates.retain_mut(|candidate| {
            let Some(unit) = candidate.get_unit() else {
                candidate.goal = Goal::Around(candidate.pos, DistanceSet::ADJACENT);
                return battle.can_drop_on(self.id, candidate.pos);
            };
            let can_trade = || battle.have_same_control(self.id, unit);
            match assist {
                Assist::Give(item) => can_trade() && needs_item(battle, unit, item),
                Assist::Take(item) => can_trade() && has_item(battle, unit, item),
                Assist::Rescue => unit != self.id && battle.get_passenger(unit).is_none(),
                Assist::Drop => true,
            }
        });
    }
}

impl Assist {
    /// The command with which `unit` applies this action to `target` from `destination`.
    pub(super) fn create_command(
        self,
        battle: &Battle,
        unit: UnitId,
        target: SelectedTarget,
        destination: Pos,
    ) -> Option<Command> {
        let (ally, target_pos) = match target {
            SelectedTarget::Unit(ally) => (Some(ally), battle.get_unit(ally).pos),
            SelectedTarget::Tile(pos) => (None, pos),
        };
        let find_copy = |owner, item| battle.get_character(owner).progress.find_item_copy(item);
        Some(match self {
            Self::Give(item) => {
                Command::Trade { unit, with: ally?, give: find_copy(unit, item), take: None }
            }
            Self::Take(item) => {
                Command::Trade { unit, with: ally?, give: None, take: find_copy(ally?, item) }
            }
            Self::Rescue => Command::Rescue { unit, target: ally? },
            Self::Drop => Command::UseOnTile {
                unit,
                action: TileAction::Drop,
                pos: find_drop_tile(battle, unit, destination, target_pos)?,
            },
        })
    }
}

/// The neighbour of `origin` on which `carrier` drops its passenger: the nearest to `target_pos`,
/// then the one with the least terrain damage, then the first in reading order.
pub(super) fn find_drop_tile(
    battle: &Battle,
    carrier: UnitId,
    origin: Pos,
    target_pos: Pos,
) -> Option<Pos> {
    let tiles = origin.neighbours().into_iter().filter(|&pos| battle.can_drop_on(carrier, pos));
    tiles.min_by_key(|&pos| {
        (pos.distance(target_pos), battle.get_terrain(pos).get_damage_per_turn(), pos)
    })
}

fn has_item(battle: &Battle, unit: UnitId, item: ItemId) -> bool {
    battle.get_character(unit).progress.find_item_copy(item).is_some()
}

/// Whether the inventory of `unit` has space, and no copy of `item`.
fn needs_item(battle: &Battle, unit: UnitId, item: ItemId) -> bool {
    !has_item(battle, unit, item)
        && battle.get_character(unit).progress.has_inventory_space(battle.data())
}
