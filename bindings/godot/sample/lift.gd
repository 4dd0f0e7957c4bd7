extends LockstrideAnimatableBody3D
## Rises and falls for ever, and waits at each end.

@export var travel := Vector3i(0, 4, 0) * Fx.ONE
@export var period := 9 * Fx.ONE


class State:
	var bottom: Vector3i


func _spawned(state: State, sim: LockstrideSim) -> void:
	state.bottom = sim.position


func _simulate(state: State, sim: LockstrideSim) -> void:
	var phase := Fx.div(sim.tick * sim.delta % period, period)
	# A wave that is too tall for its range rests where it is clipped.
	var wave := Fx.HALF - Fx.mul(Fx.cos(Fx.mul(phase, Fx.TAU)), Fx.of(0.65))
	sim.set_position(state.bottom + Fx.scale(travel, clampi(wave, 0, Fx.ONE)))
