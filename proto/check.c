// One pass over the bytes finds whether they are valid, and keeps no more than where they are not.
// The path and the words for a fault are computed afterwards, so they cost valid input nothing.
#include "proto/check.h"

#include "base/bytewise.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/prefetch.h"
#include "proto/descriptor.h"
#include "proto/locate.h"

enum { LONGEST_LENGTH = 5, LINE_END_LIKELY = 2048, SMALLEST_SHARED = 1 << 20 };

#define FAULTY SIZE_MAX

typedef enum { FAULT_FIELD, FAULT_UTF8, FAULT_PACKED, FAULT_DEPTH } FaultKind;

typedef struct {
  FaultKind kind;
  ProtoType type; // Of the message that holds the faulty field.
  Span rest;      // From that field to the end of that message.
} Fault;

// What to check in a field that has a length. The last two have a WireType, or a plan's index,
// added.
enum { STEP_UNKNOWN, STEP_NONE, STEP_UTF8, STEP_PACKED, STEP_MESSAGE = STEP_PACKED + 8 };

_Static_assert(STEP_MESSAGE + MOST_TYPES <= UINT8_MAX, "a step must fit a byte");

// A descriptor is slow to ask, so its answers are kept, by field number.
typedef struct {
  ProtoType type;
  uint8_t steps[128];
} Plan;

// A check that enters only the messages that reach into a range of the wire, and its result.
typedef struct {
  ProtoType type;
  Span wire;
  const char *from, *to;
  size_t count; // As check_message gives it, if `to` is the wire's end.
  Fault fault;
} Share;

typedef struct {
  Share *share;
  size_t plan_count;
  Plan plans[MOST_TYPES];
} Checker;

static bool is_packed_run(WireType type, Span run) {
  if (type != WIRE_VARINT) return run.size % (type == WIRE_FIXED32 ? 4 : 8) == 0;
  if (run.size <= LONGEST_VARINT) return !run.size || !(run.data[run.size - 1] & 0x80);
  size_t unfinished = 0;
  for (size_t i = 0; i < run.size && unfinished < LONGEST_VARINT; i++)
    unfinished = run.data[i] & 0x80 ? unfinished + 1 : 0;
  return unfinished == 0;
}

static bool has_padded_length(const WireField *wire) {
  uint64_t tag;
  const char *length = wire_read_varint(wire->whole.data, wire->bytes.data, &tag);
  return wire->type == WIRE_BYTES && wire->bytes.data - length > LONGEST_LENGTH;
}

static size_t fail(Checker *checker, FaultKind kind, const Plan *plan, const char *at,
                   const char *end) {
  checker->share->fault = (Fault){kind, plan->type, span_between(at, end)};
  return FAULTY;
}

// Takes a field of any form. `number` is 0 unless it has a length: only those hold more to check.
static const char *take_rare_field(Span rest, uint32_t *number, Span *content) {
  WireField wire;
  if (!wire_next_small_high(&rest, &wire) && !wire_next_medium(&rest, &wire) &&
      (!wire_next_general(&rest, &wire) || has_padded_length(&wire)))
    return NULL;
  *number = wire.type == WIRE_BYTES ? wire.number : 0;
  *content = wire.bytes;
  return rest.data;
}

static inline const char *take_field(const char *at, const char *end, uint32_t *number,
                                     Span *content) {
  uint8_t tag = (uint8_t)at[0], small = end - at >= 2 ? (uint8_t)at[1] : UINT8_MAX;
  if ((tag & 0x85) == 0 && tag >= 8 && small < 0x80) {
    *number = tag & WIRE_BYTES ? tag >> 3 : 0;
    *content = (Span){at + 2, tag & WIRE_BYTES ? small : 0};
    return content->size <= (size_t)(end - content->data) ? content->data + content->size : NULL;
  }
  uint32_t rare_number = 0; // Copies, so that the caller's variables can stay in registers.
  Span rare_content = {0};
  at = take_rare_field(span_between(at, end), &rare_number, &rare_content);
  *number = rare_number;
  *content = rare_content;
  return at;
}

static Plan *plan_for(Checker *checker, ProtoType type) {
  for (size_t i = 0; i < checker->plan_count; i++)
    if (checker->plans[i].type == type) return &checker->plans[i];
  checker->plans[checker->plan_count] = (Plan){type};
  return &checker->plans[checker->plan_count++];
}

static unsigned learn_step(Checker *checker, Plan *plan, uint32_t number) {
  ProtoField field = field_by_number(plan->type, number);
  unsigned step = STEP_NONE;
  if (field && field_is_message(field))
    step = STEP_MESSAGE + (unsigned)(plan_for(checker, field->descriptor) - checker->plans);
  else if (field && field_is_utf8(field)) step = STEP_UTF8;
  else if (field && field_is_packable(field)) step = STEP_PACKED + field_wire_type(field);
  if (number < COUNT_OF(plan->steps)) plan->steps[number] = (uint8_t)step;
  return step;
}

// Returns how many messages lie directly in this one, or FAULTY.
static size_t check_message(Checker *checker, Plan *plan, Span message, unsigned depth) {
  const char *from = checker->share->from, *to = checker->share->to;
  size_t count = 0;
  for (const char *at = message.data, *end = span_end(message), *next; at != end; at = next) {
    uint32_t number;
    Span content;
    next = take_field(at, end, &number, &content);
    if (!next) return fail(checker, FAULT_FIELD, plan, at, end);
    if (!number) continue;
    unsigned step = number < COUNT_OF(plan->steps) ? plan->steps[number] : STEP_UNKNOWN;
    if (step == STEP_UNKNOWN) step = learn_step(checker, plan, number);
    if (step == STEP_UTF8) {
      if (!is_utf8(content)) return fail(checker, FAULT_UTF8, plan, at, end);
    } else if (step >= STEP_MESSAGE) {
      if (depth == LIMIT_MESSAGE_DEPTH) return fail(checker, FAULT_DEPTH, plan, at, end);
      if (content.size > CACHE_LINE) prefetch_bytes(at, READ_AHEAD);
      if (at >= to) break;
      count++;
      if (next > from && check_message(checker, &checker->plans[step - STEP_MESSAGE], content,
                                       depth + 1) == FAULTY)
        return FAULTY;
    } else if (step != STEP_NONE && !is_packed_run((WireType)(step - STEP_PACKED), content)) {
      return fail(checker, FAULT_PACKED, plan, at, end);
    }
  }
  return count;
}

static void check_share(Arena *arena, void *share) {
  (void)arena;
  Checker checker; // Its plans are cleared as they are needed.
  checker.share = share;
  checker.plan_count = 0;
  checker.share->count =
      check_message(&checker, plan_for(&checker, checker.share->type), checker.share->wire, 0);
}

static Share check_whole(ProtoType type, Span wire) {
  Share whole = {type, wire, wire.data, span_end(wire)};
  check_share(NULL, &whole);
  return whole;
}

// The first gets more, since the second has to step over that part to find its own.
static Share check_in_halves(Context *context, ProtoType type, Span wire) {
  const char *middle = wire.data + wire.size / 7 * 4;
  Share first = {type, wire, wire.data, middle}, second = {type, wire, middle, span_end(wire)};
  Arena *scratch = arena_new(context);
  run_side_by_side(scratch, check_share, &first, &second);
  arena_free(scratch);
  if (first.count != FAULTY) return second;
  // The first may have left a message at the middle, and met a fault beyond that message.
  return second.count == FAULTY && second.fault.rest.data < first.fault.rest.data ? second : first;
}

bool proto_is_valid(ProtoType type, Span wire) {
  return wire.size <= LIMIT_MESSAGE_BYTES && check_whole(type, wire).count != FAULTY;
}

// Why no field can be taken from the front of `rest`.
static const char *explain_field(Arena *arena, Span rest, bool *is_cut) {
  uint64_t tag, size;
  const char *end = span_end(rest), *at = wire_read_varint(rest.data, end, &tag);
  *is_cut = !at && rest.size < LONGEST_VARINT;
  if (*is_cut) return "the tag of a field is cut short";
  WireType type = (WireType)(tag & 7);
  if (!at || tag > UINT32_MAX || tag < 8 || type > WIRE_FIXED32 || type == WIRE_GROUP_END)
    return "no field can start with these bytes";
  if (type == WIRE_GROUP) return "a group is malformed or never closed";
  size_t left = (size_t)(end - at);
  at = wire_read_varint(at, end, &size);
  if (type == WIRE_BYTES && at && size > (uint64_t)(end - at)) {
    *is_cut = true;
    return arena_format(arena, "a field is %ju byte%s long, but its message ends after %td",
                        (uintmax_t)size, plural(size), end - at)
        .data;
  }
  *is_cut = type == WIRE_FIXED32 || type == WIRE_FIXED64 || (!at && left < LONGEST_VARINT);
  return *is_cut ? "a number is cut short" : "a number takes more bytes than protobuf allows";
}

static const char *explain(Arena *arena, const Fault *fault, bool *is_cut) {
  *is_cut = false;
  if (fault->kind == FAULT_FIELD) return explain_field(arena, fault->rest, is_cut);
  if (fault->kind == FAULT_UTF8) return "a string is not UTF-8";
  if (fault->kind == FAULT_PACKED) return "a packed list does not divide into whole values";
  return arena_format(arena, "messages nest more than %d deep", LIMIT_MESSAGE_DEPTH).data;
}

bool proto_check(Context *context, ProtoFile *file) {
  const Source *source = file->source;
  ProtoType type = file->type;
  Span wire = file->wire;
  Share checked =
      wire.size < SMALLEST_SHARED ? check_whole(type, wire) : check_in_halves(context, type, wire);
  file->message_count = checked.count;
  if (checked.count != FAULTY) return true;
  Fault fault = checked.fault;
  const char *at = fault.rest.data;
  Location where = location_in_binary(source, (size_t)(at - source->bytes.data),
                                      path_to_field(context->arena, type, wire, at));
  bool is_cut;
  const char *reason = explain(context->arena, &fault, &is_cut);
  Diagnostic *error = report_error(context, where, "not a valid %s: %s", type->short_name, reason);
  if (is_cut && fault.type == type && span_end(fault.rest) == span_end(wire))
    report_hint(context, error, "the input may be cut off, or of another kind");
  // A message of some size nearly always has the pair, as a length of 13 and the tag of field 1.
  if (fault.kind != FAULT_DEPTH && wire.size > LINE_END_LIKELY &&
      !span_contains(wire, SPAN("\r\n")))
    report_hint(context, error,
                "it has no CR LF at all, so newline conversion may have damaged it");
  return false;
}
