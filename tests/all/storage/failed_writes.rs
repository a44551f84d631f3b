//! A failed write returns an error, and leaves the previous file intact.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sortie::campaign::CampaignProgress;
use sortie::content::{self, Source};
use sortie::replay::History;
use sortie::storage::bestiary::{Bestiary, BestiaryPage};
use sortie::storage::disk::DirectoryStore;
use sortie::storage::settings::Settings;
use sortie::storage::{SaveKind, SaveRepository, Store};
use tempfile::TempDir;

use super::open_repository;
use crate::cli::{create_temp_directory, run_sortie};
use crate::support::{DEFAULT_LEVEL, create_save};

/// A directory store in which exactly one read or write fails.
struct FailingStore {
    inner: DirectoryStore,
    /// The zero-based index, among reads and writes, of the one that fails.
    failure_index: usize,
    operation_count: AtomicUsize,
}

impl FailingStore {
    /// Counts an operation, and fails with `error_kind` if it is the one at `failure_index`.
    fn begin_operation(&self, error_kind: ErrorKind) -> io::Result<()> {
        let index = self.operation_count.fetch_add(1, Ordering::Relaxed);
        if index == self.failure_index { Err(error_kind.into()) } else { Ok(()) }
    }

    fn has_failed(&self) -> bool {
        self.operation_count.load(Ordering::Relaxed) > self.failure_index
    }
}

impl Store for FailingStore {
    fn list_names(&self) -> io::Result<Vec<String>> {
        self.inner.list_names()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.begin_operation(ErrorKind::PermissionDenied)?;
        self.inner.read(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.begin_operation(ErrorKind::StorageFull)?;
        self.inner.write(name, bytes)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.inner.remove(name)
    }

    fn format_display_path(&self, name: &str) -> String {
        self.inner.format_display_path(name)
    }
}

/// Writes one kind of file, with content that differs for each `version`.
type FileWriter = fn(repository: &SaveRepository, version: u8) -> io::Result<()>;

const FILE_WRITERS: [FileWriter; 4] =
    [write_battle, write_settings, write_progress, write_bestiary];

fn write_battle(repository: &SaveRepository, version: u8) -> io::Result<()> {
    let loaded = content::load_level(Source::new("test.ron", DEFAULT_LEVEL.to_ron().as_bytes()));
    let history = History::new(loaded.bundle, None);
    let battle = DEFAULT_LEVEL.create_battle(version.into());
    repository.write_save(&create_save(SaveKind::Save, "a", &history, &battle), &history).map(drop)
}

fn write_settings(repository: &SaveRepository, version: u8) -> io::Result<()> {
    let settings = Settings { music_volume: version, ..Settings::default() };
    repository.update_settings(&Settings::default(), &settings)
}

fn write_progress(repository: &SaveRepository, version: u8) -> io::Result<()> {
    let set_seed = |progress: &mut CampaignProgress| progress.seed = version.into();
    repository.update_progress("Tale", Some(CampaignProgress::default()), set_seed).map(drop)
}

fn write_bestiary(repository: &SaveRepository, version: u8) -> io::Result<()> {
    let mut bestiary = Bestiary::default();
    bestiary.pages.insert(version.to_string(), BestiaryPage::default());
    repository.add_to_bestiary(bestiary)
}

fn count_files(directory: &TempDir) -> usize {
    directory.path().read_dir().unwrap().count()
}

#[test]
fn the_previous_file_survives_a_failure_of_any_operation() {
    for (writer_index, write_file) in FILE_WRITERS.iter().enumerate() {
        for failure_index in 0.. {
            let directory = TempDir::new().unwrap();
            let repository = open_repository(directory.path());
            write_file(&repository, 1).unwrap();
            let file_name = &repository.0.list_names().unwrap()[0];
            let previous_bytes = repository.0.read(file_name).unwrap();

            let store = Arc::new(FailingStore {
                inner: DirectoryStore(directory.path().into()),
                failure_index,
                operation_count: AtomicUsize::new(0),
            });
            let result = write_file(&SaveRepository(store.clone()), 2);
            let is_unchanged = repository.0.read(file_name).unwrap() == previous_bytes;
            assert_eq!(
                result.is_err(),
                store.has_failed(),
                "writer {writer_index}, operation {failure_index}"
            );
            assert_eq!(is_unchanged, store.has_failed());
            if !store.has_failed() {
                break;
            }
        }
    }
}

#[test]
fn writing_fails_if_the_store_path_is_a_file() {
    let directory = create_temp_directory(&[("saves", "mine")]);
    let path = directory.path().join("saves");
    let repository = open_repository(&path);
    assert!(FILE_WRITERS.iter().all(|write_file| write_file(&repository, 1).is_err()));
    assert_eq!(fs::read_to_string(path).unwrap(), "mine");
}

#[test]
fn a_failed_rename_leaves_no_temporary_file() {
    // The output path is a directory.
    let directory =
        create_temp_directory(&[("a.ron", &DEFAULT_LEVEL.to_ron()), ("a.sortie/mine", "")]);
    let (status, _, stderr) = run_sortie(directory.path(), "run a.ron --record a.sortie");
    assert!(status == 1 && stderr.starts_with("error: a.sortie: "), "{stderr}");
    assert_eq!(count_files(&directory), 2);
}

/// `ulimit -f` interrupts a real write. It fails if `SIGXFSZ` is ignored, or else kills the process.
#[cfg(unix)]
#[test]
fn an_interrupted_write_leaves_the_previous_save() {
    for (signal_handler, is_killed) in [("''", false), ("-", true)] {
        let directory = create_temp_directory(&[("a.ron", &DEFAULT_LEVEL.to_ron())]);
        let repository = open_repository(directory.path());
        run_sortie(directory.path(), "run a.ron --record a.sortie");
        let previous_bytes = repository.0.read("a.sortie").unwrap();

        let script = format!(
            r#"trap {signal_handler} XFSZ; ulimit -c 0; ulimit -f 2; exec "$0" run a.ron --seed 2 --record a.sortie"#
        );
        let output = std::process::Command::new("sh")
            .args(["-c", &script, crate::cli::SORTIE_BINARY])
            .current_dir(directory.path())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), (!is_killed).then_some(1));
        assert!(is_killed || output.stderr.starts_with(b"error: a.sortie: "));
        assert_eq!(repository.0.read("a.sortie").unwrap(), previous_bytes);

        // A killed writer's temporary file is not listed as a save, and the next write removes it.
        assert_eq!(count_files(&directory), 2 + usize::from(is_killed));
        assert_eq!(repository.list_saves().unwrap().len(), 1);
        run_sortie(directory.path(), "run a.ron --record a.sortie");
        assert_eq!(count_files(&directory), 2);
    }
}

#[test]
fn a_locked_temporary_file_is_not_removed() {
    let directory = create_temp_directory(&[(".sortie-abcdef.tmp", "partial")]);
    let file = File::open(directory.path().join(".sortie-abcdef.tmp")).unwrap();
    file.lock().unwrap();
    DirectoryStore(directory.path().into()).write("a", b"").unwrap();
    assert_eq!(count_files(&directory), 2);
}

#[cfg(unix)]
#[test]
fn a_serialization_error_is_reported_and_replaces_nothing() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use sortie::editing::EditorDocument;

    let directory = TempDir::new().unwrap();
    let repository = open_repository(directory.path());
    let files = [("a.ron".into(), DEFAULT_LEVEL.to_ron().into())];
    let document = EditorDocument::from_files(&files).unwrap();
    let mut snapshot = document.create_snapshot().unwrap();
    repository.write_project(document.path(), Some(&snapshot), |_| true).unwrap();

    // A path that is not UTF-8 cannot be serialized.
    snapshot.path = OsStr::from_bytes(b"\xff.ron").into();
    let error = repository.write_project(document.path(), Some(&snapshot), |_| true).unwrap_err();
    assert!(error.to_string().starts_with("cannot serialize"), "{error}");
    assert_eq!(repository.read_project(document.path()), Ok(document.create_snapshot()));
}
