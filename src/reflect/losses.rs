//! What an OpenGL shader says to its host, and a GL target cannot.
//!
//! ```glsl
//! layout(binding = 1) uniform sampler2D map;   // GLSL 3.30 has no `binding`
//! ```
//!
//! The host's calls would still succeed, and draw another picture. So the program is refused, unless the caller
//! takes reflection, which says what to do. The losses are read from that same reflection.

use super::Reflection;
use super::reflection::{Field, Member, Number, Slot, Uniform, Varying};
use crate::ast::Ast;
use crate::diagnostic::codes::legacy::NEEDS_OPTION;
use crate::diagnostic::{Report, Reports};
use crate::interface::Record;
use crate::language::Stage;
use crate::names::Names;
use crate::source::Origin;
use crate::target::OutputOptions;

/// A quick test that is false for most programs. A Vulkan shader has no OpenGL host that could go wrong.
pub(crate) fn may_lose(was_opengl: bool, names: &Names, record: &Record, options: &OutputOptions) -> bool {
    was_opengl
        && options.target.is_glsl()
        && !options.reflect
        && !(record.is_empty() && names.all_got_their_wish())
}

pub(crate) fn refuse_losses(
    ast: &Ast,
    reflection: &Reflection,
    options: &OutputOptions,
    reports: &mut Reports,
) {
    let mut losses = Losses(Vec::new());
    reflection.uniforms.iter().for_each(|uniform| losses.uniform(uniform));
    for resource in &reflection.resources {
        losses.binding(&resource.source_name, &resource.slot, &resource.array);
        if resource.location.is_none() && resource.slot.binding.is_none_or(|_| resource.slot.host_assigns) {
            losses.name(&resource.source_name, &resource.name);
        }
        losses.shape(&resource.source_name, resource.source_type.as_deref());
    }
    for block in reflection.blocks.iter().filter(|block| !block.flattened) {
        losses.binding(&block.source_name, &block.slot, &block.array);
        losses.name(&block.source_name, &block.name);
        losses.members(&block.source_name, &block.members);
    }
    for list in [&reflection.inputs, &reflection.outputs] {
        list.iter().for_each(|varying| {
            losses.varying(varying, list.len() == 1, std::ptr::eq(list, &reflection.inputs))
        });
    }
    let Some(((name, first), others)) = losses.0.split_first() else { return };
    let message = format!("{} cannot express {first}", options.target);
    let report = Report::new(NEEDS_OPTION, place_of(ast, name, reflection), message);
    let report = others.iter().fold(report, |report, (_, loss)| report.note(format!("nor {loss}")));
    reports.push(report.help("`--reflect` tells the host what to do instead"));
}

/// The declaration of what the source calls `name`.
fn place_of(ast: &Ast, name: &str, reflection: &Reflection) -> Origin {
    let uniform = reflection.uniforms.iter().find(|uniform| uniform.source_name == name);
    let names = [Some(name), uniform.map(|uniform| &*uniform.name)];
    let mut globals = ast.unit_ids().flat_map(|unit| ast.globals(unit));
    let found = globals.find(|global| names.contains(&Some(ast.interface_name(*global))));
    found.map_or(Origin::NONE, |variable| ast[variable].origin)
}

/// What the source calls each thing, and what it has lost.
struct Losses(Vec<(String, String)>);

impl Losses {
    fn add(&mut self, name: &str, loss: String) {
        self.0.push((name.to_owned(), loss));
    }

    /// No host finds a built-in by its name.
    fn name(&mut self, source: &str, output: &str) {
        if source != output && !source.starts_with("gl_") {
            self.add(source, format!("the name `{source}`, which becomes `{output}`"));
        }
    }

    /// The elements of an array of arrays get new names. Other types change only where the host has no call for them.
    fn shape(&mut self, name: &str, source_type: Option<&str>) {
        if let Some(ty) = source_type.filter(|ty| ty.contains("][")) {
            self.add(name, format!("the names of the elements of `{name}`, which is `{ty}`"));
        }
    }

    /// Everything starts at binding 0, each element of an array too.
    fn binding(&mut self, name: &str, slot: &Slot, array: &[u32]) {
        let is_lost =
            |binding: &u32| slot.host_assigns && (*binding > 0 || array.iter().any(|size| *size > 1));
        if let Some(binding) = slot.binding.filter(is_lost) {
            self.add(name, format!("`binding = {binding}` of `{name}`"));
        }
    }

    fn uniform(&mut self, uniform: &Uniform) {
        let name = &*uniform.source_name;
        if uniform.purpose.is_some() {
            return;
        }
        let is_zero =
            |number: &Number| matches!(number, Number::Bool(false) | Number::Integer(0) | Number::Float(0.0));
        if uniform.host_assigns && !uniform.default.iter().all(is_zero) {
            self.add(name, format!("the initialiser of the uniform `{name}`"));
        }
        if let Some(location) = uniform.source_location {
            self.add(name, format!("`location = {location}` of the uniform `{name}`"));
        }
        // A target without blocks has no host that looks for one, and their members' names follow a stated rule.
        let is_member =
            uniform.block.is_some() && (uniform.name.ends_with(name.rsplit('.').next().unwrap_or(name)));
        if uniform.location.is_none() && !is_member {
            self.name(name, &uniform.name);
        }
        self.fields(name, &uniform.members);
        self.shape(name, uniform.source_type.as_deref());
    }

    fn fields(&mut self, owner: &str, fields: &[Field]) {
        for field in fields {
            self.member_name(owner, &field.source_name, &field.name);
            self.fields(owner, &field.members);
        }
    }

    fn members(&mut self, owner: &str, members: &[Member]) {
        for member in members {
            self.member_name(owner, &member.source_name, &member.name);
            self.members(owner, &member.members);
        }
    }

    fn member_name(&mut self, owner: &str, source: &str, output: &str) {
        if source != output {
            self.add(owner, format!("the name `{source}` in `{owner}`, which becomes `{output}`"));
        }
    }

    /// A stage's only attribute or colour gets location 0 unasked.
    fn varying(&mut self, varying: &Varying, is_only: bool, is_input: bool) {
        let name = &*varying.source_name;
        if varying.purpose.is_some() || name.starts_with("gl_") || varying.name.starts_with("gl_") {
            return;
        }
        let is_default = is_only && varying.location.unwrap_or(0) == 0 && varying.index.unwrap_or(0) == 0;
        match varying.location {
            Some(location) if varying.host_assigns && !is_default => {
                self.add(name, format!("`location = {location}` of `{name}`"));
            }
            None if varying.stage == Stage::Vertex && is_input || !is_input && !is_only => {
                self.name(name, &varying.name);
            }
            _ => {}
        }
    }
}
