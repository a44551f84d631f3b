//! Formats the criteria and the scores by which a movement rule selects its target and its tile.

use std::cmp::Reverse;

use super::ExplanationLine;
use crate::rules::movement_ai::{Action, CandidateScore, SelectedTarget, Target, TileScore};
use crate::rules::{Battle, ESTIMATE_SCALE, Pos};

/// The maximum number of candidates, and of tiles, that are listed for a rule. The best come first.
const MAX_LISTED: usize = 6;

/// The indentation level of a score, which is below the result of its rule.
const SCORE_DEPTH: usize = 2;

/// The value by which a [`Target`] ranks its candidates first.
enum Ranking {
    ExpectedHp,
    CurrentHp,
    Random,
    PathCost,
}

fn get_ranking(target: Target) -> Ranking {
    match target {
        Target::MostEffective(_) => Ranking::ExpectedHp,
        Target::LowestHpFoe | Target::WeakestFriend => Ranking::CurrentHp,
        Target::RandomFoe => Ranking::Random,
        Target::ClosestFoe
        | Target::Leader
        | Target::ClosestFriend
        | Target::Me
        | Target::Destination(_)
        | Target::CommandTile
        | Target::Patrol
        | Target::Post
        | Target::ClosestObstacle => Ranking::PathCost,
    }
}

pub(super) fn get_target_criteria(target: Target) -> &'static str {
    match get_ranking(target) {
        Ranking::ExpectedHp => "lowest expected remaining HP, then lowest path cost",
        Ranking::CurrentHp => "lowest HP, then lowest path cost",
        Ranking::Random => "selected at random",
        Ranking::PathCost => "lowest path cost, then lowest distance",
    }
}

pub(super) fn get_tile_criteria(battle: &Battle, action: Action) -> &'static str {
    match action {
        _ if action.get_siege_weapon(battle.data()).is_some() => {
            "a tile whose weapon covers the target"
        }
        _ if uses_knockback_skill(battle, action) => {
            "highest knockback damage, then lowest terrain damage"
        }
        Action::Attack => "highest damage dealt, then lowest damage taken",
        Action::Retreat => "greatest distance from the nearest foe, then lowest terrain damage",
        Action::Approach | Action::Advance => {
            "lowest remaining path cost, then lowest terrain damage"
        }
        Action::Heal(_) | Action::Use(_) | Action::Assist(_) | Action::Command => {
            "in range of the target, then lowest terrain damage"
        }
        Action::Switch => "its current tile",
    }
}

fn uses_knockback_skill(battle: &Battle, action: Action) -> bool {
    let Action::Use(skill) = action else { return false };
    let skill = &battle.data().skills[skill];
    skill.knockback != 0 && skill.is_hostile()
}

/// Lists the best of `scores`, with the `selected` target first.
pub(super) fn list_candidate_lines(
    battle: &Battle,
    target: Target,
    mut scores: Vec<CandidateScore>,
    selected: Option<SelectedTarget>,
) -> Vec<ExplanationLine> {
    let is_selected = |score: &CandidateScore| Some(score.target) == selected;
    scores.sort_by_key(|score| {
        let path_cost = score.path_cost.unwrap_or(u32::MAX);
        (!is_selected(score), score.is_immune, score.rank, path_cost, score.distance)
    });
    list_score_lines(&scores, is_selected, |score| format_candidate(battle, target, score))
}

fn format_candidate(battle: &Battle, target: Target, score: &CandidateScore) -> String {
    let name = match score.target {
        SelectedTarget::Unit(unit) => battle.format_unit_id(unit),
        SelectedTarget::Tile(pos) => pos.to_string(),
    };
    let mut values = Vec::new();
    if score.is_immune {
        values.push("can't be damaged".into());
    }
    match get_ranking(target) {
        Ranking::ExpectedHp => {
            values.push(format!("expected remaining HP {}", format_estimate(score.rank)));
        }
        Ranking::CurrentHp => values.push(format!("HP {}", score.rank)),
        Ranking::Random | Ranking::PathCost => {}
    }
    values.push(score.path_cost.map_or("no path".into(), |cost| format!("path cost {cost}")));
    values.push(format!("distance {}", score.distance));
    format!("{name}: {}", values.join(", "))
}

/// Lists the best of `scores`, and marks `destination`.
pub(super) fn list_tile_lines(
    battle: &Battle,
    action: Action,
    mut scores: Vec<TileScore>,
    destination: Pos,
) -> Vec<ExplanationLine> {
    scores.sort_by_key(|score| {
        (Reverse(score.benefit), score.damage_taken, score.tile.cost, score.tile.pos)
    });
    list_score_lines(
        &scores,
        |score| score.tile.pos == destination,
        |score| format_tile(battle, action, score),
    )
}

fn format_tile(battle: &Battle, action: Action, score: &TileScore) -> String {
    let terrain_damage = score.damage_taken / ESTIMATE_SCALE;
    let values = match action {
        _ if uses_knockback_skill(battle, action) => format!(
            "knockback damage {}, terrain damage {terrain_damage}",
            format_estimate(score.benefit)
        ),
        Action::Attack => {
            let dealt = format_estimate(score.benefit);
            format!("damage dealt {dealt}, damage taken {}", format_estimate(score.damage_taken))
        }
        Action::Retreat => {
            format!("distance from nearest foe {}, terrain damage {terrain_damage}", score.benefit)
        }
        Action::Approach
        | Action::Advance
        | Action::Heal(_)
        | Action::Use(_)
        | Action::Assist(_)
        | Action::Command
        | Action::Switch => {
            format!("terrain damage {terrain_damage}")
        }
    };
    format!("{}: {values}, movement cost {}", score.tile.pos, score.tile.cost)
}

/// Formats the first [`MAX_LISTED`] of `scores`, followed by the number of omitted ones.
fn list_score_lines<T>(
    scores: &[T],
    is_chosen: impl Fn(&T) -> bool,
    format_score: impl Fn(&T) -> String,
) -> Vec<ExplanationLine> {
    let mut lines = Vec::new();
    for score in scores.iter().take(MAX_LISTED) {
        let text = format_score(score);
        lines.push(ExplanationLine { depth: SCORE_DEPTH, text, is_chosen: is_chosen(score) });
    }
    if scores.len() > MAX_LISTED {
        let text = format!("and {} more", scores.len() - MAX_LISTED);
        lines.push(ExplanationLine { depth: SCORE_DEPTH, text, is_chosen: false });
    }
    lines
}

/// Formats a fixed-point estimate as HP, with one decimal.
fn format_estimate(estimate: i64) -> String {
    format!("{:.1}", estimate as f64 / ESTIMATE_SCALE as f64)
}
