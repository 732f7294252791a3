// A compiled program, and the memory of its results.
#include "core.h"

#include <pleat/shape.h>

enum { ALIGNMENT = 64 };

typedef struct {
    PyObject base;
    void *pointer; // The PleatProgram, or what malloc() gave.
    size_t size;
} Owner;

static PyTypeObject *program_type, *memory_type;

static PyObject *new_owner(PyTypeObject *type, void *pointer, size_t size) {
    Owner *owner = PyObject_New(Owner, type);
    if (owner) {
        owner->pointer = pointer;
        owner->size = size;
    }
    return (PyObject *)owner;
}

static void free_owner(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    if (type == program_type)
        pleat_program_free(((Owner *)self)->pointer);
    else
        free(((Owner *)self)->pointer);
    PyObject_Free(self);
    Py_DECREF(type);
}

PyObject *wrap_program(PleatProgram *program) {
    PyObject *owner = new_owner(program_type, program, 0);
    if (!owner)
        pleat_program_free(program);
    return owner;
}

// Kernels are fastest on whole cache lines.
static void *aligned(void *memory) {
    return (char *)memory + -(uintptr_t)memory % ALIGNMENT;
}

static int get_buffer(PyObject *self, Py_buffer *view, int flags) {
    const Owner *owner = (Owner *)self;
    return PyBuffer_FillInfo(view, self, aligned(owner->pointer), (Py_ssize_t)owner->size, 0,
                             flags);
}

static PyObject *describe(const PleatArrayType *types, size_t count) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item =
            Py_BuildValue("(sNN)", types[i].element, tuple_of(types[i].sizes, types[i].rank),
                          PyBool_FromLong(types[i].is_written));
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *signature(PyObject *self, PyObject *unused) {
    (void)unused;
    const PleatSignature *types = pleat_program_signature(((Owner *)self)->pointer);
    return Py_BuildValue("(NN)", describe(types->inputs, types->input_count),
                         describe(types->results, types->result_count));
}

// What a call holds for one input or result.
typedef struct {
    Py_buffer view;
    void *memory;
    int64_t sizes[PLEAT_MAX_RANK];
} Slot;

typedef struct {
    Absence absence;
    Slot *results;
} Calling;

static void *allocate(void *user, size_t position, size_t size) {
    void *memory = ((Calling *)user)->results[position].memory = malloc(size + ALIGNMENT);
    return memory ? aligned(memory) : NULL;
}

// Python has checked what kind of number the elements are.
static bool take_input(PyObject *array, const PleatArrayType *type, Slot *slot, PleatArray *input) {
    int flags = PyBUF_C_CONTIGUOUS | (type->is_written ? PyBUF_WRITABLE : 0);
    if (!array || PyObject_GetBuffer(array, &slot->view, flags) < 0)
        return false;
    if ((size_t)slot->view.itemsize != type->element_size || slot->view.ndim > PLEAT_MAX_RANK)
        return PyErr_Format(PyExc_TypeError, "expected an array of %s", type->element);
    for (int d = 0; d < slot->view.ndim; d++)
        slot->sizes[d] = slot->view.shape[d];
    *input =
        (PleatArray){type->element, (size_t)slot->view.ndim, slot->sizes, .data = slot->view.buf};
    return true;
}

// Takes over the memory of the slots.
static PyObject *list_results(const PleatSignature *types, const PleatResult *results,
                              Slot *slots) {
    PyObject *list = PyList_New((Py_ssize_t)types->result_count);
    for (size_t i = 0; list && i < types->result_count; i++) {
        PyObject *memory = new_owner(memory_type, slots[i].memory, results[i].capacity);
        slots[i].memory = memory ? NULL : slots[i].memory;
        PyObject *item =
            Py_BuildValue("(NN)", tuple_of(slots[i].sizes, types->results[i].rank), memory);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *make_call(PleatProgram *program, PleatCall *call, Slot *slots) {
    const PleatSignature *types = pleat_program_signature(program);
    Calling calling = {.results = slots};
    for (size_t i = 0; i < call->result_count; i++)
        call->results[i].sizes = slots[i].sizes;
    call->allocate = allocate;
    call->goes_on = is_uninterrupted;
    call->user = &calling;
    leave_python(&calling.absence);
    PleatStatus status = pleat_call(program, call);
    enter_python(&calling.absence);
    if (calling.absence.has_raised)
        return NULL;
    return status ? raise_error(status, call->message, call->file, call->line, call->column, NULL)
                  : list_results(types, call->results, slots);
}

static PyObject *call(PyObject *self, PyObject *arrays) {
    PleatProgram *program = ((Owner *)self)->pointer;
    const PleatSignature *types = pleat_program_signature(program);
    size_t count = types->input_count + types->result_count;
    Slot *slots = calloc(count + 1, sizeof(Slot) + sizeof(PleatArray) + sizeof(PleatResult));
    if (!slots)
        return PyErr_NoMemory();
    PleatArray *inputs = (PleatArray *)(slots + count);
    size_t taken = 0;
    while (taken < types->input_count &&
           take_input(PyList_GetItem(arrays, (Py_ssize_t)taken), &types->inputs[taken],
                      &slots[taken], &inputs[taken]))
        taken++;
    PleatCall request = {inputs, taken, (PleatResult *)(inputs + taken),
                         .result_count = types->result_count};
    PyObject *results =
        taken == types->input_count ? make_call(program, &request, slots + taken) : NULL;
    for (size_t i = 0; i < count; i++) {
        PyBuffer_Release(&slots[i].view);
        free(slots[i].memory);
    }
    free(slots);
    return results;
}

static PyTypeObject *add_type(PyObject *module, const char *name, PyType_Slot slot) {
    PyType_Slot slots[] = {slot, {Py_tp_dealloc, free_owner}, {0, NULL}};
    PyType_Spec spec = {name, sizeof(Owner), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(&spec);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

bool add_program_types(PyObject *module) {
    static PyMethodDef methods[] = {{"signature", signature, METH_NOARGS, NULL},
                                    {"call", call, METH_O, NULL},
                                    {NULL, NULL, 0, NULL}};
    return (program_type =
                add_type(module, "pleat._core.Program", (PyType_Slot){Py_tp_methods, methods})) &&
           (memory_type =
                add_type(module, "pleat._core.Memory", (PyType_Slot){Py_bf_getbuffer, get_buffer}));
}
