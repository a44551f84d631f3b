//! Reads and edits an entry's movement AI (its `ai` field) and the level's AI templates.

use super::{EditError, EditResult, EntryRef, LevelSource, Node, NodePath, quote_string};
use crate::content::{Bundle, Template, TemplateParameter, list_missing_parameters};

/// The data file whose root is a map of templates.
const TEMPLATES_FILE: &str = "templates.ron";

fn create_template_path(template_id: &str) -> NodePath {
    NodePath::from_field("templates").join_key(template_id)
}

impl LevelSource {
    /// Returns `field` of the own or inherited `ai` of `entry`.
    pub fn get_ai_field(&self, entry: EntryRef, field: &'static str) -> Option<&Node> {
        self.find_inherited_field(entry, "ai")?.get_field(field)
    }

    /// Returns the id of the template that `entry` uses.
    pub fn get_template_id(&self, entry: EntryRef) -> Option<&str> {
        self.get_ai_field(entry, "template")?.text.as_deref()
    }

    /// Lists the parameters that the rules or the template of `entry` require, and that its `ai` does
    /// not set. The template is looked up in `templates`.
    pub fn list_missing_parameters(
        &self,
        entry: EntryRef,
        templates: &[Template],
    ) -> Vec<TemplateParameter> {
        let ai_text =
            self.find_inherited_field(entry, "ai").map_or("()", |ai| self.get_node_text(ai));
        let template_id = self.get_template_id(entry);
        let missing_for_template = templates
            .iter()
            .filter(|template| Some(&*template.id) == template_id)
            .flat_map(|template| &template.required_parameters)
            .copied()
            .filter(|parameter| self.get_ai_field(entry, parameter.field_name()).is_none())
            // An item's effect can take the role of the skill.
            .filter(|&parameter| {
                parameter != TemplateParameter::Skill || self.get_ai_field(entry, "item").is_none()
            });
        list_missing_parameters(ai_text).into_iter().chain(missing_for_template).collect()
    }

    /// If `path` is inside an entry's `ai`, copies the inherited `ai` into that entry. An entry's `ai`
    /// overrides its parent's as a whole, so this must precede a change to any part of it.
    pub(super) fn copy_inherited_ai(&mut self, path: &NodePath) -> EditResult {
        let Some(entry) = EntryRef::from_ai_path(path) else { return Ok(()) };
        let Some(ai) = self.find_inherited_field(entry, "ai") else { return Ok(()) };
        let ai_text = self.get_node_text(ai).to_owned();
        self.set_value(&entry.to_field_path("ai"), &ai_text)
    }

    /// Returns the text of each rule of the template at `template_path`, or `None` if there is none.
    fn list_rule_texts(&self, template_path: &NodePath) -> Option<Vec<String>> {
        let rules = self.get_node(template_path)?.get_field("rules");
        let rules = rules.into_iter().flat_map(Node::iter_values);
        Some(rules.map(|rule| self.get_node_text(rule).into()).collect())
    }

    /// Returns the text of each rule of a template. Searches the level, then the data files of
    /// `bundle`, then its built-in data.
    fn find_template_rules(&self, template_id: &str, bundle: &Bundle) -> Option<Vec<String>> {
        if let Some(rules) = self.list_rule_texts(&create_template_path(template_id)) {
            return Some(rules);
        }
        let path_in_file = NodePath::default().join_key(template_id);
        bundle
            .data
            .iter()
            .chain(&bundle.built_in_data)
            .filter(|file| file.file_name() == TEMPLATES_FILE)
            .find_map(|file| Self::parse(file.text().into())?.list_rule_texts(&path_in_file))
    }

    /// Appends the rules of the template of `entry` to its own rules, and removes its `template`.
    pub(super) fn inline_template(&mut self, entry: EntryRef, bundle: &Bundle) -> EditResult {
        let ai_path = entry.to_field_path("ai");
        let rules_path = ai_path.join_field("rules");
        self.copy_inherited_ai(&rules_path)?;
        let rules = self.get_template_id(entry).and_then(|id| self.find_template_rules(id, bundle));
        for rule in rules.unwrap_or_default() {
            self.push_item(&rules_path, &rule)?;
        }
        self.remove_item(&ai_path.join_field("template"))
    }

    /// Moves all the rules of `entry` into the level's template `template_id`, which the entry then
    /// uses. An existing template keeps its description. Fails if only `bundle` defines that id.
    pub(super) fn save_template(
        &mut self,
        entry: EntryRef,
        template_id: &str,
        bundle: &Bundle,
    ) -> EditResult {
        let template_path = create_template_path(template_id);
        if self.get_node(&template_path).is_none()
            && self.find_template_rules(template_id, bundle).is_some()
        {
            return Err(EditError::DuplicateId(template_id.into()));
        }
        let ai_path = entry.to_field_path("ai");
        let entry_rules_path = ai_path.join_field("rules");
        let template_rules_path = template_path.join_field("rules");
        self.inline_template(entry, bundle)?;
        self.set_value(&template_rules_path, "[]")?;
        self.copy_value(&entry_rules_path, &template_rules_path)?;
        self.set_value(&ai_path.join_field("template"), &quote_string(template_id))?;
        self.remove_item(&entry_rules_path)
    }

    /// Removes a template from the level. Fails if an entry uses it.
    pub(super) fn delete_template(&mut self, template_id: &str) -> EditResult {
        match self.iter_entries().find(|&entry| self.get_template_id(entry) == Some(template_id)) {
            Some(entry) => Err(EditError::TemplateInUse(self.get_entry_id(entry).into())),
            None => self.remove_item(&create_template_path(template_id)),
        }
    }
}
