//! Diagnostics about whole files, and how their locations are rendered.

use std::path::Path;

use sortie::content::{self, Bundle, Diagnostics, LevelOrigin, Source, limits};

use super::helpers::{build_level, format_diagnostics, load_diagnostics};
use crate::cli::create_temp_directory;
use crate::content::pictures::encode_blank_png;

fn list_messages(diagnostics: &Diagnostics) -> Vec<String> {
    diagnostics.iter().map(|diagnostic| diagnostic.message.to_owned()).collect()
}

fn load_path(path: &Path) -> Vec<String> {
    list_messages(&LevelOrigin::File(path.into()).load().diagnostics)
}

/// Loads files that have no directory structure, as a browser supplies them.
fn load_files(files: Vec<(String, Vec<u8>)>) -> Vec<String> {
    list_messages(&content::load_bundle(Bundle::from_files(files).unwrap(), None).diagnostics)
}

/// Loads a valid level with one file in its data directory.
fn load_with_data_file(file_name: &str, bytes: &[u8]) -> Vec<String> {
    let level = Source::new("a.ron", build_level("").as_bytes());
    let bundle = Bundle { data: vec![Source::new(file_name, bytes)], ..Bundle::from_level(level) };
    format_diagnostics(&content::load_bundle(bundle, None).diagnostics)
}

/// Loads a level that refers to `0.png`, `1.png` and so on, with `images` under those names.
fn load_with_images(reference_count: usize, images: &[&[u8]]) -> Vec<String> {
    let skills: String = (0..reference_count)
        .map(|index| format!(r#""i{index}": (kind: Magic, look: "{index}.png"), "#))
        .collect();
    let mut files = vec![("a.ron".into(), build_level(&format!("skills: {{ {skills} }}")).into())];
    for (index, bytes) in images.iter().enumerate() {
        files.push((format!("{index}.png"), bytes.to_vec()));
    }
    load_files(files)
}

#[test]
fn campaign_cannot_be_loaded_as_a_level() {
    let directory = create_temp_directory(&[("tale/campaign.ron", "()")]);
    for name in ["tale", "tale/campaign.ron"] {
        let messages = load_path(&directory.path().join(name));
        assert_eq!(messages, ["this is a campaign; name one of its levels"]);
    }
}

#[test]
fn directory_cannot_be_loaded_as_a_level() {
    let directory = create_temp_directory(&[("notes.md", "")]);
    assert_eq!(load_path(directory.path()), ["this is a directory, not a level or a campaign"]);
}

#[test]
fn missing_file_is_reported_with_the_system_error() {
    let messages = load_path(&create_temp_directory(&[]).path().join("missing.ron"));
    assert!(messages[0].starts_with("the file can't be read: "), "{messages:?}");
}

#[test]
fn unknown_shipped_level_is_reported_with_the_valid_ids() {
    let messages = list_messages(&LevelOrigin::from_shipped_name("nowhere").load().diagnostics);
    let expected_prefix = "no built-in level has this name; the built-in levels are 01_";
    assert!(messages[0].starts_with(expected_prefix), "{messages:?}");
}

#[test]
fn data_file_cannot_be_opened_without_a_level() {
    assert_eq!(
        load_files(vec![("skills.ron".into(), b"{}".into())]),
        ["this file is not a level; open it together with the level that uses it"]
    );
}

#[test]
fn misnamed_data_file_gets_a_warning() {
    let expected = "1:1 warning: this file is ignored, because its name is not that of a data \
                    table (did you mean `skills.ron`?)";
    assert_eq!(load_with_data_file("skils.ron", b"{}"), [expected]);
    assert_eq!(load_with_data_file("skills.ron", b"{}"), [""; 0]);
}

#[test]
fn name_list_must_be_utf8() {
    assert_eq!(
        load_with_data_file("names.txt", b"Ann\nZo\xeb"),
        ["2:3 this is not UTF-8 text; save the file as UTF-8"]
    );
}

#[test]
fn image_must_be_opened_with_its_level() {
    assert_eq!(
        load_with_images(1, &[]),
        ["the image can't be used: open it together with the level"]
    );
}

#[test]
fn image_file_size_is_limited() {
    assert_eq!(
        load_with_images(1, &[&vec![0; limits::MAX_IMAGE_BYTES + 1]]),
        ["the image can't be used: it is larger than the limit of 16 MiB"]
    );
}

#[test]
fn image_count_is_limited() {
    let png = encode_blank_png(1, 1, 0);
    let images = [&png[..]; limits::MAX_IMAGES + 1];
    assert_eq!(load_with_images(images.len(), &images), ["a level may use at most 1024 images"]);
}

#[test]
fn error_in_an_empty_file_is_rendered_without_an_excerpt() {
    let rendered = load_diagnostics(b"").render(false);
    assert_eq!(rendered, "error: the file is empty\n --> test.ron\n\n");
}

#[test]
fn error_in_a_long_line_is_rendered_with_its_original_column() {
    let level = build_level(&format!("\n/*{}*/ vision: 0", "é".repeat(9_000)));
    let rendered = load_diagnostics(level.as_bytes()).render(false);
    assert!(rendered.contains("\n --> test.ron:3:9014\n"), "{rendered}");
    assert!(rendered.contains("é*/ vision: 0)"), "{rendered}");
}
