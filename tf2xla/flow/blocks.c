// Orders each frame's members into nested blocks, from the last to the first. A node is placed once
// all its consumers are, and a conditional is opened only when nothing outside it can be placed, so
// the Merge nodes of one tf.cond come to share one conditional.
//
// Any order that follows the edges is right, because a conditional exports each value that is used
// after it. That is how a gradient, a second stretch on the same predicate, reads the first.
#include "tf2xla/flow/plan.h"

static void mark_fork_ready(FlowPlan *plan, Fork *fork) {
  for (; fork && !fork->is_ready; fork = fork->parent->fork) {
    fork->is_ready = true;
    vec_push(plan->arena, &fork->parent->ready_forks, fork);
  }
}

static void mark_ready(FlowPlan *plan, Vertex *vertex) {
  if (vertex->fork) vec_push(plan->arena, &vertex->fork->ready_merges, vertex);
  else if (is_free_read(plan->graph, graph_node(plan->graph, vertex->id)))
    vec_push(plan->arena, &vertex->guard->ready_reads, vertex);
  else vec_push(plan->arena, &vertex->guard->ready, vertex);
  mark_fork_ready(plan, vertex->fork ? vertex->fork : vertex->guard->fork);
}

static void place(FlowPlan *plan, Vertex *vertex, Block *block) {
  vertex->block = block;
  for (size_t i = 0; i < dependency_count(vertex); i++) {
    Vertex *needed = dependency(vertex, i);
    if (needed && needed->guard && --needed->unplaced_consumers == 0) mark_ready(plan, needed);
  }
}

static void fill_block(FlowPlan *plan, Guard *guard, Block *block);

static void add_conditional(FlowPlan *plan, Fork *fork, Block *block) {
  size_t side_count = fork->predicate->side_count;
  Conditional *conditional = NEW(plan->arena, Conditional);
  *conditional = (Conditional){fork->predicate, block, NEW_ARRAY(plan->arena, Block, side_count),
                               fork->ready_merges};
  fork->ready_merges = (Vertices){0};
  fork->is_ready = false;
  bool is_empty = !conditional->merges.count;
  for (size_t i = 0; i < conditional->merges.count; i++)
    place(plan, conditional->merges.items[i], block);
  for (size_t side = 0; side < side_count; side++) {
    conditional->sides[side] = (Block){.owner = conditional, .depth = block->depth + 1};
    fill_block(plan, &fork->sides[side], &conditional->sides[side]);
    is_empty &= !conditional->sides[side].steps.count;
  }
  if (!is_empty) vec_push(plan->arena, &block->steps, (BlockItem){.conditional = conditional});
}

// Recurses as deep as guards are.
static void fill_block(FlowPlan *plan, Guard *guard, Block *block) {
  while (guard->ready.count || guard->ready_forks.count || guard->ready_reads.count) {
    if (!guard->ready.count && guard->ready_forks.count) {
      add_conditional(plan, vec_pop(&guard->ready_forks), block);
      continue;
    }
    Vertex *vertex = guard->ready.count ? vec_pop(&guard->ready) : vec_pop(&guard->ready_reads);
    vec_push(plan->arena, &block->steps, (BlockItem){vertex});
    place(plan, vertex, block);
  }
  for (size_t i = 0, j = block->steps.count; i + 1 < j; i++, j--) {
    BlockItem step = block->steps.items[i];
    block->steps.items[i] = block->steps.items[j - 1];
    block->steps.items[j - 1] = step;
  }
}

// Nodes that never run are left out.
static void order_frame(FlowPlan *plan, Frame *frame) {
  for (size_t i = 0; i < frame->members.count; i++) {
    const Vertex *vertex = frame->members.items[i];
    for (size_t k = 0; vertex->guard && k < dependency_count(vertex); k++)
      if (dependency(vertex, k)) dependency(vertex, k)->unplaced_consumers++;
  }
  for (size_t i = 0; i < frame->members.count; i++) {
    Vertex *vertex = frame->members.items[i];
    if (vertex->guard && !vertex->unplaced_consumers) mark_ready(plan, vertex);
  }
  fill_block(plan, &frame->guard, &frame->block);
}

static bool encloses(const Block *outer, const Block *inner) {
  while (inner->depth > outer->depth) inner = inner->owner->parent;
  return inner == outer;
}

static void export_to(FlowPlan *plan, Vertex *vertex, const Block *user) {
  for (; vertex->block && !encloses(vertex->block, user);
       vertex->block = vertex->block->owner->parent)
    vec_push(plan->arena, &vertex->block->owner->exports, vertex);
}

// An Enter's value comes into its loop at the loop's own step.
static void use_output(FlowPlan *plan, Output output, const Block *user) {
  if (output.vertex->role != FLOW_ENTER) export_to(plan, output.vertex, user);
}

// Only a Merge outside any conditional reads the predicates of its inputs.
static void use_merge_inputs(FlowPlan *plan, const Vertex *merge, const Block *block) {
  for (size_t i = 0; i < merge->data_count; i++) {
    use_output(plan, merge->inputs[i], block);
    const Guard *guard = merge->inputs[i].guard;
    for (; guard && guard->fork; guard = guard->fork->parent)
      use_output(plan, guard->fork->predicate->origin, block);
  }
}

static void use_inputs(FlowPlan *plan, const Vertex *vertex, const Block *block) {
  if (vertex->role == FLOW_MERGE) use_merge_inputs(plan, vertex, block);
  else if (vertex->role == FLOW_LOOP)
    for (size_t i = 0; i < vertex->inner->enters.count; i++)
      export_to(plan, vertex->inner->enters.items[i], block);
  else if (vertex->role != FLOW_VARIABLE)
    for (size_t i = 0; i < vertex->data_count; i++) use_output(plan, vertex->inputs[i], block);
}

static void find_exports(FlowPlan *plan, const Block *block) {
  for (size_t i = 0; i < block->steps.count; i++) {
    const Conditional *conditional = block->steps.items[i].conditional;
    if (!conditional) {
      use_inputs(plan, block->steps.items[i].vertex, block);
      continue;
    }
    use_output(plan, conditional->predicate->origin, block);
    for (size_t side = 0; side < conditional->predicate->side_count; side++)
      find_exports(plan, &conditional->sides[side]);
    for (size_t m = 0; m < conditional->merges.count; m++) {
      const Vertex *merge = conditional->merges.items[m];
      for (size_t k = 0; k < merge->data_count; k++)
        use_output(plan, merge->inputs[k], &conditional->sides[merge->inputs[k].guard->side]);
    }
  }
}

// Some values are read when the frame's block has run: the next and the last of each variable.
static void find_frame_exports(FlowPlan *plan, const Frame *frame) {
  find_exports(plan, &frame->block);
  for (size_t i = 0; i < frame->variables.count; i++) {
    const Vertex *variable = frame->variables.items[i];
    export_to(plan, variable->inputs[back_edge_index(variable)].vertex, &frame->block);
  }
  for (size_t i = 0; i < frame->exits.count; i++)
    use_output(plan, frame->exits.items[i]->inputs[0], &frame->block);
}

void make_blocks(FlowPlan *plan) {
  for (size_t i = 0; i < plan->frames.count; i++) {
    Frame *frame = plan->frames.items[i];
    order_frame(plan, frame);
    for (size_t k = 0; k < frame->exits.count; k++)
      frame->exits.items[k]->block = frame->loop->block;
  }
  for (size_t i = 0; i < plan->frames.count; i++) find_frame_exports(plan, plan->frames.items[i]);
  for (size_t i = 0; i < plan->result_count; i++)
    export_to(plan, plan->results[i].vertex, &plan->frames.items[0]->block);
}
