extends "suite.gd"
## Each mistake in a script is reported by name.


func refuse(source: String, words: String) -> void:
	check_equal(game(level([node(script(source))])).play_offline(), FAILED)
	expect(words)


func refuse_line(line: String, words: String) -> void:
	var source := """
		const LIMIT = 2.5
		@export var speed := 5.0
		class State:
			var height: int
		func _simulate(state: State, sim: LockstrideSim) -> void:
			_step(state, sim)
		func _step(state: State, sim: LockstrideSim) -> void:
			%s
		"""
	refuse(source % line, ".gd:9: " + words)


func test_a_float_in_state_is_refused() -> void:
	refuse("\nclass State:\n\tvar speed := 0.0", ".gd.State.speed` holds a float")
	refuse("\nclass State:\n\tvar path: Array[Vector3]", ".gd.State.path` holds a Vector3")
	refuse("\nclass State:\n\tvar friend: Node", ".gd.State.friend` needs a type")


func test_floats_and_clocks_in_the_simulation_are_refused_by_line() -> void:
	refuse_line("state.height *= 0.5", "`0.5` is a float")
	refuse_line("state.height += speed", "`speed` is a float")
	refuse_line("state.height = LIMIT", "`LIMIT` is a float")
	refuse_line("state.height = self.position.y", "`position` is a float")
	refuse_line("state.height = Fx.of(sin(state.height))", "`sin` works in floats")
	refuse_line("state.height = randi()", "`randi` differs between machines")
	refuse_line("state.height = Time.get_ticks_msec()", "`Time` differs between machines")
	refuse_line("renamed.emit()", "`emit` would be repeated")


func test_a_misspelt_callback_is_refused() -> void:
	var names := {
		_trigger_enter = "_trigger_entered",
		_on_trigger_exit = "_trigger_exited",
		on_spawn = "_spawned",
		_on_joint_break = "_joint_broken",
		_simulat = "_simulate",
	}
	for wrong: String in names:
		var words := "`%s` is never called: the callback is `%s`" % [wrong, names[wrong]]
		refuse("\nfunc %s(sim):\n\tpass" % wrong, words)


func test_a_helper_with_a_name_like_a_callbacks_is_allowed() -> void:
	var source := """
		func _simulate(sim: LockstrideSim) -> void:
			_spawn(sim)
		func _spawn(_sim: LockstrideSim) -> void:
			pass
		func _simulate_old(sim: LockstrideSim) -> void:
			_spawn(sim)
		func _reload(sim: LockstrideSim) -> void:
			_spawn(sim)
		"""
	check_equal(game(level([node(script(source))])).play_offline(), OK)


func test_a_float_in_another_script_is_found() -> void:
	var helper := script("\nstatic func half(it: int) -> int:\n\treturn it * 0.5", "Object")
	var source := "\nconst Helper = preload('%s')\nfunc _simulate(sim):\n\tHelper.half(sim.tick)"
	refuse(source % helper.resource_path, helper.resource_path + ":3: `0.5` is a float")


func test_stored_floats_and_the_views_floats_are_allowed() -> void:
	var source := """
		@export var speed := 5.0
		func _simulate(sim: LockstrideSim) -> void:
			# 0.5 in a comment, or in a string, is no float.
			var position := Fx.vector(0.5, speed, -1e-1) + Vector3i.RIGHT * 0x1e * "1.5".length()
			position.y += int(1.0)  # lockstride: ignore
			sim.set_position(position)
		func _process(delta: float) -> void:
			rotation.x = sin(delta * 0.5)
		"""
	var made := await play([node(script(source), {name = "A", speed = 7.0})], 5)
	check_near(made.get_node("Level/A").position, Vector3(0.5, 7, -0.1), 0.01)


func test_a_press_in_a_held_variable_is_refused() -> void:
	var source := """
		class Controls:
			var jump: bool
		func _update_input(input: Controls) -> void:
			input.jump = Input.is_action_just_pressed(&"jump")
		"""
	refuse(source, ".gd:5: `jump` would lose presses")
	refuse("\nclass Controls:\n\tconst PRESSES = [&'jmp']\nclass State:\n\tvar a := 0", "`jmp`")


func test_a_callback_with_the_wrong_parameters_is_refused() -> void:
	refuse("\nfunc _simulate(input, state, sim):\n\tpass", "`_simulate` must take (sim)")


## The failure comes on every third tick, which must then leave no trace.
func fail_by(line: String, words: Array[String]) -> void:
	var source := """
		var seen := []
		class State:
			const CAPACITY = {list = 2}
			var count := 0
			var list: Array[int] = []
			var loose = 0
		func _simulate(state: State, sim: LockstrideSim) -> void:
			state.count += 1
			sim.set_position(sim.position + Vector3i.UP * Fx.ONE)
			if sim.tick %% 3 == 0 or sim.tick > 9:
				%s
		func _update_view(state: State) -> void:
			seen = [state.count, position.y]
		"""
	var made := await play([node(script(source % line), {name = "A"})], 15)
	check_equal(made.get_node("Level/A").seen, [6, 6.0])
	made.stop()
	for word in words:
		expect(word)


func test_a_script_error_fails_its_callback() -> void:
	await fail_by("state.count = state.list[5]", [".gd:12: Out of bounds", "Out of bounds"])


func test_a_float_argument_fails_its_callback() -> void:
	await fail_by("Fx.mul(Vector3i.UP.length(), 1)", [".gd:12: the float 1.0 was given"])


func test_a_float_that_reaches_state_fails_its_callback() -> void:
	await fail_by("state.loose = sim.position.length()", ["State.loose` cannot hold the float"])


func test_a_full_array_fails_its_callback() -> void:
	await fail_by("state.list = [1, 2, 3]", ["State.list` holds 3 elements, and its CAPACITY is 2"])


func test_a_call_that_cannot_be_made_fails_its_callback() -> void:
	await fail_by("sim.move(Vector3i.ZERO)", ["`sim.move`: "])


func test_a_changed_variable_is_reported() -> void:
	var source := """
		var shots := 0
		var targets := []
		func _simulate(sim: LockstrideSim) -> void:
			shots += 1
			targets.append(sim.tick)
		"""
	await play([node(script(source))], 5)
	check_equal(errors.size(), 2)
	expect("has changed `shots`")
	expect("has changed `targets`")


func test_the_sync_test_names_a_field_that_depends_on_a_static() -> void:
	var source := """
		static var calls := 0
		class State:
			var stamp := 0
		func _simulate(state: State, _sim: LockstrideSim) -> void:
			calls += 1
			state.stamp = calls
		"""
	await play([node(script(source))], 10)
	expect(".gd.stamp")


func test_sim_is_no_use_outside_a_callback() -> void:
	var source := "\nstatic var kept\nfunc _simulate(sim):\n\tkept = sim"
	var made := await play([node(script(source), {name = "A"})], 3)
	made.get_node("Level/A").kept.despawn()
	expect("`sim.despawn` works only during a simulation callback")


func test_a_bad_setting_names_its_node() -> void:
	check_equal(
		game(level([node("LockstrideRigidBody3D", {name = "Crate"})])).play_offline(), FAILED
	)
	expect("Crate needs a LockstrideShape3D")
	var made := game(level([]), pack(node("Node3D")))
	check_equal(made.play_offline(), FAILED)
	expect("with a Lockstride object as its root")
	check_equal(made.seek(1), FAILED)
	expect("no match is running")
