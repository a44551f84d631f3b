//! The file format of saves and replays: a copy of a level's files, and the recording of its battle.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use super::format_1::{Format1Commands, Format1File};
use super::objects::ObjectReader;
use super::serialization::{MAX_FILE_BYTES, decode_file, format_ron, parse_ron};
use super::{SaveKind, objects};
use crate::campaign::{Deployment, FORMAT_VERSION};
use crate::content::hash::compute_hash;
use crate::content::{
    self, Asset, AssetKind, AssetMap, Bundle, FontPaths, LevelOrigin, Source, is_media_path,
    limits, shipped,
};
use crate::replay::History;
use crate::replay::recording::{Block, MAX_COMMAND_COUNT, Recording};
use crate::rules::character::Difficulty;
use crate::rules::{Battle, BattleConfig, Level, Outcome};

/// The file extension of saves and replays, including the dot.
pub const SAVE_EXTENSION: &str = ".sortie";
/// The start of the last field in a file. Its value is the checksum of all the text before it.
const CHECKSUM_FIELD: &str = "checksum: ";
/// Leaves room in a file for the largest level and data.
const MAX_SAVED_RECORDING_BYTES: usize = MAX_FILE_BYTES - (8 << 20);

/// The content of a `.sortie` file.
///
/// `level_name`, `turn` and `outcome` duplicate the level and the recording, so that a list of saves
/// can show them without opening each one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveFile {
    format: u32,
    pub kind: SaveKind,
    pub name: String,
    /// Orders saves: a more recent one has a higher number.
    pub sequence: u64,
    pub level_name: String,
    pub turn: u32,
    pub outcome: Option<Outcome>,
    /// The [`History::session_id`] that wrote the file. Empty in a replay.
    #[serde(rename = "session")]
    pub session_id: String,
    /// The level's id, if it is a shipped one.
    #[serde(rename = "shipped")]
    shipped_level_id: Option<String>,
    seed: u64,
    difficulty: Difficulty,
    #[serde(rename = "test_play")]
    is_test: bool,
    #[serde(rename = "last_turn")]
    turn_limit: Option<u32>,
    #[serde(rename = "rewinds")]
    rewinds_left: Option<u32>,
    /// The party, if the battle is part of a campaign.
    #[serde(rename = "muster")]
    pub deployment: Option<Deployment>,
    /// The name and text of the level's file.
    level: (String, String),
    /// The name and text of each data file.
    data: Vec<(String, String)>,
    /// The name and object hash of each built-in data file.
    #[serde(rename = "built_in")]
    built_in_data: Vec<(String, String)>,
    /// The object hash of each image, by path.
    #[serde(rename = "pictures")]
    images: BTreeMap<String, String>,
    /// The object hash of each audio file and font, by path. The save opens without these objects.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    media: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "FontPaths::is_empty")]
    fonts: FontPaths,
    /// The embedded objects in base 64, by hash.
    objects: BTreeMap<String, String>,
    recording: Vec<Arc<Block>>,
    /// Empty until the file has been serialized or parsed.
    pub checksum: String,
    /// Replaces `recording` if the file was read from format 1.
    #[serde(skip)]
    format_1_commands: Option<Format1Commands>,
}

/// The result of [`SaveFile::open`].
pub struct ResumedBattle {
    /// It is waiting for a command, or has ended.
    pub battle: Battle,
    pub history: History,
    /// Where to load the level from in order to restart it.
    pub origin: LevelOrigin,
}

impl SaveFile {
    /// Returns whether the battle has ended with results that its campaign keeps.
    pub fn keeps_results(&self) -> bool {
        self.outcome.is_some_and(Outcome::keeps_results)
    }

    /// Creates a save of `battle`, which `history` has recorded, and returns it with the state that it
    /// stores. If `battle` is in the middle of an action, that is the state after the action.
    ///
    /// A replay embeds the objects that `objects::select_embedded_assets` selects. The repository
    /// stores all others separately.
    pub fn create(
        kind: SaveKind,
        name: &str,
        origin: &LevelOrigin,
        history: &History,
        battle: &Battle,
    ) -> io::Result<(Self, Battle)> {
        let is_replay = kind == SaveKind::Replay;
        let (recording, battle) = history.finish_recording(battle);
        let mut blocks = recording.get_blocks().map_err(io::Error::other)?;
        if !is_replay {
            drop_oldest_blocks(&mut blocks, MAX_SAVED_RECORDING_BYTES, MAX_COMMAND_COUNT);
        }
        // Never create a file that would fail to open.
        Recording::load(&blocks, &battle).map_err(io::Error::other)?;

        let bundle = &history.bundle;
        let mut embedded_objects = BTreeMap::new();
        let mut add_object = |bytes: &[u8]| {
            let hash = compute_hash(bytes);
            if is_replay && !objects::is_published(&hash) {
                embedded_objects.insert(hash.clone(), BASE64.encode(bytes));
            }
            hash
        };
        let built_in_data = bundle
            .built_in_data
            .iter()
            .map(|source| (source.file_name(), add_object(source.text().as_bytes())))
            .collect();
        if is_replay {
            for asset in objects::select_embedded_assets(&bundle.assets) {
                add_object(asset);
            }
        }
        let (media, images) = bundle
            .assets
            .iter()
            .map(|(path, asset)| (path.clone(), asset.get_hash().into()))
            .partition(|(path, _)| is_media_path(path));
        let get_name_and_text = |source: &Source| (source.file_name(), source.text().into());
        let BattleConfig { seed, difficulty, is_test } = battle.config();
        let save = Self {
            format: FORMAT_VERSION,
            kind,
            name: name.into(),
            sequence: 0,
            level_name: battle.level().name.clone(),
            turn: battle.turn(),
            outcome: battle.get_outcome(),
            session_id: if is_replay { String::new() } else { history.session_id.clone() },
            shipped_level_id: if let LevelOrigin::Shipped(id) = origin {
                Some((*id).into())
            } else {
                None
            },
            seed,
            difficulty,
            is_test,
            turn_limit: battle.turn_limit(),
            rewinds_left: history.rewinds_left,
            deployment: history.deployment.as_deref().cloned(),
            level: get_name_and_text(&bundle.level),
            data: bundle.data.iter().map(get_name_and_text).collect(),
            built_in_data,
            images,
            media,
            fonts: bundle.fonts.clone(),
            objects: embedded_objects,
            recording: blocks,
            checksum: String::new(),
            format_1_commands: None,
        };
        Ok((save, battle))
    }

    /// Converts a format 1 file, whose battle is simulated later, by [`SaveFile::open`]. `text_checksum`
    /// is the checksum of its whole text, and serves as both its checksum and its session id.
    fn from_format_1(file: Format1File, text_checksum: String) -> Self {
        let mut objects = BTreeMap::new();
        let mut add_object = |bytes: &[u8]| {
            let hash = compute_hash(bytes);
            objects.insert(hash.clone(), BASE64.encode(bytes));
            hash
        };
        let built_in_data = file
            .built_in_data
            .into_iter()
            .map(|(name, text)| (name, add_object(text.as_bytes())))
            .collect();
        let mut images = BTreeMap::new();
        for (path, encoded) in file.images {
            images.insert(path, add_object(&BASE64.decode(encoded.as_bytes()).unwrap_or_default()));
        }
        Self {
            format: FORMAT_VERSION,
            kind: file.kind,
            name: file.name,
            sequence: file.sequence,
            level_name: file.level_name,
            turn: file.turn,
            outcome: file.outcome,
            session_id: text_checksum.clone(),
            shipped_level_id: file.shipped_level_id,
            seed: file.seed,
            difficulty: file.difficulty,
            is_test: file.is_test,
            turn_limit: file.turn_limit,
            rewinds_left: file.rewinds_left,
            deployment: file.deployment,
            level: file.level,
            data: file.data,
            built_in_data,
            images,
            media: BTreeMap::new(),
            fonts: FontPaths::default(),
            objects,
            recording: Vec::new(),
            checksum: text_checksum,
            format_1_commands: Some(Format1Commands {
                commands: file.commands,
                checksum: file.checksum,
            }),
        }
    }

    /// Parses `bytes` and verifies their checksum. `file_name` is used in error messages.
    ///
    /// The file is untrusted, so the campaign directory that format 1 stores is discarded.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, String> {
        let mut save = Self::parse_trusted(file_name, bytes)?;
        if let Some(deployment) = &mut save.deployment {
            deployment.directory = None;
        }
        Ok(save)
    }

    /// Like [`SaveFile::parse`], but keeps the campaign directory. For files in the player's own store.
    pub(super) fn parse_trusted(file_name: &str, bytes: &[u8]) -> Result<Self, String> {
        let (text, format) = decode_file(file_name, bytes, MAX_FILE_BYTES)?;
        // A level's text is embedded, so its line endings change with the file's.
        let text = text.replace("\r\n", "\n");
        if format == 1 {
            return Ok(Self::from_format_1(parse_ron(file_name, &text)?, compute_checksum(&text)));
        }
        let save: Self = parse_ron(file_name, &text)?;
        let actual = compute_checksum(strip_checksum_field(&text));
        if actual != save.checksum {
            return Err(format!(
                "{file_name}: the file has been changed: expected checksum {}, got {actual}",
                save.checksum
            ));
        }
        Ok(save)
    }

    /// Returns the file's text, and the result of parsing that text. Fails if [`SaveFile::parse`]
    /// rejects it.
    pub fn serialize(&self, file_name: &str) -> io::Result<(String, Self)> {
        let serialized = format_ron(self)?;
        let body = strip_checksum_field(&serialized);
        let text = format!("{body}{CHECKSUM_FIELD}\"{}\",\n)\n", compute_checksum(body));
        let parsed_save = Self::parse(file_name, text.as_bytes()).map_err(io::Error::other)?;
        Ok((text, parsed_save))
    }

    /// Returns whether the embedded level has the same text as the level of `bundle`.
    pub fn matches_level(&self, bundle: &Bundle) -> bool {
        let (_, level_text) = &self.level;
        level_text == bundle.level.text()
    }

    /// Returns whether the player gave any command. Always true for a format 1 file.
    pub fn has_commands(&self) -> bool {
        self.format_1_commands.is_some()
            || self.recording.iter().any(|block| block.command_count > 0)
    }

    pub(super) fn embeds_object(&self, hash: &str) -> bool {
        self.objects.contains_key(hash)
    }

    /// Embeds each object that is neither embedded nor built in, if `read_object` finds it by its hash.
    pub fn embed_objects(&mut self, read_object: impl Fn(&str) -> Option<Vec<u8>>) {
        for hash in self
            .built_in_data
            .iter()
            .map(|(_, hash)| hash)
            .chain(self.images.values())
            .chain(self.media.values())
        {
            if !self.objects.contains_key(hash)
                && objects::get_built_in_object(hash).is_none()
                && let Some(bytes) = read_object(hash)
            {
                self.objects.insert(hash.clone(), BASE64.encode(&bytes));
            }
        }
    }

    /// Loads the embedded level and restores the battle's last state. It runs the rules only for a
    /// format 1 file, which stores no state.
    pub fn open(&self) -> Result<ResumedBattle, String> {
        self.open_with_objects(&|_| None)
    }

    /// Like [`SaveFile::open`], but `read_object` supplies the objects that are not embedded.
    pub(super) fn open_with_objects(
        &self,
        read_object: ObjectReader,
    ) -> Result<ResumedBattle, String> {
        let loaded = content::load_bundle(self.create_bundle(read_object)?, None);
        let Some(level) = loaded.level else {
            let diagnostics = loaded.diagnostics.render(false);
            return Err(format!("the saved level is invalid:\n{}", diagnostics.trim_end()));
        };
        let template = self.create_template(level)?;
        let blocks = match &self.format_1_commands {
            Some(commands) => &commands.record_blocks(&template, &loaded.bundle)?,
            None => &self.recording,
        };

        let mut history = History::new(loaded.bundle.clone(), self.rewinds_left);
        history.deployment = self.deployment.clone().map(Arc::new);
        history.source_checksum = Some(self.checksum.clone());
        let battle = history.load_blocks(blocks, &template).map_err(|error| error.to_string())?;
        let expected = (self.turn, self.outcome);
        let actual = (battle.turn(), battle.get_outcome());
        if expected != actual {
            return Err(format!("expected the turn and outcome {expected:?}, got {actual:?}"));
        }
        let origin = match self.shipped_level_id.as_deref().and_then(shipped::find_level_id) {
            Some(id) => LevelOrigin::Shipped(id),
            None => LevelOrigin::Bundle(loaded.bundle),
        };
        Ok(ResumedBattle { battle, history, origin })
    }

    /// Creates an empty battle of `level` with the saved party, configuration and turn limit.
    fn create_template(&self, level: Arc<Level>) -> Result<Battle, String> {
        let level = match &self.deployment {
            Some(deployment) => deployment
                .apply_to_level(&level)
                .map_err(|error| format!("the saved deployment is invalid: {error}"))?
                .into(),
            None => level,
        };
        let config =
            BattleConfig { seed: self.seed, difficulty: self.difficulty, is_test: self.is_test };
        let template = Battle::create_empty(level, config);
        Ok(match self.turn_limit {
            Some(turn_limit) => template.with_turn_limit(turn_limit),
            None => template,
        })
    }

    /// Returns a copy of a format 1 file that has a recording in place of its commands, so that it can
    /// be serialized. Its objects stay embedded.
    pub(super) fn migrate(&self) -> Result<Self, String> {
        let ResumedBattle { battle, history, .. } = self.open()?;
        let recording = history.finish_blocks(&battle).map_err(|error| error.to_string())?;
        Ok(Self { recording, format_1_commands: None, ..self.clone() })
    }

    /// Collects the level's files from the embedded texts and the objects.
    fn create_bundle(&self, read_object: ObjectReader) -> Result<Bundle, String> {
        if self.built_in_data.len() > limits::MAX_DATA_FILES
            || self.images.len() > limits::MAX_IMAGES
            || self.media.len() > limits::MAX_MEDIA_FILES + FontPaths::COUNT
        {
            return Err(format!(
                "the save exceeds the limit of {} data files, {} images or {} audio files",
                limits::MAX_DATA_FILES,
                limits::MAX_IMAGES,
                limits::MAX_MEDIA_FILES
            ));
        }
        let create_source = |(name, text): &(String, String)| Source::new(name, text.as_bytes());
        let mut bundle = Bundle {
            built_in_data: Vec::new(),
            data: self.data.iter().map(create_source).collect(),
            level: create_source(&self.level),
            assets: AssetMap::new(),
            fonts: self.fonts.clone(),
        };
        for (name, hash) in &self.built_in_data {
            bundle
                .built_in_data
                .push(Source::new(name, &self.get_object(name, hash, read_object)?));
        }
        let mut total_bytes = 0;
        for (path, hash) in self.images.iter().chain(&self.media) {
            let asset = match self.get_object(path, hash, read_object) {
                Err(_) if is_media_path(path) => Asset::create_missing(hash),
                result => result?,
            };
            // Many paths may refer to one object.
            total_bytes += asset.len();
            if total_bytes > limits::MAX_TOTAL_ASSET_BYTES {
                let max_bytes = limits::MAX_TOTAL_ASSET_BYTES;
                return Err(format!("the save's assets exceed the limit of {max_bytes} bytes"));
            }
            bundle.assets.insert(path.clone(), asset);
        }
        Ok(bundle)
    }

    /// Returns the embedded, built-in or stored object with `hash`, after verifying it. `file_name` is
    /// used in the error message.
    fn get_object(
        &self,
        file_name: &str,
        hash: &str,
        read_object: ObjectReader,
    ) -> Result<Asset, String> {
        let embedded = self.objects.get(hash).and_then(|text| BASE64.decode(text.as_bytes()).ok());
        let max_bytes = AssetKind::from_path(file_name)
            .map_or(limits::MAX_FILE_BYTES, AssetKind::get_max_bytes);
        let bytes = embedded
            .or_else(|| objects::get_built_in_object(hash).map(Vec::from))
            .or_else(|| read_object(hash));
        match bytes.map(Asset::from) {
            Some(object) if object.len() <= max_bytes && object.get_hash() == hash => Ok(object),
            _ => Err(format!(
                "the saved copy of `{file_name}` is missing or damaged: expected the file {} beside the \
                 save, unless a later version of the game made the save",
                objects::format_file_name(hash)
            )),
        }
    }
}

/// Returns the text before the last [`CHECKSUM_FIELD`], or an empty string if there is none.
fn strip_checksum_field(text: &str) -> &str {
    text.rsplit_once(CHECKSUM_FIELD).map_or_default(|(body, _)| body)
}

/// Hashes `text` without its line endings and trailing whitespace, which editors and version control
/// may change.
fn compute_checksum(text: &str) -> String {
    compute_hash(text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").as_bytes())
}

/// Removes the blocks before the earliest checkpoint from which the rest are within `max_bytes` and
/// `max_command_count`, or else before the last checkpoint. The save keeps its final state, but cannot
/// be rewound as far.
fn drop_oldest_blocks(blocks: &mut Vec<Arc<Block>>, max_bytes: usize, max_command_count: usize) {
    let mut byte_count = 0;
    let mut command_count = 0;
    let mut first_kept_index = None;
    for (index, block) in blocks.iter().enumerate().rev() {
        byte_count += block.get_byte_count();
        command_count += block.command_count;
        let is_within_limits = byte_count <= max_bytes && command_count <= max_command_count;
        if block.is_checkpoint && (is_within_limits || first_kept_index.is_none()) {
            first_kept_index = Some(index);
        }
    }
    blocks.drain(..first_kept_index.unwrap_or(0));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::BotPolicy;

    #[test]
    fn a_recording_over_the_limit_keeps_its_final_state_and_latest_turns() {
        let level = r#"(map: ["..#.."], party: [(id: "a", character: "captain", at: [(0, 0)])],
            palette: [(id: "b", character: "bandit", at: [(4, 0)])])"#;
        let loaded = content::load_level(Source::new("test.ron", level.as_bytes()));
        let mut battle = Battle::new(loaded.level.unwrap(), 1).with_turn_limit(400);
        let mut history = History::new(loaded.bundle, None);
        history.record_bot_battle(BotPolicy::Idle, &mut battle, &mut |_| {});
        let origin = LevelOrigin::Bundle(history.bundle.clone());
        let (save, _) = SaveFile::create(SaveKind::Save, "a", &origin, &history, &battle).unwrap();
        let total_bytes: usize = save.recording.iter().map(|block| block.get_byte_count()).sum();

        for (max_bytes, max_command_count) in [(total_bytes / 2, 1000), (total_bytes, 200), (0, 0)]
        {
            let mut save = save.clone();
            drop_oldest_blocks(&mut save.recording, max_bytes, max_command_count);
            let resumed = save.open().unwrap();
            assert_eq!(resumed.battle.turn(), battle.turn());
            assert!((1..=200).contains(&resumed.history.commands().len()));
        }
    }
}
