using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Creates an object for each player who joins, at the level's spawn points or else at the origin, and deletes it
    /// when they leave.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Player Spawner")]
    [RequireComponent(typeof(LockstrideManager))]
    public sealed class LockstridePlayerSpawner : MonoBehaviour
    {
        [Tooltip("What each player gets and owns.")]
        [SerializeField] internal LockstrideView playerPrefab;
    }
}
