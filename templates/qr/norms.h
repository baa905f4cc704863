/* For the checks: a 2-norm that is added up one number at a time, and whose squares stay in the range. */
typedef struct {
    double largest, squares; /* the second is in units of the first */
} running_norm;

HONE_FUNCTION void add_to_norm(running_norm *norm, scalar z) {
    const real size = hone_magnitude(z);
    if (size == 0)
        return;
    if (size > norm->largest) {
        norm->squares *= norm->largest / size * (norm->largest / size);
        norm->largest = size;
    }
    norm->squares += hone_plus_square(0, over(z, hone_from_real((real)norm->largest)));
}

HONE_FUNCTION double norm_of(running_norm norm) {
    return norm.largest * hone_sqrt((real)norm.squares);
}

HONE_FUNCTION double norm_of_vector(const scalar *x, i64 length) {
    running_norm norm = {0, 0};
    HONE_KEEP_LOOP
    for (i64 i = 0; i < length; i++)
        add_to_norm(&norm, x[i]);
    return norm_of(norm);
}

/* Twice the gate's bound of 4 N eps, since a check has rounding errors of its own. */
HONE_FUNCTION double allowed_epsilons(i64 rows, i64 columns) {
    const i64 larger = rows > columns ? rows : columns;
    return 8. * (double)(larger > 4 ? larger : 4);
}
