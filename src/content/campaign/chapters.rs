//! Loads the `levels` of a campaign, and validates their fields.

use std::collections::BTreeMap;

use super::{Campaign, CampaignOrigin, Chapter};
use crate::content::diagnostics::Diagnostics;
use crate::content::field::{List, SpannedField};
use crate::content::file::{ChapterFile, Tile};
use crate::content::source::{Span, check_file_within};
use crate::rules::Level;

impl CampaignOrigin {
    pub(super) fn resolve_chapters(
        &self,
        list: &List<ChapterFile>,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Chapter> {
        let level_files = self.list_level_files();
        let mut chapters: Vec<Chapter> = Vec::new();
        for (index, (file, span)) in list.items().enumerate() {
            let default_position = compute_default_map_position(index, list.len());
            let Some(chapter) =
                self.resolve_chapter(file, span, default_position, &level_files, diagnostics)
            else {
                continue;
            };
            if chapters.iter().any(|earlier| earlier.id == chapter.id) {
                diagnostics.add_error(span, format!("`{}` is listed twice", chapter.id));
            }
            chapters.push(chapter);
        }
        chapters
    }

    fn resolve_chapter(
        &self,
        file: &ChapterFile,
        span: Span,
        default_position: (i32, i32),
        level_files: &[String],
        diagnostics: &mut Diagnostics,
    ) -> Option<Chapter> {
        if !file.file.is_given() {
            diagnostics.add_missing_field(span, "file");
        }
        let (file_name, name_span) = file.file.get()?;
        if !level_files.contains(file_name) {
            diagnostics.add_unknown_name(name_span, "level file", file_name, level_files);
            return None;
        }
        if let Self::Directory(directory) = self
            && check_file_within(directory, &directory.join(file_name)).is_err()
        {
            let message =
                format!("`{file_name}` must be a regular file in the campaign's directory");
            diagnostics.add_error(name_span, message);
            return None;
        }
        check_map_position(&file.at, diagnostics);
        let origin = self.find_level_origin(file_name)?;
        let result = origin.load();
        diagnostics.merge(result.diagnostics);
        let level = result.level?;
        check_shop(&file.shop, &level, diagnostics);
        Some(Chapter {
            id: file_name.clone(),
            origin,
            level,
            bundle: result.bundle,
            map_position: file.at.value.unwrap_or(default_position),
            shop: file.shop.items().map(|(item_id, _)| item_id.clone()).collect(),
            location_name: file.place.value.clone().unwrap_or_default(),
            is_side: file.side.is_true(),
            when: Vec::new(),
            predecessors: Vec::new(),
            number: 1,
        })
    }
}

pub(super) fn check_map_position(field: &SpannedField<Tile>, diagnostics: &mut Diagnostics) {
    let (width, height) = Campaign::MAP_SIZE;
    if let Some((&(x, y), position_span)) = field.get()
        && !((0..=width).contains(&x) && (0..=height).contains(&y))
    {
        let message = format!("`at` must be from (0, 0) to ({width}, {height}), not ({x}, {y})");
        diagnostics.add_error(position_span, message);
    }
}

/// Reports each id in `shop` that is not an item of `level` with a price.
fn check_shop(shop: &List<String>, level: &Level, diagnostics: &mut Diagnostics) {
    let items: BTreeMap<_, _> =
        level.data.items.rows().iter().map(|item| (&item.label.id, item)).collect();
    for (id, span) in shop.items() {
        match items.get(id) {
            None => diagnostics.add_unknown_name(span, "item", id, items.keys()),
            Some(item) if item.price == 0 => {
                diagnostics.add_error(span, format!("`{id}` has no `price`, so it can't be sold"));
            }
            Some(_) => {}
        }
    }
}

/// Lays the chapters out in a zigzag from the bottom left of the map to the top right.
fn compute_default_map_position(index: usize, chapter_count: usize) -> (i32, i32) {
    const LEFT: i32 = 150;
    const BOTTOM: i32 = 560;
    const WIDTH: i32 = 990;
    const HEIGHT: i32 = 400;
    const AMPLITUDE: i32 = 45;

    let index = index as i32;
    let last_index = (chapter_count as i32 - 1).max(1);
    let offset = if index % 2 == 0 { AMPLITUDE } else { -AMPLITUDE };
    (LEFT + WIDTH * index / last_index, BOTTOM - HEIGHT * index / last_index + offset)
}
