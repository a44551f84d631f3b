//! Loads a campaign from the sources that its stored progress lists.

use crate::campaign::identity::{CampaignIdentity, CampaignSource};
use crate::content::{Campaign, CampaignOrigin, Diagnostics, Severity};
use crate::game::persistence::SaveManager;
use crate::storage::SaveRepository;

/// Why no source has the campaign. The messages are shown to the player.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("The campaign has an error. {}", format_first_error(.1))]
    Invalid(CampaignOrigin, Diagnostics),
    /// The directory with this path has no campaign, or has a different one.
    #[error(
        "The campaign is no longer in {0}. Open it from where it is now, and its progress will be found."
    )]
    Moved(String),
    #[error(
        "The campaign's files aren't stored here. Open them again, and its progress will be found."
    )]
    NotStored,
}

fn format_first_error(diagnostics: &Diagnostics) -> String {
    diagnostics
        .iter()
        .find(|diagnostic| diagnostic.severity == Severity::Error)
        .map_or_default(|error| format!("{}:{}: {}.", error.file, error.line, error.message))
}

/// Tries each source of the progress with `key`, newest first, and then `format_1_origin`, which is
/// the directory that a format 1 save names. If all fail, it returns the first error.
pub fn load_stored_campaign(
    saves: &SaveManager,
    key: &str,
    format_1_origin: Option<CampaignOrigin>,
) -> Result<Campaign, LoadError> {
    let identity = saves.get_progress(key).map_or_default(|progress| progress.identity.clone());
    let origins = identity.sources.iter().map(|source| create_origin(&saves.repository, source));

    let mut first_error = None;
    for origin in origins.chain(format_1_origin) {
        match load_from_origin(origin, &identity) {
            Ok(Some(campaign)) => return Ok(campaign),
            Ok(None) => {}
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if let Some(error) = first_error {
        return Err(error);
    }

    // The shipped campaign's key is its name, also in format 1.
    let (shipped_campaign, _) = CampaignOrigin::Shipped.load();
    shipped_campaign.filter(|campaign| campaign.name == key).ok_or(LoadError::NotStored)
}

/// Returns `Ok(None)` if `origin` is not a directory, and its campaign doesn't match `identity`.
fn load_from_origin(
    origin: CampaignOrigin,
    identity: &CampaignIdentity,
) -> Result<Option<Campaign>, LoadError> {
    let directory = origin.get_absolute_directory();
    let (campaign, diagnostics) = origin.load();
    let has_campaign_file =
        || directory.as_ref().is_none_or(|path| CampaignOrigin::from_path(path).is_some());
    match (campaign, &directory) {
        (Some(campaign), _) if !identity.has_other_id(&campaign) => Ok(Some(campaign)),
        (None, _) if has_campaign_file() => Err(LoadError::Invalid(origin, diagnostics)),
        (_, Some(path)) => Err(LoadError::Moved(path.display().to_string())),
        (_, None) => Ok(None),
    }
}

fn create_origin(repository: &SaveRepository, source: &CampaignSource) -> CampaignOrigin {
    match source {
        CampaignSource::Shipped => CampaignOrigin::Shipped,
        CampaignSource::Directory(path) => CampaignOrigin::Directory(path.into()),
        CampaignSource::Files(files) => {
            CampaignOrigin::from_files(repository.read_named_objects(files))
        }
    }
}
