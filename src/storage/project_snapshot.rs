//! The stored state of a level that is open in the editor.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The state needed to restore an editor document after a crash, or on a later visit to the web page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProjectSnapshot {
    pub(crate) format: u32,
    /// The level's absolute path, or in a browser its file name.
    pub path: PathBuf,
    /// The file's content when it was last read or written, or `None` if it did not exist.
    #[serde(rename = "saved")]
    pub(crate) saved_text: Option<String>,
    /// The level's text in the editor.
    pub text: String,
    /// In a browser, the name and object hash of each data file and image.
    #[serde(default)]
    pub files: Vec<(String, String)>,
    /// In a browser, the hashes of the texts that were opened or downloaded before `saved_text`.
    #[serde(rename = "ancestors", default)]
    pub(crate) ancestor_hashes: Vec<String>,
}

impl ProjectSnapshot {
    /// Returns whether `text` differs from the file's last known content.
    pub fn is_unsaved(&self) -> bool {
        self.saved_text.as_ref() != Some(&self.text)
    }
}
