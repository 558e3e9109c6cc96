// Compiles every kernel with the primitives of the including file, and names the result SET.
#include "attend.h"
#include "multiply.h"
#include "normalize.h"
#include "scan.h"

const kernel_set SET = {dots, sign_dots, normalize, multiply, attend};
