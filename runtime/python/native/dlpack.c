/* DLPack's capsules. Its structs are declared here, as the GPU drivers' are, so that building needs no
 * header.
 */
#include "native.h"

#define LEGACY "dltensor"
#define VERSIONED "dltensor_versioned"

enum { MAJOR_VERSION = 1, IS_READ_ONLY = 1 << 0, IS_COPIED = 1 << 1, MOST_DIMENSIONS = 64 };

struct tensor {
    void *data;
    int32_t device_type, device_id, dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* no strides stand for C's order */
    uint64_t byte_offset;
};

struct legacy_tensor {
    struct tensor tensor;
    void *context;
    void (*deleter)(struct legacy_tensor *);
};

struct versioned_tensor {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct versioned_tensor *);
    uint64_t flags;
    struct tensor tensor;
};

static PyObject *tuple_of(const int64_t *numbers, int32_t count) {
    PyObject *tuple = PyTuple_New(count);
    for (int32_t i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* The capsule is left unused, so it keeps the memory alive and gives it back itself. */
static PyObject *read_capsule(PyObject *module, PyObject *capsule) {
    const struct versioned_tensor *versioned =
        PyCapsule_IsValid(capsule, VERSIONED) ? PyCapsule_GetPointer(capsule, VERSIONED) : NULL;
    (void)module;
    if (versioned && versioned->major != MAJOR_VERSION)
        return PyErr_Format(PyExc_BufferError, "hone does not know version %u of DLPack", versioned->major);
    const struct tensor *tensor = versioned ? &versioned->tensor : PyCapsule_GetPointer(capsule, LEGACY);
    if (!tensor)
        return NULL;
    return Py_BuildValue("K(iii)NNN", (unsigned long long)(uintptr_t)tensor->data + tensor->byte_offset,
                         tensor->code, tensor->bits, tensor->lanes,
                         tuple_of(tensor->shape, tensor->dimensions),
                         tensor->strides ? tuple_of(tensor->strides, tensor->dimensions) : Py_NewRef(Py_None),
                         PyBool_FromLong(versioned && versioned->flags & (IS_READ_ONLY | IS_COPIED)));
}

/* Each kind has the owner of the memory as its context. */
struct exported {
    union {
        struct legacy_tensor legacy;
        struct versioned_tensor versioned;
    };
    int64_t shape[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
};

/* A consumer may let go on any thread, and after the interpreter has ended. */
static void let_go(PyObject *owner, void *exported) {
    if (Py_IsInitialized()) {
        const PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(owner);
        PyGILState_Release(state);
    }
    free(exported);
}

static void delete_legacy(struct legacy_tensor *tensor) {
    let_go(tensor->context, tensor);
}

static void delete_versioned(struct versioned_tensor *tensor) {
    let_go(tensor->context, tensor);
}

/* A consumer renames the capsule that it takes. */
static void release_unused(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, LEGACY))
        delete_legacy(PyCapsule_GetPointer(capsule, LEGACY));
    else if (PyCapsule_IsValid(capsule, VERSIONED))
        delete_versioned(PyCapsule_GetPointer(capsule, VERSIONED));
}

static PyObject *make_capsule(PyObject *module, PyObject *arguments) {
    struct tensor tensor = {0};
    PyObject *owner, *shape;
    int is_versioned;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "OO&(ii)(bbH)O!p", &owner, take_address, &tensor.data,
                          &tensor.device_type, &tensor.device_id, &tensor.code, &tensor.bits, &tensor.lanes,
                          &PyTuple_Type, &shape, &is_versioned))
        return NULL;
    if (PyTuple_Size(shape) > MOST_DIMENSIONS)
        return PyErr_Format(PyExc_ValueError, "an array has at most %d dimensions", MOST_DIMENSIONS);
    struct exported *exported = malloc(sizeof *exported);
    if (!exported)
        return PyErr_NoMemory();
    tensor.dimensions = (int32_t)PyTuple_Size(shape);
    tensor.shape = exported->shape;
    tensor.strides = exported->strides;
    for (int64_t i = tensor.dimensions - 1, stride = 1; i >= 0; stride *= tensor.shape[i--]) {
        tensor.shape[i] = PyLong_AsLongLong(PyTuple_GetItem(shape, i));
        tensor.strides[i] = stride;
    }
    if (is_versioned)
        exported->versioned = (struct versioned_tensor){MAJOR_VERSION, 0, owner, delete_versioned, 0, tensor};
    else
        exported->legacy = (struct legacy_tensor){tensor, owner, delete_legacy};
    PyObject *capsule =
        PyErr_Occurred() ? NULL : PyCapsule_New(exported, is_versioned ? VERSIONED : LEGACY, release_unused);
    if (capsule)
        Py_INCREF(owner);
    else
        free(exported);
    return capsule;
}

PyMethodDef dlpack_functions[] = {
    {"read_capsule", read_capsule, METH_O, NULL}, {"make_capsule", make_capsule, METH_VARARGS, NULL}, {0}};
