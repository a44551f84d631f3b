//! Finds the auras and the contact damage that invalidate the damage bound.

use crate::rules::character::Ability;
use crate::rules::status_effect::StatusEffect;
use crate::rules::{Battle, SideId, Stats};

/// Whether `status` changes another unit's stats or HP when a unit moves.
///
/// An aura's `hp_per_turn` doesn't count: it applies after the enemy phase, and is never lethal.
pub(super) fn is_positional(status: &StatusEffect) -> bool {
    status.contact_damage > 0
        || status.aura.as_ref().is_some_and(|aura| aura.bonus != Stats::default())
}

/// Whether a unit on the map has a positional status effect, or a party unit could learn one.
pub(super) fn has_positional_status(battle: &Battle) -> bool {
    let data = battle.data();
    let units = battle.level().sides.iter().flat_map(|(side, _)| battle.get_roster(side));
    // A conditional trait may become active during the phase.
    let current_statuses = units.map(|&unit| battle.get_unit(unit)).flat_map(|unit| {
        unit.statuses
            .iter()
            .map(|active| active.status)
            .chain(unit.character.traits.iter().copied())
    });
    let learnable_traits = battle
        .get_roster(SideId::PARTY)
        .iter()
        .flat_map(|&unit| battle.get_character(unit).progress.iter_profiles(data))
        .flat_map(|(profile, _)| &profile.unlocks)
        .filter_map(|unlock| match unlock.ability {
            Ability::Trait(status) => Some(status),
            Ability::Skill(_) => None,
        });
    current_statuses
        .chain(learnable_traits)
        .any(|status| is_positional(&data.status_effects[status]))
}
