//! Resolves the tables of the database in dependency order.

use super::Resolver;
use super::names::Definition;
use crate::content::layer::Layer;
use crate::content::limits;
use crate::content::music::resolve_sound_overrides;
use crate::rules::Table;

impl<'a> Resolver<'a> {
    /// Fills every table of [`Resolver::data`] except the characters, which are resolved lazily.
    pub(super) fn resolve_tables(&mut self, layers: &[Layer]) {
        if layers.iter().rev().find_map(|layer| layer.rules.built_in_cast.value) == Some(false) {
            self.characters.hidden_source_indices = Some(layers[0].source_indices.clone());
        }
        self.resolve_art_tables(layers);
        self.declare_stats(layers);
        self.declare_unit_vars(layers);
        self.data.rules = self.resolve_rules(layers);
        self.data.terrain = self.resolve_table(self.terrain.to_vec(), Self::resolve_terrain);
        self.data.skills = self.resolve_table(self.skills.to_vec(), Self::resolve_skill);
        self.data.status_effects = self.resolve_table(self.statuses.to_vec(), Self::resolve_status);
        self.data.commands = self.resolve_table(self.commands.to_vec(), Self::resolve_command);
        self.data.sounds = resolve_sound_overrides(layers, self.assets, self.diagnostics);
        self.data.items = self.resolve_table(self.items.to_vec(), Self::resolve_item);
        self.data.slots = self.resolve_table(self.slots.to_vec(), Self::resolve_slot);
        self.slots.check_count(limits::MAX_SLOTS, "slots", self.diagnostics);
        self.data.classes = self.resolve_table(self.classes.to_vec(), Self::resolve_class);
        self.statuses.check_count(limits::MAX_STATUS_EFFECTS, "states", self.diagnostics);
    }

    /// Applies `resolve_row` to each definition. An invalid one becomes a default row, so that
    /// the indices of the table and of the definitions stay equal.
    fn resolve_table<I, F, T: Default>(
        &mut self,
        definitions: Vec<Definition<'a, F>>,
        resolve_row: fn(&mut Self, Definition<'a, F>) -> Option<T>,
    ) -> Table<I, T> {
        definitions
            .into_iter()
            .map(|definition| resolve_row(self, definition).unwrap_or_default())
            .collect()
    }
}
