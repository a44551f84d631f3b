//! The whole game in a headless `App`, driven by its buttons and tiles.

mod accessibility;
mod actions;
mod campaign_identity;
mod campaign_scenes;
mod characters;
mod crashes;
mod dialogue;
mod direct_controls;
mod editor;
mod foresight;
mod ground;
mod growth;
mod keyboard;
mod layout;
mod media;
mod menus;
mod order_changes;
mod party;
mod pictures;
mod progress;
mod scenes;
mod secret_rules;
mod shop;
mod storage;
mod tiles;
mod timeline;

use std::collections::BTreeMap;
use std::io;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sortie::campaign::CampaignProgress;
use sortie::game::{HeadlessGame, Host, LaunchOptions, OpenRequest};
use sortie::rules::Pos;
use sortie::storage::settings::{AnimationSpeed, InputAction, Settings};
use sortie::storage::{SaveRepository, Store};
use tempfile::TempDir;

use crate::cli::create_temp_directory;

const CAMPAIGN: &str = r#"(id: "tale", name: "Tale", levels: [
    (file: "1.ron", shop: ["potion", "steel_sword"]), (file: "2.ron"), (file: "3.ron"),
])"#;
/// Won by waiting on (3, 0), after which there is a closing dialogue.
const LEVEL: &str = r#"(
    map: ["....", "...."],
    spare_tiles: [(1, 1)],
    party: [(id: "captain", character: "captain", at: [(0, 0)], leader: true)],
    palette: [(id: "crate", character: "crate", at: [(3, 1)])],
    victory: [Reaches(Leader, "goal")],
    places: { "goal": [(3, 0)] },
    events: [(on: Acted, when: [Reaches(Leader, "goal")], then: [Say(Me, "Done."), Add("gold", 900)])],
)"#;
const CAMPAIGN_FILES: [(&str, &str); 4] =
    [("campaign.ron", CAMPAIGN), ("1.ron", LEVEL), ("2.ron", LEVEL), ("3.ron", LEVEL)];

/// A campaign in the subdirectory `tale`.
fn create_campaign_directory() -> TempDir {
    let files = CAMPAIGN_FILES.map(|(name, text)| (format!("tale/{name}"), text));
    create_temp_directory(&files.each_ref().map(|(name, text)| (name.as_str(), *text)))
}

struct MemoryStore {
    files: Mutex<BTreeMap<String, Vec<u8>>>,
    /// Each write or removal takes one, and fails if there is none left.
    write_budget: AtomicI64,
    panics: AtomicBool,
}

impl MemoryStore {
    fn start_write(&self) -> io::Result<()> {
        assert!(!self.panics.load(Ordering::Relaxed), "injected panic");
        let has_budget = self.write_budget.fetch_sub(1, Ordering::Relaxed) > 0;
        has_budget.ok_or(io::ErrorKind::StorageFull.into())
    }
}

impl Store for MemoryStore {
    fn list_names(&self) -> io::Result<Vec<String>> {
        Ok(self.files.lock().unwrap().keys().cloned().collect())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.files.lock().unwrap().get(name).cloned())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.start_write()
            .map(|()| _ = self.files.lock().unwrap().insert(name.into(), bytes.into()))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.start_write().map(|()| _ = self.files.lock().unwrap().remove(name))
    }

    fn format_display_path(&self, name: &str) -> String {
        name.into()
    }
}

/// A store, and the games that are started on it.
struct TestStore(Arc<MemoryStore>);

impl TestStore {
    fn new() -> Self {
        let store = MemoryStore {
            files: Mutex::default(),
            write_budget: i64::MAX.into(),
            panics: false.into(),
        };
        let store = Self(store.into());
        let settings = Settings { animation_speed: AnimationSpeed::Instant, ..Settings::default() };
        store.get_repository().update_settings(&Settings::default(), &settings).unwrap();
        store
    }

    fn get_repository(&self) -> SaveRepository {
        SaveRepository(self.0.clone())
    }

    fn set_write_budget(&self, write_count: i64) {
        self.0.write_budget.store(write_count, Ordering::Relaxed);
    }

    fn launch_game(&self, open_request: Option<OpenRequest>, host: Option<Host>) -> Game {
        Game(HeadlessGame::start(self.create_options(open_request, host)))
    }

    fn create_options(
        &self,
        open_request: Option<OpenRequest>,
        host: Option<Host>,
    ) -> LaunchOptions {
        LaunchOptions {
            open_request,
            repository: self.get_repository(),
            seed: Some(1),
            is_test: false,
            difficulty: None,
            probe: None,
            reports_timing: false,
            host,
        }
    }

    fn start_game(&self) -> Game {
        self.launch_game(None, None)
    }

    fn open_game(&self, path: impl AsRef<Path>) -> Game {
        self.launch_game(Some(OpenRequest::from_path(path.as_ref())), None)
    }

    /// In the order of their victory counts.
    fn list_progress(&self) -> Vec<CampaignProgress> {
        let files = self.get_repository().list_progress().unwrap();
        let mut all_progress: Vec<_> =
            files.into_iter().map(|(_, progress)| progress.unwrap()).collect();
        all_progress.sort_by_key(|progress| progress.completed_levels.len());
        all_progress
    }

    fn list_victory_counts(&self) -> Vec<usize> {
        self.list_progress().iter().map(|progress| progress.completed_levels.len()).collect()
    }
}

struct Game(HeadlessGame);

impl Deref for Game {
    type Target = HeadlessGame;

    fn deref(&self) -> &HeadlessGame {
        &self.0
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut HeadlessGame {
        &mut self.0
    }
}

impl Game {
    #[track_caller]
    fn press_buttons(&mut self, labels: &[&str]) -> &mut Self {
        for label in labels {
            assert!(
                self.press_button(label),
                "no `{label}` in {:?}:\n{}",
                self.list_buttons(),
                self.collect_text()
            );
        }
        self
    }

    fn click_tile(&mut self, x: i32, y: i32) -> &mut Self {
        self.press_tile(Pos::new(x, y));
        self
    }

    fn press_keys(&mut self, actions: &[InputAction]) -> &mut Self {
        for &action in actions {
            self.press_key(action);
        }
        self
    }

    #[track_caller]
    fn expect_menu(&mut self, name: &str) -> &mut Self {
        assert_eq!(self.get_menu_name(), Some(name), "{}", self.collect_text());
        self
    }

    #[track_caller]
    fn expect_text(&mut self, text: &str) -> &mut Self {
        assert!(self.collect_text().contains(text), "no `{text}` in:\n{}", self.collect_text());
        self
    }

    fn has_button(&self, label: &str) -> bool {
        self.list_buttons().contains(&label)
    }

    fn get_captain_tile(&self) -> (i32, i32) {
        let pos = self.get_playback().unwrap().battle().units().rows()[0].pos;
        (pos.x, pos.y)
    }

    /// From the campaign's map to the first turn.
    #[track_caller]
    fn start_battle(&mut self) -> &mut Self {
        self.press_buttons(&["Set out", "March"])
    }

    /// Stops at the closing dialogue.
    #[track_caller]
    fn take_winning_action(&mut self) -> &mut Self {
        let (x, y) = self.get_captain_tile();
        self.click_tile(x, y).click_tile(3, 0).press_buttons(&["Wait"]).expect_menu("dialogue")
    }

    #[track_caller]
    fn finish_battle(&mut self) -> &mut Self {
        self.take_winning_action().press_buttons(&["Skip"]).expect_menu("victory")
    }

    /// From the campaign's map, and back to it.
    #[track_caller]
    fn win_level(&mut self) -> &mut Self {
        self.start_battle().finish_battle().press_buttons(&["To the map"])
    }

    /// Moves to (1, 0), and ends the turn.
    #[track_caller]
    fn play_turn(&mut self) -> &mut Self {
        let (x, y) = self.get_captain_tile();
        self.click_tile(x, y).click_tile(1, 0).press_buttons(&["Wait"])
    }
}

type Files = Vec<(String, Vec<u8>)>;

static PAGE_LOCK: Mutex<()> = Mutex::new(());
static DROPPED_FILES: Mutex<Files> = Mutex::new(Vec::new());
static DOWNLOADS: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

/// A mock of the host page. [`Host`] holds plain functions, so a lock serializes the tests that use it.
struct MockPage {
    _guard: MutexGuard<'static, ()>,
}

impl MockPage {
    fn acquire() -> Self {
        Self { _guard: PAGE_LOCK.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    fn load_game(&self, store: &TestStore) -> Game {
        let host = Host {
            report_ready: || {},
            report_failure: |message| panic!("{message}"),
            pick_file: || {},
            take_files: || std::mem::take(&mut DROPPED_FILES.lock().unwrap()),
            set_leave_warning: |_| {},
            download_file: |name, text| DOWNLOADS.lock().unwrap().push((name.into(), text.into())),
            update_screen: accessibility::record_update,
            take_messages: accessibility::take_messages,
        };
        store.launch_game(None, Some(host))
    }

    fn drop_files(&self, game: &mut Game, files: &[(&str, impl AsRef<[u8]>)]) {
        let files = files.iter().map(|(name, bytes)| (name.to_string(), bytes.as_ref().to_vec()));
        *DROPPED_FILES.lock().unwrap() = files.collect();
        game.run_until_idle();
    }

    fn take_download(&self) -> (String, String) {
        DOWNLOADS.lock().unwrap().pop().unwrap()
    }
}
