//! Assembles a [`Level`] from its resolved parts, and runs the level-wide lints.

use std::mem::take;
use std::sync::Arc;

use super::condition::Context;
use super::entries::declare_entries;
use super::sides::declare_sides;
use super::{LevelScope, Resolver, lint};
use crate::content::asset_loader::AssetLoader;
use crate::content::diagnostics::Diagnostics;
use crate::content::field::{List, Spanned};
use crate::content::file::{ChallengeFile, ConditionFile, LevelFile};
use crate::content::layer::Layer;
use crate::content::limits::VISION_RANGE;
use crate::content::music::resolve_music;
use crate::rules::condition::Condition;
use crate::rules::script::Owner;
use crate::rules::{Challenge, Level};

/// Resolves the level `file` with the data of `layers`. Missing top-level fields are reported at
/// `file_span`, and `file_stem` supplies the default `name`.
pub(in crate::content) fn resolve_level(
    layers: &[Layer],
    (file, file_span): Spanned<LevelFile>,
    file_stem: &str,
    assets: &mut AssetLoader,
    diagnostics: &mut Diagnostics,
) -> Option<Level> {
    diagnostics.check_format(&file.format)?;
    let scope =
        LevelScope { source_index: file_span.source_index, ..create_scope(file, diagnostics) };
    let mut resolver = Resolver::new(layers, Some(scope), assets, diagnostics);
    resolver.resolve_data(layers, Some(file));
    resolver.level.as_mut()?.map = resolver.resolve_map(file, file_span);

    if let Some((party, span)) = resolver.require_field(&file.party, "party", file_span)
        && party.is_empty()
    {
        resolver.diagnostics.add_error(span, "the party needs at least one unit");
    }
    let sides = resolver.resolve_sides(file);
    let mut occupied_tiles = resolver.resolve_entries(file, &sides);
    let victory = resolver.resolve_objectives(&file.victory, Condition::Rout);
    let defeat = resolver.resolve_objectives(&file.defeat, Condition::LeaderFallen);
    let challenge = file.challenge.get().map(|challenge| resolver.resolve_challenge(challenge));
    resolver.pending_events.push((Owner::Level, &file.events));
    resolver.resolve_events();
    if !resolver.diagnostics.has_errors() {
        resolver.check_target_slots();
        resolver.check_command_rules();
    }

    let name = resolver.resolve_name(&file.name, strip_number_prefix(file_stem));
    let description = resolver.resolve_text(&file.description);
    let vision = resolver.resolve_unsigned(&file.vision, "vision", VISION_RANGE);
    resolver.resolve_level_backdrop(&file.duel_backdrop);
    let regions = resolver.resolve_regions(file);
    let spare_tiles = file
        .spare_tiles
        .items()
        .filter_map(|tile| resolver.resolve_start_tile(tile, Some(&mut occupied_tiles)))
        .collect();

    let scope = resolver.level.take()?;
    let map = scope.map?;
    let entries = take(&mut resolver.entries);
    let replacements = take(&mut resolver.replacements);
    let script_spans = take(&mut resolver.script_spans);
    let data_scripts = take(&mut resolver.data_scripts);
    let level = Level {
        name,
        description,
        vision,
        regions,
        has_refreshes: resolver.has_refreshes(),
        has_appearances: entries.rows().iter().any(|entry| !entry.appearance_conditions.is_empty()),
        spare_tiles,
        music: resolve_music(&file.music, resolver.assets, resolver.diagnostics),
        challenge,
        victory,
        defeat,
        sides,
        entries,
        groups: scope.groups.iter_by_index().collect(),
        has_traps: resolver.data.has_trap_in(&map),
        has_lethal_terrain: resolver.data.has_lethal_terrain_in(&map),
        map: Arc::new(map),
        controllers: take(&mut resolver.controllers),
        scripts: take(&mut resolver.scripts),
        vars: take(&mut resolver.vars),
        data: resolver.into_database(),
    };
    // The lints index the level's tables, which are consistent only if there are no errors.
    if !diagnostics.has_errors() {
        lint::check_level(&level, file, diagnostics);
        lint::check_unreachable_events(&level, &script_spans, &data_scripts, diagnostics);
        lint::check_refreshes(&level, &script_spans, diagnostics);
        lint::check_replacements(&level, &replacements, diagnostics);
    }
    Some(level)
}

/// Declares the ids of `file`, so that any part of the level or its data can refer to them.
fn create_scope(file: &LevelFile, diagnostics: &mut Diagnostics) -> LevelScope {
    let mut scope = LevelScope {
        sides: declare_sides(file),
        regions: file.places.pairs().map(|(id, ..)| id.as_str()).collect(),
        ..LevelScope::default()
    };
    declare_entries(file, &mut scope, diagnostics);
    scope
}

/// Converts `01_the_ford` to `the_ford`.
fn strip_number_prefix(file_stem: &str) -> &str {
    let without_digits = file_stem.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    without_digits.strip_prefix('_').unwrap_or(file_stem)
}

impl Resolver<'_> {
    /// Resolves `victory` or `defeat`, which is `[default]` if omitted.
    fn resolve_objectives(
        &mut self,
        list: &List<ConditionFile>,
        default: Condition,
    ) -> Vec<Condition> {
        if list.is_given() { self.resolve_conditions(list, Context::Level) } else { vec![default] }
    }

    fn resolve_challenge(&mut self, (file, span): Spanned<ChallengeFile>) -> Challenge {
        self.require_field(&file.description, "description", span);
        self.require_field(&file.when, "when", span);
        Challenge {
            description: self.resolve_text(&file.description),
            conditions: self.resolve_conditions(&file.when, Context::Level),
            reward_items: self.resolve_item_list(&file.prize),
        }
    }
}
