//! [`Element`], the plain value that describes a node of the UI. Sizes are in layout units.

mod interaction;
mod style;

use std::any::Any;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use bevy::prelude::*;
use rustc_hash::FxBuildHasher;

use super::action::Action;
use crate::game::assets::{Illustration, SpriteCell};
use crate::game::input::InputAction;

/// The parameters of a dialog or an embedded view. The system that builds it is registered with
/// [`ViewAppExt::add_view`](super::ViewAppExt::add_view).
pub trait View: Any + Send + Sync {}

pub type AnyView = Arc<dyn View>;

/// A node of the UI, with its children.
#[derive(Default)]
pub struct Element {
    pub(super) style: ElementStyle,
    pub(super) content: Content,
    pub(super) input: InputProperties,
    pub(super) semantics: Semantics,
    /// When this changes the entity is replaced, which resets its scroll position.
    pub(super) key: u64,
    pub(super) is_verbatim: bool,
    pub(super) embedded_view: Option<AnyView>,
    pub(super) children: Vec<Element>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct ElementStyle {
    pub node: Node,
    pub background: Option<Color>,
    /// Clockwise, in radians.
    pub rotation: f32,
    pub border: Option<Border>,
    pub motion: Motion,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Border {
    Plain(Color),
    /// The edges of a raised button, shaded from its background color.
    Bevel,
}

/// What starts an element's animation.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Motion {
    #[default]
    None,
    /// It grows to its size when it appears.
    Enter,
    /// It pulses when this hash changes.
    Pulse(u64),
    /// Its width, in percent, moves to each new value.
    Width(f32),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FontFace {
    Regular,
    Bold,
    Display,
}

/// What a screen reader is told about an element, besides its text.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Semantics {
    pub label: Option<String>,
    pub is_live: bool,
    pub is_modal: bool,
    pub is_disabled: bool,
}

#[derive(Component, Clone, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    None,
    Text(TextContent),
    Image(ImageContent),
    TextField(TextFieldContent),
    /// The decorated border of a card. `corner_size` is in layout units.
    Frame {
        corner_size: f32,
        tint: Color,
    },
}

#[derive(Clone, PartialEq)]
pub(super) struct TextContent {
    pub text: String,
    pub font_size: f32,
    pub color: Color,
    pub face: FontFace,
    pub wraps: bool,
    pub is_struck_out: bool,
    pub justify: Justify,
}

#[derive(Clone, PartialEq)]
pub(super) struct ImageContent {
    pub source: ImageSource,
    pub tint: Color,
    pub flip_x: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct TextFieldContent {
    pub initial_text: String,
    /// In characters.
    pub max_length: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ImageSource {
    Cell(SpriteCell),
    /// Scaled to fit into the element.
    Whole(Illustration),
    /// Cropped to this ratio of width to height, at its sides or at its top.
    Cropped(Illustration, f32),
}

/// How an element takes part in input. The builder methods describe each field.
#[derive(Default)]
pub(super) struct InputProperties {
    pub button: Option<ButtonProperties>,
    pub shortcut: Option<InputAction>,
    pub autofocus: bool,
    pub menu_name: Option<&'static str>,
    pub is_modal: bool,
    pub blocks_pointer: bool,
    pub viewport: Option<ViewportMode>,
    /// A click on it acts as [`InputAction::Back`].
    pub is_backdrop: bool,
    pub is_repeatable: bool,
    pub skips_focus: bool,
    pub tooltip: Option<String>,
    pub hover_value: Option<Box<dyn Any + Send + Sync>>,
}

pub(super) struct ButtonProperties {
    pub label: String,
    pub action: Action,
    /// The actions for the left and the right key.
    pub adjust_actions: Option<[Action; 2]>,
}

/// How the viewport onto the board treats input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ViewportMode {
    /// A drag pans the board.
    #[default]
    Pan,
    /// Like `Pan`, but clicks and keys stay queued unless a modal element is shown.
    DeferInput,
    /// A drag with the primary pointer draws a stroke.
    Draw,
}

impl Element {
    pub fn new(node: Node) -> Self {
        Self { style: ElementStyle { node, ..default() }, ..default() }
    }

    /// Covers its parent, and takes no space from its siblings.
    pub fn overlay() -> Self {
        Self::new(Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            ..default()
        })
    }

    pub fn text(text: impl Into<String>, font_size: f32, color: Color) -> Self {
        let text = TextContent {
            text: text.into(),
            font_size,
            color,
            face: FontFace::Regular,
            wraps: true,
            is_struck_out: false,
            justify: Justify::Left,
        };
        Self { content: Content::Text(text), ..default() }
    }

    pub fn image(source: ImageSource) -> Self {
        let image = ImageContent { source, tint: Color::WHITE, flip_x: false };
        Self { content: Content::Image(image), ..default() }
    }

    /// A placeholder for the element that the system registered for `view` builds. It lets a plugin
    /// embed the UI of a plugin that it cannot import. It must be the child of another element.
    pub fn view(view: impl View) -> Self {
        Self { embedded_view: Some(Arc::new(view)), ..default() }
    }

    pub fn child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Leaves any `{variable}` in its texts, and those of its descendants, as it is.
    pub fn verbatim(mut self) -> Self {
        self.is_verbatim = true;
        self
    }

    /// Identifies what the element shows. When `key` changes, its scroll position is reset.
    pub fn key(mut self, key: impl Hash) -> Self {
        self.key = FxBuildHasher.hash_one(key);
        self
    }
}

impl InputProperties {
    pub(super) fn is_hoverable(&self) -> bool {
        self.tooltip.is_some() || self.hover_value.is_some()
    }
}

impl Content {
    fn get_color_mut(&mut self) -> Option<&mut Color> {
        match self {
            Self::Text(text) => Some(&mut text.color),
            Self::Image(image) => Some(&mut image.tint),
            Self::Frame { tint, .. } => Some(tint),
            Self::None | Self::TextField(_) => None,
        }
    }
}
