using Lockstride.Editing;
using UnityEditor;
using UnityEngine;

namespace Lockstride.Samples
{
    static class HitscanScene
    {
        [MenuItem("Tools/Lockstride/Set Up Hitscan Sample")]
        static void Create() => PlayableScene.Create("Hitscan", scene =>
        {
            var view = scene.Player.GetComponent<LockstrideView>();
            Object.DestroyImmediate(view.Graphics.gameObject);
            Transform graphics = new GameObject("Graphics").transform;
            graphics.SetParent(view.transform, false);
            Assign(view, "graphics", graphics);

            // A hitbox has the size of Unity's primitive and is scaled with it, so what is drawn is what is hit.
            Transform head = AddPart(graphics, "Head", PrimitiveType.Sphere, Vector3.up * 1.8f, Vector3.one * 0.4f);
            Transform body = AddPart(graphics, "Body", PrimitiveType.Capsule, Vector3.up * 0.8f, Vector3.one * 0.8f);
            AddHitbox(head, HitboxShape.Sphere, Rifleman.HeadTag);
            AddHitbox(body, HitboxShape.Capsule, Rifleman.BodyTag);
            AddPart(head, "Barrel", PrimitiveType.Cube, new Vector3(0, -0.5f, 1), new Vector3(0.1f, 0.1f, 2));
            // The camera is in the head, so this bead is in the middle of the screen.
            AddPart(head, "Sight", PrimitiveType.Sphere, Vector3.forward * 2, Vector3.one * 0.015f);

            var rifleman = scene.Player.AddComponent<Rifleman>();
            Assign(rifleman, "head", head);
            Assign(rifleman, "tracer", AddPart(graphics, "Tracer", PrimitiveType.Cube, Vector3.zero, Vector3.zero));
        });

        static Transform AddPart(Transform parent, string name, PrimitiveType shape, Vector3 centre, Vector3 scale)
        {
            Transform part = GameObject.CreatePrimitive(shape).transform;
            Object.DestroyImmediate(part.GetComponent<Collider>());
            part.SetParent(parent, false);
            (part.name, part.localPosition, part.localScale) = (name, centre, scale);
            return part;
        }

        static void AddHitbox(Transform part, HitboxShape shape, int tag)
        {
            var hitbox = new SerializedObject(part.gameObject.AddComponent<LockstrideHitbox>());
            hitbox.FindProperty("shape").enumValueIndex = (int)shape;
            hitbox.FindProperty("hitTag").longValue = tag;
            hitbox.ApplyModifiedPropertiesWithoutUndo();
        }

        static void Assign(Component component, string field, Object value)
        {
            var fields = new SerializedObject(component);
            fields.FindProperty(field).objectReferenceValue = value;
            fields.ApplyModifiedPropertiesWithoutUndo();
        }
    }
}
