//! Tests of `sortie sim`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{
    SORTIE_BINARY, assert_contains_lines, create_temp_directory, run_sortie, run_successfully,
    run_with_level,
};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// The first hit kills, so either side can win.
const ONE_HIT_LEVEL: LevelFixture = LevelFixture {
    party: r#"(id: "p", character: "p", at: [(0, 0)], leader: true)"#,
    player_fields: r#"attack: "wild""#,
    enemy_fields: r#"attack: "wild", battle_ai: [(action: Attack), (action: Nothing, priority: 0)]"#,
    skills: r#""wild": (kind: Physical, power: 20, accuracy: 30)"#,
    ..DEFAULT_LEVEL
};

/// The party always wins on turn 2.
const CERTAIN_WIN_LEVEL: LevelFixture =
    LevelFixture { player_fields: "stats: (hp: 30)", ..DEFAULT_LEVEL };

/// Parses the output of `--json`, and removes the elapsed time.
fn parse_report(stdout: &str) -> Value {
    let mut report: Value = serde_json::from_str(stdout).unwrap();
    assert!(report["seconds"].take().is_f64(), "{stdout}");
    report
}

#[test]
fn results_are_independent_of_the_thread_count() {
    let [single_threaded, multi_threaded] = [1, 3].map(|thread_count| {
        let args = format!("sim a.ron --json --battles 60 --threads {thread_count}");
        parse_report(&run_with_level(ONE_HIT_LEVEL, &args))
    });
    assert_eq!(single_threaded, multi_threaded);
    assert_ne!(single_threaded["victories"], 0);
    assert_ne!(single_threaded["defeats"], 0);
}

#[test]
fn shipped_level_is_simulated_identically_on_any_thread_count() {
    let empty_directory = create_temp_directory(&[]);
    let [single_threaded, multi_threaded] = [1, 2].map(|thread_count| {
        let args =
            format!("sim the_ford --battles 12 --player careless --json --threads {thread_count}");
        parse_report(&run_successfully(empty_directory.path(), &args))
    });
    assert_eq!(single_threaded, multi_threaded);
    assert_eq!(single_threaded["battles"], 12);
}

#[test]
fn json_counts_victories_turns_and_deaths() {
    let args = "sim a.ron --json --battles 10 --player careless";
    let report = parse_report(&run_with_level(CERTAIN_WIN_LEVEL, args));
    assert_eq!(report["victories"], 10);
    assert_eq!(report["turn_range"], json!([2, 2, 2]));
    let expected_deaths = json!([{ "entry": "e", "party": false, "count": 10, "to": [["p", 10]] }]);
    assert_eq!(report["falls"], expected_deaths);
}

#[test]
fn text_gives_the_win_interval_and_the_killers() {
    let stdout = run_with_level(CERTAIN_WIN_LEVEL, "sim a.ron --battles 10 --player careless");
    let expected = ["Victories 10 100.0% 95% sure of 72.2% to 100.0%", "e 1.00 to p 100%"];
    assert_contains_lines(&stdout, &expected);
}

#[test]
fn text_marks_the_rules_and_rows_that_never_run() {
    let stdout = run_with_level(ONE_HIT_LEVEL, "sim a.ron --battles 20 --player idle");
    assert_contains_lines(&stdout, &["e 2 never Chases the closest foe", "e 2 never Nothing"]);
    assert_eq!(stdout.matches("never").count(), 2, "{stdout}");
}

#[test]
fn suggested_commands_reproduce_a_victory_and_a_defeat() {
    for args in ["--seed 40", "--player idle --difficulty hard --turns 9"] {
        let stdout = run_with_level(ONE_HIT_LEVEL, &format!("sim a.ron --battles 20 {args}"));
        for (prefix, outcome) in [("A win:  sortie ", "Victory\n"), ("A loss: sortie ", "Defeat\n")]
        {
            let command = stdout.lines().find_map(|line| line.strip_prefix(prefix)).expect(&stdout);
            assert!(run_with_level(ONE_HIT_LEVEL, command).ends_with(outcome), "{command}");
        }
    }
}

/// Returns the HTML report of a level that has `<script>` in its name and its ids.
fn render_html_report() -> String {
    let level = LevelFixture {
        palette: r#"(id: "<script>e", character: "e", at: [(3, 0)], ai: (template: "assault"))"#,
        extra_fields: r#"name: "<script>&", events: [(id: "<script>", on: Start, then: [])]"#,
        ..ONE_HIT_LEVEL
    };
    let directory = create_temp_directory(&[("a.ron", &level.to_ron())]);
    let args = "sim a.ron --battles 20 --player idle --report a.html";
    let (status, _, stderr) = run_sortie(directory.path(), args);
    assert_eq!(status, 0, "{stderr}");
    fs::read_to_string(directory.path().join("a.html")).unwrap()
}

#[test]
fn html_report_escapes_level_text() {
    let html = render_html_report();
    assert!(html.contains("<h1>&lt;script&gt;&amp;</h1>"), "{html}");
    assert!(html.contains("<td>&lt;script&gt;e"), "{html}");
}

#[test]
fn html_report_has_no_scripts_or_external_resources() {
    let html = render_html_report();
    for forbidden in ["<script", "src=", "href=", "url(", "@import"] {
        assert!(!html.contains(forbidden), "found `{forbidden}`");
    }
}

#[test]
fn html_report_has_a_histogram_and_four_heat_maps() {
    let html = render_html_report();
    assert_eq!(html.matches("<svg").count(), 5);
    // The enemy's moves end on (1, 0), and the party dies on (0, 0).
    assert!(html.contains("<title>(1, 0): "), "{html}");
    assert!(html.contains("<title>(0, 0): "), "{html}");
}

#[test]
fn report_path_must_end_in_html() {
    let directory = create_temp_directory(&[("a.ron", &ONE_HIT_LEVEL.to_ron())]);
    let (status, _, stderr) = run_sortie(directory.path(), "sim a.ron --report a.ron");
    assert_eq!(status, 2, "{stderr}");
}

#[test]
fn missing_report_directory_is_created() {
    let directory = create_temp_directory(&[("a.ron", &ONE_HIT_LEVEL.to_ron())]);
    run_successfully(directory.path(), "sim a.ron --battles 1 --report new/a.html");
    assert!(directory.path().join("new/a.html").is_file());
}

#[test]
fn text_is_printed_if_the_html_report_cannot_be_written() {
    let directory = create_temp_directory(&[("file", "")]);
    let args = "sim the_ford --player idle --battles 1 --report file/a.html";
    let (status, stdout, _) = run_sortie(directory.path(), args);
    assert_ne!(status, 0);
    assert!(stdout.contains("Victories"), "{stdout}");
}

#[test]
fn html_report_is_written_if_standard_output_is_closed() {
    let directory = create_temp_directory(&[]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Command::new(SORTIE_BINARY)
        .args("sim the_ford --player idle --battles 1 --report a.html".split(' '))
        .current_dir(directory.path())
        .stdout(writer)
        .status()
        .unwrap();
    assert!(directory.path().join("a.html").is_file());
}
