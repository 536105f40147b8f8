#include "../endian.h"
