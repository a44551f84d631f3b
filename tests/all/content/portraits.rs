//! The `portrait` field, and the expressions that lines of dialogue select.

use std::fs;

use sortie::content::image::decode_png;
use sortie::content::sprites::SPRITE_CATALOG;
use sortie::content::{LevelOrigin, shipped};
use sortie::rules::character::Category;
use sortie::rules::{Battle, Event, Expression};
use sortie::simulation::BotPolicy;
use sortie::storage::SaveKind;

use super::diagnostics::helpers::{
    assert_diagnostic, build_level, build_with_character, build_with_commands, list_diagnostics,
};
use crate::cli::create_temp_directory;
use crate::replay::RecordedBattle;
use crate::support::{DEFAULT_LEVEL, LevelFixture, create_save, load_level, to_json_log};

const PORTRAIT_SHEET: &[u8] = include_bytes!("../../../assets/sheets/portraits.png");

/// Returns the portrait of the character `id` in a level that defines it with `fields`.
fn resolve_portrait(id: &str, fields: &str) -> String {
    let level = load_level(&format!(
        r#"(map: [".."], characters: {{ "{id}": ({fields}) }},
        party: [(id: "p", character: "{id}", at: [(0, 0)])])"#
    ));
    level.entries.rows()[0].character.appearance.portrait.clone()
}

/// Plays a level in which `p` says `text`. Returns the logged text and the expression of that
/// line, as a replay of the battle has them.
fn replay_line(text: &str, level_fields: &str) -> (String, Expression) {
    let extra_fields = &format!(
        r#"events: [(on: PhaseEnd(Party), once: true, then: [Say(Unit("p"), "{text}")])], {level_fields}"#
    );
    let RecordedBattle { mut battle, mut history } =
        RecordedBattle::new(&LevelFixture { extra_fields, ..DEFAULT_LEVEL }.to_ron(), 1, None);
    history.record_bot_battle(BotPolicy::Idle, &mut battle, &mut |_| {});
    let replay = create_save(SaveKind::Replay, "a", &history, &battle).open().unwrap();

    let mut lines = Vec::new();
    let collect_line = |battle: &Battle, event: Event| {
        if let Event::DialogueShown { payload, .. } = event {
            let logged_text = to_json_log(battle, &[event])[0]["text"].as_str().unwrap().to_owned();
            lines.push((logged_text, battle.get_payload(payload).get_expression()));
        }
    };
    replay.history.verify(&replay.battle, collect_line).unwrap();
    assert_eq!(lines.len(), 1);
    lines.remove(0)
}

#[test]
fn portrait_is_inherited_only_by_the_same_individual() {
    let cases = [
        ("level: 5", "bram"),
        (r#"name: "Bram""#, "bram"),
        (r#"name: "Edda""#, ""),
        (r#"names: "outlaws""#, ""),
        (r#"look: "monk""#, ""),
        (r#"portrait: """#, ""),
        (r#"name: "Edda", portrait: "maud""#, "maud"),
    ];
    // The id `knight` modifies the built-in definition.
    for id in ["child", "knight"] {
        for (fields, expected) in cases {
            let actual = resolve_portrait(id, &format!(r#"extends: "knight", {fields}"#));
            assert_eq!(actual, expected, "{id}: {fields}");
        }
    }
}

#[test]
fn unknown_portrait_is_reported_with_a_suggestion() {
    let diagnostics = list_diagnostics(build_with_character(r#"portrait: "brm""#).as_bytes());
    let [diagnostic] = &diagnostics[..] else { panic!("{diagnostics:?}") };
    assert!(diagnostic.contains("unknown portrait `brm` (did you mean `bram`?"), "{diagnostic}");
}

#[test]
fn portrait_image_is_bundled_with_its_level() {
    let level = LevelFixture { player_fields: r#"portrait: "face.png""#, ..DEFAULT_LEVEL };
    let directory = create_temp_directory(&[("a.ron", &level.to_ron())]);
    let origin = LevelOrigin::File(directory.path().join("a.ron"));
    assert!(origin.load().diagnostics.render(false).contains("the image can't be used"));

    let image = include_bytes!("../../../assets/sheets/logo.png");
    fs::write(directory.path().join("face.png"), image).unwrap();
    assert_eq!(origin.load().bundle.assets["face.png"][..], image[..]);
}

#[test]
fn expression_is_recorded_and_is_not_part_of_the_text() {
    assert_eq!(replay_line("Halt!", ""), ("Halt!".into(), Expression::Neutral));
    for expression in Expression::ALL {
        let text = format!("{{{}}} Halt!", expression.get_name());
        assert_eq!(replay_line(&text, ""), ("Halt!".into(), expression));
    }
}

#[test]
fn variable_takes_precedence_over_an_expression_of_the_same_name() {
    let line = replay_line("{hurt} are hurt.", r#"vars: { "hurt": 3 }"#);
    assert_eq!(line, ("3 are hurt.".into(), Expression::Neutral));
    let fields = r#"vars: { "hurt": 3 }, events: [(on: Start, then: [Narrate("{hurt}")])]"#;
    assert_eq!(list_diagnostics(build_level(fields).as_bytes()), [""; 0]);
}

#[test]
fn expression_must_start_a_spoken_line() {
    for command in [r#"Say(Unit("p"), "Halt! §{angry}")"#, r#"Narrate("§{angry}Halt!")"#] {
        let expected = "the expression `{angry}` must start the text of a `Say`";
        assert_diagnostic(&build_with_commands(command), expected);
    }
}

#[test]
fn shipped_levels_give_portraits_to_the_party_and_use_every_portrait() {
    let mut unused_names: Vec<_> = SPRITE_CATALOG.iter_portrait_names().collect();
    for level_id in shipped::list_level_ids() {
        let level = LevelOrigin::Shipped(level_id).load().level.unwrap();
        for entry in level.entries.rows() {
            let portrait = &entry.character.appearance.portrait;
            let category = level.data.characters[entry.character.progress.definition].category;
            assert!(category != Category::Ally || !portrait.is_empty(), "{level_id}: {}", entry.id);
            unused_names.retain(|name| name != portrait);
        }
    }
    assert_eq!(unused_names, [""; 0]);
}

#[test]
fn portrait_sheet_has_every_expression_within_its_size_limits() {
    for name in SPRITE_CATALOG.iter_portrait_names() {
        let (_, cell_count) = SPRITE_CATALOG.cells[&format!("portraits/{name}")];
        assert_eq!(cell_count as usize, Expression::ALL.len(), "{name}");
    }
    assert_eq!(decode_png(PORTRAIT_SHEET, 2048).err(), None);
    assert!(PORTRAIT_SHEET.len() <= 170_000, "{} bytes", PORTRAIT_SHEET.len());
}
