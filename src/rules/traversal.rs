//! Moves a unit along a path. A script trigger or an unseen unit may stop it early.

use super::movement::find_move_path;
use super::script::{ScriptTrigger, Timing};
use super::version::RuleChange;
use super::{Battle, Command, Event, EventSink, Pos, TileAction, UnitId};

impl Battle {
    /// Walks `unit` towards `destination`, which must be in its movement range.
    pub(super) fn walk_unit(&mut self, unit: UnitId, destination: Pos, emit: &mut impl EventSink) {
        let from = self.get_unit(unit).pos;
        let is_in_fog = self.may_overlook_units(unit);
        // The path search is skipped if nothing can happen on the intermediate tiles.
        let needs_full_path = is_in_fog || self.has_crossing_triggers();
        let full_path =
            if needs_full_path { find_move_path(self, unit, destination) } else { None };
        let mut path = full_path.unwrap_or_else(|| vec![from, destination]);
        if is_in_fog {
            self.truncate_at_unseen_unit(unit, &mut path);
        }

        let (previous, to) = self.traverse_path(unit, &path, None);
        if to != from {
            self.units[unit].has_acted = true;
            emit(Event::Moved { unit, from, to });
            let previous_hp = self.get_unit(unit).hp;
            self.apply_contact_damage(unit, emit);
            // The unit may no longer be able to pay for its planned action, and the conditions of a
            // named command may depend on its tile.
            let plans_named_command = matches!(
                self.get_planned_action(),
                Some(
                    Command::UseOnTile { action: TileAction::Script(_), .. }
                        | Command::Interact { .. }
                )
            );
            if self.get_unit(unit).hp != previous_hp || plans_named_command {
                self.revalidate_ai_turns();
            }
            self.raise_trigger(ScriptTrigger::Moved {
                unit,
                from,
                last_step_start: previous,
                to,
                is_own_move: true,
                pusher: None,
            });
        }
    }

    /// Pushes `unit` towards `destination`, which must be at the end of a straight line of free
    /// tiles.
    pub(super) fn push_unit(
        &mut self,
        unit: UnitId,
        pusher: UnitId,
        destination: Pos,
        emit: &mut impl EventSink,
    ) {
        let from = self.get_unit(unit).pos;
        let dx = (destination.x - from.x).signum();
        let dy = (destination.y - from.y).signum();
        let step_count = from.distance(destination) as i32;
        let path: Vec<_> = (0..=step_count).map(|step| from.offset(dx * step, dy * step)).collect();

        let (previous, to) = self.traverse_path(unit, &path, Some(pusher));
        emit(Event::Pushed { unit, from, to });
        self.apply_contact_damage(unit, emit);
        self.raise_trigger(ScriptTrigger::Push { unit, pusher });
        self.raise_trigger(ScriptTrigger::Moved {
            unit,
            from,
            last_step_start: previous,
            to,
            is_own_move: false,
            pusher: Some(pusher),
        });
    }

    /// Whether a script can run when a unit passes through a tile without stopping.
    fn has_crossing_triggers(&self) -> bool {
        self.runs_scripts()
            && self.has_rule(RuleChange::EntersFiresOnCrossing)
            && self.level.scripts.rows().iter().any(|script| matches!(script.on, Timing::Enters(_)))
    }

    /// Truncates `path` before the first enemy or obstacle on it, and after the first tile that it
    /// enters in a zone of control. It then ends on a free tile, or on its first tile.
    fn truncate_at_unseen_unit(&mut self, unit: UnitId, path: &mut Vec<Pos>) {
        let planned_length = path.len();
        let is_blocked =
            |&pos: &Pos| self.get_unit_at(pos).is_some_and(|other| self.can_attack(unit, other));
        if let Some(index) = path.iter().position(is_blocked) {
            path.truncate(index);
        }
        if self.is_stopped_by_zones(unit)
            && let Some(index) = (1..path.len()).find(|&i| self.is_next_to_enemy(unit, path[i]))
        {
            path.truncate(index + 1);
        }
        let is_occupied = |&pos: &Pos| self.get_unit_at(pos).is_some_and(|other| other != unit);
        while path.last().is_some_and(is_occupied) {
            path.pop();
        }
        if path.len() < planned_length {
            self.reveal_count += 1;
        }
    }

    /// Moves `unit` along `path`, which starts on its tile and ends on a free one. It stops early
    /// where a script would change the battle.
    ///
    /// Queues the scripts of every step except the last one taken, and returns the start and the
    /// end of that step.
    fn traverse_path(&mut self, unit: UnitId, path: &[Pos], pusher: Option<UnitId>) -> (Pos, Pos) {
        let mut last_step = (path[0], path[path.len() - 1]);
        if self.has_crossing_triggers() {
            let mut deferred_triggers = Vec::new();
            for &[from, to] in path.array_windows() {
                let trigger = ScriptTrigger::Crossed { unit, from, to, pusher };
                if self.get_unit_at(to).is_some() {
                    // `unit` can't stop on an occupied tile, so the trigger waits for the next free
                    // one.
                    deferred_triggers.push(trigger);
                    continue;
                }
                self.occupants[self.units[unit].pos] = None;
                self.set_unit_position(unit, to);
                last_step = (from, to);

                let mut must_stop = path.last() == Some(&to);
                for deferred in deferred_triggers.drain(..) {
                    must_stop |= self.would_change_battle(deferred);
                    self.queue_matching_scripts(deferred);
                }
                if must_stop || self.would_change_battle(trigger) {
                    break;
                }
                self.queue_matching_scripts(trigger);
            }
        }
        self.relocate_unit(unit, last_step.1);
        last_step
    }
}
