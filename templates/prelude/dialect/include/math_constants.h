#include "../constants.h"
