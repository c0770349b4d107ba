//! Makes a well-typed vertex and fragment shader from a seed.
//!
//! Nothing in them is undefined, and every number is a small integer that even `mediump` holds exactly, so any
//! two correct translations draw the same pixels. Each statement has a line of its own. A line that ends in
//! `// keep` may go only with its whole block, and any other may be deleted to shrink a failure.

mod drawing;
mod expressions;
pub mod kernels;
mod statements;

use std::collections::BTreeSet;
use std::fmt::Write;

use drawing::Rarity;

/// What a variable may hold, and what any operation may give.
const STORED: u32 = 32;
const COMPUTED: u32 = 2048;
/// The most statements that a function may run, which also bounds its counters.
const STEPS: u32 = 400;
const MIX: &str = "#define MIX(value) trace = mod(trace.yzwx * 3.0 + vec4(value), 256.0)";

pub struct Program {
    pub vertex: String,
    pub fragment: String,
}

/// With `renamed`, it is the same program, but its private variables have other names and none hides another.
pub fn generate(seed: u64, renamed: bool) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let features = Features::choose(&mut random);
    let mut generator = Generator { random, features, renamed, ..Generator::default() };
    let varyings: Vec<Ty> =
        (0..generator.random.usize(1..5)).map(|_| Ty::Float(generator.random.u8(1..=4))).collect();
    Program { vertex: generator.stage(&varyings, true), fragment: generator.stage(&varyings, false) }
}

/// Each program uses only some of the language, so that many fit the older targets.
#[derive(Clone, Copy, Default)]
struct Features {
    es: bool,
    free_loops: bool,
    free_indices: bool,
    switches: bool,
    matrices: bool,
    varying_block: bool,
    textures: bool,
    rarity: Rarity,
    /// The percentage of leaves that are literals.
    constants: u8,
    /// The percentage of statements that are branches, loops or jumps.
    nesting: u8,
    /// Set in a compute stage.
    extra: Option<kernels::Extra>,
}

impl Features {
    fn choose(random: &mut fastrand::Rng) -> Features {
        let es = random.u8(..4) == 0;
        Features {
            es,
            textures: random.u8(..3) == 0,
            rarity: match random.u8(..16) {
                0..=3 => Rarity::Derivatives,
                4 if !es => Rarity::InitialState,
                5 => Rarity::EndlessIfDiscarded,
                _ => Rarity::None,
            },
            free_loops: random.bool(),
            free_indices: random.bool(),
            switches: random.bool(),
            matrices: random.bool(),
            varying_block: random.u8(..3) == 0,
            constants: random.u8(5..45),
            nesting: random.u8(10..45),
            extra: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Ty {
    /// With its width.
    Float(u8),
    Int(u8),
    Bool,
    Mat2,
    Struct(usize),
    Array(Box<Ty>, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Mutable,
    ReadOnly,
    Constant,
    /// An `int` that only `++` and `--` change.
    Counter,
    /// A loop's index, below this.
    Index(usize),
}

#[derive(Clone)]
struct Variable {
    id: usize,
    name: String,
    ty: Ty,
    role: Role,
    /// The variable whose name it has taken.
    hides: Option<usize>,
}

/// Variables, by id.
#[derive(Clone, Default)]
struct Touched {
    reads: BTreeSet<usize>,
    writes: BTreeSet<usize>,
}

impl Touched {
    fn add(&mut self, other: &Touched) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
    }

    fn conflicts_with(&self, other: &Touched) -> bool {
        !(self.writes.is_disjoint(&other.reads)
            && self.writes.is_disjoint(&other.writes)
            && self.reads.is_disjoint(&other.writes))
    }
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Ty>,
    parameters: Vec<(&'static str, Ty)>,
    globals: Touched,
    steps: u32,
}

/// The innermost loop.
#[derive(Clone, Copy)]
struct Repeated {
    /// For a `do` loop, where its body starts in `variables`.
    do_body: Option<usize>,
    /// How many switches inside it are open.
    switches: u32,
}

#[derive(Default)]
struct Generator {
    random: fastrand::Rng,
    features: Features,
    renamed: bool,
    text: String,
    indent: usize,
    ids: usize,
    structs: Vec<Vec<Ty>>,
    /// The few types that most values of a stage have, so that its variables and functions meet often.
    palette: Vec<Ty>,
    functions: Vec<Function>,
    variables: Vec<Variable>,
    /// Where the innermost scope starts in `variables`.
    scope: usize,
    /// What the unordered parts of the current expression touch. GLSL does not say which of them runs first.
    unordered: Touched,
    in_function: Touched,
    result: Option<Ty>,
    is_fragment: bool,
    may_return: bool,
    may_discard: bool,
    /// Only some functions write the trace, since a call of one cannot stand in what is traced.
    may_trace: bool,
    may_break: bool,
    repeated: Option<Repeated>,
    /// How often the current statement may run in one call, and how many the function may have run so far.
    repeats: u32,
    steps: u32,
}

/// The id of the global that sums up all that a stage has seen.
const TRACE: usize = 0;

impl Generator {
    fn stage(&mut self, varyings: &[Ty], is_vertex: bool) -> String {
        (self.palette, self.structs, self.functions, self.variables, self.scope) = Default::default();
        self.is_fragment = !is_vertex;
        self.may_discard = !is_vertex && self.features.rarity != Rarity::Derivatives;
        self.keep(if self.features.es { "#version 300 es" } else { "#version 330" });
        if self.features.es {
            self.keep("precision highp float; precision highp int;");
        }
        if self.features.rarity == Rarity::InitialState {
            self.keep("#extension GL_ARB_shading_language_420pack : require");
        }
        // No vector is in the block: Mesa 22.3 reads the wrong component of `member.yw[0]`.
        self.keep("uniform vec4 reals, table[3]; uniform ivec4 integers;");
        self.keep("layout(std140) uniform Inputs { float gain; int count; };");
        self.drawing_declarations();
        self.inputs();
        let varyings = self.interface(varyings, is_vertex);
        self.keep("vec4 trace = vec4(1.0);");
        self.types();
        self.private_code(if is_vertex { 3 } else { 5 });
        self.main(&varyings, is_vertex);
        std::mem::take(&mut self.text)
    }

    /// Brings the uniforms into scope.
    fn inputs(&mut self) {
        for (name, ty) in [
            ("gain", Ty::Float(1)),
            ("count", Ty::Int(1)),
            ("reals", Ty::Float(4)),
            ("integers", Ty::Int(4)),
            ("table", Ty::Array(Ty::Float(4).into(), 3)),
        ] {
            self.ids += 1;
            self.variables.push(Variable {
                id: self.ids,
                name: name.into(),
                ty,
                role: Role::ReadOnly,
                hides: None,
            });
        }
    }

    fn types(&mut self) {
        for index in 0..self.random.usize(..3) {
            let members: Vec<Ty> = (0..self.random.usize(1..4)).map(|_| self.any_type()).collect();
            let declarations = members
                .iter()
                .enumerate()
                .map(|(index, ty)| self.declarator(ty, &format!("m{index}")) + "; ");
            let line = format!("struct S{index} {{ {}}};", declarations.collect::<String>());
            self.line(&line);
            self.structs.push(members);
        }
        self.palette = (0..self.random.usize(1..4)).map(|_| self.any_type()).collect();
    }

    fn private_code(&mut self, most_functions: usize) {
        for _ in 0..self.random.usize(..5) {
            self.global();
        }
        for _ in 0..self.random.usize(..most_functions) {
            self.function();
        }
    }

    /// Declares the varyings, and gives how each is named. The last carries the vertex stage's trace.
    fn interface(&mut self, types: &[Ty], is_vertex: bool) -> Vec<(String, Ty)> {
        let (storage, in_block) =
            (if is_vertex { "out" } else { "in" }, self.features.varying_block && !self.features.es);
        self.keep(if is_vertex { "in vec4 position;" } else { "out vec4 color;" });
        let types = types.iter().cloned().chain([Ty::Float(4)]).enumerate();
        let declarations = types
            .clone()
            .map(|(index, ty)| format!("{storage} {} pass{index}; ", type_name(&ty)))
            .collect::<String>();
        self.keep(&if in_block {
            format!("{storage} Passed {{ {declarations}}} passed;")
        } else {
            declarations
        });
        types
            .map(|(index, ty)| (format!("{}pass{index}", if in_block { "passed." } else { "" }), ty))
            .collect()
    }

    fn global(&mut self) {
        let role = self.pick(&[Role::Mutable, Role::Mutable, Role::Constant, Role::Counter]);
        let ty = if role == Role::Counter { Ty::Int(1) } else { self.any_type() };
        let value = self.literal(&ty);
        let declarator = self.declare(&ty, role);
        self.line(&format!("{declarator} = {value};"));
    }

    fn function(&mut self) {
        let result = self.chance(80).then(|| if self.chance(20) { Ty::Bool } else { self.any_type() });
        self.may_trace = self.chance(50);
        let directions = ["", "", "", "const ", "out ", "inout "];
        let parameters: Vec<(&str, Ty)> =
            (0..self.random.usize(..4)).map(|_| (self.pick(&directions), self.any_type())).collect();
        let types =
            |parameters: &[(&str, Ty)]| parameters.iter().map(|(_, ty)| ty.clone()).collect::<Vec<Ty>>();
        let mut name = format!("f{}", self.random.usize(..=self.functions.len()));
        if self
            .functions
            .iter()
            .any(|other| other.name == name && types(&other.parameters) == types(&parameters))
        {
            name = format!("f{}", self.functions.len());
        }
        let (globals, last_global) = (self.variables.len(), self.ids);
        (self.scope, self.steps, self.repeats, self.in_function) = (globals, 1, 1, Touched::default());
        (self.result, self.may_return) = (result.clone(), true);
        let (mut declarators, mut first_stores) = (Vec::new(), Vec::new());
        for (direction, ty) in &parameters {
            let role = if *direction == "const " { Role::ReadOnly } else { Role::Mutable };
            declarators.push(format!("{direction}{}", self.declare(ty, role)));
            if *direction == "out " {
                let value = self.literal(ty);
                first_stores.push(format!("{} = {value};", self.variables[self.variables.len() - 1].name));
            }
        }
        let result_name = result.as_ref().map_or("void".into(), type_name);
        self.open(&format!("{result_name} {name}({})", declarators.join(", ")));
        first_stores.iter().for_each(|store| self.keep(store));
        let count = self.random.usize(..6);
        self.statements(count, 3);
        self.observe_some(self.scope, 60);
        if let Some(result) = &result {
            let value = self.whole(|generator| generator.stored(result, 3));
            self.keep(&format!("return {value};"));
        }
        self.close("");
        self.variables.truncate(globals);
        let mut globals = std::mem::take(&mut self.in_function);
        globals.reads.retain(|id| *id <= last_global);
        globals.writes.retain(|id| *id <= last_global);
        self.functions.push(Function { name, result, parameters, globals, steps: self.steps });
    }

    fn start_main(&mut self, header: &str) {
        (self.scope, self.steps, self.repeats, self.result) = (self.variables.len(), 1, 1, None);
        (self.may_return, self.may_trace) = (false, true);
        self.open(header);
    }

    fn main_statements(&mut self, most: usize) {
        let count = self.random.usize(3..most);
        self.statements(count, 3);
        for function in self.functions.clone() {
            self.steps = 0;
            self.call_and_observe(function.result);
            self.observe_some(0, 15);
        }
        self.observe_some(0, 100);
    }

    fn main(&mut self, varyings: &[(String, Ty)], is_vertex: bool) {
        let ((vertex_trace, _), varyings) = varyings.split_last().expect("the trace is passed");
        self.start_main("void main()");
        if !is_vertex {
            self.line(&format!("trace = floor({vertex_trace} + 0.5);"));
            let column = self.declare(&Ty::Float(1), Role::Mutable);
            self.line(&format!("{column} = mod(floor(gl_FragCoord.x), 8.0) - 3.0;"));
            for (name, ty) in varyings {
                let declarator = self.declare(ty, Role::Mutable);
                self.line(&format!("{declarator} = floor({name} + 0.5);"));
            }
        }
        self.main_statements(if is_vertex { 7 } else { 12 });
        if is_vertex {
            for (name, ty) in varyings {
                let value = self.whole(|generator| generator.stored(ty, 1));
                self.keep(&format!("{name} = {value};"));
            }
            self.keep(&format!("{vertex_trace} = trace; gl_Position = position;"));
        } else {
            self.keep("color = trace / 255.0;");
        }
        self.close("");
    }

    /// Which invocations reach a deeper statement together is not defined.
    fn is_converged(&self) -> bool {
        self.indent == 1 && !self.may_return
    }

    /// Writes a statement of the floats `a` and `b`, the integers `i` and `j`, `k` and `l` below 3 and 2, and the
    /// `bool` `c`. `l` comes from `spread`. Whatever memory it touches is ordered as the trace is.
    fn with_operands(&mut self, statement: &str, spread: &str) {
        let types = [Ty::Float(1), Ty::Float(1), Ty::Int(1), Ty::Int(1), Ty::Bool];
        let [a, b, i, j, c] = types.map(|ty| self.whole(|generator| generator.stored(&ty, 1)));
        self.touch(&Touched { writes: [TRACE].into(), ..Touched::default() });
        self.line(&format!(
            "{{ float a = {a}; float b = {b}; int i = {i}; int j = {j}; bool c = {c}; int k = abs(i) % 3, l = abs({spread}) % 2; {statement} }}"
        ));
    }

    fn any_type(&mut self) -> Ty {
        if !self.palette.is_empty() && self.chance(80) {
            return self.pick(&self.palette.clone());
        }
        match self.random.u8(..16) {
            0..=2 => Ty::Int(1),
            3 => Ty::Int(self.random.u8(2..=4)),
            4 => Ty::Bool,
            5 if self.features.matrices => Ty::Mat2,
            6 | 7 if !self.structs.is_empty() => Ty::Struct(self.random.usize(..self.structs.len())),
            8 => match self.any_type() {
                array @ Ty::Array(..) => array,
                element => Ty::Array(element.into(), self.random.usize(1..=4)),
            },
            9..=12 => Ty::Float(self.random.u8(2..=4)),
            _ => Ty::Float(1),
        }
    }

    /// Brings a new variable into scope, and gives its declarator.
    fn declare(&mut self, ty: &Ty, role: Role) -> String {
        self.ids += 1;
        let outer = self.variables[..self.scope]
            .iter()
            .filter(|outer| outer.name.starts_with(['v', 'w']) && self.is_visible(outer));
        let outer: Vec<Variable> = outer.cloned().collect();
        let hidden = (!outer.is_empty() && self.chance(12)).then(|| self.pick(&outer));
        let name = match &hidden {
            _ if self.renamed => format!("w{}x", 9999 - self.ids),
            Some(hidden) => hidden.name.clone(),
            None => format!("v{}", self.ids),
        };
        let is_number = matches!(ty, Ty::Float(_) | Ty::Int(_)) && role != Role::Counter;
        let precision = if self.features.es && is_number && self.chance(30) { "mediump " } else { "" };
        let declarator = format!(
            "{}{precision}{}",
            if role == Role::Constant { "const " } else { "" },
            self.declarator(ty, &name)
        );
        self.variables.push(Variable {
            id: self.ids,
            name,
            ty: ty.clone(),
            role,
            hides: hidden.map(|hidden| hidden.id),
        });
        declarator
    }

    fn is_visible(&self, variable: &Variable) -> bool {
        self.variables.iter().all(|other| other.hides != Some(variable.id))
    }

    fn declarator(&self, ty: &Ty, name: &str) -> String {
        match ty {
            Ty::Array(element, length) => format!("{} {name}[{length}]", type_name(element)),
            _ => format!("{} {name}", type_name(ty)),
        }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn line(&mut self, text: &str) {
        writeln!(self.text, "{:indent$}{text}", "", indent = self.indent * 2)
            .expect("a string takes any text");
    }

    fn keep(&mut self, text: &str) {
        self.line(&format!("{text} // keep"));
    }

    fn open(&mut self, header: &str) {
        self.line(&format!("{header} {{"));
        self.indent += 1;
    }

    fn close(&mut self, trailer: &str) {
        self.indent -= 1;
        self.line(&format!("}}{trailer}"));
    }
}

fn type_name(ty: &Ty) -> String {
    match ty {
        Ty::Float(1) => "float".into(),
        Ty::Float(width) => format!("vec{width}"),
        Ty::Int(1) => "int".into(),
        Ty::Int(width) => format!("ivec{width}"),
        Ty::Bool => "bool".into(),
        Ty::Mat2 => "mat2".into(),
        Ty::Struct(index) => format!("S{index}"),
        Ty::Array(element, length) => format!("{}[{length}]", type_name(element)),
    }
}
