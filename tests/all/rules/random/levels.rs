//! Generates small, crowded random levels with varied movement rules and battle AI.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::list_tiles;

/// The fields that all generated levels share.
const DATA_FIELDS: &str = r#"
terrain: {
    "forest": (symbol: 'F', cost: 2, bonus: (def: 2, rea: 3)), "hill": (symbol: 'n', cost: 3, bonus: (atk: 2, agi: 4)),
    "embers": (symbol: '^', per_turn: -3), "shrine": (symbol: '+', per_turn: 4), "water": (symbol: '~', cost: 9),
},
skills: {
    "cut": (kind: Physical, power: 2, accuracy: 85, critical: 10), "bow": (kind: Physical, power: 3, range: (2, 2)),
    "smash": (kind: Physical, power: 6, accuracy: 60, sp: 2), "jab": (kind: Physical, uses: 1),
    "fire": (kind: Magic, power: 4, range: (1, 2), sp: 1, element: "fire"), "bolt": (kind: Magic, range: (3, 4), uses: 2),
    "quake": (kind: Physical, power: 2, accuracy: 70, area: 2, knockback: 2), "leech": (kind: Magic, formula: "foe.hp / 3", drain: 50),
    "lull": (kind: Debuff, accuracy: 80, range: (1, 2), gives: { "sleep": 60, "poison": 50 }, sp: 1),
    "gleam": (kind: Buff, gives: { "mirror": 100, "valour": 100 }, cures: ["poison"], area: 1, uses: 1),
    "mend": (kind: Heal, power: 4, sp: 1), "pray": (kind: Heal, power: 2, range: (1, 3)),
},
classes: {
    "foot": (attack: "cut"), "archer": (attack: "bow"), "unarmed": (),
    "flier": (attack: "cut", flies: true, damage_taken: { "fire": 150 }),
},
vars: { "alarm": 1 },"#;

const SKILLS: [&str; 11] =
    ["quake", "leech", "lull", "gleam", "cut", "smash", "jab", "fire", "bolt", "mend", "pray"];
/// The first [`ENEMY_TARGET_COUNT`] select an enemy.
const TARGETS: [&str; 11] = [
    "ClosestFoe",
    "MostEffective(Physical)",
    "MostEffective(Magic)",
    "MostEffective(Both)",
    "LowestHpFoe",
    "Leader",
    "RandomFoe",
    "ClosestFriend",
    "WeakestFriend",
    "Me",
    "Destination",
];
const ENEMY_TARGET_COUNT: usize = 7;
/// The built-in movement templates that the levels use.
pub const TEMPLATES: [&str; 13] = [
    "assault",
    "intercept",
    "defense",
    "invasion",
    "group_intercept",
    "heal",
    "move_heal",
    "stationary_heal",
    "heal_assault",
    "heal_intercept",
    "heal_defense",
    "heal_invasion",
    "group_heal_intercept",
];
/// The conditions that are valid both in a movement rule and in a battle AI row.
const MAP_CONDITIONS: [&str; 8] = [
    "HasActed",
    "Not(WasAttacked)",
    "GroupSeesFoe",
    "Turn(MultipleOf(2))",
    "Latch(Percent(Me, Hp, AtMost(60)))",
    r#"Any([Terrain(Me, "forest"), Var("alarm", Is(1))])"#,
    "Stat(Me, Def, AtLeast(2))",
    "Percent(Me, Sp, AtLeast(50))",
];
/// The conditions that are valid only in a battle AI row.
const DUEL_CONDITIONS: [&str; 4] = [
    "Round(Is(1))",
    "Round(AtLeast(2))",
    r#"Class(Foe, "foot")"#,
    "Latch(Percent(Foe, Hp, AtMost(70)))",
];

/// Battle AI actions, in which `_` stands for a skill.
const COMMON_ROW_ACTIONS: [&str; 4] = ["Attack", "Skill(_)", "Skill(_)", "Quick(_)"];
const RARE_ROW_ACTIONS: [&str; 10] = [
    "Critical",
    "SureCritical",
    "Nothing",
    "Guard(50)",
    "Charge(50)",
    "Escape",
    "Learned(Strongest)",
    "Learned(Cheapest)",
    "Learned(Debuff)",
    "Learned(Healing)",
];
/// The last is not valid for a `Quick` row.
const ROW_OPTIONS: [&str; 9] = [
    "",
    "",
    "",
    "slot: 1,",
    "slot: 2,",
    "counter: true,",
    "aim: Friend,",
    "aim: OtherFriend,",
    "slot: 1, continuous: true,",
];
const TERRAIN_SYMBOLS: [&str; 13] =
    [".", ".", ".", ".", ".", ".", "F", "n", "^", "+", "~", "#", "#"];

/// Generates the RON text of the parts of a level.
struct Generator {
    rng: Pcg32,
}

impl Generator {
    fn choose_text(&mut self, alternatives: &[&'static str]) -> &'static str {
        alternatives.choose(&mut self.rng).unwrap()
    }

    /// A number from 0 to `max`, inclusive.
    fn choose_number(&mut self, max: usize) -> usize {
        self.rng.random_range(0..=max)
    }

    /// One of `conditions` with a probability of 1/3, and otherwise the empty string.
    fn choose_optional_condition(&mut self, conditions: &[&'static str]) -> &'static str {
        if self.choose_number(2) == 0 { self.choose_text(conditions) } else { "" }
    }

    /// Up to `max_count` results of `generate_item`, each followed by a comma.
    fn generate_list(
        &mut self,
        max_count: usize,
        generate_item: fn(&mut Self) -> String,
    ) -> String {
        (0..self.choose_number(max_count)).map(|_| generate_item(self) + ", ").collect()
    }

    fn generate_skill_id(&mut self) -> String {
        format!("{:?}", self.choose_text(&SKILLS))
    }

    fn generate_row(&mut self) -> String {
        let is_rare = self.choose_number(3) == 0;
        let actions = if is_rare { &RARE_ROW_ACTIONS[..] } else { &COMMON_ROW_ACTIONS };
        let action = self.choose_text(actions).replace('_', &self.generate_skill_id());
        let option_count = ROW_OPTIONS.len() - usize::from(action.starts_with("Quick"));
        let option = self.choose_text(&ROW_OPTIONS[..option_count]);
        let priority = self.choose_number(1);
        let weight = 50 * self.choose_number(2);
        let is_estimated = self.choose_number(4) > 0;
        let conditions = [&MAP_CONDITIONS[..], &DUEL_CONDITIONS].concat();
        let condition = self.choose_optional_condition(&conditions);
        format!(
            "(action: {action}, {option} priority: {priority}, weight: {weight}, \
            estimate: {is_estimated}, when: [{condition}])"
        )
    }

    /// The character `c{index}`, as an element of `characters`.
    fn generate_character(&mut self, index: usize) -> String {
        let class = self.choose_text(&["foot", "foot", "archer", "flier", "unarmed"]);
        let stats: String = ["sp", "atk", "def", "mag", "res", "skl", "rea", "agi", "mov"]
            .map(|stat| format!("{stat}: {}, ", self.choose_number(5)))
            .concat();
        let skills = self.generate_list(2, Self::generate_skill_id) + r#""mend", "pray""#;
        let max_row_count = 4 * self.choose_number(1);
        let rows = self.generate_list(max_row_count, Self::generate_row);
        let phase_rows = self.generate_list(max_row_count / 2, Self::generate_row);
        let phases = if phase_rows.is_empty() {
            String::new()
        } else {
            format!("(when: [Percent(Me, Hp, AtMost(60))], battle_ai: [{phase_rows}])")
        };
        let option = self.choose_text(&[
            "",
            "",
            "personality: Cunning,",
            "otherwise: Nothing,",
            "impact: 1,",
        ]);
        format!(
            "\"c{index}\": (class: {class:?}, stats: (hp: 24, {stats}), skills: [{skills}], \
            {option} phases: [{phases}], battle_ai: [{rows}]),\n"
        )
    }

    fn generate_movement_rule(&mut self) -> String {
        let range = self.choose_text(&["Map", "Reach", "Adjacent", "InPlace"]);
        let target = self.choose_text(&TARGETS);
        let action = self.choose_text(&["Approach", "Attack", "Heal"]);
        let condition = self.choose_optional_condition(&MAP_CONDITIONS);
        format!("(range: {range}, target: {target}, action: {action}, when: [{condition}])")
    }

    fn generate_ai_field(&mut self) -> String {
        let rules = self.generate_list(3, Self::generate_movement_rule);
        let template = self.choose_text(&TEMPLATES);
        let target = self.choose_text(&TARGETS[..ENEMY_TARGET_COUNT]);
        let skill = self.choose_text(&["mend", "pray"]);
        format!(
            "ai: (rules: [{rules}], template: {template:?}, target: {target}, skill: {skill:?}, \
            destination: \"goal\")"
        )
    }

    /// The entry `u{index}`, with one unit of the character `c{index}` on `tile`.
    fn generate_entry(&mut self, index: usize, tile: (usize, usize), has_ai: bool) -> String {
        let ai_field = self.generate_ai_field();
        let ai_field = if has_ai { &ai_field } else { "" };
        let hp = 12 + 6 * self.choose_number(2);
        let is_leader = self.choose_number(3) == 0;
        let group = self.choose_text(&["", r#"group: "a","#, r#"group: "b","#]);
        format!(
            "(id: \"u{index}\", character: \"c{index}\", at: [{tile:?}], hp: {hp}, \
            leader: {is_leader}, {group} {ai_field}),\n"
        )
    }
}

/// The RON text of the level for `seed`.
pub fn generate_level(seed: u64) -> String {
    let mut generator = Generator { rng: Pcg32::seed_from_u64(seed) };
    let width = 4 + generator.choose_number(7);
    let height = 3 + generator.choose_number(4);
    let mut map: Vec<Vec<&str>> = (0..height)
        .map(|_| (0..width).map(|_| generator.choose_text(&TERRAIN_SYMBOLS)).collect())
        .collect();
    let mut tiles = list_tiles(width, height);
    tiles.shuffle(&mut generator.rng);

    let party_size = 1 + generator.choose_number(5);
    let enemy_count = 1 + generator.choose_number(5);
    let mut party = String::new();
    let mut palette = String::new();
    let mut characters = String::new();
    for (index, &(x, y)) in tiles.iter().enumerate().take(party_size + enemy_count) {
        if map[y][x] == "#" {
            map[y][x] = ".";
        }
        let is_enemy = index >= party_size;
        let has_ai = is_enemy || generator.choose_number(1) == 0;
        let entries = if is_enemy { &mut palette } else { &mut party };
        *entries += &generator.generate_entry(index, (x, y), has_ai);
        characters += &generator.generate_character(index);
    }

    tiles.shuffle(&mut generator.rng);
    let goal_tiles = &tiles[..1 + generator.choose_number(9)];
    let rows: Vec<String> = map.iter().map(|row| row.concat()).collect();
    let combat = generator.choose_text(&["Manual", "Manual", "Auto"]);
    format!(
        "(map: {rows:#?}, places: {{ \"goal\": {goal_tiles:?} }}, defeat: [], party: [\n{party}], palette: [\n{palette}],
        characters: {{\n{characters}}}, rules: (combat: {combat}, actions: (base: 1, per_agility: 2, most: 3)), {DATA_FIELDS})"
    )
}
