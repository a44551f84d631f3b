//! Compares the enemy-phase prediction with the real battle, on random levels with scripts.

use sortie::prediction::enemy_phase::{DeathRisk, EnemyPhasePrediction};
use sortie::rules::movement::{MovementRange, PathCache};
use sortie::rules::{Battle, Command, PendingStep, SeededRng, SideId, UnitId};
use sortie::simulation::BotPolicy;

use super::{get_seeds, is_finished, scripted};
use crate::support::load_level;

/// A level without fog or hidden groups, in which the prediction can report a unit as safe.
fn generate_level_without_secrets(seed: u64) -> String {
    if !seed.is_multiple_of(4) {
        return scripted::generate_simple_level(seed);
    }
    scripted::generate_level(seed)
        .replace("vision: 2,", "")
        .replace("vision: 4,", "")
        .replace(r#"hidden: ["hid"],"#, "")
}

/// Applies each of `commands` that is legal, has `unit` wait, and plays up to the player's next turn
/// with the rolls of `roll_seed`.
fn play_turn(mut battle: Battle, unit: UnitId, commands: &[Command], roll_seed: u64) -> Battle {
    let first_turn = battle.turn();
    let mut rng = SeededRng::new(roll_seed);
    let mut path_cache = PathCache::default();
    let mut commands = commands.iter().copied();
    while !is_finished(&battle) {
        if battle.get_pending_step() != PendingStep::PlayerCommand {
            battle.step_with_rng(&mut rng, &mut path_cache, &mut |_| {});
        } else if battle.turn() > first_turn {
            break;
        } else {
            let mut candidates =
                commands.next().into_iter().chain([Command::Wait { unit }, Command::EndPhase]);
            assert!(candidates.any(|command| battle.apply_command(command, &mut |_| {}).is_ok()));
        }
    }
    battle
}

/// Returns a move of `unit` to a tile that `seed` selects.
fn plan_move(battle: &Battle, unit: UnitId, seed: u64) -> Option<Vec<Command>> {
    let range = MovementRange::for_unit(battle, unit);
    let to = range.positions()[seed as usize % range.positions().len()];
    Some(vec![Command::Move { unit, to }])
}

/// Returns a move of `unit`, and an attack from its destination.
fn plan_attack(battle: &Battle, unit: UnitId, _seed: u64) -> Option<Vec<Command>> {
    MovementRange::for_unit(battle, unit).positions().iter().find_map(|&to| {
        let mut moved = battle.clone_for_prediction(0);
        moved.apply_command(Command::Move { unit, to }, &mut |_| {}).ok()?;
        let attack = moved
            .iter_enemies(SideId::PARTY)
            .map(|target| Command::Attack { unit, target, selection: None })
            .find(|&attack| moved.check_command(attack).is_ok())?;
        Some(vec![Command::Move { unit, to }, attack])
    })
}

#[test]
fn a_unit_that_is_predicted_to_be_safe_never_dies() {
    assert_safe_units_survive(plan_move);
}

#[test]
fn a_unit_that_is_predicted_to_be_safe_after_an_attack_never_dies() {
    assert_safe_units_survive(plan_attack);
}

fn assert_safe_units_survive(plan_commands: fn(&Battle, UnitId, u64) -> Option<Vec<Command>>) {
    let mut safe_count = 0;
    let mut safe_but_damaged_count = 0;
    let mut death_count = 0;
    for seed in get_seeds(200) {
        let level = load_level(&generate_level_without_secrets(seed));
        let mut battle = Battle::new(level, seed).with_turn_limit(4);
        let path_cache = &mut PathCache::default();
        for _ in 0..seed % 9 {
            BotPolicy::Careless.advance_battle(
                &mut battle,
                path_cache,
                &mut |_, _| {},
                &mut |_| {},
            );
        }
        battle.run_to_player_turn(path_cache, &mut |_| {});
        let Some(unit) = battle.iter_actionable_units().next() else { continue };
        let Some(commands) = plan_commands(&battle, unit, seed) else { continue };
        let Ok(mut prediction) = EnemyPhasePrediction::new(&battle, commands.clone()) else {
            continue;
        };
        prediction.run_while(path_cache, |prediction| prediction.sample_count() < 2);

        for roll_seed in 1_000..1_008 {
            let result = play_turn(battle.clone(), unit, &commands, roll_seed);
            for &member in battle.get_roster(SideId::PARTY) {
                let is_dead = result.get_unit(member).is_dead();
                let is_damaged = result.get_unit(member).hp < battle.get_unit(member).hp;
                death_count += usize::from(is_dead);
                if prediction.get_death_risk(member) == DeathRisk::Safe {
                    assert!(!is_dead, "seed {seed}: {} died", battle.format_unit_id(member));
                    safe_count += 1;
                    safe_but_damaged_count += usize::from(is_damaged);
                }
            }
        }
    }
    assert!(safe_count > 100, "only {safe_count} units were safe");
    assert!(safe_but_damaged_count > 5, "only {safe_but_damaged_count} safe units were damaged");
    assert!(death_count > 20, "only {death_count} units died");
}
