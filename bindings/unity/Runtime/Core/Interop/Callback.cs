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
        OnPlayerLeft,
        OnCommand,
        Admit,
        OnVerifiedTick,
        /// <summary>A frame of a <see cref="VirtualMatch"/>, which no game overrides.</summary>
        VirtualFrame,
        /// <summary>That of a <see cref="Migration"/>, likewise.</summary>
        Migrate,
    }
}
