//! When a campaign's scenes are played, their effects, and the journal.

use sortie::campaign::{ScenePlayer, SceneStep};
use sortie::replay::RoutePlan;
use sortie::rules::{Battle, Event, Value};
use sortie::simulation::BotPolicy;

use super::{CampaignFixture, ChapterFixture, DEFAULT_CHAPTER};

const STORY_CAMPAIGN: &str = r#"(vars: { "trust": 0 }, switches: { "hills": false },
    opening: [Say(Character("hero"), "Trust is {trust}."), Add("trust", 1), Add("gold", 5), Give(Party, "medal")],
    levels: [
        (file: "1.ron", after: [Choice("Where?", [("Valley", []), ("Hills", [Switch("hills", true)])])]),
        (file: "2.ron", when: [Switch("hills")], before: [Add("trust", 10)]),
        (file: "3.ron", when: [Not(Switch("hills"))]),
    ],
    scenes: [(id: "fire", at: (1, 1), after: "1.ron", when: [Member("squire")],
        then: [Compute("trust", "trust + 100"), Add("fame", 2), Add("gold", 7), Give(Party, "medal")])],
    endings: [(id: "high", when: [Won("2.ron")], then: [Narrate("High.")]), (id: "low", then: [Narrate("Low.")])])"#;

fn create_story_fixture() -> CampaignFixture {
    let hills = ChapterFixture::with_fields(r#"events: [(on: Start, then: [Add("trust", 1000)])]"#);
    let valley = ChapterFixture::with_party(r#"(id: "guide", character: "hero", at: [(7, 1)])"#);
    CampaignFixture::with_campaign(STORY_CAMPAIGN, &[DEFAULT_CHAPTER, hills, valley])
}

/// Plays up to the map before `2.ron`.
fn take_the_hills() -> CampaignFixture {
    let mut fixture = create_story_fixture();
    fixture.finish_scene("opening", &[]);
    fixture.win_level(0);
    fixture.finish_scene("after 1.ron", &[1]);
    fixture
}

fn find_due_id(fixture: &CampaignFixture) -> Option<&str> {
    Some(&fixture.campaign.scenes()[fixture.progress.find_due_scene(&fixture.campaign)?].id)
}

fn get_trust(fixture: &CampaignFixture) -> &Value {
    &fixture.progress.party.campaign_vars["trust"]
}

#[test]
fn a_scene_has_its_effects_once_and_is_reread_with_its_earlier_values() {
    let mut fixture = create_story_fixture();
    assert_eq!(find_due_id(&fixture), Some("opening"));
    fixture.finish_scene("opening", &[]);
    assert_eq!(fixture.progress.finish_scene(&fixture.campaign, 0, &[]), None);
    assert_eq!((get_trust(&fixture), fixture.get_money()), (&Value::Number(1), 35));
    assert_eq!(fixture.get_inventory(), ["medal"]);

    let story = fixture.campaign.story.as_ref().unwrap();
    let state = fixture.progress.journal[0].restore_state(story);
    let mut player = ScenePlayer::new(story, &story.scenes[0], &state);
    let step = player.advance_scene(&mut |_| {});
    let SceneStep::Line(Event::CharacterSpoke { payload, .. }) = step else { panic!("{step:?}") };
    assert_eq!(player.battle().get_payload(payload).as_text(), "Trust is 0.");
}

#[test]
fn a_scene_without_its_answers_changes_nothing() {
    let mut fixture = create_story_fixture();
    fixture.finish_scene("opening", &[]);
    fixture.win_level(0);
    let expected = fixture.progress.clone();
    let scene_index = fixture.campaign.find_scene_index("after 1.ron").unwrap();
    for answers in [&[][..], &[2]] {
        assert_eq!(fixture.progress.finish_scene(&fixture.campaign, scene_index, answers), None);
    }
    assert_eq!(fixture.progress, expected);
}

#[test]
fn the_members_of_the_route_not_taken_never_join() {
    let fixture = take_the_hills();
    assert_eq!(fixture.get_next_level_index(), 1);
    assert_eq!(fixture.list_member_ids(), ["hero", "squire"]);
}

#[test]
fn a_scene_during_a_suspended_battle_is_merged_with_its_victory() {
    let mut fixture = take_the_hills();
    fixture.finish_scene("before 2.ron", &[]);
    let deployment = fixture.create_deployment(1);
    fixture.finish_scene("scene fire", &[]);
    assert!(fixture.record_result(&deployment, &fixture.play_to_victory(&deployment)));
    assert_eq!(get_trust(&fixture), &Value::Number(1111));
    assert_eq!((fixture.get_money(), fixture.progress.party.vars["fame"]), (92, 2));
    assert_eq!(fixture.get_inventory(), ["medal", "medal"]);
    assert_eq!(find_due_id(&fixture), Some("ending high"));

    // The restored party is from before that scene, which is therefore available again.
    fixture.revert_to_level(1);
    assert_eq!((get_trust(&fixture), fixture.progress.journal.len()), (&Value::Number(11), 3));
    fixture.finish_scene("scene fire", &[]);
}

#[test]
fn reverting_asks_the_choice_again_and_starting_over_repeats_the_opening() {
    let mut fixture = take_the_hills();
    fixture.revert_to_level(0);
    assert_eq!(find_due_id(&fixture), None);
    fixture.win_level(0);
    fixture.finish_scene("after 1.ron", &[0]);
    assert_eq!(fixture.get_next_level_index(), 2);

    fixture.progress.start_over("new");
    fixture.progress.add_new_members(&fixture.campaign);
    assert_eq!(find_due_id(&fixture), Some("opening"));
    assert_eq!((get_trust(&fixture), fixture.get_money()), (&Value::Number(0), 30));
    assert_eq!(fixture.list_member_ids(), ["hero", "squire"]);
}

#[test]
fn a_route_plan_reaches_the_ending_of_its_answers() {
    let campaign = create_story_fixture().campaign;
    for (answer, expected_ending) in [("1", "ending low"), ("2", "ending high")] {
        let plan = RoutePlan {
            answers: [("after 1.ron".into(), answer.into())].into(),
            ..RoutePlan::default()
        };
        let result = plan.play_route(&campaign, &mut |_, level| {
            let mut battle = Battle::new(level.into(), 1).with_turn_limit(5);
            BotPolicy::Careless.play_battle(&mut battle, &mut Default::default(), &mut |_| {});
            Ok(battle)
        });
        assert_eq!(result.unwrap().find_ending(&campaign).unwrap().id, expected_ending);
    }
}
