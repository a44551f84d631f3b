//! Makes the open campaign's own images available to its screens.

use std::sync::Arc;

use bevy::prelude::*;

use super::session::CampaignSession;
use crate::game::assets::{ArtScope, ArtSource, GameAssets};
use crate::game::state::{FeaturedCampaign, FrameSet};
use crate::rules::art::Art;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, load_campaign_art.in_set(FrameSet::SyncEntities));
}

fn load_campaign_art(
    session: Option<Res<CampaignSession>>,
    featured: Option<Res<FeaturedCampaign>>,
    mut assets: If<ResMut<GameAssets>>,
    images: If<Res<Assets<Image>>>,
    mut loaded_art: Local<Arc<Art>>,
) {
    let (campaign, party_level) = match (&session, &featured) {
        (Some(session), _) if session.is_changed() => {
            (&session.campaign, session.get_party_level())
        }
        (None, Some(featured)) => (&featured.0, &*featured.0.chapters[0].level),
        _ => return,
    };
    // Each level of each loaded campaign has its own allocation.
    let party_art = &party_level.data.art;
    if Arc::ptr_eq(party_art, &loaded_art) {
        return;
    }
    *loaded_art = party_art.clone();
    let mut sources = vec![ArtSource { art: party_art, assets: &campaign.assets }];
    let story = campaign.story.iter().map(|story| (&story.level, &story.bundle));
    let chapters = campaign.chapters.iter().map(|chapter| (&chapter.level, &chapter.bundle));
    for (level, bundle) in story.chain(chapters) {
        sources.push(ArtSource { art: &level.data.art, assets: &bundle.assets });
    }
    // The party's level comes first, because two levels can define the same id.
    sources.sort_by_key(|source| !std::ptr::eq(source.art, &**party_art));
    assets.set_art(ArtScope::Campaign, &sources, &images);
}
