//! Validates individual fields: presence, numeric range, list length and text length.

use std::ops::RangeInclusive;

use super::Resolver;
use crate::content::field::{List, Spanned, SpannedField};
use crate::content::file::{Number, Text};
use crate::content::limits;
use crate::content::source::Span;
use crate::rules::Label;

impl Resolver<'_> {
    /// Returns the value of `field`. If it is omitted, reports that at `parent_span`.
    pub(super) fn require_field<'f, T>(
        &mut self,
        field: &'f SpannedField<T>,
        field_name: &str,
        parent_span: Span,
    ) -> Option<Spanned<'f, T>> {
        if !field.is_given() {
            self.diagnostics.add_missing_field(parent_span, field_name);
        }
        field.get()
    }

    /// Reports an error at `parent_span` unless exactly one of the `(name, span)` pairs has a span.
    pub(super) fn require_exactly_one(
        &mut self,
        fields: &[(&str, Option<Span>)],
        parent_span: Span,
    ) {
        if fields.iter().filter(|(_, span)| span.is_some()).count() != 1 {
            let names: Vec<_> = fields.iter().map(|(name, _)| format!("`{name}`")).collect();
            let message = format!("this needs exactly one of {}", names.join(", "));
            self.diagnostics.add_error(parent_span, message);
        }
    }

    /// Returns the value of `field` clamped to `range`, and reports it if it was outside.
    pub(super) fn resolve_number(
        &mut self,
        field: &Number,
        field_name: &str,
        range: RangeInclusive<i32>,
    ) -> Option<i32> {
        let (&number, span) = field.get()?;
        let (min, max) = range.into_inner();
        if number < min || number > max {
            let message = format!("`{field_name}` must be from {min} to {max}, not {number}");
            self.diagnostics.add_error(span, message);
        }
        Some(number.clamp(min, max))
    }

    /// Like [`Self::resolve_number`], for a `range` that has no negative values.
    pub(super) fn resolve_unsigned(
        &mut self,
        field: &Number,
        field_name: &str,
        range: RangeInclusive<i32>,
    ) -> Option<u32> {
        self.resolve_number(field, field_name, range).map(i32::cast_unsigned)
    }

    /// Reports the first item of `list` beyond `max_length`. The message reads
    /// "`owner` may have at most `max_length` `item_kind`".
    pub(super) fn check_list_length<T>(
        &mut self,
        list: &List<T>,
        max_length: usize,
        owner: &str,
        item_kind: &str,
    ) {
        if let Some((_, span)) = list.items().nth(max_length) {
            let message = format!("{owner} may have at most {max_length} {item_kind}");
            self.diagnostics.add_error(span, message);
        }
    }

    /// Iterates over the first [`limits::MAX_LIST_LENGTH`] items, and reports any excess.
    pub(super) fn take_items<'f, T>(
        &mut self,
        list: &'f List<T>,
        item_kind: &str,
    ) -> impl Iterator<Item = Spanned<'f, T>> + use<'f, T> {
        self.check_list_length(list, limits::MAX_LIST_LENGTH, "a list", item_kind);
        list.items().take(limits::MAX_LIST_LENGTH)
    }

    /// Reports an id or name that is blank, too long, or contains a control character.
    pub(super) fn check_name(&mut self, name: &str, span: Span) {
        let max_length = limits::MAX_NAME_LENGTH;
        if name.trim().is_empty() {
            self.diagnostics.add_error(span, "an id or name can't be empty");
        } else if name.contains(char::is_control) || name.chars().count() > max_length {
            let message =
                format!("an id or name must be one line of at most {max_length} characters");
            self.diagnostics.add_error(span, message);
        }
    }

    /// Returns the name in `field`, or else `fallback_id` formatted by [`format_id_as_name`].
    pub(super) fn resolve_name(&mut self, field: &Text, fallback_id: &str) -> String {
        self.check_placeholders(field);
        let Some((name, span)) = field.get() else { return format_id_as_name(fallback_id) };
        self.check_name(name, span);
        name.clone()
    }

    /// Resolves a list of names that need no declaration, such as tags or habitats.
    pub(super) fn resolve_names(&mut self, list: &List<String>, item_kind: &str) -> Vec<String> {
        let mut names = Vec::new();
        for (name, span) in self.take_items(list, item_kind) {
            self.check_name(name, span);
            names.push(name.clone());
        }
        names
    }

    /// Resolves a description or other free text. An omitted field is an empty string.
    pub(super) fn resolve_text(&mut self, field: &Text) -> String {
        self.check_placeholders(field);
        self.resolve_raw_text(field)
    }

    /// Like [`Self::resolve_text`], but doesn't check the placeholders.
    pub(super) fn resolve_raw_text(&mut self, field: &Text) -> String {
        let Some((text, span)) = field.get() else { return String::new() };
        let max_length = limits::MAX_DESCRIPTION_LENGTH;
        if text.chars().count() > max_length {
            let message = format!("this text may have at most {max_length} characters");
            self.diagnostics.add_error(span, message);
        }
        text.clone()
    }

    pub(super) fn resolve_label(
        &mut self,
        id: &str,
        id_span: Span,
        name: &Text,
        description: &Text,
    ) -> Label {
        self.check_name(id, id_span);
        Label {
            id: id.into(),
            name: self.resolve_name(name, id),
            description: self.resolve_text(description),
        }
    }
}

/// Converts an id to a display name: `old_mill` becomes `Old mill`.
pub fn format_id_as_name(id: &str) -> String {
    let mut letters = id.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    let Some(first) = letters.next() else { return String::new() };
    first.to_uppercase().chain(letters).collect()
}
