//! What the simulation knows of scripts: their classes as schemas, their callbacks, and the hidden
//! nodes that those run on.

mod layout;
mod library;
mod purity;
mod script_type;
mod template;

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
pub(crate) use layout::Layout;
pub(crate) use library::{Address, EventType, Library};
pub(crate) use purity::check_purity;
pub(crate) use script_type::{Hook, ScriptType, is_behaviour};
pub(crate) use template::Template;

/// A script, and then each that it extends.
fn lineage(script: &Gd<Script>) -> impl Iterator<Item = Gd<Script>> + use<> {
    std::iter::successors(Some(script.clone()), |script| script.get_base_script())
}

/// A script's constants and inner classes, with those that it inherits.
pub(crate) fn constants(script: &Gd<Script>) -> VarDictionary {
    let mut all = VarDictionary::new();
    for mut script in lineage(script) {
        all.extend_dictionary(
            &script.call("get_script_constant_map", &[]).to::<VarDictionary>(),
            false,
        );
    }
    all
}

/// A variable that a script declares.
pub(crate) struct Member {
    pub(crate) name: StringName,
    pub(crate) is_exported: bool,
}

/// In the order declared, with those that the script inherits last.
pub(crate) fn members(script: &Gd<Script>) -> Vec<Member> {
    let properties = script.clone().get_script_property_list();
    let members = properties.iter_shared().filter_map(|property| {
        let has =
            |flag: PropertyUsageFlags| property.at("usage").to::<i64>() as u64 & flag.ord() != 0;
        has(PropertyUsageFlags::SCRIPT_VARIABLE).then(|| Member {
            name: property.at("name").to_string().as_str().into(),
            is_exported: has(PropertyUsageFlags::STORAGE),
        })
    });
    members.collect()
}

fn type_name(kind: VariantType) -> GString {
    godot::global::type_string(kind.ord().into())
}
