//! Shell quoting for the paths in suggested commands.

use std::path::Path;

/// Quotes `path` as one argument for this platform's shell.
pub(super) fn quote_path(path: &Path) -> String {
    let mut path = path.display().to_string();
    // A leading `-` would be parsed as an option.
    if path.starts_with('-') {
        path.insert_str(0, "./");
    }
    if cfg!(windows) { quote_for_cmd(&path) } else { quote_for_sh(&path) }
}

/// Whether `text` has a character that is neither alphanumeric nor in `safe_symbols`.
fn needs_quotes(text: &str, safe_symbols: &str) -> bool {
    text.chars().any(|character| !character.is_alphanumeric() && !safe_symbols.contains(character))
}

fn quote_for_cmd(path: &str) -> String {
    if needs_quotes(path, r"_-./\:") {
        // `%` is expanded within quotes, and can be escaped only outside them.
        format!("\"{}\"", path.replace('%', "\"^%\""))
    } else {
        path.into()
    }
}

/// Prefers double quotes, with which the command also works in cmd.exe.
fn quote_for_sh(path: &str) -> String {
    if !needs_quotes(path, "_-./") {
        path.into()
    } else if path.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", path.replace('\'', r"'\''"))
    } else {
        format!("\"{path}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::{quote_for_cmd, quote_for_sh};

    #[test]
    fn cmd_path_is_quoted_only_if_it_has_special_characters() {
        assert_eq!(quote_for_cmd(r"C:\levels\a.ron"), r"C:\levels\a.ron");
        assert_eq!(quote_for_cmd(r"my levels\a&b's.ron"), r#""my levels\a&b's.ron""#);
    }

    #[test]
    fn cmd_quoting_prevents_variable_expansion() {
        assert_eq!(quote_for_cmd("%PATH%.ron"), r#"""^%"PATH"^%".ron""#);
    }

    #[test]
    fn sh_quoting_prefers_double_quotes() {
        assert_eq!(quote_for_sh("my level's.ron"), r#""my level's.ron""#);
    }

    #[test]
    fn sh_quoting_prevents_variable_expansion() {
        assert_eq!(quote_for_sh("$HOME's.ron"), r"'$HOME'\''s.ron'");
    }
}
