//! The stack of open dialogs. Only the top one is shown.

use std::any::Any;
use std::sync::Arc;

use bevy::prelude::*;

use super::element::{AnyView, View};

/// The open dialogs. Each is a value of a [`View`] type that its own plugin defines.
#[derive(Resource, Default)]
pub struct DialogStack(Vec<AnyView>);

impl DialogStack {
    pub fn open(&mut self, dialog: impl View) {
        self.0.push(Arc::new(dialog));
    }

    /// Closes all dialogs, and opens `dialog`.
    pub fn replace_all(&mut self, dialog: impl View) {
        self.clear();
        self.open(dialog);
    }

    pub fn close_top(&mut self) {
        self.0.pop();
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the top dialog if it is a `V`.
    pub fn get_top<V: View>(&self) -> Option<&V> {
        downcast_view(self.0.last()?)
    }

    pub fn is_top<V: View>(&self) -> bool {
        self.get_top::<V>().is_some()
    }

    pub fn contains<V: View>(&self) -> bool {
        self.0.iter().any(|dialog| downcast_view::<V>(dialog).is_some())
    }

    pub(super) fn get_erased_top(&self) -> Option<&AnyView> {
        self.0.last()
    }
}

fn downcast_view<V: View>(view: &AnyView) -> Option<&V> {
    (&**view as &dyn Any).downcast_ref()
}

/// A button's change to the [`DialogStack`].
#[derive(Event, Clone)]
pub enum DialogAction {
    Open(AnyView),
    ReplaceTop(AnyView),
    Close,
}

impl DialogAction {
    pub fn open(dialog: impl View) -> Self {
        Self::Open(Arc::new(dialog))
    }

    pub fn replace_top(dialog: impl View) -> Self {
        Self::ReplaceTop(Arc::new(dialog))
    }
}

pub(super) fn handle_dialog_action(action: On<DialogAction>, mut dialogs: ResMut<DialogStack>) {
    match action.event() {
        DialogAction::Open(dialog) => dialogs.0.push(dialog.clone()),
        DialogAction::ReplaceTop(dialog) => {
            dialogs.close_top();
            dialogs.0.push(dialog.clone());
        }
        DialogAction::Close => dialogs.close_top(),
    }
}
