//! Connects a battle and a level to their [`RulesVersion`].

use super::version::{RuleChange, RulesVersion};
use super::{Battle, Level};

impl Battle {
    /// Whether the battle's rules version includes `change`.
    #[inline]
    pub(super) fn has_rule(&self, change: RuleChange) -> bool {
        self.data().has_rule(change)
    }
}

impl Level {
    /// A copy of the level that runs under [`RulesVersion::Format1`].
    pub(crate) fn to_format_1_rules(&self) -> Self {
        let mut level = self.clone();
        level.data.rules_version = RulesVersion::Format1;
        level
    }
}
