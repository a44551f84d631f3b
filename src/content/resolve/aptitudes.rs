//! Resolves the `aptitude` field of a class or a character.

use super::Resolver;
use crate::content::field::Map;
use crate::content::limits::PERCENT_RANGE;
use crate::rules::Aptitudes;

impl Resolver<'_> {
    /// Warns about each tag that no skill has, and omits it.
    pub(super) fn resolve_aptitudes(&mut self, field: &Map<i32>) -> Aptitudes {
        let percents = field.pairs().filter_map(|(tag, span, percent)| {
            let percent = self.resolve_number(percent, "aptitude", PERCENT_RANGE);
            let is_used = !self.list_tagged_skills((tag, span)).is_empty();
            self.action_tags.get(tag).filter(|_| is_used).zip(percent)
        });
        Aptitudes(percents.collect())
    }
}
