//! When a battle ends, and with which outcome.

use sortie::describe;
use sortie::rules::{EndCause, Event, Outcome, SideId};
use sortie::simulation::BotPolicy;

use crate::support::{DEFAULT_LEVEL, LevelFixture, collect_events, find_unit};

const TURN_LIMIT: u32 = 9;

/// A level whose enemy has no movement rules, and is out of the party's way.
const PASSIVE_ENEMY_LEVEL: LevelFixture =
    LevelFixture { palette: r#"(id: "e", character: "e", at: [(5, 0)])"#, ..DEFAULT_LEVEL };

/// Like [`PASSIVE_ENEMY_LEVEL`], with the enemy in the group `g`.
const GROUPED_ENEMY_LEVEL: LevelFixture = LevelFixture {
    palette: r#"(id: "e", character: "e", at: [(5, 0)], group: "g")"#,
    ..DEFAULT_LEVEL
};

/// An expected end of a battle.
#[derive(Clone, Copy)]
enum End {
    Victory,
    /// A defeat for any cause other than [`EndCause::Unwinnable`].
    Defeat,
    /// A defeat because no objective can be met, for lack of the unit with this id if one is given.
    Unwinnable(Option<&'static str>),
    Undecided,
}

const UNWINNABLE_WITHOUT_ENEMY: End = End::Unwinnable(Some("e"));

/// Plays `level` with `extra_fields` and an idle player. Asserts that it ends as `expected`, after
/// `turn_count` party phases have started.
#[track_caller]
fn assert_end(level: LevelFixture, extra_fields: &str, turn_count: u32, expected: End) {
    let battle = LevelFixture { extra_fields, ..level }.create_battle(1);
    let events = collect_events(battle.clone().with_turn_limit(TURN_LIMIT), BotPolicy::Idle);
    let is_party_phase =
        |event: &&Event| matches!(event, Event::PhaseStarted { side: SideId::PARTY, .. });
    let actual_turn_count = events.iter().filter(is_party_phase).count() as u32;
    let Some(&Event::BattleEnded { outcome, cause }) = events.last() else {
        panic!("the last event is not the end of the battle: {events:?}");
    };
    let unwinnable_cause = cause.filter(|cause| matches!(cause, EndCause::Unwinnable(_)));
    let expected_result = match expected {
        End::Victory => (Outcome::Victory, None),
        End::Defeat => (Outcome::Defeat, None),
        End::Unwinnable(id) => {
            (Outcome::Defeat, Some(EndCause::Unwinnable(id.map(|id| find_unit(&battle, id)))))
        }
        End::Undecided => (Outcome::Undecided, None),
    };
    assert_eq!((outcome, unwinnable_cause), expected_result, "{extra_fields}");
    assert_eq!(actual_turn_count, turn_count, "{extra_fields}");
}

/// A script that executes `instructions` once, at the start of `turn`.
fn format_turn_script(turn: u32, instructions: &str) -> String {
    format!("(on: PhaseStart(Party), when: [Turn(Is({turn}))], once: true, then: [{instructions}])")
}

/// Level fields with the objectives `victory`, a script that executes `instruction` in turn 2, and
/// a command on `e` that sets the switch `told`.
fn format_objective_fields(victory: &str, instruction: &str) -> String {
    format!(
        r#"places: {{ "exit": [(3, 0)] }}, switches: {{ "told": false }}, victory: [{victory}], events: [
        (on: PhaseStart(Party), when: [Turn(Is(2))], then: [{instruction}]),
        (on: CommandOn("Talk"), when: [Is(Target, Unit("e"))], then: [Switch("told", true)])]"#
    )
}

/// Level fields with a script that shows the hidden group `g` on `trigger`, and one that kills all
/// enemies at the end of each turn.
fn format_reinforcement_fields(trigger: &str) -> String {
    format!(
        r#"hidden: ["g"],
        events: [(on: PhaseEnd(Enemy), then: [Hurt(Enemy, 99)]), ({trigger}, then: [Show("g")])]"#
    )
}

const REINFORCED_LEVEL: LevelFixture = LevelFixture {
    palette: r#"(id: "e", character: "e", at: [(5, 0)]),
        (id: "late", character: "e", at: [(4, 0)], group: "g")"#,
    ..DEFAULT_LEVEL
};

#[test]
fn a_victory_condition_ends_the_battle_when_it_is_true() {
    assert_end(DEFAULT_LEVEL, "victory: [Turn(Is(2))]", 2, End::Victory);
}

#[test]
fn defeat_takes_precedence_over_a_simultaneous_victory() {
    assert_end(DEFAULT_LEVEL, "victory: [Turn(Is(2))], defeat: [Turn(Is(2))]", 2, End::Defeat);
}

#[test]
fn a_party_with_no_units_is_defeated_without_a_defeat_condition() {
    let level = LevelFixture { player_fields: "stats: (hp: 5)", ..DEFAULT_LEVEL };
    assert_end(level, "defeat: []", 1, End::Defeat);
}

#[test]
fn the_death_of_an_enemy_leader_is_not_a_defeat() {
    let palette = r#"(id: "e", character: "e", at: [(1, 0)], hp: 1, leader: true, ai: (template: "assault"))"#;
    assert_end(LevelFixture { palette, ..DEFAULT_LEVEL }, "", 1, End::Victory);
}

#[test]
fn a_kill_objective_names_one_unit_or_a_whole_entry() {
    let palette =
        r#"(id: "e", character: "e", at: [(1, 0), (5, 0)], hp: 1, ai: (template: "defense"))"#;
    let level = LevelFixture { palette, ..DEFAULT_LEVEL };
    assert_end(level, r#"victory: [Fallen("e.1")]"#, 1, End::Victory);
    assert_end(level, r#"victory: [Fallen("e")]"#, TURN_LIMIT, End::Undecided);
}

#[test]
fn an_enemy_that_reaches_a_region_can_cause_a_defeat() {
    let palette = r#"(id: "e", character: "unarmed", at: [(1, 0)], ai: (template: "invasion", destination: "gate"))"#;
    let fields = r#"places: { "gate": [(5, 0)] }, defeat: [Reaches(Enemy, "gate")]"#;
    assert_end(LevelFixture { palette, ..DEFAULT_LEVEL }, fields, 2, End::Defeat);
}

#[test]
fn an_escaped_enemy_is_routed_but_not_dead() {
    let level = LevelFixture { enemy_fields: "battle_ai: [(action: Escape)]", ..DEFAULT_LEVEL };
    assert_end(level, "", 1, End::Victory);
    assert_end(level, r#"victory: [Fallen("e")]"#, 1, UNWINNABLE_WITHOUT_ENEMY);
}

#[test]
fn rout_waits_for_the_first_enemy() {
    let fields = format_reinforcement_fields("on: PhaseStart(Party), when: [Turn(Is(3))]");
    let palette = r#"(id: "late", character: "e", at: [(4, 0)], group: "g")"#;
    assert_end(LevelFixture { palette, ..DEFAULT_LEVEL }, &fields, 3, End::Victory);
}

#[test]
fn rout_waits_for_scheduled_reinforcements() {
    for (condition, turn_count) in [("Turn(MultipleOf(4))", 4), ("Any([Rout, Turn(Is(5))])", 2)] {
        let trigger = format!("on: PhaseStart(Party), when: [{condition}]");
        let fields = format_reinforcement_fields(&trigger);
        assert_end(REINFORCED_LEVEL, &fields, turn_count, End::Victory);
    }
}

#[test]
fn rout_does_not_wait_for_reinforcements_that_time_alone_cannot_bring() {
    for trigger in [
        r#"on: PhaseStart(Party), when: [Turn(Is(3)), Not(Fallen("e"))]"#,
        "on: PhaseStart(Party), when: [Turn(Is(3))], enabled: false",
        r#"on: Command("Call")"#,
    ] {
        assert_end(REINFORCED_LEVEL, &format_reinforcement_fields(trigger), 1, End::Victory);
    }
}

#[test]
fn rout_does_not_wait_for_a_script_that_an_exclusive_one_preempts() {
    let palette = r#"(id: "a", character: "e", at: [(4, 0)], group: "a"),
        (id: "b", character: "e", at: [(5, 0)], group: "b")"#;
    let trigger = r#"on: PhaseStart(Party), when: [Turn(AtLeast(2))], exclusive: "wave""#;
    let fields = format!(
        r#"hidden: ["a", "b"], events: [({trigger}, then: [Show("a")]), ({trigger}, then: [Show("b")]),
        (on: PhaseEnd(Enemy), then: [Hurt(Enemy, 99)])]"#
    );
    assert_end(LevelFixture { palette, ..DEFAULT_LEVEL }, &fields, 2, End::Victory);
}

#[test]
fn the_objective_text_mentions_pending_reinforcements() {
    let format_objective =
        |level: LevelFixture| describe::format_victory_conditions(&level.start_battle()).unwrap();
    let palette = r#"(id: "e", character: "e", at: [(5, 0)], appears: [Turn(AtLeast(2))])"#;
    let level = LevelFixture { palette, ..DEFAULT_LEVEL };
    assert_eq!(format_objective(level), "Defeat every enemy, with more to come");
    assert_eq!(format_objective(PASSIVE_ENEMY_LEVEL), "Defeat every enemy");
}

#[test]
fn losing_a_unit_that_the_objective_needs_is_a_defeat() {
    for (victory, instruction) in [
        (r#"Reaches(Unit("e"), "exit")"#, "Hurt(Enemy, 99)"),
        (r#"Fallen("e")"#, "Withdraw(Enemy)"),
        (r#"Switch("told")"#, "Hurt(Enemy, 99)"),
        (r#"All([Survive(4), Not(Fallen("e"))])"#, "Hurt(Enemy, 99)"),
    ] {
        let fields = format_objective_fields(victory, instruction);
        assert_end(PASSIVE_ENEMY_LEVEL, &fields, 2, UNWINNABLE_WITHOUT_ENEMY);
    }
}

#[test]
fn missing_the_deadline_of_the_objective_is_a_defeat() {
    let fields = "victory: [All([Rout, Turn(AtMost(2))])]";
    assert_end(PASSIVE_ENEMY_LEVEL, fields, 3, End::Unwinnable(None));
}

#[test]
fn a_battle_continues_while_another_objective_is_feasible() {
    let fields = format_objective_fields(r#"Fallen("e"), Survive(4)"#, "Withdraw(Enemy)");
    assert_end(PASSIVE_ENEMY_LEVEL, &fields, 4, End::Victory);
}

#[test]
fn a_level_without_objectives_is_not_lost() {
    assert_end(PASSIVE_ENEMY_LEVEL, "victory: []", TURN_LIMIT, End::Undecided);
}

#[test]
fn a_battle_continues_while_a_script_may_win_it_or_return_the_target() {
    for instructions in ["Win", r#"Show("g"), Hurt(Enemy, 99)"#] {
        let fields = format!(
            r#"victory: [Fallen("e")], events: [(on: Start, then: [Withdraw(Enemy)]),
            (on: PhaseStart(Party), when: [Turn(Is(3))], then: [{instructions}])]"#
        );
        assert_end(GROUPED_ENEMY_LEVEL, &fields, 3, End::Victory);
    }
}

#[test]
fn a_target_that_no_script_can_return_makes_the_battle_unwinnable() {
    let withdraw_twice = [
        format_turn_script(1, "Withdraw(Enemy)"),
        format_turn_script(2, r#"Show("g")"#),
        format_turn_script(3, "Withdraw(Enemy)"),
    ];
    for (entry_fields, scripts) in [
        (r#"group: "g""#, withdraw_twice.join(",")),
        ("", format_turn_script(3, r#"Replace(Enemy, "double")"#)),
        ("appears: [Turn(AtMost(2))]", String::new()),
    ] {
        let palette = &format!(
            r#"(id: "double", character: "e", reserve: true),
            (id: "e", character: "e", at: [(5, 0)], {entry_fields})"#
        );
        let fields = format!(r#"victory: [Fallen("e")], events: [{scripts}]"#);
        assert_end(LevelFixture { palette, ..DEFAULT_LEVEL }, &fields, 3, UNWINNABLE_WITHOUT_ENEMY);
    }
}

#[test]
fn recruiting_an_enemy_meets_an_objective_to_kill_it() {
    let fields = r#"victory: [Fallen("e")], events: [(on: Start, then: [Join(Enemy, Party)])]"#;
    assert_end(PASSIVE_ENEMY_LEVEL, fields, 1, End::Victory);
}

#[test]
fn recruiting_a_protected_unit_is_not_a_defeat() {
    let fields = r#"victory: [All([Survive(2), Not(Fallen("e"))])], defeat: [Fallen("e")],
        events: [(on: Start, then: [Join(Enemy, Party)])]"#;
    assert_end(PASSIVE_ENEMY_LEVEL, fields, 2, End::Victory);
}

#[test]
fn a_recruit_still_meets_the_objectives_of_its_group() {
    for victory in [r#"AnyFallen(Group("g"))"#, r#"Reaches(Group("g"), "exit")"#] {
        let fields = format!(
            r#"places: {{ "exit": [(5, 0)] }}, victory: [{victory}],
            events: [(on: Start, then: [Join(Unit("e"), Party)])]"#
        );
        assert_end(GROUPED_ENEMY_LEVEL, &fields, 1, End::Victory);
    }
}

#[test]
fn win_overrides_a_defeat_condition_but_not_lose() {
    for (instructions, expected) in [("Win", End::Victory), ("Win, Lose", End::Defeat)] {
        let fields = format!(
            r#"defeat: [Fallen("p")],
            events: [(on: PhaseEnd(Enemy), then: [Hurt(Party, 99)]), (on: Falls, then: [{instructions}])]"#
        );
        assert_end(PASSIVE_ENEMY_LEVEL, &fields, 1, expected);
    }
}

#[test]
fn survive_ends_the_battle_before_the_next_turn_starts() {
    let fields =
        "defeat: [Survive(2)], events: [(on: PhaseStart(Party), when: [Turn(Is(3))], then: [Win])]";
    assert_end(PASSIVE_ENEMY_LEVEL, fields, 2, End::Defeat);
}
