using Lockstride.Editing;
using UnityEditor;

namespace Lockstride.Samples
{
    static class WalkerScene
    {
        [MenuItem("Tools/Lockstride/Set Up Walker Sample")]
        static void Create() => PlayableScene.Create("Walker", scene => scene.Player.AddComponent<Walker>());
    }
}
