//! Walks every screen, and inspects its layout at each window size and panel size.

mod battle;
mod campaign;
mod editor;
mod menus;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use sortie::game::{HeadlessGame, OpenRequest};
use sortie::storage::settings::InputAction;

use super::{Game, TestStore};

const WINDOW_SIZES: [[u32; 2]; 5] = [[390, 664], [390, 844], [844, 390], [1024, 600], [3840, 2160]];
const UI_SCALES: [u8; 5] = [70, 85, 100, 115, 130];

/// A game with a layout. It collects all faults, so that one run reports them together.
struct LayoutTest {
    game: Game,
    /// The sizes at which each fault occurs.
    faults: BTreeMap<String, Vec<String>>,
}

impl LayoutTest {
    fn start(store: &TestStore, open_request: Option<OpenRequest>) -> Self {
        let game = Game(HeadlessGame::start_with_layout(store.create_options(open_request, None)));
        Self { game, faults: BTreeMap::new() }
    }

    fn open_path(store: &TestStore, path: impl AsRef<Path>) -> Self {
        Self::start(store, Some(OpenRequest::from_path(path.as_ref())))
    }

    fn press_buttons(&mut self, labels: &[&str]) -> &mut Self {
        for label in labels {
            if !self.game.press_button(label) {
                self.add_fault(format!("no `{label}` in {:?}", self.game.list_buttons()));
            }
        }
        self
    }

    fn click_tile(&mut self, x: i32, y: i32) -> &mut Self {
        self.game.click_tile(x, y);
        self
    }

    fn go_back(&mut self) -> &mut Self {
        self.game.press_key(InputAction::Back);
        self
    }

    fn add_fault(&mut self, fault: String) {
        self.faults.entry(fault).or_default();
    }

    /// Inspects the menu or dialog `name`, which must have the focus.
    fn inspect_menu(&mut self, name: &str) -> &mut Self {
        if self.game.get_menu_name() != Some(name) {
            self.add_fault(format!("expected `{name}`, found {:?}", self.game.get_menu_name()));
            return self;
        }
        self.inspect_screen(name)
    }

    /// `description` identifies the screen in a failure.
    fn inspect_screen(&mut self, description: &str) -> &mut Self {
        for size @ [width, height] in WINDOW_SIZES {
            for ui_scale in UI_SCALES {
                self.game.resize_window(size, ui_scale);
                for fault in self.game.find_layout_faults() {
                    let sizes = self.faults.entry(format!("{description}: {fault}")).or_default();
                    sizes.push(format!("{width}x{height}@{ui_scale}"));
                }
            }
        }
        self
    }

    #[track_caller]
    fn assert_no_faults(&self) {
        let format_fault = |(fault, sizes): (_, &Vec<_>)| format!("{fault} {}", sizes.join(" "));
        let faults: Vec<_> = self.faults.iter().map(format_fault).collect();
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    }
}

/// Returns each string literal that is the first argument of one of `calls` in a file under `directory`.
fn find_first_arguments(directory: &Path, calls: &[&str]) -> BTreeSet<String> {
    let mut arguments = BTreeSet::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            arguments.extend(find_first_arguments(&path, calls));
            continue;
        }
        let source = fs::read_to_string(path).unwrap();
        for after_call in calls.iter().flat_map(|call| source.split(call).skip(1)) {
            let literal = after_call.trim_start().strip_prefix('"');
            arguments.extend(literal.and_then(|text| text.split('"').next()).map(String::from));
        }
    }
    arguments
}

#[test]
fn every_dialog_and_menu_is_inspected() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let defined =
        find_first_arguments(&root.join("src/game"), &[" dialog(", "tall_dialog(", ".menu("]);
    let inspected =
        find_first_arguments(&root.join("tests/all/game/app/layout"), &["inspect_menu("]);
    assert!(defined.contains("settings"));
    assert_eq!(Vec::from_iter(defined.difference(&inspected)), [] as [&String; 0]);
}

#[test]
fn a_word_that_is_wider_than_the_screen_is_reported() {
    let name = "W".repeat(60);
    let level = super::LEVEL.replace("map:", &format!("name: {name:?}, map:"));
    let directory = crate::cli::create_temp_directory(&[("a.ron", &level)]);
    let mut test = LayoutTest::open_path(&TestStore::new(), directory.path().join("a.ron"));
    test.game.resize_window(WINDOW_SIZES[0], 100);
    assert_eq!(test.game.find_layout_faults(), [format!("{name:?} breaks within a word")]);
}
