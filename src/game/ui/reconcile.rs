//! Updates the UI entities to match this frame's [`Element`] tree. Children are matched by index.

use std::mem::discriminant;

use bevy::prelude::*;

use super::animation::Animation;
use super::element::{Border, Content, ElementStyle, Semantics};
use super::{Element, ScreenIndex};

/// The tree of the previous frame, with its entities.
#[derive(Resource, Default)]
pub struct MountedScreen(pub(super) Option<MountedElement>);

pub(super) struct MountedElement {
    pub entity: Entity,
    pub style: ElementStyle,
    pub content: Content,
    pub semantics: Semantics,
    key: u64,
    pub children: Vec<MountedElement>,
}

impl MountedScreen {
    /// Returns every text on the screen, one per line.
    pub fn collect_text(&self) -> String {
        let mut text = String::new();
        if let Some(root) = &self.0 {
            root.append_text(&mut text);
        }
        text
    }
}

impl MountedElement {
    /// A text field is reusable only while it has the same initial text.
    fn is_reusable_for(&self, element: &Element) -> bool {
        let has_compatible_content = match self.content {
            Content::TextField(_) => self.content == element.content,
            _ => discriminant(&self.content) == discriminant(&element.content),
        };
        self.key == element.key && has_compatible_content
    }

    fn append_text(&self, output: &mut String) {
        if let Content::Text(content) = &self.content {
            output.push_str(&content.text);
            output.push('\n');
        }
        for child in &self.children {
            child.append_text(output);
        }
    }
}

pub(super) fn reconcile_screen(
    In(root): In<Element>,
    mut mounted: ResMut<MountedScreen>,
    mut index: ResMut<ScreenIndex>,
    commands: Commands,
) {
    index.begin_frame();
    let mut reconciler = Reconciler { commands, index: &mut index };
    mounted.0 = Some(reconciler.reconcile_element(mounted.0.take(), root, false));
    index.end_frame();
}

struct Reconciler<'w, 's, 'a> {
    commands: Commands<'w, 's>,
    index: &'a mut ScreenIndex,
}

impl Reconciler<'_, '_, '_> {
    /// Reuses the entity of `previous` for `element` if it can. `is_in_menu` is whether an ancestor is
    /// a menu.
    fn reconcile_element(
        &mut self,
        mut previous: Option<MountedElement>,
        element: Element,
        is_in_menu: bool,
    ) -> MountedElement {
        if let Some(stale) = previous.take_if(|previous| !previous.is_reusable_for(&element)) {
            self.commands.entity(stale.entity).despawn();
        }
        let Element { style, content, input, semantics, key, children, .. } = element;
        let entity = match &previous {
            Some(previous) => previous.entity,
            None => self.commands.spawn_empty().id(),
        };
        if previous.as_ref().is_none_or(|previous| previous.style != style) {
            let previous_motion = previous.as_ref().map(|previous| previous.style.motion);
            if let Some(animation) = Animation::start(previous_motion, style.motion) {
                self.commands.entity(entity).insert(animation);
            } else if previous_motion.is_some_and(|motion| motion != style.motion) {
                // The entity now shows an unrelated element.
                self.commands.entity(entity).remove::<Animation>();
            }
            self.commands.entity(entity).insert((
                style.node.clone(),
                BackgroundColor(style.background.unwrap_or(Color::NONE)),
                get_border_color(&style),
                UiTransform::from_rotation(Rot2::radians(style.rotation)),
            ));
        }
        let has_new_content = previous.as_ref().is_none_or(|previous| previous.content != content);
        if has_new_content && content != Content::None {
            self.commands.entity(entity).insert(content.clone());
        }

        let is_in_menu = is_in_menu || input.menu_name.is_some();
        let scrolls = style.node.overflow.y == OverflowAxis::Scroll;
        self.index.add_element(entity, input, scrolls, is_in_menu);

        let previous_children = previous.map_or_default(|previous| previous.children);
        let children = self.reconcile_children(entity, previous_children, children, is_in_menu);
        MountedElement { entity, style, content, semantics, key, children }
    }

    fn reconcile_children(
        &mut self,
        parent: Entity,
        previous_children: Vec<MountedElement>,
        elements: Vec<Element>,
        is_in_menu: bool,
    ) -> Vec<MountedElement> {
        let mut has_new_entity = false;
        let mut previous_children = previous_children.into_iter();
        let mut children = Vec::with_capacity(elements.len());
        for element in elements {
            let previous = previous_children.next();
            let previous_entity = previous.as_ref().map(|previous| previous.entity);
            let child = self.reconcile_element(previous, element, is_in_menu);
            has_new_entity |= previous_entity != Some(child.entity);
            children.push(child);
        }
        for removed in previous_children {
            self.commands.entity(removed.entity).despawn();
        }
        if has_new_entity {
            let entities: Vec<Entity> = children.iter().map(|child| child.entity).collect();
            self.commands.entity(parent).replace_children(&entities);
        }
        children
    }
}

fn get_border_color(style: &ElementStyle) -> BorderColor {
    match (style.border, style.background) {
        (Some(Border::Plain(color)), _) => BorderColor::all(color),
        (Some(Border::Bevel), Some(background)) => {
            let shade = |color: Color, factor| {
                background.mix(&color.with_alpha(background.alpha()), factor)
            };
            let highlight = BorderColor::all(shade(Color::WHITE, 0.16));
            BorderColor { bottom: shade(Color::BLACK, 0.45), ..highlight }
        }
        _ => BorderColor::all(Color::NONE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Element {
        Element::text(text, 10.0, Color::WHITE)
    }

    /// Reconciles a root with the children `before`, and then with the children `after`. `expected` says
    /// for each of `after` whether it is `"kept"` as it was, `"updated"` in place or `"spawned"`.
    #[track_caller]
    fn check(before: Vec<Element>, after: Vec<Element>, expected: &[&str]) {
        let mut world = World::new();
        world.init_resource::<MountedScreen>();
        world.init_resource::<ScreenIndex>();
        let reconcile = |world: &mut World, children: Vec<Element>| {
            world.clear_trackers();
            let root = Element::default().children(children);
            world.run_system_cached_with(reconcile_screen, root).unwrap();
            let root = world.resource::<MountedScreen>().0.as_ref().unwrap().entity;
            world.get::<Children>(root).map_or_default(|children| children.to_vec())
        };
        let previous_entities = reconcile(&mut world, before);
        let entities = reconcile(&mut world, after);

        let classify_entity = |&entity: &Entity| {
            let entity = world.entity(entity);
            let is_updated = entity.get_ref::<Node>().unwrap().is_changed()
                || entity.get_ref::<Content>().is_some_and(|content| content.is_changed());
            match (previous_entities.contains(&entity.id()), is_updated) {
                (false, _) => "spawned",
                (true, true) => "updated",
                (true, false) => "kept",
            }
        };
        assert_eq!(entities.iter().map(classify_entity).collect::<Vec<_>>(), expected);
        let node_count = world.query::<&Node>().iter(&world).count();
        assert_eq!(node_count, expected.len() + 1, "an entity has leaked");
    }

    #[test]
    fn an_unchanged_tree_touches_no_entity() {
        check(vec![text("a"), text("b")], vec![text("a"), text("b")], &["kept", "kept"]);
    }

    #[test]
    fn a_changed_text_or_style_updates_its_entity() {
        let after = vec![text("x"), text("b").padding(1.0, 1.0), text("c")];
        check(vec![text("a"), text("b"), text("c")], after, &["updated", "updated", "kept"]);
    }

    #[test]
    fn another_kind_of_content_replaces_the_entity_at_the_same_index() {
        let after = vec![Element::default(), text("b")];
        check(vec![text("a"), text("b")], after, &["spawned", "kept"]);
    }

    #[test]
    fn another_key_replaces_the_entity() {
        check(vec![text("a").key(1)], vec![text("a").key(2)], &["spawned"]);
    }

    #[test]
    fn an_added_child_is_spawned() {
        check(vec![text("a")], vec![text("a"), text("b")], &["kept", "spawned"]);
    }

    #[test]
    fn a_removed_child_is_despawned_with_its_descendants() {
        let before = vec![text("a"), Element::default().child(text("b"))];
        check(before, vec![text("a")], &["kept"]);
    }
}
