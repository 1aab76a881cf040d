// The stages that are sequences of others.
#include "tf2xla/stages/stages.h"

bool stage_prepare(Model *model, Severity contradiction) {
  return stage_feed(model, contradiction) && stage_prune(model) && stage_shard(model, NULL);
}
