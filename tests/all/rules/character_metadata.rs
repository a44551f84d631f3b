//! The descriptive fields of a character: names, category, description and bestiary page.

use std::collections::BTreeSet;
use std::sync::Arc;

use sortie::content::markup::{MarkupSpan, parse_markup};
use sortie::content::{self, Bundle, LoadResult, Source};
use sortie::rules::{Battle, SideId};
use sortie::storage::SaveRepository;
use sortie::storage::bestiary::Bestiary;
use sortie::storage::disk::DirectoryStore;

use super::fixtures::{
    CharacterFixture, assert_character_diagnostic, create_fixture, list_diagnostics,
};

/// Loads a level with an enemy named `Boss`, and three that take their names from `name_list`.
fn load_with_name_list(name_list: &str) -> LoadResult {
    let fixture = CharacterFixture {
        enemy_fields: r#"names: "folk""#,
        enemy_entry: r#"name: "Boss""#,
        palette: r#"(id: "f", character: "e", at: [(2, 0), (3, 0), (4, 0)])"#,
        ..create_fixture()
    };
    let data = vec![Source::new("data/folk.txt", name_list.as_bytes())];
    let level = Source::new("a.ron", fixture.to_ron().as_bytes());
    content::load_bundle(Bundle { data, ..Bundle::from_level(level) }, None)
}

fn list_enemy_names(loaded: &LoadResult, seed: u64) -> Vec<String> {
    let battle = Battle::new(loaded.level.clone().unwrap(), seed);
    let enemies = battle.get_roster(SideId::ENEMY).iter();
    enemies.map(|&unit| battle.get_character(unit).label.name.clone()).collect()
}

/// The same three names, with different line endings, padding and byte order marks.
const NAME_LISTS: [&str; 3] =
    ["Ann\nBo Lee\nÇa\n", "\u{feff}Ann\r\n\r\n  Bo Lee \r\nÇa", "Ann\rBo Lee\rÇa\r"];

#[test]
fn name_list_is_read_with_any_line_ending() {
    for name_list in NAME_LISTS {
        let loaded = load_with_name_list(name_list);
        assert_eq!(loaded.diagnostics.render(false), "");
        let mut names = list_enemy_names(&loaded, 1);
        names[1..].sort();
        assert_eq!(names, ["Boss", "Ann", "Bo Lee", "Ça"], "{name_list:?}");
    }
}

#[test]
fn random_names_are_determined_by_the_seed() {
    for name_list in NAME_LISTS {
        let loaded = load_with_name_list(name_list);
        assert_eq!(list_enemy_names(&loaded, 1), list_enemy_names(&loaded, 1));
        let first_random_names: BTreeSet<_> =
            (0..30).map(|seed| list_enemy_names(&loaded, seed).remove(1)).collect();
        assert_eq!(first_random_names.len(), 3);
    }
}

#[test]
fn empty_name_list_is_reported() {
    let output = load_with_name_list(" \n").diagnostics.render(false);
    assert!(output.contains("the list `folk` has no names"), "{output}");
}

#[test]
fn overlong_name_is_reported_at_its_line() {
    let name_list = format!("Ann\n{}\n", "x".repeat(65));
    let output = load_with_name_list(&name_list).diagnostics.render(false);
    assert!(output.contains("folk.txt:2:1"), "{output}");
    assert!(output.contains("at most 64 characters"), "{output}");
}

#[test]
fn unknown_name_list_is_reported() {
    assert_character_diagnostic(
        r#"names: §"outlaw""#,
        "unknown list of names `outlaw` (did you mean `outlaws`?)",
    );
}

/// Adds the enemies of `fixture` to `bestiary`. Returns whether any page was added.
fn add_enemies(bestiary: &mut Bestiary, fixture: CharacterFixture) -> bool {
    let battle = fixture.start_session().battle;
    bestiary.add_units(&battle, battle.get_roster(SideId::ENEMY).to_vec())
}

/// A bestiary with one page: `e` as a level 3 imp.
fn create_imp_bestiary() -> Bestiary {
    let fixture = CharacterFixture {
        class_a: r#"tags: ["small"]"#,
        enemy_fields: r#"name: "Imp", level: 3, tags: ["fiend"], habitats: ["Caves"], drops: { "herb": 30 }"#,
        ..create_fixture()
    };
    let mut bestiary = Bestiary::default();
    assert!(add_enemies(&mut bestiary, fixture));
    bestiary
}

#[test]
fn bestiary_skips_an_excluded_character() {
    let fixture = CharacterFixture { enemy_fields: "bestiary: false", ..create_fixture() };
    let mut bestiary = Bestiary::default();
    assert!(!add_enemies(&mut bestiary, fixture));
    assert!(bestiary.pages.is_empty());
}

#[test]
fn bestiary_keeps_the_first_encounter_of_a_character() {
    let mut bestiary = create_imp_bestiary();
    let later_encounter = CharacterFixture { enemy_fields: "level: 9", ..create_fixture() };
    assert!(!add_enemies(&mut bestiary, later_encounter));

    let page = &bestiary.pages["e"];
    assert_eq!(page.name, "Imp");
    assert_eq!(page.level, 3);
    assert_eq!(page.tags, ["small", "fiend"]);
    assert_eq!(page.habitats, ["Caves"]);
    assert_eq!(page.drops, ["Herb 30%"]);
}

#[test]
fn stored_bestiary_merges_new_pages_and_keeps_existing_ones() {
    let directory = tempfile::tempdir().unwrap();
    let repository = SaveRepository(Arc::new(DirectoryStore(directory.path().into())));
    let first = create_imp_bestiary();
    repository.add_to_bestiary(first.clone()).unwrap();
    assert_eq!(repository.read_bestiary().unwrap(), first);

    // Another window of the game encounters a different `e`, and a wolf.
    let mut second = Bestiary::default();
    let palette = r#"(id: "w", character: "wolf", at: [(5, 0)])"#;
    add_enemies(&mut second, CharacterFixture { palette, ..create_fixture() });
    repository.add_to_bestiary(second).unwrap();

    let pages = repository.read_bestiary().unwrap().pages;
    assert_eq!(pages.len(), 2);
    assert_eq!(pages["e"], first.pages["e"]);
}

#[test]
fn habitat_count_is_limited() {
    assert_character_diagnostic(
        r#"habitats: ["a", "b", "c", "d", §"e"]"#,
        "a character may have at most 4 habitats",
    );
}

#[test]
fn description_markup_parses_icons_and_emphasis() {
    use MarkupSpan::{Emphasis, Icon, Plain};
    assert_eq!(
        parse_markup("Fears [flame], *very much*."),
        [Plain("Fears "), Icon("flame"), Plain(", "), Emphasis("very much"), Plain(".")]
    );
    assert_eq!(parse_markup("é[[bow]]"), [Plain("é["), Icon("bow"), Plain("]")]);
}

#[test]
fn invalid_markup_is_plain_text() {
    for text in ["[no such icon]", "2 * 3 * 4", "**", "[flame", "é*"] {
        assert_eq!(parse_markup(text), [MarkupSpan::Plain(text)]);
    }
}

#[test]
fn category_that_does_not_match_the_side_is_a_warning() {
    for (category, mismatched_ids) in
        [("Ally", &["e"][..]), ("Enemy", &["p"]), ("Both", &[]), ("Neither", &["p", "e"])]
    {
        let fields = &format!(r#"category: {category}, notes: "For the designer.""#);
        let fixture =
            CharacterFixture { player_fields: fields, enemy_fields: fields, ..create_fixture() };
        let format_warning = |id| {
            format!(
                r#"Warning at "{id}": `{id}` is not meant for this side: its category is `{category}`"#
            )
        };
        let expected: Vec<_> = mismatched_ids.iter().map(format_warning).collect();
        assert_eq!(list_diagnostics(&fixture.to_ron()), expected);
    }
}

#[test]
fn category_neither_is_valid_for_a_guest() {
    let fixture = CharacterFixture {
        player_fields: "category: Neither",
        player_entry: "ai: ()",
        ..create_fixture()
    };
    assert_eq!(list_diagnostics(&fixture.to_ron()), Vec::<String>::new());
}

#[test]
fn condition_on_an_unused_character_tag_is_a_warning() {
    assert_character_diagnostic(
        r#"battle_ai: [(action: Attack, when: [Tag(Foe, §"nope")])]"#,
        "warning: no class or character has the tag `nope`",
    );
}
