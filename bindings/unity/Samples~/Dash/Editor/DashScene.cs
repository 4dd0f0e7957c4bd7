using Lockstride.Editing;
using UnityEditor;

namespace Lockstride.Samples
{
    static class DashScene
    {
        [MenuItem("Tools/Lockstride/Set Up Dash Sample")]
        static void Create() => PlayableScene.Create("Dash", scene => scene.Player.AddComponent<Dasher>());
    }
}
