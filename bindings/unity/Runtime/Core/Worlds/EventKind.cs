using System;
using System.Reflection;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>One event type of a game.</summary>
    internal sealed unsafe class EventKind
    {
        public readonly Type Type;
        public uint Id;

        /// <summary>
        /// Set by the first raise, which every delivery follows. Only there is the type known to the compiler, and a
        /// player built ahead of time cannot make generic code from a <see cref="System.Type"/>.
        /// </summary>
        public EventRoute Route;

        private readonly Layout layout;

        public EventKind(Type type)
        {
            Type = type;
            layout = Layout.Of(type, type.Name);
        }

        public void AddTo(Handle builder)
        {
            using var schema = new Schema(layout);
            fixed (uint* id = &Id) Api.lks_game_builder_add_event(builder, schema.Handle, id);
            if (Type.GetCustomAttribute<ToleranceAttribute>() is ToleranceAttribute given)
            {
                Api.lks_game_builder_set_event_tolerance(builder, Id, Fx.FromDouble(given.Tolerance));
            }
        }

        public void Prepare<T>() where T : unmanaged
        {
            layout.Confirm<T>();
            Route = new EventRoute<T>();
        }
    }
}
