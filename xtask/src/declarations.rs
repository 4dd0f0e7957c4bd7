//! The one parser of `lockstride.h`. It reads the small part of C that cbindgen writes.
//!
//! Only declarations and the table here decide a generated type. Comments are carried along as text.

use anyhow::{Context, Result};

/// Whether an enum's constants exclude each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EnumKind {
    Values,
    Flags,
}

/// The typedefs that are enums in C# and C++, each with the prefix of its constants. Those are in
/// the typedef's own chapter.
const ENUMS: &[(&str, &str, EnumKind)] = &[
    ("LksBodyShape", "LKS_BODY_", EnumKind::Values),
    ("LksCause", "LKS_CAUSE_", EnumKind::Values),
    ("LksCharacterShape", "LKS_CHARACTER_", EnumKind::Values),
    ("LksColliderKind", "LKS_COLLIDER_", EnumKind::Values),
    ("LksCollisionFlags", "LKS_COLLISION_", EnumKind::Flags),
    ("LksCombineMode", "LKS_COMBINE_", EnumKind::Values),
    ("LksEnding", "LKS_ENDING_", EnumKind::Values),
    ("LksEventStatus", "LKS_EVENT_", EnumKind::Values),
    ("LksDrawnState", "LKS_DRAWN_", EnumKind::Values),
    ("LksForceMode", "LKS_FORCE_MODE_", EnumKind::Values),
    ("LksGround", "LKS_GROUND_", EnumKind::Values),
    ("LksHitboxShape", "LKS_HITBOX_", EnumKind::Values),
    ("LksLineKinds", "LKS_LINE_", EnumKind::Flags),
    ("LksLoadChangeKind", "LKS_CHANGE_", EnumKind::Values),
    ("LksJointKind", "LKS_JOINT_", EnumKind::Values),
    ("LksLocks", "LKS_LOCK_", EnumKind::Flags),
    ("LksMigrationKind", "LKS_MIGRATION_", EnumKind::Values),
    ("LksMode", "LKS_MODE_", EnumKind::Values),
    ("LksNoticeKind", "LKS_NOTICE_", EnumKind::Values),
    ("LksOnFailure", "LKS_ON_FAILURE_", EnumKind::Values),
    ("LksPhase", "LKS_PHASE_", EnumKind::Values),
    ("LksPredictionMode", "LKS_PREDICT_", EnumKind::Values),
    ("LksRelayFault", "LKS_RELAY_", EnumKind::Values),
    ("LksRewindMode", "LKS_REWIND_", EnumKind::Values),
    ("LksRoute", "LKS_ROUTE_", EnumKind::Values),
    ("LksStance", "LKS_STANCE_", EnumKind::Values),
    ("LksStatus", "LKS_", EnumKind::Values),
    ("LksTimeline", "LKS_TIMELINE_", EnumKind::Values),
    ("LksType", "LKS_TYPE_", EnumKind::Values),
    ("LksViewList", "LKS_VIEW_", EnumKind::Values),
];

/// The prefix of a typedef's constants, if the typedef is an enum.
pub(crate) fn enum_prefix(name: &str) -> Option<&'static str> {
    ENUMS.iter().find(|it| it.0 == name).map(|it| it.1)
}

/// A typedef and the constants that are its values.
pub(crate) struct Enum<'a> {
    pub(crate) alias: &'a Variable,
    pub(crate) kind: EnumKind,
    /// Each with its name less the prefix.
    pub(crate) members: Vec<(&'a str, &'a Constant)>,
}

/// A field, a parameter, or a function without its parameters.
pub(crate) struct Variable {
    pub(crate) name: String,
    /// Without `const` and stars.
    pub(crate) kind: String,
    pub(crate) stars: usize,
    pub(crate) is_const: bool,
    pub(crate) length: Option<usize>,
    pub(crate) doc: String,
}

impl Variable {
    pub(crate) fn is_bool(&self) -> bool {
        self.kind == "LksBool" && self.stars == 0
    }

    pub(crate) fn is_player_set(&self) -> bool {
        self.kind == "LksPlayerSet" && self.stars == 0
    }
}

/// A function, or the type of a callback.
pub(crate) struct Function {
    pub(crate) result: Variable,
    pub(crate) parameters: Vec<Variable>,
}

pub(crate) struct Struct {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) fields: Vec<Variable>,
}

/// A `#define` of a number.
pub(crate) struct Constant {
    pub(crate) name: String,
    pub(crate) value: i64,
    pub(crate) doc: String,
    pub(crate) chapter: usize,
}

#[derive(Default)]
pub(crate) struct Header {
    /// Each with the number of its chapter.
    pub(crate) aliases: Vec<(Variable, usize)>,
    pub(crate) opaques: Vec<String>,
    pub(crate) structs: Vec<Struct>,
    pub(crate) callbacks: Vec<Function>,
    pub(crate) functions: Vec<Function>,
    pub(crate) constants: Vec<Constant>,
}

impl Header {
    /// Reads `include/lockstride.h`.
    pub(crate) fn committed() -> Result<Self> {
        Self::parse(&std::fs::read_to_string(crate::root().join("include/lockstride.h"))?)
    }

    /// In the header's order.
    pub(crate) fn enums(&self) -> impl Iterator<Item = Enum<'_>> {
        self.aliases.iter().filter_map(|(alias, chapter)| {
            let &(_, prefix, kind) = ENUMS.iter().find(|it| it.0 == alias.name)?;
            let constants = self.constants.iter().filter(|it| it.chapter == *chapter);
            let members = constants.filter_map(|it| Some((it.name.strip_prefix(prefix)?, it)));
            Some(Enum { alias, kind, members: members.collect() })
        })
    }

    /// The `_default` function of a struct that starts with its own size.
    pub(crate) fn default_function(&self, of: &Struct) -> Option<&str> {
        let fills_it = |it: &&Function| it.parameters.first().is_some_and(|p| p.kind == of.name);
        let mut names = self.functions.iter().filter(fills_it).map(|it| it.result.name.as_str());
        names.find(|name| name.ends_with("_default"))
    }

    /// What the tests in Rust and C# read, so that neither parses C. A line is
    /// `function NAME RESULT PARAMETER_TYPE...` or `struct NAME FIELD...`.
    pub(crate) fn list_for_tests(&self) -> String {
        let kind = |it: &Variable| format!(" {}{}", it.kind, "*".repeat(it.stars));
        let mut list = String::from("# From lockstride.h, by `cargo xtask generate`.\n");
        for Function { result, parameters } in &self.functions {
            let parameters: String = parameters.iter().map(kind).collect();
            list += &format!("function {}{}{parameters}\n", result.name, kind(result));
        }
        for Struct { name, fields, .. } in &self.structs {
            let fields: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
            list += &format!("struct {name} {}\n", fields.join(" "));
        }
        list
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut header = Self::default();
        let (mut lines, mut doc, mut chapter) = (text.lines(), String::new(), 0);
        while let Some(line) = lines.next() {
            if let Some(comment) = line.strip_prefix("//") {
                doc += comment;
                continue;
            }
            let doc = std::mem::take(&mut doc).trim().to_owned();
            let mut through = |is_last: fn(&str) -> bool| read_through(line, &mut lines, is_last);
            if line.starts_with("/*") {
                through(|line| line.ends_with("*/"));
                chapter += 1;
            } else if line.starts_with('#') {
                let directive = through(|line| !line.ends_with('\\'));
                if let ["#define", name, value] = directive.split(' ').collect::<Vec<_>>()[..]
                    && let Ok(value) = value.parse()
                {
                    header.constants.push(Constant { name: name.into(), value, doc, chapter });
                }
            } else if let Some(name) = line.strip_prefix("typedef struct ") {
                if let Some(name) = name.strip_suffix(" {") {
                    let fields = fields(&through(|line| line.starts_with('}')))?;
                    header.structs.push(Struct { name: name.into(), doc, fields });
                } else {
                    header.opaques.extend(name.split(' ').next().map(String::from));
                }
            } else if !["", "}", "extern \"C\" {"].contains(&line) {
                let declaration = through(|line| line.ends_with(';'));
                header.add(declaration.trim_end_matches(';'), &doc, chapter)?;
            }
        }
        Ok(header)
    }

    fn add(&mut self, declaration: &str, doc: &str, chapter: usize) -> Result<()> {
        match declaration.strip_prefix("typedef ") {
            Some(callback) if callback.contains("(*") => {
                let as_function = callback.replacen("(*", "", 1).replacen(")(", "(", 1);
                self.callbacks.push(function(&as_function)?);
            }
            Some(alias) => self.aliases.push((variable(alias, doc)?, chapter)),
            None => self.functions.push(function(declaration)?),
        }
        Ok(())
    }
}

/// The names of the committed header's functions.
pub(crate) fn function_names() -> Result<Vec<String>> {
    Ok(Header::committed()?.functions.into_iter().map(|function| function.result.name).collect())
}

fn read_through<'a>(
    first: &'a str,
    rest: &mut impl Iterator<Item = &'a str>,
    is_last: fn(&str) -> bool,
) -> String {
    let mut lines = Vec::new();
    for line in [first].into_iter().chain(rest) {
        lines.push(line);
        if is_last(line) {
            break;
        }
    }
    lines.join("\n")
}

fn fields(definition: &str) -> Result<Vec<Variable>> {
    let (mut fields, mut doc) = (Vec::new(), String::new());
    for line in definition.lines().filter_map(|line| line.strip_prefix("    ")) {
        match line.strip_prefix("//") {
            Some(comment) => doc += comment,
            None => fields.push(variable(line.trim_end_matches(';'), &std::mem::take(&mut doc))?),
        }
    }
    Ok(fields)
}

fn function(declaration: &str) -> Result<Function> {
    let parts = declaration.strip_suffix(')').and_then(|rest| rest.split_once('('));
    let (result, parameters) = parts.with_context(|| format!("cannot read `{declaration}`"))?;
    let parameters = parameters.split(',').filter(|&parameter| parameter != "void");
    Ok(Function {
        result: variable(result, "")?,
        parameters: parameters.map(|text| variable(text, "")).collect::<Result<_>>()?,
    })
}

fn variable(text: &str, doc: &str) -> Result<Variable> {
    let (start, length) = match text.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
        Some((start, length)) => (start, Some(length.parse().with_context(|| text.to_owned())?)),
        None => (text, None),
    };
    let words = start.split(['*', ' ', '\n']).filter(|word| !["", "const"].contains(word));
    let [kind, name] = words.collect::<Vec<_>>()[..] else { anyhow::bail!("cannot read `{text}`") };
    Ok(Variable {
        name: name.into(),
        kind: kind.into(),
        stars: start.matches('*').count(),
        is_const: start.trim_start().starts_with("const "),
        length,
        doc: doc.trim().into(),
    })
}
