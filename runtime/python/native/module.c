/* hone._native: a runtime without kernels, which reads those from a shipped library. */
#include "native.h"

PyObject *raise_status(hone_status status, const char *message) {
    const bool is_callers =
        status == HONE_INVALID_POINTER || status == HONE_INVALID_SIZE || status == HONE_INVALID_VALUE;
    PyObject *kind = is_callers                           ? PyExc_ValueError
                     : status == HONE_MEMORY_ERROR        ? PyExc_MemoryError
                     : status == HONE_CHECK_NUMERICS_FAIL ? PyExc_FloatingPointError
                                                          : PyExc_RuntimeError;
    return PyErr_Format(kind, "%s", message);
}

int take_address(PyObject *number, void *address) {
    *(void **)address = PyLong_AsVoidPtr(number);
    return !PyErr_Occurred();
}

PyMODINIT_FUNC PyInit__native(void) {
    static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "hone._native"};
    PyMethodDef *const parts[] = {device_functions, family_functions, program_functions,
                                  book_functions,   dlpack_functions, NULL};
    PyObject *module = PyModule_Create(&definition);
    for (PyMethodDef *const *part = parts; module && *part; part++)
        if (PyModule_AddFunctions(module, *part) != 0)
            Py_CLEAR(module);
    if (module && PyModule_AddStringConstant(module, "version", HONE_VERSION) != 0)
        Py_CLEAR(module);
    return module;
}
