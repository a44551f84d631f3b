//! Watches files through the operating system's notifications.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use bevy::window::WindowFocused;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{LevelFiles, LevelFilesChanged, LevelWatcher};
use crate::content::DATA_DIRECTORY;
use crate::game::state::FrameSet;
use crate::game::ui::Notifications;

/// A text editor may save in several writes, so a change is reported only after this long without one.
const DEBOUNCE_DURATION: Duration = Duration::from_millis(150);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, report_file_changes.in_set(FrameSet::ReadInput));
}

struct ActiveWatch {
    files: LevelFiles,
    /// Set by the watcher's thread.
    has_event: Arc<AtomicBool>,
    /// The time of the latest change that has not been reported.
    change_time: Option<Duration>,
    /// As of the last report.
    modification_times: Vec<Option<SystemTime>>,
    /// Dropping it stops the notifications. The mutex only makes it `Sync`.
    watcher: Option<Mutex<RecommendedWatcher>>,
}

fn report_file_changes(
    time: Res<Time<Real>>,
    mut focus_changes: MessageReader<WindowFocused>,
    mut level_watcher: ResMut<LevelWatcher>,
    mut notifications: ResMut<Notifications>,
    mut active_watch: Local<Option<ActiveWatch>>,
    mut commands: Commands,
) {
    let requested_files = level_watcher.requested_files.take();
    if requested_files.as_ref() != active_watch.as_ref().map(|watch| &watch.files) {
        *active_watch = requested_files.map(|files| ActiveWatch {
            files,
            has_event: Arc::new(AtomicBool::new(true)),
            change_time: None,
            modification_times: Vec::new(),
            watcher: None,
        });
    }
    let Some(watch) = &mut *active_watch else { return };
    // A network or shared file system may send no notifications.
    let has_missed_change = focus_changes.read().any(|change| change.focused)
        && PathFilter::new(&watch.files).list_modification_times() != watch.modification_times;
    if watch.has_event.swap(false, Ordering::Relaxed) || has_missed_change {
        watch.change_time = Some(time.elapsed());
    }
    let has_settled =
        |change_time: &mut Duration| time.elapsed() - *change_time >= DEBOUNCE_DURATION;
    if watch.change_time.take_if(has_settled).is_none() {
        return;
    }
    // The change may have created a directory, or replaced one or a link. The new watcher starts before
    // the files are read, so that no later change is missed.
    let filter = PathFilter::new(&watch.files);
    watch.modification_times = filter.list_modification_times();
    match create_watcher(filter, watch.has_event.clone()) {
        Ok(watcher) => watch.watcher = Some(Mutex::new(watcher)),
        Err(error) => notifications.show_warning(format!(
            "Changes to {} are reloaded only when this window gets the focus: {error}",
            watch.files.level_path.display()
        )),
    }
    commands.trigger(LevelFilesChanged);
}

/// Watches directories and not files, because many editors save by replacing the file.
fn create_watcher(
    filter: PathFilter,
    has_event: Arc<AtomicBool>,
) -> notify::Result<RecommendedWatcher> {
    let directories = filter.list_directories();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_relevant = match event {
            Ok(event) if event.kind.is_access() => false,
            Ok(event) => event.need_rescan() || event.paths.iter().any(|path| filter.matches(path)),
            Err(_) => true,
        };
        has_event.fetch_or(is_relevant, Ordering::Relaxed);
    })?;
    for directory in directories {
        watcher.watch(&directory, RecursiveMode::NonRecursive)?;
    }
    Ok(watcher)
}

/// The absolute paths whose changes affect a level.
struct PathFilter {
    /// Each file, and the target of each that is a symbolic link.
    files: Vec<PathBuf>,
    data_directory: PathBuf,
}

impl PathFilter {
    fn new(files: &LevelFiles) -> Self {
        let data_directory = resolve_links(&files.level_path.with_file_name(DATA_DIRECTORY));
        let data_files = data_directory.read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> =
            data_files.map(|entry| entry.path()).filter(|path| !is_hidden(path)).collect();
        paths.push(files.level_path.clone());
        paths.extend(files.asset_paths.iter().cloned());
        let files = paths.iter().flat_map(|path| [resolve_parent_links(path), resolve_links(path)]);
        Self { files: files.collect(), data_directory }
    }

    /// Returns whether `path` is a watched file, one of its ancestors, or a new data file.
    fn matches(&self, path: &Path) -> bool {
        let is_data_file = path.parent() == Some(&self.data_directory) && !is_hidden(path);
        is_data_file
            || self.data_directory.starts_with(path)
            || self.files.iter().any(|file| file.starts_with(path))
    }

    fn list_modification_times(&self) -> Vec<Option<SystemTime>> {
        self.files.iter().map(|file| file.metadata().ok()?.modified().ok()).collect()
    }

    /// Returns the data directory and each file's directory, or the nearest ancestor that exists.
    fn list_directories(&self) -> BTreeSet<PathBuf> {
        let parents = self.files.iter().filter_map(|file| file.parent());
        parents
            .chain([self.data_directory.as_path()])
            .filter_map(|directory| directory.ancestors().find(|ancestor| ancestor.is_dir()))
            .map(PathBuf::from)
            .collect()
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Like [`Path::canonicalize`], but `path` need not exist.
fn resolve_links(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| resolve_parent_links(path))
}

fn resolve_parent_links(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve_links(parent).join(name),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks a change to `changed_path` for the level `new/level.ron`, whose directory doesn't exist.
    #[track_caller]
    fn check(changed_path: &str, expected: bool) {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path().canonicalize().unwrap();
        let filter = PathFilter::new(&LevelFiles {
            level_path: root.join("new/level.ron"),
            asset_paths: vec![root.join("new/art/hero.png")],
        });
        assert_eq!(filter.matches(&root.join(changed_path)), expected);
        assert_eq!(filter.list_directories(), BTreeSet::from([root]));
    }

    #[test]
    fn the_level_its_images_and_its_data_files_match() {
        check("new/level.ron", true);
        check("new/art/hero.png", true);
        check("new/data/items.ron", true);
    }

    #[test]
    fn a_directory_that_would_contain_them_matches() {
        check("new", true);
        check("new/data", true);
    }

    #[test]
    fn other_files_and_swap_files_do_not_match() {
        check("new/other.ron", false);
        check("new/data/.items.ron.swp", false);
    }
}
