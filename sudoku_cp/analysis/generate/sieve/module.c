/* The Python binding of grade.c, which says how it works. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

#include "grade.h"

static bool are_puzzles(const uint8_t *digits, Py_ssize_t length) {
    for (Py_ssize_t at = 0; at < length; at++)
        if (digits[at] > 9) return false;
    return length % CELLS == 0;
}

static PyObject *grades(PyObject *Py_UNUSED(module), PyObject *puzzles) {
    char *bytes;
    Py_ssize_t length;
    if (PyBytes_AsStringAndSize(puzzles, &bytes, &length) < 0) return NULL;
    const uint8_t *digits = (const uint8_t *)bytes;
    if (!are_puzzles(digits, length))
        return PyErr_Format(PyExc_ValueError, "expected 81 digits for each puzzle");
    PyObject *result = PyBytes_FromStringAndSize(NULL, length / CELLS);
    if (!result) return NULL;
    char *found = PyBytes_AsString(result);
    PyThreadState *thread = PyEval_SaveThread();
    for (Py_ssize_t k = 0; k < length / CELLS; k++) found[k] = (char)grade_of(digits + k * CELLS);
    PyEval_RestoreThread(thread);
    return result;
}

/* _sieve.pyi documents it. */
static PyMethodDef methods[] = {{"grades", grades, METH_O, NULL}, {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_sieve", .m_methods = methods};

PyMODINIT_FUNC PyInit__sieve(void) {
    lay_out_grid();
    return PyModule_Create(&definition);
}
