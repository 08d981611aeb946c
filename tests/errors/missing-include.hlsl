// A file that cannot be found stops compilation.

#include "absent.h" // error: 'absent.h' file not found
