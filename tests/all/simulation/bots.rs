//! Tests that the greedy bot and the lookahead bot both pursue every kind of objective.

use serde_json::{Value, json};
use sortie::rules::movement::PathCache;
use sortie::rules::{Battle, Outcome};
use sortie::simulation::BotPolicy;

use crate::support::{
    DEFAULT_LEVEL, LevelFixture, has_fields, load_level, play_to_json_log, select_events,
};

pub(super) const ACTIVE_POLICIES: [BotPolicy; 2] = [BotPolicy::Careless, BotPolicy::Bot];

/// An open map with a stationary enemy that blocks no path, and that `p` can't defeat.
const OPEN_LEVEL: LevelFixture = LevelFixture {
    map: r#""..........", "..........", "..........""#,
    party: r#"(id: "p", character: "p", at: [(4, 1)], leader: true)"#,
    palette: r#"(id: "e", character: "e", at: [(0, 1)], ai: (template: "defense"))"#,
    enemy_fields: "stats: (hp: 99, atk: 9)",
    ..DEFAULT_LEVEL
};

/// Plays `level` with seed 1, and returns the outcome and the JSON log.
pub(super) fn play_level(
    level: LevelFixture,
    policy: BotPolicy,
    turn_limit: u32,
) -> (Outcome, Vec<Value>) {
    let mut battle = level.create_battle(1).with_turn_limit(turn_limit);
    let log = play_to_json_log(&mut battle, policy);
    (battle.get_outcome().unwrap(), log)
}

/// Asserts that each active bot wins within `turn_limit` turns, and that the idle one doesn't.
/// Returns the JSON logs of the active bots.
#[track_caller]
pub(super) fn assert_bots_win(level: LevelFixture, turn_limit: u32) -> Vec<Vec<Value>> {
    let (idle_outcome, _) = play_level(level, BotPolicy::Idle, turn_limit);
    assert_ne!(idle_outcome, Outcome::Victory);
    let mut logs = Vec::new();
    for policy in ACTIVE_POLICIES {
        let (outcome, log) = play_level(level, policy, turn_limit);
        assert_eq!(outcome, Outcome::Victory, "{policy:?}: {log:?}");
        logs.push(log);
    }
    logs
}

#[test]
fn bots_rout_stationary_enemies() {
    let palette = r#"(id: "e", character: "e", at: [(0, 0), (9, 2)], ai: (template: "defense"))"#;
    assert_bots_win(LevelFixture { palette, enemy_fields: "stats: (hp: 5)", ..OPEN_LEVEL }, 5);
}

#[test]
fn bots_reach_a_region_behind_a_wall() {
    let map = r#""......#...", "......#...", "..........""#;
    let extra_fields = r#"places: { "exit": [(9, 0)] }, victory: [Reaches(Leader, "exit")]"#;
    assert_bots_win(LevelFixture { map, extra_fields, ..OPEN_LEVEL }, 3);
}

#[test]
fn bots_prefer_the_kill_target_to_a_nearer_enemy() {
    let palette = r#"(id: "e", character: "e", at: [(3, 1)]),
        (id: "chief", character: "e", at: [(9, 1)], hp: 5)"#;
    let extra_fields = r#"victory: [Fallen("chief")]"#;
    assert_bots_win(LevelFixture { palette, extra_fields, ..OPEN_LEVEL }, 2);
}

#[test]
fn bots_survive_by_staying_out_of_reach() {
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(2, 1)], ai: (template: "assault"))"#,
        enemy_fields: "stats: (hp: 99, atk: 30, mov: 1)",
        extra_fields: "victory: [Survive(3)]",
        ..OPEN_LEVEL
    };
    assert_bots_win(level, 4);
}

#[test]
fn bots_seize_with_the_leader() {
    let party = r#"(id: "q", character: "p", at: [(7, 1)]),
        (id: "p", character: "p", at: [(4, 1)], leader: true)"#;
    let extra_fields = r#"places: { "seat": [(9, 1)] }, victory: [Seize("seat")]"#;
    assert_bots_win(LevelFixture { party, extra_fields, ..OPEN_LEVEL }, 2);
}

#[test]
fn bots_use_a_named_command_that_wins() {
    let extra_fields = r#"
        places: { "lever": [(9, 1)] }, switches: { "open": false }, victory: [Switch("open")],
        events: [(on: Command("Pull"), when: [Is(Me, In("lever"))], then: [Switch("open", true)])]"#;
    assert_bots_win(LevelFixture { extra_fields, ..OPEN_LEVEL }, 2);
}

#[test]
fn bots_kill_an_invader_before_it_arrives() {
    let level = LevelFixture {
        palette: r#"(id: "decoy", character: "e", at: [(3, 1)], hp: 5),
            (id: "e", character: "e", at: [(6, 0)], hp: 5,
                ai: (template: "invasion", destination: "gate"))"#,
        enemy_fields: "",
        extra_fields: r#"places: { "gate": [(9, 0)] }, defeat: [Reaches(Enemy, "gate")]"#,
        ..OPEN_LEVEL
    };
    assert_bots_win(level, 3);
}

#[test]
fn bots_heal_an_ally_that_would_otherwise_die() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(4, 1)]),
            (id: "ward", character: "unarmed", at: [(7, 1)], hp: 4, states: ["ill"], ai: (rules: []))"#,
        player_fields: r#"skills: ["mend"]"#,
        extra_fields: r#"states: { "ill": (per_turn: -2) },
            victory: [All([Survive(2), Stat(Unit("ward"), Hp, AtLeast(5))])]"#,
        ..OPEN_LEVEL
    };
    let heal = json!({ "event": "act", "skill": "mend" });
    for log in assert_bots_win(level, 3) {
        assert!(log.iter().any(|entry| has_fields(entry, &heal)), "{log:?}");
    }
}

#[test]
fn bots_focus_their_attacks_on_one_enemy() {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(4, 0), (4, 2)])"#,
        palette: r#"(id: "e", character: "e", at: [(5, 0), (5, 2)], ai: (template: "assault"))"#,
        // The enemies attack from range 2, so the party can't kill them in the enemy phase.
        enemy_fields: r#"attack: "shot", stats: (hp: 10)"#,
        skills: r#""shot": (kind: Physical, power: 5, range: (2, 2))"#,
        ..OPEN_LEVEL
    };
    let enemy_phase = json!({ "event": "phase", "side": "enemy" });
    let is_enemy_death = |entry: &Value| {
        entry["event"] == "fall" && entry["unit"].as_str().unwrap().starts_with("e.")
    };
    for policy in ACTIVE_POLICIES {
        let (_, log) = play_level(level, policy, 5);
        let mut first_phase = log.iter().take_while(|entry| !has_fields(entry, &enemy_phase));
        assert!(first_phase.any(is_enemy_death), "{policy:?}: {log:?}");
    }
}

#[test]
fn bot_commands_are_independent_of_the_battle_seed() {
    // A bot that could read the rolls would use `wild` only when it hits.
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(3, 1), (6, 1)], ai: (template: "assault"))"#,
        player_fields: r#"skills: ["wild"]"#,
        enemy_fields: r#"attack: "wild", stats: (hp: 10)"#,
        skills: r#""wild": (kind: Physical, power: 10, accuracy: 50)"#,
        ..OPEN_LEVEL
    };
    for policy in ACTIVE_POLICIES {
        let select_first_commands = |seed| {
            let mut battle = level.create_battle(seed);
            let mut path_cache = PathCache::default();
            battle.run_to_player_turn(&mut path_cache, &mut |_| {});
            policy.select_commands(&battle, &mut path_cache)
        };
        let expected = select_first_commands(0);
        for seed in 1..12 {
            assert_eq!(select_first_commands(seed), expected, "{policy:?}, seed {seed}");
        }
    }
}

#[test]
fn lookahead_bot_wins_at_least_18_of_20_mirror_matches() {
    let level = load_level(include_str!("../../levels/mirror.ron"));
    let is_victory = |&seed: &u64| {
        let mut battle = Battle::new(level.clone(), seed).with_turn_limit(40);
        let outcome =
            BotPolicy::Bot.play_battle(&mut battle, &mut PathCache::default(), &mut |_| {});
        outcome == Outcome::Victory
    };
    let victory_count = (0..20).filter(is_victory).count();
    assert!(victory_count >= 18, "only {victory_count} victories");
}

/// Counts the named commands that the greedy bot uses in a level with `events`. The party starts on
/// the region `lever`, and wins if `n` reaches 3.
fn count_named_commands(events: &str) -> usize {
    let extra_fields = &format!(
        r#"places: {{ "lever": [(0, 0)] }}, switches: {{ "open": false }}, vars: {{ "n": 0 }},
        victory: [Var("n", Is(3)), Survive(9)], events: [{events}]"#
    );
    let palette = r#"(id: "e", character: "e", at: [(5, 0)])"#;
    let level = LevelFixture { palette, extra_fields, ..DEFAULT_LEVEL };
    let (_, log) = play_level(level, BotPolicy::Careless, 6);
    select_events(&log, &["command"]).len()
}

#[test]
fn bot_uses_a_toggle_command_once() {
    let events = r#"
        (on: Command("Pull"), when: [Is(Me, In("lever")), Not(Switch("open"))],
            then: [Switch("open", true)]),
        (on: Command("Pull"), when: [Is(Me, In("lever")), Switch("open")],
            then: [Switch("open", false)])"#;
    assert_eq!(count_named_commands(events), 1);
}

#[test]
fn bot_repeats_a_counter_command_until_it_wins() {
    let events = r#"(on: Command("Pull"), when: [Is(Me, In("lever"))], then: [Add("n", 1)])"#;
    assert_eq!(count_named_commands(events), 3);
}

#[test]
fn a_bot_stays_in_the_area_of_a_heal_that_affects_only_itself() {
    let level = LevelFixture {
        map: r#""..............""#,
        party: r#"(id: "p", character: "p", at: [(1, 0)], hp: 5),
            (id: "guest", character: "unarmed", at: [(0, 0)], ai: (template: "defense"))"#,
        palette: r#"(id: "e", character: "e", at: [(13, 0)])"#,
        player_fields: r#"skills: ["rain"]"#,
        skills: r#""rain": (kind: Heal, power: 9, range: (1, 4), area: 1)"#,
        ..DEFAULT_LEVEL
    };
    for policy in ACTIVE_POLICIES {
        let mut battle = level.start_battle();
        for command in policy.select_commands(&battle, &mut PathCache::default()) {
            assert_eq!(battle.apply_command(command, &mut |_| {}), Ok(()), "{command:?}");
        }
    }
}
