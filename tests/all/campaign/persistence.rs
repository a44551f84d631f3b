//! A campaign's progress file, and the saves of its battles.

use std::fs;
use std::path::{Path, PathBuf};

use sortie::campaign::CampaignProgress;
use sortie::replay::History;
use sortie::rules::movement::PathCache;
use sortie::rules::{Command, Pos};
use sortie::simulation::BotPolicy;
use sortie::storage::{SaveFile, SaveKind};
use tempfile::TempDir;

use super::CampaignFixture;
use crate::storage::{open_repository, to_windows_text};
use crate::support::{find_unit, serialize_save};

const KEY: &str = "Tale";

fn list_paths(directory: &Path) -> Vec<PathBuf> {
    directory.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Returns a campaign with non-default options and one completed level.
fn create_started_campaign() -> CampaignFixture {
    let mut fixture = CampaignFixture::new();
    fixture.progress.seed = u64::MAX;
    fixture.progress.revives_dead = false;
    fixture.win_level(0);
    fixture
}

/// Returns a new directory whose only file is `progress`, stored under [`KEY`].
fn store_progress(progress: &CampaignProgress) -> TempDir {
    let directory = TempDir::new().unwrap();
    open_repository(directory.path()).update_progress(KEY, Some(progress.clone()), |_| {}).unwrap();
    directory
}

#[test]
fn progress_round_trips_under_its_case_sensitive_key() {
    let progress = create_started_campaign().progress.with_key(KEY);
    let directory = store_progress(&progress);
    let repository = open_repository(directory.path());
    assert_eq!(repository.read_progress(KEY), Ok(Some(progress)));
    assert_eq!(repository.read_progress("tale"), Ok(None));
}

#[test]
fn progress_is_read_with_a_byte_order_mark_and_crlf() {
    let progress = create_started_campaign().progress.with_key(KEY);
    let directory = store_progress(&progress);
    let path = &list_paths(directory.path())[0];
    fs::write(path, to_windows_text(&fs::read_to_string(path).unwrap())).unwrap();
    assert_eq!(open_repository(directory.path()).read_progress(KEY), Ok(Some(progress)));
}

#[test]
fn damaged_or_newer_progress_is_reported_and_backed_up() {
    let progress = create_started_campaign().progress.with_key(KEY);
    for (original, replacement, expected_error) in
        [("company: (", "company: [", ".ron:13:"), ("format: 2", "format: 3", "has format 3")]
    {
        let directory = store_progress(&progress);
        let repository = open_repository(directory.path());
        let path = &list_paths(directory.path())[0];
        let damaged_text = fs::read_to_string(path).unwrap().replacen(original, replacement, 1);
        fs::write(path, &damaged_text).unwrap();
        let error = repository.read_progress(KEY).unwrap_err();
        assert!(error.starts_with("campaign-tale-") && error.contains(expected_error), "{error}");

        repository.update_progress(KEY, Some(progress.clone()), |_| {}).unwrap();
        let paths = list_paths(directory.path());
        assert!(paths.iter().any(|path| fs::read_to_string(path).unwrap() == damaged_text));
        assert_eq!(repository.read_progress(KEY), Ok(Some(progress.clone())));
    }
}

/// Serializes a save of the second level, in which `hero` deployed on the spare tile and moved once.
fn serialize_battle_save(fixture: &CampaignFixture) -> String {
    let chapter = &fixture.campaign.chapters[1];
    let mut deployment = fixture.create_deployment(1);
    deployment.place_member(&chapter.level, "hero", Some(Pos::new(0, 1))).unwrap();
    let mut battle = fixture.create_battle(&deployment);
    let mut history = History::new(chapter.bundle.clone(), None);
    history.deployment = Some(deployment.into());
    history.run_to_choice(&mut battle, &mut PathCache::default(), &mut |_| {});
    let command = Command::Move { unit: find_unit(&battle, "hero"), to: Pos::new(1, 1) };
    history.apply_command(&mut battle, command, &mut |_| {}).unwrap();
    serialize_save(SaveKind::Save, "a", &history, &battle)
}

#[test]
fn a_battle_resumes_with_its_party_and_its_victory_counts() {
    let mut fixture = create_started_campaign();
    let text = to_windows_text(&serialize_battle_save(&fixture));
    let mut resumed = SaveFile::parse("a.sortie", text.as_bytes()).unwrap().open().unwrap();
    let hero = resumed.battle.get_unit(find_unit(&resumed.battle, "hero"));
    assert_eq!(hero.pos, Pos::new(1, 1));
    assert_eq!(hero.character.progress.own_level.experience, 60);

    resumed.history.record_bot_battle(BotPolicy::Careless, &mut resumed.battle, &mut |_| {});
    assert!(fixture.record_result(&resumed.history.deployment.unwrap(), &resumed.battle));
    assert_eq!(fixture.get_next_level_index(), 2);
    assert_eq!(fixture.get_money(), 80);
    assert_eq!(fixture.get_member("hero").own_level.level, 2);
}

#[test]
fn a_save_with_an_invalid_lineup_is_rejected() {
    let text = serialize_battle_save(&create_started_campaign());
    let damaged_text = text.replace(r#""hero": (0, 1)"#, r#""hero": (9, 9)"#);
    assert_eq!(
        ron::from_str::<SaveFile>(&damaged_text).unwrap().open().err().unwrap(),
        "the saved deployment is invalid: The party can start only on the marked tiles"
    );
}
