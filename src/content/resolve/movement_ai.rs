//! Resolves an `ai` field and movement templates into lists of movement rules.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Resolver;
use super::condition::{Context, count_conditions};
use super::lint::{check_ai_fields, check_movement_rule, check_rule_fields};
use crate::content::field::List;
use crate::content::file::{
    ActionFile, AiFile, ConditionFile, Number, PostFile, RuleFile, RuleParametersFile, TargetFile,
};
use crate::content::limits::{self, DISTANCE_RANGE};
use crate::content::source::Span;
use crate::content::template::{Template, TemplateParameter};
use crate::rules::character::Character;
use crate::rules::condition::Condition;
use crate::rules::movement_ai::{Action, MovementRule, Post, Target, TargetRange};
use crate::rules::{Controller, ControllerId, EstimateKind, Id, ItemId, RegionId, SkillId};

/// The catalog's regions. They represent the `destination` and the `route` of a template, and
/// appear in its description.
pub(super) const PLACEHOLDER_REGION_IDS: [&str; 2] = ["destination", "next place of its route"];

/// The fields that can be set on one rule, or on `ai` for all its rules.
#[derive(Default)]
struct RuleParameters {
    skill: Option<SkillId>,
    destination: Option<RegionId>,
    item: Option<ItemId>,
    route: Option<Vec<RegionId>>,
    post: Option<Post>,
    within: Option<u32>,
    detour: Option<bool>,
}

impl RuleParameters {
    /// Arguments for resolving a template that no `ai` uses. See [`PLACEHOLDER_REGION_IDS`].
    fn create_placeholders() -> Self {
        Self {
            skill: Some(SkillId::new(0)),
            item: Some(ItemId::new(0)),
            destination: Some(RegionId::new(0)),
            route: Some(vec![RegionId::new(1)]),
            ..Self::default()
        }
    }
}

/// An unresolved rule of an `ai`, from its own `rules` or from its template.
struct RuleSource<'f> {
    file: &'f RuleFile,
    span: Span,
    /// The span of the `template` field, if the rule comes from the template.
    template_span: Option<Span>,
}

impl<'a> Resolver<'a> {
    /// Resolves the template at `index` on its own, with placeholders for its parameters.
    pub(super) fn resolve_template(&mut self, index: usize) -> Option<Template> {
        let definition = self.templates[index];
        let file = definition.file?;
        self.check_name(definition.id, definition.span);
        self.require_field(&file.rules, "rules", definition.span);
        let empty_ai = AiFile::default();
        let placeholders = RuleParameters::create_placeholders();
        let mut required_parameters = BTreeSet::new();
        let mut rules = Vec::new();
        for (rule_file, span) in self.take_items(&file.rules, "rules") {
            required_parameters.extend(find_missing_parameter(rule_file, &empty_ai));
            let Some(rule) = self.resolve_rule(rule_file, span, &empty_ai, &placeholders) else {
                continue;
            };
            // With `Chosen`, which fields have an effect depends on the template's user.
            if rule_file.target.value != Some(TargetFile::Chosen) {
                check_rule_fields(rule_file, &rule, self.diagnostics);
            }
            rules.push(rule);
        }
        Some(Template {
            id: definition.id.into(),
            description: self.resolve_text(&file.description),
            controller: self.controllers.push(Controller::MovementAi(rules)),
            required_parameters: required_parameters.into_iter().collect(),
        })
    }

    /// Adds a controller with the rules of `ai`. `character` is its user, if that is known.
    pub(super) fn resolve_ai(
        &mut self,
        ai: &AiFile,
        character: Option<&Character>,
    ) -> ControllerId {
        if self.movement_rules_size > limits::MAX_MOVEMENT_RULES_SIZE {
            return ControllerId::NO_RULES;
        }
        let sources = self.collect_rule_sources(ai);
        if let Some((TargetFile::Chosen, span)) = ai.target.get() {
            let message = "the `target` of `ai` replaces `Chosen` in its rules, so it must be \
                           another target";
            self.diagnostics.add_error(span, message);
        }
        let ai_parameters = self.resolve_rule_parameters(ai.as_parameters());
        // Validates `only` even if no rule uses it.
        self.resolve_shared_conditions(&ai.only, Context::UnitPair);
        let mut rules = Vec::from_iter(self.create_sleep_rule(&ai.wakes_within));
        let generated_count = rules.len();
        for source in &sources {
            // A problem with a template's rule is reported where the template is used.
            let report_span = source.template_span.unwrap_or(source.span);
            if let Some(parameter) = find_missing_parameter(source.file, ai) {
                let message = describe_missing_parameter(parameter, source.file);
                self.diagnostics.add_error(report_span, message);
            }
            let rule = self.resolve_rule(source.file, source.span, ai, &ai_parameters);
            if self.add_rule_size(rule.as_ref(), report_span).is_none() {
                break;
            }
            let Some(rule) = rule else { continue };
            if source.template_span.is_none() {
                check_rule_fields(source.file, &rule, self.diagnostics);
            }
            if rule.action == Action::Command {
                self.command_uses.push((rule.command.clone(), report_span));
            }
            let data = &self.data;
            check_movement_rule(&rule, &rules, character, data, report_span, self.diagnostics);
            rules.push(rule);
        }
        // If a rule was dropped, the fields that only it uses would be reported as unused.
        let resolved_rules = &rules[generated_count..];
        if resolved_rules.len() == sources.len() && !self.diagnostics.has_errors() {
            let rule_files = sources.iter().map(|source| source.file);
            check_ai_fields(ai, rule_files, resolved_rules, self.diagnostics);
        }
        self.controllers.push(Controller::MovementAi(rules))
    }

    /// Lists the `rules` of `ai`, followed by those of its template.
    fn collect_rule_sources<'f>(&mut self, ai: &'f AiFile) -> Vec<RuleSource<'f>>
    where
        'a: 'f,
    {
        let mut sources = Vec::new();
        for (file, span) in self.take_items(&ai.rules, "rules") {
            sources.push(RuleSource { file, span, template_span: None });
        }
        if let Some(index) = self.templates.look_up_field(&ai.template, self.diagnostics)
            && let Some(template) = self.templates[index].file
        {
            for (file, span) in self.take_items(&template.rules, "rules") {
                sources.push(RuleSource { file, span, template_span: ai.template.span });
            }
        }
        sources
    }

    /// Counts `rule` towards [`limits::MAX_MOVEMENT_RULES_SIZE`]; an invalid rule counts as 1.
    /// Reports an error and returns `None` if the limit is exceeded.
    fn add_rule_size(&mut self, rule: Option<&MovementRule>, span: Span) -> Option<()> {
        self.movement_rules_size += rule.map_or(1, compute_rule_size);
        let max_size = limits::MAX_MOVEMENT_RULES_SIZE;
        if self.movement_rules_size > max_size {
            let message = format!(
                "a level's orders may have at most {max_size} rules, conditions and places in total"
            );
            self.diagnostics.add_error(span, message);
            return None;
        }
        Some(())
    }

    /// Implements `wakes_within` as a first rule, which keeps the unit in place until an enemy has
    /// come within that distance or its group has been attacked.
    fn create_sleep_rule(&mut self, wakes_within: &Number) -> Option<MovementRule> {
        let radius = self.resolve_unsigned(wakes_within, "wakes_within", DISTANCE_RANGE)?;
        let triggers = vec![Condition::FoeWithin(radius), Condition::GroupAttacked];
        let is_awake = self.create_latch(Condition::Any(triggers));
        Some(MovementRule {
            range: TargetRange::InPlace,
            target: Target::Me,
            action: Action::Approach,
            when: Arc::new([Condition::Not(Box::new(is_awake))]),
            only: Arc::default(),
            command: String::new(),
            route: Vec::new(),
            post: Post::Start,
            within: None,
            detour: false,
            leaves: false,
            after_acting: false,
            avoid: Arc::default(),
            is_redirected: false,
            text: String::new(),
            is_secret: false,
        })
    }

    fn resolve_rule_parameters(&mut self, file: RuleParametersFile) -> RuleParameters {
        RuleParameters {
            route: self.resolve_route(file.route),
            skill: self.skills.look_up_field(file.skill, self.diagnostics),
            item: self.items.look_up_field(file.item, self.diagnostics),
            destination: file.destination.get().and_then(|id| self.resolve_region(id)),
            post: file.post.value.as_ref().and_then(|post| self.resolve_post(post)),
            within: self.resolve_unsigned(file.within, "within", DISTANCE_RANGE),
            detour: file.detour.value,
        }
    }

    fn resolve_route(&mut self, route: &List<String>) -> Option<Vec<RegionId>> {
        if let Some((waypoints, span)) = route.get()
            && waypoints.len() < 2
        {
            self.diagnostics.add_error(span, "a `route` needs at least two places");
        }
        let waypoints = self.take_items(route, "places").filter_map(|id| self.resolve_region(id));
        route.is_given().then(|| waypoints.collect())
    }

    fn resolve_post(&mut self, file: &PostFile) -> Option<Post> {
        match file {
            PostFile::Start => Some(Post::Start),
            PostFile::Leader => Some(Post::Leader),
            PostFile::Place(id) => self.resolve_region(id.get()?).map(Post::Place),
            PostFile::Unit(id) => self.resolve_single_unit(id).map(Post::Unit),
        }
    }

    /// Resolves `list` only once, so that all uses of a template share the result.
    fn resolve_shared_conditions(
        &mut self,
        list: &List<ConditionFile>,
        context: Context,
    ) -> Arc<[Condition]> {
        let Some(span) = list.span else { return Arc::default() };
        if let Some(conditions) = self.cache.rule_conditions.get(&span) {
            return Arc::clone(conditions);
        }
        let conditions = Arc::from(self.resolve_conditions(list, context));
        // `"here"` differs between uses, and an absent name must be detected in each.
        if self.attached_regions.current_index.is_none() && self.has_absent_name != Some(true) {
            self.cache.rule_conditions.insert(span, Arc::clone(&conditions));
        }
        conditions
    }

    /// Resolves one rule of `ai`, whose resolved parameters are `ai_parameters`.
    fn resolve_rule(
        &mut self,
        file: &RuleFile,
        span: Span,
        ai: &AiFile,
        ai_parameters: &RuleParameters,
    ) -> Option<MovementRule> {
        self.require_field(&file.range, "range", span);
        self.require_field(&file.target, "target", span);
        self.require_field(&file.action, "action", span);
        let own = self.resolve_rule_parameters(file.as_parameters());
        let when = self.resolve_shared_conditions(&file.when, Context::Unit);
        let mut only = self.resolve_shared_conditions(&file.only, Context::UnitPair);
        let text = self.resolve_text(&file.text);
        let target_file = substitute_chosen(file.target.value?, ai);
        let target = convert_target(target_file, own.destination.or(ai_parameters.destination))?;
        let action = self.resolve_action(
            file,
            ai,
            (own.skill, own.item),
            (ai_parameters.skill, ai_parameters.item),
        )?;
        let range = file.range.value?;
        if ai.only.is_given() && target.is_enemy() && action != Action::Retreat {
            let ai_only = self.resolve_shared_conditions(&ai.only, Context::UnitPair);
            only = only.iter().chain(ai_only.iter()).cloned().collect();
        }
        // Without this, the unit would chase the closest enemy but attack only the leader.
        let is_redirected = ai.target.value == Some(TargetFile::Leader)
            && range == TargetRange::Map
            && target == Target::ClosestFoe
            && action.is_approach();
        Some(MovementRule {
            range,
            target: if is_redirected { Target::Leader } else { target },
            is_redirected,
            text,
            is_secret: file.secret.is_true(),
            leaves: file.leaves.is_true(),
            after_acting: file.after_acting.is_true(),
            avoid: self.resolve_shared_conditions(&file.avoid, Context::UnitPair),
            action,
            command: self.resolve_command_name(file, target, span),
            when,
            only,
            route: own.route.or_else(|| ai_parameters.route.clone()).unwrap_or_default(),
            detour: own.detour.or(ai_parameters.detour).unwrap_or(false),
            // A template's `post` and `within` are defaults, so here `ai` takes precedence.
            post: ai_parameters.post.or(own.post).unwrap_or_default(),
            within: ai_parameters.within.or(own.within).filter(|_| target != Target::Post),
        })
    }
}

/// Replaces `Chosen` with the `target` of `ai`, if that is given.
fn substitute_chosen(target: TargetFile, ai: &AiFile) -> TargetFile {
    if target == TargetFile::Chosen { ai.target.value.unwrap_or(target) } else { target }
}

/// Returns `None` if the target needs a `destination` and there is none.
fn convert_target(file: TargetFile, destination: Option<RegionId>) -> Option<Target> {
    Some(match file {
        TargetFile::Chosen => Target::MostEffective(EstimateKind::Both),
        TargetFile::ClosestFoe => Target::ClosestFoe,
        TargetFile::MostEffective(kind) => Target::MostEffective(kind),
        TargetFile::LowestHpFoe => Target::LowestHpFoe,
        TargetFile::Leader => Target::Leader,
        TargetFile::RandomFoe => Target::RandomFoe,
        TargetFile::ClosestFriend => Target::ClosestFriend,
        TargetFile::WeakestFriend => Target::WeakestFriend,
        TargetFile::Me => Target::Me,
        TargetFile::Destination => Target::Destination(destination?),
        TargetFile::CommandTile => Target::CommandTile,
        TargetFile::Patrol => Target::Patrol,
        TargetFile::Post => Target::Post,
        TargetFile::ClosestObstacle => Target::ClosestObstacle,
    })
}

/// Counts `rule`, its waypoints and its conditions.
fn compute_rule_size(rule: &MovementRule) -> usize {
    let condition_count =
        count_conditions(&rule.when) + count_conditions(&rule.only) + count_conditions(&rule.avoid);
    1 + rule.route.len() + condition_count
}

/// Returns the first parameter that `rule` requires and that neither it nor `ai` supplies.
pub(in crate::content) fn find_missing_parameter(
    rule: &RuleFile,
    ai: &AiFile,
) -> Option<TemplateParameter> {
    let for_action = rule.action.value.and_then(|action| match action {
        ActionFile::Heal | ActionFile::Use => Some(TemplateParameter::Skill),
        ActionFile::Give | ActionFile::Take => Some(TemplateParameter::Item),
        ActionFile::Approach
        | ActionFile::Advance
        | ActionFile::Retreat
        | ActionFile::Attack
        | ActionFile::Rescue
        | ActionFile::Drop
        | ActionFile::Command
        | ActionFile::Switch => None,
    });
    let for_target = rule.target.value.and_then(|target| match substitute_chosen(target, ai) {
        TargetFile::Destination => Some(TemplateParameter::Destination),
        TargetFile::Patrol => Some(TemplateParameter::Route),
        TargetFile::Chosen
        | TargetFile::ClosestFoe
        | TargetFile::MostEffective(_)
        | TargetFile::LowestHpFoe
        | TargetFile::Leader
        | TargetFile::RandomFoe
        | TargetFile::ClosestFriend
        | TargetFile::WeakestFriend
        | TargetFile::Me
        | TargetFile::Post
        | TargetFile::CommandTile
        | TargetFile::ClosestObstacle => None,
    });
    let is_supplied = |parameter: TemplateParameter| match parameter {
        TemplateParameter::Skill => {
            [&rule.skill, &rule.item, &ai.skill, &ai.item].iter().any(|field| field.is_given())
        }
        TemplateParameter::Item => rule.item.is_given() || ai.item.is_given(),
        TemplateParameter::Destination => rule.destination.is_given() || ai.destination.is_given(),
        TemplateParameter::Route => rule.route.is_given() || ai.route.is_given(),
    };
    for_action.into_iter().chain(for_target).find(|&parameter| !is_supplied(parameter))
}

fn describe_missing_parameter(parameter: TemplateParameter, rule: &RuleFile) -> String {
    let cause = match parameter {
        TemplateParameter::Skill if rule.action.value == Some(ActionFile::Heal) => "action `Heal`",
        TemplateParameter::Skill => "action `Use`",
        TemplateParameter::Item => {
            return "a rule has the action `Give` or `Take`, so `ai` needs an `item`".into();
        }
        TemplateParameter::Destination => "target `Destination`",
        TemplateParameter::Route => "target `Patrol`",
    };
    format!("a rule has the {cause}, so `ai` needs a `{}`", parameter.field_name())
}
