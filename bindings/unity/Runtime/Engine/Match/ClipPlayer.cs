using System;

namespace Lockstride
{
    /// <summary>
    /// Shows a clip in place of the live match, with the same instances. They change hands only between updates, since
    /// a clip is usually asked for by one of their own scripts.
    /// </summary>
    internal sealed class ClipPlayer : IDisposable
    {
        private readonly Session live;
        private readonly ViewPool views;

        /// <summary>What is to be shown from the next update on, or null for the live match.</summary>
        private Session wanted;
        private double holdSeconds;
        private double? endedAt;

        internal ClipPlayer(Session live, ViewPool views) => (this.live, this.views) = (live, views);

        internal event Action<Session> Started;
        internal event Action Stopped;

        /// <summary>The clip that is shown, or null.</summary>
        internal Session Shown { get; private set; }

        internal void Play(Replay clip, PlayerId followed, double hold)
        {
            var session = new Session(live.Game, new SessionOptions { Mode = SessionMode.Playback, Replay = clip });
            try
            {
                views.Configure(session);
                session.Follow(followed);
            }
            catch
            {
                session.Dispose();
                throw;
            }
            Stop();
            (wanted, holdSeconds) = (session, hold);
        }

        internal void Stop()
        {
            if (wanted != Shown) wanted?.Dispose();
            wanted = null;
        }

        /// <summary>Call it before the live match's update, so that no frame is left empty.</summary>
        internal void HandOver()
        {
            if (wanted == Shown) return;
            Session before = Shown;
            (Shown, endedAt) = (wanted, null);
            live.Callbacks.ReleasesUnsampled = Shown != null;
            using (before) views.Attach(Shown ?? live);
            if (before != null) Stopped?.Invoke();
            if (Shown != null) Started?.Invoke(Shown);
        }

        internal void Update(double seconds)
        {
            if (Shown == null) return;
            if (seconds - endedAt >= holdSeconds && wanted == Shown) wanted = null;
            Shown.Update((ulong)(seconds * 1e6));
            endedAt = Shown.Phase == SessionPhase.Running ? null : endedAt ?? seconds;
        }

        public void Dispose()
        {
            Stop();
            if (Shown == null) return;
            using (Shown) Shown = null;
            Stopped?.Invoke();
        }
    }
}
