//! Reads and updates the settings and the bestiary, which all windows share.

use std::io;

use super::SaveRepository;
use crate::storage::bestiary::Bestiary;
use crate::storage::settings::Settings;

pub(super) const SETTINGS_FILE: &str = "settings.ron";
pub(super) const BESTIARY_FILE: &str = "bestiary.ron";

impl SaveRepository {
    /// Returns the stored settings, or the defaults if the file does not exist.
    pub fn read_settings(&self) -> Result<Settings, String> {
        self.read_file(SETTINGS_FILE).map(Option::unwrap_or_default)
    }

    /// Writes only the fields in which `changed` differs from `base`.
    pub fn update_settings(&self, base: &Settings, changed: &Settings) -> io::Result<()> {
        let mut settings: Settings = self.read_for_update(SETTINGS_FILE)?.unwrap_or_default();
        settings.apply_changes(base, changed);
        self.write_file(SETTINGS_FILE, &settings)
    }

    /// Returns the stored bestiary, or an empty one if the file does not exist.
    pub fn read_bestiary(&self) -> Result<Bestiary, String> {
        self.read_file(BESTIARY_FILE).map(Option::unwrap_or_default)
    }

    /// Merges `bestiary` into the stored one, to which another window may have added pages. A stored
    /// page takes precedence.
    pub fn add_to_bestiary(&self, mut bestiary: Bestiary) -> io::Result<()> {
        let stored_bestiary: Bestiary = self.read_for_update(BESTIARY_FILE)?.unwrap_or_default();
        bestiary.merge(stored_bestiary);
        self.write_file(BESTIARY_FILE, &bestiary)
    }
}
