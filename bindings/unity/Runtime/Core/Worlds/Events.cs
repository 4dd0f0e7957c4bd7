using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Hears an event.</summary>
    public delegate void EventListener<T>(in T payload, in EventInfo info) where T : unmanaged;

    /// <summary>
    /// A script whose view hears the events that its own object raises. One that has heard a prediction also hears
    /// its cancellation, even after OnHidden.
    /// </summary>
    public interface IEventListener<T> where T : unmanaged
    {
        void OnEvent(in T payload, in EventInfo info);
    }

    /// <summary>
    /// News of one event. It comes as predicted and later as confirmed or cancelled, or as confirmed alone. However
    /// often its tick is simulated again, it never fires twice. If its payload turns out otherwise, it is cancelled and
    /// the true one is confirmed as a new event.
    /// </summary>
    public readonly struct EventInfo
    {
        internal EventInfo(in LksDelivery delivery)
        {
            Object = delivery.Event.Object;
            Tick = delivery.Event.Tick;
            Serial = delivery.Serial;
            Status = delivery.Status;
            IsFirst = delivery.IsFirst;
        }

        /// <summary>The object whose callback raised it; none if the rules did.</summary>
        public ObjectId Object { get; }
        public ulong Tick { get; }

        /// <summary>The same in both deliveries of one event. It is local to a session, and 0 without one.</summary>
        public ulong Serial { get; }
        public EventStatus Status { get; }

        /// <summary>Whether this is the first news of it, which is when to play a sound.</summary>
        public bool IsFirst { get; }
    }

    /// <summary>Hands an event's bytes to code that knows its type.</summary>
    internal abstract unsafe class EventRoute
    {
        public abstract void ToListener(Delegate listener, void* payload, in EventInfo info);
        public abstract bool IsHeardBy(object script);
        public abstract void ToScript(object script, void* payload, in EventInfo info);
    }

    internal sealed unsafe class EventRoute<T> : EventRoute where T : unmanaged
    {
        public override void ToListener(Delegate listener, void* payload, in EventInfo info) =>
            ((EventListener<T>)listener)(in *(T*)payload, info);

        public override bool IsHeardBy(object script) => script is IEventListener<T>;

        public override void ToScript(object script, void* payload, in EventInfo info) =>
            (script as IEventListener<T>)?.OnEvent(in *(T*)payload, info);
    }

    /// <summary>A copy of some events, since a listener may change or dispose what they came from.</summary>
    internal sealed unsafe class EventBatch
    {
        public LksDelivery[] Deliveries;
        public uint Count;

        private ulong[] payloads;
        private int[] starts;

        /// <summary>Copies the payloads of the deliveries, each to a multiple of 8 bytes.</summary>
        public void Detach()
        {
            Buffers.Reserve(ref starts, Count);
            int words = 0;
            for (int index = 0; index < Count; index++)
            {
                starts[index] = words;
                words += (int)Deliveries[index].Event.PayloadSize / 8 + 1;
            }
            Buffers.Reserve(ref payloads, (uint)words);
            for (int index = 0; index < Count; index++)
            {
                ref LksEvent raised = ref Deliveries[index].Event;
                fixed (ulong* to = &PayloadOf(index))
                {
                    Buffer.MemoryCopy(raised.Payload, to, raised.PayloadSize, raised.PayloadSize);
                }
            }
        }

        public ref ulong PayloadOf(int index) => ref payloads[starts[index]];
    }
}
