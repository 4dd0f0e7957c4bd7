using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Sockets;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Runs a match in its scene, which is level 0. It updates before other scripts, so they see this frame's poses.
    /// Switching it off stops the match, and so do leaving play mode and reloading scripts.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Manager")]
    [DefaultExecutionOrder(-1000), DisallowMultipleComponent, RequireComponent(typeof(LockstrideLevel))]
    public sealed class LockstrideManager : MonoBehaviour
    {
        [Header("Start")]
        [Tooltip("Otherwise the overlay or a script starts the match.")]
        [SerializeField] internal bool startsByItself = true;

        [Tooltip("What it starts as by itself.")]
        [SerializeField] internal SessionMode mode = SessionMode.Offline;

        [Tooltip("Start as a dedicated server, whatever is set above, when Unity runs in batch mode.")]
        [SerializeField] internal bool servesInBatchMode = true;

        [Tooltip("The name or address of the host that a client connects to.")]
        [SerializeField] internal string address = "127.0.0.1";

        [Tooltip("Where a host listens: 127.0.0.1 for this machine alone, 0.0.0.0 to let others join.")]
        [SerializeField] internal string listenAddress = "127.0.0.1";

        [Tooltip("The host's UDP port.")]
        [SerializeField] internal ushort port = 7777;

        [Tooltip("The public key that a client requires of its server. Empty takes any server at that address.")]
        [SerializeField] internal string serverKey = "";

        [Header("Game: the same on every machine")]
        [Tooltip("What can be created. The bake adds any prefab that a spawner, a rule or a predicted script " +
            "refers to.")]
        [SerializeField] internal List<LockstrideView> prefabs = new List<LockstrideView>();

        [Tooltip("Levels 1 and up, for sim.LoadLevel. If one has objects in it, load its scene additively before " +
            "the match starts.")]
        [SerializeField] internal List<LockstrideLevelAsset> otherLevels = new List<LockstrideLevelAsset>();

        [Tooltip("Ticks in a second. Higher answers input sooner, and makes rollback dearer.")]
        [SerializeField, Range(1, 240)] internal int tickRate = 60;

        [Tooltip("On bodies, in metres a second squared. A motor has its own.")]
        [SerializeField] internal FxVec3 gravity = new FxVec3(0, -10, 0);

        [Tooltip("Names this version of your code: only equal ids play together. Empty stands for the player " +
            "settings' Version.")]
        [SerializeField] internal string buildId = "";

        [Header("This machine")]
        [Tooltip("Seats in a match that it hosts, bots included.")]
        [SerializeField, Range(1, 64)] internal int maxPlayers = 16;

        [Tooltip("Each tick of delay hides one of round trip from prediction, and makes the controls that much " +
            "slower.")]
        [SerializeField, Range(0, 30)] internal int inputDelayTicks;

        [Tooltip("A bad network to test with, in the editor and in development builds.")]
        [SerializeField] internal SimulatedLink simulatedLink = new SimulatedLink();

        // None of these may survive a script reload, which by default keeps private fields too.
        [NonSerialized] private Match match;
        [NonSerialized] private bool isUpdating, isStopWanted;
        [NonSerialized] private int level;

        /// <summary>The game is about to be made: add to it what no component offers.</summary>
        public event Action<GameBuilder> Building;

        /// <summary>The session is about to be made: set a seed, a payload, credentials, a save, a replay or any setting.</summary>
        public event Action<SessionOptions> Starting;

        /// <summary>The session exists and has not been updated: add listeners, samplers and bots.</summary>
        public event Action<Session> Started;

        /// <summary>The session has been disposed of.</summary>
        public event Action Stopped;

        /// <summary>Something has happened, such as a connection, a desync or a failed callback.</summary>
        public event Action<Notice> Noticed;

        /// <summary>The index of the level whose scenery to show: at the first update, and when it changes.</summary>
        public event Action<int> LevelChanged;

        /// <summary>The running match, or null. One that has ended or closed stays until <see cref="Stop"/>.</summary>
        public Session Session => match?.Session;

        /// <summary>The name or address of the host that a client connects to.</summary>
        public string Address { get => address; set => address = value; }

        /// <summary>The host's UDP port.</summary>
        public ushort Port { get => port; set => port = value; }

        /// <summary>The public key that a client requires of its server, or empty to take any.</summary>
        public string ServerKey { get => serverKey; set => serverKey = value; }

        /// <summary>Starts a match. If that fails, nothing is left running and the exception says why.</summary>
        /// <param name="mode">This machine's part in it.</param>
        /// <param name="transport">Null for UDP. The manager disposes of it when the match stops or fails to start.</param>
        public void StartMatch(SessionMode mode, ITransport transport = null)
        {
            var starting = new Match(transport);
            try
            {
                if (match != null)
                {
                    throw new InvalidOperationException(
                        "A match is running. Call Stop first, and not from one of its callbacks.");
                }
                if (!Application.isPlaying || !enabled || !gameObject.activeInHierarchy)
                {
                    throw new InvalidOperationException(
                        "A match needs play mode, and a manager that is active and enabled.");
                }
                starting.BuildGame(this, Building);
                starting.Connect(() => OpenUdp(mode), simulatedLink);
                SessionOptions options = NewOptions(mode, starting.Transport);
                Starting?.Invoke(options);
                starting.Begin(options);
            }
            catch
            {
                starting.Dispose();
                throw;
            }
            (match, level) = (starting, -1);
            Session.CallbackFailed += Report;
            // Otherwise a window that loses the focus stops updating, and its peers time out.
            if (starting.Transport != null) Application.runInBackground = true;
            // With no display to wait for, a server would use a whole core.
            if (Application.isBatchMode && Application.targetFrameRate <= 0) Application.targetFrameRate = 2 * tickRate;
            Started?.Invoke(Session);
        }

        /// <summary>
        /// Says goodbye to the peers and frees everything. From a callback, it takes effect after the update.
        /// </summary>
        public void Stop()
        {
            isStopWanted = isUpdating;
            if (match == null || isUpdating) return;
            Match stopping = match;
            match = null;
            try
            {
                stopping.Dispose();
            }
            finally
            {
                Stopped?.Invoke();
            }
        }

        /// <summary>Finds the instance that shows an object on this frame.</summary>
        public bool TryGetView(ObjectId id, out LockstrideView view)
        {
            view = Session != null && Session.View.TryGetView(id,
                out IView found) ? (found as ViewInstance)?.View : null;
            return view != null;
        }

        private void Start()
        {
            if (match != null) return;
            if (servesInBatchMode && Application.isBatchMode) StartMatch(SessionMode.Server);
            else if (startsByItself) StartMatch(mode);
        }

        private void Update()
        {
            Match current = match;
            if (current == null) return;
            isUpdating = true;
            try
            {
                current.Update();
            }
            catch (LockstrideException failure)
            {
                // The rest of the frame has run. Stopping would let one player's bad input end the match.
                Debug.LogException(failure, this);
            }
            finally
            {
                isUpdating = false;
                if (isStopWanted) Stop();
            }
            // A listener may stop this match and start another.
            while (match == current && current.Session.TryPollNotice(out Notice notice)) Report(notice);
            if (match != current || level == current.Session.Predicted.Level) return;
            level = current.Session.Predicted.Level;
            LevelChanged?.Invoke(level);
        }

        // Unity calls this before a script reload too. The editor never unloads the native library, so whatever is
        // not freed here, the port included, stays taken.
        private void OnDisable() => Stop();

        private void Report(Notice notice)
        {
            if (notice.Kind == NoticeKind.Desync) Debug.LogError($"Lockstride: {notice.Text}", this);
            else if (notice.Kind == NoticeKind.Disconnected) Debug.Log($"Lockstride: disconnected: {notice.Text}", this);
            else if (notice.Kind == NoticeKind.LinkTooSlow || notice.Kind == NoticeKind.RecordingFull)
            {
                Debug.LogWarning($"Lockstride: {notice.Text}", this);
            }
            Noticed?.Invoke(notice);
        }

        private void Report(CallbackException failure)
        {
            UnityEngine.Object context = TryGetView(failure.Object, out LockstrideView view) ? view : (Component)this;
            if (failure.InnerException != null) Debug.LogException(failure, context);
            else Debug.LogError($"Lockstride: {failure.Message}", context);
        }

        private SessionOptions NewOptions(SessionMode mode, ITransport transport)
        {
            SessionSettings settings = SessionSettings.Default;
            settings.MaxPlayers = (uint)maxPlayers;
            settings.InputDelayTicks = (uint)inputDelayTicks;
            ulong seed = BitConverter.ToUInt64(Guid.NewGuid().ToByteArray(), 0);
            string pinned = string.IsNullOrWhiteSpace(serverKey) ? null : serverKey;
            return new SessionOptions
            {
                Mode = mode,
                Transport = transport,
                Settings = settings,
                Seed = seed,
                ServerKey = pinned,
            };
        }

        private ITransport OpenUdp(SessionMode mode)
        {
            bool listens = mode == SessionMode.Host || mode == SessionMode.Server;
            if (!listens && mode != SessionMode.Client && mode != SessionMode.Spectator) return null;
            try
            {
                return listens
                    ? UdpTransport.Listen(new IPEndPoint(IPAddress.Parse(listenAddress.Trim()), port))
                    : UdpTransport.Connect(address.Trim(), port);
            }
            catch (Exception cause) when (cause is SocketException || cause is FormatException || cause is ArgumentException)
            {
                string what = listens ? $"listen at '{listenAddress}'" : $"reach '{address}'";
                throw new IOException($"Cannot {what}, port {port}: {cause.Message}", cause);
            }
        }
    }
}
