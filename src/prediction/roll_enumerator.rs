//! Exhaustive enumeration of the random rolls of one battle step.

use crate::rules::RandomSource;

/// A [`RandomSource`] that yields every possible sequence of draws, in depth-first order.
///
/// Run the step with it, call [`Self::advance`], and repeat from the same state until `advance`
/// returns `false`.
#[derive(Default)]
pub(super) struct RollEnumerator {
    /// The current sequence.
    draws: Vec<Draw>,
    /// The index in `draws` of the next draw to return.
    cursor: usize,
}

struct Draw {
    /// The selected index into `weights`.
    index: usize,
    weights: Vec<u32>,
}

impl Draw {
    fn get_probability(&self) -> f64 {
        f64::from(self.weights[self.index]) / f64::from(self.weights.iter().sum::<u32>())
    }
}

impl RandomSource for RollEnumerator {
    fn draw_index(&mut self, weights: &[u32]) -> usize {
        if self.cursor == self.draws.len() {
            let index = weights.iter().position(|&weight| weight > 0).unwrap_or(0);
            self.draws.push(Draw { index, weights: weights.into() });
        }
        let index = self.draws[self.cursor].index;
        self.cursor += 1;
        index
    }
}

impl RollEnumerator {
    /// Returns the probability of the current sequence of draws.
    pub fn get_probability(&self) -> f64 {
        self.draws.iter().map(Draw::get_probability).product()
    }

    /// Selects the next sequence of draws. Returns `false` if every sequence has been visited.
    pub fn advance(&mut self) -> bool {
        self.cursor = 0;
        while let Some(Draw { index, weights }) = self.draws.pop() {
            if let Some(index) = (index + 1..weights.len()).find(|&next| weights[next] > 0) {
                self.draws.push(Draw { index, weights });
                return true;
            }
        }
        false
    }
}
