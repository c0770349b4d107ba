//! What C passes in.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::{io, ptr, slice};

use glkiln::request::{File, Options, Request, refusal};
use glkiln::{Error, Include, Loader, NoIncludes, SourceText};

/// One file, in UTF-8.
#[repr(C)]
pub struct glkiln_source {
    /// Such as "lit.frag", which also gives the stage.
    pub name: *const c_char,
    pub text: *const c_char,
    /// The bytes in `text`, or 0 if it ends with a NUL.
    pub length: usize,
}

/// Finds an include or a module: `path` as the file `from` names it, in angle brackets if `system`.
/// It fills `found` and returns true, or returns false. `found` is copied before the next call.
/// It is called only on the thread of the request, and before that returns.
pub type glkiln_include = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        path: *const c_char,
        from: *const c_char,
        system: bool,
        found: *mut glkiln_source,
    ) -> bool,
>;

/// The sources of one program, and what to do with them.
#[repr(C)]
pub struct glkiln_request {
    pub sources: *const glkiln_source,
    pub source_count: usize,
    /// A JSON object with `target`, `reflect` and the options of a manifest. NULL gives the defaults.
    pub options: *const c_char,
    /// NULL refuses every include.
    pub include: glkiln_include,
    /// It is passed to `include`.
    pub user: *mut c_void,
}

unsafe fn text<'a>(pointer: *const c_char, length: usize, what: &str) -> Result<&'a str, String> {
    let bytes = match length {
        _ if pointer.is_null() => return Err(format!("{what} is NULL")),
        0 => unsafe { CStr::from_ptr(pointer) }.to_bytes(),
        _ => unsafe { slice::from_raw_parts(pointer.cast(), length) },
    };
    str::from_utf8(bytes).map_err(|error| format!("{what} is not UTF-8: {error}"))
}

unsafe fn file(source: &glkiln_source) -> Result<File, String> {
    let name = unsafe { text(source.name, 0, "the name of a source") }?;
    let text = unsafe { text(source.text, source.length, &format!("the text of `{name}`")) }?;
    Ok(File { name: name.to_owned(), text: text.to_owned(), stage: None })
}

pub unsafe fn options(json: *const c_char) -> Result<Options, Error> {
    if json.is_null() {
        Ok(Options::default())
    } else {
        Options::parse(unsafe { text(json, 0, "`options`") }.map_err(refusal)?)
    }
}

pub unsafe fn read(request: *const glkiln_request) -> Result<(Request, Arc<dyn Loader>), Error> {
    let request = unsafe { request.as_ref() }.ok_or_else(|| refusal("`request` is NULL"))?;
    if request.sources.is_null() {
        return Err(refusal("`sources` is NULL"));
    }
    let sources = unsafe { slice::from_raw_parts(request.sources, request.source_count) };
    let sources =
        sources.iter().map(|source| unsafe { file(source) }).collect::<Result<_, _>>().map_err(refusal)?;
    let loader: Arc<dyn Loader> = match request.include {
        Some(_) => Arc::new(Callback(request.include, request.user)),
        None => Arc::new(NoIncludes),
    };
    Ok((Request { sources, options: unsafe { options(request.options) }? }, loader))
}

struct Callback(glkiln_include, *mut c_void);

// A compile calls its loader only on its own thread, and no program keeps one.
unsafe impl Send for Callback {}
unsafe impl Sync for Callback {}

impl Loader for Callback {
    fn load(&self, include: &Include<'_>) -> io::Result<SourceText> {
        let (path, from) = (std::ffi::CString::new(include.path)?, std::ffi::CString::new(include.from)?);
        let mut found = glkiln_source { name: path.as_ptr(), text: ptr::null(), length: 0 };
        if !self.0.is_some_and(|find| unsafe {
            find(self.1, path.as_ptr(), from.as_ptr(), include.system, &mut found)
        }) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let File { name, text, .. } = unsafe { file(&found) }.map_err(io::Error::other)?;
        Ok(SourceText::new(name, text))
    }
}
