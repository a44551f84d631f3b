//! The registry of the systems that build screens, dialogs and embedded views.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bevy::ecs::system::{InRef, RegisteredSystemError, SystemId};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::element::{AnyView, Element, View};
use crate::game::state::Screen;

type BuildView = dyn Fn(&mut World, &dyn View) -> Option<Element> + Send + Sync;

#[derive(Resource, Default)]
pub(super) struct ViewRegistry {
    screens: HashMap<Screen, SystemId<(), Element>>,
    views: HashMap<TypeId, Arc<BuildView>>,
}

/// Registers the systems that build elements.
pub trait ViewAppExt {
    /// Runs `system` in every frame in which `screen` is the current screen.
    fn add_screen<M>(
        &mut self,
        screen: Screen,
        system: impl IntoSystem<(), Element, M> + 'static,
    ) -> &mut Self;

    /// Runs `system` in every frame in which a `V` is the top dialog, or is embedded with
    /// [`Element::view`]. It returns an `Element` or an `Option<Element>`. The view is hidden if
    /// that is `None`, or if a resource that `system` requires doesn't exist.
    fn add_view<V: View, O: Into<Option<Element>> + 'static, M>(
        &mut self,
        system: impl IntoSystem<InRef<'static, V>, O, M> + 'static,
    ) -> &mut Self;
}

impl ViewAppExt for App {
    fn add_screen<M>(
        &mut self,
        screen: Screen,
        system: impl IntoSystem<(), Element, M> + 'static,
    ) -> &mut Self {
        let system_id = self.register_system(system);
        self.world_mut().resource_mut::<ViewRegistry>().screens.insert(screen, system_id);
        self
    }

    fn add_view<V: View, O: Into<Option<Element>> + 'static, M>(
        &mut self,
        system: impl IntoSystem<InRef<'static, V>, O, M> + 'static,
    ) -> &mut Self {
        let system_id = self.register_system(system);
        let build = move |world: &mut World, view: &dyn View| {
            let view = (view as &dyn Any).downcast_ref::<V>()?;
            world.run_system_with(system_id, view).ok()?.into()
        };
        let mut registry = self.world_mut().resource_mut::<ViewRegistry>();
        registry.views.insert(TypeId::of::<V>(), Arc::new(build));
        self
    }
}

/// Runs the system of the current screen.
pub(super) fn build_screen(world: &mut World) -> Option<Element> {
    let screen = *world.resource::<State<Screen>>().get();
    let system_id = world.resource::<ViewRegistry>().screens.get(&screen).copied();
    debug_assert!(system_id.is_some(), "no system is registered for {screen:?}");
    let log_error =
        |error: &RegisteredSystemError<_, _>| error!("cannot build {screen:?}: {error}");
    world.run_system(system_id?).inspect_err(log_error).ok()
}

/// Runs the system that is registered for the type of `view`.
pub(super) fn build_view(world: &mut World, view: &AnyView) -> Option<Element> {
    let type_id = (&**view as &dyn Any).type_id();
    let build = world.resource::<ViewRegistry>().views.get(&type_id).cloned();
    debug_assert!(build.is_some(), "no system is registered for a view; call `add_view`");
    build?(world, &**view)
}
