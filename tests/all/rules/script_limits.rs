//! Scripts that would run forever are aborted.

use sortie::rules::movement::PathCache;
use sortie::rules::{Event, Outcome};
use sortie::simulation::BotPolicy;

use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// Asserts that one turn of `level` ends within `max_event_count` events, and aborts one script.
#[track_caller]
fn assert_script_is_aborted(level: LevelFixture, policy: BotPolicy, max_event_count: usize) {
    let mut battle = level.create_battle(1).with_turn_limit(1);
    let mut event_count = 0;
    let mut abort_count = 0;
    let outcome = policy.play_battle(&mut battle, &mut PathCache::default(), &mut |event| {
        event_count += 1;
        abort_count += usize::from(matches!(event, Event::ScriptLimitExceeded { .. }));
        assert!(event_count < max_event_count, "the turn reached {max_event_count} events");
    });
    assert_eq!(outcome, Outcome::Undecided);
    assert_eq!(abort_count, 1);
}

#[test]
fn a_script_that_triggers_itself_is_aborted() {
    let extra_fields = "events: [(on: TakesDamage, then: [Heal(Me, 9), Hurt(Me, 1)])]";
    let level = LevelFixture { extra_fields, ..DEFAULT_LEVEL };
    assert_script_is_aborted(level, BotPolicy::Idle, 2_000);
}

#[test]
fn a_script_that_raises_too_many_triggers_is_aborted() {
    let instructions = "Heal(Enemy, 1), Hurt(Enemy, 1), ".repeat(128);
    let level = LevelFixture {
        map: &format!("{:?}", ".".repeat(65)),
        palette: r#"(id: "e", character: "e", at: [(1, 0)], clones: 64)"#,
        extra_fields: &format!(
            "events: [(on: Start, then: [Hurt(Party, 1)]), (on: TakesDamage, then: [{instructions}])]"
        ),
        ..DEFAULT_LEVEL
    };
    assert_script_is_aborted(level, BotPolicy::Idle, 250_000);
}

#[test]
fn a_script_that_always_gives_a_unit_another_turn_is_aborted() {
    for (side, other_side) in [("Enemy", "Party"), ("Party", "Enemy")] {
        let level = LevelFixture {
            map: r#""..#...""#,
            palette: r#"(id: "e", character: "e", at: [(5, 0)])"#,
            extra_fields: &format!(
                "events: [(on: Acted, when: [Is(Me, {side})], act_at_once: true,
                    then: [Join(Me, {other_side}), Join(Me, {side})])]"
            ),
            ..DEFAULT_LEVEL
        };
        assert_script_is_aborted(level, BotPolicy::Careless, 5_000);
    }
}
