extends Node
## Beside the walker, tells each tick's input and where the walker then is.

signal stepped(move: Vector3i, jump: bool, at: Vector3i)

# gdlint: ignore=constant-name
const Controls = preload("res://walker.gd").Controls


func _late_simulate(input: Controls, sim: LockstrideSim) -> void:
	sim.emit(stepped, [input.move, input.jump, sim.position])
