//! Extracts the variable declarations of a campaign, which each of its levels loads as a data file.

use std::path::Path;
use std::sync::LazyLock;

use super::deserialize::deserialize_source;
use super::diagnostics::Diagnostics;
use super::file::CampaignFile;
use super::file_names::CAMPAIGN_FILE;
use super::shipped;
use super::source::Source;

const DECLARATION_FIELDS: [&str; 3] = ["vars", "switches", "texts"];

/// Returns the declarations of the shipped campaign, if it has any.
pub(super) fn get_shipped_declarations() -> Option<Source> {
    static DECLARATIONS: LazyLock<Option<Source>> = LazyLock::new(|| {
        extract_declarations(shipped::get_level_source(CAMPAIGN_FILE.trim_suffix(".ron")))
    });
    DECLARATIONS.clone()
}

/// Returns the declarations of the campaign in `directory`, if there is one and it has any.
pub(super) fn read_declarations(directory: &Path) -> Option<Source> {
    let path = directory.join(CAMPAIGN_FILE);
    path.is_file().then(|| Source::read_within(directory, &path)).and_then(extract_declarations)
}

/// Returns a copy of the campaign file `source` that has only its variable declarations, so that a
/// save does not embed the scenes. They keep their lines and columns, for diagnostics.
///
/// A malformed `source` is returned whole, so that a level reports its errors instead of unknown
/// variables.
pub(super) fn extract_declarations(source: Source) -> Option<Source> {
    if !DECLARATION_FIELDS.iter().any(|name| has_field_name(&source.text, name)) {
        return None;
    }
    let mut diagnostics = Diagnostics::default();
    let parsed = deserialize_source::<CampaignFile>(source.clone(), &mut diagnostics);
    let Some((file, _)) = parsed.filter(|_| !diagnostics.has_errors()) else { return Some(source) };

    let spans = [file.vars.span, file.switches.span, file.texts.span];
    let mut fields: Vec<_> = spans
        .into_iter()
        .zip(DECLARATION_FIELDS)
        .filter_map(|(span, name)| span.zip(Some(name)))
        .collect();
    fields.sort();
    let mut text = String::from("(");
    for &(span, name) in &fields {
        let (line_index, column_index) = get_end_position(source.text.get(..span.start)?);
        text += &"\n".repeat(line_index.saturating_sub(get_end_position(&text).0));
        let width = column_index.saturating_sub(get_end_position(&text).1 + ":".len());
        text += &format!("{name:>width$}:{},", source.text.get(span.start..span.end)?);
    }
    (!fields.is_empty()).then(|| Source { text: text + ")", ..source })
}

/// Whether `name` and a colon occur in `text`. It avoids parsing a file that declares nothing.
fn has_field_name(text: &str, name: &str) -> bool {
    text.split(name).skip(1).any(|rest| rest.trim_start().starts_with([':', '/']))
}

/// Returns the zero-based line and column at the end of `text`.
fn get_end_position(text: &str) -> (usize, usize) {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    (text.matches('\n').count(), last_line.chars().count())
}
