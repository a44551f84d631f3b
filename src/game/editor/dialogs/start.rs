//! The dialogs that choose a level to edit, or name a new one. No document is open while they are.

use std::env::current_dir;
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::prompt::PromptForm;
use crate::content::{CAMPAIGN_FILE, list_ron_files, shipped};
use crate::game::editor::widgets::{build_chip, build_empty_chip, build_label};
use crate::game::input::TextInput;
use crate::game::menus::{DeleteFileDialog, build_button_row, build_open_file_button};
use crate::game::persistence::SaveManager;
use crate::game::state::{
    ChooseDocument, DocumentSource, LaunchOptions, NavigationAction, OpenRequest,
};
use crate::game::ui::widgets::{button, caption, column, dialog, dialog_header, row, section};
use crate::game::ui::{DialogAction, DialogStack, Element, View, ViewAppExt, theme};
use crate::storage::{ProjectSnapshot, SaveRepository};

/// The limit on the files of the working directory that are listed.
const MAX_FILE_COUNT: usize = 40;
const DEFAULT_LEVEL_NAME: &str = "level";
const LEVEL_EXTENSION: &str = ".ron";

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_start_dialog)
        .add_view(build_new_level_dialog)
        .add_observer(open_start_dialog)
        .add_observer(open_new_level);
}

struct StartDialog {
    levels: Vec<LevelListing>,
}

impl View for StartDialog {}

struct LevelListing {
    path: PathBuf,
    has_unsaved_changes: bool,
}

struct NewLevelDialog;

impl View for NewLevelDialog {}

/// Opens the level whose name has been typed into the [`NewLevelDialog`].
#[derive(Event, Clone, Copy)]
struct SubmitLevelName;

/// Returns whether the top dialog chooses or names a level to edit.
pub fn has_editor_dialog(dialogs: &DialogStack) -> bool {
    dialogs.is_top::<StartDialog>() || dialogs.is_top::<NewLevelDialog>()
}

fn open_start_dialog(
    _: On<ChooseDocument>,
    mut saves: ResMut<SaveManager>,
    mut dialogs: ResMut<DialogStack>,
) {
    saves.wait_for_writes();
    let projects = saves.repository.list_projects().unwrap_or_default();
    dialogs.open(StartDialog { levels: list_levels(&projects) });
}

/// Returns each of the stored `projects`, and then the other levels in the working directory.
fn list_levels(projects: &[ProjectSnapshot]) -> Vec<LevelListing> {
    let stored_levels = projects.iter().map(|project| LevelListing {
        path: project.path.clone(),
        has_unsaved_changes: project.is_unsaved(),
    });
    let paths = current_dir().and_then(|directory| list_ron_files(&directory)).unwrap_or_default();
    let other_levels = paths
        .into_iter()
        .filter(|path| !path.ends_with(CAMPAIGN_FILE))
        .filter(|path| projects.iter().all(|project| project.path != *path))
        .take(MAX_FILE_COUNT)
        .map(|path| LevelListing { path, has_unsaved_changes: false });
    stored_levels.chain(other_levels).collect()
}

fn create_open_action(path: &Path) -> NavigationAction {
    NavigationAction::Open(OpenRequest::Document(DocumentSource::Path(path.into())))
}

fn build_start_dialog(InRef(start): InRef<StartDialog>, options: Res<LaunchOptions>) -> Element {
    let new_button = button("New level", DialogAction::open(NewLevelDialog)).autofocus(true);
    let buttons = build_button_row([new_button, build_open_file_button()]);
    let mut children = vec![dialog_header("Level editor"), buttons];

    if !start.levels.is_empty() {
        // A browser's store is the only place that holds them, so they can be deleted here.
        let is_deletable = options.host.is_some();
        let rows = start.levels.iter().map(|level| build_level_row(level, is_deletable));
        children.push(section("Yours").children(rows));
    }

    let shipped_chips = shipped::list_level_ids()
        .into_iter()
        .map(|id| build_chip(id, create_open_action(Path::new(&format!("{id}{LEVEL_EXTENSION}")))));
    children
        .push(section("Start from a copy of").child(row(4.0).flex_wrap().children(shipped_chips)));

    children.push(caption(match current_dir() {
        Ok(directory) => {
            format!("New files go in {}.", directory.display())
        }
        Err(_) => "You can also drop a level here, with its data files and pictures.".into(),
    }));
    dialog("editor start", 600.0, children)
}

fn build_level_row(level: &LevelListing, is_deletable: bool) -> Element {
    let name = level.path.file_name().unwrap_or_default().to_string_lossy();
    let unsaved_label =
        level.has_unsaved_changes.then(|| caption("has unsaved work").color(theme::ORANGE));
    let open_chip = build_empty_chip(&name, create_open_action(&level.path))
        .child(column(0.0).grow().child(build_label(&*name)).children(unsaved_label));

    let delete_chip = is_deletable.then(|| {
        let file_name = SaveRepository::get_project_file_name(&level.path);
        let action = DialogAction::replace_top(DeleteFileDialog { file_name });
        build_empty_chip(&format!("Delete {name}"), action).child(caption("Delete").no_wrap())
    });
    row(4.0).child(open_chip.grow()).children(delete_chip)
}

fn build_new_level_dialog(_: InRef<NewLevelDialog>, text_input: Res<TextInput>) -> Element {
    let form = PromptForm {
        title: "Name the level's file",
        initial_text: "",
        placeholder: DEFAULT_LEVEL_NAME,
        hint: caption("If there is one of that name, it is opened."),
        submit_action: SubmitLevelName.into(),
    };
    form.build_dialog(&text_input)
}

fn open_new_level(_: On<SubmitLevelName>, text_input: Res<TextInput>, mut commands: Commands) {
    let mut file_name = match text_input.get_text().trim() {
        "" => DEFAULT_LEVEL_NAME.to_owned(),
        name => name.to_owned(),
    };
    if !file_name.to_lowercase().ends_with(LEVEL_EXTENSION) {
        file_name.push_str(LEVEL_EXTENSION);
    }
    commands.trigger(create_open_action(Path::new(&file_name)));
}
