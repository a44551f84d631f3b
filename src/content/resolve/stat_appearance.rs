//! Resolves the fields that determine how a stat is shown.

use std::sync::LazyLock;

use super::Resolver;
use crate::content::deserialize::deserialize_source;
use crate::content::diagnostics::Diagnostics;
use crate::content::field::Map;
use crate::content::file::{StatFile, Text};
use crate::content::shipped;
use crate::content::source::Source;
use crate::rules::{Rgb, StatAppearance, StatId};

/// The current built-in `stats` table. It provides the icon and the color of a built-in stat whose
/// definition omits them: a level's own, or one in the archived data that a save refers to.
static BUILT_IN_STATS: LazyLock<Map<StatFile>> = LazyLock::new(|| {
    let source = Source::new("stats.ron", shipped::get_embedded_file(shipped::DATA, "stats.ron"));
    deserialize_source(source, &mut Diagnostics::default()).map_or_default(|(stats, _)| stats)
});

impl Resolver<'_> {
    /// Resolves the appearance of the stat `id`, which files call `name`.
    pub(super) fn resolve_stat_appearance(
        &mut self,
        id: StatId,
        name: &str,
        file: &StatFile,
    ) -> StatAppearance {
        if id == StatId::HP
            && let Some((true, span)) = file.hidden.get()
        {
            self.diagnostics.add_error(span, "HP can't be hidden");
        }
        for span in [file.loss_colour.span, file.gain_colour.span].into_iter().flatten() {
            if !id.is_pool() {
                let message = "only a `consumable` stat has `loss_colour` or `gain_colour`";
                self.diagnostics.add_error(span, message);
            }
        }
        let mut appearance = StatAppearance {
            is_hidden: file.hidden.is_true(),
            sprite: self.resolve_icon(&file.look, None),
            color: self.resolve_color(&file.colour, "colour"),
            loss_color: self.resolve_color(&file.loss_colour, "loss_colour"),
            gain_color: self.resolve_color(&file.gain_colour, "gain_colour"),
        };
        if id.is_built_in()
            && let Some((.., built_in)) = BUILT_IN_STATS.pairs().find(|&(key, ..)| key == name)
            && let Some(built_in) = &built_in.value
        {
            if appearance.sprite.is_empty() {
                appearance.sprite = built_in.look.value.clone().unwrap_or_default();
            }
            appearance.color =
                appearance.color.or_else(|| parse_color(built_in.colour.value.as_ref()?));
        }
        appearance
    }

    pub(super) fn resolve_color(&mut self, field: &Text, field_name: &str) -> Option<Rgb> {
        let (text, span) = field.get()?;
        let color = parse_color(text);
        if color.is_none() {
            let message =
                format!("`{field_name}` must be `#` and six hexadecimal digits, such as `#ff9468`");
            self.diagnostics.add_error(span, message);
        }
        color
    }
}

/// Parses `#rrggbb`.
fn parse_color(text: &str) -> Option<Rgb> {
    let digits = text.strip_prefix('#')?;
    if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}
