//! The syntax of the fields that select music and fonts.

use serde::Deserialize;

use super::Text;

/// A campaign's `music`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CampaignMusicFile {
    pub title: Text,
    pub map: Text,
}

/// The `fonts` of a campaign or a level.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FontsFile {
    pub text: Text,
    pub headings: Text,
}
