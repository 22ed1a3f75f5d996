/* The Python binding, against the stable ABI. form.h says how the form is found. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdlib.h>
#include <string.h>

#include "form.h"

static bool has_digits_only(const uint8_t *grid) {
    uint8_t highest = 0;
    for (int cell = 0; cell < CELLS - 1; cell++) /* 80 cells are whole vectors */
        highest = grid[cell] > highest ? grid[cell] : highest;
    return highest <= 9 && grid[CELLS - 1] <= 9;
}

/* Returns false at the first grid that has a cell above 9. */
static bool find_forms(Pattern *pattern, const uint8_t *grids, uint8_t *forms, Py_ssize_t count,
                       bool may_transpose) {
    for (Py_ssize_t at = 0; at < count; at++) {
        uint8_t grid[CELLS]; /* a copy, which no other thread can change once it is checked */
        memcpy(grid, grids + at * CELLS, CELLS);
        if (!has_digits_only(grid)) return false;
        find_pattern(pattern, grid, may_transpose);
        find_digits(pattern, grid, forms + at * CELLS);
    }
    return true;
}

static PyObject *run(const Py_buffer *grids, const Py_buffer *forms, bool may_transpose) {
    if (grids->len != forms->len || grids->len % CELLS)
        return PyErr_Format(PyExc_ValueError, "the buffers do not hold the same number of grids");
    Pattern *pattern = malloc(sizeof *pattern);
    if (!pattern) return PyErr_NoMemory();
    PyThreadState *thread = PyEval_SaveThread();
    bool is_done = find_forms(pattern, grids->buf, forms->buf, grids->len / CELLS, may_transpose);
    PyEval_RestoreThread(thread);
    free(pattern);
    return is_done ? Py_NewRef(Py_None) : PyErr_Format(PyExc_ValueError, "a cell is above 9");
}

static PyObject *fill(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Py_buffer grids, forms;
    int may_transpose;
    if (!PyArg_ParseTuple(arguments, "y*w*p", &grids, &forms, &may_transpose)) return NULL;
    PyObject *result = run(&grids, &forms, may_transpose);
    PyBuffer_Release(&grids);
    PyBuffer_Release(&forms);
    return result;
}

/* _form.pyi documents this. */
static PyMethodDef methods[] = {
    {"fill", fill, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_form", .m_methods = methods};

PyMODINIT_FUNC PyInit__form(void) {
    prepare_patterns();
    prepare_digits();
    return PyModule_Create(&definition);
}
