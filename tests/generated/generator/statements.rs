//! Statements.

use super::{COMPUTED, Generator, Repeated, Role, STEPS, TRACE, Touched, Ty, type_name};

impl Generator {
    /// `nesting` is how many more levels of blocks they may have.
    pub(super) fn statements(&mut self, count: usize, nesting: u32) {
        for _ in 0..count {
            self.steps += self.repeats;
            self.unordered = Touched::default();
            let depth = self.random.u32(..4);
            let nests = nesting > 0 && self.steps + 8 * self.repeats < STEPS;
            if self.chance(self.features.nesting) {
                self.control(depth, nests.then(|| nesting - 1));
                continue;
            }
            if self.may_trace && self.chance(if self.features.extra.is_some() { 30 } else { 10 }) {
                match self.features.extra {
                    Some(extra) => self.kernel_statement(extra),
                    None => self.drawing_statement(),
                }
                continue;
            }
            match self.random.u8(..16) {
                0..=3 => self.declaration(depth),
                4 => self.update(depth),
                5 => self.observe(),
                10 => self.rotate(),
                6 | 7 => self.observe_some(0, 25),
                8 | 9 => {
                    let ty = self.chance(70).then(|| self.any_type());
                    self.call_and_observe(ty);
                }
                _ => {
                    let ty = self.any_type();
                    if let Some(assignment) = self.assignment(&ty, depth) {
                        self.line(&format!("{assignment};"));
                    }
                }
            }
        }
    }

    fn control(&mut self, depth: u32, nesting: Option<u32>) {
        match (self.random.u8(..12), nesting) {
            (0..=2, Some(nesting)) => self.branch(depth.max(1), nesting),
            (3..=6, Some(nesting)) => self.repetition(nesting),
            (7 | 8, Some(nesting)) if self.features.switches => self.switch(depth, nesting),
            (7, Some(nesting)) => {
                self.open("");
                self.block(nesting);
                self.close("");
            }
            _ => {
                let condition = self.expression(&Ty::Bool, depth.max(1)).0;
                if let Some(jump) = self.jump() {
                    self.jump_between_stores(&format!("if ({condition}) {jump}"));
                }
            }
        }
    }

    /// Often with a store to one place on each side, of which only the jump keeps the first alive.
    fn jump_between_stores(&mut self, jump: &str) {
        let ty = self.any_type();
        let target = self.whole(|generator| generator.place(&ty, true, 0)).filter(|_| self.chance(60));
        let stores = [(); 2].map(|()| {
            let value = self.whole(|generator| generator.stored(&ty, 0));
            target.as_ref().map(|((target, _), _)| format!("{target} = {value};"))
        });
        let [before, after] = stores.each_ref().map(Option::as_deref);
        [before, Some(jump), after].into_iter().flatten().for_each(|line| self.line(line));
    }

    /// Assigns an array its own elements in another order.
    fn rotate(&mut self) {
        let Some(array) = self.variable(true, |variable| {
            variable.role == Role::Mutable && matches!(variable.ty, Ty::Array(..))
        }) else {
            return;
        };
        let Ty::Array(_, length) = array.ty else { return };
        let elements: Vec<String> =
            (1..=length).map(|index| format!("{}[{}]", array.name, index % length)).collect();
        self.line(&format!("{} = {}({});", array.name, type_name(&array.ty), elements.join(", ")));
    }

    /// Calls a function with this result, or any function for its effects.
    pub(super) fn call_and_observe(&mut self, result: Option<Ty>) {
        match (
            self.whole(|generator| generator.call(result.as_ref(), 2))
                .or_else(|| self.count().filter(|_| result.is_none())),
            result,
        ) {
            (Some(call), Some(ty)) => {
                let declarator = self.declare(&ty, Role::Mutable);
                self.line(&format!("{declarator} = {call};"));
                self.observe_some(self.variables.len() - 1, 80);
            }
            (Some(effect), None) => self.line(&format!("{effect};")),
            (None, _) => {}
        }
    }

    /// Mixes some of the variables from `first` on into the trace.
    pub(super) fn observe_some(&mut self, first: usize, percent: u8) {
        for index in first..self.variables.len() {
            let variable = self.variables[index].clone();
            let changes = matches!(variable.role, Role::Mutable | Role::Counter);
            if self.may_trace && changes && self.is_visible(&variable) && self.chance(percent) {
                self.touch(&Touched { reads: [variable.id].into(), writes: [TRACE].into() });
                self.observe_parts(&variable.name, &variable.ty);
            }
        }
    }

    pub(super) fn observe_parts(&mut self, name: &str, ty: &Ty) {
        match ty {
            Ty::Struct(index) => {
                for (index, member) in self.structs[*index].clone().iter().enumerate() {
                    self.observe_parts(&format!("{name}.m{index}"), member);
                }
            }
            Ty::Array(element, length) => {
                let index = self.random.usize(..*length);
                self.observe_parts(&format!("{name}[{index}]"), element);
            }
            _ => self.trace(name, ty),
        }
    }

    fn declaration(&mut self, depth: u32) {
        let role = match self.random.u8(..12) {
            0 => Role::Counter,
            1 => Role::Constant,
            2..=4 => Role::ReadOnly,
            _ => Role::Mutable,
        };
        let ty = if role == Role::Counter { Ty::Int(1) } else { self.any_type() };
        let value = if role == Role::Constant { self.literal(&ty) } else { self.stored(&ty, depth) };
        let declarator = self.declare(&ty, role);
        let variable = self.variables[self.variables.len() - 1].clone();
        let name = &variable.name;
        // An initialiser still sees a variable that its own hides. A later statement does not.
        let line = match self.random.u8(..8) {
            0 | 1 if role != Role::Constant && variable.hides.is_none() => {
                format!("{declarator}; {name} = {value};")
            }
            2 if role != Role::Constant && variable.hides.is_none() && ty == Ty::Float(4) => {
                format!("{declarator}; {name}.xyz = {value}.xyz; {name}.w = {};", self.literal(&Ty::Float(1)))
            }
            _ => format!("{declarator} = {value};"),
        };
        self.line(&line);
    }

    /// A compound assignment, and the wrapping of its result.
    fn update(&mut self, depth: u32) {
        let width = self.random.u8(1..=4);
        let ty = self.pick(&[Ty::Float(width), Ty::Float(1), Ty::Int(1)]);
        let Some(((target, _), _)) = self.place(&ty, true, 0) else { return };
        let (operator, value) = (self.pick(&["+=", "-=", "*="]), self.stored(&ty, depth));
        let wrapped = self.wrap(&ty, &target);
        // A computed index could name another element the second time.
        if !target.contains('%') {
            self.line(&format!("{target} {operator} {value}; {target} = {wrapped};"));
        }
    }

    /// Mixes a value into the trace.
    fn observe(&mut self) {
        if !self.may_trace {
            return;
        }
        let (width, depth) = (self.random.u8(1..=4), self.random.u32(..3));
        let ty = self.pick(&[Ty::Float(width), Ty::Float(width), Ty::Int(width), Ty::Bool]);
        self.unordered = Touched::default();
        self.touch(&Touched { writes: [TRACE].into(), ..Touched::default() });
        let value = self.bounded(&ty, depth, COMPUTED).0;
        self.trace(&value, &ty);
    }

    fn trace(&mut self, value: &str, ty: &Ty) {
        let rest = match ty {
            Ty::Float(2) | Ty::Int(2) => ", 1.0, 2.0",
            Ty::Float(3) | Ty::Int(3) => ", 1.0",
            _ => "",
        };
        self.line(&format!("trace = mod(trace.yzwx * 3.0 + vec4({value}{rest}), 256.0);"));
    }

    /// Mesa 22.3 sends a `continue` inside two switches back to the outer one, and gives the names in the
    /// condition of a `do` loop the meaning that they have at its `continue`.
    fn may_continue(&self) -> bool {
        let hides = |start: usize| self.variables[start..].iter().any(|variable| variable.hides.is_some());
        self.repeated.is_some_and(|repeated| repeated.switches < 2 && !repeated.do_body.is_some_and(hides))
    }

    fn jump(&mut self) -> Option<String> {
        match self.random.u8(..10) {
            0..=2 if self.may_break => Some("break;".into()),
            0..=5 if self.may_continue() => Some("continue;".into()),
            6 if self.may_discard && self.chance(10) => Some("discard;".into()),
            _ if self.may_return => Some(match self.result.clone() {
                Some(result) => format!("return {};", self.whole(|generator| generator.stored(&result, 2))),
                None => "return;".into(),
            }),
            _ => None,
        }
    }

    fn scoped(&mut self, make: impl FnOnce(&mut Self)) {
        let outer = (
            std::mem::replace(&mut self.scope, self.variables.len()),
            self.may_break,
            self.repeated,
            self.repeats,
        );
        let count = self.variables.len();
        make(self);
        self.variables.truncate(count);
        (self.scope, self.may_break, self.repeated, self.repeats) = outer;
    }

    fn block(&mut self, nesting: u32) {
        self.scoped(|generator| {
            let count = generator.random.usize(..4);
            generator.statements(count, nesting);
            if let Some(jump) = generator.chance(20).then(|| generator.jump()).flatten() {
                generator.line(&jump);
            }
        });
    }

    fn branch(&mut self, depth: u32, nesting: u32) {
        let condition = self.expression(&Ty::Bool, depth).0;
        self.open(&format!("if ({condition})"));
        self.block(nesting);
        let mut is_complete = false;
        while !is_complete && self.chance(45) {
            is_complete = self.chance(65);
            let test = if is_complete {
                String::new()
            } else {
                format!(" if ({})", self.whole(|generator| generator.expression(&Ty::Bool, depth)).0)
            };
            self.indent -= 1;
            self.open(&format!("}} else{test}"));
            self.block(nesting);
        }
        self.close("");
    }

    fn repetition(&mut self, nesting: u32) {
        let rounds = self.random.usize(..5);
        let form = self.random.u8(..if self.features.free_loops { 8 } else { 4 });
        if form >= 5 {
            self.open("");
        }
        self.scoped(|generator| {
            generator.repeats *= rounds as u32 + 1;
            let declarator = generator.declare(&Ty::Int(1), Role::Index(rounds + usize::from(form >= 5) * 2));
            let index = generator.variables[generator.variables.len() - 1].name.clone();
            // The header sees the index at its end, where it is too large for an array.
            let last = generator.variables.len() - 1;
            let role = std::mem::replace(&mut generator.variables[last].role, Role::ReadOnly);
            let (mut test, mut step) = (String::new(), String::new());
            if form >= 4 {
                test = generator.whole(|generator| generator.expression(&Ty::Bool, 2)).0;
                let ty = generator.any_type();
                let effect = generator.whole(|generator| generator.call(None, 1));
                let store = generator.whole(|generator| generator.assignment(&ty, 1));
                step = [effect, store].into_iter().flatten().map(|part| format!(", {part}")).collect();
            }
            generator.variables[last].role = role;
            if form >= 5 {
                generator.keep(&format!("{declarator} = 0;"));
            }
            generator.open(&match form {
                0 | 1 => format!("for ({declarator} = 0; {index} < {rounds}; {index}++)"),
                2 => format!("for ({declarator} = {rounds} - 1; {index} >= 0; --{index})"),
                3 => format!("for ({declarator} = 0; {index} < {rounds}; {index} += 2)"),
                4 => format!("for ({declarator} = 0; {index} < {rounds} && {test}; {index}++{step})"),
                5 => format!("while ({index}++ < {rounds} && {test})"),
                6 => format!("for (; {index} < {rounds}; {index} = {index} + 1{step})"),
                _ => "do".into(),
            });
            generator.may_break = true;
            let do_body = (form == 7).then_some(generator.variables.len());
            generator.repeated = Some(Repeated { do_body, switches: 0 });
            // The body of a `for` is the scope of its index, so it may not declare that name again.
            let count = generator.random.usize(1..5);
            generator.statements(count, nesting);
            generator.close(&if form == 7 {
                format!(" while (++{index} < {rounds} && {test});")
            } else {
                String::new()
            });
        });
        if form >= 5 {
            self.close("");
        }
    }

    fn switch(&mut self, depth: u32, nesting: u32) {
        let selector = self.expression(&Ty::Int(1), depth).0;
        self.open(&format!("switch (abs({selector}) % 4)"));
        let mut labels = ["case 0:", "case 1:", "case 2:", "case 3:", "default:"];
        self.random.shuffle(&mut labels);
        let count = self.random.usize(1..5);
        self.scoped(|generator| {
            generator.may_break = true;
            generator.repeated.iter_mut().for_each(|repeated| repeated.switches += 1);
            for label in &labels[..count] {
                generator.open(label);
                generator.block(nesting);
                let trailer = generator.pick(&["", " break;"]);
                generator.close(trailer);
            }
        });
        self.close("");
    }
}
