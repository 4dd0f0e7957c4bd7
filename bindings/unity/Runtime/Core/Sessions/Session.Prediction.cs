using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Session
    {
        /// <summary>
        /// Has a client predict only what is within this many metres of its players, or everything with zero. The rest
        /// is culled: simulated only on verified ticks, and drawn from those. It cannot cause a desync.
        /// </summary>
        public void SetPredictionRadius(Fx radius) => Api.lks_session_set_prediction_radius(Handle, radius);

        /// <summary>Says when a client predicts the objects of one prefab.</summary>
        public void SetPrefabPrediction(PrefabId prefab, PredictionMode mode) =>
            Api.lks_session_set_prefab_prediction(Handle, prefab, mode);

        /// <summary>Whether the predicted ticks have skipped the object, so that it is as the verified tick left it.</summary>
        public bool IsCulled(ObjectId id)
        {
            uint isCulled;
            Api.lks_session_is_culled(Handle, id, &isCulled);
            return isCulled != 0;
        }

        /// <summary>
        /// Has a client keep each update within this time, or stops with 0. While its rollbacks would take longer, it
        /// adds input delay, up to <see cref="SessionSettings.MaxInputDelayUs"/>, and beyond that shrinks its radius.
        /// </summary>
        public void SetFrameBudget(uint budgetUs) => Api.lks_session_set_frame_budget(Handle, budgetUs);
    }
}
