//! `shaderc_compilation_result_t`.

use std::ffi::{CString, c_char};

use glkiln::{Diagnostic, Error, ErrorKind, MessageFormat};

/// The code of the error for a source whose stage nothing says.
const UNKNOWN_STAGE: &str = "E0150";

/// `shaderc_compilation_status`
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub enum Status {
    #[default]
    Success = 0,
    InvalidStage = 1,
    CompilationError = 2,
    InternalError = 3,
    NullResultObject = 4,
    InvalidAssembly = 5,
}

#[derive(Default)]
pub struct Outcome {
    status: Status,
    /// Words, so that SPIR-V is aligned. A NUL follows the bytes.
    output: Vec<u32>,
    length: usize,
    errors: usize,
    warnings: usize,
    messages: CString,
}

impl Outcome {
    pub fn new(output: &[u8], diagnostics: &[Diagnostic]) -> Outcome {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let messages: String =
            diagnostics.iter().map(|it| it.render(MessageFormat::Glslc, false) + "\n").collect();
        Outcome {
            status: Status::Success,
            output: [output, &[0; 4]]
                .concat()
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_ne_bytes)
                .collect(),
            length: output.len(),
            errors,
            warnings: diagnostics.len() - errors,
            messages: CString::new(messages).unwrap_or_default(),
        }
    }

    pub fn failure(error: Error) -> Outcome {
        let status = match error.kind() {
            ErrorKind::Internal => Status::InternalError,
            _ if error.diagnostics().iter().any(|it| it.code == UNKNOWN_STAGE) => Status::InvalidStage,
            _ => Status::CompilationError,
        };
        Outcome { status, ..Outcome::new(&[], error.diagnostics()) }
    }

    pub fn refusal(status: Status, file: &str, message: &str) -> Outcome {
        let messages = CString::new(format!("{file}: error: {message}\n")).unwrap_or_default();
        Outcome { status, errors: 1, messages, ..Outcome::new(&[], &[]) }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_release(_: Option<Box<Outcome>>) {}

macro_rules! getters {
    ($($name:ident -> $ty:ty = |$it:ident| $value:expr, or $for_null:expr;)*) => {$(
        #[unsafe(export_name = concat!("shaderc_result_get_", stringify!($name)))]
        pub extern "C" fn $name(result: Option<&Outcome>) -> $ty {
            result.map_or($for_null, |$it| $value)
        }
    )*};
}

getters! {
    length -> usize = |it| it.length, or 0;
    num_warnings -> usize = |it| it.warnings, or 0;
    num_errors -> usize = |it| it.errors, or 0;
    compilation_status -> Status = |it| it.status, or Status::NullResultObject;
    bytes -> *const c_char = |it| it.output.as_ptr().cast(), or c"".as_ptr();
    error_message -> *const c_char = |it| it.messages.as_ptr(), or c"".as_ptr();
}
