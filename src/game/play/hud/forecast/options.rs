//! The part of a skill's forecast that shows the target's orders afterwards, and the buttons that
//! select which rule is suspended or which item is stolen.

use crate::describe;
use crate::game::assets::SpriteCell;
use crate::game::play::hud::card_parts::{build_card_title, build_rule_list};
use crate::game::play::hud::context::{Aim, HudContext};
use crate::game::play::hud::movement_rules_card::{
    FORGED_TITLE, build_replaced_rules, build_rule_row,
};
use crate::game::play::hud::prediction::build_unit_intent;
use crate::game::play::selection::BattleAction;
use crate::game::ui::widgets::{body_text, caption, column, empty_button, icon};
use crate::game::ui::{Element, theme};
use crate::rules::SkillOption;
use crate::rules::data::Skill;

/// Empty unless `skill` changes orders or steals.
pub(super) fn build_option_forecast(hud: &HudContext, aim: Aim, skill: &Skill) -> Vec<Element> {
    let Aim { battle, target, .. } = aim;
    let mut effects = skill.iter_status_effects(battle.data());
    let mut elements = Vec::new();
    if effects.clone().any(|effect| effect.changes_orders()) {
        elements.extend(build_unit_intent(hud, target));
    }
    if let Some(controller) = effects.find_map(|effect| effect.forged_controller) {
        let rules = battle.level().controllers[controller].movement_rules().iter().enumerate();
        let rows = rules.map(|(index, rule)| build_rule_row(battle, index, rule, false, None));
        let list = column(2.0)
            .children([build_card_title(FORGED_TITLE), build_rule_list().children(rows)]);
        elements.push(list.children(build_replaced_rules(battle, target)));
    }
    let options = battle.list_skill_options(skill, target);
    if let Some((_, first_option)) = options.first() {
        let title = match first_option {
            SkillOption::Rule(_) => "Which order to switch off",
            SkillOption::Item(_) => "What to steal",
        };
        let buttons =
            options.iter().map(|&(index, option)| build_option_button(aim, index, option));
        elements.push(column(4.0).child(build_card_title(title)).children(buttons));
    }
    elements
}

fn build_option_button(aim: Aim, option_index: u8, option: SkillOption) -> Element {
    let Aim { battle, target, .. } = aim;
    let action = aim.action.with_option(option_index);
    let is_selected = action == aim.action;
    let (label, contents) = match option {
        SkillOption::Rule(index) => {
            let rule = &battle.get_own_rules(target)[index];
            let text = describe::format_movement_rule(battle, rule);
            let label = format!("Order {}: {text}", index + 1);
            let is_struck_out = is_selected || battle.is_rule_suspended(target, index);
            let conditions = describe::format_rule_conditions(battle, rule);
            let lines = column(0.0)
                .grow()
                .child(Element::text(text, 14.0, theme::TEXT).strike_out(is_struck_out))
                .children(conditions.map(|text| caption(text).color(theme::TEXT)));
            (label, [body_text((index + 1).to_string()).bold().no_wrap(), lines])
        }
        SkillOption::Item(id) => {
            let item = &battle.data().items[id];
            let name = &item.label.name;
            (name.clone(), [icon(SpriteCell::for_item(item), 22.0), body_text(name).grow()])
        }
    };
    empty_button(label, BattleAction::ChooseAction(action))
        .background(if is_selected { theme::BLUE } else { theme::BUTTON })
        .padding(8.0, 4.0)
        .children(contents)
}
