//! The layout of a character, and the limits that a recorded one must satisfy.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::replay::recording::codec::{
    Codec, Decoder, Encoder, Result, create_error, decode_next, get_items,
};
use crate::rules::character::{Character, CharacterProgress, LevelProgress};
use crate::rules::{StatId, Stats};

/// Stats, skills and traits are derived from `progress`, but by rules that may change, so they are stored too.
impl Codec for Arc<Character> {
    fn encode(&self, encoder: &Encoder) -> Value {
        let stat_ids = encoder.battle.data().iter_stat_ids();
        let stats: BTreeMap<_, _> = stat_ids.map(|stat| (stat, self.stats[stat])).collect();
        Value::Array(vec![
            self.progress.encode(encoder),
            stats.encode(encoder),
            self.skills.encode(encoder),
            self.traits.encode(encoder),
        ])
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        let items = &mut get_items(value)?.iter();
        let progress: CharacterProgress = decode_next(items, decoder)?;
        if !is_valid_progress(&progress) {
            return Err(create_error("levels and boosts within their limits", value));
        }
        let mut character = Character::new(decoder.battle.data(), progress);
        character.stats = Stats::default();
        for (stat, amount) in decode_next::<Vec<(StatId, i32)>>(items, decoder)? {
            if !(0..=stat.max_value()).contains(&amount) {
                return Err(create_error("stats within their limits", value));
            }
            character.stats[stat] = amount;
        }
        character.skills = decode_next(items, decoder)?;
        character.traits = decode_next(items, decoder)?;
        Ok(character.into())
    }
}

/// The exclusive upper bound on recorded experience. It leaves room to add more without overflow.
const EXPERIENCE_LIMIT: i32 = 1 << 30;

fn is_valid_progress(progress: &CharacterProgress) -> bool {
    let level_range = 1..=CharacterProgress::MAX_LEVEL;
    let is_valid_level = |LevelProgress { level, experience }| {
        level_range.contains(&level) && (0..EXPERIENCE_LIMIT).contains(&experience)
    };
    let is_valid_boost =
        |(stat, boost): (&StatId, &i32)| (-stat.max_value()..=stat.max_value()).contains(boost);
    let mut classes = std::iter::once(progress.class).chain(progress.subclass);
    level_range.contains(&progress.max_level)
        && is_valid_level(progress.own_level)
        && classes.all(|(_, class_level)| is_valid_level(class_level))
        && progress.boosts.iter().chain(&progress.battle_boosts).all(is_valid_boost)
}
