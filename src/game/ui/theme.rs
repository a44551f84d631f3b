//! The color palette and the standard font size.

use bevy::color::Color;

use crate::game::assets::Team;
use crate::rules::Rgb;

pub const BODY_FONT_SIZE: f32 = 15.0;

pub const BACKGROUND: Color = from_hex(0x1e1817);
pub const PANEL: Color = from_hex(0x362a25);
pub const BUTTON: Color = from_hex(0x594435);
pub const OUTLINE: Color = from_hex(0x241b1a);
pub const TEXT: Color = from_hex(0xf8f0de);
pub const TEXT_MUTED: Color = from_hex(0xd6c6ae);
pub const TEXT_FAINT: Color = from_hex(0xab9881);

pub const FRAME: Color = from_hex(0x9a7746);
pub const GOLD: Color = from_hex(0xffe08a);
pub const BLUE: Color = from_hex(0x2f64c2);
pub const LIGHT_BLUE: Color = from_hex(0x7db4ff);
pub const RED: Color = from_hex(0xb63a27);
pub const DARK_RED: Color = from_hex(0x5a2b27);
pub const ORANGE: Color = from_hex(0xff9468);
pub const PURPLE: Color = from_hex(0x7d43bd);
pub const LIGHT_PURPLE: Color = from_hex(0xcda2ff);
pub const GREEN: Color = from_hex(0x74d690);

/// Converts an sRGB value of the form `0xRRGGBB`.
const fn from_hex(value: u32) -> Color {
    let [_, red, green, blue] = value.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

/// Converts a designer's `color`, or returns `fallback` if there is none.
pub fn get_color_or(color: Option<Rgb>, fallback: Color) -> Color {
    color.map_or(fallback, |[red, green, blue]| Color::srgb_u8(red, green, blue))
}

pub fn get_team_color(team: Team) -> Color {
    match team {
        Team::Party => LIGHT_BLUE,
        Team::Enemy => ORANGE,
        Team::Guest => GREEN,
        Team::Rival => LIGHT_PURPLE,
    }
}
