//! The shipped levels and templates read as prose.

use std::collections::BTreeSet;

use sortie::content::{self, Catalog, shipped};
use sortie::describe;
use sortie::rules::Battle;

fn list_descriptions(battle: &Battle) -> Vec<String> {
    let level = battle.level();
    let rules = level.controllers.rows().iter().flat_map(|controller| controller.movement_rules());
    let mut texts: Vec<_> =
        rules.map(|rule| describe::format_rule_definition(battle, rule)).collect();
    for (unit, _) in battle.units().iter() {
        let character = battle.get_character(unit);
        for ai in character.battle_ais.iter() {
            texts.extend(describe::format_when_clause(battle, &ai.when));
            for row in &ai.rows {
                texts.push(describe::format_row(battle, character, row));
                texts.extend(describe::list_row_terms(battle, unit, ai, row));
            }
        }
    }
    texts.extend(describe::format_victory_conditions(battle));
    texts.extend(describe::list_defeat_conditions(battle));
    texts
}

#[test]
fn no_shipped_description_contains_code() {
    let levels = shipped::list_level_ids()
        .into_iter()
        .map(|id| content::load_level(shipped::get_level_source(id)).level.unwrap())
        .chain([Catalog::load(None).0.unwrap().level]);
    let texts: BTreeSet<_> =
        levels.flat_map(|level| list_descriptions(&Battle::new(level, 1))).collect();
    assert!(texts.len() > 80, "{texts:#?}");
    for text in &texts {
        assert!(!text.contains(['(', ')', '[', '_', '<', '>', '=', '&', '|', '"', '`']), "{text}");
        for fragment in ["where", "the target", "the the", "happened that", "the case", "  "] {
            assert!(!text.contains(fragment), "{text}");
        }
    }
}
