//! What the stage shows, and what its buttons trigger.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::line::{Speaker, StageLine};
use crate::game::assets::Team;
use crate::game::ui::Action;
use crate::rules::ChoicePrompt;

/// It bounds the elements of the transcript. Older lines are dropped.
const MAX_TRANSCRIPT_LENGTH: usize = 120;

#[derive(Resource, Default)]
pub struct Stage {
    /// Without one, lines and choices are shown over the screen.
    pub(super) backdrop: Option<String>,
    /// The left and the right portrait.
    pub(super) speakers: [Option<Speaker>; 2],
    /// The index in `speakers` of the one that spoke last.
    last_speaker_index: usize,
    pub(super) line: Option<StageLine>,
    /// The number of lines that have been shown, which identifies `line`.
    pub(super) line_count: usize,
    pub(super) choice: Option<ChoicePrompt>,
    /// Oldest first. It includes `line`.
    pub(super) transcript: VecDeque<TranscriptEntry>,
    /// The action of the *Menu* button. There is no such button if it is `None`.
    pub menu_action: Option<Action>,
}

pub(super) enum TranscriptEntry {
    Line(StageLine),
    Answer(String),
}

/// Triggered by the stage's buttons. The stage doesn't act on it.
#[derive(Event, Clone, Copy, PartialEq, Eq)]
pub enum StageAction {
    Next,
    /// Passes over the lines up to the next choice.
    Skip,
    /// The zero-based index of an answer.
    Answer(u8),
}

impl Stage {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// A change of the backdrop also removes the portraits and the line.
    pub fn set_backdrop(&mut self, backdrop: Option<&str>) {
        if self.backdrop.as_deref() != backdrop {
            self.backdrop = backdrop.map(String::from);
            self.speakers = default();
            self.line = None;
        }
    }

    pub fn has_backdrop(&self) -> bool {
        self.backdrop.is_some()
    }

    pub fn show_line(&mut self, line: StageLine) {
        if let Some(speaker) = &line.speaker {
            self.last_speaker_index = self.select_speaker_index(speaker);
            self.speakers[self.last_speaker_index] = Some(speaker.clone());
        }
        self.push_entry(TranscriptEntry::Line(line.clone()));
        self.line = Some(line);
        self.line_count += 1;
    }

    /// Removes the line, so that a later choice is not shown with it.
    pub fn clear_line(&mut self) {
        self.line = None;
    }

    /// Shows `prompt` until [`Self::record_answer`]. The current line stays.
    pub fn show_choice(&mut self, prompt: ChoicePrompt) {
        self.choice = Some(prompt);
    }

    pub fn has_choice(&self) -> bool {
        self.choice.is_some()
    }

    /// Removes the choice, and adds its question and the selected `answer` to the transcript.
    pub fn record_answer(&mut self, answer: impl Into<String>) {
        if let Some(prompt) = self.choice.take().filter(|prompt| !prompt.question.is_empty()) {
            self.push_entry(TranscriptEntry::Line(StageLine {
                speaker: None,
                text: prompt.question,
            }));
        }
        self.push_entry(TranscriptEntry::Answer(answer.into()));
        self.line = None;
    }

    /// The index in `speakers` of the one that says the current line.
    pub(super) fn get_active_speaker_index(&self) -> Option<usize> {
        self.line.as_ref()?.speaker.as_ref().map(|_| self.last_speaker_index)
    }

    /// A speaker keeps its side. A new one takes a free side, which for an enemy is the right one if
    /// possible, or else replaces the one that has been silent for longer.
    fn select_speaker_index(&self, speaker: &Speaker) -> usize {
        let is_same = |other: &Option<Speaker>| {
            other.as_ref().is_some_and(|other| other.name == speaker.name)
        };
        let preferred_index = usize::from(matches!(speaker.team, Team::Enemy | Team::Rival));
        let mut indices = [preferred_index, 1 - preferred_index].into_iter();
        let own_index = self.speakers.iter().position(is_same);
        own_index
            .or_else(|| indices.find(|&index| self.speakers[index].is_none()))
            .unwrap_or(1 - self.last_speaker_index)
    }

    fn push_entry(&mut self, entry: TranscriptEntry) {
        if self.transcript.len() == MAX_TRANSCRIPT_LENGTH {
            self.transcript.pop_front();
        }
        self.transcript.push_back(entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::assets::SpriteCell;

    #[test]
    fn a_new_speaker_replaces_the_one_that_has_been_silent_for_longer() {
        let mut stage = Stage::default();
        let speakers = [
            ("enemy", Team::Enemy),
            ("first", Team::Party),
            ("enemy", Team::Enemy),
            ("second", Team::Party),
            ("first", Team::Party),
        ];
        let indices = speakers.map(|(name, team)| {
            let portrait = SpriteCell::icon("star");
            let speaker = Speaker { name: name.into(), team, portrait, is_in_lower_half: false };
            stage.show_line(StageLine { speaker: Some(speaker), text: String::new() });
            stage.get_active_speaker_index()
        });
        assert_eq!(indices, [1, 0, 1, 0, 1].map(Some));
    }
}
