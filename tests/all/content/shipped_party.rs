//! The growth and promotions that the shipped campaign's data directory gives to the party.

use std::sync::Arc;

use sortie::content::{self, CampaignOrigin, LevelOrigin, shipped};
use sortie::rules::character::{CharacterChange, CharacterProgress, Role};
use sortie::rules::data::Database;
use sortie::rules::{ItemId, Level};

/// This level lists every member.
const LAST_LEVEL_ID: &str = "12_the_bell";
const PROMOTION_LEVEL: i32 = 8;

fn load_last_level() -> Arc<Level> {
    LevelOrigin::Shipped(LAST_LEVEL_ID).load().level.unwrap()
}

/// Lists the members of `level` at experience level `member_level`, without equipment.
fn list_members(level: &Level, member_level: i32, seed: u64) -> Vec<CharacterProgress> {
    let entries = level.entries.rows().iter().filter(|entry| entry.is_player_controlled());
    let members: Vec<_> = entries
        .map(|entry| {
            let definition = entry.character.progress.definition;
            let mut member =
                CharacterProgress::new(&level.data, definition, Some(member_level), Role::Party);
            member.equipment.clear();
            CharacterProgress { seed, ..member }
        })
        .collect();
    assert_eq!(members.len(), 8);
    members
}

fn list_stats(data: &Database, member: &CharacterProgress) -> Vec<i32> {
    data.iter_stat_ids().map(|stat| member.compute_stat(data, stat, &mut |_, _| {})).collect()
}

fn list_shop_items(data: &Database) -> Vec<ItemId> {
    let (campaign, _) = CampaignOrigin::Shipped.load();
    let chapters = campaign.unwrap().chapters;
    let item_ids = chapters.iter().flat_map(|chapter| &chapter.shop);
    item_ids.filter_map(|id| data.items.find(|item| item.label.id == *id)).collect()
}

/// Lists the results of using each of `items` that `member` may use and that changes its class.
fn list_promotions(
    data: &Database,
    member: &CharacterProgress,
    items: &[ItemId],
) -> Vec<CharacterProgress> {
    items
        .iter()
        .filter(|&&item| member.check_item_allowed(data, item).is_ok())
        .filter_map(|&item| data.items[item].effect)
        .map(|effect| {
            let changes = data.skills[effect].grants.iter();
            changes.fold(member.clone(), |member, &change| member.with_change(data, change))
        })
        .filter(|promoted| promoted.class.0 != member.class.0)
        .collect()
}

/// Adds experience to `member` until no level can rise, and checks the gain of each level-up.
fn assert_minimum_gains(data: &Database, mut member: CharacterProgress) {
    let get_levels = |member: &CharacterProgress| (member.own_level.level, member.class.1.level);
    while member.can_gain_experience(data) {
        let next = member.with_change(data, CharacterChange::Experience(50));
        if get_levels(&next) != get_levels(&member) {
            let [before, after] =
                [&member, &next].map(|member| list_stats(data, member).iter().sum::<i32>());
            assert!(after - before >= 2, "{} at {:?}", next.name, get_levels(&next));
        }
        member = next;
    }
}

#[test]
fn every_level_up_gives_at_least_two_points() {
    let level = load_last_level();
    let (data, items) = (&level.data, list_shop_items(&level.data));
    for seed in 0..8 {
        for member in list_members(&level, 1, seed) {
            assert_minimum_gains(data, member);
        }
        for member in list_members(&level, PROMOTION_LEVEL, seed) {
            // With this remainder, the character and its new class level up at different times.
            let member = member.with_change(data, CharacterChange::Experience(50));
            assert_minimum_gains(data, list_promotions(data, &member, &items).remove(0));
        }
    }
}

#[test]
fn the_shop_sells_one_promotion_for_each_member() {
    let level = load_last_level();
    let (data, items) = (&level.data, list_shop_items(&level.data));
    for member in list_members(&level, PROMOTION_LEVEL, 0) {
        let promotions = list_promotions(data, &member, &items);
        assert_eq!(promotions.len(), 1, "{}", member.name);
        let promoted = promotions[0].with_change(data, CharacterChange::Experience(1_000));
        assert!(list_promotions(data, &promoted, &items).is_empty(), "{}", member.name);
    }
}

#[test]
fn no_stat_of_a_member_is_lower_than_with_the_built_in_data() {
    let built_in = content::load_level(shipped::get_level_source(LAST_LEVEL_ID)).level.unwrap();
    let levels = [built_in, load_last_level()];
    for (member_level, seed) in (1..=20).flat_map(|level| (0..8).map(move |seed| (level, seed))) {
        let [before, after] = levels.each_ref().map(|level| {
            let members = list_members(level, member_level, seed);
            members.iter().flat_map(|member| list_stats(&level.data, member)).collect::<Vec<_>>()
        });
        let is_not_lower = before.iter().zip(&after).all(|(before, after)| after >= before);
        assert!(is_not_lower, "level {member_level}: {before:?} became {after:?}");
    }
}
