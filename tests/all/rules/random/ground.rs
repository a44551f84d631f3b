//! Random levels with movement types, line of sight, zones of control, auras, contact damage and
//! concealment.

use pathfinding::prelude::dijkstra;
use rand::RngExt;
use rand::seq::SliceRandom;
use sortie::prediction::ThreatMap;
use sortie::rules::movement::{MovementProfile, MovementRange, PathCache, find_move_path};
use sortie::rules::{Battle, Event, Pos, SideId, UnitId};
use sortie::simulation::BotPolicy;

use super::grammar::Grammar;
use super::order_changes::ORDER_CHANGE_GRAMMAR;
use super::{get_seeds, list_tiles, oracle, scripted};
use crate::support::load_level;

/// The rules that add these features to the other generators. They use only built-in data.
pub(super) const GRAMMAR: &str = r#"
ground_rules = | | line_of_sight: true, | zone_of_control: true, | line_of_sight: true, zone_of_control: true,
ground_fields = | | tags: ["horse"], | tags: ["woodland"], vision: 1, | vision: 5, | traits: [<ground_trait>],
ground_trait = "banner" | "miasma" | "thorns"
ground_status = <ground_trait> | "nimble" | "veiled" | "veiled" | "sanctuary"
ground_skill = "lob" | "lob" | "vanish" | "briar" | "sanctuary"
"#;

const LEVEL_TEMPLATE: &str = r#"
places: { "north": [<free>], "south": [<free>] }, defeat: [], <vision>
rules: (line_of_sight: <switch>, zone_of_control: <switch>),
terrain: {
    "wall": (extends: "wall", cost_for: { "climber": 2 }), "forest": (extends: "forest", cost_for: { "horse": 3, "climber": 1 }),
    "water": (extends: "water", cost_for: { "woodland": 2 }),
},
skills: { "spend": (kind: Physical, power: 9, range: (1, 2), costs: (hp: 6)), "shove": (kind: Physical, knockback: 2) },
states: {
    "hidden": (unseen: true), "exempt": (untargetable: true), "agile": (ignores_zones: true),
    "storm": (aura: (radius: 3, affects: Everyone, bonus: (agi: 4, def: -2), per_turn: -1)),
},
characters: { "x": (<character>), "y": (<character>), "z": (<character>), "climber": (class: "soldier", tags: ["climber"]) },
party: [(id: "hero", <unit> leader: true), (id: "ally", <unit>), (id: "guest", <unit> ai: (<ai>))],
palette: [
    (id: "chief", <unit> leader: true, ai: (<ai>)), (id: "e", <unit> group: "band", ai: (<ai>)),
    (id: "f", <unit> group: "band", ai: (<ai>)), (id: "g", <unit> clones: 3, ai: (template: "assault")),
    (id: "crate", character: "crate", at: [<free>], states: [<status*1>]),
]"#;

const LEVEL_GRAMMAR: &str = r#"
switch = true | true | false
vision = | | vision: 3,
character = class: <class>, stats: (sp: 12), skills: ["mend", "bless", "lull", <skill*2>], <ground_fields> <battle_ai>
class = "soldier" | "ranger" | "outrider" | "mage" | "harpy" | "crossbowman"
skill = <ground_skill> | "lob" | "spend" | "shove"
battle_ai = | | battle_ai: [(action: Skill("lob"), slot: 1), (action: Attack, slot: 2), (action: Skill("fire"), counter: true)],
unit = character: <character_id>, at: [<free>], hp: 8, states: [<status*1>], | character: <character_id>, at: [<free>], states: [<status*2>],
character_id = "x" | "y" | "z" | "x" | "y" | "z" | "climber"
status = <ground_status> | <ground_status> | "hidden" | "exempt" | "agile" | "storm"
condition = Turn(AtMost(2)) | 2:CanBeHurt | 2:WouldNotFellMe | 1:FoeWithin(3) | 1:GroupSeesFoe
small_number = 2 | 4
"#;

fn create_battle(seed: u64) -> Battle {
    const TERRAIN_SYMBOLS: &[u8] = b".......Fb~###";
    let mut grammar = Grammar::new(
        seed,
        &[scripted::MOVEMENT_GRAMMAR, ORDER_CHANGE_GRAMMAR, GRAMMAR, LEVEL_GRAMMAR],
    );
    let width = grammar.rng.random_range(6..13);
    let height = grammar.rng.random_range(4..9);
    grammar.free_tiles = list_tiles(width, height);
    grammar.free_tiles.shuffle(&mut grammar.rng);
    let fields = grammar.expand_template(LEVEL_TEMPLATE);

    let mut map = vec![vec!['.'; width]; height];
    for &(x, y) in &grammar.free_tiles {
        map[y][x] = TERRAIN_SYMBOLS[grammar.rng.random_range(0..TERRAIN_SYMBOLS.len())].into();
    }
    let rows: Vec<String> = map.iter().map(String::from_iter).collect();
    Battle::new(load_level(&format!("(map: {rows:?}, {fields})")), seed).with_turn_limit(4)
}

fn iter_active_units(battle: &Battle) -> impl Iterator<Item = UnitId> {
    battle.units().iter().filter(|(_, unit)| unit.is_active()).map(|(id, _)| id)
}

/// The cost of entering `pos` for `unit`, from the names of its tags.
fn get_reference_cost(battle: &Battle, unit: UnitId, pos: Pos) -> Option<u32> {
    let data = battle.data();
    let terrain = &data.terrain[*battle.map().get(pos)?];
    let tags: Vec<_> = battle.get_character(unit).iter_tags(data).collect();
    let has_tag = |bit: u32| tags.contains(&&data.movement_tags[bit.ilog2() as usize]);
    let tag_costs = terrain.tag_costs.iter().filter(|&&(bit, _)| has_tag(bit));
    let untagged = MovementProfile { tags: 0, ..MovementProfile::for_unit(battle, unit) };
    let cost = tag_costs.map(|&(_, cost)| cost).min().or(untagged.get_entry_cost(terrain));
    cost.filter(|&cost| cost <= untagged.movement_points)
}

#[test]
fn lines_of_sight_are_symmetric_and_match_the_oracle() {
    let mut blocked_count = 0;
    for seed in get_seeds(20) {
        let battle = create_battle(seed);
        for from in battle.map().iter_positions() {
            for to in battle.map().iter_positions() {
                let actual = battle.has_line_of_sight(from, to);
                assert_eq!(actual, battle.has_line_of_sight(to, from), "seed {seed}: {from} {to}");
                assert_eq!(
                    actual,
                    oracle::has_line_of_sight(&battle, from, to),
                    "seed {seed}: {from} {to}"
                );
                blocked_count += usize::from(!actual);
            }
        }
    }
    assert!(blocked_count > 1_000, "only {blocked_count} lines were blocked");
}

#[test]
fn a_shared_cache_matches_a_whole_map_search_for_every_profile() {
    let path_cache = &mut PathCache::default();
    for seed in get_seeds(30) {
        let battle = &create_battle(seed);
        let skills = &battle.data().skills;
        let skill = &skills[skills.find(|skill| skill.label.id == "longshot").unwrap()];
        for unit in iter_active_units(battle) {
            let profile = MovementProfile::for_unit(battle, unit);
            let start = battle.get_unit(unit).pos;
            let iter_steps = |pos: &Pos| {
                let neighbours = pos.neighbours().into_iter();
                neighbours.filter_map(|next| Some((next, get_reference_cost(battle, unit, next)?)))
            };
            for centre in battle.map().iter_positions().step_by(9) {
                let is_goal = |&pos: &Pos| {
                    skill.is_in_range(pos.distance(centre))
                        && oracle::has_line_of_sight(battle, pos, centre)
                };
                let expected = dijkstra(&start, iter_steps, is_goal).map(|(_, cost)| cost);
                let goal = battle.create_skill_goal(skill, centre);
                let actual = path_cache.find_path_cost(battle, profile, start, goal, u32::MAX);
                assert_eq!(actual, expected, "seed {seed}: {unit:?} to {centre}");
            }
        }
    }
}

#[test]
fn the_path_to_each_reachable_tile_has_its_cost_and_crosses_no_zone() {
    for seed in get_seeds(30) {
        let battle = &create_battle(seed);
        for unit in iter_active_units(battle) {
            for tile in MovementRange::for_unit(battle, unit).iter_tiles() {
                let path = find_move_path(battle, unit, tile.pos).unwrap();
                let costs = path[1..].iter().map(|&pos| get_reference_cost(battle, unit, pos));
                assert_eq!(costs.sum::<Option<u32>>(), Some(tile.cost), "seed {seed}: {path:?}");
                let mut crossed_tiles = path[1..].iter().rev().skip(1);
                let crosses_zone = battle.is_stopped_by_zones(unit)
                    && crossed_tiles.any(|&pos| battle.is_next_to_known_enemy(unit, pos));
                assert!(!crosses_zone, "seed {seed}: {path:?}");
            }
        }
    }
}

/// A debug build also checks every command of the bot and of the movement AI for legality.
#[test]
fn decisions_match_the_oracle_and_attacks_are_in_the_threat_map() {
    let path_cache = &mut PathCache::default();
    let mut attack_count = 0;
    let mut arc_count = 0;
    for seed in get_seeds(200) {
        let mut battle = create_battle(seed);
        let mut threats = ThreatMap::new(&battle, []);
        while battle.get_outcome().is_none() {
            if battle.accepts_commands() {
                BotPolicy::Careless.advance_battle(
                    &mut battle,
                    path_cache,
                    &mut |_, _| {},
                    &mut |_| {},
                );
                continue;
            }
            let before = battle.clone();
            let mut events = Vec::new();
            battle.step(path_cache, &mut |event| events.push(event));
            match events[..] {
                [Event::DecisionMade { unit, decision }] => {
                    let allowed = oracle::list_allowed_decisions(&before, unit);
                    assert!(
                        allowed.contains(&decision),
                        "seed {seed}: {events:?} not in {allowed:?}"
                    );
                    threats = ThreatMap::new(&before, [unit]);
                }
                [Event::DuelStarted { attacker, defender, .. }]
                    if battle.get_unit(defender).side != SideId::OBSTACLES =>
                {
                    let [from, to] = [attacker, defender].map(|unit| battle.get_unit(unit).pos);
                    let attackers: Vec<_> = threats.iter_attackers(&battle, to).collect();
                    assert_eq!(attackers, [attacker], "seed {seed}");
                    attack_count += 1;
                    arc_count += usize::from(!battle.has_line_of_sight(from, to));
                }
                _ => {}
            }
        }
    }
    assert!(
        attack_count > 500 && arc_count > 10,
        "{attack_count} attacks, of which {arc_count} arced"
    );
}
