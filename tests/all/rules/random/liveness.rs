//! On random maps, an attacker that has an open path neither waits forever nor oscillates.

use std::collections::BTreeSet;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Command, Event, SideId, UnitId};

use super::{get_seeds, list_tiles, oracle};
use crate::support::load_level;

/// More turns than any path on these maps takes.
const TURN_COUNT: u32 = 60;
/// An attacker counts as idle if it starts no duel in this many final turns.
const OBSERVED_TURN_COUNT: u32 = 15;
const PARTY_SIZE: i32 = 2;
const TERRAIN_SYMBOLS: &[u8] = b"......F^^###~";

/// The fields of the entry at `index`, other than `id` and `at`. The party's entries come first.
fn generate_entry_fields(index: i32, rng: &mut Pcg32) -> String {
    let character = ["melee", "melee", "ranged"].choose(rng).unwrap();
    let target =
        ["ClosestFoe", "LowestHpFoe", "MostEffective(Both)", "Leader"].choose(rng).unwrap();
    match rng.random_range(0..8) {
        _ if index == 0 => r#"character: "melee", leader: true"#.to_owned(),
        _ if index < PARTY_SIZE => r#"character: "melee""#.to_owned(),
        0 => r#"character: "crate""#.to_owned(),
        1 | 2 => format!("character: {character:?}"),
        _ => format!(r#"character: {character:?}, ai: (template: "assault", target: {target})"#),
    }
}

/// A level in which no unit dies. In the first turns, scripts move the leader and change a tile.
fn generate_level(seed: u64) -> String {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let width = rng.random_range(6..13);
    let height = rng.random_range(3..8);
    let mut free_tiles = list_tiles(width, height);
    free_tiles.shuffle(rng);
    let mut party = String::new();
    let mut palette = String::new();
    for index in 0..rng.random_range(6..13) {
        let tile = free_tiles.pop().unwrap();
        let fields = generate_entry_fields(index, rng);
        let entries = if index < PARTY_SIZE { &mut party } else { &mut palette };
        *entries += &format!("(id: \"u{index}\", at: [{tile:?}], {fields}),\n");
    }
    let mut map = vec![vec!['.'; width]; height];
    for &(x, y) in &free_tiles {
        map[y][x] = TERRAIN_SYMBOLS[rng.random_range(0..TERRAIN_SYMBOLS.len())].into();
    }
    let rows: Vec<String> = map.iter().map(String::from_iter).collect();
    let movement_points = rng.random_range(2..5);
    let leader_destination = free_tiles[0];
    let cleared_tile = free_tiles[1];
    format!(
        r#"(map: {rows:#?}, party: [{party}], palette: [{palette}],
        skills: {{
            "cut": (kind: Physical, formula: "1"), "shoot": (kind: Physical, formula: "1", range: (2, 2)),
        }},
        classes: {{ "foot": (stats: (hp: 99999, mov: {movement_points})) }},
        characters: {{ "melee": (class: "foot", attack: "cut"), "ranged": (class: "foot", attack: "shoot") }},
        events: [
            (on: PhaseStart(Party), when: [Turn(Is(3))], then: [Move(Leader, Tile{leader_destination:?})]),
            (on: PhaseEnd(Enemy), when: [Turn(Is(5))], then: [Terrain(Tile{cleared_tile:?}, "plain")]),
        ])"#
    )
}

/// Whether `unit` has an open path to a tile from which it could attack a party unit.
fn has_open_path(battle: &Battle, unit: UnitId) -> bool {
    let distances = battle.get_combatant(unit).compute_all_attack_distances();
    let party = battle.get_roster(SideId::PARTY);
    oracle::list_open_tiles(battle, unit).into_iter().any(|pos| {
        party.iter().any(|&member| distances.contains(battle.get_unit(member).pos.distance(pos)))
    })
}

#[test]
fn every_attacker_with_an_open_path_eventually_attacks() {
    let mut detour_count = 0;
    for seed in get_seeds(150) {
        let level_text = generate_level(seed);
        let mut battle = Battle::new(load_level(&level_text), seed);
        let path_cache = &mut PathCache::default();
        battle.run_to_player_turn(path_cache, &mut |_| {});
        let enemies = battle.get_roster(SideId::ENEMY).iter().copied();
        let mut idle_attackers: BTreeSet<_> =
            enemies.filter(|&unit| !battle.get_movement_rules(unit).is_empty()).collect();
        while battle.turn() <= TURN_COUNT {
            let is_observed = battle.turn() > TURN_COUNT - OBSERVED_TURN_COUNT;
            battle.apply_command(Command::EndPhase, &mut |_| {}).unwrap();
            battle.run_to_player_turn(path_cache, &mut |event| {
                if is_observed && let Event::DuelStarted { attacker, .. } = event {
                    idle_attackers.remove(&attacker);
                }
            });
            detour_count +=
                battle.units().rows().iter().filter(|unit| unit.detour_goal.is_some()).count();
        }
        for unit in idle_attackers {
            assert!(
                !has_open_path(&battle, unit),
                "seed {seed}: {} is idle but has an open path\n{level_text}",
                battle.format_unit_id(unit)
            );
        }
    }
    assert!(detour_count > 30, "only {detour_count} turns were spent on detours");
}
