//! Parses the input as a skill's formula and as an experience formula, and evaluates it in a duel.
#![no_main]

use sortie::content::{self, Bundle, Source};
use sortie::rules::Battle;

/// Loading the rest of the built-in data would take nearly all the time.
const REQUIRED_DATA_FILES: [&str; 3] = ["rules.ron", "stats.ron", "commands.ron"];

libfuzzer_sys::fuzz_target!(|formula: &str| {
    let text = format!(
        r#"(map: [".."], terrain: {{ "plain": (symbol: '.') }}, rules: (experience: (acting: {formula:?})),
        skills: {{ "hit": (kind: Magic, power: 9999, critical: 50, drain: 1000, formula: {formula:?}) }},
        classes: {{ "c": (stats: (hp: 999999, atk: 9999), growth: (def: To(9)), attack: "hit") }},
        characters: {{ "x": (class: "c") }},
        party: [(id: "p", character: "x", at: [(0, 0)])], palette: [(id: "e", character: "x", at: [(1, 0)])])"#
    );
    let mut bundle = Bundle::from_level(Source::new("level.ron", text.as_bytes()));
    bundle.built_in_data.retain(|file| REQUIRED_DATA_FILES.contains(&&*file.file_name()));
    let loaded = content::load_bundle(bundle, None);
    // `power` is in the seed corpus. It checks that the rest of the level is still valid.
    assert!(loaded.level.is_some() || formula != "power", "{}", loaded.diagnostics.render(false));
    loaded.diagnostics.render(false);
    if let Some(level) = loaded.level {
        sortie_fuzz::play_battle(Battle::new(level, 1));
    }
});
