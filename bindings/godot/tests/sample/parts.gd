extends "suite.gd"
## Bodies, triggers, joints and characters.


func test_a_crate_falls_through_a_trigger_and_lands() -> void:
	var listener := script(
		"""
		signal told(what: String)
		func _trigger_entered(_other: int, sim: LockstrideSim) -> void:
			sim.emit(told, ["entered"])
		func _trigger_exited(_other: int, sim: LockstrideSim) -> void:
			sim.emit(told, ["exited"])
		func _contact_entered(hit: LockstrideHit, sim: LockstrideSim) -> void:
			sim.emit(told, ["%s %d" % [hit.name, Fx.to_int(hit.speed)]])
		""",
		"LockstrideRigidBody3D"
	)
	var crate := node(listener, {name = "Crate", position = Vector3(1, 6, -2)}, [box()])
	crate.scale = Vector3(2, 2, 2)
	var trigger := node("LockstrideTrigger3D", {position = Vector3(1, 3.5, -2)}, [box()])
	var made := await play([ground(), crate, trigger], 2)
	var heard := []
	crate = made.get_node("Level/Crate")
	crate.told.connect(heard.append)
	await frames(120)
	check_equal(heard, ["entered", "exited", "Ground 10"])
	check_near(crate.position, Vector3(1, 1, -2), 0.01)
	check_near(crate.scale, Vector3(2, 2, 2))


func test_a_hinge_turns_about_z_up_to_its_limit() -> void:
	var arm := node("LockstrideRigidBody3D", {name = "Arm", position = Vector3(2, 5, 1)}, [box()])
	var limits := {limit_enabled = true, limit_lower = -30.0, limit_upper = 5.0}
	var hinge := node("LockstrideJoint3D", limits.merged({position = Vector3(0, 5, 1)}))
	hinge.node_a = ^"../Arm"
	arm = (await play([arm, hinge], 120)).get_node("Level/Arm")
	check_near(arm.position, Vector3(sqrt(3), 4, 1), 0.02)
	check_near(arm.rotation_degrees, Vector3(0, 0, -30), 0.5)


func test_a_spawned_scene_brings_its_children_and_joints() -> void:
	var cutter := script(
		"""
		@export var weight: Node3D
		signal broke(joint: StringName)
		func _simulate(sim: LockstrideSim) -> void:
			if sim.tick == 60:
				sim.object(weight).apply_central_impulse(Fx.vector(0, -100, 0))
		func _joint_broken(joint: StringName, sim: LockstrideSim) -> void:
			sim.emit(broke, [joint])
		"""
	)
	var weight := node(
		"LockstrideRigidBody3D", {name = "Weight", position = Vector3(0, -2, 0)}, [box()]
	)
	var ends := {node_a = ^"../Weight", node_b = ^"..", break_force = 100.0}
	var rope := node("LockstrideJoint3D", ends.merged({name = "Rope", joint_type = 4}))
	var crane := pack(node(cutter, {name = "Crane", weight = weight}, [weight, rope]))
	var made := game(level([node("LockstrideSpawnPoint3D", {position = Vector3(3, 9, 0)})]), crane)
	var heard := []
	made.play_offline()
	await frames(50)
	made.get_node("Crane").broke.connect(heard.append)
	check_near(made.get_node("Crane/Weight").global_position, Vector3(3, 7, 0), 0.01)
	await frames(30)
	check_equal(heard, [&"Rope"])
	check(made.get_node("Crane/Weight").global_position.y < 6.8, "that the weight falls")


func test_a_despawned_object_of_the_level_is_hidden() -> void:
	var coin := script("\nfunc _simulate(sim):\n\tif sim.tick == 5:\n\t\tsim.despawn()")
	var made := await play([node(coin, {name = "Coin"})], 3)
	check(made.get_node("Level/Coin").visible)
	await frames(6)
	check(not made.get_node("Level/Coin").visible and not made.get_node("Level/Coin").can_process())


func test_a_motor_walks_up_to_a_wall_on_its_mask() -> void:
	var walker := script(
		"""
		func _simulate(sim: LockstrideSim) -> void:
			sim.walk(Fx.forward(sim.rotation))
		""",
		"LockstrideCharacter3D"
	)
	var motor := node("LockstrideMotor", {speed = 10.0})
	var nodes: Array[Node] = [ground(), node(walker, {name = "A", collision_mask = 5}, [motor])]
	for layer: int in [2, 4]:
		var settings := {position = Vector3(0, 0, -2 * layer), collision_layer = layer}
		nodes.append(node("StaticBody3D", settings, [box(Vector3(9, 9, 1), "CollisionShape3D")]))
	var made := await play(nodes, 30)
	check_near(made.get_node("Level/A").drawn_velocity, Vector3(0, 0, -10), 0.5)
	await frames(60)
	check_near(made.get_node("Level/A").position, Vector3(0, 0, -7), 0.05)
	check(made.get_node("Level/A").is_drawn_on_floor)


func test_debug_lines_outline_what_is_chosen() -> void:
	var door := node("LockstrideAnimatableBody3D", {position = Vector3(5, 0, -3)}, [box()])
	var made := await play([ground(), door], 2)
	made.debug_lines = 2
	await frames(2)
	var bounds: AABB = made.get_node("DebugLines").mesh.get_aabb()
	check_near(bounds.position, Vector3(4.5, -0.5, -3.5), 0.01)
	check_near(bounds.size, Vector3.ONE, 0.01)
	made.debug_lines = 0
	await frames(2)
	check(not made.has_node("DebugLines"))


func test_a_script_attaches_a_joint_and_moves_it_to_another_object() -> void:
	var hook := script(
		"""
		@export var beam: Node3D
		func _simulate(sim: LockstrideSim) -> void:
			if sim.tick == 10:
				sim.attach_joint(&"Rope", 0, Fx.vector(0, 9, 0))
			elif sim.tick == 120:
				sim.attach_joint(&"Rope", sim.object(beam).id, Fx.vector(0, 5, 0))
			elif sim.tick == 240:
				sim.attach_joint(&"Chain", 0, sim.position)
		""",
		"LockstrideRigidBody3D"
	)
	var beam := node("LockstrideObject3D", {position = Vector3(4, 1, 0)})
	var ends := {name = "Rope", joint_type = 4, node_a = ^"..", attached = false}
	var rope := node("LockstrideJoint3D", ends.merged({position = Vector3(0, 2, 0)}))
	var weight := node(hook, {name = "Weight", beam = beam}, [box(), rope])
	weight.position.y = 8
	weight = (await play([beam, weight], 110)).get_node("Level/Weight")
	check_near(weight.position, Vector3(0, 7, 0), 0.02)
	await frames(110)
	check_near(weight.position, Vector3(0, 3, 0), 0.02)
	await frames(30)
	expect("no joint named `Chain`")
