//! shaderc's include callbacks, as a loader.

use std::collections::HashMap;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::sync::Mutex;

use glkiln::{Include, Loader, SourceText};

use crate::bytes;

/// `shaderc_include_result`. With no name, `content` says why the file cannot be had.
#[repr(C)]
pub struct Found {
    name: *const c_char,
    name_length: usize,
    content: *const c_char,
    content_length: usize,
    user: *mut c_void,
}

pub type Resolve =
    unsafe extern "C" fn(*mut c_void, *const c_char, c_int, *const c_char, usize) -> *mut Found;
pub type Release = unsafe extern "C" fn(*mut c_void, *mut Found);

#[derive(Default)]
pub struct Includes {
    callbacks: Option<(Resolve, Option<Release>, *mut c_void)>,
    /// How deep each file was included, which the callback is told.
    depths: Mutex<HashMap<String, usize>>,
}

// A compile calls its loader only on its own thread, as shaderc does.
unsafe impl Send for Includes {}
unsafe impl Sync for Includes {}

impl Includes {
    pub fn new(resolve: Option<Resolve>, release: Option<Release>, user: *mut c_void) -> Includes {
        Includes { callbacks: resolve.map(|resolve| (resolve, release, user)), ..Includes::default() }
    }
}

/// Each compile starts with no depths.
impl Clone for Includes {
    fn clone(&self) -> Includes {
        Includes { callbacks: self.callbacks, ..Includes::default() }
    }
}

impl Loader for Includes {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        let (resolve, release, user) =
            self.callbacks.ok_or_else(|| io::Error::other("no include callback is set"))?;
        let mut depths = self.depths.lock().map_err(|_| io::ErrorKind::Other)?;
        let depth = depths.get(include.from).map_or(1, |depth| depth + 1);
        let (path, from) = (CString::new(include.path)?, CString::new(include.from)?);
        let ask = |system: bool| {
            let pointer = unsafe { resolve(user, path.as_ptr(), system.into(), from.as_ptr(), depth) };
            let found = unsafe { pointer.as_ref() }.ok_or(io::ErrorKind::NotFound)?;
            let name = String::from_utf8_lossy(unsafe { bytes(found.name, found.name_length) });
            let file = SourceText::from_bytes(name, unsafe { bytes(found.content, found.content_length) });
            release.into_iter().for_each(|release| unsafe { release(user, pointer) });
            if file.name.is_empty() { Err(io::Error::other(file.text.to_string())) } else { Ok(file) }
        };
        // What is not found beside the file is sought as one in angle brackets would be.
        let file = ask(include.system)
            .or_else(|error| if include.system { Err(error) } else { ask(true).map_err(|_| error) })?;
        depths.insert(file.name.to_string(), depth);
        Ok(file)
    }
}
