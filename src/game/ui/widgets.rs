//! Constructors for the elements that every screen is made of. Each is named for the widget that it
//! returns.

mod markup_text;

use bevy::prelude::*;

pub use markup_text::rich_text;

use super::element::{Border, Content, Motion, TextFieldContent};
use super::{Action, DialogAction, Element, ImageSource, Layout, theme};
use crate::game::assets::{Illustration, SpriteCell};
use crate::game::input::{InputAction, TextInput};
use crate::rules::Stat;

pub fn row(gap: f32) -> Element {
    Element::new(Node {
        align_items: AlignItems::Center,
        column_gap: px(gap),
        row_gap: px(gap),
        flex_shrink: 0.0,
        ..default()
    })
}

pub fn column(gap: f32) -> Element {
    Element::new(Node {
        flex_direction: FlexDirection::Column,
        row_gap: px(gap),
        flex_shrink: 0.0,
        ..default()
    })
}

/// Arranges `children` side by side, or vertically in portrait orientation.
pub fn responsive_columns(layout: &Layout, children: impl IntoIterator<Item = Element>) -> Element {
    if layout.is_portrait() {
        return column(10.0).children(children);
    }
    row(12.0)
        .style(|node| node.align_items = AlignItems::Start)
        .children(children.into_iter().map(Element::grow))
}

/// Takes up the remaining space.
pub fn spacer() -> Element {
    Element::default().grow()
}

pub fn card() -> Element {
    framed_column(16.0)
}

fn framed_column(corner_size: f32) -> Element {
    let content = Content::Frame { corner_size, tint: Color::WHITE };
    Element { content, ..column(8.0) }
        .padding(14.0, 12.0)
        .background(theme::PANEL)
        .corner_radius(0.4 * corner_size)
        .block_pointer()
}

/// A titled box within a dialog.
pub fn section(title: &str) -> Element {
    column(6.0)
        .padding(12.0, 10.0)
        .background(theme::BACKGROUND)
        .corner_radius(8.0)
        .child(Element::text(title, 15.0, theme::GOLD).display_font())
}

/// The title of a screen or a dialog.
pub fn title(text: impl Into<String>) -> Element {
    Element::text(text, 26.0, theme::GOLD).display_font()
}

pub fn heading(text: impl Into<String>) -> Element {
    Element::text(text, 19.0, theme::TEXT).display_font()
}

/// A short, dark text on a pill of `color`.
pub fn badge(text: impl Into<String>, color: Color) -> Element {
    let text = Element::text(text, 12.0, theme::OUTLINE).bold().no_wrap();
    row(0.0).center().padding(6.0, 0.0).corner_radius(9.0).background(color).child(text)
}

pub fn stat_icon(stat: &Stat, size: f32) -> Element {
    icon(SpriteCell::icon_or(&stat.appearance.sprite, "star"), size)
}

/// The name of `stat`, in its color.
pub fn stat_name(stat: &Stat) -> Element {
    let color = theme::get_color_or(stat.appearance.color, theme::TEXT_MUTED);
    caption(&stat.label.name).color(color).no_wrap()
}

pub fn body_text(text: impl Into<String>) -> Element {
    Element::text(text, theme::BODY_FONT_SIZE, theme::TEXT)
}

/// Small, muted text.
pub fn caption(text: impl Into<String>) -> Element {
    Element::text(text, 13.0, theme::TEXT_MUTED)
}

/// A square image whose sides are `size` long.
pub fn icon(cell: SpriteCell, size: f32) -> Element {
    Element::image(ImageSource::Cell(cell)).size(size, size)
}

/// An image that covers `size`. It is cropped, and never stretched.
pub fn illustration(image: Illustration, size: Vec2) -> Element {
    let aspect_ratio = size.x.max(1.0) / size.y.max(1.0);
    Element::image(ImageSource::Cropped(image, aspect_ratio)).size(size.x, size.y)
}

/// The [`illustration`] for `name`, which is a built-in backdrop or the path of an image.
pub fn backdrop(name: &str, size: Vec2) -> Element {
    illustration(Illustration::for_backdrop(name), size)
}

/// The children of a list row: an icon, a bold `title` with `suffix` to its right, and `description`
/// below them.
pub fn list_entry(cell: SpriteCell, title: &str, suffix: &str, description: &str) -> [Element; 2] {
    let header = row(6.0)
        .child(body_text(title).bold().grow())
        .child(caption(suffix).color(theme::LIGHT_BLUE).no_wrap());
    let description =
        (!description.is_empty()).then(|| rich_text(description, 13.0, theme::TEXT_MUTED));
    [icon(cell, 28.0), column(0.0).grow().child(header).children(description)]
}

/// A button without children. `label` is not shown: it identifies the button to the probe.
pub fn empty_button(label: impl Into<String>, action: impl Into<Action>) -> Element {
    button_frame().on_press(label, action)
}

fn button_frame() -> Element {
    let mut frame = row(8.0).padding(14.0, 4.0).background(theme::BUTTON).corner_radius(8.0);
    frame.style.border = Some(Border::Bevel);
    frame.style(|node| {
        node.min_height = px(40);
        node.border = UiRect { bottom: px(3), ..UiRect::all(px(1)) };
    })
}

pub fn button(label: impl Into<String>, action: impl Into<Action>) -> Element {
    // Not generic, so that the download has one copy of it.
    fn build_button(label: String, action: Action) -> Element {
        let text = body_text(&label).no_wrap();
        empty_button(label, action).center().child(text)
    }
    build_button(label.into(), action.into())
}

/// The button for a screen's main action.
pub fn primary_button(label: impl Into<String>, action: impl Into<Action>) -> Element {
    button(label, action).background(theme::BLUE)
}

/// A button whose action destroys something. `label` must name that action.
pub fn danger_button(label: impl Into<String>, action: impl Into<Action>) -> Element {
    button(label, action).background(theme::RED)
}

/// A row with `label`, and `value_text` between two arrows. A press elsewhere on it acts as `next`.
pub fn stepper(
    label: &str,
    value_text: &str,
    previous: impl Into<Action>,
    next: impl Into<Action>,
) -> Element {
    // Not generic, so that the download has one copy of it.
    fn build_stepper(label: &str, value_text: &str, previous: Action, next: Action) -> Element {
        let build_arrow = |name: &str, symbol: &str, action: &Action| {
            row(0.0)
                .center()
                .size(40.0, 36.0)
                .corner_radius(6.0)
                .on_press(format!("{label}: {name}"), action.clone())
                .accessible_label(format!("{label}: {name}"))
                .repeatable()
                .skip_focus()
                .child(Element::text(symbol, 24.0, theme::GOLD).bold().no_wrap())
        };
        let value = body_text(value_text).bold().color(theme::GOLD).justify(Justify::Center);
        let value = value.flash_on_change(value_text).grow();
        let control = row(0.0).style(|node| node.width = percent(60)).children([
            build_arrow("previous", "‹", &previous),
            value,
            build_arrow("next", "›", &next),
        ]);
        empty_button(label, next.clone())
            .on_adjust(previous, next)
            .repeatable()
            .style(|node| node.padding = UiRect::left(px(12)))
            .children([body_text(label).grow(), control])
    }
    build_stepper(label, value_text, previous.into(), next.into())
}

/// A field that takes the keyboard while it is shown. [`TextInput`] holds its current text, which
/// starts as `initial_text`. `placeholder` is shown while that is empty.
pub fn text_field(
    text_input: &TextInput,
    initial_text: &str,
    placeholder: &str,
    max_length: usize,
) -> Element {
    let content = TextFieldContent { initial_text: initial_text.into(), max_length };
    let field = Element { content: Content::TextField(content), ..default() }.grow();
    let padding = Vec2::new(12.0, 10.0);
    let is_empty = text_input.text.as_deref().unwrap_or(initial_text).is_empty();
    let placeholder = is_empty.then(|| {
        let caret_offset = Vec2::new(3.0, 0.0);
        body_text(placeholder).color(theme::TEXT_MUTED).no_wrap().position(padding + caret_offset)
    });
    row(0.0)
        .padding(padding.x, padding.y)
        .background(theme::BACKGROUND)
        .corner_radius(8.0)
        .clip()
        .child(field)
        .children(placeholder)
}

/// A labelled bar that is filled to `value` out of `max_value`.
pub fn progress_bar(label: &str, value: i32, max_value: i32, color: Color) -> Element {
    let width = (100.0 * value as f32 / max_value.max(1) as f32).clamp(0.0, 100.0);
    let mut fill = Element::default()
        .background(color)
        .corner_radius(5.0)
        .style(|node| node.width = percent(width));
    fill.style.motion = Motion::Width(width);
    let track = Element::default()
        .background(theme::BACKGROUND)
        .corner_radius(5.0)
        .grow()
        .style(|node| node.height = px(10))
        .child(fill);
    row(6.0)
        .child(caption(label).no_wrap().style(|node| node.min_width = px(20)))
        .child(track)
        .child(Element::text(format!("{value}/{max_value}"), 13.0, theme::TEXT).bold().no_wrap())
}

/// A dialog's title, with the button that closes the dialog.
pub fn dialog_header(text: &str) -> Element {
    let close_button = primary_button("Close", DialogAction::Close).shortcut(InputAction::Back);
    row(8.0).children([title(text).grow(), close_button])
}

/// A modal card in the middle of a dimmed screen. `menu_name` identifies it to the probe. A press
/// outside the card presses the button whose shortcut is [`InputAction::Back`].
pub fn dialog(
    menu_name: &'static str,
    width: f32,
    children: impl IntoIterator<Item = Element>,
) -> Element {
    let mut card =
        framed_column(28.0).padding(22.0, 20.0).scroll_y().key(menu_name).menu(menu_name).style(
            |node| {
                node.row_gap = px(12);
                node.width = px(width);
                node.max_width = percent(94);
                node.max_height = percent(94);
            },
        );
    card.style.motion = Motion::Enter;
    let mut backdrop = Element::overlay().background(theme::BACKGROUND.with_alpha(0.8));
    backdrop.input.is_backdrop = true;
    backdrop.center().modal().block_pointer().child(card.children(children))
}
