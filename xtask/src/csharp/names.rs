//! What C's names and types are called in C#.

use heck::ToUpperCamelCase;

use crate::declarations::{Header, Variable, enum_prefix};

/// The structs and enums that users see. No name may be one that `UnityEngine` has. The rest keep
/// their C names, and are internal.
const PUBLIC: &[(&str, &str)] = &[
    ("LksAnchor", "TetherAnchor"),
    ("LksBodyInfo", "BodyStatus"),
    ("LksBodySettings", "BodySettings"),
    ("LksBodyShape", "BodyShape"),
    ("LksBrokenJoint", "BrokenJoint"),
    ("LksCause", "DisconnectCause"),
    ("LksCharacter", "Character"),
    ("LksCharacterInfo", "CharacterStatus"),
    ("LksCharacterSettings", "CharacterSettings"),
    ("LksCharacterShape", "CharacterShape"),
    ("LksColliderId", "ColliderId"),
    ("LksColliderKind", "ColliderKind"),
    ("LksCollisionFlags", "MoveFlags"),
    ("LksCombineMode", "CombineMode"),
    ("LksContact", "BodyContact"),
    ("LksContactPoint", "BodyContactPoint"),
    ("LksDebugDrawSettings", "DebugDrawSettings"),
    ("LksDebugLine", "DebugLine"),
    ("LksDrawnState", "DrawnState"),
    ("LksEnding", "ReplayEnding"),
    ("LksEventStatus", "EventStatus"),
    ("LksFilter", "QueryFilter"),
    ("LksForceMode", "PushMode"),
    ("LksGround", "Ground"),
    ("LksHit", "Hit"),
    ("LksHitbox", "Hitbox"),
    ("LksHitboxShape", "HitboxShape"),
    ("LksJoint", "JointSettings"),
    ("LksJointInfo", "JointStatus"),
    ("LksJointKind", "JointKind"),
    ("LksLevelSummary", "LevelSummary"),
    ("LksLineKinds", "LineKinds"),
    ("LksLinkSettings", "LinkSettings"),
    ("LksLoadChange", "LoadChange"),
    ("LksLoadChangeKind", "LoadChangeKind"),
    ("LksLoadReport", "LoadReport"),
    ("LksLocks", "BodyLocks"),
    ("LksMatchMachine", "MatchMachine"),
    ("LksMode", "SessionMode"),
    ("LksMotor", "Motor"),
    ("LksMotorInfo", "MotorStatus"),
    ("LksMotorInput", "MotorInput"),
    ("LksMotorSettings", "MotorSettings"),
    ("LksNotice", "Notice"),
    ("LksNoticeKind", "NoticeKind"),
    ("LksObjectInfo", "ObjectInfo"),
    ("LksOnFailure", "OnFailure"),
    ("LksPeerInfo", "PeerInfo"),
    ("LksPhase", "SessionPhase"),
    ("LksPredictionMode", "PredictionMode"),
    ("LksQueryShape", "QueryShape"),
    ("LksRecipients", "Recipients"),
    ("LksRecordSettings", "RecordSettings"),
    ("LksRelayFault", "RelayFault"),
    ("LksReplayGap", "ReplayGap"),
    ("LksReplayInfo", "ReplayInfo"),
    ("LksReplayReport", "ReplayReport"),
    ("LksRewindMode", "RewindMode"),
    ("LksRoute", "PeerRoute"),
    ("LksSeenObject", "SeenObject"),
    ("LksSessionInfo", "SessionInfo"),
    ("LksSessionSettings", "SessionSettings"),
    ("LksShown", "Shown"),
    ("LksStance", "Stance"),
    ("LksStats", "SessionStats"),
    ("LksStatus", "Status"),
    ("LksSurface", "Surface"),
    ("LksSurfaceMaterial", "SurfaceMaterial"),
    ("LksTether", "Tether"),
    ("LksTickTime", "TickTime"),
    ("LksTimeline", "Timeline"),
    ("LksViewSettings", "ViewSettings"),
];

/// Structs whose C# twins have arithmetic, and are written by hand.
const MATH: &[(&str, &str)] =
    &[("LksPose", "FxPose"), ("LksQuat", "FxQuat"), ("LksRng", "Rng"), ("LksVec3", "FxVec3")];

/// Integers in C that are structs with a field `raw` in C#. Some targets pass and return the two
/// differently, so by value they cross as integers.
const WRAPPED: &[(&str, &str)] = &[
    ("LksFx", "Fx"),
    ("LksJointId", "JointId"),
    ("LksObjectId", "ObjectId"),
    ("LksPlayerId", "PlayerId"),
    ("LksPrefabId", "PrefabId"),
];

const PRIMITIVES: &[(&str, &str)] = &[
    ("char", "byte"),
    ("int8_t", "sbyte"),
    ("int16_t", "short"),
    ("int32_t", "int"),
    ("int64_t", "long"),
    ("uint8_t", "byte"),
    ("uint16_t", "ushort"),
    ("uint32_t", "uint"),
    ("uint64_t", "ulong"),
];

fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(c_name, _)| *c_name == name).map(|&(_, found)| found)
}

pub(super) fn is_public(name: &str) -> bool {
    look_up(PUBLIC, name).is_some()
}

pub(super) fn is_written_by_hand(name: &str) -> bool {
    look_up(MATH, name).is_some()
}

pub(super) fn pascal_case(name: &str) -> String {
    name.to_upper_camel_case()
}

impl Variable {
    pub(super) fn is_wrapped(&self) -> bool {
        self.stars == 0 && look_up(WRAPPED, &self.kind).is_some()
    }
}

impl Header {
    pub(super) fn type_name(&self, kind: &str) -> String {
        let tables = [PUBLIC, MATH, WRAPPED];
        match tables.iter().find_map(|table| look_up(table, kind)) {
            Some(name) => name.into(),
            None if enum_prefix(kind).is_some() => kind.into(),
            None if self.callbacks.iter().any(|found| found.result.name == kind) => "IntPtr".into(),
            None => self.underlying(kind),
        }
    }

    /// The integer type behind any aliases.
    pub(super) fn underlying(&self, kind: &str) -> String {
        match self.aliases.iter().find(|(alias, _)| alias.name == kind) {
            Some((alias, _)) => self.underlying(&alias.kind),
            None => look_up(PRIMITIVES, kind).unwrap_or(kind).into(),
        }
    }

    /// The type of a field, or of what a pointer reaches.
    pub(super) fn memory_type(&self, variable: &Variable) -> String {
        if self.opaques.contains(&variable.kind) {
            return format!("IntPtr{}", "*".repeat(variable.stars - 1));
        }
        self.type_name(&variable.kind) + &"*".repeat(variable.stars)
    }

    /// The type of a parameter or a result, as it crosses.
    pub(super) fn abi_type(&self, variable: &Variable) -> String {
        if variable.is_wrapped() {
            self.underlying(&variable.kind)
        } else {
            self.memory_type(variable)
        }
    }

    /// A C comment as a C# one, without the sentences that hold only in C.
    pub(super) fn summary(&self, doc: &str) -> String {
        let is_for_c = |sentence: &str| sentence.contains("`lks_");
        let sentences = doc.split_inclusive(". ").filter(|sentence| !is_for_c(sentence));
        let mut text: String = sentences.collect();
        if let Some((start, _)) = text.split_once(": one of the `").or(text.split_once(": any of"))
        {
            text = format!("{start}.");
        }
        if text.is_empty()
            || ["One of the `", "Any of the `"].iter().any(|start| text.starts_with(start))
        {
            return String::new();
        }
        let text = text.trim().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let parts = text.split('`').enumerate().map(|(index, part)| match index % 2 {
            0 => part.into(),
            _ => format!("<c>{}</c>", self.code_name(part)),
        });
        format!("/// <summary>{}</summary>\n", parts.collect::<String>())
    }

    fn code_name(&self, code: &str) -> String {
        let member = self.enums().find_map(|found| {
            let (member, _) = found.members.iter().find(|(_, constant)| constant.name == code)?;
            Some(format!("{}.{}", self.type_name(&found.alias.name), pascal_case(member)))
        });
        let is_field = code.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        member.unwrap_or_else(|| if is_field { pascal_case(code) } else { self.type_name(code) })
    }
}
