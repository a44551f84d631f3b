//! Resolves character progression: growth curves, level costs, unlocks and permanent changes.

use std::ops::RangeInclusive;

use super::Resolver;
use crate::content::field::{List, SpannedField};
use crate::content::file::{
    AbilityUnlockFile, ChangeFile, CurveFile, CurvePointFile, LevelCostFile,
};
use crate::content::limits::{
    self, AMOUNT_RANGE, CHANCE_RANGE, COEFFICIENT_RANGE, LEVEL_RANGE, POOL_CHANGE_RANGE, STAT_RANGE,
};
use crate::rules::StatId;
use crate::rules::character::growth::{GrowthCurve, GrowthTiming, LevelCost};
use crate::rules::character::{Ability, AbilityUnlock, CharacterChange, CurvePoint};

impl Resolver<'_> {
    pub(super) fn resolve_growth_curve(
        &mut self,
        file: &CurveFile,
        stat: StatId,
    ) -> Option<GrowthCurve> {
        let range = 0..=stat.max_value();
        Some(match file {
            CurveFile::To(value) => {
                GrowthCurve::Final(self.resolve_number(value, "To", range)?, GrowthTiming::Even)
            }
            CurveFile::EarlyTo(value) => {
                let value = self.resolve_number(value, "EarlyTo", range)?;
                GrowthCurve::Final(value, GrowthTiming::Early)
            }
            CurveFile::LateTo(value) => {
                GrowthCurve::Final(self.resolve_number(value, "LateTo", range)?, GrowthTiming::Late)
            }
            CurveFile::By(gain, growth_type) => {
                GrowthCurve::Increase(self.resolve_number(gain, "By", range)?, growth_type.value?)
            }
            CurveFile::Table(list) => GrowthCurve::Table(self.resolve_level_table(list, range)?),
            CurveFile::Through(list) => GrowthCurve::Points(self.resolve_curve_points(list, range)),
            CurveFile::Percent(percent) => {
                GrowthCurve::Rate(self.resolve_number(percent, "Percent", STAT_RANGE)?)
            }
        })
    }

    /// Resolves the list of `Through`, whose values must be in `range`. Drops each point whose level
    /// is not above that of the previous one.
    fn resolve_curve_points(
        &mut self,
        list: &List<CurvePointFile>,
        range: RangeInclusive<i32>,
    ) -> Vec<CurvePoint> {
        if let Some((files, span)) = list.get()
            && files.is_empty()
        {
            self.diagnostics.add_error(span, "`Through` needs at least one point");
        }
        let mut points: Vec<CurvePoint> = Vec::new();
        for (file, span) in self.take_items(list, "points") {
            self.require_field(&file.level, "level", span);
            self.require_field(&file.value, "value", span);
            let level = self.resolve_number(&file.level, "level", LEVEL_RANGE);
            let value = self.resolve_number(&file.value, "value", range.clone());
            let coefficient = self
                .resolve_number(&file.coefficient, "coefficient", COEFFICIENT_RANGE)
                .unwrap_or(0);
            let Some((level, value)) = level.zip(value) else { continue };
            match points.last() {
                Some(&CurvePoint { level: previous_level, .. }) if level <= previous_level => {
                    let message = format!(
                        "`level` must be above the previous point's {previous_level}, not {level}"
                    );
                    self.diagnostics.add_error(file.level.span.unwrap_or(span), message);
                }
                _ => points.push(CurvePoint { level, value, coefficient }),
            }
        }
        points
    }

    pub(super) fn resolve_level_cost(
        &mut self,
        field: &SpannedField<LevelCostFile>,
    ) -> Option<LevelCost> {
        let range = 1..=*AMOUNT_RANGE.end();
        Some(match field.value.as_ref()? {
            LevelCostFile::Flat(cost) => LevelCost::Flat(self.resolve_number(cost, "Flat", range)?),
            LevelCostFile::Cubic => LevelCost::Cubic,
            LevelCostFile::Table(list) => LevelCost::Table(self.resolve_level_table(list, range)?),
        })
    }

    /// Resolves a `Table` that has one value in `range` for each level.
    fn resolve_level_table(
        &mut self,
        list: &List<i32>,
        range: RangeInclusive<i32>,
    ) -> Option<Vec<i32>> {
        let (fields, span) = list.get()?;
        if !LEVEL_RANGE.contains(&(fields.len() as i32)) {
            let message = format!("a table must have from 1 to {} values", LEVEL_RANGE.end());
            self.diagnostics.add_error(span, message);
            return None;
        }
        let values =
            fields.iter().filter_map(|field| self.resolve_number(field, "Table", range.clone()));
        Some(values.collect())
    }

    /// Resolves `learns`. An item with a `tag` expands to one unlock for each skill with that tag.
    pub(super) fn resolve_unlocks(&mut self, list: &List<AbilityUnlockFile>) -> Vec<AbilityUnlock> {
        let mut unlocks = Vec::new();
        for (file, span) in self.take_items(list, "lessons") {
            let alternatives =
                [("skill", file.skill.span), ("tag", file.tag.span), ("trait", file.r#trait.span)];
            self.require_exactly_one(&alternatives, span);
            let level = self.resolve_number(&file.level, "level", LEVEL_RANGE).unwrap_or(1);
            let chance = self.resolve_number(&file.chance, "chance", CHANCE_RANGE);
            let mut skills = file.tag.get().map_or_default(|tag| self.list_tagged_skills(tag));
            skills.extend(self.skills.look_up_field(&file.skill, self.diagnostics));
            let status = file.r#trait.get().and_then(|id| self.resolve_trait(id));
            let abilities =
                skills.into_iter().map(Ability::Skill).chain(status.map(Ability::Trait));
            unlocks.extend(abilities.map(|ability| AbilityUnlock { ability, level, chance }));
            let max_count = limits::MAX_ABILITY_UNLOCKS;
            if unlocks.len() > max_count {
                let message = format!("`learns` may give at most {max_count} skills and traits");
                self.diagnostics.add_error(span, message);
                return Vec::new();
            }
        }
        unlocks
    }

    /// Resolves an item of a skill's `grants`, or the argument of the `Change` command.
    pub(super) fn resolve_change(&mut self, file: &ChangeFile) -> Option<CharacterChange> {
        Some(match file {
            ChangeFile::Stat(stat, amount) => {
                let stat = self.resolve_stat_argument(stat);
                let amount = self.resolve_number(amount, "Stat", POOL_CHANGE_RANGE);
                CharacterChange::Stat(stat?, amount?)
            }
            ChangeFile::StatForBattle(stat, amount) => {
                let stat = self.resolve_stat_argument(stat);
                let amount = self.resolve_number(amount, "StatForBattle", POOL_CHANGE_RANGE);
                CharacterChange::StatForBattle(stat?, amount?)
            }
            ChangeFile::Experience(amount) => {
                let amount = self.resolve_number(amount, "Experience", AMOUNT_RANGE)?;
                CharacterChange::Experience(amount)
            }
            ChangeFile::Class(id) => {
                CharacterChange::Class(self.classes.look_up_field(id, self.diagnostics)?)
            }
            ChangeFile::Reclass(id) => {
                CharacterChange::Reclass(self.classes.look_up_field(id, self.diagnostics)?)
            }
            ChangeFile::Subclass(id) => {
                CharacterChange::Subclass(self.classes.look_up_field(id, self.diagnostics)?)
            }
            ChangeFile::RaiseCap(level_count) => {
                let level_count = self.resolve_number(level_count, "RaiseCap", LEVEL_RANGE)?;
                CharacterChange::RaiseMaxLevel(level_count)
            }
            ChangeFile::Skill(id) => {
                let skill = self.skills.look_up_field(id, self.diagnostics)?;
                CharacterChange::Learn(Ability::Skill(skill))
            }
            ChangeFile::Trait(id) => {
                CharacterChange::Learn(Ability::Trait(self.resolve_trait(id.get()?)?))
            }
        })
    }
}
