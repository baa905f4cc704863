/* The extension's parts. hone/_native.pyi describes their functions as Python sees them. */
#ifndef HONE_NATIVE_H
#define HONE_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "books.h"

extern PyMethodDef device_functions[], family_functions[], program_functions[], book_functions[],
    dlpack_functions[];

/* A handle serves one thread at a time, so a device has as many of these as threads have used it at once. */
struct worker {
    struct worker *next;
    hone_handle handle;
    struct scratch_pool scratch; /* for a program's own, apart from its routines' */
    void *statuses;              /* pinned memory, into which those are read back */
};

/* A library's kernels on one device. It lasts until exit, and so do the graphs that captured its calls. */
struct python_device {
    struct kernel_source source;
    hone_handle first; /* its packs describe the families, whoever has borrowed it */
    struct worker *idle;
};

/* NULL, with an exception, if the object is none. */
struct python_device *device_of(PyObject *capsule);

/* For this thread alone, on that stream; NULL with an exception. Both need the interpreter's lock. */
struct worker *device_borrow(struct python_device *device, void *stream);

/* False, with the handle's message as an exception, unless `status` is a success. */
bool device_return(struct python_device *device, struct worker *worker, hone_status status);

/* Returns NULL. */
PyObject *raise_status(hone_status status, const char *message);

/* For PyArg_ParseTuple's O&: the first makes a pointer of a number, and the second calls device_of. */
int take_address(PyObject *number, void *address);
int take_device(PyObject *capsule, void *device);

/* The calls in a program that hone could be tuned for. */
struct program;
const struct program *program_of(PyObject *capsule);
const struct trace_shape *program_shapes(const struct program *program, size_t *count);

#endif
