// Compiles every kernel with the primitives of the including file, and names the result SET.
#include "attend.h"
#include "bank.h"
#include "multiply.h"
#include "normalize.h"
#include "scan.h"

_Static_assert((int)TILE_ROWS <= MOST_TILE_ROWS, "Go would give multiply too little scratch");

const kernel_set SET = {dots, sign_dots, normalize, multiply, attend, fill_bank, attend_bank};
