//! The fast paths for large battles, which small maps never use, change no decision.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use sortie::rules::movement::{MultiGoalKey, PathCache};
use sortie::rules::{Battle, Command, DistanceSet, Event, PendingStep};

use super::grammar::Grammar;
use super::order_changes::ORDER_CHANGE_GRAMMAR;
use super::{get_seeds, ground, is_finished, oracle, scripted};
use crate::support::load_level;

const MAP_HEIGHT: usize = 40;
/// At least the number of `<free>` placeholders that the level expands.
const MIN_FREE_TILE_COUNT: usize = 64;
/// The oracle searches the whole map, so it checks only one in this many decisions.
const ORACLE_INTERVAL: usize = 7;

/// The units have low HP, so that many die while the cache is in use.
const LEVEL_TEMPLATE: &str = r#"
places: { "north": [<free>, <free>], "south": [<free>] }, victory: [], defeat: [], rules: (<ground_rules>),
sides: [(id: "beasts", foes: ["party", "enemy"])],
skills: {
    "cut": (kind: Physical, power: 4), "shove": (kind: Physical, power: 1, area: 2, knockback: 3),
    "bow": (kind: Physical, power: 3, range: (2, 2)), "gun": (kind: Physical, power: 3, range: (3, 5)),
},
classes: { "foot": (stats: (hp: 9, sp: 9, mov: 4)), "flier": (extends: "foot", flies: true) },
characters: { "x": (<character>), "y": (<character>), "z": (<character>) },
events: [(on: PhaseEnd(Party), then: [<map_change*1>]), (on: Falls, when: [Clone(Me, Is(2))], then: [<map_change*1>])],
party: [(id: "hero", <squad> leader: true), (id: "p", <squad>), (id: "q", <squad> states: [<ground_status>])],
palette: [
    (id: "chief", character: "x", at: [<free>], leader: true), (id: "e", <squad>), (id: "f", <squad>),
    (id: "g", <squad>), (id: "beast", side: "beasts", <squad>), <crates*1>
]"#;

const GRAMMAR: &str = r#"
character = class: <class>, attack: <attack>, stats: (mov: <mov>), skills: ["mend", "bless", "lull"]
class = "foot" | "foot" | "foot" | "flier"
attack = "cut" | "cut" | "shove" | "shove" | "bow" | "gun"
mov = 0 | 0 | 2 | 5
squad = character: <character_id>, at: [<six_tiles>], ai: (<squad_ai>),
six_tiles = <free>, <free>, <free>, <free>, <free>, <free>
crates = (id: "crate", character: "crate", at: [<six_tiles>, <six_tiles>])
squad_ai = <ai> | <ai> | template: "assault" | template: "assault", detour: true
character_id = "x" | "y" | "z"
map_change = Terrain(Place(<region>), "wall") | Terrain(At(Unit("e")), "forest") | Move(Unit("p.1"), Place(<region>))
condition = Turn(AtMost(2)) | 2:Clone(Target, AtLeast(3)) | 2:Clone(Target, Is(1)) | 2:CanBeHurt | 1:HasActed
small_number = 3 | 9 | 20
"#;

/// The rows of a map in one of four styles, which `seed` selects.
fn generate_map(seed: u64, width: usize, rng: &mut Pcg32) -> Vec<String> {
    let mut generate_symbol = |x: usize, y: usize| match seed % 4 {
        // Open ground, where many path costs tie.
        0 => b'.',
        // Mixed terrain.
        1 => b"......FFn~##"[rng.random_range(0..12)],
        // Rooms, some of which have no door.
        2 if (x % 6 == 5 || y % 6 == 5) && rng.random_ratio(7, 8) => b'#',
        // One winding corridor.
        3 if x % 4 == 3 && y != (x / 4 % 2) * (MAP_HEIGHT - 1) => b"####~"[x / 4 % 5],
        _ => b"......F"[rng.random_range(0..7)],
    };
    (0..MAP_HEIGHT)
        .map(|y| (0..width).map(|x| char::from(generate_symbol(x, y))).collect())
        .collect()
}

/// The start tiles of the units. They lie on short diagonal lines, whose tiles are equally far from
/// many other tiles.
fn generate_start_tiles(seed: u64, map: &[String], rng: &mut Pcg32) -> Vec<(usize, usize)> {
    let max_extent = [14, 25, 60][seed as usize % 3];
    let mut tiles = Vec::new();
    while tiles.len() < MIN_FREE_TILE_COUNT {
        let first_x = rng.random_range(0..map[0].len().min(max_extent));
        let first_y = rng.random_range(0..MAP_HEIGHT.min(max_extent));
        for (x, y) in (0..6).map(|offset| (first_x + offset, first_y + offset)) {
            let symbol = map.get(y).and_then(|row| row.as_bytes().get(x));
            if symbol.is_some_and(|&symbol| symbol != b'#') && !tiles.contains(&(x, y)) {
                tiles.push((x, y));
            }
        }
    }
    // In some levels the sides are intermixed.
    if seed % 5 == 4 {
        tiles.shuffle(rng);
    }
    tiles
}

fn generate_level(seed: u64) -> String {
    let mut grammar = Grammar::new(
        seed,
        &[scripted::MOVEMENT_GRAMMAR, ground::GRAMMAR, ORDER_CHANGE_GRAMMAR, GRAMMAR],
    );
    let width = grammar.rng.random_range(40..=60);
    let map = generate_map(seed, width, &mut grammar.rng);
    grammar.free_tiles = generate_start_tiles(seed, &map, &mut grammar.rng);
    format!("(map: {map:#?}, {})", grammar.expand_template(LEVEL_TEMPLATE))
}

#[test]
fn decisions_match_the_oracle_and_an_empty_cache() {
    let mut decision_count = 0;
    let mut multi_goal_count = 0;
    let mut death_or_push_count = 0;
    for seed in get_seeds(12) {
        let mut battle = Battle::new(load_level(&generate_level(seed)), seed).with_turn_limit(3);
        let mut path_cache = PathCache::default();
        while !is_finished(&battle) {
            // The command is rejected unless it is the player's turn.
            let _ = battle.apply_command(Command::EndPhase, &mut |_| {});
            if let PendingStep::Decision(unit) = battle.get_pending_step() {
                let actual = battle.preview_decision(unit, &mut path_cache, &mut ());
                let expected = battle.preview_decision(unit, &mut PathCache::default(), &mut ());
                assert_eq!(actual, expected, "seed {seed}: {}", battle.format_unit_id(unit));
                decision_count += 1;
                if decision_count % ORACLE_INTERVAL == 0 {
                    let allowed = oracle::list_allowed_decisions(&battle, unit);
                    assert!(
                        allowed.contains(&actual),
                        "seed {seed}: {actual:?} not in {allowed:?}"
                    );
                }
                let key = MultiGoalKey::for_enemies(&battle, battle.side(), DistanceSet::ADJACENT);
                multi_goal_count += usize::from(key.is_some());
            }
            battle.step(&mut path_cache, &mut |event| {
                if let Event::Died { .. } | Event::Pushed { .. } = event {
                    death_or_push_count += 1;
                }
            });
        }
    }
    assert!(
        2 * multi_goal_count > decision_count,
        "only {multi_goal_count} of {decision_count} decisions could use a multi-source field"
    );
    assert!(death_or_push_count > 50, "only {death_or_push_count} units died or were pushed");
}
