//! The requests of the C library and the npm package.

#![no_main]

use std::sync::Arc;

use glkiln::request::{Request, Response};
use glkiln::{ErrorKind, MemoryLoader};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let response =
        Request::parse(json).map_or_else(Response::from, |it| it.compile(Arc::new(MemoryLoader::default())));
    let text = response.to_json();
    assert!(response.error != Some(ErrorKind::Internal), "{text}");
});
