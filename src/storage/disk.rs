//! A [`Store`] backed by a directory, and atomic file writes.

use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::objects::format_file_name;
use super::{MAX_FILE_BYTES, SaveFile, Store, Transaction, TransactionCallback};
use crate::content::hash::is_hash;
use crate::content::read_at_most;

const TEMPORARY_PREFIX: &str = ".sortie-";
const TEMPORARY_SUFFIX: &str = ".tmp";
const LOCK_FILE: &str = ".lock";
/// A temporary file is empty until its writer has locked it, so an empty one is kept for this long.
const EMPTY_FILE_GRACE_PERIOD: Duration = Duration::from_secs(60);
/// Used if the system has no directory for the user's data.
const FALLBACK_DIRECTORY: &str = "sortie-saves";

/// Stores files in the directory at this path, which is created by the first write.
pub struct DirectoryStore(pub PathBuf);

impl DirectoryStore {
    /// Uses `SORTIE_HOME` if that is set, or else the system's directory for the user's data.
    pub fn for_current_user() -> Self {
        let find_data_directory =
            || Some(directories::ProjectDirs::from("", "", "sortie")?.data_dir().into());
        let directory =
            std::env::var_os("SORTIE_HOME").map(PathBuf::from).or_else(find_data_directory);
        Self(directory.unwrap_or(FALLBACK_DIRECTORY.into()))
    }

    /// Blocks until it holds the store's lock, which lasts until the returned file is dropped or the
    /// process ends.
    fn acquire_lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.0)?;
        let file =
            File::options().create(true).append(true).read(true).open(self.0.join(LOCK_FILE))?;
        match file.lock() {
            // Some network file systems have no locks. Writes are still atomic there.
            Err(error) if error.kind() != ErrorKind::Unsupported => Err(error),
            _ => Ok(file),
        }
    }
}

/// Reads the save at `path`, and embeds its objects from the same directory or from the user's store.
pub fn read_save(path: &Path) -> Result<SaveFile, String> {
    let file_name = path.display().to_string();
    let bytes =
        read_at_most(path, MAX_FILE_BYTES).map_err(|error| format!("{file_name}: {error}"))?;
    let mut save = SaveFile::parse(&file_name, &bytes)?;
    let stores = [DirectoryStore(get_parent_directory(path)), DirectoryStore::for_current_user()];
    save.embed_objects(|hash| {
        let name = is_hash(hash).then(|| format_file_name(hash))?;
        stores
            .iter()
            .filter(|store| store.0.join(&name).is_file())
            .find_map(|store| store.read(&name).ok()?)
    });
    Ok(save)
}

/// Unlike [`Path::parent`], this returns `.` for a bare file name.
fn get_parent_directory(path: &Path) -> PathBuf {
    Path::new(".").join(path).with_file_name("")
}

/// Writes `bytes` to a temporary file and renames it to `path`. After a crash or a power loss, `path`
/// has either its old content or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let directory = get_parent_directory(path);
    remove_stale_temporary_files(&directory);
    let mut builder = tempfile::Builder::new();
    // The permissions of an ordinary new file. By default only its owner can read a temporary one.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file =
        builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX).tempfile_in(directory)?;
    // Tells other processes that the file is in use. Without locks, they never remove it.
    let _ = file.as_file().try_lock();
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|persist_error| persist_error.error)
}

/// Removes the temporary files that killed processes left in `directory`. Errors are ignored, because
/// a leftover file only wastes space.
fn remove_stale_temporary_files(directory: &Path) {
    let Ok(entries) = directory.read_dir() else { return };
    for entry in entries.flatten().filter(is_stale_temporary_file) {
        let _ = fs::remove_file(entry.path());
    }
}

/// Returns whether `entry` is a temporary file that no process is writing.
fn is_stale_temporary_file(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    if name.to_string_lossy().strip_circumfix(TEMPORARY_PREFIX, TEMPORARY_SUFFIX).is_none() {
        return false;
    }
    let Ok(metadata) = entry.metadata() else { return false };
    let age = metadata.modified().ok().and_then(|modified| modified.elapsed().ok());
    let may_be_new = metadata.len() == 0 && age.is_none_or(|age| age < EMPTY_FILE_GRACE_PERIOD);
    metadata.is_file()
        && !may_be_new
        && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
}

/// Like [`write_atomically`], for a file that the user owns: it follows a symbolic link, preserves the
/// file's permissions, and fails if the file is read-only.
pub fn replace_user_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Some(target_path) = ignore_not_found(path.canonicalize())? else {
        return write_atomically(path, bytes);
    };
    let permissions = target_path.metadata()?.permissions();
    if permissions.readonly() {
        let message = format!("cannot write {}: the file is read-only", path.display());
        return Err(io::Error::other(message));
    }
    write_atomically(&target_path, bytes)?;
    fs::set_permissions(target_path, permissions)
}

/// Converts [`ErrorKind::NotFound`] to `Ok(None)`.
fn ignore_not_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

impl Store for DirectoryStore {
    fn list_names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in ignore_not_found(self.0.read_dir())?.into_iter().flatten() {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
        names.retain(|name| !name.starts_with('.'));
        Ok(names)
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        ignore_not_found(read_at_most(&self.0.join(name), MAX_FILE_BYTES))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        write_atomically(&self.0.join(name), bytes)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        ignore_not_found(fs::remove_file(self.0.join(name))).map(drop)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.0.join(from), self.0.join(to))
    }

    fn format_display_path(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }

    fn run_exclusively(&self, transaction: Transaction, callback: TransactionCallback) {
        let result = self.acquire_lock().map(|_lock| transaction());
        callback(result);
    }
}
