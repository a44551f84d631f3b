//! The layout of a state patch and of its units.

use std::sync::Arc;

use serde_json::Value;

use crate::replay::recording::codec::{
    Codec, Decoder, Encoder, Result, decode_next, decode_next_or_default, get_items,
};
use crate::rules::patch::{StatePatch, UnitPatch};
use crate::rules::{Id, Unit, UnitId};

/// Stored in place of a character that is shared with the previous unit in the patch.
const SAME_CHARACTER: &str = "same";

/// Defines `encode_unit` and `decode_unit`. A unit is an array of its index, its character (`null` if
/// unchanged), whether it occupies its tile, and the listed fields. `previous` is the unit before it in
/// the patch.
macro_rules! unit_codec {
    ($($field:ident),*; $($added:ident),*) => {
        fn encode_unit(patch: &UnitPatch, previous: Option<&UnitPatch>, encoder: &Encoder) -> Value {
            let Unit { character, $($field,)* $($added),* } = &patch.unit;
            let character = if !patch.has_new_character {
                Value::Null
            } else if previous.is_some_and(|other| Arc::ptr_eq(&other.unit.character, character)) {
                SAME_CHARACTER.into()
            } else {
                character.encode(encoder)
            };
            Value::Array(vec![
                patch.id.encode(encoder),
                character,
                patch.occupies_tile.encode(encoder),
                $($field.encode(encoder),)*
                $($added.encode(encoder)),*
            ])
        }

        fn decode_unit(
            value: &Value,
            previous: Option<&UnitPatch>,
            decoder: &mut Decoder,
        ) -> Result<UnitPatch> {
            let items = &mut get_items(value)?.iter();
            let id: UnitId = decode_next(items, decoder)?;
            let character_value = items.next().unwrap_or(&Value::Null);
            let has_new_character = !character_value.is_null();
            let character = match (decoder.battle.units().rows().get(id.index()), previous) {
                (Some(unit), _) if !has_new_character => unit.character.clone(),
                (_, Some(previous)) if character_value == SAME_CHARACTER => {
                    previous.unit.character.clone()
                }
                _ => Codec::decode(character_value, decoder)?,
            };
            let occupies_tile = decode_next(items, decoder)?;
            $(let $field = decode_next(items, decoder)?;)*
            $(let $added = decode_next_or_default(items, decoder)?;)*
            let unit = Unit { character, $($field,)* $($added),* };
            Ok(UnitPatch { id, unit, occupies_tile, has_new_character })
        }
    };
}

unit_codec!(
    entry,
    index,
    side,
    controller,
    presence,
    home_pos,
    pos,
    hp,
    sp,
    turn_state,
    has_acted,
    was_attacked,
    group_sees_enemy,
    actions_taken,
    ai_cycle,
    pools,
    skill_records,
    default_attack,
    statuses,
    guard,
    charge,
    waypoint_index,
    lifetime,
    killer,
    latches;
    clipped_pools,
    has_left_group,
    detour_goal,
    move_on_points,
    refresh_count,
    passenger,
    was_revived,
    memory
);

/// Implements [`Codec`] for [`StatePatch`], as an array of its units followed by the listed fields.
macro_rules! patch_codec {
    ($($field:ident),*) => {
        impl Codec for StatePatch {
            fn encode(&self, encoder: &Encoder) -> Value {
                let Self { units, $($field),* } = self;
                let previous_units = std::iter::once(None).chain(units.iter().map(Some));
                let units = units.iter().zip(previous_units);
                Value::Array(vec![
                    units.map(|(unit, previous)| encode_unit(unit, previous, encoder)).collect(),
                    $($field.encode(encoder)),*
                ])
            }

            fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
                let items = &mut get_items(value)?.iter();
                let mut units = Vec::new();
                for unit in get_items(items.next().unwrap_or(&Value::Null))? {
                    units.push(decode_unit(unit, units.last(), decoder)?);
                }
                $(let $field = decode_next(items, decoder)?;)*
                Ok(Self { units, $($field),* })
            }
        }
    };
}

patch_codec!(flow, terrain, last_seen_turns, vars, rng, reveal_count, flags);
