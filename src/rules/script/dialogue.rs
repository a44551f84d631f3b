//! The `Say` instruction, and the placeholders in texts.

use std::borrow::Cow;

use super::TextSegment;
use super::queue::ScriptInvocation;
use crate::rules::condition::UnitSelector;
use crate::rules::{Battle, Event, EventPayload, EventSink, Presence, UnitId, expand_variables};

/// The text of a [`TextSegment::Name`] whose selector matches no unit.
const UNKNOWN_NAME: &str = "someone";

impl Battle {
    /// Replaces each `{variable}` in `text` with its current value. See [`expand_variables`].
    pub fn expand_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let find_var = |name: &str| self.level.vars.find(|var| var.id == name);
        expand_variables(text, &|name| Some(self.vars[find_var(name)?].to_string()))
    }

    /// Emits the line that `segments` form. The line is skipped if `speaker` is given but matches
    /// no unit, unless it is a character that speaks in a scene.
    pub(super) fn emit_dialogue(
        &mut self,
        invocation: ScriptInvocation,
        speaker: Option<UnitSelector>,
        segments: &[TextSegment],
        emit: &mut impl EventSink,
    ) {
        let unit = speaker.and_then(|selector| self.find_dialogue_unit(invocation, selector));
        let character = match speaker {
            Some(UnitSelector::Character(id))
                if unit.is_none() && self.get_backdrop().is_some() =>
            {
                self.data().find_character(id)
            }
            _ => None,
        };
        if speaker.is_some() && unit.is_none() && character.is_none() {
            return;
        }
        let text = self.format_segments(invocation, segments);
        let payload = self.store_payload(match segments.first() {
            Some(&TextSegment::Expression(expression)) => {
                EventPayload::DialogueWithExpression(text, expression)
            }
            _ => EventPayload::Dialogue(text),
        });
        emit(match character {
            Some(character) => Event::CharacterSpoke { character, payload },
            None => Event::DialogueShown { unit, payload },
        });
    }

    pub(super) fn format_segments(
        &self,
        invocation: ScriptInvocation,
        segments: &[TextSegment],
    ) -> String {
        segments.iter().map(|segment| self.format_segment(invocation, segment)).collect()
    }

    fn format_segment(&self, invocation: ScriptInvocation, segment: &TextSegment) -> String {
        match segment {
            TextSegment::Text(text) => text.clone(),
            TextSegment::Expression(_) => String::new(),
            TextSegment::Var(var) => self.expand_text(&self.vars[*var].to_string()).into_owned(),
            TextSegment::UnitVar(selector, var) => {
                let unit = self.find_dialogue_unit(invocation, *selector);
                unit.map_or(0, |unit| self.get_unit_var(unit, *var)).to_string()
            }
            TextSegment::Name(selector) => match self.find_dialogue_unit(invocation, *selector) {
                Some(unit) => self.get_character(unit).label.name.clone(),
                None => UNKNOWN_NAME.to_owned(),
            },
        }
    }

    /// The first unit of `selector`, preferring one that is on the map. A dead or absent unit
    /// matches only if it is `invocation.me` or `invocation.target`.
    fn find_dialogue_unit(
        &self,
        invocation: ScriptInvocation,
        selector: UnitSelector,
    ) -> Option<UnitId> {
        let can_speak = |&id: &UnitId| {
            let unit = self.get_unit(id);
            (!unit.is_dead() && unit.presence != Presence::Absent)
                || invocation.me == Some(id)
                || invocation.target == Some(id)
        };
        let units = invocation.create_context(self).list_units(selector);
        units.into_iter().filter(can_speak).min_by_key(|&id| !self.get_unit(id).is_active())
    }
}
