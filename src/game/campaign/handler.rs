//! Applies each [`CampaignAction`], and follows changes that other windows make to the progress.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::action::CampaignAction;
use super::context::CampaignContext;
use super::deployment::begin_deployment;
use super::ending::EndingDialog;
use super::scene::{play_scene, read_scene};
use super::session::CampaignSession;
use crate::campaign::{CampaignProgress, InventoryCommand, Trade, create_unique_id};
use crate::content::Campaign;
use crate::game::battle::BattlePlayback;
use crate::game::menus::step_difficulty;
use crate::game::state::{BattleMode, CampaignRequest, FrameSet, Screen};
use crate::replay::History;
use crate::rules::Outcome;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_campaign_action).add_observer(forward_campaign_request).add_systems(
        Update,
        sync_progress
            .run_if(resource_exists::<CampaignSession>)
            .in_set(FrameSet::UpdateDerivedState),
    );
}

fn forward_campaign_request(request: On<CampaignRequest>, mut commands: Commands) {
    match request.event() {
        CampaignRequest::ShowMap => commands.trigger(CampaignAction::ShowMap),
        CampaignRequest::RestartBattle => commands.trigger(CampaignAction::RestartChapter),
        // `loading` handles it.
        CampaignRequest::Restore(_) => {}
    }
}

#[derive(SystemParam)]
struct CurrentScreen<'w> {
    screen: Res<'w, State<Screen>>,
    battle_mode: Option<Res<'w, State<BattleMode>>>,
}

impl CurrentScreen<'_> {
    /// Returns whether the screen shows the campaign's current party, and can change it.
    fn shows_party(&self) -> bool {
        *self.screen == Screen::CampaignMap
            || self.battle_mode.as_deref().is_some_and(|mode| *mode == BattleMode::Deploying)
    }
}

fn sync_progress(screen: CurrentScreen, mut context: CampaignContext) {
    let has_new_epoch = context.session.sync_progress(&context.saves);
    if has_new_epoch && screen.shows_party() {
        context.show_changed_progress();
    }
}

fn handle_campaign_action(
    action: On<CampaignAction>,
    screen: CurrentScreen,
    playback: Option<Res<BattlePlayback>>,
    mut context: CampaignContext,
) {
    let shown_progress = context.session.progress.clone();
    let has_new_epoch = context.reload_progress();
    if has_new_epoch && screen.shows_party() {
        // The action is dropped, since it was chosen from an outdated map.
        context.show_changed_progress();
        return;
    }

    let history = playback.as_deref().map(BattlePlayback::history);
    match *action {
        CampaignAction::ShowMap => {
            let outcome = playback.as_deref().and_then(|playback| playback.battle().get_outcome());
            leave_battle(&mut context, history.filter(|_| outcome != Some(Outcome::Retreat)));
        }
        CampaignAction::SelectChapter(index) => context.session.selected_index = index,
        CampaignAction::StartChapter(index) => play_scene_or_start(&mut context, index),
        CampaignAction::RestartChapter => restart_chapter(&mut context, history),
        CampaignAction::RevertToChapter(index) => revert_to_chapter(&mut context, index),
        CampaignAction::StartOver => start_over(&mut context),
        CampaignAction::PlayScene(index) => play_scene(&mut context, index),
        CampaignAction::ReadScene(index) => read_scene(&mut context, index),
        CampaignAction::ChangeInventory(command) => change_inventory(&mut context, command),
        CampaignAction::Trade(trade) => make_trade(&mut context, trade, &shown_progress),
        CampaignAction::LeaveShop => leave_shop(&mut context),
        CampaignAction::StepDifficulty(offset) => change_difficulty(&mut context, offset),
        CampaignAction::ToggleRevival => toggle_revival(&mut context),
    }
}

/// `history` is that of the battle that the player is leaving, if it may be a victory.
fn leave_battle(context: &mut CampaignContext, history: Option<&History>) {
    context.show_map();
    if history.is_some_and(|history| is_final_victory(&context.session, history)) {
        context.dialogs.open(EndingDialog);
    }
}

/// Returns whether `history` is of the last chapter, and its victory produced the current epoch.
fn is_final_victory(session: &CampaignSession, history: &History) -> bool {
    find_chapter_index(&session.campaign, history)
        .is_some_and(|index| session.is_finished_at(index))
        && history.session_id == session.progress.party.epoch
}

fn find_chapter_index(campaign: &Campaign, history: &History) -> Option<usize> {
    campaign.find_chapter_index(&history.deployment.as_ref()?.chapter_id)
}

/// Shows the map instead if a scene has closed the chapter at `index`, or another scene is due.
fn play_scene_or_start(context: &mut CampaignContext, index: usize) {
    let session = &context.session;
    if !session.is_chapter_open(index) || session.summary.due_scene.is_some() {
        return context.show_map();
    }
    match session.progress.find_scene_before(&session.campaign, index) {
        Some(scene_index) => play_scene(context, scene_index),
        None => start_chapter(context, index),
    }
}

fn start_chapter(context: &mut CampaignContext, index: usize) {
    let session = &mut context.session;
    session.selected_index = index;
    let deployment = session.progress.create_deployment(&session.campaign, index);
    begin_deployment(context, deployment);
}

/// Shows the map instead if the chapter of `history` has been removed or is locked.
fn restart_chapter(context: &mut CampaignContext, history: Option<&History>) {
    let session = &context.session;
    match history.and_then(|history| find_chapter_index(&session.campaign, history)) {
        Some(index) if session.is_chapter_open(index) => start_chapter(context, index),
        _ => leave_battle(context, history),
    }
}

fn revert_to_chapter(context: &mut CampaignContext, index: usize) {
    let epoch = create_unique_id();
    context.update_progress(move |progress, campaign| {
        progress.revert_to_level(campaign, index, &epoch);
    });
    context.show_map();
}

fn start_over(context: &mut CampaignContext) {
    let epoch = create_unique_id();
    context.update_progress(move |progress, _| progress.start_over(&epoch));
    context.show_map();
}

/// An invalid `command` leaves the party unchanged.
fn change_inventory(context: &mut CampaignContext, command: InventoryCommand) {
    context.update_progress(move |progress, campaign| {
        let level = progress.get_last_unlocked_level(campaign);
        if let Ok(party) = progress.preview_command(level, command) {
            progress.party = party;
        }
    });
    if matches!(command, InventoryCommand::Equip(..)) {
        context.dialogs.close_top();
    }
}

/// Another window may have changed the price since `shown_progress`. The trade is then dropped.
fn make_trade(context: &mut CampaignContext, trade: Trade, shown_progress: &CampaignProgress) {
    let shown_price =
        shown_progress.get_trade_price(&context.session.get_party_level().data, trade);
    context.update_progress(move |progress, campaign| {
        let level = progress.get_last_unlocked_level(campaign);
        if progress.get_trade_price(&level.data, trade) == shown_price {
            // An invalid trade changes nothing, and its button is shown as unavailable.
            _ = progress.apply_trade(level, trade);
        }
    });
}

fn leave_shop(context: &mut CampaignContext) {
    context.update_progress(|progress, _| progress.end_shop_visit());
    context.dialogs.close_top();
}

fn change_difficulty(context: &mut CampaignContext, offset: i32) {
    let difficulty = step_difficulty(context.session.progress.difficulty, offset);
    context.update_progress(move |progress, _| progress.difficulty = difficulty);
}

fn toggle_revival(context: &mut CampaignContext) {
    let revives_dead = !context.session.progress.revives_dead;
    context.update_progress(move |progress, _| progress.revives_dead = revives_dead);
}
