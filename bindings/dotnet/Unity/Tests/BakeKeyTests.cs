using System;
using System.Collections.Generic;
using System.Linq;
using Lockstride.Samples;
using Lockstride.Testing;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using static Lockstride.UnityTests.Project;
using Object = UnityEngine.Object;

namespace Lockstride.UnityTests
{
    /// <summary>An unchanged scene is not baked again, and no change goes unnoticed.</summary>
    internal static class BakeKeyTests
    {
        [Test]
        private static void WhatNoBakeReadsCausesNone() => Run(project =>
        {
            var map = new Map();
            project.Save();
            Check.True(HasBaked(), "the first save should bake");
            foreach (Action change in new Action[]
            {
                () => { },
                () => Add<Camera>("Camera"),
                () => map.Box.name = "Renamed",
                () => map.Box.transform.SetParent(new GameObject("Folder").transform, false),
                () => Add<BoxCollider>("Zone").isTrigger = true,
                () => map.Door.GetComponent<LockstrideView>().fadeTime = 1,
            })
            {
                change();
                project.Save();
                Check.True(!HasBaked(), "nothing that is baked has changed");
            }

            int writes = AssetDatabase.Writes;
            EditorSceneManager.OpenScene(ScenePath, OpenSceneMode.Single);
            EditorApplication.isPlaying = true;
            Check.True(EditorApplication.isPlaying && !HasBaked(), "a scene that was opened again is unchanged");
            Check.Equal(writes, AssetDatabase.Writes);
        });

        [Test]
        private static void EachKindOfChangeIsNoticed() => Run(project =>
        {
            var map = new Map();
            project.Save();
            HasBaked();
            foreach ((string what, Action change) in map.Changes())
            {
                change();
                project.Save();
                Check.True(HasBaked(), $"no bake followed a change of {what}");
                int writes = AssetDatabase.Writes;
                Menu("Bake Open Scenes");
                Check.True(HasBaked()
                    && writes == AssetDatabase.Writes, $"a forced bake differs after a change of {what}");
                Debug.Problems.RemoveAll(problem => problem.Text.Contains("Rigidbody"));
            }
        });

        /// <summary>Each bake warns of the canary, which is a collider that cannot be baked.</summary>
        private static bool HasBaked() => Debug.Problems.RemoveAll(problem => problem.Text.Contains("'Canary'")) > 0;

        private sealed class Map
        {
            internal readonly BoxCollider Box = Add<BoxCollider>("Box"), Door = Add<BoxCollider>("Door");

            private readonly LockstrideLevel level = Add<LockstrideLevel>("Level");
            private readonly SphereCollider sphere = Add<SphereCollider>("Sphere"), ball = Add<SphereCollider>("Ball");
            private readonly CapsuleCollider capsule = Add<CapsuleCollider>("Capsule");
            private readonly MeshCollider model = Add<MeshCollider>("Model");
            private readonly Transform parent = new GameObject("Parent").transform;
            private readonly Transform point = Add<LockstrideSpawnPoint>("Point").transform;
            private readonly Transform otherPoint = Add<LockstrideSpawnPoint>("Point", 1).transform;
            private readonly Shooter turret = Add<Shooter>("Turret");
            private readonly TerrainCollider terrain;
            private readonly GameObject pine;
            private readonly LockstrideView bolt;

            internal Map()
            {
                Add<CharacterController>("Canary");
                terrain = ShapeTests.Forest(out pine);
                sphere.transform.SetParent(parent, false);
                Door.gameObject.AddComponent<LockstrideCollider>();
                ball.gameObject.AddComponent<LockstrideBody>();
                bolt = Prefab(Add<BoxCollider>("Bolt").gameObject.AddComponent<LockstrideCollider>());
                model.sharedMesh = new Mesh
                {
                    Vertices = new[] { Vector3.zero, Vector3.right, Vector3.forward, Vector3.up },
                    SubMeshes = new[] { (MeshTopology.Triangles, new[] { 0, 1, 2 }) },
                };
            }

            internal IEnumerable<(string, Action)> Changes()
            {
                TerrainData ground = terrain.terrainData;
                yield return ("position", () => Box.transform.localPosition = Vector3.up);
                yield return ("rotation", () => Box.transform.localRotation = Quaternion.Euler(0, 1, 0));
                yield return ("scale", () => Box.transform.localScale = new Vector3(1, 2, 1));
                yield return ("a parent", () => parent.localPosition = Vector3.up);
                yield return ("a box's size", () => Box.size = Vector3.one * 2);
                yield return ("a box's centre", () => Box.center = Vector3.up);
                yield return ("a sphere's radius", () => sphere.radius = 2);
                yield return ("a sphere's centre", () => sphere.center = Vector3.up);
                yield return ("a capsule's radius", () => capsule.radius = 0.25f);
                yield return ("a capsule's height", () => capsule.height = 3);
                yield return ("a capsule's centre", () => capsule.center = Vector3.up);
                yield return ("a capsule's axis", () => capsule.direction = 2);
                yield return ("a vertex", () => model.sharedMesh.Vertices[1].x = 2);
                yield return ("an index", () => model.sharedMesh.SubMeshes[0].Indices[2] = 3);
                yield return ("Convex", () => model.convex = true);
                yield return ("the last height", () => ground.Heights[128, 128] = 0.001f);
                yield return ("the last hole", () => ground.Holes.Add((127, 127)));
                yield return ("a terrain's size", () => ground.size = new Vector3(40, 41, 40));
                yield return ("a tree's position", () => ground.treeInstances[0].position.x = 0.5f);
                yield return ("a tree's rotation", () => ground.treeInstances[0].rotation = 1);
                yield return ("a tree's width", () => ground.treeInstances[0].widthScale = 2);
                yield return ("a tree's height", () => ground.treeInstances[0].heightScale = 2);
                yield return ("a tree's kind", () => ground.treeInstances[0].prototypeIndex = 0);
                yield return ("a tree's collider", () => pine.GetComponent<CapsuleCollider>().radius = 0.3f);
                yield return ("a tree's prefab", () => pine.transform.localScale = Vector3.one);
                yield return ("a tree's layer", () =>
                    (terrain.gameObject.AddComponent<Terrain>().preserveTreePrototypeLayers, pine.layer) = (true, 3));
                yield return ("Enable Tree Colliders", () => terrain.m_EnableTreeColliders = false);
                yield return ("a layer", () => Box.gameObject.layer = 9);
                yield return ("a new surface", () => Box.gameObject.AddComponent<LockstrideSurface>());
                yield return ("a tag", () => Box.GetComponent<LockstrideSurface>().surfaceTag = 1);
                yield return ("a belt", () => Box.GetComponent<LockstrideSurface>().surfaceVelocity = FxVec3.Right);
                yield return ("One Sided", () => Box.GetComponent<LockstrideSurface>().oneSided = true);
                yield return ("One Sided Meshes", () => level.oneSidedMeshes = true);
                yield return ("a physics material", () => Door.sharedMaterial = new PhysicsMaterial());
                yield return ("its bounciness", () => Door.sharedMaterial.bounciness = 1);
                yield return ("a surface's index", () => Box.GetComponent<LockstrideSurface>().colliderIndex = 99);
                yield return ("a copied surface", () => Add<LockstrideSurface>("Copy").colliderIndex = 1);
                yield return ("the level's layers", () => level.layers = ~(1 << 9));
                yield return ("Is Trigger", () => capsule.isTrigger = true);
                yield return ("a collider's switch", () => sphere.enabled = false);
                yield return ("a GameObject's switch", () => model.gameObject.SetActive(false));
                yield return ("a new collider", () => parent.gameObject.AddComponent<BoxCollider>());
                yield return ("a Rigidbody", () => parent.gameObject.AddComponent<Rigidbody>());
                yield return ("EditorOnly", () => terrain.gameObject.tag = "EditorOnly");
                yield return ("a spawn point", () => point.localRotation = Quaternion.Euler(0, 90, 0));
                yield return ("the spawn points' order", () => (point.GetComponent<LockstrideSpawnPoint>()
                    .FileId, otherPoint.GetComponent<LockstrideSpawnPoint>().FileId) =
                    (otherPoint.GetComponent<LockstrideSpawnPoint>().FileId, point.GetComponent<LockstrideSpawnPoint>()
                        .FileId));
                yield return ("an object's pose", () => Door.transform.localPosition = Vector3.up);
                yield return ("an object's scale", () => Door.transform.localScale = Vector3.one * 2);
                yield return ("an object's name", () => Door.name = "Gate");
                yield return ("an object's collider", () => Door.size = Vector3.one * 3);
                yield return ("an object's parts", () =>
                    Object.DestroyImmediate(Door.GetComponent<LockstrideCollider>()));
                yield return ("a body's collider", () => ball.radius = 1);
                yield return ("a deleted object", () => Object.DestroyImmediate(ball.gameObject));
                yield return ("a script's prefab", () => Assign(turret, "projectile", bolt));
                yield return ("a prefab's collider", () => bolt.GetComponent<BoxCollider>().size = Vector3.one * 2);
                yield return ("a prefab's name", () => bolt.name = "Arrow");
                yield return ("the level's list of objects", () => Array.Reverse(level.placements));
                yield return ("the level's asset", () => level.asset = null);
                yield return ("the level's bytes", () => level.asset.file.Contents[20] ^= 1);
                yield return ("a baked object", () => level.asset.prefabs[0].collider[20] ^= 1);
                yield return ("a deleted level file", () => AssetDatabase.DeleteAsset("Assets/Test Level.bytes"));
            }
        }
    }
}
