using System;
using UnityEngine;

namespace Lockstride.Samples
{
    public struct RifleInput
    {
        public Axis X, Z;
        public Angle Yaw, Pitch;
        public Press Jump, Fire;
    }

    public struct RifleState
    {
        public FxVec3 Home;
        public Angle Pitch;
        public Fx Cooldown;
        public int Damage, Kills;
    }

    // A correction that moves either end by up to 2 m is still the same shot.
    [Tolerance(2)]
    public struct RifleShot
    {
        public FxVec3 From, To;
        public ObjectId Target;
        public bool IsHeadShot;
    }

    /// <summary>
    /// A first-person player whose shots land where they were aimed. WASD walks, Space jumps, the mouse looks around
    /// while its right button is held, and its left button fires.
    /// </summary>
    [RequireComponent(typeof(LockstrideMotor)), Raises(typeof(RifleShot))]
    public class Rifleman : Predicted<RifleInput, RifleState>, IEventListener<RifleShot>
    {
        /// <summary>The tags of the prefab's two hitboxes.</summary>
        public const int HeadTag = 1, BodyTag = 2;

        const float DegreesPerPixel = 0.15f, TracerSeconds = 0.1f;

        [SerializeField] Fx eyeHeight = 1.8m, range = 100, cooldown = 0.15m;
        [SerializeField] int health = 100, headDamage = 50, bodyDamage = 20;
        [SerializeField] Transform head, tracer;

        // Only the visible instance uses these, so they can be anything.
        float yaw, pitch;
        bool isLooking;
        RifleShot lastShot;
        double tracerEnds;

        public void OnEvent(in RifleShot shot, in EventInfo info)
        {
            // A rival's shot arrives when that rival is drawn firing it.
            if (info.IsFirst) (lastShot, tracerEnds) = (shot, Time.unscaledTimeAsDouble + TracerSeconds);
        }

        protected override void UpdateInput(ref RifleInput input)
        {
            SetLooking(LockstrideInput.GetKey(KeyCode.Mouse1));
            if (isLooking)
            {
                Vector2 moved = LockstrideInput.MouseDelta;
                yaw = (yaw + moved.x * DegreesPerPixel) % 360;
                pitch = Math.Clamp(pitch - moved.y * DegreesPerPixel, -89, 89);
            }
            (input.X, input.Z) = (LockstrideInput.Horizontal, LockstrideInput.Vertical);
            (input.Yaw, input.Pitch) = (Angle.FromDegrees(yaw), Angle.FromDegrees(pitch));
            input.Jump = LockstrideInput.GetKeyDown(KeyCode.Space);
            input.Fire = LockstrideInput.GetKeyDown(KeyCode.Mouse0);
        }

        protected override void OnCreate(ref RifleState state, Sim sim) => state.Home = sim.Position;

        protected override void Simulate(in RifleInput input, ref RifleState state, Sim sim)
        {
            (sim.Rotation, state.Pitch) = (FxQuat.FromYawDegrees(input.Yaw.Degrees), input.Pitch);
            sim.Motor.Step(sim.Rotation * FxVec3.ClampMagnitude(new FxVec3(input.X, 0, input.Z), 1), input.Jump);

            state.Cooldown = Fx.Max(state.Cooldown - sim.Delta, 0);
            if (!input.Fire || state.Cooldown > 0) return;
            state.Cooldown = cooldown;
            Fire(FxQuat.Euler(input.Pitch.Degrees, input.Yaw.Degrees, 0) * FxVec3.Forward, ref state, sim);
        }

        void Fire(FxVec3 aim, ref RifleState state, Sim sim)
        {
            // The world as this player saw it when they clicked, their own eye included.
            Rewound seen = sim.Rewind(sim.Owner);
            if (!seen.TryGetObject(sim.Id, out SeenObject me)) return;
            FxVec3 eye = me.Pose.position + FxVec3.Up * eyeHeight;
            bool hasHit = seen.CastRay(eye, aim, range, out Hit hit, QueryFilter.Ignoring(sim.Id));

            var shot = new RifleShot { From = eye, To = hasHit ? hit.Point : eye + aim * range };
            if (hit.Collider.Kind == ColliderKind.Hitbox && sim.Has<Rifleman>(hit.Object))
            {
                (shot.Target, shot.IsHeadShot) = (hit.Object, hit.Tag == HeadTag);
                ref RifleState target = ref sim.State<RifleState>(hit.Object);
                target.Damage += shot.IsHeadShot ? headDamage : bodyDamage;
                if (target.Damage >= health)
                {
                    (target.Damage, state.Kills) = (0, state.Kills + 1);
                    // After a teleport, shots that were aimed at where the target was no longer hit it.
                    sim.Object(hit.Object).Teleport(new FxPose(target.Home));
                }
            }
            sim.Raise(shot);
        }

        protected override void OnShown() => (yaw, pitch, tracerEnds) = (0, 0, 0);

        protected override void OnHidden() => SetLooking(false);

        // A free cursor would wander onto the overlay, and a shot would click it.
        void SetLooking(bool value)
        {
            if (value != isLooking) Cursor.lockState = value ? CursorLockMode.Locked : CursorLockMode.None;
            isLooking = value;
        }

        protected override void UpdateView(in RifleState state, RifleState? verified)
        {
            // The owner's aim follows the mouse on every frame. A rival's is blended between ticks, as its pose is.
            Quaternion aim = IsOwner
                ? Quaternion.Euler(pitch, yaw, 0)
                : View.Graphics.rotation * Quaternion.Euler((float)BlendedState.Pitch.Degrees, 0, 0);
            head.SetPositionAndRotation(View.Graphics.position + Vector3.up * (float)eyeHeight, aim);
            if (IsOwner && Camera.main != null) Camera.main.transform.SetPositionAndRotation(head.position, aim);

            tracer.gameObject.SetActive(Time.unscaledTimeAsDouble < tracerEnds);
            if (!tracer.gameObject.activeSelf) return;
            // It starts below the eye, from where it would be seen end on.
            FxVec3 muzzle = lastShot.From - FxVec3.Up * 0.2m, path = lastShot.To - muzzle;
            tracer.SetPositionAndRotation((muzzle + path / 2).ToVector3(), FxQuat.LookRotation(path).ToQuaternion());
            float width = lastShot.IsHeadShot ? 0.05f : 0.02f;
            tracer.localScale = new Vector3(width, width, (float)path.Magnitude);
        }
    }
}
