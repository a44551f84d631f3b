//! Writes the current battle as a named save or as a replay.

use bevy::prelude::*;

use crate::game::battle::BattlePlayback;
use crate::game::input::TextInput;
use crate::game::persistence::SaveManager;
use crate::game::state::{BattleSession, LaunchOptions};
use crate::rules::Battle;
use crate::storage::{SaveFile, SaveKind, SaveRepository};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(write_save);
}

/// Trigger it to write the current battle. It does nothing outside a battle.
#[derive(Event)]
pub enum WriteSave {
    /// Uses the name in the text field.
    Battle,
    /// A browser also downloads the file.
    Replay,
}

fn write_save(
    request: On<WriteSave>,
    playback: If<Res<BattlePlayback>>,
    session: If<Res<BattleSession>>,
    options: Res<LaunchOptions>,
    text_input: Res<TextInput>,
    mut saves: ResMut<SaveManager>,
) {
    let battle = playback.battle();
    let history = playback.history();
    let (kind, name) = match request.event() {
        WriteSave::Battle => (SaveKind::Save, get_save_name(&text_input, battle)),
        WriteSave::Replay => {
            saves.refresh_listings();
            (SaveKind::Replay, find_unused_replay_name(&saves, &battle.level().name))
        }
    };

    let download_host = options.host.filter(|_| kind == SaveKind::Replay);
    let result = SaveFile::create(kind, &name, &session.origin, history, battle);
    let result = result.and_then(|(save, _)| {
        if let Some(host) = download_host {
            let file_name = SaveRepository::get_save_file_name(kind, &name);
            let (text, _) = save.serialize(&file_name)?;
            (host.download_file)(&file_name, &text);
        }
        Ok(save)
    });
    match result {
        Ok(save) => saves.write_save(save, history.clone()),
        Err(error) => saves.notify_warning(format!("It could not be saved: {error}")),
    }
}

/// Returns the trimmed text of `text_input`, or the default name if that is empty.
pub fn get_save_name(text_input: &TextInput, battle: &Battle) -> String {
    match text_input.get_text().trim() {
        "" => format_default_name(battle),
        name => name.into(),
    }
}

pub fn format_default_name(battle: &Battle) -> String {
    format!("{}, turn {}", battle.level().name, battle.turn())
}

/// Returns whether writing a file of this `kind` and `name` would replace an existing one.
pub fn is_name_in_use(saves: &SaveManager, kind: SaveKind, name: &str) -> bool {
    let file_name = SaveRepository::get_save_file_name(kind, name);
    saves.listings.iter().any(|listing| listing.file_name == file_name)
}

fn find_unused_replay_name(saves: &SaveManager, level_name: &str) -> String {
    (1..)
        .map(|number| format!("{level_name}, replay {number}"))
        .find(|name| !is_name_in_use(saves, SaveKind::Replay, name))
        .unwrap_or_default()
}
