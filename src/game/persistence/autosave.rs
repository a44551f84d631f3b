//! Saves the battle, a campaign's victory and the bestiary as the player plays.

use std::io;
use std::sync::Arc;

use bevy::prelude::*;

use super::manager::SaveManager;
use crate::campaign::CampaignProgress;
use crate::content::LevelOrigin;
use crate::game::battle::BattlePlayback;
use crate::game::state::{BattleSession, ReturnTarget};
use crate::replay::History;
use crate::rules::{Battle, Command, Presence, SideId};
use crate::storage::{SaveFile, SaveKind, SaveListing, SaveRepository};

/// While true, the battle is not autosaved, so that an earlier autosave of its level stays resumable.
#[derive(Resource, Default)]
pub struct AutosaveSuspended(pub bool);

#[derive(Default)]
pub(super) struct AutosaveState {
    session_id: String,
    /// The counts of commands and rewinds that were last saved. `None` until a new battle is saved.
    saved_counts: Option<(usize, Option<u32>)>,
}

/// An action is saved with its result as it begins, so quitting in the middle of it changes nothing.
pub(super) fn autosave_battle(
    playback: Res<BattlePlayback>,
    session: Res<BattleSession>,
    suspended: Res<AutosaveSuspended>,
    mut state: Local<AutosaveState>,
    mut saves: ResMut<SaveManager>,
) {
    if !session.is_autosaved {
        return;
    }
    let history = playback.history();
    let battle = playback.get_live_battle();
    let counts = (history.commands().len(), history.rewinds_left);
    if state.session_id != history.session_id {
        state.session_id.clone_from(&history.session_id);
        state.saved_counts = history.source_checksum.is_some().then_some(counts);
    }
    if let Some(deployment) = &history.deployment {
        saves.record_result(deployment, battle, &history.session_id);
    }

    // Default actions follow from what is saved, so they are saved together as their duel ends.
    let is_playing_defaults = history.commands().last() == Some(&Command::DuelAction(None))
        && (battle.iter_remaining_actions().next().is_some() || saves.is_busy())
        && !playback.is_awaiting_input()
        && battle.get_outcome().is_none();
    if state.saved_counts == Some(counts) || suspended.0 || is_playing_defaults {
        return;
    }
    state.saved_counts = Some(counts);
    saves.write_pending_progress();
    let origin = session.origin.clone();
    let history = history.clone();
    let battle = battle.clone();
    let sequence = saves.get_next_sequence();
    saves.submit_job(
        move |repository| write_autosave(repository, &origin, &history, &battle, sequence),
        |saves, result| match result {
            Ok((listing, progress)) => {
                saves.insert_listing(listing);
                saves.set_stored_progress(progress);
            }
            Err(error) => saves.warn_of_failed_write(&error),
        },
    );
}

/// If the action wins a campaign's battle, it also returns the progress with that victory.
fn write_autosave(
    repository: &SaveRepository,
    origin: &LevelOrigin,
    history: &History,
    battle: &Battle,
    sequence: u64,
) -> io::Result<(SaveListing, Option<CampaignProgress>)> {
    let name = match &history.deployment {
        // Level names and campaign names may both repeat.
        Some(deployment) => format!("{}: {}", deployment.get_progress_key(), battle.level().name),
        None => battle.level().name.clone(),
    };
    let (mut save, battle) = SaveFile::create(SaveKind::Autosave, &name, origin, history, battle)?;
    save.sequence = sequence;
    // Either file is enough for the victory to count, so both are tried.
    let progress = match &history.deployment {
        Some(deployment) if save.keeps_results() => {
            repository.update_progress(deployment.get_progress_key(), None, |progress| {
                progress.record_result(deployment, &battle, &history.session_id);
            })
        }
        _ => Ok(None),
    };
    Ok((repository.write_save(&save, history)?, progress?))
}

/// Adds the visible enemies to the bestiary while the battle waits for a command, and when it ends.
pub(super) fn update_bestiary(
    playback: Res<BattlePlayback>,
    session: Res<BattleSession>,
    mut saves: ResMut<SaveManager>,
    mut last_revision: Local<(u64, usize)>,
) {
    let battle = playback.battle();
    let revision = (playback.revision(), Arc::as_ptr(battle.level()).addr());
    let is_idle = playback.is_awaiting_command() || playback.is_finished();
    let is_played = !playback.is_replay() && session.return_target != ReturnTarget::Editor;
    if !is_played || !is_idle || *last_revision == revision {
        return;
    }
    *last_revision = revision;
    let seen_enemies = battle.units().iter().filter(|&(id, unit)| {
        let is_enemy = battle.level().sides[SideId::PARTY].enemies.contains(&unit.side);
        let has_left_map = unit.is_dead() || unit.presence == Presence::Escaped;
        let is_killed_by_party =
            unit.killer.is_some_and(|killer| battle.get_unit(killer).side == SideId::PARTY);
        is_enemy
            && (battle.is_unit_visible(id)
                || is_killed_by_party
                || (has_left_map && battle.is_in_view(id)))
    });
    if saves.bestiary.add_units(battle, seen_enemies.map(|(id, _)| id)) {
        let bestiary = saves.bestiary.clone();
        saves.submit_job(
            move |repository| repository.add_to_bestiary(bestiary),
            |saves, result| result.unwrap_or_else(|error| saves.warn_of_failed_write(&error)),
        );
    }
}
