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

//# mod
Result floor_mod(First x, Second y) { return x - y * floor(x / y); }

//# radians
Result to_radians(First angle) { return angle * Component(0.017453292519943295); }

//# degrees
Result to_degrees(First angle) { return angle * Component(57.29577951308232); }

//# sign of any integer
Result signum(First x) { return clamp(x, Result(-1), Result(1)); }

//# isnan by bits
Result is_nan(First x) { return LESS(Uints(0x7f800000u), floatBitsToUint(x) & 0x7fffffffu); }

//# isinf by bits
Result is_infinite(First x) { return EQUAL(floatBitsToUint(x) & 0x7fffffffu, Uints(0x7f800000u)); }

//# fwidthFine
Result fine_width(First x) { return abs(dFdxFine(x)) + abs(dFdyFine(x)); }

//# fwidthCoarse
Result coarse_width(First x) { return abs(dFdxCoarse(x)) + abs(dFdyCoarse(x)); }

//# length
// This and the next six are for scalars.
Result scalar_length(First x) { return abs(x); }

//# distance
Result scalar_distance(First a, Second b) { return abs(a - b); }

//# dot
Result scalar_dot(First a, Second b) { return a * b; }

//# normalize
Result scalar_normalize(First x) { return sign(x); }

//# reflect
Result scalar_reflect(First ray, Second normal) { return ray - Result(2) * normal * ray * normal; }

//# refract
Result scalar_refract(First ray, Second normal, Third eta) {
    Result cosine = normal * ray;
    Result k = Result(1) - eta * eta * (Result(1) - cosine * cosine);
    return k < Result(0) ? Result(0) : eta * ray - (eta * cosine + sqrt(k)) * normal;
}

//# faceforward
Result scalar_faceforward(First normal, Second ray, Third side) { return side * ray < Result(0) ? normal : -normal; }
//# sample position
// WebGPU has one sample or four, at these places.
vec2 sample_position(int id, int count) {
    const vec2 places[4] = vec2[](vec2(0.375, 0.125), vec2(0.875, 0.375), vec2(0.125, 0.625), vec2(0.625, 0.875));
    return count > 1 ? places[id] : vec2(0.5);
}
