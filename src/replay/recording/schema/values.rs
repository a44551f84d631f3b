//! The layout of ids, positions and other single values.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::replay::recording::codec::{
    Codec, Decoder, Encoder, Result, create_error, decode_next_or_default, get_items,
};
use crate::rules::{
    CharacterId, ClassId, CommandId, ControllerId, EntryId, EventPayload, GroupId, Id, ItemId,
    LatchId, PayloadId, Pos, RegionId, ScriptId, SeededRng, SideId, SkillId, SkillRecord, SlotId,
    StatId, StatusId, TargetSlotId, TerrainId, UnitId, UnitMemory, UnitVarId, VarId,
};

/// Implements [`Codec`] for each id type, as its name in the given table of `NameTables`.
macro_rules! id_codec {
    ($($type:ty => $table:ident),*) => {$(
        impl Codec for $type {
            fn encode(&self, encoder: &Encoder) -> Value {
                encoder.names.$table.get_name(self.index()).into()
            }

            fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
                let index = value.as_str().and_then(|name| decoder.names.$table.get_index(name));
                let expected = concat!("an id among the level's ", stringify!($table));
                index.map(Self::new).ok_or_else(|| create_error(expected, value))
            }
        }
    )*};
}

id_codec!(
    CharacterId => characters,
    ClassId => classes,
    CommandId => commands,
    ControllerId => controllers,
    EntryId => entries,
    GroupId => groups,
    LatchId => latches,
    RegionId => regions,
    ScriptId => scripts,
    SideId => sides,
    SkillId => skills,
    SlotId => slots,
    StatusId => status_effects,
    TerrainId => terrain,
    VarId => vars,
    TargetSlotId => target_slots,
    UnitVarId => unit_vars
);

/// Stored as the unit's index in the recording. The unit's first patch has the id of its entry.
impl Codec for UnitId {
    fn encode(&self, _: &Encoder) -> Value {
        self.index().into()
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        let index = usize::decode(value, decoder)?;
        if index >= decoder.unit_count {
            return Err(create_error("a unit index", value));
        }
        Ok(Self::new(index))
    }
}

/// Stored as the item's name, or as an array of that and the wear if the copy has any.
impl Codec for ItemId {
    fn encode(&self, encoder: &Encoder) -> Value {
        let name = encoder.names.items.get_name(self.index());
        if self.wear() == 0 { name.into() } else { json!([name, self.wear()]) }
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        let items = &mut get_items(value).unwrap_or(std::slice::from_ref(value)).iter();
        let name = items.next().and_then(Value::as_str);
        let index = name.and_then(|name| decoder.names.items.get_index(name));
        let index = index.ok_or_else(|| create_error("an id among the level's items", value))?;
        Ok(Self::new(index).with_wear(decode_next_or_default(items, decoder)?))
    }
}

impl Codec for Arc<UnitMemory> {
    fn encode(&self, encoder: &Encoder) -> Value {
        UnitMemory::encode(self, encoder)
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        UnitMemory::decode(value, decoder).map(Self::new)
    }
}

impl Codec for Pos {
    fn encode(&self, _: &Encoder) -> Value {
        json!([self.x, self.y])
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        let (x, y) = Codec::decode(value, decoder)?;
        let pos = Self::new(x, y);
        if !decoder.battle.map().contains(pos) {
            return Err(create_error("a position on the map", value));
        }
        Ok(pos)
    }
}

impl Codec for StatId {
    fn encode(&self, encoder: &Encoder) -> Value {
        encoder.battle.data().get_stat(*self).label.id.encode(encoder)
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        let stat = decoder.battle.data().stats.iter().find(|stat| *value == stat.label.id);
        stat.map(|stat| stat.id).ok_or_else(|| create_error("an id among the level's stats", value))
    }
}

/// Stored as the use count, or as a pair of that and the ready turn if there is a cooldown.
impl Codec for SkillRecord {
    fn encode(&self, _: &Encoder) -> Value {
        let Self { use_count, ready_turn } = *self;
        if ready_turn == 0 { json!(use_count) } else { json!([use_count, ready_turn]) }
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        let (use_count, ready_turn) = if value.is_array() {
            Codec::decode(value, decoder)?
        } else {
            (Codec::decode(value, decoder)?, 0)
        };
        Ok(Self { use_count, ready_turn })
    }
}

/// Stored as the payload itself. Decoding adds the payload to the battle.
impl Codec for PayloadId {
    fn encode(&self, encoder: &Encoder) -> Value {
        encoder.battle.get_payload(*self).encode(encoder)
    }

    fn decode(value: &Value, decoder: &mut Decoder) -> Result<Self> {
        let payload = EventPayload::decode(value, decoder)?;
        Ok(decoder.battle.add_payload(payload))
    }
}

/// Stored as PCG32's state and increment.
impl Codec for SeededRng {
    fn encode(&self, _: &Encoder) -> Value {
        let fields = json!(self);
        json!([fields["state"], fields["increment"]])
    }

    fn decode(value: &Value, _: &mut Decoder) -> Result<Self> {
        serde_json::from_value(value.clone()).map_err(|_| create_error("an RNG state", value))
    }
}
