/* What a floating-point number of `width` bits is, or ODDITIES for an ordinary one. Only its bits are used,
 * so a mode that flushes denormals cannot hide one. */
HONE_FUNCTION int oddity_of(unsigned long long bits, int width, int exponent_bits) {
    const unsigned long long magnitude = bits & (~0ULL >> (65 - width));
    const unsigned long long least_normal = 1ULL << (width - 1 - exponent_bits);
    const unsigned long long infinity = ((1ULL << exponent_bits) - 1) * least_normal;
    return magnitude > infinity                        ? ODDITY_NAN
           : magnitude == infinity                     ? ODDITY_INFINITE
           : magnitude > 0 && magnitude < least_normal ? ODDITY_DENORMAL
                                                       : ODDITIES;
}
