//! The tiles that enemies could attack in their next phase.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use crate::game::play::selection::Selection;
use crate::prediction::ThreatMap;
use crate::rules::{Battle, Pos, SideId, UnitId};

/// The danger zone that the map shows: that of all enemies, or of the pinned ones.
#[derive(Resource, Default)]
pub struct DangerZone {
    /// The number of enemies that could attack each tile.
    pub threat_counts: BTreeMap<Pos, u8>,
    /// What `threat_counts` was computed for.
    cache_key: Option<CacheKey>,
    /// The threats of all enemies, with the playback's revision that they were computed for.
    threat_map: Option<(u64, ThreatMap)>,
}

#[derive(PartialEq)]
struct CacheKey {
    revision: u64,
    includes_all_enemies: bool,
    pinned_units: BTreeSet<UnitId>,
}

impl DangerZone {
    pub(super) fn hide(&mut self) {
        self.threat_counts.clear();
        self.cache_key = None;
    }

    /// Recomputes what is out of date. `revision` is the playback's, and identifies `battle`.
    pub(super) fn update(&mut self, battle: &Battle, revision: u64, selection: &Selection) {
        self.threat_map.take_if(|(cached_revision, _)| *cached_revision != revision);
        let (_, threat_map) = self.threat_map.get_or_insert_with(|| {
            (revision, ThreatMap::new(battle, battle.iter_enemies(SideId::PARTY)))
        });

        let cache_key = Some(CacheKey {
            revision,
            includes_all_enemies: selection.shows_danger_zone,
            pinned_units: selection.pinned_units.clone(),
        });
        if self.cache_key == cache_key {
            return;
        }
        self.cache_key = cache_key;
        self.threat_counts = if selection.shows_danger_zone {
            threat_map.count_threats(battle)
        } else {
            let pinned_units = selection.pinned_units.iter().copied();
            let active_units = pinned_units.filter(|&unit| battle.get_unit(unit).is_active());
            ThreatMap::new(battle, active_units).count_threats(battle)
        };
    }

    /// Returns the enemies that could attack `pos`, as of the last [`Self::update`]. It is empty if no
    /// unit of the party could stand there.
    pub(super) fn list_threats(&self, battle: &Battle, pos: Pos) -> Vec<UnitId> {
        let occupant = battle.get_visible_unit_at(pos);
        let is_blocked = occupant.is_some_and(|unit| battle.get_unit(unit).side != SideId::PARTY)
            || battle.get_terrain(pos).is_impassable;
        match &self.threat_map {
            Some((_, threat_map)) if !is_blocked => {
                threat_map.iter_attackers(battle, pos).collect()
            }
            _ => Vec::new(),
        }
    }
}
