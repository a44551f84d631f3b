//! The display names of stats, abilities, regions and variables.

use super::text::{capitalize, format_with_article};
use crate::rules::character::Ability;
use crate::rules::data::Database;
use crate::rules::{Battle, Level, RegionId, StatId, Value, Var};

/// Returns the display name of `stat`, such as `Atk`.
pub fn get_stat_name(data: &Database, stat: StatId) -> &str {
    &data.get_stat(stat).label.name
}

/// Returns the display name of a skill or a trait.
pub fn get_ability_name(data: &Database, ability: Ability) -> &str {
    match ability {
        Ability::Skill(skill) => &data.skills[skill].label.name,
        Ability::Trait(status) => &data.status_effects[status].label.name,
    }
}

/// Formats the id of `region` as a noun phrase: `north_gate` becomes `the north gate`.
pub fn format_region(level: &Level, region: RegionId) -> String {
    format_with_article(&level.regions[region].id)
}

/// Formats the id of `var` as a name: `sentries_out` becomes `Sentries out`.
pub(super) fn format_variable_name(var: &Var) -> String {
    capitalize(&var.id.replace('_', " "))
}

/// Iterates over the party's non-zero numeric variables, formatted as in `Gold 40`.
pub fn iter_party_variables(battle: &Battle) -> impl Iterator<Item = String> {
    let party_vars = battle.level().vars.iter().filter(|(_, var)| var.is_party_var);
    party_vars.filter_map(|(var_id, var)| match battle.get_var(var_id) {
        Value::Number(0) | Value::Switch(_) | Value::Text(_) => None,
        Value::Number(amount) => Some(format!("{} {amount}", format_variable_name(var))),
    })
}
