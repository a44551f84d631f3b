//! Derives the routes on a campaign's map from the conditions of its levels.

use super::Chapter;
use super::solver::{Domains, Solver};
use crate::content::story::Story;

/// Sets the `predecessors` and the `number` of each of `chapters`.
pub(super) fn assign_predecessors(chapters: &mut [Chapter], story: Option<&Story>) {
    let mut solver = story.map(|story| Solver::new(&story.level));
    for index in 0..chapters.len() {
        let predecessors = list_predecessors(chapters, index, solver.as_mut());
        let last_number = predecessors.iter().map(|&other| chapters[other].number).max();
        chapters[index].number = last_number.unwrap_or(0) + 1;
        chapters[index].predecessors = predecessors;
    }
}

/// Lists the main chapters that can directly precede the one at `index`, assuming that no variable
/// changes between the two. If there is none, it is the previous main chapter.
fn list_predecessors(
    chapters: &[Chapter],
    index: usize,
    solver: Option<&mut Solver>,
) -> Vec<usize> {
    let mut candidates = (0..index).rev().filter(|&other| !chapters[other].is_side);
    let mut predecessors = Vec::new();
    if let Some(solver) = solver {
        let mut skipped_conditions = Vec::new();
        for candidate in candidates.clone() {
            let when = &chapters[candidate].when[..];
            let required = [when, &chapters[index].when];
            if solver.is_satisfiable(&required, &skipped_conditions, &Domains::new()) == Some(true)
            {
                predecessors.push(candidate);
            }
            if when.is_empty() {
                break;
            }
            skipped_conditions.push(when);
        }
    }
    // A conditional chapter with no predecessor may be the first of an alternative start.
    let is_alternative_start = !chapters[index].when.is_empty()
        && candidates.clone().all(|other| !chapters[other].when.is_empty());
    if predecessors.is_empty() && !is_alternative_start {
        predecessors.extend(candidates.next());
    }
    predecessors
}
