// Common and hyperbolic functions. polyfill.rs explains the sections and the type names.

//# trunc
Result truncate(First x) { return sign(x) * floor(abs(x)); }

//# roundEven
Result round_even(First x) {
    Floats below = floor(x);
    Floats rest = x - below;
    Floats odd = mod(below, 2.0);
    return below + max(Floats(LESS(Floats(0.5), rest)), odd - odd * Floats(LESS(rest, Floats(0.5))));
}

//# modf
Result split_fraction(First x, out Second whole) {
    whole = sign(x) * floor(abs(x));
    return x - whole;
}

//# mix
// Arithmetic would let an infinity through from the side that is not chosen.
#define CHOOSE(c) second.c ? b.c : a.c
Result choose(First a, Second b, Third second) { return Result(EACH(CHOOSE)); }

//# isnan
#define IS_NAN(c) x.c != x.c
Result is_nan(First x) { return Result(EACH(IS_NAN)); }

//# isinf
#define IS_INFINITE(c) abs(x.c) > 1.0 && x.c * 0.5 == x.c
Result is_infinite(First x) { return Result(EACH(IS_INFINITE)); }

//# fma
Result multiply_add(First a, Second b, Third c) { return a * b + c; }

//# ldexp
// In two steps, since the whole power of two may be out of range where the result is not.
Result scale_exponent(First x, Second exponent) {
    Ints part = exponent / 2;
    return x * exp2(Floats(part)) * exp2(Floats(exponent - part));
}

//# abs
Result absolute(First x) { return x * (1 - 2 * Ints(LESS(x, Ints(0)))); }

//# sign
Result signum(First x) { return Ints(LESS(Ints(0), x)) - Ints(LESS(x, Ints(0))); }

//# min
#define LESSER(c) limit.c < x.c ? limit.c : x.c
Result lesser(First x, Second y) {
    Result limit = Result(y);
    return Result(EACH(LESSER));
}

//# max
#define GREATER(c) x.c < limit.c ? limit.c : x.c
Result greater(First x, Second y) {
    Result limit = Result(y);
    return Result(EACH(GREATER));
}

//# clamp
Result bounded(First x, Second low, Third high) { return min(max(x, low), high); }

//# sinh
Result hyperbolic_sine(First x) { return 0.5 * (exp(x) - exp(-x)); }

//# cosh
Result hyperbolic_cosine(First x) { return 0.5 * (exp(x) + exp(-x)); }

//# tanh
// The power is at most 1, so a large argument cannot overflow.
Result hyperbolic_tangent(First x) {
    Floats power = exp(-2.0 * abs(x));
    return sign(x) * (1.0 - power) / (1.0 + power);
}

//# asinh
Result area_sine(First x) { return sign(x) * log(abs(x) + sqrt(x * x + 1.0)); }

//# acosh
Result area_cosine(First x) { return log(x + sqrt(x * x - 1.0)); }

//# atanh
Result area_tangent(First x) { return 0.5 * log((1.0 + x) / (1.0 - x)); }

//# noise
// As GLSL 4.40 defines it.
Result no_noise(First x) { return Result(0.0); }

//# %
Result remainder(First a, Second b) { return a - a / b * b; }

//# >>
// Old targets may round a negative quotient either way, so only what is not negative is divided.
Result floor_divide(First x, Second divisor) {
    Ints negative = Ints(LESS(x, Ints(0)));
    Ints direction = 1 - 2 * negative;
    return (x + negative) * direction / divisor * direction - negative;
}
