//! Status effects, such as poison, sleep and buffs. Level files call them states.

use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::{ControllerId, Defences, Label, SkillKind, Stats, StatusId, Tags};

/// The definition of a status effect.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StatusEffect {
    pub label: Label,
    pub sprite: String,
    /// Added to the unit's stats.
    pub bonus: Stats,
    /// The percentage change of each stat, applied after all bonuses.
    pub percent: Stats,
    pub defences: Defences,
    /// The percentage subtracted from all incoming damage.
    pub damage_reduction: i32,
    /// If true, hostile skills and damage from scripts don't affect the unit.
    pub is_invincible: bool,
    /// The kinds of skill that are redirected to their user.
    pub reflects: Vec<SkillKind>,
    /// The HP that the unit gains at the start of its phase. Negative for damage.
    pub hp_per_turn: i32,
    /// The maximum number of unspent movement points that the unit may use after its action.
    pub move_on_points: u32,
    /// The unit can't use an action that has any of these tags.
    pub disables: Tags,
    /// Replaces the controller of a unit that the player doesn't control.
    pub forged_controller: Option<ControllerId>,
    /// If true, the unit skips the movement rule at [`ActiveStatus::rule_index`].
    pub suspends_rule: bool,
    /// If true, the unit neither sends nor receives the signals of its group.
    pub isolates: bool,
    /// The duration in phases of the unit's side. The current phase doesn't count if the unit's
    /// turn has already started.
    pub turns: Option<u32>,
    /// The duration in duel actions of the unit. The action that adds the effect doesn't count.
    pub actions: Option<u32>,
    /// The effect expires when any of these occurs.
    pub expiry_events: Vec<ExpiryEvent>,
    /// The effect expires when any of these is true.
    pub expiry_conditions: Vec<Condition>,
    pub aura: Option<Aura>,
    /// The damage to an enemy whenever a walk or a push of either unit ends with the two adjacent.
    pub contact_damage: i32,
    /// If true, zones of control don't end the unit's moves.
    pub ignores_zones: bool,
    /// If true, enemies can't select the unit as a target on the map.
    pub is_untargetable: bool,
    /// If true, a hostile side sees the unit only while one of its units is adjacent.
    pub is_unseen: bool,
    /// The effect is active only while all of these are true. A trait becomes active again.
    pub active_conditions: Vec<Condition>,
}

impl StatusEffect {
    pub fn is_conditional(&self) -> bool {
        !self.active_conditions.is_empty()
    }

    /// Whether the effect never expires, which is required of a trait.
    pub fn is_permanent(&self) -> bool {
        self.turns.is_none()
            && self.actions.is_none()
            && self.expiry_events.is_empty()
            && self.expiry_conditions.is_empty()
    }
}

/// The effect of a status effect on the units around its bearer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Aura {
    /// From 1 to [`Aura::MAX_RADIUS`].
    pub radius: u32,
    pub target: AuraTarget,
    /// Added to the stats of each affected unit.
    pub bonus: Stats,
    /// The HP that each affected unit gains at the start of its phase. Negative for damage.
    pub hp_per_turn: i32,
}

impl Aura {
    /// Reading a stat scans the tiles within the radius, so it is small.
    pub const MAX_RADIUS: u32 = 8;
}

/// The units that an [`Aura`] affects, relative to its bearer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AuraTarget {
    #[default]
    Friends,
    Foes,
    Everyone,
}

/// An occurrence that can end a status effect early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExpiryEvent {
    /// The unit loses HP to a hit.
    Damaged,
    /// A duel that the unit takes part in ends.
    DuelEnds,
}

/// A status effect on a unit, with its remaining duration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ActiveStatus {
    pub status: StatusId,
    /// The remaining phases of the unit's side. `None` is unlimited.
    pub turns: Option<u32>,
    /// The remaining duel actions of the unit. `None` is unlimited.
    pub actions: Option<u32>,
    /// If true, `turns` is decremented at the start of the side's phase instead of at its end.
    pub expires_at_phase_start: bool,
    /// The index of the suspended movement rule, if the effect has `suspends_rule`.
    pub rule_index: u8,
}

impl ActiveStatus {
    pub(super) fn new(status: StatusId, effect: &StatusEffect) -> Self {
        Self {
            status,
            turns: effect.turns,
            actions: effect.actions,
            expires_at_phase_start: false,
            rule_index: 0,
        }
    }

    /// Decrements the counter that `trigger` applies to, if any.
    pub(super) fn decrement_duration(&mut self, trigger: ExpiryTrigger) {
        let counter = match trigger {
            ExpiryTrigger::PhaseStarts if self.expires_at_phase_start => &mut self.turns,
            ExpiryTrigger::PhaseEnds if !self.expires_at_phase_start => &mut self.turns,
            ExpiryTrigger::ActionEnds => &mut self.actions,
            ExpiryTrigger::PhaseStarts | ExpiryTrigger::PhaseEnds | ExpiryTrigger::Event(_) => {
                return;
            }
        };
        if let Some(remaining) = counter {
            *remaining = remaining.saturating_sub(1);
        }
    }
}

/// A point at which a unit's status effects are checked for expiry.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ExpiryTrigger {
    PhaseStarts,
    PhaseEnds,
    ActionEnds,
    Event(ExpiryEvent),
}
