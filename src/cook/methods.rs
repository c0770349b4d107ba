//! What the manifest and the command line share.

use crate::reflect::Reflection;

impl Reflection {
    /// The text of the file that `--reflect` writes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("reflection holds only text and numbers") + "\n"
    }
}
