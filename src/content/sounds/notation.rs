//! Parses the `chords` of a sound and the `notes` of its voices.

use std::collections::BTreeMap;

use super::harmony::{Chord, parse_pitch};

/// Stops a pattern that contains itself.
const MAX_PATTERN_DEPTH: usize = 4;

/// The context in which the voices of one sound are parsed.
pub struct Notation<'a> {
    /// 0 if the sound has no bars.
    steps_per_bar: usize,
    /// The chord at each step.
    chords: Vec<Chord>,
    patterns: &'a BTreeMap<String, String>,
}

/// The notes of one voice.
#[derive(Default)]
pub struct Part {
    pub notes: Vec<StepNote>,
    pub step_count: usize,
}

pub struct StepNote {
    pub step_index: usize,
    pub step_count: usize,
    pub pitch: i32,
}

impl<'a> Notation<'a> {
    /// Each word of `chord_text` is a bar, which commas divide equally between chords.
    pub fn new(
        steps_per_bar: usize,
        chord_text: &str,
        patterns: &'a BTreeMap<String, String>,
    ) -> Result<Self, String> {
        let mut chords = Vec::new();
        for bar in chord_text.split_whitespace().filter(|&word| word != "|") {
            let symbols: Vec<_> = bar.split(',').collect();
            for step_index in 0..steps_per_bar {
                let symbol = symbols[step_index * symbols.len() / steps_per_bar];
                chords.push(Chord::parse(symbol).ok_or_else(|| format!("unknown chord `{bar}`"))?);
            }
        }
        Ok(Self { steps_per_bar, chords, patterns })
    }

    /// Fails if the sound has chords, and `text` doesn't have their length.
    pub fn parse_part(&self, text: &str) -> Result<Part, String> {
        let mut part = Part::default();
        self.append_text(&mut part, text, 0, 0)?;
        let (actual, expected) = (part.step_count, self.chords.len());
        if expected > 0 && actual != expected {
            return Err(format!("`notes` has {actual} steps, but `chords` has {expected}"));
        }
        Ok(part)
    }

    fn append_text(
        &self,
        part: &mut Part,
        text: &str,
        transposition: i32,
        depth: usize,
    ) -> Result<(), String> {
        // The end of the text is checked like a bar line.
        for word in text.split_whitespace().chain(["|"]) {
            let create_error = || format!("invalid word `{word}`");
            let (symbol, count) = word.split_once('*').unwrap_or((word, "1"));
            let count: usize = count.parse().map_err(|_| create_error())?;
            if let Some(reference) = symbol.strip_prefix('@') {
                let (name, offset) = reference.split_once(':').unwrap_or((reference, "0"));
                let offset: i32 = offset.parse().map_err(|_| create_error())?;
                let pattern = self.patterns.get(name).filter(|_| depth < MAX_PATTERN_DEPTH);
                let pattern = pattern.ok_or_else(create_error)?;
                for _ in 0..count {
                    self.append_text(part, pattern, transposition + offset, depth + 1)?;
                }
                continue;
            }
            match symbol {
                "|" if self.steps_per_bar == 0 => {}
                "|" if part.step_count.is_multiple_of(self.steps_per_bar) => {}
                "|" => {
                    let bar_number = part.step_count / self.steps_per_bar + 1;
                    return Err(format!("a bar line is inside bar {bar_number}, in `{text}`"));
                }
                "." => part.step_count += count,
                "_" => part.step_count += count * self.steps_per_bar,
                _ => {
                    self.append_notes(part, symbol, count, transposition)
                        .ok_or_else(create_error)?;
                }
            }
        }
        Ok(())
    }

    /// `symbol` is a note name or chord tones. The latter are played again if the chord changes.
    fn append_notes(
        &self,
        part: &mut Part,
        symbol: &str,
        step_count: usize,
        transposition: i32,
    ) -> Option<()> {
        let mut step_index = part.step_count;
        part.step_count += step_count;
        if let Some(pitch) = parse_pitch(symbol) {
            part.notes.push(StepNote { step_index, step_count, pitch: pitch + transposition });
            return Some(());
        }
        for run in self.chords.get(step_index..part.step_count)?.chunk_by(Chord::eq) {
            for tone in symbol.chars() {
                let pitch = run[0].get_tone(tone)? + transposition;
                part.notes.push(StepNote { step_index, step_count: run.len(), pitch });
            }
            step_index += run.len();
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the step index, step count and pitch of each note, in two bars of four steps.
    fn parse_notes(text: &str) -> Result<Vec<(usize, usize, i32)>, String> {
        let patterns = [("a", "A4*3 ."), ("cycle", "@cycle")];
        let patterns = patterns.map(|(name, text)| (name.into(), text.into())).into();
        let notes = Notation::new(4, "C,G/B Am", &patterns)?.parse_part(text)?.notes;
        Ok(notes.iter().map(|note| (note.step_index, note.step_count, note.pitch)).collect())
    }

    #[test]
    fn patterns_repeat_and_transpose() {
        assert_eq!(parse_notes("@a:-12*2").unwrap(), [(0, 3, 57), (4, 3, 57)]);
    }

    #[test]
    fn a_held_chord_tone_follows_the_chords() {
        assert_eq!(parse_notes("b*8").unwrap(), [(0, 2, 48), (2, 2, 47), (4, 4, 45)]);
    }

    #[test]
    fn wrong_lengths_and_unknown_words_are_errors() {
        for (text, expected) in [
            ("_", "`notes` has 4 steps, but `chords` has 8"),
            ("A4*5 | A4*3", "a bar line is inside bar 2, in `A4*5 | A4*3`"),
            ("H4*8", "invalid word `H4*8`"),
            ("@cycle", "invalid word `@cycle`"),
        ] {
            assert_eq!(parse_notes(text).unwrap_err(), expected);
        }
    }
}
