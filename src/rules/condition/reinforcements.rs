//! Detects reinforcements: enemies that are off the map, and will appear if only the turn changes.

use super::{Condition, ConditionContext};
use crate::rules::script::{Instruction, Owner, Script};
use crate::rules::{Battle, GroupId, Id, Presence, ScriptId, SideId, UnitId};

impl Battle {
    /// Whether an enemy of the party will arrive, by its appearance conditions or by a script.
    pub fn has_pending_reinforcements(&self) -> bool {
        self.has_scheduled_appearance()
            || self.level.scripts.iter().any(|(id, script)| self.will_reveal_enemy(id, script))
            || self.get_delayed_scripts().iter().any(|delayed| {
                let script = &self.level.scripts[delayed.invocation.script];
                let context = delayed.invocation.create_trigger_context(self);
                self.iter_reveal_guards(script, delayed.instruction_index)
                    .any(|guards| context.with_future_turn(delayed.turn).evaluate_all(&guards))
            })
    }

    fn has_scheduled_appearance(&self) -> bool {
        self.iter_units_by_entry(|_, entry| !entry.appearance_conditions.is_empty()).any(|id| {
            self.get_unit(id).presence == Presence::AwaitingConditions && self.is_enemy_due(id)
        })
    }

    /// Whether `script`, whose id is `id`, will run at a phase boundary and show a hidden enemy.
    fn will_reveal_enemy(&self, id: ScriptId, script: &Script) -> bool {
        script.on.is_phase_boundary()
            && self.iter_reveal_guards(script, 0).any(|guards| self.will_run(id, script, guards))
    }

    /// Whether `script`, whose id is `id`, will run in a turn in which `guards` are true.
    fn will_run(&self, id: ScriptId, script: &Script, guards: Vec<Condition>) -> bool {
        let requirements = [self.list_requirements(id), guards].concat();
        let will_run = |owner: Option<UnitId>| {
            let context = ConditionContext::for_script(self, owner, None).with_latch_owner(owner);
            self.is_script_enabled(id, owner) && context.is_eventually_true(&requirements)
        };
        match script.owner {
            Owner::Level => will_run(None),
            Owner::Entry(_) | Owner::Character(_) => {
                let mut units_on_map = self.rosters.rows().iter().flatten();
                units_on_map.any(|&unit| self.owns_script(unit, script) && will_run(Some(unit)))
            }
        }
    }

    /// The conditions under which the script `id` runs: its own, and that no earlier, repeating
    /// script with the same `exclusive` name matches instead.
    fn list_requirements(&self, id: ScriptId) -> Vec<Condition> {
        let script = &self.level.scripts[id];
        let earlier_scripts = self.level.scripts.iter().take(id.index());
        let preempting_scripts = earlier_scripts.filter(|&(other_id, other)| {
            script.exclusive.is_some()
                && other.exclusive == script.exclusive
                && other.on == script.on
                && other.owner == script.owner
                && !other.once
                && self.is_script_enabled(other_id, None)
        });
        let exclusions = preempting_scripts
            .map(|(_, other)| Condition::Not(Box::new(Condition::All(other.when.clone()))));
        script.when.iter().cloned().chain(exclusions).collect()
    }

    /// For each instruction from `start_index` on that shows a hidden enemy, returns the conditions of
    /// the branches that lead to it. Omits those that depend on an answer.
    fn iter_reveal_guards(
        &self,
        script: &Script,
        start_index: usize,
    ) -> impl Iterator<Item = Vec<Condition>> {
        let is_reveal = |index: &usize| matches!(script.then[*index], Instruction::Show(group) if self.has_hidden_enemy(group));
        (start_index..script.then.len())
            .filter(is_reveal)
            .filter_map(move |index| script.list_guards(start_index, index))
    }

    /// Whether `Show(group)` would put an enemy of the party on the map.
    fn has_hidden_enemy(&self, group: GroupId) -> bool {
        self.iter_group(group).any(|id| {
            let unit = self.get_unit(id);
            matches!(unit.presence, Presence::Hidden | Presence::Withdrawn)
                && unit.lifetime != Some(0)
                && self.is_enemy_due(id)
        })
    }

    /// Whether the unit `id` is a living enemy of the party whose appearance conditions will be
    /// true.
    fn is_enemy_due(&self, id: UnitId) -> bool {
        let unit = self.get_unit(id);
        self.level.sides[SideId::PARTY].enemies.contains(&unit.side)
            && !unit.is_dead()
            && ConditionContext::for_unit(self, id)
                .is_eventually_true(&self.get_entry(id).appearance_conditions)
    }
}
