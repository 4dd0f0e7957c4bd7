using System.Collections.Generic;

namespace UnityEngine
{
    public class GUIContent
    {
        public GUIContent(string text) => this.text = text;

        public string text { get; set; }
    }

    public sealed class GUIStyle { }

    public sealed class GUISkin : ScriptableObject
    {
        public GUIStyle box { get; set; } = new GUIStyle();
    }

    public sealed class GUILayoutOption { }

    public class GUI
    {
        public static GUISkin skin { get; set; } = new GUISkin();
    }

    public class GUILayout
    {
        /// <summary>Every label and button drawn since a test cleared this.</summary>
        internal static List<string> Drawn { get; } = new List<string>();

        /// <summary>The text of the button to click, once.</summary>
        internal static string Click { get; set; }

        public static GUILayoutOption Width(float width) => new GUILayoutOption();
        public static void BeginVertical(GUIStyle style, params GUILayoutOption[] options) { }
        public static void EndVertical() { }
        public static void Label(string text, params GUILayoutOption[] options) => Drawn.Add(text);
        public static string TextField(string text, params GUILayoutOption[] options) => text;

        public static bool Button(string text, params GUILayoutOption[] options)
        {
            Drawn.Add(text);
            if (Click != text) return false;
            Click = null;
            return true;
        }
    }

    public sealed class Gizmos
    {
        public static Color color { get; set; }

        /// <summary>The ends of every line drawn since a test cleared this.</summary>
        internal static List<Vector3> Points { get; } = new List<Vector3>();

        public static void DrawLine(Vector3 from, Vector3 to) => Points.AddRange(new[] { from, to });
    }
}
