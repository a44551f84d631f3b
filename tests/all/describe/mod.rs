//! Tests of the text that the player reads.

mod battle_ai;
mod conditions;
mod secrets;
mod unit_names;
mod wording;

use sortie::describe;
use sortie::rules::Battle;

use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit};

/// Starts a battle in which `e`, three tiles from `p`, has the movement `rules`.
fn start_battle_with_rules(rules: &str) -> Battle {
    let palette = &format!(r#"(id: "e", character: "e", at: [(3, 0)], ai: (rules: [{rules}]))"#);
    LevelFixture { palette, enemy_fields: "stats: (atk: 30)", ..DEFAULT_LEVEL }.start_battle()
}

/// Lists each battle AI row of `e` as its card shows it, followed by its terms.
fn list_row_texts(battle: &Battle) -> Vec<String> {
    let unit = find_unit(battle, "e");
    let character = battle.get_character(unit);
    let ai = &character.battle_ais[0];
    let format_row = |row| {
        let mut parts = vec![describe::format_row(battle, character, row)];
        parts.extend(describe::list_row_terms(battle, unit, ai, row));
        parts.join(" / ")
    };
    ai.rows.iter().map(format_row).collect()
}
