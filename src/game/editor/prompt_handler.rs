//! Applies the text that is submitted in a [`PromptDialog`].

use super::context::EditorContext;
use super::dialogs::{ConditionDialog, GroupDialog, PromptDialog, create_parameter_change};
use super::session::EditorSession;
use super::tools::Tab;
use crate::content::TemplateParameter;
use crate::content::limits::MAX_NAME_LENGTH;
use crate::editing::{Change, EntryRef, NodePath, extract_ron_value, quote_string};

/// Applies `typed_text` to the top dialog. The dialog stays open if the text is rejected.
pub fn submit_prompt(context: &mut EditorContext, typed_text: &str) {
    let EditorContext { session, dialogs, .. } = context;
    let Some(prompt) = dialogs.get_top::<PromptDialog>().cloned() else { return };
    let text = match typed_text.trim() {
        "" => prompt.get_default_text(session.source()),
        text => text.to_owned(),
    };
    if !apply_text(session, &prompt, &text) {
        return;
    }

    dialogs.close_top();
    match prompt {
        PromptDialog::RegionId { .. } => dialogs.clear(),
        PromptDialog::TemplateId(_) => {
            let path = NodePath::from_field("templates").join_key(&text).join_field("description");
            dialogs.open(PromptDialog::Text { path, title: "Describe it" });
        }
        PromptDialog::Text { .. } | PromptDialog::EntryId(_) | PromptDialog::Condition(_) => {
            // Typing a value completes the list of choices that offered it.
            if dialogs.is_top::<ConditionDialog>() || dialogs.is_top::<GroupDialog>() {
                dialogs.close_top();
            }
        }
    }
}

/// Returns false, and sets the status message, if `text` is rejected.
fn apply_text(session: &mut EditorSession, prompt: &PromptDialog, text: &str) -> bool {
    let change = match prompt {
        PromptDialog::EntryId(_) | PromptDialog::RegionId { .. } | PromptDialog::TemplateId(_)
            if text.chars().count() > MAX_NAME_LENGTH =>
        {
            session.show_status(format!("It may have at most {MAX_NAME_LENGTH} characters"));
            return false;
        }
        PromptDialog::EntryId(entry) => Change::RenameEntry(*entry, text.into()),
        PromptDialog::TemplateId(entry) => Change::SaveTemplate(*entry, text.into()),
        PromptDialog::RegionId { assign_to } => return create_region(session, text, *assign_to),

        PromptDialog::Text { path, .. } | PromptDialog::Condition(path) if text.is_empty() => {
            Change::Remove(path.clone())
        }
        // Writing the same value again would lose its layout and comments.
        _ if text == prompt.get_initial_text(session.source()) => return true,
        PromptDialog::Text { path, .. } => Change::Set(path.clone(), quote_string(text)),
        PromptDialog::Condition(path) => match extract_ron_value(text) {
            Ok(value) => Change::Set(path.clone(), value),
            Err(error) => {
                session.show_status(error.to_string());
                return false;
            }
        },
    };
    session.apply_change(&change)
}

/// Selects the region `id` for drawing. Returns false if it cannot be assigned to the parameter.
fn create_region(
    session: &mut EditorSession,
    id: &str,
    assign_to: Option<(EntryRef, TemplateParameter)>,
) -> bool {
    session.select_tab(Tab::Regions);
    session.selected_region = Some(id.into());

    let Some((entry, parameter)) = assign_to else { return true };
    if parameter == TemplateParameter::Route {
        session.show_status("Draw it. Then Route, in the entry's orders, takes the next place");
    }
    session.apply_change(&create_parameter_change(entry, parameter, id))
}
