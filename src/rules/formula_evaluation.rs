//! Evaluates a [`Formula`] for a user and a target.

use super::condition::UnitRef;
use super::formula::{Formula, Operator};
use super::formula_inputs::FormulaInputs;
use super::{Battle, Combatant, UnitId, Value};

impl Formula {
    /// Evaluates the expression with saturating arithmetic.
    pub fn evaluate(&self, inputs: FormulaInputs, user: &Combatant, target: &Combatant) -> i64 {
        self.evaluate_tree(user.battle, &|term| term.evaluate_unit_term(inputs, user, target))
    }

    /// Like [`Formula::evaluate`], for a script. A term is 0 if it needs `me` or `target` and that
    /// is `None`.
    pub(super) fn evaluate_for_script(
        &self,
        battle: &Battle,
        me: Option<UnitId>,
        target: Option<UnitId>,
        assigned_value: i32,
    ) -> i64 {
        self.evaluate_tree(battle, &|term| match (term, me) {
            (Self::AssignedValue, _) => assigned_value.into(),
            (_, Some(me)) if target.is_some() || !term.refers_to(UnitRef::Foe) => {
                let [user, target] = [me, target.unwrap_or(me)].map(|id| battle.get_combatant(id));
                term.evaluate_unit_term(FormulaInputs::default(), &user, &target)
            }
            _ => 0,
        })
    }

    /// Whether any term reads `unit`, which must be `Me` or `Foe`.
    pub fn refers_to(&self, unit: UnitRef) -> bool {
        match self {
            Self::Stat(owner, _)
            | Self::Maximum(owner, _)
            | Self::Level(owner)
            | Self::UnitNumber(owner)
            | Self::UnitVar(owner, _) => *owner == unit,
            Self::Distance => true,
            Self::Binary(_, operands) => operands.iter().any(|operand| operand.refers_to(unit)),
            Self::Number(_)
            | Self::Power
            | Self::Modifier
            | Self::Turn
            | Self::Var(_)
            | Self::AssignedValue => false,
        }
    }

    /// Evaluates the operators and the terms that depend only on `battle`. `evaluate_term`
    /// evaluates every other term.
    fn evaluate_tree(&self, battle: &Battle, evaluate_term: &impl Fn(&Self) -> i64) -> i64 {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Turn => battle.turn().into(),
            Self::Var(var) => match battle.get_var(*var) {
                Value::Number(number) => (*number).into(),
                Value::Switch(is_on) => (*is_on).into(),
                Value::Text(_) => 0,
            },
            Self::Binary(operator, operands) => {
                let [left, right] =
                    operands.each_ref().map(|operand| operand.evaluate_tree(battle, evaluate_term));
                operator.apply(left, right)
            }
            term => evaluate_term(term),
        }
    }

    /// Evaluates a term that depends on `inputs` or on a unit. Any other is 0.
    fn evaluate_unit_term(
        &self,
        inputs: FormulaInputs,
        user: &Combatant,
        target: &Combatant,
    ) -> i64 {
        let resolve = |unit: &UnitRef| if *unit == UnitRef::Me { user } else { target };
        match self {
            Self::Power => inputs.power.into(),
            Self::Modifier => inputs.modifier.into(),
            Self::Distance => user.pos.distance(target.pos).into(),
            Self::Stat(unit, stat) => resolve(unit).get_current_stat(*stat).into(),
            Self::Maximum(unit, stat) => resolve(unit).get_stat(*stat).into(),
            Self::Level(unit) => resolve(unit).level().into(),
            Self::UnitNumber(unit) => i64::from(resolve(unit).unit.index) + 1,
            Self::UnitVar(unit, var) => user.battle.get_unit_var(resolve(unit).id, *var).into(),
            Self::Number(_)
            | Self::Turn
            | Self::Var(_)
            | Self::AssignedValue
            | Self::Binary(..) => 0,
        }
    }
}

impl Operator {
    fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Add => left.saturating_add(right),
            Self::Subtract => left.saturating_sub(right),
            Self::Multiply => left.saturating_mul(right),
            // Euclidean division rounds down if the divisor is positive.
            Self::Divide => left
                .saturating_mul(right.signum())
                .checked_div_euclid(right.saturating_abs())
                .unwrap_or(0),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }
}
