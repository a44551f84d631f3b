//! Keeps the designer's work in the store: a snapshot of the document for crash recovery, and every
//! version that was replaced or discarded.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use crate::content::hash::compute_hash;
use crate::editing::EditorDocument;
use crate::game::persistence::SaveManager;
use crate::storage::SaveRepository;

/// Tracks which of the document's texts have reached the store.
#[derive(Default)]
pub struct RecoveryState {
    /// The document's state at the latest write. `None` forces another write.
    submitted_state: Option<DocumentState>,
    /// The hashes of the snapshots that this editor has read or written. Any other snapshot is another
    /// window's work, which the store keeps as a version.
    known_hashes: BTreeSet<String>,
    /// Replaced or discarded texts. Each is sent with every write until one succeeds.
    pending_versions: Vec<String>,
    last_write: Option<SubmittedWrite>,
}

#[derive(Clone, Copy, PartialEq)]
struct DocumentState {
    revision: u64,
    is_unsaved: bool,
}

impl DocumentState {
    fn new(document: &EditorDocument) -> Self {
        Self { revision: document.revision(), is_unsaved: document.is_unsaved() }
    }
}

struct SubmittedWrite {
    /// The number of `pending_versions` that it includes.
    version_count: usize,
    /// It is set when the write has finished.
    has_succeeded: Arc<OnceLock<bool>>,
}

impl RecoveryState {
    /// Allows a snapshot with this `text` to be overwritten without becoming a version.
    pub fn add_known_text(&mut self, text: &str) {
        self.known_hashes.insert(compute_hash(text.as_bytes()));
    }

    /// Queues `text` to be stored as a version by the next write.
    pub fn add_version(&mut self, text: String) {
        self.pending_versions.push(text);
        self.submitted_state = None;
    }

    /// Returns the versions that have not reached the store, oldest first.
    pub fn get_unstored_versions(&self) -> &[String] {
        &self.pending_versions[self.count_stored_versions()..]
    }

    /// Returns whether closing `document` would lose work that is in no file and not in the store.
    pub fn has_unstored_work(&self, document: &EditorDocument) -> bool {
        let is_stored = self.submitted_state == Some(DocumentState::new(document))
            && self.get_successful_write().is_some();
        !is_stored && (document.is_unsaved() || !self.get_unstored_versions().is_empty())
    }

    fn get_successful_write(&self) -> Option<&SubmittedWrite> {
        self.last_write.as_ref().filter(|write| write.has_succeeded.get() == Some(&true))
    }

    fn count_stored_versions(&self) -> usize {
        self.get_successful_write().map_or(0, |write| write.version_count)
    }

    /// Stores the pending versions and a snapshot of `document`, unless nothing has changed.
    pub fn store_snapshot(&mut self, document: &EditorDocument, saves: &mut SaveManager) {
        if self.submitted_state != Some(DocumentState::new(document)) {
            self.submit_write(document, saves, true);
        }
    }

    /// Stores the pending versions, and removes the snapshot of `document`.
    pub fn remove_snapshot(&mut self, document: &EditorDocument, saves: &mut SaveManager) {
        self.submit_write(document, saves, false);
    }

    fn submit_write(
        &mut self,
        document: &EditorDocument,
        saves: &mut SaveManager,
        keeps_snapshot: bool,
    ) {
        self.submitted_state = Some(DocumentState::new(document));
        self.pending_versions.drain(..self.count_stored_versions());
        let has_succeeded = Arc::new(OnceLock::new());
        self.last_write = Some(SubmittedWrite {
            version_count: self.pending_versions.len(),
            has_succeeded: has_succeeded.clone(),
        });

        let path = document.path().to_owned();
        let versions = self.pending_versions.clone();
        let snapshot = document.create_snapshot().filter(|_| keeps_snapshot);
        let files: Vec<_> =
            document.iter_project_files().map(|(_, bytes)| bytes.to_vec()).collect();
        let known_hashes = self.known_hashes.clone();
        self.add_known_text(document.source().text());

        let job = move |repository: &SaveRepository| {
            for text in &versions {
                repository.write_level_version(&path, text)?;
            }
            if snapshot.is_some() {
                repository.write_objects(files.iter().map(Vec::as_slice))?;
            }
            let is_known = |text: &str| known_hashes.contains(&compute_hash(text.as_bytes()));
            repository.write_project(&path, snapshot.as_ref(), is_known)
        };
        saves.submit_job(job, move |saves, result| {
            has_succeeded.get_or_init(|| result.is_ok());
            if let Err(error) = result {
                saves
                    .notify_warning(format!("Your work could not be stored for recovery: {error}"));
            }
        });
    }
}
