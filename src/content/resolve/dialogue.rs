//! Parses the placeholders in a line of dialogue.

use super::Resolver;
use super::condition::Context;
use crate::content::file::{Text, UnitSelectorField, UnitSelectorFile};
use crate::content::source::Span;
use crate::rules::Expression;
use crate::rules::condition::UnitSelector;
use crate::rules::script::TextSegment;

impl Resolver<'_> {
    /// Splits dialogue into literal text and `{placeholder}` segments. `{{` is a literal brace.
    /// If `has_speaker` is true, the text may start with an expression, such as `{angry}`.
    pub(super) fn parse_dialogue(
        &mut self,
        field: &Text,
        has_speaker: bool,
        context: Context,
    ) -> Option<Vec<TextSegment>> {
        let text = self.resolve_raw_text(field);
        let span = field.span?;
        let mut segments = Vec::new();
        let mut cursor = 0;
        while let Some(offset) = text[cursor..].find('{') {
            let brace = cursor + offset;
            segments.push(TextSegment::Text(text[cursor..brace].into()));
            if text[brace..].starts_with("{{") {
                segments.push(TextSegment::Text("{".into()));
                cursor = brace + "{{".len();
                continue;
            }
            let Some((name, _)) = text[brace + 1..].split_once('}') else {
                let message = "this `{` is never closed; write `{{` for a brace";
                self.diagnostics.add_error(span.narrow_to(&text, brace..brace + 1), message);
                return None;
            };
            cursor = brace + name.len() + "{}".len();
            let placeholder_span = span.narrow_to(&text, brace..cursor);
            match self.find_expression(name) {
                Some(expression) if has_speaker && brace == 0 => {
                    segments = vec![TextSegment::Expression(expression)];
                    cursor = text.len() - text[cursor..].trim_start().len();
                }
                // Without a level, `name` may still be a variable.
                Some(_) if self.level.is_some() => {
                    let message =
                        format!("the expression `{{{name}}}` must start the text of a `Say`");
                    self.diagnostics.add_error(placeholder_span, message);
                }
                _ => segments.extend(self.resolve_placeholder(name, placeholder_span, context)),
            }
        }
        segments.push(TextSegment::Text(text[cursor..].into()));
        Some(segments)
    }

    /// Warns about each `{name}` in `field` that looks like a variable, but isn't one. It is no error,
    /// because a brace is valid in any text that isn't dialogue.
    pub(super) fn check_placeholders(&mut self, field: &Text) {
        let Some((text, span)) = field.get().filter(|_| self.level.is_some()) else { return };
        for (start, _) in text.match_indices('{') {
            let rest = &text[start + 1..];
            let is_separator = |symbol: char| !symbol.is_alphanumeric() && symbol != '_';
            let name = rest.split(is_separator).next().unwrap_or_default();
            let is_placeholder = !name.is_empty() && rest[name.len()..].starts_with('}');
            if is_placeholder && self.var_names.get(name).is_none() {
                let message =
                    format!("`{name}` is not a variable, so `{{{name}}}` is shown as it is");
                let range = start..start + name.len() + "{}".len();
                return self.diagnostics.add_warning(span.narrow_to(text, range), message);
            }
        }
    }

    /// Adds the character that `speaker` names to the database, since it can speak without a unit.
    pub(super) fn load_speaker(&mut self, speaker: &UnitSelectorField) {
        if let Some(UnitSelectorFile::Character(id)) = &speaker.value
            && let Some(index) = id.value.as_ref().and_then(|id| self.characters.find_index(id))
        {
            self.resolve_character(index);
        }
    }

    /// Returns the expression called `name`, unless a variable has that name.
    fn find_expression(&self, name: &str) -> Option<Expression> {
        let expression =
            Expression::ALL.into_iter().find(|expression| expression.get_name() == name);
        expression.filter(|_| self.var_names.get(name).is_none())
    }

    /// `me` and `target` insert a unit's name. Any other `name` inserts a variable's value.
    fn resolve_placeholder(
        &mut self,
        name: &str,
        span: Span,
        context: Context,
    ) -> Option<TextSegment> {
        match name {
            "me" => {
                self.require_context(Context::Unit, context, span, "{me}")?;
                Some(TextSegment::Name(UnitSelector::Me))
            }
            "target" => {
                self.require_context(Context::UnitPair, context, span, "{target}")?;
                Some(TextSegment::Name(UnitSelector::Target))
            }
            _ if let Some((owner @ ("me" | "target"), id)) = name.split_once('.')
                && let Some(var) = self.find_unit_var(id) =>
            {
                let TextSegment::Name(unit) = self.resolve_placeholder(owner, span, context)?
                else {
                    return None;
                };
                Some(TextSegment::UnitVar(unit, var))
            }
            _ if self.level.is_none() => None,
            _ => self
                .var_names
                .look_up("variable", (&name.to_owned(), span), self.diagnostics)
                .map(TextSegment::Var),
        }
    }
}
