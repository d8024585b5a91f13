package multiverse.simpleclient.scenario;

import org.python.core.PyObject;

/**
 * Something to yield, and the library's function that makes a Python value of its result. A
 * generator could do the same, but Jython gives each one a finalizer, which lengthens collections.
 */
public record Converted(PyObject work, PyObject convert) {}
