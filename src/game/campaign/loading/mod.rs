//! Opens a campaign with the progress that belongs to it.

mod stored;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::options::WelcomeDialog;
use super::progress_choice::ProgressChoice;
use super::session::CampaignSession;
use crate::campaign::identity::CampaignSource;
use crate::campaign::progress_lookup::{ProgressMatch, create_key, find_progress};
use crate::campaign::{CampaignProgress, Deployment, create_unique_id};
use crate::content::{Campaign, CampaignOrigin};
use crate::game::menus::{LoadFailure, show_load_failure};
use crate::game::persistence::SaveManager;
use crate::game::play::OutdatedBattleDialog;
use crate::game::state::{
    BattleSession, CampaignRequest, FeaturedCampaign, LaunchOptions, OpenRequest,
    ProgressSelection, ReturnTarget, Screen, UserSettings,
};
use crate::game::ui::DialogStack;
use stored::{LoadError, load_stored_campaign};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(handle_open_request).add_observer(restore_campaign);
}

#[derive(SystemParam)]
struct CampaignLoader<'w, 's> {
    saves: ResMut<'w, SaveManager>,
    dialogs: ResMut<'w, DialogStack>,
    settings: Res<'w, UserSettings>,
    options: Res<'w, LaunchOptions>,
    featured: Option<Res<'w, FeaturedCampaign>>,
    commands: Commands<'w, 's>,
}

fn handle_open_request(request: On<OpenRequest>, mut loader: CampaignLoader) {
    match request.event() {
        OpenRequest::Campaign(origin, selection) => loader.open_campaign(origin, selection),
        OpenRequest::StoredCampaign(key) => loader.open_stored_campaign(key),
        _ => {}
    }
}

/// Loads the campaign of a resumed battle. If that fails, the battle is still played, and its victory
/// still counts.
fn restore_campaign(
    request: On<CampaignRequest>,
    mut battle_session: If<ResMut<BattleSession>>,
    mut loader: CampaignLoader,
) {
    let CampaignRequest::Restore(save) = request.event() else { return };
    let Some(deployment) = &save.deployment else { return };

    if loader.load_deployment_campaign(deployment) {
        battle_session.return_target = ReturnTarget::Campaign;
    }
    if !save.keeps_results() && loader.saves.is_outdated(save) {
        loader.dialogs.open(OutdatedBattleDialog);
    }
}

impl CampaignLoader<'_, '_> {
    fn open_campaign(&mut self, origin: &CampaignOrigin, selection: &ProgressSelection) {
        self.commands.remove_resource::<CampaignSession>();
        let (campaign, diagnostics) = origin.load();
        let Some(campaign) = campaign else {
            let failure = LoadFailure::Campaign(origin.clone(), diagnostics);
            show_load_failure(&mut self.commands, failure);
            return;
        };

        self.saves.refresh_listings();
        let is_featured = self.featured.as_ref().is_some_and(|other| other.0.origin == *origin);
        if campaign.art.has_title_screen() && !is_featured && !self.options.is_test {
            self.commands.insert_resource(FeaturedCampaign(campaign.into()));
            self.commands.set_state_if_different(Screen::Title);
            self.dialogs.clear();
            return;
        }
        let format_1_progress = find_format_1_progress(&self.saves, &campaign);
        let candidates: Vec<_> = self.saves.iter_progress().chain(&format_1_progress).collect();
        let source = CampaignSource::from_origin(origin);
        let progress_match = match selection {
            ProgressSelection::Automatic => find_progress(&campaign, &source, &candidates),
            ProgressSelection::Key(key) => ProgressMatch::Found(key.clone()),
            ProgressSelection::New => ProgressMatch::NotFound,
        };

        match progress_match {
            ProgressMatch::Found(key) => self.show_map(campaign, &key),
            ProgressMatch::NotFound => {
                let key = create_key(&campaign, &source, &candidates);
                self.show_map(campaign, &key);
            }
            ProgressMatch::Ambiguous(keys) => {
                let choice =
                    ProgressChoice { origin: origin.clone(), campaign_name: campaign.name, keys };
                self.commands.insert_resource(choice);
                self.commands.set_state_if_different(Screen::ProgressChoice);
            }
        }
    }

    /// Opens the campaign whose progress has `key`, from where it was last opened.
    fn open_stored_campaign(&mut self, key: &str) {
        self.commands.remove_resource::<CampaignSession>();
        self.saves.refresh_listings();
        match load_stored_campaign(&self.saves, key, None) {
            Ok(campaign) => self.show_map(campaign, key),
            Err(error) => show_load_failure(&mut self.commands, create_load_failure(error)),
        }
    }

    /// Loads the campaign that `deployment` belongs to, and returns whether that succeeded.
    fn load_deployment_campaign(&mut self, deployment: &Deployment) -> bool {
        self.commands.remove_resource::<CampaignSession>();
        self.saves.refresh_listings();
        let key = deployment.get_progress_key();
        if self.saves.get_progress(key).is_none() {
            return false;
        }

        let format_1_origin = deployment.directory.clone().map(CampaignOrigin::Directory);
        match load_stored_campaign(&self.saves, key, format_1_origin) {
            Ok(campaign) => {
                self.start_session(campaign, key);
                true
            }
            Err(error) => {
                let text = format!("{error} This battle is played from its own copy.");
                self.saves.notify_warning(text);
                false
            }
        }
    }

    fn show_map(&mut self, campaign: Campaign, key: &str) {
        let is_new = self.saves.get_progress(key).is_none();
        if let Err(error) = self.saves.repository.read_progress(key) {
            self.saves.notify_warning(format!(
                "The campaign's progress can't be read. It will be backed up, and a new one \
                 begun. {error}"
            ));
        }
        self.start_session(campaign, key);

        self.commands.set_state_if_different(Screen::CampaignMap);
        self.dialogs.clear();
        if is_new {
            self.dialogs.open(WelcomeDialog);
        }
    }

    /// Inserts the [`CampaignSession`], and stores where `campaign` was loaded from.
    fn start_session(&mut self, campaign: Campaign, key: &str) {
        let campaign = Arc::new(campaign);
        if campaign.art.has_title_screen() {
            self.commands.insert_resource(FeaturedCampaign(campaign.clone()));
        } else {
            self.commands.remove_resource::<FeaturedCampaign>();
        }
        let initial_progress = self.create_initial_progress(key);
        let source = CampaignSource::from_origin(&campaign.origin);
        let opened_campaign = campaign.clone();
        self.saves.update_progress(&initial_progress, move |progress| {
            progress.identity.update(&opened_campaign, &source);
            progress.add_new_members(&opened_campaign);
        });
        store_campaign_files(&mut self.saves, &campaign.origin);

        let progress = self.saves.get_progress(key).cloned().unwrap_or(initial_progress);
        let revision = self.saves.get_progress_revision();
        self.commands.insert_resource(CampaignSession::new(campaign, progress, revision));
    }

    fn create_initial_progress(&self, key: &str) -> CampaignProgress {
        let mut progress = CampaignProgress::default().with_key(key);
        progress.seed = self.options.create_seed();
        progress.difficulty = self.settings.difficulty;
        progress.party.epoch = create_unique_id();
        progress
    }
}

/// A format 1 progress file has no identity, and its key is the campaign's name.
fn find_format_1_progress(saves: &SaveManager, campaign: &Campaign) -> Option<CampaignProgress> {
    let progress = saves.get_progress(&campaign.name)?;
    progress.identity.key.is_empty().then(|| progress.clone().with_key(&campaign.name))
}

fn create_load_failure(error: LoadError) -> LoadFailure {
    match error {
        LoadError::Invalid(origin, diagnostics) => LoadFailure::Campaign(origin, diagnostics),
        LoadError::Moved(_) | LoadError::NotStored => LoadFailure::File(error.to_string()),
    }
}

/// A browser cannot read picked files again, so the store keeps a copy of them.
fn store_campaign_files(saves: &mut SaveManager, origin: &CampaignOrigin) {
    let CampaignOrigin::Files(files) = origin else { return };
    let files = files.clone();
    saves.submit_job(
        move |repository| repository.write_objects(files.iter().map(|(_, bytes)| &bytes[..])),
        |saves, result| {
            if let Err(error) = result {
                saves.notify_warning(format!("The campaign's files could not be stored: {error}"));
            }
        },
    );
}
