// Integer functions, for targets that have 32-bit integers. polyfill.rs explains the sections and the type names.

//# bitfieldExtract
Result extract_bits(First value, int offset, int bits) {
    return bits == 0 ? Result(0) : value << (32 - offset - bits) >> (32 - bits);
}

//# bitfieldInsert
Result insert_bits(First base, Second inserted, int offset, int bits) {
    if (bits == 0)
        return base;
    Result mask = Result(0xffffffffu >> (32 - bits) << offset);
    return base & ~mask | inserted << offset & mask;
}

//# bitfieldReverse
Result reverse_bits(First value) {
    Uints x = Uints(value);
    x = x >> 1 & 0x55555555u | (x & 0x55555555u) << 1;
    x = x >> 2 & 0x33333333u | (x & 0x33333333u) << 2;
    x = x >> 4 & 0x0f0f0f0fu | (x & 0x0f0f0f0fu) << 4;
    x = x >> 8 & 0x00ff00ffu | (x & 0x00ff00ffu) << 8;
    return Result(x >> 16 | x << 16);
}

//# bitCount
Result count_bits(First value) {
    Uints x = Uints(value);
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    x = x + (x >> 4) & 0x0f0f0f0fu;
    return Result(x * 0x01010101u >> 24);
}

//# findLSB
Result lowest_bit(First value) {
    Uints x = Uints(value);
    return bitCount(x ^ x - 1u) * Ints(Bools(x)) - 1;
}

//# findMSB
// The shifts spread the sign of a signed value, and give zero for an unsigned one.
Result highest_bit(First value) {
    Uints x = Uints(value ^ value >> 31 >> 1);
    x |= x >> 1;
    x |= x >> 2;
    x |= x >> 4;
    x |= x >> 8;
    x |= x >> 16;
    return bitCount(x) - 1;
}

//# uaddCarry
Result add_with_carry(First x, Second y, out Third carry) {
    Uints sum = x + y;
    carry = Uints(LESS(sum, x));
    return sum;
}

//# usubBorrow
Result subtract_with_borrow(First x, Second y, out Third borrow) {
    borrow = Uints(LESS(x, y));
    return x - y;
}

//# umulExtended
void multiply_wide(First x, Second y, out Third high, out Fourth low) {
    Uints middle = (x >> 16) * (y & 0xffffu) + ((x & 0xffffu) * (y & 0xffffu) >> 16);
    Uints other = (x & 0xffffu) * (y >> 16) + (middle & 0xffffu);
    high = (x >> 16) * (y >> 16) + (middle >> 16) + (other >> 16);
    low = x * y;
}

//# imulExtended
void multiply_wide(First x, Second y, out Third high, out Fourth low) {
    Uints upper, lower;
    umulExtended(Uints(x), Uints(y), upper, lower);
    high = Ints(upper) - (x >> 31 & y) - (y >> 31 & x);
    low = Ints(lower);
}

//# frexp
Result split_exponent(First x, out Second exponent) {
    Uints bits = floatBitsToUint(x);
    Uints biased = bits >> 23 & 0xffu;
    Uints normal = Uints(Bools(biased));
    exponent = (Ints(biased) - 126) * Ints(normal);
    return uintBitsToFloat(bits & 0x80000000u | (bits & 0x007fffffu | 0x3f000000u) * normal);
}

//# dotEXT
Result integer_dot(First a, Second b) {
    Result sum = Result(0);
    for (int i = 0; i < a.length(); i++)
        sum += Result(a[i]) * Result(b[i]);
    return sum;
}

//# dotPacked4x8EXT
// A shift to the right spreads the sign of a signed operand alone.
Result packed_dot(First a, Second b) {
    Result sum = Result(0);
    for (int shift = 0; shift < 32; shift += 8)
        sum += Result(a << shift >> 24) * Result(b << shift >> 24);
    return sum;
}
