using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using Lockstride.Editing;
using Lockstride.Testing;
using UnityEditor;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>The inspector, the scene view, Unity's rules for a package's code, and the manual's code.</summary>
    internal static class EditorTests
    {
        [Test]
        private static void TheFxDrawerIsExactAndWritesOnlyOnAnEdit() => Run(project =>
        {
            var numbers = Add<Numbers>("Numbers");
            numbers.Speed = Fx.Parse("16777217.000000001");
            Check.True(!Draw(numbers, nameof(Numbers.Speed)), "looking should write nothing");
            Check.Equal("16777217.000000001", EditorGUI.Shown[nameof(Numbers.Speed)]);
            foreach ((string typed, Fx wanted) in new (string, Fx)[] { ("0.1", 0.1m), ("-", 0.1m), ("", 0.1m), ("1e99", 0.1m), (" -2,5 ", -2.5m) })
            {
                EditorGUI.Typed[nameof(Numbers.Speed)] = typed;
                Draw(numbers, nameof(Numbers.Speed));
                Check.Equal(wanted, numbers.Speed);
            }
            numbers.Muzzle = new FxVec3(1, 2, 3);
            EditorGUI.Typed["Y"] = "0.3";
            Draw(numbers, nameof(Numbers.Muzzle));
            Check.Equal(new FxVec3(1, 0.3m, 3), numbers.Muzzle);
        });

        [Test]
        private static void SimulationTypesSurviveUnitysSerialiser() => Run(project =>
        {
            var numbers = Add<Numbers>("Numbers");
            (numbers.Pose, numbers.Prefab) =
                (new FxPose(new FxVec3(1, 2, 3), FxQuat.FromYawDegrees(30)), PrefabId.Named("Crate"));
            (numbers.Angle, numbers.Axis, numbers.Table[3]) = (Angle.FromDegrees(30f), 0.5f, 7);
            Numbers copy = UnityEngine.Object.Instantiate(numbers, null);
            Check.Equal((numbers.Pose, numbers.Prefab, numbers.Angle, numbers.Axis),
                (copy.Pose, copy.Prefab, copy.Angle, copy.Axis));
            Check.Equal((Fx)7, copy.Table[3]);
        });

        [Test]
        private static void GizmosOutlineWhatIsSimulated() => Run(project =>
        {
            var character = Add<LockstrideCharacter>("Player", 10, 1, 0);
            (character.radius, character.height, character.transform.localScale) = (0.25m, 3, Vector3.one * 9);
            Outlines(character, new Vector3(9.75f, 1, -0.25f), new Vector3(10.25f, 4, 0.25f));
            character.shape = CharacterShape.Sphere;
            Outlines(character, new Vector3(9.75f, 0.75f, -0.25f), new Vector3(10.25f, 1.25f, 0.25f));
            Outlines(Add<LockstrideSpawnPoint>("Point"), new Vector3(-0.5f, 0, -0.5f), new Vector3(0.5f, 2, 1));

            var level = Add<LockstrideLevel>("Level");
            var box = Add<BoxCollider>("Box");
            foreach (float size in new[] { 2f, 6f })
            {
                box.size = Vector3.one * size;
                project.Save();
                Outlines(level, Vector3.one * (-size / 2), Vector3.one * (size / 2));
                Check.Equal(12 * 2, Gizmos.Points.Count);
            }
        });

        /// <summary>Before Unity 2022.2, a component in a file of another name cannot be added or saved.</summary>
        [Test]
        private static void EachComponentIsInAFileOfItsOwnName()
        {
            string[] files = Directory.GetFiles(Repository.Path("bindings/unity"), "*.cs",
                SearchOption.AllDirectories).Select(Path.GetFileNameWithoutExtension).ToArray();
            Type[] components =
                new[] { typeof(LockstrideView), typeof(Walker) }.SelectMany(type => type.Assembly.GetTypes())
                .Where(type => typeof(UnityEngine.Object).IsAssignableFrom(type) && !type.IsAbstract).ToArray();
            Check.True(components.Length > 12, "the components were not found");
            Check.Equal("", string.Join(", ", components.Select(type => type.Name).Except(files)));
        }

        /// <summary>A script has <c>using Lockstride</c> beside these, so a shared name would not compile.</summary>
        [Test]
        private static void NoPublicNameIsAlsoUnitysOrSystems()
        {
            const string unitys = "Animation Animator Avatar Awaitable Behaviour Bounds Cache Camera Canvas Cloth Collider Collision CollisionFlags Color " +
                "Compass Component ContactPoint Coroutine Cursor Debug Display EntityId Event EventType Flare Font ForceMode Gradient Grid Hash128 Input " +
                "Joint Keyframe LayerMask Light Logger Material Mathf Mesh Motion Object Physics Ping Plane Pose Projector Quaternion Random Ray RaycastHit " +
                "Rect Renderer Resolution Resources Rigidbody Screen Shader Space Terrain Time Touch Transform Tree Vector2 Vector3 Vector4";
            string[] systems = typeof(object).Assembly.GetExportedTypes().Where(type => type.Namespace == "System")
                .Select(type => type.Name).ToArray();
            string[] ours =
                new[] { typeof(Fx), typeof(LockstrideView) }.SelectMany(type => type.Assembly.GetExportedTypes())
                .Where(type => !type.IsNested && type.Namespace == "Lockstride").Select(type => type.Name).ToArray();
            Check.True(ours.Contains("Sim") && systems.Contains("Random"), "the types were not found");
            Check.Equal("", string.Join(", ", ours.Intersect(unitys.Split(' ').Concat(systems))));
        }

        /// <summary>Unity logs an error for a script that has one of its messages with other parameters.</summary>
        [Test]
        private static void NoCallbackHasTheNameOfAUnityMessage()
        {
            var message = new Regex("^(Awake|Start|Reset|(Fixed|Late)?Update|On(Enable|Disable|Destroy|Validate|GUI|(Trigger|Collision)(Enter|Stay|Exit)|Player(Connected|Disconnected)|LevelWasLoaded))$");
            Check.Equal("",
                string.Join(", ", new[] { typeof(Predicted<,>), typeof(Predicted<>), typeof(PredictedRules) }
                .SelectMany(type => type.GetMethods(BindingFlags.Instance | BindingFlags.NonPublic))
                    .Select(method => method.Name).Where(name => message.IsMatch(name))));
        }

        [Test]
        private static void TheReadmesScriptIsTheSample() =>
            Check.Equal(File.ReadAllText(Repository.Path("bindings/unity/Samples~/Walker/Walker.cs")),
                CodeIn("README.md").Single());

        [Test]
        private static void TheManualsScriptsAreThoseThatAreTested()
        {
            string[] tested = Directory.GetFiles(Repository.Path("bindings/dotnet/Unity/Tests/Manual"))
                .Select(File.ReadAllText).OrderBy(code => code).ToArray();
            string[] shown = new[] { "unity", "unity-reference", "porting", "joints", "hitboxes" }
                .SelectMany(page => CodeIn($"docs/{page}.md")).OrderBy(code => code).ToArray();
            Check.Equal(string.Join("\n", tested), string.Join("\n", shown));
        }

        private static string[] CodeIn(string page) =>
            Regex.Matches(File.ReadAllText(Repository.Path(page)), "```csharp\n(.*?)```", RegexOptions.Singleline)
            .Cast<System.Text.RegularExpressions.Match>().Select(block => block.Groups[1].Value).ToArray();

        /// <summary>Finds the field's drawer as the inspector does, and gives whether it wrote anything.</summary>
        private static bool Draw(Numbers numbers, string field)
        {
            Type drawer = typeof(FxDrawer).Assembly.GetTypes()
                .Single(type => type.GetCustomAttributes<CustomPropertyDrawer>().FirstOrDefault()?.Drawn == typeof(Numbers).GetField(field).FieldType);
            var inspector = new SerializedObject(numbers);
            ((PropertyDrawer)Activator.CreateInstance(drawer)).OnGUI(
                new Rect(0, 0, 300, 18), inspector.FindProperty(field), new GUIContent(field));
            return inspector.ApplyModifiedPropertiesWithoutUndo();
        }

        internal static void Outlines(Component part, Vector3 min, Vector3 max)
        {
            Gizmos.Points.Clear();
            EditorMethods<DrawGizmo>().Single(method => method.GetParameters()[0].ParameterType == part.GetType())
                .Invoke(null, new object[] { part, GizmoType.Selected });
            SampleTests.Near(min,
                Gizmos.Points.Aggregate(
                (a, b) => new Vector3(Math.Min(a.x, b.x), Math.Min(a.y, b.y), Math.Min(a.z, b.z))), 0.001f);
            SampleTests.Near(max,
                Gizmos.Points.Aggregate(
                (a, b) => new Vector3(Math.Max(a.x, b.x), Math.Max(a.y, b.y), Math.Max(a.z, b.z))), 0.001f);
        }

        private sealed class Numbers : MonoBehaviour
        {
            public Fx Speed;
            public FxVec3 Muzzle;
            public FxPose Pose;
            public PrefabId Prefab;
            public Angle Angle;
            public Axis Axis;
            public FixedArray4<Fx> Table;
        }
    }
}
