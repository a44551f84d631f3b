//! Resolves a level's `sides`, and which sides are enemies of each other.

use std::collections::BTreeSet;

use super::names::Names;
use super::{Resolver, format_id_as_name};
use crate::content::file::LevelFile;
use crate::content::limits;
use crate::rules::{Side, SideId, Table};

/// The ids of [`SideId::PARTY`], [`SideId::ENEMY`] and [`SideId::OBSTACLES`], in index order.
pub(super) const BUILT_IN_SIDE_IDS: [&str; 3] = ["party", "enemy", "obstacles"];

/// Assigns an index to each built-in side, then to each side that `level` adds.
pub(super) fn declare_sides(level: &LevelFile) -> Names<SideId> {
    let sides = level.sides.items().take(limits::MAX_SIDES);
    let custom_ids = sides.filter_map(|(side, _)| side.id.value.as_deref());
    BUILT_IN_SIDE_IDS.into_iter().chain(custom_ids).collect()
}

impl Resolver<'_> {
    /// Hostility is symmetric: a side that `foes` names is also given the reverse relation.
    pub(super) fn resolve_sides(&mut self, level: &LevelFile) -> Table<SideId, Side> {
        let names = declare_sides(level);
        let mut sides: Table<SideId, Side> = names
            .iter_by_index()
            .map(|id| Side { name: format_id_as_name(&id), id, enemies: Vec::new() })
            .collect();
        let mut hostile_pairs =
            BTreeSet::from([(SideId::PARTY, SideId::ENEMY), (SideId::ENEMY, SideId::PARTY)]);
        // A level may configure `party` and `enemy` once each, but not `obstacles`.
        let mut configured_sides = BTreeSet::from([SideId::OBSTACLES]);
        self.check_list_length(&level.sides, limits::MAX_SIDES, "a level", "sides");
        for (file, span) in level.sides.items().take(limits::MAX_SIDES) {
            let Some((id, id_span)) = self.require_field(&file.id, "id", span) else { continue };
            self.check_name(id, id_span);
            let side = names.get(id).unwrap_or_default();
            if !configured_sides.insert(side) {
                self.diagnostics.add_error(id_span, format!("the id `{id}` is already taken"));
            }
            sides[side].name = self.resolve_name(&file.name, id);
            for (enemy_id, enemy_span) in self.take_items(&file.foes, "foes") {
                let Some(enemy) = names.look_up("side", (enemy_id, enemy_span), self.diagnostics)
                else {
                    continue;
                };
                if enemy == side || enemy == SideId::OBSTACLES {
                    let message = format!("`{id}` can't have `{enemy_id}` as a foe");
                    self.diagnostics.add_error(enemy_span, message);
                } else {
                    hostile_pairs.extend([(side, enemy), (enemy, side)]);
                }
            }
        }
        // The set's order leaves each list of enemies sorted.
        for (side, enemy) in hostile_pairs {
            sides[side].enemies.push(enemy);
        }
        sides
    }
}
