//! Resolves status effects (`states` in files) and traits.

use std::collections::BTreeSet;

use super::Resolver;
use super::condition::Context;
use super::defences::DefenceFields;
use super::names::Definition;
use crate::content::field::{List, Spanned};
use crate::content::file::{AuraFile, ConditionFile, StateFile};
use crate::content::limits::{
    self, CHANCE_RANGE, COUNT_RANGE, DISTANCE_RANGE, MODIFIER_RANGE, SIGNED_PERCENT_RANGE,
};
use crate::rules::condition::Condition;
use crate::rules::status_effect::{Aura, StatusEffect};
use crate::rules::{ControllerId, StatId, StatusId};

impl Resolver<'_> {
    pub(super) fn resolve_status(
        &mut self,
        Definition { id, span, file, layer_index }: Definition<StateFile>,
    ) -> Option<StatusEffect> {
        let file = file?;
        let get_bonus_range = |stat: StatId| (!stat.is_pool()).then_some(MODIFIER_RANGE);
        let get_percent_range = |stat: StatId| (!stat.is_pool()).then_some(SIGNED_PERCENT_RANGE);
        Some(StatusEffect {
            expiry_conditions: self.resolve_status_conditions(&file.until, "until"),
            active_conditions: self.resolve_status_conditions(&file.r#while, "while"),
            label: self.resolve_label(id, span, &file.name, &file.description),
            sprite: self.resolve_icon(&file.look, Some(id)),
            bonus: self.resolve_stats(&file.bonus, get_bonus_range),
            percent: self.resolve_stats(&file.percent, get_percent_range),
            defences: self.resolve_defences(DefenceFields {
                damage_taken: &file.damage_taken,
                absorbs: &file.absorbs,
                resists: &file.resists,
                resists_per_turn: &file.resists_per_turn,
                impact: &file.impact,
                discipline: &file.discipline,
            }),
            is_invincible: file.invincible.is_true(),
            is_untargetable: file.untargetable.is_true(),
            is_unseen: file.unseen.is_true(),
            aura: file.aura.get().map(|aura| self.resolve_aura(aura)),
            contact_damage: self
                .resolve_number(&file.contact_damage, "contact_damage", limits::STAT_RANGE)
                .unwrap_or(0),
            ignores_zones: file.ignores_zones.is_true(),
            damage_reduction: self
                .resolve_number(&file.reduction, "reduction", CHANCE_RANGE)
                .unwrap_or(0),
            reflects: self.take_items(&file.reflects, "kinds").map(|(&kind, _)| kind).collect(),
            hp_per_turn: self.resolve_per_turn(&file.per_turn),
            move_on_points: self
                .resolve_unsigned(&file.move_on, "move_on", DISTANCE_RANGE)
                .unwrap_or(0),
            disables: self.resolve_action_tags(&file.disables),
            forged_controller: self.resolve_forged_orders(file, layer_index),
            suspends_rule: file.suspends_rule.is_true(),
            isolates: file.isolates.is_true(),
            turns: self.resolve_unsigned(&file.turns, "turns", COUNT_RANGE),
            actions: self.resolve_unsigned(&file.actions, "actions", COUNT_RANGE),
            expiry_events: self.take_items(&file.ends, "endings").map(|(&end, _)| end).collect(),
        })
    }

    fn resolve_aura(&mut self, (file, span): Spanned<AuraFile>) -> Aura {
        if !file.bonus.is_given() && !file.per_turn.is_given() {
            self.diagnostics
                .add_warning(span, "`aura` has no effect without `bonus` or `per_turn`");
        }
        let get_bonus_range = |stat: StatId| stat.accepts_bonus().then_some(MODIFIER_RANGE);
        let radius_range = 1..=Aura::MAX_RADIUS as i32;
        Aura {
            radius: self.resolve_unsigned(&file.radius, "radius", radius_range).unwrap_or(1),
            target: file.affects.value.unwrap_or_default(),
            bonus: self.resolve_stats(&file.bonus, get_bonus_range),
            hp_per_turn: self.resolve_per_turn(&file.per_turn),
        }
    }

    /// Resolves `orders`. Those of the built-in layer don't count towards a level's limit on rules.
    fn resolve_forged_orders(
        &mut self,
        file: &StateFile,
        layer_index: usize,
    ) -> Option<ControllerId> {
        let previous_size = self.movement_rules_size;
        let controller = self.resolve_ai(file.orders.value.as_ref()?, None);
        if layer_index == 0 {
            self.movement_rules_size = previous_size;
        }
        Some(controller)
    }

    /// Resolves `until` or `while`.
    fn resolve_status_conditions(
        &mut self,
        list: &List<ConditionFile>,
        field_name: &str,
    ) -> Vec<Condition> {
        let conditions = self.resolve_conditions(list, Context::Unit);
        let is_latch = |condition: &Condition| matches!(condition, Condition::Latch(..));
        if let Some(span) = list.span
            && conditions.iter().any(|condition| condition.contains(is_latch))
        {
            self.diagnostics.add_error(span, format!("`Latch` can't be used in `{field_name}`"));
        }
        conditions
    }

    /// Returns the status effects in index order, without duplicates.
    pub(super) fn resolve_status_list(&mut self, list: &List<String>) -> Vec<StatusId> {
        let statuses: BTreeSet<_> =
            list.items().filter_map(|id| self.statuses.look_up(id, self.diagnostics)).collect();
        statuses.into_iter().collect()
    }

    /// Resolves a status effect that must be permanent.
    pub(super) fn resolve_trait(&mut self, (id, span): Spanned<String>) -> Option<StatusId> {
        let status = self.statuses.look_up((id, span), self.diagnostics)?;
        // This reads the file, because skills refer to traits before `data` has status effects.
        let can_expire = self.statuses[status].file.is_some_and(|file| {
            file.turns.is_given()
                || file.actions.is_given()
                || !file.ends.is_empty()
                || !file.until.is_empty()
        });
        if can_expire {
            let message = format!("`{id}` is a state that ends, so it can't be a trait");
            self.diagnostics.add_error(span, message);
        }
        Some(status)
    }

    pub(super) fn resolve_trait_list(&mut self, list: &List<String>) -> Vec<StatusId> {
        self.take_items(list, "traits").filter_map(|id| self.resolve_trait(id)).collect()
    }
}
