// All of tfprep's API. tfprep/context.h says who owns what.
#ifndef TFPREP_TFPREP_H
#define TFPREP_TFPREP_H

#include "tfprep/compile.h"
#include "tfprep/config.h"
#include "tfprep/context.h"
#include "tfprep/freeze.h"
#include "tfprep/hlo.h"
#include "tfprep/inspect.h"
#include "tfprep/model.h"
#include "tfprep/ops.h"
#include "tfprep/optimize.h"
#include "tfprep/run.h"

#endif
