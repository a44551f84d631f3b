//! Editing an entry's movement AI, and the level's templates.

use sortie::content::{Catalog, TemplateParameter};
use sortie::editing::{Change, EditError, NodePath};

use super::{ENTRY_A, ENTRY_B, LEVEL, apply_changes, assert_diff, parse_source};
use crate::support::load_level;

fn create_ai_path() -> NodePath {
    ENTRY_A.to_path().join_field("ai")
}

/// Returns the change that saves the rules of [`ENTRY_A`] as the template `mine`.
fn create_save_change() -> Change {
    Change::SaveTemplate(ENTRY_A, "mine".into())
}

/// Formats the resolved controller of each entry after `changes`.
fn format_controllers(changes: &[Change]) -> String {
    let level = load_level(&apply_changes(LEVEL, changes).unwrap());
    let controllers: Vec<_> =
        level.entries.rows().iter().map(|entry| &level.controllers[entry.controller]).collect();
    format!("{controllers:?}")
}

#[test]
fn an_inherited_ai_is_copied_before_it_is_changed() {
    let path = ENTRY_B.to_path().join_field("ai").join_field("target");
    assert_diff(
        &[Change::Set(path, "Leader".into())],
        &[
            r#"-        (id: "b", extends: "a", at: [(2, 0)]), // A twin."#,
            r#"+        (id: "b", extends: "a", at: [(2, 0)], ai: (template: "intercept", target: Leader)), // A twin."#,
        ],
    );
}

#[test]
fn inlining_a_template_does_not_change_the_controllers() {
    assert_eq!(format_controllers(&[Change::InlineTemplate(ENTRY_A)]), format_controllers(&[]));
}

#[test]
fn an_entry_uses_its_saved_template_with_an_unchanged_controller() {
    let changes = [create_save_change()];
    assert_eq!(format_controllers(&changes), format_controllers(&[]));
    assert!(apply_changes(LEVEL, &changes).unwrap().contains(r#"ai: (template: "mine")"#));
}

#[test]
fn comments_move_with_their_rules_into_a_template() {
    let rules = "rules: [
            // Bold.
            (range: Reach, target: Leader, action: Attack), // Always.
        ]";
    let text = LEVEL.replace(r#"template: "intercept""#, rules);
    let edited_text = apply_changes(&text, &[create_save_change()]).unwrap();
    let expected = format!("templates: {{\n        \"mine\": ({rules}),\n    }}");
    assert!(edited_text.contains(&expected), "{edited_text}");
}

#[test]
fn a_template_cannot_take_the_id_of_a_built_in_one() {
    let result = apply_changes(LEVEL, &[Change::SaveTemplate(ENTRY_A, "assault".into())]);
    assert_eq!(result, Err(EditError::DuplicateId("assault".into())));
}

#[test]
fn a_template_in_use_cannot_be_deleted() {
    let result =
        apply_changes(LEVEL, &[create_save_change(), Change::DeleteTemplate("mine".into())]);
    assert_eq!(result, Err(EditError::TemplateInUse("a".into())));
}

#[test]
fn deleting_an_unused_template_restores_the_text() {
    let changes = [
        create_save_change(),
        Change::Set(create_ai_path().join_field("template"), r#""intercept""#.into()),
        Change::DeleteTemplate("mine".into()),
    ];
    assert_diff(&changes, &[]);
}

#[test]
fn missing_parameters_are_listed_for_templates_and_rules() {
    let (catalog, _) = Catalog::load(None);
    let templates = catalog.unwrap().templates;
    let ai_path = create_ai_path();
    let patrol_rule = "(range: Map, target: Patrol, action: Approach)";
    let cases = [
        (
            Change::Set(ai_path.join_field("template"), r#""heal_invasion""#.into()),
            vec![TemplateParameter::Destination, TemplateParameter::Skill],
        ),
        (
            Change::Push(ai_path.join_field("rules"), patrol_rule.into()),
            vec![TemplateParameter::Route],
        ),
        (Change::Set(ai_path, r#"(template: "heal", skill: "mend")"#.into()), vec![]),
    ];
    for (change, expected) in cases {
        let source = parse_source(&apply_changes(LEVEL, &[change]).unwrap());
        assert_eq!(source.list_missing_parameters(ENTRY_A, &templates), expected);
    }
}
