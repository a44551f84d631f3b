//! A campaign between its battles: the map, the party, the shop and the deployment.

mod action;
mod art;
mod context;
mod deployment;
mod ending;
mod handler;
mod journal;
mod loading;
mod map;
mod options;
mod pack;
mod party;
mod progress_choice;
mod rewards;
mod scene;
mod session;
mod shop;
mod widgets;

use bevy::prelude::*;

pub use scene::CurrentScene;
pub use session::CampaignSession;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        art::plugin,
        deployment::plugin,
        ending::plugin,
        handler::plugin,
        journal::plugin,
        loading::plugin,
        map::plugin,
        options::plugin,
        pack::plugin,
        party::plugin,
        progress_choice::plugin,
        rewards::plugin,
        scene::plugin,
        shop::plugin,
    ));
}
