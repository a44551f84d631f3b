//! Selects the level or the campaign whose audio files and fonts apply to the current screen.

use std::sync::Arc;

use bevy::prelude::*;

use super::assets::{ActiveMedia, SoundRequest};
use super::battle::BattlePlayback;
use super::campaign::{CampaignSession, CurrentScene};
use super::editor::EditorSession;
use super::state::{FeaturedCampaign, FrameSet, Screen};
use crate::content::Campaign;

pub(super) fn plugin(app: &mut App) {
    // A scene may start in the set before this one.
    app.init_resource::<ActiveMedia>()
        .add_message::<SoundRequest>()
        .add_systems(Update, select_media.in_set(FrameSet::WriteBoardModel));
}

fn select_media(
    screen: Res<State<Screen>>,
    playback: Option<Res<BattlePlayback>>,
    (session, scene): (Option<Res<CampaignSession>>, Res<CurrentScene>),
    featured: Option<Res<FeaturedCampaign>>,
    editor: Option<Res<EditorSession>>,
    mut media: ResMut<ActiveMedia>,
) {
    *media = match screen.get() {
        Screen::Battle => playback.map_or_default(|playback| ActiveMedia {
            level: Some(playback.battle().level().clone()),
            bundle: Some(playback.history().bundle.clone()),
            ..default()
        }),
        Screen::CampaignMap => session.map_or_default(|session| {
            let music = scene.get_music().or(session.campaign.music.map.as_deref());
            create_campaign_media(&session.campaign, music)
        }),
        Screen::Title => featured.map_or_default(|featured| {
            create_campaign_media(&featured.0, featured.0.music.title.as_deref())
        }),
        Screen::Editor => {
            ActiveMedia { bundle: editor.and_then(|session| session.get_bundle()), ..default() }
        }
        _ => ActiveMedia::default(),
    };
}

/// The story's bundle has the files of the scenes. Any level has the `sounds` of the data directory.
fn create_campaign_media(campaign: &Arc<Campaign>, music: Option<&str>) -> ActiveMedia {
    let (level, bundle) = match &campaign.story {
        Some(story) => (&story.level, &story.bundle),
        None => (&campaign.chapters[0].level, &campaign.chapters[0].bundle),
    };
    ActiveMedia {
        level: Some(level.clone()),
        bundle: Some(bundle.clone()),
        campaign: Some(campaign.clone()),
        music: music.map(String::from),
    }
}
