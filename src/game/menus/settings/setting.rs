//! The settings that the player can change, with their values and labels.

use crate::storage::settings::{AnimationSpeed, Difficulty, DuelPromptMode, DuelView, Settings};

/// A field of [`Settings`] that has a row in the settings dialog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Difficulty,
    Foresight,
    AnimationSpeed,
    DuelView,
    DuelPromptMode,
    MusicVolume,
    EffectsVolume,
    UiScale,
    ReducedMotion,
    HighContrast,
}

/// Values and their labels, in display order.
type LabelTable<T> = &'static [(T, &'static str)];

/// Creates the [`LabelTable`] of an enum. It fails to compile if a variant is missing.
macro_rules! label_all_variants {
    ($($variant:path => $label:literal,)+) => {{
        let table = &[$(($variant, $label)),+];
        match table[0].0 {
            $($variant)|+ => table,
        }
    }};
}

pub const SETTING_LABELS: LabelTable<Setting> = label_all_variants! {
    Setting::Difficulty => "Single battles",
    Setting::Foresight => "Foresight",
    Setting::AnimationSpeed => "Speed",
    Setting::DuelView => "Show duels",
    Setting::DuelPromptMode => "Pick each action",
    Setting::MusicVolume => "Music",
    Setting::EffectsVolume => "Sound effects",
    Setting::UiScale => "Size of panels",
    Setting::ReducedMotion => "Reduced motion",
    Setting::HighContrast => "High contrast",
};

const DIFFICULTIES: LabelTable<Difficulty> = label_all_variants! {
    Difficulty::Easy => "Easy",
    Difficulty::Normal => "Normal",
    Difficulty::Hard => "Hard",
};

const ANIMATION_SPEEDS: LabelTable<AnimationSpeed> = label_all_variants! {
    AnimationSpeed::Normal => "1×",
    AnimationSpeed::Fast => "2×",
    AnimationSpeed::Faster => "4×",
    AnimationSpeed::Instant => "Instant",
};

const DUEL_VIEWS: LabelTable<DuelView> = label_all_variants! {
    DuelView::Scene => "In a scene",
    DuelView::Map => "On the map",
};

const DUEL_PROMPT_MODES: LabelTable<DuelPromptMode> = label_all_variants! {
    DuelPromptMode::OnRequest => "When I ask",
    DuelPromptMode::OwnDuels => "In duels I start",
    DuelPromptMode::Always => "Always",
    DuelPromptMode::Never => "Never",
};

const VOLUMES: LabelTable<u8> =
    &[(0, "Off"), (20, "20%"), (40, "40%"), (60, "60%"), (80, "80%"), (100, "100%")];
const UI_SCALES: LabelTable<u8> =
    &[(70, "70%"), (85, "85%"), (100, "100%"), (115, "115%"), (130, "130%")];
const BOOLEANS: LabelTable<bool> = &[(false, "Off"), (true, "On")];

impl Setting {
    /// Moves this field of `settings` by `offset` positions in its table of values, wrapping around
    /// at the ends. Returns the label of the new value.
    pub(super) fn cycle_value(self, settings: &mut Settings, offset: i32) -> &'static str {
        // The pattern has no `..`, so that a new field fails to compile until it is handled here.
        let Settings {
            difficulty,
            foresight,
            animation_speed,
            duel_view,
            duel_prompt_mode,
            music_volume,
            effects_volume,
            ui_scale,
            reduced_motion,
            high_contrast,
            format: _,
            key_bindings: _,
        } = settings;
        match self {
            Self::Difficulty => cycle_field(difficulty, DIFFICULTIES, offset),
            Self::Foresight => cycle_field(foresight, BOOLEANS, offset),
            Self::AnimationSpeed => cycle_field(animation_speed, ANIMATION_SPEEDS, offset),
            Self::DuelView => cycle_field(duel_view, DUEL_VIEWS, offset),
            Self::DuelPromptMode => cycle_field(duel_prompt_mode, DUEL_PROMPT_MODES, offset),
            Self::MusicVolume => cycle_field(music_volume, VOLUMES, offset),
            Self::EffectsVolume => cycle_field(effects_volume, VOLUMES, offset),
            Self::UiScale => cycle_field(ui_scale, UI_SCALES, offset),
            Self::ReducedMotion => cycle_field(reduced_motion, BOOLEANS, offset),
            Self::HighContrast => cycle_field(high_contrast, BOOLEANS, offset),
        }
    }

    pub(super) fn get_value_label(self, settings: &Settings) -> &'static str {
        self.cycle_value(&mut settings.clone(), 0)
    }
}

pub(super) fn get_difficulty_label(difficulty: Difficulty) -> &'static str {
    DIFFICULTIES[find_index(DIFFICULTIES, difficulty)].1
}

pub(super) fn get_difficulty_summary(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Easy => "Weaker foes, and any number of rewinds",
        Difficulty::Normal => "5 rewinds a battle",
        Difficulty::Hard => "Stronger foes, and 1 rewind a battle",
    }
}

/// Returns the difficulty `offset` positions after `difficulty`, wrapping around at the ends.
pub fn step_difficulty(mut difficulty: Difficulty, offset: i32) -> Difficulty {
    cycle_field(&mut difficulty, DIFFICULTIES, offset);
    difficulty
}

fn cycle_field<T: Copy + PartialEq>(
    field: &mut T,
    table: LabelTable<T>,
    offset: i32,
) -> &'static str {
    let index = (find_index(table, *field) as i32 + offset).rem_euclid(table.len() as i32);
    let (value, label) = table[index as usize];
    *field = value;
    label
}

/// Returns 0 if `value` is not in `table`, which is possible after the settings file is edited.
fn find_index<T: PartialEq>(table: LabelTable<T>, value: T) -> usize {
    table.iter().position(|(other, _)| *other == value).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycling_wraps_around_at_both_ends() {
        let mut settings = Settings { ui_scale: 130, ..Settings::default() };
        assert_eq!(Setting::UiScale.cycle_value(&mut settings, 1), "70%");
        assert_eq!(settings.ui_scale, 70);
        assert_eq!(Setting::UiScale.cycle_value(&mut settings, -1), "130%");
        assert_eq!(settings.ui_scale, 130);
    }
}
