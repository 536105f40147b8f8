/* A guest has no files. This is for code that includes the header and uses nothing of it. */
#include "types.h"
