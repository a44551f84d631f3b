//! Determines the distances from which a unit can attack.

use super::battle_ai::{ActionSelector, Purpose, Row, RowAction};
use super::character::{FallbackAction, RangeDependency};
use super::data::{CombatMode, Skill};
use super::{Battle, Combatant, DistanceSet, SkillSelection, UnitId};

impl Battle {
    /// The distances from which `unit` would start a duel against `target` with an attack, given
    /// the current phase, slot and row conditions of its battle AI.
    pub fn compute_attack_distances(&self, unit: UnitId, target: UnitId) -> DistanceSet {
        self.compute_attack_distances_for(&self.get_combatant(unit), target)
    }

    /// Like [`Battle::compute_attack_distances`], for the skills that `attacker` can use.
    pub fn compute_attack_distances_for(
        &self,
        attacker: &Combatant,
        target: UnitId,
    ) -> DistanceSet {
        let unit = attacker.id;
        if !attacker.character.has_battle_ai() {
            return attacker.compute_all_attack_distances();
        }
        let selector = ActionSelector::new(self, unit, target, 1);
        let is_allowed = |skill: &Skill| selector.accepts_reflection_risk(skill, target);
        let fallback_distances = attacker.compute_fallback_distances(is_allowed);
        let Some((battle_ai, slot)) = selector.find_cycle_position() else {
            return fallback_distances;
        };

        let is_auto = self.data().rules.combat == CombatMode::Auto;
        let compute_distances = |attacker: &Combatant, row: &Row| {
            let distances = attacker.compute_row_distances(row, is_allowed);
            if is_auto || distances.is_empty() {
                distances
            } else {
                selector.context.filter_distances(distances, &row.when)
            }
        };
        let compute_due_distances = |attacker: &Combatant| {
            let rows = battle_ai.rows.iter().filter(|row| is_auto || battle_ai.is_due(row, slot));
            DistanceSet::union_of(rows.map(|row| compute_distances(attacker, row)))
        };
        let mut distances = compute_due_distances(attacker);
        // If the current slot only charges, the unit must still approach for its later attack.
        if distances.is_empty()
            && (!attacker.is_sight_blocked
                || compute_due_distances(&self.get_combatant(unit)).is_empty())
        {
            let rows = battle_ai.rows.iter();
            distances = DistanceSet::union_of(rows.map(|row| compute_distances(attacker, row)));
        }
        distances | fallback_distances
    }
}

impl Combatant<'_> {
    /// The distances at which `selection` is usable, with any weapon for a normal attack.
    pub fn get_attack_distances(&self, selection: SkillSelection) -> DistanceSet {
        let candidates = [selection].into_iter().chain(self.iter_spare_weapons(selection));
        let skills = candidates.filter_map(|candidate| self.get_usable_skill(candidate));
        DistanceSet::union_of(skills.map(Skill::get_distances))
    }

    /// The distances of all the unit's usable attacks, ignoring the phase, slot and row conditions
    /// of its battle AI.
    pub fn compute_all_attack_distances(&self) -> DistanceSet {
        let allow_all = |_: &Skill| true;
        if self.character.has_battle_ai() {
            let rows = self.character.iter_ai_rows();
            let row_distances = rows.map(|row| self.compute_row_distances(row, allow_all));
            self.compute_fallback_distances(allow_all) | DistanceSet::union_of(row_distances)
        } else {
            let selections = self.iter_action_skills().chain([SkillSelection::Normal]);
            self.compute_selection_distances(selections, allow_all)
        }
    }

    /// The result of [`Battle::compute_attack_distances`], if it is the same for every target.
    pub(super) fn compute_common_attack_distances(&self) -> Option<DistanceSet> {
        match self.character.range_dependency {
            RangeDependency::UsableSkills => Some(self.compute_all_attack_distances()),
            RangeDependency::OwnState => {
                Some(self.battle.compute_attack_distances(self.id, self.id))
            }
            RangeDependency::Target => None,
        }
    }

    /// Whether `row` can target an enemy, is not a counter, and is not disabled.
    pub(super) fn can_open_duel_with(&self, row: &Row) -> bool {
        !row.is_counter && row.aim.may_be_enemy() && !self.has_disabled_tag(row.tags)
    }

    /// The distances of the usable attacks in `selections` whose skill satisfies `is_allowed`.
    fn compute_selection_distances(
        &self,
        selections: impl IntoIterator<Item = SkillSelection>,
        is_allowed: impl Fn(&Skill) -> bool,
    ) -> DistanceSet {
        let get_distances = |selection| {
            self.get_usable_attack(selection, None)
                .filter(|skill| is_allowed(skill))
                .map_or(DistanceSet::EMPTY, Skill::get_distances)
        };
        DistanceSet::union_of(selections.into_iter().map(|selection| {
            let spare_distances = self.iter_spare_weapons(selection).map(get_distances);
            get_distances(selection) | DistanceSet::union_of(spare_distances)
        }))
    }

    fn compute_fallback_distances(&self, is_allowed: impl Fn(&Skill) -> bool) -> DistanceSet {
        match self.character.fallback_action {
            FallbackAction::Attack => {
                self.compute_selection_distances([SkillSelection::Normal], is_allowed)
            }
            FallbackAction::Nothing => DistanceSet::EMPTY,
        }
    }

    /// The distances from which `row` can start a duel, ignoring its conditions.
    fn compute_row_distances(&self, row: &Row, is_allowed: impl Fn(&Skill) -> bool) -> DistanceSet {
        let is_ignored = self.data().rules.combat == CombatMode::Auto
            && !matches!(row.action, RowAction::Skill(_));
        if is_ignored || !self.can_open_duel_with(row) {
            return DistanceSet::EMPTY;
        }
        if let RowAction::Learned(Purpose::Strongest | Purpose::Cheapest) = row.action {
            let selections = self.character.iter_learned_skills().map(SkillSelection::Skill);
            self.compute_selection_distances(selections, is_allowed)
        } else {
            self.compute_selection_distances(row.action.get_skill_selection(), is_allowed)
        }
    }
}
