//! Converts note names and chord symbols to pitches, which are MIDI note numbers.

const OCTAVE: i32 = 12;
/// E2. The bass of every chord is in the octave from here.
const LOWEST_BASS_PITCH: i32 = 40;
/// G3. The upper tones of every chord are in the octave from here. Successive chords therefore keep
/// their common tones, and the other tones move by a small interval.
const LOWEST_UPPER_PITCH: i32 = 55;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Chord {
    bass: i32,
    /// The lowest fifth of the chord above `bass`.
    fifth: i32,
    /// In ascending order.
    upper_tones: [i32; 3],
}

impl Chord {
    /// Parses a symbol such as `D`, `F#m`, `Em7` or `G/B`.
    pub fn parse(symbol: &str) -> Option<Self> {
        let (name, bass_name) = symbol.split_once('/').unwrap_or((symbol, symbol));
        let (root, quality) = split_pitch_class(name)?;
        // A seventh chord leaves its root to the bass.
        let (fifth, others) = match quality {
            "" => (7, [0, 4]),
            "m" => (7, [0, 3]),
            "dim" => (6, [0, 3]),
            "sus" => (7, [0, 5]),
            "7" => (7, [4, 10]),
            "m7" => (7, [3, 10]),
            "maj7" => (7, [4, 11]),
            _ => return None,
        };
        let bass = raise_to(split_pitch_class(bass_name)?.0, LOWEST_BASS_PITCH);
        let mut upper_tones = [fifth, others[0], others[1]]
            .map(|interval| raise_to(root + interval, LOWEST_UPPER_PITCH));
        upper_tones.sort_unstable();
        Some(Self { bass, fifth: raise_to(root + fifth, bass + 1), upper_tones })
    }

    /// Returns the pitch that `symbol` stands for, or `None` if it names no chord tone.
    pub fn get_tone(self, symbol: char) -> Option<i32> {
        match symbol {
            'b' => Some(self.bass),
            'f' => Some(self.fifth),
            'o' => Some(self.bass + OCTAVE),
            _ => {
                let index = symbol.to_digit(10)?.checked_sub(1)?;
                Some(self.upper_tones[index as usize % 3] + OCTAVE * (index / 3).cast_signed())
            }
        }
    }
}

/// Parses a note name such as `A4`, `F#3` or `Bb2`.
pub fn parse_pitch(name: &str) -> Option<i32> {
    let (pitch_class, octave) = split_pitch_class(name)?;
    Some(pitch_class + OCTAVE * (i32::from(octave.parse::<u8>().ok()?) + 1))
}

/// Returns the semitones above C of the letter and accidental that start `text`, and the remainder.
fn split_pitch_class(text: &str) -> Option<(i32, &str)> {
    let (letter, remainder) = text.split_at_checked(1)?;
    let natural = "C D EF G A B".find(letter)? as i32;
    Some(match remainder.split_at_checked(1) {
        Some(("#", remainder)) => (natural + 1, remainder),
        Some(("b", remainder)) => (natural - 1, remainder),
        _ => (natural, remainder),
    })
}

/// Returns the lowest pitch of `pitch_class` that is at least `min_pitch`.
fn raise_to(pitch_class: i32, min_pitch: i32) -> i32 {
    min_pitch + (pitch_class - min_pitch).rem_euclid(OCTAVE)
}
