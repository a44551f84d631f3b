//! The event that a campaign's buttons trigger.

use bevy::prelude::*;

use crate::campaign::{InventoryCommand, Trade};

/// A request to the loaded campaign. Each change to its progress is stored at once.
#[derive(Event, Clone, Copy, Debug)]
pub enum CampaignAction {
    /// Closes all dialogs, and shows the map with the last unlocked chapter selected.
    ShowMap,
    /// Shows the chapter with this index beside the map.
    SelectChapter(usize),
    /// Starts the chapter with this index, after its scene, and with a deployment phase if it offers
    /// any choice.
    StartChapter(usize),
    /// Starts the chapter of the current battle again.
    RestartChapter,
    /// Undoes the first victory in the chapter with this index, and all later victories.
    RevertToChapter(usize),
    /// Undoes every victory and scene.
    StartOver,
    /// Plays the scene with this index, if it is available.
    PlayScene(usize),
    /// Shows the scene at this index of the journal again, without its effects.
    ReadScene(usize),
    ChangeInventory(InventoryCommand),
    /// Makes the trade if its price is still the one that is shown.
    Trade(Trade),
    /// Closes the shop, and makes its trades final.
    LeaveShop,
    /// Moves the difficulty by this many positions in its list.
    StepDifficulty(i32),
    /// Switches whether dead members return after a battle.
    ToggleRevival,
}
