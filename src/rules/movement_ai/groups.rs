//! Computes the `GroupSeesFoe` condition, which activates all members of a group together.

use rustc_hash::FxHashMap;

use super::Actor;
use crate::rules::condition::Condition;
use crate::rules::{Battle, GroupId, Table, UnitId};

impl Battle {
    /// Updates `group_sees_enemy` for each unit of the current side that may evaluate
    /// `GroupSeesFoe`.
    pub(in crate::rules) fn update_group_sight(&mut self) {
        let units = self.list_group_sight_users();
        // `None` for a group that none of `units` belongs to, whose members need no search.
        let mut group_results: Table<GroupId, Option<bool>> =
            self.level.groups.iter().map(|_| None).collect();
        for group in units.iter().filter_map(|&unit| self.get_signal_group(unit)) {
            group_results[group] = Some(false);
        }
        for &member in self.get_roster(self.side) {
            if let Some(group) = self.get_signal_group(member)
                && group_results[group] == Some(false)
            {
                group_results[group] = Some(Actor::new(self, member).has_enemy_in_range());
            }
        }

        // A unit's attacks may depend on `group_sees_enemy`, so compute all before storing any.
        let sees_enemy = |&unit: &UnitId| match self.get_signal_group(unit) {
            Some(group) => group_results[group] == Some(true),
            None => Actor::new(self, unit).has_enemy_in_range(),
        };
        let results: Vec<_> = units.iter().map(sees_enemy).collect();
        for (unit, result) in units.into_iter().zip(results) {
            self.units[unit].group_sees_enemy = result;
        }
    }

    /// The units of the current side that may evaluate `GroupSeesFoe`.
    fn list_group_sight_users(&self) -> Vec<UnitId> {
        // Units with the same controller and character definition have the same conditions.
        let mut cache = FxHashMap::default();
        let is_user = |&unit: &UnitId| {
            let controller = self.get_effective_controller(unit);
            let definition = self.get_character(unit).progress.definition;
            *cache.entry((controller, definition)).or_insert_with(|| self.uses_group_sight(unit))
        };
        self.get_roster(self.side).iter().copied().filter(is_user).collect()
    }

    /// Whether any condition that may be evaluated with `unit` as `Me` contains `GroupSeesFoe`.
    fn uses_group_sight(&self, unit: UnitId) -> bool {
        let rules = self.get_movement_rules(unit).iter();
        let scripts = self.level.scripts.rows().iter();
        let status_effects = self.data().status_effects.rows().iter();
        rules
            .flat_map(|rule| rule.when.iter().chain(&*rule.only).chain(&*rule.avoid))
            .chain(self.get_character(unit).iter_ai_conditions())
            .chain(scripts.flat_map(|script| &script.when))
            .chain(status_effects.flat_map(|status| &status.expiry_conditions))
            .any(|condition| condition.contains(|term| matches!(term, Condition::GroupSeesFoe)))
    }
}
