// There is an allocation for the workspace, and one for each argument, result and constant.
#include "aot/plan/assignment.h"

#include "base/table.h"
#include "hlo/serial/module.h"
#include "proto/fields.h"
#include "proto/wire.h"

typedef struct {
  const LogicalBuffer *home; // NULL for the workspace.
  Buffer assigned;
} Allocation;

static void put_logical_buffer(Buffer *out, const LogicalBuffer *buffer, size_t id) {
  size_t start = wire_begin(out, BufferAssignmentProto_logical_buffers);
  wire_put_varint(out, LogicalBufferProto_id, id);
  wire_put_varint(out, LogicalBufferProto_size, (uint64_t)buffer->bytes);
  size_t location = wire_begin(out, LogicalBufferProto_defined_at);
  wire_put_bytes(out, Location_instruction_name, buffer->origin->name);
  for (size_t i = 0; i < buffer->origin_index.count; i++)
    wire_put_varint(out, Location_shape_index, (uint64_t)buffer->origin_index.items[i]);
  wire_put_varint(out, Location_instruction_id, (uint64_t)buffer->origin->id);
  wire_end(out, location);
  wire_end(out, start);
}

static void put_assigned(Buffer *out, const LogicalBuffer *home, size_t id) {
  size_t start = wire_begin(out, BufferAllocationProto_assigned);
  wire_put_varint(out, Assigned_logical_buffer_id, id);
  wire_put_varint(out, Assigned_offset, home->space == SPACE_WORKSPACE ? (uint64_t)home->index : 0);
  wire_put_varint(out, Assigned_size, (uint64_t)home->bytes);
  wire_end(out, start);
}

static void put_allocation(Buffer *out, const Allocation *allocation, size_t index,
                           int64_t workspace_bytes) {
  const LogicalBuffer *home = allocation->home;
  size_t start = wire_begin(out, BufferAssignmentProto_buffer_allocations);
  wire_put_varint(out, BufferAllocationProto_index, index);
  wire_put_varint(out, BufferAllocationProto_size,
                  (uint64_t)(home ? home->bytes : workspace_bytes));
  if (home && home->space == SPACE_ARGUMENT) {
    wire_put_varint(out, BufferAllocationProto_is_entry_computation_parameter, true);
    wire_put_varint(out, BufferAllocationProto_parameter_number,
                    (uint64_t)hlo_int(home->origin, ATTR_PARAMETER_NUMBER));
    for (size_t i = 0; i < home->origin_index.count; i++)
      wire_put_varint(out, BufferAllocationProto_parameter_shape_index,
                      (uint64_t)home->origin_index.items[i]);
  } else if (home) {
    wire_put_varint(out,
                    home->space == SPACE_RESULT ? BufferAllocationProto_maybe_live_out
                                                : BufferAllocationProto_is_constant,
                    true);
  }
  buffer_append(out, buffer_span(&allocation->assigned));
  wire_end(out, start);
}

void attach_buffer_assignment(HloModule *module, const MemoryPlan *plan) {
  Arena *arena = module->arena;
  hlo_module_assign_ids(module);
  module->has_ids = true;
  Buffer out = {.arena = arena};
  Table allocations = {.arena = arena};
  for (size_t i = 0, id = 0; i < plan->buffers.count; i++) {
    const LogicalBuffer *buffer = plan->buffers.items[i],
                        *home = buffer_home(plan->buffers.items[i]);
    const LogicalBuffer *key = home->space == SPACE_WORKSPACE ? NULL : home;
    TableEntry *entry = table_entry(&allocations, (Span){(const char *)&key, sizeof key});
    if (!entry->value)
      entry->value = arena_copy(arena, &(Allocation){key, {.arena = arena}}, sizeof(Allocation));
    if (!buffer->origin) continue;
    put_logical_buffer(&out, buffer, id);
    put_assigned(&((Allocation *)entry->value)->assigned, home, id++);
  }
  size_t index = 0;
  for (TableEntry *entry = NULL; (entry = table_next(&allocations, entry));)
    put_allocation(&out, entry->value, index++, plan->workspace_bytes);
  module->buffer_assignment = (Span){buffer_text(&out), out.size};
}
