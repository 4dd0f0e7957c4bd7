@tool
extends EditorProperty
## Edits a fixed-point number or vector as decimals.

var _sliders: Array[EditorSpinSlider] = []


func _init(parts := 1) -> void:
	var row := HBoxContainer.new()
	add_child(row)
	for part in parts:
		var slider := EditorSpinSlider.new()
		slider.label = "xyz"[part] if parts > 1 else "Fx"
		slider.min_value = -32767
		slider.max_value = 32767
		slider.step = 0.0001
		slider.allow_greater = parts == 1
		slider.allow_lesser = parts == 1
		slider.hide_slider = true
		slider.flat = true
		slider.size_flags_horizontal = SIZE_EXPAND_FILL
		slider.value_changed.connect(_on_value_changed.bind(part))
		row.add_child(slider)
		add_focusable(slider)
		_sliders.append(slider)
	if parts > 2:
		set_bottom_editor(row)


func _update_property() -> void:
	var value: Variant = get_edited_object().get(get_edited_property())
	for part in _sliders.size():
		_sliders[part].set_value_no_signal(Fx.to_float(value if value is int else value[part]))


func _set_read_only(is_read_only: bool) -> void:
	for slider in _sliders:
		slider.read_only = is_read_only


# The other parts keep their bits, which the sliders have rounded.
func _on_value_changed(decimal: float, part: int) -> void:
	var value: Variant = get_edited_object().get(get_edited_property())
	if value is int:
		value = Fx.of(decimal)
	else:
		value[part] = Fx.of(decimal)
	emit_changed(get_edited_property(), value)
