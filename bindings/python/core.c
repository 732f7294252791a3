// The module, and what its parts share.
#include "core.h"

bool is_uninterrupted(void *absence) {
    Absence *own = absence;
    enter_python(own);
    own->has_raised = own->has_raised || PyErr_CheckSignals() < 0;
    leave_python(own);
    return !own->has_raised;
}

PyObject *raise_error(PleatStatus status, const char *message, const char *file, size_t line,
                      size_t column, const char *report) {
    if (status == PLEAT_OUT_OF_MEMORY)
        return PyErr_Format(PyExc_MemoryError, "%s", message);
    PyObject *errors = PyImport_ImportModule("pleat._errors");
    const char *kind = status == PLEAT_BAD_ARGUMENT ? "ArgumentError" : "Error";
    PyObject *error = errors ? PyObject_CallMethod(errors, kind, "sznnz", message, file,
                                                   (Py_ssize_t)line, (Py_ssize_t)column, report)
                             : NULL;
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    Py_XDECREF(errors);
    return NULL;
}

PyObject *tuple_of(const int64_t *sizes, size_t count) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *item =
            sizes[i] == PLEAT_ANY_SIZE ? Py_NewRef(Py_None) : PyLong_FromLongLong(sizes[i]);
        if (!item || PyTuple_SetItem(tuple, (Py_ssize_t)i, item) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pleat._core", .m_size = -1,
                                 .m_methods = module_functions};

PyMODINIT_FUNC PyInit__core(void); // NOLINT(readability-identifier-naming)

PyMODINIT_FUNC PyInit__core(void) { // NOLINT(readability-identifier-naming)
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, shape_functions) < 0 ||
                   PyModule_AddStringConstant(module, "version", pleat_version()) < 0 ||
                   !add_program_types(module)))
        Py_CLEAR(module);
    return module;
}
