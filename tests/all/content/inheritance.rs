//! `extends`, within one data layer and across layers.

use std::sync::Arc;

use sortie::content::{self, Bundle, Source};
use sortie::rules::character::Character;
use sortie::rules::{Battle, Event, Level, StatId};
use sortie::simulation::BotPolicy;

use super::diagnostics::helpers::{
    assert_diagnostic, assert_diagnostics, build_level, build_with_entry,
};
use crate::support::{DEFAULT_LEVEL, LevelFixture, collect_events, find_unit};

/// Loads `level` with the `data` files, and asserts that there are no diagnostics.
#[track_caller]
fn load_without_diagnostics(level: &str, data: Vec<Source>) -> Arc<Level> {
    let bundle = Bundle { data, ..Bundle::from_level(Source::new("a.ron", level.as_bytes())) };
    let result = content::load_bundle(bundle, None);
    assert_eq!(result.diagnostics.render(false), "");
    result.level.unwrap()
}

/// Creates a battle whose unit `e` is the character `character_id`. The other arguments are the
/// contents of the `characters` tables of the data directory and of the level.
#[track_caller]
fn create_layered_battle(directory_table: &str, level_table: &str, character_id: &str) -> Battle {
    let level = format!(
        r#"(map: [".."], party: [(id: "p", character: "captain", at: [(0, 0)])],
        palette: [(id: "e", character: "{character_id}", at: [(1, 0)])],
        characters: {{ {level_table} }})"#
    );
    let data = Source::new("data/characters.ron", format!("{{ {directory_table} }}").as_bytes());
    Battle::new(load_without_diagnostics(&level, vec![data]), 1)
}

fn get_character<'a>(battle: &'a Battle, unit_id: &str) -> &'a Character {
    battle.get_character(find_unit(battle, unit_id))
}

/// Returns the name and the `[hp, atk, def]` of the unit `e`.
fn summarize_enemy(battle: &Battle) -> (&str, [i32; 3]) {
    let character = get_character(battle, "e");
    let stats = [StatId::HP, StatId::ATK, StatId::DEF].map(|stat| character.stats[stat]);
    (&character.label.name, stats)
}

/// Lists the ids of the equipment of `unit_id`, then those of its inventory.
fn list_item_ids<'a>(battle: &'a Battle, unit_id: &str) -> Vec<&'a str> {
    let progress = &get_character(battle, unit_id).progress;
    let items = progress.equipment.values().chain(&progress.inventory);
    items.map(|&item| battle.data().items[item].label.id.as_str()).collect()
}

fn play_idle_turn(battle: &Battle) -> Vec<Event> {
    collect_events(battle.clone().with_turn_limit(1), BotPolicy::Idle)
}

#[test]
fn each_layer_overrides_individual_fields_of_its_parent() {
    let directory_table = r#""x": (extends: "bandit", stats: (hp: 50, atk: 40, def: 30))"#;
    let level_table = r#""y": (extends: "x", stats: (atk: 1))"#;
    let battle = create_layered_battle(directory_table, level_table, "y");
    assert_eq!(summarize_enemy(&battle), ("Bandit", [50, 1, 30]));
    assert!(get_character(&battle, "e").has_battle_ai());
}

const AMENDED_BANDIT: &str = r#""bandit": (extends: "bandit", stats: (hp: 50, atk: 40, def: 30))"#;

#[test]
fn definition_that_extends_its_own_id_amends_the_previous_layer() {
    let level_table = r#""bandit": (extends: "bandit", stats: (def: 2))"#;
    let battle = create_layered_battle(AMENDED_BANDIT, level_table, "bandit");
    assert_eq!(summarize_enemy(&battle), ("Bandit", [50, 40, 2]));
}

#[test]
fn definition_without_extends_replaces_the_previous_layer() {
    let level_table = r#""bandit": (class: "wolf", name: "New", stats: (hp: 3, atk: 2, def: 1))"#;
    let battle = create_layered_battle(AMENDED_BANDIT, level_table, "bandit");
    assert_eq!(summarize_enemy(&battle), ("New", [3, 2, 1]));
    assert!(!get_character(&battle, "e").has_battle_ai());
}

#[test]
fn amending_a_parent_affects_its_children_in_earlier_layers() {
    let level_table = r#""foe": (extends: "foe", stats: (hp: 9, atk: 8, def: 7))"#;
    let battle = create_layered_battle("", level_table, "bandit");
    assert_eq!(summarize_enemy(&battle), ("Bandit", [9, 8, 7]));
}

#[test]
fn maps_merge_by_key_and_lists_are_replaced() {
    let directory_table = r#""x": (class: "soldier", items: ["key", "herb"],
        equipment: { "hand": "spear", "body": "mail", "charm": "ring" })"#;
    let level_table =
        r#""y": (extends: "x", items: ["bomb"], equipment: { "hand": "axe", "body": "" })"#;
    let battle = create_layered_battle(directory_table, level_table, "y");
    assert_eq!(list_item_ids(&battle, "e"), ["axe", "ring", "bomb"]);
}

#[test]
fn skills_items_statuses_and_terrain_can_extend_a_later_definition() {
    let level = r#"(map: [".."], rules: (actions: (base: 1, most: 1)),
        party: [(id: "p", character: "p", at: [(0, 0)], states: ["thin"])],
        palette: [(id: "e", character: "e", at: [(1, 0)], ai: (template: "assault"))],
        classes: { "a": (stats: (hp: 50, mov: 3)) },
        characters: { "p": (class: "a"), "e": (class: "a", equipment: { "hand": "child" }) },
        items: { "child": (extends: "steel_sword", attack: "big") },
        skills: {
            "big": (extends: "sure", power: 10),
            "sure": (extends: "blow", critical: 100),
            "blow": (kind: Physical, power: 5, accuracy: 1000),
        },
        states: {
            "thin": (extends: "thick", reduction: 50),
            "thick": (bonus: (def: 1), reduction: 90),
        },
        terrain: { "plain": (extends: "plain", bonus: (def: 3)) })"#;
    let battle = Battle::new(load_without_diagnostics(level, Vec::new()), 1);
    let mut events = play_idle_turn(&battle);
    events.retain(|event| matches!(event, Event::Damaged { .. }));
    // (10 power + 2 sword - 1 status - 3 terrain), halved by `reduction`, doubled as a critical.
    let unit = find_unit(&battle, "p");
    assert_eq!(events, [Event::Damaged { unit, damage: 8, is_critical: true, hp: 42 }]);
}

#[test]
fn entry_inherits_the_fields_of_another_entry() {
    let palette = r#"(id: "e", character: "e", at: [(1, 0)], level: 4, hp: 7, items: ["key"],
        ai: (template: "assault")), (id: "f", extends: "e", at: [(2, 1)], hp: 9)"#;
    let level = LevelFixture { map: r#""...", "...""#, palette, ..DEFAULT_LEVEL }.to_ron();
    let battle = Battle::new(load_without_diagnostics(&level, Vec::new()), 1);
    let child = find_unit(&battle, "f");
    assert_eq!(get_character(&battle, "f").level(), 4);
    assert_eq!(battle.get_unit(child).hp, 9);
    assert_eq!(list_item_ids(&battle, "f"), ["key"]);

    let attacked_units: Vec<_> = play_idle_turn(&battle)
        .into_iter()
        .filter_map(|event| match event {
            Event::DuelStarted { attacker, defender, .. } if attacker == child => Some(defender),
            _ => None,
        })
        .collect();
    assert_eq!(attacked_units, [find_unit(&battle, "p")]);
}

#[test]
fn entry_does_not_inherit_tiles() {
    let palette = r#"(id: "e", character: "e", at: [(1, 0)]), §(id: "f", extends: "e")"#;
    let level = LevelFixture { palette, ..DEFAULT_LEVEL }.to_ron();
    assert_diagnostic(&level, "the field `at` is missing");
}

#[test]
fn cycle_is_reported_at_each_of_its_links_but_not_at_descendants() {
    let level = LevelFixture {
        skills: r#""x": (extends: §"y"), "y": (extends: §"x"), "child": (extends: "y")"#,
        player_fields: r#"skills: ["child"]"#,
        ..DEFAULT_LEVEL
    };
    let expected = ["`extends` forms a cycle: x → y → x", "`extends` forms a cycle: y → x → y"];
    assert_diagnostics(&level.to_ron(), &expected);
}

#[test]
fn extending_its_own_id_without_an_earlier_definition_is_a_cycle() {
    assert_diagnostic(
        &build_with_entry(r#"at: [(1, 0)], extends: §"e""#),
        "`extends` forms a cycle: e → e",
    );
    for table in ["classes", "characters", "items", "states", "terrain"] {
        let level = build_level(&format!(r#"{table}: {{ "x": (extends: §"x") }}"#));
        assert_diagnostic(&level, "`extends` forms a cycle: x → x");
    }
}

#[test]
fn unknown_parent_gets_a_suggestion() {
    assert_diagnostic(
        &build_level(r#"classes: { "x": (extends: §"wlof") }"#),
        "unknown class `wlof` (did you mean `wolf`?)",
    );
}

#[test]
fn inheritance_depth_is_limited() {
    let chain: String =
        (1..=32).map(|depth| format!(r#""c{depth}": (extends: "c{}"), "#, depth - 1)).collect();
    assert_diagnostic(
        &build_level(&format!(r#"classes: {{ "c0": (), {chain} "x": (extends: §"c32") }}"#)),
        "a chain of `extends` may have at most 32 links",
    );
}

#[test]
fn inherited_text_size_is_limited() {
    let notes = "x".repeat(500_000);
    let children: String =
        (0..8).map(|index| format!(r#""i{index}": (extends: "big"), "#)).collect();
    let items = format!(r#""big": (notes: "{notes}"), {children} "last": (extends: §"big")"#);
    assert_diagnostic(
        &build_level(&format!("items: {{ {items} }}")),
        "`extends` may copy at most 4 MiB of text in total",
    );
}
