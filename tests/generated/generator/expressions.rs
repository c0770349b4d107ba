//! Expressions, each with a bound on its value.

use super::{COMPUTED, Function, Generator, Role, STEPS, STORED, Touched, Ty, Variable, type_name};

/// Its text, and the most that any component's magnitude can be.
type Expr = (String, u32);

impl Generator {
    /// Makes an expression that a sequence point parts from the last.
    pub(super) fn whole<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        self.unordered = Touched::default();
        make(self)
    }

    /// Makes a part that runs before what is made next, so that may touch the same variables. The caller
    /// gives `ordered` back to `self.unordered` when its operator is complete.
    fn earlier<T>(&mut self, ordered: &mut Touched, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.unordered.clone();
        let made = make(self);
        ordered.add(&std::mem::replace(&mut self.unordered, outer));
        made
    }

    pub(super) fn touch(&mut self, touched: &Touched) {
        self.unordered.add(touched);
        self.in_function.add(touched);
    }

    /// A value that a variable may hold.
    pub(super) fn stored(&mut self, ty: &Ty, depth: u32) -> String {
        self.bounded(ty, depth, STORED).0
    }

    pub(super) fn bounded(&mut self, ty: &Ty, depth: u32, most: u32) -> Expr {
        let (text, bound) = self.expression(ty, depth);
        if bound <= most { (text, bound) } else { (self.wrap(ty, &text), 16) }
    }

    /// Brings a number of any size within 16.
    pub(super) fn wrap(&mut self, ty: &Ty, text: &str) -> String {
        match ty {
            Ty::Float(_) if self.chance(85) => format!("(mod({text}, 16.0) - 7.0)"),
            Ty::Float(_) => format!("clamp({text}, -16.0, 16.0)"),
            _ if self.chance(50) => format!("(abs({text}) % 13)"),
            _ => format!("(abs({text}) & 15)"),
        }
    }

    pub(super) fn literal(&mut self, ty: &Ty) -> String {
        let parts: Vec<Ty> = match ty {
            Ty::Float(1) => return format!("{}.0", self.small_number()).replace("-", " -"),
            Ty::Int(1) => return self.small_number().to_string().replace("-", " -"),
            Ty::Bool => return self.random.bool().to_string(),
            Ty::Float(width) => vec![Ty::Float(1); self.pick(&[1, (*width).into()])],
            Ty::Int(width) => vec![Ty::Int(1); self.pick(&[1, (*width).into()])],
            Ty::Mat2 => vec![Ty::Float(1); self.pick(&[1, 4])],
            Ty::Struct(index) => self.structs[*index].clone(),
            Ty::Array(element, length) => vec![(**element).clone(); *length],
        };
        format!(
            "{}({})",
            type_name(ty),
            parts.iter().map(|part| self.literal(part)).collect::<Vec<String>>().join(", ")
        )
    }

    fn small_number(&mut self) -> i32 {
        if self.chance(35) { self.random.i32(-1..=1) } else { self.random.i32(-4..=8) }
    }

    pub(super) fn expression(&mut self, ty: &Ty, depth: u32) -> Expr {
        let made = match self.random.u8(..20) {
            _ if depth == 0 => None,
            0 | 1 => None,
            2..=6 => self.call(Some(ty), depth - 1).map(|call| (call, STORED)),
            7 if !matches!(ty, Ty::Array(..)) => Some(self.selection(ty, depth - 1)),
            8 => self.side_effect(ty, depth - 1),
            9 | 10 => self.constructor(ty, depth - 1),
            _ => match ty {
                Ty::Bool => Some(self.condition(depth - 1)),
                Ty::Float(_) | Ty::Int(_) => Some(self.arithmetic(ty, depth - 1)),
                _ => None,
            },
        };
        made.unwrap_or_else(|| {
            let place =
                if self.chance(self.features.constants) { None } else { self.place(ty, false, depth) };
            place.map_or_else(|| (self.literal(ty), 8), |(place, _)| place)
        })
    }

    fn selection(&mut self, ty: &Ty, depth: u32) -> Expr {
        let mut ordered = Touched::default();
        let condition = self.earlier(&mut ordered, |generator| generator.expression(&Ty::Bool, depth)).0;
        let then = self.earlier(&mut ordered, |generator| generator.expression(ty, depth));
        let otherwise = self.expression(ty, depth);
        self.unordered.add(&ordered);
        (format!("({condition} ? {} : {})", then.0, otherwise.0), then.1.max(otherwise.1))
    }

    fn side_effect(&mut self, ty: &Ty, depth: u32) -> Option<Expr> {
        match self.random.u8(..3) {
            0 if *ty == Ty::Int(1) => Some((self.count()?, COMPUTED)),
            1 if !matches!(ty, Ty::Array(..)) => {
                let mut ordered = Touched::default();
                let other = self.any_type();
                let first = self.earlier(&mut ordered, |generator| {
                    generator.count().or_else(|| generator.assignment(&other, depth))
                })?;
                let (last, bound) = self.expression(ty, depth);
                self.unordered.add(&ordered);
                Some((format!("({first}, {last})"), bound))
            }
            _ => Some((format!("({})", self.assignment(ty, depth)?), STORED)),
        }
    }

    /// `++` or `--`.
    pub(super) fn count(&mut self) -> Option<String> {
        let counter = self.variable(true, |variable| variable.role == Role::Counter)?;
        self.steps += self.repeats;
        Some(self.pick(&["(@++)", "(++@)", "(@--)", "(--@)"]).replace('@', &counter.name))
    }

    /// The value may read the target.
    pub(super) fn assignment(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let ((target, _), id) = self.place(ty, true, depth)?;
        self.unordered.writes.remove(&id);
        self.unordered.reads.insert(id);
        let value = self.stored(ty, depth);
        self.unordered.writes.insert(id);
        Some(format!("{target} = {value}"))
    }

    fn constructor(&mut self, ty: &Ty, depth: u32) -> Option<Expr> {
        let parts = match *ty {
            Ty::Float(width) | Ty::Int(width) => {
                let (mut parts, mut left) = (Vec::new(), if self.chance(15) { 1 } else { width });
                while left > 0 {
                    // The last argument may be wider than what is left.
                    let width = if !parts.is_empty() && self.chance(15) {
                        self.random.u8(left..=4)
                    } else {
                        self.random.u8(1..=left)
                    };
                    parts.push(match self.random.u8(..10) {
                        0 if width == 1 => Ty::Bool,
                        1 => Ty::Int(width),
                        2 => Ty::Float(width),
                        _ => with_width(ty, width),
                    });
                    left = left.saturating_sub(width);
                }
                parts
            }
            Ty::Bool => vec![self.pick(&[Ty::Float(1), Ty::Int(1)])],
            Ty::Mat2 => {
                self.pick(&[vec![Ty::Float(1)], vec![Ty::Float(2); 2], vec![Ty::Float(1), Ty::Float(3)]])
            }
            Ty::Struct(index) => self.structs[index].clone(),
            Ty::Array(ref element, length) => vec![(**element).clone(); length],
        };
        let most = if matches!(ty, Ty::Float(_) | Ty::Int(_)) { COMPUTED } else { STORED };
        let (texts, bounds): (Vec<String>, Vec<u32>) =
            parts.iter().map(|part| self.bounded(part, depth, most)).unzip();
        Some((format!("{}({})", type_name(ty), texts.join(", ")), bounds.into_iter().max()?))
    }

    fn condition(&mut self, depth: u32) -> Expr {
        let text = match self.random.u8(..10) {
            0 => format!("(!{})", self.expression(&Ty::Bool, depth).0),
            1..=4 => {
                let mut ordered = Touched::default();
                let left = self.earlier(&mut ordered, |generator| generator.expression(&Ty::Bool, depth)).0;
                let right = self.expression(&Ty::Bool, depth).0;
                self.unordered.add(&ordered);
                format!("({left} {} {right})", self.pick(&["&&", "||"]))
            }
            6 => {
                let ty = self.any_type();
                let operators: &[&str] = if ty == Ty::Bool { &["^^", "==", "!="] } else { &["==", "!="] };
                format!(
                    "({} {} {})",
                    self.expression(&ty, depth).0,
                    self.pick(operators),
                    self.expression(&ty, depth).0
                )
            }
            5 => {
                let ty = Ty::Float(self.random.u8(2..=4));
                let (left, right) = (self.expression(&ty, depth).0, self.expression(&ty, depth).0);
                format!(
                    "{}({}({left}, {right}))",
                    self.pick(&["any", "all"]),
                    self.pick(&["lessThan", "notEqual"])
                )
            }
            _ => {
                let ty = self.pick(&[Ty::Float(1), Ty::Int(1)]);
                format!(
                    "({} {} {})",
                    self.expression(&ty, depth).0,
                    self.pick(&["<", "<=", ">", ">="]),
                    self.expression(&ty, depth).0
                )
            }
        };
        (text, 1)
    }

    fn arithmetic(&mut self, ty: &Ty, depth: u32) -> Expr {
        let (is_float, scalar) = (matches!(ty, Ty::Float(_)), with_width(ty, 1));
        let other = if self.chance(30) { &scalar } else { ty };
        match self.random.u8(..16) {
            0..=4 => {
                let (left, right) =
                    (self.bounded(ty, depth, COMPUTED / 2), self.bounded(other, depth, COMPUTED / 2));
                let bound = left.1 + right.1;
                let (left, right) = if self.chance(50) { (left.0, right.0) } else { (right.0, left.0) };
                (format!("({left} {} {right})", self.pick(&["+", "-"])), bound)
            }
            5..=7 => {
                let left = self.bounded(ty, depth, COMPUTED / 16);
                let right = self.bounded(other, depth, COMPUTED / left.1);
                (format!("({} * {})", left.0, right.0), left.1 * right.1)
            }
            8 => {
                let (operand, bound) = self.expression(ty, depth);
                (self.pick(&["(- @)", "(+ @)", "abs(@)", "sign(@)"]).replace('@', &operand), bound)
            }
            9 => {
                let (left, right) = (self.expression(ty, depth), self.expression(other, depth));
                (format!("{}({}, {})", self.pick(&["min", "max"]), left.0, right.0), left.1.max(right.1))
            }
            10 => {
                let (operand, bound) = self.expression(ty, depth);
                let of_float = [
                    "floor(@ * 0.5)",
                    "ceil(@ / 4.0)",
                    "trunc(@ * 0.25)",
                    "roundEven(@ * 0.5)",
                    "min(max(@, -1.0), 1.0)",
                ];
                let forms: &[&str] =
                    if is_float { &of_float } else { &["(abs(@) / 3)", "(abs(@) >> 1)", "(@ / 1)"] };
                (self.pick(forms).replace('@', &operand), bound)
            }
            11 if *ty == Ty::Float(1) => {
                let vector = Ty::Float(self.random.u8(2..=4));
                let (left, right) = (self.bounded(&vector, depth, STORED), self.bounded(&vector, depth, 16));
                (format!("dot({}, {})", left.0, right.0), 4 * left.1 * right.1)
            }
            11 | 12 if *ty == Ty::Float(2) && self.features.matrices => {
                let (matrix, vector) = (self.stored(&Ty::Mat2, depth), self.stored(ty, depth));
                (
                    self.pick(&["(M * V)", "(V * M)", "(transpose(M) * V)"])
                        .replace('M', &matrix)
                        .replace('V', &vector),
                    2 * STORED * STORED,
                )
            }
            13 if is_float => {
                let (from, to) =
                    (self.bounded(ty, depth, COMPUTED / 2), self.bounded(ty, depth, COMPUTED / 2));
                (
                    format!("mix({}, {}, float({}))", from.0, to.0, self.expression(&Ty::Bool, depth).0),
                    from.1.max(to.1),
                )
            }
            _ => {
                let vector = with_width(ty, self.random.u8(2..=4));
                let (base, bound) = self.expression(&vector, depth);
                (base + &self.swizzle(width(&vector), width(ty), false), bound)
            }
        }
    }

    pub(super) fn call(&mut self, result: Option<&Ty>, depth: u32) -> Option<String> {
        let fits = |function: &&Function| {
            (result.is_none() || function.result.as_ref() == result)
                && !function.globals.conflicts_with(&self.unordered)
                && self.steps + function.steps * self.repeats <= STEPS
        };
        let candidates: Vec<Function> = self.functions.iter().filter(fits).cloned().collect();
        let function = (!candidates.is_empty()).then(|| self.pick(&candidates))?;
        self.steps += function.steps * self.repeats;
        let (mut ordered, mut outputs, mut arguments) = (Touched::default(), Touched::default(), Vec::new());
        let outer = self.unordered.clone();
        for (direction, ty) in &function.parameters {
            arguments.push(if direction.ends_with("out ") {
                // The copy out comes last, so other arguments may read the variable, but no two may write it.
                let before = std::mem::replace(&mut self.unordered.reads, &outer.reads | &outputs.writes);
                self.unordered.reads.extend(&ordered.writes);
                let place = self.place(ty, true, 0);
                self.unordered.reads.extend(before);
                let ((text, _), id) = place?;
                self.unordered.writes.remove(&id);
                self.unordered.reads.insert(id);
                outputs.writes.insert(id);
                text
            } else {
                // Arguments run in order. Mesa keeps to that only where the earlier one is a call.
                let inner = (depth > 0 && self.chance(30))
                    .then(|| self.earlier(&mut ordered, |generator| generator.call(Some(ty), depth - 1)));
                inner.flatten().unwrap_or_else(|| self.stored(ty, depth))
            });
        }
        for touched in [&ordered, &outputs, &function.globals] {
            self.touch(touched);
        }
        Some(format!("{}({})", function.name, arguments.join(", ")))
    }

    /// Picks a variable that may be read or written here, and notes that it is.
    pub(super) fn variable(&mut self, writes: bool, test: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let is_free =
            |id: &usize| !(self.unordered.writes.contains(id) || writes && self.unordered.reads.contains(id));
        let candidates = self
            .variables
            .iter()
            .filter(|variable| is_free(&variable.id) && test(variable) && self.is_visible(variable));
        let candidates: Vec<Variable> = candidates.cloned().collect();
        // Recent ones more often, so that values form chains.
        let skipped = if self.chance(50) { candidates.len().saturating_sub(3) } else { 0 };
        let variable = (!candidates.is_empty()).then(|| self.pick(&candidates[skipped..]))?;
        let mut touched = Touched::default();
        if writes { &mut touched.writes } else { &mut touched.reads }.insert(variable.id);
        self.touch(&touched);
        Some(variable)
    }

    /// A variable or a part of one, with the variable's id.
    pub(super) fn place(&mut self, ty: &Ty, writes: bool, depth: u32) -> Option<(Expr, usize)> {
        let structs = self.structs.clone();
        let variable = self.variable(writes, |variable| {
            (variable.role == Role::Mutable || !writes) && holds(&structs, &variable.ty, ty)
        })?;
        let (mut text, mut part) = (variable.name, variable.ty);
        while part != *ty {
            part = match part {
                Ty::Struct(index) => {
                    let members =
                        structs[index].iter().enumerate().filter(|(_, member)| holds(&structs, member, ty));
                    let (index, member) = self.pick(&members.collect::<Vec<(usize, &Ty)>>());
                    text += &format!(".m{index}");
                    member.clone()
                }
                Ty::Array(element, length) => {
                    text += &self.index(length, depth);
                    *element
                }
                Ty::Mat2 => {
                    text += &self.index(2, depth);
                    Ty::Float(2)
                }
                vector => {
                    let by_index = width(ty) == 1 && self.chance(25);
                    text += &if by_index {
                        self.index(width(&vector).into(), depth)
                    } else {
                        self.swizzle(width(&vector), width(ty), writes)
                    };
                    ty.clone()
                }
            };
        }
        Some(((text, if variable.role == Role::Counter { COMPUTED } else { STORED }), variable.id))
    }

    fn index(&mut self, length: usize, depth: u32) -> String {
        if self.chance(50)
            && let Some(index) =
                self.variable(false, |variable| matches!(variable.role, Role::Index(end) if end <= length))
        {
            format!("[{}]", index.name)
        } else if self.features.free_indices && self.chance(30) {
            format!("[abs({}) % {length}]", self.expression(&Ty::Int(1), depth.saturating_sub(1)).0)
        } else {
            format!("[{}]", self.random.usize(..length))
        }
    }

    fn swizzle(&mut self, from: u8, count: u8, distinct: bool) -> String {
        let mut letters: Vec<char> = self.pick(&["xyzw", "rgba"]).chars().take(from.into()).collect();
        if self.chance(50) {
            self.random.shuffle(&mut letters);
        }
        let repeats = !distinct && (count > from || self.chance(20));
        let picked =
            (0..count.into()).map(|index: usize| if repeats { self.pick(&letters) } else { letters[index] });
        std::iter::once('.').chain(picked).collect()
    }
}

fn width(ty: &Ty) -> u8 {
    if let Ty::Float(width) | Ty::Int(width) = ty { *width } else { 1 }
}

fn with_width(ty: &Ty, width: u8) -> Ty {
    if matches!(ty, Ty::Int(_)) { Ty::Int(width) } else { Ty::Float(width) }
}

/// Whether a `whole` is or has a `part`.
fn holds(structs: &[Vec<Ty>], whole: &Ty, part: &Ty) -> bool {
    whole == part
        || match (whole, part) {
            (Ty::Float(all), Ty::Float(some)) | (Ty::Int(all), Ty::Int(some)) => some < all,
            (Ty::Mat2, _) => holds(structs, &Ty::Float(2), part),
            (Ty::Struct(index), _) => structs[*index].iter().any(|member| holds(structs, member, part)),
            (Ty::Array(element, _), _) => holds(structs, element, part),
            _ => false,
        }
}
