//! What conversions did to the interface, which the tree alone no longer shows.

use rustc_hash::FxHashMap;

use super::Purpose;
use crate::ast::VarId;
use crate::types::{Constant, Layout, Qualifiers, StructId, Type};

/// Notes are kept for each stage's own variable. A key is never reused, so the note of a variable that is
/// pruned later is simply never read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    notes: FxHashMap<VarId, Note>,
    /// The blocks whose members became plain uniforms. [`Note::block`] indexes this.
    pub flattened_blocks: Vec<FlattenedBlock>,
    /// The fragment outputs that became `gl_FragColor` or elements of `gl_FragData`.
    pub replaced_outputs: Vec<ReplacedOutput>,
    /// For each block whose members were reshaped, a copy as it was declared.
    pub declared_blocks: FxHashMap<StructId, StructId>,
}

impl Record {
    /// The note on a variable, empty at first.
    pub fn note(&mut self, variable: VarId) -> &mut Note {
        self.notes.entry(variable).or_default()
    }

    /// Whether no conversion has touched the interface.
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }

    pub fn get(&self, variable: VarId) -> Option<&Note> {
        self.notes.get(&variable)
    }

    /// Removes a note, to move it to what replaces the variable.
    pub fn take(&mut self, variable: VarId) -> Note {
        self.notes.remove(&variable).unwrap_or_default()
    }
}

/// How one uniform, block, input or output differs from what the source declared.
#[derive(Clone, Debug, Default)]
pub(crate) struct Note {
    /// What the source calls it, if not the variable's own name: `color`, `Camera.eye`, `Light[1].range`,
    /// `gl_ModelViewMatrix`. A member of a block always starts with the block's name.
    pub source_name: Option<String>,
    /// Its type in the source, if a conversion changed it.
    pub source_type: Option<Type>,
    /// Keys that hold in the output but that the text cannot spell, so the host must apply them:
    /// `location`, `index`, `binding`, an image's format.
    pub unspelled: Layout,
    /// The source's `set`, `binding`, `input_attachment_index` and `push_constant`, where the output's differ.
    pub source_layout: Layout,
    /// An initialiser that the text cannot spell.
    pub default: Option<Constant>,
    /// For a member of a flattened block, an index into [`Record::flattened_blocks`].
    pub block: Option<usize>,
    /// For a sampler that was made from a separate texture and sampler state.
    pub combined: Option<Combined>,
    /// For what the compiler added, the value that the host must give it.
    pub purpose: Option<Purpose>,
    /// For the block that loose uniforms were gathered into: the note of each, in the order of the members.
    pub gathered: Vec<Note>,
}

#[derive(Clone, Debug)]
pub(crate) struct FlattenedBlock {
    /// The block, or an array of it. Its struct must stay as the source declared it.
    pub ty: Type,
    /// Those of the block's variable.
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Debug)]
pub(crate) struct ReplacedOutput {
    pub source_name: String,
    pub ty: Type,
    pub location: u32,
    /// What the text writes: `gl_FragColor` or `gl_FragData[1]`.
    pub name: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Combined {
    pub texture: Separate,
    /// `None` for a texture that is only fetched from or measured.
    pub sampler: Option<Separate>,
}

/// A texture or a sampler state as the source declared it.
#[derive(Clone, Debug)]
pub(crate) struct Separate {
    pub name: String,
    pub layout: Layout,
}
