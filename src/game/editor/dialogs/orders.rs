//! The dialog that edits an entry's `ai`: its own movement rules, its template and its parameters.

use bevy::prelude::*;

use super::condition::{ConditionDialog, ConditionKind};
use super::parameter::ParameterDialog;
use super::prompt::PromptDialog;
use super::rule_field::{RuleField, RuleFieldDialog};
use super::template::TemplateDialog;
use crate::content::TemplateParameter;
use crate::describe::format_rule_definition;
use crate::editing::{Change, EntryRef, LevelSource, Node as RonNode, NodePath};
use crate::game::editor::action::EditorAction;
use crate::game::editor::condition_list::ConditionList;
use crate::game::editor::session::EditorSession;
use crate::game::editor::widgets::{
    build_chip, build_empty_chip, build_field_chip, build_history_chips, build_label,
    build_remove_chip, build_save_chip, build_swap_chips, build_symbol_chip, get_chip_color,
};
use crate::game::state::LaunchOptions;
use crate::game::ui::widgets::{caption, column, dialog, dialog_header, row, section, spacer};
use crate::game::ui::{Element, View, ViewAppExt, theme};

const NEW_RULE: &str = "(range: Reach, target: Chosen, action: Attack)";
/// The value of an `ai`'s `target` if the file doesn't set it.
const DEFAULT_CHOSEN_TARGET: &str = "MostEffective(Both)";

/// The word before each field of a rule.
const RULE_FIELDS: [(&str, RuleField); 3] =
    [("in", RuleField::Range), ("pick", RuleField::Target), ("do", RuleField::Action)];
/// The field name of each of a rule's lists of conditions.
const CONDITION_FIELDS: [(&str, ConditionKind); 2] =
    [("when", ConditionKind::Unit), ("only", ConditionKind::Candidate)];
/// The label of each parameter.
const PARAMETERS: [(&str, TemplateParameter); 4] = [
    ("Skill", TemplateParameter::Skill),
    ("Item", TemplateParameter::Item),
    ("Destination", TemplateParameter::Destination),
    ("Route", TemplateParameter::Route),
];

pub(super) fn plugin(app: &mut App) {
    app.add_view(build_orders_dialog);
}

pub struct OrdersDialog(pub EntryRef);

impl View for OrdersDialog {}

fn build_orders_dialog(
    InRef(&OrdersDialog(entry)): InRef<OrdersDialog>,
    session: Res<EditorSession>,
    options: Res<LaunchOptions>,
) -> Element {
    let orders = OrdersView::new(&session, entry);
    let toolbar = row(4.0)
        .children(build_history_chips(&session.document))
        .child(build_save_chip(&session.document, &options));
    let mut children = vec![
        dialog_header(&format!("Orders of {}", session.source().get_entry_id(entry))),
        toolbar,
        orders.build_rules_section(),
        orders.build_template_section(),
        orders.build_parameters_section(),
    ];

    let messages = session
        .analysis
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.map_location.entry == Some(entry))
        .map(|diagnostic| &diagnostic.message)
        .chain(&session.status_message);
    children.extend(messages.map(|message| caption(message).color(theme::ORANGE)));
    dialog("orders", 760.0, children)
}

/// The data that the dialog's sections share.
struct OrdersView<'a> {
    session: &'a EditorSession,
    source: &'a LevelSource,
    entry: EntryRef,
    ai_path: NodePath,
    own_rules: Vec<&'a RonNode>,
    /// The entry's own rules and then its template's. It is empty while the level has errors.
    rule_descriptions: Vec<String>,
}

impl<'a> OrdersView<'a> {
    fn new(session: &'a EditorSession, entry: EntryRef) -> Self {
        let source = session.source();
        let rule_list = source.get_ai_field(entry, "rules");
        Self {
            session,
            source,
            entry,
            ai_path: entry.to_path().join_field("ai"),
            own_rules: rule_list.into_iter().flat_map(RonNode::iter_values).collect(),
            rule_descriptions: describe_rules(session, entry).unwrap_or_default(),
        }
    }

    fn build_rules_section(&self) -> Element {
        let list_path = self.ai_path.join_field("rules");
        let rules = (0..self.own_rules.len()).map(|index| self.build_rule(&list_path, index));
        let add_rule = EditorAction::ApplyChange(Change::Push(list_path.clone(), NEW_RULE.into()));
        section("Its own rules. The first that succeeds runs")
            .children(rules)
            .child(row(0.0).child(build_chip("Add a rule", add_rule)))
    }

    fn build_rule(&self, list_path: &NodePath, index: usize) -> Element {
        let rule = self.own_rules[index];
        let path = list_path.join_index(index);
        let owner = format!("Rule {}", index + 1);

        let field_chips = RULE_FIELDS.map(|(keyword, field)| {
            let name = field.get_name();
            let value = rule.get_field(name).map_or("?", |node| self.source.get_node_text(node));
            let dialog = RuleFieldDialog { path: path.join_field(name), field };
            build_empty_chip(&format!("{owner} {name}"), EditorAction::open_dialog(dialog))
                .child(caption(keyword).no_wrap())
                .child(build_label(value).bold().color(theme::GOLD).no_wrap())
        });
        let header = row(3.0)
            .flex_wrap()
            .child(build_label(format!("{}.", index + 1)).no_wrap())
            .children(field_chips)
            .child(spacer())
            .children(build_swap_chips(&owner, index, self.own_rules.len(), list_path))
            .child(build_remove_chip(&owner, Change::Remove(path.clone())));

        let condition_lists = CONDITION_FIELDS.map(|(name, _)| {
            let list = ConditionList {
                source: self.source,
                path: path.join_field(name),
                node: rule.get_field(name),
                owner: &owner,
                keyword: name,
                conjunction: "and",
            };
            list.build_rows()
        });

        let add_chips = CONDITION_FIELDS.map(|(name, kind)| {
            let dialog = ConditionDialog { list_path: path.join_field(name), kind };
            build_symbol_chip(&owner, &format!("+ {name}"), EditorAction::open_dialog(dialog))
                .padding(8.0, 2.0)
        });
        let description = self.rule_descriptions.get(index).map_or_default(String::as_str);
        let footer = row(3.0)
            .flex_wrap()
            .child(caption(description).grow().style(|node| node.flex_basis = px(180)))
            .children(add_chips);

        column(3.0)
            .padding(8.0, 6.0)
            .corner_radius(8.0)
            .background(theme::PANEL)
            .child(header)
            .children(condition_lists)
            .child(footer)
            .child(self.build_wording_row(rule, &path, &owner))
    }

    /// Edits the `text` and `secret` fields of `rule`, which is at `path`.
    fn build_wording_row(&self, rule: &RonNode, path: &NodePath, owner: &str) -> Element {
        let text = rule.get_field("text").and_then(|node| node.text.as_deref());
        let prompt = PromptDialog::Text { path: path.join_field("text"), title: "Word the rule" };
        let is_secret =
            rule.get_field("secret").is_some_and(|node| self.source.get_node_text(node) == "true");
        let secret_path = path.join_field("secret");
        let toggle_secret = if is_secret {
            Change::Remove(secret_path)
        } else {
            Change::Set(secret_path, "true".into())
        };
        row(3.0).children([
            caption(text.map_or_default(|text| format!("The player reads: {text}"))).grow(),
            build_symbol_chip(owner, "text", EditorAction::open_dialog(prompt)),
            build_symbol_chip(owner, "secret", EditorAction::ApplyChange(toggle_secret))
                .background(get_chip_color(is_secret)),
        ])
    }

    fn build_template_section(&self) -> Element {
        let entry = self.entry;
        let template_id = self.source.get_template_id(entry);
        let choose_template = EditorAction::open_dialog(TemplateDialog(entry));
        let inline_template = EditorAction::ApplyChange(Change::InlineTemplate(entry));
        let save_template = EditorAction::open_dialog(PromptDialog::TemplateId(entry));
        let chips = row(4.0).flex_wrap().children([
            build_chip("Make these its own", inline_template).enabled(template_id.is_some()),
            build_chip("Save all as a template…", save_template)
                .enabled(!self.own_rules.is_empty()),
        ]);
        section("Then its template's")
            .child(build_field_chip("Template", template_id, choose_template))
            .children(self.build_template_summary(template_id))
            .child(chips)
    }

    /// Lists the template's rules. If they are unavailable, it shows the template's description.
    fn build_template_summary(&self, template_id: Option<&str>) -> Vec<Element> {
        if self.rule_descriptions.is_empty() {
            let templates = self.session.analysis.catalog.templates.iter();
            return templates
                .filter(|template| Some(template.id.as_str()) == template_id)
                .map(|template| caption(&template.description))
                .collect();
        }
        (1..)
            .zip(&self.rule_descriptions)
            .skip(self.own_rules.len())
            .map(|(number, description)| build_label(format!("{number}. {description}")))
            .collect()
    }

    /// A parameter is shown only if it is set or required.
    fn build_parameters_section(&self) -> Element {
        let target = self.format_ai_field("target");
        let target = target.as_deref().unwrap_or(DEFAULT_CHOSEN_TARGET);
        let field = RuleField::ChosenTarget;
        let dialog = RuleFieldDialog { path: self.ai_path.join_field(field.get_name()), field };
        let mut chips = vec![build_field_chip(
            "Chosen target",
            Some(target),
            EditorAction::open_dialog(dialog),
        )];

        let missing_parameters = self.session.list_missing_parameters(self.entry);
        for (label, parameter) in PARAMETERS {
            let value = self.format_ai_field(parameter.field_name());
            let dialog = ParameterDialog { entry: self.entry, parameter };
            let chip = build_field_chip(label, value.as_deref(), EditorAction::open_dialog(dialog));
            if missing_parameters.contains(&parameter) {
                chips.push(chip.background(theme::DARK_RED));
            } else if value.is_some() {
                chips.push(chip);
            }
        }
        section("For all of them").children(chips)
    }

    /// Returns a string's content, or the RON text of any other value.
    fn format_ai_field(&self, name: &'static str) -> Option<String> {
        let node = self.source.get_ai_field(self.entry, name)?;
        Some(node.text.clone().unwrap_or_else(|| self.source.format_single_line(node)))
    }
}

/// Describes the real behaviour of the rules of `entry`. Returns `None` if the level has errors.
fn describe_rules(session: &EditorSession, entry: EntryRef) -> Option<Vec<String>> {
    let source = session.source();
    let battle = session.analysis.battle.as_ref()?;
    let level = battle.level();
    let entry_id = source.get_entry_id(entry);
    let loaded_entry = level.entries.rows().iter().find(|loaded| loaded.id == entry_id)?;

    // The loader implements `wakes_within` as a rule before all others.
    let generated_count = usize::from(source.get_ai_field(entry, "wakes_within").is_some());
    let rules = level.controllers[loaded_entry.controller].movement_rules();
    let descriptions =
        rules.iter().skip(generated_count).map(|rule| format_rule_definition(battle, rule));
    Some(descriptions.collect())
}
