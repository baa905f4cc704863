/* The declarations of a device's families, as plain data. */
#include "native.h"

/* Takes over `item`, which may be NULL. On failure the list is given up too. */
static void append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) != 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static PyObject *describe_options(const struct declaration *declared, struct pack_span span) {
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list && i < span.count; i++) {
        const struct pack_option *option = &declared->pack->options[span.first + i];
        append(&list, Py_BuildValue("sL", option->name, (long long)option->value));
    }
    return list;
}

/* In the order of the fields of hone._families.Argument. */
static PyObject *describe_argument(const struct declaration *declared, uint32_t position) {
    const struct pack_argument *argument = &declared->arguments[position];
    const struct argument_interface *interface = &declared->interfaces[position];
    return Py_BuildValue("siiIIiiNiIiiiii", declaration_name(declared, position), argument->direction,
                         argument->content, argument->element_bytes, argument->alignment, interface->forms,
                         interface->traits, describe_options(declared, interface->options), argument->rows,
                         argument->fixed_rows, argument->columns, argument->leading, argument->stride,
                         argument->count, interface->presence);
}

static PyObject *describe_family(const struct family_selector *family) {
    const struct declaration *declared = &family->declared;
    PyObject *arguments = PyList_New(0);
    for (uint32_t i = 0; arguments && i < declared->given; i++)
        append(&arguments, describe_argument(declared, i));
    return Py_BuildValue("ssNN", family->family->routine, family->family->type,
                         PyBool_FromLong(!family->built_in), arguments);
}

static PyObject *families(PyObject *module, PyObject *capsule) {
    const struct python_device *device = device_of(capsule);
    (void)module;
    if (!device)
        return NULL;
    const struct selector *selector = &device->first->selector;
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < selector->count; i++)
        if (selector->families[i].table && selector->families[i].declared.pack)
            append(&list, describe_family(&selector->families[i]));
    return list;
}

PyMethodDef family_functions[] = {{"families", families, METH_O, NULL}, {0}};
