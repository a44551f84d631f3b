//! Resolves the commands in an event's `then` into script instructions.

use std::sync::Arc;

use super::Resolver;
use super::condition::Context;
use super::lint::Replacement;
use crate::content::field::{Spanned, SpannedField};
use crate::content::file::{EntryFile, InstructionFile, SummonFile, TileSelectorFile};
use crate::content::limits::{
    COUNT_RANGE, NONZERO_PERCENT_RANGE, POOL_RANGE, ROLL_RANGE, SPAWN_COUNT_RANGE,
};
use crate::content::music::{resolve_music, resolve_sound};
use crate::content::source::Span;
use crate::rules::condition::UnitSelector;
use crate::rules::formula::{Formula, Operator};
use crate::rules::script::{Instruction, Owner, SummonParameters, TileSelector};
use crate::rules::{ControllerId, EntryId, Id, PaletteEntry, SideId, Value};

impl Resolver<'_> {
    /// Resolves one command of an event of `owner`. `Enable` and `Disable` get an empty list of
    /// scripts, which the caller fills in once all events are known.
    ///
    /// An arm with a unit selector resolves both arguments before it applies `?` to either, so
    /// that one run reports an error in each.
    pub(super) fn resolve_instruction(
        &mut self,
        file: &InstructionFile,
        owner: Owner,
        context: Context,
    ) -> Option<Instruction> {
        Some(match file {
            InstructionFile::Say(speaker, text) => {
                self.load_speaker(speaker);
                let speaker = self.resolve_unit_selector(speaker, context);
                let segments = self.parse_dialogue(text, true, context);
                Instruction::Say(Some(speaker?), segments?)
            }
            InstructionFile::Narrate(text) => {
                Instruction::Say(None, self.parse_dialogue(text, false, context)?)
            }
            InstructionFile::Backdrop(name) if name.value.as_ref()?.is_empty() => {
                Instruction::Backdrop(None)
            }
            InstructionFile::Backdrop(name) => {
                Instruction::Backdrop(Some(self.resolve_backdrop(name)?))
            }
            // `resolve_instructions` flattens these.
            InstructionFile::Choice(..) | InstructionFile::If(..) | InstructionFile::IfElse(..) => {
                return None;
            }
            InstructionFile::Camera(tiles) => {
                Instruction::Camera(self.resolve_tile_selector(tiles, context)?)
            }
            InstructionFile::Sound(name) => {
                Instruction::Sound(resolve_sound(name, self.assets, self.diagnostics)?)
            }
            InstructionFile::Music(name) => {
                Instruction::Music(resolve_music(name, self.assets, self.diagnostics)?)
            }
            InstructionFile::Effect(icon, tiles) => {
                let icon = self.resolve_icon(icon, None);
                Instruction::Effect(icon, self.resolve_tile_selector(tiles, context)?)
            }
            InstructionFile::Set(name, number) => {
                let var = self.resolve_number_var(name.get()?)?;
                Instruction::Set(var, Value::Number(number.value?))
            }
            InstructionFile::Add(name, number) => {
                Instruction::Add(self.resolve_number_var(name.get()?)?, number.value?)
            }
            InstructionFile::Roll(name, min, max) => {
                let min = self.resolve_number(min, "Roll", ROLL_RANGE)?;
                let max = self.resolve_number(max, "Roll", min..=*ROLL_RANGE.end())?;
                Instruction::Roll(self.resolve_number_var(name.get()?)?, min, max)
            }
            InstructionFile::Compute(name, formula) => {
                let var = self.resolve_number_var(name.get()?);
                let formula = self.resolve_script_formula(formula, None, context);
                Instruction::Compute(var?, formula?)
            }
            InstructionFile::SetFor(units, name, number)
            | InstructionFile::AddFor(units, name, number) => {
                let units = self.resolve_unit_selector(units, context);
                let var = self.resolve_unit_var(name);
                let mut formula = Formula::Number(number.value?);
                if let InstructionFile::AddFor(..) = file {
                    formula =
                        Formula::Binary(Operator::Add, Box::new([Formula::AssignedValue, formula]));
                }
                Instruction::ComputeFor(units?, var?, formula)
            }
            InstructionFile::ComputeFor(units, name, formula) => {
                let units = self.resolve_unit_selector(units, context);
                let var = self.resolve_unit_var(name);
                let formula = self.resolve_script_formula(formula, name.value.as_deref(), context);
                Instruction::ComputeFor(units?, var?, formula?)
            }
            InstructionFile::Remember(units, name, target) => {
                let units = self.resolve_unit_selector(units, context);
                let target = self.resolve_unit_selector(target, context);
                Instruction::Remember(units?, self.resolve_target_slot(name)?, Some(target?))
            }
            InstructionFile::Forget(units, name) => {
                let units = self.resolve_unit_selector(units, context);
                Instruction::Remember(units?, self.resolve_target_slot(name)?, None)
            }
            InstructionFile::Wait(turns) => {
                Instruction::Wait(self.resolve_unsigned(turns, "Wait", COUNT_RANGE)?)
            }
            InstructionFile::Switch(name, is_on) => {
                let value = Value::Switch(is_on.value?);
                Instruction::Set(self.resolve_var(name.get()?, &value)?, value)
            }
            InstructionFile::Text(name, text) => {
                let value = Value::Text(self.resolve_text(text));
                Instruction::Set(self.resolve_var(name.get()?, &value)?, value)
            }
            InstructionFile::Show(group) => Instruction::Show(self.resolve_group(group.get()?)?),
            InstructionFile::Withdraw(units) => {
                Instruction::Withdraw(self.resolve_unit_selector(units, context)?)
            }
            InstructionFile::Summon(summon) => {
                Instruction::Summon(self.resolve_summon(summon.get()?, owner, context)?)
            }
            InstructionFile::Replace(outgoing, incoming_id) => {
                let outgoing = self.resolve_unit_selector(outgoing, context);
                let incoming = self.resolve_single_unit(incoming_id);
                let (outgoing, incoming) = outgoing.zip(incoming)?;
                self.replacements.push(Replacement { outgoing, incoming, span: incoming_id.span? });
                Instruction::Replace(outgoing, incoming)
            }
            InstructionFile::Move(units, tiles) => {
                let units = self.resolve_unit_selector(units, context);
                let tiles = self.resolve_tile_selector(tiles, context);
                Instruction::Move(units?, tiles?)
            }
            InstructionFile::Join(units, side) => {
                let units = self.resolve_unit_selector(units, context);
                let side = self.resolve_side(side);
                Instruction::Join(units?, side?)
            }
            InstructionFile::Orders(units, ai) => {
                let units = self.resolve_unit_selector(units, context);
                let controller = self.resolve_ai(ai.value.as_ref()?, None);
                Instruction::Orders(units?, controller)
            }
            InstructionFile::Change(units, change) => {
                let units = self.resolve_unit_selector(units, context);
                let change = self.resolve_change(change.value.as_ref()?);
                Instruction::Change(units?, change?)
            }
            InstructionFile::Hurt(units, amount) => {
                let units = self.resolve_unit_selector(units, context);
                let amount = self.resolve_number(amount, "Hurt", POOL_RANGE);
                Instruction::Hurt(units?, amount?)
            }
            InstructionFile::Heal(units, amount) => {
                let units = self.resolve_unit_selector(units, context);
                let amount = self.resolve_number(amount, "Heal", POOL_RANGE);
                Instruction::Heal(units?, amount?)
            }
            InstructionFile::Refresh(units) => {
                Instruction::Refresh(self.resolve_unit_selector(units, context)?)
            }
            InstructionFile::Revive(units, percent) => {
                let units = self.resolve_unit_selector(units, context);
                let percent = self.resolve_number(percent, "Revive", NONZERO_PERCENT_RANGE);
                Instruction::Revive(units?, percent?)
            }
            InstructionFile::AddState(units, id) => {
                let units = self.resolve_unit_selector(units, context);
                let status = self.statuses.look_up_field(id, self.diagnostics);
                Instruction::AddState(units?, status?)
            }
            InstructionFile::RemoveState(units, id) => {
                let units = self.resolve_unit_selector(units, context);
                let status = self.statuses.look_up_field(id, self.diagnostics);
                Instruction::RemoveState(units?, status?)
            }
            InstructionFile::Terrain(tiles, id) => {
                let tiles = self.resolve_tile_selector(tiles, context);
                let terrain = self.terrain.look_up_field(id, self.diagnostics);
                Instruction::Terrain(tiles?, terrain?)
            }
            InstructionFile::Give(units, id) => {
                let units = self.resolve_unit_selector(units, context);
                let item = self.items.look_up_field(id, self.diagnostics);
                Instruction::Give(units?, item?)
            }
            InstructionFile::Take(units, id) => {
                let units = self.resolve_unit_selector(units, context);
                let item = self.items.look_up_field(id, self.diagnostics);
                Instruction::Take(units?, item?)
            }
            InstructionFile::Enable(id) => {
                id.get().map(|_| Instruction::Switch(Arc::default(), true))?
            }
            InstructionFile::Disable(id) => {
                id.get().map(|_| Instruction::Switch(Arc::default(), false))?
            }
            InstructionFile::Win => Instruction::Win,
            InstructionFile::Lose => Instruction::Lose,
        })
    }

    fn resolve_tile_selector(
        &mut self,
        field: &SpannedField<TileSelectorFile>,
        context: Context,
    ) -> Option<TileSelector> {
        let (file, span) = field.get()?;
        match file {
            TileSelectorFile::Tile(x, y) => {
                let tile = (x.value?, y.value?);
                self.resolve_tile((&tile, span)).map(TileSelector::Tile)
            }
            TileSelectorFile::Place(id) => self.resolve_region(id.get()?).map(TileSelector::Place),
            TileSelectorFile::Aimed if self.has_aimed_tile => Some(TileSelector::Aimed),
            TileSelectorFile::Aimed => {
                self.diagnostics.add_error(span, "`Aimed` is valid only if `on` is `CommandAt`");
                None
            }
            TileSelectorFile::At(units) => {
                self.resolve_unit_selector(units, context).map(TileSelector::At)
            }
        }
    }

    fn resolve_summon(
        &mut self,
        (file, span): Spanned<SummonFile>,
        owner: Owner,
        context: Context,
    ) -> Option<SummonParameters> {
        let sources = [("copy", file.copy.span), ("character", file.character.span)];
        self.require_exactly_one(&sources, span);
        let defaults_to_summoner = file.character.is_given() && context >= Context::Unit;
        let default_tiles = defaults_to_summoner.then_some(TileSelector::At(UnitSelector::Me));
        let at = self.resolve_tile_selector(&file.at, context).or(default_tiles);
        let count = self.resolve_unsigned(&file.count, "count", SPAWN_COUNT_RANGE).unwrap_or(1);
        let lifetime = self.resolve_unsigned(&file.turns, "turns", COUNT_RANGE);
        let max_count = self.resolve_unsigned(&file.most, "most", COUNT_RANGE);
        let entry = if file.copy.is_given() {
            self.resolve_copied_entry(file)?
        } else {
            self.add_summoned_entry(file, span)?
        };
        // The index can be out of bounds, because invalid entries are dropped.
        let lacks_tiles =
            self.entries.rows().get(entry.index()).is_some_and(|entry| entry.tiles.is_empty());
        if at.is_none() && !file.at.is_given() && lacks_tiles {
            self.diagnostics.add_missing_field(span, "at");
        }
        let joins_summoner =
            owner != Owner::Level && file.character.is_given() && !file.side.is_given();
        Some(SummonParameters { entry, joins_summoner, at, count, lifetime, max_count })
    }

    /// Resolves the entry of `Summon(copy: ...)`.
    fn resolve_copied_entry(&mut self, file: &SummonFile) -> Option<EntryId> {
        if let Some(span) = file.level.span.or(file.ai.span).or(file.side.span) {
            let message = "`level`, `ai` and `side` can't be used with `copy`, which takes them \
                           from the copied entry";
            self.diagnostics.add_error(span, message);
        }
        self.resolve_entry_id(&file.copy)
    }

    /// Adds an entry with no initial units for `Summon(character: ...)`.
    fn add_summoned_entry(&mut self, file: &SummonFile, span: Span) -> Option<EntryId> {
        let entry_file = EntryFile {
            character: file.character.clone(),
            level: file.level.clone(),
            ai: file.ai.clone(),
            ..EntryFile::default()
        };
        let side = self.resolve_side(&file.side).unwrap_or(SideId::ENEMY);
        let id = format!("{}#{}", file.character.value.as_ref()?, self.entries.len() + 1);
        let is_hostile = side != SideId::PARTY;
        let entry = self.resolve_unplaced_entry(&entry_file, span, side, is_hostile)?;
        // The player never controls a summoned character, even in the party.
        let controller = if file.ai.is_given() { entry.controller } else { ControllerId::NO_RULES };
        Some(self.entries.push(PaletteEntry { id, controller, ..entry }))
    }
}
