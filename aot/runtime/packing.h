// What the product kernels and the code that packs their weights must agree on.
#ifndef TFPREP_AOT_RUNTIME_PACKING_H
#define TFPREP_AOT_RUNTIME_PACKING_H

// A right side is packed as [column / PANEL][depth][column % PANEL], filled up with zeros.
enum { PANEL = 16 };

enum { GEMM_MOST_ROWS = 192, GEMM_NARROW_COLUMNS = 4, GEMM_SMALL_ROWS = 14 };

// The left side's rows are taken in passes of about this depth, so that a strip of the right side
// stays in the second-level cache.
enum { GEMM_PASS_DEPTH = 1024 };

// Winograd's polynomials are evaluated at 0, at plus and minus each of these, and at infinity.
// These two lose much less to rounding than 1 and 2. Tiles of side 2 use 0, 1, -1 and infinity.
#define WINOGRAD_NEAR 0.625f
#define WINOGRAD_FAR 1.5f

#endif
