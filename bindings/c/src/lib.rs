//! glkiln's C interface. `include/glkiln.h` is generated from this crate, and its preamble has the rules for pointers.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod request;
mod result;

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glkiln::request::{Response, compile_program, refusal};
use glkiln::{Error, ErrorKind, Program};
pub use request::{glkiln_request, glkiln_source};
pub use result::{glkiln_result, glkiln_status};

/// A program that has been read and checked. Any number of threads may compile it at once.
pub struct glkiln_program(Program);

/// No panic may cross into C.
fn answer(work: impl FnOnce() -> Result<Response, Error>) -> *mut glkiln_result {
    let attempt =
        catch_unwind(AssertUnwindSafe(|| glkiln_result::new(work().unwrap_or_else(Response::from))));
    Box::into_raw(Box::new(attempt.unwrap_or_else(|_| {
        let mut response =
            Response::from(refusal("glkiln failed: please report it with the shader and the options"));
        response.error = Some(ErrorKind::Internal);
        glkiln_result::new(response)
    })))
}

/// Compiles one program for one target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glkiln_compile(request: *const glkiln_request) -> *mut glkiln_result {
    answer(|| {
        let (request, loader) = unsafe { request::read(request) }?;
        Ok(request.compile(loader))
    })
}

/// Reads and checks a program once, for many targets. `*program` is NULL if that fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glkiln_load(
    request: *const glkiln_request,
    program: *mut *mut glkiln_program,
) -> *mut glkiln_result {
    answer(|| {
        if program.is_null() {
            return Err(refusal("`program` is NULL"));
        }
        unsafe { program.write(std::ptr::null_mut()) };
        let (request, loader) = unsafe { request::read(request) }?;
        let loaded = request.load(loader)?;
        let response = Response::from(&loaded);
        unsafe { program.write(Box::into_raw(Box::new(glkiln_program(loaded)))) };
        Ok(response)
    })
}

/// Compiles a loaded program. `options` has the target, `spec` and the other options about the output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glkiln_program_compile(
    program: *const glkiln_program,
    options: *const c_char,
) -> *mut glkiln_result {
    answer(|| {
        let program = unsafe { program.as_ref() }.ok_or_else(|| refusal("`program` is NULL"))?;
        Ok(compile_program(&program.0, &unsafe { request::options(options) }?))
    })
}

/// Frees a program. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glkiln_program_free(program: *mut glkiln_program) {
    if !program.is_null() {
        drop(unsafe { Box::from_raw(program) });
    }
}

/// Frees a result, and all that it points to. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glkiln_result_free(result: *mut glkiln_result) {
    if !result.is_null() {
        unsafe { Box::from_raw(result).free() };
    }
}

/// The version of glkiln, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn glkiln_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
