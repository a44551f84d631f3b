//! Semantic errors in a level.

use super::helpers::{
    NO_DIAGNOSTIC, assert_cases, assert_diagnostic, build_level, build_with_ai,
    build_with_character, build_with_commands, build_with_entry, build_with_rules,
    build_with_skill, edit_valid_level,
};
use crate::support::{DEFAULT_LEVEL, LevelFixture};

/// Asserts the diagnostic of the valid level after replacing `old` with `new`.
#[track_caller]
fn assert_edit(old: &str, new: &str, expected: &str) {
    assert_diagnostic(&edit_valid_level(old, new), expected);
}

fn build_with_defeat(condition: &str) -> String {
    build_level(&format!("defeat: [{condition}]"))
}

fn build_with_rule_condition(condition: &str) -> String {
    build_with_rules(&format!("(range: Map, target: Me, action: Approach, when: [{condition}])"))
}

#[test]
fn unknown_id_in_an_event_command_gets_a_suggestion() {
    let build_with_ids = |command: &str| {
        let extra_fields = &format!(
            r#"places: {{ "gate": [(5, 0)] }}, sides: [(id: "wolves")], texts: {{ "word": "" }},
            events: [(id: "alarm", on: Start, then: [{command}])]"#
        );
        let palette = r#"(id: "guard", character: "e", at: [(1, 0)], group: "watch")"#;
        LevelFixture { palette, extra_fields, ..DEFAULT_LEVEL }.to_ron()
    };
    let cases = [
        (r#"Camera(Place(§"gaet"))"#, "unknown place `gaet` (did you mean `gate`?)"),
        (r#"Show(§"wach")"#, "unknown group `wach` (did you mean `watch`?)"),
        (r#"Withdraw(Side(§"wolfes"))"#, "unknown side `wolfes` (did you mean `wolves`?)"),
        (r#"Withdraw(Unit(§"gaurd"))"#, "unknown unit `gaurd` (did you mean `guard`?)"),
        (r#"Summon(copy: §"gaurd")"#, "unknown entry `gaurd` (did you mean `guard`?)"),
        (r#"Enable(§"alram")"#, "unknown event `alram` (did you mean `alarm`?)"),
        (r#"Sound(§"victroy")"#, "unknown sound `victroy` (did you mean `victory`?)"),
        (r#"Text(§"wrod", "")"#, "unknown text `wrod` (did you mean `word`?)"),
        (r#"Narrate("A §{glod}")"#, "unknown variable `glod` (did you mean `gold`?)"),
        (r#"AddState(Party, §"posion")"#, "unknown state `posion` (did you mean `poison`?)"),
        (
            r#"Terrain(Tile(0, 0), §"forrest")"#,
            "unknown terrain `forrest` (did you mean `forest`?)",
        ),
        (r#"Change(Party, Skill(§"mned"))"#, "unknown skill `mned` (did you mean `mend`?)"),
        (
            r#"Orders(Enemy, (template: §"asault"))"#,
            "unknown template `asault` (did you mean `assault`?)",
        ),
    ];
    assert_cases(build_with_ids, &cases);
}

#[test]
fn unknown_id_in_a_definition_gets_a_suggestion() {
    assert_edit(
        r#""bandit""#,
        r#"§"bandti""#,
        "unknown character `bandti` (did you mean `bandit`?)",
    );
    let cases = [
        (r#"classes: { "a": (stats: (§atck: 1)) }"#, "unknown stat `atck` (did you mean `atk`?)"),
        (r#"classes: { "a": (look: §"wulf") }"#, "unknown look `wulf` (did you mean `wolf`?)"),
        (
            r#"classes: { "a": (commands: [§"atack"]) }"#,
            "unknown command `atack` (did you mean `attack`?)",
        ),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn variable_must_be_declared_with_the_type_that_is_used() {
    let cases = [
        (r#"defeat: [Var(§"x", Is(1))]"#, "unknown variable `x` (expected one of: gold, score)"),
        (r#"vars: { "a": 1 }, defeat: [Switch(§"a")]"#, "unknown switch `a`"),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn name_must_be_one_non_blank_line() {
    let cases = [
        (r#"name: §" ""#, "an id or name can't be empty"),
        (r#"name: §"a\nb""#, "an id or name must be one line of at most 64 characters"),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn duplicate_id_is_reported_at_the_second_declaration() {
    assert_edit(r#"id: "e""#, r#"id: §"p""#, "the id `p` is already taken");
    let cases = [
        (r#"vars: { "a": 0 }, switches: { §"a": true }"#, "another variable is already called `a`"),
        (r#"sides: [(id: "a"), (id: §"a")]"#, "the id `a` is already taken"),
        (r#"sides: [(id: §"obstacles")]"#, "the id `obstacles` is already taken"),
        (
            r#"events: [(id: "a", on: Start, then: []), (id: §"a", on: Start, then: [])]"#,
            "the id `a` is already taken",
        ),
        (
            r#"terrain: { "a": (symbol: '1'), "b": (symbol: §'1') }"#,
            "the symbol '1' is already used by `a`",
        ),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn missing_field_is_reported_at_its_struct() {
    assert_edit(r#"(id: "e", "#, "§(", "the field `id` is missing");
    assert_diagnostic(
        &build_level(r#"challenge: §(description: "Be quick.")"#),
        "the field `when` is missing",
    );
    assert_diagnostic(
        &build_with_rules("§(range: Reach, target: Me)"),
        "the field `action` is missing",
    );
}

#[test]
fn number_outside_its_range_is_rejected() {
    assert_edit(r#"id: "p""#, r#"hp: §0, id: "p""#, "`hp` must be from 1 to 28, not 0");
    assert_diagnostic(
        &build_with_commands(r#"Roll("gold", 3, §2)"#),
        "`Roll` must be from 3 to 1000, not 2",
    );
    let cases = [
        ("vision: §0", "`vision` must be from 1 to 99, not 0"),
        ("rules: (actions: (per_agility: §0))", "`per_agility` must be from 1 to 9999, not 0"),
        (r#"terrain: { "a": (symbol: '1', cost: §0) }"#, "`cost` must be from 1 to 9999, not 0"),
    ];
    assert_cases(build_level, &cases);
}

#[test]
fn map_rows_must_have_equal_length() {
    assert_edit(r#""...""#, r#"§"..""#, "this row has 2 tiles, but the first has 3");
}

#[test]
fn unknown_map_symbol_is_reported_at_its_column() {
    assert_edit(r#""...""#, r#"".§é.""#, "no terrain has the symbol 'é'");
}

#[test]
fn tile_must_be_on_the_map() {
    assert_edit("(1, 1)", "§(3, 1)", "(3, 1) is off the map, which runs from (0, 0) to (2, 1)");
    assert_diagnostic(
        &build_level(r#"places: { "a": [§(0, -1)] }"#),
        "(0, -1) is off the map, which runs from (0, 0) to (3, 0)",
    );
}

#[test]
fn start_tile_must_be_passable_and_unoccupied() {
    assert_edit("(1, 1)", "§(2, 0)", "(2, 0) is `wall`, where no unit can stand");
    assert_edit("(1, 1)", "§(0, 0)", "another unit already stands on (0, 0)");
    assert_diagnostic(
        &build_level("spare_tiles: [§(1, 0)]"),
        "another unit already stands on (1, 0)",
    );
}

#[test]
fn party_and_tile_lists_must_not_be_empty() {
    assert_diagnostic(r#"(map: ["."], party: §[])"#, "the party needs at least one unit");
    assert_edit("[(1, 1)]", "§[]", "`at` needs at least one tile");
    assert_diagnostic(&build_level(r#"places: { "a": §[] }"#), "a place needs at least one tile");
}

#[test]
fn party_entry_cannot_have_a_side() {
    assert_edit(
        r#"id: "p""#,
        r#"id: "p", side: §"enemy""#,
        "`side` is valid only in `palette`, not in `party`",
    );
}

#[test]
fn side_cannot_be_its_own_enemy() {
    assert_diagnostic(
        &build_level(r#"sides: [(id: "a", foes: [§"a"])]"#),
        "`a` can't have `a` as a foe",
    );
}

#[test]
fn reserve_cannot_have_tiles() {
    let expected = "a `reserve` is one unit that starts off the map, so it can't have `at`, \
                    `clones` or `appears`";
    let cases = [("reserve: true, at: §[(1, 0)]", expected), ("reserve: true", NO_DIAGNOSTIC)];
    assert_cases(build_with_entry, &cases);
}

#[test]
fn character_without_hp_is_reported_where_it_is_used() {
    assert_edit(
        r#""bandit", at: [(1, 1)], ai: (template: "assault"))],"#,
        r#"§"bandit", at: [(1, 1)])], classes: { "brigand": () },"#,
        "`bandit` has no HP: give it or its class `stats: (hp: ...)`",
    );
}

#[test]
fn terrain_bonus_cannot_change_movement() {
    assert_diagnostic(
        &build_level(r#"terrain: { "a": (symbol: '1', bonus: (§mov: 1)) }"#),
        "this field can't modify the stat `mov`",
    );
}

#[test]
fn ai_must_supply_the_parameters_that_its_rules_need() {
    let cases = [
        (r#"template: §"heal""#, "a rule has the action `Heal`, so `ai` needs a `skill`"),
        (
            "rules: [§(range: Reach, target: Me, action: Use)]",
            "a rule has the action `Use`, so `ai` needs a `skill`",
        ),
        (
            r#"template: §"invasion""#,
            "a rule has the target `Destination`, so `ai` needs a `destination`",
        ),
        (r#"template: §"patrol""#, "a rule has the target `Patrol`, so `ai` needs a `route`"),
    ];
    assert_cases(build_with_ai, &cases);
}

#[test]
fn route_needs_two_places() {
    assert_diagnostic(
        &build_with_ai(r#"template: "patrol", route: §["gate"]"#),
        "a `route` needs at least two places",
    );
}

#[test]
fn ai_target_cannot_be_chosen() {
    assert_diagnostic(
        &build_with_ai("target: §Chosen"),
        "the `target` of `ai` replaces `Chosen` in its rules, so it must be another target",
    );
}

#[test]
fn comparison_must_be_satisfiable() {
    let cases = [
        ("Turn(§Between(3, 2))", "`Between` needs the lower number first: `Between(2, 3)`"),
        ("Turn(§MultipleOf(0))", "`MultipleOf` needs a number above 0, not 0"),
    ];
    assert_cases(build_with_defeat, &cases);
}

#[test]
fn unit_argument_must_identify_one_unit() {
    let cases = [
        ("Level(§Party, Is(1))", r#"expected one unit: `Me`, `Foe`, `Target` or `Unit("id")`"#),
        (r#"Level(Unit(§"e"), Is(1))"#, "`e` refers to 2 units; name one, such as `e.1`"),
        (r#"Level(Unit("e.1"), Is(1))"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_defeat, &cases);
}

#[test]
fn side_argument_must_identify_a_side() {
    assert_diagnostic(
        &build_with_commands("Join(Enemy, §Leader)"),
        r#"expected a side: `Party`, `Enemy` or `Side("id")`"#,
    );
}

#[test]
fn syntax_that_needs_a_unit_is_rejected_in_a_level_context() {
    let valid_uses = "movement rules, battle AI, `appears`, and events about a unit";
    assert_diagnostic(
        &build_with_defeat("§HasActed"),
        &format!("`HasActed` can be used only in {valid_uses}"),
    );
    assert_diagnostic(
        &build_with_commands(r#"Narrate("§{me}")"#),
        &format!("`{{me}}` can be used only in {valid_uses}"),
    );
}

#[test]
fn syntax_that_needs_two_units_is_rejected_elsewhere() {
    let valid_uses = "battle AI, `only`, and events between two units";
    assert_diagnostic(
        &build_with_defeat("§Distance(Is(1))"),
        &format!("`Distance` can be used only in {valid_uses}"),
    );
    assert_diagnostic(
        &build_with_rule_condition("Stat(§Foe, Hp, Is(1))"),
        &format!("`Foe` can be used only in {valid_uses}"),
    );
}

#[test]
fn round_is_rejected_outside_battle_ai() {
    assert_diagnostic(
        &build_with_rule_condition("§Round(Is(1))"),
        "`Round` can be used only in battle AI",
    );
}

#[test]
fn percent_needs_a_consumable_stat() {
    assert_diagnostic(
        &build_with_rule_condition("Percent(Me, §Atk, Is(1))"),
        "only a consumable stat, such as `Hp` or `Sp`, has a percentage",
    );
}

#[test]
fn latch_is_rejected_in_until() {
    assert_diagnostic(
        &build_level(r#"states: { "a": (until: §[Latch(HasActed)]) }"#),
        "`Latch` can't be used in `until`",
    );
}

#[test]
fn brace_in_dialogue_must_be_closed_or_escaped() {
    let cases = [
        (r#"Narrate("a §{b")"#, "this `{` is never closed; write `{{` for a brace"),
        (r#"Narrate("a {{b")"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_commands, &cases);
}

#[test]
fn summon_needs_a_consistent_set_of_fields() {
    let cases = [
        (
            r#"Summon(copy: "e", level: §2)"#,
            "`level`, `ai` and `side` can't be used with `copy`, which takes them from the copied \
             entry",
        ),
        (r#"§Summon(character: "bandit")"#, "the field `at` is missing"),
        ("§Summon(count: 1)", "this needs exactly one of `copy`, `character`"),
    ];
    assert_cases(build_with_commands, &cases);
}

#[test]
fn skill_range_must_be_ascending() {
    assert_diagnostic(
        &build_with_skill("kind: Magic, range: §(2, 1)"),
        "`range` needs the minimum distance first: `(1, 2)`",
    );
}

#[test]
fn buff_cannot_have_a_formula() {
    assert_diagnostic(
        &build_with_skill(r#"kind: Buff, formula: §"1""#),
        "`formula` is valid only if `kind` is `Physical`, `Magic` or `Heal`",
    );
}

fn build_with_formula(formula: &str) -> String {
    build_with_skill(&format!(r#"kind: Magic, formula: "{formula}""#))
}

#[test]
fn formula_error_is_reported_at_its_position_within_the_string() {
    let too_long = format!("§{}", "(".repeat(201));
    let cases = [
        ("§9999999999", "a number in a formula must be an integer from 0 to 2147483647"),
        ("1 + §* 2", "the formula needs a number or a name here"),
        ("min §1", "the formula needs `(` here"),
        ("min(1§)", "the formula needs `,` here"),
        ("(1 + 2§", "the formula needs `)` here"),
        ("1 §2", "the formula needs an operator here"),
        ("1 / §0", "the formula divides by 0"),
        (&too_long, "a formula may have at most 200 characters"),
    ];
    assert_cases(build_with_formula, &cases);
}

#[test]
fn unknown_name_in_a_formula_gets_a_suggestion_or_the_valid_names() {
    let valid_names = "power, modifier, distance, turn, me.level, me.number, me.hp, me.max_hp, me.sp, \
        me.max_sp, me.atk, me.def, me.mag, me.res, me.skl, me.rea, me.agi, me.mov, me.fury, \
        me.max_fury, foe.level, foe.number, foe.hp, foe.max_hp, foe.sp, foe.max_sp, foe.atk, \
        foe.def, foe.mag, foe.res, foe.skl, foe.rea, foe.agi, foe.mov, foe.fury, foe.max_fury, \
        min, max, gold, score, me.wrath, foe.wrath, target.wrath, me.stolen_gold, foe.stolen_gold, \
        target.stolen_gold";
    let cases = [
        ("me.atk + §foe.deff", "unknown name `foe.deff` (did you mean `foe.def`?)"),
        ("1 * §é", &format!("unknown name `é` (expected one of: {valid_names})")),
    ];
    assert_cases(build_with_formula, &cases);
}

#[test]
fn readied_skill_must_be_known() {
    let expected =
        "`readied` must be an attack that is in the character's `skills` and isn't `quick`";
    let cases = [
        (r#"readied: §Skill("cut")"#, expected),
        (r#"skills: ["cut"], readied: Skill("cut")"#, NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_character, &cases);
}

#[test]
fn counter_cannot_be_continuous() {
    assert_diagnostic(
        &build_with_character("battle_ai: [(action: Attack, counter: true, continuous: §true)]"),
        "`continuous` can't be `true` for a `counter` or a quick skill",
    );
}

/// Evaluating such a condition would recurse without end.
#[test]
fn phase_condition_cannot_depend_on_the_phase() {
    let expected = "a phase's `when` can't use `CanBeHurt` or `WouldNotFellMe`, because they \
                    depend on the current phase";
    let cases = [
        ("phases: [(when: §[CanBeHurt], battle_ai: [])]", expected),
        ("phases: [(when: §[Not(WouldNotFellMe)], battle_ai: [])]", expected),
        ("phases: [(battle_ai: [(action: Attack, when: [CanBeHurt])])]", NO_DIAGNOSTIC),
    ];
    assert_cases(build_with_character, &cases);
}
