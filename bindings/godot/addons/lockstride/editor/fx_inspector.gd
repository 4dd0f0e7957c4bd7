@tool
extends EditorInspectorPlugin
## Shows an exported int or int vector as decimals, if its declaration mentions [Fx].

const FxProperty := preload("fx_property.gd")
const PARTS := {TYPE_INT: 1, TYPE_VECTOR2I: 2, TYPE_VECTOR3I: 3}


func _can_handle(object: Object) -> bool:
	return object.get_script() is GDScript


func _parse_property(
	object: Object,
	type: Variant.Type,
	name: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if type not in PARTS or not is_fixed_point(object.get_script(), name):
		return false
	add_property_editor(name, FxProperty.new(PARTS[type]))
	return true


static func is_fixed_point(script: Script, name: String) -> bool:
	if script == null or not name.is_valid_unicode_identifier():
		return false
	var declaration := RegEx.create_from_string(r"(?m)^(@.*\s)?var\s+%s\b[^\n#]*\bFx\." % name)
	return declaration.search(script.source_code) or is_fixed_point(script.get_base_script(), name)
