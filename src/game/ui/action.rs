//! The type-erased event that a button triggers.

use std::sync::Arc;

use bevy::prelude::*;

/// A cloneable [`Event`] of any type. Each plugin defines its own events and observes them, so the
/// UI needs to import none.
#[derive(Clone)]
pub struct Action(Arc<dyn Fn(&mut Commands) + Send + Sync>);

impl Action {
    pub fn trigger(&self, commands: &mut Commands) {
        (self.0)(commands);
    }
}

impl<E: for<'a> Event<Trigger<'a>: Default> + Clone> From<E> for Action {
    fn from(event: E) -> Self {
        Self(Arc::new(move |commands| commands.trigger(event.clone())))
    }
}
