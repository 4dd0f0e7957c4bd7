using System;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// The simulation callbacks of the game as a whole. Put it beside the manager. It has no STATE: keep scores and
    /// timers in an object, and find that with <c>sim.Single</c>.
    /// </summary>
    [RequireComponent(typeof(LockstrideManager))]
    public abstract class PredictedRules : MonoBehaviour
    {
        /// <summary>Runs once, in tick 0, after the first level's objects have been created.</summary>
        protected virtual void OnStart(Sim sim) { }

        /// <summary>Runs after OnStart, and at the end of each tick that changed the level.</summary>
        protected virtual void OnLevelLoaded(Sim sim) { }

        /// <summary>A player has joined. The payload is theirs, so ignore a bad one rather than throw.</summary>
        protected virtual void OnPlayerJoined(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) { }

        /// <summary>
        /// A seat has passed to a newcomer or a bot, or from a bot back to its owner, with its id and its objects. The
        /// payload is the new player's, and is empty for an owner who has come back.
        /// </summary>
        protected virtual void OnPlayerReplaced(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) { }

        /// <summary>A player has left. Whatever they still own afterwards becomes unowned.</summary>
        protected virtual void OnPlayerLeft(PlayerId player, Sim sim) { }

        /// <summary>A player has sent a command. Ignore a bad one rather than throw.</summary>
        protected virtual void OnCommand(PlayerId player, ReadOnlySpan<byte> command, Sim sim) { }

        /// <summary>Names the typed commands that it handles. It runs once, as the match starts.</summary>
        protected virtual void HandleCommands(CommandHandlers commands) { }

        internal GameRules NewRules() => new Adapter(this);

        private sealed class Adapter : GameRules
        {
            private readonly PredictedRules script;

            internal Adapter(PredictedRules script) : base(script) => this.script = script;

            protected override void HandleCommands(CommandHandlers commands) => script.HandleCommands(commands);
            protected override void OnStart(Sim sim) => script.OnStart(sim);
            protected override void OnLevelLoaded(Sim sim) => script.OnLevelLoaded(sim);
            protected override void OnPlayerLeft(PlayerId player, Sim sim) => script.OnPlayerLeft(player, sim);

            protected override void OnPlayerJoined(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) =>
                script.OnPlayerJoined(player, payload, sim);

            protected override void OnPlayerReplaced(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) =>
                script.OnPlayerReplaced(player, payload, sim);

            protected override void OnCommand(PlayerId player, ReadOnlySpan<byte> command, Sim sim) =>
                script.OnCommand(player, command, sim);
        }
    }
}
