//! Finds the scripts that a trigger matches, and the units that they run for.

use std::collections::BTreeSet;

use super::queue::ScriptInvocation;
use super::{CommandTarget, Owner, Phase, Script, ScriptTrigger, Timing};
use crate::rules::condition::ConditionContext;
use crate::rules::{Battle, Outcome, Pos, RegionId, ScriptId, UnitId};

impl ScriptInvocation {
    /// The context in which the script's instructions resolve their selectors.
    pub fn create_context(self, battle: &Battle) -> ConditionContext<'_> {
        ConditionContext::for_script(battle, self.me, self.target)
    }

    /// The context in which the script's `when` is evaluated.
    pub fn create_trigger_context(self, battle: &Battle) -> ConditionContext<'_> {
        let context = self.create_context(battle).with_latch_owner(self.get_owner(battle));
        if battle.level.scripts[self.script].spawns_units() {
            context.with_spawn_rout_mode()
        } else {
            context
        }
    }

    /// The unit that owns the script, or `None` if the level does.
    pub fn get_owner(self, battle: &Battle) -> Option<UnitId> {
        self.me.filter(|_| battle.level.scripts[self.script].owner != Owner::Level)
    }
}

impl Battle {
    /// Whether `script` can run with `unit` as `Me`. A script of the level can for any unit.
    pub fn owns_script(&self, unit: UnitId, script: &Script) -> bool {
        match script.owner {
            Owner::Level => true,
            Owner::Entry(entry) => self.get_unit(unit).entry == entry,
            Owner::Character(id) => self.get_character(unit).progress.definition == id,
        }
    }

    /// Whether the script `id` is enabled for `owner`, which is `None` for a script of the level.
    pub fn is_script_enabled(&self, id: ScriptId, owner: Option<UnitId>) -> bool {
        let script = &self.level.scripts[id];
        if script.test_only && !self.config.is_test {
            return false;
        }
        let overrides = &self.script_queue.overrides;
        let is_enabled = overrides.get(&(id, owner)).or_else(|| overrides.get(&(id, None)));
        is_enabled.copied().unwrap_or(script.starts_enabled)
    }

    /// The first script for each distinct menu command of the level.
    pub fn list_script_commands(&self) -> Vec<ScriptId> {
        let scripts = &self.level.scripts;
        let mut ids: Vec<ScriptId> = Vec::new();
        for (id, script) in scripts.iter() {
            if script.get_command_name().is_some()
                && ids.iter().all(|&earlier_id| scripts[earlier_id].on != script.on)
            {
                ids.push(id);
            }
        }
        ids
    }

    /// Whether any script would run if `unit` used the menu command of `script` on `target`. For a
    /// command without a target, `target` must be `unit`.
    pub fn is_script_command_available(
        &self,
        script: ScriptId,
        unit: UnitId,
        target: UnitId,
    ) -> bool {
        let Some(command) = self.level.scripts[script].on.get_menu_command() else { return false };
        let is_valid_target = match command.target {
            CommandTarget::None => target == unit,
            CommandTarget::AdjacentUnit => {
                self.get_distance(unit, target) == 1 && self.get_unit(target).is_active()
            }
            CommandTarget::Tile => false,
        };
        let trigger = ScriptTrigger::Command { script, unit, target };
        is_valid_target && !self.list_matching_invocations(trigger).is_empty()
    }

    /// Whether any script would run if `unit` aimed the menu command of `script` at `pos`, which
    /// must be on the map. Ignores the command's range.
    pub(in crate::rules) fn is_tile_command_available(
        &self,
        script: ScriptId,
        unit: UnitId,
        pos: Pos,
    ) -> bool {
        let Timing::CommandAt(command) = &self.level.scripts[script].on else { return false };
        let trigger = ScriptTrigger::TileCommand { script, unit, pos };
        (command.terrain.is_empty() || command.terrain.contains(&self.map[pos]))
            && command.region.is_none_or(|region| self.level.regions[region].contains(pos))
            && !self.list_matching_invocations(trigger).is_empty()
    }

    /// Whether `trigger` would run a script that is not purely cosmetic.
    pub(in crate::rules) fn would_change_battle(&self, trigger: ScriptTrigger) -> bool {
        self.list_matching_invocations(trigger)
            .iter()
            .any(|invocation| self.level.scripts[invocation.script].changes_battle())
    }

    /// The invocations that `trigger` would run, in order: those whose conditions are true, and
    /// that no earlier one with the same `exclusive` name and owner excludes.
    pub(super) fn list_matching_invocations(
        &self,
        trigger: ScriptTrigger,
    ) -> Vec<ScriptInvocation> {
        let mut used_names = BTreeSet::new();
        let mut invocations = self.list_triggered_invocations(trigger);
        invocations.retain(|invocation| {
            let script = &self.level.scripts[invocation.script];
            let owner = invocation.get_owner(self);
            invocation.create_trigger_context(self).evaluate_all(&script.when)
                && script.exclusive.as_ref().is_none_or(|name| used_names.insert((name, owner)))
        });
        invocations
    }

    /// The invocations of the enabled scripts whose timing matches `trigger`, regardless of their
    /// conditions.
    pub(super) fn list_triggered_invocations(
        &self,
        trigger: ScriptTrigger,
    ) -> Vec<ScriptInvocation> {
        let (pusher, crossed_tile) = match trigger {
            ScriptTrigger::Moved { pusher, .. } => (pusher, None),
            ScriptTrigger::Crossed { pusher, to, .. } => (pusher, Some(to)),
            ScriptTrigger::Start
            | ScriptTrigger::Decided(_)
            | ScriptTrigger::PhaseStart
            | ScriptTrigger::PhaseEnd
            | ScriptTrigger::Acted(_)
            | ScriptTrigger::BeforeDuel(_)
            | ScriptTrigger::AfterDuel(_)
            | ScriptTrigger::Damage { .. }
            | ScriptTrigger::Strike { .. }
            | ScriptTrigger::Push { .. }
            | ScriptTrigger::Death(_)
            | ScriptTrigger::TileCommand { .. }
            | ScriptTrigger::Command { .. } => (None, None),
        };
        let aimed_tile = match trigger {
            ScriptTrigger::TileCommand { pos, .. } => Some(pos),
            _ => None,
        };
        // A preview that runs no scripts gets here only to list the available menu commands.
        let skips_secret_scripts = self.is_preview() && self.runs_scripts();
        let mut invocations = Vec::new();
        for (id, script) in self.level.scripts.iter() {
            if script.is_secret && skips_secret_scripts {
                continue;
            }
            self.for_each_binding(script, trigger, &mut |me, target| {
                let invocation =
                    ScriptInvocation { script: id, me, target, pusher, crossed_tile, aimed_tile };
                if me.is_none_or(|me| self.owns_script(me, script))
                    && self.is_script_enabled(id, invocation.get_owner(self))
                {
                    invocations.push(invocation);
                }
            });
        }
        invocations
    }

    /// If `trigger` matches the timing of `script`, calls `bind` with each pair of values that it
    /// provides for `Me` and `Target`.
    fn for_each_binding(
        &self,
        script: &Script,
        trigger: ScriptTrigger,
        bind: &mut impl FnMut(Option<UnitId>, Option<UnitId>),
    ) {
        let enters_region = |region: RegionId, from: Pos, to: Pos| {
            let region = &self.level.regions[region];
            region.contains(to) && !region.contains(from)
        };
        match (&script.on, trigger) {
            (Timing::Start, ScriptTrigger::Start)
            | (Timing::Victory, ScriptTrigger::Decided(Outcome::Victory))
            | (Timing::Defeat, ScriptTrigger::Decided(Outcome::Defeat)) => {
                self.bind_possible_owners(script, bind)
            }
            (Timing::PhaseStart(phase), ScriptTrigger::PhaseStart)
            | (Timing::PhaseEnd(phase), ScriptTrigger::PhaseEnd) => match *phase {
                Phase::Of(side) if side == self.side => self.bind_possible_owners(script, bind),
                Phase::Of(_) => {}
                Phase::Own => {
                    for &unit in self.get_roster(self.side) {
                        bind(Some(unit), None);
                    }
                }
            },
            (Timing::Moved, ScriptTrigger::Moved { unit, is_own_move: true, .. })
            | (Timing::Acted, ScriptTrigger::Acted(unit)) => bind(Some(unit), None),
            (Timing::Enters(region), ScriptTrigger::Crossed { unit, from, to, .. })
            | (
                Timing::Enters(region),
                ScriptTrigger::Moved { unit, last_step_start: from, to, .. },
            )
            | (Timing::StopsIn(region), ScriptTrigger::Moved { unit, from, to, .. })
                if enters_region(*region, from, to) =>
            {
                bind(Some(unit), None);
            }
            (Timing::BeforeDuel, ScriptTrigger::BeforeDuel([attacker, defender]))
            | (Timing::AfterDuel, ScriptTrigger::AfterDuel([attacker, defender])) => {
                bind(Some(attacker), Some(defender));
                if script.owner != Owner::Level {
                    bind(Some(defender), Some(attacker));
                }
            }
            (&Timing::Meets(first, second), ScriptTrigger::BeforeDuel([attacker, defender])) => {
                for (me, target) in [(attacker, defender), (defender, attacker)] {
                    let context = ConditionContext::for_script(self, Some(me), Some(target));
                    if context.matches_selector(first, me)
                        && context.matches_selector(second, target)
                    {
                        bind(Some(me), Some(target));
                        if script.owner == Owner::Level {
                            break;
                        }
                    }
                }
            }
            (Timing::TakesDamage, ScriptTrigger::Damage { unit, attacker: by }) => {
                bind(Some(unit), by)
            }
            (Timing::DealsDamage, ScriptTrigger::Damage { unit, attacker: Some(by) })
            | (Timing::Strikes, ScriptTrigger::Strike { unit, attacker: by })
            | (Timing::Pushes, ScriptTrigger::Push { unit, pusher: by }) => {
                bind(Some(by), Some(unit))
            }
            (Timing::Struck, ScriptTrigger::Strike { unit, attacker: by })
            | (Timing::Pushed, ScriptTrigger::Push { unit, pusher: by }) => {
                bind(Some(unit), Some(by))
            }
            (Timing::Falls, ScriptTrigger::Death(unit)) => {
                bind(Some(unit), self.get_unit(unit).killer);
            }
            (timing, ScriptTrigger::Command { script: used_script, unit, target })
                if *timing == self.level.scripts[used_script].on =>
            {
                bind(Some(unit), Some(target));
            }
            (timing, ScriptTrigger::TileCommand { script: used_script, unit, pos })
                if *timing == self.level.scripts[used_script].on =>
            {
                bind(Some(unit), self.get_unit_at(pos));
            }
            // No match. A timing belongs in this list only once it has an arm above.
            (
                Timing::Start
                | Timing::Victory
                | Timing::Defeat
                | Timing::PhaseStart(_)
                | Timing::PhaseEnd(_)
                | Timing::Moved
                | Timing::Acted
                | Timing::BeforeDuel
                | Timing::AfterDuel
                | Timing::Meets(..)
                | Timing::DealsDamage
                | Timing::TakesDamage
                | Timing::Strikes
                | Timing::Struck
                | Timing::Pushes
                | Timing::Pushed
                | Timing::Falls
                | Timing::Enters(_)
                | Timing::StopsIn(_)
                | Timing::Command(_)
                | Timing::CommandAt(_)
                | Timing::CommandOn(_),
                _,
            ) => {}
        }
    }

    /// For a trigger that involves no unit, calls `bind` once for a script of the level, and
    /// otherwise with each unit on the map as `Me`.
    fn bind_possible_owners(
        &self,
        script: &Script,
        bind: &mut impl FnMut(Option<UnitId>, Option<UnitId>),
    ) {
        match script.owner {
            Owner::Level => bind(None, None),
            Owner::Entry(_) | Owner::Character(_) => {
                for &unit in self.rosters.rows().iter().flatten() {
                    bind(Some(unit), None);
                }
            }
        }
    }
}
