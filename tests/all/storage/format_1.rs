//! The files in `tests/format_1` must always open. If a change breaks them, fix the change.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use sortie::content::hash::compute_hash;
use sortie::rules::{Outcome, PendingStep, RulesVersion};
use sortie::storage::settings::{InputAction, Settings};
use sortie::storage::{SaveFile, SaveKind, SaveRepository};
use tempfile::TempDir;

use super::open_repository;
use crate::cli::create_temp_directory;
use crate::support::{find_unit, format_state, get_repository_root, serialize_save};

const CAMPAIGN_KEY: &str = "Standing Orders";

fn get_fixture_directory() -> PathBuf {
    get_repository_root().join("tests/format_1")
}

fn open_fixtures() -> SaveRepository {
    open_repository(&get_fixture_directory())
}

fn find_save(repository: &SaveRepository, kind: SaveKind) -> Arc<SaveFile> {
    let listings = repository.list_saves().unwrap();
    listings
        .into_iter()
        .map(|listing| listing.save.unwrap())
        .find(|save| save.kind == kind)
        .unwrap()
}

#[test]
fn the_replay_reaches_its_recorded_end() {
    let battle = find_save(&open_fixtures(), SaveKind::Replay).open().unwrap().battle;
    assert_eq!(battle.turn(), 4);
    assert_eq!(battle.get_pending_step(), PendingStep::Finished(Outcome::Undecided));
}

#[test]
fn the_save_resumes_in_a_duel_with_its_party() {
    let repository = open_fixtures();
    let resumed = find_save(&repository, SaveKind::Save).open().unwrap();
    let progress = repository.read_progress(CAMPAIGN_KEY).unwrap().unwrap();
    assert_eq!(resumed.history.deployment.unwrap().party, progress.party);

    let battle = resumed.battle;
    assert_eq!(battle.turn(), 3);
    assert!(battle.get_choosing_unit().is_some());
    assert!(battle.get_entry(find_unit(&battle, "captain")).is_carried_over);
    assert_eq!(battle.data().rules_version, RulesVersion::Current);
}

#[test]
fn a_migrated_save_is_written_in_the_current_format_with_its_whole_history() {
    let migrated = find_save(&open_fixtures(), SaveKind::Save).open().unwrap();
    let text = serialize_save(SaveKind::Save, "a", &migrated.history, &migrated.battle);
    let mut save = SaveFile::parse("a", text.as_bytes()).unwrap();
    save.embed_objects(|hash| {
        let mut contents =
            migrated.history.bundle.built_in_data.iter().map(|source| source.text().as_bytes());
        contents.find(|bytes| compute_hash(bytes) == hash).map(Vec::from)
    });

    let mut reopened = save.open().unwrap();
    assert_eq!(format_state(&reopened.battle), format_state(&migrated.battle));
    assert_eq!(reopened.history.commands(), migrated.history.commands());
    assert_eq!(reopened.history.rewind(&reopened.battle, 0).unwrap().turn(), 1);
}

#[test]
fn a_modified_replay_is_rejected() {
    let text = fs::read_to_string(get_fixture_directory().join("replay.sortie")).unwrap();
    for (original, replacement, expected_error) in [
        ("checksum: 1", "checksum: ", "replay verification failed"),
        ("Move(\"", "Move(\"x", "refers to an id that the level does not define"),
        ("EndPhase", "Default", "Default, is invalid"),
        ("(undecided)", "(victory)", "expected the turn and outcome"),
        ("\"terrain.ron\"", "\"other.ron\"", "the saved level is invalid"),
    ] {
        let save =
            SaveFile::parse("a", text.replacen(original, replacement, 1).as_bytes()).unwrap();
        let error = save.open().err().unwrap();
        assert!(error.contains(expected_error), "{replacement}: {error}");
    }
}

#[test]
fn only_a_save_in_the_players_own_store_keeps_its_campaign_directory() {
    let text = fs::read_to_string(get_fixture_directory().join("save.sortie")).unwrap();
    let text = text.replacen("folder: None", r#"folder: Some("/tale")"#, 1);
    let has_directory = |save: &SaveFile| save.deployment.as_ref().unwrap().directory.is_some();
    assert!(!has_directory(&SaveFile::parse("a", text.as_bytes()).unwrap()));

    let directory = create_temp_directory(&[("a.sortie", &text)]);
    let own_repository = open_repository(directory.path());
    assert!(has_directory(&find_save(&own_repository, SaveKind::Save)));

    let other_repository = open_repository(&directory.path().join("other"));
    other_repository
        .import_archive("a", own_repository.export_archive().unwrap().as_bytes())
        .unwrap();
    assert!(!has_directory(&find_save(&other_repository, SaveKind::Save)));
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A field that is no longer read would silently take its default value. Later versions may add
/// fields, so the words of each old file need only be a subsequence of the new one's.
#[test]
fn rewriting_settings_progress_and_the_bestiary_loses_no_value() {
    let old_repository = open_fixtures();
    let settings = old_repository.read_settings().unwrap();
    assert_eq!(settings.key_bindings[&InputAction::Danger], ["KeyZ"]);
    let progress = old_repository.read_progress(CAMPAIGN_KEY).unwrap();

    let directory = TempDir::new().unwrap();
    let new_repository = open_repository(directory.path());
    new_repository.update_settings(&Settings::default(), &settings).unwrap();
    new_repository.add_to_bestiary(old_repository.read_bestiary().unwrap()).unwrap();
    new_repository.update_progress(CAMPAIGN_KEY, progress, |_| {}).unwrap();

    for name in new_repository.0.list_names().unwrap() {
        let old_text = fs::read_to_string(get_fixture_directory().join(&name)).unwrap();
        let new_text = fs::read_to_string(directory.path().join(&name)).unwrap();
        let mut new_words = split_words(&new_text);
        for old_word in split_words(old_text.trim_prefix("(\n    format: 1,")) {
            assert!(new_words.any(|word| word == old_word), "{name}: `{old_word}` is lost");
        }
    }
}
