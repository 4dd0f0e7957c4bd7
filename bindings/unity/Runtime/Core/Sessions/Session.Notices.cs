using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Session
    {
        private const int MaxNotices = 1024;
        /// <summary>Past this many different exceptions, a stack trace may be given again.</summary>
        private const int MaxRemembered = 1024;

        private readonly Queue<Notice> notices = new Queue<Notice>();
        private readonly HashSet<string> traced = new HashSet<string>();
        /// <summary>In the update that is running.</summary>
        private CaughtExceptions caught;

        /// <summary>
        /// A simulation callback has failed on a verified tick. It had no effect, and the match goes on. The script's
        /// own exception is the inner one the first time, and repeats are folded together. With no listener,
        /// failures are written to <see cref="Console.Error"/>.
        /// </summary>
        public event Action<CallbackException> CallbackFailed;

        /// <summary>Takes the next thing that happened, on the network or to a callback. The newest 1,024 are kept.</summary>
        public bool TryPollNotice(out Notice notice)
        {
            CollectNotices();
            return notices.TryDequeue(out notice);
        }

        private void CollectNotices()
        {
            while (!IsDisposed)
            {
                Notice notice;
                Api.lks_session_poll_notice(Handle, &notice);
                if (notice.Kind == NoticeKind.None) return;
                if (notices.Count == MaxNotices) notices.Dequeue();
                notices.Enqueue(notice);
                if (notice.Kind == NoticeKind.CallbackFailed) Announce(notice);
            }
        }

        private void Announce(in Notice notice)
        {
            string key = null;
            Exception cause = caught?.Find(notice.Text, out key);
            if (traced.Count == MaxRemembered) traced.Clear();
            var failure = new CallbackException(notice, cause != null && traced.Add(key) ? cause : null);
            try
            {
                if (CallbackFailed == null) Console.Error.WriteLine(failure);
                else CallbackFailed(failure);
            }
            catch (Exception thrown)
            {
                Report($"A listener to {nameof(CallbackFailed)}", thrown);
            }
        }
    }

    public partial struct Notice
    {
        public override readonly string ToString() =>
            Kind == NoticeKind.CallbackFailed ? $"{Kind} ({Count}) {Text}" : $"{Kind} (peer {Peer:x}) {Text}".TrimEnd();
    }
}
