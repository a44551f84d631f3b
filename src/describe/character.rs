//! Descriptions of items, classes, stats and growth.

use super::data::{format_skill, iter_stat_modifiers, list_status_properties};
use super::labels::get_stat_name;
use super::text::{PROPERTY_SEPARATOR, capitalize, format_count};
use crate::rules::character::item::Item;
use crate::rules::character::{Ability, Character, StatContribution};
use crate::rules::data::Database;
use crate::rules::{ItemId, StatId};

/// Formats the effects of equipping or using `item`. The result is empty if it has none.
pub fn format_item(data: &Database, item: &Item) -> String {
    let mut properties: Vec<_> = iter_stat_modifiers(data, item.bonus, "").collect();
    for &status in &item.traits {
        properties.extend(list_status_properties(data, &data.status_effects[status]));
    }
    if let Some(attack) = item.attack {
        let attack = &data.skills[attack];
        properties.push(format!("{} ({})", attack.label.name, format_skill(data, attack)));
    }
    properties.extend(
        item.durability.map(|count| format!("lasts {}", format_count(count.into(), "attack"))),
    );
    if let Some(effect) = item.effect {
        properties.push(format_skill(data, &data.skills[effect]));
    }
    capitalize(&properties.join(PROPERTY_SEPARATOR))
}

/// Formats the name of `item`, with its remaining and its full durability if it can break:
/// `Glass sword (3/8)`.
pub fn format_item_name(data: &Database, item: ItemId) -> String {
    let definition = &data.items[item];
    let name = &definition.label.name;
    match definition.get_remaining_durability(item).zip(definition.durability) {
        Some((remaining, durability)) => format!("{name} ({remaining}/{durability})"),
        None => name.clone(),
    }
}

/// Formats a stat as a sum of its sources: `Captain 7 + class levels 2 − Sundered 4`.
pub fn format_stat_contributions(
    data: &Database,
    contributions: &[(StatContribution, i32)],
) -> String {
    let terms: Vec<_> = contributions
        .iter()
        .map(|&(source, amount)| {
            let sign = if amount < 0 { '−' } else { '+' };
            format!("{sign} {} {}", get_contribution_name(data, source), amount.abs())
        })
        .collect();
    terms.join(" ").trim_start_matches("+ ").into()
}

fn get_contribution_name(data: &Database, source: StatContribution) -> &str {
    match source {
        StatContribution::Class(class) | StatContribution::Subclass(class) => {
            &data.classes[class].label.name
        }
        StatContribution::ClassLevels => "class levels",
        StatContribution::Enemy => "as an enemy",
        StatContribution::Difficulty => "difficulty",
        StatContribution::Own => "own",
        StatContribution::OwnLevels => "own levels",
        StatContribution::Boosts => "gifts",
        StatContribution::BattleBoosts => "this battle",
        StatContribution::Item(item) => &data.items[item].label.name,
        StatContribution::Terrain => "terrain",
        StatContribution::Status(status) => &data.status_effects[status].label.name,
        StatContribution::Limit => "limit",
    }
}

/// Formats the class and the subclass: `Knight / Mage 2`. A class level is shown only if it differs
/// from the character's level.
pub fn format_classes(data: &Database, character: &Character) -> String {
    let progress = &character.progress;
    let names: Vec<_> = std::iter::once(progress.class)
        .chain(progress.subclass)
        .map(|(class, class_progress)| {
            let name = &data.classes[class].label.name;
            if class_progress.level == progress.own_level.level {
                name.clone()
            } else {
                format!("{name} {}", class_progress.level)
            }
        })
        .collect();
    names.join(" / ")
}

/// Lists the aptitudes that differ from 100%: `150% at magic skills`.
pub fn list_aptitudes(data: &Database, character: &Character) -> Vec<String> {
    let aptitudes = character.aptitudes.0.iter().filter(|&(_, &percent)| percent != 100);
    aptitudes
        .map(|(&index, percent)| format!("{percent}% at {} skills", data.tags[index]))
        .collect()
}

/// Returns the skills and traits that `after` has and `before` lacks.
pub fn list_new_abilities(before: &Character, after: &Character) -> Vec<Ability> {
    let skills = after.skills.iter().copied().filter(|skill| !before.skills.contains(skill));
    let traits = after.traits.iter().copied().filter(|status| !before.traits.contains(status));
    skills.map(Ability::Skill).chain(traits.map(Ability::Trait)).collect()
}

/// Iterates over the built-in stats, and the custom stats that are non-zero for `character`.
pub fn iter_character_stats(
    data: &Database,
    character: &Character,
) -> impl Iterator<Item = StatId> {
    data.iter_stat_ids().filter(|&stat| stat.is_built_in() || character.stats[stat] != 0)
}

/// Like [`iter_character_stats`], without the stats that are hidden from the player.
pub fn iter_visible_stats(data: &Database, character: &Character) -> impl Iterator<Item = StatId> {
    iter_character_stats(data, character).filter(|&stat| data.is_stat_visible(stat))
}

/// Iterates over the stats that differ between `before` and `after`, with their changes.
pub(super) fn iter_stat_changes(
    data: &Database,
    before: &Character,
    after: &Character,
) -> impl Iterator<Item = (StatId, i32)> {
    data.iter_stat_ids()
        .map(|stat| (stat, after.stats[stat] - before.stats[stat]))
        .filter(|&(_, change)| change != 0)
}

/// Formats each visible stat that differs between `before` and `after`, as in `Atk +2`.
pub fn list_stat_gains(data: &Database, before: &Character, after: &Character) -> Vec<String> {
    iter_stat_changes(data, before, after)
        .filter(|&(stat, _)| data.is_stat_visible(stat))
        .map(|(stat, change)| format!("{} {change:+}", get_stat_name(data, stat)))
        .collect()
}
