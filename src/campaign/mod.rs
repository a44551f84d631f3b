//! State that persists between the levels of a campaign: the party, deployment, progress and shop.

mod deployment;
mod format;
pub mod identity;
mod inventory;
mod journal;
pub mod party;
mod party_merge;
mod progress;
pub mod progress_lookup;
mod route;
mod scene_player;
mod scene_record;
mod shop;
mod shop_visit;
mod unique_id;
mod variables;

pub use deployment::{Deployment, DeploymentError};
pub use format::FORMAT_VERSION;
pub use inventory::InventoryCommand;
pub use journal::list_given_items;
pub use progress::{CampaignProgress, LevelCompletion};
pub use route::LevelStatus;
pub use scene_player::{ScenePlayer, SceneStep};
pub use scene_record::SceneRecord;
pub use shop::{Destination, Trade};
pub use unique_id::create_unique_id;
