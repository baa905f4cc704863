/* Devices, their handles and their memory. */
#include "native.h"

#define DEVICE "hone.device"
#define MEMORY "hone.memory"

struct python_device *device_of(PyObject *capsule) {
    return PyCapsule_GetPointer(capsule, DEVICE);
}

int take_device(PyObject *capsule, void *device) {
    return (*(struct python_device **)device = device_of(capsule)) != NULL;
}

static struct worker *hire(const struct kernel_source *source, const char *name) {
    struct worker *worker = PyMem_Calloc(1, sizeof *worker);
    if (!worker) {
        PyErr_NoMemory();
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    const hone_status status = handle_create(&worker->handle, name, source);
    PyEval_RestoreThread(thread);
    if (status != HONE_SUCCESS) {
        PyMem_Free(worker);
        raise_status(status, hone_last_error(NULL));
        return NULL;
    }
    /* The books trace the calls, those that are forwarded too. */
    trace_close(worker->handle);
    return worker;
}

struct worker *device_borrow(struct python_device *device, void *stream) {
    struct worker *worker = device->idle;
    if (worker)
        device->idle = worker->next;
    else
        worker = hire(&device->source, hone_device_name(device->first));
    if (worker)
        hone_set_stream(worker->handle, stream);
    return worker;
}

bool device_return(struct python_device *device, struct worker *worker, hone_status status) {
    if (status != HONE_SUCCESS)
        raise_status(status, hone_last_error(worker->handle));
    worker->next = device->idle;
    device->idle = worker;
    return status == HONE_SUCCESS;
}

/* `bytes` start with a directory. The packs in it are checked when they are opened. */
static bool lies_within(const struct linked_directory *linked, size_t bytes) {
    if (bytes < sizeof *linked || linked->count > (bytes - sizeof *linked) / sizeof *linked->packs)
        return false;
    for (uint64_t i = 0; i < linked->count; i++) {
        const struct linked_pack *pack = &linked->packs[i];
        if (pack->offset > bytes || pack->bytes > bytes - pack->offset ||
            pack->offset % sizeof(uint64_t) != 0)
            return false;
    }
    return true;
}

/* The arguments are never given back, since the source points into them, and so does a trace until the very
 * end. */
static PyObject *open_device(PyObject *module, PyObject *arguments) {
    struct kernel_source source = {0};
    const char *name;
    PyObject *mapping;
    void *linked;
    Py_ssize_t bytes;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "zOO&ny|y", &name, &mapping, take_address, &linked, &bytes,
                          &source.directory, &source.named))
        return NULL;
    source.linked = linked;
    if (linked && !lies_within(linked, (size_t)bytes))
        return raise_status(HONE_INVALID_PACK, "the library is cut short, or damaged");
    struct python_device *device = PyMem_Malloc(sizeof *device);
    if (!device)
        return PyErr_NoMemory();
    struct worker *worker = hire(&source, name);
    if (!worker) {
        PyMem_Free(device);
        return NULL;
    }
    Py_INCREF(arguments);
    *device = (struct python_device){source, worker->handle, worker};
    return Py_BuildValue("Ns", PyCapsule_New(device, DEVICE, NULL), hone_device_name(worker->handle));
}

/* Freeing waits for the device. An error then has no one to hear it. */
static void release_memory(PyObject *capsule) {
    struct python_device *device = PyCapsule_GetContext(capsule);
    PyObject *kind, *value, *traceback;
    PyErr_Fetch(&kind, &value, &traceback);
    struct worker *worker = device_borrow(device, NULL);
    if (worker)
        device_return(device, worker, hone_free(worker->handle, PyCapsule_GetPointer(capsule, MEMORY)));
    PyErr_Restore(kind, value, traceback);
}

static PyObject *allocate(PyObject *module, PyObject *arguments) {
    struct python_device *device;
    Py_ssize_t bytes;
    void *memory = NULL;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&n", take_device, &device, &bytes))
        return NULL;
    struct worker *worker = device_borrow(device, NULL);
    if (!worker ||
        !device_return(device, worker, hone_malloc(worker->handle, &memory, bytes > 0 ? (size_t)bytes : 1)))
        return NULL;
    PyObject *owner = PyCapsule_New(memory, MEMORY, release_memory);
    if (owner)
        PyCapsule_SetContext(owner, device);
    return Py_BuildValue("NN", owner, PyLong_FromVoidPtr(memory));
}

static PyObject *transfer(PyObject *module, PyObject *arguments) {
    struct python_device *device;
    void *stream, *to, *from;
    Py_ssize_t bytes;
    int is_upload;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&O&pO&O&n", take_device, &device, take_address, &stream, &is_upload,
                          take_address, &to, take_address, &from, &bytes))
        return NULL;
    struct worker *worker = device_borrow(device, stream);
    if (!worker)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const hone_status status =
        (is_upload ? hone_upload : hone_download)(worker->handle, to, from, (size_t)bytes);
    PyEval_RestoreThread(thread);
    return device_return(device, worker, status) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *synchronize(PyObject *module, PyObject *arguments) {
    struct python_device *device;
    void *stream;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&O&", take_device, &device, take_address, &stream))
        return NULL;
    struct worker *worker = device_borrow(device, stream);
    if (!worker)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const hone_status status = hone_synchronize(worker->handle);
    PyEval_RestoreThread(thread);
    return device_return(device, worker, status) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef device_functions[] = {{"open_device", open_device, METH_VARARGS, NULL},
                                  {"allocate", allocate, METH_VARARGS, NULL},
                                  {"transfer", transfer, METH_VARARGS, NULL},
                                  {"synchronize", synchronize, METH_VARARGS, NULL},
                                  {0}};
