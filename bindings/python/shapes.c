// The algebra of pleat/shape.h on tuples.
#include "core.h"

#include <pleat/shape.h>

typedef struct {
    int64_t items[PLEAT_MAX_RANK];
    size_t count;
} Numbers;

// A converter for PyArg_ParseTuple(). None is a dynamic size.
static int read_numbers(PyObject *sequence, void *result) {
    Numbers *numbers = result;
    Py_ssize_t count = PySequence_Size(sequence);
    if (count > PLEAT_MAX_RANK)
        PyErr_Format(PyExc_ValueError, "%zd dims are over the limit of %d", count, PLEAT_MAX_RANK);
    for (numbers->count = 0; !PyErr_Occurred() && numbers->count < (size_t)count;) {
        PyObject *item = PySequence_GetItem(sequence, (Py_ssize_t)numbers->count);
        if (item)
            numbers->items[numbers->count++] =
                item == Py_None ? PLEAT_DYNAMIC : PyLong_AsLongLong(item);
        Py_XDECREF(item);
    }
    return !PyErr_Occurred();
}

static PyObject *refuse(PleatShapeStatus status) {
    return PyErr_Format(status == PLEAT_SHAPE_OVERFLOW ? PyExc_OverflowError : PyExc_ValueError,
                        "%s", pleat_shape_status_text(status));
}

static PyObject *reassociate(PyObject *self, PyObject *arguments) {
    (void)self;
    Numbers old, new;
    PleatGroups groups = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", read_numbers, &old, read_numbers, &new))
        return NULL;
    PleatShapeStatus status =
        pleat_reassociate(old.items, old.count, new.items, new.count, &groups, NULL);
    if (status == PLEAT_SHAPE_NO_GROUPING)
        Py_RETURN_NONE;
    return status ? refuse(status)
                  : PyBytes_FromStringAndSize((char *)groups.starts, groups.count + 1);
}

static PyObject *reshape_view(PyObject *self, PyObject *arguments) {
    (void)self;
    Numbers old, strides, new;
    int order;
    if (!PyArg_ParseTuple(arguments, "O&O&O&i", read_numbers, &old, read_numbers, &strides,
                          read_numbers, &new, &order))
        return NULL;
    PleatShapeStatus status =
        strides.count != old.count
            ? PLEAT_SHAPE_INVALID
            : pleat_reshape_view(old.items, strides.items, old.count, new.items, strides.items,
                                 new.count, (PleatOrder)order, NULL);
    if (status == PLEAT_SHAPE_NEEDS_COPY)
        Py_RETURN_NONE;
    return status ? refuse(status)
                  : Py_BuildValue("(NN)", tuple_of(new.items, new.count),
                                  tuple_of(strides.items, new.count));
}

static PyObject *map_index(PyObject *self, PyObject *arguments) {
    (void)self;
    Numbers old, index, new;
    int order;
    if (!PyArg_ParseTuple(arguments, "O&O&O&i", read_numbers, &old, read_numbers, &index,
                          read_numbers, &new, &order))
        return NULL;
    PleatShapeStatus status = index.count != old.count
                                  ? PLEAT_SHAPE_INVALID
                                  : pleat_map_index(old.items, index.items, old.count, new.items,
                                                    index.items, new.count, (PleatOrder)order);
    return status ? refuse(status) : tuple_of(index.items, new.count);
}

// lists[0] is the shape, and the others are strides.
static PyObject *coalesce_lists(PyObject *given, size_t count, Numbers *lists, int64_t **strides,
                                PleatOrder order) {
    for (size_t i = 0; i < count; i++) {
        if (!read_numbers(PyTuple_GetItem(given, (Py_ssize_t)i), &lists[i]))
            return NULL;
        if (lists[i].count != lists[0].count)
            return refuse(PLEAT_SHAPE_INVALID);
        strides[i] = lists[i].items;
    }
    PleatShapeStatus status =
        pleat_coalesce(lists[0].items, &lists[0].count, strides + 1, count - 1, order);
    PyObject *result = status ? refuse(status) : PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; result && i < count; i++) {
        PyObject *item = tuple_of(lists[i].items, lists[0].count);
        if (!item || PyTuple_SetItem(result, (Py_ssize_t)i, item) < 0)
            Py_CLEAR(result);
    }
    return result;
}

static PyObject *coalesce(PyObject *self, PyObject *arguments) {
    (void)self;
    PyObject *given;
    int order;
    if (!PyArg_ParseTuple(arguments, "O!i", &PyTuple_Type, &given, &order))
        return NULL;
    size_t count = (size_t)PyTuple_Size(given);
    if (!count)
        return refuse(PLEAT_SHAPE_INVALID);
    Numbers *lists = calloc(count, sizeof(Numbers) + sizeof(int64_t *));
    PyObject *result =
        lists ? coalesce_lists(given, count, lists, (int64_t **)(lists + count), (PleatOrder)order)
              : PyErr_NoMemory();
    free(lists);
    return result;
}

PyMethodDef shape_functions[] = {{"reassociate", reassociate, METH_VARARGS, NULL},
                                 {"reshape_view", reshape_view, METH_VARARGS, NULL},
                                 {"map_index", map_index, METH_VARARGS, NULL},
                                 {"coalesce", coalesce, METH_VARARGS, NULL},
                                 {NULL, NULL, 0, NULL}};
