//! The expected damage of a unit against a target, which the movement AI ranks targets by.

use super::battle_ai::{ActionSelector, Purpose, Row, RowAction};
use super::character::FallbackAction;
use super::data::CombatMode;
use super::{AttackStats, Combatant, EstimateKind, SkillKind, SkillSelection};

/// The fixed-point scale of an estimate: this value represents 1 HP.
pub const ESTIMATE_SCALE: i64 = 10_000;

impl AttackStats {
    /// The expected damage, multiplied by [`ESTIMATE_SCALE`]. An absorbed hit counts as 0.
    pub fn compute_expected_damage(self) -> i64 {
        i64::from(self.damage.max(0))
            * i64::from(self.hit_chance)
            * i64::from(100 + self.critical_chance)
    }
}

impl Combatant<'_> {
    /// The expected damage of all the unit's actions in a duel against `target`, multiplied by
    /// [`ESTIMATE_SCALE`]. If `distance` is `None`, skill ranges and line of sight are ignored.
    #[inline]
    pub fn estimate_duel_damage(
        &self,
        target: &Combatant,
        kind: EstimateKind,
        distance: Option<u32>,
    ) -> i64 {
        if distance.is_some() && !self.battle.has_line_of_sight(self.pos, target.pos) {
            return self.with_blocked_sight().estimate_damage_at(target, kind, distance);
        }
        self.estimate_damage_at(target, kind, distance)
    }

    /// Like [`Combatant::estimate_duel_damage`], for a `distance` that need not be the actual one,
    /// so it tests no line of sight.
    pub(super) fn estimate_damage_at(
        &self,
        target: &Combatant,
        kind: EstimateKind,
        distance: Option<u32>,
    ) -> i64 {
        let estimate = |selection| self.estimate_selection_damage(selection, target, distance);
        let damage_per_action =
            self.estimate_action_damage(target, kind, distance, estimate).unwrap_or(0);
        damage_per_action * i64::from(self.count_actions_against(target))
    }

    /// Whether the expected damage against `target` is above 0, ignoring range.
    pub fn can_damage(&self, target: &Combatant) -> bool {
        self.estimate_duel_damage(target, EstimateKind::Both, None) > 0
    }

    /// The expected damage of one action. `None` if the unit has no usable attack. `estimate` gives
    /// the damage of one attack, or `None` if that is not usable at `distance`.
    pub(super) fn estimate_action_damage(
        &self,
        target: &Combatant,
        kind: EstimateKind,
        distance: Option<u32>,
        estimate: impl Fn(SkillSelection) -> Option<i64>,
    ) -> Option<i64> {
        if !self.character.has_battle_ai() {
            return self.select_default_attack(distance).and_then(estimate);
        }

        let rows = self.find_active_rows(target);
        let row_estimate = match self.data().rules.combat {
            CombatMode::Auto => rows.iter().find_map(|row| {
                let RowAction::Skill(skill) = row.action else { return None };
                if !self.can_open_duel_with(row) {
                    return None;
                }
                estimate(SkillSelection::Skill(skill))
            }),
            CombatMode::Manual => {
                self.compute_mean_damage(rows, target, distance, &estimate).select(kind)
            }
        };
        row_estimate.or_else(|| match self.character.fallback_action {
            FallbackAction::Attack => estimate(SkillSelection::Normal),
            FallbackAction::Nothing => None,
        })
    }

    /// The rows of the battle AI that the unit would use against `target`.
    fn find_active_rows(&self, target: &Combatant) -> &[Row] {
        if let [battle_ai] = &self.character.battle_ais[..]
            && battle_ai.when.is_empty()
        {
            return &battle_ai.rows;
        }
        match ActionSelector::new(self.battle, self.id, target.id, 1).find_cycle_position() {
            Some((battle_ai, _)) => &battle_ai.rows,
            None => &[],
        }
    }

    /// The expected damage of `selection` and its off-hand follow-ups. `None` unless it is a usable
    /// attack at `distance`.
    fn estimate_selection_damage(
        &self,
        selection: SkillSelection,
        target: &Combatant,
        distance: Option<u32>,
    ) -> Option<i64> {
        let selection = self.select_weapon(selection, distance);
        let mut damage = self.estimate_attack_damage(selection, target, distance)?;
        if self.character.weapons.len() > 1 {
            for follow_up in self.iter_follow_ups(selection, target) {
                damage += self.estimate_attack_damage(follow_up, target, None).unwrap_or(0);
            }
        }
        Some(damage)
    }

    /// The expected damage of one attack, summed over its area. A reflected hit counts as 0.
    fn estimate_attack_damage(
        &self,
        selection: SkillSelection,
        target: &Combatant,
        distance: Option<u32>,
    ) -> Option<i64> {
        let skill = self.get_usable_attack(selection, distance)?;
        let estimate_against = |recipient: &Combatant| {
            if recipient.reflects_skill(skill) {
                return 0;
            }
            self.compute_attack_stats(selection, recipient)
                .map_or(0, AttackStats::compute_expected_damage)
        };
        let mut damage = estimate_against(target);
        if skill.area_radius > 0 && !target.is_hypothetical {
            for unit in self.battle.iter_recipients(self.id, skill, target.id).skip(1) {
                damage += estimate_against(&self.battle.get_combatant(unit));
            }
        }
        Some(damage)
    }

    /// Averages `estimate` over the distinct attacks in `rows`.
    fn compute_mean_damage(
        &self,
        rows: &[Row],
        target: &Combatant,
        distance: Option<u32>,
        estimate: impl Fn(SkillSelection) -> Option<i64>,
    ) -> MeanDamage {
        let find_attack = |row: &Row| {
            if !row.is_estimated || !self.can_open_duel_with(row) {
                return None;
            }
            let selection = self.select_row_attack(row, target, distance)?;
            let skill =
                self.get_usable_attack(self.select_weapon(selection, distance), distance)?;
            Some((selection, skill.kind))
        };
        // A `Skill` row that names the normal attack is a duplicate of an `Attack` row.
        let normalize = |selection| {
            if selection == SkillSelection::Normal {
                self.character.attack.map(SkillSelection::Skill)
            } else {
                Some(selection)
            }
        };

        let mut means = MeanDamage::default();
        for (index, row) in rows.iter().enumerate() {
            let Some((selection, kind)) = find_attack(row) else { continue };
            let is_duplicate = rows[..index]
                .iter()
                .filter_map(find_attack)
                .any(|(earlier, _)| normalize(earlier) == normalize(selection));
            if !is_duplicate {
                let mean =
                    if kind == SkillKind::Magic { &mut means.magic } else { &mut means.physical };
                mean.add(estimate(selection).unwrap_or(0));
            }
        }
        means
    }

    /// The skill that `row` uses. For `Learned(Strongest)` and `Learned(Cheapest)`, this is the
    /// best usable attack that is not an item and that `target` doesn't reflect or absorb.
    fn select_row_attack(
        &self,
        row: &Row,
        target: &Combatant,
        distance: Option<u32>,
    ) -> Option<SkillSelection> {
        let RowAction::Learned(purpose @ (Purpose::Strongest | Purpose::Cheapest)) = row.action
        else {
            return row.action.get_skill_selection();
        };
        // The lowest rank is the best.
        let compute_rank = |selection| {
            let skill = self
                .get_usable_attack(selection, distance)
                .filter(|skill| !target.reflects_or_absorbs(skill) && skill.item.is_none())?;
            if purpose == Purpose::Cheapest {
                Some(i64::from(skill.sp_cost))
            } else {
                Some(-self.compute_attack_stats(selection, target)?.compute_expected_damage())
            }
        };
        self.character
            .iter_learned_skills()
            .map(SkillSelection::Skill)
            .filter_map(|selection| Some((selection, compute_rank(selection)?)))
            .min_by_key(|&(_, rank)| rank)
            .map(|(selection, _)| selection)
    }
}

/// The mean expected damage of a unit's attacks, by kind.
#[derive(Clone, Copy, Default)]
struct MeanDamage {
    physical: Mean,
    magic: Mean,
}

impl MeanDamage {
    fn select(self, kind: EstimateKind) -> Option<i64> {
        let Self { physical, magic } = self;
        match kind {
            EstimateKind::Physical => physical.get_value().or(magic.get_value()),
            EstimateKind::Magic => magic.get_value().or(physical.get_value()),
            EstimateKind::Both => physical.merge(magic).get_value(),
        }
    }
}

/// A running integer mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: i64,
    count: i64,
}

impl Mean {
    fn add(&mut self, value: i64) {
        self.sum += value;
        self.count += 1;
    }

    fn merge(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count }
    }

    /// `None` if no value was added.
    fn get_value(self) -> Option<i64> {
        self.sum.checked_div(self.count)
    }
}
