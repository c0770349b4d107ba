//! The words of a module, in the sections that the specification orders them by.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op as Opcode};

pub(super) type Id = u32;
pub(super) type Words = SmallVec<[u32; 8]>;

/// The most words that one instruction can have.
pub(super) const MAX_WORDS: usize = 0xffff;

/// The highest bound that every consumer must accept.
const MAX_BOUND: Id = 4_194_303;

/// An opcode, which may be newer than the `spirv` crate or come from an intrinsic.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Code(pub u32);

impl From<Opcode> for Code {
    fn from(opcode: Opcode) -> Code {
        Code(opcode as u32)
    }
}

/// A string as operands. It ends at a NUL, as a consumer would read it.
pub(super) fn text_words(text: &str) -> impl Iterator<Item = u32> {
    let (whole, rest) = text.split('\0').next().unwrap_or("").as_bytes().as_chunks::<4>();
    let last = rest.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
    whole.iter().copied().map(u32::from_le_bytes).chain([last])
}

#[derive(Default)]
pub(super) struct Section {
    words: Vec<u32>,
    overflowed: bool,
}

impl Section {
    pub fn with_capacity(words: usize) -> Section {
        Section { words: Vec::with_capacity(words), overflowed: false }
    }

    #[inline]
    pub fn push(&mut self, opcode: impl Into<Code>, operands: &[u32]) {
        self.push_parts(opcode, operands, &[]);
    }

    #[inline]
    pub fn push_parts(&mut self, opcode: impl Into<Code>, head: &[u32], tail: &[u32]) {
        self.open(opcode.into(), head.len() + tail.len());
        // For so few words a loop is quicker than a call of `memcpy`.
        head.iter().for_each(|word| self.words.push(*word));
        tail.iter().for_each(|word| self.words.push(*word));
    }

    /// An instruction with a string among its operands. `text` holds no NUL.
    pub fn push_text(&mut self, opcode: Opcode, head: &[u32], text: &str, tail: &[u32]) {
        self.open(opcode.into(), head.len() + text.len() / 4 + 1 + tail.len());
        self.words.extend_from_slice(head);
        let (whole, rest) = text.as_bytes().as_chunks::<4>();
        self.words.extend(whole.iter().copied().map(u32::from_le_bytes));
        self.words.push(rest.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte)));
        self.words.extend_from_slice(tail);
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Fills in two operands that were not known when their instruction was written.
    pub fn patch(&mut self, at: usize, operands: [u32; 2]) {
        self.words[at..at + 2].copy_from_slice(&operands);
    }

    /// Moves all of `other` to the end.
    pub fn append(&mut self, other: &mut Section) {
        self.words.append(&mut other.words);
        self.overflowed |= other.overflowed;
    }

    #[inline]
    fn open(&mut self, Code(opcode): Code, operands: usize) {
        self.overflowed |= operands >= MAX_WORDS;
        self.words.push(((operands + 1) as u32) << 16 | opcode);
    }
}

/// A type or constant that is written once: where its instruction starts in `Module::globals`.
struct Interned {
    hash: u64,
    start: u32,
    id: Id,
}

pub(super) struct Module {
    /// The `x` of SPIR-V 1.x.
    pub minor: u32,
    bound: Id,
    capabilities: SmallVec<[u32; 8]>,
    extensions: Vec<String>,
    imports: SmallVec<[(Cow<'static, str>, Id); 2]>,
    /// With its execution modes.
    pub entry_point: Section,
    pub sources: Section,
    pub names: Section,
    pub decorations: Section,
    /// Types, constants and global variables.
    pub globals: Section,
    pub functions: Section,
    interned: HashTable<Interned>,
}

impl Module {
    /// `expressions` is about how many the stage has, which sizes the sections.
    pub fn new(minor: u32, expressions: usize) -> Module {
        Module {
            minor,
            bound: 1,
            capabilities: SmallVec::new(),
            extensions: Vec::new(),
            imports: SmallVec::new(),
            entry_point: Section::with_capacity(48),
            sources: Section::default(),
            names: Section::with_capacity(96 + expressions),
            decorations: Section::with_capacity(96 + expressions),
            globals: Section::with_capacity(128 + 2 * expressions),
            functions: Section::with_capacity(32 + 5 * expressions),
            interned: HashTable::with_capacity(14 + expressions.min(1024) / 5),
        }
    }

    #[inline]
    pub fn id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// Whether it has more ids than a module may. Work that can grow without bound stops then.
    pub fn is_full(&self) -> bool {
        self.bound > MAX_BOUND
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    /// Declares a capability, with the extension that adds it to this version.
    pub fn require(&mut self, capability: Capability) {
        if !self.has(capability) {
            self.capabilities.push(capability as u32);
            if let Some((name, core)) = super::capability::extension_for(capability) {
                self.extension(name, core);
            }
        }
    }

    /// Declares a capability by its number, with the extensions that add it.
    pub fn require_number<'e>(&mut self, capability: u32, extensions: impl IntoIterator<Item = &'e str>) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
        extensions.into_iter().for_each(|name| self.extension(name, super::capability::NEVER_CORE));
    }

    /// Declares an extension, unless this version is 1.`core` or later.
    pub fn extension(&mut self, name: &str, core: u32) {
        if self.minor < core && !self.extensions.iter().any(|known| known == name) {
            self.extensions.push(name.to_owned());
        }
    }

    pub fn import(&mut self, set: impl Into<Cow<'static, str>>) -> Id {
        let set = set.into();
        self.imports.iter().find(|import| import.0 == set).map(|import| import.1).unwrap_or_else(|| {
            let id = self.id();
            self.imports.push((set, id));
            id
        })
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, values: &[u32]) {
        self.decorations.push_parts(Opcode::Decorate, &[id, decoration as u32], values);
    }

    /// Decorates a member of the struct `id`, or with no member `id` itself.
    pub fn decorate_part(&mut self, id: Id, member: Option<u32>, decoration: Decoration, values: &[u32]) {
        match member {
            Some(member) => {
                self.decorations.push_parts(Opcode::MemberDecorate, &[id, member, decoration as u32], values);
            }
            None => self.decorate(id, decoration, values),
        }
    }

    /// A new type (with `ty` 0), constant or variable.
    pub fn global(&mut self, opcode: impl Into<Code>, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.globals.push_parts(opcode, &[ty, id][usize::from(ty == 0)..], operands);
        id
    }

    /// As [`Module::global`], but equal instructions share one id.
    #[inline]
    pub fn intern(&mut self, opcode: impl Into<Code>, ty: Id, operands: &[u32]) -> Id {
        self.intern_code(opcode.into(), ty, operands)
    }

    fn intern_code(&mut self, opcode: Code, ty: Id, operands: &[u32]) -> Id {
        let hash = FxBuildHasher.hash_one((opcode.0, ty, operands));
        // A type has no type of its own, so its operands come one word sooner.
        let head = 2 + usize::from(ty != 0);
        let first = ((head + operands.len()) as u32) << 16 | opcode.0;
        let same = |known: &Interned| {
            let words = &self.globals.words[known.start as usize..];
            words[0] == first
                && (ty == 0 || words[1] == ty)
                && words[head..].iter().zip(operands).all(|(a, b)| a == b)
        };
        if let Some(known) = self.interned.find(hash, same) {
            return known.id;
        }
        let start = self.globals.words.len() as u32;
        let id = self.global(opcode, ty, operands);
        self.interned.insert_unique(hash, Interned { hash, start, id }, |known| known.hash);
        id
    }

    /// The whole module, or `None` if it breaks the limit on ids or on the length of an instruction.
    pub fn finish(self) -> Option<Vec<u8>> {
        let mut head = Section::with_capacity(64);
        head.words.extend([spirv::MAGIC_NUMBER, 1 << 16 | self.minor << 8, 0, self.bound, 0]);
        for capability in &self.capabilities {
            head.push(Opcode::Capability, &[*capability]);
        }
        for extension in &self.extensions {
            head.push_text(Opcode::Extension, &[], extension, &[]);
        }
        for (set, id) in &self.imports {
            head.push_text(Opcode::ExtInstImport, &[*id], set, &[]);
        }
        let addressing = match self.has(Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let memory =
            if self.has(Capability::VulkanMemoryModel) { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        head.push(Opcode::MemoryModel, &[addressing as u32, memory as u32]);
        let sections = [
            &head,
            &self.entry_point,
            &self.sources,
            &self.names,
            &self.decorations,
            &self.globals,
            &self.functions,
        ];
        if self.is_full() || sections.iter().any(|section| section.overflowed) {
            return None;
        }
        let mut bytes: Vec<[u8; 4]> =
            Vec::with_capacity(sections.iter().map(|section| section.words.len()).sum());
        for section in sections {
            bytes.extend(section.words.iter().map(|word| word.to_le_bytes()));
        }
        Some(bytes.into_flattened())
    }
}
