//! The player's settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use crate::rules::character::Difficulty;

/// The last format version that changed this file.
const FORMAT: u32 = 1;

/// The content of the settings file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub format: u32,
    /// Applies to single battles. A campaign has its own difficulty.
    pub difficulty: Difficulty,
    /// Whether to show the prediction of the enemy phase.
    pub foresight: bool,
    #[serde(rename = "pace")]
    pub animation_speed: AnimationSpeed,
    #[serde(rename = "asking")]
    pub duel_prompt_mode: DuelPromptMode,
    pub duel_view: DuelView,
    pub reduced_motion: bool,
    pub high_contrast: bool,
    /// In percent.
    pub ui_scale: u8,
    /// In percent.
    #[serde(rename = "music")]
    pub music_volume: u8,
    /// In percent.
    #[serde(rename = "effects")]
    pub effects_volume: u8,
    /// The names of the key codes for each action whose bindings differ from the defaults.
    #[serde(rename = "keys")]
    pub key_bindings: BTreeMap<InputAction, Vec<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            difficulty: Difficulty::default(),
            foresight: true,
            animation_speed: AnimationSpeed::default(),
            duel_prompt_mode: DuelPromptMode::default(),
            duel_view: DuelView::default(),
            reduced_motion: false,
            high_contrast: false,
            ui_scale: 100,
            music_volume: 60,
            effects_volume: 80,
            key_bindings: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// Copies from `changed` each field and key binding in which it differs from `base`.
    pub fn apply_changes(&mut self, base: &Self, changed: &Self) {
        macro_rules! apply_fields {
            ($($field:ident),*) => {
                // Exhaustive, so that a new field cannot be left out of the list.
                let Self { $($field,)* format: _, key_bindings: _ } = changed;
                $(if *$field != base.$field {
                    self.$field = *$field;
                })*
            };
        }
        apply_fields!(
            difficulty,
            foresight,
            animation_speed,
            duel_prompt_mode,
            duel_view,
            reduced_motion,
            high_contrast,
            ui_scale,
            music_volume,
            effects_volume
        );
        for action in base.key_bindings.keys().chain(changed.key_bindings.keys()) {
            let changed_keys = changed.key_bindings.get(action);
            if changed_keys == base.key_bindings.get(action) {
                continue;
            }
            match changed_keys {
                Some(keys) => self.key_bindings.insert(*action, keys.clone()),
                None => self.key_bindings.remove(action),
            };
        }
    }
}

impl Difficulty {
    /// Returns the number of rewinds allowed in each battle. `None` is unlimited.
    pub fn get_rewind_limit(self) -> Option<u32> {
        match self {
            Self::Easy => None,
            Self::Normal => Some(5),
            Self::Hard => Some(1),
        }
    }
}

/// An action that a key or a gamepad button is bound to. The serialized names of the variants are
/// part of the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum InputAction {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
    Next,
    Previous,
    EndTurn,
    Undo,
    Rewind,
    /// Toggles the danger zone.
    Danger,
    /// Toggles the prediction of the enemy phase.
    Foresight,
    /// Toggles the battle log.
    Log,
    /// Returns to the start of a replay.
    Restart,
    /// Shows a unit's details.
    Details,
    #[serde(rename = "Pace")]
    AnimationSpeed,
    Help,
    /// Opens the test-play panel.
    Test,
    Menu,
    ZoomIn,
    ZoomOut,
    ScrollUp,
    ScrollDown,
    // The remaining actions are for the editor.
    Redo,
    Save,
    Play,
    Simulate,
}

/// How fast a battle is animated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AnimationSpeed {
    #[default]
    Normal,
    Fast,
    Faster,
    Instant,
}

/// The duels in which the player is prompted for each action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DuelPromptMode {
    Always,
    /// Only the duels that the player starts.
    OwnDuels,
    /// Only the duels for which the player requests it.
    #[default]
    OnRequest,
    Never,
}

/// Whether a duel is shown in its own scene or on the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DuelView {
    #[default]
    Scene,
    Map,
}
