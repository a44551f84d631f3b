//! Generates random levels with pushes, traps, siege weapons, moving obstacles, and actions that are
//! aimed at a tile.

use rand::RngExt;
use rand::seq::SliceRandom;
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Event, PendingStep};
use sortie::simulation::BotPolicy;

use super::grammar::Grammar;
use super::{get_seeds, is_finished, list_tiles, oracle};
use crate::support::load_level;

const LEVEL_TEMPLATE: &str = r#"
places: { "north": [<tile>, <tile*2>], "south": [<tile>, <tile*5>] }, defeat: [], <vision>
rules: (collision_damage: <collision_damage>, line_of_sight: <switch>),
skills: {
    "shove": (kind: Physical, accuracy: 80, area: 1, knockback: 2),
    "gust": (kind: Debuff, range: (1, 3), area: 1, knockback: <knockback>),
    "blaze": (kind: Buff, range: (1, 2), area: 1, sp: 1, tile: Terrain(<terrain>)),
    "stack": (kind: Buff, sp: 1, tile: Summon(character: "cart", turns: 1)),
},
characters: {
    "x": (<character>), "y": (<character>),
    "cart": (extends: "loose_crate", stats: (mov: 2)),
},
party: [
    (id: "hero", character: "x", at: [<free>, <free>], leader: true),
    (id: "ally", character: "y", at: [<free>]),
    (id: "guest", character: "y", at: [<free>], ai: (<ai>)),
],
palette: [
    (id: "chief", character: "x", at: [<free>, <free>], leader: true, ai: (<ai>)),
    (id: "twin", character: "y", at: [<free>, <free>], ai: (<ai>)),
    (id: "cart", character: "cart", at: [<free>, <free>], <obstacle_ai>),
],
events: [
    (on: CommandAt(name: "Dig", range: (0, 2), <tile_filter>), once: <switch>, when: [<command_condition>],
        then: [<instruction>]),
    (on: Enters("north"), once: true, then: [Hurt(Me, 3)]),
]"#;

const GRAMMAR: &str = r#"
vision = vision: 3, | |
switch = true | false
collision_damage = 0 | 3 | 30
knockback = -3 | -1 | 2
terrain = "embers" | "chasm" | "spike_trap" | "ballista" | "wall"
character = class: <class>, stats: (sp: 20), skills: [<push>, "gust", "blink", "set_trap", "ice_bridge",
    "call_spirit", "blaze", "stack", "send"]
class = "soldier" | "archer" | "harpy" | "knight"
push = "shove" | "grapple" | "trample"
ai = rules: [<rule>, <rule*2>], template: "assault", destination: "south"
rule = (range: <range>, target: <target>, action: Use, skill: <tile_skill>, when: [<condition>], <leash>)
    | (range: <range>, target: <enemy_target>, action: Use, skill: "ballista_bolt", <leash>)
    | (range: <range>, target: <target>, action: Command, command: "Dig", when: [<condition>], <leash>)
    | (range: Reach, target: <foe>, action: Use, skill: "gust", when: [<condition>])
foe = ClosestFoe | MostEffective(Both)
condition = Turn(Is(1)) | Turn(MultipleOf(2)) |
leash = | | within: 2
range = Map | Reach | Reach | Adjacent | InPlace
tile_skill = "blink" | "blink" | "set_trap" | "ice_bridge" | "call_spirit" | "blaze" | "stack" | "send"
enemy_target = ClosestFoe | LowestHpFoe | MostEffective(Both) | Leader | RandomFoe | ClosestObstacle
target = <enemy_target> | <enemy_target> | Me | ClosestFriend | WeakestFriend | Destination | Post
obstacle_ai = | ai: (rules: [(range: Map, target: <obstacle_target>, action: Approach)], destination: "north",
    route: ["north", "south"])
obstacle_target = Destination | Patrol | ClosestObstacle
command_condition = | | Is(Target, Party) | Is(Me, In("north"))
tile_filter = | onto: ["plain", "wall"] | place: "south"
instruction = Terrain(Aimed, <terrain>) | Move(Me, Aimed) | Hurt(Target, 5)
    | Summon(character: "wolf", at: Aimed, most: 1)
"#;

/// The RON text of the level for `seed`.
pub fn generate_level(seed: u64) -> String {
    const TERRAIN_SYMBOLS: &[u8] = b".......F~#U!L";
    let mut grammar = Grammar::new(seed, &[GRAMMAR]);
    let width = grammar.rng.random_range(6..10);
    let height = grammar.rng.random_range(4..7);
    let mut tiles = list_tiles(width, height);
    tiles.shuffle(&mut grammar.rng);
    grammar.add_rule("tile", tiles.iter().map(|tile| format!("{tile:?}")).collect());
    grammar.free_tiles = tiles;
    let fields = grammar.expand_template(LEVEL_TEMPLATE);
    format!("(map: {:#?}, {fields})", grammar.generate_map(width, height, TERRAIN_SYMBOLS))
}

#[test]
fn positional_decisions_match_the_oracle() {
    let mut counts = [0; 4];
    for seed in get_seeds(60) {
        let mut battle = Battle::new(load_level(&generate_level(seed)), seed).with_turn_limit(3);
        let mut path_cache = PathCache::default();
        while !is_finished(&battle) {
            if battle.get_pending_step() == PendingStep::PlayerCommand {
                BotPolicy::Careless.advance_battle(
                    &mut battle,
                    &mut path_cache,
                    &mut |_, _| {},
                    &mut |_| {},
                );
                continue;
            }
            let before = battle.clone();
            battle.step(&mut path_cache, &mut |event| match event {
                Event::DecisionMade { unit, decision } => {
                    let allowed_decisions = oracle::list_allowed_decisions(&before, unit);
                    assert!(
                        allowed_decisions.contains(&decision),
                        "seed {seed}: {event:?}, expected {allowed_decisions:?}"
                    );
                }
                Event::Collided { .. } => counts[0] += 1,
                Event::TerrainTriggered { .. } => counts[1] += 1,
                Event::Warped { .. } => counts[2] += 1,
                Event::Appeared { .. } => counts[3] += 1,
                _ => {}
            });
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}
