//! The dialogs of a battle, from its briefing to its result.

mod briefing;
mod dialogue;
mod end_turn;
mod exit_actions;
mod growth;
mod log;
mod member_results;
mod party_commands;
mod pause;
mod portraits;
mod replay;
mod restart;
mod result;
mod rewind;
mod trade;
mod unit_sheet;
mod warnings;

use bevy::prelude::*;

pub use briefing::BriefingDialog;
pub use end_turn::EndTurnDialog;
pub use log::{LogDialog, ToggleLogCard};
pub use party_commands::{RetreatDialog, SwitchDialog};
pub use pause::PauseDialog;
pub use result::VictoryRewards;
pub use rewind::{RewindDialog, SelectRewindPoint};
pub use trade::TradeDialog;
pub use unit_sheet::UnitSheetDialog;
pub use warnings::{OutdatedBattleDialog, ReloadErrorDialog};

use crate::game::battle::BattlePlayback;
use crate::game::stage::Stage;
use crate::game::state::{FrameSet, Screen};
use crate::game::ui::DialogStack;
use crate::rules;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        briefing::plugin,
        dialogue::plugin,
        end_turn::plugin,
        growth::plugin,
        log::plugin,
        party_commands::plugin,
        pause::plugin,
        replay::plugin,
        restart::plugin,
        result::plugin,
        rewind::plugin,
        trade::plugin,
        unit_sheet::plugin,
        warnings::plugin,
    ))
    .add_systems(
        Update,
        sync_dialogs_with_playback
            .after(FrameSet::ApplyTransitions)
            .before(FrameSet::AdvanceBattle)
            .run_if(in_state(Screen::Battle)),
    );
}

/// Opens the dialogs that the battle's events call for, and freezes the playback while any is open.
fn sync_dialogs_with_playback(
    mut playback: ResMut<BattlePlayback>,
    mut dialogs: ResMut<DialogStack>,
    mut stage: ResMut<Stage>,
    mut unread_line: ResMut<dialogue::UnreadLine>,
) {
    match playback.take_unacknowledged_event() {
        Some(rules::Event::CharacterChanged { unit, payload, .. }) => {
            if growth::needs_dialog(playback.battle(), payload) {
                dialogs.open(growth::GrowthDialog { unit, payload });
            }
        }
        Some(
            rules::Event::DialogueShown { .. }
            | rules::Event::CharacterSpoke { .. }
            | rules::Event::ChoiceAnswered { .. },
        ) => unread_line.0 = true,
        Some(rules::Event::ScriptLimitExceeded { script }) => {
            dialogs.open(warnings::ScriptLimitDialog { script });
        }
        _ => {}
    }
    let is_scene_running =
        dialogue::sync_stage_dialog(&playback, unread_line.0, &mut stage, &mut dialogs);
    let is_over = playback.is_finished() || playback.is_recording_exhausted();
    if dialogs.is_empty() && is_over && !playback.is_replay_paused() {
        dialogs.open(result::ResultDialog);
    }
    playback.is_frozen = !dialogs.is_empty() && !is_scene_running;
}
