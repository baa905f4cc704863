#include "../../constants.h"
