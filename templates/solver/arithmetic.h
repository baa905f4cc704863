/* The arithmetic of the solves and of symmetric factorisations, where a product conjugates nothing. */
#if HONE_COMPLEX

HONE_FUNCTION scalar plus(scalar a, scalar b) {
    return hone_complex(a.re + b.re, a.im + b.im);
}

/* Smith's division, which squares nothing. Its sums may double a part, so the largest are halved first. */
HONE_FUNCTION scalar over(scalar a, scalar b) {
    const real scale = hone_is_finite(2 * (hone_magnitude(a) + hone_magnitude(b))) ? 1 : (real)0.5;
    const int turns = hone_abs(b.im) > hone_abs(b.re); /* both by -i, which leaves the quotient alone */
    const real re = scale * (turns ? a.im : a.re), im = scale * (turns ? -a.re : a.im);
    const real larger = scale * (turns ? b.im : b.re), smaller = scale * (turns ? -b.re : b.im);
    const real ratio = smaller / larger, divisor = larger + smaller * ratio;
    return hone_complex((re + im * ratio) / divisor, (im - re * ratio) / divisor);
}

/* A choice between structs would keep their arrays out of registers. */
HONE_FUNCTION scalar either(int first, scalar a, scalar b) {
    return hone_complex(first ? a.re : b.re, first ? a.im : b.im);
}

#else

HONE_FUNCTION scalar plus(scalar a, scalar b) {
    return a + b;
}

HONE_FUNCTION scalar over(scalar a, scalar b) {
    return a / b;
}

HONE_FUNCTION scalar either(int first, scalar a, scalar b) {
    return first ? a : b;
}

#endif

/* sum - a b */
HONE_FUNCTION scalar minus_product(scalar sum, scalar a, scalar b) {
    return hone_plus_product(sum, hone_scale(a, -1), b);
}

/* The 2 x 2 pivot [first off; off second], divided through by `off`: Bunch and Kaufman choose such a pivot
 * only where that is large, so no product leaves the range. */
typedef struct {
    scalar first, second, off, determinant; /* the last is negated */
} pivot_block;

HONE_FUNCTION pivot_block pivot_block_of(scalar first, scalar off, scalar second) {
    const scalar scaled_first = over(first, off), scaled_second = over(second, off);
    const pivot_block block = {scaled_first, scaled_second, off,
                               minus_product(hone_from_real(1), scaled_first, scaled_second)};
    return block;
}

/* The first unknown for the right-hand side (x, y). */
HONE_FUNCTION scalar first_unknown(pivot_block block, scalar x, scalar y) {
    return over(minus_product(over(y, block.off), block.second, over(x, block.off)), block.determinant);
}

HONE_FUNCTION scalar second_unknown(pivot_block block, scalar x, scalar y) {
    return over(minus_product(over(x, block.off), block.first, over(y, block.off)), block.determinant);
}
