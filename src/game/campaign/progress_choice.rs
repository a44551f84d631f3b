//! The screen that asks which stored progress a campaign continues.

use bevy::prelude::*;

use crate::content::CampaignOrigin;
use crate::game::input::InputAction;
use crate::game::menus::format_campaign_progress;
use crate::game::persistence::SaveManager;
use crate::game::state::{NavigationAction, OpenRequest, ProgressSelection, Screen};
use crate::game::ui::widgets::{body_text, button, caption, column, dialog, empty_button, heading};
use crate::game::ui::{Element, ViewAppExt, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::ProgressChoice, build_progress_choice_screen)
        .add_systems(OnExit(Screen::ProgressChoice), remove_progress_choice);
}

/// A campaign whose progress is ambiguous. It exists only on [`Screen::ProgressChoice`].
#[derive(Resource)]
pub struct ProgressChoice {
    pub origin: CampaignOrigin,
    pub campaign_name: String,
    /// The key of each stored progress that may belong to the campaign.
    pub keys: Vec<String>,
}

impl ProgressChoice {
    fn create_open_action(&self, selection: ProgressSelection) -> NavigationAction {
        NavigationAction::Open(OpenRequest::Campaign(self.origin.clone(), selection))
    }
}

fn remove_progress_choice(mut commands: Commands) {
    commands.remove_resource::<ProgressChoice>();
}

fn build_progress_choice_screen(choice: Res<ProgressChoice>, saves: Res<SaveManager>) -> Element {
    let name = &choice.campaign_name;
    let mut children = vec![
        heading("Have you played this campaign before?"),
        body_text(format!(
            "{name} may be one that you have begun, or a separate campaign that looks like it."
        )),
    ];

    for (number, key) in (1..).zip(&choice.keys) {
        let Some(progress) = saves.get_progress(key) else { continue };
        let progress = progress.clone().with_key(key);
        let text = column(0.0).grow().children([
            body_text(format!("Continue {}", progress.identity.name)).bold(),
            caption(format_campaign_progress(&progress)),
        ]);
        let action = choice.create_open_action(ProgressSelection::Key(key.clone()));
        children.push(empty_button(format!("Continue {number}"), action).child(text));
    }

    children.extend([
        button("Start separately", choice.create_open_action(ProgressSelection::New))
            .autofocus(true)
            .background(theme::BLUE),
        button("Title screen", NavigationAction::ShowTitle).shortcut(InputAction::Back),
    ]);
    dialog("which progress", 520.0, children).ignore_outside_press()
}
