//! Selects the content files of a directory. `build.rs` applies the same filter to embedded files.

/// Whether `file_name` ends in one of `extensions`, ignoring case, and is not hidden. Operating
/// systems and text editors leave hidden files and backups beside the content.
pub fn is_content_file(file_name: &str, extensions: &[&str]) -> bool {
    let file_name = file_name.to_lowercase();
    !file_name.starts_with('.') && extensions.iter().any(|extension| file_name.ends_with(extension))
}

#[cfg(test)]
mod tests {
    use super::is_content_file;

    #[test]
    fn accepts_listed_extensions_and_rejects_hidden_and_backup_files() {
        let is_accepted = |file_name| is_content_file(file_name, &[".ron", ".txt"]);
        for file_name in ["skills.ron", "outlaws.txt", "LEVEL.RON"] {
            assert!(is_accepted(file_name), "{file_name}");
        }
        for file_name in [".DS_Store", "._skills.ron", "Thumbs.db", "skills.ron~", "#skills.ron#"] {
            assert!(!is_accepted(file_name), "{file_name}");
        }
    }
}
