// A model that was lowered at several batch sizes, which is to take any number of rows.
#ifndef TFPREP_DRIVER_BATCHES_H
#define TFPREP_DRIVER_BATCHES_H

#include "driver/lower.h"
#include "hlo/rows/rows.h"

// Finds which arrays have rows, and proves that no row affects another. Returns false after
// reporting.
bool driver_check_rows(const LoweredModel *lowered, RowLengths *lengths);

#endif
