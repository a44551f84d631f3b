//! A level that is open in the editor: undo and redo, saving, reloading and crash recovery.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use super::{Change, EditError, LevelSource};
use crate::campaign::FORMAT_VERSION;
use crate::content::hash::compute_hash;
use crate::content::{
    self, Bundle, CAMPAIGN_FILE, Catalog, Diagnostics, LoadResult, Source, limits, read_at_most,
    shipped,
};
use crate::storage::ProjectSnapshot;

const BLANK_LEVEL: &str = include_str!("../../assets/starters/blank.ron");
/// The limit on the total size of the texts in the undo stack.
const MAX_UNDO_BYTES: usize = 64 << 20;

/// A level's source, its undo history, and its state relative to its file.
pub struct EditorDocument {
    source: LevelSource,
    /// An absolute path if `is_on_disk`, or else only a file name.
    path: PathBuf,
    /// False in a browser.
    is_on_disk: bool,
    /// The data files and assets that the level uses. Its `level` field is not kept up to date.
    data: Bundle,
    /// The file's content when it was last read or written, or `None` if it did not exist.
    saved_text: Option<String>,
    /// In a browser, the hashes of the texts that were opened or downloaded before `saved_text`.
    ancestor_hashes: Vec<String>,
    undo_stack: VecDeque<String>,
    redo_stack: Vec<String>,
    revision: u64,
    files_revision: u64,
}

/// The effect of reloading a document's file.
#[derive(Debug)]
pub enum ReloadResult {
    /// The document's text is unchanged.
    Unchanged,
    /// The file's text replaced the document's, which had no unsaved changes.
    Loaded,
    /// The file's changes were merged with the document's unsaved ones.
    Merged,
    /// Both changed the same lines, so the file's text replaced the document's. Holds the discarded text.
    Conflict(String),
    /// The file cannot be read as RON, so the document's text is unchanged.
    ParseError(Diagnostics),
}

/// Parses the content of the level file at `path`. Unlike a [`Source`], the result keeps the original
/// line endings and byte-order mark.
fn parse_source(path: &Path, bytes: &[u8]) -> Result<LevelSource, Diagnostics> {
    let name = path.display().to_string();
    if path.ends_with(CAMPAIGN_FILE) {
        let message = "this is a campaign, and the editor opens one level at a time";
        return Err(content::load_level(Source::from_error(&name, message.into())).diagnostics);
    }
    let source = Source::new(&name, bytes);
    let text = String::from_utf8(bytes.into()).unwrap_or_else(|_| source.text().into());
    match LevelSource::parse(text) {
        Some(level_source) if source.is_usable() => Ok(level_source),
        _ => Err(content::load_level(source).diagnostics),
    }
}

/// Reads and parses the level file at `path`. Returns `None` if it does not exist.
fn read_source(path: &Path) -> Result<Option<LevelSource>, Diagnostics> {
    match read_at_most(path, limits::MAX_FILE_BYTES) {
        Ok(bytes) => parse_source(path, &bytes).map(Some),
        Err(_) if path.join(CAMPAIGN_FILE).is_file() => read_source(&path.join(CAMPAIGN_FILE)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(_) => Err(content::load_level(Source::read(path)).diagnostics),
    }
}

/// Returns the source for a new file: the shipped level with the name of `path`, or else a blank one.
fn create_initial_source(path: &Path) -> Result<LevelSource, Diagnostics> {
    let shipped_id = path.file_stem().and_then(|stem| shipped::find_level_id(stem.to_str()?));
    let shipped_source = shipped_id.map(shipped::get_level_source);
    parse_source(path, shipped_source.as_ref().map_or(BLANK_LEVEL, Source::text).as_bytes())
}

impl EditorDocument {
    /// `file_source` is `None` if the file does not exist yet.
    fn new(
        path: PathBuf,
        file_source: Option<LevelSource>,
        data: Bundle,
        is_on_disk: bool,
    ) -> Result<Self, Diagnostics> {
        let saved_text = file_source.as_ref().map(|source| source.text().into());
        let source = match file_source {
            Some(source) => source,
            None => create_initial_source(&path)?,
        };
        Ok(Self {
            source,
            path,
            is_on_disk,
            data,
            saved_text,
            ancestor_hashes: Vec::new(),
            undo_stack: VecDeque::new(),
            redo_stack: Vec::new(),
            revision: 0,
            files_revision: 0,
        })
    }

    /// Opens the level file at `path`. A missing file is created by the first [`EditorDocument::save`].
    pub fn open(path: &Path) -> Result<Self, Diagnostics> {
        let path = std::path::absolute(path).unwrap_or(path.into());
        Self::new(path.clone(), read_source(&path)?, Bundle::from_path(&path), true)
    }

    /// Creates a document named `name` that has no file on disk, as in a browser.
    pub fn from_name(name: &Path) -> Result<Self, Diagnostics> {
        Self::new(name.into(), None, Bundle::from_level(Source::new("", b"")), false)
    }

    /// Opens the level among `files`, which are the names and contents that a browser provides.
    pub fn from_files(files: &[(String, Vec<u8>)]) -> Result<Self, Diagnostics> {
        let data = Bundle::from_files(files.into()).ok_or_else(Diagnostics::default)?;
        let (name, bytes) = match files.iter().rfind(|(name, _)| *name == data.level.name) {
            Some(level_file) if data.level.is_usable() => level_file,
            _ => return Err(content::load_level(data.level).diagnostics),
        };
        Self::new(name.into(), Some(parse_source(name.as_ref(), bytes)?), data, false)
    }

    pub fn source(&self) -> &LevelSource {
        &self.source
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the path of the document's file, or `None` in a browser.
    pub fn get_disk_path(&self) -> Option<&Path> {
        self.is_on_disk.then_some(&self.path)
    }

    /// A counter that increases whenever the source or its data changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns whether the text differs from the file's. A new level counts as saved until it changes.
    pub fn is_unsaved(&self) -> bool {
        match &self.saved_text {
            Some(saved_text) => saved_text != self.source.text(),
            None => self.revision > 0,
        }
    }

    /// Returns the current text with the files that it uses.
    fn create_bundle(&self) -> Bundle {
        let level = Source::new(&self.path.display().to_string(), self.source.text().as_bytes());
        Bundle { level, ..self.data.clone() }
    }

    fn get_directory(&self) -> Option<&Path> {
        self.get_disk_path().and_then(Path::parent)
    }

    /// Concatenates the text of the level's data files.
    pub fn collect_data_text(&self) -> String {
        self.data.data.iter().map(Source::text).collect()
    }

    /// Loads and validates the current text as a level.
    pub fn load_level(&self) -> LoadResult {
        content::load_bundle(self.create_bundle(), self.get_directory())
    }

    /// Loads the definitions that the current text can use.
    pub fn load_catalog(&self) -> Option<Catalog> {
        let (catalog, _) = Catalog::from_bundle(self.create_bundle(), self.get_directory());
        catalog
    }

    /// Applies `change`, and returns whether the text changed. If `extends_last_step` is true, it is
    /// undone together with the previous change.
    pub fn apply_change(
        &mut self,
        change: &Change,
        extends_last_step: bool,
    ) -> Result<bool, EditError> {
        let new_source = self.source.with_change(change, &self.data)?;
        if new_source.text() == self.source.text() {
            return Ok(false);
        }
        let previous_text = self.replace_source(new_source);
        if !extends_last_step {
            self.undo_stack.push_back(previous_text);
        }
        self.redo_stack.clear();
        while self.undo_stack.iter().map(String::len).sum::<usize>() > MAX_UNDO_BYTES {
            self.undo_stack.pop_front();
        }
        Ok(true)
    }

    /// Replaces the whole text, as one undo step. Returns false if `text` is not valid RON.
    pub fn replace_text(&mut self, text: String) -> bool {
        let Some(source) = LevelSource::parse(text) else { return false };
        let previous_text = self.replace_source(source);
        self.undo_stack.push_back(previous_text);
        self.redo_stack.clear();
        true
    }

    /// Returns the previous text.
    fn replace_source(&mut self, source: LevelSource) -> String {
        self.revision += 1;
        std::mem::replace(&mut self.source, source).text
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Reverts the last step, if there is one.
    pub fn undo(&mut self) {
        if let Some(source) = self.undo_stack.pop_back().and_then(LevelSource::parse) {
            let undone_text = self.replace_source(source);
            self.redo_stack.push(undone_text);
        }
    }

    /// Repeats the last step that was undone, if there is one.
    pub fn redo(&mut self) {
        if let Some(source) = self.redo_stack.pop().and_then(LevelSource::parse) {
            let previous_text = self.replace_source(source);
            self.undo_stack.push_back(previous_text);
        }
    }

    /// Like [`EditorDocument::undo`], but the step cannot be redone.
    pub fn discard_last_change(&mut self) {
        self.undo();
        self.redo_stack.clear();
    }

    /// Iterates over the name and content of each data file and asset that exists only in memory.
    pub fn iter_project_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let data_files =
            self.data.data.iter().map(|source| (&*source.name, source.text().as_bytes()));
        let assets = self.data.assets.iter().map(|(name, bytes)| (&**name, &bytes[..]));
        data_files.chain(assets).filter(|_| !self.is_on_disk)
    }

    /// Adds the data files and assets among `files`, replacing those with the same names.
    pub fn add_project_files(&mut self, files: Vec<(String, Vec<u8>)>) {
        let Some(added) = Bundle::from_files(files) else { return };
        self.data.data.retain(|old| added.data.iter().all(|new| new.name != old.name));
        self.data.data.extend(added.data);
        self.data.data.sort_by(|first, second| first.name.cmp(&second.name));
        self.data.assets.extend(added.assets);
        self.mark_files_changed();
    }

    /// Increments the revision because a file that the level uses has changed.
    pub fn mark_files_changed(&mut self) {
        self.revision += 1;
        self.files_revision = self.revision;
    }

    /// Returns the revision of the last call to [`EditorDocument::mark_files_changed`].
    pub fn get_files_revision(&self) -> u64 {
        self.files_revision
    }

    /// Reads the level's file and its data files again, and merges any external changes.
    pub fn reload(&mut self) -> ReloadResult {
        let Some(path) = self.get_disk_path() else { return ReloadResult::Unchanged };
        let read_result = read_source(path);
        let data = Bundle::from_path(path);
        if data.data != self.data.data {
            self.revision += 1;
        }
        self.data = data;
        match read_result {
            Ok(file_source) => self.merge_file_contents(file_source),
            Err(diagnostics) => ReloadResult::ParseError(diagnostics),
        }
    }

    /// `file_source` is the file's current content, or `None` if it does not exist.
    fn merge_file_contents(&mut self, file_source: Option<LevelSource>) -> ReloadResult {
        let file_text = file_source.as_ref().map(LevelSource::text);
        if file_text == self.saved_text.as_deref() {
            return ReloadResult::Unchanged;
        }
        let had_unsaved_changes = self.is_unsaved();
        let ancestor_text = std::mem::replace(&mut self.saved_text, file_text.map(String::from));
        let Some(file_source) = file_source else {
            // The file was deleted. A new revision marks the document as unsaved.
            self.revision += 1;
            return ReloadResult::Unchanged;
        };

        // Undoing an earlier step would also revert the external changes.
        self.undo_stack.clear();
        self.redo_stack.clear();
        if !had_unsaved_changes {
            self.replace_source(file_source);
            return ReloadResult::Loaded;
        }
        match ancestor_text.and_then(|text| file_source.merge_changes(&text, &self.source)) {
            Some(merged_source) => {
                self.replace_source(merged_source);
                ReloadResult::Merged
            }
            None => ReloadResult::Conflict(self.replace_source(file_source)),
        }
    }

    /// Writes the text to the document's file, unless they are already equal. Fails if the file has
    /// changes that [`EditorDocument::reload`] has not merged.
    pub fn save(&mut self) -> io::Result<()> {
        let is_file_unchanged = read_source(&self.path).is_ok_and(|file_source| {
            file_source.as_ref().map(LevelSource::text) == self.saved_text.as_deref()
        });
        if !is_file_unchanged {
            return Err(io::Error::other("the file was modified by another program"));
        }
        if self.saved_text.as_deref() != Some(self.source.text()) {
            if let Some(directory) = self.path.parent() {
                std::fs::create_dir_all(directory)?;
            }
            #[cfg(not(target_arch = "wasm32"))]
            crate::storage::disk::replace_user_file(&self.path, self.source.text().as_bytes())?;
        }
        self.mark_saved();
        Ok(())
    }

    /// Records that the current text has been written or downloaded.
    pub fn mark_saved(&mut self) {
        if let Some(previous_text) = self.saved_text.replace(self.source.text().into())
            && !self.is_on_disk
        {
            let hash = compute_hash(previous_text.as_bytes());
            if !self.ancestor_hashes.contains(&hash) {
                self.ancestor_hashes.push(hash);
            }
        }
    }

    /// Restores the last saved text, as one undo step. Returns false if there is none.
    pub fn revert_to_saved(&mut self) -> bool {
        self.saved_text.clone().is_some_and(|text| self.replace_text(text))
    }

    /// Returns the state needed to recover the document, or `None` if it is saved on disk, or is a new
    /// level that has not been changed.
    pub fn create_snapshot(&self) -> Option<ProjectSnapshot> {
        let is_needed = self.is_unsaved() || (!self.is_on_disk && self.saved_text.is_some());
        let files =
            self.iter_project_files().map(|(name, bytes)| (name.into(), compute_hash(bytes)));
        is_needed.then(|| ProjectSnapshot {
            format: FORMAT_VERSION,
            path: self.path.clone(),
            saved_text: self.saved_text.clone(),
            text: self.source.text().into(),
            files: files.collect(),
            ancestor_hashes: self.ancestor_hashes.clone(),
        })
    }

    /// Restores `snapshot` as one undo step, and merges the changes made to the file since it was
    /// created. `files` holds the names and contents of the snapshot's data files and assets.
    pub fn restore_snapshot(
        &mut self,
        snapshot: ProjectSnapshot,
        mut files: Vec<(String, Vec<u8>)>,
    ) -> ReloadResult {
        let Some(recovered_source) = LevelSource::parse(snapshot.text.clone()) else {
            return ReloadResult::Conflict(snapshot.text);
        };
        // The files that the document was opened with are newer than the snapshot's.
        files.retain(|(name, _)| {
            self.iter_project_files().all(|(opened_name, _)| opened_name != name)
        });
        self.add_project_files(files);
        self.ancestor_hashes = snapshot.ancestor_hashes;
        let opened_text = std::mem::replace(&mut self.saved_text, snapshot.saved_text);
        let initial_text = self.replace_source(recovered_source);

        let file_text = if self.is_on_disk {
            opened_text.clone()
        } else {
            // A browser cannot overwrite the original file, so reopening it is not an external change.
            let is_new =
                |text: &String| !self.ancestor_hashes.contains(&compute_hash(text.as_bytes()));
            opened_text.clone().filter(is_new).or_else(|| self.saved_text.clone())
        };
        let undo_text = opened_text.or_else(|| file_text.clone()).unwrap_or(initial_text);
        let result = self.merge_file_contents(file_text.and_then(LevelSource::parse));
        if undo_text != self.source.text() {
            self.undo_stack.push_back(undo_text);
        }
        result
    }
}
