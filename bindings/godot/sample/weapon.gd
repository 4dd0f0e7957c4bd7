extends Node3D
## A hitscan rifle. A shot lands on what the shooter saw, however long their ping.

signal fired(at: Vector3i, target: int)

const EYES := Vector3i.UP * 13 * (Fx.ONE >> 3)

@export var reach := 80 * Fx.ONE
@export var impulse := 40 * Fx.ONE
@export var damage := 20
@export var ticks_between_shots := 9


class Controls:
	const PRESSES = [&"tap"]
	var tap: bool
	var hold: bool


class State:
	var cooldown := 0


func _ready() -> void:
	fired.connect(_on_fired)


func _update_input(input: Controls) -> void:
	input.tap = Input.is_action_just_pressed(&"fire")
	input.hold = Input.is_action_pressed(&"fire")


func _update_bot_input(input: Controls) -> void:
	input.tap = randf() < 0.01


func _simulate(input: Controls, state: State, sim: LockstrideSim) -> void:
	state.cooldown = maxi(state.cooldown - 1, 0)
	if state.cooldown > 0 or not (input.tap or input.hold):
		return
	state.cooldown = ticks_between_shots

	var shooter: Player.State = sim.get_state(Player)
	var aim := Fx.forward(Fx.from_euler(Vector3i(shooter.pitch, Fx.get_yaw(sim.rotation), 0)))
	var seen := sim.rewind()
	var from := seen.position + EYES
	var to := from + Fx.scale(aim, reach)
	var hit := seen.intersect_ray(from, to)
	if hit == null:
		sim.emit(fired, [to, 0])
		return

	sim.emit(fired, [hit.position, hit.object])
	var target := sim.object(hit.object)
	var victim: Player.State = target.get_state(Player)
	if victim and victim.health > 0:
		victim.health -= damage * 2 if hit.name == &"Head" else damage
		shooter.score += int(victim.health <= 0)
	elif target.is_rigid_body():
		target.apply_impulse(Fx.scale(aim, impulse), hit.position - target.position)


func _on_fired(at: Vector3i, target: int) -> void:
	var tracer: Node3D = %Tracer
	var from: Vector3 = %Muzzle.global_position
	var to := Fx.to_vector3(at)
	tracer.look_at_from_position(from.lerp(to, 0.5), to)
	tracer.scale = Vector3(1, 1, from.distance_to(to))
	tracer.show()
	%Sparks.global_position = to
	%Sparks.restart()

	var tween := create_tween()
	tween.tween_property(%Gun, "position:z", 0.0, 0.1).from(0.06)
	tween.tween_callback(tracer.hide)
	var victim := owner.current_match.get_object_node(target) as Player
	if victim:
		victim.flash()
