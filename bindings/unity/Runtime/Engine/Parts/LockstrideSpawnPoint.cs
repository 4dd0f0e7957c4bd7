using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Where the player spawner puts a player's feet, and which way they face. Seats take a level's points in turn.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Spawn Point")]
    [DisallowMultipleComponent]
    public sealed class LockstrideSpawnPoint : MonoBehaviour { }
}
