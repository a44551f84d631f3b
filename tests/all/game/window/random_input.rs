//! Random input from each kind of screen. `SORTIE_MONKEY=N` runs N rounds in place of one.

use std::collections::BTreeSet;
use std::path::Path;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{SKIRMISH, Window};
use crate::cli::{SORTIE_BINARY, create_temp_directory};

const INPUT_COUNT: usize = 70;
const KEYS: [&str; 20] = [
    "Return", "Return", "Return", "Escape", "Tab", "Tab", "Up", "Down", "Left", "Right", "e", "u",
    "r", "x", "c", "f", "t", "p", "b", "y",
];
/// The first that is on screen is pressed. They are buttons, since the keys may have been changed.
const EXIT_BUTTONS: [&str; 16] = [
    "Discard the changes",
    "Leave the battle",
    "Back to the editor",
    "Title screen",
    "To the map",
    "Choose a battle",
    "Close",
    "Cancel",
    "Leave",
    "Skip",
    "Go on",
    "Begin",
    "Continue",
    "Not yet",
    "Menu",
    "Back",
];

fn send_random_input(game: &mut Window, rng: &mut Pcg32) {
    let buttons = game.screen["buttons"].as_object().unwrap().keys();
    let button =
        buttons.filter(|name| !name.starts_with("Leave") && *name != "Quit").choose(rng).cloned();
    let [x, y, to_x, to_y] = [900, 720, 1280, 720].map(|limit| rng.random_range(0..limit));
    match (rng.random_range(0..10), button) {
        (0..5, Some(button)) => game.click_reported_button(&button),
        (5, _) => {
            game.send_mouse_input(&format!("mousemove {x} {y} click {}", rng.random_range(1..=5)))
        }
        (6, _) => game.send_mouse_input(&format!(
            "mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1"
        )),
        (7, _) => game.send_mouse_input(&format!("mousemove {x} {y} click 1")),
        _ => game.press_keys(KEYS.choose(rng).unwrap()),
    };
}

#[test]
fn no_input_causes_a_panic_or_reaches_a_screen_with_no_exit() {
    let starts = [
        &["play"][..],
        &["play", "a.ron"],
        &["play", "the_keep"],
        &["edit", "the_mill"],
        &["play", "north"],
    ];
    let rounds = std::env::var("SORTIE_MONKEY").map_or(1, |rounds| rounds.parse().unwrap());
    let mut screen_names = BTreeSet::new();
    for (seed, args) in (0..).zip(starts.iter().cycle().take(rounds * starts.len())) {
        let directory = create_temp_directory(&[("a.ron", SKIRMISH)]);
        let rng = &mut Pcg32::seed_from_u64(seed);
        assert!(
            std::process::Command::new(SORTIE_BINARY)
                .args(["new", "--campaign", "north"])
                .current_dir(&directory)
                .output()
                .unwrap()
                .status
                .success()
        );
        let mut game = Window::open(Path::new(SORTIE_BINARY), directory.path(), args);
        for input_index in 0.. {
            let name = game.read_pending_lines().screen["name"].to_string();
            // A random click may land on Quit.
            let has_quit = game
                .get_exit_success()
                .inspect(|&is_success| assert!(is_success, "seed {seed}, after {name}"));
            if has_quit.is_some() || (input_index >= INPUT_COUNT && name == r#""title""#) {
                break;
            }
            assert!(input_index < INPUT_COUNT + 400, "seed {seed}: no exit from {}", game.screen);
            match EXIT_BUTTONS.iter().find(|label| game.screen["buttons"][label].is_array()) {
                _ if input_index < INPUT_COUNT => send_random_input(&mut game, rng),
                // Without the wait, a slow frame makes the next click close what this one opened.
                Some(label) => _ = game.click_reported_button(label).wait_for_last_click(),
                // Escape may have been rebound, and a dialog's Close scrolled out of view.
                None => {
                    _ = game
                        .send_mouse_input("mousemove 640 360 click --repeat 5 4")
                        .press_keys("Escape")
                }
            }
            screen_names.insert(name);
        }
    }
    println!("{screen_names:?}");
    assert!(screen_names.len() > 10, "{screen_names:?}");
}
