//! Shows a battle's dialogue, scenes and choices on the stage.

use bevy::prelude::*;

use super::pause::PauseDialog;
use crate::game::battle::{BattleEvent, BattlePlayback, BattleRewound, BattleStarted};
use crate::game::stage::{Stage, StageAction, StageDialog, StageLine};
use crate::game::state::{FrameSet, Screen};
use crate::game::ui::{DialogAction, DialogStack};
use crate::rules::{self, Command, PendingStep};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<UnreadLine>()
        .add_observer(handle_stage_action.run_if(in_state(Screen::Battle)))
        .add_observer(reset_stage_on::<BattleStarted>)
        .add_observer(reset_stage_on::<BattleRewound>)
        .add_systems(OnExit(Screen::Battle), reset_stage)
        .add_systems(
            Update,
            write_stage.in_set(FrameSet::UpdateDerivedState).run_if(in_state(Screen::Battle)),
        );
}

/// Whether the playback waits for the player to read the stage's line.
#[derive(Resource, Default)]
pub(super) struct UnreadLine(pub bool);

fn reset_stage(mut stage: ResMut<Stage>, mut unread_line: ResMut<UnreadLine>) {
    stage.reset();
    unread_line.0 = false;
}

fn reset_stage_on<E: Event>(_: On<E>, stage: ResMut<Stage>, unread_line: ResMut<UnreadLine>) {
    reset_stage(stage, unread_line);
}

fn handle_stage_action(
    action: On<StageAction>,
    mut playback: If<ResMut<BattlePlayback>>,
    mut unread_line: ResMut<UnreadLine>,
    mut stage: ResMut<Stage>,
) {
    match *action {
        StageAction::Next => unread_line.0 = false,
        StageAction::Skip => {
            unread_line.0 = false;
            playback.skips_dialogue = true;
        }
        StageAction::Answer(answer_index) if playback.is_awaiting_answer() => {
            let Some(prompt) = playback.battle().get_pending_choice() else { return };
            let Some(answer) = prompt.answers.get(usize::from(answer_index)) else { return };
            stage.record_answer(answer);
            playback.skips_dialogue = false;
            playback.queue_command(Command::Answer(answer_index));
        }
        StageAction::Answer(_) => {}
    }
}

/// Gives the stage its backdrop and every line, so that its transcript has the skipped ones too.
fn write_stage(
    mut events: MessageReader<BattleEvent>,
    playback: Res<BattlePlayback>,
    mut stage: ResMut<Stage>,
) {
    let battle = playback.battle();
    for &BattleEvent(event) in events.read() {
        match event {
            rules::Event::BackdropChanged { payload } => {
                let name = battle.get_payload(payload).as_text();
                stage.set_backdrop(Some(name).filter(|name| !name.is_empty()));
            }
            rules::Event::ScriptStarted { .. } if !stage.has_backdrop() => stage.clear_line(),
            rules::Event::ChoiceAnswered { answer_index, payload, .. } if playback.is_replay() => {
                let prompt = battle.get_payload(payload);
                let text = format!(
                    "{}\nThe answer: {}",
                    prompt.as_text(),
                    prompt.get_answer(answer_index)
                );
                stage.show_line(StageLine { speaker: None, text: text.trim_start().into() });
            }
            _ => {
                if let Some(line) = StageLine::from_event(battle, event) {
                    stage.show_line(line);
                }
            }
        }
    }
}

/// Opens or closes the stage's dialog. Returns whether that is on top, and waits for no input.
pub(super) fn sync_stage_dialog(
    playback: &BattlePlayback,
    has_unread_line: bool,
    stage: &mut Stage,
    dialogs: &mut DialogStack,
) -> bool {
    let battle = playback.battle();
    // A scene must not cover the controls of a replay that has stopped.
    let has_stopped = playback.has_replay_stopped() || playback.is_recording_exhausted();
    if has_stopped && !has_unread_line {
        stage.set_backdrop(None);
    } else if playback.get_pending_step() == Some(PendingStep::Script) || has_unread_line {
        // After a load or a seek, no event has announced the backdrop.
        stage.set_backdrop(battle.get_backdrop());
    }
    if !has_unread_line
        && !stage.has_choice()
        && playback.is_awaiting_answer()
        && let Some(prompt) = battle.get_pending_choice()
    {
        stage.show_choice(prompt);
    }

    stage.menu_action.get_or_insert_with(|| DialogAction::open(PauseDialog).into());
    let is_waiting = has_unread_line || stage.has_choice();
    if !is_waiting && !stage.has_backdrop() {
        if dialogs.is_top::<StageDialog>() {
            dialogs.close_top();
        }
    } else if dialogs.is_empty() || (has_unread_line && !dialogs.contains::<StageDialog>()) {
        dialogs.open(StageDialog);
    }
    !is_waiting && dialogs.len() == 1 && dialogs.is_top::<StageDialog>()
}
