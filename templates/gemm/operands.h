/* A kernel's view of one item of a call. A factor that is not read may be NULL. */
HONE_FUNCTION factor factor_of(void *batch, i64 indirect, i64 stride, i64 item, i64 leading, int along_depth,
                               i64 operation, scaling s) {
    const factor whole = {hone_element_item(batch, indirect && s.depths > 0, stride, item), leading,
                          along_depth, operation == 2, 0};
    return whole;
}

#define CALL_SCALING scaling_of(VALUE_OF(alpha), VALUE_OF(beta), k)
#define ITEM_OF_A(item, s) factor_of(a, indirect, stride_a, item, lda, trans_a != 0, trans_a, s)
#define ITEM_OF_B(item, s) factor_of(b, indirect, stride_b, item, ldb, trans_b == 0, trans_b, s)
#define ITEM_OF_C(item) hone_element_item(c, indirect, stride_c, item)
