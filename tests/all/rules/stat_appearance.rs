//! The icon and the colours of a stat, and hidden stats.

use serde_json::json;
use sortie::describe::{format_skill, iter_visible_stats, list_stat_gains};
use sortie::rules::StatId;

use super::fixtures::{CharacterFixture, assert_diagnostic, create_fixture};
use super::log_queries::collect_field;
use crate::support::find_skill;

#[test]
fn a_hidden_stat_applies_but_is_not_described() {
    let fixture = CharacterFixture {
        player_fields: r#"skills: ["gift"]"#,
        skills: r#""gift": (kind: Buff, grants: [Stat(Atk, 2), Stat(Def, 1)])"#,
        extra_fields: r#"stats: { "atk": (hidden: true) }"#,
        ..create_fixture()
    };
    let mut session = fixture.start_session();
    let before = session.get_character("p").clone();
    session.use_skill_on_self("gift");
    let log = session.run_attack();
    assert_eq!(collect_field(&log, json!({"event": "hit"}), "damage"), json!([7, 4]));

    let data = session.battle.data();
    assert!(iter_visible_stats(data, &before).all(|stat| stat != StatId::ATK));
    assert_eq!(list_stat_gains(data, &before, session.get_character("p")), ["Def +1"]);
    let gift = &data.skills[find_skill(&session.battle, "gift")];
    assert_eq!(format_skill(data, gift), "range 1 · Def +1 for good");
}

#[test]
fn a_redefined_built_in_stat_keeps_the_icon_and_the_colour_that_it_omits() {
    let extra_fields =
        r##"stats: { "hp": (name: "Life"), "atk": (look: "axe", colour: "#0aFF10") }"##;
    let session = CharacterFixture { extra_fields, ..create_fixture() }.start_session();
    let appearances = [StatId::HP, StatId::ATK].map(|stat| {
        let appearance = &session.battle.data().get_stat(stat).appearance;
        (appearance.sprite.as_str(), appearance.color)
    });
    assert_eq!(appearances, [("heart", Some([0x74, 0xd6, 0x90])), ("axe", Some([10, 255, 16]))]);
}

#[test]
fn invalid_appearances_are_reported() {
    assert_diagnostic(r#"stats: { "hp": (hidden: §true) }"#, "HP can't be hidden");
    for color in ["red", "#fff", "#+12345", "#12345g"] {
        assert_diagnostic(
            &format!(r#"stats: {{ "luck": (colour: §"{color}") }}"#),
            "`colour` must be `#` and six hexadecimal digits, such as `#ff9468`",
        );
    }
    assert_diagnostic(
        r##"stats: { "luck": (gain_colour: §"#ffffff") }"##,
        "only a `consumable` stat has `loss_colour` or `gain_colour`",
    );
}
