//! Resolves the skills and named commands that are aimed at a tile.

use std::mem::take;

use super::{Resolver, format_id_as_name};
use crate::content::field::{List, Spanned};
use crate::content::file::{EntryFile, SkillFile, SummonFile, TileCommandFile, TileEffectFile};
use crate::content::limits::COUNT_RANGE;
use crate::content::source::Span;
use crate::rules::script::TileCommand;
use crate::rules::{
    ControllerId, EntryId, PaletteEntry, Presence, SideId, SkillId, SkillKind, SkillSummon,
    TerrainId, TileEffect,
};

/// A skill's `Summon`, whose entry is created after those of the level.
pub(super) struct PendingSummon {
    /// The id of the skill, or of the item that it is the effect of.
    owner_id: String,
    file: SummonFile,
    span: Span,
}

impl Resolver<'_> {
    /// Resolves the `tile` field of the skill or item `id`.
    pub(super) fn resolve_tile_effect(&mut self, id: &str, file: &SkillFile) -> Option<TileEffect> {
        if let Some(span) = file.onto.span.filter(|_| !file.tile.is_given()) {
            self.diagnostics.add_error(span, "`onto` is valid only with `tile`");
        }
        let (effect, span) = file.tile.get()?;
        if file.kind.value.is_some_and(|kind| kind != SkillKind::Buff) {
            self.diagnostics.add_error(span, "`tile` is valid only if `kind` is `Buff`");
        }
        let has_area = matches!(effect, TileEffectFile::Terrain(_));
        let unit_fields = [
            ("gives", file.gives.span),
            ("cures", file.cures.span),
            ("restores", file.restores.span),
            ("grants", file.grants.span),
            ("knockback", file.knockback.span),
            ("refreshes", file.refreshes.span),
            ("quick", file.quick.span),
            ("area", file.area.span.filter(|_| !has_area)),
        ];
        self.reject_fields(&unit_fields, "with this `tile`");
        Some(match effect {
            TileEffectFile::Warp => TileEffect::Warp,
            TileEffectFile::Send => TileEffect::Send,
            TileEffectFile::Terrain(terrain) => {
                TileEffect::Terrain(self.terrain.look_up_field(terrain, self.diagnostics)?)
            }
            TileEffectFile::Summon(summon) => {
                TileEffect::Summon(self.resolve_skill_summon(id, summon.get()?)?)
            }
        })
    }

    pub(super) fn resolve_terrain_list(&mut self, list: &List<String>) -> Vec<TerrainId> {
        let ids = self.take_items(list, "terrains");
        ids.filter_map(|id| self.terrain.look_up(id, self.diagnostics)).collect()
    }

    pub(super) fn resolve_tile_command(
        &mut self,
        (file, span): Spanned<TileCommandFile>,
    ) -> TileCommand {
        self.require_field(&file.name, "name", span);
        TileCommand {
            name: self.resolve_name(&file.name, ""),
            range: self.resolve_skill_range(&file.range),
            terrain: self.resolve_terrain_list(&file.onto),
            region: file.place.get().and_then(|id| self.resolve_region(id)),
        }
    }

    /// Creates the entry of each skill that summons. They follow all other entries, so that the
    /// ids of those don't depend on the skills. Returns whether it created any.
    pub(super) fn add_skill_summon_entries(&mut self) -> bool {
        let pending_summons = take(&mut self.pending_summons);
        let skills = self.data.skills.iter();
        // `resolve_tile_effect` has added one pending summon for each of these, in this order.
        let skill_ids: Vec<SkillId> = skills
            .filter(|(_, skill)| matches!(skill.tile_effect, Some(TileEffect::Summon(_))))
            .map(|(id, _)| id)
            .collect();
        for (pending, &skill) in pending_summons.iter().zip(&skill_ids) {
            let entry = self.add_skill_summon_entry(pending).filter(|_| self.level.is_some());
            if let Some(TileEffect::Summon(summon)) = &mut self.data.skills[skill].tile_effect {
                summon.entry = entry;
            }
        }
        !pending_summons.is_empty()
    }

    fn resolve_skill_summon(
        &mut self,
        owner_id: &str,
        (file, span): Spanned<SummonFile>,
    ) -> Option<SkillSummon> {
        let event_fields = [
            ("copy", file.copy.span),
            ("side", file.side.span),
            ("at", file.at.span),
            ("count", file.count.span),
        ];
        self.reject_fields(&event_fields, "in a skill's `Summon`");
        let character_id = self.require_field(&file.character, "character", span)?;
        let character = self.characters.look_up(character_id, self.diagnostics)?;
        let name = self.characters[character].file?.name.value.clone();
        let summon = SkillSummon {
            entry: None,
            name: name.unwrap_or_else(|| format_id_as_name(character_id.0)),
            lifetime: self.resolve_unsigned(&file.turns, "turns", COUNT_RANGE),
            max_count: self.resolve_unsigned(&file.most, "most", COUNT_RANGE),
        };
        let owner_id = owner_id.into();
        self.pending_summons.push(PendingSummon { owner_id, file: file.clone(), span });
        Some(summon)
    }

    fn add_skill_summon_entry(&mut self, pending: &PendingSummon) -> Option<EntryId> {
        let PendingSummon { owner_id, file, span } = pending;
        let entry_file = EntryFile {
            character: file.character.clone(),
            level: file.level.clone(),
            ai: file.ai.clone(),
            ..EntryFile::default()
        };
        // The side is replaced by the summoner's. The stats are the same on every side.
        let entry = self.resolve_unplaced_entry(&entry_file, *span, SideId::PARTY, false)?;
        Some(self.entries.push(PaletteEntry {
            id: format!("{}#{owner_id}", file.character.value.as_ref()?),
            controller: if file.ai.is_given() { entry.controller } else { ControllerId::NO_RULES },
            presence: Presence::Absent,
            is_skill_summon: true,
            ..entry
        }))
    }

    /// Reports each of `fields` that has a span as invalid in `context`.
    pub(super) fn reject_fields(&mut self, fields: &[(&str, Option<Span>)], context: &str) {
        for &(name, span) in fields {
            if let Some(span) = span {
                self.diagnostics.add_error(span, format!("`{name}` can't be used {context}"));
            }
        }
    }
}
