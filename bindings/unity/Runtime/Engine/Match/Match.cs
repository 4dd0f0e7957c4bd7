using System;
using System.Net;
using UnityEngine;

namespace Lockstride
{
    /// <summary>Owns all that one match makes, so that it can be freed however far the start got.</summary>
    internal sealed class Match : IDisposable
    {
        private readonly ProfilerMarkers markers = new ProfilerMarkers();
        private Templates templates;
        private ViewPool views;
        private Game game;

        internal Match(ITransport transport) => Transport = transport;

        internal ITransport Transport { get; private set; }
        internal Game Game => game;
        internal Session Session { get; private set; }
        internal ClipPlayer Clips { get; private set; }
        internal IPEndPoint LocalEndPoint { get; private set; }

        /// <summary>The socket under any simulated link, or null.</summary>
        internal UdpTransport Udp { get; private set; }

        /// <summary>What the session was started with.</summary>
        internal SessionOptions Options { get; private set; }

        /// <summary>Where the match saves itself, if it does, and when it last did.</summary>
        internal string SavePath { get; set; }
        internal double SavedAt { get; set; }

        internal void BuildGame(LockstrideManager manager, Action<GameBuilder> customise)
        {
            Library.Require();
            templates = new Templates(manager.transform);
            game = new GameAssembler(manager, templates).Build(customise);
        }

        internal void Connect(Func<UdpTransport> openDefault, SimulatedLink link)
        {
            Transport ??= openDefault();
            Udp = Transport as UdpTransport;
            LocalEndPoint = Udp?.LocalEndPoint;
            Transport = link.Wrap(Transport);
        }

        internal void Begin(SessionOptions options)
        {
            Options = options;
            Session = new Session(game, options);
            views = new ViewPool(Session, templates);
            Clips = new ClipPlayer(Session, views);
        }

        internal void Update()
        {
            // Time.timeScale pauses or slows a game that nobody else is waiting for.
            double seconds = Transport == null ? Time.timeAsDouble : Time.unscaledTimeAsDouble;
            try
            {
                Clips.HandOver();
            }
            finally
            {
                markers.Follow(Session);
                try { Session.Update((ulong)(seconds * 1e6)); }
                finally { Clips.Update(seconds); }
            }
            if (Debug.isDebugBuild) templates.ReportMoved();
        }

        public void Dispose()
        {
            // These run from the last to the first, and all of them, whatever a script's OnHidden throws.
            using (Transport)
            using (templates)
            using (game)
            using (views)
            using (Session)
            using (Clips)
            {
                Session?.CloseForGood();
            }
        }
    }
}
