//! What is known of numbers at one point of a function: a lowest and a highest value for each.

use smallvec::SmallVec;

use crate::lower::prelude::*;

/// A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub const ANY: Range = Range { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub fn exactly(value: f64) -> Range {
        Range::spanning([value])
    }

    fn spanning<const N: usize>(values: [f64; N]) -> Range {
        if values.iter().any(|value| value.is_nan()) {
            return Range::ANY;
        }
        Range {
            low: values.into_iter().fold(f64::INFINITY, f64::min),
            high: values.into_iter().fold(f64::NEG_INFINITY, f64::max),
        }
    }

    pub fn truth(may_fail: bool, may_hold: bool) -> Range {
        Range { low: f64::from(u8::from(!may_fail)), high: f64::from(u8::from(may_hold)) }
    }

    pub fn may_be(self, truth: bool) -> bool {
        if truth { self != Range::exactly(0.0) } else { self.low <= 0.0 && self.high >= 0.0 }
    }

    pub fn is_power_of_two(self) -> bool {
        self.low == self.high && self.low.to_bits() << 12 == 0
    }

    pub fn hull(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn min(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    pub fn max(self, other: Range) -> Range {
        Range { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    pub fn map(self, monotone: fn(f64) -> f64) -> Range {
        Range::spanning([monotone(self.low), monotone(self.high)])
    }

    pub fn abs(self) -> Range {
        let ends = self.map(f64::abs);
        if self.may_be(false) { Range { low: 0.0, ..ends } } else { ends }
    }

    /// All that a device may hold for these floats: it can round either way, at `precision` or any better one.
    /// A number that the precision holds exactly stays as it is.
    pub fn rounded(self, precision: Precision) -> Range {
        let down = |value: f64| {
            let step = spacing(value, precision);
            if value.is_finite() { (value / step).floor() * step } else { value }
        };
        Range { low: down(self.low), high: -down(-self.high) }
    }

    /// With room for an error of `steps` in the last place.
    pub fn widened(self, steps: f64, precision: Precision) -> Range {
        Range {
            low: self.low - steps * spacing(self.low, precision),
            high: self.high + steps * spacing(self.high, precision),
        }
    }

    /// As a value of `ty`. An integer that may have wrapped round could be anything.
    pub fn convert(self, ty: Type) -> Range {
        let fits = |least: f64, most: f64| {
            [self.low, self.high].iter().all(|end| end.is_infinite() || (least..=most).contains(end))
        };
        match ty {
            Type::BOOL => Range::truth(self.may_be(false), self.may_be(true)),
            Type::INT if fits(i32::MIN.into(), i32::MAX.into()) => self.map(f64::trunc),
            Type::FLOAT => self,
            _ => Range::ANY,
        }
    }

    pub fn binary(self, op: BinaryOp, other: Range) -> Range {
        let corners = |apply: fn(f64, f64) -> f64| {
            Range::spanning(
                [
                    (self.low, other.low),
                    (self.low, other.high),
                    (self.high, other.low),
                    (self.high, other.high),
                ]
                .map(|(a, b)| apply(a, b)),
            )
        };
        let is_same = self == other && self.low == self.high;
        let overlaps = self.low <= other.high && other.low <= self.high;
        match op {
            BinaryOp::Add => Range::spanning([self.low + other.low, self.high + other.high]),
            BinaryOp::Subtract => Range::spanning([self.low - other.high, self.high - other.low]),
            BinaryOp::Multiply => corners(|a, b| a * b),
            BinaryOp::Divide if !other.may_be(false) => corners(|a, b| a / b),
            BinaryOp::ShiftLeft if other.low >= 0.0 => corners(|a, b| a * libm::exp2(b)),
            BinaryOp::ShiftRight if other.low >= 0.0 => corners(|a, b| (a / libm::exp2(b)).floor()),
            // Negative operands are undefined.
            BinaryOp::Remainder if self.low == self.high && other.low == other.high => {
                Range::exactly(self.low % other.low)
            }
            BinaryOp::Remainder if other.low > 0.0 => Range { low: 1.0 - other.high, high: other.high - 1.0 },
            BinaryOp::BitAnd if other.low >= 0.0 => Range { low: 0.0, high: other.high },
            BinaryOp::Less => Range::truth(self.high >= other.low, self.low < other.high),
            BinaryOp::LessEqual => Range::truth(self.high > other.low, self.low <= other.high),
            BinaryOp::Greater => other.binary(BinaryOp::Less, self),
            BinaryOp::GreaterEqual => other.binary(BinaryOp::LessEqual, self),
            BinaryOp::Equal => Range::truth(!is_same, overlaps),
            BinaryOp::NotEqual | BinaryOp::Xor => Range::truth(overlaps, !is_same),
            _ => Range::ANY,
        }
    }
}

/// From one float to the next, on the worst device that section 4.5.2 of GLSL ES 1.00 allows.
fn spacing(value: f64, precision: Precision) -> f64 {
    let (fraction_bits, least_exponent) = match precision {
        Precision::Low => return 1.0 / 256.0,
        Precision::Medium => (10, -14),
        Precision::High => (16, -62),
    };
    match libm::ilogb(value) {
        _ if !value.is_finite() => 0.0,
        // Anything smaller may become zero.
        exponent if exponent < least_exponent => libm::scalbn(1.0, least_exponent),
        exponent => libm::scalbn(1.0, exponent - fraction_bits),
    }
}

/// A scalar, or one component of a vector.
pub(super) type Cell = (VarId, u8);

/// So that copying what is known stays cheap in a long function, the oldest facts make way for new ones.
const FACTS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct State {
    facts: SmallVec<[(Cell, Range); 4]>,
    /// Cells that hold the same value, since one was copied from the other.
    copies: SmallVec<[[Cell; 2]; 2]>,
    /// Whether any run gets here.
    pub is_reached: bool,
}

impl State {
    pub fn entry() -> State {
        State { is_reached: true, ..State::default() }
    }

    pub fn get(&self, cell: Cell) -> Option<Range> {
        self.facts.iter().find(|fact| fact.0 == cell).map(|fact| fact.1)
    }

    pub fn set(&mut self, cell: Cell, range: Range) {
        self.copies.retain(|pair| !pair.contains(&cell));
        self.learn(cell, range);
    }

    pub fn note_copy(&mut self, pair: [Cell; 2]) {
        if self.copies.len() == FACTS {
            self.copies.remove(0);
        }
        self.copies.push(pair);
    }

    /// Learns that a cell, and each copy of it, is also within `range`.
    pub fn narrow(&mut self, cell: Cell, range: Range) {
        let copies = self.copies.iter().filter(|pair| pair.contains(&cell)).flatten().copied();
        for cell in copies.chain([cell]).collect::<SmallVec<[Cell; 4]>>() {
            let known = self.get(cell).unwrap_or(Range::ANY);
            self.learn(cell, Range { low: known.low.max(range.low), high: known.high.min(range.high) });
        }
    }

    fn learn(&mut self, cell: Cell, range: Range) {
        self.facts.retain(|fact| fact.0 != cell);
        if range != Range::ANY {
            if self.facts.len() == FACTS {
                self.facts.remove(0);
            }
            self.facts.push((cell, range));
        }
    }

    pub fn forget(&mut self, forgets: impl Fn(VarId) -> bool) {
        self.facts.retain(|fact| !forgets(fact.0.0));
        self.copies.retain(|pair| !pair.iter().any(|cell| forgets(cell.0)));
    }

    /// Keeps what holds on both of two paths that meet.
    pub fn join(&mut self, other: State) {
        if !self.is_reached {
            *self = other;
        } else if other.is_reached {
            self.copies.retain(|pair| other.copies.contains(pair));
            self.facts
                .retain(|(cell, range)| other.get(*cell).map(|also| *range = range.hull(also)).is_some());
        }
    }
}
