//! The music and the fonts of levels and campaigns, and the wrapping of text without spaces.

use std::path::Path;

use sortie::game::{HeadlessGame, OpenRequest};

use super::{Game, LEVEL, TestStore};
use crate::content::media::{RARE_LETTER, create_media_directory};

fn build_level(fields: &str, events: &str) -> String {
    LEVEL.replace("events: [", &format!("{fields} events: [{events}"))
}

fn open_with_layout(path: &Path) -> Game {
    let options = TestStore::new().create_options(Some(OpenRequest::from_path(path)), None);
    let mut game = Game(HeadlessGame::start_with_layout(options));
    game.resize_window([390, 664], 100);
    game
}

#[test]
fn music_follows_events_and_is_restored_by_loading_and_rewinding() {
    let level = build_level(r#"music: "dark","#, r#"(on: Acted, then: [Music("tone.ogg")]),"#);
    let directory = create_media_directory(&[("a.ron", &level)]);
    let store = TestStore::new();
    let mut game = store.open_game(directory.path().join("a.ron"));
    assert_eq!(game.press_buttons(&["Begin"]).get_music(), Some("dark"));
    assert_eq!(game.play_turn().get_music(), Some("tone.ogg"));

    let mut resumed = store.start_game();
    assert_eq!(resumed.get_music(), None);
    assert_eq!(resumed.press_buttons(&["Continue"]).get_music(), Some("tone.ogg"));

    assert_eq!(game.press_buttons(&["Rewind", "Start of turn 1"]).get_music(), Some("dark"));
}

#[test]
fn a_campaign_has_its_music_and_fonts_on_the_map_and_its_fonts_in_battle() {
    let campaign = format!(
        r#"(name: "{RARE_LETTER}", music: (map: "tone.ogg"), fonts: (text: "serif.ttf"),
        levels: [(file: "a.ron")])"#
    );
    let level = LEVEL.replace("leader: true", &format!(r#"leader: true, name: "{RARE_LETTER}""#));
    let directory = create_media_directory(&[("a.ron", &level), ("campaign.ron", &campaign)]);
    let mut game = open_with_layout(directory.path());
    game.expect_text(&RARE_LETTER.to_string());
    assert_eq!((game.count_missing_glyphs(), game.get_music()), (0, Some("tone.ogg")));

    game.press_buttons(&["Begin", "Set out"]).expect_text(&RARE_LETTER.to_string());
    assert_eq!((game.count_missing_glyphs(), game.get_music()), (0, None));
}

#[test]
fn the_title_screen_and_the_scenes_of_a_campaign_have_their_own_music() {
    let campaign = r#"(art: (logo: "logo.png"), music: (title: "dark", map: ""),
        opening: [Music("tone.ogg"), Sound("tone.ogg"), Narrate("Once.")], levels: [(file: "a.ron")])"#;
    let directory = create_media_directory(&[("a.ron", LEVEL), ("campaign.ron", campaign)]);
    let logo = include_bytes!("../../../../assets/sheets/logo.png");
    std::fs::write(directory.path().join("logo.png"), logo).unwrap();
    let mut game = TestStore::new().open_game(directory.path());
    assert_eq!(game.expect_menu("title").get_music(), Some("dark"));
    game.press_buttons(&["Play", "Begin"]).expect_text("Once.");
    assert_eq!(game.get_music(), Some("tone.ogg"));
    assert_eq!(game.press_buttons(&["Next"]).get_music(), Some(""));
}

#[test]
fn a_missing_character_is_taken_from_the_fonts_of_the_system() {
    let level = build_level(&format!(r#"name: "{RARE_LETTER}","#), "");
    let directory = create_media_directory(&[("a.ron", &level)]);
    let mut game = open_with_layout(&directory.path().join("a.ron"));
    assert!(game.count_missing_glyphs() > 0);
    game.use_system_fonts(directory.path());
    assert_eq!(game.count_missing_glyphs(), 0);
}

#[test]
fn text_without_spaces_wraps_with_and_without_markup() {
    let sentence = "夜明けまで「東の橋」を守れ。".repeat(3);
    let events = format!(
        r#"(on: Start, then: [Narrate("{sentence}"), Say(Leader, "{sentence}*命令*だ。[sword]{sentence}")]),"#
    );
    let level = build_level(&format!(r#"description: "*命令*{sentence}","#), &events);
    let directory = create_media_directory(&[("a.ron", &level)]);
    let mut game = open_with_layout(&directory.path().join("a.ron"));
    for label in ["Begin", "Next", "Next"] {
        game.resize_window([390, 664], 100);
        assert_eq!(game.expect_text("橋").find_layout_faults(), [""; 0]);
        game.press_buttons(&[label]);
    }
}
