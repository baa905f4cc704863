/* hone takes only calls that are valid and have work to do. All others go to the vendor untouched, so its
 * statuses, its order of checks and its quick returns hold in whichever version is installed. */
#include "intercept.h"

#include "accounts.h"
#include "serving.h"

#include <string.h>

/* A vendor's functions call one another, and what was left to one of them stays the vendor's. */
static _Thread_local bool is_forwarding;

struct request {
    const struct vendor_function *function;
    struct vendor_call *call;
    struct binding binding;
    enum element type;
    void *stream;
    int pointer_mode;
    struct trace_shape shape;
};

static int forward(const struct request *request) {
    const bool was_forwarding = is_forwarding;
    is_forwarding = true;
    const int status = request->function->call(request->binding.function, request->call);
    is_forwarding = was_forwarding;
    return status;
}

static bool read_type(struct request *request) {
    const struct vendor_call *call = request->call;
    request->type = request->function->type;
    for (enum element type = 0; request->type == TYPE_IS_AN_ARGUMENT && type < TYPES; type++)
        if (call->data_type == element_facts[type].data_type && call->other_type == call->data_type)
            request->type = type;
    return request->type != TYPE_IS_AN_ARGUMENT;
}

static bool has_work(const struct vendor_function *function, const struct vendor_call *call) {
    const unsigned traits = function->traits;
    if (call->batch <= 0 || (traits & HAS_N && call->n <= 0))
        return false;
    if (traits & HAS_X)
        return traits & HAS_Y ? call->incx != 0 && call->incy != 0 : call->incx > 0;
    if (traits & HAS_NRHS &&
        (call->nrhs <= 0 || call->ldb < call->n || (traits & ONE_SIDE_ONLY && call->nrhs > 1)))
        return false;
    return !(traits & HAS_TRIANGLE) ||
           ((call->upper || call->uplo == function->library->lower) && call->lda >= call->n);
}

static bool read_handle(struct request *request) {
    const struct binding *binding = &request->binding;
    void *handle = request->call->handle;
    if (!handle || !binding->get_stream || binding->get_stream(handle, &request->stream) != 0)
        return false;
    if (request->function->library->get_pointer_mode &&
        (!binding->get_pointer_mode || binding->get_pointer_mode(handle, &request->pointer_mode) != 0))
        return false;
    if (binding->is_size_query && binding->is_size_query(handle))
        return false;
    return request->pointer_mode == HONE_POINTER_DEVICE ||
           (request->pointer_mode == HONE_POINTER_HOST && !(request->function->traits & DEVICE_MODE_ONLY));
}

/* hone uses none of it, but a program that gives too little must not work only under hone. */
static bool has_workspace(const struct request *request) {
    const struct vendor_call *call = request->call;
    struct workspace_need need;
    if (!request->function->query)
        return true;
    return request->binding.query &&
           ask_workspace(request->function, request->binding.query, call, &need) == 0 &&
           call->work_elements >= need.elements && call->work_bytes >= need.bytes &&
           call->host_bytes >= need.host_bytes && (call->work || (need.elements == 0 && need.bytes == 0)) &&
           (call->host_work || need.host_bytes == 0);
}

static void read_shape(struct request *request) {
    const struct vendor_function *function = request->function;
    const struct vendor_call *call = request->call;
    const struct {
        bool applies;
        struct trace_size size;
    } all[] = {{function->traits & HAS_TRIANGLE, {"upper", call->upper}},
               {function->traits & HAS_N, {"n", call->n}},
               {function->traits & HAS_NRHS, {"nrhs", call->nrhs}},
               {true, {"batch", call->batch}}};
    struct trace_size *next = request->shape.sizes;
    request->shape.routine = function->routine;
    request->shape.type = element_facts[request->type].name;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i].applies)
            *next++ = all[i].size;
}

/* What the routine itself will choose, since rules ask only about the shape. */
static enum outcome consult_rules(hone_handle handle, const struct trace_shape *shape) {
    const struct family_selector *family = selector_family(&handle->selector, shape->routine, shape->type);
    if (!family)
        return NOT_TUNED;
    const struct pack_argument *declared = pack_arguments(family->pack, family->family);
    union argument arguments[PACK_MAX_ARGUMENTS] = {0};
    for (const struct trace_size *size = shape->sizes; size->name; size++)
        for (uint32_t i = 0; i < family->family->arguments.count; i++)
            if (declared[i].name[0] == size->name[0] && strcmp(declared[i].name, size->name) == 0)
                arguments[i].scalar = size->value;
    struct choice choice;
    if (selector_choose(&handle->selector, shape->routine, shape->type, arguments, &choice,
                        &handle->device.failure) != HONE_SUCCESS ||
        (choice.provenance != PACK_MEASURED && choice.provenance != PACK_CARRIED))
        return NOT_TUNED;
    return choice.rule->yields ? VENDOR_IS_FASTER : TAKEN;
}

static enum outcome try_serving(struct server *server, const struct request *request) {
    hone_handle handle = server->handle;
    hone_set_stream(handle, request->stream);
    hone_set_pointer_mode(handle, (hone_pointer_mode)request->pointer_mode);
    handle->last = (struct choice){0};
    const hone_status status = serve(server, request->function, request->type, request->call);
    if (status == HONE_SUCCESS)
        return TAKEN;
    /* Once a kernel is queued the inputs may be gone. And whoever asked for the numerics checks must hear. */
    const bool has_failed = handle->last.variant || status == HONE_CHECK_NUMERICS_FAIL;
    if (!has_failed &&
        (status == HONE_INVALID_POINTER || status == HONE_INVALID_SIZE || status == HONE_INVALID_VALUE))
        return NOT_FOR_HONE;
    account_trouble(hone_last_error(handle));
    return has_failed ? FAILED : NO_DEVICE;
}

static enum outcome offer(struct request *request) {
    if (!read_type(request) || !has_work(request->function, request->call) || !read_handle(request))
        return NOT_FOR_HONE;
    read_shape(request);
    struct server *server = server_borrow(preloaded_vendor);
    if (!server)
        return NO_DEVICE;
    enum outcome outcome = consult_rules(server->handle, &request->shape);
    if (outcome == TAKEN)
        outcome = has_workspace(request) ? try_serving(server, request) : NOT_FOR_HONE;
    server_return(server);
    return outcome;
}

int intercept(struct wrapper *wrapper, struct vendor_call *call, const void *caller) {
    const struct vendor_function *function = wrapper->function;
    struct request request = {function, call, binding_for(&wrapper->bindings, function, caller),
                              .shape.function = function->name};
    if (!request.binding.function)
        return function->library->absent;
    /* A query gets the vendor's answer, since the call that follows may be forwarded. */
    if (is_forwarding || !function->routine)
        return forward(&request);
    call->upper = call->uplo == function->library->upper;
    call->batch = function->traits & HAS_BATCH ? call->batch : 1;
    const enum outcome outcome = offer(&request);
    account_call(function, &request.shape, outcome);
    const int status = outcome == TAKEN    ? 0
                       : outcome == FAILED ? function->library->failed
                                           : forward(&request);
    if (status == 0 && request.shape.routine)
        account_work(&request.shape);
    return status;
}
