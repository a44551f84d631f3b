//! The inputs of a formula that come from the skill and the weapon.

/// The values of the `power` and `modifier` variables in a [`Formula`](super::formula::Formula).
#[derive(Clone, Copy)]
pub struct FormulaInputs {
    pub power: i32,
    /// The slot's percentage if several weapons attack, and otherwise 100.
    pub modifier: i32,
}

impl Default for FormulaInputs {
    fn default() -> Self {
        Self { power: 0, modifier: 100 }
    }
}
