//! `sortie show`: prints a character's fields, stats, abilities and growth.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::print_diagnostics;
use super::table::{TableRow, write_table};
use crate::content::{Catalog, Provenance, suggest_name};
use crate::describe;
use crate::rules::character::{Category, Character, CharacterProgress, Difficulty, Role};
use crate::rules::data::Database;
use crate::rules::{CharacterId, ItemId, SkillId};

/// A field value with more characters is truncated. Its row gives the file and line of the rest.
const MAX_VALUE_LENGTH: usize = 44;

#[derive(clap::Args)]
pub struct Args {
    /// The id of a character
    character: String,
    /// Show it at this level [default: the level in its definition]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(i32).range(1..=i64::from(CharacterProgress::MAX_LEVEL)))]
    level: Option<i32>,
    /// Also use the data of this level, campaign or data directory
    #[arg(long = "in", value_name = "PATH")]
    data_path: Option<PathBuf>,
    /// Show it as an enemy on this difficulty [default: normal, if its category is Enemy]
    #[arg(long, value_enum)]
    difficulty: Option<Difficulty>,
    /// The seed of its random growth and learning
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

/// Prints the character. Fails if the data has errors or the id is unknown.
pub fn main(args: Args) -> io::Result<ExitCode> {
    let (catalog, diagnostics) = Catalog::load(args.data_path.as_deref());
    print_diagnostics(&diagnostics);
    let Some(catalog) = catalog else { return Ok(ExitCode::FAILURE) };
    let data = &catalog.level.data;
    let id = find_character(&catalog, &args.character)?;
    let role = match args.difficulty {
        Some(difficulty) => Role::Enemy(difficulty),
        None if data.characters[id].category == Category::Enemy => Role::Enemy(Difficulty::Normal),
        None => Role::Party,
    };
    let create_character = |level| {
        let progress = CharacterProgress::new(data, id, level, role);
        Character::new(data, CharacterProgress { seed: args.seed, ..progress })
    };
    let character = create_character(args.level);

    let stdout = &mut io::stdout().lock();
    writeln!(stdout, "{}", format_heading(data, &character, role))?;
    for (title, rows) in [
        ("Fields", list_field_rows(&catalog, id)),
        ("Stats", list_stat_rows(data, &character)),
        ("Abilities", list_ability_rows(data, &character)),
        ("Growth", list_growth_rows(data, &character, |level| create_character(Some(level)))),
    ] {
        writeln!(stdout, "\n{title}")?;
        write_table(stdout, &rows)?;
    }
    if character.progress.get_setting(data, |profile| profile.random_growth) == Some(true) {
        writeln!(stdout, "\nIts growth is random. This is seed {}.", args.seed)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn find_character(catalog: &Catalog, id: &str) -> io::Result<CharacterId> {
    catalog.level.data.characters.find(|definition| definition.label.id == id).ok_or_else(|| {
        let help = match suggest_name(id, catalog.characters.keys()) {
            Some(suggestion) => suggestion.help,
            None => "run `sortie list characters` for the valid ids".into(),
        };
        io::Error::other(format!("unknown character `{}`; {help}", id.escape_debug()))
    })
}

fn format_heading(data: &Database, character: &Character, role: Role) -> String {
    let label = &character.label;
    let classes = describe::format_classes(data, character);
    let heading = format!("{} ({}): level {} {classes}", label.name, label.id, character.level());
    match role {
        Role::Party => heading,
        Role::Enemy(difficulty) => format!("{heading}, as an enemy on {difficulty:?}"),
    }
}

/// Lists the character's fields, followed by the fields of its class that apply to it.
fn list_field_rows(catalog: &Catalog, id: CharacterId) -> Vec<TableRow> {
    let data = &catalog.level.data;
    let definition = &data.characters[id];
    let (class, _) = definition.class;
    let own_fields = &catalog.characters[&definition.label.id];
    let class_fields = &catalog.classes[&data.classes[class].label.id];

    let own_rows = own_fields.iter().map(|value| create_field_row("character", value));
    let class_rows = class_fields
        .iter()
        .filter(|value| is_class_field_used(&value.field, own_fields))
        .map(|value| create_field_row("class", value));
    own_rows.chain(class_rows).collect()
}

/// Whether the class's `field` affects a character that defines `own_fields`.
fn is_class_field_used(field: &str, own_fields: &[Provenance]) -> bool {
    let is_defined = |name: &str| own_fields.iter().any(|value| value.field == name);
    // A character's stat replaces its class's, unless the character also defines its growth.
    if let Some(("stats" | "growth", stat)) = field.split_once('.') {
        return is_defined(&format!("growth.{stat}")) || !is_defined(&format!("stats.{stat}"));
    }
    match field {
        // These describe only the class.
        "name" | "description" | "notes" => false,
        // These lists are combined with the character's.
        "tags" | "learns" | "restrictions" => true,
        _ => !is_defined(field),
    }
}

fn create_field_row(owner_kind: &str, value: &Provenance) -> TableRow {
    let Provenance { field, text, owner, file, line } = value;
    let text = match text.char_indices().nth(MAX_VALUE_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.clone(),
    };
    vec![field.clone(), text, format!("{owner_kind} {owner}"), format!("{file}:{line}")]
}

fn list_stat_rows(data: &Database, character: &Character) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for stat in describe::iter_character_stats(data, character) {
        let mut contributions = Vec::new();
        let value = character
            .progress
            .compute_stat(data, stat, &mut |source, amount| contributions.push((source, amount)));
        rows.push(vec![
            describe::get_stat_name(data, stat).into(),
            value.to_string(),
            describe::format_stat_contributions(data, &contributions),
        ]);
    }
    rows
}

/// Lists the normal attack, the skills, the traits, the equipment and the inventory.
fn list_ability_rows(data: &Database, character: &Character) -> Vec<TableRow> {
    let mut rows = Vec::new();
    if let Some(attack) = character.attack {
        rows.push(create_skill_row(data, "Attack", attack));
    }
    for skill in character.iter_learned_skills() {
        let row = create_skill_row(data, "Skill", skill);
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    for &status in character.traits.iter() {
        let status = &data.status_effects[status];
        let properties = describe::list_status_properties(data, status);
        rows.push(vec!["Trait".into(), status.label.name.clone(), properties.join(" · ")]);
    }
    for (&slot, &item) in &character.progress.equipment {
        rows.push(create_item_row(data, &data.slots[slot].label.name, item));
    }
    for &item in &character.progress.inventory {
        rows.push(create_item_row(data, "Carries", item));
    }
    rows
}

fn create_skill_row(data: &Database, category: &str, skill: SkillId) -> TableRow {
    let skill = &data.skills[skill];
    vec![category.into(), skill.label.name.clone(), describe::format_skill(data, skill)]
}

fn create_item_row(data: &Database, category: &str, item: ItemId) -> TableRow {
    let item = &data.items[item];
    vec![category.into(), item.label.name.clone(), describe::format_item(data, item)]
}

/// Returns a header and one row for each level of `character`, which `create_at_level` resolves.
fn list_growth_rows(
    data: &Database,
    character: &Character,
    create_at_level: impl Fn(i32) -> Character,
) -> Vec<TableRow> {
    if !character.progress.has_growth(data) {
        return vec![vec!["It doesn't change with its level.".into()]];
    }
    let max_level = character.progress.max_level;
    let stats: Vec<_> = describe::iter_character_stats(data, &create_at_level(max_level)).collect();
    let mut header = vec!["Level".into(), "Cost".into(), "Total".into()];
    header.extend(stats.iter().map(|&stat| describe::get_stat_name(data, stat).into()));
    header.push("Learns".into());

    let mut rows = vec![header];
    let mut previous = create_at_level(1);
    let mut total_cost = 0;
    for level in 1..=max_level.max(character.level()) {
        let current = create_at_level(level);
        let mut row = vec![level.to_string()];
        // Only party members gain experience.
        if level > 1
            && current.progress.role == Role::Party
            && let Some(cost) = current.progress.get_next_level_cost(data, None, level - 1)
        {
            total_cost += i64::from(cost);
            row.extend([cost.to_string(), total_cost.to_string()]);
        } else {
            row.extend(["-".into(), "-".into()]);
        }
        row.extend(stats.iter().map(|&stat| current.stats[stat].to_string()));
        let new_abilities: Vec<_> = describe::list_new_abilities(&previous, &current)
            .into_iter()
            .map(|ability| describe::get_ability_name(data, ability))
            .collect();
        row.push(new_abilities.join(", "));
        rows.push(row);
        previous = current;
    }
    rows
}
