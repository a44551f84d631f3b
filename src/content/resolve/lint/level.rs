//! Warnings about hidden groups that never appear, and destinations and objectives that cannot be
//! reached.

use std::collections::BTreeSet;
use std::slice;

use super::connectivity::Connectivity;
use super::instruction_effects::{has_effect, iter_instructions};
use crate::content::diagnostics::Diagnostics;
use crate::content::file::LevelFile;
use crate::content::resolve::sides::BUILT_IN_SIDE_IDS;
use crate::rules::condition::{Condition, UnitSelector};
use crate::rules::movement_ai::{MovementRule, Target};
use crate::rules::script::Instruction;
use crate::rules::{Id, Level, PaletteEntry, RegionId, SideId};

/// Only this many party entries are tested for whether they can attack an enemy.
const MAX_TESTED_ATTACKERS: usize = 16;

/// Checks `level`, which must have been resolved from `file` without errors.
pub fn check_level(level: &Level, file: &LevelFile, diagnostics: &mut Diagnostics) {
    check_hidden_groups(level, file, diagnostics);
    check_rout_has_enemy(level, file, diagnostics);
    if let Some(mut connectivity) = Connectivity::new(level) {
        check_destinations(level, file, &mut connectivity, diagnostics);
        check_objectives(level, file, &mut connectivity, diagnostics);
    }
}

fn check_hidden_groups(level: &Level, file: &LevelFile, diagnostics: &mut Diagnostics) {
    let used_groups: BTreeSet<&String> = iter_instructions(level)
        .filter_map(|instruction| match instruction {
            Instruction::Show(group) => Some(*group),
            // A hidden group may exist only to be copied.
            Instruction::Summon(summon) => level.entries[summon.entry].group,
            _ => None,
        })
        .map(|group| &level.groups[group])
        .collect();
    for (group, span) in file.hidden.items() {
        if !used_groups.contains(group) {
            diagnostics.add_warning(span, format!("no event shows the group `{group}`"));
        }
    }
}

fn check_rout_has_enemy(level: &Level, file: &LevelFile, diagnostics: &mut Diagnostics) {
    if level.victory == [Condition::Rout]
        && !level.entries.rows().iter().any(|entry| is_enemy(level, entry))
        && !has_effect(level, |effects| effects.adds_enemy_or_wins)
        && let Some(span) = file.victory.span.or(file.palette.span)
    {
        let message = "`victory` is `Rout` but the party has no foe, so the level can't be won";
        diagnostics.add_warning(span, message);
    }
}

/// Warns about each `destination` or `route` region that its entry cannot reach.
fn check_destinations(
    level: &Level,
    file: &LevelFile,
    connectivity: &mut Connectivity,
    diagnostics: &mut Diagnostics,
) {
    let entry_files = file.party.items().chain(file.palette.items());
    for ((entry_file, entry_span), entry) in entry_files.zip(level.entries.rows()) {
        let ai = entry_file.ai.value.as_ref();
        let span = ai.and_then(|ai| ai.destination.span.or(ai.route.span)).unwrap_or(entry_span);
        let rules = level.controllers[entry.controller].movement_rules();
        let regions: BTreeSet<_> = rules.iter().flat_map(get_goal_regions).copied().collect();
        for region in regions {
            if !connectivity.can_reach_region(entry, region) {
                let region_id = &level.regions[region].id;
                let message = format!("`{}` has no path to the place `{region_id}`", entry.id);
                diagnostics.add_warning(span, message);
            }
        }
    }
}

fn get_goal_regions(rule: &MovementRule) -> &[RegionId] {
    match &rule.target {
        Target::Destination(region) => slice::from_ref(region),
        Target::Patrol => &rule.route,
        Target::ClosestFoe
        | Target::MostEffective(_)
        | Target::LowestHpFoe
        | Target::Leader
        | Target::RandomFoe
        | Target::ClosestFriend
        | Target::WeakestFriend
        | Target::Me
        | Target::Post
        | Target::CommandTile
        | Target::ClosestObstacle => &[],
    }
}

/// Warns about each `victory` condition that needs an enemy or a region the party cannot reach.
fn check_objectives(
    level: &Level,
    file: &LevelFile,
    connectivity: &mut Connectivity,
    diagnostics: &mut Diagnostics,
) {
    if has_effect(level, |effects| effects.bypasses_objectives) {
        return;
    }
    let party: Vec<_> = level
        .entries
        .rows()
        .iter()
        .filter(|entry| entry.is_in_party() && !entry.is_skill_summon)
        .collect();
    // The default objective has no span, so it is reported at `palette`.
    let spans = file.victory.items().map(|(_, span)| span).chain(file.palette.span);
    for (objective, span) in level.victory.iter().zip(spans) {
        objective.visit_positive_terms(&mut |term| {
            let unreachable_enemy = list_required_kills(level, term).into_iter().find(|enemy| {
                let mut attackers = party.iter().take(MAX_TESTED_ATTACKERS);
                !attackers.any(|attacker| connectivity.can_engage(attacker, enemy))
            });
            if let Some(enemy) = unreachable_enemy {
                let message = format!(
                    "the party can never get in range to attack `{}`, so the level can't be won",
                    enemy.id
                );
                diagnostics.add_warning(span, message);
            }
            if let Some(region) = get_required_region(term)
                && !party.iter().any(|entry| connectivity.can_reach_region(entry, region))
            {
                let region_id = &level.regions[region].id;
                let message = format!("the party has no path to the place `{region_id}`");
                diagnostics.add_warning(span, message);
            }
        });
    }
}

/// Lists the entries that the party itself is known to have to defeat to satisfy `condition`.
fn list_required_kills<'a>(level: &'a Level, condition: &Condition) -> Vec<&'a PaletteEntry> {
    let mut entries = level.entries.rows().iter();
    // An additional side could defeat the enemies instead of the party.
    let has_extra_side = level.sides.len() > BUILT_IN_SIDE_IDS.len();
    match condition {
        Condition::Rout if !has_extra_side => {
            entries.filter(|entry| is_enemy(level, entry)).collect()
        }
        Condition::Fallen(units) => {
            let Some(unit) = units.first() else { return Vec::new() };
            // Unit indices are consecutive, in entry order.
            let mut unit_count = 0;
            Vec::from_iter(entries.find(|entry| {
                unit_count += entry.count as usize;
                unit.index() < unit_count
            }))
        }
        _ => Vec::new(),
    }
}

/// Returns the region that a party unit is known to have to enter to satisfy `condition`.
fn get_required_region(condition: &Condition) -> Option<RegionId> {
    match *condition {
        Condition::Seize(region)
        | Condition::Reaches(UnitSelector::Leader | UnitSelector::Side(SideId::PARTY), region) => {
            Some(region)
        }
        _ => None,
    }
}

fn is_enemy(level: &Level, entry: &PaletteEntry) -> bool {
    level.sides[SideId::PARTY].enemies.contains(&entry.side)
}
