/* Tells Python which build of the kernels this processor can run. */
#include <Python.h>

#include "cpu.h"

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_cpu"};

PyMODINIT_FUNC PyInit__cpu(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddIntConstant(module, "LEVEL", cpu_level()) < 0) Py_CLEAR(module);
    return module;
}
