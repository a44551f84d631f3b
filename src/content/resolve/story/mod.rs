//! Resolves a campaign's conditions and scenes into a level without units.

mod lowering;

use std::mem::take;

use super::condition::Context;
use super::sides::declare_sides;
use super::{LevelScope, Resolver};
use crate::content::asset_loader::AssetLoader;
use crate::content::diagnostics::Diagnostics;
use crate::content::field::{List, SpannedField};
use crate::content::file::{
    CampaignFile, ConditionFile, EventFile, InstructionFile, LevelFile, Text, TimingFile,
};
use crate::content::layer::Layer;
use crate::content::limits;
use crate::content::source::Span;
use crate::content::story::{Scene, SceneKind, VarSource};
use crate::rules::condition::Condition;
use crate::rules::{Id, Level, ScriptId, Table, VarId};

/// The result of [`resolve_story`].
pub(in crate::content) struct ResolvedStory {
    pub level: Level,
    pub var_sources: Table<VarId, VarSource>,
    /// The `when` of each item of `levels`.
    pub chapter_conditions: Vec<Vec<Condition>>,
    /// Each with the span of its definition.
    pub scenes: Vec<(Scene, Span)>,
    /// The first use of each generated variable.
    pub references: Vec<(VarSource, Span)>,
}

struct StoryResolver<'a> {
    resolver: Resolver<'a>,
    /// The `file` of each item of `levels`.
    level_files: Vec<String>,
    /// The generated variables, in the order in which they follow the declared ones.
    references: Vec<(VarSource, Span)>,
    scenes: Vec<(Scene, Span)>,
}

/// Resolves the story of `file` with the data of `layers`.
pub(in crate::content) fn resolve_story(
    layers: &[Layer],
    file: &CampaignFile,
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) -> ResolvedStory {
    let mut resolver = Resolver::new(layers, None, assets, diagnostics);
    resolver.resolve_data(layers, None);
    let declared_sources = vec![VarSource::Declared; resolver.vars.len()];
    resolver.level =
        Some(LevelScope { sides: declare_sides(&LevelFile::default()), ..LevelScope::default() });
    let level_files = file
        .levels
        .items()
        .map(|(level, _)| level.file.value.clone().unwrap_or_default())
        .collect();
    let mut story =
        StoryResolver { resolver, level_files, references: Vec::new(), scenes: Vec::new() };

    let chapter_conditions =
        file.levels.items().map(|(level, _)| story.resolve_conditions(&level.when)).collect();
    story.resolve_automatic_scenes(file);
    story.resolve_map_scenes(file);
    story.resolve_endings(file);

    let StoryResolver { mut resolver, references, scenes, .. } = story;
    let generated_sources = references.iter().map(|(source, _)| source.clone());
    ResolvedStory {
        level: Level { scripts: take(&mut resolver.scripts), ..resolver.into_placeholder_level() },
        var_sources: declared_sources.into_iter().chain(generated_sources).collect(),
        chapter_conditions,
        scenes,
        references,
    }
}

impl StoryResolver<'_> {
    /// Resolves `opening`, and each level's `before` and `after`. The caller names the latter two.
    fn resolve_automatic_scenes(&mut self, file: &CampaignFile) {
        let mut scenes = vec![("opening".to_owned(), SceneKind::Opening, &file.opening)];
        for (index, (level, _)) in file.levels.items().enumerate() {
            let file_name = &self.level_files[index];
            scenes.push((format!("before {file_name}"), SceneKind::Before(index), &level.before));
            scenes.push((format!("after {file_name}"), SceneKind::After(index), &level.after));
        }
        for (id, kind, commands) in scenes {
            if let Some(span) = commands.span.filter(|_| !commands.is_empty()) {
                let scene = self.resolve_scene(id, kind, commands, span);
                self.scenes.push((scene, span));
            }
        }
    }

    fn resolve_map_scenes(&mut self, file: &CampaignFile) {
        self.resolver.check_list_length(&file.scenes, limits::MAX_SCENES, "a campaign", "scenes");
        for (scene, span) in file.scenes.items().take(limits::MAX_SCENES) {
            let position = self.resolver.require_field(&scene.at, "at", span);
            let after = self.find_chapter_index(&scene.after);
            let position = position.map_or_default(|(&position, _)| position);
            let kind = SceneKind::OnMap { position, after };
            self.add_named_scene(kind, (&scene.id, &scene.name), &scene.when, &scene.then, span);
        }
    }

    fn resolve_endings(&mut self, file: &CampaignFile) {
        self.resolver.check_list_length(&file.endings, limits::MAX_SCENES, "a campaign", "endings");
        for (ending, span) in file.endings.items().take(limits::MAX_SCENES) {
            let label = (&ending.id, &ending.name);
            self.add_named_scene(SceneKind::Ending, label, &ending.when, &ending.then, span);
        }
    }

    fn add_named_scene(
        &mut self,
        kind: SceneKind,
        (id, name): (&Text, &Text),
        when: &List<ConditionFile>,
        commands: &List<InstructionFile>,
        span: Span,
    ) {
        let Some((id, id_span)) = self.resolver.require_field(id, "id", span) else { return };
        self.resolver.check_name(id, id_span);
        let prefix = if kind == SceneKind::Ending { "ending" } else { "scene" };
        let scene = Scene {
            name: self.resolver.resolve_name(name, id),
            when: self.resolve_conditions(when),
            ..self.resolve_scene(format!("{prefix} {id}"), kind, commands, span)
        };
        if self.scenes.iter().any(|(other, _)| other.id == scene.id) {
            self.resolver.diagnostics.add_error(id_span, format!("the id `{id}` is already taken"));
        }
        self.scenes.push((scene, when.span.unwrap_or(id_span)));
    }

    /// Adds the script for `commands`, and returns a scene with no name and no conditions.
    fn resolve_scene(
        &mut self,
        id: String,
        kind: SceneKind,
        commands: &List<InstructionFile>,
        span: Span,
    ) -> Scene {
        let mut event = EventFile {
            on: SpannedField::new(span, TimingFile::Start),
            enabled: SpannedField::new(span, false),
            then: commands.clone(),
            ..EventFile::default()
        };
        self.lower_scene(&mut event.then);
        let script = ScriptId::new(self.resolver.scripts.len());
        let events = SpannedField::new(span, vec![SpannedField::new(span, event)]);
        self.resolver.resolve_scene_events(&events);
        Scene { id, name: String::new(), kind, when: Vec::new(), script }
    }

    fn resolve_conditions(&mut self, list: &List<ConditionFile>) -> Vec<Condition> {
        let mut list = list.clone();
        self.lower_conditions(&mut list);
        self.resolver.resolve_conditions(&list, Context::Level)
    }

    /// Returns the index in `levels` of the file that `field` names, or reports it as unknown.
    fn find_chapter_index(&mut self, field: &Text) -> Option<usize> {
        let (name, span) = field.get()?;
        let index = self.level_files.iter().position(|other| other == name);
        if index.is_none() {
            self.resolver.diagnostics.add_unknown_name(span, "level", name, &self.level_files);
        }
        index
    }
}
