//! Tests of enemy-phase predictions.

use sortie::describe::format_end_cause;
use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::PathCache;
use sortie::rules::movement_ai::SelectedTarget;
use sortie::rules::{Battle, Command, Event, Outcome, PendingStep, Pos, SideId, UnitId};

use crate::rules::random;
use crate::support::{DEFAULT_LEVEL, LevelFixture, find_unit, list_files, load_level};

/// The only enemy is out of range and has no orders.
const PASSIVE_ENEMY_LEVEL: LevelFixture =
    LevelFixture { palette: r#"(id: "e", character: "e", at: [(5, 0)])"#, ..DEFAULT_LEVEL };

/// Runs a prediction to completion.
fn run_prediction(battle: &Battle, first_command: Option<Command>) -> EnemyPhasePrediction {
    let mut prediction = EnemyPhasePrediction::new(battle, first_command).unwrap();
    prediction.run_while(&mut PathCache::default(), |_| true);
    prediction
}

/// Runs a prediction until it has `sample_count` samples.
fn run_samples(battle: &Battle, sample_count: u32, cache: &mut PathCache) -> EnemyPhasePrediction {
    let mut prediction = EnemyPhasePrediction::new(battle, None).unwrap();
    prediction.run_while(cache, |prediction| prediction.sample_count() < sample_count);
    prediction
}

/// Returns the death risk of `p` if the player ends the first turn without a command.
fn predict_death_risk(level: LevelFixture) -> DeathRisk {
    let battle = level.start_battle();
    run_prediction(&battle, None).get_death_risk(find_unit(&battle, "p"))
}

/// Predicts the first turn after `p` moves to (2, 0). Also returns the death risk of `p`.
fn predict_after_move(level: LevelFixture) -> (EnemyPhasePrediction, DeathRisk) {
    let battle = level.start_battle();
    let unit = find_unit(&battle, "p");
    let prediction = run_prediction(&battle, Some(Command::Move { unit, to: Pos::new(2, 0) }));
    let risk = prediction.get_death_risk(unit);
    (prediction, risk)
}

/// Ends the player's phase, and plays until the next player command. Returns the events.
fn play_enemy_phase(battle: &mut Battle) -> Vec<Event> {
    let mut events = Vec::new();
    battle.apply_command(Command::EndPhase, &mut |_| {}).unwrap();
    while !matches!(
        battle.get_pending_step(),
        PendingStep::PlayerCommand | PendingStep::Finished(_)
    ) {
        battle.step(&mut PathCache::default(), &mut |event| events.push(event));
    }
    events
}

/// Returns the probability of `outcome`, and the description of its most frequent cause.
fn describe_ending(prediction: &EnemyPhasePrediction, outcome: Outcome) -> Option<(f64, String)> {
    let ending = prediction.get_ending(outcome)?;
    Some((ending.chance, format_end_cause(ending.battle, outcome, ending.cause)))
}

/// Plays the enemy phase of `battle`, and asserts that every move, duel and final HP value was
/// predicted with a probability of 1.
fn assert_phase_matches_prediction(battle: &mut Battle, case_name: &str) {
    let prediction = run_samples(battle, 3, &mut PathCache::default());
    let party = battle.get_roster(SideId::PARTY).to_vec();
    let mut actual_moves = Vec::new();
    let mut actual_attacks = Vec::new();
    for event in play_enemy_phase(battle) {
        match event {
            Event::Moved { unit, to, .. } => actual_moves.push((unit, to, 1.0)),
            Event::DuelStarted { attacker, defender, .. } => {
                actual_attacks.push((attacker, defender, 1.0));
            }
            _ => {}
        }
    }

    let predicted_moves: Vec<_> = prediction
        .iter_turns()
        .filter(|(_, turn, _)| turn.path.len() > 1)
        .map(|(unit, turn, chance)| (unit, *turn.path.last().unwrap(), chance))
        .collect();
    assert_eq!(predicted_moves, actual_moves, "{case_name}");
    assert_eq!(prediction.list_attacks(), actual_attacks, "{case_name}");
    for unit in party {
        let actual_hp = battle.get_unit(unit).hp;
        assert_eq!(prediction.get_hp_distribution(unit), [(actual_hp, 1.0)].into(), "{case_name}");
    }
}

#[test]
fn prediction_of_a_deterministic_phase_is_exact() {
    for path in list_files("tests/cases", "ron") {
        let level = load_level(&std::fs::read_to_string(&path).unwrap());
        let mut battle = Battle::new(level, 5).with_turn_limit(2);
        while battle.run_to_player_turn(&mut PathCache::default(), &mut |_| {}).is_none() {
            assert_phase_matches_prediction(&mut battle, &path.to_string_lossy());
        }
    }
}

#[test]
fn prediction_marks_the_units_that_a_move_wakes() {
    let level = LevelFixture {
        map: r#""..........""#,
        palette: r#"(id: "e", character: "e", at: [(6, 0), (9, 0)], group: "g",
            ai: (template: "group_intercept"))"#,
        ..DEFAULT_LEVEL
    };
    let battle = level.start_battle();
    let count_woken_units = |x| {
        let command = Command::Move { unit: find_unit(&battle, "p"), to: Pos::new(x, 0) };
        let prediction = run_prediction(&battle, Some(command));
        prediction.iter_turns().filter(|(_, turn, _)| turn.wakes_up).count()
    };
    assert_eq!(count_woken_units(1), 0);
    assert_eq!(count_woken_units(2), 2);
}

/// Returns the death risk of a unit with `hp` that is attacked `action_count` times by a skill with
/// a power of 1 and `skill_fields`.
fn predict_risk_from_attacks(skill_fields: &str, hp: i32, action_count: i32) -> DeathRisk {
    predict_death_risk(LevelFixture {
        skills: &format!(r#""axe": (kind: Physical, power: 1, {skill_fields})"#),
        player_fields: &format!("stats: (hp: {hp})"),
        enemy_fields: r#"attack: "axe", stats: (hp: 99)"#,
        rules: &format!("actions: (base: {action_count}, most: 9)"),
        ..DEFAULT_LEVEL
    })
}

#[test]
fn unit_that_dies_only_to_three_critical_hits_has_a_rare_risk() {
    assert_eq!(predict_risk_from_attacks("critical: 1", 6, 3), DeathRisk::Rare);
}

#[test]
fn unit_that_survives_the_maximum_damage_is_safe() {
    assert_eq!(predict_risk_from_attacks("critical: 1", 7, 3), DeathRisk::Safe);
}

#[test]
fn exhaustive_search_proves_safety_when_the_damage_bound_does_not_apply() {
    // The damage bound doesn't model formulas.
    assert_eq!(predict_risk_from_attacks(r#"critical: 1, formula: "1""#, 7, 3), DeathRisk::Safe);
}

#[test]
fn death_chance_approximates_the_hit_chance_of_a_lethal_attack() {
    let risk = predict_risk_from_attacks("accuracy: 30", 1, 1);
    assert!(matches!(risk, DeathRisk::Chance(chance) if (chance - 0.3).abs() < 0.08), "{risk:?}");
}

#[test]
fn unit_is_not_safe_if_a_healer_can_buff_its_attacker() {
    let level = LevelFixture {
        skills: r#""fury": (kind: Heal, gives: { "rage": 1 }), "axe": (kind: Physical, accuracy: 1)"#,
        extra_fields: r#"states: { "rage": (bonus: (atk: 50)) }"#,
        enemy_fields: r#"attack: "axe", skills: ["fury"]"#,
        palette: r#"
            (id: "h", character: "e", at: [(2, 0)], ai: (template: "stationary_heal", skill: "fury")),
            (id: "e", character: "e", at: [(1, 0)], hp: 9, ai: (template: "defense"))"#,
        ..DEFAULT_LEVEL
    };
    assert_ne!(predict_death_risk(level), DeathRisk::Safe);
}

#[test]
fn unit_is_not_safe_if_an_enemy_can_aim_a_harmful_command_at_it() {
    let level = LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(5, 0)],
            ai: (rules: [(range: InPlace, target: ClosestFoe, action: Command, command: "Fire")]))"#,
        extra_fields: r#"events: [(on: CommandAt(name: "Fire", range: (1, 5)), then: [Hurt(Target, 99)])]"#,
        ..DEFAULT_LEVEL
    };
    assert_ne!(predict_death_risk(level), DeathRisk::Safe);
}

#[test]
fn unit_is_not_safe_if_a_bystander_can_reflect_its_area_attack() {
    let level = LevelFixture {
        skills: r#""storm": (kind: Magic, power: 10, area: 1, accuracy: 1, critical: 1)"#,
        player_fields: r#"attack: "storm""#,
        palette: r#"(id: "e", character: "e", at: [(1, 0)], ai: (template: "defense")),
            (id: "m", character: "e", at: [(2, 0)], states: ["mirror"])"#,
        ..DEFAULT_LEVEL
    };
    assert_ne!(predict_death_risk(level), DeathRisk::Safe);
}

#[test]
fn prediction_is_independent_of_the_battle_seed() {
    let level = LevelFixture {
        skills: r#""axe": (kind: Physical, power: 9, accuracy: 50)"#,
        enemy_fields: r#"attack: "axe""#,
        ..DEFAULT_LEVEL
    };
    let battle = level.start_battle();
    let [first, second] = [1, 2].map(|seed| {
        let prediction = run_prediction(&battle.clone_for_prediction(seed), None);
        prediction.get_hp_distribution(find_unit(&battle, "p"))
    });
    assert!(first.len() > 1, "{first:?}");
    assert_eq!(first, second);
}

/// Generates a random level whose party has no orders, and in which HP is low enough for deaths.
fn generate_low_hp_level(seed: u64) -> String {
    let text = random::levels::generate_level(seed).replace("hp: 18,", "hp: 7,");
    let (party, palette) = text.split_once("palette:").unwrap();
    let party_lines: Vec<_> = party
        .lines()
        .map(|line| match line.split_once(" ai: (") {
            Some((entry, _)) => format!("{entry}),"),
            None => line.into(),
        })
        .collect();
    format!("{}palette:{palette}", party_lines.join("\n"))
}

/// Returns the unit that `event` selects as the target of a movement rule, if any.
fn find_targeted_unit(event: &Event) -> Option<UnitId> {
    let Event::DecisionMade { decision, .. } = event else { return None };
    match decision.selection? {
        (_, SelectedTarget::Unit(unit)) => Some(unit),
        (_, SelectedTarget::Tile(_)) => None,
    }
}

#[test]
fn safe_units_never_die_on_random_levels() {
    let mut path_cache = PathCache::default();
    let mut targeted_count = 0;
    for level_seed in 0..120 {
        let level_text = generate_low_hp_level(level_seed);
        let mut start = Battle::new(load_level(&level_text), level_seed);
        start.run_to_player_turn(&mut path_cache, &mut |_| {});
        let prediction = run_samples(&start, 2, &mut path_cache);
        let mut safe_units = start.get_roster(SideId::PARTY).to_vec();
        safe_units.retain(|&unit| prediction.get_death_risk(unit) == DeathRisk::Safe);

        for battle_seed in 1_000..1_025 {
            let mut battle = start.clone_for_prediction(battle_seed);
            let events = play_enemy_phase(&mut battle);
            for &unit in &safe_units {
                assert!(!battle.get_unit(unit).is_dead(), "{unit:?} died in:\n{level_text}");
            }
            let targets = events.iter().filter_map(find_targeted_unit);
            targeted_count += targets.filter(|unit| safe_units.contains(unit)).count();
        }
    }
    // The test is vacuous unless safe units are attacked.
    assert!(targeted_count > 100, "safe units were targeted only {targeted_count} times");
}

#[test]
fn prediction_runs_every_script_before_the_next_player_command() {
    for timing in [
        r#"Enters("pit")"#,
        "Moved",
        "Acted",
        "PhaseEnd(Party)",
        "PhaseEnd(Enemy)",
        "PhaseStart(Party)",
    ] {
        let extra_fields = &format!(
            r#"places: {{ "pit": [(1, 0), (2, 0)] }},
            events: [(on: {timing}, when: [Reaches(Party, "pit")], then: [Hurt(Party, 99)])]"#
        );
        let (_, risk) = predict_after_move(LevelFixture { extra_fields, ..PASSIVE_ENEMY_LEVEL });
        assert_eq!(risk, DeathRisk::Chance(1.0), "{timing}");
    }
}

#[test]
fn unlikely_lethal_script_gives_a_rare_risk() {
    let extra_fields = r#"vars: { "n": 1 }, events: [
        (on: Acted, when: [Is(Me, Enemy)], then: [Roll("n", -999, 1000)]),
        (on: PhaseEnd(Enemy), when: [Var("n", Is(0))], then: [Hurt(Party, 99)]),
    ]"#;
    let (_, risk) = predict_after_move(LevelFixture { extra_fields, ..PASSIVE_ENEMY_LEVEL });
    assert_eq!(risk, DeathRisk::Rare);
}

#[test]
fn prediction_includes_a_summoned_attacker() {
    let extra_fields = r#"events: [(on: Moved, when: [Is(Me, Party)],
        then: [Summon(character: "bandit", at: Tile(4, 0), ai: (template: "assault"))])]"#;
    let (prediction, _) = predict_after_move(LevelFixture { extra_fields, ..PASSIVE_ENEMY_LEVEL });
    let attacks = prediction.list_attacks();
    let [(attacker, _, 1.0)] = attacks[..] else {
        panic!("expected one certain attack, got {attacks:?}");
    };
    assert_eq!(prediction.get_name(attacker), "Bandit");
    assert_eq!(prediction.get_position(attacker), Pos::new(4, 0));
}

#[test]
fn prediction_does_not_reveal_hidden_units_fog_or_secret_scripts() {
    let palette = r#"(id: "e", character: "e", at: [(5, 0)]),
        (id: "lurker", character: "chief", level: 20, at: [(3, 0)], group: "g",
            ai: (template: "assault"))"#;
    for extra_fields in [
        r#"hidden: ["g"], events: [(on: Moved, then: [Show("g")])]"#,
        "vision: 1",
        r#"events: [
            (on: Start, then: [Withdraw(Group("g"))]),
            (on: Moved, secret: true, then: [Hurt(Party, 99)]),
        ]"#,
    ] {
        let level = LevelFixture { palette, extra_fields, ..DEFAULT_LEVEL };
        let (prediction, risk) = predict_after_move(level);
        assert_eq!(risk, DeathRisk::NoVisibleThreat, "{extra_fields}");
        assert_eq!(prediction.list_attacks(), [], "{extra_fields}");
        assert_eq!(describe_ending(&prediction, Outcome::Victory), None, "{extra_fields}");
    }
}

#[test]
fn unthreatened_unit_is_safe_in_a_level_without_secrets() {
    let (_, risk) = predict_after_move(PASSIVE_ENEMY_LEVEL);
    assert_eq!(risk, DeathRisk::Safe);
}

#[test]
fn prediction_gives_the_chance_and_cause_of_a_defeat() {
    let (prediction, _) = predict_after_move(LevelFixture {
        palette: r#"(id: "e", character: "e", at: [(4, 0)],
            ai: (template: "invasion", destination: "yard"))"#,
        extra_fields: r#"places: { "yard": [(5, 0)] }, defeat: [Reaches(Enemy, "yard")]"#,
        ..DEFAULT_LEVEL
    });
    let expected = Some((1.0, "an enemy reaches the yard".into()));
    assert_eq!(describe_ending(&prediction, Outcome::Defeat), expected);
}

#[test]
fn prediction_gives_the_chance_and_cause_of_a_victory() {
    let level = LevelFixture { extra_fields: "victory: [Survive(1)]", ..PASSIVE_ENEMY_LEVEL };
    let (prediction, _) = predict_after_move(level);
    assert_eq!(describe_ending(&prediction, Outcome::Victory), Some((1.0, "turn 1 ends".into())));
}
