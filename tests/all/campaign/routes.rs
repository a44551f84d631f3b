//! Campaign variables, conditions on levels, side battles, and members that join with a battle.

use sortie::campaign::CampaignProgress;
use sortie::campaign::LevelStatus::{self, Bypassed, Locked, Next, Optional, Won};
use sortie::content::LevelOrigin;
use sortie::describe::iter_party_variables;
use sortie::replay::History;
use sortie::rules::{Battle, Value};
use sortie::storage::{SaveFile, SaveKind};

use super::{CampaignFixture, ChapterFixture, DEFAULT_CHAPTER};

const BRANCHING_CAMPAIGN: &str = r#"(vars: { "trust": 1 }, switches: { "hills": false }, texts: { "motto": "" },
    levels: [(file: "1.ron"), (file: "2.ron", when: [Switch("hills")], shop: ["blade"]),
        (file: "3.ron", when: [Not(Switch("hills"))], shop: ["salve"]),
        (file: "4.ron", side: true, when: [Won("2.ron")]), (file: "5.ron")])"#;
const DECIDING_CHAPTER: ChapterFixture = ChapterFixture::with_fields(
    r#"events: [(on: Victory, then: [Switch("hills", true), Add("trust", 2), Text("motto", "Up")])]"#,
);

fn create_branching_fixture() -> CampaignFixture {
    let mut chapters = [DEFAULT_CHAPTER; 5];
    chapters[0] = DECIDING_CHAPTER;
    CampaignFixture::with_campaign(BRANCHING_CAMPAIGN, &chapters)
}

fn list_statuses(fixture: &CampaignFixture) -> Vec<LevelStatus> {
    fixture.progress.list_level_statuses(&fixture.campaign)
}

fn get_var(battle: &Battle, id: &str) -> Value {
    battle.get_var(battle.level().vars.find(|var| var.id == id).unwrap()).clone()
}

#[test]
fn a_switch_selects_the_route_and_a_side_battle_opens_once_it_is_passed() {
    let mut fixture = create_branching_fixture();
    fixture.win_level(0);
    assert_eq!(list_statuses(&fixture), [Won, Next, Locked, Locked, Locked]);
    fixture.win_level(1);
    assert_eq!(list_statuses(&fixture), [Won, Won, Bypassed, Optional, Next]);
    assert_eq!(fixture.progress.list_shop_items(&fixture.campaign), [fixture.find_item("blade")]);
    fixture.win_level(4);
    assert!(fixture.progress.is_complete(&fixture.campaign));
    assert_eq!(list_statuses(&fixture)[3], Optional);
}

#[test]
fn the_routes_of_the_map_fork_and_join() {
    let chapters = create_branching_fixture().campaign.chapters;
    let routes: Vec<_> =
        chapters.iter().map(|chapter| (chapter.number, &chapter.predecessors[..])).collect();
    assert_eq!(routes[..3], [(1, &[][..]), (2, &[0]), (2, &[0])]);
    assert_eq!(routes[4], (3, &[2, 1][..]));
}

#[test]
fn variables_carry_over_unseen_and_only_from_the_first_victory() {
    let mut fixture = create_branching_fixture();
    fixture.win_level(0);
    fixture.win_level(0);
    let battle = fixture.start_level(1);
    assert_eq!(get_var(&battle, "trust"), Value::Number(3));
    assert_eq!(get_var(&battle, "motto"), Value::Text("Up".into()));
    assert_eq!(Vec::from_iter(iter_party_variables(&battle)), ["Gold 80"]);
}

#[test]
fn a_level_may_declare_its_own_value_for_outside_the_campaign() {
    let mut chapters = [ChapterFixture::with_fields(r#"vars: { "trust": 9 }"#); 5];
    chapters[1] = DECIDING_CHAPTER;
    chapters[0].extra_fields =
        r#"vars: { "trust": 9 }, events: [(on: Start, then: [Switch("hills", true)])]"#;
    let fixture = CampaignFixture::with_campaign(BRANCHING_CAMPAIGN, &chapters);
    let alone = Battle::new(fixture.campaign.chapters[0].level.clone(), 1);
    assert_eq!(get_var(&alone, "trust"), Value::Number(9));
    assert_eq!(get_var(&fixture.start_level(0), "trust"), Value::Number(1));
}

#[test]
fn a_save_has_the_declarations_of_the_variables_but_not_the_rest_of_the_campaign() {
    let fixture = create_branching_fixture();
    let chapter = &fixture.campaign.chapters[0];
    let mut battle = Battle::new(chapter.level.clone(), 1);
    let mut history = History::new(chapter.bundle.clone(), None);
    history.run_to_choice(&mut battle, &mut Default::default(), &mut |_| {});
    let origin = LevelOrigin::Bundle(chapter.bundle.clone());
    let (save, _) = SaveFile::create(SaveKind::Replay, "a", &origin, &history, &battle).unwrap();
    let (text, parsed_save) = save.serialize("a").unwrap();
    assert!(!text.contains("5.ron"));
    assert_eq!(get_var(&parsed_save.open().unwrap().battle, "trust"), Value::Number(1));
}

#[test]
fn reverting_follows_the_order_of_the_victories_and_restores_the_variables() {
    let mut fixture = create_branching_fixture();
    for chapter_index in [0, 1, 4, 3] {
        fixture.win_level(chapter_index);
    }
    fixture.revert_to_level(3);
    assert_eq!(list_statuses(&fixture), [Won, Won, Bypassed, Optional, Won]);
    fixture.win_level(3);
    fixture.revert_to_level(4);
    assert_eq!(list_statuses(&fixture), [Won, Won, Bypassed, Optional, Next]);
    fixture.revert_to_level(0);
    assert_eq!(fixture.progress.party.campaign_vars["hills"], Value::Switch(false));
}

#[test]
fn levels_that_an_update_inserts_never_send_the_player_back() {
    let mut old = CampaignFixture::new();
    old.win_level(0);
    old.win_level(1);
    let text = r#"(switches: { "hills": false }, opening: [Narrate("Once.")], levels: [
        (file: "1.ron", after: [Choice("", [("Stay", []), ("Climb", [Switch("hills", true)])])]),
        (file: "4.ron"), (file: "5.ron", when: [Switch("hills")]), (file: "2.ron"), (file: "3.ron")])"#;
    let mut updated = CampaignFixture::with_campaign(text, &[DEFAULT_CHAPTER; 5]);
    updated.progress =
        ron::from_str::<CampaignProgress>(&ron::to_string(&old.progress).unwrap()).unwrap();
    updated.progress.add_new_members(&updated.campaign);
    assert_eq!(updated.progress.find_due_scene(&updated.campaign), None);
    assert_eq!(updated.progress.list_optional_scenes(&updated.campaign), [0, 1]);
    updated.finish_scene("after 1.ron", &[1]);
    assert_eq!(list_statuses(&updated), [Won, Optional, Bypassed, Won, Next]);
}

#[test]
fn a_member_with_joins_is_in_the_party_only_from_its_battle() {
    let mut fixture = CampaignFixture::with_first_chapter(ChapterFixture::with_party(
        r#"(id: "page", character: "squire", at: [(7, 1)], joins: true)"#,
    ));
    assert_eq!(fixture.list_member_ids(), ["hero", "squire"]);
    assert!(fixture.create_deployment(0).get_position("page").is_some());
    fixture.win_level(0);
    assert_eq!(fixture.list_member_ids(), ["hero", "page", "squire"]);
    assert_eq!(fixture.get_inventory(), [] as [&str; 0]);
    fixture.revert_to_level(0);
    assert_eq!(fixture.list_member_ids(), ["hero", "squire"]);
}
