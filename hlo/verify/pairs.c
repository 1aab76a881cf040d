// Checks that each start has its end, and that the instructions on one channel belong together.
#include "hlo/verify/verifier.h"

// The opcodes that an instruction's only user, or its operand, may have.
typedef struct {
  size_t count;
  HloOpcode opcodes[2];
} Partners;

typedef struct {
  Partners user, operand;
} Pairing;

// A transfer may cross a loop's boundary inside a tuple.
static const Pairing pairings[HLO_OPCODE_COUNT] = {
    [HLO_ASYNC_START] = {.user = {2, {HLO_ASYNC_DONE, HLO_ASYNC_UPDATE}}},
    [HLO_ASYNC_UPDATE] = {.user = {2, {HLO_ASYNC_DONE, HLO_ASYNC_UPDATE}},
                          .operand = {2, {HLO_ASYNC_START, HLO_ASYNC_UPDATE}}},
    [HLO_ASYNC_DONE] = {.operand = {2, {HLO_ASYNC_START, HLO_ASYNC_UPDATE}}},
    [HLO_ALL_REDUCE_START] = {.user = {1, {HLO_ALL_REDUCE_DONE}}},
    [HLO_ALL_REDUCE_DONE] = {.operand = {1, {HLO_ALL_REDUCE_START}}},
    [HLO_COPY_START] = {.user = {1, {HLO_COPY_DONE}}},
    [HLO_COPY_DONE] = {.operand = {1, {HLO_COPY_START}}},
    [HLO_COLLECTIVE_PERMUTE_START] = {.user = {1, {HLO_COLLECTIVE_PERMUTE_DONE}}},
    [HLO_COLLECTIVE_PERMUTE_DONE] = {.operand = {1, {HLO_COLLECTIVE_PERMUTE_START}}},
    [HLO_SEND] = {.user = {2, {HLO_SEND_DONE, HLO_TUPLE}}},
    [HLO_SEND_DONE] = {.operand = {2, {HLO_SEND, HLO_GET_TUPLE_ELEMENT}}},
    [HLO_RECV] = {.user = {2, {HLO_RECV_DONE, HLO_TUPLE}}},
    [HLO_RECV_DONE] = {.operand = {2, {HLO_RECV, HLO_GET_TUPLE_ELEMENT}}},
};

static bool is_partner(const Partners *partners, const HloInstruction *other) {
  return other->opcode == partners->opcodes[0] ||
         other->opcode == partners->opcodes[partners->count - 1];
}

static bool is_transfer(HloOpcode opcode) {
  return opcode == HLO_SEND || opcode == HLO_SEND_DONE || opcode == HLO_RECV ||
         opcode == HLO_RECV_DONE;
}

static bool verify_user(Verifier *verifier, const HloInstruction *start, const Partners *partners) {
  if (is_transfer(start->opcode) && start == start->parent->root &&
      role_of(verifier, start->parent)->async)
    return true;
  HloInstructions users = users_of(verifier, start);
  const char *end = hlo_opcode_name(partners->opcodes[0]);
  return VERIFY(verifier, start, users.count == 1, "it should have one user, its %s, but has %zu",
                end, users.count) &&
         VERIFY(verifier, start, is_partner(partners, users.items[0]),
                "its user should be its %s, not %s", end,
                instruction_label(verifier, users.items[0]));
}

bool verify_pairing(Verifier *verifier, const HloInstruction *instruction) {
  const Pairing *pairing = &pairings[instruction->opcode];
  if (pairing->operand.count && instruction->operand_count &&
      !VERIFY(verifier, instruction, is_partner(&pairing->operand, instruction->operands[0]),
              "its operand should be its %s, not %s", hlo_opcode_name(pairing->operand.opcodes[0]),
              instruction_label(verifier, instruction->operands[0])))
    return false;
  return !pairing->user.count || verify_user(verifier, instruction, &pairing->user);
}

static bool verify_transfer_end(Verifier *verifier, const HloInstruction *end) {
  const HloInstruction *start = end->operands[0];
  const HloValue *ours = hlo_find(end, ATTR_CHANNEL_ID), *theirs = hlo_find(start, ATTR_CHANNEL_ID);
  if (!is_transfer(start->opcode)) return true;
  return VERIFY(verifier, end, ours && theirs ? ours->integer == theirs->integer : ours == theirs,
                "it differs in channel_id from %s", instruction_label(verifier, start)) &&
         VERIFY(verifier, end,
                hlo_bool(end, ATTR_IS_HOST_TRANSFER) == hlo_bool(start, ATTR_IS_HOST_TRANSFER),
                "it differs in is_host_transfer from %s", instruction_label(verifier, start));
}

static bool verify_layout_constraint(Verifier *verifier, const HloInstruction *all_reduce) {
  if (!verifier->first_all_reduce) verifier->first_all_reduce = all_reduce;
  const HloInstruction *first = verifier->first_all_reduce;
  return VERIFY(verifier, all_reduce,
                hlo_bool(all_reduce, ATTR_CONSTRAIN_LAYOUT) ==
                    hlo_bool(first, ATTR_CONSTRAIN_LAYOUT),
                "it differs in constrain_layout from %s; a module's all-reduces must agree",
                instruction_label(verifier, first));
}

// The older XLA keeps a channel to sends and receives, or to one opcode.
static bool verify_sharing(Verifier *verifier, const HloInstruction *instruction, int64_t channel) {
  TableEntry *entry =
      table_entry(&verifier->channels, (Span){(const char *)&channel, sizeof channel});
  if (!entry->value) entry->value = (void *)instruction;
  const HloInstruction *first = entry->value;
  return VERIFY(verifier, instruction,
                first->opcode == instruction->opcode ||
                    (is_transfer(first->opcode) && is_transfer(instruction->opcode)),
                "it cannot share channel %" PRId64 " with %s", channel,
                instruction_label(verifier, first));
}

bool verify_channel(Verifier *verifier, const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  if ((opcode == HLO_SEND_DONE || opcode == HLO_RECV_DONE) &&
      !verify_transfer_end(verifier, instruction))
    return false;
  if ((opcode == HLO_ALL_REDUCE || opcode == HLO_ALL_REDUCE_START) &&
      !verify_layout_constraint(verifier, instruction))
    return false;
  const HloValue *channel = hlo_find(instruction, ATTR_CHANNEL_ID);
  return !channel || verifier->options.newer ||
         verify_sharing(verifier, instruction, channel->integer);
}
