// The stages that are sequences of others.
#include "base/checked.h"
#include "base/limits.h"
#include "graph/ops/signature.h"
#include "tf2xla/stages/lower.h"
#include "tf2xla/stages/stages.h"

bool stage_prepare(Model *model) {
  return stage_feed(model, SEVERITY_WARNING) && stage_prune(model) && stage_shard(model, NULL);
}

static void keep_found_entries(const Model *model, ConfigEntries *entries) {
  size_t kept = 0;
  for (size_t i = 0; i < entries->count; i++)
    if (model_find_tensor(model, &entries->items[i]).node != NO_NODE)
      entries->items[kept++] = entries->items[i];
  entries->count = kept;
}

// Makes a feed agree with the graph, so that its fault causes no others.
static void mend_feed(const Model *model, ConfigEntry *feed) {
  Edge tensor = model_find_tensor(model, feed);
  OutputInfo declared =
      node_output(model->graph, graph_node(model->graph, tensor.node), tensor.port);
  if (declared.type) feed->type = declared.type;
  if (tensor_shapes_agree(feed->shape, declared.shape)) return;
  int64_t *dims = arena_copy(model->arena, declared.shape.dims, declared.shape.rank * sizeof *dims);
  for (size_t i = 0; i < declared.shape.rank; i++)
    if (dims[i] < 0) dims[i] = i < feed->shape.rank ? feed->shape.dims[i] : 1;
  feed->shape = (TensorShape){dims, declared.shape.rank};
}

// After the feed stage has refused the Config, lowers what is left of it to find the other faults.
static void find_further_faults(Model *model) {
  Config *rest = config_copy(model->arena, model->config);
  keep_found_entries(model, &rest->feeds);
  keep_found_entries(model, &rest->fetches);
  for (size_t i = 0; i < rest->feeds.count; i++) mend_feed(model, &rest->feeds.items[i]);
  ReportMark mark = report_mark(model->context);
  model_attach_config(model, rest);
  bool is_fed = stage_feed(model, SEVERITY_ERROR);
  report_rewind(model->context, mark); // These have been said.
  if (is_fed && stage_prune(model) && stage_shard(model, NULL)) lower_model(model);
}

static HloModule *lower_watched(Model *model) {
  graph_begin_stage(model->graph, "lower");
  HloModule *module = lower_model(model);
  if (module) context_end_stage(model->context, hlo_instruction_count(module), 0);
  return module;
}

HloModule *stage_lower(Model *model) {
  if (stage_feed(model, SEVERITY_ERROR))
    return stage_prune(model) && stage_shard(model, NULL) ? lower_watched(model) : NULL;
  find_further_faults(model);
  return NULL;
}

static bool is_too_large(TensorShape shape) {
  int64_t elements;
  return shape.rank > LIMIT_RANK ||
         (tensor_shape_is_defined(shape) && !checked_product(shape.dims, shape.rank, &elements));
}

// Drops each entry that names no tensor, and each feed that is too large or is a repeat.
static void keep_sound_entries(const Model *model, const ConfigEntries *all, ConfigEntries *kept) {
  kept->count = 0;
  for (size_t i = 0; i < all->count; i++) {
    const ConfigEntry *entry = &all->items[i];
    if (entry->id.node.size && entry->id.port >= 0 &&
        (entry->role != ROLE_FEED ||
         (model_find_feed(model, entry->id) == entry && !is_too_large(entry->shape))))
      kept->items[kept->count++] = *entry;
  }
}

void stage_find_faults(Model *model) {
  Config *rest = config_copy(model->arena, model->config);
  keep_sound_entries(model, &model->config->feeds, &rest->feeds);
  keep_sound_entries(model, &model->config->fetches, &rest->fetches);
  // Without one of its feeds, a placeholder would seem to be unfed.
  bool has_lost_feeds = rest->feeds.count < model->config->feeds.count;
  model_attach_config(model, rest);
  if (has_lost_feeds) model_check_nodes(model);
  else stage_lower(model);
}
