//! The high-contrast theme. It maps the colors of the finished element tree, so no view needs to know
//! of it.

use bevy::prelude::*;

use super::Element;
use super::element::{Border, Content};

/// Colors with a lower relative luminance are backgrounds for light text, or text on a light background.
const MAX_DARK_LUMINANCE: f32 = 0.2;
/// The backgrounds of screens and cards become black.
const MAX_BLACK_LUMINANCE: f32 = 0.03;
/// The factor for the luminance of the other dark colors.
const DARKENING_FACTOR: f32 = 0.3;
const MIN_LIGHT_LUMINANCE: f32 = 0.62;

pub(super) fn apply_high_contrast(element: &mut Element) {
    let style = &mut element.style;
    style.background = style.background.map(increase_contrast);
    let outline = Color::WHITE.with_alpha(style.background.map_or(1.0, |color| color.alpha()));
    if let Content::Text(text) = &mut element.content {
        text.color = increase_contrast(text.color);
    }
    style.border = style.border.map(|border| match border {
        Border::Plain(color) => Border::Plain(increase_contrast(color)),
        Border::Bevel => Border::Plain(outline),
    });
    element.children.iter_mut().for_each(apply_high_contrast);
}

/// Moves `color` towards black or white, whichever is nearer, and keeps its hue and alpha.
fn increase_contrast(color: Color) -> Color {
    let linear = color.to_linear();
    let luminance = linear.luminance();
    let (target, factor) = if luminance < MAX_BLACK_LUMINANCE {
        (LinearRgba::BLACK, 1.0)
    } else if luminance < MAX_DARK_LUMINANCE {
        (LinearRgba::BLACK, 1.0 - DARKENING_FACTOR)
    } else if luminance < MIN_LIGHT_LUMINANCE {
        (LinearRgba::WHITE, (MIN_LIGHT_LUMINANCE - luminance) / (1.0 - luminance))
    } else {
        return color;
    };
    linear.mix(&target.with_alpha(linear.alpha), factor).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::ui::theme::*;

    const TEXT_COLORS: [Color; 8] =
        [TEXT, TEXT_MUTED, TEXT_FAINT, GOLD, LIGHT_BLUE, ORANGE, LIGHT_PURPLE, GREEN];
    const BUTTON_COLORS: [Color; 5] = [BUTTON, BLUE, RED, DARK_RED, PURPLE];

    /// The contrast ratio of WCAG 2.
    fn compute_contrast(light: Color, dark: Color) -> f32 {
        (light.to_linear().luminance() + 0.05) / (dark.to_linear().luminance() + 0.05)
    }

    #[test]
    fn the_standard_theme_meets_level_aa() {
        let on_panels = TEXT_COLORS.map(|text| (text, PANEL));
        for (text, background) in
            on_panels.into_iter().chain(BUTTON_COLORS.map(|color| (TEXT, color)))
        {
            assert!(compute_contrast(text, background) >= 4.5, "{text:?} on {background:?}");
        }
    }

    #[test]
    fn the_high_contrast_theme_meets_level_aaa() {
        for text in TEXT_COLORS {
            for background in BUTTON_COLORS.into_iter().chain([BACKGROUND, PANEL]) {
                let ratio =
                    compute_contrast(increase_contrast(text), increase_contrast(background));
                assert!(ratio >= 7.0, "{text:?} on {background:?} has a ratio of {ratio}");
            }
        }
    }
}
