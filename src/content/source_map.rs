//! Maps spans in the expanded text of shared events to spans in files.

use super::source::{Source, Span};

/// The [`Span::source_index`] of the first expansion. Lower indices refer to files.
const FIRST_SOURCE_INDEX: usize = usize::MAX / 2;
/// Starts the suffix of a message in an expansion. Messages that differ only in it are duplicates.
pub(super) const RELATED_SPAN_PREFIX: &str = " (in the shared event ";

/// The `events` of a shared event, with the arguments of one use substituted.
#[derive(Clone, Debug, Default)]
pub(super) struct Expansion {
    pub shared_event_id: String,
    /// `None` if the definition is validated on its own.
    pub use_span: Option<Span>,
    pub is_built_in: bool,
    pub text: String,
    /// One for each token of `text`, in order.
    pub segments: Vec<Segment>,
}

/// The origin of one token of an [`Expansion`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    /// The token's offset in [`Expansion::text`].
    pub offset: usize,
    /// It is in an outer expansion if the token is an argument of a nested use.
    pub origin: Span,
    /// The `$parameter` that the token replaces, if it is part of an argument.
    pub parameter: Option<Span>,
}

/// The second location of a diagnostic in an expansion.
pub(super) struct RelatedSpan<'a> {
    shared_event_id: &'a str,
    /// Whether `span` is the use, as opposed to a part of the definition.
    is_use: bool,
    span: Span,
}

impl RelatedSpan<'_> {
    /// Formats the end of a message, with the file and the line of this span in `sources`.
    pub fn format_suffix(&self, sources: &[Source]) -> String {
        let Self { shared_event_id, is_use, span } = *self;
        let Source { name, text, .. } = &sources[span.source_index];
        let line = text[..text.floor_char_boundary(span.start)].matches('\n').count() + 1;
        let relation = if is_use { "used" } else { "defined" };
        format!("{RELATED_SPAN_PREFIX}`{shared_event_id}`, {relation} at {name}:{line})")
    }
}

/// The expansions of one load.
#[derive(Clone, Debug, Default)]
pub(super) struct SourceMap(Vec<Expansion>);

impl SourceMap {
    /// Returns the source index for spans in `expansion`.
    pub fn add_expansion(&mut self, expansion: Expansion) -> usize {
        self.0.push(expansion);
        FIRST_SOURCE_INDEX + self.0.len() - 1
    }

    /// Returns `None` if `span` is in a file.
    pub fn get_expansion(&self, span: Span) -> Option<&Expansion> {
        self.0.get(span.source_index.checked_sub(FIRST_SOURCE_INDEX)?)
    }

    /// Returns the span in a file at which the text of `span` is written.
    pub fn find_origin(&self, span: Span) -> Span {
        match self.get_expansion(span) {
            Some(expansion) => self.find_origin(expansion.map_span(span).0),
            None => span,
        }
    }

    /// Returns the span in a file to report a diagnostic for `span` at, and its other location.
    pub fn locate(&self, span: Span) -> (Span, Option<RelatedSpan<'_>>) {
        let Some(expansion) = self.get_expansion(span) else { return (span, None) };
        let (origin, parameter) = expansion.map_span(span);
        let relate = |is_use, span| {
            Some(RelatedSpan { shared_event_id: &expansion.shared_event_id, is_use, span })
        };
        match (parameter, expansion.use_span) {
            (Some(parameter), _) => {
                let (span, outer_related) = self.locate(origin);
                (span, outer_related.or(relate(false, parameter)))
            }
            (None, None) => (origin, None),
            // A designer can't edit a built-in definition, so the use is the place to correct.
            (None, Some(use_span)) if expansion.is_built_in => {
                (self.find_origin(use_span), relate(false, origin))
            }
            (None, Some(use_span)) => (origin, relate(true, self.find_outermost_use(use_span))),
        }
    }

    fn find_outermost_use(&self, span: Span) -> Span {
        match self.get_expansion(span).and_then(|expansion| expansion.use_span) {
            Some(use_span) => self.find_outermost_use(use_span),
            None => self.find_origin(span),
        }
    }
}

impl Expansion {
    /// Returns the origin of `span`, and the parameter that its first token replaces.
    fn map_span(&self, span: Span) -> (Span, Option<Span>) {
        let find_segment = |offset: usize| {
            let count = self.segments.partition_point(|segment| segment.offset <= offset);
            self.segments.get(count.checked_sub(1)?)
        };
        let last_offset = span.end.saturating_sub(1).max(span.start);
        let Some((first, last)) = find_segment(span.start).zip(find_segment(last_offset)) else {
            return (self.use_span.unwrap_or_default(), None);
        };
        let start = first.origin.start + (span.start - first.offset);
        let is_contiguous = last.parameter == first.parameter
            && last.origin.source_index == first.origin.source_index
            && last.origin.start >= first.origin.start;
        let end = if is_contiguous {
            last.origin.start + span.end.saturating_sub(last.offset)
        } else {
            first.origin.end
        };
        (Span::new(first.origin.source_index, start..end), first.parameter)
    }
}
