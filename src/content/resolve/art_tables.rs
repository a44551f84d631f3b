//! Resolves the `sprites`, `tiles` and `portraits` tables. It reads no image: `image_uses` loads those
//! that the level uses.

use std::sync::Arc;

use super::Resolver;
use super::image_uses::ImageReference;
use super::names::Definitions;
use crate::content::field::{List, Spanned, SpannedField};
use crate::content::file::{Number, PortraitFile, SpriteFile, Text, TileFile};
use crate::content::image::is_image_path;
use crate::content::layer::Layer;
use crate::content::limits::{FRAME_INDEX_RANGE, FRAME_RATE_RANGE, MAX_IMAGE_SIDE};
use crate::content::source::Span;
use crate::content::sprites::{SPRITE_CATALOG, TEAM_COLORS};
use crate::rules::art::{Art, ArtTable, FrameSheet, SpriteArt, TileArt, TileLayer};

const DEFAULT_FRAMES_PER_SECOND: u32 = 4;

type TileDefinitions<'a> = Definitions<'a, usize, TileFile>;

impl Resolver<'_> {
    pub(super) fn resolve_art_tables(&mut self, layers: &[Layer]) {
        let is_pixel_art = layers.iter().rev().find_map(|layer| layer.rules.pixel_art.value);
        let mut art = Art { is_pixel_art, ..Art::default() };
        for row in Definitions::<usize, _>::merge("sprite", layers, |layer| &layer.sprites).to_vec()
        {
            let name = self.declare_look(ArtTable::Sprites, row.id, row.span);
            let sprite = row.file.and_then(|file| self.resolve_sprite_art(&name, (file, row.span)));
            art.sprites.extend(sprite.map(|sprite| (name, sprite)));
        }
        let tiles = TileDefinitions::merge("tile", layers, |layer| &layer.tiles);
        for row in tiles.as_slice() {
            let name = self.declare_look(ArtTable::Tiles, row.id, row.span);
            let tile =
                row.file.and_then(|file| self.resolve_tile_art(&name, (file, row.span), &tiles));
            art.tiles.extend(tile.map(|tile| (name, tile)));
        }
        for row in Definitions::<usize, _>::merge("portrait", layers, |l| &l.portraits).to_vec() {
            let name = self.declare_look(ArtTable::Portraits, row.id, row.span);
            let paths = row.file.and_then(|file| self.resolve_expressions(&name, (file, row.span)));
            art.portraits.extend(paths.map(|paths| (name, paths)));
        }
        self.data.art = Arc::new(art);
    }

    /// Returns the qualified name of `id`. It is valid in a `look` even if the definition has errors.
    fn declare_look(&mut self, table: ArtTable, id: &str, span: Span) -> String {
        self.check_name(id, span);
        if is_image_path(id) {
            self.diagnostics.add_error(span, "an id can't end in `.png`, which marks a path");
        }
        let name = table.qualify_id(id);
        self.image_uses.references.entry(name.clone()).or_default();
        name
    }

    fn resolve_sprite_art(
        &mut self,
        name: &str,
        (file, span): Spanned<SpriteFile>,
    ) -> Option<SpriteArt> {
        let lists = [&file.idle, &file.walk, &file.attack, &file.hurt];
        let sheet = self.resolve_sheet(name, &file.sheet, &file.frame, &lists, span);
        let idle =
            if file.idle.is_given() { self.resolve_frames(&file.idle, "idle") } else { vec![0] };

        let max_color_count = TEAM_COLORS[0].len();
        self.check_list_length(&file.side_colors, max_color_count, "`side_colors`", "colours");
        let colors = file.side_colors.value.iter().flatten().take(max_color_count);
        Some(SpriteArt {
            frames_per_second: self.resolve_frame_rate(&file.fps),
            idle,
            walk: self.resolve_frames(&file.walk, "walk"),
            attack: self.resolve_frames(&file.attack, "attack"),
            hurt: self.resolve_frames(&file.hurt, "hurt"),
            side_colors: colors
                .filter_map(|text| self.resolve_color(text, "side_colors"))
                .collect(),
            sheet: sheet?,
        })
    }

    fn resolve_tile_art(
        &mut self,
        name: &str,
        (file, span): Spanned<TileFile>,
        tiles: &TileDefinitions,
    ) -> Option<TileArt> {
        let lists =
            [("variants", &file.variants), ("frames", &file.frames), ("joins", &file.joins)];
        self.require_exactly_one(&lists.map(|(field_name, list)| (field_name, list.span)), span);
        let sheet =
            self.resolve_sheet(name, &file.sheet, &file.frame, &lists.map(|(_, list)| list), span);
        let (field_name, list) = lists.into_iter().find(|(_, list)| list.is_given())?;
        let frames = self.resolve_frames(list, field_name);

        let layer = get_tile_layer(file);
        if let Some(span) = file.joins.span
            && !file.joins.len().is_multiple_of(TileArt::JOIN_FRAME_COUNT)
        {
            let message = "`joins` needs 5 frames for each step of its animation: isolated, \
                           horizontal, vertical, cross and full";
            self.diagnostics.add_error(span, message);
        }
        if let Some(span) = file.fps.span.filter(|_| file.variants.is_given()) {
            self.diagnostics.add_warning(span, "`fps` has no effect on `variants`; use `frames`");
        }
        let frames_per_second = self.resolve_frame_rate(&file.fps);
        Some(TileArt {
            layer,
            frames_per_second: if file.variants.is_given() { 0 } else { frames_per_second },
            ground: self.resolve_layer_name(&file.ground, TileLayer::Ground, tiles),
            meets: self.resolve_layer_name(&file.meets, TileLayer::Join, tiles),
            sheet: sheet.filter(|_| !frames.is_empty())?,
            frames,
        })
    }

    /// Returns the name of the sprite that is the `layer` of the tile or built-in look in `field`.
    fn resolve_layer_name(
        &mut self,
        field: &Text,
        layer: TileLayer,
        tiles: &TileDefinitions,
    ) -> String {
        let Some((id, span)) = field.get() else { return String::new() };
        let name = if let Some(row) = tiles.as_slice().iter().find(|row| row.id == id) {
            let has_layer = row.file.is_none_or(|file| get_tile_layer(file) == layer);
            if has_layer { ArtTable::Tiles.qualify_id(id) } else { String::new() }
        } else if let Some(look) = SPRITE_CATALOG.terrain.get(id) {
            if layer == TileLayer::Ground { look.ground.clone() } else { look.join.clone() }
        } else {
            let ids = tiles.as_slice().iter().map(|row| row.id);
            let names = ids.chain(SPRITE_CATALOG.iter_terrain_names());
            self.diagnostics.add_unknown_name(span, "tile", id, names);
            return String::new();
        };
        if name.is_empty() {
            let message = if layer == TileLayer::Ground {
                format!("`{id}` stands on a ground itself, so it can't be a `ground`")
            } else {
                format!("`{id}` has no `joins`, so it can't be in `meets`")
            };
            self.diagnostics.add_error(span, message);
        }
        name
    }

    /// An omitted expression has the neutral image.
    fn resolve_expressions(
        &mut self,
        name: &str,
        (file, span): Spanned<PortraitFile>,
    ) -> Option<[String; 4]> {
        self.require_field(&file.neutral, "neutral", span);
        let paths = [&file.neutral, &file.happy, &file.angry, &file.hurt]
            .map(|field| self.add_reference(name, ImageReference::for_image(field.get()?)));
        let neutral_path = paths[0].clone()?;
        Some(paths.map(|path| path.unwrap_or_else(|| neutral_path.clone())))
    }

    /// Resolves the fields `sheet` and `frame` of the definition `name`, which uses `frame_lists`.
    fn resolve_sheet(
        &mut self,
        name: &str,
        sheet: &Text,
        frame: &SpannedField<(i32, i32)>,
        frame_lists: &[&List<i32>],
        span: Span,
    ) -> Option<FrameSheet> {
        let path = self.require_field(sheet, "sheet", span);
        let (&(width, height), frame_span) = self.require_field(frame, "frame", span)?;
        if ![width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE as i32).contains(side)) {
            let message = format!(
                "`frame` must be from (1, 1) to ({MAX_IMAGE_SIDE}, {MAX_IMAGE_SIDE}), not ({width}, {height})"
            );
            self.diagnostics.add_error(frame_span, message);
            return None;
        }
        let frame_size = (width as u32, height as u32);
        let indices = frame_lists.iter().flat_map(|list| list.items());
        let reference = ImageReference {
            frame_size: Some((frame_size, frame_span)),
            last_frame: indices
                .filter(|(index, _)| FRAME_INDEX_RANGE.contains(index))
                .map(|(&index, span)| (index as u32, span))
                .max(),
            ..ImageReference::for_image(path?)
        };
        Some(FrameSheet { path: self.add_reference(name, reference)?, frame_size })
    }

    /// Records that the definition `name` needs an image. Returns its path, if that is of a PNG file.
    fn add_reference(&mut self, name: &str, reference: ImageReference) -> Option<String> {
        let path = reference.path.clone();
        if !is_image_path(&path) {
            self.diagnostics.add_error(reference.span, "this must be the path of a `.png` file");
            return None;
        }
        self.image_uses.references.entry(name.into()).or_default().push(reference);
        Some(path)
    }

    fn resolve_frames(&mut self, list: &List<i32>, field_name: &str) -> Vec<u32> {
        if let Some((_, span)) = list.get().filter(|(frames, _)| frames.is_empty()) {
            self.diagnostics.add_error(span, format!("`{field_name}` needs at least one frame"));
        }
        let indices = self.take_items(list, "frames");
        let resolve_index = |(&index, span): Spanned<i32>| {
            self.resolve_unsigned(&Number::new(span, index), field_name, FRAME_INDEX_RANGE)
        };
        indices.filter_map(resolve_index).collect()
    }

    fn resolve_frame_rate(&mut self, field: &Number) -> u32 {
        self.resolve_unsigned(field, "fps", FRAME_RATE_RANGE).unwrap_or(DEFAULT_FRAMES_PER_SECOND)
    }
}

fn get_tile_layer(file: &TileFile) -> TileLayer {
    if file.joins.is_given() {
        TileLayer::Join
    } else if file.prop.is_true() || file.ground.is_given() {
        TileLayer::Prop
    } else {
        TileLayer::Ground
    }
}
