/* A program is a few calls whose sizes are fixed, and whose arrays lie at fixed offsets from a few addresses.
 * Python works it out once for a layout, so that each further call costs one step into C. */
#include "native.h"

#include "routines/call.h"
#include "routines/sizes.h"

#include <string.h>

#define PROGRAM "hone.program"

enum {
    MOST_ADDRESSES = PACK_MAX_ARGUMENTS + 1,
    STATUSES_AT_ONCE = 1 << 18,

    /* Up to this, a worker keeps scratch memory for each stream. Asking the caller would cost a microsecond
       or two. */
    MOST_KEPT_BYTES = 4 << 20
};

/* As in hone/_recipes.py. */
enum role { SERVES_OTHERS, IS_TRACED, DECIDES };

struct step {
    struct declaration declared;
    union argument arguments[PACK_MAX_ARGUMENTS]; /* an array's is its offset */
    uint8_t address[PACK_MAX_ARGUMENTS];          /* which one that is from */
    uint64_t placed;                              /* a bit for each array */
    hone_pointer_mode pointer_mode;
};

struct program {
    struct python_device *device; /* NULL in one that is only traced */
    PyObject *description;        /* holds the numbers that steps point to */
    struct trace_shape *shapes;
    size_t count, shape_count, addresses;
    size_t workspace_offset, workspace_bytes; /* from the first address */
    enum outcome outcome;
    struct statuses {
        unsigned char address;
        Py_ssize_t offset, count;
    } checked;
    struct step steps[];
};

const struct program *program_of(PyObject *capsule) {
    return PyCapsule_GetPointer(capsule, PROGRAM);
}

const struct trace_shape *program_shapes(const struct program *program, size_t *count) {
    *count = program->shape_count;
    return program->shapes;
}

static void release_program(PyObject *capsule) {
    struct program *program = PyCapsule_GetPointer(capsule, PROGRAM);
    Py_DECREF(program->description);
    PyMem_Free(program->shapes);
    PyMem_Free(program);
}

static size_t scratch_of(const struct program *program) {
    return program->workspace_offset + program->workspace_bytes;
}

static bool is_built_in(const struct step *step) {
    return step->declared.pack == &built_in_pack;
}

static bool find_family(const struct program *program, const char *routine, const char *type, bool is_users,
                        struct declaration *declared) {
    const struct pack_family *built_in = is_users ? NULL : built_in_family(routine, type);
    const struct family_selector *shipped =
        is_users && program->device ? selector_family(&program->device->first->selector, routine, type)
                                    : NULL;
    if (!built_in && !shipped)
        return PyErr_Format(PyExc_ValueError, "there is no %s in the type %s", routine, type);
    *declared = built_in ? declaration_of(&built_in_pack, built_in) : shipped->declared;
    return true;
}

/* A number; the bytes of a number that goes by pointer; or an address's position and an offset. */
static bool read_argument(struct program *program, struct step *step, size_t position, PyObject *given) {
    union argument *argument = &step->arguments[position];
    unsigned char address;
    long long offset;
    if (PyBytes_Check(given)) {
        argument->pointer = PyBytes_AsString(given);
    } else if (!PyTuple_Check(given)) {
        argument->scalar = PyLong_AsLongLong(given);
    } else if (PyArg_ParseTuple(given, "bL", &address, &offset)) {
        argument->scalar = offset;
        step->address[position] = address;
        step->placed |= UINT64_C(1) << position;
        program->addresses = address < program->addresses ? program->addresses : address + 1u;
    }
    return !PyErr_Occurred();
}

/* `sized` gets the arguments as a kernel would. */
static bool check_sizes(const struct step *step, union argument *sized, bool *has_work) {
    const struct declaration *declared = &step->declared;
    struct failure failure;
    const struct sized_call call = {declared->family->routine, declared, sized, &failure};
    memcpy(sized, step->arguments, sizeof step->arguments);
    FOR_EACH_BIT (i, declared->optional)
        sized[declared->interfaces[i].presence - 1].scalar = (step->placed >> i & 1) != 0;
    hone_status status = sizes_take_choices(&call);
    if (status == HONE_SUCCESS)
        status = sizes_check(&call, true, has_work);
    return status == HONE_SUCCESS || raise_status(status, failure.text);
}

/* Notes the step's workspace; and if it `decides`, whether hone would take it from another library. */
static bool consult_rules(struct program *program, const struct step *step, const union argument *sized,
                          bool decides) {
    struct worker *worker = device_borrow(program->device, NULL);
    const struct declaration *declared = &step->declared;
    union argument frame[PACK_MAX_ARGUMENTS];
    struct choice choice;
    size_t bytes = 0;
    if (!worker)
        return false;
    hone_handle handle = worker->handle;
    memcpy(frame, step->arguments, sizeof frame);
    hone_status status =
        selector_choose_declared(&handle->selector, declared, sized, &choice, &handle->device.failure);
    if (status == HONE_SUCCESS && is_built_in(step) && declared->interface->takes_workspace)
        status = query_built_in(handle, declared->family->routine,
                                (size_t)(declared->family - built_in_pack.families), frame, &bytes);
    if (!device_return(program->device, worker, status))
        return false;
    program->workspace_bytes = bytes > program->workspace_bytes ? bytes : program->workspace_bytes;
    if (decides && choice.provenance != PACK_MEASURED && choice.provenance != PACK_CARRIED)
        program->outcome = NOT_TUNED;
    else if (decides && choice.rule->yields)
        program->outcome = VENDOR_IS_FASTER;
    return true;
}

static bool read_step(struct program *program, const char *name, PyObject *described, struct step *step) {
    const char *routine, *type;
    int role, is_users, has_device_scalars;
    PyObject *given;
    if (!PyArg_ParseTuple(described, "ssO!ipp", &routine, &type, &PyTuple_Type, &given, &role, &is_users,
                          &has_device_scalars) ||
        !find_family(program, routine, type, is_users, &step->declared))
        return false;
    if (PyTuple_Size(given) > step->declared.given)
        return PyErr_Format(PyExc_TypeError, "%s takes %u arguments", routine, step->declared.given);
    step->pointer_mode = has_device_scalars ? HONE_POINTER_DEVICE : HONE_POINTER_HOST;
    for (Py_ssize_t i = 0; i < PyTuple_Size(given); i++)
        if (!read_argument(program, step, (size_t)i, PyTuple_GetItem(given, i)))
            return false;
    union argument sized[PACK_MAX_ARGUMENTS];
    bool has_work;
    if (!check_sizes(step, sized, &has_work))
        return false;
    if (has_work && role != SERVES_OTHERS)
        program->shapes[program->shape_count++] = trace_shape_of(name, &step->declared, sized);
    return !has_work || !program->device || consult_rules(program, step, sized, role == DECIDES);
}

/* A trace keeps its texts until exit. */
static const char *keep_name(PyObject *name) {
    static PyObject *kept;
    if (!kept && !(kept = PyDict_New()))
        return NULL;
    if (!PyDict_GetItemWithError(kept, name) && (PyErr_Occurred() || PyDict_SetItem(kept, name, name) != 0))
        return NULL;
    return PyUnicode_AsUTF8AndSize(PyDict_GetItem(kept, name), NULL);
}

static PyObject *prepare(PyObject *module, PyObject *arguments) {
    PyObject *device, *name, *steps;
    Py_ssize_t workspace_offset;
    struct statuses checked;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "OUO!n(bnn)", &device, &name, &PyTuple_Type, &steps, &workspace_offset,
                          &checked.address, &checked.offset, &checked.count))
        return NULL;
    const size_t count = (size_t)PyTuple_Size(steps);
    struct program *program = PyMem_Calloc(1, sizeof *program + count * sizeof *program->steps);
    if (!program)
        return PyErr_NoMemory();
    *program = (struct program){device == Py_None ? NULL : device_of(device),
                                Py_NewRef(steps),
                                PyMem_Calloc(count, sizeof *program->shapes),
                                count,
                                .addresses = checked.address + 1u,
                                .checked = checked,
                                .workspace_offset = (size_t)workspace_offset};
    PyObject *capsule = PyCapsule_New(program, PROGRAM, release_program);
    if (!program->shapes)
        PyErr_NoMemory();
    const char *kept = program->shapes && !PyErr_Occurred() ? keep_name(name) : NULL;
    for (size_t i = 0; kept && i < count; i++)
        if (!read_step(program, kept, PyTuple_GetItem(steps, (Py_ssize_t)i), &program->steps[i]))
            kept = NULL;
    if (kept)
        return Py_BuildValue("Nin", capsule, program->outcome,
                             (Py_ssize_t)(scratch_of(program) > MOST_KEPT_BYTES ? scratch_of(program) : 0));
    Py_XDECREF(capsule);
    return NULL;
}

static PyObject *sized_arguments(PyObject *module, PyObject *capsule) {
    const struct program *program = program_of(capsule);
    union argument sized[PACK_MAX_ARGUMENTS];
    bool has_work;
    (void)module;
    if (program && program->count == 0)
        return PyErr_Format(PyExc_ValueError, "the program has no step");
    if (!program || !check_sizes(program->steps, sized, &has_work))
        return NULL;
    return PyBytes_FromStringAndSize((const char *)sized, sizeof sized);
}

static hone_status run_step(hone_handle handle, const struct step *step, char *const *addresses) {
    const struct declaration *declared = &step->declared;
    const struct pack_family *family = declared->family;
    union argument frame[PACK_MAX_ARGUMENTS];
    memcpy(frame, step->arguments, declared->given * sizeof *frame);
    FOR_EACH_BIT (i, step->placed)
        frame[i].scalar += (intptr_t)addresses[step->address[i]];
    handle->pointer_mode = step->pointer_mode;
    return is_built_in(step)
               ? call_built_in(handle, family->routine, (size_t)(family - built_in_pack.families), frame)
               : hone_call_family(handle, family->routine, family->routine, family->type,
                                  pack_signature(declared->pack, family), &frame->scalar);
}

/* Through pinned memory, since a copy to fresh pages would take longer than most programs. */
static hone_status find_failure(struct worker *worker, const int *statuses, size_t count,
                                Py_ssize_t *failed) {
    struct device *device = &worker->handle->device;
    if (!worker->statuses)
        TRY(device->backend->allocate_mapped(device, &worker->statuses, STATUSES_AT_ONCE * sizeof *statuses));
    const int *copy = worker->statuses;
    for (size_t first = 0; first < count; first += STATUSES_AT_ONCE) {
        const size_t taken = count - first < STATUSES_AT_ONCE ? count - first : STATUSES_AT_ONCE;
        TRY(hone_download(worker->handle, worker->statuses, statuses + first, taken * sizeof *copy));
        /* All are 0 if the first is, and each equals the next. */
        if (copy[0] == 0 && memcmp(copy, copy + 1, (taken - 1) * sizeof *copy) == 0)
            continue;
        size_t at = 0;
        while (copy[at] == 0)
            at++;
        *failed = (Py_ssize_t)(first + at);
        break;
    }
    return HONE_SUCCESS;
}

static hone_status run_steps(struct worker *worker, const struct program *program, char **addresses,
                             Py_ssize_t *failed) {
    hone_handle handle = worker->handle;
    const struct statuses *checked = &program->checked;
    if (scratch_of(program) > 0 && scratch_of(program) <= MOST_KEPT_BYTES) {
        struct scratch kept;
        TRY(scratch_reserve(&worker->scratch, &handle->device, (struct scratch_size){0, scratch_of(program)},
                            &kept));
        addresses[0] = (char *)kept.workspace;
    }
    handle->workspace = (struct lent_workspace){0};
    if (program->workspace_bytes > 0)
        handle->workspace =
            (struct lent_workspace){addresses[0] + program->workspace_offset, program->workspace_bytes};
    for (size_t i = 0; i < program->count; i++)
        TRY(run_step(handle, &program->steps[i], addresses));
    if (checked->count == 0)
        return HONE_SUCCESS;
    return find_failure(worker, (const int *)(addresses[checked->address] + checked->offset),
                        (size_t)checked->count, failed);
}

static PyObject *run(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    const struct program *program = count >= 2 ? program_of(arguments[0]) : NULL;
    char *addresses[MOST_ADDRESSES] = {0};
    (void)module;
    if (!program || !program->device || (size_t)count - 2 < program->addresses || count - 2 > MOST_ADDRESSES)
        return PyErr_Format(PyExc_TypeError, "run takes a program for a device, a stream and its addresses");
    void *stream = PyLong_AsVoidPtr(arguments[1]);
    for (Py_ssize_t i = 2; i < count; i++)
        addresses[i - 2] = PyLong_AsVoidPtr(arguments[i]);
    struct worker *worker = PyErr_Occurred() ? NULL : device_borrow(program->device, stream);
    if (!worker)
        return NULL;
    Py_ssize_t failed = -1;
    PyThreadState *thread = PyEval_SaveThread();
    const hone_status status = run_steps(worker, program, addresses, &failed);
    PyEval_RestoreThread(thread);
    return device_return(program->device, worker, status) ? PyLong_FromSsize_t(failed) : NULL;
}

PyMethodDef program_functions[] = {{"prepare", prepare, METH_VARARGS, NULL},
                                   {"sized_arguments", sized_arguments, METH_O, NULL},
                                   {"run", (PyCFunction)(void (*)(void))run, METH_FASTCALL, NULL},
                                   {0}};
