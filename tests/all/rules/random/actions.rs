//! The grammar of the levels in which units trade, refresh, move on, rescue and wear weapons out.

/// Replaces the rules of the same names in the other grammars.
const GRAMMAR: &str = r#"
class = "courier" | "courier" | "courier" | "cleric" | "archer"
skill = "encore" | "encore" | "shove" | "fire"
item = "potion" | "potion" | "glass_sword" | "spurs" | "sleep_scroll" | "bomb"
inventory = items: [<item*3>], | items: [<item*3>], equipment: { "hand": "glass_sword", "charm": "spurs" },
assignment = Refresh(<unit_selector>) | Refresh(<side>) | Set("n", 1)
ai = rules: [<action_rule>, <action_rule>, <action_rule*3> <rule*1>], template: <template>, skill: "mend",
    destination: <region>, route: ["north", "south"]
action_rule = (range: <action_range>, target: <ally_target>, action: <trade_action>, item: <item>)
    | (range: Reach, target: ClosestFriend, action: Rescue, when: [Turn(<comparison>)])
    | (range: <action_range>, target: <drop_target>, action: Drop)
    | (range: <action_range>, target: ClosestFriend, action: Use, skill: "encore")
    | (range: <action_range>, target: <ally_target>, action: Heal, item: "potion")
    | (range: <action_range>, target: <simple_enemy_target>, action: Use, item: "sleep_scroll")
    | (range: Map, target: ClosestFoe, action: Retreat, after_acting: true)
action_range = Reach | Reach | Reach | Map | Adjacent | InPlace
trade_action = Give | Take
drop_target = <ally_target> | <enemy_target> | <location_target>
"#;

/// Returns [`GRAMMAR`] for one seed in five, and an empty grammar for the others.
pub fn select_grammar(seed: u64) -> &'static str {
    if seed % 5 == 2 { GRAMMAR } else { "" }
}
