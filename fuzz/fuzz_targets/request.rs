//! A request as JSON, as the npm package passes it, and the same through the C interface.

#![no_main]

#[path = "../../bindings/c/src/lib.rs"]
mod c;

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::Arc;

use c::{glkiln_request, glkiln_result, glkiln_source, glkiln_status};
use glkiln::request::{Request, Response};
use glkiln::{ErrorKind, MemoryLoader};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|json: &str| {
    let response =
        Request::parse(json).map_or_else(Response::from, |it| it.compile(Arc::new(MemoryLoader::default())));
    let text = response.to_json();
    assert!(response.error != Some(ErrorKind::Internal), "{text}");
    through_c(json);
});

fn through_c(json: &str) {
    let request: Value = serde_json::from_str(json).unwrap_or_default();
    let terminated = |text: &str| CString::new(text.replace('\0', "")).unwrap();
    let text_of = |value: &Value| terminated(value.as_str().unwrap_or_default());
    let files = request["sources"].as_array().into_iter().flatten();
    let files: Vec<_> = files.map(|file| (text_of(&file["name"]), text_of(&file["text"]))).collect();
    let source = |(name, text): &(CString, CString)| glkiln_source {
        name: name.as_ptr(),
        text: text.as_ptr(),
        length: text.count_bytes() * (json.len() % 2),
    };
    let sources: Vec<glkiln_source> = files.iter().map(source).collect();
    let options = terminated(&request.get("options").map_or(json.to_owned(), Value::to_string));
    let request = glkiln_request {
        sources: sources.as_ptr(),
        source_count: sources.len(),
        options: options.as_ptr(),
        include: Some(include),
        user: sources.last().map_or(std::ptr::null_mut(), |last| std::ptr::from_ref(last).cast_mut().cast()),
    };
    let mut program = std::ptr::null_mut();
    unsafe {
        finish(c::glkiln_compile(&request));
        finish(c::glkiln_load(&request, &mut program));
        finish(c::glkiln_program_compile(program, options.as_ptr()));
        c::glkiln_program_free(program);
    }
}

/// Every path that is not empty leads to the last source.
unsafe extern "C" fn include(
    last: *mut c_void,
    path: *const c_char,
    _: *const c_char,
    _: bool,
    found: *mut glkiln_source,
) -> bool {
    unsafe {
        found.write(last.cast::<glkiln_source>().read());
        !CStr::from_ptr(path).is_empty()
    }
}

unsafe fn finish(result: *mut glkiln_result) {
    unsafe {
        assert!(!matches!((*result).status, glkiln_status::GLKILN_INTERNAL_ERROR));
        c::glkiln_result_free(result);
    }
}
