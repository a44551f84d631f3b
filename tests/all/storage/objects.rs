//! The data files and images that saves refer to by hash.

use std::fs;

use sortie::content::hash::compute_hash;
use sortie::content::{LevelOrigin, shipped};
use sortie::replay::History;
use sortie::rules::Battle;
use sortie::storage::{SaveKind, SaveListing, objects};

use super::{open_repository, write_save};
use crate::cli::{create_temp_directory, run_sortie};
use crate::replay::RecordedBattle;
use crate::support::{DEFAULT_LEVEL, LevelFixture};

#[test]
fn every_published_data_file_is_built_in() {
    for hash in objects::iter_published_hashes() {
        assert!(
            objects::get_built_in_object(hash).is_some(),
            "{hash}: see assets/archive/published.list"
        );
    }
}

#[test]
fn every_built_in_data_file_is_published() {
    for (name, bytes) in shipped::DATA {
        let hash = compute_hash(bytes);
        assert!(
            objects::is_published(&hash),
            "add `{hash} {name}` to assets/archive/published.list"
        );
    }
}

#[test]
fn saves_share_one_copy_of_an_image_until_the_last_is_deleted() {
    let level_text =
        LevelFixture { player_fields: r#"look: "hero.png""#, ..DEFAULT_LEVEL }.to_ron();
    let directory = create_temp_directory(&[("a.ron", &level_text)]);
    let image = include_bytes!("../../../assets/sheets/logo.png");
    fs::write(directory.path().join("hero.png"), image).unwrap();
    let loaded = LevelOrigin::File(directory.path().join("a.ron")).load();
    let recorded = RecordedBattle {
        battle: Battle::new(loaded.level.unwrap(), 1),
        history: History::new(loaded.bundle, None),
    };
    let repository = open_repository(&directory.path().join("saves"));
    for name in ["a", "b"] {
        write_save(&repository, SaveKind::Save, name, &recorded);
    }
    assert_eq!(repository.0.list_names().unwrap().len(), 3);

    for SaveListing { file_name, .. } in repository.list_saves().unwrap() {
        assert!(repository.0.read(&file_name).unwrap().unwrap().len() < 5_000);
        let (status, _, stderr) =
            run_sortie(directory.path(), &format!("replay saves/{file_name}"));
        assert_eq!(status, 0, "{stderr}");
        repository.delete_file(&file_name).unwrap();
        repository.delete_all_backups().unwrap();
    }
    assert!(repository.0.list_names().unwrap().is_empty());
}
