#include "staging.h"

#include "movers.h"
#include "widths.h"

/* The staged operand, as hone's routine has it. */
struct staged {
    const struct pack_argument *declared;
    union argument *argument;
    int64_t rows, columns, items;
};

static const char *mover_of(enum staging staging) {
    return staging == STAGED_BY_SCATTER ? "scatter" : "matcopy";
}

bool staging_has_kernels(hone_handle handle, enum staging staging, enum element type) {
    return staging == NOT_STAGED || mover_is_shipped(handle, mover_of(staging), element_facts[type].name);
}

static hone_status move(const struct service *service, const struct named_argument *list) {
    return mover_run(service->server->handle, mover_of(service->function->staging),
                     element_facts[service->type].name, list);
}

/* The copy comes first, so a call that will be refused for a null pointer must be found before it. */
static hone_status copy_and_run(const struct service *service, const struct staged *staged) {
    const struct pack_argument *operand = staged->declared;
    const struct vendor_call *call = service->call;
    FOR_EACH_BIT (i, service->declared->operands)
        TRY(service_check_pointer(service, declaration_name(service->declared, i),
                                  service->arguments[i].pointer, 1));
    TRY(move(service, (const struct named_argument[]){
                          {"part", {HONE_MATCOPY_ALL}},
                          {"trans", {HONE_NO_TRANSPOSE}},
                          {"m", {staged->rows}},
                          {"n", {staged->columns}},
                          {"a", {.pointer = call->other}},
                          {"lda", {call->other_leading}},
                          {"stride_a", {call->other_stride}},
                          {"b", *staged->argument},
                          {"ldb", service->sized[operand->leading]},
                          {"stride_b", service->sized[operand->stride]},
                          {"batch", {staged->items}},
                          {"indirect", service->sized[operand->indirect]},
                          {0},
                      }));
    return widths_convert_and_run(service);
}

/* The vendor's entry has made the operand dense. */
static hone_status run_into_scratch(const struct service *service, const struct staged *staged) {
    unsigned char *memory;
    TRY(service_reserve(service, staged->items, staged->rows * staged->columns,
                        element_facts[service->type].bytes, &memory));
    staged->argument->pointer = memory;
    return widths_convert_and_run(service);
}

static hone_status run_and_scatter(const struct service *service, const struct staged *staged) {
    TRY(service_check_pointer(service, "an array of pointers", service->call->other, sizeof(void *)));
    TRY(run_into_scratch(service, staged));
    return move(service, (const struct named_argument[]){
                             {"n", {staged->rows}},
                             {"x", *staged->argument},
                             {"stride_x", {staged->rows}},
                             {"y", {.pointer = service->call->other}},
                             {"batch", {staged->items}},
                             {"indirect", {true}},
                             {0},
                         });
}

static hone_status run_and_transpose(const struct service *service, const struct staged *staged) {
    const struct vendor_call *call = service->call;
    TRY(service_check_pointer(service, "a factor", call->other, staged->declared->alignment));
    TRY(run_into_scratch(service, staged));
    return move(service, (const struct named_argument[]){
                             {"part", {HONE_MATCOPY_ALL}},
                             {"trans", {HONE_CONJUGATE_TRANSPOSE}},
                             {"m", {staged->columns}},
                             {"n", {staged->rows}},
                             {"a", *staged->argument},
                             {"lda", {staged->rows}},
                             {"stride_a", {staged->rows * staged->columns}},
                             {"b", {.pointer = call->other}},
                             {"ldb", {call->other_leading}},
                             {"stride_b", {call->other_stride}},
                             {"batch", {staged->items}},
                             {0},
                         });
}

hone_status staging_run(const struct service *service) {
    const struct vendor_function *function = service->function;
    if (function->staging == NOT_STAGED)
        return widths_convert_and_run(service);
    const struct pack_argument *operand = &service->declared->arguments[function->staged];
    const struct staged staged = {
        operand, &service->arguments[function->staged], rows_of(operand, service->sized),
        extent_at(service->sized, operand->columns, 1), extent_at(service->sized, operand->count, 1)};
    if (staged.rows == 0)
        return widths_convert_and_run(service);
    return (function->staging == STAGED_BY_COPY      ? copy_and_run
            : function->staging == STAGED_BY_SCATTER ? run_and_scatter
                                                     : run_and_transpose)(service, &staged);
}
