class_name Player
extends LockstrideCharacter3D
## Walks, jumps and looks around in the first person, and starts again when its health is gone.

const MAX_HEALTH := 100
const MAX_PITCH := 3 * Fx.HALF
const COLORS: Array[Color] = [Color("4c8df6"), Color("f2594b"), Color("3fbf7f"), Color("c77df2")]

@export var radians_per_pixel := 0.003

# Only the node that you see uses these, so they can be anything.
var health := MAX_HEALTH
var score := 0
var _look := Vector2.ZERO
var _paint := StandardMaterial3D.new()


class Controls:
	const PRESSES = [&"jump"]
	const ANGLES = [&"yaw", &"pitch"]
	var move: Vector3i
	var yaw: int
	var pitch: int
	var jump: bool


class State:
	const ANGLES = [&"pitch"]
	var pitch: int
	var health := MAX_HEALTH
	var score := 0


func _ready() -> void:
	_look.x = rotation.y
	_paint.albedo_color = COLORS[owner_player % COLORS.size()]
	_paint.emission_enabled = true
	%Body.material_override = _paint
	%Skull.material_override = _paint
	if is_local:
		%Camera.make_current()
		%Body.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
		%Skull.hide()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_look -= event.screen_relative * radians_per_pixel
		_look.y = clampf(_look.y, -Fx.to_float(MAX_PITCH), Fx.to_float(MAX_PITCH))


func _update_input(input: Controls) -> void:
	var stick := Input.get_vector(&"left", &"right", &"forward", &"back")
	input.move = Fx.vector(stick.x, 0, stick.y)
	input.yaw = Fx.of(_look.x)
	input.pitch = Fx.of(_look.y)
	input.jump = Input.is_action_just_pressed(&"jump")


func _update_bot_input(input: Controls) -> void:
	input.move = Fx.vector(0, 0, -0.6)
	input.yaw += Fx.of(get_process_delta_time() * (0.7 if drawn_velocity.length() > 1 else 4.0))
	input.jump = randf() < 0.004


func _sanitize_input(input: Controls) -> void:
	input.move = Fx.limit_length(Vector3i(input.move.x, 0, input.move.z), Fx.ONE)
	input.pitch = clampi(input.pitch, -MAX_PITCH, MAX_PITCH)


func _simulate(input: Controls, state: State, sim: LockstrideSim) -> void:
	var facing := Fx.from_yaw(input.yaw)
	sim.set_rotation(facing)
	sim.walk(Fx.rotated(input.move, facing), input.jump)
	state.pitch = input.pitch

	if state.health <= 0 or sim.is_crushed() or sim.position.y < Fx.of(-20):
		var points := sim.get_spawn_points()
		sim.teleport(sim.object(points[sim.randi_range(0, points.size() - 1)]).position)
		sim.set_velocity(Vector3i.ZERO)
		state.health = MAX_HEALTH


func _update_view(state: State) -> void:
	health = state.health
	score = state.score
	if is_local:
		# The mouse turns the camera at once, and not a tick later.
		%Eyes.global_rotation = Vector3(_look.y, _look.x, 0)
	else:
		%Eyes.rotation.x = Fx.to_float(state.pitch)


func flash() -> void:
	create_tween().tween_property(_paint, "emission", Color.BLACK, 0.25).from(Color.WHITE)
