/* The Python binding, against the stable ABI. All work is done with the GIL released. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "kernel.h"

static Path paths[MOST_PATHS];
static int path_count;

/* Converts an argument, for PyArg_ParseTuple. */
static int path_named(PyObject *name, void *path) {
    for (int k = 0; k < path_count && PyUnicode_Check(name); k++) {
        if (!PyUnicode_CompareWithASCIIString(name, paths[k].name)) {
            *(const Path **)path = &paths[k];
            return true;
        }
    }
    PyErr_SetString(PyExc_ValueError, "no such path on this processor");
    return false;
}

typedef struct {
    PyThreadState *thread;
    PyObject *stopped, *report;
    bool raised;
} Caller;

/* With the GIL held: the truth of a call's result. An exception is noted, and ends the search. */
static bool truth(Caller *caller, PyObject *result) {
    int answer = result ? PyObject_IsTrue(result) : -1;
    Py_XDECREF(result);
    caller->raised = answer < 0;
    return answer > 0;
}

static bool ask_stopped(void *context) {
    Caller *caller = context;
    if (caller->raised) return true;
    PyEval_RestoreThread(caller->thread);
    PyObject *answer = PyErr_CheckSignals() ? NULL : PyObject_CallNoArgs(caller->stopped);
    bool stopped = truth(caller, answer);
    caller->thread = PyEval_SaveThread();
    return stopped || caller->raised;
}

static bool report_solution(void *context, const uint8_t *digits) {
    Caller *caller = context;
    PyEval_RestoreThread(caller->thread);
    PyObject *answer = PyObject_CallFunction(caller->report, "y#", digits, (Py_ssize_t)CELLS);
    bool more = truth(caller, answer);
    caller->thread = PyEval_SaveThread();
    return more;
}

static bool holds(const Py_buffer *buffer, Py_ssize_t items, Py_ssize_t item_size) {
    return buffer->len == items * item_size && (!items || (uintptr_t)buffer->buf % item_size == 0);
}

static PyObject *run(const Path *path, Batch *batch, Caller *caller) {
    caller->thread = PyEval_SaveThread();
    Outcome outcome = path->solve(batch);
    PyEval_RestoreThread(caller->thread);
    if (caller->raised) return NULL;
    if (outcome == OUT_OF_MEMORY) return PyErr_NoMemory();
    unsigned long long guesses = batch->guesses;
    return Py_BuildValue("NK", PyBool_FromLong(outcome == FINISHED), guesses);
}

static PyObject *solve(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const Path *path;
    Py_buffer givens, marks, solutions, counts;
    long long limit;
    unsigned long long budget;
    Caller caller = {0};
    if (!PyArg_ParseTuple(arguments, "O&y*y*w*w*LKOO", path_named, &path, &givens, &marks,
                          &solutions, &counts, &limit, &budget, &caller.stopped, &caller.report))
        return NULL;

    Py_ssize_t puzzles = counts.len / sizeof(int64_t);
    Py_ssize_t kept = solutions.len > givens.len ? 2 : 1;
    bool fits = holds(&givens, puzzles * CELLS, 1) &&
                holds(&marks, marks.len ? CELLS : 0, sizeof(uint16_t)) &&
                holds(&solutions, kept * puzzles * CELLS, 1) &&
                holds(&counts, puzzles, sizeof(int64_t));

    PyObject *result = NULL;
    if (limit < 1) {
        PyErr_SetString(PyExc_ValueError, "the limit is below 1");
    } else if (!fits) {
        PyErr_SetString(PyExc_ValueError, "the buffers do not hold the same number of puzzles");
    } else {
        Batch batch = {
            .puzzles = puzzles,
            .givens = givens.buf,
            .marks = marks.len ? marks.buf : NULL,
            .limit = limit,
            .budget = budget,
            .kept = kept,
            .solutions = solutions.buf,
            .counts = counts.buf,
            .caller = &caller,
            .stopped = ask_stopped,
            .report = caller.report == Py_None ? NULL : report_solution,
        };
        result = run(path, &batch, &caller);
    }
    PyBuffer_Release(&givens);
    PyBuffer_Release(&marks);
    PyBuffer_Release(&solutions);
    PyBuffer_Release(&counts);
    return result;
}

static PyObject *check(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const Path *path;
    Py_buffer givens, grids, verdicts;
    if (!PyArg_ParseTuple(arguments, "O&y*y*w*", path_named, &path, &givens, &grids, &verdicts))
        return NULL;
    bool fits = holds(&givens, verdicts.len * CELLS, 1) && grids.len == givens.len;
    if (fits) {
        PyThreadState *thread = PyEval_SaveThread();
        path->check(verdicts.len, givens.buf, grids.buf, verdicts.buf);
        PyEval_RestoreThread(thread);
    } else {
        PyErr_SetString(PyExc_ValueError, "the buffers do not hold the same number of puzzles");
    }
    PyBuffer_Release(&givens);
    PyBuffer_Release(&grids);
    PyBuffer_Release(&verdicts);
    return fits ? Py_NewRef(Py_None) : NULL;
}

static PyObject *list_paths(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyObject *names = PyTuple_New(path_count);
    for (int k = 0; names && k < path_count; k++) {
        PyObject *name = PyUnicode_FromString(paths[k].name);
        if (!name || PyTuple_SetItem(names, k, name) < 0) Py_CLEAR(names);
    }
    return names;
}

/* _kernel.pyi documents these. */
static PyMethodDef methods[] = {
    {"solve", solve, METH_VARARGS, NULL},
    {"check", check, METH_VARARGS, NULL},
    {"paths", list_paths, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_methods = methods};

PyMODINIT_FUNC PyInit__kernel(void) {
    path_count = find_paths(paths);
    return PyModule_Create(&definition);
}
