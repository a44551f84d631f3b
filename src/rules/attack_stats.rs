//! The result of computing an attack, before it is rolled.

const CRITICAL_MULTIPLIER: i32 = 2;

/// The damage and probabilities of one use of a hostile skill against one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttackStats {
    /// The damage of a non-critical hit. If the target absorbs it, the negated healing.
    pub damage: i32,
    /// The percent chance of a hit.
    pub hit_chance: i32,
    /// The percent chance that a hit is critical.
    pub critical_chance: i32,
}

impl AttackStats {
    /// The damage of a hit. A critical hit doubles it.
    pub fn get_damage(self, is_critical: bool) -> i32 {
        if is_critical { CRITICAL_MULTIPLIER * self.damage } else { self.damage }
    }

    /// The highest damage that has a non-zero probability.
    pub fn get_max_damage(self) -> i32 {
        if self.hit_chance == 0 { 0 } else { self.get_damage(self.critical_chance > 0).max(0) }
    }
}
