//! The dialog that chooses the skill, item, destination or route that an entry's rules use.

use bevy::prelude::*;

use super::choice::{build_choice, build_choice_dialog};
use super::prompt::PromptDialog;
use crate::content::TemplateParameter;
use crate::describe::{format_count, format_item, format_skill};
use crate::editing::{Change, EntryRef, LevelSource, NodePath, quote_string};
use crate::game::editor::action::EditorAction;
use crate::game::editor::session::EditorSession;
use crate::game::ui::{Element, View, ViewAppExt};

const UNKNOWN_SKILL_OPACITY: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_parameter_dialog);
}

pub struct ParameterDialog {
    pub entry: EntryRef,
    pub parameter: TemplateParameter,
}

impl View for ParameterDialog {}

/// Returns the change that appends `id` to the route of `entry`, or sets another parameter to `id`.
pub fn create_parameter_change(entry: EntryRef, parameter: TemplateParameter, id: &str) -> Change {
    let path = get_parameter_path(entry, parameter);
    match parameter {
        TemplateParameter::Route => Change::Push(path, quote_string(id)),
        TemplateParameter::Skill | TemplateParameter::Item | TemplateParameter::Destination => {
            Change::Set(path, quote_string(id))
        }
    }
}

fn get_parameter_path(entry: EntryRef, parameter: TemplateParameter) -> NodePath {
    entry.to_path().join_field("ai").join_field(parameter.field_name())
}

fn build_parameter_dialog(
    InRef(&ParameterDialog { entry, parameter }): InRef<ParameterDialog>,
    session: Res<EditorSession>,
) -> Element {
    let source = session.source();
    match parameter {
        TemplateParameter::Skill => {
            build_choice_dialog("With which skill?", build_skill_choices(&session, entry))
        }
        TemplateParameter::Item => {
            build_choice_dialog("With which item?", build_item_choices(&session, entry))
        }
        TemplateParameter::Destination => {
            let choices = build_region_choices(source, entry, parameter, EditorAction::ApplyChoice);
            build_choice_dialog("To which destination?", choices)
        }
        TemplateParameter::Route => {
            // The dialog stays open, so that several regions can be appended.
            let mut choices =
                build_region_choices(source, entry, parameter, EditorAction::ApplyChange);
            choices.extend(build_clear_route_choice(source, entry));
            build_choice_dialog("By which places, in order?", choices)
        }
    }
}

/// Lists the skills that are neither attacks nor items. Those that the entry knows come first.
fn build_skill_choices(session: &EditorSession, entry: EntryRef) -> Vec<Element> {
    let database = session.analysis.database();
    let character_id = session.source().find_inherited_text(entry, "character");
    let character = character_id.and_then(|id| session.analysis.get_character(id));
    let is_known = |skill_id| character.is_some_and(|character| character.knows_skill(skill_id));

    let mut skills: Vec<_> = database
        .skills
        .iter()
        .filter(|(_, skill)| !skill.is_attack() && skill.item.is_none())
        .collect();
    skills.sort_by_key(|&(skill_id, _)| !is_known(skill_id));

    let mut choices = Vec::new();
    for (skill_id, skill) in skills {
        let id = &skill.label.id;
        let description = format_skill(database, skill);
        let action =
            EditorAction::ApplyChoice(create_parameter_change(entry, TemplateParameter::Skill, id));
        choices.push(if is_known(skill_id) {
            build_choice(id, &description, action)
        } else {
            build_choice(id, &format!("{description} · not learned"), action)
                .opacity(UNKNOWN_SKILL_OPACITY)
        });
    }
    choices
}

fn build_item_choices(session: &EditorSession, entry: EntryRef) -> Vec<Element> {
    let database = session.analysis.database();
    let choices = database.items.rows().iter().map(|item| {
        let id = &item.label.id;
        let change = create_parameter_change(entry, TemplateParameter::Item, id);
        build_choice(id, &format_item(database, item), EditorAction::ApplyChoice(change))
    });
    choices.collect()
}

/// Lists each region, and then the choice that creates one.
fn build_region_choices(
    source: &LevelSource,
    entry: EntryRef,
    parameter: TemplateParameter,
    create_action: fn(Change) -> EditorAction,
) -> Vec<Element> {
    let mut choices = Vec::new();
    for (id, tiles) in source.iter_regions() {
        let action = create_action(create_parameter_change(entry, parameter, id));
        choices.push(build_choice(id, &format_count(tiles.len() as u64, "tile"), action));
    }
    let prompt = PromptDialog::RegionId { assign_to: Some((entry, parameter)) };
    choices.push(build_choice("A new place…", "", EditorAction::open_dialog(prompt)));
    choices
}

/// Returns `None` if `entry` has no route.
fn build_clear_route_choice(source: &LevelSource, entry: EntryRef) -> Option<Element> {
    let route = source.get_ai_field(entry, TemplateParameter::Route.field_name())?;
    let description = format!("So far: {}", source.get_node_text(route));
    let change = Change::Remove(get_parameter_path(entry, TemplateParameter::Route));
    Some(build_choice("Clear the route", &description, EditorAction::ApplyChange(change)))
}
