//! Qualifiers, as they stand after resolution.

use smallvec::SmallVec;

use crate::language::LayoutKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Precision {
    Low,
    Medium,
    High,
}

impl Precision {
    pub fn keyword(self) -> &'static str {
        ["lowp", "mediump", "highp"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    /// A variable of a function, or a member of a struct.
    #[default]
    Local,
    /// At file scope, and private to the invocation. Constants at file scope are among these.
    Global,
    Parameter(Direction),
    /// A stage input, however it was spelled: `in`, `attribute` or `varying`.
    In,
    Out,
    Uniform,
    Buffer,
    Shared,
    Special(super::Class),
}

impl Storage {
    pub fn is_heap(self) -> bool {
        matches!(self, Storage::Special(class) if class.is_heap())
    }
    /// Whether the host or another stage sees it.
    pub fn is_interface(self) -> bool {
        matches!(self, Storage::In | Storage::Out | Storage::Uniform | Storage::Buffer)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct QualifierFlags: u32 {
        const CONST = 1;
        const FLAT = 1 << 1;
        const SMOOTH = 1 << 2;
        const NOPERSPECTIVE = 1 << 3;
        /// `pervertexEXT`
        const PER_VERTEX = 1 << 4;
        const CENTROID = 1 << 5;
        const SAMPLE = 1 << 6;
        const PATCH = 1 << 7;
        const INVARIANT = 1 << 8;
        const PRECISE = 1 << 9;
        const COHERENT = 1 << 10;
        const VOLATILE = 1 << 11;
        const RESTRICT = 1 << 12;
        const READONLY = 1 << 13;
        const WRITEONLY = 1 << 14;
        const DEVICE_COHERENT = 1 << 15;
        const QUEUE_FAMILY_COHERENT = 1 << 16;
        const WORKGROUP_COHERENT = 1 << 17;
        const SUBGROUP_COHERENT = 1 << 18;
        const NONPRIVATE = 1 << 19;
        /// `nonuniformEXT`
        const NONUNIFORM = 1 << 20;
        const SUBROUTINE = 1 << 21;
        /// An `inout` fragment output, for framebuffer fetch.
        const FETCH = 1 << 22;
        const NONTEMPORAL = 1 << 23;
        const SHADER_CALL_COHERENT = 1 << 24;
        /// `perprimitiveEXT`
        const PER_PRIMITIVE = 1 << 25;
        /// `spirv_by_reference`
        const BY_REFERENCE = 1 << 26;
        /// `spirv_literal`
        const LITERAL = 1 << 27;
        /// Set by `lower/memory`: its innermost scalars are of an atomic type.
        const ATOMIC = 1 << 30;
        /// Set by `lower/memory`: its innermost vectors take no more room than their components.
        const PACKED = 1 << 31;

        const INTERPOLATION = 0b1111 << 1;
        const AUXILIARY = 0b111 << 5;
        const MEMORY = 0x3ff << 10 | 0b11 << 23;
    }
}

/// The keys of `layout(...)` that are in force, in the order written. A key with no value holds 0.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout(SmallVec<[(LayoutKey, u32); 3]>);

/// Every declaration copies one, and `SmallVec`'s own `clone` goes element by element.
impl Clone for Layout {
    #[inline]
    fn clone(&self) -> Layout {
        Layout(SmallVec::from_slice(&self.0))
    }
}

impl Layout {
    pub fn get(&self, key: LayoutKey) -> Option<u32> {
        self.0.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn has(&self, key: LayoutKey) -> bool {
        self.get(key).is_some()
    }

    /// An image's format.
    pub fn format(&self) -> Option<LayoutKey> {
        self.0.iter().map(|entry| entry.0).find(|key| key.is_format())
    }

    /// Sets a key, in place of any that it displaces.
    pub fn set(&mut self, key: LayoutKey, value: u32) {
        self.retain(|other| !key.displaces(other));
        self.0.push((key, value));
    }

    /// Sets a key, unless it or one that displaces it is set.
    pub fn inherit(&mut self, key: LayoutKey, value: u32) {
        if !self.0.iter().any(|entry| entry.0.displaces(key)) {
            self.0.push((key, value));
        }
    }

    pub fn remove(&mut self, key: LayoutKey) -> Option<u32> {
        let value = self.get(key);
        self.retain(|other| other != key);
        value
    }

    pub fn retain(&mut self, mut keep: impl FnMut(LayoutKey) -> bool) {
        self.0.retain(|entry| keep(entry.0));
    }

    pub fn iter(&self) -> impl Iterator<Item = (LayoutKey, u32)> {
        self.0.iter().copied()
    }

    /// The entries of `Ast::intrinsics` that qualify the declaration.
    pub fn intrinsics(&self) -> impl Iterator<Item = u32> {
        self.iter().filter(|entry| entry.0 == LayoutKey::Intrinsic).map(|entry| entry.1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Qualifiers {
    pub storage: Storage,
    pub flags: QualifierFlags,
    /// Written or by default. `None` where precision has no meaning: for a `bool` or a struct, and in
    /// desktop GLSL unless Vulkan's dialect gives it one. A number with none is at full precision.
    pub precision: Option<Precision>,
    pub layout: Layout,
}

impl Qualifiers {
    pub fn new(storage: Storage) -> Qualifiers {
        Qualifiers { storage, ..Qualifiers::default() }
    }

    /// Whether any of `flags` is set.
    pub fn has(&self, flags: QualifierFlags) -> bool {
        self.flags.intersects(flags)
    }
}
