//! Reports invalid references in a campaign's story, and levels and scenes that can't be reached.

use std::collections::BTreeSet;

use super::Chapter;
use super::solver::{Domains, Solver};
use crate::content::diagnostics::Diagnostics;
use crate::content::file::CampaignFile;
use crate::content::limits;
use crate::content::resolve::ResolvedStory;
use crate::content::story::{SceneKind, VarSource};
use crate::rules::script::{Instruction, Script};
use crate::rules::{Level, Value, VarId};

const UNSATISFIABLE: &str = "no scene or level before it can make its `when` true";

/// `chapters` must have every item of the `levels` of `file`.
pub(super) fn check_story(
    story: &ResolvedStory,
    file: &CampaignFile,
    chapters: &[Chapter],
    diagnostics: &mut Diagnostics,
) {
    check_references(story, chapters, diagnostics);
    let mut solver = Solver::new(&story.level);
    let mut analysis = DomainAnalysis::new(story);
    analysis.add_scenes(|kind| {
        matches!(kind, SceneKind::Opening | SceneKind::OnMap { after: None, .. })
    });
    // A main level is reached in list order. A side battle stays open, so it is checked last.
    let mut unreachable_indices = Vec::new();
    for (index, chapter) in chapters.iter().enumerate() {
        if chapter.is_side || analysis.can_enter(chapter, &mut solver) {
            analysis.add_chapter(index, chapter);
        } else {
            unreachable_indices.push(index);
        }
    }
    analysis.add_scenes(|kind| kind == SceneKind::Ending);
    for (index, (chapter, (level, span))) in chapters.iter().zip(file.levels.items()).enumerate() {
        if unreachable_indices.contains(&index) || !analysis.can_enter(chapter, &mut solver) {
            let message = format!("`{}` can never be reached: {UNSATISFIABLE}", chapter.id);
            diagnostics.add_warning(level.when.span.unwrap_or(span), message);
        }
    }
    check_scenes(story, &unreachable_indices, &analysis.domains, &mut solver, diagnostics);
}

fn check_references(story: &ResolvedStory, chapters: &[Chapter], diagnostics: &mut Diagnostics) {
    let entries = chapters.iter().flat_map(|chapter| chapter.level.entries.rows());
    let entry_ids: BTreeSet<_> =
        entries.filter(|entry| entry.count == 1).map(|entry| &entry.id).collect();
    let lacks_challenge = |id: &str| {
        chapters.iter().any(|chapter| chapter.id == id && chapter.level.challenge.is_none())
    };
    for (source, span) in &story.references {
        match source {
            VarSource::Member(id) if !entry_ids.contains(id) => {
                diagnostics.add_unknown_name(*span, "member", id, &entry_ids);
            }
            VarSource::Challenge(id) if lacks_challenge(id) => {
                diagnostics.add_error(*span, format!("`{id}` has no `challenge`"));
            }
            _ => {}
        }
    }
}

fn check_scenes(
    story: &ResolvedStory,
    unreachable_indices: &[usize],
    domains: &Domains,
    solver: &mut Solver,
    diagnostics: &mut Diagnostics,
) {
    let mut earlier_endings = Vec::new();
    for (scene, span) in &story.scenes {
        let when = &scene.when[..];
        let is_ending = scene.kind == SceneKind::Ending;
        let reason = match scene.kind {
            SceneKind::OnMap { after: Some(index), .. } if unreachable_indices.contains(&index) => {
                Some("the level in its `after` can't be")
            }
            _ if solver.is_satisfiable(&[when], &[], domains) == Some(false) => Some(UNSATISFIABLE),
            SceneKind::Ending
                if solver.is_satisfiable(&[when], &earlier_endings, domains) == Some(false) =>
            {
                Some("an earlier ending matches whenever it does")
            }
            _ => None,
        };
        if let Some(reason) = reason {
            let kind = if is_ending { "ending" } else { "scene" };
            diagnostics.add_warning(*span, format!("this {kind} can never be reached: {reason}"));
        }
        earlier_endings.extend(is_ending.then_some(when));
    }
}

/// The values that the story's variables may have after the levels and scenes added so far.
struct DomainAnalysis<'a> {
    story: &'a ResolvedStory,
    domains: Domains,
}

impl<'a> DomainAnalysis<'a> {
    fn new(story: &'a ResolvedStory) -> Self {
        let is_tracked = |id: VarId| match story.var_sources[id] {
            VarSource::Declared => story.level.vars[id].is_campaign_var,
            VarSource::Won(_) | VarSource::Challenge(_) => true,
            VarSource::Member(_) | VarSource::GivenItem(_) => false,
        };
        let vars = story.level.vars.iter().filter(|&(id, _)| is_tracked(id));
        Self {
            story,
            domains: vars.map(|(id, var)| (id, vec![var.initial_value.clone()])).collect(),
        }
    }

    fn can_enter(&self, chapter: &Chapter, solver: &mut Solver) -> bool {
        solver.is_satisfiable(&[&chapter.when], &[], &self.domains) != Some(false)
    }

    fn add_chapter(&mut self, index: usize, chapter: &Chapter) {
        self.add_scenes(|kind| match kind {
            SceneKind::Before(other) | SceneKind::After(other) => other == index,
            SceneKind::OnMap { after, .. } => after == Some(index),
            SceneKind::Opening | SceneKind::Ending => false,
        });
        let level = &chapter.level;
        for script in level.scripts.rows() {
            self.add_script(level, script);
        }
        for character in level.data.characters.rows() {
            for &(var, _) in &character.reward.vars {
                self.add_write(level, var, None);
            }
        }
        for (var, source) in self.story.var_sources.iter() {
            if matches!(source, VarSource::Won(id) | VarSource::Challenge(id) if *id == chapter.id)
            {
                self.domains.remove(&var);
            }
        }
    }

    fn add_scenes(&mut self, is_included: impl Fn(SceneKind) -> bool) {
        let ResolvedStory { level, scenes, .. } = self.story;
        for (scene, _) in scenes.iter().filter(|(scene, _)| is_included(scene.kind)) {
            self.add_script(level, &level.scripts[scene.script]);
        }
    }

    fn add_script(&mut self, level: &Level, script: &Script) {
        for instruction in &script.then {
            if let Instruction::Set(var, value) = instruction {
                self.add_write(level, *var, Some(value));
            } else if let Some(var) = instruction.get_written_var() {
                self.add_write(level, var, None);
            }
        }
    }

    /// Records that the variable `var` of `level` may become `value`, or anything if that is `None`.
    fn add_write(&mut self, level: &Level, var: VarId, value: Option<&Value>) {
        let var = &level.vars[var];
        // The campaign's variables follow the party's, of which a level may add its own.
        let find_story_var = || self.story.level.vars.find(|other| other.id == var.id);
        let Some(story_var) = var.is_campaign_var.then(find_story_var).flatten() else { return };
        match (self.domains.get_mut(&story_var), value) {
            (Some(domain), Some(value)) if domain.contains(value) => {}
            (Some(domain), Some(value)) if domain.len() < limits::MAX_LIST_LENGTH => {
                domain.push(value.clone());
            }
            _ => _ = self.domains.remove(&story_var),
        }
    }
}
