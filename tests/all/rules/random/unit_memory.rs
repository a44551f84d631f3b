//! The part of the generators' grammar for unit variables, remembered units, formulas and delays.

pub(super) const UNIT_MEMORY_GRAMMAR: &str = r#"
memory_instruction = Compute("n", "<formula>") | ComputeFor(<unit_selector>, "wrath", "wrath + <formula>")
    | AddFor(<unit_selector>, "wrath", 1) | Remember(<unit_selector>, "attacker", <unit_selector>)
    | Forget(<unit_selector>, "attacker") | Wait(1), <instruction> | Wait(1), <instruction>
formula = turn | n * n - on | gold / n | 1:me.wrath + me.hp | 2:target.wrath - distance
memory_condition = UnitVar(<unit_ref>, "wrath", <comparison>) | 2:Is(Target, Remembered("attacker"))
    | 1:Percent(Remembered("attacker"), Hp, AtMost(60)) | Turn(<comparison>)
"#;
