//! How a bot answers a choice.

use std::fmt;
use std::str::FromStr;

use crate::content::limits::MAX_ANSWERS;
use crate::rules::{Battle, derive_seed};

/// The length of the list in [`AnswerPolicy::Listed`].
const MAX_LISTED_COUNT: usize = 32;

/// Selects the answer to each choice of a battle. It uses none of the battle's rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerPolicy {
    /// The zero-based index of each answer, in the order of the choices. A choice with too few
    /// answers gets its last, and a choice after the end of the list gets its first.
    Listed([u8; MAX_LISTED_COUNT]),
    /// The answers depend on the seed, so that consecutive seeds take every answer of a choice.
    Varied,
}

impl Default for AnswerPolicy {
    /// Takes the first answer of every choice.
    fn default() -> Self {
        Self::Listed([0; MAX_LISTED_COUNT])
    }
}

impl AnswerPolicy {
    /// Selects an answer to the pending choice of `battle`, which `choice_index` choices precede.
    pub fn select_answer(self, battle: &Battle, choice_index: usize) -> u8 {
        let answer_count = battle.count_pending_answers().max(1) as u64;
        let answer_index = match self {
            Self::Listed(indices) => indices.get(choice_index).map_or(0, |&index| index.into()),
            Self::Varied => {
                // Each block of `answer_count` seeds, from seed 1, takes every answer once. Its
                // random offset makes the choices of one battle independent.
                let battle_index = battle.config().seed.wrapping_sub(1);
                let offset = derive_seed(battle_index / answer_count, choice_index as u64);
                (battle_index % answer_count + offset % answer_count) % answer_count
            }
        };
        answer_index.min(answer_count - 1) as u8
    }
}

impl FromStr for AnswerPolicy {
    type Err = String;

    /// Parses `varied`, or one-based answer numbers that are separated by commas.
    fn from_str(text: &str) -> Result<Self, String> {
        if text == "varied" {
            return Ok(Self::Varied);
        }
        let mut indices = [0; MAX_LISTED_COUNT];
        for (choice_index, item) in text.split(',').enumerate() {
            let number =
                item.trim().parse().ok().filter(|number| (1..=MAX_ANSWERS).contains(number));
            let (Some(index), Some(number)) = (indices.get_mut(choice_index), number) else {
                return Err(format!(
                    "expected `varied`, or up to {MAX_LISTED_COUNT} numbers from 1 to {MAX_ANSWERS}, \
                     such as `2,1`"
                ));
            };
            *index = (number - 1) as u8;
        }
        Ok(Self::Listed(indices))
    }
}

impl fmt::Display for AnswerPolicy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self::Listed(indices) = self else { return formatter.write_str("varied") };
        let last_index = indices.iter().rposition(|&index| index > 0).unwrap_or(0);
        let numbers = indices[..=last_index].iter().map(|index| (index + 1).to_string());
        formatter.write_str(&Vec::from_iter(numbers).join(","))
    }
}
