//! Export and import of everything in the store.

use std::io;
use std::sync::Arc;

use super::SaveManager;
use crate::describe::format_count;
use crate::game::state::Host;
use crate::storage::{ARCHIVE_EXTENSION, ImportSummary, SaveRepository};

impl SaveManager {
    /// A browser downloads the file. The desktop writes it in the store's directory.
    pub fn export_archive(&mut self, host: Option<Host>) {
        let file_name = format!("export{ARCHIVE_EXTENSION}");
        let job = move |repository: &SaveRepository| -> io::Result<String> {
            let text = repository.export_archive()?;
            if let Some(host) = host {
                (host.download_file)(&file_name, &text);
                return Ok(format!("Downloaded {file_name}"));
            }
            repository.0.write(&file_name, text.as_bytes())?;
            Ok(format!("Exported to {}", repository.0.format_display_path(&file_name)))
        };
        self.submit_job(job, |saves, result| match result {
            Ok(text) => saves.notify_info(text),
            Err(error) => {
                saves.notify_warning(format!("The progress could not be exported: {error}"))
            }
        });
    }

    pub fn import_archive(&mut self, file_name: String, bytes: Arc<[u8]>) {
        let job = move |repository: &SaveRepository| repository.import_archive(&file_name, &bytes);
        self.submit_job(job, |saves, result| {
            saves.reload_listings();
            saves.imported_settings = saves.repository.read_settings().ok();
            if let Ok(bestiary) = saves.repository.read_bestiary() {
                saves.bestiary.merge(bestiary);
            }
            match result {
                Ok(ImportSummary { imported_count, outdated_count }) => {
                    let mut text = format!("Imported {}", format_count(imported_count as u64, "item"));
                    if outdated_count > 0 {
                        text += &format!(". {outdated_count} more went to Backups, so that nothing here is set back");
                    }
                    saves.notify_info(text);
                }
                Err(error) => saves.notify_warning(format!("It could not be imported: {error}")),
            }
        });
    }
}
