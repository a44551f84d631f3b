//! Loads the input as a level, renders its diagnostics, and plays it if it is valid.
#![no_main]

use sortie::content::{self, Source};
use sortie::rules::Battle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let loaded = content::load_level(Source::new("level.ron", bytes));
    assert_eq!(loaded.level.is_none(), loaded.diagnostics.has_errors());
    loaded.diagnostics.render(false);
    if let Some(level) = loaded.level {
        sortie_fuzz::play_battle(Battle::new(level, 1));
    }
});
