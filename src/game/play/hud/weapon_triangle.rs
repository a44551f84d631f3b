//! Explains which attack styles beat which, from the level's rules.

use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::ui::widgets::{caption, icon, row};
use crate::game::ui::{Element, theme};
use crate::rules::data::{Database, Skill};
use crate::rules::{Combatant, SkillSelection, StyleId};

/// Says how the styles modify `skill` when `user` uses it on `target`. Returns `None` if they don't.
pub(super) fn find_matchup(user: &Combatant, skill: &Skill, target: &Combatant) -> Option<Matchup> {
    let data = user.data();
    let advantage = user.get_style_advantage(skill, target);
    let own_style = describe::capitalize(&data.styles[skill.style?]);
    let target_style = &data.styles[target.get_skill(SkillSelection::Normal)?.style?];
    let modifiers = format_modifiers(data, advantage, skill.is_attack())?;
    let verb = if advantage > 0 { "beats" } else { "loses to" };
    Some(Matchup { text: format!("{own_style} {verb} {target_style}: {modifiers}"), advantage })
}

/// The effect of the styles on one attack.
#[derive(PartialEq)]
pub(super) struct Matchup {
    text: String,
    /// 1 for the winning style, and -1 for the losing one.
    advantage: i32,
}

impl Matchup {
    pub fn build_element(&self) -> Element {
        let icon_name = if self.advantage > 0 { "up" } else { "down" };
        build_row(icon_name, &self.text)
    }
}

/// Lists the styles that `style` beats and those that it loses to, with the modifiers.
pub(super) fn build_style_rows(data: &Database, style: StyleId) -> Vec<Element> {
    let pairs = data.rules.style_advantages.iter();
    let beaten = pairs.clone().filter(|pair| pair.0 == style).map(|pair| pair.1).collect();
    let beating = pairs.filter(|pair| pair.1 == style).map(|pair| pair.0).collect();
    let build = |(others, advantage, verb, icon_name): (Vec<StyleId>, _, _, _)| {
        let names: Vec<_> = others.iter().map(|&other| data.styles[other].as_str()).collect();
        let modifiers = format_modifiers(data, advantage, true).filter(|_| !names.is_empty())?;
        let name = describe::capitalize(&data.styles[style]);
        Some(build_row(icon_name, &format!("{name} {verb} {}: {modifiers}", names.join(", "))))
    };
    [(beaten, 1, "beats", "up"), (beating, -1, "loses to", "down")]
        .into_iter()
        .filter_map(build)
        .collect()
}

/// Formats the modifiers for `advantage`, as in `+1 damage, +15% hit`. Returns `None` if all are 0.
fn format_modifiers(data: &Database, advantage: i32, deals_damage: bool) -> Option<String> {
    let power = if deals_damage { data.rules.advantage_power } else { 0 };
    let parts: Vec<_> = [(power, " damage"), (data.rules.advantage_hit, "% hit")]
        .into_iter()
        .filter(|(amount, _)| amount * advantage != 0)
        .map(|(amount, unit)| format!("{:+}{unit}", amount * advantage))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn build_row(icon_name: &'static str, text: &str) -> Element {
    row(6.0)
        .tooltip("An attack's style is compared with that of its target's own weapon.")
        .children([
            icon(SpriteCell::icon(icon_name), 16.0),
            caption(text).color(theme::GOLD).grow(),
        ])
}
