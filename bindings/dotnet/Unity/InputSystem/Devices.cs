using System;
using System.Collections.Generic;
using UnityEngine.InputSystem.Controls;

namespace UnityEngine.InputSystem
{
    public enum Key
    {
        None, Space, Enter, Backquote, A, D, F, S, W, Digit1, LeftShift, LeftCtrl, ContextMenu, LeftArrow, RightArrow,
        UpArrow, DownArrow, Backspace, PrintScreen, NumpadEnter, Numpad1,
    }

    public class InputDevice
    {
        /// <summary>
        /// There is no current device while none is plugged in, or while the Input System is not active.
        /// </summary>
        internal static T IfPresent<T>(T device) where T : InputDevice =>
            Devices.Current.ArePluggedIn && Devices.Handling != "InputManager" ? device : null;
    }

    public class Keyboard : InputDevice
    {
        private static readonly Keyboard Only = new Keyboard();

        /// <summary>In the order of <see cref="Key"/>, from Space.</summary>
        private readonly List<KeyControl> keys = new List<KeyCode>
        {
            KeyCode.Space, KeyCode.Return, KeyCode.BackQuote, KeyCode.A, KeyCode.D, KeyCode.F, KeyCode.S, KeyCode.W,
            KeyCode.Alpha1, KeyCode.LeftShift, KeyCode.LeftControl, KeyCode.Menu, KeyCode.LeftArrow, KeyCode.RightArrow,
            KeyCode.UpArrow, KeyCode.DownArrow, KeyCode.Backspace, KeyCode.Print, KeyCode.KeypadEnter, KeyCode.Keypad1,
        }.ConvertAll(code => new KeyControl { Code = code });

        public event Action<char> onTextInput
        {
            add => Devices.Current.TextListeners += value;
            remove => Devices.Current.TextListeners -= value;
        }

        public static Keyboard current => IfPresent(Only);
        public KeyControl backspaceKey => this[Key.Backspace];

        /// <summary>Like Unity's, it throws for None.</summary>
        public KeyControl this[Key key] => keys[(int)key - 1];
    }

    public class Gamepad : InputDevice
    {
        private static readonly Gamepad Only = new Gamepad();

        public static Gamepad current => IfPresent(Only);

        public StickControl leftStick { get; } =
            new StickControl { Read = () => new Vector2(Devices.Current.Stick.X, Devices.Current.Stick.Z) };
    }

    public class Pointer : InputDevice
    {
        public static Pointer current => Mouse.current;
        public ButtonControl press { get; } = new ButtonControl { Code = KeyCode.Mouse0 };
        public DeltaControl delta { get; } = new DeltaControl { Read = () => Devices.Current.MouseDelta };

        /// <summary>From the bottom left, unlike IMGUI's.</summary>
        public Vector2Control position { get; } = new Vector2Control
        {
            Read = () => new Vector2(Devices.Current.Pointer.x, Screen.height - Devices.Current.Pointer.y),
        };
    }

    public class Mouse : Pointer
    {
        private static readonly Mouse Only = new Mouse();

        public static new Mouse current => IfPresent(Only);
        public ButtonControl leftButton => press;
        public ButtonControl rightButton { get; } = new ButtonControl { Code = KeyCode.Mouse1 };
        public ButtonControl middleButton { get; } = new ButtonControl { Code = KeyCode.Mouse2 };
    }
}

namespace UnityEngine.InputSystem.Controls
{
    public class ButtonControl
    {
        public bool isPressed => Devices.Current.Held.Contains(Code);
        public bool wasPressedThisFrame => Devices.Current.WentDown.Contains(Code);

        internal KeyCode Code { get; set; }
    }

    public class KeyControl : ButtonControl { }

    public class Vector2Control
    {
        internal Func<Vector2> Read { get; set; }

        public Vector2 ReadValue() => Read();
    }

    public class DeltaControl : Vector2Control { }

    public class StickControl : Vector2Control { }
}
