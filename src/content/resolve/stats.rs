//! Declares the built-in and custom stats, and resolves references to them.

use std::ops::RangeInclusive;

use super::Resolver;
use super::names::Definitions;
use crate::content::field::{Identifier, Spanned, SpannedField};
use crate::content::file::{Number, StatFile, StatsFile};
use crate::content::layer::Layer;
use crate::content::limits::MODIFIER_RANGE;
use crate::content::source::Span;
use crate::rules::{Stat, StatId, Stats};

/// Returns the valid values of a stat in one field, or `None` if the field cannot have that stat.
type GetStatRange = fn(StatId) -> Option<RangeInclusive<i32>>;

impl Resolver<'_> {
    /// Declares the built-in stats, then applies the `stats` tables of `layers`.
    pub(super) fn declare_stats(&mut self, layers: &[Layer]) {
        let default_file = StatFile::default();
        for (index, name) in StatId::BUILT_IN.into_iter().enumerate() {
            let is_pool = index == StatId::HP.index() || index == StatId::SP.index();
            self.declare_stat(StatId::new(index, is_pool), name, Span::default(), &default_file);
        }
        let definitions = Definitions::<usize, _>::merge("stat", layers, |layer| &layer.stats);
        for definition in definitions.as_slice() {
            let file = definition.file.unwrap_or(&default_file);
            match self.assign_stat_id(definition.id, file) {
                Ok(id) => self.declare_stat(id, definition.id, definition.span, file),
                Err(message) => self.diagnostics.add_error(definition.span, message),
            }
        }
    }

    /// Validates the stat definition `name`, and returns its built-in id or the next free one.
    fn assign_stat_id(&self, name: &str, file: &StatFile) -> Result<StatId, String> {
        let stats = &self.data.stats;
        let built_in_id = stats.iter().find(|stat| stat.label.id == name).map(|stat| stat.id);
        let is_pool = file.consumable.value.or(built_in_id.map(StatId::is_pool)).unwrap_or(false);
        if built_in_id.is_some_and(|id| id.is_pool() != is_pool) {
            return Err("`consumable` can't be changed for a built-in stat".into());
        }
        if built_in_id == Some(StatId::HP) && file.starts_empty.is_true() {
            return Err("HP can't start empty".into());
        }
        if !is_pool && (file.per_turn.is_given() || file.starts_empty.is_given()) {
            return Err("only a `consumable` stat has `per_turn` or `starts_empty`".into());
        }
        if let Some(id) = built_in_id {
            return Ok(id);
        }
        if !is_valid_stat_name(name) {
            return Err("a stat's id must be a lowercase word such as `luck`, and not `level`, \
                        `number` or `max_...`"
                .into());
        }
        let max_count = StatId::MAX_COUNT;
        if stats.len() == max_count {
            return Err(format!(
                "there may be at most {max_count} stats, counting the built-in ones"
            ));
        }
        Ok(StatId::new(stats.len(), is_pool))
    }

    /// Adds the stat `id` to the database, or replaces it if it exists.
    fn declare_stat(&mut self, id: StatId, name: &str, span: Span, file: &StatFile) {
        let mut label = self.resolve_label(name, span, &file.name, &file.description);
        if id.is_built_in() && id.is_pool() && !file.name.is_given() {
            // `HP` and `SP` are abbreviations.
            label.name = name.to_uppercase();
        }
        let per_turn = self.resolve_per_turn(&file.per_turn);
        let appearance = self.resolve_stat_appearance(id, name, file);
        let stat =
            Stat { id, label, starts_empty: file.starts_empty.is_true(), per_turn, appearance };
        match self.data.stats.get_mut(id.index()) {
            Some(existing) => *existing = stat,
            None => self.data.stats.push(stat),
        }
    }

    /// Resolves the `per_turn` field of a stat, a terrain or a status effect, which defaults to 0.
    pub(super) fn resolve_per_turn(&mut self, field: &Number) -> i32 {
        self.resolve_number(field, "per_turn", MODIFIER_RANGE).unwrap_or(0)
    }

    /// Resolves a stat in an argument, where it is written in Pascal case: `Stat(Me, Atk, ...)`.
    pub(super) fn resolve_stat_argument(
        &mut self,
        field: &SpannedField<Identifier>,
    ) -> Option<StatId> {
        self.look_up_stat(field.get()?, to_pascal_case)
    }

    /// Resolves a stat in a key, where it is written as its id: `(atk: 3)`.
    pub(super) fn resolve_stat_key(&mut self, key: Spanned<Identifier>) -> Option<StatId> {
        self.look_up_stat(key, str::to_owned)
    }

    /// Finds the stat whose id, converted by `format_id`, equals `name`.
    fn look_up_stat(
        &mut self,
        (Identifier(name), span): Spanned<Identifier>,
        format_id: fn(&str) -> String,
    ) -> Option<StatId> {
        let stats = &self.data.stats;
        let stat = stats.iter().find(|stat| format_id(&stat.label.id) == *name);
        if stat.is_none() {
            let valid_names = stats.iter().map(|stat| format_id(&stat.label.id));
            self.diagnostics.add_unknown_name(span, "stat", name, valid_names);
        }
        stat.map(|stat| stat.id)
    }

    /// Resolves the `(stat, value)` pairs that `field` gives.
    pub(super) fn resolve_stat_pairs(
        &mut self,
        field: &StatsFile,
        get_range: GetStatRange,
    ) -> Vec<(StatId, i32)> {
        let mut pairs = Vec::new();
        for (key, span, value) in field.pairs() {
            let Some(stat) = self.resolve_stat_key((key, span)) else { continue };
            let Identifier(name) = key;
            let Some(range) = get_range(stat) else {
                self.diagnostics
                    .add_error(span, format!("this field can't modify the stat `{name}`"));
                continue;
            };
            // A malformed value becomes 1, because 0 would cause a second error about having no HP.
            pairs.push((stat, self.resolve_number(value, name, range).unwrap_or(1)));
        }
        pairs
    }

    /// Like [`Self::resolve_stat_pairs`], with 0 for each omitted stat.
    pub(super) fn resolve_stats(&mut self, field: &StatsFile, get_range: GetStatRange) -> Stats {
        let mut stats = Stats::default();
        for (stat, value) in self.resolve_stat_pairs(field, get_range) {
            stats[stat] = value;
        }
        stats
    }
}

/// Whether `name` is a snake-case identifier that does not collide with a formula variable.
fn is_valid_stat_name(name: &str) -> bool {
    let is_snake_case = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|symbol| matches!(symbol, 'a'..='z' | '0'..='9' | '_'));
    let is_reserved = name.starts_with("max_") || name == "level" || name == "number";
    is_snake_case && !is_reserved
}

/// Converts `atk` to `Atk`, and `max_rage` to `MaxRage`.
fn to_pascal_case(id: &str) -> String {
    let words = id.split('_').filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_uppercase() + rest).collect()
}
