//! The texts that describe saves, campaign progress and backups to the player.

use std::path::Path;

use crate::campaign::CampaignProgress;
use crate::campaign::identity::CampaignSource;
use crate::describe::format_count;
use crate::rules::Outcome;
use crate::storage::{Backup, BackupContent, SaveFile, SaveKind, get_timestamp};

const MILLISECONDS_PER_MINUTE: u64 = 60_000;
const MINUTES_PER_HOUR: u64 = 60;
const MINUTES_PER_DAY: u64 = 24 * MINUTES_PER_HOUR;

/// Returns the name of `save`. In an autosave's name, the campaign's name replaces its progress key.
pub fn get_save_display_name(save: &SaveFile) -> String {
    match &save.deployment {
        Some(deployment) if save.kind == SaveKind::Autosave => {
            save.name.replacen(deployment.get_progress_key(), &deployment.campaign_name, 1)
        }
        _ => save.name.clone(),
    }
}

/// Formats the level's name with the outcome, or with the turn if the battle is unfinished.
pub fn format_battle_progress(save: &SaveFile) -> String {
    match save.outcome {
        Some(Outcome::Victory) => format!("{}, won", save.level_name),
        Some(Outcome::Retreat) => format!("{}, retreated", save.level_name),
        Some(Outcome::Defeat) => format!("{}, lost", save.level_name),
        _ => format!("{}, turn {}", save.level_name, save.turn),
    }
}

/// Formats the kind of `save` and the progress of its battle.
pub fn format_save_details(save: &SaveFile) -> String {
    format!("{:?} · {}", save.kind, format_battle_progress(save))
}

/// Returns a text such as "3 victories · from tale", which distinguishes campaigns of the same name.
pub fn format_campaign_progress(progress: &CampaignProgress) -> String {
    let victories = format_victory_count(progress);
    match progress.identity.sources.first() {
        Some(CampaignSource::Shipped) => format!("{victories} · built in"),
        Some(CampaignSource::Directory(path)) => {
            let directory_name = Path::new(path).file_name().unwrap_or_default();
            format!("{victories} · from {}", directory_name.display())
        }
        Some(CampaignSource::Files(_)) | None => victories,
    }
}

fn format_victory_count(progress: &CampaignProgress) -> String {
    format_count(progress.completed_levels.len() as u64, "victory")
}

pub fn format_backup_title(backup: &Backup) -> String {
    match &backup.content {
        BackupContent::Save(save) => get_save_display_name(save),
        BackupContent::Progress(progress) => {
            let name = progress.identity.name.as_str();
            let name = if name.is_empty() { "Campaign" } else { name };
            format!("{name}, {}", format_victory_count(progress))
        }
        BackupContent::Other(name) => name.clone(),
        BackupContent::Damaged(_) => "Damaged".into(),
    }
}

/// Formats the kind of content that `backup` has, and its age.
pub fn format_backup_details(backup: &Backup) -> String {
    let details = match &backup.content {
        BackupContent::Save(save) => &format_save_details(save),
        BackupContent::Progress(_) => "Campaign progress",
        BackupContent::Other(_) => "File",
        BackupContent::Damaged(error) => error,
    };
    format!("{details} · {}", format_age(backup.timestamp))
}

/// Formats the time since `timestamp`, which is in milliseconds since the Unix epoch, or 0 if it is
/// unknown.
pub fn format_age(timestamp: u64) -> String {
    if timestamp == 0 {
        return "from an earlier version of the game".into();
    }

    let minutes = get_timestamp().saturating_sub(timestamp) / MILLISECONDS_PER_MINUTE;
    let duration = match minutes {
        0 => return "just now".into(),
        1..MINUTES_PER_HOUR => format_count(minutes, "minute"),
        MINUTES_PER_HOUR..MINUTES_PER_DAY => format_count(minutes / MINUTES_PER_HOUR, "hour"),
        _ => format_count(minutes / MINUTES_PER_DAY, "day"),
    };
    format!("{duration} ago")
}
