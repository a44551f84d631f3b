//! The movement AI agrees with the oracle, and doesn't depend on the state of the path cache.

use std::collections::BTreeSet;

use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, Event, SideId};
use sortie::simulation::BotPolicy;

use super::{create_random_battle, for_each_step, get_variant_name, is_finished, levels, oracle};
use crate::support::load_level;

#[test]
fn decisions_match_the_oracle_for_every_kind_of_rule() {
    let mut rule_kinds = BTreeSet::new();
    for seed in 0..600 {
        for_each_step(create_random_battle(seed), |before, events| {
            let [Event::DecisionMade { unit, decision }] = *events else { return };
            let allowed_decisions = oracle::list_allowed_decisions(before, unit);
            assert!(
                allowed_decisions.contains(&decision),
                "{}: {decision:?} is not in {allowed_decisions:?}\n{}",
                before.format_unit_id(unit),
                levels::generate_level(seed)
            );
            if let Some((rule_index, _)) = decision.selection {
                let rule = &before.get_movement_rules(unit)[rule_index];
                rule_kinds.insert([
                    get_variant_name(&rule.range),
                    get_variant_name(&rule.target),
                    get_variant_name(&rule.action),
                ]);
            }
        });
    }
    // For each of 4 ranges: 5 enemy targets to approach or attack, 3 ally targets to approach or
    // heal, and a destination.
    assert_eq!(rule_kinds.len(), 4 * (5 * 2 + 3 * 2 + 1), "{rule_kinds:?}");
}

#[test]
fn decisions_match_the_oracle_on_a_crowded_map() {
    let extra_tiles: String = (0..20).map(|y| format!("(10, {y}), ")).collect();
    let level_text = include_str!("../../../../benches/battle.ron")
        .replace("at: [(9, 4),", &format!("at: [{extra_tiles} (9, 4),"));
    let mut decision_count = 0;
    for_each_step(Battle::new(load_level(&level_text), 1).with_turn_limit(1), |before, events| {
        if let [Event::DecisionMade { unit, decision }] = *events {
            assert_eq!(oracle::list_allowed_decisions(before, unit), [decision]);
            decision_count += 1;
        }
    });
    assert!(decision_count > 50, "only {decision_count} decisions were checked");
}

#[test]
fn a_group_sees_an_enemy_if_any_member_can_reach_one() {
    for seed in 0..150 {
        let battle = create_random_battle(seed);
        let enemy_phase = battle.clone_for_phase(SideId::ENEMY);
        let roster = battle.get_roster(SideId::ENEMY);
        for &unit in roster {
            if !format!("{:?}", battle.get_movement_rules(unit)).contains("GroupSeesFoe") {
                continue;
            }
            let group = battle.get_group(unit);
            let is_member =
                |other| other == unit || (group.is_some() && battle.get_group(other) == group);
            let expected = roster
                .iter()
                .any(|&other| is_member(other) && oracle::has_enemy_in_range(&battle, other));
            assert_eq!(enemy_phase.get_unit(unit).group_sees_enemy, expected, "seed {seed}");
        }
    }
}

#[test]
fn a_cache_shared_by_all_levels_gives_the_same_events_as_an_empty_one() {
    let mut shared_cache = PathCache::default();
    for seed in 0..100 {
        let mut battle = create_random_battle(seed);
        let mut actual_events = Vec::new();
        let record_actual = &mut |event| actual_events.push(event);
        BotPolicy::Idle.play_battle(&mut battle.clone(), &mut shared_cache, record_actual);

        let mut expected_events = Vec::new();
        let record_expected = &mut |event| expected_events.push(event);
        while !is_finished(&battle) {
            // The command is rejected unless it is the player's turn.
            let _ = battle.apply_command(Command::EndPhase, record_expected);
            battle.step(&mut PathCache::default(), record_expected);
        }
        assert_eq!(actual_events, expected_events, "seed {seed}");
    }
}
