/* One rotmg, for givens.kc and for the library's host pointer mode. No product is fused, so every device
 * gives the same bits. */
enum { FLAG_IDENTITY = -2, FLAG_FULL = -1, FLAG_UNIT_DIAGONAL = 0, FLAG_UNIT_CORNERS = 1 };

/* H is always whole here, with the entries that its flag implies, so rescaling twice cannot lose one. */
typedef struct {
    int flag;
    real d1, d2, x1, h11, h21, h12, h22;
} modified_rotation;

/* Brings a weight between 4096^-2 and 4096^2, and returns the factor for its row of H, a power of 4096. Zero
 * and infinite weights would never get there, and stay as they are. */
HONE_FUNCTION real rescale(real *weight) {
    const real gamma = 4096, limit = gamma * gamma;
    real factor = 1;
    if (*weight == 0 || !hone_is_finite(*weight))
        return factor;
    for (; hone_abs(*weight) <= 1 / limit; factor /= gamma)
        *weight *= limit;
    for (; hone_abs(*weight) >= limit; factor *= gamma)
        *weight /= limit;
    return factor;
}

/* Everything is 0 if no real rotation exists. */
HONE_FUNCTION modified_rotation eliminate(real d1, real d2, real x1, real y1) {
    const modified_rotation none = {FLAG_FULL, 0, 0, 0, 0, 0, 0, 0};
    const real p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
    if (d1 < 0)
        return none;
    if (hone_abs(q1) > hone_abs(q2)) {
        const real h21 = -y1 / x1, h12 = p2 / p1, growth = 1 - hone_unfused_product(h12, h21);
        const modified_rotation kept = {
            FLAG_UNIT_DIAGONAL, d1 / growth, d2 / growth, x1 * growth, 1, h21, h12, 1};
        return growth > 0 ? kept : none;
    }
    const real h11 = p1 / p2, h22 = x1 / y1, growth = 1 + hone_unfused_product(h11, h22);
    const modified_rotation swapped = {
        FLAG_UNIT_CORNERS, d2 / growth, d1 / growth, y1 * growth, h11, -1, 1, h22};
    return q2 < 0 ? none : swapped;
}

HONE_FUNCTION void rotmg(real *d1, real *d2, real *x1, const real *y1, real *param) {
    if (!(*d1 < 0) && *d2 * *y1 == 0) {
        param[0] = FLAG_IDENTITY;
        return;
    }
    modified_rotation h = eliminate(*d1, *d2, *x1, *y1);
    const real first = rescale(&h.d1), second = rescale(&h.d2);
    const int flag = first == 1 && second == 1 ? h.flag : FLAG_FULL;
    *d1 = h.d1;
    *d2 = h.d2;
    *x1 = h.x1 * first;
    param[0] = (real)flag;
    if (flag != FLAG_UNIT_DIAGONAL) {
        param[1] = h.h11 * first;
        param[4] = h.h22 * second;
    }
    if (flag != FLAG_UNIT_CORNERS) {
        param[2] = h.h21 * second;
        param[3] = h.h12 * first;
    }
}
