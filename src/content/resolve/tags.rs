//! Resolves tags, and warns about references to a tag that nothing has.
//!
//! Tags have no declarations, so a misspelled one would otherwise go unnoticed.

use std::collections::BTreeSet;

use super::Resolver;
use crate::content::field::{List, Spanned};
use crate::content::file::CharacterFile;
use crate::content::limits;
use crate::rules::{SkillId, Tags};

impl Resolver<'_> {
    /// Converts the tags of a skill, a command or a battle AI row to a bit set.
    pub(super) fn resolve_action_tags(&mut self, list: &List<String>) -> Tags {
        let mut tags = Tags::NONE;
        for (name, span) in list.items() {
            self.check_name(name, span);
            let index = self.action_tags.intern(name);
            if index < Tags::MAX_COUNT {
                tags = tags | Tags::from_index(index);
            } else {
                let max_count = Tags::MAX_COUNT;
                let message =
                    format!("there may be at most {max_count} tags, counting the built-in ones");
                self.diagnostics.add_error(span, message);
            }
        }
        tags
    }

    /// Lists the skills that have `tag`, excluding item effects and rare skills. Warns if there are none.
    pub(super) fn list_tagged_skills(&mut self, (tag, span): Spanned<String>) -> Vec<SkillId> {
        let index = self.action_tags.get(tag).filter(|&index| index < Tags::MAX_COUNT);
        let tags = index.map_or(Tags::NONE, Tags::from_index);
        let skills = self.cache.skills_by_tag.entry(index).or_insert_with(|| {
            self.data
                .skills
                .iter()
                .filter(|(_, skill)| skill.item.is_none() && skill.tags.intersects(tags))
                .filter(|(_, skill)| !skill.is_rare)
                .map(|(id, _)| id)
                // One skill over the limit is enough for the caller to report it.
                .take(limits::MAX_ABILITY_UNLOCKS + 1)
                .collect()
        });
        if skills.is_empty() {
            self.diagnostics.add_warning(span, format!("no skill has the tag `{tag}`"));
        }
        skills.clone()
    }

    /// Warns if no item has `tag`.
    pub(super) fn check_item_tag(&mut self, (tag, span): Spanned<String>) {
        let item_tags = self.cache.item_tags.get_or_init(|| {
            self.data.items.rows().iter().flat_map(|item| &item.tags).cloned().collect()
        });
        if !item_tags.contains(tag) {
            self.diagnostics.add_warning(span, format!("no item has the tag `{tag}`"));
        }
    }

    /// Warns if no class or character has `tag`.
    pub(super) fn check_character_tag(&mut self, (tag, span): Spanned<String>) {
        let character_tags = self.cache.character_tags.get_or_init(|| {
            let class_lists = self.classes.iter_files().map(|class| &class.tags);
            let character_lists = self.characters.iter_files().map(|character| &character.tags);
            let tags = class_lists.chain(character_lists).flat_map(List::items);
            tags.map(|(tag, _)| tag.clone()).collect()
        });
        if !character_tags.contains(tag) {
            let message = format!("no class or character has the tag `{tag}`");
            self.diagnostics.add_warning(span, message);
        }
    }

    /// Warns about each tag that a status effect in the given layer `disables` but no action has.
    pub(super) fn check_disabled_tags(&mut self, layer_index: usize) {
        let item_effects = self.items.iter_files().filter_map(|item| item.effect.value.as_ref());
        let skill_lists = self.skills.iter_files().chain(item_effects).map(|skill| &skill.tags);
        let command_lists = self.commands.iter_files().map(|command| &command.tags);
        let rows = self.characters.iter_files().flat_map(CharacterFile::iter_ai_rows);
        let used_tags: BTreeSet<&str> = skill_lists
            .chain(command_lists)
            .chain(rows.map(|row| &row.tags))
            .flat_map(List::items)
            .map(|(tag, _)| tag.as_str())
            .chain(Tags::BUILT_IN)
            .collect();
        for index in self.statuses.list_indices_in_layer(layer_index) {
            let Some(status) = self.statuses[index].file else { continue };
            for (tag, span) in status.disables.items() {
                if !used_tags.contains(tag.as_str()) {
                    let message = format!("no skill, row or command has the tag `{tag}`");
                    self.diagnostics.add_warning(span, message);
                }
            }
        }
    }
}
