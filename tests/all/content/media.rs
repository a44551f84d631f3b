//! The audio files and fonts that a level or a campaign refers to.

use std::fs;

use sortie::content::{Asset, CampaignOrigin, Diagnostics, LevelOrigin};
use sortie::synthesizer::{FilePlayer, StopSignal};
use tempfile::TempDir;

use crate::cli::create_temp_directory;
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// From `sox -n -r 8000 -c 1 -C 5 --comment "" tone.ogg synth 4 sine 440 vol 0.5`.
pub const TONE: &[u8] = include_bytes!("../../audio/tone.ogg");
const TONE_SAMPLE_RATE: usize = 8_000;
/// None of the game's fonts has this letter, and the font of [`create_media_directory`] does.
pub const RARE_LETTER: char = '𝐴';

/// Creates a directory with `files`, `tone.ogg` and `serif.ttf`.
pub fn create_media_directory(files: &[(&str, &str)]) -> TempDir {
    let directory = create_temp_directory(files);
    fs::write(directory.path().join("tone.ogg"), TONE).unwrap();
    fs::write(directory.path().join("serif.ttf"), dejavu::serif::regular()).unwrap();
    directory
}

fn build_level(extra_fields: &str) -> String {
    LevelFixture { extra_fields, ..DEFAULT_LEVEL }.to_ron()
}

fn list_messages(diagnostics: &Diagnostics) -> Vec<String> {
    diagnostics.iter().map(|diagnostic| diagnostic.message.into()).collect()
}

/// Loads a level with `fields`, beside which `bad.ogg` and `bad.ttf` contain `bytes`.
fn check_level(fields: &str, bytes: &[u8]) -> Vec<String> {
    let directory = create_media_directory(&[("a.ron", &build_level(fields))]);
    for name in ["bad.ogg", "bad.ttf"] {
        fs::write(directory.path().join(name), bytes).unwrap();
    }
    list_messages(&LevelOrigin::File(directory.path().join("a.ron")).load().diagnostics)
}

#[test]
fn built_in_names_and_valid_files_are_accepted() {
    let fields = r#"music: "tone.ogg", sounds: { "hit": "tone.ogg" }, fonts: (headings: "serif.ttf"),
        events: [(on: Start, then: [Music("boss"), Music(""), Music("tone.ogg"), Sound("tone.ogg")])]"#;
    assert_eq!(check_level(fields, &[]), [""; 0]);
}

#[test]
fn invalid_names_and_paths_are_errors() {
    for (fields, expected) in [
        (r#"music: "marhc""#, "unknown track `marhc`"),
        (r#"music: "a.mp3""#, "this must be the path of an Ogg Vorbis file"),
        (r#"music: "../tone.ogg""#, "the audio file can't be used: it must be in the level's"),
        (r#"sounds: { "hti": "tone.ogg" }"#, "unknown sound `hti`"),
        (r#"fonts: (text: "tone.ogg")"#, "this must be the path of a font"),
        (r#"fonts: (text: "absent.otf")"#, "the font can't be used"),
    ] {
        let messages = check_level(fields, &[]);
        assert!(
            matches!(&messages[..], [message] if message.starts_with(expected)),
            "{messages:?}"
        );
    }
}

#[test]
fn damaged_audio_is_an_error() {
    let flip_byte = |index: usize| {
        let mut bytes = TONE.to_vec();
        bytes[index] ^= 1;
        bytes
    };
    let last_page_start = TONE.windows(4).rposition(|bytes| bytes == b"OggS").unwrap();
    let truncated = [0, last_page_start, TONE.len() - 1].map(|length| TONE[..length].to_vec());
    let corrupted = [30, TONE.len() / 4, TONE.len() - 1].map(flip_byte);
    for bytes in truncated.into_iter().chain(corrupted).chain([TONE.repeat(2)]) {
        let messages = check_level(r#"music: "bad.ogg""#, &bytes);
        assert!(messages.concat().starts_with("the audio file can't be used"), "{}", bytes.len());
    }
}

#[test]
fn damaged_font_is_an_error() {
    let font = dejavu::serif::regular();
    for bytes in [TONE, &font[..font.len() / 2]] {
        let messages = check_level(r#"fonts: (text: "bad.ttf")"#, bytes);
        assert!(messages.concat().starts_with("the font can't be used"), "{messages:?}");
    }
}

#[test]
fn a_sound_plays_once_and_music_loops_until_it_fades_out() {
    let compute_peak = |samples: &[f32]| samples.iter().copied().fold(0.0, f32::max);
    let sound: Vec<_> = FilePlayer::new(Asset::from(TONE), None).unwrap().collect();
    assert_eq!(sound.len() / TONE_SAMPLE_RATE, 4);
    assert!(compute_peak(&sound[..100]) > 0.4);

    let signal = StopSignal::default();
    let mut player = FilePlayer::new(Asset::from(TONE), Some(signal.clone())).unwrap();
    let music: Vec<_> = player.by_ref().take(2 * sound.len()).collect();
    assert!(compute_peak(&music[..100]) < 0.05);
    assert_eq!(music[sound.len()..], sound);

    signal.request_stop();
    let fade: Vec<_> = player.take(2 * TONE_SAMPLE_RATE).collect();
    assert!((TONE_SAMPLE_RATE / 2..2 * TONE_SAMPLE_RATE).contains(&fade.len()));
    assert_eq!(fade.last().map(|sample| sample.abs()), Some(0.0));
}

#[test]
fn looping_music_ends_at_a_decoding_error() {
    let file = Asset::from(&TONE[..TONE.len() - 1]);
    assert_eq!(FilePlayer::new(file, Some(StopSignal::default())).unwrap().count(), 0);
}

#[test]
fn a_missing_glyph_is_reported_at_its_first_use() {
    let level = r#"// 注
        (map: ["..山"], terrain: { "hill": (symbol: '山') }, name: "Café №",
        party: [(id: "p", character: "captain", at: [(0, 0)])], victory: [Survive(2)],
        events: [(on: Start, then: [Narrate("Go 東へ"), Narrate("東")])])"#;
    let directory = create_temp_directory(&[("a.ron", level)]);
    let diagnostics = LevelOrigin::File(directory.path().join("a.ron")).load().diagnostics;
    let actual: Vec<_> = diagnostics
        .iter()
        .map(|item| (item.line, item.message.split(';').next().unwrap()))
        .collect();
    let expected = [
        (2, "in a browser, no font of the game, the campaign or the level has `№`"),
        (4, "no font of the game, the campaign or the level has `東`, `へ`"),
    ];
    assert_eq!(actual, expected);
}

#[test]
fn the_font_of_a_campaign_applies_to_its_levels() {
    let level = build_level(&format!(r#"name: "{RARE_LETTER}""#));
    for (fonts, warning_count) in [("", 1), (r#"fonts: (text: "serif.ttf"),"#, 0)] {
        let campaign = format!(r#"(name: "{RARE_LETTER}", {fonts} levels: [(file: "a.ron")])"#);
        let directory = create_media_directory(&[("a.ron", &level), ("campaign.ron", &campaign)]);
        let diagnostics = LevelOrigin::File(directory.path().join("a.ron")).load().diagnostics;
        assert_eq!(diagnostics.iter().count(), warning_count);

        let read_file = |name: &str| (name.into(), fs::read(directory.path().join(name)).unwrap());
        let files = ["campaign.ron", "a.ron", "serif.ttf"].map(read_file).into();
        for origin in
            [CampaignOrigin::Directory(directory.path().into()), CampaignOrigin::from_files(files)]
        {
            assert_eq!(origin.load().1.iter().count(), 2 * warning_count);
        }
    }
}
