//! Loads the story of a campaign whose levels are loaded, and completes its chapters.

use std::mem::take;
use std::sync::Arc;

use super::chapters::check_map_position;
use super::{CampaignOrigin, Chapter, lint, routes};
use crate::content::asset_loader::AssetLoader;
use crate::content::bundle::Bundle;
use crate::content::deserialize::deserialize_source;
use crate::content::diagnostics::Diagnostics;
use crate::content::file::CampaignFile;
use crate::content::inherit;
use crate::content::layer::{Layer, read_layers};
use crate::content::resolve::{ResolvedStory, resolve_story};
use crate::content::story::{Scene, SceneKind, Story};

/// Returns the story of `file`, if it has one, and sets the `when` and `predecessors` of
/// `chapters`, which must not be empty.
pub(super) fn load_story(
    origin: &CampaignOrigin,
    file: &CampaignFile,
    chapters: &mut [Chapter],
    diagnostics: &mut Diagnostics,
) -> Option<Story> {
    if let Some(span) = file.levels.span
        && file.levels.items().all(|(level, _)| level.side.is_true())
    {
        diagnostics.add_error(span, "a campaign needs a level that is not a `side` battle");
    }
    for (scene, _) in file.scenes.items() {
        check_map_position(&scene.at, diagnostics);
    }
    let mut story = None;
    if has_story(file) {
        // The data is read again, and merging discards the repeated diagnostics.
        let mut story_diagnostics = Diagnostics::default();
        story = build_story(origin, chapters, !diagnostics.has_errors(), &mut story_diagnostics);
        diagnostics.merge(story_diagnostics);
    }
    if !diagnostics.has_errors() {
        routes::assign_predecessors(chapters, story.as_ref());
    }
    story
}

fn has_story(file: &CampaignFile) -> bool {
    let mut levels = file.levels.items();
    [file.vars.span, file.switches.span, file.texts.span].iter().any(Option::is_some)
        || [file.opening.span, file.scenes.span, file.endings.span].iter().any(Option::is_some)
        || levels
            .any(|(level, _)| level.when.span.or(level.before.span).or(level.after.span).is_some())
}

/// `has_all_chapters` is whether `chapters` has every item of `levels`. If not, the story is only
/// validated.
fn build_story(
    origin: &CampaignOrigin,
    chapters: &mut [Chapter],
    has_all_chapters: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Story> {
    let mut bundle =
        Bundle { level: origin.read_source(), ..chapters.first()?.origin.read_bundle() };
    let (file, _) = deserialize_source::<CampaignFile>(bundle.level.clone(), diagnostics)?;
    let mut layers = read_layers(&bundle.built_in_data, &bundle.data, diagnostics)?;
    layers.push(Layer::default());
    inherit::apply_to_layers(&mut layers, diagnostics);
    let directory = match origin {
        CampaignOrigin::Directory(directory) => Some(directory.as_path()),
        CampaignOrigin::Shipped | CampaignOrigin::Files(_) => None,
    };
    let mut assets = AssetLoader::new(directory, take(&mut bundle.assets));
    let resolved = resolve_story(&layers, &file, &mut assets, diagnostics);
    bundle.assets = assets.into_valid_assets();
    if !has_all_chapters || diagnostics.has_errors() {
        return None;
    }

    for (chapter, conditions) in chapters.iter_mut().zip(&resolved.chapter_conditions) {
        chapter.when.clone_from(conditions);
    }
    lint::check_story(&resolved, &file, chapters, diagnostics);
    let ResolvedStory { level, var_sources, scenes, .. } = resolved;
    let scenes = scenes.into_iter().map(|(scene, _)| name_scene(scene, chapters)).collect();
    Some(Story { level: Arc::new(level), bundle: Arc::new(bundle), var_sources, scenes })
}

fn name_scene(scene: Scene, chapters: &[Chapter]) -> Scene {
    let name = match scene.kind {
        SceneKind::Opening => "Opening".into(),
        SceneKind::Before(index) => format!("Before {}", chapters[index].level.name),
        SceneKind::After(index) => format!("After {}", chapters[index].level.name),
        SceneKind::OnMap { .. } | SceneKind::Ending => return scene,
    };
    Scene { name, ..scene }
}
