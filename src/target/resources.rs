//! Resource limits: the values of the `gl_Max*` constants.

/// The resources of the device that shaders are checked against.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources {}

impl Resources {
    /// The value of the constant of this name, such as `gl_MaxPatchVertices`, with the user's override.
    pub(crate) fn get(&self, _constant: &str, _language: &super::Language) -> i32 {
        32
    }

    /// The value that the user has set for this constant, if any.
    pub(crate) fn overridden(&self, _constant: &str) -> Option<i32> {
        None
    }
}
