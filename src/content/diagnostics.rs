//! Collects the errors and warnings of one load, and renders them with source excerpts.

use std::collections::BTreeSet;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::field::SpannedField;
use super::file_names::TABLE_FILES;
use super::limits;
use super::source::{Source, Span};
use super::source_map::{RELATED_SPAN_PREFIX, SourceMap};
use super::suggestion::{Suggestion, suggest_name};

/// Further diagnostics of the same severity are dropped.
const MAX_DIAGNOSTICS_PER_SEVERITY: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Prevents the content from loading.
    Error,
    Warning,
}

/// The diagnostics of one load, and the sources that they refer to.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    sources: Vec<Source>,
    /// Ordered by span. A set, because a template or an inherited field is checked at each use.
    entries: BTreeSet<Diagnostic>,
    /// The number of entries, indexed by [`Severity`].
    counts: [usize; 2],
    is_truncated: bool,
    pub(super) source_map: SourceMap,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Diagnostic {
    span: Span,
    severity: Severity,
    message: String,
    suggestion: Option<Suggestion>,
}

/// A diagnostic with its span converted to a file, line and column.
#[derive(Clone, Debug)]
pub struct LocatedDiagnostic<'a> {
    pub severity: Severity,
    pub file: &'a str,
    /// One-based.
    pub line: usize,
    /// One-based, counted in characters.
    pub column: usize,
    pub message: &'a str,
    /// The most likely intended name, or else the list of valid names.
    pub help: Option<&'a str>,
    /// The list of valid names, if `help` suggests a single name.
    pub note: Option<&'a str>,
    pub source_line: &'a str,
    /// The byte range within `source_line` that the diagnostic refers to.
    pub highlight: Range<usize>,
}

impl<'a> LocatedDiagnostic<'a> {
    fn new(diagnostic: &'a Diagnostic, source: &'a Source) -> Self {
        let text = &source.text;
        let start = text.floor_char_boundary(diagnostic.span.start);
        let end = diagnostic.span.end.max(start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let source_line = text[line_start..].lines().next().unwrap_or_default();
        let to_line_offset = |offset: usize| source_line.floor_char_boundary(offset - line_start);
        let suggestion = diagnostic.suggestion.as_ref();
        Self {
            severity: diagnostic.severity,
            file: &source.name,
            line: text[..line_start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            message: &diagnostic.message,
            help: suggestion.map(|suggestion| suggestion.help.as_str()),
            note: suggestion.and_then(|suggestion| suggestion.note.as_deref()),
            source_line,
            highlight: to_line_offset(start)..to_line_offset(end),
        }
    }

    /// Returns the text to display and the highlighted range within it. A very long line is cut
    /// here, because the renderer takes seconds to cut it.
    fn get_excerpt(&self) -> (&'a str, Range<usize>) {
        const MAX_LINE_BYTES: usize = 2_000;
        const CONTEXT_BYTES: usize = 50;

        let line = self.source_line;
        let Range { start, end } = self.highlight;
        if line.len() <= MAX_LINE_BYTES {
            return (line, start..end);
        }
        let excerpt_start = line.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES));
        let excerpt_end = line.floor_char_boundary(start + CONTEXT_BYTES);
        let highlight = start - excerpt_start..end.min(excerpt_end) - excerpt_start;
        (&line[excerpt_start..excerpt_end], highlight)
    }

    fn render(&self, renderer: &Renderer) -> String {
        let Self { file, line, column, .. } = *self;
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(self.message);
        if self.source_line.is_empty() {
            // The renderer does not indent the location unless there is a numbered line.
            let heading = renderer.render(&[Group::with_title(title)]);
            return match (line, column) {
                (1, 1) => format!("{heading}\n --> {file}"),
                _ => format!("{heading}\n --> {file}:{line}:{column}"),
            };
        }
        let (excerpt, highlight) = self.get_excerpt();
        let annotation = AnnotationKind::Primary.span(highlight).label(self.help);
        let snippet = Snippet::source(excerpt).line_start(line).annotation(annotation);
        let group = if excerpt == self.source_line {
            title.element(snippet.path(file))
        } else {
            // The renderer would compute the column from the excerpt instead of the whole line.
            title.element(Origin::path(file).line(line).char_column(column)).element(snippet)
        };
        renderer.render(&[group.elements(self.note.map(|note| Level::NOTE.message(note)))])
    }
}

impl Diagnostics {
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }

    /// Iterates in source order.
    pub fn iter(&self) -> impl Iterator<Item = LocatedDiagnostic<'_>> {
        self.entries.iter().map(|diagnostic| {
            LocatedDiagnostic::new(diagnostic, &self.sources[diagnostic.span.source_index])
        })
    }

    /// Formats the diagnostics in the style of `rustc`, with ANSI colours if `use_colour` is set.
    pub fn render(&self, use_colour: bool) -> String {
        let renderer = if use_colour { Renderer::styled() } else { Renderer::plain() };
        let mut text = String::new();
        for diagnostic in self.iter() {
            text += &diagnostic.render(&renderer);
            text += "\n\n";
        }
        if self.is_truncated {
            text += &format!("There are more problems than these {}.\n", self.entries.len());
        }
        text
    }

    /// Adds the diagnostics of `other`. Skips duplicates, which levels that share data produce.
    pub fn merge(&mut self, other: Self) {
        let mut source_indices = Vec::new();
        for source in other.sources {
            let existing_index = self.sources.iter().position(|existing| *existing == source);
            source_indices.push(existing_index.unwrap_or_else(|| self.add_source(source)));
        }
        self.is_truncated |= other.is_truncated;
        for Diagnostic { span, severity, message, suggestion } in other.entries {
            let span = Span { source_index: source_indices[span.source_index], ..span };
            self.add(severity, span, message, || suggestion);
        }
    }

    /// The sources that [`Span::source_index`] indexes.
    pub(super) fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Returns the text at `span`, which may be in an expansion.
    pub(super) fn get_text(&self, span: Span) -> &str {
        let text = match self.source_map.get_expansion(span) {
            Some(expansion) => &expansion.text,
            None => &self.sources[span.source_index].text,
        };
        text.get(span.start..span.end).unwrap_or_default()
    }

    /// Frees the texts that no diagnostic refers to.
    pub(super) fn finish(mut self) -> Self {
        self.source_map = SourceMap::default();
        if self.entries.is_empty() { Self::default() } else { self }
    }

    /// Registers `source` and returns its index. If it could not be read, reports that error and
    /// returns `None`.
    pub(super) fn add_readable_source(&mut self, source: Source) -> Option<usize> {
        let error = source.error.clone();
        let source_index = self.add_source(source);
        let Some(error) = error else { return Some(source_index) };
        self.add_error(Span::new(source_index, error.range), error.message);
        None
    }

    pub(super) fn add_error(&mut self, span: Span, message: impl Into<String>) {
        self.add(Severity::Error, span, message.into(), || None);
    }

    pub(super) fn add_warning(&mut self, span: Span, message: impl Into<String>) {
        self.add(Severity::Warning, span, message.into(), || None);
    }

    /// Reports that the struct at `span` lacks the required field `field_name`.
    pub(super) fn add_missing_field(&mut self, span: Span, field_name: &str) {
        self.add_error(span, format!("the field `{field_name}` is missing"));
    }

    /// Reports that `name` is not one of `valid_names`, with a suggestion. `kind` says what the
    /// name should refer to, such as `"skill"`.
    pub(super) fn add_unknown_name(
        &mut self,
        span: Span,
        kind: &str,
        name: &str,
        valid_names: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let name: String = name.chars().take(limits::MAX_NAME_LENGTH).collect();
        let message = format!("unknown {kind} `{name}`");
        self.add(Severity::Error, span, message, || suggest_name(&name, valid_names));
    }

    /// Reports an error and returns `None` if `format` is given and is not the supported version.
    pub(super) fn check_format(&mut self, format: &SpannedField<i32>) -> Option<()> {
        let expected = limits::FORMAT_VERSION;
        if let Some((&actual, span)) = format.get()
            && actual != expected
        {
            let advice = if actual > expected { "; update the game to play this" } else { "" };
            let message = format!("this version reads format {expected}, not {actual}{advice}");
            self.add_error(span, message);
            return None;
        }
        Some(())
    }

    /// Reports an error about the whole file `name`, without keeping its text.
    pub(super) fn reject_file(&mut self, name: &str, message: String) {
        let source_index = self.add_source(Source::from_error(name, message.clone()));
        self.add_error(Span::new(source_index, 0..0), message);
    }

    /// Warns that the file name of `source`, in a data directory, matches no table.
    pub(super) fn warn_unknown_data_file(&mut self, source: Source) {
        let file_name = source.file_name();
        let span = Span::new(self.add_source(source), 0..0);
        let message = "this file is ignored, because its name is not that of a data table";
        self.add(Severity::Warning, span, message.into(), || suggest_name(&file_name, TABLE_FILES));
    }

    fn add_source(&mut self, source: Source) -> usize {
        self.sources.push(source);
        self.sources.len() - 1
    }

    /// Adds a diagnostic unless it is a duplicate or exceeds the limit. `find_suggestion` is slow,
    /// so it runs only for a diagnostic that is added.
    fn add(
        &mut self,
        severity: Severity,
        span: Span,
        message: String,
        find_suggestion: impl FnOnce() -> Option<Suggestion>,
    ) {
        if self.count(severity) == MAX_DIAGNOSTICS_PER_SEVERITY {
            self.is_truncated = true;
            return;
        }
        let (span, related_span) = self.source_map.locate(span);
        let mut diagnostic = Diagnostic { span, severity, message, suggestion: None };
        // `None` sorts first, so a duplicate is the first entry in this range.
        let is_duplicate = self.entries.range(&diagnostic..).next().is_some_and(|existing| {
            existing.span == span
                && existing.severity == severity
                && existing.message.strip_prefix(&diagnostic.message).is_some_and(|suffix| {
                    suffix.is_empty() || suffix.starts_with(RELATED_SPAN_PREFIX)
                })
        });
        if !is_duplicate {
            if let Some(related_span) = related_span {
                diagnostic.message += &related_span.format_suffix(&self.sources);
            }
            diagnostic.suggestion = find_suggestion();
            self.entries.insert(diagnostic);
            self.counts[severity as usize] += 1;
        }
    }
}
