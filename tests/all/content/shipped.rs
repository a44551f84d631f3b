//! Invariants of the built-in data, levels and sprites.

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::num::NonZeroUsize;
use std::sync::Arc;

use sortie::content::sprites::{SpriteCatalog, SpriteSheet};
use sortie::content::{self, CampaignOrigin, LevelOrigin, shipped};
use sortie::rules::character::Difficulty;
use sortie::rules::condition::Condition;
use sortie::rules::script::Instruction;
use sortie::rules::{BattleConfig, Level, Outcome, SkillSelection};
use sortie::simulation::{AnswerPolicy, BotPolicy, SimulationConfig, run_simulation};

use crate::rules::random::levels::TEMPLATES;
use crate::support::{get_repository_root, list_files};

fn iter_shipped_levels() -> impl Iterator<Item = (&'static str, Arc<Level>)> {
    let level_ids = shipped::list_level_ids().into_iter();
    level_ids.map(|id| (id, LevelOrigin::Shipped(id).load().level.unwrap()))
}

fn load_sprite_catalog() -> SpriteCatalog {
    SpriteCatalog::load().unwrap_or_else(|diagnostics| panic!("{}", diagnostics.render(false)))
}

#[test]
fn built_in_data_has_no_diagnostics() {
    let diagnostics = content::check_data_directory(&get_repository_root().join("assets/data"));
    assert_eq!(diagnostics.render(false), "");
}

#[test]
fn shipped_campaign_has_no_diagnostics() {
    let (_, diagnostics) = CampaignOrigin::Shipped.load();
    assert_eq!(diagnostics.render(false), "");
}

#[test]
fn example_campaign_has_no_diagnostics() {
    let directory = get_repository_root().join("examples/relay");
    let (campaign, diagnostics) = CampaignOrigin::Directory(directory.clone()).load();
    assert_eq!(diagnostics.render(false), "");
    assert_eq!(campaign.map(|campaign| campaign.chapters.len()), Some(4));
    assert_eq!(content::check_data_directory(&directory.join("data")).render(false), "");
}

#[test]
fn shipped_levels_load_the_same_data_directory_as_their_files() {
    let list_files = |origin: LevelOrigin| -> Vec<_> {
        let sources = origin.read_bundle().data;
        sources.iter().map(|source| (source.file_name(), source.text().to_owned())).collect()
    };
    let path = get_repository_root().join("levels/01_the_ford.ron");
    assert_eq!(
        list_files(LevelOrigin::Shipped("01_the_ford")),
        list_files(LevelOrigin::File(path))
    );
}

/// The editor copies a shipped level without the files beside it.
#[test]
fn each_shipped_level_loads_without_its_campaign() {
    for id in shipped::list_level_ids() {
        let diagnostics = content::load_level(shipped::get_level_source(id)).diagnostics;
        assert_eq!(diagnostics.render(false), "", "{id}");
    }
}

#[test]
fn idle_player_wins_at_most_one_in_twenty_battles_of_each_level() {
    for (id, level) in iter_shipped_levels() {
        let config = SimulationConfig {
            answer_policy: AnswerPolicy::Varied,
            battle_count: 20,
            battle_config: BattleConfig::default(),
            turn_limit: 30,
            policy: BotPolicy::Idle,
            thread_count: NonZeroUsize::new(2).unwrap(),
        };
        let victory_count =
            run_simulation(&level, config, &mut |_| {}).count_outcome(Outcome::Victory);
        assert!(victory_count <= 1, "{id}: {victory_count} victories");
    }
}

#[test]
fn hard_changes_orders_and_adds_units_in_each_level() {
    for (id, level) in iter_shipped_levels() {
        let is_hard = |condition: &_| matches!(condition, Condition::Difficulty(Difficulty::Hard));
        let scripts = level.scripts.rows().iter().filter(|script| script.when.iter().any(is_hard));
        let commands: Vec<_> = scripts.flat_map(|script| &script.then).collect();
        assert!(commands.iter().any(|command| matches!(command, Instruction::Orders(..))), "{id}");
        assert!(commands.iter().any(|command| matches!(command, Instruction::Show(_))), "{id}");
    }
}

#[test]
fn a_later_member_joins_only_in_a_battle() {
    let mut member_ids = BTreeSet::new();
    for (index, (id, level)) in iter_shipped_levels().enumerate() {
        for entry in level.entries.rows().iter().filter(|entry| entry.is_player_controlled()) {
            if member_ids.insert(entry.id.clone()) && index > 0 {
                assert!(entry.joins_in_battle || entry.only_if_recruited, "{id}: {}", entry.id);
            }
        }
    }
}

#[test]
fn shipped_levels_use_every_standard_template() {
    let level_text: String =
        list_files("levels", "ron").iter().map(|path| read_to_string(path).unwrap()).collect();
    for id in TEMPLATES {
        assert!(level_text.contains(&format!("template: {id:?}")), "no level uses {id}");
    }
}

#[test]
fn player_units_default_to_the_normal_attack() {
    for (level_id, level) in iter_shipped_levels() {
        for entry in level.entries.rows().iter().filter(|entry| entry.is_player_controlled()) {
            let definition = &level.data.characters[entry.character.progress.definition];
            let expected = Some(SkillSelection::Normal);
            assert_eq!(definition.default_attack, expected, "{level_id}: {}", entry.id);
        }
    }
}

#[test]
fn every_terrain_layer_names_an_existing_sprite() {
    let catalog = load_sprite_catalog();
    for sprites in catalog.terrain.values() {
        let layers = [
            ("ground", &sprites.ground),
            ("joins", &sprites.join),
            ("joins", &sprites.meets),
            ("props", &sprites.prop),
            ("spans", &sprites.span),
        ];
        for (directory, name) in layers.into_iter().filter(|(_, name)| !name.is_empty()) {
            let key = format!("{directory}/{name}");
            assert!(catalog.cells.contains_key(&key), "{key}");
        }
    }
}

#[test]
fn every_svg_file_is_in_the_sprite_sheets() {
    let catalog = load_sprite_catalog();
    for directory in SpriteSheet::ALL.into_iter().flat_map(SpriteSheet::source_directories) {
        for path in list_files(&format!("assets/art/{directory}"), "svg") {
            let key = format!("{directory}/{}", path.file_stem().unwrap().display());
            assert!(catalog.cells.contains_key(&key), "{key} is missing: run scripts/bake-art");
        }
    }
}
