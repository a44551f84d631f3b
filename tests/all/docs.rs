//! The documentation's examples load, and it mentions every name of the file format.

use std::collections::BTreeSet;
use std::fs::read_to_string;

use sortie::content::{self, Source};

use crate::support::{get_repository_root, list_files};

/// Returns `example` if it is a complete level. Otherwise it is a list of fields, which this
/// wraps in a level with a default `map` and `party`.
fn complete_example(example: &str) -> String {
    let code_lines: Vec<_> = example.lines().filter(|line| !line.starts_with("//")).collect();
    if code_lines.first().is_some_and(|line| line.starts_with('(')) {
        return example.into();
    }
    let default_fields = [
        ("map:", r#"["......", "......"]"#),
        ("party:", r#"[(id: "captain", character: "captain", at: [(0, 0)])]"#),
    ];
    let missing_fields: String = default_fields
        .into_iter()
        .filter(|(key, _)| !code_lines.iter().any(|line| line.starts_with(key)))
        .map(|(key, value)| format!("{key} {value},"))
        .collect();
    format!("({missing_fields}\n{example})")
}

fn concatenate_files(directory: &str, extension: &str) -> String {
    list_files(directory, extension).iter().map(|path| read_to_string(path).unwrap()).collect()
}

fn is_identifier_separator(symbol: char) -> bool {
    !symbol.is_alphanumeric() && symbol != '_'
}

/// Lists the struct fields and enum variants in the Rust `source`, which must be formatted with
/// one on each line.
fn list_fields_and_variants(source: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut is_in_enum = false;
    for line in source.lines() {
        is_in_enum = line.starts_with("pub enum") || (is_in_enum && line != "}");
        let declaration = line.trim_start().trim_prefix("pub ").trim_prefix("r#");
        let name_length = declaration.find(is_identifier_separator).unwrap_or(declaration.len());
        let (name, rest) = declaration.split_at(name_length);
        let is_field = !name.is_empty() && rest.starts_with(": ") && rest.ends_with(',');
        let is_variant = is_in_enum && name.starts_with(char::is_uppercase);
        if is_field || is_variant {
            names.push(name);
        }
    }
    names
}

#[test]
fn every_ron_example_loads_without_diagnostics() {
    let mut pages = list_files("docs", "md");
    pages.extend(list_files("docs/cookbook", "md"));
    pages.push(get_repository_root().join("README.md"));
    let mut example_count = 0;
    for page in pages {
        for block in read_to_string(&page).unwrap().split("```ron\n").skip(1) {
            let (example, _) = block.split_once("```").unwrap();
            let source = Source::new(page.to_str().unwrap(), complete_example(example).as_bytes());
            assert_eq!(content::load_level(source).diagnostics.render(false), "");
            example_count += 1;
        }
    }
    assert!(example_count >= 5, "{example_count}");
}

#[test]
fn every_field_and_variant_of_the_file_format_is_documented() {
    let markdown = concatenate_files("docs", "md");
    let code_spans = markdown.split('`').skip(1).step_by(2);
    let documented_names: BTreeSet<_> =
        code_spans.flat_map(|code| code.split(is_identifier_separator)).collect();

    let schema_source = concatenate_files("src/content/file", "rs");
    let mut names = list_fields_and_variants(&schema_source);
    assert!(names.len() > 80, "{names:?}");
    names.retain(|name| !documented_names.contains(name));
    assert!(names.is_empty(), "undocumented: {names:?}");
}
