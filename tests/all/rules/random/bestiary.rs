//! The bestiary's locked pages, in random battles.

use std::collections::BTreeSet;

use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Event};
use sortie::simulation::BotPolicy;
use sortie::storage::bestiary::Bestiary;

use super::{get_seeds, scripted};
use crate::support::load_level;

#[test]
fn a_page_that_requires_a_kill_is_unlocked_only_by_one() {
    let (mut page_count, mut locked_page_count) = (0, 0);
    for seed in get_seeds(12) {
        let source =
            scripted::generate_level(seed).replace("rules: (", "rules: (bestiary_unlock: Felled, ");
        let mut battle = Battle::new(load_level(&source), seed).with_turn_limit(4);
        let mut path_cache = PathCache::default();
        let mut dead_units = Vec::new();
        let record_death = &mut |event| {
            if let Event::Died { unit } = event {
                dead_units.push(unit);
            }
        };
        while BotPolicy::Careless
            .advance_battle(&mut battle, &mut path_cache, &mut |_, _| {}, record_death)
            .is_none()
        {}

        let mut bestiary = Bestiary::default();
        bestiary.add_units(&battle, battle.units().iter().map(|(unit, _)| unit));
        let expected_ids: BTreeSet<_> = dead_units
            .into_iter()
            .map(|unit| battle.get_definition(unit))
            .filter(|definition| definition.habitats.is_some())
            .map(|definition| &definition.label.id)
            .collect();
        assert_eq!(bestiary.pages.keys().collect::<BTreeSet<_>>(), expected_ids, "seed {seed}");
        assert!(bestiary.locked_pages.keys().all(|id| !expected_ids.contains(id)), "seed {seed}");
        page_count += bestiary.pages.len();
        locked_page_count += bestiary.locked_pages.len();
    }
    assert!(page_count > 0 && locked_page_count > 0, "{page_count}, {locked_page_count}");
}
