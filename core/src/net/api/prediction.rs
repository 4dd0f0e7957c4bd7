//! What a client predicts.

/// When a client predicts the objects of a prefab. In every mode it predicts those that a local
/// player owns, and those that touch or are joined to a predicted object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("prediction culling", "GhostMode"))]
pub enum PredictionMode {
    /// Within the [prediction radius](crate::session::Session::set_prediction_radius), or anywhere
    /// if there is none. Targets of [`RewindMode::Predicted`](crate::world::RewindMode::Predicted)
    /// are predicted anywhere, since shots would miss them otherwise.
    #[default]
    Near,
    /// At any distance: for a ball that all watch, or an object whose place means nothing.
    Always,
    /// At no distance: for debris, or a crowd that is dear to simulate.
    #[doc(alias("Never", "Interpolated"))]
    OnContact,
}
