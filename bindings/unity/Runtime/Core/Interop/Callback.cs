namespace Lockstride.Interop
{
    /// <summary>A callback, named as the method that a game overrides.</summary>
    internal enum Callback
    {
        OnCreate,
        Simulate,
        LateSimulate,
        OnTriggerEntered,
        OnTriggerExited,
        OnContactEnter,
        OnContactExit,
        OnJointBreak,
        OnDelete,
        SanitizeInput,
        ModifyExtrapolatedInput,
        UpdateInput,
        GetFinalInput,
        UpdateView,
        OnShown,
        OnHidden,
        OnStart,
        OnLevelLoaded,
        OnPlayerJoined,
        OnPlayerReplaced,
        OnPlayerLeft,
        OnCommand,
        /// <summary>A handler that <c>HandleCommands</c> has named.</summary>
        OnTypedCommand,
        /// <summary>A listener that <c>Subscribe</c> has named.</summary>
        OnSignal,
        Admit,
        FilterMessage,
        OnVerifiedTick,
        /// <summary>A frame of a <see cref="VirtualMatch"/>, which no game overrides.</summary>
        VirtualFrame,
        /// <summary>That of a <see cref="Migration"/>, likewise.</summary>
        Migrate,
        /// <summary>A session's clock and its <see cref="IProfileMarkers"/>, likewise.</summary>
        ReadClock,
        BeginMarker,
        EndMarker,
    }
}
