//! Tracks which kinds of positional or conditional status effect a battle has used.

use super::data::Database;
use super::status_effect::{Aura, StatusEffect};
use super::{StatId, Unit};

/// A summary of the status effects that any unit on the map has had, so that a battle skips the
/// searches for those that it doesn't use. It only grows, and never affects a result.
#[derive(Clone, Copy, Debug)]
pub(super) struct StatusUsage {
    /// The largest radius of an aura, or 0 if there is none.
    pub aura_radius: u32,
    /// A bit for the index of each stat that an aura modifies.
    aura_stats: u32,
    pub has_contact_damage: bool,
    pub has_unseen: bool,
    pub has_untargetable: bool,
    pub has_conditional: bool,
}

/// Assumes every kind, which is valid for any battle.
impl Default for StatusUsage {
    fn default() -> Self {
        Self {
            aura_radius: Aura::MAX_RADIUS,
            aura_stats: u32::MAX,
            has_contact_damage: true,
            has_unseen: true,
            has_untargetable: true,
            has_conditional: true,
        }
    }
}

impl StatusUsage {
    pub const NONE: Self = Self {
        aura_radius: 0,
        aura_stats: 0,
        has_contact_damage: false,
        has_unseen: false,
        has_untargetable: false,
        has_conditional: false,
    };

    /// Records the status effects of `unit`, and its inactive traits.
    #[inline]
    pub fn record_unit(&mut self, data: &Database, unit: &Unit) {
        for active in &unit.statuses {
            self.record_effect(&data.status_effects[active.status]);
        }
        for &status in &unit.character.traits {
            self.has_conditional |= data.status_effects[status].is_conditional();
        }
    }

    fn record_effect(&mut self, effect: &StatusEffect) {
        if let Some(aura) = &effect.aura {
            self.aura_radius = self.aura_radius.max(aura.radius);
            for (index, bonus) in aura.bonus.values().enumerate() {
                self.aura_stats |= u32::from(bonus != 0) << index;
            }
        }
        self.has_contact_damage |= effect.contact_damage > 0;
        self.has_unseen |= effect.is_unseen;
        self.has_untargetable |= effect.is_untargetable;
        self.has_conditional |= effect.is_conditional();
    }

    #[inline]
    pub fn has_aura_for(self, stat: StatId) -> bool {
        self.aura_stats >> stat.index() & 1 == 1
    }
}
