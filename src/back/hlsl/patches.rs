//! Tessellation.
//!
//! GLSL's control stage is one function whose invocations share their outputs. HLSL has one function for a control
//! point and another for the patch. Both call the GLSL one here, and the second runs it for every invocation. Where
//! it has a barrier, all invocations first run as far as that, and then each runs whole.

use super::Writer;
use super::entry::Entry;
use crate::ast::{ExprId, ExprKind, StmtKind};
use crate::back::text::{Foreign, Level, Port};
use crate::builtins::{BuiltinVariable, Op, OpFlags};
use crate::language::{LayoutKey, Stage};
use crate::rewrite::constant_index;
use crate::types::Storage;

/// What the two stages say between them, and each needs.
struct Patch {
    domain: &'static str,
    /// How many outer and inner levels the domain has.
    levels: [u32; 2],
    attributes: Vec<String>,
    control_points: u32,
}

fn is_level(port: &Port) -> bool {
    port.is(BuiltinVariable::TessLevelOuter) || port.is(BuiltinVariable::TessLevelInner)
}

impl Writer<'_> {
    fn patch(&mut self) -> Option<Patch> {
        let ast = self.ast;
        let find = |stage| ast.unit_of(stage).map(|unit| &ast[unit]);
        let (Some(control), Some(evaluation)) = (find(Stage::TessControl), find(Stage::TessEvaluation))
        else {
            self.c.refuse(
                "one tessellation stage without the other",
                "each needs the other's layout: compile them together",
            );
            return None;
        };
        let has = |key| evaluation.input_layout.has(key);
        let (domain, levels) = if has(LayoutKey::Quads) {
            ("quad", [4, 2])
        } else if has(LayoutKey::Isolines) {
            ("isoline", [2, 0])
        } else {
            ("tri", [3, 1])
        };
        let spacing = if has(LayoutKey::FractionalEvenSpacing) {
            "fractional_even"
        } else if has(LayoutKey::FractionalOddSpacing) {
            "fractional_odd"
        } else {
            "integer"
        };
        // OpenGL's domain has its origin at the bottom, and Vulkan's and Direct3D's at the top.
        let topology = match has(LayoutKey::Cw) == evaluation.language.is_vulkan() {
            _ if has(LayoutKey::PointMode) => "point",
            _ if domain == "isoline" => "line",
            true => "triangle_cw",
            false => "triangle_ccw",
        };
        let control_points = control.output_layout.get(LayoutKey::Vertices).unwrap_or(1);
        let attributes = vec![
            format!("[partitioning(\"{spacing}\")]"),
            format!("[outputtopology(\"{topology}\")]"),
            format!("[outputcontrolpoints({control_points})]"),
        ];
        Some(Patch { domain, levels, attributes, control_points })
    }

    /// Defines the struct of what belongs to a whole patch. It gives its name, and pairs of a level and its member.
    fn patch_struct(
        &mut self,
        patch: &Patch,
        ports: &mut [Port],
        storage: Storage,
        holder: &str,
    ) -> (String, Vec<[String; 2]>) {
        let (mut members, mut pairs) = (String::new(), Vec::new());
        let kinds = [
            (BuiltinVariable::TessLevelOuter, "SV_TessFactor"),
            (BuiltinVariable::TessLevelInner, "SV_InsideTessFactor"),
        ];
        for ((builtin, semantic), count) in kinds.into_iter().zip(patch.levels).filter(|it| it.1 > 0) {
            let name = builtin.name();
            members += &format!("    float {name}[{count}] : {semantic};\n");
            if self.ast.used_builtin(self.c.unit, builtin).is_some() {
                pairs.extend(
                    (0..count).map(|index| [format!("{name}[{index}]"), format!("{holder}.{name}[{index}]")]),
                );
            }
        }
        // Each level takes the last component of a register of its own.
        let full = ports.iter().filter(|port| port.ty.width() == Some(4)).count() as u32;
        if full + patch.levels.iter().sum::<u32>() > 32 {
            self.c.refuse(
                "this many `patch` variables",
                "they share 32 registers with the tessellation levels",
            );
        }
        (self.port_struct("Patch", &members, ports, storage), pairs)
    }

    pub(super) fn domain(
        &mut self,
        passed: Vec<Port>,
        system: &mut Vec<Port>,
        holder: &str,
        entry: &mut Entry,
    ) {
        let has_place = system.iter().any(|port| port.is(BuiltinVariable::TessCoord));
        system.retain(|port| !is_level(port) && !port.is(BuiltinVariable::TessCoord));
        let Some(patch) = self.patch() else { return };
        let (mut per_patch, mut per_vertex): (Vec<Port>, Vec<Port>) =
            passed.into_iter().partition(Port::is_per_patch);
        let (whole, place) = (self.c.fresh("patch"), self.c.fresh("place"));
        let (name, levels) = self.patch_struct(&patch, &mut per_patch, Storage::In, &whole);
        let point = self.port_struct("Input", "", &mut per_vertex, Storage::In);
        let (width, rest) = if patch.domain == "tri" { (3, "") } else { (2, ", 0.0") };
        entry.attributes.push(format!("[domain(\"{}\")]", patch.domain));
        entry.parameters.extend([
            format!("{name} {whole}"),
            format!("const OutputPatch<{point}, {}> {holder}", patch.control_points),
            format!("float{width} {place} : SV_DomainLocation"),
        ]);
        entry.prologue.extend(has_place.then(|| format!("gl_TessCoord = float3({place}{rest});")));
        entry.prologue.extend(
            self.ast
                .used_builtin(self.c.unit, BuiltinVariable::PatchVerticesIn)
                .map(|_| format!("gl_PatchVerticesIn = {};", patch.control_points)),
        );
        entry.prologue.extend(levels.iter().map(|[level, member]| format!("{level} = {member};")));
        entry.prologue.extend(self.read_ports(
            &per_patch,
            &|port| format!("{whole}.{}", port.name),
            &|_, _| false,
        ));
        self.vertex_inputs(&per_vertex, holder, patch.control_points, entry);
    }

    /// Whether the stage has a barrier. It refuses what running an invocation twice would change.
    fn has_control_barrier(&mut self) -> bool {
        let (ast, root) = (self.ast, self.ast[self.c.unit].root);
        let is_barrier = |expr: &ExprId| ast[*expr].kind == ExprKind::Builtin(Op::Barrier);
        let is_memory = |target: ExprId| {
            ast.root_variable(target).is_none_or(|it| ast[it].qualifiers.storage == Storage::Buffer)
        };
        let stores = |expr: ExprId| {
            matches!(ast[expr].kind, ExprKind::Builtin(op) if op.flags().contains(OpFlags::SIDE_EFFECTS) && op != Op::Barrier && !op.is_memory_barrier())
                || ast.written_operands(expr).any(is_memory)
        };
        let barriers: Vec<ExprId> = ast.all_exprs(root).filter(is_barrier).collect();
        if ast.all_exprs(root).any(stores) || barriers.len() > 1 {
            self.c.lacks("a tessellation control stage that writes memory, or has several barriers");
        }
        let Some(barrier) = barriers.first().and_then(|barrier| ast.enclosing_stmt(*barrier)) else {
            return false;
        };
        // The outputs that some statements write, where a call counts as writing all that its function names.
        let written = |statements: &mut dyn Iterator<Item = crate::ast::StmtId>| {
            let inner = statements
                .flat_map(|stmt| ast.inner_blocks(stmt).flat_map(|it| ast.all_statements(it)).chain([stmt]));
            let exprs = inner
                .filter(|it| !matches!(ast[*it].kind, StmtKind::Function(_)))
                .flat_map(|it| ast.root_exprs(it))
                .flat_map(|it| ast.post_order(it));
            let mut outputs = Vec::new();
            for expr in exprs {
                outputs.extend(ast.written_operands(expr).filter_map(|target| ast.root_variable(target)));
                if let ExprKind::Call(function) = ast[expr].kind {
                    outputs.extend(self.c.reach.globals(function));
                }
            }
            outputs.retain(|it| ast[*it].qualifiers.storage == Storage::Out);
            outputs
        };
        let before = written(&mut std::iter::successors(Some(barrier), |stmt| ast[*stmt].previous));
        if written(&mut std::iter::successors(Some(barrier), |stmt| ast[*stmt].next))
            .iter()
            .any(|it| before.contains(it))
        {
            self.c.lacks("an output that is written both before and after `barrier()`");
        }
        true
    }

    pub(super) fn hull(
        &mut self,
        mut passed: Vec<Port>,
        mut system: Vec<Port>,
        mut outputs: Vec<Port>,
        holder: &str,
    ) -> Entry {
        let ast = self.ast;
        let Some(patch) = self.patch() else { return Entry::default() };
        system.retain(|port| !port.is(BuiltinVariable::InvocationID));
        outputs.retain(|port| !is_level(port));
        let (mut per_patch, mut per_vertex): (Vec<Port>, Vec<Port>) =
            outputs.into_iter().partition(Port::is_per_patch);

        // GLSL leaves the size of the input patch to the host. It is taken to be that of the output, or more if indexed.
        let arrays = passed.iter().flat_map(|port| &port.leaves).flat_map(|leaf| ast.uses(leaf.variable));
        let count = arrays
            .filter_map(|name| constant_index(ast, name))
            .map(|index| index + 1)
            .fold(patch.control_points, u32::max);
        self.c.written.patch_vertices = Some(count);
        let mut common = Entry::default();
        common.parameters.push(format!(
            "InputPatch<{}, {count}> {holder}",
            self.port_struct("Input", "", &mut passed, Storage::In)
        ));
        self.system_inputs(&mut system, &mut common);
        self.vertex_inputs(&passed, holder, count, &mut common);
        common.prologue.extend(
            self.ast
                .used_builtin(self.c.unit, BuiltinVariable::PatchVerticesIn)
                .map(|_| format!("gl_PatchVerticesIn = {count};")),
        );

        let [body, constants, result, own, each] =
            ["control", "patch_constants", "output", "own", "invocation"].map(|wish| self.c.fresh(wish));
        let knows_id = self.ast.used_builtin(self.c.unit, BuiltinVariable::InvocationID).is_some();
        let run = |id: &str| {
            if knows_id { format!("gl_InvocationID = {id}; {body}();") } else { format!("{body}();") }
        };
        let run_all = |round: &str| {
            format!(
                "[unroll] for (int {each}{round} = 0; {each}{round} < {}; {each}{round}++) {{ {} }}",
                patch.control_points,
                run(&format!("{each}{round}"))
            )
        };
        if self.has_control_barrier() {
            let flag = self.c.helper("after_barrier", "static bool $ = false;");
            common.prologue.extend([run_all("_early"), format!("{flag} = true;")]);
            self.after_barrier = Some(flag);
        }
        let point = self.port_struct("Output", "", &mut per_vertex, Storage::Out);
        let (whole, levels) = self.patch_struct(&patch, &mut per_patch, Storage::Out, &result);
        let mut patch_lines = vec![run_all(""), format!("{whole} {result} = ({whole})0;")];
        patch_lines.extend(levels.iter().map(|[level, member]| format!("{member} = {level};")));
        patch_lines.extend(self.write_ports(&per_patch, &result, &|_, _| false));
        let mut point_lines = vec![run(&own), format!("{point} {result} = ({point})0;")];
        for (port, leaf) in Port::leaves_of(&per_vertex) {
            let copy = format!(
                "{result}.{}{} = {}[{own}]{};",
                port.name,
                port.lanes(leaf),
                self.c.name(leaf.variable),
                leaf.path
            );
            point_lines.extend((!ast[leaf.variable].uses.is_empty()).then_some(copy));
        }
        let lines = |own: &[String]| {
            common.prologue.iter().chain(own).map(|line| format!("    {line}\n")).collect::<String>()
                + &format!("    return {result};\n")
        };
        let (parameters, attributes) = (common.parameters.join(", "), patch.attributes.join("\n"));
        let callers = format!(
            "{whole} {constants}({parameters}) {{\n{}}}\n\n[domain(\"{}\")]\n{attributes}\n[patchconstantfunc(\"{constants}\")]\n\
             {point} main({parameters}, uint {own} : SV_OutputControlPointID) {{\n{}}}\n",
            lines(&patch_lines),
            patch.domain,
            lines(&point_lines),
        );
        // Each invocation starts with its own globals.
        let mut prologue = Vec::new();
        for global in self
            .c
            .globals()
            .into_iter()
            .filter(|it| ast[*it].value.is_none() && ast[*it].qualifiers.storage == Storage::Global)
        {
            if let Some(value) = ast[global].initializer {
                let first = self.c.fresh("first");
                let (declaration, value) =
                    (self.declare(ast.type_of(global), &first), self.text(value, Level::ASSIGNMENT));
                prologue.push(format!("{declaration} = {value}; {} = {first};", self.c.name(global)));
            }
        }
        Entry { result: "void".to_owned(), prologue, callers: Some((body, callers)), ..Entry::default() }
    }
}
