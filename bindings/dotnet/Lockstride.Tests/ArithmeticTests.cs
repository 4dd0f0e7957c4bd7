using System;
using System.Globalization;
using Lockstride.Interop;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>Whatever C# computes itself, it computes to the library's bits.</summary>
    internal static unsafe class ArithmeticTests
    {
        [Test]
        private static void NumbersAgreeOnAMillionSeededCases()
        {
            var cases = new Cases(1);
            for (int index = 0; index < 1_000_000; index++)
            {
                Fx a = cases.Number(), b = cases.Number();
                CompareOne(a);
                CompareTwo(a, b);
                CompareThree(a, b, cases.Number());
            }
        }

        [Test]
        private static void NumbersAgreeOnEveryCombinationOfEdgeValues()
        {
            foreach (Fx a in Cases.Edges)
            {
                CompareOne(a);
                foreach (Fx b in Cases.Edges)
                {
                    CompareTwo(a, b);
                    foreach (Fx c in Cases.Edges) CompareThree(a, b, c);
                }
            }
        }

        [Test]
        private static void VectorsRotationsAndPosesAgreeOnSeededCases()
        {
            var cases = new Cases(2);
            for (int index = 0; index < 50_000; index++)
            {
                FxVec3 a = cases.Vector(), b = cases.Vector();
                CompareVectors(a, b, cases.Number());
                ComparePoses(new FxPose(a, cases.Quaternion()), new FxPose(b, cases.Quaternion()));
            }
        }

        [Test]
        private static void VectorsRotationsAndPosesAgreeOnEdgeValues()
        {
            foreach (Fx a in Cases.Edges)
            {
                foreach (Fx b in Cases.Edges)
                {
                    CompareVectors(new FxVec3(a, a, a), new FxVec3(b, b, b), b);
                    CompareVectors(new FxVec3(a, 0, 0), new FxVec3(b, a, b), b);
                    CompareVectors(new FxVec3(a, a, b), new FxVec3(a, a, -b), a);
                    var pose = new FxPose(new FxVec3(a, b, a), new FxQuat(a, a, b, b));
                    ComparePoses(pose, new FxPose(new FxVec3(b, b, a), new FxQuat(a, a, b, -b)));
                }
            }
            Check.Equal(Api.lks_quat_identity(), FxQuat.Identity);
            Check.Equal(Api.lks_pose_identity(), FxPose.Identity);
        }

        [Test]
        private static void AnEstimatedLengthIsExactOrIsNotUsed()
        {
            var (cases, used) = (new Cases(6), 0);
            for (int index = 0; index < 200_000; index++)
            {
                // The estimate is worst for the longest results, and whole results are the easiest to get wrong.
                Fx length = Fx.FromRaw((long)(cases.Bits() >> 24 >> (index % 3 * 8))), side = cases.Number();
                FxVec3 vector = index % 4 == 0 ? new FxVec3(3, -4, 0) * side : cases.Vector();
                Check.True(Api.lks_vec3_with_length(vector, length) == vector.WithMagnitude(length));
                Check.True(Api.lks_vec3_clamp_magnitude(vector, length) == FxVec3.ClampMagnitude(vector, length));
                if (Rescale.TryToLength(vector, length.raw, out _)) used++;
            }
            Check.True(used > 180_000 && used < 199_000, $"it was used {used} times");
        }

        [Test]
        private static void FloatsConvertAlike()
        {
            var cases = new Cases(3);
            double[] odd = { double.NaN, 1 / 0.0, -1 / 0.0, double.Epsilon, -0.0, 2147483648, -2147483648 };
            for (int index = 0; index < 200_000; index++)
            {
                double near = cases.Number().ToDouble() / (1 << (index % 4));
                double any = index < odd.Length ? odd[index] : BitConverter.Int64BitsToDouble((long)cases.Bits());
                Same(Api.lks_fx_from_double(near), (Fx)near, "FromDouble", Fx.FromDouble(near));
                Same(Api.lks_fx_from_double(any), (Fx)any, "FromDouble", Fx.FromDouble(any));
                Same(Api.lks_fx_from_double((float)near), (Fx)(float)near, "FromFloat", Fx.FromDouble(near));
            }
        }

        [Test]
        private static void ADecimalIsTheSameAsItsText()
        {
            var cases = new Cases(4);
            for (int index = 0; index < 30_000; index++)
            {
                ulong bits = cases.Bits(), low = (ulong)cases.Number().raw;
                int high = bits % 2 == 0 ? 0 : (int)cases.Number().raw;
                var value = new decimal((int)low, (int)(low >> 32), high, (bits & 2) != 0, (byte)((bits >> 8) % 29));
                string text = value.ToString(CultureInfo.InvariantCulture);
                if (!Fx.TryParse(text, out Fx expected)) expected = value < 0 ? Fx.MinValue : Fx.MaxValue;
                Check.Equal(expected.raw, ((Fx)value).raw, text);
            }
        }

        [Test]
        private static void EveryAxisAndAngleReadsAlike()
        {
            for (int raw = 0; raw <= ushort.MaxValue; raw++)
            {
                Same(Api.lks_axis_to_fx((short)raw), new Axis { raw = (short)raw }, "Axis", raw);
                Same(Api.lks_angle_degrees((ushort)raw), new Angle { raw = (ushort)raw }.Degrees, "Angle", raw);
            }
        }

        [Test]
        private static void RandomStreamsAgree()
        {
            var cases = new Cases(5);
            for (int index = 0; index < 50_000; index++)
            {
                Fx a = cases.Number(), b = cases.Number();
                Rng native = Api.lks_rng_from_stream((ulong)a.raw, (ulong)b.raw),
                    managed = Rng.FromStream((ulong)a.raw, (ulong)b.raw);
                Check.True(Api.lks_rng_next_u64(&native) == managed.NextUInt64());
                Check.True(Api.lks_rng_next_u32(&native) == managed.NextUInt32());
                Check.True(Api.lks_rng_next_fx(&native) == managed.NextFx());
                Check.True(Api.lks_rng_below(&native, (ulong)a.raw) == managed.Below((ulong)a.raw));
                Check.True(Api.lks_rng_range(&native, (int)a, (int)b) == managed.Range((int)a, (int)b));
                Check.True(Api.lks_rng_range_fx(&native, a, b) == managed.Range(a, b));
                Check.True(Api.lks_rng_chance(&native, a) != 0 == managed.Chance(a));
                Check.True(native.state == managed.state);
            }
        }

        private static void CompareOne(Fx a)
        {
            Same(Api.lks_fx_from_int((int)a.raw), (int)a.raw, "from int", a);
            Same(Api.lks_fx_to_int(a), (int)a, "to int", a);
            Same(Api.lks_fx_round_to_int(a), Fx.RoundToInt(a), "RoundToInt", a);
            Same(Api.lks_fx_abs(a), Fx.Abs(a), "Abs", a);
            Same(Api.lks_fx_signum(a), Fx.Sign(a), "Sign", a);
            Same(Api.lks_fx_floor(a), Fx.Floor(a), "Floor", a);
            Same(Api.lks_fx_ceil(a), Fx.Ceil(a), "Ceil", a);
            Same(Api.lks_fx_round(a), Fx.Round(a), "Round", a);
            Same(Api.lks_fx_trunc(a), Fx.Truncate(a), "Truncate", a);
            Same(Api.lks_fx_fract(a), Fx.Fraction(a), "Fraction", a);
            Same(Api.lks_fx_sqrt(a), Fx.Sqrt(a), "Sqrt", a);
            Same(Api.lks_axis_from_fx(a), Axis.FromFx(a).raw, "Axis.FromFx", a);
            Same(Api.lks_angle_from_degrees(a), Angle.FromDegrees(a).raw, "Angle.FromDegrees", a);
            Same(BitsOf(Api.lks_fx_to_double(a)), BitsOf(a.ToDouble()), "ToDouble", a);
        }

        private static void CompareTwo(Fx a, Fx b)
        {
            Same(Api.lks_fx_add(a, b), a + b, "+", a, b);
            Same(Api.lks_fx_sub(a, b), a - b, "-", a, b);
            Same(Api.lks_fx_mul(a, b), a * b, "*", a, b);
            Same(Api.lks_fx_div(a, b), a / b, "/", a, b);
            Same(Api.lks_fx_rem(a, b), a % b, "%", a, b);
            Same(Api.lks_fx_rem_euclid(a, b), Fx.Repeat(a, b), "Repeat", a, b);
            Same(Api.lks_fx_from_ratio((int)a, (int)b), Fx.FromRatio((int)a, (int)b), "FromRatio", a, b);
        }

        private static void CompareThree(Fx a, Fx b, Fx c)
        {
            Same(Api.lks_fx_mul_div(a, b, c), Fx.MulDiv(a, b, c), "MulDiv", a, b, c);
            Same(Api.lks_fx_clamp(a, b, c), Fx.Clamp(a, b, c), "Clamp", a, b, c);
            Same(Api.lks_fx_lerp(a, b, c), Fx.Lerp(a, b, c), "Lerp", a, b, c);
            Same(Api.lks_fx_lerp_unclamped(a, b, c), Fx.LerpUnclamped(a, b, c), "LerpUnclamped", a, b, c);
            Same(Api.lks_fx_move_towards(a, b, c), Fx.MoveTowards(a, b, c), "MoveTowards", a, b, c);
        }

        private static void CompareVectors(FxVec3 a, FxVec3 b, Fx t)
        {
            string differs =
                Api.lks_vec3_make(a.x, b.y, t) != new FxVec3(a.x, b.y, t) ? "new"
                : Api.lks_vec3_add(a, b) != a + b ? "+"
                : Api.lks_vec3_sub(a, b) != a - b ? "-"
                : Api.lks_vec3_neg(a) != -a ? "negation"
                : Api.lks_vec3_mul(a, t) != t * a ? "*"
                : Api.lks_vec3_div(a, t) != a / t ? "/"
                : Api.lks_vec3_scale(a, b) != FxVec3.Scale(a, b) ? "Scale"
                : Api.lks_vec3_abs(a) != FxVec3.Abs(a) ? "Abs"
                : Api.lks_vec3_min(a, b) != FxVec3.Min(a, b) ? "Min"
                : Api.lks_vec3_max(a, b) != FxVec3.Max(a, b) ? "Max"
                : Api.lks_vec3_dot(a, b) != FxVec3.Dot(a, b) ? "Dot"
                : Api.lks_vec3_cross(a, b) != FxVec3.Cross(a, b) ? "Cross"
                : Api.lks_vec3_length(a) != a.Magnitude ? "Magnitude"
                : Api.lks_vec3_length_squared(a) != a.SqrMagnitude ? "SqrMagnitude"
                : Api.lks_vec3_distance(a, b) != FxVec3.Distance(a, b) ? "Distance"
                : Api.lks_vec3_clamp_magnitude(a, t) != FxVec3.ClampMagnitude(a, t) ? "ClampMagnitude"
                : Api.lks_vec3_normalize(a) != a.Normalized ? "Normalized"
                : Api.lks_vec3_with_length(a, t) != a.WithMagnitude(t) ? "WithMagnitude"
                : Api.lks_vec3_lerp(a, b, t) != FxVec3.Lerp(a, b, t) ? "Lerp"
                : Api.lks_vec3_lerp_unclamped(a, b, t) != FxVec3.LerpUnclamped(a, b, t) ? "LerpUnclamped"
                : null;
            if (differs != null) throw new CheckException($"FxVec3 {differs} differs for {a}, {b}, {t}");
        }

        private static void ComparePoses(FxPose a, FxPose b)
        {
            string differs =
                Api.lks_quat_mul(a.rotation, b.rotation) != a.rotation * b.rotation ? "FxQuat *"
                : Api.lks_quat_rotate(a.rotation, b.position) != a.rotation * b.position ? "FxQuat * FxVec3"
                : Api.lks_quat_inverse(a.rotation) != a.rotation.Inverse ? "FxQuat.Inverse"
                : Api.lks_quat_dot(a.rotation, b.rotation) != FxQuat.Dot(a.rotation, b.rotation) ? "FxQuat.Dot"
                : Api.lks_pose_at(a.position) != new FxPose(a.position) ? "new FxPose"
                : Api.lks_pose_mul(a, b) != a * b ? "FxPose *"
                : Api.lks_pose_inverse(a) != a.Inverse ? "FxPose.Inverse"
                : Api.lks_pose_transform_point(a, b.position) != a.TransformPoint(b.position) ? "TransformPoint"
                : Api.lks_pose_inverse_transform_point(a, b.position) != a.InverseTransformPoint(b.position)
                    ? "InverseTransformPoint"
                : null;
            if (differs != null) throw new CheckException($"{differs} differs for {a} and {b}");
        }

        private static Fx BitsOf(double value) => Fx.FromRaw(BitConverter.DoubleToInt64Bits(value));

        private static void Same(Fx native, Fx managed, string what, Fx a, Fx b = default, Fx c = default)
        {
            if (native.raw == managed.raw) return;
            throw new CheckException($"{what} of raw {a.raw}, {b.raw}, {c.raw} is {managed.raw}, not {native.raw}");
        }
    }
}
