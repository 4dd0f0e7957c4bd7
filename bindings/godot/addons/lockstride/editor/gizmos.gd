@tool
extends EditorNode3DGizmoPlugin
## Draws Lockstride's shapes, characters, joints and spawn points in the 3D editor.

const COLORS: Dictionary[String, Color] = {
	"LockstrideShape3D": Color("1fd6c8"),
	"LockstrideHitbox3D": Color("ff9ec4"),
	"LockstrideCharacter3D": Color("2fe05a"),
	"LockstrideJoint3D": Color("f03cf0"),
	"LockstrideSpawnPoint3D": Color("ffe02e"),
}


func _init() -> void:
	for type in COLORS:
		create_material(type, COLORS[type])


func _get_gizmo_name() -> String:
	return "Lockstride"


func _has_gizmo(node: Node3D) -> bool:
	return node.get_class() in COLORS


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	var lines := _lines_of(node)
	if lines:
		gizmo.add_lines(lines, get_material(node.get_class(), gizmo))
		gizmo.add_collision_segments(lines)


func _lines_of(node: Node3D) -> PackedVector3Array:
	if node is LockstrideCharacter3D:
		var capsule := CapsuleShape3D.new()
		capsule.radius = node.radius
		capsule.height = node.height
		return Transform3D(Basis(), Vector3.UP * node.height / 2) * _outline(capsule)
	if node is LockstrideSpawnPoint3D:
		return _arrow(Vector3.FORWARD) + PackedVector3Array([Vector3.ZERO, Vector3.UP * 2])
	if node is LockstrideJoint3D:
		var lines := _arrow(Vector3.BACK if node.joint_type == 0 else Vector3.RIGHT)
		for path: NodePath in [node.node_a, node.node_b]:
			var end := node.get_node_or_null(path) as Node3D
			if end:
				lines.append_array([Vector3.ZERO, node.to_local(end.global_position)])
		return lines
	return _outline(node.shape) if node.shape is Shape3D else PackedVector3Array()


func _outline(shape: Shape3D) -> PackedVector3Array:
	var mesh := shape.get_debug_mesh()
	if mesh.get_surface_count() == 0:
		return PackedVector3Array()
	return mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]


func _arrow(tip: Vector3) -> PackedVector3Array:
	var barb := tip.cross(Vector3.UP) * 0.15
	return [Vector3.ZERO, tip, tip, tip * 0.75 + barb, tip, tip * 0.75 - barb]
