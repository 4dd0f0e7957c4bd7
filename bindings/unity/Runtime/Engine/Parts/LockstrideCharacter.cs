using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// A character controller, for <c>sim.Character</c>. The transform is at a capsule's feet or a sphere's centre, and
    /// its scale has no effect.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Character")]
    [DisallowMultipleComponent, RequireComponent(typeof(LockstrideView))]
    public sealed class LockstrideCharacter : MonoBehaviour
    {
        [Tooltip("A capsule is upright, with steps and stances. For a sphere, any direction can be up.")]
        [SerializeField] internal CharacterShape shape = CharacterShape.Capsule;

        [Tooltip("Metres, from 0.01 to 5.")]
        [SerializeField] internal Fx radius = 0.5m;

        [Tooltip("Metres, standing, caps included. From twice the radius to 20.")]
        [SerializeField] internal Fx height = 2;

        [Tooltip("Metres. 0 stands for 60% of the height.")]
        [SerializeField] internal Fx crouchHeight;

        [Tooltip("Metres. 0 stands for twice the radius.")]
        [SerializeField] internal Fx proneHeight;

        [Tooltip("The gap kept to surfaces, in metres. Too much, and it floats and sticks in doorways.")]
        [SerializeField] internal Fx skin = 0.02m;

        [Tooltip("The highest ledge that it walks onto, in metres.")]
        [SerializeField] internal Fx stepHeight = 0.3m;

        [Tooltip("The steepest slope that it walks up, in degrees.")]
        [SerializeField] internal Fx slopeLimit = 45;

        [Tooltip("The longest drop over which it stays on the ground, in metres. Under a stair's height, it hops " +
            "down stairs.")]
        [SerializeField] internal Fx snapDistance = 0.3m;

        [Tooltip("The layers that block it. Its own is the GameObject's.")]
        [SerializeField] internal LayerMask collidesWith = ~0;

        [Tooltip("Whether a moving collider carries it when it stands there.")]
        [SerializeField] internal bool ridesPlatforms = true;

        [Tooltip("Kilograms. It weighs down the body that it stands on, and decides how far a body or a tether " +
            "moves it.")]
        [SerializeField] internal Fx mass = 80;

        [Tooltip("The most with which it pushes a body, in newtons. 800 slides a crate of up to 160 kg.")]
        [SerializeField] internal Fx pushForce = 800;

        internal CharacterSettings ToSettings()
        {
            CharacterSettings settings = CharacterSettings.Default;
            settings.Shape = shape;
            settings.Radius = radius;
            settings.Height = height;
            settings.CrouchHeight = crouchHeight;
            settings.ProneHeight = proneHeight;
            settings.Skin = skin;
            settings.StepHeight = stepHeight;
            settings.SlopeLimit = slopeLimit;
            settings.SnapDistance = snapDistance;
            settings.Surface = LockstrideSurface.Of(gameObject);
            settings.Mask = unchecked((uint)collidesWith.value);
            settings.RidesPlatforms = ridesPlatforms;
            settings.Mass = mass;
            settings.PushForce = pushForce;
            return settings;
        }
    }
}
