//! Shows a campaign's scenes on the stage. A scene changes the progress only when it finishes, so one
//! that is interrupted has no effect, and starts again.

mod menu;
mod running;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::action::CampaignAction;
use super::context::CampaignContext;
use super::ending::EndingDialog;
use super::session::CampaignSession;
use crate::content::story::SceneKind;
use crate::game::assets::SoundRequest;
use crate::game::stage::{Stage, StageAction, StageDialog};
use crate::game::state::{FrameSet, Screen};
use crate::game::ui::{DialogAction, ViewAppExt};
use menu::SceneMenuDialog;
use running::RunningScene;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CurrentScene>()
        .add_view(menu::build_scene_menu)
        .add_observer(handle_scene_request)
        .add_observer(handle_stage_action)
        .add_systems(OnExit(Screen::CampaignMap), discard_scene)
        .add_systems(
            Update,
            update_scene.in_set(FrameSet::UpdateDerivedState).run_if(in_state(Screen::CampaignMap)),
        );
}

#[derive(Resource, Default)]
pub struct CurrentScene(Option<RunningScene>);

impl CurrentScene {
    /// Returns the argument of the scene's latest `Music`.
    pub fn get_music(&self) -> Option<&str> {
        self.0.as_ref()?.player.battle().get_music()
    }
}

#[derive(Event, Clone, Copy)]
enum SceneRequest {
    /// The index of a scene of the campaign.
    Play(usize),
    /// The index of a record in the journal.
    Read(usize),
}

/// Plays the scene at `scene_index`, if it is available.
pub fn play_scene(context: &mut CampaignContext, scene_index: usize) {
    context.commands.trigger(SceneRequest::Play(scene_index));
}

/// Shows the scene at `record_index` of the journal again.
pub fn read_scene(context: &mut CampaignContext, record_index: usize) {
    context.commands.trigger(SceneRequest::Read(record_index));
}

#[derive(SystemParam)]
struct SceneContext<'w, 's> {
    campaign: CampaignContext<'w, 's>,
    current: ResMut<'w, CurrentScene>,
    stage: ResMut<'w, Stage>,
}

fn handle_scene_request(request: On<SceneRequest>, mut context: SceneContext) {
    context.start_scene(*request);
}

fn handle_stage_action(action: On<StageAction>, mut context: SceneContext) {
    if context.current.0.is_some() {
        context.campaign.reload_progress();
        context.discard_outdated_scene();
        context.apply_action(*action);
    }
}

fn discard_scene(mut current: ResMut<CurrentScene>, mut stage: ResMut<Stage>) {
    if current.0.take().is_some() {
        stage.reset();
    }
}

/// Discards a scene whose dialog was closed or whose progress has changed, and starts the due one.
fn update_scene(mut context: SceneContext) {
    if !context.campaign.dialogs.contains::<StageDialog>() {
        context.take_scene();
    }
    context.discard_outdated_scene();
    // A scene without lines finishes at once, and another may then be due.
    let mut previous_index = None;
    while context.campaign.dialogs.is_empty()
        && let Some(index) = context.campaign.session.summary.due_scene
        && previous_index.replace(index) != Some(index)
    {
        context.start_scene(SceneRequest::Play(index));
    }
}

impl SceneContext<'_, '_> {
    fn start_scene(&mut self, request: SceneRequest) {
        let session: &CampaignSession = &self.campaign.session;
        let scene = match request {
            SceneRequest::Play(index) => RunningScene::play_scene(session, index),
            SceneRequest::Read(index) => RunningScene::read_record(session, index),
        };
        let Some(scene) = scene else { return };
        let is_due = !scene.is_reread() && session.summary.due_scene.is_some();
        self.stage.reset();
        self.stage.menu_action = Some(DialogAction::open(SceneMenuDialog { is_due }).into());
        self.current.0 = Some(scene);
        self.campaign.dialogs.open(StageDialog);
        self.apply_action(StageAction::Next);
    }

    fn take_scene(&mut self) -> Option<RunningScene> {
        let scene = self.current.0.take()?;
        self.stage.reset();
        Some(scene)
    }

    /// Another window may have finished a scene or a battle since this scene began.
    fn discard_outdated_scene(&mut self) {
        let progress = &self.campaign.session.progress;
        if self.current.0.as_ref().is_some_and(|scene| scene.is_outdated(progress)) {
            self.take_scene();
            self.campaign.show_changed_progress();
        }
    }

    fn apply_action(&mut self, action: StageAction) {
        let Some(scene) = &mut self.current.0 else { return };
        let is_finished = scene.apply_action(action, &mut self.stage);
        if let Some(name) = scene.pending_sound.take() {
            self.campaign.commands.write_message(SoundRequest(name));
        }
        if is_finished && let Some(scene) = self.take_scene() {
            self.campaign.dialogs.close_top();
            if !scene.is_reread() {
                self.finish_scene(&scene);
            }
        }
    }

    /// Stores the effects of `scene`, and continues with what follows it.
    fn finish_scene(&mut self, scene: &RunningScene) {
        let context = &mut self.campaign;
        let (index, answers) = (scene.index, scene.player.answers().to_vec());
        let scene_count = context.session.progress.party.scene_count;
        context.update_progress(move |progress, campaign| {
            // The answers belong to the state in which the scene began.
            if progress.party.scene_count == scene_count {
                progress.finish_scene(campaign, index, &answers);
            }
        });
        if let Some(text) = scene.format_gains(&context.session.campaign) {
            context.saves.notify_info(text);
        }

        let session = &mut context.session;
        let is_finished = match session.campaign.scenes()[index].kind {
            SceneKind::Before(chapter_index) if context.dialogs.is_empty() => {
                return context.commands.trigger(CampaignAction::StartChapter(chapter_index));
            }
            SceneKind::After(chapter_index) => session.is_finished_at(chapter_index),
            SceneKind::Ending => session.progress.is_complete(&session.campaign),
            SceneKind::Opening | SceneKind::Before(_) | SceneKind::OnMap { .. } => false,
        };
        // The scene may have changed the route.
        session.select_last_unlocked_chapter();
        if is_finished {
            context.dialogs.open(EndingDialog);
        }
    }
}
