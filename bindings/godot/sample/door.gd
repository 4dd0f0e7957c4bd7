extends LockstrideAnimatableBody3D
## Slides open while anything is on its plate.

@export var plate: LockstrideTrigger3D
@export var travel := Vector3i(0, 3, 0) * Fx.ONE
@export var speed := 4 * Fx.ONE


class State:
	var closed: Vector3i


func _spawned(state: State, sim: LockstrideSim) -> void:
	state.closed = sim.position


func _simulate(state: State, sim: LockstrideSim) -> void:
	var is_open := not sim.object(plate).get_overlapping_objects().is_empty()
	var goal := state.closed + travel if is_open else state.closed
	sim.set_position(Fx.move_vector_toward(sim.position, goal, Fx.mul(speed, sim.delta)))
