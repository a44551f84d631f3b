//! Generates random text from a grammar whose rules have the form `name = alternative |
//! alternative`.
//!
//! | Placeholder | Expands to |
//! |---|---|
//! | `<name>` | A random alternative of that rule |
//! | `<name*3>` | A comma-separated list of up to 3 of them |
//! | `<free>` | The next unused tile of [`Grammar::free_tiles`] |
//! | `<0>`, `<1>`, `<2>` | Nothing. Sets the scope of the text that follows: it may refer to no unit, to `Me`, or to `Me` and `Target` |
//!
//! An alternative with the prefix `1:` or `2:` is used only in at least that scope.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub struct Grammar {
    pub rng: Pcg32,
    /// The `(x, y)` tiles that `<free>` consumes, starting from the last.
    pub free_tiles: Vec<(usize, usize)>,
    /// The alternatives of each rule.
    rules: BTreeMap<String, Vec<String>>,
    scope: usize,
}

impl Grammar {
    /// Parses `rule_texts`, which have one rule on each line. An indented line continues the
    /// previous one.
    pub fn new(seed: u64, rule_texts: &[&str]) -> Self {
        let text = rule_texts.concat().replace("\n ", " ");
        let parse_rule = |line: &str| {
            let (name, body) = line.split_once(" = ")?;
            let alternatives = body.split('|').map(|text| text.trim().to_owned()).collect();
            Some((name.to_owned(), alternatives))
        };
        Self {
            rng: Pcg32::seed_from_u64(seed),
            free_tiles: Vec::new(),
            rules: text.lines().filter_map(parse_rule).collect(),
            scope: 0,
        }
    }

    pub fn add_rule(&mut self, name: &str, alternatives: Vec<String>) {
        self.rules.insert(name.to_owned(), alternatives);
    }

    /// The rows of a map with a random one of `symbols` on each tile of `free_tiles`. No unit
    /// starts there, so only those may be impassable.
    pub fn generate_map(&mut self, width: usize, height: usize, symbols: &[u8]) -> Vec<String> {
        let mut map = vec![vec!['.'; width]; height];
        for &(x, y) in &self.free_tiles {
            map[y][x] = symbols[self.rng.random_range(0..symbols.len())].into();
        }
        map.iter().map(String::from_iter).collect()
    }

    /// Expands the placeholders in `template`, from left to right.
    pub fn expand_template(&mut self, template: &str) -> String {
        let Some((prefix, rest)) = template.split_once('<') else { return template.to_owned() };
        let (placeholder, suffix) = rest.split_once('>').unwrap();
        let expansion = self.expand_placeholder(placeholder);
        format!("{prefix}{expansion}{}", self.expand_template(suffix))
    }

    fn expand_placeholder(&mut self, placeholder: &str) -> String {
        if let Ok(scope) = placeholder.parse() {
            self.scope = scope;
            String::new()
        } else if let Some((name, max_count)) = placeholder.split_once('*') {
            let count = self.rng.random_range(0..=max_count.parse::<usize>().unwrap());
            (0..count).map(|_| self.expand_rule(name) + ", ").collect()
        } else if placeholder == "free" {
            format!("{:?}", self.free_tiles.pop().unwrap())
        } else {
            self.expand_rule(placeholder)
        }
    }

    /// Expands a random alternative of the rule `name` that the current scope allows.
    fn expand_rule(&mut self, name: &str) -> String {
        loop {
            let alternative = self.rules[name].choose(&mut self.rng).unwrap().clone();
            let (min_scope, template) = alternative
                .split_once(':')
                .and_then(|(prefix, rest)| Some((prefix.parse().ok()?, rest)))
                .unwrap_or((0, &alternative));
            if self.scope >= min_scope {
                return self.expand_template(template);
            }
        }
    }
}
