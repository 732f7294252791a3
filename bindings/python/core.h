// pleat._core: the C API for Python, with the GIL released. pleat/_core.pyi gives its signatures.
#ifndef PLEAT_BINDINGS_PYTHON_CORE_H
#define PLEAT_BINDINGS_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <pleat/program.h>
#include <stdlib.h>
#include <string.h>

// A time during which pleat runs and other Python threads may too.
typedef struct {
    PyThreadState *thread; // NULL while this thread has the GIL.
    bool has_raised;       // A callback has set an exception.
} Absence;

static inline void leave_python(Absence *absence) {
    absence->thread = PyEval_SaveThread();
}

static inline void enter_python(Absence *absence) {
    PyEval_RestoreThread(absence->thread);
    absence->thread = NULL;
}

// Runs Python's signal handlers during an Absence. Returns false once one has raised.
bool is_uninterrupted(void *absence);

// Sets the exception for this status, and returns NULL. `report` may be NULL.
PyObject *raise_error(PleatStatus status, const char *message, const char *file, size_t line,
                      size_t column, const char *report);

// Takes over `program`.
PyObject *wrap_program(PleatProgram *program);

bool add_program_types(PyObject *module);

// A tuple of the sizes, with None for a dynamic one.
PyObject *tuple_of(const int64_t *sizes, size_t count);

extern PyMethodDef module_functions[], shape_functions[];

#endif
