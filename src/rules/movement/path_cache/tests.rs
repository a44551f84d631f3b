//! Compares the answers of a [`PathCache`] with uncached searches by the `pathfinding` crate.

use std::collections::BTreeSet;
use std::sync::Arc;

use pathfinding::prelude::dijkstra;

use super::{MAX_CACHED_TILE_COUNT, MAX_DETOUR_CACHE_COUNT, MultiGoalKey, PathCache};
use crate::content::{self, Source};
use crate::rules::movement::{Goal, MovementProfile, MovementRange};
use crate::rules::{Battle, DistanceSet, Pos, SideId, UnitId};

/// A question about the paths of the party's only unit. `.` costs it 1, `F` costs 2, and `#` is
/// impassable.
#[derive(Clone, Copy, Debug)]
enum Query {
    /// The path cost from a tile to a goal.
    Cost(Pos, Goal),
    /// Like `Cost`, with a `max_cost`.
    BoundedCost(Pos, Goal, u32),
    /// Like `Cost`, for paths around enemies.
    DetourCost(Pos, Goal),
    /// The enemies with the cheapest path from a tile to an adjacent one.
    NearestEnemies(Pos),
    /// The reachable tiles with the cheapest path to a tile adjacent to the enemy at a position.
    NearestTiles(Pos),
}

/// Asserts that `cache` answers `query` as the reference search does. Returns the lowest path cost.
#[track_caller]
fn check(cache: &mut PathCache, battle: &Battle, query: Query) -> Option<u32> {
    let profile = MovementProfile::for_unit(battle, get_party_unit(battle));
    let key = MultiGoalKey { side: SideId::PARTY, distances: DistanceSet::ADJACENT };
    let find_cost = |start, goal| find_reference_cost(battle, start, goal, &[]);
    match query {
        Query::Cost(start, goal) => check(cache, battle, Query::BoundedCost(start, goal, u32::MAX)),
        Query::BoundedCost(start, goal, max_cost) => {
            let expected = find_cost(start, goal).filter(|&cost| cost <= max_cost);
            let actual = cache.find_path_cost(battle, profile, start, goal, max_cost);
            assert_eq!(actual, expected, "{query:?}");
            expected
        }
        Query::DetourCost(start, goal) => {
            let expected = find_reference_cost(battle, start, goal, &list_enemy_positions(battle));
            let detour_cache = cache.get_detour_cache(battle, Some(SideId::PARTY));
            let actual = detour_cache.find_path_cost(battle, profile, start, goal, u32::MAX);
            assert_eq!(actual, expected, "{query:?}");
            expected
        }
        Query::NearestEnemies(start) => {
            let enemies = list_enemy_positions(battle);
            let (min_cost, expected) =
                find_minima(&enemies, |enemy| find_cost(start, create_adjacent_goal(enemy)));
            let is_enemy = |pos| enemies.contains(&pos);
            let actual = cache.find_nearest_enemies(battle, profile, start, key, is_enemy).ok();
            assert_eq!(actual.map(BTreeSet::from_iter), Some(expected), "{query:?}");
            min_cost
        }
        Query::NearestTiles(enemy) => {
            let range = MovementRange::for_unit(battle, get_party_unit(battle));
            let goal = create_adjacent_goal(enemy);
            let (min_cost, expected) = find_minima(range.positions(), |pos| find_cost(pos, goal));
            // The first round uses the multi-source field, and the second a field around the goal.
            for key in [Some(key), None] {
                let tiles = cache.find_nearest_tiles(battle, profile, &range, goal, key);
                let actual = tiles.map(|tiles| tiles.iter().map(|tile| tile.pos).collect());
                assert_eq!(actual, min_cost.map(|_| expected.clone()), "{query:?}");
            }
            min_cost
        }
    }
}

fn find_reference_cost(battle: &Battle, start: Pos, goal: Goal, blocked: &[Pos]) -> Option<u32> {
    let profile = MovementProfile::for_unit(battle, get_party_unit(battle));
    let iter_successors = |pos: &Pos| {
        pos.neighbours()
            .into_iter()
            .filter(|next| battle.map().contains(*next) && !blocked.contains(next))
            .filter_map(move |next| Some((next, profile.get_entry_cost(battle.get_terrain(next))?)))
    };
    dijkstra(&start, iter_successors, |&pos| goal.contains(battle, pos)).map(|(_, cost)| cost)
}

/// The lowest cost among `positions`, and the positions that have it.
fn find_minima(
    positions: &[Pos],
    find_cost: impl Fn(Pos) -> Option<u32>,
) -> (Option<u32>, BTreeSet<Pos>) {
    let costs: Vec<_> = positions.iter().filter_map(|&pos| Some((pos, find_cost(pos)?))).collect();
    let min_cost = costs.iter().map(|&(_, cost)| cost).min();
    let minima = costs.iter().filter(|&&(_, cost)| Some(cost) == min_cost).map(|&(pos, _)| pos);
    (min_cost, minima.collect())
}

/// A battle with a party unit of 3 movement points at (0, 0), and an enemy on each of
/// `enemy_tiles`.
fn create_battle(map: &[impl AsRef<str>], enemy_tiles: &[(i32, i32)]) -> Battle {
    let rows: Vec<_> = map.iter().map(AsRef::as_ref).collect();
    let text = format!(
        r#"(map: {rows:?},
        terrain: {{ "forest": (symbol: 'F', cost: 2) }},
        classes: {{ "foot": (stats: (hp: 1, mov: 3)) }},
        characters: {{ "walker": (class: "foot") }},
        party: [(id: "p", character: "walker", at: [(0, 0)])],
        palette: [(id: "e", character: "walker", at: {enemy_tiles:?})])"#
    );
    let loaded = content::load_level(Source::new("test.ron", text.as_bytes()));
    let level = loaded.level.unwrap_or_else(|| panic!("{}", loaded.diagnostics.render(false)));
    Battle::new(level, 1)
}

/// The rows of a square map whose tile at `x`, `y` is `get_symbol(x, y)`.
fn create_map(size: i32, get_symbol: impl Fn(i32, i32) -> char) -> Vec<String> {
    (0..size).map(|y| (0..size).map(|x| get_symbol(x, y)).collect()).collect()
}

/// A battle on a small map with forests, a wall, and an enclosed tile at (6, 3).
fn create_small_battle() -> Battle {
    create_battle(&["..F....", ".##F.F.", ".F#..##", "...F.#."], &[(4, 0)])
}

/// A battle with scattered forests, and 16 enemies on a diagonal so that many path costs tie.
fn create_large_battle() -> Battle {
    let map = create_map(20, |x, y| if (x * 7 + y * 3) % 5 == 1 { 'F' } else { '.' });
    let enemy_tiles: Vec<_> = (2..18).map(|x| (x, 19 - x)).collect();
    create_battle(&map, &enemy_tiles)
}

fn create_adjacent_goal(centre: Pos) -> Goal {
    Goal::Around(centre, DistanceSet::ADJACENT)
}

fn create_tile_goal(x: i32, y: i32) -> Goal {
    Goal::from_tile(Pos::new(x, y))
}

fn get_party_unit(battle: &Battle) -> UnitId {
    battle.get_roster(SideId::PARTY)[0]
}

fn list_enemy_positions(battle: &Battle) -> Vec<Pos> {
    battle.iter_enemies(SideId::PARTY).map(|enemy| battle.get_unit(enemy).pos).collect()
}

const ORIGIN: Pos = Pos::new(0, 0);

#[test]
fn a_path_cost_includes_the_last_tile_but_not_the_first() {
    let battle = create_small_battle();
    let cache = &mut PathCache::default();
    assert_eq!(check(cache, &battle, Query::Cost(ORIGIN, create_tile_goal(2, 0))), Some(3));
    assert_eq!(check(cache, &battle, Query::Cost(Pos::new(2, 0), create_tile_goal(0, 0))), Some(2));
}

#[test]
fn an_enclosed_or_impassable_goal_has_no_path() {
    let battle = create_small_battle();
    let cache = &mut PathCache::default();
    assert_eq!(check(cache, &battle, Query::Cost(ORIGIN, create_tile_goal(6, 3))), None);
    assert_eq!(check(cache, &battle, Query::Cost(ORIGIN, create_tile_goal(1, 1))), None);
}

#[test]
fn a_field_around_the_goal_serves_every_start() {
    let battle = create_small_battle();
    for (min, max) in [(0, 0), (1, 1), (2, 3)] {
        let cache = &mut PathCache::default();
        let goal = Goal::Around(Pos::new(4, 2), DistanceSet::from_range(min, max));
        for start in battle.map().iter_positions() {
            check(cache, &battle, Query::Cost(start, goal));
        }
        assert_eq!(cache.fields.len(), 1);
    }
}

#[test]
fn many_goals_from_one_start_share_a_field_around_the_start() {
    let battle = create_small_battle();
    let cache = &mut PathCache::default();
    for centre in battle.map().iter_positions().filter(|&pos| pos != ORIGIN) {
        check(cache, &battle, Query::Cost(ORIGIN, Goal::from_tile(centre)));
        check(cache, &battle, Query::BoundedCost(ORIGIN, create_adjacent_goal(centre), 5));
    }
    assert_eq!(cache.fields.len(), super::MAX_NEW_FIELDS_PER_START as usize + 1);
}

#[test]
fn a_search_that_stopped_at_its_limit_resumes_for_a_higher_one() {
    let battle = create_small_battle();
    let cache = &mut PathCache::default();
    let goal = create_tile_goal(6, 0);
    let costs = [0, 6, 7, 100, 6]
        .map(|max_cost| check(cache, &battle, Query::BoundedCost(ORIGIN, goal, max_cost)));
    assert_eq!(costs, [None, None, Some(7), Some(7), None]);
}

#[test]
fn a_cropped_field_grows_for_a_path_that_leaves_it() {
    let map = create_map(60, |x, y| if x == 30 && y < 59 { '#' } else { '.' });
    let battle = create_battle(&map, &[(1, 0)]);
    let cache = &mut PathCache::default();
    let goal = create_tile_goal(31, 10);
    assert_eq!(check(cache, &battle, Query::Cost(Pos::new(33, 10), goal)), Some(2));
    assert!(cache.cached_tile_count < 60 * 60);
    assert_eq!(check(cache, &battle, Query::Cost(Pos::new(29, 10), goal)), Some(100));
    assert_eq!(cache.cached_tile_count, 62 * 62);
}

#[test]
fn a_full_cache_evicts_its_fields() {
    let battle = create_small_battle();
    let cache = &mut PathCache::default();
    check(cache, &battle, Query::Cost(ORIGIN, create_tile_goal(6, 0)));
    cache.cached_tile_count += MAX_CACHED_TILE_COUNT;
    check(cache, &battle, Query::Cost(ORIGIN, create_tile_goal(4, 3)));
    assert_eq!(cache.fields.len(), 1);
}

#[test]
fn a_terrain_change_invalidates_the_cache() {
    let mut battle = create_small_battle();
    let cache = &mut PathCache::default();
    let query = Query::Cost(ORIGIN, create_tile_goal(3, 0));
    assert_eq!(check(cache, &battle, query), Some(4));
    let wall = battle.map[Pos::new(1, 1)];
    Arc::make_mut(&mut battle.map)[Pos::new(2, 0)] = wall;
    assert_eq!(check(cache, &battle, query), Some(11));
}

#[test]
fn a_detour_goes_around_the_current_position_of_an_enemy() {
    let mut battle = create_battle(&["....", "....", "...."], &[(3, 2)]);
    let enemy = battle.get_roster(SideId::ENEMY)[0];
    let cache = &mut PathCache::default();
    let query = Query::DetourCost(ORIGIN, create_tile_goal(3, 0));
    for (x, y, expected) in [(1, 0, 5), (1, 1, 3), (1, 0, 5), (2, 0, 5), (1, 1, 3)] {
        battle.relocate_unit(enemy, Pos::new(x, y));
        assert_eq!(check(cache, &battle, query), Some(expected));
    }
    assert_eq!(cache.detour_caches.len(), MAX_DETOUR_CACHE_COUNT);
}

#[test]
fn a_multi_source_field_finds_all_equally_near_enemies() {
    let battle = create_large_battle();
    let cache = &mut PathCache::default();
    for start in battle.map().iter_positions().step_by(7) {
        assert!(check(cache, &battle, Query::NearestEnemies(start)).is_some());
    }
    assert_eq!(cache.multi_source_fields.len(), 1);
}

#[test]
fn a_multi_source_field_follows_enemies_that_move() {
    let mut battle = create_large_battle();
    let cache = &mut PathCache::default();
    // Enough moves to cause both incremental updates and a rebuild.
    for (x, enemy) in (8..16).zip(battle.get_roster(SideId::ENEMY).to_vec()) {
        for start in [ORIGIN, Pos::new(0, 19), Pos::new(12, 3), Pos::new(19, 19)] {
            assert!(check(cache, &battle, Query::NearestEnemies(start)).is_some());
        }
        battle.relocate_unit(enemy, Pos::new(x, 0));
    }
}

#[test]
fn the_nearest_reachable_tiles_are_found_for_any_enemy() {
    let battle = create_large_battle();
    let cache = &mut PathCache::default();
    for enemy in list_enemy_positions(&battle) {
        assert!(check(cache, &battle, Query::NearestTiles(enemy)).is_some());
    }
}

#[test]
fn an_enclosed_enemy_has_no_nearest_tiles() {
    let battle = create_battle(&["....#.."], &[(6, 0)]);
    let cache = &mut PathCache::default();
    assert_eq!(check(cache, &battle, Query::NearestTiles(Pos::new(6, 0))), None);
    assert_eq!(check(cache, &battle, Query::NearestEnemies(ORIGIN)), None);
}
