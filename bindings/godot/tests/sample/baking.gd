extends "suite.gd"
## The baked level, against Godot's own physics.


func static_body(shape: Resource) -> Node3D:
	return node("StaticBody3D", {}, [node("CollisionShape3D", {shape = shape})])


## Rays from all around must hit the same points in both.
func compare(solid: Node3D, stretch := Vector3.ONE, tolerance := 0.005) -> void:
	var centre := Vector3(3, 1, -7)
	var turned := {position = centre, rotation = Vector3(0.3, 1.0, -0.2), scale = stretch}
	solid.name = "Solid"
	var made := await play([node("Node3D", turned, [solid])], 5)
	var space := get_viewport().world_3d.direct_space_state
	var dice := RandomNumberGenerator.new()
	var agreed := 0
	var hits := 0
	dice.seed = 1
	for ray in 200:
		var aim := Vector3(dice.randfn(), dice.randfn(0, 0.3), dice.randfn())
		var from := centre + Vector3(dice.randfn(0, 3), 12, dice.randfn(0, 3))
		var to := from.lerp(centre + aim, 2)
		var theirs := space.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
		var ours := made.intersect_ray(from, to)
		hits += int(not theirs.is_empty())
		if ours and theirs:
			var gap: float = (ours.position - theirs.position).dot(theirs.normal)
			agreed += int(absf(gap) < tolerance and ours.name == &"Solid")
		else:
			agreed += int(ours == theirs)
	check(hits > 30 and agreed >= 198, "that %d of 200 rays agree, with %d hits" % [agreed, hits])
	made.free()


func test_primitives_are_where_godot_has_them() -> void:
	await compare(static_body(resource("BoxShape3D", {size = Vector3(1, 2, 3)})), Vector3.ONE * 1.5)
	await compare(static_body(resource("SphereShape3D", {radius = 0.7})), Vector3.ONE * 2)
	await compare(static_body(resource("CapsuleShape3D", {radius = 1.0, height = 4.0})))
	await compare(static_body(resource("CylinderShape3D", {radius = 1.5})), Vector3.ONE, 0.01)
	await compare(static_body(resource("WorldBoundaryShape3D", {plane = Plane(0.6, 0.8, 0, 1)})))


func test_meshes_are_where_godot_has_them() -> void:
	var wedge: Mesh = resource("PrismMesh", {size = Vector3(3, 1, 2), left_to_right = 0.1})
	var faces := wedge.create_trimesh_shape()
	faces.backface_collision = true
	await compare(static_body(wedge.create_convex_shape()))
	await compare(static_body(faces), Vector3(-1, 2, 1.5))


func test_a_height_map_is_where_godot_has_it() -> void:
	var heights := PackedFloat32Array()
	for sample in 6 * 4:
		heights.append(sin(sample * 2.0) * 0.3)
	var map := resource("HeightMapShape3D", {map_width = 6, map_depth = 4, map_data = heights})
	await compare(static_body(map), Vector3.ONE * 1.5)


func test_csg_is_where_godot_has_it() -> void:
	var hole := node("CSGSphere3D", {operation = 2, radius = 1.0, position = Vector3(0.5, 0.5, 0)})
	await compare(node("CSGBox3D", {size = Vector3(3, 1, 4), use_collision = true}, [hole]))


func test_a_grid_map_is_where_godot_has_it() -> void:
	var tiles := MeshLibrary.new()
	var shape := resource("BoxShape3D", {size = Vector3(1, 0.4, 0.6)})
	tiles.create_item(3)
	tiles.set_item_shapes(3, [shape, Transform3D(Basis(), Vector3(0, 0.1, 0.2))])
	var settings := {mesh_library = tiles, cell_size = Vector3(1, 0.5, 1), cell_center_y = false}
	var map: GridMap = node("GridMap", settings)
	for cell in 16:
		map.set_cell_item(Vector3i(cell % 4 - 2, cell % 2, (cell >> 2) - 2), 3, cell)
	await compare(map)


func test_what_godot_moves_is_left_out_with_a_warning() -> void:
	await play([node("RigidBody3D", {name = "Barrel"}, [box(Vector3.ONE, "CollisionShape3D")])], 1)
	expect("Barrel is not in the level")


func bake_block(size: float, tint: Color) -> PackedByteArray:
	var material := resource("StandardMaterial3D", {albedo_color = tint})
	var block := node(
		"CSGBox3D", {size = Vector3.ONE * size, use_collision = true, material = material}
	)
	ResourceSaver.save(pack(node("Node3D", {}, [block]), false), "res://tests/block.tscn")
	var scene := ResourceLoader.load("res://tests/block.tscn", "", ResourceLoader.CACHE_MODE_IGNORE)
	check_equal(LockstrideBaker.bake(scene), OK)
	return FileAccess.get_file_as_bytes("res://tests/block.lockstride")


func test_a_level_file_follows_its_geometry_and_nothing_else() -> void:
	var first := bake_block(1, Color.RED)
	check(first.size() > 0 and bake_block(1, Color.BLUE) == first)
	check(bake_block(2, Color.RED) != first)
	FileAccess.open("res://tests/block.lockstride", FileAccess.WRITE).store_string("<<<<<<< HEAD")
	check_equal(bake_block(1, Color.RED), first)
	DirAccess.remove_absolute("res://tests/block.tscn")
	DirAccess.remove_absolute("res://tests/block.lockstride")
