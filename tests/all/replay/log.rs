//! The battle log's sentences, and seeking in a replay.

use sortie::replay::recording::is_same_state;
use sortie::replay::{BattleLog, LogLine, ReplayPlayer, SeekTarget};
use sortie::rules::{Battle, Command, Pos};

use super::{PASSIVE_ENEMY_LEVEL, RecordedBattle};
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit};

/// Indents each detail by two spaces.
fn format_lines(lines: &[LogLine]) -> Vec<String> {
    let format_line = |LogLine { sentence, .. }: &LogLine| {
        format!("{}{}", if sentence.is_detail { "  " } else { "" }, sentence.text)
    };
    lines.iter().map(format_line).collect()
}

fn read_log(mut log: BattleLog) -> Vec<String> {
    while log.has_backlog() {
        log.read_backlog(3);
    }
    format_lines(log.lines())
}

fn create_log(recorded: &RecordedBattle) -> BattleLog {
    BattleLog::new(&recorded.history, &recorded.battle)
}

fn start_replay(recorded: &RecordedBattle) -> (ReplayPlayer, Battle) {
    let (playback, battle) = recorded.history.start_playback(&recorded.battle).unwrap();
    (ReplayPlayer::new(playback, &battle).unwrap(), battle)
}

/// `p` kills `e` in one duel.
fn record_result() -> RecordedBattle {
    let level = LevelFixture { enemy_fields: "stats: (hp: 5)", ..DEFAULT_LEVEL };
    let mut recorded = RecordedBattle::new(&level.to_ron(), 1, None);
    let [unit, target] = ["p", "e"].map(|id| find_unit(&recorded.battle, id));
    let attack = Command::Attack { unit, target, selection: None };
    recorded.play_commands(&[attack, Command::DuelAction(None)]);
    recorded
}

#[test]
fn a_duel_is_one_entry_with_its_blows() {
    let lines = read_log(create_log(&record_result()));
    assert_eq!(lines, ["P attacks E.", "  P uses Cut: E takes 5 damage and falls.", "Victory"]);
}

#[test]
fn the_log_omits_what_happens_in_fog() {
    let level = LevelFixture {
        map: r#""^........^""#,
        party: r#"(id: "p", character: "p", at: [(1, 0)])"#,
        palette: r#"(id: "e", character: "e", at: [(9, 0)], ai: (template: "assault"))"#,
        extra_fields: "vision: 2",
        ..DEFAULT_LEVEL
    };
    let mut recorded = RecordedBattle::new(&level.to_ron(), 1, None);
    recorded.play_commands(&[Command::EndPhase; 2]);
    let expected = ["Enemy phase", "Your turn", "Enemy phase", "E comes into sight.", "Your turn"];
    assert_eq!(read_log(create_log(&recorded)), expected);
}

#[test]
fn units_with_the_same_effect_are_counted() {
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(3, 0), (4, 0), (5, 0)])"#,
        extra_fields: "events: [(on: Acted, then: [Hurt(Enemy, 2)])]",
        ..DEFAULT_LEVEL
    };
    let mut recorded = RecordedBattle::new(&level.to_ron(), 1, None);
    recorded.play_commands(&[Command::Wait { unit: find_unit(&recorded.battle, "p") }]);
    assert_eq!(read_log(create_log(&recorded)), ["Each of 3 units takes 2 damage."]);
}

#[test]
fn a_rewind_also_truncates_the_unread_backlog() {
    let mut recorded = RecordedBattle::new(&PASSIVE_ENEMY_LEVEL.to_ron(), 1, None);
    let unit = find_unit(&recorded.battle, "p");
    recorded.play_commands(&[Command::Move { unit, to: Pos::new(2, 0) }, Command::EndPhase]);
    let mut log = create_log(&recorded);
    log.truncate(1);
    assert_eq!(read_log(log), ["P moves east."]);
}

#[test]
fn seeking_by_turn_gives_the_played_states_across_checkpoints() {
    let mut recorded = RecordedBattle::new(&PASSIVE_ENEMY_LEVEL.to_ron(), 1, None);
    recorded.battle = recorded.battle.with_turn_limit(300);
    recorded.play_commands(&[Command::EndPhase; 199]);
    let (mut replay, mut battle) = start_replay(&recorded);

    replay.seek(SeekTarget::Percent(100), &mut battle).unwrap();
    assert!(is_same_state(&battle, &recorded.battle));
    replay.seek(SeekTarget::Percent(95), &mut battle).unwrap();
    replay.seek(SeekTarget::NextTurn, &mut battle).unwrap();
    assert!(battle.turn() > 180);
    for turn in (1..battle.turn()).rev() {
        replay.seek(SeekTarget::PreviousTurn, &mut battle).unwrap();
        assert_eq!(battle.turn(), turn);
        assert_eq!(replay.get_played_lines().last().map(|line| line.turn), Some(turn));
    }
}

#[test]
fn a_replay_steps_over_a_whole_duel_in_both_directions() {
    let (mut replay, mut battle) = start_replay(&record_result());
    let enemy = find_unit(&battle, "e");
    replay.allow_next_entry(&battle);
    while !replay.has_stopped() {
        replay.play_step(&mut battle).unwrap();
    }
    assert!(battle.get_unit(enemy).is_dead());

    replay.seek(SeekTarget::PreviousEntry, &mut battle).unwrap();
    assert_eq!(battle.get_unit(enemy).hp, 5);
    assert_eq!(replay.get_played_lines(), []);
}
