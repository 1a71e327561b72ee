# CMake requires this file, and there is nothing to test: the compiler is gpuc's own.
