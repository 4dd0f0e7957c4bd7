using System;
using System.Collections.Generic;
using System.Text;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Buttons to start and stop a match, and its figures. It makes garbage, so leave it out of a finished game.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Overlay")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideManager))]
    public sealed class LockstrideOverlay : MonoBehaviour
    {
        private const float Width = 260;
        private const double RefreshSeconds = 0.5;

        private static readonly SessionMode[] Modes =
            { SessionMode.Offline, SessionMode.Host, SessionMode.Server, SessionMode.Client, SessionMode.Spectator };

        [NonSerialized] private readonly List<PeerInfo> peers = new List<PeerInfo>();
        [NonSerialized] private readonly OverlayControls controls = new OverlayControls();
        [NonSerialized] private readonly List<(string Text, Action Click)> seatButtons = new List<(string, Action)>();
        [NonSerialized] private readonly OverlayChat chat = new OverlayChat();
        [NonSerialized] private LockstrideManager manager;
        [NonSerialized] private Session measured;
        [NonSerialized] private SessionStats before;
        [NonSerialized] private double measuredAt;
        [NonSerialized] private string text = "";
        [NonSerialized] private string invitation;

        // IMGUI lays out and then repaints, and the two passes must draw the same controls. So a click waits for Update.
        [NonSerialized] private Action clicked;

        private void OnEnable()
        {
            manager = GetComponent<LockstrideManager>();
            manager.MessageReceived += chat.Add;
        }

        private void OnDisable()
        {
            manager.MessageReceived -= chat.Add;
            controls.DropFocus();
        }

        private void Update()
        {
            controls.Update();
            if (clicked != null) RunClick();
            invitation = manager.Invitation;
            OverlaySeats.List(manager, seatButtons);
            Session session = manager.Session;
            double now = Time.unscaledTimeAsDouble;
            if (session != measured)
            {
                (measured, before, measuredAt, text) = (session, default, now, "");
                chat.Clear();
                controls.DropFocus();
            }
            else if (session != null && now - measuredAt >= RefreshSeconds)
            {
                text = Describe(session, now - measuredAt);
                (before, measuredAt) = (session.Stats, now);
            }
        }

        private void OnGUI()
        {
            GUILayout.BeginVertical(GUI.skin.box, GUILayout.Width(Width));
            if (measured == null)
            {
                manager.Address = controls.TextField(manager.Address);
                if (manager.HasRelay && controls.Button("Paste invitation")) clicked = Paste;
                foreach (SessionMode mode in Modes)
                {
                    if (controls.Button(mode.ToString())) clicked = () => manager.StartMatch(mode);
                }
            }
            else if (controls.Button("Stop"))
            {
                clicked = manager.Stop;
            }
            if (invitation != null)
            {
                GUILayout.Label(invitation);
                if (controls.Button("Copy invitation")) GUIUtility.systemCopyBuffer = invitation;
            }
            foreach ((string label, Action click) in seatButtons)
            {
                if (controls.Button(label)) clicked = click;
            }
            if (text != "") GUILayout.Label(text);
            if (measured != null)
            {
                DrawReplayButton();
                clicked = chat.Draw(controls, measured) ?? clicked;
            }
            GUILayout.EndVertical();
        }

        private void Paste() => manager.Address = GUIUtility.systemCopyBuffer.Trim();

        private void DrawReplayButton()
        {
            if (manager.ClipSession != null)
            {
                if (controls.Button("Back to the match")) clicked = manager.StopClip;
            }
            else if (manager.ReplayBufferSeconds > 0 && controls.Button("Instant replay"))
            {
                clicked = () =>
                {
                    using Replay clip = measured.Clip(0, ulong.MaxValue);
                    manager.PlayClip(clip, measured.LocalPlayer);
                };
            }
        }

        private void RunClick()
        {
            Action action = clicked;
            clicked = null;
            try
            {
                action();
            }
            catch (Exception failure)
            {
                // A player has no console to read a busy port or a bad address in.
                text = failure.Message;
                Debug.LogException(failure, this);
            }
        }

        private string Describe(Session session, double seconds)
        {
            if (session.Phase == SessionPhase.Closed) return $"Closed: {session.CloseReason.Text}";
            SessionStats stats = session.Stats;
            double Rate(ulong now, ulong then) => (now - then) / seconds;
            var lines = new StringBuilder($"{session.Phase}, tick {session.Predicted.Tick}");
            if (session.HasHostMigration)
            {
                lines.Append($"\nHost migration: epoch {session.Epoch}{(session.IsAuthority ? ", hosted here" : "")}");
            }
            if (!session.IsAuthority)
            {
                lines.Append($"\nPredicting {(long)(session.Predicted.Tick - session.Verified.Tick)} ticks, input delay {stats.InputDelayTicks}");
                lines.Append($"\n{Rate(stats.Rollbacks, before.Rollbacks):0} rollbacks/s, {stats.Desyncs} desyncs");
            }
            lines.Append($"\nIn {Rate(stats.BytesReceived, before.BytesReceived) / 1000:0.0} kB/s, out {Rate(stats.BytesSent, before.BytesSent) / 1000:0.0} kB/s");
            if (manager.RelayFault != RelayFault.None) lines.Append($"\nStill trying: {UdpTransport.Describe(manager.RelayFault)}");
            foreach (PlayerId player in session.WaitingPlayers) lines.Append($"\nWaiting for {player}");
            session.GetPeers(peers);
            foreach (PeerInfo peer in peers)
            {
                lines.Append($"\nPeer {peer.Peer}: {peer.RoundTripUs / 1000} ms, {peer.IncomingLossPercent}% lost");
                if (manager.HasRelay) lines.Append(manager.RouteOf(peer.Peer) == PeerRoute.Relayed ? ", relayed" : ", direct");
                lines.Append(peer.IsSilent ? ", silent" : peer.IsTooSlow ? ", link too slow" : "");
            }
            return lines.ToString();
        }
    }
}
