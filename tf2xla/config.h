// The tf2xla Config: which tensors are fed, which are fetched, and which variables are parameters.
#ifndef TFPREP_TF2XLA_CONFIG_H
#define TFPREP_TF2XLA_CONFIG_H

#include "graph/tensor_id.h"
#include "graph/value/data_type.h"
#include "graph/value/tensor_shape.h"
#include "proto/message.h"

typedef enum { ROLE_FEED, ROLE_FETCH, ROLE_VARIABLE, ROLE_COUNT } Role;

// A feed, a fetch or a variable.
typedef struct {
  Role role;
  TensorId id;       // A variable has only a node.
  Span name;         // For generated code; may be empty.
  TensorShape shape; // If none is given, unknown for a fetch and a scalar for the others.
  DataType type;     // DT_INVALID if not given.
  bool readonly;
  bool shape_from_graph;  // A --feed that gave no shape.
  DataType type_in_graph; // Of a feed, once its Config has been set on a model.
  Span wire;              // The message it was read from, if any.
} ConfigEntry;

typedef Vec(ConfigEntry) ConfigEntries;

typedef struct {
  Context *context;
  Arena *arena;
  ProtoFile file; // With no source if the Config was not read from one.
  Span wire;
  bool has_implied_feeds; // None was given, so they are the placeholders that the fetches need.
  union {
    struct {
      ConfigEntries feeds, fetches, variables;
    };
    ConfigEntries by_role[ROLE_COUNT];
  };
} Config;

// A Config lives in `arena`. Those that return NULL or false have reported why.
Config *config_new(Arena *arena);
Config *config_read(Arena *arena, const Source *source, ProtoForm form);
Config *config_from_wire(Arena *arena, const ProtoFile *file, Span wire); // `wire` lies in `file`.
Config *config_copy(Arena *arena, const Config *config);

void config_add(Config *config, ConfigEntry entry);

// Adds an entry written as on the command line: "x", "x:1", "x=[1,28]" or "x:0=f32[1,28]".
bool config_add_spec(Config *config, Role role, Span spec);

// Makes each feed's leading dimension `batch` if it is unknown.
void config_set_batch(Config *config, int64_t batch);

// Reports every fault that shows without the graph.
bool config_validate(const Config *config);

// Its wire bytes, with any unknown fields that it was read with.
Span config_write(const Config *config);

// Appends an entry's shape as a field, with the names that the Config gave its dimensions.
void config_write_shape(Buffer *out, uint32_t field_number, const ConfigEntry *entry);

// Diagnostics.

typedef enum { PART_WHOLE, PART_NODE, PART_PORT, PART_NAME, PART_SHAPE, PART_TYPE } EntryPart;

// Where the user wrote that part of an entry, or else the entry. For diagnostics only.
Location config_locate(const Config *config, const ConfigEntry *entry, EntryPart part);

// Such as: feed "x:0".
const char *config_describe(const Config *config, const ConfigEntry *entry);

// The entry as a line of a text Config, for a hint that says what to add.
const char *config_entry_text(Arena *arena, const ConfigEntry *entry);

// Whether the feeds were given one by one, as with --feed, so that a hint should speak of that.
bool config_feeds_are_flags(const Config *config);

// Hints how to give `tensor` all its sizes with --feed, or that no shape would help, as for a
// string. `is_fed` says that it has a feed already, or would get one, so that --batch may do.
void hint_feed_flag(Context *context, Diagnostic *error, Span tensor, DataType type,
                    TensorShape shape, bool is_fed);

// Hints, and returns true, if a feed of this type cannot be lowered whatever its shape.
bool hint_if_not_numbers(Context *context, Diagnostic *error, DataType type);

#endif
