//! Tests whether a named command makes progress, so that a bot doesn't repeat one indefinitely.

use crate::rules::movement::PathCache;
use crate::rules::{
    Battle, Command, Outcome, PendingStep, PreviewMode, ScriptId, SideId, Unit, Value,
};

/// The metrics of which a command must increase at least one.
///
/// They are totals over the party, so a transfer between its units changes none. Level state counts
/// only while it differs from its initial value, so a toggle is used once.
const PROGRESS_METRICS: [fn(&Battle) -> i64; 9] = [
    sum_party_pools,
    count_party_items,
    count_party_statuses,
    sum_party_stats,
    negate_enemy_hp,
    sum_var_changes,
    count_changed_tiles,
    count_toggled_scripts,
    count_escaped_units,
];

/// Whether `command` wins the battle or improves a progress metric. It must be legal in `battle`,
/// and must run `script`.
pub(super) fn has_gain(
    battle: &Battle,
    script: ScriptId,
    command: Command,
    path_cache: &mut PathCache,
) -> bool {
    // A `once` script can't be repeated, and the level may require it.
    if battle.level().scripts[script].once {
        return true;
    }
    let mut after = battle.create_preview(0, PreviewMode::PublicScripts);
    let _ = after.apply_command(command, &mut |_| {});
    while after.get_pending_step() == PendingStep::Script {
        after.step(path_cache, &mut |_| {});
    }
    match after.get_outcome() {
        Some(outcome) => outcome == Outcome::Victory,
        None => PROGRESS_METRICS.iter().any(|metric| metric(&after) > metric(battle)),
    }
}

fn iter_party(battle: &Battle) -> impl Iterator<Item = &Unit> {
    battle.get_roster(SideId::PARTY).iter().map(|&unit| battle.get_unit(unit))
}

fn sum_party_pools(battle: &Battle) -> i64 {
    iter_party(battle).map(|unit| i64::from(unit.hp + unit.sp)).sum()
}

fn count_party_items(battle: &Battle) -> i64 {
    let carried_count: usize =
        iter_party(battle).map(|unit| unit.character.progress.inventory.len()).sum();
    (carried_count + battle.stored_items().len()) as i64
}

fn count_party_statuses(battle: &Battle) -> i64 {
    iter_party(battle).map(|unit| unit.statuses.len() as i64).sum()
}

fn sum_party_stats(battle: &Battle) -> i64 {
    iter_party(battle)
        .flat_map(|unit| battle.data().iter_stat_ids().map(|stat| unit.character.stats[stat]))
        .map(i64::from)
        .sum()
}

fn negate_enemy_hp(battle: &Battle) -> i64 {
    battle.iter_enemies(SideId::PARTY).map(|enemy| -i64::from(battle.get_unit(enemy).hp)).sum()
}

/// Sums the values of party variables, and the distances of the others from their initial values.
fn sum_var_changes(battle: &Battle) -> i64 {
    let vars = battle.level().vars.iter();
    vars.map(|(var_id, var)| match (battle.get_var(var_id), &var.initial_value) {
        (Value::Number(current), _) if var.is_party_var => i64::from(*current),
        (Value::Number(current), Value::Number(initial)) => current.abs_diff(*initial).into(),
        (current, initial) => (current != initial).into(),
    })
    .sum()
}

fn count_changed_tiles(battle: &Battle) -> i64 {
    let map = battle.map();
    map.iter_positions().filter(|&pos| map[pos] != battle.level().map[pos]).count() as i64
}

fn count_toggled_scripts(battle: &Battle) -> i64 {
    let scripts = battle.level().scripts.iter();
    scripts
        .filter(|&(id, script)| battle.is_script_enabled(id, None) != script.starts_enabled)
        .count() as i64
}

/// Counts the party units that are alive and off the map.
fn count_escaped_units(battle: &Battle) -> i64 {
    let party = battle.units().rows().iter().filter(|unit| unit.side == SideId::PARTY);
    party.filter(|unit| !unit.is_active() && !unit.is_dead()).count() as i64
}
