/* How all algorithms scale a matrix, and order and report its values. `exponent` is the highest of the
 * matrix. */
#define LAST_PLACE power_of_two(-FRACTION_BITS)

/* A matrix that is not finite becomes zero, so it ends its iteration at once. */
HONE_FUNCTION scalar normalised(scalar entry, int exponent) {
    return either(exponent == NONFINITE_EXPONENT, hone_from_real(0), shifted(entry, -exponent));
}

/* Its values become NaN, as 0 times infinity. */
HONE_FUNCTION real restored(real value, int exponent) {
    return exponent == NONFINITE_EXPONENT ? 0 * power_of_two(NONFINITE_EXPONENT)
                                          : shifted_real(value, exponent);
}

HONE_FUNCTION int info_of(int exponent, int has_converged) {
    return exponent == NONFINITE_EXPONENT || !has_converged;
}

/* Equal values keep the order of their positions. */
HONE_FUNCTION int comes_before(real value, int position, real other, int other_position) {
    return (value < other) | ((value == other) & (position < other_position));
}
