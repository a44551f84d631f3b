//! `sortie list`: prints tables of the definitions that a level can use.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;

use super::print_diagnostics;
use super::table::{TableRow, write_table};
use crate::content::sprites::SPRITE_CATALOG;
use crate::content::{Catalog, Template, TemplateParameter, shipped};
use crate::describe;
use crate::rules::character::{Character, CharacterProgress, Role};
use crate::rules::data::Database;
use crate::rules::movement_ai::{Action, Assist, MovementRule};
use crate::rules::{Battle, StatId};

/// A kind of definition. The variant name is also the heading of its table.
#[derive(Clone, Copy, Debug, ValueEnum)]
enum DefinitionKind {
    Templates,
    Classes,
    Characters,
    Skills,
    States,
    Items,
    Terrain,
    Events,
    Portraits,
    Levels,
}

#[derive(clap::Args)]
pub struct Args {
    /// The kind of definition to list [default: all kinds]
    #[arg(value_enum)]
    kind: Option<DefinitionKind>,
    /// Also use the data of this level, campaign or data directory
    #[arg(long = "in", value_name = "PATH")]
    data_path: Option<PathBuf>,
}

/// Prints the table of one kind of definition, or of every kind.
pub fn main(args: Args) -> io::Result<ExitCode> {
    let (catalog, diagnostics) = Catalog::load(args.data_path.as_deref());
    print_diagnostics(&diagnostics);
    let Some(catalog) = catalog else { return Ok(ExitCode::FAILURE) };
    // Descriptions of rules and conditions look up names in a battle.
    let battle = Battle::new(catalog.level.clone(), 0);
    let kinds = args.kind.as_ref().map_or(DefinitionKind::value_variants(), std::slice::from_ref);
    let mut stdout = BufWriter::new(io::stdout().lock());
    for &kind in kinds {
        writeln!(stdout, "{kind:?}")?;
        write_table(&mut stdout, &list_rows(kind, &catalog, &battle))?;
        writeln!(stdout)?;
    }
    stdout.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn list_rows(kind: DefinitionKind, catalog: &Catalog, battle: &Battle) -> Vec<TableRow> {
    let data = battle.data();
    match kind {
        DefinitionKind::Templates => list_template_rows(catalog, battle),
        DefinitionKind::Classes => list_class_rows(data),
        DefinitionKind::Characters => list_character_rows(catalog, data),
        DefinitionKind::Skills => list_skill_rows(data),
        DefinitionKind::States => list_status_rows(battle),
        DefinitionKind::Items => list_item_rows(data),
        DefinitionKind::Terrain => list_terrain_rows(data),
        DefinitionKind::Events => list_shared_event_rows(catalog),
        DefinitionKind::Portraits => list_portrait_rows(data),
        DefinitionKind::Levels => {
            shipped::list_level_ids().into_iter().map(|id| vec![id.into()]).collect()
        }
    }
}

/// Returns one row for each template, followed by one for each of its rules.
fn list_template_rows(catalog: &Catalog, battle: &Battle) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for template in &catalog.templates {
        rows.push(vec![template.id.clone(), describe_template(template)]);
        let rules = battle.level().controllers[template.controller].movement_rules();
        for (number, rule) in (1..).zip(rules) {
            let description = describe_template_rule(battle, template, rule);
            rows.push(vec![String::new(), format!("  {number}. {description}")]);
        }
    }
    rows
}

fn describe_template(template: &Template) -> String {
    let field_names: Vec<_> =
        template.required_parameters.iter().map(|parameter| parameter.field_name()).collect();
    if field_names.is_empty() {
        template.description.clone()
    } else {
        format!("{} Needs `{}`.", template.description, field_names.join("` and `"))
    }
}

fn describe_template_rule(battle: &Battle, template: &Template, rule: &MovementRule) -> String {
    let description = describe::format_rule_definition(battle, rule);
    match rule.action.get_skill() {
        // The catalog binds the `skill` parameter to a placeholder, whose name must not be shown.
        Some(placeholder) if template.required_parameters.contains(&TemplateParameter::Skill) => {
            let placeholder_name = &battle.data().skills[placeholder].label.name;
            description.replacen(&format!("Uses {placeholder_name}"), "Uses its skill", 1)
        }
        _ if template.required_parameters.contains(&TemplateParameter::Item)
            && let Action::Assist(Assist::Give(item) | Assist::Take(item)) = rule.action =>
        {
            description.replacen(&battle.data().items[item].label.name, "its item", 1)
        }
        _ => description,
    }
}

/// Returns one row for each shared event, followed by one for each of its parameters.
fn list_shared_event_rows(catalog: &Catalog) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for event in &catalog.shared_events {
        rows.push(vec![event.id.clone(), event.description.clone()]);
        for (name, default_text) in &event.parameters {
            let value = default_text.as_deref().unwrap_or("required");
            rows.push(vec![String::new(), format!("  {name}: {value}")]);
        }
    }
    rows
}

fn iter_built_in_stats(data: &Database) -> impl Iterator<Item = StatId> {
    data.iter_stat_ids().filter(|stat| stat.is_built_in())
}

/// Returns a header row of `first_columns`, followed by the names of the built-in stats.
fn create_stat_header(data: &Database, first_columns: &[&str]) -> TableRow {
    let stat_names = iter_built_in_stats(data).map(|stat| describe::get_stat_name(data, stat));
    first_columns.iter().copied().chain(stat_names).map(String::from).collect()
}

fn list_class_rows(data: &Database) -> Vec<TableRow> {
    let mut rows = vec![create_stat_header(data, &[""])];
    for class in data.classes.rows() {
        let mut row = vec![class.label.id.clone()];
        for stat in iter_built_in_stats(data) {
            row.push(class.profile.stats.get(&stat).copied().unwrap_or(0).to_string());
        }
        row.push(class.label.description.clone());
        rows.push(row);
    }
    rows
}

fn list_character_rows(catalog: &Catalog, data: &Database) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for (id, definition) in data.characters.iter() {
        let character = Character::new(data, CharacterProgress::new(data, id, None, Role::Party));
        let (class, _) = definition.class;
        let mut row = vec![definition.label.id.clone(), data.classes[class].label.id.clone()];
        row.extend(iter_built_in_stats(data).map(|stat| character.stats[stat].to_string()));
        row.push(if catalog.is_base_character(&definition.label) {
            "A base for others to extend.".into()
        } else {
            definition.label.description.clone()
        });
        rows.push(row);
    }
    rows.sort();
    rows.insert(0, create_stat_header(data, &["", "Class"]));
    rows
}

/// Omits the skills that represent item effects.
fn list_skill_rows(data: &Database) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for skill in data.skills.rows().iter().filter(|skill| skill.item.is_none()) {
        let cost = if skill.sp_cost > 0 { format!("{} SP", skill.sp_cost) } else { String::new() };
        let kind = format!("{:?}", skill.kind);
        rows.push(vec![skill.label.id.clone(), kind, cost, describe::format_skill(data, skill)]);
    }
    rows
}

fn list_status_rows(battle: &Battle) -> Vec<TableRow> {
    let statuses = battle.data().status_effects.rows().iter();
    statuses
        .map(|status| vec![status.label.id.clone(), describe::format_status_effect(battle, status)])
        .collect()
}

fn list_item_rows(data: &Database) -> Vec<TableRow> {
    let mut rows = vec![vec![String::new(), "Price".into(), "Tags".into()]];
    for item in data.items.rows() {
        let effects = describe::format_item(data, item);
        let description = if effects.is_empty() { item.label.description.clone() } else { effects };
        let price = item.price.to_string();
        rows.push(vec![item.label.id.clone(), price, item.tags.join(", "), description]);
    }
    rows
}

fn list_terrain_rows(data: &Database) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for terrain in data.terrain.rows() {
        let description = describe::format_terrain(data, terrain);
        rows.push(vec![terrain.label.id.clone(), terrain.symbol.into(), description]);
    }
    rows
}

/// Returns one row for each built-in portrait, with the ids of the characters that use it.
fn list_portrait_rows(data: &Database) -> Vec<TableRow> {
    let create_row = |name: &str| {
        let characters = data.characters.rows().iter();
        let character_ids: Vec<_> = characters
            .filter(|character| character.appearance.portrait == name)
            .map(|character| character.label.id.as_str())
            .collect();
        vec![name.into(), character_ids.join(", ")]
    };
    SPRITE_CATALOG.iter_portrait_names().map(create_row).collect()
}
