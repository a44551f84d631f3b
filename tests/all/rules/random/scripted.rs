//! Generates small random levels with extra sides, obstacles, fog, scripts, items, growth and every
//! kind of movement rule. The templates and rules use the syntax of [`Grammar`].

use rand::RngExt;
use rand::seq::SliceRandom;

use super::characters::CHARACTER_FEATURE_GRAMMAR;
use super::grammar::Grammar;
use super::order_changes::ORDER_CHANGE_GRAMMAR;
use super::unit_memory::UNIT_MEMORY_GRAMMAR;
use super::{ground, list_tiles};

const LEVEL_TEMPLATE: &str = r#"
places: { "north": [<tile>, <tile*2>], "south": [<tile>, <tile*5>] },
sides: [(id: "beasts", foes: ["party", "enemy"]), (id: "watch", foes: [<watch_enemies>])],
vars: { "n": 0 }, switches: { "on": false }, texts: { "word": "a" }, hidden: ["hid"], <vision>
victory: [<0><victory>], defeat: [<defeat>], challenge: (description: "Try", when: [<condition>]),
rules: (combat: <combat>, <ground_rules> level_cost: Flat(15), pack_size: 3),
stats: { "rage": (consumable: true, starts_empty: true, per_turn: 1, <stat_appearance>) },
states: { <conditional_states> },
skills: { "shove": (kind: Physical, power: 1, area: 1, knockback: 2, costs: (rage: 1)), <character_skills> },
classes: { "grower": (extends: "soldier", random_growth: true, stats: (rage: 3)) },
characters: { "x": (<character>), "y": (<character>), "z": (<character>) },
party: [
    (id: "hero", character: "captain", at: [<free>], leader: true, <inventory>),
    (id: "ally", <unit> at: [<free>, <free>]),
    (id: "guest", <unit> at: [<free>], ai: (<ai>)),
    (id: "spare", <unit> reserve: true),
],
palette: [
    (id: "chief", <unit> at: [<free>], leader: true, group: "band", ai: (<ai>)),
    (id: "twin", <unit> at: [<free>], clones: <small_number>, group: "band", ai: (<ai>)),
    (id: "beast", <unit> at: [<free>], side: "beasts", ai: (<ai>)),
    (id: "watch", <unit> at: [<free>], side: "watch", ai: (<ai>)),
    (id: "lurker", <unit> at: [<free>], group: "hid", ai: (<ai>)),
    (id: "late", <unit> at: [<free>], appears: [<1><condition>], ai: (<ai>)),
    (id: "double", <unit> reserve: true, ai: (<ai>)),
    (id: "crate", character: "crate", at: [<free>, <free>], items: [<item>]),
],
events: [(id: "flag", <event>), (<event>), (<event>), <any_event*8>]"#;

const CHARACTER_GRAMMAR: &str = r#"
watch_enemies = "enemy" | "beasts" | "party" |
vision = vision: 2, | vision: 4, | |
victory = Rout | Rout | Seize(<region>) | Survive(3) | Fallen("twin") | Reaches(Unit("guest"), "north") |
defeat = LeaderFallen | AnyFallen(Unit("ally")) | | |
combat = Manual | Manual | Auto
small_number = 1 | 2 | 3
class = "grower" | "archer" | "mage" | "cleric" | "harpy" | "ghost" | "rider" | "knight"
character = class: <class>, stats: (sp: 9, rage: 3), reward: { "gold": 5 }, drops: { <item>: 50 }, <character_features>
    <discipline> skills: [<order_skills> "mend", "bless", "lull", <skill*2>], <trait_fields> <character_ai> events: [<own_event*1>]
character_ai = | | subclass: <class>, | battle_ai: [<2><row*3>], | battle_ai: [<2><row*3>],
    phases: [(name: "Wrath", when: [<1><condition>], battle_ai: [<2><row*2>])],
row = (action: <row_action>, when: [<condition*1>]) | (action: <row_action>, counter: true) | (action: Quick("feint"))
row_action = Attack | Skill(<skill>) | Skill("shove") | Item("potion") | Guard(50) | Charge(50) | Escape
    | Learned(Strongest)
skill = <ground_skill> | "shove" | "shove" | "quake" | "fire" | "leech" | "web" | "circle" | "rally" | "longshot"
    | <character_skill> | <character_skill>
item = "potion" | "bomb" | "herb" | "sleep_scroll" | "heartroot" | "paladins_seal" | "boots" | "mail"
    | "dagger" | "bow"
status = <ground_status> | "poison" | "sleep" | "snare" | "mirror" | "invincible" | "daze" | "moody" | <order_status> | <order_status>
inventory = items: [<item*3>], | items: [<item*2>], equipment: { "hand": "sword", "off_hand": "dagger" },
unit = character: <character_id>, level: <small_number>, <inventory> states: [<initial_status>], events: [<own_event*1>],
initial_status = <status> | | | |
character_id = "x" | "y" | "z"
"#;

/// The rule `ai` and its parts. The level must have the regions `north` and `south` and an entry
/// `chief`, and the grammar must define `condition` and `small_number`.
pub(super) const MOVEMENT_GRAMMAR: &str = r#"
region = "north" | "south"
ai = rules: [<rule*3>], template: <template>, target: <enemy_target>, skill: "mend", destination: <region>,
    route: ["north", "south"], <ai_option>
template = "assault" | "assault" | "assault" | "intercept" | "invasion" | "move_heal" | "wary"
    | "coward" | "patrol" | "leash" | "escort" | "rush" | "heal_assault" | "group_intercept"
ai_option = | | | detour: true | wakes_within: 3 | only: [<2><condition>] | within: <small_number> | post: <post>
rule = (range: <range>, <target_and_action>, when: [<1><condition*1>], <rule_option>)
range = Map | Map | Map | Reach | Reach | Adjacent | InPlace
target_and_action = target: <enemy_target>, action: Attack | target: <enemy_target>, action: <approach> | target: <enemy_target>, action: <approach>
    | target: <enemy_target>, action: Retreat | target: <ally_target>, action: Heal | target: <ally_target>, action: <approach>
    | target: <ally_target>, action: Use, skill: "bless" | target: <simple_enemy_target>, action: Use, skill: "lull"
    | target: <location_target>, action: <approach> | target: ClosestObstacle, action: Attack
    | target: <simple_enemy_target>, action: Use, skill: <order_skill>
approach = Approach | Advance
enemy_target = <simple_enemy_target> | <simple_enemy_target> | MostEffective(Both) | MostEffective(Magic)
simple_enemy_target = ClosestFoe | ClosestFoe | ClosestFoe | LowestHpFoe | Leader | RandomFoe
ally_target = ClosestFriend | WeakestFriend | Me
location_target = Destination | Patrol | Post | ClosestObstacle
rule_option = | | detour: true | only: [<2><condition>] | within: <small_number>, post: <post>
post = Start | Leader | Place(<region>) | Unit("chief")
"#;

const SCRIPT_GRAMMAR: &str = r#"
any_event = (<event>)
event = <timing>, <body> | <0>on: <global_timing>, <body>
own_event = (<timing>, <body>) | (<1>on: <global_timing>, <body>) | (<1>on: PhaseStart(Me), <body>)
global_timing = Start | PhaseStart(<side>) | PhaseEnd(<side>)
timing = <1>on: Moved | <1>on: Acted | <1>on: Enters(<region>) | <1>on: StopsIn(<region>)
    | <1>on: Command("Pray") | <2>on: Meets(Party, Enemy)
    | <2>on: CommandOn("Talk") | <2>on: BeforeDuel | <2>on: AfterDuel | <2>on: DealsDamage
    | <2>on: TakesDamage | <2>on: Strikes | <2>on: Struck | <2>on: Pushes | <2>on: Pushed | <2>on: Falls
body = when: [<condition*1>], then: [<instruction>, <instruction*2>], <script_option>
script_option = | | once: true | once: true | exclusive: "x" | act_at_once: true | test_only: true
instruction = <presentation> | <assignment> | <assignment> | Show("hid") | Withdraw(<unit_selector>) | Summon(<summon_parameters>)
    | Replace(<unit_selector>, <reserve>) | Move(<unit_selector>, <tile_selector>) | Join(<unit_selector>, <side>)
    | Orders(<unit_selector>, (template: <template>, skill: "mend", destination: "north", route: ["north", "south"]))
    | Change(<unit_selector>, <change>) | Hurt(<unit_selector>, <amount>) | Heal(<unit_selector>, <amount>)
    | AddState(<unit_selector>, <status>) | RemoveState(<unit_selector>, <status>) | Terrain(<tile_selector>, <terrain>)
    | Terrain(<tile_selector>, <terrain>) | Give(<unit_selector>, <item>) | Take(<unit_selector>, <item>)
    | <memory_instruction> | <memory_instruction> | <memory_instruction>
presentation = Say(<unit_selector>, "{n} {word}") | 2:Narrate("{me}, {target}") | Camera(<tile_selector>) | Sound("horn")
    | Effect("flame", <tile_selector>) | <control_flow> | <control_flow>
control_flow = Win | Lose | Lose | Enable("flag") | Disable("flag")
assignment = Set("n", 1) | Add("n", 2147483647) | Add("gold", -5) | Roll("n", 0, 3) | Switch("on", true)
    | Text("word", "b")
summon_parameters = copy: <entry>, at: <tile_selector>, most: 3, <summon_option> | character: <character_id>, at: <tile_selector>, most: 2, <summon_option>
    | character: "wolf", side: <side>, ai: (template: "assault"), at: <tile_selector>, most: 2, <summon_option>
summon_option = | turns: 1 | count: 2
reserve = "spare" | "double" | "double" | "chief"
entry = "hero" | "ally" | "guest" | "chief" | "twin" | "beast" | "late" | "double" | "crate"
side = Party | Party | Enemy | Enemy | Side("beasts") | Side("watch")
unit_selector = 1:Me | 1:Me | 1:Me | 2:Target | 2:Target | 2:Target | Unit(<entry>) | Unit(<entry>) | Leader
    | Group("band") | Group("hid") | 1:Remembered("attacker") | <side> | In(<region>)
unit_ref = 1:Me | 2:Target | Unit("chief") | Unit("late")
tile_selector = Tile<tile> | Place(<region>) | At(<unit_selector>)
terrain = "wall" | "water" | "forest" | "plain" | "embers"
amount = 0 | 3 | 9 | 999999
change = Stat(Mov, -9) | Stat(Mov, 2) | Stat(Hp, -999999) | Stat(Atk, 999999) | Experience(9999999)
    | Experience(20) | Class(<class>) | Reclass(<class>) | Subclass(<class>) | RaiseCap(5) | Skill(<skill>) | Trait("steady")
    | <battle_change> | Trait("fickle")
condition = Turn(<comparison>) | Var("n", <comparison>) | Switch("on") | Text("word", "b") | Count(<unit_selector>, <comparison>)
    | AnyFallen(<unit_selector>) | Reaches(<unit_selector>, <region>) | Not(<condition>) | Not(<condition>) | Not(<condition>)
    | Latch(<condition>) | Any([<condition>, <condition>]) | Is(<unit_ref>, <unit_selector>) | Near(<unit_ref>, <region>, 2)
    | Clone(<unit_ref>, <comparison>) | Level(<unit_ref>, <comparison>) | Range(<unit_ref>, <comparison>) | State(<unit_ref>, <status>)
    | Carries(<unit_ref>, <item>) | Percent(<unit_ref>, Hp, AtMost(60)) | 1:HasActed | 1:GroupSeesFoe
    | 1:GroupAttacked | 1:FoeWithin(2) | 2:CanBeHurt | 2:WouldNotFellMe | 2:Distance(<comparison>) | <memory_condition>
comparison = Is(1) | AtLeast(2) | AtMost(2) | MultipleOf(2)
"#;

/// A level with simple units, few scripts and nothing hidden, so that an enemy-phase prediction is
/// often conclusive.
const SIMPLE_LEVEL_TEMPLATE: &str = r#"
places: { "north": [<tile>, <tile*2>], "south": [<tile>, <tile*5>] },
sides: [(id: "beasts", foes: ["party"]), (id: "watch", foes: ["enemy"])],
vars: { "n": 0 }, switches: { "on": false }, texts: { "word": "a" }, defeat: [],
skills: { "shove": (kind: Physical, knockback: 2), <character_skills> }, classes: { "grower": (extends: "soldier") },
rules: (<ground_rules>), states: { <conditional_states> },
characters: { "x": (class: "soldier"), "y": (class: "archer", traits: [<ground_trait*1>]),
    "z": (class: "soldier", <conditional_traits> <character_features> events: [<own_event>]) },
party: [
    (id: "hero", character: "captain", at: [<free>], leader: true),
    (id: "ally", character: <character_id>, level: 9, at: [<free>]),
    (id: "guest", character: <character_id>, hp: 9, at: [<free>]),
    (id: "spare", character: "x", reserve: true),
],
palette: [
    (id: "chief", character: <character_id>, at: [<free>], group: "band", ai: (template: "assault")),
    (id: "twin", character: "x", at: [<free>], group: "hid", ai: (template: "intercept")),
    (id: "beast", character: "x", reserve: true), (id: "late", character: "x", reserve: true),
    (id: "double", character: "x", reserve: true, ai: (template: "assault")),
    (id: "crate", character: "crate", at: [<free>]),
],
events: [(id: "flag", <event>), <any_event*2>]"#;

/// The RON text of the level for `seed`. Every seventh is one of [`super::positions`].
pub fn generate_level(seed: u64) -> String {
    if seed % 7 == 4 {
        return super::positions::generate_level(seed);
    }
    generate_from_template(seed, LEVEL_TEMPLATE)
}

/// The RON text of the simple level for `seed`.
pub fn generate_simple_level(seed: u64) -> String {
    generate_from_template(seed, SIMPLE_LEVEL_TEMPLATE)
}

fn generate_from_template(seed: u64, template: &str) -> String {
    const TERRAIN_SYMBOLS: &[u8] = b"......Fn^+~#b";
    let mut grammar = Grammar::new(
        seed,
        &[
            CHARACTER_GRAMMAR,
            MOVEMENT_GRAMMAR,
            SCRIPT_GRAMMAR,
            ground::GRAMMAR,
            ORDER_CHANGE_GRAMMAR,
            UNIT_MEMORY_GRAMMAR,
            super::actions::select_grammar(seed),
            super::party::select_grammar(seed),
            CHARACTER_FEATURE_GRAMMAR,
        ],
    );
    let width = grammar.rng.random_range(5..10);
    let height = grammar.rng.random_range(3..7);
    let mut tiles = list_tiles(width, height);
    tiles.shuffle(&mut grammar.rng);
    grammar.add_rule("tile", tiles.iter().map(|tile| format!("{tile:?}")).collect());
    grammar.free_tiles = tiles;
    let fields = grammar.expand_template(&super::party::adapt_template(seed, template));
    let rows = grammar.generate_map(width, height, TERRAIN_SYMBOLS);
    format!("(map: {rows:#?}, {fields})")
}
