//! Loads a campaign: a directory of levels that are played in order.

mod chapters;
mod lint;
mod routes;
mod solver;
mod story_loader;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::asset::{Asset, AssetMap};
use super::asset_loader::AssetLoader;
use super::bundle::{Bundle, is_level_resource, list_content_files};
use super::campaign_art::CampaignArt;
use super::campaign_vars::extract_declarations;
use super::deserialize::deserialize_source;
use super::diagnostics::Diagnostics;
use super::file::{CampaignFile, Text};
use super::file_names::{CAMPAIGN_FILE, find_campaign_directory};
use super::fonts::{FontPaths, parse_campaign_fonts, resolve_fonts};
use super::glyphs::check_glyphs;
use super::music::CampaignMusic;
use super::origin::LevelOrigin;
use super::resolve::format_id_as_name;
use super::source::{Source, Span};
use super::story::{Scene, Story};
use super::{limits, shipped};
use crate::rules::Level;
use crate::rules::condition::Condition;

/// Where a campaign's files are read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CampaignOrigin {
    /// The campaign that is embedded in the executable.
    Shipped,
    Directory(PathBuf),
    /// `(file_name, contents)` pairs with no directory structure, as a browser supplies them.
    Files(Arc<[(String, Asset)]>),
}

/// A validated campaign with all its levels loaded.
pub struct Campaign {
    pub origin: CampaignOrigin,
    /// Identifies the campaign independently of the location of its files.
    pub id: Option<String>,
    pub name: String,
    pub description: String,
    /// Never empty.
    pub chapters: Vec<Chapter>,
    /// The paragraphs shown after the last chapter.
    pub ending: Vec<String>,
    /// `None` if the campaign has no variables, conditions or scenes.
    pub story: Option<Story>,
    pub art: CampaignArt,
    pub music: CampaignMusic,
    pub fonts: FontPaths,
    /// The files that the campaign's own screens use.
    pub assets: AssetMap,
}

/// One level of a campaign.
pub struct Chapter {
    /// The level's file name.
    pub id: String,
    pub origin: LevelOrigin,
    pub level: Arc<Level>,
    pub bundle: Arc<Bundle>,
    /// The marker's position on the campaign map, within [`Campaign::MAP_SIZE`].
    pub map_position: (i32, i32),
    /// The ids of the items that the shop adds before this chapter.
    pub shop: Vec<String>,
    /// The marker's label on the campaign map. It may be empty.
    pub location_name: String,
    /// Whether it is an optional battle, as opposed to part of the main line.
    pub is_side: bool,
    /// It can be entered only if all of these are true. They read the variables of the story.
    pub when: Vec<Condition>,
    /// The indices of the main chapters from which a route leads here.
    pub predecessors: Vec<usize>,
    /// Its one-based position on the longest route that leads to it.
    pub number: usize,
}

impl Campaign {
    /// The width and height of the campaign map image, in pixels.
    pub const MAP_SIZE: (i32, i32) = (1280, 720);

    pub fn find_chapter_index(&self, chapter_id: &str) -> Option<usize> {
        self.chapters.iter().position(|chapter| chapter.id == chapter_id)
    }

    pub fn find_scene_index(&self, scene_id: &str) -> Option<usize> {
        self.scenes().iter().position(|scene| scene.id == scene_id)
    }

    pub fn scenes(&self) -> &[Scene] {
        self.story.as_ref().map_or(&[], |story| &story.scenes)
    }
}

impl CampaignOrigin {
    /// Creates the variant [`Self::Files`].
    pub fn from_files(files: Vec<(String, Vec<u8>)>) -> Self {
        Self::Files(files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect())
    }

    /// Returns `None` unless `path` is a campaign's directory or its [`CAMPAIGN_FILE`].
    pub fn from_path(path: &Path) -> Option<Self> {
        find_campaign_directory(path).map(|directory| Self::Directory(directory.into()))
    }

    /// Returns `None` for a campaign that is not on disk.
    pub fn get_absolute_directory(&self) -> Option<PathBuf> {
        let Self::Directory(directory) = self else { return None };
        // Joining to `.` handles an empty path, which `absolute` rejects.
        std::path::absolute(Path::new(".").join(directory)).ok()
    }

    /// Loads the campaign and all its levels. The campaign is `None` if any file has an error.
    pub fn load(&self) -> (Option<Campaign>, Diagnostics) {
        let mut diagnostics = Diagnostics::default();
        let campaign = deserialize_source(self.read_source(), &mut diagnostics)
            .and_then(|(file, span)| {
                let campaign = self.resolve_campaign(&file, span, &mut diagnostics)?;
                check_glyphs(
                    span.source_index,
                    &campaign.fonts,
                    &campaign.assets,
                    &mut diagnostics,
                );
                Some(campaign)
            })
            .filter(|_| !diagnostics.has_errors());
        (campaign, diagnostics.finish())
    }

    fn read_source(&self) -> Source {
        match self {
            Self::Shipped => shipped::get_level_source(CAMPAIGN_FILE.trim_suffix(".ron")),
            Self::Directory(directory) => {
                Source::read_within(directory, &directory.join(CAMPAIGN_FILE))
            }
            Self::Files(files) => {
                let file = files.iter().find(|(name, _)| name == CAMPAIGN_FILE);
                Source::new(CAMPAIGN_FILE, file.map_or(&[], |(_, bytes)| &bytes[..]))
            }
        }
    }

    fn create_asset_loader(&self) -> AssetLoader {
        match self {
            Self::Shipped => AssetLoader::new(None, AssetMap::new()),
            Self::Directory(directory) => AssetLoader::new(Some(directory), AssetMap::new()),
            Self::Files(files) => AssetLoader::new(None, files.iter().cloned().collect()),
        }
    }

    /// Lists the file names that a chapter may refer to.
    fn list_level_files(&self) -> Vec<String> {
        let mut file_names: Vec<String> = match self {
            Self::Shipped => {
                shipped::list_level_ids().iter().map(|id| format!("{id}.ron")).collect()
            }
            Self::Directory(directory) => {
                list_content_files(&Path::new(".").join(directory), &[".ron"])
                    .unwrap_or_default()
                    .iter()
                    .filter_map(|path| Some(path.file_name()?.to_str()?.into()))
                    .collect()
            }
            Self::Files(files) => files.iter().map(|(name, _)| name.clone()).collect(),
        };
        file_names.retain(|name| name != CAMPAIGN_FILE);
        file_names
    }

    fn find_level_origin(&self, file_name: &str) -> Option<LevelOrigin> {
        match self {
            Self::Shipped => {
                shipped::find_level_id(file_name.strip_suffix(".ron")?).map(LevelOrigin::Shipped)
            }
            Self::Directory(directory) => Some(LevelOrigin::File(directory.join(file_name))),
            Self::Files(files) => {
                let level_files = files
                    .iter()
                    .filter(|(name, bytes)| name == file_name || is_level_resource(name, bytes));
                let mut bundle = Bundle::from_shared_files(level_files.cloned().collect())?;
                bundle.fonts = parse_campaign_fonts(self.read_source());
                bundle.data.extend(extract_declarations(self.read_source()));
                Some(LevelOrigin::Bundle(bundle.into()))
            }
        }
    }

    fn resolve_campaign(
        &self,
        file: &CampaignFile,
        file_span: Span,
        diagnostics: &mut Diagnostics,
    ) -> Option<Campaign> {
        diagnostics.check_format(&file.format)?;
        if file.levels.is_given() && file.levels.value.is_none() {
            // Deserialization has reported the error.
            return None;
        }
        if !(1..=limits::MAX_CHAPTERS).contains(&file.levels.len()) {
            let message = format!("a campaign needs from 1 to {} `levels`", limits::MAX_CHAPTERS);
            diagnostics.add_error(file.levels.span.unwrap_or(file_span), message);
            return None;
        }
        check_text_lengths(file, diagnostics);
        let mut chapters = self.resolve_chapters(&file.levels, diagnostics);
        if chapters.is_empty() {
            return None;
        }
        let story = story_loader::load_story(self, file, &mut chapters, diagnostics);
        let directory_name = self
            .get_absolute_directory()
            .and_then(|directory| directory.file_name()?.to_str().map(format_id_as_name));
        let mut assets = self.create_asset_loader();
        Some(Campaign {
            art: CampaignArt::resolve(&file.art, &mut assets, diagnostics),
            music: CampaignMusic::resolve(&file.music, &mut assets, diagnostics),
            fonts: resolve_fonts(&file.fonts, &FontPaths::default(), &mut assets, diagnostics),
            origin: self.clone(),
            id: file.id.value.clone().filter(|id| !id.is_empty()),
            name: file.name.value.clone().or(directory_name).unwrap_or_else(|| "Campaign".into()),
            description: file.description.value.clone().unwrap_or_default(),
            chapters,
            ending: file.ending.items().map(|(paragraph, _)| paragraph.clone()).collect(),
            story,
            assets: assets.into_valid_assets(),
        })
    }
}

fn check_text_lengths(file: &CampaignFile, diagnostics: &mut Diagnostics) {
    let mut check_length = |field: &Text, subject: &str, max_length: usize| {
        if let Some((text, span)) = field.get()
            && text.chars().count() > max_length
        {
            let message = format!("{subject} may have at most {max_length} characters");
            diagnostics.add_error(span, message);
        }
    };
    check_length(&file.id, "`id`", limits::MAX_NAME_LENGTH);
    check_length(&file.name, "`name`", limits::MAX_NAME_LENGTH);
    check_length(&file.description, "`description`", limits::MAX_DESCRIPTION_LENGTH);
    for (level, _) in file.levels.items() {
        check_length(&level.place, "`place`", limits::MAX_NAME_LENGTH);
    }
    for paragraph in file.ending.value.iter().flatten() {
        check_length(paragraph, "each text in `ending`", limits::MAX_DESCRIPTION_LENGTH);
    }
}
