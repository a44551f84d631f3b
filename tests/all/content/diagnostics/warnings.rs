//! Each warning, paired with similar input that must not trigger it.

use super::helpers::{
    NO_DIAGNOSTIC, assert_cases, assert_diagnostic, build_level, build_with_ai,
    build_with_character, build_with_rules, build_with_skill,
};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

const SHADOWED_RULE: &str =
    "warning: rule 2 is never used, because rule 1 comes first and succeeds whenever rule 2 would";
const UNREACHABLE_ENEMY: &str =
    "warning: the party can never get in range to attack `far`, so the level can't be won";

/// An event that removes the wall of a [`WalledLevel`].
const REMOVE_WALL: &str = r#"events: [(on: Start, then: [Terrain(Tile(2, 0), "plain")])]"#;

/// A level in which a wall separates the units `p` and `near` and the place `home` from the unit
/// `far` and the place `gate`. The skill `shot` has range 2.
#[derive(Default)]
struct WalledLevel<'a> {
    near_entry_fields: &'a str,
    player_fields: &'a str,
    extra_fields: &'a str,
}

impl WalledLevel<'_> {
    fn to_ron(&self) -> String {
        let Self { near_entry_fields, player_fields, extra_fields } = self;
        LevelFixture {
            map: r#""..#...""#,
            palette: &format!(
                r#"(id: "near", character: "e", at: [(1, 0)], {near_entry_fields}),
                (id: "far", character: "e", at: [(3, 0)])"#
            ),
            player_fields,
            skills: r#""shot": (kind: Physical, range: (2, 2))"#,
            extra_fields: &format!(
                r#"places: {{ "gate": [(5, 0)], "home": [(0, 0)] }}, {extra_fields}"#
            ),
            ..DEFAULT_LEVEL
        }
        .to_ron()
    }
}

fn build_walled_with_victory(condition: &str) -> String {
    let extra_fields = &format!("victory: [{condition}]");
    WalledLevel { extra_fields, ..WalledLevel::default() }.to_ron()
}

/// Builds a level with one rule from `"range target action"` or `"range target action skill"`.
fn build_with_rule_summary(summary: &str) -> String {
    let words: Vec<_> = summary.split(' ').collect();
    let skill = words.get(3).map_or_default(|id| format!("skill: {id:?}"));
    let [range, target, action] = *words.first_chunk().unwrap();
    build_with_rules(&format!("§(range: {range}, target: {target}, action: {action}, {skill})"))
}

/// Builds a level whose party character `p` has `player_fields`, with the marker at its use.
fn build_with_player(player_fields: &str) -> String {
    let party = r#"(id: "p", character: §"p", at: [(0, 0)])"#;
    LevelFixture { party, player_fields, ..DEFAULT_LEVEL }.to_ron()
}

/// Builds a level with `events` and a switch `s` that starts as `false`.
fn build_with_events(events: &str) -> String {
    build_level(&format!(r#"switches: {{ "s": false }}, events: [{events}]"#))
}

#[track_caller]
fn assert_unused_field(level: &str, field_name: &str, requirement: &str) {
    let expected = format!("warning: `{field_name}` has no effect without {requirement}");
    assert_diagnostic(level, &expected);
}

#[test]
fn rule_that_always_fails_gets_a_warning() {
    // Each case is `(failing rule, corrected rule, reason)`.
    let cases = [
        (
            "Reach ClosestFriend Attack",
            "Reach ClosestObstacle Attack",
            "`Attack` needs a `target` that is a foe or an obstacle",
        ),
        (
            "Map ClosestFriend Retreat",
            "Map ClosestFoe Retreat",
            "`Retreat` needs a `target` that is a foe",
        ),
        (
            "InPlace ClosestFoe Retreat",
            "Reach ClosestFoe Retreat",
            "its `action` needs a `range` that allows moving: `Map` or `Reach`",
        ),
        (
            "Reach ClosestFoe Heal mend",
            "Reach Me Heal mend",
            "`Heal` needs a `target` that is a friend",
        ),
        ("Reach Me Heal bless", "Reach Me Use bless", "the `kind` of `bless` is not `Heal`"),
        (
            "Reach ClosestFoe Use cut",
            "Reach ClosestFoe Use curse",
            "`cut` is an attack, which can be used only in a duel",
        ),
        ("Reach Me Use curse", "Reach Leader Use curse", "`curse` needs a `target` that is a foe"),
        (
            "Reach ClosestFoe Use bless",
            "Reach ClosestFriend Use bless",
            "`bless` needs a `target` that is a friend",
        ),
        (
            "Reach WeakestFriend Heal tend",
            "Reach WeakestFriend Heal mend",
            "`e` hasn't learned `tend`",
        ),
    ];
    for (failing_rule, corrected_rule, reason) in cases {
        let expected = format!("warning: a rule can never succeed: {reason}");
        assert_diagnostic(&build_with_rule_summary(failing_rule), &expected);
        assert_diagnostic(&build_with_rule_summary(corrected_rule), NO_DIAGNOSTIC);
    }
}

#[test]
fn template_skill_that_the_character_lacks_is_reported_at_the_template_field() {
    assert_diagnostic(
        &build_with_ai(r#"template: §"heal", skill: "tend""#),
        "warning: a rule can never succeed: `e` hasn't learned `tend`",
    );
}

#[test]
fn rule_shadowed_by_an_earlier_rule_gets_a_warning() {
    let build_before_attack = |fields: &str| {
        build_with_rules(&format!(
            "({fields}), §(range: Reach, target: LowestHpFoe, action: Attack)"
        ))
    };
    let cases = [
        ("range: Reach, target: ClosestFoe, action: Attack", SHADOWED_RULE),
        ("range: Map, target: ClosestFoe, action: Approach", SHADOWED_RULE),
        ("range: InPlace, target: Me, action: Approach", SHADOWED_RULE),
        ("range: Reach, target: Leader, action: Attack", NO_DIAGNOSTIC),
        ("range: InPlace, target: ClosestFoe, action: Attack", NO_DIAGNOSTIC),
        ("range: Reach, target: ClosestFoe, action: Attack, when: [HasActed]", NO_DIAGNOSTIC),
        ("range: Reach, target: ClosestFoe, action: Attack, only: [WouldNotFellMe]", NO_DIAGNOSTIC),
        ("range: Reach, target: ClosestFoe, action: Attack, within: 2", NO_DIAGNOSTIC),
    ];
    assert_cases(build_before_attack, &cases);
}

#[test]
fn shadowed_template_rule_is_reported_at_the_template_field() {
    let cases = [
        (
            r#"rules: [(range: Reach, target: ClosestFoe, action: Attack)], template: §"assault""#,
            SHADOWED_RULE,
        ),
        (r#"wakes_within: 2, template: "assault""#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_ai, &cases);
}

#[test]
fn row_with_under_one_percent_of_the_weight_gets_a_warning() {
    let build_with_competitor = |fields: &str| {
        build_with_character(&format!(
            "battle_ai: [(action: Nothing, weight: §1), (action: Attack, {fields})]"
        ))
    };
    let expected = "warning: `weight` is 1, which is under 1% of the total of 101, so this row is \
                    never selected while its competing rows are available";
    let cases = [
        ("weight: 100", expected),
        ("weight: 99", NO_DIAGNOSTIC),
        ("weight: 100, priority: 0", NO_DIAGNOSTIC),
        ("weight: 100, when: [Round(Is(1))]", NO_DIAGNOSTIC),
        ("weight: 100, counter: true", NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_competitor, &cases);
}

#[test]
fn learned_row_with_no_matching_skill_gets_a_warning() {
    let cases = [
        (
            r#"skills: ["mend"], battle_ai: [(action: §Learned(Strongest))]"#,
            "warning: `x` can learn no skill that matches this `Learned` action",
        ),
        (r#"skills: ["mend"], battle_ai: [(action: Learned(Healing))]"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_character, &cases);
}

#[test]
fn hidden_group_that_no_event_uses_gets_a_warning() {
    let build_with_hidden_group = |command: &str| {
        let extra_fields =
            &format!(r#"hidden: [§"late"], events: [(on: Start, then: [{command}])]"#);
        let palette = r#"(id: "e", character: "e", at: [(1, 0)], group: "late")"#;
        LevelFixture { palette, extra_fields, ..DEFAULT_LEVEL }.to_ron()
    };
    let cases = [
        ("Win", "warning: no event shows the group `late`"),
        (r#"Show("late")"#, NO_DIAGNOSTIC),
        (r#"Summon(copy: "e")"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_hidden_group, &cases);
}

#[test]
fn unreachable_destination_or_waypoint_gets_a_warning() {
    let build_walled = |near_entry_fields: &str| {
        let extra_fields = "victory: [Survive(1)]";
        WalledLevel { near_entry_fields, extra_fields, ..WalledLevel::default() }.to_ron()
    };
    let expected = "warning: `near` has no path to the place `gate`";
    let cases = [
        (r#"ai: (template: "invasion", destination: §"gate")"#, expected),
        (r#"ai: (template: "patrol", route: §["home", "gate"])"#, expected),
        (r#"ai: (template: "invasion", destination: "home")"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_walled, &cases);
}

#[test]
fn terrain_that_an_event_changes_counts_as_passable() {
    let near_entry_fields = r#"ai: (template: "invasion", destination: "gate")"#;
    let level = WalledLevel { extra_fields: REMOVE_WALL, ..WalledLevel::default() };
    assert_diagnostic(&level.to_ron(), NO_DIAGNOSTIC);
    assert_diagnostic(&WalledLevel { near_entry_fields, ..level }.to_ron(), NO_DIAGNOSTIC);
}

#[test]
fn objective_with_an_unreachable_place_gets_a_warning() {
    let expected = "warning: the party has no path to the place `gate`";
    let cases = [
        (r#"§Seize("gate")"#, expected),
        (r#"§Reaches(Party, "gate")"#, expected),
        (r#"§Worded("Escape", All([Survive(1), Reaches(Party, "gate")]))"#, expected),
        (r#"Seize("home")"#, NO_DIAGNOSTIC),
        (r#"All([Survive(1), Not(Reaches(Party, "gate"))])"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_walled_with_victory, &cases);
}

#[test]
fn objective_with_an_unreachable_enemy_gets_a_warning() {
    let cases = [
        ("§Rout", UNREACHABLE_ENEMY),
        (r#"§Fallen("far")"#, UNREACHABLE_ENEMY),
        (r#"Fallen("near")"#, NO_DIAGNOSTIC),
        (r#"All([Survive(1), Not(Fallen("far"))])"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_walled_with_victory, &cases);
}

#[test]
fn enemy_in_range_across_a_wall_counts_as_reachable() {
    let level = WalledLevel { player_fields: r#"skills: ["shot"]"#, ..WalledLevel::default() };
    assert_diagnostic(&level.to_ron(), NO_DIAGNOSTIC);
}

#[test]
fn unreachable_default_objective_is_reported_at_the_palette() {
    let level = WalledLevel::default().to_ron().replace("palette: [", "palette: §[");
    assert_diagnostic(&level, UNREACHABLE_ENEMY);
}

#[test]
fn rout_without_an_enemy_gets_a_warning() {
    let build_without_enemy = |events: &str| {
        let extra_fields = &format!("victory: §[Rout], events: [{events}]");
        LevelFixture { palette: "", extra_fields, ..DEFAULT_LEVEL }.to_ron()
    };
    let cases = [
        ("", "warning: `victory` is `Rout` but the party has no foe, so the level can't be won"),
        ("(on: Acted, then: [Win])", NO_DIAGNOSTIC),
    ];
    assert_cases(build_without_enemy, &cases);
}

#[test]
fn reference_to_an_unused_tag_gets_a_warning() {
    let build_with_tags = |fields: &str| {
        build_level(&format!(
            r#"skills: {{ "a": (kind: Magic, tags: ["odd"]) }}, items: {{ "a": (tags: ["odd"]) }},
            classes: {{ "a": (tags: ["odd"]) }}, {fields}"#
        ))
    };
    let cases = [
        (r#"states: { "a": (disables: [§"od"]) }"#, "skill, row or command"),
        (r#"defeat: [Tag(Unit("p"), §"od")]"#, "class or character"),
        (r#"characters: { "a": (class: "a", learns: [(tag: §"od")]) }"#, "skill"),
        (r#"characters: { "a": (class: "a", restrictions: [(tag: §"od", level: 2)]) }"#, "item"),
    ];
    for (fields, kind) in cases {
        let level = build_with_tags(fields);
        assert_diagnostic(&level, &format!("warning: no {kind} has the tag `od`"));
        assert_diagnostic(&level.replace(r#""od""#, r#""odd""#), NO_DIAGNOSTIC);
    }
}

#[test]
fn normal_attack_that_is_not_an_attack_gets_a_warning() {
    let cases = [
        (
            r#"attack: §"mend""#,
            "warning: `mend` is not an attack skill, so it gives no normal attack",
        ),
        (r#"attack: "cut""#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_character, &cases);
}

#[test]
fn enemy_category_in_the_party_gets_a_warning() {
    let cases = [
        ("category: Enemy", "warning: `p` is not meant for this side: its category is `Enemy`"),
        ("category: Ally", NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_player, &cases);
}

#[test]
fn empty_slot_locked_as_never_empty_gets_a_warning() {
    let cases = [
        (
            r#"locks: { "hand": NeverEmpty }"#,
            "warning: `p` starts with nothing in `hand`, but that slot must never be empty",
        ),
        (r#"locks: { "hand": NeverEmpty }, equipment: { "hand": "sword" }"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_player, &cases);
}

#[test]
fn restricted_starting_equipment_gets_a_warning() {
    let cases = [
        (
            r#"equipment: { "hand": "sword" }, restrictions: [(item: "sword", level: 2)]"#,
            "warning: `p` starts with `sword`, which it may not use",
        ),
        (
            r#"equipment: { "hand": "sword" }, restrictions: [(item: "sword", level: 1)]"#,
            NO_DIAGNOSTIC,
        ),
    ];
    assert_cases(build_with_player, &cases);
}

#[test]
fn replacement_by_a_unit_that_is_never_a_reserve_gets_a_warning() {
    let build_with_reserve = |commands: &str| {
        let palette =
            r#"(id: "e", character: "e", at: [(1, 0)]), (id: "r", character: "e", reserve: true)"#;
        let extra_fields = &format!("events: [(on: Acted, then: [{commands}])]");
        LevelFixture { palette, extra_fields, ..DEFAULT_LEVEL }.to_ron()
    };
    let expected = "warning: this `Replace` has no effect, because this unit is never a `reserve`";
    let cases = [
        (r#"Replace(Me, §"e")"#, expected),
        (r#"Replace(Unit("p"), "r"), Replace(Unit("r"), §"e")"#, expected),
        (r#"Replace(Unit("e"), "r"), Replace(Unit("r"), "e")"#, NO_DIAGNOSTIC),
        (r#"Replace(Unit("r"), "e"), Replace(Me, "r")"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_reserve, &cases);
}

#[test]
fn refresh_between_phases_gets_a_warning() {
    let expected = "warning: `Refresh` has no effect at the start or the end of a phase; \
                    use a timing such as `Acted`";
    let cases = [
        ("(on: §PhaseStart(Enemy), then: [Refresh(Enemy)])", expected),
        ("(on: §PhaseEnd(Party), then: [Refresh(Party)])", expected),
        ("(on: §Acted, then: [Wait(1), Refresh(Me)])", expected),
        ("(on: Acted, then: [Refresh(Me), Wait(1), Heal(Me, 1)])", NO_DIAGNOSTIC),
        ("(on: PhaseStart(Enemy), then: [Revive(Enemy, 50), Refresh(Enemy)])", NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_events, &cases);
}

#[test]
fn event_that_is_never_enabled_gets_a_warning() {
    let expected =
        "warning: this event can never run: `enabled` is `false`, and no `Enable` command names it";
    let cases = [
        ("(on: §Acted, enabled: false, then: [])", expected),
        (
            r#"(id: "a", on: Acted, enabled: false, then: []), (on: Start, then: [Enable("a")])"#,
            NO_DIAGNOSTIC,
        ),
    ];
    assert_cases(build_with_events, &cases);
}

#[test]
fn event_whose_conditions_are_always_false_gets_a_warning() {
    let expected = "warning: this event can never run: its `when` is false in every turn that it \
                    could run in, and no event changes that";
    let cases = [
        ("(on: §Start, when: [Turn(Is(2))], then: [])", expected),
        ("(on: §Acted, when: [Turn(AtLeast(4)), Turn(AtMost(3))], then: [])", expected),
        ("(on: Acted, when: [Turn(AtLeast(4)), Turn(MultipleOf(3))], then: [])", NO_DIAGNOSTIC),
        (r#"(on: §Acted, when: [Switch("s")], then: [])"#, expected),
        (
            r#"(on: Acted, when: [Switch("s")], then: []), (on: Start, then: [Switch("s", true)])"#,
            NO_DIAGNOSTIC,
        ),
    ];
    assert_cases(build_with_events, &cases);
}

#[test]
fn ai_field_that_no_rule_uses_gets_a_warning() {
    let cases = [
        (
            r#"template: "assault", destination: §"gate""#,
            "destination",
            "a rule whose target is `Destination`",
        ),
        (r#"template: "assault", skill: §"mend""#, "skill", "a `Heal` or `Use` rule"),
        (r#"template: "assault", post: §Leader"#, "post", "`within`, or the target `Post`"),
        (
            r#"template: "defense", detour: §true"#,
            "detour",
            "an `Approach` rule whose range is `Map` or `Reach`",
        ),
        (
            r#"template: "heal", skill: "mend", target: §Leader"#,
            "target",
            "a rule whose target is `Chosen`",
        ),
        (
            "rules: [(range: InPlace, target: ClosestFoe, action: Attack, within: §2)]",
            "within",
            "a rule whose range is `Map` or `Reach`, and whose target isn't `Post`",
        ),
    ];
    for (fields, field_name, requirement) in cases {
        assert_unused_field(&build_with_ai(fields), field_name, requirement);
    }
}

#[test]
fn power_of_a_buff_gets_a_warning() {
    let level = build_with_skill("kind: Buff, power: §3");
    assert_unused_field(&level, "power", "the `kind` `Physical`, `Magic` or `Heal`");
}

#[test]
fn fallback_action_without_battle_ai_gets_a_warning() {
    let level = build_with_character("otherwise: §Nothing");
    assert_unused_field(&level, "otherwise", "`battle_ai` or `phases`");
}

#[test]
fn aim_of_a_row_without_a_skill_gets_a_warning() {
    let level = build_with_character("battle_ai: [(action: Escape, aim: §Foe)]");
    assert_unused_field(&level, "aim", "an action that uses a skill");
}

#[test]
fn act_at_once_in_an_event_that_adds_no_unit_gets_a_warning() {
    let level = build_with_events("(on: Start, act_at_once: §true, then: [])");
    assert_unused_field(&level, "act_at_once", "`Show`, `Summon`, `Replace`, `Revive` or `Join`");
}
