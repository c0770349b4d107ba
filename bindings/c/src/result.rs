//! What C gets back.

use std::ffi::{c_char, c_void};
use std::ptr;

use glkiln::request::Response;
use glkiln::{ErrorKind, MessageFormat};

/// How a call ended.
#[repr(C)]
pub enum glkiln_status {
    GLKILN_OK = 0,
    /// The shader has errors, or the target cannot express it.
    GLKILN_SHADER_ERROR = 1,
    /// The request makes no sense: a NULL, text that is not UTF-8, an unknown option.
    GLKILN_USAGE_ERROR = 2,
    /// A fault in glkiln.
    GLKILN_INTERNAL_ERROR = 3,
}

/// The code of one stage.
#[repr(C)]
pub struct glkiln_shader {
    /// Such as "fragment".
    pub stage: *const c_char,
    /// NULL, unless a ray-tracing stage has several shaders.
    pub name: *const c_char,
    /// Text or SPIR-V. It is aligned for reading as words, and followed by a NUL.
    pub code: *const c_void,
    /// In bytes.
    pub size: usize,
}

/// An error or a warning.
#[repr(C)]
pub struct glkiln_diagnostic {
    pub is_error: bool,
    /// Such as "E0312".
    pub code: *const c_char,
    pub message: *const c_char,
    /// NULL if it has no place.
    pub file: *const c_char,
    /// From 1.
    pub line: u32,
    pub column: u32,
    /// All of it, with the lines of source, for people.
    pub rendered: *const c_char,
}

/// What came of a call. It is never NULL, and `glkiln_result_free` frees it.
#[repr(C)]
pub struct glkiln_result {
    pub status: glkiln_status,
    /// In pipeline order.
    pub shaders: *const glkiln_shader,
    pub shader_count: usize,
    pub diagnostics: *const glkiln_diagnostic,
    pub diagnostic_count: usize,
    /// As JSON, or NULL unless the option `reflect` asked.
    pub reflection: *const c_char,
    /// The library's own.
    pub storage: *mut c_void,
}

/// What a result points into.
#[derive(Default)]
struct Storage {
    buffers: Vec<Vec<u32>>,
    shaders: Vec<glkiln_shader>,
    diagnostics: Vec<glkiln_diagnostic>,
}

impl Storage {
    fn keep(&mut self, bytes: impl AsRef<[u8]>) -> *const c_char {
        let mut padded = bytes.as_ref().to_vec();
        padded.extend([0; 4]);
        self.buffers.push(padded.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect());
        self.buffers[self.buffers.len() - 1].as_ptr().cast()
    }
}

impl glkiln_result {
    pub(crate) fn new(response: Response) -> glkiln_result {
        let mut storage = Box::<Storage>::default();
        for shader in &response.shaders {
            let (stage, code) = (storage.keep(shader.stage().name()), storage.keep(shader.bytes()).cast());
            let name = shader.name().map_or(ptr::null(), |name| storage.keep(name));
            storage.shaders.push(glkiln_shader { stage, name, code, size: shader.bytes().len() });
        }
        for found in &response.diagnostics {
            let place = found.location.as_ref();
            let diagnostic = glkiln_diagnostic {
                is_error: found.is_error(),
                code: storage.keep(found.code),
                message: storage.keep(&found.message),
                file: place.map_or(ptr::null(), |place| storage.keep(&place.file)),
                line: place.map_or(0, |place| place.line),
                column: place.map_or(0, |place| place.column),
                rendered: storage.keep(found.render(MessageFormat::Human, false)),
            };
            storage.diagnostics.push(diagnostic);
        }
        glkiln_result {
            status: match response.error {
                None => glkiln_status::GLKILN_OK,
                Some(ErrorKind::Shader) => glkiln_status::GLKILN_SHADER_ERROR,
                Some(ErrorKind::Usage) => glkiln_status::GLKILN_USAGE_ERROR,
                Some(_) => glkiln_status::GLKILN_INTERNAL_ERROR,
            },
            shaders: storage.shaders.as_ptr(),
            shader_count: storage.shaders.len(),
            diagnostics: storage.diagnostics.as_ptr(),
            diagnostic_count: storage.diagnostics.len(),
            reflection: response
                .reflection
                .map_or(ptr::null(), |reflection| storage.keep(reflection.to_json())),
            storage: Box::into_raw(storage).cast(),
        }
    }

    /// `storage` must be as [`glkiln_result::new`] left it.
    pub(crate) unsafe fn free(self) {
        drop(unsafe { Box::from_raw(self.storage.cast::<Storage>()) });
    }
}
