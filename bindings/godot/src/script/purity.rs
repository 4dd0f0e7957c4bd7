//! Reads a script's source for floats, clocks and the like in the functions that the simulation
//! reaches. GDScript truncates a float that is assigned to an `int`, so no check of values could
//! find it there.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use godot::classes::{Engine, Script};
use godot::prelude::*;
use regex_lite::Regex;

use super::script_type::{inner_class, simulated_hooks};
use super::{constants, lineage, members};

/// A comment that exempts its line.
const EXEMPTION: &str = "lockstride: ignore";

/// The share of letter pairs that a misspelt callback has in common with the real one.
const MIN_LIKENESS: f64 = 0.6;

const FLOAT: &str = "is a float, and floats differ between machines: use Fx";
/// Names that make floats, which `Fx.of` may convert.
const FLOAT_VALUES: &str = "float Vector2 Vector3 Vector4 PI TAU";

/// Global names that the simulation may not use, after what to say of them.
const FORBIDDEN: [(&str, &str); 5] = [
    (
        "works in floats, which differ between machines: use Fx",
        "Quaternion Basis Transform3D Plane AABB INF NAN sin cos tan asin acos atan atan2 sinh cosh \
         tanh sqrt pow exp log lerp lerpf lerp_angle inverse_lerp remap smoothstep ease move_toward \
         rotate_toward deg_to_rad rad_to_deg fmod fposmod",
    ),
    (
        "differs between machines: use `sim.randi_range`",
        "randi randf randi_range randf_range randfn RandomNumberGenerator",
    ),
    ("differs between machines: use `sim.tick`, `sim.delta` or `input`", "Time Input OS Engine"),
    (
        "differs between machines, and the simulation runs outside the tree: use `sim`",
        "$ get_node get_tree get_parent add_child queue_free multiplayer is_local object_id \
         owner_player current_match global_position global_transform global_rotation",
    ),
    ("would finish outside its tick: count ticks in the state", "await"),
];

/// The same for methods of anything but `sim`.
const FORBIDDEN_METHODS: [(&str, &str); 2] = [
    ("differs between machines: use `sim.randi_range`", "pick_random shuffle"),
    ("would be repeated by each rollback, on a hidden node: use `sim.emit`", "emit emit_signal"),
];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let strings = r#""""(?s:.*?)"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
    let number = r"0[xb]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?";
    let name = r"(?:\w|[^\x00-\x7f])+";
    Regex::new(&format!(r"#[^\n]*|{strings}|{number}|{name}|\\\r?\n|\n|\S")).expect("it is valid")
});

struct Token {
    text: String,
    line: usize,
    /// Of the statement, if this token starts one.
    indent: Option<usize>,
    /// How many brackets are open before it.
    depth: usize,
}

fn tokenize(source: &str) -> Vec<Token> {
    let (mut tokens, mut line, mut depth, mut line_start) = (Vec::new(), 1, 0_usize, Some(0));
    for found in TOKEN.find_iter(source) {
        let text = found.as_str();
        if text == "\n" {
            line_start = (depth == 0).then_some(found.end());
        } else if !text.starts_with(['#', '\\']) {
            let indent = line_start.take().map(|start| found.start() - start);
            tokens.push(Token { text: text.into(), line, indent, depth });
            match text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        line += text.matches('\n').count();
    }
    tokens
}

struct Function {
    name: String,
    /// Whether it belongs to an inner class.
    is_inner: bool,
    /// From its parameters to its end.
    tokens: Range<usize>,
}

struct Source {
    script: Gd<Script>,
    text: String,
    tokens: Vec<Token>,
    functions: Vec<Function>,
}

impl Source {
    fn new(script: &Gd<Script>) -> Self {
        let text = script.get_source_code().to_string();
        let tokens = tokenize(&text);
        let starts = (0..tokens.len()).filter_map(|at| Some((at, tokens[at].indent?)));
        let functions = starts.filter_map(|(at, indent)| {
            let at = at + usize::from(tokens[at].text == "static");
            let name = tokens.get(at + 1).filter(|_| tokens[at].text == "func")?.text.clone();
            let is_after = |&at: &usize| tokens[at].indent.is_some_and(|it| it <= indent);
            let end = (at + 2..tokens.len()).find(is_after).unwrap_or(tokens.len());
            Some(Function { name, is_inner: indent > 0, tokens: at + 2..end })
        });
        Self { script: script.clone(), functions: functions.collect(), text, tokens }
    }

    fn text_at(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    /// What the token is a member of, or `None` if it stands alone or follows `self`.
    fn receiver(&self, at: usize) -> Option<&str> {
        let receiver = (self.text_at(at - 1) == ".").then(|| self.text_at(at - 2));
        receiver.filter(|it| !["self", "super"].contains(it))
    }

    /// The names of a function's parameters and variables.
    fn locals(&self, function: &Function) -> BTreeSet<&str> {
        let is_declared = |&at: &usize| match self.text_at(at - 1) {
            "var" | "for" | "const" => true,
            "(" | "," => {
                let opening = (0..at).rfind(|&it| self.tokens[it].depth < self.tokens[at].depth);
                opening.is_some_and(|it| {
                    (1..=2).any(|back| self.text_at(it.wrapping_sub(back)) == "func")
                })
            }
            _ => false,
        };
        function.tokens.clone().filter(is_declared).map(|at| self.text_at(at)).collect()
    }

    /// Whether the token is within the arguments of a function that converts floats.
    fn is_converted(&self, at: usize) -> bool {
        let mut depth = self.tokens[at].depth;
        (3..at).rev().take_while(|&it| self.tokens[it].indent.is_none()).any(|opening| {
            let is_open = self.tokens[opening].depth < depth;
            depth = depth.min(self.tokens[opening].depth);
            is_open
                && self.receiver(opening - 1) == Some("Fx")
                && ["of", "vector", "of_vector"].contains(&self.text_at(opening - 1))
        })
    }

    fn finding(&self, at: usize, cause: &str) -> Option<String> {
        let Token { text, line, .. } = &self.tokens[at];
        let is_exempt = self.text.lines().nth(line - 1).is_some_and(|it| it.contains(EXEMPTION));
        (!is_exempt).then(|| format!("{}:{line}: `{text}` {cause}", self.script.get_path()))
    }
}

struct Checker<'a> {
    node: &'a Node,
    own_scripts: Vec<Gd<Script>>,
    sources: HashMap<InstanceId, Rc<Source>>,
    visited: BTreeSet<(InstanceId, usize)>,
    findings: Vec<String>,
}

impl Checker<'_> {
    fn source(&mut self, script: &Gd<Script>) -> Rc<Source> {
        self.sources
            .entry(script.instance_id())
            .or_insert_with(|| Source::new(script).into())
            .clone()
    }

    /// Checks the functions called `name` in `script` and in those that it extends.
    fn follow(&mut self, script: &Gd<Script>, name: &str, is_inner: bool) {
        for script in lineage(script) {
            let source = self.source(&script);
            for function in &source.functions {
                if (function.name.as_str(), function.is_inner) == (name, is_inner)
                    && self.visited.insert((script.instance_id(), function.tokens.start))
                {
                    self.check(&source, function);
                }
            }
        }
    }

    fn check(&mut self, source: &Source, function: &Function) {
        let (locals, constants) = (source.locals(function), constants(&source.script));
        let is_own = self.own_scripts.contains(&source.script);
        // A base class's call reaches the override in the node's own script.
        let this = if is_own { self.own_scripts[0].clone() } else { source.script.clone() };
        for at in function.tokens.clone() {
            let text = source.text_at(at);
            let cause = match source.receiver(at) {
                Some("sim" | "Fx") => None,
                Some(receiver) => {
                    let class = constants.get(receiver).and_then(|it| it.try_to().ok());
                    if let Some(class) = class.or_else(|| global_class(receiver)) {
                        self.follow(&class, text, false);
                    }
                    self.follow(&this, text, true);
                    look_up(&FORBIDDEN_METHODS, text)
                }
                None if locals.contains(text) && source.text_at(at + 1) != "(" => None,
                None => {
                    self.follow(&this, text, function.is_inner);
                    let is_member = is_own && !function.is_inner && is_name(text);
                    let value =
                        constants.get(text).or_else(|| is_member.then(|| self.node.get(text)));
                    let is_float = is_float_literal(text)
                        || FLOAT_VALUES.split(' ').any(|it| it == text)
                        || value.is_some_and(|value| holds_floats(&value));
                    look_up(&FORBIDDEN, text)
                        .or((is_float && !source.is_converted(at)).then_some(FLOAT))
                }
            };
            self.findings.extend(cause.and_then(|cause| source.finding(at, cause)));
        }
    }

    /// A function that takes a `sim`, that nothing calls, and whose name is close to that of a callback
    /// which the script lacks.
    fn check_callback_names(&mut self) {
        let sources: Vec<_> = self.own_scripts.clone().iter().map(|it| self.source(it)).collect();
        let mentions = |name: &str| {
            let tokens = sources.iter().flat_map(|source| &source.tokens);
            tokens.filter(|token| token.text.trim_matches(['"', '\'']) == name).count()
        };
        let own = &sources[0];
        for function in own.functions.iter().filter(|it| !it.is_inner) {
            let name = function.name.as_str();
            let is_private = name.starts_with('_') || name.starts_with("on_");
            if !is_private
                || mentions(name) > 1
                || !own.locals(function).contains("sim")
                || simulated_hooks().any(|hook| hook == name)
            {
                continue;
            }
            let bare = name.trim_start_matches('_').trim_start_matches("on_");
            let likeness = |hook: &str| GString::from(bare).similarity(&hook[1..]);
            let nearest = simulated_hooks().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            if let Some(hook) =
                nearest.filter(|it| likeness(it) > MIN_LIKENESS && mentions(it) == 0)
            {
                let cause = format!("is never called: the callback is `{hook}`");
                self.findings.extend(own.finding(function.tokens.start - 1, &cause));
            }
        }
    }

    /// A frame's press is lost, or repeated, if it is kept in a variable that is held.
    fn check_presses(&mut self, script: &Gd<Script>) {
        let Some(class) = inner_class(script, "Controls") else { return };
        let presses = constants(&class).get("PRESSES").and_then(|it| it.try_to::<AnyArray>().ok());
        let is_held = |name: &str| {
            members(&class).iter().any(|member| member.name == name)
                && !presses.iter().flat_map(AnyArray::iter_shared).any(|it| it.to_string() == name)
        };
        for source in lineage(script).map(|script| self.source(&script)).collect::<Vec<_>>() {
            for at in 1..source.tokens.len() {
                let pattern = ["=", "Input", ".", "is_action_just_pressed"];
                if (1..).zip(pattern).all(|(ahead, text)| source.text_at(at + ahead) == text)
                    && source.text_at(at - 1) == "."
                    && is_held(source.text_at(at))
                {
                    let cause = "would lose presses: name it in the `PRESSES` of `Controls`";
                    self.findings.extend(source.finding(at, cause));
                }
            }
        }
    }
}

/// What is wrong in the script of `node`, each with its file and line. An exported game has no source,
/// and so no findings.
pub(crate) fn check_purity(node: &Node) -> Vec<String> {
    let Some(script) = node.get_script() else { return Vec::new() };
    let mut checker = Checker {
        node,
        own_scripts: lineage(&script).collect(),
        sources: HashMap::new(),
        visited: BTreeSet::new(),
        findings: Vec::new(),
    };
    simulated_hooks().for_each(|hook| checker.follow(&script, hook, false));
    checker.check_callback_names();
    checker.check_presses(&script);
    checker.findings
}

fn look_up(table: &[(&'static str, &str)], text: &str) -> Option<&'static str> {
    table.iter().find(|row| row.1.split_whitespace().any(|name| name == text)).map(|row| row.0)
}

/// The script that has this `class_name`.
fn global_class(name: &str) -> Option<Gd<Script>> {
    if !name.starts_with(char::is_uppercase) {
        return None;
    }
    let mut settings = Engine::singleton().get_singleton("ProjectSettings")?;
    let classes: AnyArray = settings.call("get_global_class_list", &[]).to();
    let mut classes = classes.iter_shared().map(|class| class.to::<VarDictionary>());
    try_load(&classes.find(|class| class.at("class").to_string() == name)?.at("path").to_string())
        .ok()
}

fn is_name(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

fn is_float_literal(text: &str) -> bool {
    text.trim_start_matches('.').starts_with(|letter: char| letter.is_ascii_digit())
        && !text.starts_with("0x")
        && text.contains(['.', 'e', 'E'])
}

fn holds_floats(value: &Variant) -> bool {
    use VariantType as Type;
    [Type::FLOAT, Type::VECTOR2, Type::VECTOR3, Type::QUATERNION, Type::BASIS, Type::TRANSFORM3D]
        .contains(&value.get_type())
}
