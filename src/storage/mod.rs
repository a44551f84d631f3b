//! Persistent storage: stores, save files and their migrations, settings and backups.

pub mod bestiary;
#[cfg(not(target_arch = "wasm32"))]
pub mod disk;
mod format_1;
pub mod objects;
mod project_snapshot;
mod repository;
mod save_file;
mod save_kind;
mod serialization;
pub mod settings;
mod store;

pub use project_snapshot::ProjectSnapshot;
pub use repository::{
    ARCHIVE_EXTENSION, Backup, BackupContent, ImportSummary, LevelVersion, MAX_ARCHIVE_BYTES,
    SaveListing, SaveRepository,
};
pub use save_file::{ResumedBattle, SAVE_EXTENSION, SaveFile};
pub use save_kind::SaveKind;
pub use serialization::{MAX_COMMA_COUNT, MAX_FILE_BYTES};
pub use store::{Store, Transaction, TransactionCallback, get_timestamp};
