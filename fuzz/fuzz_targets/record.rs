//! Opens the input as a save or a replay, then verifies it, rewinds it and continues the battle.
#![no_main]

use sortie::describe::log;
use sortie::storage::SaveFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Few mutations have a valid format 2 checksum, so the input is also parsed without verifying it.
    let parse_unchecked = || ron::de::from_bytes::<SaveFile>(bytes).ok();
    let Some(save) = SaveFile::parse("a.sortie", bytes).ok().or_else(parse_unchecked) else {
        return;
    };
    let Ok(mut resumed) = save.open() else { return };
    let _ = resumed.history.verify(&resumed.battle, |battle, event| {
        log::format_text(battle, event);
    });
    let middle_index = resumed.history.rewind_points().len() / 2;
    let rewound_battle = resumed.history.rewind(&resumed.battle, middle_index);
    sortie_fuzz::play_battle(rewound_battle.unwrap_or(resumed.battle));
});
