using System;
using System.Collections.Generic;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// Callbacks that belong to the game as a whole. Their fields do not roll back, so they keep what they must
    /// remember in an object, which <see cref="StateReader.Single{T}"/> finds.
    /// </summary>
    public abstract class GameRules
    {
        protected GameRules() : this(null) { }

        /// <summary>For an adapter that forwards to an engine's own object.</summary>
        protected GameRules(object script)
        {
            Script = script ?? this;
        }

        internal object Script { get; }

        /// <summary>Runs once, in tick 0, after the first level's placements have been created.</summary>
        protected virtual void OnStart(Sim sim) { }

        /// <summary>Runs after <see cref="OnStart"/>, and at the end of each tick that changed the level.</summary>
        protected virtual void OnLevelLoaded(Sim sim) { }

        /// <summary>The payload is the player's, so do not trust it.</summary>
        protected virtual void OnPlayerJoined(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) { }

        /// <summary>
        /// A seat has passed to a newcomer or a bot, or from a bot back to its owner, with its id and its objects. The
        /// payload is the new player's, and is empty for an owner who has come back.
        /// </summary>
        protected virtual void OnPlayerReplaced(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) { }

        /// <summary>Whatever the player still owns afterwards becomes unowned.</summary>
        protected virtual void OnPlayerLeft(PlayerId player, Sim sim) { }

        /// <summary>The command is the player's, so do not trust it.</summary>
        protected virtual void OnCommand(PlayerId player, ReadOnlySpan<byte> command, Sim sim) { }

        /// <summary>Names the typed commands that it handles. It runs once, when the rules are added.</summary>
        protected virtual void HandleCommands(CommandHandlers commands) { }

        internal List<MessageRoute> FindHandlers()
        {
            var commands = new CommandHandlers();
            HandleCommands(commands);
            return commands.Routes;
        }

        internal void Run(Callback callback, PlayerId player, ReadOnlySpan<byte> bytes, Sim sim)
        {
            switch (callback)
            {
                case Callback.OnStart: OnStart(sim); break;
                case Callback.OnLevelLoaded: OnLevelLoaded(sim); break;
                case Callback.OnPlayerJoined: OnPlayerJoined(player, bytes, sim); break;
                case Callback.OnPlayerReplaced: OnPlayerReplaced(player, bytes, sim); break;
                case Callback.OnPlayerLeft: OnPlayerLeft(player, sim); break;
                case Callback.OnCommand: OnCommand(player, bytes, sim); break;
            }
        }
    }
}
