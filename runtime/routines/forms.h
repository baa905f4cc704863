/* The three forms of a level-1 routine. A definition takes a form F, and uses F##_NAME and the rest to write
 * its name and parameters and to hand them on. */
#ifndef HONE_FORMS_H
#define HONE_FORMS_H

#include "array.h"
#include "types.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */
#define FOR_EACH_FORM(X, ...) X(PLAIN, __VA_ARGS__) X(BATCHED, __VA_ARGS__) X(STRIDED, __VA_ARGS__)

#define ARRAY_OF(element, x, ...) (&(struct array){#x, x, sizeof(element), __alignof__(element), __VA_ARGS__})
#define CALL_OF(t, count) (&(struct call){handle, __func__, #t, count})

#define PLAIN_NAME(name) hone_##name
#define PLAIN_SCALARS(type, x) type *x
#define PLAIN_VECTOR(type, x) type *x, int64_t inc##x
#define PLAIN_COUNT
#define PLAIN_CALL(t) CALL_OF(t, 1)
#define PLAIN_ARRAY(x, increment) ARRAY_OF(*x, x, 0, false, increment)

#define BATCHED_NAME(name) hone_##name##_batched
#define BATCHED_SCALARS(type, x) type *const x[]
#define BATCHED_VECTOR(type, x) type *const x[], int64_t inc##x
#define BATCHED_COUNT , int64_t batch_count
#define BATCHED_CALL(t) CALL_OF(t, batch_count)
#define BATCHED_ARRAY(x, increment) ARRAY_OF(**x, x, 0, true, increment)

#define STRIDED_NAME(name) hone_##name##_strided_batched
#define STRIDED_SCALARS(type, x) type *x, int64_t stride_##x
#define STRIDED_VECTOR(type, x) type *x, int64_t inc##x, int64_t stride_##x
#define STRIDED_COUNT , int64_t batch_count
#define STRIDED_CALL(t) CALL_OF(t, batch_count)
#define STRIDED_ARRAY(x, increment) ARRAY_OF(*x, x, stride_##x, false, increment)

/* In every form, results lie side by side. */
#define RESULTS(x) ARRAY_OF(*x, x, 1, false, 1)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
