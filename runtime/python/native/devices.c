/* Devices, their handles and their memory. */
#include "native.h"

#define DEVICE "hone.device"
#define MEMORY "hone.memory"

enum { STATUS_AT_ONCE = 1 << 18 };

struct python_device *device_of(PyObject *capsule) {
    return PyCapsule_GetPointer(capsule, DEVICE);
}

int take_device(PyObject *capsule, void *device) {
    return (*(struct python_device **)device = device_of(capsule)) != NULL;
}

static hone_handle open_handle(const struct kernel_source *source, const char *name) {
    hone_handle handle;
    PyThreadState *thread = PyEval_SaveThread();
    const hone_status status = handle_create(&handle, name, source);
    PyEval_RestoreThread(thread);
    if (status != HONE_SUCCESS) {
        raise_status(status, hone_last_error(NULL));
        return NULL;
    }
    /* The books trace the calls, those that are forwarded too. */
    trace_close(handle);
    return handle;
}

hone_handle device_borrow(struct python_device *device, void *stream) {
    const Py_ssize_t count = PyList_Size(device->idle);
    hone_handle handle = count > 0 ? PyLong_AsVoidPtr(PyList_GetItem(device->idle, count - 1))
                                   : open_handle(&device->source, hone_device_name(device->first));
    if (!handle || (count > 0 && PyList_SetSlice(device->idle, count - 1, count, NULL) != 0))
        return NULL;
    hone_set_stream(handle, stream);
    return handle;
}

bool device_return(struct python_device *device, hone_handle handle, hone_status status) {
    PyObject *number = PyLong_FromVoidPtr(handle);
    const bool is_idle = number && PyList_Append(device->idle, number) == 0;
    Py_XDECREF(number);
    if (status != HONE_SUCCESS)
        raise_status(status, hone_last_error(handle));
    return is_idle && status == HONE_SUCCESS;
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

/* The arguments are never given back, since the source points into them. */
static PyObject *open_device(PyObject *module, PyObject *arguments) {
    struct kernel_source source = {0};
    const char *name;
    void *linked;
    Py_ssize_t bytes;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "zO&ny|y", &name, take_address, &linked, &bytes, &source.directory,
                          &source.named))
        return NULL;
    source.linked = linked;
    if (linked && !lies_within(linked, (size_t)bytes))
        return raise_status(HONE_INVALID_PACK, "the library is cut short, or damaged");
    hone_handle handle = open_handle(&source, name);
    if (!handle)
        return NULL;
    struct python_device *device = PyMem_Malloc(sizeof *device);
    if (!device)
        return PyErr_NoMemory();
    Py_INCREF(arguments);
    *device = (struct python_device){source, handle, Py_BuildValue("[N]", PyLong_FromVoidPtr(handle))};
    return device->idle ? Py_BuildValue("Ns", PyCapsule_New(device, DEVICE, NULL), hone_device_name(handle))
                        : NULL;
}

/* Freeing waits for the device. An error then has no one to hear it. */
static void release_memory(PyObject *capsule) {
    struct python_device *device = PyCapsule_GetContext(capsule);
    PyObject *kind, *value, *traceback;
    PyErr_Fetch(&kind, &value, &traceback);
    hone_handle handle = device_borrow(device, NULL);
    if (handle)
        device_return(device, handle, hone_free(handle, PyCapsule_GetPointer(capsule, MEMORY)));
    PyErr_Restore(kind, value, traceback);
}

static PyObject *allocate(PyObject *module, PyObject *arguments) {
    struct python_device *device;
    Py_ssize_t bytes;
    void *memory = NULL;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&n", take_device, &device, &bytes))
        return NULL;
    hone_handle handle = device_borrow(device, NULL);
    if (!handle ||
        !device_return(device, handle, hone_malloc(handle, &memory, bytes > 0 ? (size_t)bytes : 1)))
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
    hone_handle handle = device_borrow(device, stream);
    if (!handle)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const hone_status status = (is_upload ? hone_upload : hone_download)(handle, to, from, (size_t)bytes);
    PyEval_RestoreThread(thread);
    return device_return(device, handle, status) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *synchronize(PyObject *module, PyObject *arguments) {
    struct python_device *device;
    void *stream;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&O&", take_device, &device, take_address, &stream))
        return NULL;
    hone_handle handle = device_borrow(device, stream);
    if (!handle)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const hone_status status = hone_synchronize(handle);
    PyEval_RestoreThread(thread);
    return device_return(device, handle, status) ? Py_NewRef(Py_None) : NULL;
}

static hone_status find_failure(hone_handle handle, const int *info, size_t count, int *copy,
                                Py_ssize_t *found) {
    for (size_t first = 0; first < count; first += STATUS_AT_ONCE) {
        const size_t taken = count - first < STATUS_AT_ONCE ? count - first : STATUS_AT_ONCE;
        TRY(hone_download(handle, copy, info + first, taken * sizeof *info));
        for (size_t i = 0; i < taken; i++)
            if (copy[i] != 0) {
                *found = (Py_ssize_t)(first + i);
                return HONE_SUCCESS;
            }
    }
    return HONE_SUCCESS;
}

static PyObject *first_failure(PyObject *module, PyObject *arguments) {
    struct python_device *device;
    void *stream, *info;
    Py_ssize_t count, found = -1;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&O&O&n", take_device, &device, take_address, &stream, take_address,
                          &info, &count))
        return NULL;
    int *copy = PyMem_Malloc(sizeof *copy * (count < STATUS_AT_ONCE ? (size_t)count : STATUS_AT_ONCE));
    hone_handle handle = copy ? device_borrow(device, stream) : (void *)PyErr_NoMemory();
    hone_status status = HONE_SUCCESS;
    if (handle) {
        PyThreadState *thread = PyEval_SaveThread();
        status = find_failure(handle, info, (size_t)count, copy, &found);
        PyEval_RestoreThread(thread);
    }
    PyMem_Free(copy);
    return handle && device_return(device, handle, status) ? PyLong_FromSsize_t(found) : NULL;
}

PyMethodDef device_functions[] = {
    {"open_device", open_device, METH_VARARGS, NULL},     {"allocate", allocate, METH_VARARGS, NULL},
    {"transfer", transfer, METH_VARARGS, NULL},           {"synchronize", synchronize, METH_VARARGS, NULL},
    {"first_failure", first_failure, METH_VARARGS, NULL}, {0}};
