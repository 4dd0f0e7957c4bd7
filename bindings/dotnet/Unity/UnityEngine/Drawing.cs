using System.Collections.Generic;

namespace UnityEngine
{
    public class GUIContent
    {
        public GUIContent(string text) => this.text = text;
        public GUIContent(string text, string tooltip) => (this.text, this.tooltip) = (text, tooltip);

        public string text { get; set; }
        public string tooltip { get; set; }
    }

    public sealed class GUIStyle
    {
        public GUIStyle() { }
        public GUIStyle(GUIStyle other) => richText = other.richText;

        public bool richText { get; set; } = true;
    }

    public sealed class GUISkin : ScriptableObject
    {
        public GUIStyle box { get; set; } = new GUIStyle();
        public GUIStyle label { get; set; } = new GUIStyle();
        public GUIStyle textField { get; set; } = new GUIStyle();
    }

    public sealed class GUILayoutOption { }

    public class GUI
    {
        public static GUISkin skin { get; set; } = new GUISkin();
        public static bool enabled { get; set; } = true;

        /// <summary>The text of a control to click, once.</summary>
        internal static string Clicked { get; set; }

        public static bool Button(Rect position, string text)
        {
            if (!enabled || text != Clicked) return false;
            Clicked = null;
            return true;
        }
    }

    public sealed class Screen
    {
        public static int height => 600;
    }

    public enum EventType { MouseUp = 1, KeyDown = 4, Repaint = 7, Layout = 8 }

    public sealed class Event
    {
        public static Event current { get; } = new Event();

        public EventType type { get; set; }
    }

    public class GUIUtility
    {
        public static string systemCopyBuffer { get; set; } = "";
    }

    public class GUILayoutUtility
    {
        public static Rect GetLastRect() =>
            Event.current.type == EventType.Layout ? new Rect(0, 0, 1, 1) : GUILayout.Row(GUILayout.Drawn.Count - 1);
    }

    public class GUILayout
    {
        /// <summary>The text of each control of the last OnGUI, from the top down.</summary>
        internal static List<string> Drawn { get; } = new List<string>();

        public static GUILayoutOption Width(float width) => new GUILayoutOption();
        public static void BeginVertical(GUIStyle style, params GUILayoutOption[] options) => Drawn.Clear();
        public static void EndVertical() { }
        public static void Label(string text, params GUILayoutOption[] options) => Drawn.Add(text);
        public static void Label(string text, GUIStyle style, params GUILayoutOption[] options) => Drawn.Add(text);

        public static string TextField(string text, params GUILayoutOption[] options)
        {
            Drawn.Add(text);
            if (Event.current.type != EventType.KeyDown || !IsUnderPointer()) return text;
            return Devices.Current.WentDown.Contains(KeyCode.Backspace) ? text[..^1] : text + Devices.Current.Typed;
        }

        public static bool Button(string text, params GUILayoutOption[] options)
        {
            Drawn.Add(text);
            return Event.current.type == EventType.MouseUp && IsUnderPointer();
        }

        internal static Rect Row(int index) => new Rect(0, 20 * index, 260, 20);

        private static bool IsUnderPointer() => GUILayoutUtility.GetLastRect().Contains(Devices.Current.Pointer);
    }

    public sealed class Gizmos
    {
        public static Color color { get; set; }

        /// <summary>The ends of every line drawn since a test cleared this.</summary>
        internal static List<Vector3> Points { get; } = new List<Vector3>();

        public static void DrawLine(Vector3 from, Vector3 to) => Points.AddRange(new[] { from, to });
    }
}
