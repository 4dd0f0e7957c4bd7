using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>One direction of a bad network. The same seed and traffic give the same faults.</summary>
    internal sealed unsafe class Link : NativeObject
    {
        public Link(LinkSettings settings, ulong seed)
        {
            settings = settings.Checked;
            IntPtr link;
            Api.lks_link_new(&settings, seed, &link);
            Own(link, Api.lks_link_free);
        }

        public void SetSettings(LinkSettings settings)
        {
            settings = settings.Checked;
            Api.lks_link_set_settings(Handle, &settings);
        }

        public ulong QueueDelayUs(ulong nowUs)
        {
            ulong delayUs;
            Api.lks_link_queue_delay(Handle, nowUs, &delayUs);
            return delayUs;
        }

        public void Send(ulong nowUs, ulong peer, ReadOnlySpan<byte> datagram)
        {
            fixed (byte* bytes = datagram) Api.lks_link_send(Handle, nowUs, peer, bytes, (uint)datagram.Length);
        }

        public bool TryReceive(ulong nowUs, Span<byte> buffer, out ulong peer, out int length)
        {
            ulong from = 0;
            uint count;
            fixed (byte* bytes = buffer)
            {
                if (!Api.lks_link_receive(Handle, nowUs, &from, bytes, (uint)buffer.Length, &count, Status.ShortBuffer))
                {
                    // Damage has lengthened it. A socket would cut it short.
                    var whole = new byte[count];
                    TryReceive(nowUs, whole, out from, out _);
                    whole.AsSpan(0, buffer.Length).CopyTo(buffer);
                    count = (uint)buffer.Length;
                }
            }
            (peer, length) = (from, (int)count);
            return length > 0;
        }
    }
}
