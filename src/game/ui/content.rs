//! Converts the content of a reconciled element to Bevy's text and image components.

use bevy::input_focus::{FocusCause, InputFocus};
use bevy::prelude::*;
use bevy::text::{EditableText, FontHinting, LineHeight, Strikethrough, TextCursorStyle};
use bevy::ui::widget::{NodeImageMode, TextNodeFlags};

use super::element::{Content, FontFace, ImageContent, TextContent, TextFieldContent};
use super::{ImageSource, theme};
use crate::game::assets::{Fonts, GameAssets};

/// Relative to the font size.
const LINE_HEIGHT: f32 = 1.28;
/// The display face has smaller letters than the text face of the same size.
const DISPLAY_FONT_SCALE: f32 = 1.16;
/// The side of a corner of the frame's image, in pixels.
const FRAME_CORNER_SIZE: f32 = 32.0;

pub(super) fn apply_text_content(
    elements: Query<(Entity, Ref<Content>)>,
    fonts: Res<Fonts>,
    mut input_focus: ResMut<InputFocus>,
    mut commands: Commands,
) {
    for (entity, content) in &elements {
        if !content.is_changed() && !fonts.is_changed() {
            continue;
        }
        match &*content {
            Content::Text(text) => {
                let mut entity = commands.entity(entity);
                entity.insert(create_text(text, &fonts));
                if text.is_struck_out {
                    entity.insert(Strikethrough);
                } else {
                    entity.remove::<Strikethrough>();
                }
            }
            // Inserting the whole field again would discard what has been typed.
            Content::TextField(_) if !content.is_changed() => {
                commands
                    .entity(entity)
                    .insert(create_font(fonts.get_regular(), theme::BODY_FONT_SIZE));
            }
            Content::TextField(field) => {
                commands.entity(entity).insert(create_text_field(field, &fonts));
                // Only the focused field shows its caret.
                input_focus.set(entity, FocusCause::Navigated);
            }
            Content::None | Content::Image(_) | Content::Frame { .. } => {}
        }
    }
}

/// Images don't affect the layout, so a headless game doesn't decode them.
pub(super) fn apply_image_content(
    elements: Query<(Entity, Ref<Content>)>,
    mut assets: If<ResMut<GameAssets>>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    let has_new_art = assets.is_changed();
    let assets = assets.bypass_change_detection();
    for (entity, content) in &elements {
        let image = match &*content {
            _ if !has_new_art && !content.is_changed() => continue,
            Content::Image(image) => create_image(image, assets, &mut images),
            &Content::Frame { corner_size, tint } => {
                create_frame(assets.load_scene("frame", &mut images), corner_size, tint)
            }
            Content::None | Content::Text(_) | Content::TextField(_) => continue,
        };
        commands.entity(entity).insert(image);
    }
}

fn create_font(font: FontSource, font_size: f32) -> TextFont {
    TextFont { font, font_size: font_size.into(), ..default() }
}

fn create_text(content: &TextContent, fonts: &Fonts) -> impl Bundle {
    let (font, scale) = match content.face {
        FontFace::Regular => (fonts.get_regular(), 1.0),
        FontFace::Bold => (fonts.get_bold(), 1.0),
        FontFace::Display if fonts.has_custom_font() => (fonts.get_display(), 1.0),
        FontFace::Display => (fonts.get_display(), DISPLAY_FONT_SCALE),
    };
    // It selects the instance of a variable font. Each built-in face has one weight.
    let is_bold = content.face == FontFace::Bold && fonts.has_custom_font();
    let weight = if is_bold { FontWeight::BOLD } else { FontWeight::NORMAL };
    let line_break = if content.wraps { LineBreak::WordOrCharacter } else { LineBreak::NoWrap };
    (
        Text::new(&content.text),
        TextFont { weight, ..create_font(font, scale * content.font_size) },
        TextColor(content.color),
        TextLayout::new(content.justify, line_break),
        LineHeight::RelativeToFont(LINE_HEIGHT / scale),
    )
}

fn create_image(
    content: &ImageContent,
    assets: &mut GameAssets,
    images: &mut Assets<Image>,
) -> ImageNode {
    let (image, rect, image_mode) = match content.source {
        ImageSource::Cell(cell) => {
            let rect = assets.get_rect(cell);
            // `Auto` keeps the aspect ratio, and also has the layout measure the image.
            let is_square = (rect.width() - rect.height()).abs() < 0.5;
            let mode = if is_square { NodeImageMode::Stretch } else { NodeImageMode::Auto };
            (assets.get_image(cell), Some(rect), mode)
        }
        ImageSource::Whole(illustration) => {
            (assets.load_illustration(illustration, images).0, None, NodeImageMode::Auto)
        }
        ImageSource::Cropped(illustration, aspect_ratio) => {
            let (image, size) = assets.load_illustration(illustration, images);
            let visible_size = size.min(Vec2::new(size.y * aspect_ratio, size.x / aspect_ratio));
            let min = (size - visible_size) * Vec2::new(0.5, 1.0);
            (image, Some(Rect::from_corners(min, min + visible_size)), NodeImageMode::Stretch)
        }
    };
    ImageNode { image, rect, color: content.tint, flip_x: content.flip_x, image_mode, ..default() }
}

fn create_frame(image: Handle<Image>, corner_size: f32, color: Color) -> ImageNode {
    let slicer = TextureSlicer {
        border: BorderRect::all(FRAME_CORNER_SIZE),
        max_corner_scale: corner_size / FRAME_CORNER_SIZE,
        ..default()
    };
    let image_mode = NodeImageMode::Sliced(slicer);
    ImageNode { image, color, image_mode, visual_box: VisualBox::BorderBox, ..default() }
}

fn create_text_field(content: &TextFieldContent, fonts: &Fonts) -> impl Bundle {
    let editable_text = EditableText {
        max_characters: Some(content.max_length),
        ..EditableText::new(&content.initial_text)
    };
    (
        editable_text,
        create_font(fonts.get_regular(), theme::BODY_FONT_SIZE),
        TextColor(theme::TEXT),
        TextLayout::new(Justify::Left, LineBreak::WordOrCharacter),
        TextCursorStyle { color: theme::GOLD, selection_color: theme::BLUE, ..default() },
        TextNodeFlags::default(),
        FontHinting::Enabled,
        LineHeight::RelativeToFont(LINE_HEIGHT),
    )
}
