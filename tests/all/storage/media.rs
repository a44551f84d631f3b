//! The audio files and fonts of saves and replays.

use std::fs;

use sortie::content::LevelOrigin;
use sortie::replay::History;
use sortie::rules::Battle;
use sortie::storage::SaveKind;
use tempfile::TempDir;

use super::{open_repository, write_save};
use crate::content::media::{TONE, create_media_directory};
use crate::replay::RecordedBattle;
use crate::support::{DEFAULT_LEVEL, LevelFixture, create_save, serialize_save};

/// Starts a level with music, and with a font that is too large for a replay to embed.
fn start_battle() -> (RecordedBattle, TempDir) {
    let extra_fields = r#"music: "tone.ogg", fonts: (text: "large.ttf")"#;
    let level = LevelFixture { extra_fields, ..DEFAULT_LEVEL }.to_ron();
    let directory = create_media_directory(&[("a.ron", &level)]);
    let mut font = dejavu::serif::regular().to_vec();
    font.resize(5 << 20, 0);
    fs::write(directory.path().join("large.ttf"), font).unwrap();
    let loaded = LevelOrigin::File(directory.path().join("a.ron")).load();
    let battle = Battle::new(loaded.level.unwrap(), 1);
    (RecordedBattle { battle, history: History::new(loaded.bundle, None) }, directory)
}

#[test]
fn saves_and_replays_in_a_store_share_one_copy_of_each_file() {
    let (recorded, directory) = start_battle();
    let repository = open_repository(&directory.path().join("saves"));
    for kind in [SaveKind::Autosave, SaveKind::Save, SaveKind::Replay] {
        write_save(&repository, kind, "a", &recorded);
    }
    let names = repository.0.list_names().unwrap();
    let files: Vec<_> =
        names.iter().map(|name| repository.0.read(name).unwrap().unwrap()).collect();
    assert_eq!(files.iter().filter(|bytes| *bytes == TONE).count(), 1);
    assert_eq!(files.iter().filter(|bytes| bytes.len() > 1 << 20).count(), 1);

    for listing in repository.list_saves().unwrap() {
        let bundle = repository.open_save(&listing.save.unwrap()).unwrap().history.bundle;
        assert_eq!(bundle.assets["tone.ogg"][..], *TONE);
        assert_eq!(bundle.assets["large.ttf"].len(), 5 << 20);
        assert_eq!(bundle.fonts.text.as_deref(), Some("large.ttf"));
    }
}

#[test]
fn a_replay_embeds_small_files_and_opens_without_the_others() {
    let (RecordedBattle { battle, history }, _directory) = start_battle();
    assert!(serialize_save(SaveKind::Replay, "a", &history, &battle).len() < 1 << 20);
    let resumed = create_save(SaveKind::Replay, "a", &history, &battle).open().unwrap();
    let assets = &resumed.history.bundle.assets;
    assert_eq!(assets["tone.ogg"][..], *TONE);
    assert!(assets["large.ttf"].is_missing());
    // A later save must still refer to the file.
    assert_eq!(assets["large.ttf"].get_hash(), history.bundle.assets["large.ttf"].get_hash());
}
