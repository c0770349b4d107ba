//! `glkiln init`.

use std::path::Path;

use crate::terminal::note;
use crate::{Failure, files};

const STARTER: [(&str, &str); 3] = [
    ("kiln.toml", include_str!("starter/kiln.toml")),
    ("sprite.glsl", include_str!("starter/sprite.glsl")),
    ("lib/color.glsl", include_str!("starter/lib/color.glsl")),
];

pub(crate) fn init(folder: &Path) -> Result<(), Failure> {
    let starter = STARTER.map(|(name, text)| (folder.join(name), text));
    if let Some((path, _)) = starter.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Failure::usage(format!("{} exists already, so nothing was written", path.display())));
    }
    files::write_all(&starter, &[])?;
    note(format!("wrote a manifest and a shader; now run: glkiln cook {}", starter[0].0.display()));
    Ok(())
}
