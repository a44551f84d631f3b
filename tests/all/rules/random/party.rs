//! The random levels that have bodies, revivals, switches and retreats.

use sortie::rules::{Battle, Command, UnitId};

/// Replaces the rules of the same names in the other grammars. `combat` adds fields to `rules`.
const GRAMMAR: &str = r#"
combat = Manual, bodies: true, commands: ["attack", "skills", "items", "swap", "switch", <retreat>]
retreat = "retreat" |
character = class: <class>, stats: (sp: 19, rage: 3), reward: { "gold": 5 }, drops: { <item>: 50 },
    skills: ["mend", "bless", "lull", "revive", <skill*2>], <character_ai> events: [<own_event*1>]
initial_status = | | "poison"
inventory = items: [<item*2> "smelling_salts"], | items: [<item*3>],
assignment = Revive(<unit_selector>, 50) | Revive(<side>, 1) | Hurt(<unit_selector>, 999999) | Set("n", 1)
ai = rules: [<party_order>, <party_order>, <rule*1>], template: <template>, skill: "mend",
    destination: <region>, route: ["north", "south"]
party_order = (range: <range>, target: Me, action: Switch, when: [Turn(<comparison>)])
    | (range: <range>, target: <ally_target>, action: Heal, skill: "revive")
    | (range: Reach, target: ClosestFriend, action: Use, skill: "revive")
"#;

fn is_party_seed(seed: u64) -> bool {
    seed % 7 == 3
}

/// Returns [`GRAMMAR`] for one seed in seven, and an empty grammar for the others.
pub fn select_grammar(seed: u64) -> &'static str {
    if is_party_seed(seed) { GRAMMAR } else { "" }
}

/// For the same seeds, puts the enemy's reserve in a group that has units on the map, and requires
/// one of those to deploy.
pub fn adapt_template(seed: u64, template: &str) -> String {
    if !is_party_seed(seed) {
        return template.into();
    }
    template
        .replace(r#"(id: "double","#, r#"(id: "double", group: "band","#)
        .replace(r#"(id: "chief","#, r#"(id: "chief", must_deploy: true,"#)
}

/// The switches and the retreat of `unit`. They may be illegal.
pub fn list_party_commands(battle: &Battle, unit: UnitId) -> impl Iterator<Item = Command> {
    let reserves = battle.iter_reserves(battle.get_unit(unit).side);
    let switches = reserves.map(move |reserve| Command::SwitchMember { unit, reserve });
    switches.chain([Command::Retreat { unit }])
}
