//! Rewinding a battle to an earlier action, and what it costs.

use sortie::rules::{Command, Pos, SkillSelection};

use super::{PASSIVE_ENEMY_LEVEL, RecordedBattle};
use crate::rules::random;
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_skill, find_unit};

/// Starts a battle with one rewind, in which `p` is next to the enemy `e` and `q` is far from it.
fn start_battle_with_one_rewind() -> RecordedBattle {
    let level = LevelFixture {
        party: r#"(id: "p", character: "p", at: [(0, 0)]), (id: "q", character: "p", at: [(5, 0)])"#,
        player_fields: r#"skills: ["lunge"]"#,
        ..DEFAULT_LEVEL
    };
    RecordedBattle::new(&level.to_ron(), 1, Some(1))
}

#[test]
fn repeating_the_commands_after_any_rewind_gives_the_same_events() {
    for seed in 0..25 {
        let initial = RecordedBattle::new(&random::levels::generate_level(seed), seed, None);
        let mut finished = initial.clone();
        finished.play_to_end();
        let commands = finished.history.commands();
        let events = initial.clone().play_commands(commands);
        for index in 0..finished.history.rewind_points().len() {
            let mut rewound = finished.clone();
            assert!(rewound.try_rewind(index));
            let (kept_commands, undone_commands) =
                commands.split_at(rewound.history.commands().len());
            let kept_event_count = initial.clone().play_commands(kept_commands).len();
            assert_eq!(
                rewound.play_commands(undone_commands),
                events[kept_event_count..],
                "seed {seed}"
            );
            assert_eq!(rewound.history.rewind_points(), finished.history.rewind_points());
        }
    }
}

#[test]
fn rewinding_reaches_turns_before_earlier_checkpoints() {
    let mut recorded = RecordedBattle::new(&PASSIVE_ENEMY_LEVEL.to_ron(), 1, None);
    recorded.battle = recorded.battle.with_turn_limit(100);
    recorded.play_commands(&[Command::EndPhase; 80]);
    for turn in [70, 20, 1] {
        assert!(recorded.try_rewind(turn - 1));
        assert_eq!(recorded.battle.turn() as usize, turn);
        recorded.play_commands(&[Command::EndPhase]);
    }
}

#[test]
fn undoing_a_move_is_free_and_keeps_the_default_attack() {
    let mut recorded = start_battle_with_one_rewind();
    let unit = find_unit(&recorded.battle, "q");
    let selection = SkillSelection::Skill(find_skill(&recorded.battle, "lunge"));
    recorded.play_commands(&[
        Command::Move { unit, to: Pos::new(4, 0) },
        Command::SetDefaultAttack { unit, selection },
        Command::Wait { unit },
    ]);
    assert!(recorded.try_rewind(0));
    assert_eq!(recorded.battle.get_unit(unit).pos.x, 5);
    assert_eq!(recorded.battle.get_unit(unit).default_attack, Some(selection));
    assert_eq!(recorded.history.rewinds_left, Some(1));
}

#[test]
fn undoing_an_attack_uses_a_rewind() {
    let mut recorded = start_battle_with_one_rewind();
    let [unit, target] = ["p", "e"].map(|id| find_unit(&recorded.battle, id));
    for is_allowed in [true, false] {
        recorded.play_commands(&[
            Command::Attack { unit, target, selection: None },
            Command::DuelAction(None),
        ]);
        assert_eq!(recorded.try_rewind(0), is_allowed);
        assert_eq!(recorded.history.rewinds_left, Some(0));
    }
}

#[test]
fn only_an_event_that_changes_the_battle_or_is_secret_prevents_a_free_undo() {
    for (event_fields, is_free) in [
        (r#"then: [Narrate("A tip."), Camera(Tile(0, 0))]"#, true),
        (r#"then: [Narrate("A trap."), Hurt(Me, 1)]"#, false),
        (r#"secret: true, then: [Narrate("A password.")]"#, false),
    ] {
        let events = format!("events: [(on: Moved, {event_fields})]");
        let level = LevelFixture { extra_fields: &events, ..PASSIVE_ENEMY_LEVEL };
        let mut recorded = RecordedBattle::new(&level.to_ron(), 1, Some(0));
        let unit = find_unit(&recorded.battle, "p");
        recorded.play_commands(&[Command::Move { unit, to: Pos::new(1, 0) }]);
        assert_eq!(recorded.try_rewind(0), is_free, "{event_fields}");
    }
}

#[test]
fn the_end_of_a_turn_is_offered_only_if_a_unit_could_still_act() {
    let mut recorded = start_battle_with_one_rewind();
    let [p, q] = ["p", "q"].map(|id| Command::Wait { unit: find_unit(&recorded.battle, id) });
    recorded.play_commands(&[p, q, Command::EndPhase, Command::DuelAction(None)]);
    recorded.play_commands(&[p, Command::EndPhase]);
    let options = recorded.history.list_rewind_options(&recorded.battle);
    let options: Vec<_> =
        options.iter().map(|option| (option.index, option.is_turn_start)).collect();
    assert_eq!(options, [(4, false), (3, true), (1, false), (0, true)]);
}
