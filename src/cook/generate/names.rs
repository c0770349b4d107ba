//! Identifiers that are legal in Rust, C and C++ alike.

use rustc_hash::FxHashSet;

use crate::cook::digest::FileName;
use crate::target::Target;

/// The keywords of the three languages, and the names that their preludes and our own code take.
const RESERVED: &str = "abstract alignas alignof and and_eq as asm assert async auto await become bitand bitor bool box \
    break case catch char char16_t char32_t char8_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue crate decltype default delete do double dyn dynamic_cast else enum explicit \
    export extern f32 f64 false final float fn for friend gen goto i16 i32 i64 i8 if impl in inline int let linux long \
    loop macro match mod move mut mutable namespace new noexcept not not_eq NULL nullptr offsetof operator or or_eq \
    override priv private protected pub public ref register reinterpret_cast requires restrict return Self self short \
    signed sizeof static static_assert static_cast str struct super switch template this thread_local throw trait true \
    try type typedef typeid typename typeof typeof_unqual u16 u32 u64 u8 union unix unsafe unsigned unsized use using \
    usize virtual void volatile wchar_t where while xor xor_eq yield";

/// Gives out names that differ from each other, whatever their case.
#[derive(Default)]
pub(super) struct Scope {
    taken: FxHashSet<String>,
}

impl Scope {
    pub fn with(taken: impl IntoIterator<Item = impl AsRef<str>>) -> Scope {
        Scope { taken: taken.into_iter().map(|name| name.as_ref().to_lowercase()).collect() }
    }

    pub fn name(&mut self, wanted: &str) -> String {
        let mut base = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !base.trim_start_matches('_').starts_with(|c: char| c.is_ascii_alphabetic()) {
            base.insert(0, 'n');
        }
        if RESERVED.split(' ').any(|word| word == base) {
            base.push('_');
        }
        let mut name = base.clone();
        let mut count = 1;
        while !self.taken.insert(name.to_lowercase()) {
            count += 1;
            name = format!("{base}_{count}");
        }
        name
    }
}

/// `baseColor` as `BASE_COLOR`.
pub(super) fn upper_snake(name: &str) -> String {
    let mut upper = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_ascii_uppercase() {
            upper.push('_');
        }
        upper.push(c.to_ascii_uppercase());
        after_lower = c.is_ascii_lowercase();
    }
    upper
}

/// The name of a target, fit for an identifier.
pub(super) fn target_word(target: Target) -> String {
    target.name().replace('-', "_")
}

/// An identifier for a file.
pub(super) fn file_word(file: FileName) -> String {
    format!("file_{file}").replace('.', "_")
}
