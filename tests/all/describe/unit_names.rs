//! The suffixes that distinguish units of one name.

use std::collections::BTreeSet;

use sortie::describe::format_unit_name;
use sortie::rules::Battle;
use sortie::rules::movement::PathCache;
use sortie::simulation::BotPolicy;

use crate::support::{DEFAULT_LEVEL, LevelFixture};

fn list_names(battle: &Battle) -> Vec<String> {
    battle.units().iter().map(|(unit, _)| format_unit_name(battle, unit)).collect()
}

#[test]
fn suffixes_continue_after_z() {
    let tiles: Vec<_> = (1..=28).map(|x| format!("({x}, 0)")).collect();
    let palette = &format!(r#"(id: "e", character: "e", at: [{}])"#, tiles.join(", "));
    let map = &format!("{:?}", ".".repeat(29));
    let names = list_names(&LevelFixture { map, palette, ..DEFAULT_LEVEL }.start_battle());
    assert_eq!(names[..3], ["P", "E A", "E B"]);
    assert_eq!(names[26..], ["E Z", "E AA", "E AB"]);
}

#[test]
fn a_visible_name_does_not_reveal_hidden_units() {
    let list_fog_names = |palette| {
        let level = LevelFixture { palette, extra_fields: "vision: 2", ..DEFAULT_LEVEL };
        list_names(&level.start_battle())
    };
    assert_eq!(list_fog_names(r#"(id: "e", character: "e", at: [(1, 0), (5, 0)])"#)[1], "E");
    let names = list_fog_names(
        r#"(id: "far", character: "e", at: [(5, 0)]),
        (id: "late", character: "e", at: [(4, 0)], appears: [Turn(AtLeast(9))]),
        (id: "near", character: "e", at: [(1, 0), (2, 0)])"#,
    );
    assert_eq!(names[3..], ["E A", "E B"]);
    assert_eq!(BTreeSet::from_iter(&names).len(), 5);
}

#[test]
fn summoned_units_get_new_names_and_change_no_other() {
    let level = LevelFixture {
        map: r#""....................", "....................""#,
        palette: r#"(id: "e", character: "e", at: [(19, 0)])"#,
        extra_fields: r#"places: { "camp": [(15, 1)] }, events: [(on: PhaseStart(Enemy),
            then: [Summon((character: "e", side: Enemy, at: Place("camp"), count: 30))])]"#,
        ..DEFAULT_LEVEL
    };
    let mut battle = level.create_battle(1).with_turn_limit(1);
    BotPolicy::Idle.play_battle(&mut battle, &mut PathCache::default(), &mut |_| {});
    let names = list_names(&battle);
    assert_eq!(names[..2], list_names(&level.create_battle(1)));
    assert_eq!(BTreeSet::from_iter(&names).len(), 32);
}
