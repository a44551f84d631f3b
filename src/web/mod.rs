//! The game in a browser. `web/page/main.js` implements the imports, and calls the exports.

mod console;
mod storage;

use std::sync::{Arc, Mutex};

use wasm_bindgen::prelude::wasm_bindgen;

use crate::content::{self, LevelOrigin, Source};
use crate::game::{self, Host, LaunchOptions, OpenRequest};
use crate::rules::movement::PathCache;
use crate::rules::{Battle, Event};
use crate::simulation::BotPolicy;
use crate::storage::{ARCHIVE_EXTENSION, MAX_ARCHIVE_BYTES, MAX_FILE_BYTES, SaveRepository};

#[wasm_bindgen(js_namespace = sortiePage)]
extern "C" {
    /// Returns a parameter of the page's query string.
    #[wasm_bindgen(js_name = parameter)]
    fn get_query_parameter(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = ready)]
    fn report_ready();
    #[wasm_bindgen(js_name = fail)]
    fn report_failure(message: &str);
    #[wasm_bindgen(js_name = pickFile)]
    fn pick_file();
    #[wasm_bindgen(js_name = warnOnLeaving)]
    fn set_leave_warning(is_enabled: bool);
    #[wasm_bindgen(js_name = probe)]
    fn write_probe_line(line: &str);
    #[wasm_bindgen(js_name = download)]
    fn download_file(name: &str, text: &str);
    #[wasm_bindgen(js_name = updateScreen)]
    fn update_screen(json: &str);
    #[wasm_bindgen(js_name = takeMessages)]
    fn take_messages() -> Vec<String>;
}

/// The name and content of each file that the page has passed in, and the game has not taken yet.
static PENDING_FILES: Mutex<Vec<(String, Vec<u8>)>> = Mutex::new(Vec::new());

/// Starts the game, with the options in the page's query string.
pub fn main() {
    std::panic::set_hook(Box::new(|panic| report_failure(&panic.to_string())));
    console::install_error_logger();
    let has_parameter = |name| get_query_parameter(name).is_some();
    let level = get_query_parameter("level").map(|name| LevelOrigin::from_shipped_name(&name));
    let options = LaunchOptions {
        open_request: level.map(OpenRequest::Level),
        repository: SaveRepository(Arc::new(storage::BrowserStore)),
        seed: get_query_parameter("seed").and_then(|seed| seed.parse().ok()),
        difficulty: None,
        is_test: has_parameter("test"),
        probe: has_parameter("probe").then_some(write_probe_line),
        reports_timing: has_parameter("timing"),
        host: Some(Host {
            report_ready,
            report_failure,
            pick_file,
            take_files,
            set_leave_warning,
            download_file,
            update_screen,
            take_messages,
        }),
    };
    if let Err(message) = game::run(options) {
        report_failure(&message);
    }
}

fn take_files() -> Vec<(String, Vec<u8>)> {
    PENDING_FILES.lock().map_or_default(|mut files| std::mem::take(&mut *files))
}

/// Passes a dropped or picked file to the game.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: &str, bytes: &[u8]) {
    if let Ok(mut files) = PENDING_FILES.lock() {
        files.push((name.into(), bytes.into()));
    }
}

/// Returns the size limit for a file called `name`. The page reads at most one byte more.
#[wasm_bindgen(js_name = largestFile)]
pub fn get_max_file_size(name: &str) -> usize {
    if name.ends_with(ARCHIVE_EXTENSION) { MAX_ARCHIVE_BYTES } else { MAX_FILE_BYTES }
}

/// Plays the level in `source` with an idle player, and returns the number of AI decisions.
/// `web/measure.js` uses it to time the rules in a browser.
#[wasm_bindgen(js_name = simulate)]
pub fn run_benchmark(source: &[u8], battle_count: u32, turn_limit: u32) -> u32 {
    let Some(level) = content::load_level(Source::new("level", source)).level else { return 0 };
    let mut path_cache = PathCache::default();
    let mut decision_count = 0;
    for seed in 0..battle_count {
        let mut battle = Battle::new(level.clone(), seed.into()).with_turn_limit(turn_limit);
        BotPolicy::Idle.play_battle(&mut battle, &mut path_cache, &mut |event| {
            decision_count += u32::from(matches!(event, Event::DecisionMade { .. }));
        });
    }
    decision_count
}
