//! Tests of save files, their formats, the repository and failed writes.

mod failed_writes;
mod format_1;
mod format_2;
mod media;
mod objects;
mod repository;
mod saves;

use std::path::Path;
use std::sync::Arc;

use sortie::storage::disk::DirectoryStore;
use sortie::storage::{SaveKind, SaveRepository};

use crate::replay::RecordedBattle;
use crate::support::create_save;

pub fn open_repository(directory: &Path) -> SaveRepository {
    SaveRepository(Arc::new(DirectoryStore(directory.into())))
}

/// Adds a byte-order mark and CRLF line endings to `text`, as an editor on Windows may.
pub fn to_windows_text(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

fn write_save(repository: &SaveRepository, kind: SaveKind, name: &str, recorded: &RecordedBattle) {
    let save = create_save(kind, name, &recorded.history, &recorded.battle);
    repository.write_save(&save, &recorded.history).unwrap();
}
