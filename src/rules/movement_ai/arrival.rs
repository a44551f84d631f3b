//! What a rule does when its unit arrives on the target tile: uses a named command, or leaves.

use super::candidates::Candidate;
use super::{Actor, MovementRule, Target};
use crate::rules::script::Timing;
use crate::rules::{
    Battle, Command, DistanceSet, InteractionLocation, InteractionPoint, Pos, ScriptId, UnitId,
};

impl Actor<'_> {
    /// The candidates of [`Target::CommandTile`], without the tiles that other units occupy.
    pub(super) fn list_command_candidates(&self, rule: &MovementRule) -> Vec<Candidate> {
        let tiles = list_command_tiles(self.battle, self.id, &rule.command).into_iter();
        let is_free = |&pos: &Pos| self.battle.get_unit_at(pos).is_none_or(|unit| unit == self.id);
        let mut tiles: Vec<_> = tiles.map(|(pos, _)| pos).filter(is_free).collect();
        tiles.sort();
        tiles.dedup();
        tiles.into_iter().map(Candidate::from_tile).collect()
    }
}

impl MovementRule {
    /// The action of `unit` if this rule moves it to `destination`, unless that is to wait.
    pub(super) fn find_arrival_command(
        &self,
        battle: &Battle,
        unit: UnitId,
        destination: Pos,
    ) -> Option<Command> {
        match self.target {
            _ if self.after_acting => None,
            Target::CommandTile => {
                let mut tiles = list_command_tiles(battle, unit, &self.command).into_iter();
                let (_, script) = tiles.find(|&(pos, _)| pos == destination)?;
                let command = Command::Interact { unit, script, target: unit };
                // After a move, the command is validated on the new tile.
                let has_move = destination != battle.get_unit(unit).pos;
                (has_move || battle.check_legal(command).is_ok()).then_some(command)
            }
            Target::Destination(region) if self.leaves => battle.level.regions[region]
                .contains(destination)
                .then_some(Command::Leave { unit }),
            _ => None,
        }
    }
}

/// Lists the tiles on which `unit` could use the `Command` called `name`, each with its script.
fn list_command_tiles(battle: &Battle, unit: UnitId, name: &str) -> Vec<(Pos, ScriptId)> {
    let mut tiles = Vec::new();
    for point in InteractionPoint::find_all(battle) {
        if let Timing::Command(script_name) = &battle.level.scripts[point.script].on
            && script_name == name
            && let InteractionLocation::Region(region, max_distance) = point.location
            && point.is_available_to(battle, unit)
        {
            for &centre in &battle.level.regions[region].tiles {
                DistanceSet::from_range(0, max_distance).for_each_around(centre, |pos| {
                    if battle.map.contains(pos) {
                        tiles.push((pos, point.script));
                    }
                });
            }
        }
    }
    tiles
}
