//! Selects the cell of a sprite sheet that shows a unit, an item, a skill or an icon.

use std::ops::Range;

use bevy::prelude::*;

use super::Team;
use super::custom::ImageRole;
use crate::content::sprites::{SPRITE_CATALOG, SpriteSheet, is_custom_look};
use crate::rules::character::item::Item;
use crate::rules::data::{Database, Skill};
use crate::rules::status_effect::StatusEffect;
use crate::rules::{ActionKind, Battle, SkillKind, Tags, UnitId};

/// The border of a cell that is not sampled, in pixels, so that filtering reads no adjacent cell.
const CELL_INSET: f32 = 1.5;

/// One cell of a sprite sheet, or one of a level's own images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpriteCell {
    pub sheet: SpriteSheet,
    pub index: u32,
    /// If it is set, `sheet` and `index` are shown only while that image is not loaded.
    pub(super) custom: Option<CustomCell>,
    /// Selects the palette of [`SpriteSheet::Figures`], or of a level's own sprite.
    pub(super) team: Team,
}

/// One of a level's own images, sprites, tiles or portraits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CustomCell {
    pub key: u64,
    /// The posture or the expression.
    pub offset: u32,
    /// A frame of the sheet, which replaces the one that `offset` selects.
    pub frame_index: Option<u32>,
}

/// The two frames of a unit's sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Posture {
    #[default]
    Standing,
    Striking,
}

impl SpriteCell {
    /// Returns the cell at `offset`, modulo their count, of the art file `directory/name`. `name` may
    /// also be a level's own look.
    pub fn new(directory: &str, name: &str, offset: u32) -> Self {
        if is_custom_look(name) {
            let key = ImageRole::Cell.compute_key(name);
            let custom = Some(CustomCell { key, offset, frame_index: None });
            return Self { custom, ..Self::icon("skull") };
        }
        let indices = Self::get_index_range(directory, name);
        let sheet = SpriteSheet::ALL
            .into_iter()
            .find(|sheet| sheet.source_directories().contains(&directory))
            .unwrap_or(SpriteSheet::Sprites);
        let index = indices.start + offset % indices.len() as u32;
        Self { sheet, index, custom: None, team: Team::Party }
    }

    /// Returns the indices of the cells of the art file `directory/name`.
    pub fn get_index_range(directory: &str, name: &str) -> Range<u32> {
        let cells = SPRITE_CATALOG.cells.get(&format!("{directory}/{name}"));
        debug_assert!(cells.is_some(), "no art for {directory}/{name}");
        cells.map_or(0..1, |&(first, count)| first as u32..(first + count) as u32)
    }

    pub fn icon(name: &str) -> Self {
        Self::new("icons", name, 0)
    }

    /// Returns the icon `name`, or the icon `fallback_name` if `name` is empty.
    pub fn icon_or(name: &str, fallback_name: &str) -> Self {
        Self::icon(if name.is_empty() { fallback_name } else { name })
    }

    /// Returns a frame of the unit sprite `name`, in the colors of `team`.
    pub fn for_unit_sprite(name: &str, team: Team, posture: Posture) -> Self {
        Self { team, ..Self::new("units", name, posture as u32) }
    }

    pub fn for_unit(battle: &Battle, unit: UnitId) -> Self {
        let name = &battle.get_character(unit).appearance.sprite;
        Self::for_unit_sprite(name, Team::for_unit(battle, unit), Posture::Standing)
    }

    /// The base that a unit stands on. Each team has its own shape, so that teams don't differ by
    /// color alone.
    pub fn for_team_base(team: Team) -> Self {
        Self::icon(&format!("base_{}", team.get_icon_suffix()))
    }

    /// The emblem on a unit's health bar.
    pub fn for_team_emblem(team: Team) -> Self {
        Self::icon(&format!("side_{}", team.get_icon_suffix()))
    }

    pub fn for_item(item: &Item) -> Self {
        let fallback_name = if item.attack.is_some() {
            "sword"
        } else if item.effect.is_some() {
            "potion"
        } else {
            "bag"
        };
        Self::icon_or(&item.sprite, fallback_name)
    }

    pub fn for_skill(data: &Database, skill: &Skill) -> Self {
        if let Some(item) = skill.item {
            return Self::for_item(&data.items[item]);
        }
        if is_custom_look(&skill.sprite) {
            return Self::icon(&skill.sprite);
        }
        Self::icon(match skill.kind {
            SkillKind::Heal => "heart",
            SkillKind::Magic => "spark",
            SkillKind::Buff => "up",
            SkillKind::Debuff => "down",
            SkillKind::Physical if skill.range.0 > 1 => "bow",
            SkillKind::Physical => "sword",
        })
    }

    /// The icon of a duel action that uses no skill.
    pub fn for_action(kind: ActionKind) -> Self {
        Self::icon(match kind {
            ActionKind::Guard(_) => "shield",
            ActionKind::Charge(_) => "charge",
            ActionKind::BreakOff | ActionKind::Escape => "flee",
            _ => "hourglass",
        })
    }

    pub fn for_status(status: &StatusEffect) -> Self {
        let mut modifiers = status.bonus.values().chain(status.percent.values());
        let is_harmful = modifiers.any(|amount| amount < 0)
            || status.hp_per_turn < 0
            || status.changes_orders()
            || status.disables != Tags::NONE;
        Self::icon_or(&status.sprite, if is_harmful { "down" } else { "up" })
    }

    /// Returns the cell that is `offset` cells after this one.
    pub fn with_offset(self, offset: u32) -> Self {
        Self { index: self.index + offset, ..self }
    }

    /// Returns the cell's column and row.
    pub fn get_sheet_coordinates(self) -> UVec2 {
        let column_count = self.sheet.column_count();
        UVec2::new(self.index % column_count, self.index / column_count)
    }

    /// Returns the frame at `frame_index` of the same sheet, if this cell is a level's own.
    pub fn with_frame(self, frame_index: u32) -> Self {
        let frame_index = Some(frame_index);
        Self { custom: self.custom.map(|custom| CustomCell { frame_index, ..custom }), ..self }
    }

    /// Returns an offset from 0 to 1 that is the same for all the frames of a level's own look.
    pub fn compute_batch_depth(self) -> f32 {
        self.custom.map_or(0.0, |custom| (custom.key % 4096) as f32 / 4096.0)
    }

    /// Returns the cell's pixels within its built-in sheet.
    pub(super) fn get_built_in_rect(self) -> Rect {
        let cell_size = self.sheet.cell_pixels();
        let min = (self.get_sheet_coordinates() * cell_size).as_vec2();
        Rect::from_corners(min, min + cell_size as f32).inflate(-CELL_INSET)
    }
}
