// What signals do to the program: none leaves a temporary file, and a closed pipe ends it quietly.
#ifndef TFPREP_CLI_FRAME_SIGNALS_H
#define TFPREP_CLI_FRAME_SIGNALS_H

#include "base/io/input.h"
#include "base/io/output.h"

void signals_start(void);

// From now on, a fault in reading a mapped input that has changed is an error with status 3.
void signals_watch_inputs(const InputLog *log, bool reports_in_json);

// Returns a copy to commit, which a signal that ends the program abandons first.
Outputs *signals_watch_outputs(const Outputs *outputs);

// Call it before what is watched is freed.
void signals_stop(void);

#endif
