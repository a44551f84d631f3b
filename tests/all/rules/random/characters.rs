//! The rules of [`Grammar`](super::grammar::Grammar) for cooldowns, defences, conditional states,
//! growth curves, aptitudes and hidden stats.

/// The level must expand `character_skills` in its `skills`, and `conditional_states` in its
/// `states`. The grammar must define `small_number` and `ground_fields`.
pub(super) const CHARACTER_FEATURE_GRAMMAR: &str = r##"
character_skills = "blaze": (kind: Magic, power: 4, range: (1, 2), element: "fire", cooldown: <small_number>),
    "psych_up": (kind: Buff, cooldown: 1, grants: [<battle_change>])
character_skill = "blaze" | "blaze" | "psych_up"
battle_change = StatForBattle(Atk, 2) | StatForBattle(Hp, -5) | StatForBattle(Mov, 1)
conditional_states = "moody": (<conditional_effect>, while: [<state_condition>]),
    "fickle": (<conditional_effect>, while: [<state_condition>, <state_condition*1>])
conditional_effect = bonus: (atk: 9, agi: 4) | bonus: (mov: 3) | percent: (def: -100) | disables: ["act"]
    | disables: ["move"] | absorbs: { "fire": 100 }, resists_per_turn: 100 | per_turn: -2 | reflects: [Magic]
state_condition = Percent(Me, Hp, AtMost(70)) | Terrain(Me, "plain") | Not(Terrain(Me, "plain")) | FoeWithin(1)
    | Turn(MultipleOf(2)) | Not(HasActed) | WasAttacked | Switch("on") | Stat(Me, Atk, AtMost(8))
    | Not(State(Me, "fickle")) | Percent(Unit("hero"), Hp, AtMost(90))
conditional_traits = | | traits: ["moody"], | traits: ["desperate", "fickle"],
trait_fields = <ground_fields> | <ground_fields> | <conditional_traits> | traits: ["moody"],
character_features = <defence> <aptitude> <growth_curves>
defence = | absorbs: { "fire": 50 }, | resists_per_turn: 100, | resists_per_turn: -50,
aptitude = | | aptitude: { "physical": 150, "heal": 0 }, | aptitude: { "magic": 50, "debuff": 200 },
growth_curves = | | growth: (atk: Percent(45)),
    | growth: (def: Through([(level: 2, value: 3), (level: 5, value: 0, coefficient: -150)])),
stat_appearance = | hidden: true | look: "flame", colour: "#ff0000"
"##;
