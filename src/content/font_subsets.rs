//! The characters that the browser version's fonts keep. `build.rs` removes the others.

use std::ops::RangeInclusive;

pub type CharRange = RangeInclusive<char>;

pub const LATIN: &[CharRange] = &[
    ' '..='\u{17f}',
    '\u{218}'..='\u{21b}',
    '\u{300}'..='\u{30c}',
    '\u{2010}'..='\u{2027}',
    '‹'..='›',
];
pub const GREEK_AND_CYRILLIC: &[CharRange] =
    &['\u{384}'..='\u{3ce}', '\u{400}'..='\u{45f}', 'Ґ'..='ґ'];
pub const SYMBOLS: &[CharRange] =
    &['\u{2010}'..='\u{2027}', '€'..='€', '←'..='↓', '−'..='−', '\u{fffd}'..='\u{fffd}'];
