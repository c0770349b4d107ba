//! glkiln as WebAssembly. Texts cross as UTF-8, and `js/index.js` is the other half.

#![cfg(target_family = "wasm")]

use std::io;
use std::sync::Arc;

use glkiln::request::{Request, Response};
use glkiln::{Include, Loader, SourceText};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Makes the request the host's next text, and returns its length.
    safe fn request() -> usize;
    /// Makes the file's name, a NUL and its content the host's next text, and returns the length. 0 is for none.
    fn find(path: *const u8, path_length: usize, from: *const u8, from_length: usize, system: bool) -> usize;
    /// Copies the host's next text.
    fn take(to: *mut u8);
    fn respond(json: *const u8, length: usize);
}

fn text_from_host(length: usize) -> String {
    let mut bytes = vec![0; length];
    unsafe { take(bytes.as_mut_ptr()) };
    String::from_utf8(bytes).unwrap_or_default()
}

struct Host;

impl Loader for Host {
    fn load(&self, &Include { path, from, system, .. }: &Include<'_>) -> io::Result<SourceText> {
        let found =
            text_from_host(unsafe { find(path.as_ptr(), path.len(), from.as_ptr(), from.len(), system) });
        let (name, text) = found.split_once('\0').ok_or(io::ErrorKind::NotFound)?;
        Ok(SourceText::new(name, text))
    }
}

#[unsafe(no_mangle)]
extern "C" fn compile() {
    let response = Request::parse(&text_from_host(request()))
        .map_or_else(Response::from, |it| it.compile(Arc::new(Host)));
    let json = response.to_json();
    unsafe { respond(json.as_ptr(), json.len()) };
}
