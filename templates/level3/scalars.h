/* Factors such as alpha, and the arithmetic that applies them. */
#if HONE_COMPLEX
#define FROM_BITS(re, im) hone_complex(hone_real_from_bits(re), hone_real_from_bits(im))
#else
#define FROM_BITS(re, im) hone_real_from_bits(re)
#endif

HONE_FUNCTION scalar scalar_argument(const scalar *pointer, i64 by_value, i64 re_bits, i64 im_bits) {
    if (by_value)
        return FROM_BITS(re_bits, im_bits);
    return hone_scale(*pointer, 1); /* clang would copy a struct through memory */
}

#define VALUE_OF(name) scalar_argument(name, name##_by_value, name##_re_bits, name##_im_bits)

HONE_FUNCTION int is_zero(scalar z) {
    return hone_magnitude(z) == 0;
}

HONE_FUNCTION scalar times(scalar a, scalar b) {
#if HONE_COMPLEX
    return hone_complex(a.re * b.re - a.im * b.im, a.im * b.re + a.re * b.im);
#else
    return a * b;
#endif
}

HONE_FUNCTION scalar conjugated_if(int conjugates, scalar z) {
#if HONE_COMPLEX
    return hone_complex(z.re, conjugates ? -z.im : z.im);
#else
    return z;
#endif
}

HONE_FUNCTION int at_most(i64 count, int most) {
    return count < most ? (int)count : most;
}
