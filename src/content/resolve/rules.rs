//! Resolves the game constants in `rules`. Each layer overrides individual fields.

use std::ops::RangeInclusive;

use super::Resolver;
use crate::content::field::Map;
use crate::content::file::{ActionsFile, Number, RulesFile, StatsFile, Text};
use crate::content::layer::Layer;
use crate::content::limits::{
    self, ACTION_COUNT_RANGE, CHANCE_RANGE, COUNT_RANGE, LEVEL_RANGE, PERCENT_RANGE, STAT_RANGE,
};
use crate::rules::data::{GrowthRules, Rules};
use crate::rules::{StatId, Stats};

impl Resolver<'_> {
    pub(super) fn resolve_rules(&mut self, layers: &[Layer]) -> Rules {
        // `agility_per_action` is a divisor, so it must not be 0 even if no layer sets it.
        let mut rules = Rules { agility_per_action: 1, max_refreshes: 1, ..Rules::default() };
        for layer in layers {
            self.apply_rules(&layer.rules, &mut rules);
        }
        rules
    }

    fn apply_rules(&mut self, file: &RulesFile, rules: &mut Rules) {
        if let Some(combat) = file.combat.value {
            rules.combat = combat;
        }
        rules.has_line_of_sight = file.line_of_sight.value.unwrap_or(rules.has_line_of_sight);
        rules.has_zone_of_control = file.zone_of_control.value.unwrap_or(rules.has_zone_of_control);
        rules.leaves_bodies = file.bodies.value.unwrap_or(rules.leaves_bodies);
        rules.bestiary_unlock = file.bestiary_unlock.value.unwrap_or(rules.bestiary_unlock);
        if file.commands.is_given() {
            rules.commands = self.resolve_command_list(&file.commands);
        }
        if file.traits.is_given() {
            rules.traits = self.resolve_trait_list(&file.traits);
        }
        if file.beats.is_given() {
            self.replace_style_advantages(&file.beats, rules);
        }
        if let Some(actions) = &file.actions.value {
            self.apply_action_counts(actions, rules);
        }
        self.override_number(
            &mut rules.hit_per_skill,
            &file.hit_per_skill,
            "hit_per_skill",
            PERCENT_RANGE,
        );
        self.override_number(
            &mut rules.critical_per_skill,
            &file.critical_per_skill,
            "critical_per_skill",
            PERCENT_RANGE,
        );
        self.override_number(
            &mut rules.break_off_per_agility,
            &file.break_off_per_agility,
            "break_off_per_agility",
            CHANCE_RANGE,
        );
        let size_range = 0..=limits::MAX_LIST_LENGTH as i32;
        self.override_number(&mut rules.inventory_size, &file.pack_size, "pack_size", size_range);
        self.override_number(
            &mut rules.max_refreshes,
            &file.most_refreshes,
            "most_refreshes",
            limits::REFRESH_COUNT_RANGE,
        );
        if let Some((id, span)) = file.while_carrying.get() {
            rules.carrier_status = if id.is_empty() {
                None
            } else {
                self.statuses.look_up((id, span), self.diagnostics)
            };
        }
        self.override_number(
            &mut rules.collision_damage,
            &file.collision_damage,
            "collision_damage",
            STAT_RANGE,
        );
        if let Some(edge) = &file.edge.value {
            self.override_number(&mut rules.advantage_power, &edge.power, "power", STAT_RANGE);
            self.override_number(&mut rules.advantage_hit, &edge.hit, "hit", CHANCE_RANGE);
        }
        self.apply_growth_rules(file, &mut rules.growth);
    }

    /// Replaces all `(winner, loser)` pairs of styles with those of `beats`.
    fn replace_style_advantages(&mut self, beats: &Map<Vec<Text>>, rules: &mut Rules) {
        let max_count = limits::MAX_LIST_LENGTH;
        rules.style_advantages.clear();
        for (winner, _, losers) in beats.pairs().take(max_count) {
            let winner = self.styles.intern(winner);
            let losers = self.take_items(losers, "styles");
            let pairs = losers.map(|(loser, _)| (winner, self.styles.intern(loser)));
            rules.style_advantages.extend(pairs);
        }
        if let Some((_, span, _)) = beats.pairs().nth(max_count) {
            self.diagnostics.add_error(span, format!("`beats` may have at most {max_count} keys"));
        }
    }

    fn apply_action_counts(&mut self, file: &ActionsFile, rules: &mut Rules) {
        self.override_number(&mut rules.base_actions, &file.base, "base", ACTION_COUNT_RANGE);
        self.override_number(
            &mut rules.agility_per_action,
            &file.per_agility,
            "per_agility",
            COUNT_RANGE,
        );
        let max_actions_range = 1..=*ACTION_COUNT_RANGE.end();
        self.override_number(&mut rules.max_actions, &file.most, "most", max_actions_range);
    }

    fn apply_growth_rules(&mut self, file: &RulesFile, growth: &mut GrowthRules) {
        self.override_number(&mut growth.max_level, &file.max_level, "max_level", LEVEL_RANGE);
        self.override_number(
            &mut growth.final_level,
            &file.final_level,
            "final_level",
            2..=*LEVEL_RANGE.end(),
        );
        if let Some(rates) = &file.reflection.value {
            self.override_number(&mut growth.class_rate, &rates.class, "class", PERCENT_RANGE);
            self.override_number(
                &mut growth.subclass_rate,
                &rates.subclass,
                "subclass",
                PERCENT_RANGE,
            );
        }
        if let Some(level_cost) = self.resolve_level_cost(&file.level_cost) {
            growth.level_cost = level_cost;
        }
        if let Some(experience) = &file.experience.value {
            if let Some(formula) = self.resolve_formula(&experience.felling) {
                growth.kill_experience = formula;
            }
            if let Some(formula) = self.resolve_formula(&experience.acting) {
                growth.action_experience = formula;
            }
        }
        self.override_percentages(&mut growth.enemy_percent, &file.enemy_percent);
        if let Some(difficulty) = &file.difficulty.value {
            let [easy, normal, hard] = &mut growth.difficulty_percent;
            self.override_percentages(easy, &difficulty.easy);
            self.override_percentages(normal, &difficulty.normal);
            self.override_percentages(hard, &difficulty.hard);
        }
    }

    /// Sets `value` if `field` has one.
    fn override_number(
        &mut self,
        value: &mut i32,
        field: &Number,
        field_name: &str,
        range: RangeInclusive<i32>,
    ) {
        if let Some(number) = self.resolve_number(field, field_name, range) {
            *value = number;
        }
    }

    /// Sets each of `percentages` that `field` gives. `mov` cannot be scaled.
    fn override_percentages(&mut self, percentages: &mut Stats, field: &StatsFile) {
        let get_range = |stat: StatId| (stat != StatId::MOV).then_some(PERCENT_RANGE);
        for (stat, percent) in self.resolve_stat_pairs(field, get_range) {
            percentages[stat] = percent;
        }
    }
}
