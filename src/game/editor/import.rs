//! Handles files that are dropped on an open editor, or picked in it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use bevy::prelude::*;

use super::action::ExitTarget;
use super::context::EditorContext;
use super::dialogs::FileErrorDialog;
use super::exit::{close_document, request_exit};
use super::files::read_document;
use super::session::EditorSession;
use crate::content::{AssetKind, is_level_resource, read_at_most, validate_asset};
use crate::game::state::DocumentSource;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(import_document.run_if(resource_exists::<EditorSession>));
}

/// Adds assets and data files to the open level, or replaces it with another level.
#[derive(Event, Clone, Debug)]
pub struct ImportDocument(pub DocumentSource);

fn import_document(import: On<ImportDocument>, mut context: EditorContext) {
    context.session.status_message = None;
    match &import.0 {
        DocumentSource::Files(files)
            if files.iter().all(|(name, bytes)| is_level_resource(name, bytes)) =>
        {
            add_project_files(&mut context, files);
        }
        DocumentSource::Path(path)
            if let Some(kind) = AssetKind::from_path(&path.to_string_lossy()) =>
        {
            add_asset(&mut context, path, kind);
        }
        source => replace_document(&mut context, source),
    }
}

fn add_project_files(context: &mut EditorContext, files: &[(String, Vec<u8>)]) {
    context.session.document.add_project_files(files.to_vec());
    let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
    let level_name = context.session.get_file_name();
    context.notifications.show_info(format!("Added {} to {level_name}", names.join(", ")));
}

fn add_asset(context: &mut EditorContext, path: &Path, kind: AssetKind) {
    let EditorContext { session, notifications, .. } = context;
    match copy_asset(path, kind, session.document.path()) {
        Ok(name) => {
            let example = match kind {
                AssetKind::Image => format!("look: \"{name}\""),
                AssetKind::Audio => format!("music: \"{name}\""),
                AssetKind::Font => format!("fonts: (text: \"{name}\")"),
            };
            notifications.show_info(format!("The level can use it as {example}"));
        }
        Err(error) => {
            notifications.show_warning(format!("{} could not be added: {error}", path.display()));
        }
    }
    session.document.mark_files_changed();
}

/// Opens `source`. It asks first only if the current document's changes could not be stored.
fn replace_document(context: &mut EditorContext, source: &DocumentSource) {
    if let Err(diagnostics) = read_document(source, &context.options) {
        context.dialogs.open(FileErrorDialog::for_import(diagnostics));
        return;
    }
    context.store_snapshot();
    context.saves.wait_for_writes();
    context.session.next_document = Some(source.clone());

    if context.session.recovery.has_unstored_work(&context.session.document) {
        request_exit(context, ExitTarget::NextDocument);
    } else {
        close_document(context, ExitTarget::NextDocument);
    }
}

/// Copies an asset to the directory of `level_path`, unless it is already in or below that directory.
/// Returns its path relative to the directory.
fn copy_asset(asset_path: &Path, kind: AssetKind, level_path: &Path) -> io::Result<String> {
    let directory = level_path.with_file_name("");
    fs::create_dir_all(&directory)?;
    let directory = directory.canonicalize()?;
    let source_path = asset_path.canonicalize()?;
    if let Ok(relative_path) = source_path.strip_prefix(&directory) {
        let components: Vec<_> = relative_path.iter().map(|name| name.to_string_lossy()).collect();
        return Ok(components.join("/"));
    }

    let bytes = read_at_most(&source_path, kind.get_max_bytes())?;
    validate_asset(&bytes, kind).map_err(io::Error::other)?;
    let file_name = asset_path.file_name().unwrap_or_default();
    let target_path = directory.join(file_name);
    let is_already_copied = fs::read(&target_path).is_ok_and(|existing| existing == bytes);
    if !is_already_copied {
        // This fails if a different file has the same name.
        File::create_new(target_path)?.write_all(&bytes)?;
    }
    Ok(file_name.to_string_lossy().into())
}
