//! Structs and interface blocks.

use super::{Checker, Declaration, Scope};
use crate::ast::{BaseType, Record, Specifier};
use crate::diagnostic::Report;
use crate::diagnostic::codes::declarations::{MISPLACED_BLOCK, NESTED_DEFINITION};
use crate::language::{Feature, LayoutKey, Stage};
use crate::support::deeper;
use crate::types::Storage;

impl<'a> Checker<'a> {
    /// The definition that a specifier holds, without what depends on the declarator.
    pub fn check_record(&mut self, record: &Record, specifier: &Specifier, scope: Scope) {
        let storage = specifier.qualifiers.storage;
        if record.is_block {
            if !self.passes(|checker| checker.check_block_place(record, storage, scope)) {
                return;
            }
        } else if matches!(scope, Scope::BlockMember(_))
            || scope == Scope::StructMember && !self.is_first_version()
        {
            let outer = if scope == Scope::StructMember { "another struct" } else { "a block" };
            let report = Report::new(
                NESTED_DEFINITION,
                record.origin,
                format!("a struct cannot be defined inside {outer}"),
            );
            self.report(report.help("define it above, and use its name here"));
        }
        let is_builtin = self.is_builtin_block(record);
        if !is_builtin {
            self.check_name(record.name, record.origin);
        }
        let member_scope = if record.is_block { Scope::BlockMember(storage) } else { Scope::StructMember };
        for member in &record.members {
            match self.ast[*member].specifier {
                Some(specifier) if is_builtin => _ = self.check_specifier(specifier, member_scope),
                _ => deeper(|| self.check_variable(*member, member_scope)),
            }
        }
        if record.is_block && matches!(storage, Storage::Uniform | Storage::Buffer | Storage::Shared) {
            self.check_member_offsets(record, specifier);
        }
    }

    fn check_block_place(&mut self, record: &Record, storage: Storage, scope: Scope) {
        let feature = match (storage, self.stage) {
            _ if scope != Scope::Global => Err("a block must be declared at file scope"),
            (Storage::In, Stage::Vertex) => Err("the inputs of a vertex stage cannot be in a block"),
            (Storage::Out, Stage::Fragment) => Err("the outputs of a fragment stage cannot be in a block"),
            (Storage::In | Storage::Out, _) => Ok(Feature::IoBlocks),
            (Storage::Uniform, _) => Ok(Feature::UniformBlocks),
            (Storage::Buffer, _) => Ok(Feature::StorageBlocks),
            (Storage::Shared, _) => Ok(Feature::SharedBlocks),
            (Storage::Special(_), _) => return,
            _ => Err("a block needs `in`, `out`, `uniform` or `buffer`"),
        };
        match feature {
            Ok(feature) => _ = self.require(feature, record.origin),
            Err(message) => self.error(MISPLACED_BLOCK, record.origin, message),
        }
    }

    /// The block that a declaration defines.
    pub fn record_of(&self, declaration: &Declaration) -> Option<&'a Record> {
        match declaration.specifier.base {
            BaseType::Record(record) if declaration.is_block => Some(&self.ast[record]),
            _ => None,
        }
    }

    pub fn check_interface_block(&mut self, declaration: &Declaration) {
        let Some(record) = self.record_of(declaration) else { return };
        if !declaration.variable.name.is_none() {
            self.require(Feature::BlockInstanceNames, declaration.variable.origin);
        }
        if self.language.is_es()
            && self.ast.types.dimensions(declaration.ty).count()
                > 1 + usize::from(self.is_per_vertex(declaration.id))
        {
            self.error(
                MISPLACED_BLOCK,
                declaration.variable.origin,
                "GLSL ES has no arrays of arrays of blocks",
            );
        }
        if matches!(declaration.storage, Storage::In | Storage::Out) {
            record.members.iter().for_each(|member| self.check_stage_member(declaration, *member));
            self.check_per_vertex_size(declaration);
            self.check_member_locations(declaration, record);
        }
        match declaration.storage {
            Storage::Out => self.check_captured_output(declaration),
            Storage::Uniform => self.check_binding(declaration, "gl_MaxUniformBufferBindings"),
            Storage::Buffer => self.check_binding(declaration, "gl_MaxShaderStorageBufferBindings"),
            _ => {}
        }
        if declaration.written(LayoutKey::PushConstant).is_some() {
            self.check_push_constants(declaration);
        }
    }
}
