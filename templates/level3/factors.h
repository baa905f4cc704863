/* The factors of a product. A line is a row of op(A) or a column of op(B), and the depth runs along it. */
typedef struct {
    const hone_element *start;
    i64 leading;
    int along_depth; /* a line lies side by side in memory */
    int conjugates;
    int lines; /* those that a block takes */
} factor;

HONE_FUNCTION i64 line_step(factor f) {
    return f.along_depth ? f.leading : 1;
}

HONE_FUNCTION i64 depth_step(factor f) {
    return f.along_depth ? 1 : f.leading;
}

/* Up to `most` of a factor's `lines`, from the `first`. */
HONE_FUNCTION factor lines_of(factor f, i64 first, i64 lines, int most) {
    f.start += first * line_step(f);
    f.lines = at_most(lines - first, most);
    return f;
}

HONE_FUNCTION scalar factor_entry(factor f, i64 offset) {
    return conjugated_if(f.conjugates, hone_widen(f.start[offset]));
}

/* Whether each column of a matrix starts at a multiple of 16 bytes. */
HONE_FUNCTION int lies_in_packs(const hone_element *start, i64 leading) {
    return ((unsigned long long)start | (unsigned long long)leading * sizeof *start) % 16 == 0;
}

/* Or what follows from a thread's number is worked out once, and takes registers from the busiest loop. */
HONE_FUNCTION unsigned unhoisted(unsigned member) {
    return member + (unsigned)hone_opaque(0);
}

/* How the two factors lie in a stage of shared memory. */
typedef struct {
    int a_along_depth, b_along_depth;
    int conjugates_a, conjugates_b;
    int a_lines; /* any others are 0 */
} arrangement;

/* C becomes alpha S + beta C, for the sums S of so many `depths`. */
typedef struct {
    scalar alpha, beta;
    i64 depths;
} scaling;

/* As in BLAS, a factor of 0 leaves what it scales unread, so that NaN there does no harm. */
HONE_FUNCTION scaling scaling_of(scalar alpha, scalar beta, i64 k) {
    scaling s = {hone_from_real(0), beta, 0};
    if (k > 0 && !is_zero(alpha))
        s.alpha = hone_scale(alpha, 1), s.depths = k;
    return s;
}

HONE_FUNCTION scalar old_value(scaling s, const hone_element *entry) {
    if (is_zero(s.beta))
        return hone_from_real(0);
    return hone_widen(*entry);
}

HONE_FUNCTION hone_element new_value(scaling s, scalar sum, scalar old) {
    return hone_narrow(hone_plus_product(times(s.beta, old), s.alpha, sum));
}
