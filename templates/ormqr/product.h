/* On the right side, C op(Q) is the transpose of op(Q)^T C^T. So every call applies reflectors from the left,
 * to the columns of C or to its rows. These macros read the call's arguments. */
#define ORDER (side ? n : m)
#define VECTORS (side ? m : n)
#define ALONG_VECTOR(leading) (side ? (leading) : 1)
#define BETWEEN_VECTORS(leading) (side ? 1 : (leading))

HONE_FUNCTION reflectors product_of(const scalar *vectors, i64 leading, const scalar *taus, i64 order,
                                    i64 count, i64 is_right, i64 operation) {
    const int is_transposed = (operation != 0) != (is_right != 0);
    const reflectors q = {vectors, taus, 1, leading, order, 0, count, is_transposed, operation == 2};
    return q;
}

#define PRODUCT_OF(item)                                                                                     \
    product_of(hone_item(a, indirect, stride_a, item), lda, tau + (item)*stride_tau, ORDER, k, side, trans)
