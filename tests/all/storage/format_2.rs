//! The files in `tests/format_2` must always open. If a change breaks them, fix the change.

use std::fs;

use serde_json::Value;
use sortie::rules::Outcome;
use sortie::rules::movement::PathCache;
use sortie::simulation::BotPolicy;
use sortie::storage::{SaveKind, SaveRepository};
use tempfile::TempDir;

use super::open_repository;
use crate::cli::run_sortie;
use crate::support::{get_repository_root, has_fields, list_files};

#[test]
fn each_replay_prints_its_recorded_log() {
    for path in list_files("tests/format_2", "sortie") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (status, actual_log, stderr) =
            run_sortie(path.parent().unwrap(), &format!("replay {name} --json"));
        assert_eq!((status, stderr), (0, String::new()), "{name}");
        let expected_log = fs::read_to_string(path.with_extension("jsonl")).unwrap();
        assert_eq!(actual_log.lines().count(), expected_log.lines().count(), "{name}");
        for (actual_line, expected_line) in actual_log.lines().zip(expected_log.lines()) {
            let actual: Value = serde_json::from_str(actual_line).unwrap();
            let expected: Value = serde_json::from_str(expected_line).unwrap();
            // A later version may add fields.
            assert!(has_fields(&actual, &expected), "{name}: expected {expected}, got {actual}");
        }
    }
}

/// Imports the archive fixture into a repository in `directory`.
fn import_archive(directory: &TempDir) -> SaveRepository {
    let repository = open_repository(directory.path());
    let archive =
        fs::read(get_repository_root().join("tests/format_2/export.sortie-progress")).unwrap();
    repository.import_archive("export", &archive).unwrap();
    repository
}

#[test]
fn an_imported_battle_can_be_rewound_and_its_victory_counts() {
    let directory = TempDir::new().unwrap();
    let repository = import_archive(&directory);
    let mut saves =
        repository.list_saves().unwrap().into_iter().map(|listing| listing.save.unwrap());
    let save =
        saves.find(|save| save.kind == SaveKind::Autosave && save.outcome.is_none()).unwrap();
    let mut resumed = repository.open_save(&save).unwrap();
    assert_eq!(resumed.battle.turn(), 2);
    assert_eq!(resumed.history.bundle.assets.len(), 1);

    let mut battle = resumed.history.rewind(&resumed.battle, 0).unwrap().with_turn_limit(20);
    let outcome =
        BotPolicy::Careless.play_battle(&mut battle, &mut PathCache::default(), &mut |_| {});
    assert_eq!(outcome, Outcome::Victory);

    let deployment = resumed.history.deployment.unwrap();
    let mut progress = repository.read_progress(deployment.get_progress_key()).unwrap().unwrap();
    assert_eq!(progress.completed_levels.len(), 1);
    assert!(progress.record_result(&deployment, &battle, "next"));
}

#[test]
fn an_imported_project_has_its_files_and_versions() {
    let directory = TempDir::new().unwrap();
    let repository = import_archive(&directory);
    let projects = repository.list_projects().unwrap();
    assert_eq!(projects.len(), 1);
    assert_eq!(repository.read_named_objects(&projects[0].files).len(), 1);
    assert_eq!(repository.list_level_versions(&projects[0].path).unwrap().len(), 1);
}
