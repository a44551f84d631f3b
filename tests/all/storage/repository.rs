//! Listing, replacing, backing up and importing the files in a repository.

use std::fs;

use sortie::rules::Command;
use sortie::storage::settings::Settings;
use sortie::storage::{Backup, BackupContent, MAX_COMMA_COUNT, SaveKind, SaveRepository};
use tempfile::TempDir;

use super::{open_repository, write_save};
use crate::cli::create_temp_directory;
use crate::replay::RecordedBattle;
use crate::support::{DEFAULT_LEVEL, create_save};

const DAMAGED_SAVE: &str = "(format: 1, kind";
const DAMAGED_SETTINGS: &str = "(";

fn start_battle(seed: u64) -> RecordedBattle {
    RecordedBattle::new(&DEFAULT_LEVEL.to_ron(), seed, None)
}

/// Returns a directory with a damaged save named `b`, and damaged settings.
fn create_damaged_store() -> TempDir {
    let file_name = SaveRepository::get_save_file_name(SaveKind::Save, "b");
    create_temp_directory(&[(&file_name, DAMAGED_SAVE), ("settings.ron", DAMAGED_SETTINGS)])
}

#[test]
fn a_save_that_could_not_be_read_back_is_not_written() {
    let directory = TempDir::new().unwrap();
    let repository = open_repository(directory.path());
    let recorded = start_battle(1);
    write_save(&repository, SaveKind::Save, "a", &recorded);

    let mut save = create_save(SaveKind::Save, "a", &recorded.history, &recorded.battle);
    save.level_name = ",".repeat(MAX_COMMA_COUNT);
    let error = repository.write_save(&save, &recorded.history).unwrap_err();
    assert!(error.to_string().contains("exceeds the limit"), "{error}");
    assert_eq!(repository.list_saves().unwrap()[0].save.as_ref().unwrap().level_name, "Test");
}

#[test]
fn a_damaged_save_is_listed_after_the_valid_ones_with_its_error() {
    let directory = create_damaged_store();
    let repository = open_repository(directory.path());
    let unusual_name = "../é \"a\"#";
    write_save(&repository, SaveKind::Save, unusual_name, &start_battle(1));

    let listings = repository.list_saves().unwrap();
    assert_eq!(listings[0].save.as_ref().unwrap().name, unusual_name);
    let file_name = SaveRepository::get_save_file_name(SaveKind::Save, "b");
    assert!(listings[1].save.as_ref().unwrap_err().starts_with(&format!("{file_name}:1:")));
}

#[test]
fn the_error_for_damaged_settings_names_the_file_and_line() {
    let directory = create_damaged_store();
    let error = open_repository(directory.path()).read_settings().unwrap_err();
    assert!(error.starts_with("settings.ron:1:"), "{error}");
}

#[test]
fn a_damaged_file_is_backed_up_before_it_is_replaced() {
    let directory = create_damaged_store();
    let repository = open_repository(directory.path());
    write_save(&repository, SaveKind::Save, "b", &start_battle(1));
    let settings = Settings { music_volume: 20, ..Settings::default() };
    repository.update_settings(&Settings::default(), &settings).unwrap();
    assert_eq!(repository.read_settings().unwrap().music_volume, 20);

    let read_backup =
        |backup: &Backup| fs::read_to_string(directory.path().join(&backup.file_name)).unwrap();
    let backup_texts: Vec<_> = repository.list_backups().unwrap().iter().map(read_backup).collect();
    assert_eq!(backup_texts, [DAMAGED_SETTINGS, DAMAGED_SAVE]);
}

/// Autosaves two sessions of one level alternately, over two turns.
fn write_alternating_autosaves(repository: &SaveRepository) {
    let mut sessions = [1, 2].map(start_battle);
    for _ in 0..2 {
        for recorded in &mut sessions {
            recorded.play_commands(&[Command::EndPhase, Command::DuelAction(None)]);
            write_save(repository, SaveKind::Autosave, "a", recorded);
            write_save(repository, SaveKind::Autosave, "a", recorded);
        }
    }
}

fn list_backup_turns(repository: &SaveRepository) -> Vec<u32> {
    let get_turn = |backup: Backup| match backup.content {
        BackupContent::Save(save) => save.turn,
        other => panic!("expected a save, got {other:?}"),
    };
    repository.list_backups().unwrap().into_iter().map(get_turn).collect()
}

#[test]
fn each_session_keeps_one_backup_of_the_autosave() {
    let directory = TempDir::new().unwrap();
    let repository = open_repository(directory.path());
    write_alternating_autosaves(&repository);
    assert_eq!(list_backup_turns(&repository), [3, 2]);
}

#[test]
fn continuing_from_the_autosave_replaces_it_without_a_backup() {
    let directory = TempDir::new().unwrap();
    let repository = open_repository(directory.path());
    write_alternating_autosaves(&repository);
    let resumed = repository.list_saves().unwrap()[0].save.as_ref().unwrap().open().unwrap();
    write_save(&repository, SaveKind::Autosave, "a", &resumed.into());
    assert_eq!(list_backup_turns(&repository), [3, 2]);
}

#[test]
fn an_archive_entry_cannot_be_a_path_or_an_unknown_file() {
    let directory = TempDir::new().unwrap();
    let repository = open_repository(&directory.path().join("saves"));
    for name in ["../a.sortie", "version-1-2-/../../a", "C:a.sortie", "a.exe"] {
        let archive = format!(r#"(format: 2, files: {{ "{name}": "" }})"#);
        let error = repository.import_archive("a", archive.as_bytes()).unwrap_err();
        assert!(error.to_string().contains("invalid name"), "{error}");
    }
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}
