//! The members, items and variables that carry over from one battle to the next.

use sortie::rules::Value;

use super::{CampaignFixture, ChapterFixture, DEFAULT_CHAPTER, format_start_event};
use crate::support::{find_skill, find_unit};

#[test]
fn experience_items_money_and_party_variables_carry_over() {
    let event = format_start_event(r#"Add("fame", 2), Add("own", 1), Hurt(Leader, 5)"#);
    let fields = format!(r#"vars: {{ "own": 0 }}, {event}"#);
    let mut fixture = CampaignFixture::with_chapters([ChapterFixture::with_fields(&fields); 3]);
    fixture.win_level(0);
    fixture.win_level(1);

    let battle = fixture.start_level(2);
    let hero = battle.get_unit(find_unit(&battle, "hero"));
    let progress = &hero.character.progress;
    assert_eq!(progress.own_level.level, 2);
    assert_eq!(progress.own_level.experience, 20);
    assert_eq!(progress.inventory, [fixture.find_item("salve"); 2]);
    assert_eq!(hero.hp, 20);
    let get_var =
        |id| battle.get_var(battle.level().vars.find(|var| var.id == id).unwrap()).clone();
    assert_eq!(["gold", "fame", "own"].map(get_var), [80, 4, 0].map(Value::Number));
}

#[test]
fn loot_that_a_member_cannot_carry_goes_to_the_party_inventory() {
    let mut fixture = CampaignFixture::new();
    for chapter_index in 0..3 {
        fixture.win_level(chapter_index);
    }
    assert_eq!(fixture.get_inventory(), ["salve"]);
}

#[test]
fn items_and_skills_survive_a_level_that_does_not_define_them() {
    let definitions = r#"items: { "relic": () }, skills: { "knack": (kind: Magic) }"#;
    let event = format_start_event(r#"Give(Leader, "relic"), Change(Leader, Skill("knack"))"#);
    let first_fields = format!("{definitions}, {event}");
    let chapters = [&first_fields, "", definitions].map(ChapterFixture::with_fields);
    let mut fixture = CampaignFixture::with_chapters(chapters);
    fixture.win_level(0);
    fixture.win_level(1);

    assert_eq!(fixture.get_inventory(), ["relic"]);
    let battle = fixture.start_level(2);
    let hero = battle.get_character(find_unit(&battle, "hero"));
    assert!(hero.knows_skill(find_skill(&battle, "knack")));
}

#[test]
fn a_class_survives_a_level_that_does_not_define_it_unless_it_changes_there() {
    let definitions = r#"classes: { "lord": (extends: "foot"), "sage": () }"#;
    let event =
        format_start_event(r#"Change(Leader, Class("lord")), Change(Leader, Subclass("sage"))"#);
    let first_fields = format!("{definitions}, {event}");
    let promotion = format_start_event(r#"Change(Leader, Class("knight"))"#);
    for (second_fields, expected_class) in [("", "lord"), (&promotion, "knight")] {
        let chapters = [&first_fields, second_fields, definitions].map(ChapterFixture::with_fields);
        let mut fixture = CampaignFixture::with_chapters(chapters);
        fixture.win_level(0);
        fixture.win_level(1);

        let hero = fixture.get_member("hero");
        let classes = &fixture.get_last_unlocked_level().data.classes;
        let class_ids =
            [hero.class, hero.subclass.unwrap()].map(|(class, _)| &classes[class].label.id);
        assert_eq!(class_ids, [expected_class, "sage"]);
    }
}

/// Returns the campaign after a first victory in which `member_id` dies.
fn win_with_death(member_id: &str, revives_dead: bool) -> CampaignFixture {
    let event = format_start_event(&format!("Hurt(Unit({member_id:?}), 99)"));
    let fields = format!("victory: [Survive(1)], defeat: [], {event}");
    let mut fixture = CampaignFixture::with_first_chapter(ChapterFixture::with_fields(&fields));
    fixture.progress.revives_dead = revives_dead;
    fixture.win_level(0);
    fixture
}

#[test]
fn a_revived_member_has_full_hp_and_keeps_its_items() {
    let fixture = win_with_death("squire", true);
    let battle = fixture.start_level(1);
    let squire = battle.get_unit(find_unit(&battle, "squire"));
    assert!(squire.is_active());
    assert_eq!(squire.hp, 20);
    assert!(fixture.get_inventory().is_empty());
}

#[test]
fn a_permanently_dead_member_leaves_its_items_and_never_returns() {
    let mut fixture = win_with_death("squire", false);
    assert_eq!(fixture.get_inventory(), ["stick"]);
    let battle = fixture.start_level(1);
    assert!(!battle.get_unit(find_unit(&battle, "squire")).is_active());
    fixture.win_level(1);
    fixture.win_level(0);
    assert_eq!(fixture.list_member_ids(), ["hero"]);
}

#[test]
fn the_leader_never_dies_permanently() {
    let fixture = win_with_death("hero", false);
    assert_eq!(fixture.list_member_ids(), ["hero", "squire"]);
    assert!(fixture.progress.party.dead_member_ids.is_empty());
}

#[test]
fn a_member_joins_with_its_first_level_and_stays_through_levels_that_omit_it() {
    let scout_chapter =
        ChapterFixture::with_party(r#"(id: "scout", character: "hero", level: 4, at: [(6, 0)])"#);
    let mut fixture =
        CampaignFixture::with_chapters([DEFAULT_CHAPTER, scout_chapter, DEFAULT_CHAPTER]);
    assert_eq!(fixture.list_member_ids(), ["hero", "squire"]);
    fixture.win_level(0);
    assert_eq!(fixture.get_member("scout").own_level.level, 4);
    fixture.win_level(1);
    fixture.win_level(2);
    assert_eq!(fixture.list_member_ids(), ["hero", "scout", "squire"]);
}

#[test]
fn an_optional_member_appears_only_if_it_was_recruited() {
    let extra_palette = r#"(id: "stray", character: "hero", level: 3, at: [(5, 1)])"#;
    let second_chapter = ChapterFixture::with_party(
        r#"(id: "stray", character: "hero", at: [(6, 0)], only_if_recruited: true)"#,
    );
    for (command, expected_level) in [(r#"Join(Unit("stray"), Party)"#, Some(3)), ("", None)] {
        let fields = format!(r#"victory: [Fallen("rat")], {}"#, format_start_event(command));
        let first_chapter =
            ChapterFixture { extra_palette, ..ChapterFixture::with_fields(&fields) };
        let mut fixture =
            CampaignFixture::with_chapters([first_chapter, second_chapter, DEFAULT_CHAPTER]);
        fixture.win_level(0);

        let battle = fixture.start_level(1);
        let stray = battle.get_unit(find_unit(&battle, "stray"));
        assert_eq!(stray.is_active().then(|| stray.character.level()), expected_level);
    }
}

#[test]
fn an_ai_controlled_ally_does_not_join() {
    let guest = r#"(id: "guest", character: "hero", at: [(6, 0)], ai: (template: "defense"))"#;
    let mut fixture = CampaignFixture::with_first_chapter(ChapterFixture::with_party(guest));
    fixture.win_level(0);
    assert_eq!(fixture.list_member_ids(), ["hero", "squire"]);
}
