//! Measures and splits text in scripts that have wide characters, or no spaces between words.

use icu_segmenter::LineSegmenter;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Whether a line may break beside `symbol` without a space, as in Japanese and Chinese.
pub fn is_wide(symbol: char) -> bool {
    symbol.width() == Some(2)
}

/// Returns the width of `text` in Latin characters.
pub fn count_columns(text: &str) -> usize {
    text.width()
}

/// Lists the byte offsets within `text` at which a line may break beside a wide character. The rules are
/// those of Unicode, so no line starts with `。` or ends with `「`.
pub(super) fn list_unspaced_breaks(text: &str) -> Vec<usize> {
    if !text.contains(is_wide) {
        return Vec::new();
    }
    let segmenter = LineSegmenter::new_for_non_complex_scripts(Default::default());
    let is_unspaced = |&offset: &usize| {
        let (before, after) = text.split_at(offset);
        before.ends_with(|symbol: char| !symbol.is_whitespace())
            && !after.is_empty()
            // A `{variable}` is replaced later, and must stay in one element.
            && before.rfind('{') <= before.rfind('}')
            && (before.ends_with(is_wide) || after.starts_with(is_wide))
    };
    segmenter.segment_str(text).filter(is_unspaced).collect()
}
