//! Runs the real program on a display of its own, and drives it with a real mouse and keyboard.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use serde_json::Value;

/// It only ends a failing test. Tests wait for the probe's output, and never sleep.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Rendering in software uses every core, so only one window is open at a time.
static WINDOW_LOCK: Mutex<()> = Mutex::new(());

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Window {
    /// The game, and its display.
    processes: [Process; 2],
    display: String,
    lines: Receiver<Value>,
    pub screen: Value,
    pub events: Vec<Value>,
    /// The position of the last click that was sent, and the probe's click count before it.
    last_click: Option<([i32; 2], u64)>,
    _lock_guard: MutexGuard<'static, ()>,
}

impl Window {
    pub fn open(program: &Path, directory: &Path, args: &[&str]) -> Self {
        Self::open_with_environment(program, directory, args, &[])
    }

    pub fn open_with_environment(
        program: &Path,
        directory: &Path,
        args: &[&str],
        environment: &[(&str, &str)],
    ) -> Self {
        let lock_guard = WINDOW_LOCK.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp".split(' '))
            .stdout(Stdio::piped());
        let mut xvfb =
            Process(xvfb.spawn().expect("these tests need Xvfb; scripts/test installs it"));
        let display = format!(
            ":{}",
            BufReader::new(xvfb.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
        );

        let mut game = Command::new(program);
        game.args(args)
            .args(["--json", "--seed", "1"])
            .current_dir(directory)
            .stdout(Stdio::piped());
        game.env("SORTIE_HOME", directory.join("saves")).envs(environment.iter().copied());
        game.env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env_remove("WAYLAND_DISPLAY");
        let mut game = Process(game.spawn().unwrap());
        let output = BufReader::new(game.0.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });

        let mut window = Self {
            processes: [game, xvfb],
            display,
            lines,
            screen: Value::Null,
            events: Vec::new(),
            last_click: None,
            _lock_guard: lock_guard,
        };
        window.wait_until(|screen| {
            screen["buttons"].as_object().is_some_and(|buttons| !buttons.is_empty())
        });
        window.run_xdotool(
            "search --sync --onlyvisible --name ^Sortie$ windowmove 0 0 windowfocus --sync",
        );
        window
    }

    /// Sets the display's keyboard layout, such as `fr`.
    pub fn set_keyboard_layout(&mut self, layout: &str) -> &mut Self {
        // The first key of xdotool's virtual keyboard would restore that keyboard's own layout.
        self.press_keys("Shift_L");
        let status = Command::new("setxkbmap").args(["-display", &self.display, layout]).status();
        assert!(status.expect("this test needs setxkbmap; scripts/test installs it").success());
        self
    }

    fn run_xdotool(&self, args: &str) {
        let status =
            Command::new("xdotool").args(args.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("these tests need xdotool; scripts/test installs it").success());
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_ready: impl Fn(&Value) -> bool) -> &mut Self {
        while !is_ready(&self.screen) {
            let Ok(line) = self.lines.recv_timeout(TIMEOUT) else {
                panic!("timed out at {}", self.screen)
            };
            self.record_line(line);
        }
        self
    }

    #[track_caller]
    pub fn wait_for_file(&mut self, path: &Path, is_ready: impl Fn(&str) -> bool) {
        let start = std::time::Instant::now();
        while !is_ready(&std::fs::read_to_string(path).unwrap()) {
            assert!(start.elapsed() < TIMEOUT, "{} never changed: {}", path.display(), self.screen);
            self.read_pending_lines();
        }
    }

    fn record_line(&mut self, line: Value) {
        if line["event"] == "screen" {
            self.screen = line;
        } else {
            self.events.push(line);
        }
    }

    /// Reads the probe's lines until none arrives for a moment.
    pub fn read_pending_lines(&mut self) -> &mut Self {
        while let Ok(line) = self.lines.recv_timeout(Duration::from_millis(120)) {
            self.record_line(line);
        }
        self
    }

    /// Returns whether the exit status was 0, or `None` if the game is still running.
    pub fn get_exit_success(&mut self) -> Option<bool> {
        self.processes[0].0.try_wait().unwrap().map(|status| status.success())
    }

    /// Waits for the screen `name`, and skips any dialogue before it.
    #[track_caller]
    pub fn skip_dialogue_until(&mut self, name: &str) -> &mut Self {
        while self
            .wait_until(|screen| screen["name"] == name || screen["name"] == "dialogue")
            .screen["name"]
            != name
        {
            self.press_button("Skip").wait_until(|screen| screen["name"] != "dialogue");
        }
        self
    }

    pub fn drag_between(&mut self, from: (i32, i32), to: (i32, i32)) -> &mut Self {
        let [[x, y], [to_x, to_y]] = [from, to].map(|(x, y)| self.get_tile_position(x, y));
        self.send_mouse_input(&format!(
            "mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1"
        ))
    }

    #[track_caller]
    pub fn wait_for_screen(&mut self, name: &str) -> &mut Self {
        self.wait_until(|screen| screen["name"] == name)
    }

    pub fn press_keys(&mut self, keys: &str) -> &mut Self {
        self.run_xdotool(&format!("key {keys}"));
        self
    }

    #[track_caller]
    pub fn press_button(&mut self, button: &str) -> &mut Self {
        // A position from the middle of a dialog's opening animation can miss the button.
        self.wait_until(|screen| {
            screen["buttons"][button].is_array() && screen["animating"] == false
        })
        .click_reported_button(button)
    }

    /// Clicks the position that the probe last reported for `button`, which may be out of date.
    #[track_caller]
    pub fn click_reported_button(&mut self, button: &str) -> &mut Self {
        self.click_point(serde_json::from_value(self.screen["buttons"][button].clone()).unwrap())
    }

    /// Clicks once. Near the previous click, it first waits until that can't make a double click.
    #[track_caller]
    fn click_point(&mut self, [x, y]: [i32; 2]) -> &mut Self {
        if let Some((position, _)) = self.last_click
            && (position[0] - x).abs().max((position[1] - y).abs()) < 30
        {
            self.wait_for_last_click();
        }
        self.last_click = Some(([x, y], self.screen["last_click"]["count"].as_u64().unwrap()));
        self.run_xdotool(&format!("mousemove {x} {y} click 1"));
        self
    }

    /// Waits until the game has handled the last click, and its double-click interval has ended.
    #[track_caller]
    pub fn wait_for_last_click(&mut self) -> &mut Self {
        let Some((position, count)) = self.last_click else { return self };
        self.wait_until(|screen| {
            let click = &screen["last_click"];
            click["count"].as_u64() > Some(count)
                && click["position"] == serde_json::json!(position)
                && click["guarded"] == false
        })
    }

    /// In window pixels.
    pub fn get_tile_position(&self, x: i32, y: i32) -> [i32; 2] {
        let side = self.screen["tile_side"].as_f64().unwrap();
        [(0, x), (1, y)].map(|(axis, tiles)| {
            (self.screen["first_tile"][axis].as_f64().unwrap() + side * f64::from(tiles)) as i32
        })
    }

    pub fn click_tile(&mut self, x: i32, y: i32) -> &mut Self {
        self.click_point(self.get_tile_position(x, y))
    }

    pub fn send_mouse_input(&mut self, actions: &str) -> &mut Self {
        self.last_click = None;
        self.run_xdotool(actions);
        self
    }

    /// Returns `field` of each `event` received so far.
    pub fn list_event_fields(&self, event: &str, field: &str) -> Vec<Value> {
        self.events
            .iter()
            .filter(|line| line["event"] == event)
            .map(|line| line[field].clone())
            .collect()
    }
}
