//! The part of the generators' grammar that forges orders, suspends rules, isolates units and steals.

pub(super) const ORDER_CHANGE_GRAMMAR: &str = r#"
order_skills = "false_retreat", "false_advance", "countermand", "cut_signal", "steal",
order_skill = "false_retreat" | "false_advance" | "countermand" | "cut_signal" | "steal" | "steal"
order_status = "forged_retreat" | "forged_advance" | "countermanded" | "cut_off"
discipline = | | discipline: 50, | discipline: 100,
"#;
