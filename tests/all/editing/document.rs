//! Undo, saving, crash recovery, and external changes to a document's file.

use std::fs;
use std::path::PathBuf;

use sortie::editing::{Change, EditorDocument, ReloadResult};
use sortie::rules::Pos;
use sortie::storage::SaveRepository;
use tempfile::TempDir;

use super::{LEVEL, read_shipped_levels};
use crate::storage::{open_repository, to_windows_text};

/// Writes `text` to a file in a new directory, and opens it. Dropping the directory removes the file.
fn open_document(text: &str) -> (EditorDocument, PathBuf, TempDir) {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("a.ron");
    fs::write(&path, text).unwrap();
    (EditorDocument::open(&path).unwrap(), path, directory)
}

/// Paints `F` at column `x` of the map's second row.
fn paint_forest(document: &mut EditorDocument, x: i32, extends_last_step: bool) {
    let change = Change::Paint(vec![Pos::new(x, 1)], 'F');
    assert_eq!(document.apply_change(&change, extends_last_step), Ok(true));
}

fn write_snapshot(repository: &SaveRepository, document: &EditorDocument) {
    repository
        .write_project(document.path(), document.create_snapshot().as_ref(), |_| true)
        .unwrap();
}

#[test]
fn opening_and_saving_a_shipped_level_changes_no_byte() {
    for shipped_text in read_shipped_levels() {
        for text in [to_windows_text(&shipped_text), shipped_text] {
            let (mut document, path, _directory) = open_document(&text);
            // Removing the file forces the document to write it.
            fs::remove_file(&path).unwrap();
            document.reload();
            document.save().unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), text);
        }
    }
}

#[test]
fn a_stroke_is_undone_and_redone_as_one_step() {
    let (mut document, ..) = open_document(LEVEL);
    paint_forest(&mut document, 0, false);
    paint_forest(&mut document, 1, true);
    document.undo();
    assert_eq!(document.source().text(), LEVEL);
    assert!(!document.is_unsaved());
    assert!(!document.can_undo());
    document.redo();
    assert_eq!(document.source().text(), LEVEL.replace("..~.", "FF~."));
}

#[test]
fn an_external_change_is_merged_and_never_overwritten() {
    let (mut document, path, _directory) = open_document(LEVEL);
    paint_forest(&mut document, 0, false);
    let external_text = LEVEL.replace("A twin", "His brother");
    fs::write(&path, &external_text).unwrap();
    assert!(document.save().is_err());

    assert!(matches!(document.reload(), ReloadResult::Merged));
    assert!(!document.can_undo());
    document.save().unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), external_text.replace("..~.", "F.~."));
}

#[test]
fn a_file_with_a_syntax_error_is_not_overwritten() {
    let (mut document, path, _directory) = open_document(LEVEL);
    paint_forest(&mut document, 0, false);
    fs::write(&path, "(map: [").unwrap();
    assert!(matches!(document.reload(), ReloadResult::ParseError(_)));
    assert!(document.save().is_err());
    assert_eq!(document.source().text(), LEVEL.replace("..~.", "F.~."));
}

#[test]
fn a_conflict_loads_the_file_and_returns_the_discarded_text() {
    let (mut document, path, _directory) = open_document(LEVEL);
    paint_forest(&mut document, 0, false);
    // The external editor saves an incomplete file first.
    fs::write(&path, "(map: [").unwrap();
    document.reload();
    fs::write(&path, LEVEL.replace("..~.", "n.~.")).unwrap();
    assert!(matches!(document.reload(), ReloadResult::Conflict(text) if text.contains("F.~.")));
    assert!(document.source().text().contains("n.~."));
    assert!(!document.is_unsaved());
}

#[test]
fn unsaved_changes_survive_a_restart_and_an_external_change() {
    let text = to_windows_text(LEVEL);
    let (mut document, path, directory) = open_document(&text);
    let repository = open_repository(&directory.path().join("saves"));
    paint_forest(&mut document, 0, false);
    write_snapshot(&repository, &document);
    let external_text = text.replace("A twin", "His brother");
    fs::write(&path, &external_text).unwrap();

    let mut document = EditorDocument::open(&repository.list_projects().unwrap()[0].path).unwrap();
    let snapshot = repository.read_project(document.path()).unwrap().unwrap();
    document.restore_snapshot(snapshot, Vec::new());
    assert_eq!(document.source().text(), external_text.replace("..~.", "F.~."));

    document.undo();
    write_snapshot(&repository, &document);
    assert_eq!(document.source().text(), external_text);
    assert!(repository.list_projects().unwrap().is_empty());
}

#[test]
fn in_a_browser_undoing_recovered_changes_restores_the_opened_text() {
    let mut document = EditorDocument::from_files(&[("a.ron".into(), LEVEL.into())]).unwrap();
    paint_forest(&mut document, 0, false);
    let mut recovered = EditorDocument::from_name(document.path()).unwrap();
    recovered.restore_snapshot(document.create_snapshot().unwrap(), Vec::new());
    assert_eq!(recovered.source().text(), document.source().text());
    recovered.undo();
    assert_eq!(recovered.source().text(), LEVEL);
    assert!(!recovered.is_unsaved());
}

#[test]
fn a_campaign_cannot_be_opened_as_a_level() {
    for path in ["levels", "levels/campaign.ron"] {
        let diagnostics = EditorDocument::open(path.as_ref()).err().unwrap();
        assert!(diagnostics.render(false).contains("the editor opens one level at a time"));
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    /// Opens [`LEVEL`] through a symbolic link to a file with `mode`, and edits it. Returns the path of
    /// the link's target too.
    fn edit_through_link(mode: u32) -> (EditorDocument, PathBuf, TempDir) {
        let (_, target_path, directory) = open_document(LEVEL);
        let link_path = directory.path().join("link.ron");
        symlink(&target_path, &link_path).unwrap();
        fs::set_permissions(&target_path, PermissionsExt::from_mode(mode)).unwrap();
        let mut document = EditorDocument::open(&link_path).unwrap();
        paint_forest(&mut document, 0, false);
        (document, target_path, directory)
    }

    #[test]
    fn saving_keeps_a_symbolic_link_and_the_permissions() {
        let (mut document, target_path, _directory) = edit_through_link(0o640);
        document.save().unwrap();
        assert!(document.path().is_symlink());
        assert!(fs::read_to_string(&target_path).unwrap().contains("F.~."));
        assert_eq!(target_path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn saving_fails_while_the_file_is_read_only() {
        let (mut document, target_path, _directory) = edit_through_link(0o440);
        let expected = format!("cannot write {}: the file is read-only", document.path().display());
        assert_eq!(document.save().unwrap_err().to_string(), expected);
        fs::set_permissions(&target_path, PermissionsExt::from_mode(0o640)).unwrap();
        document.save().unwrap();
        assert!(fs::read_to_string(&target_path).unwrap().contains("F.~."));
    }
}
