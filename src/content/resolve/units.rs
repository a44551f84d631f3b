//! Resolves references to units, entries, groups and sides.

use std::sync::Arc;

use super::Resolver;
use super::condition::Context;
use super::names::look_up_name;
use crate::content::field::Spanned;
use crate::content::file::{Text, UnitSelectorField, UnitSelectorFile};
use crate::rules::condition::{UnitRef, UnitSelector};
use crate::rules::{EntryId, GroupId, SideId, UnitId};

impl Resolver<'_> {
    /// Resolves a selector that may match any number of units.
    pub(super) fn resolve_unit_selector(
        &mut self,
        field: &UnitSelectorField,
        context: Context,
    ) -> Option<UnitSelector> {
        let (file, span) = field.get()?;
        Some(match file {
            UnitSelectorFile::Me => {
                self.require_context(Context::Unit, context, span, "Me")?;
                UnitSelector::Me
            }
            UnitSelectorFile::Foe => {
                self.require_context(Context::UnitPair, context, span, "Foe")?;
                UnitSelector::Foe
            }
            UnitSelectorFile::Target => {
                self.require_context(Context::UnitPair, context, span, "Target")?;
                UnitSelector::Target
            }
            UnitSelectorFile::Unit(id) => {
                match self.level.as_ref()?.entries.get(id.value.as_ref()?) {
                    Some(&entry) => UnitSelector::Entry(entry),
                    None => UnitSelector::Unit(self.resolve_single_unit(id)?),
                }
            }
            UnitSelectorFile::Character(id) => {
                self.characters.look_up_field(id, self.diagnostics)?;
                UnitSelector::Character(self.character_refs.intern(id.value.as_ref()?))
            }
            UnitSelectorFile::Remembered(name) => {
                self.require_context(Context::Unit, context, span, "Remembered")?;
                UnitSelector::Remembered(self.resolve_target_slot(name)?)
            }
            UnitSelectorFile::Group(id) => UnitSelector::Group(self.resolve_group(id.get()?)?),
            UnitSelectorFile::Party => UnitSelector::Side(SideId::PARTY),
            UnitSelectorFile::Enemy => UnitSelector::Side(SideId::ENEMY),
            UnitSelectorFile::Side(id) => UnitSelector::Side(self.resolve_side_id(id.get()?)?),
            UnitSelectorFile::Leader => UnitSelector::Leader,
            UnitSelectorFile::In(id) => UnitSelector::In(self.resolve_region(id.get()?)?),
        })
    }

    /// Resolves a selector that must identify exactly one unit.
    pub(super) fn resolve_unit_ref(
        &mut self,
        field: &UnitSelectorField,
        context: Context,
    ) -> Option<UnitRef> {
        let (file, span) = field.get()?;
        if let UnitSelectorFile::Unit(id) = file {
            return self.resolve_single_unit(id).map(UnitRef::Unit);
        }
        match self.resolve_unit_selector(field, context)? {
            UnitSelector::Me => Some(UnitRef::Me),
            UnitSelector::Foe => Some(UnitRef::Foe),
            UnitSelector::Target => Some(UnitRef::Target),
            UnitSelector::Unit(unit) => Some(UnitRef::Unit(unit)),
            UnitSelector::Remembered(slot) => Some(UnitRef::Remembered(slot)),
            UnitSelector::Entry(_)
            | UnitSelector::Character(_)
            | UnitSelector::Group(_)
            | UnitSelector::Side(_)
            | UnitSelector::Leader
            | UnitSelector::In(_) => {
                let message = "expected one unit: `Me`, `Foe`, `Target` or `Unit(\"id\")`";
                self.diagnostics.add_error(span, message);
                None
            }
        }
    }

    /// Resolves a selector that must identify a side other than the obstacles.
    pub(super) fn resolve_side(&mut self, field: &UnitSelectorField) -> Option<SideId> {
        let (file, span) = field.get()?;
        let side = match file {
            UnitSelectorFile::Party => Some(SideId::PARTY),
            UnitSelectorFile::Enemy => Some(SideId::ENEMY),
            UnitSelectorFile::Side(id) => Some(self.resolve_side_id(id.get()?)?),
            _ => None,
        };
        if side.is_none_or(|side| side == SideId::OBSTACLES) {
            self.diagnostics.add_error(span, "expected a side: `Party`, `Enemy` or `Side(\"id\")`");
            return None;
        }
        side
    }

    pub(super) fn resolve_side_id(&mut self, id: Spanned<String>) -> Option<SideId> {
        self.filter_absent_name(self.level.as_ref()?.sides.get(id.0).is_some(), id.1)?;
        self.level.as_ref()?.sides.look_up("side", id, self.diagnostics)
    }

    pub(super) fn resolve_group(&mut self, id: Spanned<String>) -> Option<GroupId> {
        self.filter_absent_name(self.level.as_ref()?.groups.get(id.0).is_some(), id.1)?;
        self.level.as_ref()?.groups.look_up("group", id, self.diagnostics)
    }

    pub(super) fn resolve_entry_id(&mut self, field: &Text) -> Option<EntryId> {
        let (id, span) = field.get()?;
        self.filter_absent_name(self.level.as_ref()?.entries.contains_key(id), span)?;
        let entries = &self.level.as_ref()?.entries;
        look_up_name(entries, "entry", (id, span), self.diagnostics).copied()
    }

    /// Resolves an entry id to all its initial units, or a unit id to that unit.
    pub(super) fn resolve_units(&mut self, field: &Text) -> Option<Arc<[UnitId]>> {
        let (id, span) = field.get()?;
        self.filter_absent_name(self.level.as_ref()?.units.contains_key(id), span)?;
        let units = &self.level.as_ref()?.units;
        look_up_name(units, "unit", (id, span), self.diagnostics).cloned()
    }

    /// Like [`Self::resolve_units`], but reports an id that refers to several units.
    pub(super) fn resolve_single_unit(&mut self, field: &Text) -> Option<UnitId> {
        let units = self.resolve_units(field)?;
        let (id, span) = field.get()?;
        if units.len() > 1 {
            let count = units.len();
            let message = format!("`{id}` refers to {count} units; name one, such as `{id}.1`");
            self.diagnostics.add_error(span, message);
        }
        units.first().copied()
    }
}
