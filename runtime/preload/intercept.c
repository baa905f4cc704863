/* hone takes only calls that are valid and have work to do. All others go to the vendor untouched, so its
 * statuses, its order of checks and its quick returns hold in whichever version is installed. */
#include "intercept.h"

#include "accounts.h"
#include "leads.h"
#include "routines/sizes.h"
#include "serving.h"
#include "vendor_constants.h"

#include <string.h>

/* A vendor's functions call one another, and what was left to one of them stays the vendor's. */
static _Thread_local bool is_forwarding;

struct request {
    const struct vendor_function *function;
    struct vendor_call *call;
    struct binding binding;
    enum element type;
    struct declaration declared;
    union argument arguments[PACK_MAX_ARGUMENTS]; /* as hone's function would pass them on */
    union argument sized[PACK_MAX_ARGUMENTS];     /* and as its kernels would get them */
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
        if (call->data_type == vendor_data_type(request->function->library, type))
            request->type = type;
    return request->type != TYPE_IS_AN_ARGUMENT && request->function->counterparts[request->type].name;
}

/* The vendors differ in what they make of an increment of 0, and of a system with no equations. */
static bool has_work(struct request *request) {
    const struct vendor_function *function = request->function;
    const struct declaration *declared = &request->declared;
    union argument *arguments = request->arguments;
    if (function->adapt && !function->adapt(request->call))
        return false;
    request->declared =
        declaration_of(&built_in_pack, &built_in_pack.families[function->counterparts[request->type].family]);
    memcpy(arguments, request->call->given, declared->given * sizeof *arguments);
    FOR_EACH_BIT (i, function->presets)
        arguments[i].scalar = 1;
    bool is_taken = vendor_take_options(function->library, declared, arguments) &&
                    extent_at(arguments, function->limited, 0) <= function->limit;
    FOR_EACH_BIT (i, declared->operands)
        is_taken = is_taken && extent_at(arguments, declared->arguments[i].leading, 1) != 0;
    FOR_EACH_BIT (i, function->traits & NEEDS_LEAD ? declared->sizes : 0)
        is_taken = is_taken && arguments[i].scalar != 0;
    struct failure ignored;
    memcpy(request->sized, arguments, declared->given * sizeof *arguments);
    const struct sized_call call = {function->name, declared, request->sized, &ignored};
    return is_taken && sizes_take_choices(&call) == HONE_SUCCESS &&
           sizes_check(&call, true, &is_taken) == HONE_SUCCESS && is_taken;
}

/* In the other modes the vendor may use a faster and less exact type, which hone was not timed against. */
static bool has_plain_math(const struct request *request) {
    int mode;
    if (!request->binding.get_math_mode || request->binding.get_math_mode(request->call->handle, &mode) != 0)
        return false;
    mode &= ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    return mode == CUBLAS_DEFAULT_MATH || mode == CUBLAS_PEDANTIC_MATH;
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
    if (request->function->traits & PLAIN_MATH_ONLY && !has_plain_math(request))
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

/* What the routine itself will choose. */
static enum outcome consult_rules(hone_handle handle, const struct request *request) {
    struct choice choice;
    if (selector_choose_declared(&handle->selector, &request->declared, request->sized, &choice,
                                 &handle->device.failure) != HONE_SUCCESS ||
        (choice.provenance != PACK_MEASURED && choice.provenance != PACK_CARRIED))
        return NOT_TUNED;
    const struct family_selector *family =
        selector_built_in(&handle->selector, request->function->counterparts[request->type].family);
    if (choice.rule->yields || (request->function->traits & NEEDS_LEAD && !has_lead(family, request->sized)))
        return VENDOR_IS_FASTER;
    return can_serve(handle, request->function, request->type) ? TAKEN : NOT_TUNED;
}

static enum outcome try_serving(struct server *server, struct request *request) {
    hone_handle handle = server->handle;
    hone_set_stream(handle, request->stream);
    hone_set_pointer_mode(handle, (hone_pointer_mode)request->pointer_mode);
    handle->last = (struct choice){0};
    const hone_status status =
        serve(&(struct service){server, request->function, request->type, &request->declared,
                                request->arguments, request->sized, request->call});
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
    if (!read_type(request) || !has_work(request) || !read_handle(request))
        return NOT_FOR_HONE;
    request->shape = trace_shape_of(request->function->name, &request->declared, request->sized);
    struct server *server = server_borrow(preloaded_vendor);
    if (!server)
        return NO_DEVICE;
    enum outcome outcome = consult_rules(server->handle, request);
    if (outcome == TAKEN)
        outcome = has_workspace(request) ? try_serving(server, request) : NOT_FOR_HONE;
    server_return(server);
    return outcome;
}

int intercept(struct wrapper *wrapper, struct vendor_call *call, const void *caller) {
    const struct vendor_function *function = wrapper->function;
    struct request request = {function, call, binding_for(wrapper, caller), .shape.function = function->name};
    if (!request.binding.function)
        return function->library->absent;
    if (!function->routine && function->adapt)
        function->adapt(call);
    /* A query gets the vendor's answer, since the call that follows may be forwarded. */
    if (is_forwarding || request.binding.is_internal || !function->routine)
        return forward(&request);
    const enum outcome outcome = offer(&request);
    account_call(function, &request.shape, outcome);
    const int status = outcome == TAKEN    ? 0
                       : outcome == FAILED ? function->library->failed
                                           : forward(&request);
    if (status == 0 && request.shape.routine)
        account_work(&request.shape);
    return status;
}
