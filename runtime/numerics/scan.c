#include "scan.h"

#include "numerics_modes.h"

#include <inttypes.h>
#include <string.h>

#define HONE_FUNCTION static
#include "checks/oddity.h"

static void describe_place(const struct view *view, int64_t element, char *text, size_t size) {
    const int64_t down = element % view->rows, column = element / view->rows % view->columns;
    const int64_t across = view->runs_backwards ? view->columns - 1 - column : column;
    if (view->is_matrix)
        snprintf(text, size, "row %" PRId64 ", column %" PRId64, view->is_row_major ? across : down,
                 view->is_row_major ? down : across);
    else
        snprintf(text, size, "element %" PRId64, down + across);
}

static hone_status object_to(hone_handle handle, const char *function, const struct view *view,
                             enum pack_direction side, int oddity, int64_t position) {
    static const char *const names[] = {
        [ODDITY_NAN] = "NaN", [ODDITY_INFINITE] = "Inf", [ODDITY_DENORMAL] = "a denormal"};
    const int64_t element = position / view->words;
    char place[64], item[32] = "";
    describe_place(view, element, place, sizeof place);
    if (view->count > 1)
        snprintf(item, sizeof item, " of item %" PRId64, element / view->rows / view->columns);
    struct failure finding;
    failure_describe(&finding, "%s: %s %s has %s at %s%s%s (counting from 0)", function,
                     side == PACK_IN ? "input" : "output", view->name, names[oddity], place, item,
                     position % view->words ? ", in the imaginary part" : "");
    return numerics_object(handle, &finding);
}

static hone_status scan_view(struct inspection *inspection, const struct view *view, enum pack_direction side,
                             void *statuses) {
    struct verdict verdict;
    TRY(inspection_clear_verdict(inspection));
    TRY(inspection_visit(inspection, OPERATION_SCAN, view, NULL, statuses));
    TRY(inspection_read_verdict(inspection, &verdict));
    for (int oddity = 0; oddity < ODDITIES; oddity++)
        if (verdict.first[oddity])
            return object_to(inspection->handle, inspection->job->function, view, side, oddity,
                             LAST_POSITION - verdict.first[oddity]);
    return HONE_SUCCESS;
}

/* Of an input of one number, which is on the device or has come by value. */
static hone_status find_whether_zero(const struct job *job, size_t position, bool *is_zero) {
    const struct pack_argument *operand = &job->declared->arguments[position];
    const struct argument_interface *interface = &job->declared->interfaces[position];
    const size_t word_bytes = operand->alignment == sizeof(float) ? sizeof(float) : sizeof(double);
    *is_zero = true;
    for (size_t word = 0; word < operand->element_bytes / word_bytes; word++) {
        uint64_t bits = 0;
        if (job->arguments[interface->by_value - 1].scalar)
            memcpy(&bits, &job->arguments[interface->bits - 1 + word], word_bytes);
        else
            TRY(hone_download(job->handle, &bits,
                              (char *)job->arguments[position].pointer + word * word_bytes, word_bytes));
        const uint64_t sign = UINT64_C(1) << (8 * word_bytes - 1);
        *is_zero = *is_zero && (bits & ~sign) == 0;
    }
    return HONE_SUCCESS;
}

hone_status scan_operands(struct inspection *inspection, enum pack_direction side) {
    const struct view *end = inspection->views + inspection->view_count;
    void *statuses = NULL;
    if (!(inspection->handle->numerics & NUMERICS_SCAN))
        return HONE_SUCCESS;
    for (const struct view *view = inspection->views; view < end; view++)
        if (view->is_status && side == PACK_OUT)
            statuses = view->pointer;
    for (const struct view *view = inspection->views; view < end; view++) {
        bool is_unread = false;
        if (side == PACK_IN && view->scaled_by)
            TRY(find_whether_zero(inspection->job, view->scaled_by - 1, &is_unread));
        if (view->exponent_bits && !is_unread && (view->direction == side || view->direction == PACK_INOUT))
            TRY(scan_view(inspection, view, side, statuses));
    }
    return HONE_SUCCESS;
}

hone_status scan_host_element(hone_handle handle, const char *function, const struct view *view, int64_t item,
                              const void *element) {
    const int64_t bytes = view->word_bytes;
    for (int64_t word = 0; word < view->words; word++) {
        unsigned long long bits = 0;
        memcpy(&bits, (const char *)element + word * bytes, (size_t)bytes);
        const int oddity = oddity_of(bits, 8 * (int)bytes, exponent_bits_of(bytes));
        if (oddity != ODDITIES)
            return object_to(handle, function, view, view->direction, oddity, item * view->words + word);
    }
    return HONE_SUCCESS;
}
