//! Finds the stored progress that belongs to a campaign, and creates keys for new progress.

use super::CampaignProgress;
use super::identity::{CampaignIdentity, CampaignSource};
use crate::content::Campaign;
use crate::content::hash::compute_hash;

/// The number of hexadecimal digits after the campaign's name in a key.
const KEY_HASH_LENGTH: usize = 12;

/// The result of [`find_progress`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProgressMatch {
    /// The key of the campaign's progress.
    Found(String),
    /// The keys of the progress that may belong to the campaign. The player chooses among them.
    Ambiguous(Vec<String>),
    NotFound,
}

/// Searches `stored_progress` for the progress of `campaign`, which is being opened from `source`.
pub fn find_progress(
    campaign: &Campaign,
    source: &CampaignSource,
    stored_progress: &[&CampaignProgress],
) -> ProgressMatch {
    if *source == CampaignSource::Shipped {
        return ProgressMatch::Found(campaign.name.clone());
    }
    let candidates =
        stored_progress.iter().filter(|progress| !progress.identity.has_other_id(campaign));
    let mut identities = candidates.clone().map(|progress| &progress.identity);
    let relocated =
        identities.clone().filter(|identity| is_moved_or_updated(identity, campaign, source));

    if let Some(identity) =
        identities.find(|identity| is_at_same_source(identity, campaign, source))
    {
        return ProgressMatch::Found(identity.key.clone());
    }
    if let [identity] = relocated.collect::<Vec<_>>()[..] {
        return ProgressMatch::Found(identity.key.clone());
    }
    let keys: Vec<_> = candidates
        .filter(|progress| may_belong_to(progress, campaign, source))
        .map(|progress| progress.identity.key.clone())
        .collect();
    if keys.is_empty() { ProgressMatch::NotFound } else { ProgressMatch::Ambiguous(keys) }
}

/// Returns whether `identity` was opened from `source` before, and has the id or name of `campaign`.
fn is_at_same_source(
    identity: &CampaignIdentity,
    campaign: &Campaign,
    source: &CampaignSource,
) -> bool {
    identity.sources.contains(source)
        && (identity.has_same_id(campaign) || identity.name == campaign.name)
}

/// Returns whether `identity` has the id of `campaign`, and either its directory has moved or `source`
/// is a newer set of its files.
fn is_moved_or_updated(
    identity: &CampaignIdentity,
    campaign: &Campaign,
    source: &CampaignSource,
) -> bool {
    let is_updated = identity.name == campaign.name
        && matches!(
            (source, &identity.sources[..]),
            (CampaignSource::Files(_), [CampaignSource::Files(_)])
        );
    identity.has_same_id(campaign) && (identity.has_moved() || is_updated)
}

/// Returns whether `progress` is similar enough to `campaign` to be offered to the player.
fn may_belong_to(
    progress: &CampaignProgress,
    campaign: &Campaign,
    source: &CampaignSource,
) -> bool {
    let identity = &progress.identity;
    // A campaign with no `name` takes that of its directory, so renaming the directory changes both.
    let has_same_levels =
        progress.completed_levels.keys().all(|id| campaign.find_chapter_index(id).is_some());
    identity.has_same_id(campaign)
        || identity.name == campaign.name
        || identity.sources.contains(source)
        || (!identity.sources.is_empty() && identity.has_moved() && has_same_levels)
}

/// Returns a key that none of `stored_progress` has. It is deterministic, so two windows that open
/// the same new campaign derive the same key.
pub fn create_key(
    campaign: &Campaign,
    source: &CampaignSource,
    stored_progress: &[&CampaignProgress],
) -> String {
    let hash_input = format_hash_input(campaign.id.as_deref(), source);
    let mut key = String::new();
    loop {
        // After a collision, the previous key salts the hash.
        let hash = compute_hash(format!("{key}{hash_input}").as_bytes());
        key = format!("{} {}", campaign.name, &hash[..KEY_HASH_LENGTH]);
        if stored_progress.iter().all(|progress| progress.identity.key != key) {
            return key;
        }
    }
}

/// The names of progress files depend on this text, so it must not use the Rust names of the variants.
fn format_hash_input(campaign_id: Option<&str>, source: &CampaignSource) -> String {
    match source {
        CampaignSource::Shipped => format!("{campaign_id:?}Shipped"),
        CampaignSource::Directory(path) => format!("{campaign_id:?}Directory({path:?})"),
        CampaignSource::Files(files) => format!("{campaign_id:?}Files({files:?})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_input_of_a_key_is_stable() {
        let directory = CampaignSource::Directory("/a".into());
        let files = CampaignSource::Files(vec![("a.ron".into(), "0f".into())]);
        assert_eq!(format_hash_input(None, &CampaignSource::Shipped), "NoneShipped");
        assert_eq!(format_hash_input(Some("x"), &directory), r#"Some("x")Directory("/a")"#);
        assert_eq!(format_hash_input(None, &files), r#"NoneFiles([("a.ron", "0f")])"#);
    }
}
