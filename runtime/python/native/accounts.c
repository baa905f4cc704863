/* The books of the calls that come from Python. */
#include "native.h"

/* Room for the operators that hone.torch overrides. */
enum { MOST_OPERATORS = 32 };

/* The interpreter's lock guards the opening. */
static const struct books *opened_books(void) {
    static struct books books;
    static bool is_open;
    if (!is_open)
        books = books_open("python", MOST_OPERATORS);
    is_open = true;
    return &books;
}

static PyObject *keeps_books(PyObject *module, PyObject *nothing) {
    const struct books *books = opened_books();
    (void)module, (void)nothing;
    return PyBool_FromLong(books->tallies || books->trace || books->log);
}

static PyObject *trace(PyObject *module, PyObject *capsule) {
    const struct program *program = program_of(capsule);
    size_t count;
    (void)module;
    if (!program)
        return NULL;
    const struct trace_shape *shapes = program_shapes(program, &count);
    for (size_t i = 0; i < count; i++)
        books_trace(opened_books(), &shapes[i]);
    return Py_NewRef(Py_None);
}

static PyObject *count(PyObject *module, PyObject *arguments) {
    struct trace_shape shape = {0};
    unsigned char position, outcome;
    PyObject *capsule;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "bsbO", &position, &shape.function, &outcome, &capsule))
        return NULL;
    if (position >= MOST_OPERATORS || outcome >= OUTCOMES)
        return PyErr_Format(PyExc_ValueError, "there is no such operator or outcome");
    const struct program *program = capsule == Py_None ? NULL : program_of(capsule);
    size_t shape_count = 0;
    const struct trace_shape *shapes = program ? program_shapes(program, &shape_count) : NULL;
    if (PyErr_Occurred())
        return NULL;
    books_count(opened_books(), position, shape_count > 0 ? shapes : &shape, outcome);
    return program ? trace(module, capsule) : Py_NewRef(Py_None);
}

static PyObject *note_trouble(PyObject *module, PyObject *text) {
    const char *encoded = PyUnicode_AsUTF8AndSize(text, NULL);
    (void)module;
    if (!encoded)
        return NULL;
    books_note_trouble(opened_books(), encoded);
    return Py_NewRef(Py_None);
}

PyMethodDef book_functions[] = {{"keeps_books", keeps_books, METH_NOARGS, NULL},
                                {"trace", trace, METH_O, NULL},
                                {"count", count, METH_VARARGS, NULL},
                                {"note_trouble", note_trouble, METH_O, NULL},
                                {0}};
